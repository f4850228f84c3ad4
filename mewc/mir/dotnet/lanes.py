"""Computes terms for many rounds at once.

One vector of the narrowest elements sets how many rounds that is, so a wider value takes several vectors, its parts.
A `bool` is a mask: each lane has all its bits set, or none.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mewc.mir.builder import Builder, integer
from mewc.mir.dotnet.rounds import Kind, Refusal, Term, is_number
from mewc.mir.nodes import BinaryOperation, Call, Check, Constant, Convert, Dereference, Expression, Local, Read
from mewc.mir.values import repeat
from mewc.symbols.operators import Binary, Conversion, Unary, is_shift
from mewc.symbols.types import BOOL, CHAR, F32, I8, I16, I32, I64, U8, U16, U32, U64, NamedType, Primitive, Type
from mewc.symbols.vectors import Vectors

_SIGNED: Final = {8: I8, 16: I16, 32: I32, 64: I64}
_UNSIGNED: Final = {8: U8, 16: U16, 32: U32, 64: U64}
_ARITHMETIC: Final = {
    Binary.ADD: "Add",
    Binary.SUBTRACT: "Subtract",
    Binary.MULTIPLY: "Multiply",
    Binary.AND: "BitwiseAnd",
    Binary.OR: "BitwiseOr",
    Binary.XOR: "Xor",
}
_COMPARISONS: Final = {
    Binary.EQUAL: "Equals",
    Binary.NOT_EQUAL: "Equals",
    Binary.LESS: "LessThan",
    Binary.LESS_EQUAL: "LessThanOrEqual",
    Binary.GREATER: "GreaterThan",
    Binary.GREATER_EQUAL: "GreaterThanOrEqual",
}


def lane_type(type: Type) -> Primitive:
    if not isinstance(type, Primitive) or not is_number(type):
        raise Refusal("it chooses between values that are no numbers")
    return I32 if type is CHAR else type


def _lane_of(part: Expression) -> Primitive:
    type = part.type
    assert isinstance(type, NamedType)
    return lane_type(type.arguments[0])


@final
class Lanes:
    """`scalar` gives a term's value in the first of the rounds."""

    def __init__(
        self, vectors: Vectors, builder: Builder, span: int, bits: int, scalar: Callable[[Term], Expression]
    ) -> None:
        self.vectors = vectors
        self.builder = builder
        self.span = span
        self.bits = bits
        self.scalar = scalar
        self.known: dict[Term, list[Expression]] = {}

    def call(self, name: str, types: list[Type], arguments: list[Expression]) -> Expression:
        """Of a generic function."""
        function = self.vectors.generic(name)
        result = function.result.substitute(function.generics, tuple(types))
        given = [repeat(each, self.span) if isinstance(each, Read) else each for each in arguments]
        return Call(result, self.span, function, tuple(types), given, Check.NONE)

    def count(self, type: Primitive) -> Expression:
        return self.call("Count", [type], [])

    def part_count(self, type: Primitive) -> int:
        if type.bits < self.bits:
            raise Refusal("it computes with numbers that are narrower than its elements")
        return type.bits // self.bits

    def spread(self, value: Expression) -> Expression:
        if value.type is CHAR:
            value = Convert(I32, self.span, Conversion.NUMERIC, value, Check.NONE)
        return self.call("Create", [value.type], [value])

    def zero(self, type: Primitive) -> Expression:
        return self.spread(Constant(type, self.span, 0))

    def place(self, element: Term, part: int) -> Expression:
        type = lane_type(element.type)
        arguments = [self.scalar(element.operands[0]), self._index(element.operands[1], type, part)]
        return Dereference(self.vectors.of(type), self.span, self.call("At", [element.type, type], arguments))

    def _index(self, index: Term, type: Primitive, part: int) -> Expression:
        value = self.scalar(index)
        for _ in range(part):
            value = BinaryOperation(I32, self.span, Binary.ADD, value, self.count(type), Check.NONE)
        return value

    def hold(self, value: Expression) -> Expression:
        return value if isinstance(value, Read) else Read(self.span, self.builder.temporary(value))

    def carry(self, start: Term, parts: list[Local]) -> None:
        self.known[start] = [Read(self.span, part) for part in parts]

    def is_any_set(self, mask: list[Expression]) -> Expression:
        joined = mask[0]
        for part in mask[1:]:
            joined = self._apply("BitwiseOr", [joined, part])
        type = _lane_of(joined)
        return self.call("IsAnySet", [type], [joined, self.zero(type)])

    def of(self, term: Term) -> list[Expression]:
        parts = self.known.get(term)
        if parts is None:
            parts = self.known[term] = [self.hold(part) for part in self._compute(term)]
        return parts

    def _compute(self, term: Term) -> list[Expression]:
        kind, operands = term.kind, term.operands
        if not term.varies:
            value = self.scalar(term)
            if term.type is BOOL:
                bit = Convert(I32, self.span, Conversion.NUMERIC, value, Check.NONE)
                value = BinaryOperation(I32, self.span, Binary.SUBTRACT, integer(self.span, 0), bit, Check.NONE)
            count = self.part_count(lane_type(value.type))
            return [self.hold(self.spread(value))] * count
        if kind is Kind.ELEMENT:
            return [self.place(term, part) for part in range(self.part_count(lane_type(term.type)))]
        if kind is Kind.COUNTER:
            firsts = [self._index(term, I32, part) for part in range(self.part_count(I32))]
            return [self.call("CreateSequence", [I32], [first, integer(self.span, 1)]) for first in firsts]
        if kind is Kind.UNARY:
            return self._each("Negate" if term.detail is Unary.NEGATE else "OnesComplement", [self.of(operands[0])])
        if kind is Kind.CONVERT:
            return self._convert(self.of(operands[0]), lane_type(term.type))
        if kind is Kind.CHOICE:
            one = self.of(operands[1])
            type = _lane_of(one[0])
            other = self._resize(self.of(operands[2]), type)
            return self._each("ConditionalSelect", [self._resize(self.of(operands[0]), type), one, other])
        operator = term.detail
        if not isinstance(operator, Binary):
            raise Refusal("each round needs a value from the round before")
        return self._binary(operator, operands[0], operands[1])

    def _binary(self, operator: Binary, first: Term, second: Term) -> list[Expression]:
        left = self.of(first)
        type = _lane_of(left[0])
        if is_shift(operator):
            if second.varies:
                raise Refusal("it shifts by another count in each round")
            return [self._shift(part, operator is Binary.SHIFT_LEFT, self.scalar(second)) for part in left]
        if operator is Binary.DIVIDE and not type.is_float:
            return [self._halve(part, second) for part in left]
        operands = [left, self._resize(self.of(second), type)]
        if operator not in _COMPARISONS:
            return self._each("Divide" if operator is Binary.DIVIDE else _ARITHMETIC[operator], operands)
        mask = [self._view(part, _SIGNED[type.bits]) for part in self._each(_COMPARISONS[operator], operands)]
        return self._each("OnesComplement", [mask]) if operator is Binary.NOT_EQUAL else mask

    def _shift(self, part: Expression, is_left: bool, count: Expression) -> Expression:
        """.NET masks the count as Mew does."""
        type = _lane_of(part)
        name = "ShiftLeft" if is_left else "ShiftRightArithmetic" if type.is_signed else "ShiftRightLogical"
        return self._overload(name, [part, count], type)

    def _halve(self, part: Expression, divisor: Term) -> Expression:
        """Divides by a power of two, towards zero."""
        value, type = divisor.detail, _lane_of(part)
        if divisor.kind is not Kind.CONSTANT or not isinstance(value, int) or value <= 0 or value & (value - 1):
            raise Refusal("vectors divide integers only by powers of two")
        if type.is_signed:
            is_negative = self._apply("LessThan", [part, self.zero(type)])
            excess = self._apply("BitwiseAnd", [is_negative, self.spread(Constant(type, self.span, value - 1))])
            part = self._apply("Add", [part, excess])
        return self._shift(part, False, integer(self.span, value.bit_length() - 1))

    def _convert(self, parts: list[Expression], target: Primitive) -> list[Expression]:
        source = _lane_of(parts[0])
        if target is F32 and source.is_integer and (source is I32 or source.bits < 32):
            return [self._overload("ConvertToSingle", [part], F32) for part in self._resize(parts, I32)]
        if source.is_float or target.is_float:
            raise Refusal(f"vectors are slow to turn `{source}` into `{target}`")
        return self._resize(parts, target)

    def _resize(self, parts: list[Expression], target: Primitive) -> list[Expression]:
        """Extends or cuts integers and masks as a cast does."""
        type = _lane_of(parts[0])
        count = self.part_count(target)
        family = _SIGNED if type.is_signed else _UNSIGNED
        while len(parts) < count:
            type = family[type.bits * 2]
            held = [self.hold(part) for part in parts]
            parts = [self._overload(half, [part], type) for part in held for half in ["WidenLower", "WidenUpper"]]
        while len(parts) > count:
            type = family[type.bits // 2]
            parts = [self._overload("Narrow", parts[at : at + 2], type) for at in range(0, len(parts), 2)]
        return [self._view(part, target) for part in parts]

    def _view(self, part: Expression, target: Primitive) -> Expression:
        return part if _lane_of(part) is target else self.call("As", [_lane_of(part), target], [part])

    def _apply(self, name: str, arguments: list[Expression]) -> Expression:
        return self.call(name, [_lane_of(arguments[0])], arguments)

    def _each(self, name: str, operands: list[list[Expression]]) -> list[Expression]:
        return [self._apply(name, [parts[at] for parts in operands]) for at in range(len(operands[0]))]

    def _overload(self, name: str, arguments: list[Expression], result: Primitive) -> Expression:
        function = self.vectors.overload(name, [each.type for each in arguments], self.vectors.of(result))
        given = [repeat(each, self.span) if isinstance(each, Read) else each for each in arguments]
        return Call(function.result, self.span, function, (), given, Check.NONE)
