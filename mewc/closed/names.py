"""Names that any target can use: ASCII letters, digits and `_`, with no two alike."""

from __future__ import annotations

import re
from typing import Final, final

_LONGEST: Final = 60
_UNSAFE: Final = re.compile(r"[^A-Za-z0-9_]+")


@final
class Scope:
    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        """`wanted`, with a number after it if it is taken."""
        name = wanted
        while name in self._repeats:
            self._repeats[wanted] += 1
            name = f"{wanted}_{self._repeats[wanted]}"
        self._repeats[name] = 1
        return name


def _spell_out(match: re.Match[str]) -> str:
    return "".join([f"u{ord(letter):04x}" for letter in match.group() if letter > "\x7f"]) or "_"


def identifier(text: str) -> str:
    """Different texts may give the same."""
    if not (text.isascii() and text.isidentifier()):
        text = _UNSAFE.sub(_spell_out, text).strip("_")
    return text[:_LONGEST]
