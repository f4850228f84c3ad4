"""How a symbol that stands for something in .NET or C is found there.

A .NET type's base types and interfaces are its symbol's `conformances`, as a Mew type's interfaces are.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Final, final

import mewc.symbols.types as mew
from mewc.symbols.types import VOID, FunctionType, NamedType, Primitive, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.symbols.model import FunctionSymbol, TypeSymbol

# The built-in types that are .NET's own: the code of each in a signature, and its name.
ELEMENT_TYPES: Final[dict[Type, tuple[int, str]]] = {
    mew.VOID: (0x01, "System.Void"),
    mew.BOOL: (0x02, "System.Boolean"),
    mew.I8: (0x04, "System.SByte"),
    mew.U8: (0x05, "System.Byte"),
    mew.I16: (0x06, "System.Int16"),
    mew.U16: (0x07, "System.UInt16"),
    mew.I32: (0x08, "System.Int32"),
    mew.U32: (0x09, "System.UInt32"),
    mew.I64: (0x0A, "System.Int64"),
    mew.U64: (0x0B, "System.UInt64"),
    mew.F32: (0x0C, "System.Single"),
    mew.F64: (0x0D, "System.Double"),
    mew.STRING: (0x0E, "System.String"),
    mew.ANY: (0x1C, "System.Object"),
}
BUILT_IN_NAMES: Final = {type: name for type, (_, name) in ELEMENT_TYPES.items()} | {mew.UNIT: "System.ValueTuple"}


@final
class HostType:
    def __init__(self, assembly: str, namespace: str, name: str) -> None:
        self.assembly = assembly  # A public facade such as System.Runtime, or a referenced DLL's name.
        self.namespace = namespace
        self.name = name  # As in metadata, after those of the types around it: List`1/Enumerator.
        self.full_name = f"{namespace}.{name}"
        self.version: tuple[int, ...] = (0, 0, 0, 0)
        self.public_key_token = b""
        self.path = ""  # Of a referenced DLL.
        self.underlying: Primitive | None = None  # The integer type of an enum, or of System.Char.
        self.is_stack_only = False  # A `ref struct`.
        self.is_delegate = False
        self.held: list[Type] = []  # The type parameters whose values a struct contains.
        self.signature: FunctionType | None = None  # A delegate's, once a lambda has been given its type.
        self.obstacle = ""  # Not empty if it only stands, in a signature, for something that Mew lacks.


def is_host(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.host is not None


def uses_host(type: Type) -> bool:
    """Whether it is a .NET type, or a type parameter with one for a bound."""
    if isinstance(type, TypeParameter):
        return any([is_host(bound) for bound in type.bounds])
    return is_host(type)


def host_name(type: Type) -> str:
    """The full name of a .NET type's definition. Empty for any other type."""
    host = type.symbol.host if isinstance(type, NamedType) else None
    return "" if host is None else host.full_name


def is_stack_only(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.host is not None and type.symbol.host.is_stack_only


def is_delegate(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.host is not None and type.symbol.host.is_delegate


def lambda_signature(type: Type) -> Type:
    """The function type of a lambda whose own type is that, or a .NET delegate."""
    if isinstance(type, NamedType) and type.symbol.host is not None and type.symbol.host.signature is not None:
        return type.specialize(type.symbol.host.signature)
    return type


class HostAccess(Enum):
    CALL = auto()
    CONSTRUCT = auto()  # The symbol is a static `new` whose result is the type.
    ZERO = auto()  # A struct's zeroing constructor.
    READ_FIELD = auto()
    WRITE_FIELD = auto()  # A volatile one. Any other that can be written is a place.
    FIELD_ADDRESS = auto()  # Of a static field.
    WRAP = auto()  # Makes a delegate that calls a function value.
    NARROW = auto()  # From `char` to a UTF-16 unit. It fails above U+FFFF.


class Passing(Enum):
    """Its value is the word before an argument."""

    VALUE = ""
    OUT = "out"
    REF = "ref"
    IN = "in"  # `ref readonly` too.


@final
class HostParameter:
    def __init__(self, passing: Passing, default: list[Any], marks: dict[str, list[Any]]) -> None:
        self.passing = passing
        self.default = default  # A constant's type and value, if there is one.
        self.marks = marks


@final
class HostMember:
    """It is static if the symbol has no receiver. `marks` are its attributes, as `interop/records.py` has them."""

    def __init__(self, declarer: TypeSymbol, name: str, access: HostAccess) -> None:
        assert declarer.host is not None
        self.declarer = declarer
        self.declaring_type: HostType = declarer.host
        self.name = name
        self.access = access
        self.marks: dict[str, list[Any]] = {}
        self.parameters: list[HostParameter] = []
        self.overridden: FunctionSymbol | None = None
        self.is_abstract = False
        self.is_virtual = False  # If it is static too, the symbol's generics have the implementer after the owner's.
        self.obstacle = ""  # Why Mew cannot use it.
        # Its signature in metadata. A `ref readonly` result is a RefType here, and a plain value to the symbol.
        self.type_parameters: list[TypeParameter] = []
        self.result: Type = VOID
        self.parameter_types: list[Type] = []
        self.modifiers: list[tuple[int, bool, HostType]] = []  # Position (0 for the result), is required, type.

    def has_modifier(self, name: str) -> bool:
        return any([position == 0 and type.name == name for position, _, type in self.modifiers])


@final
class AttributeValue:
    """A constant, a list of these for an array, or another of these for a boxed value."""

    def __init__(self, type: Type, value: object) -> None:
        self.type = type
        self.value = value


@final
class HostAttribute:
    def __init__(self, constructor: FunctionSymbol) -> None:
        self.constructor = constructor
        self.arguments: list[AttributeValue] = []
        self.settings: list[tuple[str, bool, AttributeValue]] = []  # A member's name, whether it is a field, its value.


def passing_of(function: FunctionSymbol, index: int) -> Passing:
    if function.host is not None and index < len(function.host.parameters):
        return function.host.parameters[index].passing
    return Passing.OUT if function.parameters[index].is_by_reference else Passing.VALUE


@final
class ForeignFunction:
    def __init__(self, library: str, symbol: str, variadic_count: int = 0) -> None:
        self.library = library
        self.symbol = symbol
        self.variadic_count = variadic_count  # How many of the last parameters stand for C's `...`.
