"""Turns calls and function values into Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.mir.nodes as mir
from mewc.diagnostics.model import InternalError
from mewc.executor.types import is_boxed, takes_address
from mewc.symbols.conformance import find_method
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import RefType, Type

if TYPE_CHECKING:
    from mewc.executor.expressions import Translator


def call(translator: Translator, node: mir.Call) -> str:
    function = node.function
    types = tuple(translator.exact(type) for type in node.type_arguments)
    if function.receiver is None:
        arguments = translator.values(node.arguments)
        return translator.source.now(node.span, f"{translator.machine.instance(function, types)}({arguments})")
    given = translator.atom(node.arguments[0])
    rest = translator.values(node.arguments[1:])
    type = translator.exact(node.arguments[0].type)
    address, receiver = f"([{given}],0)", given
    if isinstance(type, RefType):
        type = type.target
        address, receiver = given, f"{given}[0][{given}[1]]"
    if type.is_nullable and node.check is not mir.Check.NONE:
        translator.check_null(node.span, node.check, receiver)

    def direct(target: FunctionSymbol, target_types: tuple[Type, ...]) -> str:
        name = translator.machine.instance(target, target_types)
        return f"{name}({address if takes_address(target) else receiver},{rest})"

    if function.kind is not FunctionKind.REQUIRED and function.kind is not FunctionKind.SUPPLIED:
        return translator.source.now(node.span, direct(function, types))
    if is_boxed(type):
        table = translator.machine.types.dispatcher(function, types)
        target = translator.source.now(node.span, f"{table}[{receiver}[0]]")
        otherwise = translator.impossible() if function.kind is FunctionKind.REQUIRED else direct(function, types)
        return translator.source.now(node.span, f"{target}({receiver},{rest}) if {target} else {otherwise}")
    found = find_method(type, function, types)
    if found is None and function.kind is FunctionKind.REQUIRED:
        raise InternalError(f"'{type}' lacks {function.full_name()}")
    return translator.source.now(node.span, direct(*(found or (function, types))))


def invoke(translator: Translator, node: mir.Invoke) -> str:
    callee = translator.atom(node.callee)
    arguments = translator.values(node.arguments)
    translator.check_null(node.span, node.check, callee)
    return translator.source.now(node.span, f"{callee}({arguments})")


def closure(translator: Translator, node: mir.Closure) -> str:
    captured = [
        f"v{local.index}" if capture.is_shared else translator.value(mir.Read(node.span, local))
        for local, capture in zip(node.captured, node.function.captures, strict=True)
    ]
    maker = translator.machine.closure_maker(node.function, translator.host, translator.arguments)
    return translator.source.now(node.span, f"{maker}({','.join(captured)})")
