"""Builds expressions in their simplest form."""

from __future__ import annotations

from typing import Final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import AddressOf, Constant, Dereference, Expression, New, Operation, Operator, Statement
from mewc.symbols.types import F32, F64

_OPPOSITES: Final = {
    Operator.EQUAL: Operator.NOT_EQUAL,
    Operator.NOT_EQUAL: Operator.EQUAL,
    Operator.LESS: Operator.GREATER_EQUAL,
    Operator.GREATER_EQUAL: Operator.LESS,
    Operator.GREATER: Operator.LESS_EQUAL,
    Operator.LESS_EQUAL: Operator.GREATER,
}


def is_float(layout: Layout) -> bool:
    return layout.type is F32 or layout.type is F64


def negated(condition: Expression) -> Expression:
    if isinstance(condition, Constant):
        return Constant(condition.layout, not condition.value)
    if isinstance(condition, Operation):
        if condition.operator is Operator.NOT:
            return condition.operands[0]
        # NaN is neither less than anything, nor greater or equal.
        if condition.operator in _OPPOSITES and not is_float(condition.operands[0].layout):
            return Operation(condition.layout, _OPPOSITES[condition.operator], condition.operands)
    return Operation(condition.layout, Operator.NOT, [condition])


def retyped(value: Expression, layout: Layout) -> Expression:
    if value.layout is not layout and isinstance(value, Operation) and value.operator is Operator.RETYPE:
        value = value.operands[0]
    return value if value.layout is layout else Operation(layout, Operator.RETYPE, [value])


def converted(value: Expression, layout: Layout) -> Expression:
    return value if value.layout is layout else Operation(layout, Operator.CONVERT, [value])


def dereferenced(address: Expression) -> Expression:
    return address.place if isinstance(address, AddressOf) else Dereference(address)


def returning(result: Expression) -> list[Statement]:
    """It may be void."""
    if result.layout.shape is Shape.VOID:
        return [closed.Evaluate(result), closed.Return([])]
    return [closed.Return([result])]


def is_static(value: Expression) -> bool:
    """Whether it can be written as data."""
    if isinstance(value, New) and value.layout.shape is Shape.STRUCT:
        return all([is_static(operand) for operand in value.operands])
    return isinstance(value, Constant)
