"""Whole functions and lambdas: their parameters, their captures and the ways out of them."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.mir.lowering.awaits as awaits
import mewc.mir.lowering.scopes as scopes
import mewc.mir.lowering.statements as statements
from mewc.diagnostics.source import make_span, span_end, span_file_id, span_start
from mewc.hir.declarations.world import World
from mewc.mir import codes
from mewc.mir.builder import integer
from mewc.mir.lowering.state import Lowering
from mewc.mir.nodes import Closure, Dereference, Expression, Fail, Function, Local, Read, Terminator
from mewc.mir.values import can_change_in_place
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import UNIT, VOID, NamedType, RefType


def lower_function(world: World, source: hir.Function) -> Function:
    state = Lowering(world, Function(source.symbol, source.body.span), not source.is_incomplete)
    receiver = source.symbol.receiver
    if receiver is not None:
        local = state.local(receiver)
        local.is_never_null = True  # Every call checks.
        state.function.parameters.append(local)
    _lower_body(state, source)
    return state.function


def lower_lambda(outer: Lowering, node: hir.Lambda) -> Expression:
    captured: list[Local] = []
    for variable in node.captures:
        local = outer.local(variable)
        if isinstance(local.type, RefType) or (local.is_mutable and not local.is_shared):
            # An address must not outlive the call, so `self` is copied, and the copy serves this closure alone.
            read: Expression = Read(node.span, local)
            if isinstance(local.type, RefType):
                read = Dereference(variable.type, node.span, read)
            local = outer.builder.temporary(read)
            local.is_mutable = can_change_in_place(local.type)
        captured.append(local)
    function = outer.lambdas.get(node)
    is_listed = function is not None and function in outer.function.lambdas
    if function is None:
        function = outer.lambdas[node] = _lower_lambda_body(outer, node, captured)
    if outer.builder.block.is_reached and not is_listed:
        outer.function.lambdas.append(function)
    return Closure(node.type, node.span, function, captured)


def _lower_lambda_body(outer: Lowering, node: hir.Lambda, captured: list[Local]) -> Function:
    source = node.function
    function = Function(source.symbol, source.body.span)
    state = Lowering(outer.world, function, outer.reports_flow and not source.is_incomplete)
    for variable, local in zip(node.captures, captured, strict=True):
        capture = state.locals[variable] = state.builder.local(variable.name, local.type, variable.span)
        capture.scope = function.span
        capture.is_shared = local.is_shared
        capture.is_mutable = local.is_mutable
        capture.is_never_null = outer.local(variable).is_never_null
        function.captures.append(capture)
    _lower_body(state, source)
    return function


def leave(state: Lowering, span: int, value: Expression | None) -> None:
    symbol = state.function.symbol
    if symbol.is_noreturn:
        state.builder.end(broken_promise(span, symbol))
    else:
        is_success = value is None and symbol.kind is FunctionKind.ENTRY
        scopes.leave_function(state, span, integer(span, 0) if is_success else value)


def broken_promise(span: int, symbol: FunctionSymbol) -> Terminator:
    return Fail(span, f"'{symbol.name}' is declared noreturn but returned")


def _lower_body(state: Lowering, source: hir.Function) -> None:
    symbol = source.symbol
    for parameter in symbol.parameters:
        state.function.parameters.append(state.local(parameter))
    if source.gives is not None:
        state.gives, state.is_async = source.gives, True
        if symbol.receiver is not None and symbol.receiver.is_by_reference:
            awaits.copy_receiver(state, symbol.receiver)
    statements.lower_statements(state, source.body.statements)
    if state.builder.block.is_reached:
        _fall_off_end(state, source)
    if state.function.suspends and state.world.host.is_open:
        awaits.report_held(state)


def _fall_off_end(state: Lowering, source: hir.Function) -> None:
    symbol = source.symbol
    span = source.body.span
    end = make_span(span_file_id(span), max(span_start(span), span_end(span) - 1), span_end(span))
    needs_value = state.gives is not VOID and symbol.kind is not FunctionKind.ENTRY and not symbol.is_noreturn
    if needs_value and state.reports_flow and not symbol.result.has_error:
        _report_missing_return(state, source, end)
    leave(state, end, None)


def _report_missing_return(state: Lowering, source: hir.Function, end: int) -> None:
    symbol = source.symbol
    hint = "End every path with `return`, or with a call that does not come back, such as `panic`."
    gives = state.gives
    if isinstance(gives, NamedType) and known.RESULT.matches(gives) and gives.arguments[0] is UNIT:
        hint = "To say that all went well, end with `return .ok(());`."
    if source.body.statements:
        last = source.body.statements[-1]
        if isinstance(last, hir.Evaluate):
            if isinstance(last.expression, hir.Invalid):
                return  # It may be a misspelt `panic` or `return`.
            if last.expression.type is state.gives:
                hint = "To give the value of the last expression, write `return` before it."
    name = "This lambda" if symbol.kind is FunctionKind.LAMBDA else f"`{symbol.name}`"
    title = f"{name} can end without returning a value of type `{state.gives}`"
    error = state.world.diagnostics.error(codes.MISSING_RETURN, symbol.span or source.body.span, title, hint)
    error.note(end, "a path gets here")
