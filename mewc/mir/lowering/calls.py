"""Calls, and how each kind of function takes its receiver."""

from __future__ import annotations

from collections.abc import Sequence

import mewc.hir.nodes as hir
import mewc.mir.lowering.expressions as expressions
import mewc.mir.lowering.functions as functions
from mewc.diagnostics.source import NO_SPAN
from mewc.mir.builder import new_block, std_call
from mewc.mir.lowering.state import Lowering
from mewc.mir.nodes import (
    Branch,
    Call,
    Check,
    Constant,
    Convert,
    Dereference,
    Evaluate,
    Expression,
    Invalid,
    Invoke,
    NotNull,
    Read,
    Unreachable,
)
from mewc.mir.values import address_of, dereference, is_never_null, is_place, not_null, null_check, repeat
from mewc.symbols import known
from mewc.symbols.known_futures import ONLY_ON_DOTNET
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import NEVER, VOID, RefType, Type, TypeParameter


def lower_call(state: Lowering, node: hir.Call) -> Expression:
    function = node.function
    check = Check.NONE
    if not state.world.is_dotnet and ONLY_ON_DOTNET.matches(function):
        return Constant(node.type, node.span, None)
    if node.receiver is None:
        arguments = expressions.lower_all(state, node.arguments)
    else:
        receiver = lower_receiver(state, function, node.type_arguments, node.receiver, node.arguments)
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
    state: Lowering,
    function: FunctionSymbol,
    type_arguments: tuple[Type, ...],
    node: hir.Expression,
    later: Sequence[hir.Expression] = (),
) -> Expression:
    """`later` are the operands that run between it and the call."""
    value = expressions.lower(state, node)
    type = value.type
    kind = function.kind
    if isinstance(type, TypeParameter) and is_place(value) and _may_be_assigned(node) and state.world.has_std:
        if kind is FunctionKind.SUPPLIED or not all([isinstance(each, (hir.Read, hir.Literal)) for each in later]):
            value = _fix_unless_struct(state, value)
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


def _may_be_assigned(place: hir.Expression) -> bool:
    if isinstance(place, hir.Field):
        return place.field.is_mutable or (place.receiver.type.is_struct and _may_be_assigned(place.receiver))
    if isinstance(place, hir.Read):
        return place.variable.is_mutable or (place.variable.is_by_reference and place.type.is_struct)
    return True


def _fix_unless_struct(state: Lowering, place: Expression) -> Expression:
    """A method runs on a struct where it is stored, but any other receiver is read when its turn comes."""
    builder = state.builder
    type = place.type
    span = place.span
    address = builder.variable(address_of(place), "receiver")
    is_struct = std_call(state.world, span, known.IS_STRUCT, [], (type,))
    copies = new_block("copy")
    after = new_block("next")
    builder.end(Branch(span, is_struct, after, copies))
    builder.enter(copies)
    copy = builder.variable(Dereference(type, span, Read(span, address)), "copy")
    builder.assign(span, address, address_of(Read(span, copy)))
    builder.continue_in(NO_SPAN, after)
    return Dereference(type, span, Read(span, address))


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
    address = builder.evaluate_once(_address(state, value))
    builder.emit(Evaluate(span, NotNull(span, dereference(type, span, repeat(address, span)))))
    return address
