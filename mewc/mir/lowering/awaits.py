"""`await`, and the ways out of an `async` function.

Here a wait is only a call, of `suspend`, which for all that the passes know may do anything. So they need no rule for
it. The last pass, `passes/machines.py`, makes the function one that can stop at such a call and go on later.
"""

from __future__ import annotations

from typing import Final

import mewc.hir.nodes as hir
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.scopes as scopes
import mewc.symbols.known_futures as futures
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.dotnet.codes import STACK_ONLY
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.suspensions import blocks_ending_in, held_address_obstacle, live_at
from mewc.mir.builder import new_block, std_call
from mewc.mir.lowering.state import Lowering
from mewc.mir.nodes import Branch, Call, Check, Constant, Evaluate, Expression, Field, Local, NewObject, Unreachable
from mewc.mir.values import null_check, repeat
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import Variable
from mewc.symbols.types import BOOL, UNIT, NamedType, RefType

_SPAN_CONVERTERS: Final = ["System.String", "System.Span`1", "System.ReadOnlySpan`1"]


def lower_await(state: Lowering, node: hir.Await) -> Expression:
    builder = state.builder
    world = state.world
    span = node.span
    operand = expressions.lower(state, node.operand)
    type = node.operand.type
    types = (node.type,)
    catches = Constant(BOOL, span, state.try_depth > 0)
    if not state.is_async:
        return std_call(world, span, futures.AWAIT_HERE, [operand, catches], types, null_check(operand))
    future = builder.evaluate_once(operand)
    is_done = std_call(world, span, futures.IS_DONE, [future], types, null_check(future))
    waits, resumed, cancelled, done = new_block("wait"), new_block("resume"), new_block("cancel"), new_block("next")
    builder.end(Branch(span, is_done, done, waits))
    builder.enter(waits)
    field = futures.FUTURE_JOB.of(type)
    job = Field(field.type, span, repeat(future, span), field, Check.PROVEN)
    builder.emit(Evaluate(span, std_call(world, span, futures.SUSPEND, [job, catches])))
    state.function.suspends = True
    builder.continue_in(NO_SPAN, resumed)
    builder.end(Branch(span, std_call(world, span, futures.IS_CANCELLED, []), cancelled, done))
    builder.enter(cancelled)
    scopes.leave_cancelled(state)
    builder.enter(done)
    return std_call(world, span, futures.OUTCOME, [repeat(future, span)], types, Check.PROVEN)


def lower_operands(state: Lowering, first: Expression, nodes: list[hir.Expression]) -> list[Expression]:
    """An array or string becomes a span after the later operands, which may wait: `seen.Contains(await next())`."""
    builder = state.builder
    base = len(builder.pending)
    conversions: dict[int, Call] = {}
    for index in range(len(nodes) + 1):
        value = first if index == 0 else expressions.lower(state, nodes[index - 1])
        if isinstance(value, Call) and _is_span_conversion(value):
            conversions[index] = value
            builder.pending.append(value.arguments[0])
        else:
            builder.pending.append(value)
    operands = builder.pop_from(base)
    for index, conversion in conversions.items():
        conversion.arguments[0] = operands[index]
        operands[index] = conversion
    return operands


def _is_span_conversion(call: Call) -> bool:
    host = call.function.host
    if host is None or host.name != "op_Implicit" or not is_stack_only(call.type):
        return False
    return host.declaring_type.full_name in _SPAN_CONVERTERS


def end_cancelled(state: Lowering) -> None:
    state.builder.emit(Evaluate(NO_SPAN, std_call(state.world, NO_SPAN, futures.END_CANCELLED, [])))
    state.builder.end(Unreachable(NO_SPAN))


def finished(state: Lowering, span: int, value: Expression | None) -> Expression:
    """What an `async` function returns for a value."""
    type = state.function.symbol.result
    assert isinstance(type, NamedType)
    job, slot = futures.FUTURE_JOB.of(type), futures.FUTURE_VALUE.of(type)
    return NewObject(type, span, [job, slot], [Constant(job.type, span, None), value or Constant(UNIT, span, None)])


def end_futures(state: Lowering, span: int, code: Expression) -> Expression:
    """Cancels what still waits when the top level ends, after its exit code has been worked out."""
    state.builder.pending.append(code)
    state.builder.emit(Evaluate(span, std_call(state.world, span, futures.END_FUTURES, [])))
    return state.builder.pop()


def copy_receiver(state: Lowering, receiver: Variable) -> None:
    """An address must not outlive the call, so an `async` method has a copy of a struct, as a lambda has."""
    span = state.function.span
    address = state.local(receiver)
    copy = state.builder.local(receiver.name, receiver.type, receiver.span)
    copy.scope = span
    copy.is_never_null = True
    state.builder.declare(span, copy, expressions.lower(state, hir.Read(span, receiver)))
    address.name, address.hint = "", receiver.name
    state.locals[receiver] = copy


def report_held(state: Lowering) -> None:
    """A frame is on the heap, where .NET allows neither a `ref struct` nor an address."""
    function = state.function
    suspects = [local for local in function.locals if is_stack_only(local.type) or isinstance(local.type, RefType)]
    if not suspects:
        return
    analyses = Analyses(function)
    waits = {block.terminator.successors()[0]: wait for block, wait in blocks_ending_in(function, futures.SUSPEND)}
    held = live_at(analyses, suspects, list(waits))
    judged: set[Local] = set()
    for resumed, wait in waits.items():
        for local in [each for each in held[resumed.index] if each not in judged]:
            judged.add(local)
            if is_stack_only(local.type) or held_address_obstacle(analyses.uses(), local, set()):
                what = f"`{local.type}`" if is_stack_only(local.type) else "This place"
                title = f"{what} lives on the stack only, so it cannot be held over an `await`"
                hint = "Await first and keep the value in a variable, or make this again after the `await`."
                state.world.diagnostics.error(STACK_ONLY, local.span, title, hint).note(wait.span, "it waits here")
