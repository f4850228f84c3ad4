"""`external` functions: intrinsics, `[host]` bindings to .NET methods and `[ffi]` bindings to C."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.modifiers as modifiers
import mewc.syntax.declarations as syntax
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library, LibraryKind
from mewc.symbols.types import BOOL, STRING, VOID, ArrayType, Primitive, Type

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
        _check_c_signature(world, function, declaration)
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
        from mewc.interop.lookup import bind

        mismatch = bind(world.host, function, path)
        if mismatch:
            title = f"No .NET method `{path}` has this signature"
            world.diagnostics.error(codes.HOST_MISMATCH, host.texts[0].span, title, mismatch)


def _has_error(function: FunctionSymbol) -> bool:
    return function.result.has_error or any([parameter.type.has_error for parameter in function.parameters])


def _is_c_name(name: str) -> bool:
    return name != "" and "\0" not in name


def _is_number(type: Type) -> bool:
    return type.has_error or (isinstance(type, Primitive) and type.is_number)


def _check_c_signature(world: World, function: FunctionSymbol, declaration: syntax.FunctionDeclaration) -> None:
    for parameter, written in zip(function.parameters, declaration.parameters, strict=True):
        type = parameter.type
        if not (type is BOOL or type is STRING or _is_number(type.element if isinstance(type, ArrayType) else type)):
            hint = "C can take numbers, `bool`, `string` and arrays of numbers."
            world.diagnostics.error(codes.NOT_A_C_TYPE, written.type.span, f"`{type}` cannot be passed to C", hint)
    result = function.result
    if declaration.result is not None and not (result is VOID or result is BOOL or _is_number(result)):
        hint = "C can return a number or a `bool`. For text, pass a `u8[]` that it writes into."
        world.diagnostics.error(codes.NOT_A_C_TYPE, declaration.result.span, f"C cannot return `{result}`", hint)
