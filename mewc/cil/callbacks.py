"""Function values as C function pointers. .NET makes those only of delegates that are not generic."""

from __future__ import annotations

from typing import Final, final

import mewc.cil.calls as calls
import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.names as names
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper, request
from mewc.symbols.types import BOOL, STRING, VOID, FunctionType, Type

_SUPPLIED_BY_RUNTIME: Final = 3


def load_pointer(e: Emitter, type: FunctionType, argument: int) -> None:
    thunk = request(e, ("thunk", type), _Thunk(type))
    delegate = request(e, ("callback", type), _Delegate(e, type))
    code = e.code
    code.load_argument(argument)
    code.load_argument(argument)
    code.call(op.NEWOBJ, thunk.methods[0], 0)
    code.emit_token(op.LDFTN, thunk.methods[1])
    code.call(op.NEWOBJ, delegate.methods[0], -1)
    framework.call_runtime(e, "c_callback", sig.NATIVE_INT, [sig.OBJECT, sig.OBJECT])


def _signature(e: Emitter, type: FunctionType) -> bytes:
    return sig.method(True, 0, c_type(e, type.result), [c_type(e, each) for each in type.parameters])


def c_type(e: Emitter, type: Type) -> bytes:
    return sig.U8 if type is BOOL else sig.NATIVE_INT if type is STRING else types.encode(e, type)


def convert_from_c(e: Emitter, type: Type) -> None:
    if type is BOOL:  # Any byte but 0 is true.
        e.code.emit(op.LDC_I4_0)
        e.code.emit(op.CGT_UN)
    elif type is STRING:
        framework.call_runtime(e, "c_text", sig.STRING, [sig.NATIVE_INT])


@final
class _Delegate(Helper):
    def __init__(self, e: Emitter, type: FunctionType) -> None:
        super().__init__("callback", 0, 2)
        self.type = type
        self.base = framework.framework_type(e, "System.MulticastDelegate")

    def write_members(self, e: Emitter) -> None:
        constructor = sig.method(True, 0, sig.VOID, [sig.OBJECT, sig.NATIVE_INT])
        writing.add_bodiless(e, writing.CONSTRUCTOR, _SUPPLIED_BY_RUNTIME, names.CONSTRUCTOR, constructor)
        virtual = flags.PUBLIC | flags.METHOD_VIRTUAL | flags.METHOD_HIDE_BY_SIG | flags.METHOD_NEW_SLOT
        writing.add_bodiless(e, virtual, _SUPPLIED_BY_RUNTIME, "Invoke", _signature(e, self.type))


@final
class _Thunk(Helper):
    """Calls the function, and ends the program where that fails."""

    def __init__(self, type: FunctionType) -> None:
        super().__init__("thunk", 1, 2)
        self.type = type

    def write_members(self, e: Emitter) -> None:
        writing.add_constructor(e, {"function": types.encode(e, self.type)})
        type = self.type
        code = e.begin_body()
        results = [] if type.result is VOID else [e.temporary(c_type(e, type.result))]
        end = Label()
        start = code.here()
        code.load_argument(0)
        code.emit_token(op.LDFLD, self.fields[0])
        for index, parameter in enumerate(type.parameters):
            code.load_argument(index + 1)
            convert_from_c(e, parameter)
        calls.invoke(e, type)
        if type.result is STRING:
            framework.call_runtime(e, "c_given_string", sig.NATIVE_INT, [sig.STRING])
        for result in results:
            code.store_local(result)
        framework.call_runtime(e, "before_c_call", sig.VOID, [])
        code.branch(op.LEAVE, end)
        filter = code.here()
        code.grow(1)
        framework.call_runtime(e, "c_callback_failed", sig.VOID, [sig.OBJECT])
        code.load_i32(0)
        code.end_filter(start, filter, end)
        for result in results:
            code.load_local(result)
        writing.add_made_method(e, flags.ASSEMBLY | flags.METHOD_HIDE_BY_SIG, "call", _signature(e, type))
