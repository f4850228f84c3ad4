"""Statements, and the warning about those that cannot run."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.mir.lowering.branches as branches
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.functions as functions
import mewc.mir.lowering.loops as loops
import mewc.mir.lowering.matches as matches
import mewc.mir.lowering.scopes as scopes
from mewc.diagnostics.source import NO_SPAN
from mewc.mir import codes
from mewc.mir.builder import new_block
from mewc.mir.lowering.state import Destination, Lowering
from mewc.mir.nodes import Block, Unreachable


def lower_statements(state: Lowering, statements: list[hir.Statement]) -> None:
    outer = state.scope
    lower_in_scope(state, statements)
    if state.scope is not outer:
        scopes.close_scopes(state, outer, None)


def lower_in_scope(state: Lowering, statements: list[hir.Statement]) -> None:
    """Leaves open the scopes of their `defer`s."""
    for statement in statements:
        if state.builder.block.is_reached:
            state.left_at = statement.span
        elif state.explain_dead_code():
            _report_unreachable(state, statement)
        _lower_statement(state, statement)


def _lower_statement(state: Lowering, node: hir.Statement) -> None:
    if isinstance(node, hir.Let):
        _lower_let(state, node)
    elif isinstance(node, hir.Evaluate):
        branches.discard(state, node.expression, node.span)
    elif isinstance(node, hir.Return):
        if node.value is None:
            functions.leave(state, node.span, None)
        else:
            branches.deliver(state, node.value, branches.RETURN, node.span)
    elif isinstance(node, hir.If):
        after = new_block("next")
        _lower_if(state, node, after)
        state.builder.enter(after)
    elif isinstance(node, hir.For):
        loops.lower_for(state, node)
    elif isinstance(node, hir.While):
        loops.lower_while(state, node)
    elif isinstance(node, hir.Block):
        lower_statements(state, node.statements)
    elif isinstance(node, hir.LetPattern):
        matches.lower_let(state, node)
    elif isinstance(node, hir.Defer):
        scopes.open_scope(state, node)
    else:
        scopes.leave_loop(state, node.span, isinstance(node, hir.Break))


def _lower_let(state: Lowering, node: hir.Let) -> None:
    local = state.local(node.variable)
    if branches.has_branches(node.value) and not local.is_shared:
        branches.deliver(state, node.value, Destination(local, False), node.span)
    else:
        state.builder.declare(node.span, local, expressions.lower(state, node.value))


def _lower_if(state: Lowering, node: hir.If, after: Block) -> None:
    builder = state.builder
    alternative = node.otherwise
    then = new_block("then")
    otherwise = after if alternative is None else new_block("else")
    branches.test(state, node.condition, then, otherwise)
    builder.enter(then)
    lower_statements(state, node.then.statements)
    builder.jump(NO_SPAN, after)
    if alternative is not None:
        builder.enter(otherwise)
        if isinstance(alternative, hir.If):
            _lower_if(state, alternative, after)
        else:
            _lower_statement(state, alternative)
            builder.jump(NO_SPAN, after)


def require_leaving(state: Lowering, node: hir.BlockExpression) -> None:
    if not state.builder.block.is_reached:
        return
    last = node.statements[-1] if node.statements else None
    if state.reports_flow and not (isinstance(last, hir.Evaluate) and isinstance(last.expression, hir.Invalid)):
        ways = "`return`, `break`, `continue` or a call such as `panic`"
        if node.is_else:
            title, hint = "This `else` can reach its end, where the pattern has bound nothing", f"Leave with {ways}."
        else:
            title, hint = "This branch can end without a value", f"End it in a value without `;`, or leave with {ways}."
        state.world.diagnostics.error(codes.BLOCK_GOES_ON, node.span, title, hint)
    state.builder.end(Unreachable(node.span))
    state.explain_dead_code()


def _report_unreachable(state: Lowering, statement: hir.Statement) -> None:
    if state.reports_flow and statement.span != NO_SPAN:
        warning = state.world.diagnostics.warning(codes.UNREACHABLE_CODE, statement.span, "This code can never run")
        if state.left_at != NO_SPAN:
            warning.note(state.left_at, "no path goes on from here")
