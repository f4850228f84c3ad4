"""What the headers of the C runtime declare, for printers that do not include them."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import Final

from mewc.toolchain.locations import RUNTIME_FOLDER

SOURCES: Final = os.path.join(RUNTIME_FOLDER, "c")


@cache
def _text() -> str:
    texts: list[str] = []
    for name in ("mew.h", "intrinsics.h"):
        with open(os.path.join(SOURCES, name), encoding="utf-8") as file:
            texts.append(file.read())
    return "".join(texts)


def thread_locals() -> set[str]:
    return set(re.findall(r"extern MEW_PER_THREAD [^;]*?\b(mew_\w+)[\[;]", _text()))


def declarations() -> dict[str, str]:
    """The line that declares each function, with its attributes."""
    return {match[1]: match[0] for match in re.finditer(r"^(?=\w).*?\b(mew_\w+)\(.*", _text(), re.MULTILINE)}
