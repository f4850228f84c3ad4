"""IL for calls to C."""

from __future__ import annotations

from typing import final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.numbers as numbers
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper, request
from mewc.lir.effects import growth
from mewc.lir.model import Call
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import BOOL, STRING, U8, VOID, Type


def call_c(e: Emitter, call: Call, function: FunctionSymbol) -> None:
    e.code.call(op.CALL, request(e, function, CFunction(function)).methods[0], growth(call))


@final
class CFunction(Helper):
    """Finds the symbol on first use, so that the runtime library decides where to look and what to say if it fails."""

    def __init__(self, function: FunctionSymbol) -> None:
        super().__init__("c", 1, 1)
        self.function = function

    def write_members(self, e: Emitter) -> None:
        function = self.function
        assert function.foreign is not None
        address = e.module.add_field(flags.ASSEMBLY | flags.STATIC, "address", sig.NATIVE_INT)
        code = e.begin_body()
        found = Label()
        code.emit_token(op.LDSFLD, address)
        code.branch(op.BRTRUE, found)
        code.emit_token(op.LDTOKEN, self.token)
        numbers.load_constant(e, STRING, function.foreign.library)
        numbers.load_constant(e, STRING, function.foreign.symbol)
        caller = framework.framework_struct(e, "System.RuntimeTypeHandle")
        framework.call_runtime(e, "find_c_function", sig.NATIVE_INT, [caller, sig.STRING, sig.STRING])
        code.emit_token(op.STSFLD, address)
        code.place(found)
        framework.call_runtime(e, "before_c_call", sig.VOID, [])
        for index, parameter in enumerate(function.parameters):
            code.load_argument(index)
            if parameter.type is STRING:
                framework.call_runtime(e, "c_string", _c_type(e, STRING), [sig.STRING])
        code.emit_token(op.LDSFLD, address)
        parameters = [_c_type(e, parameter.type) for parameter in function.parameters]
        signature = e.module.stand_alone_signature(sig.c_function(_c_type(e, function.result), parameters))
        code.call(op.CALLI, signature, (0 if function.result is VOID else 1) - len(parameters) - 1)
        if function.result is BOOL:
            code.emit(op.LDC_I4_0)
            code.emit(op.CGT_UN)
        code.leave_method(op.RET)
        managed = sig.method(False, 0, types.encode(e, function.result), members.parameter_types(e, function))
        writing.add_made_method(e, writing.HELPER, function.name, managed)


def _c_type(e: Emitter, type: Type) -> bytes:
    """.NET pins an array of numbers, but would widen a `bool` to four bytes, and on Windows pass no UTF-8."""
    return types.encode(e, U8 if type is BOOL else U8.array() if type is STRING else type)
