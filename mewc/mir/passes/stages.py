"""The code that a fused loop runs for each kind of sequence: what that sequence's enumerator in `std` would do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.builder import compare, integer, new_block
from mewc.mir.nodes import (
    Block,
    Branch,
    Call,
    Check,
    Constant,
    Element,
    Evaluate,
    Expression,
    Field,
    Invoke,
    Length,
    Local,
    NewObject,
    Read,
)
from mewc.mir.passes.definitions import is_repeatable
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import dereference, not_null, null_check, repeat
from mewc.symbols import known
from mewc.symbols.operators import Binary
from mewc.symbols.types import BOOL, I32, ArrayType, FunctionType, NamedType, RefType, Type


def known_stage(splicer: Splicer, sequence: Expression, span: int, may_nest: bool) -> Stage | None:
    """Writes the code of `iter()`, if the sequence is of a known kind. A `flat_map` is only if it `may_nest`."""
    made = splicer.definitions.maker(sequence)
    kind = stage_kind(made)
    if kind is not None and isinstance(made, NewObject) and all([is_repeatable(value) for value in made.values]):
        if may_nest or not known.FLAT_MAP_SEQUENCE.matches(made.type):
            return kind(splicer, made, may_nest)
    value = splicer.definitions.holder(sequence)
    if value is not sequence:
        value = repeat(value, span)
    elif isinstance(value.type, RefType):
        value = dereference(value.type.target, span, value)
    if known.LIST.matches(value.type):
        return _ListStage(splicer, not_null(value), span)
    return _RangeStage(splicer, value, span) if known.RANGE.matches(value.type) else None


def stage_kind(made: Expression) -> Callable[[Splicer, NewObject, bool], Stage] | None:
    """Not None if the expression wraps an array, or makes one of the objects behind `map`, `filter` and their kin."""
    if isinstance(made, NewObject):
        for entry, kind in _KINDS:
            if entry.matches(made.type):
                return kind
    return None


def field_value(made: NewObject, entry: known.KnownField) -> Expression:
    return made.values[made.fields.index(entry.of(made.type))]


def _any_stage(splicer: Splicer, sequence: Expression, span: int, may_nest: bool) -> Stage:
    return known_stage(splicer, sequence, span, may_nest) or _OpaqueStage(splicer, sequence, span)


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

    def end_walk(self) -> None:
        """Writes the code of `end_walk()`, which only the enumerators that are left need."""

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
        function = self.splicer.program.world.known_function(entry)
        result = function.result.substitute(function.generics, (element,))
        return Call(result, self.span, function, (element,), arguments, check)


@final
class _RangeStage(Stage):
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


class _IndexedStage(Stage):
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
class _ArrayStage(_IndexedStage):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, repeat(field_value(made, known.ARRAY_ENUMERABLE_ITEMS), made.span), made.span)

    def advance(self, done: Block) -> None:
        array = self.collection
        self.fetch(Length(self.span, array, null_check(array)), repeat(array, self.span), done)


@final
class _ListStage(_IndexedStage):
    """Reads the list's size and storage in every round, since the loop may change them."""

    def advance(self, done: Block) -> None:
        self.fetch(self._field(known.LIST_SIZE), self._field(known.LIST_ITEMS), done)

    def _field(self, entry: known.KnownField) -> Expression:
        type = self.collection.type
        assert isinstance(type, NamedType)
        field = entry.of(type)
        return Field(type.specialize(field.type), self.span, repeat(self.collection, self.span), field, Check.PROVEN)


@final
class _OpaqueStage(Stage):
    """Any other sequence, walked through its enumerator. If it `is_late`, its maker has to run `start` first."""

    def __init__(self, splicer: Splicer, sequence: Expression, span: int, is_late: bool = False) -> None:
        super().__init__(splicer, span)
        self.element = _first_argument(sequence.type)
        self.start = self.call(known.ITER, self.element, [sequence], null_check(sequence))
        builder = self.builder
        self.walk = (
            builder.variable(Constant(self.start.type, span, None)) if is_late else builder.temporary(self.start)
        )

    def advance(self, done: Block) -> None:
        more = self.call(known.NEXT, self.element, [self.read(self.walk)], Check.REQUIRED)
        self.builder.continue_if(more, "item", done)

    def end_walk(self) -> None:
        self.builder.emit(
            Evaluate(self.span, self.call(known.END_WALK, self.element, [self.read(self.walk)], Check.NONE))
        )

    def current(self) -> Expression:
        return self.builder.evaluate_once(self.call(known.CURRENT, self.element, [self.read(self.walk)], Check.PROVEN))


def _first_argument(type: Type) -> Type:
    assert isinstance(type, NamedType)
    return type.arguments[0]


class _Adapter(Stage):
    """A sequence that draws from another."""

    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool, source: known.KnownField) -> None:
        super().__init__(splicer, made.span)
        self.made = made
        self.source = _any_stage(splicer, self.field(source), made.span, may_nest)
        self.is_nested = self.source.is_nested

    def open(self, done: Block) -> None:
        self.source.open(done)

    def end_walk(self) -> None:
        self.source.end_walk()

    def field(self, entry: known.KnownField) -> Expression:
        return repeat(field_value(self.made, entry), self.span)

    def apply(self, entry: known.KnownField, argument: Expression) -> Expression:
        callee = self.field(entry)
        type = callee.type
        assert isinstance(type, FunctionType)
        return self.splicer.replace(Invoke(type.result, self.span, callee, [argument], null_check(callee)))

    def pair(self, first: Expression, second: Expression) -> Expression:
        type = self.made.type
        assert isinstance(type, NamedType)
        element = _first_argument(type.specialize(type.symbol.conformances[0].interface))
        assert isinstance(element, NamedType)
        return self.builder.evaluate_once(NewObject(element, self.span, list(element.symbol.fields), [first, second]))


@final
class _MapStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.MAP_SOURCE)

    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.item = self.builder.evaluate_once(self.apply(known.MAP_APPLY, self.source.current()))


@final
class _FilterStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.FILTER_SOURCE)

    def advance(self, done: Block) -> None:
        again = self.loop()
        self.source.advance(done)
        self.item = self.source.current()
        self.builder.continue_if(self.apply(known.FILTER_KEEP, self.current()), "kept", again)


@final
class _DistinctStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.DISTINCT_SOURCE)
        self.seen = self.builder.temporary(self.call(known.SET_NEW, _first_argument(made.type), [], Check.NONE))

    def advance(self, done: Block) -> None:
        again = self.loop()
        self.source.advance(done)
        self.item = self.source.current()
        is_new = self.call(known.SET_ADD, self.item.type, [self.read(self.seen), self.current()], Check.PROVEN)
        self.builder.continue_if(is_new, "kept", again)


@final
class _TakeWhileStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.TAKE_WHILE_SOURCE)

    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.item = self.source.current()
        self.builder.continue_if(self.apply(known.TAKE_WHILE_KEEP, self.current()), "kept", done)


@final
class _FlatMapStage(_Adapter):
    """An outer loop around the whole `for`, which goes round whenever the inner sequence is spent."""

    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.FLAT_MAP_SOURCE)
        self.is_nested = True
        self.inner = self.source
        self.refill = new_block("loop")

    def open(self, done: Block) -> None:
        self.source.open(done)
        self.builder.continue_in(NO_SPAN, self.refill)
        self.source.advance(done)
        sequence = self.splicer.evaluate_once(self.apply(known.FLAT_MAP_APPLY, self.source.current()))
        self.inner = _any_stage(self.splicer, sequence, self.span, True)
        self.inner.open(self.refill)

    def advance(self, done: Block) -> None:
        self.inner.advance(self.refill)

    def current(self) -> Expression:
        return self.inner.current()


@final
class _TakeStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.TAKE_SOURCE)
        self.left = self.builder.variable(self.field(known.TAKE_COUNT), "left")

    def open(self, done: Block) -> None:
        if self.is_nested:
            self.continue_if_less(integer(self.span, 0), self.read(self.left), "take", done)
            self.source.open(done)

    def advance(self, done: Block) -> None:
        self.continue_if_less(integer(self.span, 0), self.read(self.left), "take", done)
        self.source.advance(done)
        self.builder.add_to(self.span, self.left, -1)  # Not sooner, since an outer loop comes back to the test.

    def current(self) -> Expression:
        return self.source.current()


@final
class _SkipStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.SKIP_SOURCE)
        self.left = self.builder.variable(self.field(known.SKIP_COUNT), "left")
        if isinstance(self.source, _IndexedStage):
            start = new_block("start")
            self.continue_if_less(integer(self.span, 0), self.read(self.left), "skip", start)
            self.builder.assign(self.span, self.source.index, self.read(self.left))
            self.builder.continue_in(NO_SPAN, start)

    def advance(self, done: Block) -> None:
        if isinstance(self.source, _IndexedStage):
            self.source.advance(done)
            return
        again = self.loop()
        self.source.advance(done)
        kept = new_block("kept")
        self.continue_if_less(integer(self.span, 0), self.read(self.left), "skip", kept)
        self.builder.add_to(self.span, self.left, -1)
        self.builder.jump(NO_SPAN, again)
        self.builder.enter(kept)

    def current(self) -> Expression:
        return self.source.current()


@final
class _EnumerateStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, may_nest, known.ENUMERATE_SOURCE)
        self.position = self.builder.variable(integer(made.span, -1), "position")

    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.builder.add_to(self.span, self.position, 1)

    def current(self) -> Expression:
        return self.pair(self.read(self.position), self.source.current())


@final
class _ZipStage(_Adapter):
    """Neither side can be a loop around the other, so a `flat_map` below it keeps its enumerator."""

    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, False, known.ZIP_SOURCE)
        self.other = _any_stage(splicer, self.field(known.ZIP_OTHER), made.span, False)

    def end_walk(self) -> None:
        self.other.end_walk()
        self.source.end_walk()

    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.item = self.source.current()
        self.other.advance(done)

    def current(self) -> Expression:
        return self.pair(repeat(self.item, self.span), self.other.current())


@final
class _ChainStage(_Adapter):
    """The second walk starts when the first ends. That of a list or an array is set up sooner, which nothing shows."""

    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, False, known.CHAIN_SOURCE)
        self.is_in_other = self.builder.variable(Constant(BOOL, made.span, False), "is_in_other")
        self.other = _late_stage(splicer, self.field(known.CHAIN_OTHER), made.span)

    def end_walk(self) -> None:
        self.other.end_walk()
        self.source.end_walk()

    def advance(self, done: Block) -> None:
        builder, span, other = self.builder, self.span, self.other
        first, spent, second, either = new_block("first"), new_block("spent"), new_block("second"), new_block("item")
        item = builder.local("", _first_argument(self.made.type), span, "item")
        builder.end(Branch(span, self.read(self.is_in_other), second, first))
        builder.enter(first)
        self.source.advance(spent)
        builder.assign(span, item, self.source.current())
        builder.jump(NO_SPAN, either)
        builder.enter(spent)
        builder.assign(span, self.is_in_other, Constant(BOOL, span, True))
        if isinstance(other, _OpaqueStage):
            builder.assign(span, other.walk, other.start)
        elif isinstance(other, _ListStage):
            builder.emit(Evaluate(span, not_null(repeat(other.collection, span))))
        builder.continue_in(NO_SPAN, second)
        other.advance(done)
        builder.assign(span, item, other.current())
        builder.continue_in(NO_SPAN, either)
        self.item = builder.evaluate_once(self.read(item))


def _late_stage(splicer: Splicer, sequence: Expression, span: int) -> Stage:
    held = splicer.definitions.holder(sequence)
    if known.LIST.matches(held.type):
        return _ListStage(splicer, repeat(held, span), span)
    is_array = known.ARRAY_ENUMERABLE.matches(splicer.definitions.maker(sequence).type)
    stage = known_stage(splicer, sequence, span, False) if is_array else None
    return stage or _OpaqueStage(splicer, sequence, span, True)


@final
class _ChunkStage(_Adapter):
    def __init__(self, splicer: Splicer, made: NewObject, may_nest: bool) -> None:
        super().__init__(splicer, made, False, known.CHUNK_SOURCE)
        self.is_spent = self.builder.variable(Constant(BOOL, made.span, False), "is_spent")

    def advance(self, done: Block) -> None:
        builder = self.builder
        span = self.span
        element = _first_argument(self.made.type)
        more, spent, full = new_block("chunk"), new_block("spent"), new_block("full")
        builder.end(Branch(span, self.read(self.is_spent), done, more))
        builder.enter(more)
        items = builder.variable(self.call(known.CHUNK_START, element, [self.field(known.CHUNK_SIZE)], Check.NONE))
        size = builder.variable(integer(span, 0), "size")
        again = self.loop()
        self.continue_if_less(self.read(size), self.field(known.CHUNK_SIZE), "fill", full)
        self.source.advance(spent)
        arguments = [self.read(items), self.read(size), self.field(known.CHUNK_SIZE), self.source.current()]
        builder.assign(span, items, self.call(known.CHUNK_PUT, element, arguments, Check.NONE))
        builder.add_to(span, size, 1)
        builder.jump(NO_SPAN, again)
        builder.enter(spent)
        builder.assign(span, self.is_spent, Constant(BOOL, span, True))
        self.continue_if_less(integer(span, 0), self.read(size), "last", done)
        builder.continue_in(NO_SPAN, full)
        self.item = builder.evaluate_once(
            self.call(known.CHUNK_END, element, [self.read(items), self.read(size)], Check.NONE)
        )


_KINDS: Final[list[tuple[known.KnownType, Callable[[Splicer, NewObject, bool], Stage]]]] = [
    (known.ARRAY_ENUMERABLE, _ArrayStage),
    (known.MAP_ENUMERABLE, _MapStage),
    (known.FILTER_ENUMERABLE, _FilterStage),
    (known.DISTINCT_SEQUENCE, _DistinctStage),
    (known.TAKE_WHILE_SEQUENCE, _TakeWhileStage),
    (known.FLAT_MAP_SEQUENCE, _FlatMapStage),
    (known.TAKE_SEQUENCE, _TakeStage),
    (known.SKIP_SEQUENCE, _SkipStage),
    (known.ENUMERATE_SEQUENCE, _EnumerateStage),
    (known.ZIP_SEQUENCE, _ZipStage),
    (known.CHAIN_SEQUENCE, _ChainStage),
    (known.CHUNK_SEQUENCE, _ChunkStage),
]
