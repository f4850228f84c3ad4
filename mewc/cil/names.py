"""The metadata names of Mew's declarations.

A name depends on its declaration alone, because a program is compiled against a library's source and not its DLL.
`$` cannot stand in a Mew name, so it marks whatever had to be told apart.
"""

from __future__ import annotations

from typing import Final

from mewc.symbols.host import BUILT_IN_NAMES, host_name
from mewc.symbols.model import FieldSymbol, FunctionSymbol, Library, LibraryKind, TypeSymbol, Visibility
from mewc.symbols.types import VOID, ArrayType, FunctionType, NamedType, RefType, Type, TypeParameter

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


def delegate(type: FunctionType) -> tuple[str, tuple[Type, ...]]:
    """The .NET type that it is, and that one's arguments."""
    name, parts = ("System.Action", type.parameters) if type.result is VOID else ("System.Func", type.parts)
    return with_arity(name, len(parts)), parts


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


def documented(type: Type, of_type: list[TypeParameter], of_method: list[TypeParameter]) -> str:
    """As the C# standard's annex on documentation comments spells a parameter's type."""
    if isinstance(type, TypeParameter):
        return f"``{of_method.index(type)}" if type in of_method else f"`{of_type.index(type)}"
    parts = type.parts
    if isinstance(type, (ArrayType, RefType)):
        return documented(parts[0], of_type, of_method) + ("[]" if isinstance(type, ArrayType) else "@")
    if isinstance(type, FunctionType):
        name, parts = delegate(type)
    elif not isinstance(type, NamedType):
        return BUILT_IN_NAMES.get(type, f"{RUNTIME_NAMESPACE}.Char")
    elif type.symbol.is_tuple:
        name = with_arity("System.ValueTuple", len(parts))
    else:
        name = host_name(type) or f"{type.symbol.namespace}.{type_name(type.symbol)}"
    arguments = [documented(part, of_type, of_method) for part in parts]
    levels: list[str] = []
    for level in name.lstrip(".").split("/"):  # A nested type's arguments come after those of the types around it.
        plain, _, arity = level.partition("`")
        count = int(arity) if arity.isdigit() else 0
        levels.append(f"{plain}{{{','.join(arguments[:count])}}}" if count else plain)
        arguments = arguments[count:]
    return ".".join(levels)
