"""Which modifiers and attributes a declaration may have, and what they say."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.lookup as lookup
import mewc.syntax.declarations as syntax
from mewc.symbols.model import Attribute, Library, LibraryKind, TypeSymbol, Visibility

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

VISIBILITIES: Final = syntax.PUB | syntax.INTERNAL
_ARGUMENT_COUNTS: Final = {"struct": 0, "noreturn": 0, "test": 0, "ffi": 1, "host": 1}
_FOR_FUNCTIONS: Final = ["noreturn", "test", "ffi", "host"]


def visibility(declaration: syntax.Declaration) -> Visibility:
    if declaration.modifiers & syntax.PUB:
        return Visibility.PUBLIC
    return Visibility.INTERNAL if declaration.modifiers & syntax.INTERNAL else Visibility.PRIVATE


def attribute(declaration: syntax.Declaration, name: str) -> syntax.Attribute | None:
    for written in declaration.attributes:
        if written.name == name:
            return written
    return None


def has_attribute(declaration: syntax.Declaration, name: str) -> bool:
    return attribute(declaration, name) is not None


def may_be_dotnet(written: syntax.Attribute) -> bool:
    """Mew's own are in lower case."""
    return written.name[:1].isupper()


def kept_attributes(declaration: syntax.Declaration) -> list[Attribute]:
    return [Attribute(kept.name, [argument.value for argument in kept.texts]) for kept in declaration.attributes]


def check_plain(world: World, declaration: syntax.Declaration, allowed: int, what: str) -> None:
    """For a declaration that takes none of Mew's attributes."""
    check_modifiers(world, declaration, allowed, what, codes.MISPLACED_MODIFIER)
    check_attributes(world, declaration, [], what)


def check_type(world: World, symbol: TypeSymbol, declaration: syntax.Declaration) -> None:
    what = "a union" if symbol.is_union else "an interface" if symbol.is_interface else "a type"
    check_modifiers(world, declaration, VISIBILITIES, what, codes.MISPLACED_MODIFIER)
    if symbol.library.kind is LibraryKind.RUNTIME:
        symbol.attributes = kept_attributes(declaration)
    elif declaration.attributes:
        check_attributes(world, declaration, [] if symbol.is_union or symbol.is_interface else ["struct"], what)


def keeps_attributes(library: Library, declaration: syntax.Declaration) -> bool:
    """Of the runtime library's attributes, `std` has the two that advise the JIT."""
    is_advised = has_attribute(declaration, "inline") or has_attribute(declaration, "apart")
    return library.kind is LibraryKind.RUNTIME or (library.kind is LibraryKind.STD and is_advised)


def check_function_attributes(world: World, library: Library, declaration: syntax.Declaration) -> None:
    is_intrinsic = library.kind is LibraryKind.STD and has_attribute(declaration, "intrinsic")
    if not keeps_attributes(library, declaration) and not is_intrinsic:
        check_attributes(world, declaration, _FOR_FUNCTIONS, "a function")


def check_modifiers(world: World, declaration: syntax.Declaration, allowed: int, what: str, code: int) -> None:
    if declaration.modifiers & ~allowed:
        for modifier in declaration.written_modifiers:
            if not modifier.flag & allowed:
                name = syntax.MODIFIER_NAMES[modifier.flag]
                world.diagnostics.error(code, modifier.span, f"`{name}` cannot be used on {what}", "Remove it.")


def check_attributes(world: World, declaration: syntax.Declaration, allowed: list[str], what: str) -> None:
    for written in declaration.attributes:
        name = written.name
        hint = ""
        if may_be_dotnet(written):
            if declaration not in world.attributed[-1:]:
                world.attributed.append(declaration)
            continue
        if name not in _ARGUMENT_COUNTS:
            title = f"There is no attribute `{name}`"
            hint = lookup.suggest(name, list(_ARGUMENT_COUNTS)) or f"The attributes are {', '.join(_ARGUMENT_COUNTS)}."
        elif name not in allowed:
            title = f"`[{name}]` cannot be used on {what}"
        elif attribute(declaration, name) is not written:
            title = f"`[{name}]` is given twice"
        elif not len(written.arguments) == len(written.texts) == _ARGUMENT_COUNTS[name]:
            title = f"`[{name}]` takes " + ("one string" if _ARGUMENT_COUNTS[name] else "no arguments")
        else:
            continue
        if name:
            world.diagnostics.error(codes.BAD_ATTRIBUTE, written.span, title, hint)
