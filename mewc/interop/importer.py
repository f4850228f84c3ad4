"""Makes symbols for .NET namespaces and types as a program names them. One that names none never opens an index."""

from __future__ import annotations

from typing import Any, Final, final

import mewc.interop.records as records
import mewc.interop.signatures as signatures
import mewc.symbols.types as mew
from mewc.interop.index import Index, assembly_index, framework_index
from mewc.interop.records import DELEGATE, TypeRecord, split_name, written_name
from mewc.symbols.host import BUILT_IN_NAMES, ELEMENT_TYPES, HostType
from mewc.symbols.model import (
    Conformance,
    Declared,
    FunctionSymbol,
    Library,
    LibraryKind,
    Namespace,
    Symbol,
    TypeKind,
    TypeSymbol,
    Visibility,
)
from mewc.symbols.tuples import tuple_type
from mewc.symbols.types import NamedType, Primitive, Type, TypeParameter, function_type

OBJECT: Final = "System.Object"
CHAR: Final = "System.Char"
NULLABLE: Final = "System.Nullable`1"

_FRAMEWORK_ROOTS: Final = ["system", "microsoft"]
_KINDS: Final = [TypeKind.CLASS, TypeKind.STRUCT, TypeKind.INTERFACE, TypeKind.ENUM]
_BY_CODE: Final = {code: type for type, (code, _) in ELEMENT_TYPES.items()}
_BY_NAME: Final = {name: type for type, name in BUILT_IN_NAMES.items()}
_NAMED_ELEMENT_TYPES: Final = {0x03: CHAR, 0x18: "System.IntPtr", 0x19: "System.UIntPtr"}
_OBSTACLES: Final = {
    signatures.POINTER: "a pointer",
    signatures.FUNCTION_POINTER: "a function pointer",
    signatures.GRID: "an array of several dimensions",
}


@final
class Generic:
    """What metadata says of a type parameter. Its constraints are decoded when they are first checked."""

    def __init__(self, stored: Any, owner: TypeSymbol, siblings: list[TypeParameter]) -> None:
        self.flags: int = stored[1]
        self.stored_constraints: list[Any] = stored[2]
        self.owner = owner
        self.siblings = siblings  # The method's type parameters, if it is one of them.
        self.constraints: list[Type] | None = None


@final
class Importer:
    """`frameworks` are the names of shared frameworks beside .NET's own."""

    def __init__(self, dll_paths: list[str], frameworks: list[str] | None = None, is_debug: bool = False) -> None:
        self.library = Library(".NET", LibraryKind.HOST)  # It refers to `std`, where tuples are declared.
        self._defined = ["TRACE", "DEBUG"] if is_debug else ["TRACE"]
        self.is_open = False
        self.records: dict[TypeSymbol, TypeRecord] = {}
        self.generics: dict[TypeParameter, Generic] = {}
        self.imported_members: dict[tuple[TypeSymbol, str], list[Declared]] = {}
        self.events: dict[Declared, list[FunctionSymbol]] = {}  # The adder and remover of each.
        self.member_marks: dict[Declared, dict[str, list[Any]]] = {}
        self.supertype_cache: dict[Type, list[NamedType]] = {}
        self.dll_paths = dll_paths
        self._frameworks = frameworks or []
        self._assemblies: list[Index] | None = None
        self._indexes: list[Index] = []
        self._root = self._new_namespace("", None)
        self._enclosing: dict[Namespace, tuple[str, str]] = {}  # Types as the homes of nested ones.
        self._types: dict[tuple[Index, str], TypeSymbol | None] = {}
        self._homes: dict[TypeSymbol, Index] = {}
        self._completed: set[TypeSymbol] = set()
        self._obstacles: dict[str, NamedType] = {}

    def owns(self, namespace: Namespace) -> bool:
        return len(namespace.libraries) == 1 and namespace.libraries[0] is self.library

    def leaves_out(self, marks: dict[str, list[Any]]) -> bool:
        """Whether a call or an attribute is `[Conditional]` on nothing that this build defines."""
        return "Conditional" in marks and not any([each in self._defined for each in marks["Conditional"]])

    def may_have_root(self, name: str) -> bool:
        if name.lower() in _FRAMEWORK_ROOTS:
            return True
        roots = [path.partition(".")[0] for index in self._assembly_indexes() for path in index.namespaces]
        return name in roots or name in [root.lower() for root in roots]

    def global_namespace(self) -> Namespace | None:
        """Holds the types that a referenced DLL declares outside any namespace."""
        return self._root if any(["" in index.namespaces for index in self._assembly_indexes()]) else None

    def find_namespace(self, parent: Namespace | None, name: str) -> Namespace | None:
        """By its name as declared, or in lower case."""
        self.indexes()
        children = (parent or self._root).children
        return children.get(name) or next((child for child in children.values() if child.name.lower() == name), None)

    def inside(self, symbol: TypeSymbol) -> Namespace:
        """Where the types that are nested in this one are looked up."""
        namespace = self._new_namespace(f"{symbol.namespace}.{symbol.name}".lstrip("."), None)
        self._enclosing[namespace] = (symbol.namespace, symbol.name + ".")
        return namespace

    def find_types(self, namespace: Namespace, name: str) -> list[TypeSymbol]:
        """Several may differ in their count of type parameters."""
        path, prefix = self._enclosing.get(namespace, (namespace.full_name, ""))
        names: dict[str, None] = {}
        for index in self.indexes():
            names |= dict.fromkeys(index.contents(path).by_written_name.get(prefix + name, []))
        found = [self.type_named(f"{path}.{each}") for each in sorted(names)]
        return [symbol for symbol in found if symbol is not None]

    def extenders(self, namespace: Namespace, method: str) -> list[TypeSymbol]:
        """The types in a namespace that have an extension method of this name."""
        path = namespace.full_name
        found = [
            self._type_in(index, f"{path}.{name}")
            for index in self.indexes()
            for name in index.contents(path).by_extension_method.get(method, [])
        ]
        return [symbol for symbol in found if symbol is not None]

    def extension_names(self, namespace: Namespace) -> list[str]:
        return [name for index in self.indexes() for name in index.contents(namespace.full_name).by_extension_method]

    def type_named(self, full_name: str, user: TypeSymbol | None = None) -> TypeSymbol | None:
        """By its name in metadata. In the signatures of a `user`, the types of its own assembly come first."""
        found = None if user is None else self._type_in(self._homes[user], full_name)
        for index in self.indexes():
            found = found or self._type_in(index, full_name)
        return found

    def core_type(self, full_name: str, arguments: tuple[Type, ...] = ()) -> NamedType:
        symbol = self._type_in(self.indexes()[0], full_name)
        assert symbol is not None
        return symbol.instantiate(arguments)

    def contents(self, namespace: Namespace) -> list[Symbol]:
        path, prefix = self._enclosing.get(namespace, (namespace.full_name, ""))
        found: list[Symbol] = [*namespace.children.values()]
        for index in self.indexes():
            for name in index.contents(path).by_written_name:
                if name.startswith(prefix) and "." not in name[len(prefix) :]:
                    found.extend(self.find_types(namespace, name[len(prefix) :]))
        return found

    def namespace_of(self, name: str) -> str:
        homes = [p for i in self.indexes() for p in i.namespaces if name in i.contents(p).by_written_name]
        return min(homes or [""], key=len)

    def namespace_of_extension(self, name: str) -> str:
        homes = [p for i in self.indexes() for p in i.namespaces if name in i.contents(p).by_extension_method]
        return "System.Linq" if "System.Linq" in homes else min(homes or [""], key=len)

    def as_mew_type(self, type: Type) -> Type:
        """`System.Int32` is `i32`, `Func<A, R>` is `fn(A) -> R`, and so on."""
        if not isinstance(type, NamedType) or type.symbol.host is None or type.symbol.namespace != "System":
            return type
        name, arguments = type.symbol.name, type.arguments
        if name == "Func" and arguments:
            return function_type(arguments[:-1], arguments[-1])
        if name == "Action":
            return function_type(arguments, mew.VOID)
        if name == "ValueTuple" and 2 <= len(arguments) <= 7:
            return tuple_type(self.library, arguments)
        return type if arguments else _BY_NAME.get(type.symbol.host.full_name, type)

    def as_host_type(self, type: Type) -> NamedType | None:
        """The .NET type whose members a value has."""
        if isinstance(type, NamedType):
            return None if type.symbol.host is None else type
        if isinstance(type, mew.ArrayType):
            return self.core_type("System.Array")
        if isinstance(type, mew.FunctionType):
            return self.core_type(DELEGATE)
        return self.core_type(BUILT_IN_NAMES[type]) if type in BUILT_IN_NAMES and type is not mew.VOID else None

    def decode(self, stored: Any, user: TypeSymbol, of_method: list[TypeParameter]) -> Type:
        """A type in one of the `user`'s signatures."""
        if isinstance(stored, int):
            if stored in _NAMED_ELEMENT_TYPES:
                return self.core_type(_NAMED_ELEMENT_TYPES[stored])
            return _BY_CODE.get(stored) or self._obstacle("a typed reference")
        if isinstance(stored, str):
            return self._instance(stored, (), user)
        code = stored[0]
        if code == signatures.TYPE_VARIABLE:
            return user.type_parameters[int(stored[1])]
        if code == signatures.METHOD_VARIABLE:
            return of_method[int(stored[1])]
        if code == signatures.INSTANCE:
            return self._instance(stored[1], tuple([self.decode(each, user, of_method) for each in stored[2]]), user)
        if code == signatures.ARRAY:
            return self.decode(stored[1], user, of_method).array()
        if code == signatures.BY_REFERENCE:
            return self.decode(stored[1], user, of_method).reference()
        return self._obstacle(_OBSTACLES.get(code, "a modifier inside a type"))

    def type_parameters(self, stored: list[Any], owner: TypeSymbol, is_of_method: bool) -> list[TypeParameter]:
        parameters = [TypeParameter(each[0], 0) for each in stored]
        for parameter, each in zip(parameters, stored, strict=True):
            self.generics[parameter] = Generic(each, owner, parameters if is_of_method else [])
        return parameters

    def base_of(self, type: NamedType) -> NamedType | None:
        record = self.records.get(type.symbol)
        if record is None or not record.base:
            return None
        base = self.core_type(OBJECT) if record.base == OBJECT else self.decode(record.base, type.symbol, [])
        specialized = type.specialize(base)
        return specialized if isinstance(specialized, NamedType) and specialized.symbol in self.records else None

    def complete(self, symbol: TypeSymbol) -> None:
        """Fills in the conformances: base types, nearest first and without System.Object, and then interfaces."""
        if symbol in self._completed or symbol not in self.records:
            return
        self._completed.add(symbol)
        base = self.base_of(symbol.own_type())
        direct: list[Type] = [] if base is None or base.symbol is self.core_type(OBJECT).symbol else [base]
        direct.extend([self.decode(stored, symbol, []) for stored in self.records[symbol].interfaces])
        found: dict[NamedType, None] = {}
        for type in direct:
            if isinstance(type, NamedType) and type.symbol in self.records and type not in found:
                found[type] = None
                found |= dict.fromkeys(self.inherited(type))
        ordered = sorted(found, key=lambda each: each.symbol.is_interface)
        symbol.conformances = [Conformance(each, 0) for each in ordered]

    def inherited(self, type: NamedType) -> list[NamedType]:
        """The conformances of one instantiation of a .NET type."""
        self.complete(type.symbol)
        specialized = [type.specialize(conformance.interface) for conformance in type.symbol.conformances]
        return [each for each in specialized if isinstance(each, NamedType)]

    def indexes(self) -> list[Index]:
        if not self.is_open:
            self._indexes = [framework_index(), *[framework_index(name) for name in self._frameworks]]
            self._indexes.extend(self._assembly_indexes())
            self.is_open = True
            for index in self._indexes:
                for path in index.namespaces:
                    namespace = self._root
                    for part in path.split(".") if path else []:
                        namespace = namespace.children.get(part) or self._new_namespace(part, namespace)
        return self._indexes

    def _assembly_indexes(self) -> list[Index]:
        if self._assemblies is None:
            self._assemblies = [assembly_index(path) for path in self.dll_paths]
        return self._assemblies

    def _new_namespace(self, name: str, parent: Namespace | None) -> Namespace:
        namespace = Namespace(name, parent)
        namespace.libraries.append(self.library)
        if parent is not None:
            parent.children[name] = namespace
        return namespace

    def _instance(self, name: str, arguments: tuple[Type, ...], user: TypeSymbol) -> Type:
        symbol = self.type_named(name, user)
        if symbol is None:
            return self._obstacle(f"the type {written_name(name).lstrip('.')}, whose assembly is not referenced")
        if len(arguments) != len(symbol.type_parameters):
            return self._obstacle(f"the type {symbol.name}, with the wrong count of type arguments")
        return self.as_mew_type(symbol.instantiate(arguments))

    def _obstacle(self, description: str) -> NamedType:
        """A member with such a type in its signature still hides others, and still competes with them."""
        if description not in self._obstacles:
            symbol = TypeSymbol(f"({description})", 0, self.library, Visibility.PUBLIC, TypeKind.CLASS)
            symbol.host = HostType("", "", description)
            symbol.host.obstacle = description
            self._obstacles[description] = symbol.own_type()
        return self._obstacles[description]

    def _type_in(self, index: Index, full_name: str) -> TypeSymbol | None:
        key = (index, full_name)
        if key not in self._types:
            namespace, name = split_name(full_name)
            record = index.record(namespace, name)
            self._types[key] = None if record is None else self._import(index, namespace, name, record)
        return self._types[key]

    def _import(self, index: Index, namespace: str, name: str, record: TypeRecord) -> TypeSymbol:
        symbol = TypeSymbol(written_name(name), 0, self.library, Visibility.PUBLIC, _KINDS[record.kind])
        symbol.namespace = namespace
        symbol.is_static = True
        symbol.type_parameters = self.type_parameters(record.type_parameters, symbol, False)
        self.records[symbol] = record
        self._homes[symbol] = index
        host = symbol.host = HostType(record.assembly[0], namespace, name)
        host.version, host.public_key_token = record.assembly[1], record.assembly[2]
        if index in self._assembly_indexes():
            host.path = self.dll_paths[self._assembly_indexes().index(index)]
        host.is_stack_only = "IsByRefLike" in record.marks
        host.held = [symbol.type_parameters[position] for position in record.held]
        host.is_delegate = record.base == DELEGATE
        if record.kind == records.ENUM or host.full_name == CHAR:
            underlying = _BY_CODE.get(record.underlying)
            host.underlying = underlying if isinstance(underlying, Primitive) and underlying.is_integer else mew.U16
        return symbol
