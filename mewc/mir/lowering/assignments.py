"""Assignments. The target's operands run once, then the old value is read if it is needed, then the new one."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.mir.lowering.calls as calls
import mewc.mir.lowering.expressions as expressions
from mewc.mir.lowering.state import Lowering
from mewc.mir.nodes import Assign, Call, Check, Evaluate, Expression, Invalid
from mewc.mir.values import is_place, repeat
from mewc.symbols.types import VOID


def lower_assignment(state: Lowering, node: hir.Assign, span: int, is_used: bool) -> Expression:
    """Gives the assigned value if it `is_used`; otherwise the result is to be ignored."""
    target = node.target
    if isinstance(target, hir.PropertyTarget):
        return _assign_property(state, node, target, span, is_used)
    builder = state.builder
    place = expressions.lower(state, target)
    if not is_place(place):  # A mistake that has been reported, or code after a call that does not come back.
        return _lower_value(state, node, Invalid(node.type, span), is_used)
    old_value: Expression | None = None
    if node.is_compound:
        builder.make_repeatable(place)
        old_value = repeat(place, place.span)
    builder.push_place(place)
    value = _lower_value(state, node, old_value, is_used)
    builder.pop_place(place)
    builder.emit(Assign(span, place, value))
    return repeat(value, node.span) if is_used else value


def _assign_property(
    state: Lowering, node: hir.Assign, target: hir.PropertyTarget, span: int, is_used: bool
) -> Expression:
    builder = state.builder
    start = len(builder.pending)
    check = Check.NONE
    getter_arguments: list[Expression] = []
    if target.receiver is not None:
        later = [*target.arguments, node.value]
        receiver = calls.lower_receiver(state, target.setter, target.type_arguments, target.receiver, later)
        check = calls.receiver_check(target.setter, receiver)
        if node.is_compound:
            receiver = builder.evaluate_once(receiver)
            getter_arguments.append(repeat(receiver, receiver.span))
        builder.pending.append(receiver)
    for argument in target.arguments:
        key = expressions.lower(state, argument)
        if node.is_compound:
            key = builder.evaluate_once(key)
            getter_arguments.append(repeat(key, key.span))
        builder.pending.append(key)
    old_value: Expression = Invalid(target.type, target.span)
    if node.is_compound and target.getter is not None:
        old_value = Call(target.type, target.span, target.getter, target.type_arguments, getter_arguments, check)
    value = _lower_value(state, node, old_value, is_used)
    arguments = builder.pop_from(start)
    arguments.append(value)
    builder.emit(Evaluate(span, Call(VOID, node.span, target.setter, target.type_arguments, arguments, check)))
    return repeat(value, node.span) if is_used else value


def _lower_value(state: Lowering, node: hir.Assign, old_value: Expression | None, is_used: bool) -> Expression:
    outer = state.old_value
    if node.is_compound:
        state.old_value = old_value
    value = expressions.lower(state, node.value)
    state.old_value = outer
    return state.builder.evaluate_once(value) if is_used else value
