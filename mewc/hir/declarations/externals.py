"""`external` functions: intrinsics, `[host]` bindings to .NET methods and `[ffi]` bindings to C."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.modifiers as modifiers
import mewc.syntax.declarations as syntax
from mewc.hir.declarations.agenda import CHECKS
from mewc.symbols import c_types
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library, LibraryKind, Variable
from mewc.symbols.types import ANY, FunctionType

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def kind_of(library: Library, declaration: syntax.FunctionDeclaration) -> FunctionKind:
    if modifiers.has_attribute(declaration, "ffi"):
        return FunctionKind.FOREIGN
    is_ours = library.kind is LibraryKind.RUNTIME or library.kind is LibraryKind.STD
    return FunctionKind.INTRINSIC if is_ours else FunctionKind.HOST


def declare(world: World, function: FunctionSymbol, declaration: syntax.FunctionDeclaration) -> None:
    if function.kind is FunctionKind.INTRINSIC:
        return
    ffi = modifiers.attribute(declaration, "ffi")
    host = modifiers.attribute(declaration, "host")
    if not declaration.modifiers & syntax.STATIC:
        title = f"`{function.name}` is `external`, so it must be `static`"
        world.diagnostics.error(codes.EXTERNAL_NOT_STATIC, function.span, title, "Write `static external fn`.")
    elif function.generics:
        code = codes.HOST_MISMATCH if ffi is None else codes.NOT_A_C_TYPE
        world.diagnostics.error(code, function.span, "An `external` function cannot be generic")
    elif ffi is not None:
        symbol = host.texts[0].value if host is not None and host.texts else function.name
        function.foreign = ForeignFunction(ffi.texts[0].value if ffi.texts else "", symbol)
        world.agenda.add(CHECKS, partial(_check_c_signature, world, function, declaration))
        for binding in [ffi, host]:
            if binding is not None and binding.texts and not _is_c_name(binding.texts[0].value):
                title = f"`[{binding.name}]` needs a name that is not empty and has no NUL character"
                world.diagnostics.error(codes.BAD_ATTRIBUTE, binding.span, title)
    elif host is None:
        if not declaration.attributes or modifiers.has_attribute(declaration, "noreturn"):
            title = f"Nothing says where to find the `external` function `{function.name}`"
            hint = 'Add `[ffi("library")]` for C, or `[host("System.Type.Method")]` for .NET.'
            world.diagnostics.error(codes.BAD_ATTRIBUTE, function.span, title, hint)
    elif world.is_dotnet and host.texts and not _has_error(function):  # Another target reports each call.
        path = host.texts[0].value.removeprefix("global::")
        from mewc.interop.externals import bind

        mismatch = bind(world.host, function, path)
        if mismatch:
            title = f"No .NET method `{path}` has this signature"
            world.diagnostics.error(codes.HOST_MISMATCH, host.texts[0].span, title, mismatch)


def _has_error(function: FunctionSymbol) -> bool:
    return function.result.has_error or any([parameter.type.has_error for parameter in function.parameters])


def _is_c_name(name: str) -> bool:
    return name != "" and "\0" not in name


def _objection(parameter: Variable) -> str:
    """A hint, if C cannot take it."""
    type = parameter.type
    if parameter.is_gathering:
        return "" if type is ANY.array() or type.has_error else "C's `...` is written `...any`."
    if parameter.is_by_reference:
        return "" if c_types.is_value(type) else "C can write to a number, a `bool`, a `Pointer` or a struct of them."
    if c_types.is_data(type) or c_types.is_callback(type):
        return ""
    if isinstance(type, FunctionType):
        return "A callback takes and gives numbers, `bool`, `string`, `Pointer` and structs without references."
    return "C can take numbers, `bool`, `string`, `Pointer`, structs without references, arrays and functions."


def _check_c_signature(world: World, function: FunctionSymbol, declaration: syntax.FunctionDeclaration) -> None:
    """Waits for the fields of structs."""
    foreign, parameters = function.foreign, function.parameters
    if foreign is not None and foreign.library == "c" and foreign.symbol in c_types.VARIADIC:
        # Some systems pass the rest in another way, even where the declaration lists them.
        foreign.variadic_count = max(0, len(parameters) - c_types.VARIADIC[foreign.symbol])
    for parameter, written in zip(function.parameters, declaration.parameters, strict=True):
        if hint := _objection(parameter):
            title = f"`{parameter.type}` cannot be passed to C"
            world.diagnostics.error(codes.NOT_A_C_TYPE, written.type.span, title, hint)
    result, named = function.result, declaration.result
    if named is not None and not c_types.is_result(result):
        hint = "C can return a number, a `bool`, a `string`, a `Pointer` or a struct without references."
        world.diagnostics.error(codes.NOT_A_C_TYPE, named.span, f"C cannot return `{result}`", hint)
