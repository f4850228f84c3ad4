"""Keeps inferred types small enough to write out. Each `pair(x, x)` doubles one, so forty lines could fill a disk."""

from __future__ import annotations

from typing import Final

import mewc.hir.nodes as hir
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.symbols.types import Type

MAX_TYPE_PARTS: Final = 1000


def checked(b: Binder, value: hir.Expression) -> hir.Expression:
    if value.type.depth < 3 or left_after(value.type, MAX_TYPE_PARTS) >= 0:
        return value
    title = f"The type of this has more than {MAX_TYPE_PARTS:,} parts"
    b.error(codes.TYPE_TOO_LARGE, value.span, title, "Hold the value in an interface or a recursive union instead.")
    return hir.Invalid(value.span, [value])


def left_after(type: Type, allowance: int) -> int:
    allowance -= 1
    if allowance >= 0:
        for part in type.parts:
            allowance = left_after(part, allowance)
    return allowance
