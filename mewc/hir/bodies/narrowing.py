"""After `let tau = 6.283185307;`, the `f64` variable may also stand where an `f32` is expected.

The original compiler makes such a literal an `f32`, and its programs count on that.
"""

from __future__ import annotations

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.literals as literals
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.symbols.operators import Conversion
from mewc.symbols.types import F32, F64


def as_f32(b: Binder, value: hir.Expression) -> hir.Expression | None:
    """The same arithmetic in `f32`, if nothing but such variables made it an `f64`."""
    variables: list[hir.Read] = []
    narrowed = _narrow(b, value, variables) if b.long_literals and value.type is F64 else None
    return narrowed if variables else None


def _narrow(b: Binder, value: hir.Expression, variables: list[hir.Read]) -> hir.Expression | None:
    if isinstance(value, hir.Read) and value.variable in b.long_literals:
        variables.append(value)
        single = literals.value_as(b.long_literals[value.variable], F32)
        return None if single is None else hir.Literal(F32, value.span, single)
    if isinstance(value, hir.Literal):
        return conversions.numeric(value, F32, value.span)
    if isinstance(value, hir.Convert) and value.conversion is Conversion.NUMERIC:
        return conversions.numeric(value.operand, F32, value.span)
    if isinstance(value, hir.UnaryOperation):
        operand = _narrow(b, value.operand, variables)
        return None if operand is None else hir.UnaryOperation(F32, value.span, value.operator, operand)
    if isinstance(value, hir.BinaryOperation):
        left, right = _narrow(b, value.left, variables), _narrow(b, value.right, variables)
        if left is not None and right is not None:
            return hir.BinaryOperation(F32, value.span, value.operator, left, right)
    return None
