"""Expressions with control flow inside: `&&`, `||`, `if`, `match` and `?`."""

from __future__ import annotations

from typing import Final

import mewc.hir.nodes as hir
import mewc.mir.lowering.assignments as assignments
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.functions as functions
import mewc.mir.lowering.matches as matches
import mewc.mir.lowering.scopes as scopes
import mewc.mir.lowering.statements as statements
from mewc.diagnostics.source import NO_SPAN
from mewc.mir.builder import new_block
from mewc.mir.lowering.state import Destination, Lowering
from mewc.mir.nodes import Block, Branch, Check, Constant, Evaluate, Expression, Invalid, Payload, Read, Switch
from mewc.mir.values import repeat
from mewc.symbols.operators import Unary
from mewc.symbols.types import BOOL, NEVER, VOID, NamedType

NOWHERE: Final = Destination(None, False)
RETURN: Final = Destination(None, True)


def has_branches(node: hir.Expression) -> bool:
    return isinstance(node, (hir.Match, hir.Conditional, hir.Logical))


def test(state: Lowering, node: hir.Expression, then: Block, otherwise: Block) -> None:
    """Ends the block by going to one of two others, without ever making a `bool` for `&&`, `||` or `!`."""
    if isinstance(node, hir.Logical):
        second = new_block("and" if node.is_and else "or")
        test(state, node.left, second if node.is_and else then, otherwise if node.is_and else second)
        state.builder.enter(second)
        test(state, node.right, then, otherwise)
    elif isinstance(node, hir.UnaryOperation) and node.operator is Unary.NOT:
        test(state, node.operand, otherwise, then)
    else:
        condition = expressions.lower(state, node)
        state.builder.end(Branch(node.span, condition, then, otherwise))


def lower_value(state: Lowering, node: hir.Expression) -> Expression:
    if node.type is NEVER or node.type is VOID:
        discard(state, node, node.span)
        return Invalid(node.type, node.span)
    result = state.builder.local("", node.type, node.span)
    deliver(state, node, Destination(result, False), node.span)
    return Read(node.span, result)


def discard(state: Lowering, node: hir.Expression, span: int) -> None:
    if isinstance(node, hir.Assign):
        assignments.lower_assignment(state, node, span, False)
    else:
        deliver(state, node, NOWHERE, span)


def deliver(state: Lowering, node: hir.Expression, destination: Destination, span: int) -> None:
    if isinstance(node, hir.Match):
        matches.lower_match(state, node, destination)
    elif isinstance(node, (hir.Conditional, hir.Logical)):
        after = new_block("next")
        _deliver_branches(state, node, destination, after)
        state.builder.enter(after)
    elif isinstance(node, hir.BlockExpression):
        _deliver_block(state, node, destination, span)
    elif isinstance(node, hir.Assign) and destination is NOWHERE:
        assignments.lower_assignment(state, node, span, False)
    else:
        _put(state, expressions.lower(state, node), destination, span)


def _deliver_block(state: Lowering, node: hir.BlockExpression, destination: Destination, span: int) -> None:
    value = node.value
    if value is None:
        statements.lower_statements(state, node.statements)
        if node.type is NEVER:
            statements.require_leaving(state, node)
        elif destination.returns:
            functions.leave(state, span, None)
        return
    outer = state.scope
    statements.lower_in_scope(state, node.statements)
    if state.scope is outer or destination.local is None:
        deliver(state, value, destination, value.span if node.statements else span)
        scopes.close_scopes(state, outer, None)
    else:
        carrier = state.function.add_variable(destination.local.type, value.span, "value")
        deliver(state, value, Destination(carrier, False), value.span)
        scopes.close_scopes(state, outer, carrier)
        _put(state, Read(value.span, carrier), destination, NO_SPAN)


def _put(state: Lowering, value: Expression, destination: Destination, span: int) -> None:
    if destination.local is not None:
        state.builder.assign(span, destination.local, value)
    elif destination.returns and state.gives is not VOID:
        functions.leave(state, span, value)
    else:
        if not isinstance(value, (Read, Constant)):
            state.builder.emit(Evaluate(span, value))
        if destination.returns:
            functions.leave(state, span, None)


def _deliver_branches(state: Lowering, node: hir.Expression, destination: Destination, after: Block) -> None:
    builder = state.builder
    if isinstance(node, hir.Conditional):
        then = new_block("then")
        otherwise = new_block("else")
        test(state, node.condition, then, otherwise)
        builder.enter(then)
        _deliver_branches(state, node.then, destination, after)
        builder.enter(otherwise)
        _deliver_branches(state, node.otherwise, destination, after)
        return
    if isinstance(node, hir.Logical):
        second = new_block("and" if node.is_and else "or")
        decided = new_block("false" if node.is_and else "true")
        test(state, node.left, second if node.is_and else decided, decided if node.is_and else second)
        builder.enter(second)
        _deliver_branches(state, node.right, destination, after)
        builder.enter(decided)
        _put(state, Constant(BOOL, node.span, not node.is_and), destination, node.span)
    else:
        deliver(state, node, destination, node.span)
    builder.jump(NO_SPAN, after)


def lower_propagation(state: Lowering, node: hir.Propagate) -> Expression:
    builder = state.builder
    span = node.span
    subject = builder.evaluate_once(expressions.lower(state, node.operand))
    union = node.operand.type
    assert isinstance(union, NamedType)
    failure = union.symbol.cases[1 - node.success.index]
    failed = new_block(failure.name)
    passed = new_block(node.success.name)
    targets = [passed, failed] if node.success.index == 0 else [failed, passed]
    builder.end(Switch(span, subject, [0, 1], targets, None, Check.REQUIRED))
    builder.enter(failed)
    if node.error is not None:
        error = Payload(node.error.type, span, repeat(subject, span), failure, 0)
        builder.declare(span, state.local(node.error), error)
    deliver(state, node.failure, RETURN, span)
    builder.enter(passed)
    return Payload(node.type, span, repeat(subject, span), node.success, 0)
