"""Turns a `for` over a list, or over a chain such as `xs.filter(f).map(g)`, into one plain loop.

`inline` has already replaced `fold`, `find` and their kin with their own `for` loops, and `map` and `filter` with the
objects that they make. Each such object becomes a Stage here, which writes out what its enumerator would do.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir import features
from mewc.mir.builder import compare, integer, new_block
from mewc.mir.nodes import (
    Block,
    Branch,
    Call,
    Check,
    Declare,
    Element,
    Evaluate,
    Expression,
    Field,
    Function,
    Invoke,
    Jump,
    Length,
    Local,
    NewObject,
    Read,
    Statement,
    Terminator,
)
from mewc.mir.passes.facts import is_settled, is_std_sequence, maker, origin, sequence_source, std_name
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import dereference, is_std, not_null, null_check, repeat
from mewc.symbols import known
from mewc.symbols.model import FunctionKind
from mewc.symbols.operators import Binary
from mewc.symbols.types import BOOL, I32, ArrayType, FunctionType, NamedType, RefType, Type

if TYPE_CHECKING:
    from mewc.mir.program import Program


_ADAPTERS: Final = [
    "MapEnumerable",
    "FilterEnumerable",
    "TakeWhileSequence",
    "TakeSequence",
    "SkipSequence",
    "FlatMapSequence",
]


def fuse(program: Program, function: Function) -> None:
    _Fuser(program, function).run()


class Stage:
    """Making one writes the code of `iter()`."""

    def __init__(self, fuser: _Fuser, span: int) -> None:
        self.fuser = fuser
        self.builder = fuser.builder
        self.span = span
        self.item: Expression = integer(span, 0)
        self.is_nested = False  # Whether it draws from a `flat_map`.

    def open(self, done: Block) -> None:
        """Begins the outer loops, if it is nested, right before the first `next()`."""

    def advance(self, done: Block) -> None:
        """Writes the code of `next()`. It goes to `done` for false, and for true it goes on."""
        raise NotImplementedError

    def current(self) -> Expression:
        """A stable expression."""
        return repeat(self.item, self.span)

    def read(self, local: Local) -> Expression:
        return Read(self.span, local)

    def call(self, function: Expression, argument: Expression) -> Expression:
        type = function.type
        assert isinstance(type, FunctionType)
        callee = repeat(function, self.span)
        self.fuser.function.features |= features.INVOKES
        return self.fuser.replace(Invoke(type.result, self.span, callee, [argument], null_check(callee)))


@final
class _RangeStage(Stage):
    def __init__(self, fuser: _Fuser, span: int, range: Expression) -> None:
        super().__init__(fuser, span)
        type = range.type
        assert isinstance(type, NamedType)
        range = self.builder.stable(range)
        self.counter = self.builder.variable(Field(I32, span, range, known.RANGE_START.of(type), Check.NONE))
        self.end = self.builder.stable(Field(I32, span, repeat(range, span), known.RANGE_END.of(type), Check.NONE))

    def advance(self, done: Block) -> None:
        self.builder.continue_if(compare(self.span, Binary.LESS, self.read(self.counter), self.end), "item", done)
        self.item = self.builder.stable(self.read(self.counter))
        self.builder.add_to(self.span, self.counter, 1)


class _IndexedStage(Stage):
    def __init__(self, fuser: _Fuser, span: int, collection: Expression) -> None:
        super().__init__(fuser, span)
        self.collection = self.builder.stable(collection)
        self.index = self.builder.variable(integer(span, 0))
        self.index.is_cursor = True

    def fetch(self, count: Expression, array: Expression, done: Block) -> None:
        type = array.type
        assert isinstance(type, ArrayType)
        self.builder.continue_if(compare(self.span, Binary.LESS, self.read(self.index), count), "item", done)
        self.item = self.builder.stable(Element(type.element, self.span, array, self.read(self.index), Check.PROVEN))
        self.builder.add_to(self.span, self.index, 1)


@final
class _ArrayStage(_IndexedStage):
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
    """Any other sequence, walked through its enumerator."""

    def __init__(self, fuser: _Fuser, span: int, sequence: Expression) -> None:
        super().__init__(fuser, span)
        type = sequence.type
        assert isinstance(type, NamedType)
        self.element = type.arguments[0]
        self.world = fuser.program.world
        iter = self.world.known_function(known.ITER)
        walk_type = self.world.known_type(known.ENUMERATOR).instantiate(type.arguments)
        self.walk = self.builder.temporary(
            Call(walk_type, span, iter, type.arguments, [sequence], null_check(sequence))
        )
        self.walk.is_cursor = True
        fuser.function.features |= features.WALKS

    def advance(self, done: Block) -> None:
        self.builder.continue_if(self._call(known.NEXT, BOOL, Check.REQUIRED), "item", done)

    def current(self) -> Expression:
        return self.builder.stable(self._call(known.CURRENT, self.element, Check.PROVEN))

    def _call(self, entry: known.KnownFunction, result: Type, check: Check) -> Expression:
        method = self.world.known_function(entry)
        return Call(result, self.span, method, (self.element,), [self.read(self.walk)], check)


class _Adapter(Stage):
    """`argument` is the function or the number that the operation was given."""

    def __init__(self, fuser: _Fuser, span: int, source: Stage, argument: Expression) -> None:
        super().__init__(fuser, span)
        self.source = source
        self.argument = argument
        self.is_nested = source.is_nested

    def open(self, done: Block) -> None:
        self.source.open(done)

    def loop(self) -> Block:
        again = new_block("loop")
        self.builder.continue_in(NO_SPAN, again)
        return again

    def keep_if(self, otherwise: Block) -> None:
        self.item = self.source.current()
        self.builder.continue_if(self.call(self.argument, self.current()), "kept", otherwise)


@final
class _MapStage(_Adapter):
    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.item = self.builder.stable(self.call(self.argument, self.source.current()))


@final
class _FilterStage(_Adapter):
    def advance(self, done: Block) -> None:
        again = self.loop()
        self.source.advance(done)
        self.keep_if(again)


@final
class _TakeWhileStage(_Adapter):
    def advance(self, done: Block) -> None:
        self.source.advance(done)
        self.keep_if(done)


@final
class _FlatMapStage(_Adapter):
    """An outer loop around the whole `for`, which goes round whenever the inner sequence is spent."""

    def __init__(self, fuser: _Fuser, span: int, source: Stage, argument: Expression) -> None:
        super().__init__(fuser, span, source, argument)
        self.is_nested = True
        self.inner = source
        self.refill = new_block("loop")

    def open(self, done: Block) -> None:
        self.source.open(done)
        self.builder.continue_in(NO_SPAN, self.refill)
        self.source.advance(done)
        sequence = self.fuser.settle(self.call(self.argument, self.source.current()))
        self.inner = self.fuser.any_stage(sequence, self.span)
        self.inner.open(self.refill)

    def advance(self, done: Block) -> None:
        self.inner.advance(self.refill)

    def current(self) -> Expression:
        return self.inner.current()


class _CountingAdapter(_Adapter):
    def __init__(self, fuser: _Fuser, span: int, source: Stage, argument: Expression) -> None:
        super().__init__(fuser, span, source, argument)
        self.left = self.builder.variable(repeat(argument, span))

    def continue_if_left(self, role: str, otherwise: Block) -> None:
        has_more = compare(self.span, Binary.GREATER, self.read(self.left), integer(self.span, 0))
        self.builder.continue_if(has_more, role, otherwise)

    def current(self) -> Expression:
        return self.source.current()


@final
class _TakeStage(_CountingAdapter):
    def open(self, done: Block) -> None:
        if self.is_nested:
            self.continue_if_left("take", done)
            self.source.open(done)

    def advance(self, done: Block) -> None:
        self.continue_if_left("take", done)
        self.source.advance(done)
        self.builder.add_to(self.span, self.left, -1)  # Not sooner, since an outer loop comes back to the test.


@final
class _SkipStage(_CountingAdapter):
    def advance(self, done: Block) -> None:
        again = self.loop()
        self.source.advance(done)
        kept = new_block("kept")
        self.continue_if_left("skip", kept)
        self.builder.add_to(self.span, self.left, -1)
        self.builder.jump(NO_SPAN, again)
        self.builder.enter(kept)


@final
class _Fuser(Splicer):
    """Looks at the three calls of each `for` alone; lowering leaves them at the top of their statements."""

    def __init__(self, program: Program, function: Function) -> None:
        self.exits = _loop_exits(function.blocks)
        super().__init__(program, function)
        self.stages: dict[Local, Stage] = {}
        self.may_nest = False
        function.features &= ~features.WALKS

    def statement(self, node: Statement) -> None:
        if isinstance(node, Declare):
            value = node.value
            if node.local.is_cursor and isinstance(value, Call) and is_std(value.function, "iter"):
                if self._start(node.local, value):
                    return
                self.function.features |= features.WALKS
            stage = self._stage_of(value)
            if stage is not None:
                node.value = stage.current()
        elif isinstance(node, Evaluate):
            stage = self._stage_of(node.expression)
            if stage is not None:
                stage.current()
                return
        self.builder.emit(node)

    def terminator(self, node: Terminator) -> None:
        stage = self._stage_of(node.condition) if isinstance(node, Branch) else None
        if stage is not None and isinstance(node, Branch):
            stage.advance(node.otherwise)
            self.builder.jump(NO_SPAN, node.then)
        else:
            self.builder.end(node)

    def _stage_of(self, call: Expression) -> Stage | None:
        walk = _cursor_of(call)
        return None if walk is None else self.stages.get(walk)

    def _start(self, walk: Local, iter: Call) -> bool:
        done = self.exits.get(walk)
        was_allowed = self.may_nest
        self.may_nest = done is not None
        stage = self._stage(iter.arguments[0], iter.span) if iter.function.kind is FunctionKind.REQUIRED else None
        if stage is not None and done is not None:
            stage.open(done)
        self.may_nest = was_allowed
        if stage is None:
            return False
        self.stages[walk] = stage
        self.function.features |= features.LOOSE_ENDS
        return True

    def any_stage(self, sequence: Expression, span: int) -> Stage:
        return self._stage(sequence, span) or _OpaqueStage(self, span, sequence)

    def _stage(self, sequence: Expression, span: int) -> Stage | None:
        made = maker(sequence)
        if isinstance(made, NewObject) and is_std_sequence(made) and all([is_settled(v) for v in made.values]):
            return self._std_stage(made, span)
        value = origin(sequence)
        if value is not sequence:
            value = repeat(value, span)
        elif isinstance(value.type, RefType):
            value = dereference(value.type.target, span, value)
        name = std_name(value.type)
        if name == "List":
            return _ListStage(self, span, not_null(value))
        return _RangeStage(self, span, value) if name == "Range" else None

    def _std_stage(self, made: NewObject, span: int) -> Stage | None:
        name = std_name(made.type)
        if name == "ArrayEnumerable":
            return _ArrayStage(self, span, repeat(made.values[0], span))
        if name not in _ADAPTERS or (name == "FlatMapSequence" and not self.may_nest):
            return None
        source = self.any_stage(repeat(sequence_source(made), span), span)
        argument = made.values[1 if made.values[0] is sequence_source(made) else 0]
        if name == "MapEnumerable":
            return _MapStage(self, span, source, argument)
        if name == "FilterEnumerable":
            return _FilterStage(self, span, source, argument)
        if name == "TakeWhileSequence":
            return _TakeWhileStage(self, span, source, argument)
        if name == "TakeSequence":
            return _TakeStage(self, span, source, argument)
        if name == "FlatMapSequence":
            return _FlatMapStage(self, span, source, argument)
        return _SkipStage(self, span, source, argument)


def _loop_exits(blocks: list[Block]) -> dict[Local, Block]:
    """For each enumerator whose first `next()` comes straight after `iter()`, where its loop ends."""
    exits: dict[Local, Block] = {}
    for block in blocks:
        last = block.statements[-1] if block.statements else None
        test = block.terminator
        if isinstance(test, Jump) and not test.target.statements:
            test = test.target.terminator
        if isinstance(last, Declare) and isinstance(test, Branch) and _cursor_of(test.condition) is last.local:
            exits[last.local] = test.otherwise
    return exits


def _cursor_of(call: Expression) -> Local | None:
    walk = call.arguments[0] if isinstance(call, Call) and len(call.arguments) == 1 else None
    return walk.local if isinstance(walk, Read) and walk.local.is_cursor else None
