"""Adds the methods that are written in Mew: their rows, bodies, parameters and debug information."""

from __future__ import annotations

from typing import Final

import mewc.cil.debugging as debugging
import mewc.cil.ecma.flags as flags
import mewc.cil.framework as framework
import mewc.cil.instructions as instructions
import mewc.cil.sharing as sharing
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.lir.model import SMALL_METHOD, Call, Method, Op
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.types import BOOL, CHAR, STRING, Primitive, Type

MAX_LOCALS: Final = 65_000
_KERNEL_DEPTH: Final = 2  # Of the calls below nested loops.


def add_function(
    e: Emitter, function: FunctionSymbol, method_flags: int, implementation: int, name: str, signature: bytes
) -> int:
    """The function's scope has been entered."""
    e.span = function.span
    e.check_limit(len(function.parameters), writing.MAX_PARAMETERS, "parameters in one function")
    if function.has_body():
        method = e.program.specialized(function)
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
        token = writing.add_bodiless(e, method_flags, implementation, name, signature)
    _add_parameters(e, function, method_flags & flags.STATIC != 0)
    if e.scope.of_method:
        writing.add_generics(e, token, e.scope.of_method)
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
            if callee.kind is FunctionKind.HOST:
                if sharing.may_print(callee) or (callee.receiver is not None and callee.receiver.type.is_nullable):
                    return False
            elif callee.kind is not FunctionKind.INTRINSIC and not (depth > 0 and _is_small(e, callee, depth - 1)):
                return False
        elif kind is Op.CALL_VIRTUAL or kind is Op.CALL_CONSTRAINED or kind is Op.INVOKE or kind is Op.SHARED:
            return False
    return True


def _is_small(e: Emitter, function: FunctionSymbol, depth: int) -> bool:
    if not function.has_body() or function.generics or function.kind is FunctionKind.COPY:
        return False
    is_small = e.small_functions.get((function, depth))
    if is_small is None:
        method = e.program.method(function)
        is_small = len(method.instructions) <= SMALL_METHOD and _is_predictable(e, method, depth)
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
        writing.set_constant(e, token, parameter.type, parameter.default)
    elif parameter.is_gathering:
        framework.add_attribute(e, token, framework.framework_type(e, "System.ParamArrayAttribute"), [], b"")


def _is_constant_type(type: Type) -> bool:
    return isinstance(type, Primitive) and (type.is_number or type is BOOL or type is CHAR or type is STRING)
