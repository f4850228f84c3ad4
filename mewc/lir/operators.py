"""Lowers operators and conversions."""

from __future__ import annotations

from typing import Final

import mewc.lir.expressions as expressions
import mewc.lir.slices as slices
import mewc.mir.nodes as mir
from mewc.lir.derived import is_compared_by_parts
from mewc.lir.frame import Frame
from mewc.lir.model import Op
from mewc.lir.unions import Unions
from mewc.symbols.operators import Binary, Conversion, Unary
from mewc.symbols.types import ANY, BOOL, I32, I64, STRING, U64, UNIT, NamedType, Type

# Commonest first: searching by identity is quicker than hashing an enum.
OPERATORS: Final = [
    (Binary.ADD, Op.ADD),
    (Binary.LESS, Op.LESS),
    (Binary.MULTIPLY, Op.MULTIPLY),
    (Binary.EQUAL, Op.EQUAL),
    (Binary.SUBTRACT, Op.SUBTRACT),
    (Binary.GREATER, Op.GREATER),
    (Binary.REMAINDER, Op.REMAINDER),
    (Binary.DIVIDE, Op.DIVIDE),
    (Binary.NOT_EQUAL, Op.NOT_EQUAL),
    (Binary.LESS_EQUAL, Op.LESS_EQUAL),
    (Binary.GREATER_EQUAL, Op.GREATER_EQUAL),
    (Binary.AND, Op.AND),
    (Binary.OR, Op.OR),
    (Binary.XOR, Op.XOR),
    (Binary.SHIFT_LEFT, Op.SHIFT_LEFT),
    (Binary.SHIFT_RIGHT, Op.SHIFT_RIGHT),
]


def binary(frame: Frame, node: mir.BinaryOperation) -> None:
    type = node.left.type
    if type is UNIT or is_compared_by_parts(type):
        _compare_parts(frame, node)
        return
    if type is STRING and slices.compare(frame, node):
        return
    index = 0
    while OPERATORS[index][0] is not node.operator:
        index += 1
    op = OPERATORS[index][1]
    expressions.load(frame, node.left)
    if op is Op.SHIFT_LEFT or op is Op.SHIFT_RIGHT:
        _load_masked(frame, node.right, 63 if type is I64 or type is U64 else 31)
    else:
        expressions.load(frame, node.right)
    frame.code.plain(op, node.span, type).is_checked = node.check is mir.Check.REQUIRED


def _load_masked(frame: Frame, count: mir.Expression, mask: int) -> None:
    if isinstance(count, mir.Constant) and isinstance(count.value, int):
        frame.code.integer(count.span, count.value & mask)
    else:
        expressions.load(frame, count)
        frame.code.integer(count.span, mask)
        frame.code.plain(Op.AND, count.span, I32)


def is_decided_by_tags(unions: Unions, node: mir.BinaryOperation) -> bool:
    """As `direction == .left` is."""
    type = node.left.type
    if not isinstance(type, NamedType) or not type.symbol.is_union:
        return False
    layout = unions.layout(type.symbol)
    return layout.is_struct and (len(layout.fields) == 1 or _is_empty_case(node.left) or _is_empty_case(node.right))


def _is_empty_case(node: mir.Expression) -> bool:
    return isinstance(node, mir.NewCase) and not node.values


def _compare_parts(frame: Frame, node: mir.BinaryOperation) -> None:
    code = frame.code
    is_equal = node.operator is Binary.EQUAL
    if node.left.type is UNIT:
        for operand in (node.left, node.right):
            expressions.load(frame, operand)
            code.plain(Op.POP, node.span, UNIT)
        code.constant(node.span, BOOL, is_equal)
    elif is_decided_by_tags(frame.unions, node):
        _load_tag(frame, node.left)
        _load_tag(frame, node.right)
        code.plain(Op.EQUAL if is_equal else Op.NOT_EQUAL, node.span, I32)
    else:
        expressions.load(frame, node.left)
        expressions.load(frame, node.right)
        equalities = frame.program.usage(frame.host.library).equalities
        equality = equalities.function_for(expressions.named(node.left.type), node.span)
        code.call(Op.CALL, node.span, equality, (), BOOL)
        if not is_equal:
            code.plain(Op.NOT, node.span, BOOL)


def _load_tag(frame: Frame, union: mir.Expression) -> None:
    if isinstance(union, mir.NewCase) and not union.values:
        frame.code.integer(union.span, union.case.index + 1)
    else:
        type = expressions.named(union.type)
        expressions.load_container(frame, union)
        frame.code.load_field(union.span, type, frame.unions.layout(type.symbol).tag)


def unary(frame: Frame, node: mir.UnaryOperation) -> None:
    expressions.load(frame, node.operand)
    operator = node.operator
    op = Op.NOT if operator is Unary.NOT else Op.NEGATE if operator is Unary.NEGATE else Op.COMPLEMENT
    frame.code.plain(op, node.span, node.type)


def convert(frame: Frame, node: mir.Convert) -> None:
    code = frame.code
    source = node.operand.type
    if source is node.type:
        expressions.load(frame, node.operand)
    elif node.conversion is Conversion.NUMERIC:
        expressions.load(frame, node.operand)
        code.convert(Op.CONVERT, node.span, source, node.type)
    elif node.conversion is Conversion.UPCAST:
        expressions.load(frame, node.operand)
        code.convert(Op.UPCAST if frame.unions.is_reference(source) else Op.BOX, node.span, source, node.type)
    elif node.conversion is Conversion.DOWNCAST:
        source = load_reference(frame, node.operand)
        code.convert(Op.CAST, node.span, source, node.type).is_checked = node.check is mir.Check.REQUIRED
    else:
        expressions.load(frame, node.operand)
        code.plain(Op.CHARS_TO_STRING, node.span, STRING).is_checked = True


def load_reference(frame: Frame, node: mir.Expression) -> Type:
    """Loads a value, boxed if it may be no reference, and gives the type that it then has."""
    expressions.load(frame, node)
    if frame.unions.is_reference(node.type):
        return node.type
    frame.code.convert(Op.BOX, node.span, node.type, ANY)
    return ANY
