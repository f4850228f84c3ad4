"""IL for the members of .NET types."""

from __future__ import annotations

import mewc.cil.calls as calls
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.numbers as numbers
import mewc.cil.types as types
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.lir.effects import growth
from mewc.lir.model import Call
from mewc.symbols.host import HostAccess, HostMember
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import U16, FunctionType, RefType, Type


def call(e: Emitter, instruction: Call, function: FunctionSymbol) -> None:
    member = function.host
    assert member is not None
    access = member.access
    if access is HostAccess.CALL:
        _call_method(e, instruction, function, member)
    elif access is HostAccess.CONSTRUCT:
        e.code.call(op.NEWOBJ, member_token(e, function, instruction.types), growth(instruction))
    elif access is HostAccess.ZERO:
        numbers.load_zero(e, instruction.type)
    elif access is HostAccess.WRAP:
        _wrap(e, function.parameters[0].type.substitute(function.generics, instruction.types), instruction.type)
    elif access is HostAccess.NARROW:
        framework.fail_unless(e, op.BLE, U16.maximum, "A character above U+FFFF does not fit .NET's char")
    else:
        _access_field(e, function, member, member_token(e, function, instruction.types))


def _call_method(e: Emitter, instruction: Call, function: FunctionSymbol, member: HostMember) -> None:
    token = member_token(e, function, instruction.types)
    if member.type_parameters:
        own = instruction.types[len(instruction.types) - len(member.type_parameters) :]
        token = e.module.method_spec(token, types.encode_all(e, own))
    if member.is_virtual and function.receiver is None:
        implementer = instruction.types[len(member.declarer.type_parameters)]
        e.code.emit_token(op.CONSTRAINED, types.type_token(e, implementer))
    calls.call_token(e, instruction, function, token)
    if isinstance(member.result, RefType) and not isinstance(instruction.type, RefType):
        e.code.emit_token(op.LDOBJ, types.type_token(e, instruction.type))


def _access_field(e: Emitter, function: FunctionSymbol, member: HostMember, token: int) -> None:
    is_static = function.receiver is None
    if member.has_modifier("IsVolatile"):
        e.code.emit(op.VOLATILE)
    if member.access is HostAccess.READ_FIELD:
        e.code.emit_token(op.LDSFLD if is_static else op.LDFLD, token)
    elif member.access is HostAccess.WRITE_FIELD:
        e.code.emit_token(op.STSFLD if is_static else op.STFLD, token)
    else:
        e.code.emit_token(op.LDSFLDA, token)


def _wrap(e: Emitter, function: Type, delegate: Type) -> None:
    """Null stays null."""
    assert isinstance(function, FunctionType)
    done = Label()
    e.code.emit(op.DUP)
    e.code.branch(op.BRFALSE, done)
    calls.bind(e, delegate, members.delegate_invoker(e, function))
    e.code.place(done)


def member_token(e: Emitter, function: FunctionSymbol, type_arguments: tuple[Type, ...]) -> int:
    """Of the member in one instantiation of its type, with its own type parameters left open."""
    member = function.host
    assert member is not None
    declarer = member.declarer
    parent = types.type_token(e, declarer.instantiate(type_arguments[: len(declarer.type_parameters)]))
    signature = e.signatures.get(function)
    if signature is None:
        outer = e.scope
        e.enter(declarer.type_parameters, member.type_parameters)
        signature = e.signatures[function] = _signature(e, function, member)
        e.scope = outer
    return e.module.member_ref(parent, member.name, signature)


def _signature(e: Emitter, function: FunctionSymbol, member: HostMember) -> bytes:
    parts = [types.encode(e, type) for type in [member.result, *member.parameter_types]]
    for position, is_required, modifier in reversed(member.modifiers):
        parts[position] = sig.modifier(types.host_token(e, modifier), is_required) + parts[position]
    is_constructor = member.access is HostAccess.CONSTRUCT
    if not is_constructor and member.access is not HostAccess.CALL:
        return sig.FIELD + parts[0]
    return sig.method(is_constructor or function.receiver is not None, len(member.type_parameters), parts[0], parts[1:])
