"""IL for calls and function values."""

from __future__ import annotations

from typing import Final, final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.members as members
import mewc.cil.names as names
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper, request
from mewc.lir.effects import growth
from mewc.lir.model import Call, FunctionValue, Op
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import VOID, FunctionType, Type

_CACHE: Final = "cached"
HELD_METHOD: Final = "invoke"


def call_token(e: Emitter, call: Call, function: FunctionSymbol, token: int) -> None:
    opcode = op.CALLVIRT
    if call.constraint is not None:
        e.code.emit_token(op.CONSTRAINED, types.type_token(e, call.constraint))
    elif call.op is Op.CALL:
        # On a method that is not virtual, `callvirt` is a direct call that checks for null.
        receiver = function.receiver
        if not call.is_checked or receiver is None or receiver.is_by_reference or function.is_extension:
            opcode = op.CALL
    e.code.call(opcode, token, growth(call))


def call_copy(e: Emitter, call: Call, function: FunctionSymbol) -> None:
    holder = e.helpers.get(function) or request(e, function, CopyHolder(function))
    e.code.call(op.CALL, holder.methods[0], growth(call))


def invoke(e: Emitter, type: Type) -> None:
    assert isinstance(type, FunctionType)
    effect = (0 if type.result is VOID else 1) - len(type.parameters) - 1
    e.code.call(op.CALLVIRT, members.delegate_invoker(e, type), effect)


def bind(e: Emitter, type: Type, method: int) -> None:
    e.code.emit_token(op.LDFTN, method)
    e.code.call(op.NEWOBJ, members.delegate_constructor(e, type), -1)


def load_function(e: Emitter, instruction: FunctionValue) -> None:
    """Makes the delegate on first use, and keeps it."""
    function = instruction.function
    holder = request(e, function, FunctionHolder(function, instruction.type))
    assert isinstance(holder, FunctionHolder)
    cache, constructor, method = holder.fields[0], holder.methods[0], holder.methods[1]
    if instruction.types:
        parent = e.module.type_spec(holder.encoded(types.encode_all(e, instruction.types)))
        outer = e.scope
        e.enter(function.generics, [])
        cache = e.module.member_ref(parent, _CACHE, sig.FIELD + holder.delegate(e))
        constructor = e.module.member_ref(parent, names.CONSTRUCTOR, sig.method(True, 0, sig.VOID, []))
        method = e.module.member_ref(parent, HELD_METHOD, holder.signature(e))
        e.scope = outer
    code = e.code
    made = Label()
    code.emit_token(op.LDSFLD, cache)
    code.emit(op.DUP)
    code.branch(op.BRTRUE, made)
    code.emit(op.POP)
    code.call(op.NEWOBJ, constructor, 1)
    bind(e, instruction.type, method)
    code.emit(op.DUP)
    code.emit_token(op.STSFLD, cache)
    code.place(made)


def is_held(function: FunctionSymbol) -> bool:
    """Whether it is a lambda without captures, which is written where a FUNCTION instruction names it."""
    return function.kind is FunctionKind.LAMBDA and function.receiver is None


@final
class CopyHolder(Helper):
    """The static class of a generic function's copy, which has to follow at once."""

    def __init__(self, function: FunctionSymbol) -> None:
        super().__init__("copy", 0, 1)
        self.function = function

    def write_members(self, e: Emitter) -> None:
        pass


@final
class FunctionHolder(Helper):
    """Holds a function as an instance method: a delegate calls that faster than a static one, and can be inlined."""

    def __init__(self, function: FunctionSymbol, type: Type) -> None:
        super().__init__("lambda", 1, 2)
        self.type = type
        self.function = function
        self.generics = function.generics

    def delegate(self, e: Emitter) -> bytes:
        return types.encode(e, self.type)

    def signature(self, e: Emitter) -> bytes:
        return sig.method(True, 0, types.encode(e, self.function.result), members.parameter_types(e, self.function))

    def write_members(self, e: Emitter) -> None:
        """All but the function itself, which has to follow at once."""
        e.module.add_field(flags.ASSEMBLY | flags.STATIC, _CACHE, self.delegate(e))
        writing.add_constructor(e, {})
