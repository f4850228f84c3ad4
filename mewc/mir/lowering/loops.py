"""`while`, `loop` and the three kinds of `for`: counting, over an array, and over an `Enumerable`."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.mir.lowering.branches as branches
import mewc.mir.lowering.calls as calls
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.scopes as scopes
import mewc.mir.lowering.statements as statements
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.declarations.lookup import BRIDGE
from mewc.mir.builder import compare, integer, new_block, std_call
from mewc.mir.lowering.state import Loop, Lowering
from mewc.mir.nodes import (
    Block,
    Call,
    Check,
    Constant,
    Declare,
    Element,
    Expression,
    Field,
    Invalid,
    Length,
    Local,
    Read,
)
from mewc.mir.values import is_invariant, null_check, repeat
from mewc.symbols import known
from mewc.symbols.model import LibraryKind, Variable
from mewc.symbols.operators import Binary
from mewc.symbols.types import BOOL, I32, NEVER, VOID, ArrayType, NamedType, Type


def lower_while(state: Lowering, node: hir.While) -> None:
    builder = state.builder
    head = new_block("loop")
    done = new_block("done")
    builder.continue_in(NO_SPAN, head)
    condition = node.condition
    if condition is not None and not (isinstance(condition, hir.Literal) and condition.value is True):
        body = new_block("body")
        branches.test(state, condition, body, done)
        builder.enter(body)
    _lower_body(state, node.body, head, done)
    builder.enter(done)


def lower_for(state: Lowering, node: hir.For) -> None:
    collection = node.collection
    type = collection.type
    if type.has_error or type is NEVER or node.variable.type.has_error:
        branches.discard(state, collection, collection.span)
        _lower_rounds(state, node, Invalid(BOOL, collection.span), Invalid(node.variable.type, collection.span), None)
    elif isinstance(type, ArrayType):
        _lower_array(state, node)
    elif isinstance(collection, hir.InclusiveRange):
        _lower_counting(state, node, collection.first, collection.last, True)
    elif not known.RANGE.matches(type):
        _lower_walk(state, node)
    elif isinstance(collection, hir.NewObject) and collection.fields[0] is known.RANGE_START.of(type):
        _lower_counting(state, node, collection.values[0], collection.values[1], False)
    else:
        assert isinstance(type, NamedType)
        span = collection.span
        whole = state.builder.evaluate_once(expressions.lower(state, collection))
        start = Field(I32, span, whole, known.RANGE_START.of(type), Check.NONE)
        end = Field(I32, span, repeat(whole, span), known.RANGE_END.of(type), Check.NONE)
        _count(state, node, start, end, False)


def _lower_counting(
    state: Lowering, node: hir.For, start: hir.Expression, end: hir.Expression, inclusive: bool
) -> None:
    state.builder.pending.append(expressions.lower(state, start))
    limit = expressions.lower(state, end)
    _count(state, node, state.builder.pop(), limit, inclusive)


def _count(state: Lowering, node: hir.For, start: Expression, end: Expression, inclusive: bool) -> None:
    """The variable is the counter itself. It is immutable, so a lambda has its own copy of each round's value."""
    builder = state.builder
    span = node.collection.span
    counter = state.local(node.variable)
    builder.emit(Declare(span, counter, start))
    if inclusive and isinstance(end, Constant) and isinstance(end.value, int) and end.value < I32.maximum:
        end = integer(span, end.value + 1)
        inclusive = False
    # A length stays in the test, where the JIT recognises it.
    if not (isinstance(end, Length) and is_invariant(end.array)):
        end = builder.evaluate_once(end)
    step = new_block("step")
    done = new_block("done")
    head = new_block("loop")
    if inclusive:
        builder.continue_if(compare(span, Binary.LESS_EQUAL, Read(span, counter), end), "body", done)
        head = builder.block
    else:
        builder.continue_in(NO_SPAN, head)
        builder.continue_if(compare(span, Binary.LESS, Read(span, counter), end), "body", done)
    _lower_body(state, node.body, step, done)
    builder.enter(step)
    if inclusive:  # The test comes before the step, which would wrap at the greatest `i32`.
        last = Length(span, repeat(end.array, span), Check.PROVEN) if isinstance(end, Length) else repeat(end, span)
        builder.continue_if(compare(span, Binary.LESS, Read(span, counter), last), "step", done)
    builder.add_to(span, counter, 1)
    builder.jump(span, head)
    builder.enter(done)


def _lower_array(state: Lowering, node: hir.For) -> None:
    builder = state.builder
    span = node.collection.span
    array = builder.evaluate_once(expressions.lower(state, node.collection))
    index = builder.variable(integer(span, 0), "index")
    more = compare(span, Binary.LESS, Read(span, index), Length(span, array, null_check(array)))
    element = Element(node.variable.type, span, repeat(array, span), Read(span, index), Check.PROVEN)
    _lower_rounds(state, node, more, element, index)


def _lower_walk(state: Lowering, node: hir.For) -> None:
    world = state.world
    span = node.collection.span
    types = (node.variable.type,)
    iter = world.known_function(known.ITER)
    source = calls.lower_receiver(state, iter, types, node.collection)
    start = std_call(world, span, known.ITER, [source], types, calls.receiver_check(iter, source))
    outer = state.scope
    is_ended = world.is_dotnet and _may_draw_from_dotnet(state, node.collection.type)
    walk = _start_ended(state, start) if is_ended else state.builder.temporary(start)
    more = std_call(world, span, known.NEXT, [Read(span, walk)], types, Check.REQUIRED)
    item = std_call(world, span, known.CURRENT, [Read(span, walk)], types, Check.PROVEN)
    _lower_rounds(state, node, more, item, None)
    scopes.close_scopes(state, outer, None)


def _may_draw_from_dotnet(state: Lowering, sequence: Type) -> bool:
    """Another language may give a library such a sequence, `std` too, and a library may give one to the program."""
    if isinstance(sequence, NamedType) and sequence.symbol.namespace == known.LIST.namespace:
        return False
    kinds = [file.library.kind for file in state.world.files.values()]
    return _converts_sequences(state) or LibraryKind.LIBRARY in kinds or LibraryKind.PROGRAM not in kinds


def _converts_sequences(state: Lowering) -> bool:
    bridge = state.world.root.children.get(BRIDGE)
    return bridge is not None and "from_dotnet" in bridge.members


def _start_ended(state: Lowering, start: Call) -> Local:
    """Starts a walk, and defers its `end_walk`."""
    span = start.span
    variable = Variable("", span, start.type, False)
    end = hir.Call(
        VOID, span, state.world.known_function(known.END_WALK), start.type_arguments, None, [hir.Read(span, variable)]
    )
    ending = hir.Defer(span, hir.Block(span, [hir.Evaluate(span, end)]))
    # A handler keeps a function from being inlined, which fusion needs of those in `std`.
    has_handler = _converts_sequences(state) and state.function.symbol.library.kind is not LibraryKind.STD
    if not has_handler:
        scopes.open_scope(state, ending, False)  # First, since `fuse` wants nothing between the start and the loop.
    walk = state.locals[variable] = state.builder.temporary(start)
    if has_handler:
        scopes.open_scope(state, ending)
    return walk


def _lower_rounds(state: Lowering, node: hir.For, more: Expression, item: Expression, index: Local | None) -> None:
    builder = state.builder
    head = new_block("loop")
    step = head if index is None else new_block("step")
    done = new_block("done")
    builder.continue_in(NO_SPAN, head)
    builder.continue_if(more, "body", done)
    builder.declare(node.variable.span, state.local(node.variable), item)
    _lower_body(state, node.body, step, done)
    if index is not None:
        builder.enter(step)
        builder.add_to(more.span, index, 1)
        builder.jump(more.span, head)
    builder.enter(done)


def _lower_body(state: Lowering, body: hir.Block, again: Block, done: Block) -> None:
    outer = state.loop
    state.loop = Loop(again, done, state.scope)
    statements.lower_statements(state, body.statements)
    state.builder.jump(NO_SPAN, again)
    state.loop = outer
