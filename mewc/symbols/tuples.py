"""Tuples: generic structs of `std`, made when first needed, whose fields are named `0`, `1` and so on.

On .NET they are `System.ValueTuple`s, so they have no methods and implement no interface.
"""

from __future__ import annotations

from typing import Final

from mewc.symbols.model import FieldSymbol, Library, LibraryKind, TypeKind, TypeSymbol, Visibility
from mewc.symbols.types import NamedType, Type, TypeParameter

_NO_PARTS: Final[tuple[Type, ...]] = ()


def tuple_type(user: Library, parts: tuple[Type, ...]) -> NamedType:
    """`user` is the library whose code names the type."""
    home = user
    for library in user.references:
        if library.kind is LibraryKind.STD:
            home = library
    symbol = home.tuples.get(len(parts))
    if symbol is None:
        symbol = home.tuples[len(parts)] = _declare(home, len(parts))
    return symbol.instantiate(parts)


def tuple_parts(type: Type | None) -> tuple[Type, ...]:
    """Empty for any other type."""
    return type.arguments if isinstance(type, NamedType) and type.symbol.is_tuple else _NO_PARTS


def _declare(library: Library, count: int) -> TypeSymbol:
    symbol = TypeSymbol(f"Tuple{count}", 0, library, Visibility.PUBLIC, TypeKind.STRUCT)
    symbol.namespace = "std"
    symbol.is_tuple = True
    symbol.type_parameters = [TypeParameter("ABCDEFG"[index], 0) for index in range(count)]
    for index in range(count):
        field = FieldSymbol(str(index), 0, library, Visibility.PUBLIC)
        field.owner = symbol.own_type()
        field.type = symbol.type_parameters[index]
        field.index = index
        symbol.fields.append(field)
        symbol.members[field.name] = [field]
    return symbol
