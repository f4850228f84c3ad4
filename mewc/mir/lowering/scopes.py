"""The stack of scopes that every way out unwinds: `defer`, and `try`, which catches what a failure unwinds to.

Deferred code is written once for all the ways out of its scope. Each notes which way it is going and jumps there, and
a switch after the code sends it on, into the next scope if there is one. So the size grows with neither the number of
exits nor the depth. A failure runs a second copy, a cleanup, which is written only where something could catch it.
"""

from __future__ import annotations

from typing import Final

import mewc.hir.nodes as hir
import mewc.mir.lowering.awaits as awaits
import mewc.mir.lowering.branches as branches
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.statements as statements
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.declarations.world import World
from mewc.mir.builder import integer, new_block, zero
from mewc.mir.lowering.state import Lowering, Scope
from mewc.mir.nodes import (
    Assign,
    Block,
    Caught,
    Check,
    Constant,
    Expression,
    Local,
    NewCase,
    Read,
    Resume,
    Return,
    Switch,
)
from mewc.mir.values import is_read_of
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, LibraryKind
from mewc.symbols.types import ANY, I32, NEVER, UNIT, VOID, NamedType

# The ways out of a scope.
_END: Final = 0
_BREAK: Final = 1
_CONTINUE: Final = 2
_RETURN: Final = 3
_FAILURE: Final = 4
_CANCEL: Final = 5
_ROLES: Final = ["next", "break", "continue", "return", "resume", "cancel"]


def open_scope(state: Lowering, node: hir.Defer, runs_on_failure: bool = True) -> None:
    builder = state.builder
    scope = state.scope = Scope(node, builder.block, state.scope)
    scope.outer_handler = builder.handler
    if runs_on_failure and _may_be_caught(state):
        scope.handler = builder.handler = new_block("cleanup")
    builder.continue_in(NO_SPAN, new_block("scope"))


def _may_be_caught(state: Lowering) -> bool:
    world = state.world
    if not world.is_dotnet:
        return False
    if state.function.symbol.library.kind is not LibraryKind.PROGRAM:
        return True
    if world.host.is_open and _has_async(world):  # A future that has become a `Task` keeps its failure.
        return True
    return any([file.tree.has_try and file.library.kind is not LibraryKind.STD for file in world.files.values()])


def _has_async(world: World) -> bool:
    return any([file.tree.has_await and file.library.kind is not LibraryKind.STD for file in world.files.values()])


def leave_cancelled(state: Lowering) -> None:
    if state.scope is None:
        awaits.end_cancelled(state)
    else:
        _leave_scope(state, NO_SPAN, _CANCEL)


def leave_loop(state: Lowering, span: int, is_break: bool) -> None:
    loop = state.loop
    if loop is None:  # This has been reported.
        return
    if state.scope is loop.scope:
        state.builder.jump(span, loop.done if is_break else loop.again)
    else:
        _leave_scope(state, span, _BREAK if is_break else _CONTINUE)


def leave_function(state: Lowering, span: int, value: Expression | None) -> None:
    if state.scope is None:
        if state.is_async:
            value = awaits.finished(state, span, value)
        elif state.function.symbol.kind is FunctionKind.ENTRY and value is not None and _has_async(state.world):
            value = awaits.end_futures(state, span, value)
        state.builder.end(Return(span, value))
        return
    if value is not None:
        if state.result is None:
            state.result = state.function.add_variable(state.gives, span, "result")
        if not is_read_of(value, state.result):
            state.builder.assign(span, state.result, value)
    _leave_scope(state, span, _RETURN)


def _leave_scope(state: Lowering, span: int, way: int) -> None:
    scope = state.scope
    assert scope is not None
    if state.builder.block.is_reached:
        scope.exits.append((state.builder.block, way))
        state.builder.jump(span, scope.entry)


def close_scopes(state: Lowering, outer: Scope | None, value: Local | None) -> None:
    """At the end of a block, which may have left its `value` in a carrier, a local in which it waits."""
    left_at = state.left_at
    while state.scope is not None and state.scope is not outer:
        _close(state, state.scope, value)
    state.left_at = left_at


def _close(state: Lowering, scope: Scope, value: Local | None) -> None:
    builder = state.builder
    span = scope.deferred.span
    _leave_scope(state, NO_SPAN, _END)
    builder.handler = scope.outer_handler
    handler = scope.handler
    error: Local | None = None
    if handler is not None and state.is_unwinding:
        # Something is catching already, so this failure can join the other ways out. A third copy would double the
        # code for each `defer` that stands in deferred code.
        builder.enter(handler)
        error = state.function.add_variable(ANY, span, "exception")
        builder.assign(span, error, Read(span, builder.temporary(Caught(ANY, span))))
        _leave_scope(state, NO_SPAN, _FAILURE)
    state.scope = scope.outer
    builder.enter(scope.entry)
    _lower_deferred(state, scope)
    ways = sorted({way for _, way in scope.exits})
    targets = [new_block(_ROLES[way]) for way in ways]
    if len(ways) > 1:
        _choose_way(state, scope, ways, targets, [state.result if _RETURN in ways else None, value, error])
    elif ways:
        builder.jump(NO_SPAN, targets[0])
    for index in range(len(ways)):
        if ways[index] != _END:
            builder.enter(targets[index])
            _go_on(state, ways[index], error)
    if handler is not None and not state.is_unwinding:
        _write_cleanup(state, scope, handler)
    if _END in ways:
        builder.enter(targets[0])


def _lower_deferred(state: Lowering, scope: Scope) -> None:
    if not state.builder.block.is_reached:
        state.explain_dead_code()
    count = len(state.locals)
    statements.lower_statements(state, scope.deferred.body.statements)
    while len(state.locals) > count:  # Each copy has its own.
        state.locals.popitem()


def _choose_way(
    state: Lowering, scope: Scope, ways: list[int], targets: list[Block], carriers: list[Local | None]
) -> None:
    span = scope.deferred.span
    chosen = state.function.add_variable(I32, span, "way")
    for block, way in scope.exits:
        block.statements.append(Assign(NO_SPAN, Read(span, chosen), integer(span, way)))
    for carrier in carriers:  # Only one way sets it and reads it, which the graph alone does not show.
        if carrier is not None:
            scope.before.statements.append(Assign(NO_SPAN, Read(span, carrier), zero(state.world, span, carrier.type)))
    state.builder.end(Switch(NO_SPAN, Read(span, chosen), ways[1:], targets[1:], targets[0], Check.NONE))


def _go_on(state: Lowering, way: int, error: Local | None) -> None:
    if way == _RETURN:
        leave_function(state, NO_SPAN, None if state.result is None else Read(NO_SPAN, state.result))
    elif way == _CANCEL:
        leave_cancelled(state)
    elif way == _FAILURE:
        assert error is not None
        state.builder.end(Resume(NO_SPAN, Read(NO_SPAN, error)))
    else:
        leave_loop(state, NO_SPAN, way == _BREAK)


def _write_cleanup(state: Lowering, scope: Scope, handler: Block) -> None:
    handler.is_cleanup = True
    state.builder.enter(handler)
    reports_flow = state.reports_flow
    state.reports_flow = False
    state.is_unwinding = True
    _lower_deferred(state, scope)
    state.builder.end(Resume(NO_SPAN, None))
    state.is_unwinding = False
    state.reports_flow = reports_flow


def lower_try(state: Lowering, node: hir.Try) -> Expression:
    builder = state.builder
    span = node.span
    type = node.type
    assert isinstance(type, NamedType)
    result = builder.local("", type, span, "outcome")
    outer = builder.handler
    handler = builder.handler = new_block("catch")
    after = new_block("next")
    builder.continue_in(NO_SPAN, new_block("try"))
    operand = node.operand
    value: Expression = Constant(UNIT, span, None)
    state.try_depth += 1
    if operand.type is VOID or operand.type is NEVER:
        branches.discard(state, operand, span)
    else:
        value = expressions.lower(state, operand)
    state.try_depth -= 1
    builder.assign(span, result, NewCase(type, span, known.OK.of(type), [value]))
    builder.jump(NO_SPAN, after)
    builder.handler = outer
    builder.enter(handler)
    error = builder.temporary(Caught(type.arguments[1], span))
    builder.assign(span, result, NewCase(type, span, known.ERR.of(type), [Read(span, error)]))
    builder.continue_in(NO_SPAN, after)
    return Read(span, result)
