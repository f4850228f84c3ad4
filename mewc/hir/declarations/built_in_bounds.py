"""Which types meet `Number`, `Equatable` and `Comparable` by what they are, without an `impl`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import mewc.hir.declarations.bounds as bounds
from mewc.symbols import known
from mewc.symbols.host import host_name, is_host
from mewc.symbols.model import TypeSymbol, is_enum
from mewc.symbols.types import BOOL, CHAR, STRING, UNIT, ArrayType, NamedType, Primitive, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

COMPARE_ELEMENTS: Final = 'Compare the elements, or in a test the text: `$"{items}" == "[1, 2]"`.'


def is_number(type: Type) -> bool:
    if isinstance(type, TypeParameter):
        return any([known.NUMBER.matches(bound) for bound in type.bounds])
    return isinstance(type, Primitive) and type.is_number


def is_laid_out_as_number(type: Type) -> bool:
    """In a hole, C#'s other numbers count too."""
    return is_number(type) or host_name(type) in ("System.Decimal", "System.IntPtr", "System.UIntPtr")


def is_ordered(world: World, type: Type) -> bool:
    """Whether it meets `Comparable` of itself."""
    if type is STRING or type is CHAR or type.has_error or is_number(type):
        return True
    if isinstance(type, NamedType) and type.symbol.is_tuple:
        return all([is_ordered(world, part) for part in type.arguments])
    if is_host(type):
        return host_order(world, type) is not None
    return any(
        [known.COMPARABLE.matches(each) and each.arguments[0] is type for each in bounds.interfaces(world, type)]
    )


def host_order(world: World, type: Type) -> NamedType | None:
    """The `IComparable` of itself through which a .NET type meets the bound. Tuples that Mew lacks do not."""
    if is_host(type) and not host_name(type).startswith("System.ValueTuple"):
        for interface in bounds.interfaces(world, type):
            if host_name(interface) == "System.IComparable`1" and interface.arguments[0] is type:
                return interface
    return None


def incomparable_part(type: Type) -> Type | None:
    """The type itself, or one among the parts of a union or struct, that `==` cannot compare."""
    return _find_incomparable(type, None, set())


def _find_incomparable(type: Type, within: TypeSymbol | None, seen: set[TypeSymbol]) -> Type | None:
    # Each declaration is looked at once, with its parameters taken as comparable, and the arguments at each use.
    if is_number(type) or type is BOOL or type is CHAR or type is STRING or type is UNIT or type.has_error:
        return None
    if isinstance(type, TypeParameter):
        return None if within is not None or any([known.EQUATABLE.matches(bound) for bound in type.bounds]) else type
    if is_enum(type):
        return None
    if not isinstance(type, NamedType) or type.is_nullable or type.symbol.host is not None:
        return type
    symbol = type.symbol
    for parameter, argument in zip(symbol.type_parameters, type.arguments, strict=True):
        found = _find_incomparable(argument, within, seen) if _holds(symbol, parameter) else None
        if found is not None:
            return found
    if symbol not in seen:
        seen.add(symbol)
        for part in symbol.part_types():
            found = _find_incomparable(part, symbol, seen)
            if found is not None:
                return found
    return None


def _holds(symbol: TypeSymbol, parameter: TypeParameter) -> bool:
    """Not so for the `T` of an `Id<T>` that is only a number."""
    return any([part.is_open and part.substitute([parameter], (UNIT,)) is not part for part in symbol.part_types()])


def is_array_or_list(type: Type) -> bool:
    return isinstance(type, ArrayType) or known.LIST.matches(type)
