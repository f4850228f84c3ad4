"""The code that a fused loop runs for `map`, `filter` and their kin: what each one's enumerator in `std` would do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.builder import integer, new_block
from mewc.mir.nodes import Block, Branch, Check, Constant, Evaluate, Expression, Invoke, NewObject, Statement
from mewc.mir.passes.definitions import is_repeatable
from mewc.mir.passes.sources import (
    ArrayStage,
    IndexedStage,
    ListStage,
    OpaqueStage,
    RangeStage,
    Stage,
    field_value,
    first_argument,
)
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import dereference, not_null, null_check, repeat
from mewc.symbols import known
from mewc.symbols.types import BOOL, FunctionType, NamedType, RefType


def known_stage(splicer: Splicer, sequence: Expression, span: int, may_nest: bool) -> Stage | None:
    """Writes the code of `iter()`, if the sequence is of a known kind. A `flat_map` is only if it `may_nest`."""
    made = splicer.definitions.maker(sequence)
    if isinstance(made, NewObject) and all([is_repeatable(value) for value in made.values]):
        if known.ARRAY_ENUMERABLE.matches(made.type):
            return ArrayStage(splicer, repeat(field_value(made, known.ARRAY_ENUMERABLE_ITEMS), made.span), made.span)
        for field, kind in _ADAPTERS:
            if field.owner.matches(made.type) and (may_nest or field is not known.FLAT_MAP_SOURCE):
                source = repeat(field_value(made, field), made.span)
                return kind(made, _any_stage(splicer, source, made.span, may_nest and field not in _NEVER_NESTED))
    value = splicer.definitions.holder(sequence)
    if value is not sequence:
        value = repeat(value, span)
    elif isinstance(value.type, RefType):
        value = dereference(value.type.target, span, value)
    if known.LIST.matches(value.type):
        return ListStage(splicer, not_null(value), span)
    return RangeStage(splicer, value, span) if known.RANGE.matches(value.type) else None


def is_known_sequence(made: Expression) -> bool:
    """Whether the expression wraps an array, or makes one of the objects behind `map`, `filter` and their kin."""
    if not isinstance(made, NewObject):
        return False
    return known.ARRAY_ENUMERABLE.matches(made.type) or any(field.owner.matches(made.type) for field, _ in _ADAPTERS)


def _any_stage(splicer: Splicer, sequence: Expression, span: int, may_nest: bool) -> Stage:
    return known_stage(splicer, sequence, span, may_nest) or OpaqueStage(splicer, sequence, span)


class _Adapter(Stage):
    """A sequence that draws from another."""

    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(source.splicer, made.span)
        self.made = made
        self.source = source
        self.is_nested = source.is_nested

    def open(self, done: Block) -> None:
        self.source.open(done)

    def endings(self) -> list[Statement]:
        return self.source.endings()

    def draw(self, done: Block) -> None:
        self.source.advance(done)
        self.item = self.source.current()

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
        element = first_argument(type.specialize(type.symbol.conformances[0].interface))
        assert isinstance(element, NamedType)
        return self.builder.evaluate_once(NewObject(element, self.span, list(element.symbol.fields), [first, second]))


@final
class _MapStage(_Adapter):
    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.item = self.builder.evaluate_once(self.apply(known.MAP_APPLY, self.source.current()))


@final
class _FilterStage(_Adapter):
    def advance(self, done: Block) -> None:
        again = self.loop()
        self.draw(done)
        self.builder.continue_if(self.apply(known.FILTER_KEEP, self.current()), "kept", again)


@final
class _DistinctStage(_Adapter):
    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
        self.seen = self.builder.temporary(self.call(known.SET_NEW, first_argument(made.type), [], Check.NONE))

    def advance(self, done: Block) -> None:
        again = self.loop()
        self.draw(done)
        is_new = self.call(known.SET_ADD, self.item.type, [self.read(self.seen), self.current()], Check.PROVEN)
        self.builder.continue_if(is_new, "kept", again)


@final
class _TakeWhileStage(_Adapter):
    def advance(self, done: Block) -> None:
        self.draw(done)
        self.builder.continue_if(self.apply(known.TAKE_WHILE_KEEP, self.current()), "kept", done)


@final
class _FlatMapStage(_Adapter):
    """An outer loop around the whole `for`, which goes round whenever the inner sequence is spent."""

    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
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
        if self.splicer.before_loops is not None:
            self.refill.statements[:0] = self.inner.endings()

    def endings(self) -> list[Statement]:
        return self.inner.endings() + self.source.endings()

    def advance(self, done: Block) -> None:
        self.inner.advance(self.refill)

    def current(self) -> Expression:
        return self.inner.current()


@final
class _TakeStage(_Adapter):
    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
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
    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
        self.left = self.builder.variable(self.field(known.SKIP_COUNT), "left")
        if isinstance(self.source, IndexedStage):
            start = new_block("start")
            self.continue_if_less(integer(self.span, 0), self.read(self.left), "skip", start)
            self.builder.assign(self.span, self.source.index, self.read(self.left))
            self.builder.continue_in(NO_SPAN, start)

    def advance(self, done: Block) -> None:
        if isinstance(self.source, IndexedStage):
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
    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
        self.position = self.builder.variable(integer(made.span, -1), "position")

    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.builder.add_to(self.span, self.position, 1)

    def current(self) -> Expression:
        return self.pair(self.read(self.position), self.source.current())


@final
class _ZipStage(_Adapter):
    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
        self.other = _any_stage(self.splicer, self.field(known.ZIP_OTHER), made.span, False)

    def endings(self) -> list[Statement]:
        return self.other.endings() + self.source.endings()

    def advance(self, done: Block) -> None:
        self.draw(done)
        self.other.advance(done)

    def current(self) -> Expression:
        return self.pair(repeat(self.item, self.span), self.other.current())


@final
class _ChainStage(_Adapter):
    """The second walk starts when the first ends. That of a list or an array is set up sooner, which nothing shows."""

    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
        self.is_in_other = self.builder.variable(Constant(BOOL, made.span, False), "is_in_other")
        self.other = _late_stage(self.splicer, self.field(known.CHAIN_OTHER), made.span)

    def endings(self) -> list[Statement]:
        return self.other.endings() + self.source.endings()

    def advance(self, done: Block) -> None:
        builder, span, other = self.builder, self.span, self.other
        first, spent, second, either = new_block("first"), new_block("spent"), new_block("second"), new_block("item")
        item = builder.local("", first_argument(self.made.type), span, "item")
        builder.end(Branch(span, self.read(self.is_in_other), second, first))
        builder.enter(first)
        self.source.advance(spent)
        builder.assign(span, item, self.source.current())
        builder.jump(NO_SPAN, either)
        builder.enter(spent)
        builder.assign(span, self.is_in_other, Constant(BOOL, span, True))
        if isinstance(other, OpaqueStage):
            builder.assign(span, other.walk, other.start)
        elif isinstance(other, ListStage):
            builder.emit(Evaluate(span, not_null(repeat(other.collection, span))))
        builder.continue_in(NO_SPAN, second)
        other.advance(done)
        builder.assign(span, item, other.current())
        builder.continue_in(NO_SPAN, either)
        self.item = builder.evaluate_once(self.read(item))


def _late_stage(splicer: Splicer, sequence: Expression, span: int) -> Stage:
    held = splicer.definitions.holder(sequence)
    if known.LIST.matches(held.type):
        return ListStage(splicer, repeat(held, span), span)
    is_array = known.ARRAY_ENUMERABLE.matches(splicer.definitions.maker(sequence).type)
    stage = known_stage(splicer, sequence, span, False) if is_array else None
    return stage or OpaqueStage(splicer, sequence, span, True)


@final
class _ChunkStage(_Adapter):
    def __init__(self, made: NewObject, source: Stage) -> None:
        super().__init__(made, source)
        self.is_spent = self.builder.variable(Constant(BOOL, made.span, False), "is_spent")

    def advance(self, done: Block) -> None:
        builder = self.builder
        span = self.span
        element = first_argument(self.made.type)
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


# Each by the field that holds the sequence which it draws from.
_ADAPTERS: Final[list[tuple[known.KnownField, Callable[[NewObject, Stage], Stage]]]] = [
    (known.MAP_SOURCE, _MapStage),
    (known.FILTER_SOURCE, _FilterStage),
    (known.DISTINCT_SOURCE, _DistinctStage),
    (known.TAKE_WHILE_SOURCE, _TakeWhileStage),
    (known.FLAT_MAP_SOURCE, _FlatMapStage),
    (known.TAKE_SOURCE, _TakeStage),
    (known.SKIP_SOURCE, _SkipStage),
    (known.ENUMERATE_SOURCE, _EnumerateStage),
    (known.ZIP_SOURCE, _ZipStage),
    (known.CHAIN_SOURCE, _ChainStage),
    (known.CHUNK_SOURCE, _ChunkStage),
]
# No loop can be put around these, so a `flat_map` below one keeps its enumerator.
_NEVER_NESTED: Final = [known.ZIP_SOURCE, known.CHAIN_SOURCE, known.CHUNK_SOURCE]
