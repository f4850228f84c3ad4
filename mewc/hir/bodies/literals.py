"""Number literals: their default types, and their values in the type that a place gives them."""

from __future__ import annotations

import math
from typing import Final

import mewc.hir.bodies.generic_operators as generic_operators
import mewc.hir.bodies.pending as pending
import mewc.hir.nodes as hir
import mewc.symbols.arithmetic as arithmetic
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.symbols.operators import Binary, Unary, is_bitwise, is_shift
from mewc.symbols.types import CHAR, F32, F64, I32, I64, PRIMITIVES_BY_NAME, U64, Primitive, Type

_LEAST_NORMAL_F32: Final = 1.1754944e-38
_GREATEST_F32: Final = 3.4028234e38


def bind_integer(b: Binder, node: ast.IntegerLiteral, span: int, is_negative: bool) -> hir.Expression:
    value = -node.value if is_negative else node.value
    default = I32 if -0x80000000 <= value <= 0x7FFFFFFF else I64 if value <= I64.maximum else U64
    number = pending.Whole(span, default, value)
    if not node.suffix:
        return number
    type = PRIMITIVES_BY_NAME[node.suffix]
    if is_negative and value == 0 and type.is_float:
        return hir.Literal(type, span, -0.0)
    return give_type(b, number, type)


def bind_float(b: Binder, node: ast.FloatLiteral, span: int, is_negative: bool) -> hir.Expression:
    number: pending.Number = pending.Fractional(span, F32 if _keeps_digits_as_f32(node) else F64, node)
    if is_negative:
        number = pending.UnaryNumber(span, Unary.NEGATE, number)
    return give_type(b, number, PRIMITIVES_BY_NAME[node.suffix]) if node.suffix else number


def _keeps_digits_as_f32(node: ast.FloatLiteral) -> bool:
    value = node.value
    if len(node.digits) <= 7 and _LEAST_NORMAL_F32 < value < _GREATEST_F32:
        return True
    single = arithmetic.round_float(F32, value)
    if single == value:
        return True
    for digits in range(9):
        printed = float(format(single, f".{digits}e"))
        if arithmetic.round_float(F32, printed) == single:
            return printed == value
    return False


def is_numeric(type: Type) -> bool:
    return isinstance(type, Primitive) and (type.is_number or type is CHAR)


def breadth(default: Type) -> int:
    """Orders the default types, so that literals side by side take the broadest of theirs."""
    return 0 if default is I32 else 1 if default is I64 else 2 if default is U64 else 3 if default is F32 else 4


def combine(span: int, operator: Binary, left: pending.Number, right: pending.Number) -> pending.Number | None:
    """Arithmetic on two literals. None if it has no operator or divides by zero, and so is no literal itself."""
    if left.default.is_float or right.default.is_float:
        if is_shift(operator) or is_bitwise(operator):
            return None
    elif (operator is Binary.DIVIDE or operator is Binary.REMAINDER) and _whole(right, right.default) == 0:
        return None
    default = left.default if is_shift(operator) or breadth(left.default) >= breadth(right.default) else right.default
    return pending.BinaryNumber(span, default, operator, left, right)


def can_take(number: pending.Number, type: Type) -> bool:
    """Whether a literal of this kind belongs to that type, range aside."""
    if not isinstance(type, Primitive):
        return not number.default.is_float and generic_operators.is_generic_number(type)
    return type.is_float or (is_numeric(type) and not number.default.is_float)


def value_as(number: pending.Number, type: Type) -> object:
    """The value in that type, or None if it does not fit."""
    if not can_take(number, type):
        return None
    if not isinstance(type, Primitive):
        return value_as(number, I64)
    if type.is_float:
        return _fraction(number, type)
    value = _whole(number, number.default if type is CHAR else type if type.bits >= 32 else I32)
    if value is None or not type.minimum <= value <= type.maximum:
        return None
    return None if type is CHAR and not arithmetic.is_code_point(value) else value


def give_type(b: Binder, number: pending.Number, type: Type) -> hir.Expression:
    value = value_as(number, type)
    if not isinstance(type, Primitive):
        if isinstance(value, int):
            return generic_operators.literal(b, number.span, value, type)
        hint = "Cast it with `as`."
    elif value is not None:
        return hir.Literal(type, number.span, value)
    elif type is CHAR:
        hint = "A `char` is a code point: 0 to 0x10FFFF, without 0xD800 to 0xDFFF."
    elif type.is_float:
        hint = f"`{type}` holds magnitudes from about {'1e-45 to 3.4e38' if type is F32 else '5e-324 to 1.8e308'}."
    else:
        hint = f"`{type}` holds {type.minimum} to {type.maximum}."
    is_result = isinstance(number, pending.BinaryNumber) and isinstance(type, Primitive)
    if is_result and type is I32 and value_as(number, I64) is not None:
        hint += " To work in `i64`, give an operand the suffix `i64`."
    title = f"This {'result' if is_result else 'number'} is out of range for `{type}`"
    return b.invalid(codes.OUT_OF_RANGE, number.span, title, hint)


def _whole(number: pending.Number, width: Primitive) -> int | None:
    """Exact, except that `~` and the shifts work on the bits of `width`."""
    if isinstance(number, pending.Whole):
        return number.value
    if isinstance(number, pending.UnaryNumber):
        operand = _whole(number.operand, width)
        if operand is None:
            return None
        if number.operator is Unary.NEGATE:
            return -operand
        return ~operand if width.is_signed else width.maximum - operand
    assert isinstance(number, pending.BinaryNumber)
    operator = number.operator
    left = _whole(number.left, width)
    right = _whole(number.right, number.right.default if is_shift(operator) else width)
    if left is None or right is None or (right == 0 and (operator is Binary.DIVIDE or operator is Binary.REMAINDER)):
        return None
    if not is_shift(operator):
        return arithmetic.exact(operator, left, right)
    if not width.minimum <= left <= width.maximum:
        return None
    return arithmetic.wrap(width, arithmetic.exact(operator, left, right & (width.bits - 1)))


def _fraction(number: pending.Number, type: Primitive) -> float | None:
    if isinstance(number, pending.Fractional):
        return _written_fraction(number.syntax, type)
    if not number.default.is_float:
        whole = _whole(number, number.default)
        if whole is None:
            return None
        value = arithmetic.integer_to_float(type, whole)
        return None if math.isinf(value) else value
    if isinstance(number, pending.UnaryNumber):
        operand = _fraction(number.operand, type)
        return None if operand is None else -operand
    assert isinstance(number, pending.BinaryNumber)
    left = _fraction(number.left, type)
    right = _fraction(number.right, type)
    if left is None or right is None:
        return None
    result = arithmetic.binary(number.operator, type, left, right)
    assert isinstance(result, float)
    overflows = math.isinf(result) and not math.isinf(left) and not math.isinf(right) and right != 0.0
    return None if overflows else result


def _written_fraction(node: ast.FloatLiteral, type: Primitive) -> float | None:
    value = arithmetic.round_float(type, node.value)
    if value != node.value and not math.isinf(value):
        # The digits were rounded to a double already. If that lies halfway between two `f32`s, they break the tie.
        other = node.value + (node.value - value)
        if arithmetic.round_float(F32, other) == other:
            from decimal import Decimal

            written, halfway = Decimal(node.digits), Decimal(node.value)
            if written != halfway:
                value = max(value, other) if written > halfway else min(value, other)
    if math.isinf(value) or (value == 0.0 and node.digits.lower().partition("e")[0].strip("0.")):
        return None
    return value
