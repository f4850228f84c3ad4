"""The metadata names of Mew's declarations.

A name depends on its declaration alone, because a program is compiled against a library's source and not its DLL.
`$` cannot stand in a Mew name, so it marks whatever had to be told apart.
"""

from __future__ import annotations

from typing import Final

from mewc.symbols.model import FieldSymbol, FunctionSymbol, Library, LibraryKind, TypeSymbol, Visibility
from mewc.symbols.types import NamedType, TypeParameter

RUNTIME_ASSEMBLY: Final = "Mew.Runtime"
RUNTIME_NAMESPACE: Final = "Mew"
FUNCTIONS: Final = "Functions"
CONSTRUCTOR: Final = ".ctor"
SHARED_FIELD: Final = "Instance"
_EXTENSIONS: Final = "Extensions"


def assembly_name(library: Library) -> str:
    if library.kind is LibraryKind.STD:
        return "Mew.Std"
    return RUNTIME_ASSEMBLY if library.kind is LibraryKind.RUNTIME else library.name


def type_name(symbol: TypeSymbol) -> str:
    name = symbol.name
    if symbol.discriminator or name == FUNCTIONS or name.endswith(_EXTENSIONS):
        name = f"{name}${symbol.discriminator}"
    return with_arity(name, len(symbol.type_parameters))


def case_name(symbol: TypeSymbol) -> str:
    """The class of a union's case is nested in the union's, beside the method of the case's name that makes one."""
    return symbol.name.rpartition("$")[2] + "_case"


def with_arity(name: str, generic_count: int) -> str:
    return f"{name}`{generic_count}" if generic_count else name


def parameter_name(parameter: TypeParameter) -> str:
    """The runtime library spells types from these, so an associated type says that it is one."""
    return parameter.name + "=" if parameter.is_associated else parameter.name


def container_name(function: FunctionSymbol) -> str:
    """The static class, in the function's namespace, of a function that is in no type."""
    owner = function.owner
    if owner is None:
        return FUNCTIONS + "$" if function.visibility is Visibility.PRIVATE else FUNCTIONS
    if not isinstance(owner, NamedType):
        return str(owner).capitalize() + _EXTENSIONS
    symbol = owner.symbol
    name = f"{symbol.name}${symbol.discriminator}" if symbol.discriminator else symbol.name
    if function.receiver is None and symbol.namespace != function.namespace:
        # No receiver's type is there to tell two owners of one name apart.
        name = f"{symbol.namespace.replace('.', '_')}_{name}"
    return name + _EXTENSIONS


def method_name(function: FunctionSymbol) -> str:
    name = function.name
    owner = function.owner
    if owner is None:
        is_ambiguous = function.discriminator != 0 and function.visibility is Visibility.PRIVATE
        return f"{name}${function.discriminator}" if is_ambiguous else name
    if isinstance(function.accessor_of, FieldSymbol):
        return name + "$field"
    if function.accessor_of is None and (name.startswith("get_") or name.startswith("set_")):
        if isinstance(owner, NamedType) and any([known.name == name[4:] for known in owner.symbol.properties]):
            return name + "$method"
    elif function.is_extension and function.accessor_of is not None:
        return name + "$property"
    return name
