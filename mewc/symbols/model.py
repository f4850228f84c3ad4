"""Symbols: one object for each thing that is declared. They belong to one compilation, and know nothing of syntax.

A constant's value is a Python object, read by its type: an int for integers, `char` and .NET enums; a float (already
rounded, for `f32`); a bool; a str; and None for `null` and for `()`.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, final

from mewc.symbols.types import ERROR, VOID, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.symbols.host import ForeignFunction, HostAttribute, HostMember, HostType


class Visibility(Enum):
    PRIVATE = auto()
    INTERNAL = auto()
    PUBLIC = auto()


class LibraryKind(Enum):
    PROGRAM = auto()
    LIBRARY = auto()
    STD = auto()
    RUNTIME = auto()  # The .NET runtime library. It does not see `std`.
    HOST = auto()  # Stands for all imported .NET assemblies.


class TypeKind(Enum):
    CLASS = auto()
    STRUCT = auto()
    UNION = auto()
    INTERFACE = auto()
    ENUM = auto()  # Imported from .NET.


class FunctionKind(Enum):
    PLAIN = auto()
    ENTRY = auto()  # The top-level statements. Returns `i32`.
    LAMBDA = auto()
    COPY = auto()  # Of a generic function, for closed types. Only LIR has these.
    REQUIRED = auto()  # An interface's bare signature. A call to it is dispatched on the receiver.
    SUPPLIED = auto()  # From `impl Interface`. A call to it reaches the receiver's replacement, if it has one.
    INTRINSIC = auto()  # Each target supplies it by name; in the runtime library, as its attributes say.
    HOST = auto()
    FOREIGN = auto()
    VECTOR = auto()  # See `vectors.py`. Only code for .NET calls these.


@final
class Library:
    """A unit of compilation, which becomes one assembly. The lists of a lazily declared one hold what was needed."""

    def __init__(self, name: str, kind: LibraryKind) -> None:
        self.name = name
        self.kind = kind
        self.version = ""  # From `#version`.
        self.references: list[Library] = []  # All that it can see, indirect ones and `std` included.
        self.file_ids: list[int] = []
        self.types: list[TypeSymbol] = []
        self.functions: list[FunctionSymbol] = []  # Methods, accessors and the entry too, but no lambdas.
        self.constants: list[ConstantSymbol] = []
        self.entry: FunctionSymbol | None = None
        self.tuples: dict[int, TypeSymbol] = {}  # In `std`, by their number of parts. See `tuples.py`.

    def uses_libraries(self) -> bool:
        """Other than `std`. Their generic code may hand this one's types to .NET."""
        return any([each.kind is LibraryKind.LIBRARY for each in self.references])


@final
class Attribute:
    def __init__(self, name: str, arguments: list[str]) -> None:
        self.name = name
        self.arguments = arguments


class Symbol:
    def __init__(self, name: str, span: int) -> None:
        self.name = name
        self.span = span  # Of the name, where it is declared.


@final
class Namespace(Symbol):
    def __init__(self, name: str, parent: Namespace | None) -> None:
        super().__init__(name, 0)
        self.parent = parent
        self.full_name: str = f"{parent.full_name}.{name}" if parent is not None and parent.full_name else name
        self.children: dict[str, Namespace] = {}
        self.members: dict[str, list[Declared]] = {}
        self.libraries: list[Library] = []  # Those with a file in it or below it.


@final
class Variable(Symbol):
    """A local, a parameter or `self`."""

    def __init__(self, name: str, span: int, type: Type, is_mutable: bool) -> None:
        super().__init__(name, span)
        self.type = type
        self.is_mutable = is_mutable
        self.scope = 0  # The span in which a local can be named.
        self.is_parameter = False
        self.is_by_reference = False  # An `out` parameter, or the `self` of a struct's or a supplied member.
        self.is_gathering = False  # Its type is then the array.
        self.has_default = False
        self.default: object = None
        self.is_captured = False
        self.is_changed_in_place = False  # Holds a struct or a type parameter's value on which a method is called.


class Declared(Symbol):
    """A top-level declaration or a member."""

    def __init__(self, name: str, span: int, library: Library, visibility: Visibility) -> None:
        super().__init__(name, span)
        self.library = library
        self.visibility = visibility
        self.namespace = ""
        self.owner: Type | None = None  # The type that a member belongs to, over that type's own parameters.
        self.is_conditional = False  # A member of `impl Box<T: Bound>`. Its owner is over that block's parameters.
        self.is_static = False  # Reached by `T::name`, or at top level.
        self.doc = ""
        self.host_attributes: list[HostAttribute] | None = None
        # Not 0 for a private declaration whose name another file of the library uses too: it tells them apart.
        self.discriminator = 0


@final
class TypeSymbol(Declared):
    def __init__(self, name: str, span: int, library: Library, visibility: Visibility, kind: TypeKind) -> None:
        super().__init__(name, span, library, visibility)
        self.kind = kind
        self.is_struct = kind is TypeKind.STRUCT or kind is TypeKind.ENUM
        self.is_union = kind is TypeKind.UNION
        self.is_interface = kind is TypeKind.INTERFACE
        self.is_tuple = False
        self.type_parameters: list[TypeParameter] = []  # The written ones, then associated types, then hidden ones.
        self.self_parameter: TypeParameter | None = None  # An interface's implementer, in its supplied members.
        self.fields: list[FieldSymbol] = []
        self.cases: list[CaseSymbol] = []
        self.methods: list[FunctionSymbol] = []  # Accessors and static ones too, but no extensions.
        self.properties: list[PropertySymbol] = []
        self.members: dict[str, list[Declared]] = {}  # From every library, hidden ones too.
        self.conformances: list[Conformance] = []
        self.attributes: list[Attribute] = []  # Kept in the runtime library alone.
        self.host: HostType | None = None
        self._instances: dict[tuple[Type, ...], NamedType] = {}

    def instantiate(self, arguments: tuple[Type, ...]) -> NamedType:
        instance = self._instances.get(arguments)
        if instance is None:
            instance = self._instances[arguments] = NamedType(self, arguments)
        return instance

    def part_types(self) -> list[Type]:
        """What its fields or its cases hold, over its own type parameters."""
        if self.host is not None:
            return self.host.held
        return [field.type for field in self.fields] + [part for case in self.cases for part in case.payload]

    def own_type(self) -> NamedType:
        """The type as its own members see it: `Box<T>`."""
        return self.instantiate(tuple(self.type_parameters))


@final
class FieldSymbol(Declared):
    def __init__(self, name: str, span: int, library: Library, visibility: Visibility) -> None:
        super().__init__(name, span, library, visibility)
        self.type: Type = ERROR
        self.index = 0
        self.is_mutable = False
        self.has_default = False
        self.default: object = None


@final
class CaseSymbol(Declared):
    def __init__(self, name: str, span: int, library: Library, index: int) -> None:
        super().__init__(name, span, library, Visibility.PUBLIC)
        self.index = index
        self.payload: list[Type] = []
        self.is_static = True


@final
class PropertySymbol(Declared):
    """Its accessors are functions named `get_NAME` and `set_NAME`; the setter's parameter is `value`."""

    def __init__(self, name: str, span: int, library: Library, visibility: Visibility) -> None:
        super().__init__(name, span, library, visibility)
        self.type: Type = ERROR
        self.getter: FunctionSymbol | None = None
        self.setter: FunctionSymbol | None = None


@final
class ConstantSymbol(Declared):
    """A `const`, whose value is worked out on first use, or a .NET constant or enum member."""

    def __init__(self, name: str, span: int, library: Library, visibility: Visibility) -> None:
        super().__init__(name, span, library, visibility)
        self.type: Type = ERROR
        self.is_static = True
        self.is_evaluated = False
        self.value: object = None


@final
class FunctionSymbol(Declared):
    """Every use of a function gives one type argument for each of its `generics`.

    Those are the owner's parameters, then `Self` in a supplied member, then the function's own `type_parameters`.
    """

    def __init__(self, name: str, span: int, library: Library, visibility: Visibility, kind: FunctionKind) -> None:
        super().__init__(name, span, library, visibility)
        self.kind = kind
        self.generics: list[TypeParameter] = []
        self.type_parameters: list[TypeParameter] = []  # The written ones, then hidden ones.
        self.receiver: Variable | None = None
        self.parameters: list[Variable] = []
        self.result: Type = VOID
        # A member that cannot live in its owner: a supplied one, or one on a primitive or another library's type.
        self.is_extension = False
        self.is_noreturn = False
        self.is_test = False
        self.accessor_of: PropertySymbol | FieldSymbol | None = None  # A field, where that meets a required property.
        self.is_replaced = False  # Some type in this compilation replaces this supplied member.
        self.attributes: list[Attribute] | None = None  # Kept in the runtime library, and a few in `std`.
        self.host: HostMember | None = None
        self.foreign: ForeignFunction | None = None

    def has_body(self) -> bool:
        kind = self.kind
        return (
            kind is FunctionKind.PLAIN
            or kind is FunctionKind.SUPPLIED
            or kind is FunctionKind.ENTRY
            or kind is FunctionKind.LAMBDA
            or kind is FunctionKind.COPY
        )

    def full_name(self) -> str:
        """`geo.area` or `Tank::fill`, as dumps and messages name it."""
        owner = self.owner
        if owner is None:
            return f"{self.namespace}.{self.name}" if self.namespace else self.name
        return f"{owner.symbol.name if isinstance(owner, NamedType) else owner}::{self.name}"


@final
class Conformance:
    """One interface that a type implements, written over the type's own parameters."""

    def __init__(self, interface: NamedType, span: int) -> None:
        self.interface = interface
        self.span = span
        # From each required member, and each supplied one that is replaced, to the type's method.
        self.methods: dict[FunctionSymbol, FunctionSymbol] = {}


def is_class(type: Type) -> bool:
    """Declared in Mew, and shared by reference."""
    return isinstance(type, NamedType) and type.symbol.kind is TypeKind.CLASS and type.symbol.host is None


def is_interface(type: Type | None) -> bool:
    return isinstance(type, NamedType) and type.symbol.is_interface


def is_union(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.is_union


def is_enum(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.kind is TypeKind.ENUM
