"""How messages and dumps spell counts, lists of names, and text."""

from __future__ import annotations

from typing import Final

LISTED: Final = 8
_ESCAPES: Final = {"\0": "\\0", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\"}


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count or 'no'} {noun}s"


def listed(names: list[str], conjunction: str = "and") -> str:
    shown = [f"`{name}`" for name in names[:LISTED]]
    if len(names) > LISTED:
        shown.append(f"{len(names) - LISTED} more")
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted(text: str, mark: str) -> str:
    """As a literal between these quote marks."""
    escaped = [_ESCAPES.get(c) or (c if c.isprintable() else f"\\u{{{ord(c):X}}}") for c in text]
    return mark + "".join(escaped).replace(mark, "\\" + mark) + mark
