"""The operations that HIR and MIR share. An operator's value is its spelling, for printers."""

from __future__ import annotations

from enum import Enum, auto


class Unary(Enum):
    NEGATE = "-"
    NOT = "!"
    COMPLEMENT = "~"


class Binary(Enum):
    """Both operands have one type, except that a shift's count is an `i32` (which the shift masks).

    Arithmetic is on `i32 i64 u32 u64 f32 f64`, and the bit operators also on `bool`. Ordering also takes `char` and
    `string`. Equality also takes `bool`, `()`, .NET enums, and closed unions and structs, which it compares by parts.
    """

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"
    SHIFT_LEFT = "<<"
    SHIFT_RIGHT = ">>"
    AND = "&"
    OR = "|"
    XOR = "^"
    EQUAL = "=="
    NOT_EQUAL = "!="
    LESS = "<"
    LESS_EQUAL = "<="
    GREATER = ">"
    GREATER_EQUAL = ">="


class Conversion(Enum):
    NUMERIC = auto()  # Between numbers, `char` and .NET enums.
    UPCAST = auto()  # To `any`, an interface or a .NET base type. Boxes what is not a reference.
    DOWNCAST = auto()  # Checked against the exact type. Null passes to a nullable type, else it is "A value was null".
    CHARS_TO_STRING = auto()


def is_shift(operator: Binary) -> bool:
    return operator is Binary.SHIFT_LEFT or operator is Binary.SHIFT_RIGHT


def is_equality(operator: Binary) -> bool:
    return operator is Binary.EQUAL or operator is Binary.NOT_EQUAL


def is_bitwise(operator: Binary) -> bool:
    return operator is Binary.AND or operator is Binary.OR or operator is Binary.XOR


def is_ordering(operator: Binary) -> bool:
    return (
        operator is Binary.LESS
        or operator is Binary.LESS_EQUAL
        or operator is Binary.GREATER
        or operator is Binary.GREATER_EQUAL
    )
