"""IL for calls to C."""

from __future__ import annotations

from typing import Final, final

import mewc.cil.callbacks as callbacks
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
from mewc.symbols.c_types import is_float, is_pointer
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.types import F64, STRING, VOID, ArrayType, FunctionType, NamedType, Primitive

_PINNED: Final = b"\x45"
_BYTES: Final = sig.ARRAY + sig.U8
_WINDOWS_REGISTERS: Final = 4  # For arguments.
_ARM_REGISTERS: Final = 8


def call_c(e: Emitter, call: Call, function: FunctionSymbol) -> None:
    e.code.call(op.CALL, request(e, function, CFunction(function)).methods[0], growth(call))


def disable_marshalling(e: Emitter) -> None:
    """Values then cross as they are stored. Otherwise .NET would widen each `bool` to four bytes."""
    if any([isinstance(helper, CFunction) for helper in e.waiting_helpers]):
        framework.mark(e, e.module.token, "System.Runtime.CompilerServices.DisableRuntimeMarshalling")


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
        fixed = len(function.parameters) - function.foreign.variadic_count
        if any([is_float(parameter.type) for parameter in function.parameters]):
            _announce_floats(e, function, fixed)
        is_variadic, taken = function.foreign.variadic_count > 0, _integer_registers(function.parameters, fixed)
        if is_variadic and taken < 0:
            framework.call_runtime(e, "check_variadic_call", sig.VOID, [])
        code.emit_token(op.STSFLD, address)
        code.place(found)
        pins = [_pin(e, function, index) for index in range(len(function.parameters))]
        framework.call_runtime(e, "before_c_call", sig.VOID, [])
        if is_variadic and taken >= 0:
            # Apple's processors want the rest on the stack, a word each, so the registers are filled up first.
            elsewhere = Label()
            framework.call_runtime(e, "is_apple_silicon", sig.BOOL, [])
            code.branch(op.BRFALSE, elsewhere)
            self._call(e, pins, fixed, max(0, _ARM_REGISTERS - taken))
            code.leave_method(op.RET)
            code.place(elsewhere)
        if any([parameter.type is F64 for parameter in function.parameters[fixed:]]):
            # Windows looks for a variadic float where an integer would be.
            elsewhere = Label()
            framework.call_framework(e, "System.OperatingSystem", "IsWindows", sig.BOOL, [])
            code.branch(op.BRFALSE, elsewhere)
            self._call(e, pins, fixed, 0)
            code.leave_method(op.RET)
            code.place(elsewhere)
        self._call(e, pins, len(pins), 0)
        managed = sig.method(False, 0, types.encode(e, function.result), members.parameter_types(e, function))
        writing.add_made_method(e, writing.HELPER, function.name, managed)

    def _call(self, e: Emitter, pins: list[int], words_from: int, padding: int) -> None:
        """From the parameter `words_from` on, numbers are passed as whole integer words, after `padding` zeroes."""
        code, result = e.code, self.function.result
        passed: list[bytes] = []
        for index, parameter in enumerate(self.function.parameters):
            type = parameter.type
            for _ in range(padding if index == words_from else 0):
                code.load_i32(0)
                passed.append(sig.I32)
            if pins[index] >= 0:
                code.load_local(pins[index])
                code.emit(op.CONV_I)
                passed.append(sig.NATIVE_INT)
            elif isinstance(type, FunctionType):
                callbacks.load_pointer(e, type, index)
                passed.append(sig.NATIVE_INT)
            elif type is F64 and index >= words_from:
                code.load_argument(index)
                framework.call_framework(e, "System.BitConverter", "DoubleToInt64Bits", sig.I64, [sig.F64])
                passed.append(sig.I64)
            elif index >= words_from and isinstance(type, Primitive) and not type.is_float:
                code.load_argument(index)
                code.emit(op.CONV_I8)
                passed.append(sig.I64)
            else:
                code.load_argument(index)
                passed.append(callbacks.c_type(e, type))
        code.emit_token(op.LDSFLD, self.fields[0])
        signature = e.module.stand_alone_signature(sig.c_function(callbacks.c_type(e, result), passed))
        code.call(op.CALLI, signature, (0 if result is VOID else 1) - len(passed) - 1)
        callbacks.convert_from_c(e, result)  # Text may lie in an argument, and those are still pinned.
        for index, parameter in enumerate(self.function.parameters):
            if isinstance(parameter.type, FunctionType):
                code.load_argument(index)
                framework.call_framework(e, "System.GC", "KeepAlive", sig.VOID, [sig.OBJECT])


def _announce_floats(e: Emitter, function: FunctionSymbol, fixed: int) -> None:
    """Tells the runtime which of the first arguments are floats, and how large a struct comes back."""
    first = function.parameters[: min(fixed, _WINDOWS_REGISTERS)]
    e.code.load_i32(sum([1 << n for n, each in enumerate(first) if each.type is F64 and not each.is_by_reference]))
    if isinstance(function.result, NamedType):
        e.code.emit_token(op.SIZEOF, types.type_token(e, function.result))
    else:
        e.code.load_i32(1)
    framework.call_runtime(e, "announcing_floats", sig.NATIVE_INT, [sig.NATIVE_INT, sig.I32, sig.I32])


def _integer_registers(parameters: list[Variable], fixed: int) -> int:
    """How many the fixed ones take on Arm, or -1 if any is a struct."""
    if any([isinstance(p.type, NamedType) and not is_pointer(p.type) and not p.is_by_reference for p in parameters]):
        return -1
    return len([each for each in parameters[:fixed] if each.is_by_reference or not is_float(each.type)])


def _pin(e: Emitter, function: FunctionSymbol, index: int) -> int:
    """The local that holds still what C gets the address of, or -1 for an argument that is passed itself."""
    code, parameter = e.code, function.parameters[index]
    type = parameter.type
    if not (parameter.is_by_reference or type is STRING or isinstance(type, ArrayType)):
        return -1
    pin = len(e.locals)
    e.locals.append(_PINNED + sig.BY_REF + (types.encode(e, type) if parameter.is_by_reference else sig.U8))
    if parameter.is_by_reference:
        code.load_argument(index)
        code.store_local(pin)
        return pin
    done = Label()
    code.load_i32(0)
    code.emit(op.CONV_I)
    code.store_local(pin)
    code.load_argument(index)
    code.branch(op.BRFALSE, done)
    code.load_argument(index)
    if type is STRING or type is STRING.array():
        framework.call_runtime(e, "c_string" if type is STRING else "c_strings", _BYTES, [types.encode(e, type)])
    marshal, array = "System.Runtime.InteropServices.MemoryMarshal", framework.framework_class(e, "System.Array")
    framework.call_framework(e, marshal, "GetArrayDataReference", sig.BY_REF + sig.U8, [array])
    code.store_local(pin)
    code.place(done)
    return pin
