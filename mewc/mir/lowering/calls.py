"""Calls, and how each kind of function takes its receiver."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.functions as functions
from mewc.mir.lowering.state import Lowering
from mewc.mir.nodes import (
    Call,
    Check,
    Convert,
    Evaluate,
    Expression,
    Invalid,
    Invoke,
    NotNull,
    Read,
    Unreachable,
)
from mewc.mir.values import address_of, dereference, is_never_null, is_place, not_null, null_check, repeat
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import NEVER, VOID, RefType, Type, TypeParameter


def lower_call(state: Lowering, node: hir.Call) -> Expression:
    function = node.function
    check = Check.NONE
    if node.receiver is None:
        arguments = expressions.lower_all(state, node.arguments)
    else:
        receiver = lower_receiver(state, function, node.type_arguments, node.receiver)
        check = receiver_check(function, receiver)
        arguments = expressions.lower_after(state, receiver, node.arguments, 0)
    if node.type is not NEVER:
        return Call(node.type, node.span, function, node.type_arguments, arguments, check)
    state.builder.emit(Evaluate(node.span, Call(VOID, node.span, function, node.type_arguments, arguments, check)))
    is_trusted = function.has_body() or function.kind is FunctionKind.INTRINSIC
    state.builder.end(Unreachable(node.span) if is_trusted else functions.broken_promise(node.span, function))
    return Invalid(NEVER, node.span)


def lower_invoke(state: Lowering, node: hir.Invoke) -> Expression:
    operands = expressions.lower_after(state, expressions.lower(state, node.callee), node.arguments, 0)
    return Invoke(node.type, node.span, operands[0], operands[1:], null_check(operands[0]))


def lower_receiver(
    state: Lowering, function: FunctionSymbol, type_arguments: tuple[Type, ...], node: hir.Expression
) -> Expression:
    value = expressions.lower(state, node)
    type = value.type
    kind = function.kind
    if kind is FunctionKind.SUPPLIED:
        return _supplied_receiver(state, value)
    if kind is FunctionKind.REQUIRED or kind is FunctionKind.HOST:
        return value if type.is_nullable else _address(state, value)
    declared = function.receiver
    if declared is not None and declared.is_by_reference:
        return _address(state, value)
    if not function.is_extension or declared is None:
        return value
    wanted = declared.type.substitute(function.generics, type_arguments)
    if wanted is not type:  # A method added to a .NET base type.
        value = Convert(wanted, value.span, Conversion.UPCAST, value, Check.NONE)
    return not_null(value)


def receiver_check(function: FunctionSymbol, receiver: Expression) -> Check:
    if function.is_extension or function.kind is FunctionKind.SUPPLIED:
        return Check.NONE
    type = receiver.type
    if isinstance(type, RefType) and isinstance(type.target, TypeParameter):
        return Check.PROVEN if is_never_null(receiver) else Check.REQUIRED
    return null_check(receiver)


def _address(state: Lowering, value: Expression) -> Expression:
    return address_of(value if is_place(value) else Read(value.span, state.builder.temporary(value)))


def _supplied_receiver(state: Lowering, value: Expression) -> Expression:
    builder = state.builder
    type = value.type
    span = value.span
    if type.is_struct:
        return _address(state, value)
    if not isinstance(type, TypeParameter):
        # A copy, so that `self` stays the same object even if the variable is assigned during the call.
        return address_of(Read(span, builder.temporary(not_null(value))))
    if is_never_null(value):
        return _address(state, value)
    address = builder.stable(_address(state, value))
    builder.emit(Evaluate(span, NotNull(span, dereference(type, span, repeat(address, span)))))
    return address
