"""Adds the methods that are written in Mew: their rows, bodies, parameters and debug information."""

from __future__ import annotations

from typing import Final

import mewc.cil.attributes as attributes
import mewc.cil.debugging as debugging
import mewc.cil.ecma.flags as flags
import mewc.cil.framework as framework
import mewc.cil.instructions as instructions
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.cil.tiering import is_optimized_at_once
from mewc.symbols.model import FunctionSymbol, Visibility
from mewc.symbols.types import NamedType, Type, is_joinable

MAX_LOCALS: Final = 65_000


def add_function(e: Emitter, function: FunctionSymbol, method_flags: int, name: str, signature: bytes) -> int:
    """The function's scope has been entered."""
    owner = function.owner
    e.span = owner.symbol.span if not function.span and isinstance(owner, NamedType) else function.span  # If derived.
    e.check_limit(len(function.parameters), writing.MAX_PARAMETERS, "parameters in one function")
    if function.has_body():
        method = e.program.dotnet_method(function)
        code = e.begin_body()
        if e.check_limit(len(method.locals), MAX_LOCALS, "locals in one function"):
            e.first_argument = 1 if function.receiver is None and not method_flags & flags.STATIC else 0
            instructions.translate(e, method)
        il = code.finish()
        implementation = attributes.inlining(function) if function.attributes else 0
        if not implementation and is_optimized_at_once(e, method):
            implementation = flags.AGGRESSIVE_OPTIMIZATION
        locals = e.module.locals_signature(e.locals)
        rva = e.module.add_body(code, il, locals, e.is_debug)
        token = e.module.add_method(method_flags, implementation, name, signature, rva)
        debugging.describe(e, method, token, len(il), locals)
    else:
        token = writing.add_bodiless(e, method_flags, 0, name, signature)
    add_parameters(e, function, method_flags & flags.STATIC != 0)
    if e.scope.of_method:
        writing.add_generics(e, token, e.scope.of_method)
    return token


def add_parameters(e: Emitter, function: FunctionSymbol, is_static: bool) -> None:
    sequence = 0
    if is_static and function.receiver is not None:
        sequence = 1
        e.module.add_parameter(0, sequence, "self")
    is_public = function.visibility is Visibility.PUBLIC
    for parameter in function.parameters:
        sequence += 1
        if is_public and parameter.has_default:
            add_optional_parameter(e, sequence, parameter.name, parameter.type, parameter.default)
            continue
        token = e.module.add_parameter(
            flags.PARAMETER_OUT if parameter.is_by_reference else 0, sequence, parameter.name
        )
        if is_public and parameter.is_gathering:
            framework.mark(e, token, "System.ParamArray")


def add_optional_parameter(e: Emitter, sequence: int, name: str, type: Type, default: object) -> None:
    """.NET has no constant for a union's case, so that default stays Mew's own."""
    has_constant = default is None or is_joinable(type)
    token = e.module.add_parameter(flags.PARAMETER_DEFAULT if has_constant else 0, sequence, name)
    if has_constant:
        writing.set_constant(e, token, type, default)
