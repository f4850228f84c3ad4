"""Adds methods to the module: their rows, bodies, parameters and debug information."""

from __future__ import annotations

import struct
from typing import Final

import mewc.cil.debugging as debugging
import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.instructions as instructions
import mewc.cil.names as names
import mewc.cil.types as types
from mewc.cil.emitter import Emitter
from mewc.lir.model import Call, Method, Op
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.types import BOOL, CHAR, I32, STRING, NamedType, Primitive, Type, TypeParameter

HELPER: Final = flags.ASSEMBLY | flags.STATIC | flags.METHOD_HIDE_BY_SIG
CONSTRUCTOR: Final = flags.PUBLIC | flags.METHOD_CONSTRUCTOR | flags.METHOD_HIDE_BY_SIG
MAX_PARAMETERS: Final = 4000
MAX_LOCALS: Final = 65_000
_KERNEL_DEPTH: Final = 2  # Of the calls below nested loops.
_SMALL_METHOD: Final = 32  # LIR instructions.


def add_bodiless(e: Emitter, method_flags: int, implementation: int, name: str, signature: bytes) -> int:
    e.pdb.end_method(0)
    return e.module.add_method(method_flags, implementation, name, signature, 0)


def add_made_method(e: Emitter, method_flags: int, name: str, signature: bytes, implementation: int = 0) -> int:
    """A method without source, whose body is in `e.code`."""
    rva = e.module.add_body(e.code, e.code.finish(), e.module.locals_signature(e.locals))
    e.pdb.end_method(0)
    return e.module.add_method(method_flags, implementation, name, signature, rva)


def add_function(
    e: Emitter, function: FunctionSymbol, method_flags: int, implementation: int, name: str, signature: bytes
) -> int:
    """The function's scope has been entered."""
    e.span = function.span
    e.check_limit(len(function.parameters), MAX_PARAMETERS, "parameters in one function")
    if function.has_body():
        method = e.program.method(function)
        code = e.begin_body()
        if e.check_limit(len(method.locals), MAX_LOCALS, "locals in one function"):
            e.first_argument = 1 if function.receiver is None and not method_flags & flags.STATIC else 0
            instructions.translate(e, method)
        il = code.finish()
        is_kernel = not e.is_debug and code.has_nested_loops() and _is_predictable(e, method, _KERNEL_DEPTH)
        if is_kernel and not implementation:
            implementation = flags.AGGRESSIVE_OPTIMIZATION
        locals = e.module.locals_signature(e.locals)
        rva = e.module.add_body(code, il, locals, e.is_debug)
        token = e.module.add_method(method_flags, implementation, name, signature, rva)
        debugging.describe(e, method, token, len(il), locals)
    else:
        token = add_bodiless(e, method_flags, implementation, name, signature)
    _add_parameters(e, function, method_flags & flags.STATIC != 0)
    if e.scope.of_method:
        add_generics(e, token, e.scope.of_method)
    return token


def _is_predictable(e: Emitter, method: Method, depth: int) -> bool:
    """Whether a profile would tell the JIT nothing, since all that is called is small enough to be inlined anyway.

    Such nested loops are optimised at once. Otherwise they start unoptimised and are replaced in mid-loop, by code
    that may be several times slower.
    """
    for instruction in method.instructions:
        kind = instruction.op
        if isinstance(instruction, Call) and kind is Op.CALL:
            callee = instruction.function
            if callee.kind is not FunctionKind.INTRINSIC and not (depth > 0 and _is_small(e, callee, depth - 1)):
                return False
        elif kind is Op.CALL_VIRTUAL or kind is Op.CALL_CONSTRAINED or kind is Op.INVOKE or kind is Op.SHARED:
            return False
    return True


def _is_small(e: Emitter, function: FunctionSymbol, depth: int) -> bool:
    if not function.has_body() or function.generics:
        return False
    is_small = e.small_functions.get((function, depth))
    if is_small is None:
        method = e.program.method(function)
        is_small = len(method.instructions) <= _SMALL_METHOD and _is_predictable(e, method, depth)
        e.small_functions[function, depth] = is_small
    return is_small


def _add_parameters(e: Emitter, function: FunctionSymbol, is_static: bool) -> None:
    sequence = 0
    if is_static and function.receiver is not None:
        sequence = 1
        e.module.add_parameter(0, sequence, "self")
    is_public = function.visibility is Visibility.PUBLIC
    for parameter in function.parameters:
        sequence += 1
        if is_public and (parameter.has_default or parameter.is_gathering):
            _add_optional_parameter(e, parameter, sequence)
        else:
            e.module.add_parameter(flags.PARAMETER_OUT if parameter.is_by_reference else 0, sequence, parameter.name)


def _add_optional_parameter(e: Emitter, parameter: Variable, sequence: int) -> None:
    has_constant = parameter.has_default and (parameter.default is None or _is_constant_type(parameter.type))
    token = e.module.add_parameter(flags.PARAMETER_DEFAULT if has_constant else 0, sequence, parameter.name)
    if has_constant:
        set_constant(e, token, parameter.type, parameter.default)
    elif parameter.is_gathering:
        framework.add_attribute(e, token, framework.framework_type(e, "System.ParamArrayAttribute"), [], b"")


def _is_constant_type(type: Type) -> bool:
    return isinstance(type, Primitive) and (type.is_number or type is BOOL or type is CHAR or type is STRING)


def set_constant(e: Emitter, parent: int, type: Type, value: object) -> None:
    if value is None:
        e.module.set_constant(parent, sig.CLASS, bytes(4))
    elif isinstance(value, str):
        e.module.set_constant(parent, sig.STRING, value.encode("utf-16-le"))
    else:
        assert isinstance(type, Primitive)
        e.module.set_constant(parent, types.encode(e, I32 if type is CHAR else type), constant_data(type, [value]))


def constant_data(type: Primitive, values: list[object]) -> bytes:
    if type.is_float:
        letter = "f" if type.bits == 32 else "d"
    else:
        letter = {0: "B", 8: "B", 16: "H", 32: "I", 64: "Q"}[type.bits]
    return struct.pack(f"<{len(values)}{letter.lower() if type.is_signed else letter}", *values)


def add_generics(e: Emitter, owner: int, parameters: list[TypeParameter]) -> None:
    for number, parameter in enumerate(parameters):
        token = e.module.add_generic_parameter(owner, number, names.parameter_name(parameter))
        for bound in parameter.bounds:
            if not _is_display(bound):
                e.module.add_bound(token, types.type_token(e, bound))


def _is_display(bound: NamedType) -> bool:
    """Every type that has text meets this bound, which .NET cannot be told."""
    return known.DISPLAY.matches(bound)
