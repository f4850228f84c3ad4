"""All the declarations of one compilation, of the program and of every library that it uses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mewc.diagnostics.model import Diagnostics, InternalError
from mewc.diagnostics.source import SourceMap
from mewc.hir.declarations.agenda import Agenda
from mewc.hir.declarations.deferred import DeferredFiles
from mewc.hir.declarations.scopes import FileScope, Origin, Scope
from mewc.interop.importer import Importer
from mewc.symbols.known import KnownFunction, KnownType
from mewc.symbols.model import Declared, FunctionSymbol, Namespace, Symbol, TypeSymbol
from mewc.symbols.types import FunctionType, NamedType, Type, TypeParameter
from mewc.syntax.declarations import Declaration

if TYPE_CHECKING:
    from mewc.hir.declarations.defaults import WrittenDefault
    from mewc.hir.declarations.impls import Impl
    from mewc.hir.declarations.members import Member

_FEW_PARAMETERS: Final = 8


@final
class World:
    def __init__(self, sources: SourceMap, diagnostics: Diagnostics, host: Importer, is_dotnet: bool) -> None:
        self.sources = sources
        self.diagnostics = diagnostics
        self.host = host
        self.is_dotnet = is_dotnet
        self.has_std = False
        self.has_tasks = False  # Then the program is a build file, whose entry runs them.
        self.root = Namespace("", None)
        self.files: dict[int, FileScope] = {}
        self.origins: dict[Declared, Origin] = {}
        self.primitive_members: dict[Type, dict[str, list[Declared]]] = {}
        self.member_cache: dict[Type, dict[str, list[Member]]] = {}
        self.references: list[tuple[int, Symbol]] | None = None  # Collected only for an editor.
        self.attributed: list[Declaration] = []  # Those whose .NET attributes have yet to be bound.
        self.agenda = Agenda()
        # The functions that stand for a generic operator on closed types, and for each, which that is.
        self.instances: dict[tuple[FunctionSymbol, tuple[Type, ...]], FunctionSymbol] = {}
        self.instantiated: dict[FunctionSymbol, tuple[FunctionSymbol, tuple[Type, ...]]] = {}
        self.written_defaults: list[WrittenDefault] = []
        self.function_type_spans: dict[FunctionType, int] = {}  # Where each of many parameters first stood.
        self.deferred = DeferredFiles()
        # Parts of a type's header that are worked out early if another header needs them.
        self.unshaped: set[TypeSymbol] = set()
        self.failed_bounds: set[Type] = set()  # Type parameters whose bound has been reported.
        # Names that a reported mistake has cost their meaning, so that their uses are not reported too.
        self.lost_members: set[str] = set()
        self.misspelt_implementers: set[str] = set()
        self.unopened_impls: dict[TypeSymbol, list[Impl]] = {}
        self.implementing: dict[Declared, NamedType] = {}  # The members of each `impl I for T`, with their `I`.
        self._known_types: dict[KnownType, TypeSymbol] = {}

    def place_function_type(self, type: FunctionType, span: int) -> FunctionType:
        """A back end that has no room for the type needs somewhere to point."""
        if len(type.parameters) > _FEW_PARAMETERS:
            self.function_type_spans.setdefault(type, span)
        return type

    def introduce(self, scope: Scope, symbol: Declared, declaration: Declaration) -> None:
        """Gives a new symbol its home and its doc comment."""
        symbol.owner = scope.owner
        symbol.namespace = scope.file.namespace.full_name
        symbol.doc = declaration.doc
        self.record(symbol.span, symbol)

    def origin(self, symbol: Declared) -> Origin:
        return self.origins[symbol]

    def is_damaged(self, symbol: Declared) -> bool:
        """Whether a syntax error may have cost its declaration a part."""
        origin = self.origins.get(symbol)
        written = None if origin is None else origin.syntax
        return isinstance(written, Declaration) and written.is_damaged

    def record(self, span: int, symbol: Symbol) -> None:
        if self.references is not None:
            self.references.append((span, symbol))

    def record_parameter(self, span: int, parameter: Type) -> None:
        """A type parameter is no symbol, so a plain one with its name and place stands for it."""
        if self.references is not None and isinstance(parameter, TypeParameter):
            self.references.append((span, Symbol(parameter.name, parameter.span)))

    def member_table(self, primitive: Type) -> dict[str, list[Declared]]:
        return self.primitive_members.setdefault(primitive, {})

    def known_type(self, entry: KnownType) -> TypeSymbol:
        found = self._known_types.get(entry)
        if found is None:
            declared = self._std_declaration(entry.name, entry.namespace)
            assert isinstance(declared, TypeSymbol)
            found = self._known_types[entry] = declared
        return found

    def known_function(self, entry: KnownFunction) -> FunctionSymbol:
        """The first overload."""
        home = entry.home
        if isinstance(home, str):
            candidates = [self._std_declaration(entry.name, home)]
        elif isinstance(home, KnownType):
            owner = self.known_type(home)
            self.deferred.load_members(self, home.name, entry.name)
            candidates = owner.members.get(entry.name, [])
        else:
            self.deferred.load_members(self, str(home), entry.name)
            candidates = self.member_table(home).get(entry.name, [])
        for declared in candidates:
            if isinstance(declared, FunctionSymbol) and entry.matches(declared):
                return declared
        raise InternalError(f"the standard library lacks the function {entry.name}")

    def _std_declaration(self, name: str, path: str) -> Declared:
        namespace = self.root
        for part in path.split("."):
            namespace = namespace.children[part]
        self.deferred.load_name(self, namespace, name)
        for declared in namespace.members.get(name, []):
            if declared.library is self.deferred.library:
                return declared
        raise InternalError(f"the standard library lacks {path}.{name}")
