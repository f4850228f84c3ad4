"""What one node comes to, judging by its operands alone."""

from __future__ import annotations

import mewc.mir.nodes as mir
from mewc.mir.nodes import Block, Check, Constant, Expression
from mewc.mir.values import MAX_PARTS, division_check
from mewc.symbols import arithmetic
from mewc.symbols.operators import Conversion
from mewc.symbols.types import Primitive, is_joinable


def fold(node: Expression) -> Expression | None:
    """A simpler node, which may be the same one changed, or else None."""
    if isinstance(node, mir.BinaryOperation):
        return _binary(node)
    if isinstance(node, mir.Concat):
        return _flatten(node)
    if isinstance(node, mir.Convert):
        operand = node.operand
        if node.conversion is Conversion.NUMERIC and isinstance(operand, Constant):
            return Constant(node.type, node.span, arithmetic.convert(operand.value, node.type))
    elif isinstance(node, mir.UnaryOperation):
        operand = node.operand
        if isinstance(operand, Constant):
            return Constant(node.type, node.span, arithmetic.unary(node.operator, node.type, operand.value))
    return None


def chosen_target(test: mir.Terminator, value: Expression | None) -> Block | None:
    """Where a Branch or a Switch goes for this value, if that can be told."""
    if isinstance(test, mir.Branch) and isinstance(value, Constant):
        return test.then if value.value else test.otherwise
    if isinstance(test, mir.Switch) and isinstance(value, (mir.NewCase, Constant)):
        key = value.case.index if isinstance(value, mir.NewCase) else value.value
        for index in range(len(test.keys)):
            if test.keys[index] == key:
                return test.targets[index]
        return test.default
    return None


def _binary(node: mir.BinaryOperation) -> Expression | None:
    left = node.left
    right = node.right
    if not isinstance(right, Constant):
        return None
    if isinstance(left, Constant) and isinstance(left.type, Primitive) and None not in (left.value, right.value):
        if not arithmetic.failure(node.operator, left.type, left.value, right.value):
            return Constant(node.type, node.span, arithmetic.binary(node.operator, left.type, left.value, right.value))
    if node.check is Check.REQUIRED and division_check(node.operator, node.type, right) is Check.PROVEN:
        node.check = Check.PROVEN
        return node
    return None


def _flatten(node: mir.Concat) -> Expression | None:
    parts: list[Expression] = []
    for part in node.parts:
        if isinstance(part, mir.Concat) and len(parts) + len(part.parts) <= MAX_PARTS:
            parts.extend(part.parts)
        elif isinstance(part, mir.Text) and is_joinable(part.operand.type):  # It was a type parameter's value.
            parts.append(part.operand)
        else:
            parts.append(part)
    return None if parts == node.parts else mir.Concat(node.span, parts)
