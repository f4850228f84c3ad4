"""A stage of a fused loop, and those that a chain starts from: a range, an array, a list or any other sequence."""

from __future__ import annotations

from typing import final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.builder import compare, integer, new_block, std_call
from mewc.mir.nodes import (
    Block,
    Check,
    Constant,
    Declare,
    Element,
    Evaluate,
    Expression,
    Field,
    Length,
    Local,
    NewObject,
    Read,
    Statement,
)
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import null_check, repeat
from mewc.symbols import known
from mewc.symbols.operators import Binary
from mewc.symbols.types import I32, ArrayType, NamedType, Type


def field_value(made: NewObject, entry: known.KnownField) -> Expression:
    return made.values[made.fields.index(entry.of(made.type))]


def first_argument(type: Type) -> Type:
    assert isinstance(type, NamedType)
    return type.arguments[0]


class Stage:
    def __init__(self, splicer: Splicer, span: int) -> None:
        self.splicer = splicer
        self.builder = splicer.builder
        self.span = span
        self.item: Expression = integer(span, 0)
        self.is_nested = False  # Whether it draws from a `flat_map`.

    def open(self, done: Block) -> None:
        """Begins the outer loops, if it is nested, right before the first `next()`."""

    def advance(self, done: Block) -> None:
        """Writes the code of `next()`. It goes to `done` for false, and for true it goes on."""
        raise NotImplementedError

    def endings(self) -> list[Statement]:
        """The code of `end_walk()`, which only the enumerators that are left need."""
        return []

    def current(self) -> Expression:
        """An invariant expression."""
        return repeat(self.item, self.span)

    def read(self, local: Local) -> Expression:
        return Read(self.span, local)

    def loop(self) -> Block:
        again = new_block("loop")
        self.builder.continue_in(NO_SPAN, again)
        return again

    def continue_if_less(self, left: Expression, right: Expression, role: str, otherwise: Block) -> None:
        self.builder.continue_if(compare(self.span, Binary.LESS, left, right), role, otherwise)

    def call(self, entry: known.KnownFunction, element: Type, arguments: list[Expression], check: Check) -> Expression:
        return std_call(self.splicer.program.world, self.span, entry, arguments, (element,), check)


@final
class RangeStage(Stage):
    def __init__(self, splicer: Splicer, range: Expression, span: int) -> None:
        super().__init__(splicer, span)
        range = self.builder.evaluate_once(range)
        start = Field(I32, span, range, known.RANGE_START.of(range.type), Check.NONE)
        self.counter = self.builder.variable(start, "counter")
        self.end = self.builder.evaluate_once(
            Field(I32, span, repeat(range, span), known.RANGE_END.of(range.type), Check.NONE)
        )

    def advance(self, done: Block) -> None:
        self.continue_if_less(self.read(self.counter), self.end, "item", done)
        self.item = self.builder.evaluate_once(self.read(self.counter))
        self.builder.add_to(self.span, self.counter, 1)


class IndexedStage(Stage):
    def __init__(self, splicer: Splicer, collection: Expression, span: int) -> None:
        super().__init__(splicer, span)
        self.collection = self.builder.evaluate_once(collection)
        self.index = self.builder.variable(integer(span, 0), "index")

    def fetch(self, count: Expression, array: Expression, done: Block) -> None:
        type = array.type
        assert isinstance(type, ArrayType)
        self.continue_if_less(self.read(self.index), count, "item", done)
        self.item = self.builder.evaluate_once(
            Element(type.element, self.span, array, self.read(self.index), Check.PROVEN)
        )
        self.builder.add_to(self.span, self.index, 1)


@final
class ArrayStage(IndexedStage):
    def advance(self, done: Block) -> None:
        array = self.collection
        self.fetch(Length(self.span, array, null_check(array)), repeat(array, self.span), done)


@final
class ListStage(IndexedStage):
    """Reads the list's size and storage in every round, since the loop may change them."""

    def advance(self, done: Block) -> None:
        self.fetch(self._field(known.LIST_SIZE), self._field(known.LIST_ITEMS), done)

    def _field(self, entry: known.KnownField) -> Expression:
        type = self.collection.type
        assert isinstance(type, NamedType)
        field = entry.of(type)
        return Field(type.specialize(field.type), self.span, repeat(self.collection, self.span), field, Check.PROVEN)


@final
class OpaqueStage(Stage):
    """Any other sequence, walked through its enumerator. If it `is_late`, its maker has to run `start` first."""

    def __init__(self, splicer: Splicer, sequence: Expression, span: int, is_late: bool = False) -> None:
        super().__init__(splicer, span)
        self.element = first_argument(sequence.type)
        self.start = self.call(known.ITER, self.element, [sequence], null_check(sequence))
        builder, null = self.builder, Constant(self.start.type, span, None)
        if splicer.before_loops is None:
            self.walk = builder.variable(null) if is_late else builder.temporary(self.start)
        else:
            self.walk = splicer.function.add_variable(null.type, span, "walk")
            splicer.before_loops.statements.append(Declare(span, self.walk, null))
            if not is_late:
                builder.assign(span, self.walk, self.start)

    def advance(self, done: Block) -> None:
        more = self.call(known.NEXT, self.element, [self.read(self.walk)], Check.REQUIRED)
        self.builder.continue_if(more, "item", done)

    def endings(self) -> list[Statement]:
        return [Evaluate(self.span, self.call(known.END_WALK, self.element, [self.read(self.walk)], Check.NONE))]

    def current(self) -> Expression:
        return self.builder.evaluate_once(self.call(known.CURRENT, self.element, [self.read(self.walk)], Check.PROVEN))
