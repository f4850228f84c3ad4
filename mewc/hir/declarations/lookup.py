"""Finds what a top-level name means in a file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import mewc.hir.declarations.codes as codes
import mewc.hir.fixes as fixes
from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import span_file_id
from mewc.hir.declarations.host_types import of_arity
from mewc.hir.declarations.scopes import FileScope, Scope
from mewc.symbols import known_tasks
from mewc.symbols.model import Declared, FunctionSymbol, Library, LibraryKind, Namespace, Symbol, TypeSymbol, Visibility
from mewc.symbols.types import NamedType
from mewc.syntax.nodes import Identifier

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

TYPES: Final = 1
FUNCTIONS: Final = 2
CONSTANTS: Final = 4
NAMESPACES: Final = 8
ANYTHING: Final = 15

_MAX_SUGGESTIONS: Final = 200  # Errors in one compilation, past which looking for near names is not worth its time.
# A file that uses nothing of .NET is checked without reading its assemblies, which may not even be installed.
_WELL_KNOWN_TYPES: Final = {
    name: namespace
    for namespace, names in [
        ("System", "Console Math Convert DateTime DateTimeOffset TimeSpan Environment Guid Random Uri Int32 Double"),
        ("System.Collections.Generic", "Dictionary HashSet Queue Stack"),
        ("System.IO", "Path StreamReader StreamWriter"),
        ("System.Text", "StringBuilder Encoding"),
        ("System.Text.RegularExpressions", "Regex"),
    ]
    for name in names.split()
}

BRIDGE: Final = "dotnet_bridge"  # The part of `std` that names .NET types, and is compiled into its user.


def find(world: World, scope: Scope, name: str, span: int, wanted: int, arity: int = 0) -> list[Symbol] | None:
    """The symbols of the first step that has any. None if there are none; empty if that has been reported."""
    file = scope.file
    hits: list[Symbol] = []
    own = file.declared.get(name)
    if own is not None:
        is_shared = False
        for declared in own:
            if _kind(declared) & wanted:
                hits.append(declared)
                if isinstance(declared, FunctionSymbol) and declared.visibility is not Visibility.PRIVATE:
                    is_shared = True
        if is_shared and len(file.namespace.members.get(name, own)) > len(own):
            _add_overloads_of_other_files(scope, name, hits)
        if hits:
            return hits
    if _collect(world, scope, file.namespace, name, wanted, hits):
        return _disambiguate(world, hits, span)
    for namespace in file.uses:
        _collect(world, scope, namespace, name, wanted, hits)
    if not hits and file.namespace is not world.root:
        _collect(world, scope, world.root, name, wanted, hits)
    if not hits:
        for namespace in file.std_uses:
            _collect(world, scope, namespace, name, wanted, hits)
    if not hits and wanted & TYPES:
        for namespace in file.host_uses:
            _collect(world, scope, namespace, name, wanted, hits)
        unnamed = None if hits else world.host.global_namespace()
        if unnamed is not None:
            _collect(world, scope, unnamed, name, wanted, hits)
        hits = of_arity(hits, arity)
    if hits:
        return _disambiguate(world, hits, span)
    if wanted & NAMESPACES:
        outer: Namespace | None = file.namespace
        while outer is not None:
            found = _child(world, scope, outer, name, span)
            if found is not None:
                return found
            outer = outer.parent
    if _explain_absence(world, scope, _searched(world, file), name, span, wanted):
        return []
    is_likely_imported = file.is_uncertain and (name[:1].isupper() or not wanted & CONSTANTS)
    return [] if is_likely_imported else None


def _searched(world: World, file: FileScope) -> list[Namespace]:
    return [file.namespace, *file.uses, world.root, *file.std_uses, *file.host_uses]


def find_in(
    world: World, scope: Scope, namespace: Namespace, name: str, span: int, wanted: int, arity: int = 0
) -> list[Symbol] | None:
    """The same for `namespace.name`."""
    hits: list[Symbol] = []
    if _collect(world, scope, namespace, name, wanted, hits):
        own = [hit for hit in hits if span_file_id(hit.span) == scope.file.tree.file.id]
        if own and not isinstance(own[0], FunctionSymbol):
            return own
        return _disambiguate(world, of_arity(hits, arity), span)
    found = _child(world, scope, namespace, name, span) if wanted & NAMESPACES else None
    if found is not None:
        return found
    return [] if _explain_absence(world, scope, [namespace], name, span, wanted) else None


def find_namespace(world: World, scope: Scope, parts: list[Identifier], relative: bool) -> Namespace | None:
    """Reports a failure. A `relative` path may also start in the file's namespace or one around it."""
    namespace = world.root
    for index, part in enumerate(parts):
        if index == 0 and relative:
            found = find(world, scope, part.name, part.span, NAMESPACES)
        else:
            found = find_in(world, scope, namespace, part.name, part.span, NAMESPACES)
        if found is None and relative and world.host.is_open:
            found = _enclosing_type(world, scope, None if index == 0 else namespace, part)
        if found is None and not scope.file.is_uncertain:
            path = f"{namespace.full_name}.{part.name}" if index else part.name
            names = [other.name for other in visible(world, scope, namespace) if isinstance(other, Namespace)]
            hint = suggest(part.name, names) or "A namespace exists once a loaded file or referenced library opens it."
            world.diagnostics.error(codes.UNKNOWN_NAMESPACE, part.span, f"There is no namespace `{path}`", hint)
        if not found:
            return None
        child = found[0]
        assert isinstance(child, Namespace)
        namespace = child
    return namespace


def _enclosing_type(world: World, scope: Scope, namespace: Namespace | None, part: Identifier) -> list[Symbol] | None:
    """A .NET type is the namespace of those that are nested in it."""
    if namespace is None:
        found = find(world, scope, part.name, part.span, TYPES)
    else:
        found = find_in(world, scope, namespace, part.name, part.span, TYPES)
    if not found:
        return found
    symbol = found[0]
    return [world.host.inside(symbol)] if isinstance(symbol, TypeSymbol) and symbol.host is not None else None


def can_see(library: Library, other: Library) -> bool:
    return other is library or other in library.references or other.kind is LibraryKind.HOST


def is_visible(scope: Scope, declared: Declared) -> bool:
    library = scope.file.library
    if declared.visibility is Visibility.PUBLIC:
        return can_see(library, declared.library)
    if declared.library is not library:
        return declared.library.kind is LibraryKind.STD and scope.file.namespace.full_name == BRIDGE
    if declared.visibility is Visibility.INTERNAL:
        return True
    if declared.owner is None:
        return span_file_id(declared.span) == scope.file.tree.file.id
    if isinstance(declared.owner, NamedType) and isinstance(scope.owner, NamedType):
        return declared.owner.symbol is scope.owner.symbol
    return declared.owner is scope.owner


def report_hidden(world: World, declared: Declared, span: int) -> None:
    name = declared.name
    if declared.library.kind is LibraryKind.STD:
        world.diagnostics.error(codes.HIDDEN, span, f"`{name}` is private to the standard library")
        return
    if declared.visibility is Visibility.INTERNAL:
        title = f"`{name}` is internal to the library `{declared.library.name}`"
        hint = "Declare it `pub` to use it from outside."
    else:
        title = f"`{name}` is private to " + ("its file" if declared.owner is None else f"`{declared.owner}`")
        hint = "Declare it `pub`, or `internal` to open it within its own library or program only."
    world.diagnostics.error(codes.HIDDEN, span, title, hint).note(declared.span, "declared here")


def visible(world: World, scope: Scope, namespace: Namespace | None = None) -> list[Symbol]:
    """All that can be named bare, or after `namespace.`, for suggestions and completion."""
    file = scope.file
    if namespace is None:
        everywhere: list[Symbol] = []
        for searched in dict.fromkeys(_searched(world, file)):
            opens_namespaces = searched is world.root or searched is file.namespace
            inside = visible(world, scope, searched)
            everywhere.extend([symbol for symbol in inside if opens_namespaces or not isinstance(symbol, Namespace)])
        return everywhere
    if world.host.owns(namespace):
        return world.host.contents(namespace)
    world.deferred.load_namespace(world, namespace)
    found: list[Symbol] = [child for child in namespace.children.values() if _is_open_to(child, file.library)]
    for same_named in namespace.members.values():
        found.extend([declared for declared in same_named if is_visible(scope, declared)])
    return found


def missing_use(world: World, scope: Scope, name: str) -> str:
    """The namespace whose `use` would bring in this name, if there is one."""
    pending = list(world.root.children.values())
    while pending:
        namespace = pending.pop(0)
        if _collect(world, scope, namespace, name, ANYTHING, []):
            return namespace.full_name
        pending.extend(namespace.children.values())
    if scope.file.host_uses:
        return world.host.namespace_of(name)
    return _WELL_KNOWN_TYPES.get(name, "") if world.is_dotnet else ""


def suggest_use(error: Diagnostic, scope: Scope, namespace: str) -> None:
    error.hint = f"Add `use {namespace};` at the top of the file."
    fixes.add_use(error, scope.file.tree, namespace)


def wants_suggestions(world: World) -> bool:
    return world.diagnostics.error_count < _MAX_SUGGESTIONS


def nearest(name: str, names: list[str]) -> str:
    """The name that was most likely meant, or nothing."""
    from difflib import get_close_matches

    by_folded = {other.lower(): other for other in names if other != name and abs(len(other) - len(name)) <= 3}
    matches = get_close_matches(name.lower(), list(by_folded), n=1, cutoff=0.66)
    return by_folded[matches[0]] if matches else ""


def suggest(name: str, names: list[str]) -> str:
    near = nearest(name, names)
    return f"Did you mean `{near}`?" if near else ""


def _kind(symbol: Symbol) -> int:
    if isinstance(symbol, FunctionSymbol):
        return FUNCTIONS
    return TYPES if isinstance(symbol, TypeSymbol) else CONSTANTS


def _is_open_to(namespace: Namespace, library: Library) -> bool:
    return any([can_see(library, other) for other in namespace.libraries])


def _collect(world: World, scope: Scope, namespace: Namespace, name: str, wanted: int, hits: list[Symbol]) -> bool:
    if world.host.owns(namespace):
        imported = world.host.find_types(namespace, name) if wanted & TYPES else []
        hits.extend([symbol for symbol in imported if symbol not in hits])
        return len(imported) > 0
    world.deferred.load_name(world, namespace, name)
    same_named = namespace.members.get(name)
    if same_named is not None:
        for declared in same_named:
            if _kind(declared) & wanted and is_visible(scope, declared):
                hits.append(declared)
    return len(hits) > 0


def _add_overloads_of_other_files(scope: Scope, name: str, hits: list[Symbol]) -> None:
    """A `pub` function's overloads may be spread over the files of its library."""
    for declared in scope.file.namespace.members[name]:
        if isinstance(declared, FunctionSymbol) and declared.library is scope.file.library:
            if declared not in hits and is_visible(scope, declared):
                hits.append(declared)


def _disambiguate(world: World, hits: list[Symbol], span: int) -> list[Symbol]:
    """Several hits at one step are overloads of one function, a type beside a value, or an ambiguity."""
    if len(hits) == 1:
        return hits
    declarations = [hit for hit in hits if isinstance(hit, Declared)]
    own = [declared for declared in declarations if declared.library.kind is not LibraryKind.STD]
    kept = own or declarations
    if any([known_tasks.BUILD_ENV.matches(declared) for declared in kept if isinstance(declared, FunctionSymbol)]):
        kept = [declared for declared in kept if declared.namespace == known_tasks.BUILD_ENV.home]
    first_of_kind: dict[int, Declared] = {}
    for declared in kept:
        first = first_of_kind.setdefault(_kind(declared), declared)
        are_overloads = isinstance(declared, FunctionSymbol) and (first.namespace == declared.namespace or not own)
        if first is not declared and not are_overloads:
            _report_ambiguity(world, first, declared, span)
            return []
    return [*kept]


def _report_ambiguity(world: World, first: Declared, second: Declared, span: int) -> None:
    if first.namespace == second.namespace:
        hint = f"Both `{first.library.name}` and `{second.library.name}` declare it. Rename one."
    else:
        hint = f"Write it in full: `{first.namespace}.{first.name}` or `{second.namespace}.{second.name}`."
    error = world.diagnostics.error(codes.AMBIGUOUS_NAME, span, f"`{first.name}` is ambiguous", hint)
    for declared in [first, second]:
        if declared.span:
            error.note(declared.span, "it could be this")


def _child(world: World, scope: Scope, parent: Namespace, name: str, span: int) -> list[Symbol] | None:
    child = None if world.host.owns(parent) else parent.children.get(name)
    if child is not None and _is_open_to(child, scope.file.library):
        return [child]
    is_root = parent is world.root
    if not (world.host.may_have_root(name) if is_root else world.host.owns(parent)):
        return None
    if not world.is_dotnet:
        report_needs_dotnet(world, span, f"The namespace `{name}`")
        return []
    child = world.host.find_namespace(None if is_root else parent, name)
    return None if child is None else [child]


def report_needs_dotnet(world: World, span: int, what: str) -> None:
    hint = "Compile for the default target, `dotnet`, or use the standard library, which is the same on all targets."
    world.diagnostics.error(codes.NEEDS_DOTNET, span, f"{what} is part of .NET, which this target does not have", hint)


def _explain_absence(world: World, scope: Scope, searched: list[Namespace], name: str, span: int, wanted: int) -> bool:
    """Reports a name that exists but is hidden. The parser has reported one that is missing."""
    if not name:
        return True
    for namespace in searched:
        for declared in namespace.members.get(name, []):
            # What `std` keeps to itself is no part of a program's world, and may change.
            is_known = declared.library.kind is not LibraryKind.STD and can_see(scope.file.library, declared.library)
            if is_known and _kind(declared) & wanted:
                report_hidden(world, declared, span)
                return True
    return False
