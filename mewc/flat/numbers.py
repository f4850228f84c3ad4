"""Arithmetic, comparisons and conversions."""

from __future__ import annotations

from typing import Final

import mewc.flat.nodes as flat
from mewc.closed.layouts import Layout
from mewc.closed.nodes import Operator
from mewc.flat.builder import Builder, narrowed, test
from mewc.flat.nodes import F32, F64, I32, I64, Binary, Constant, Unary, Value
from mewc.flat.pieces import number
from mewc.symbols.types import Primitive

# For signed integers and floats, and for unsigned ones. By the identity of the operator, as an enum hashes slowly.
_BINARY: Final = {
    id(Operator.ADD): (flat.ADD, flat.ADD),
    id(Operator.SUBTRACT): (flat.SUBTRACT, flat.SUBTRACT),
    id(Operator.MULTIPLY): (flat.MULTIPLY, flat.MULTIPLY),
    id(Operator.DIVIDE): (flat.DIVIDE, flat.DIVIDE_UNSIGNED),
    id(Operator.REMAINDER): (flat.REMAINDER, flat.REMAINDER_UNSIGNED),
    id(Operator.AND): (flat.AND, flat.AND),
    id(Operator.OR): (flat.OR, flat.OR),
    id(Operator.XOR): (flat.XOR, flat.XOR),
    id(Operator.SHIFT_LEFT): (flat.SHIFT_LEFT, flat.SHIFT_LEFT),
    id(Operator.SHIFT_RIGHT): (flat.SHIFT_RIGHT, flat.SHIFT_RIGHT_UNSIGNED),
    id(Operator.EQUAL): (flat.EQUAL, flat.EQUAL),
    id(Operator.NOT_EQUAL): (flat.NOT_EQUAL, flat.NOT_EQUAL),
    id(Operator.LESS): (flat.LESS, flat.BELOW),
    id(Operator.LESS_EQUAL): (flat.LESS_EQUAL, flat.BELOW_EQUAL),
    id(Operator.GREATER): (flat.GREATER, flat.ABOVE),
    id(Operator.GREATER_EQUAL): (flat.GREATER_EQUAL, flat.ABOVE_EQUAL),
}


def _primitive(layout: Layout) -> Primitive:
    assert isinstance(layout.type, Primitive)
    return layout.type


def binary(builder: Builder, operator: Operator, layout: Layout, left: Value, right: Value) -> Value:
    signed, unsigned = _BINARY[id(operator)]
    op = signed if left.kind >= F32 or _primitive(layout).is_signed else unsigned
    if op == flat.REMAINDER and left.kind >= F32:
        return builder.call("fmod" if left.kind == F64 else "fmodf", [left, right], left.kind)
    return Binary(op, I32 if op >= flat.EQUAL else left.kind, left, right)


def convert(builder: Builder, value: Value, source: Layout, target: Layout) -> Value:
    piece, is_signed = builder.symbols.cuts.of(target).pieces[0], _primitive(source).is_signed
    kind = piece.kind
    if value.kind >= F32:
        if kind < F32:
            return _saturated(builder, as_double(value), _primitive(target), kind)
        return value if value.kind == kind else Unary(flat.RESIZE, kind, value)
    if kind == I32:
        return narrowed(value if value.kind == I32 else Unary(flat.TRUNCATE, I32, value), piece)
    if kind == I64:
        return value if value.kind == I64 else Unary(flat.EXTEND if is_signed else flat.EXTEND_UNSIGNED, I64, value)
    if is_signed or source.size < 4:
        return Unary(flat.TO_FLOAT, kind, value)
    if value.kind == I32:
        return Unary(flat.TO_FLOAT, kind, Unary(flat.EXTEND_UNSIGNED, I64, value))
    return Unary(flat.TO_FLOAT_UNSIGNED, kind, value)


def as_double(value: Value) -> Value:
    return Unary(flat.RESIZE, F64, value) if value.kind == F32 else value


def _saturated(builder: Builder, value: Value, type: Primitive, kind: int) -> Value:
    """The runtime takes what is out of range."""
    value, result, rare, done = builder.held(value), builder.local(kind), builder.label(True), builder.label()
    least, greatest = float(type.minimum - 1), float(min(type.maximum + 1, 1 << 63))
    builder.branch(Unary(flat.NOT, I32, test(flat.GREATER, value, number(F64, least))), rare)
    builder.branch(test(flat.GREATER_EQUAL, value, number(F64, greatest)), rare)
    whole = Unary(flat.TO_INTEGER, I64, value)
    builder.assign(result, whole if kind == I64 else Unary(flat.TRUNCATE, I32, whole))
    builder.jump(done)
    builder.place(rare)
    clamped = builder.call("mew_to_" + type.name, [value], kind)
    builder.assign(result, narrowed(clamped, flat.Piece(0, kind, type.bits // 8, type.is_signed)))
    builder.place(done)
    return result


def complement(value: Value) -> Value:
    return Binary(flat.XOR, value.kind, value, Constant(value.kind, -1))
