"""Mew's operators and numeric conversions on constants, for `const` and for the optimiser."""

from __future__ import annotations

import math
import struct
from typing import Final

from mewc.symbols.operators import Binary, Unary, is_equality, is_ordering, is_shift
from mewc.symbols.types import CHAR, F32, NamedType, Primitive, Type

DIVISION_BY_ZERO: Final = "Division by zero"
OVERFLOW: Final = "Arithmetic overflow"

_SINGLE: Final = struct.Struct("<f")
_SINGLE_LIMIT: Final = 3.4028235677973366e38  # Halfway from the greatest `f32` to 2^128.
_REPLACEMENT_CHARACTER: Final = 0xFFFD


def wrap(type: Primitive, value: int) -> int:
    """The integer of that type with the same low bits."""
    if type.minimum <= value <= type.maximum:
        return value
    return ((value - type.minimum) & ((1 << type.bits) - 1)) + type.minimum


def is_code_point(value: int) -> bool:
    return 0 <= value < 0xD800 or 0xDFFF < value <= 0x10FFFF


def round_float(type: Type, value: float) -> float:
    if type is not F32:
        return value
    if abs(value) >= _SINGLE_LIMIT:
        return math.copysign(math.inf, value)
    rounded: float = _SINGLE.unpack(_SINGLE.pack(value))[0]
    return rounded


def integer_to_float(type: Type, value: int) -> float:
    magnitude = abs(value)
    if magnitude.bit_length() > 1023:
        return math.inf if value > 0 else -math.inf
    excess = magnitude.bit_length() - 53
    if type is F32 and excess > 0 and magnitude & ((1 << excess) - 1):
        # Rounding to a double first could land on a tie that the exact value is not on. An odd last bit prevents it.
        magnitude = (magnitude >> excess | 1) << excess
    return round_float(type, float(-magnitude if value < 0 else magnitude))


def convert(value: object, target: Type) -> object:
    """A cast of a number, `char` or .NET enum member to another of these types."""
    if isinstance(target, NamedType):
        host = target.symbol.host
        assert host is not None and host.underlying is not None
        target = host.underlying
    assert isinstance(target, Primitive)
    if isinstance(value, float):
        return _convert_float(value, target)
    assert isinstance(value, int)
    if target.is_float:
        return integer_to_float(target, value)
    if target is CHAR:
        return value if is_code_point(value) else _REPLACEMENT_CHARACTER
    return wrap(target, value)


def _convert_float(value: float, target: Primitive) -> object:
    if target.is_float:
        return round_float(target, value)
    if math.isnan(value):
        return 0
    whole = int(max(-1e30, min(value, 1e30)))
    if target is CHAR:
        return whole if is_code_point(whole) else _REPLACEMENT_CHARACTER
    return max(target.minimum, min(whole, target.maximum))


def unary(operator: Unary, type: Type, value: object) -> object:
    if operator is Unary.NOT:
        return not value
    if isinstance(value, float):
        return -value
    assert isinstance(value, int) and isinstance(type, Primitive)
    return wrap(type, -value if operator is Unary.NEGATE else ~value)


def failure(operator: Binary, type: Type, left: object, right: object) -> str:
    """The reason with which the operation ends the program, or "" if it has a result."""
    if (operator is Binary.DIVIDE or operator is Binary.REMAINDER) and isinstance(type, Primitive) and type.is_integer:
        if right == 0:
            return DIVISION_BY_ZERO
        if right == -1 and left == type.minimum:
            return OVERFLOW
    return ""


def binary(operator: Binary, type: Type, left: object, right: object) -> object:
    """The result of an operation that has no `failure`. `type` is the left operand's."""
    if is_equality(operator):
        # The identity shortcut that compiled `==` may take on objects would make NaN equal to itself.
        same = left == right and not (isinstance(left, float) and math.isnan(left))
        return same == (operator is Binary.EQUAL)
    if isinstance(left, float) and isinstance(right, float):
        return _on_floats(operator, type, left, right)
    if isinstance(left, bool) and isinstance(right, bool):
        return exact(operator, int(left), int(right)) != 0
    if isinstance(left, int) and isinstance(right, int):
        assert isinstance(type, Primitive)
        if is_shift(operator):
            right &= type.bits - 1
        elif is_ordering(operator):
            return _orders(operator, int(left > right) - int(left < right))
        return wrap(type, exact(operator, left, right))
    if isinstance(left, str) and isinstance(right, str):
        return _orders(operator, int(left > right) - int(left < right))
    return _orders(operator, int(left is not None) - int(right is not None))  # Null comes before every string.


def _orders(operator: Binary, sign: int) -> bool:
    if operator is Binary.LESS:
        return sign < 0
    if operator is Binary.LESS_EQUAL:
        return sign <= 0
    return sign > 0 if operator is Binary.GREATER else sign >= 0


def exact(operator: Binary, left: int, right: int) -> int:
    """Whole-number arithmetic without a type, and so without wrapping. A divisor is not zero."""
    if operator is Binary.ADD:
        return left + right
    if operator is Binary.SUBTRACT:
        return left - right
    if operator is Binary.MULTIPLY:
        return left * right
    if operator is Binary.DIVIDE:
        quotient = abs(left) // abs(right)
        return quotient if (left < 0) == (right < 0) else -quotient
    if operator is Binary.REMAINDER:
        remainder = abs(left) % abs(right)
        return -remainder if left < 0 else remainder
    if operator is Binary.SHIFT_LEFT:
        return left << right
    if operator is Binary.SHIFT_RIGHT:
        return left >> right
    if operator is Binary.AND:
        return left & right
    return left | right if operator is Binary.OR else left ^ right


def _on_floats(operator: Binary, type: Type, left: float, right: float) -> object:
    if is_ordering(operator):
        return not (math.isnan(left) or math.isnan(right)) and _orders(operator, int(left > right) - int(left < right))
    # A double has more than twice the digits of an `f32`, so rounding its result again is exact for these operators.
    if operator is Binary.ADD:
        result = left + right
    elif operator is Binary.SUBTRACT:
        result = left - right
    elif operator is Binary.MULTIPLY:
        result = left * right
    elif operator is Binary.DIVIDE:
        result = left / right if right != 0.0 else left * math.copysign(math.inf, right)
    else:
        result = math.nan if right == 0.0 or math.isinf(left) else math.fmod(left, right)
    return round_float(type, result)
