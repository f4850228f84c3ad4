"""The `T` of a call such as `max(a, b)`, where `T: Number`: what a choice among ten overloads would give."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.generic_operators as generic_operators
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.pending as pending
import mewc.hir.nodes as hir
from mewc.symbols.types import F32, F64, I8, I16, I32, I64, U8, U16, U32, U64, Primitive, Type

_BEST_FIRST: Final = [I8, U8, I16, U16, I32, U32, I64, U64, F32, F64]


def common_type(values: list[hir.Expression], expected: Type | None) -> Type | None:
    """The narrowest number type that takes all the values. None leaves the choice to ordinary inference."""
    typed = [value.type for value in values if not isinstance(value, pending.Number)]
    has_fraction = any([isinstance(value, pending.Number) and value.default.is_float for value in values])
    if not typed and not has_fraction and expected is not None and generic_operators.is_generic_number(expected):
        return expected
    candidates = _BEST_FIRST
    if has_fraction and expected is F64 and F32 not in typed:
        candidates = [F64]
    elif not typed:  # Literals alone keep their default, unless `-1` stands beside one that only a `u64` holds.
        has_u64 = any([isinstance(value, pending.Number) and value.default is U64 for value in values])
        candidates = [U64, F32] if has_u64 and not has_fraction else []
    for candidate in candidates:
        if all([_takes(candidate, value) for value in values]):
            return candidate
    return None


def _takes(candidate: Primitive, value: hir.Expression) -> bool:
    if isinstance(value, pending.Number):
        return literals.value_as(value, candidate) is not None
    type = value.type
    return type is candidate or (isinstance(type, Primitive) and conversions.widens(type, candidate))
