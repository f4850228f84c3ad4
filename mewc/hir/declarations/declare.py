"""Enters a library's files: their namespaces, `use` lines and top-level names. The rest goes on the agenda."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import mewc.hir.declarations.agenda as agenda
import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.cycles as cycles
import mewc.hir.declarations.deferred as deferred
import mewc.hir.declarations.functions as functions
import mewc.hir.declarations.impls as impls
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_bodies as type_bodies
import mewc.hir.declarations.type_headers as type_headers
import mewc.hir.declarations.type_names as type_names
import mewc.hir.declarations.unused_main as unused_main
import mewc.syntax.declarations as syntax
from mewc.diagnostics.source import span_file_id
from mewc.hir.declarations.scopes import FileScope, Origin, Scope
from mewc.symbols.model import (
    ConstantSymbol,
    Declared,
    FunctionKind,
    FunctionSymbol,
    Library,
    LibraryKind,
    Namespace,
    TypeSymbol,
    Visibility,
)
from mewc.symbols.types import I32, PRIMITIVES_BY_NAME
from mewc.syntax.tasks import BuildDeclaration, TaskDeclaration
from mewc.syntax.tree import SyntaxTree

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def declare_library(world: World, library: Library, trees: list[SyntaxTree]) -> None:
    """The libraries that it references have been declared. A program starts in `trees[0]`."""
    if library.kind is LibraryKind.STD:
        _adopt_std(world, library)
    declare_files(world, library, trees, list(range(len(trees))))
    world.member_cache.clear()
    cycles.check(world, library)
    for index, tree in enumerate(trees):
        if index == 0 and library.kind is LibraryKind.PROGRAM:
            _declare_entry(world, world.files[tree.file.id])
            unused_main.check(world, trees)
        elif tree.statements and not tree.is_damaged:
            where = "a library" if library.kind is LibraryKind.LIBRARY else "a loaded file"
            world.diagnostics.error(
                codes.MISPLACED_STATEMENT,
                tree.statements[0].span,
                f"Statements cannot stand at the top level of {where}",
                "Only the file that a program starts in holds statements. Move them into a function.",
            )


def defer_library(world: World, library: Library, files: list[tuple[Any, Callable[[], SyntaxTree]]]) -> None:
    """Takes each of the standard library's files as its outline and a way to parse it."""
    _adopt_std(world, library)
    for order, (outline, parse) in enumerate(files):
        world.deferred.add(deferred.DeferredFile(order, _enter_namespace(world, library, outline[0]), outline, parse))


def replace_entry(world: World, library: Library, tree: SyntaxTree, names: dict[str, FunctionSymbol]) -> None:
    """Starts the library in `tree` instead, where each function can be called by the given name, even if private."""
    if library.entry is not None:
        library.functions.remove(library.entry)
    scope = _enter_file(world, library, tree, len(library.file_ids))
    _resolve_uses(world, scope)
    for name, function in names.items():
        scope.file.declared[name] = [function]
    _declare_entry(world, scope.file)


def declare_files(world: World, library: Library, trees: list[SyntaxTree], orders: list[int]) -> None:
    stage = world.agenda.stage
    world.agenda.stage = agenda.HEADERS  # Nothing on the agenda runs until all these names are in.
    scopes = [_enter_file(world, library, tree, order) for tree, order in zip(trees, orders, strict=True)]
    is_damaged = any([tree.is_damaged for tree in trees])
    for scope in scopes:
        scope.file.is_uncertain = is_damaged
        _assign_discriminators(scope.file)
        _resolve_uses(world, scope)
    for scope in scopes:
        for declaration in scope.file.tree.declarations:
            if isinstance(declaration, syntax.ImplDeclaration):
                impls.attach(world, scope, declaration)
    world.agenda.stage = stage
    world.agenda.catch_up()


def _adopt_std(world: World, library: Library) -> None:
    world.has_std = True
    world.host.library.references = [library]
    world.deferred.library = library


def _enter_namespace(world: World, library: Library, path: str) -> Namespace:
    namespace = world.root
    for part in path.split(".") if path else []:
        if part not in namespace.children:
            namespace.children[part] = Namespace(part, namespace)
        namespace = namespace.children[part]
        if library not in namespace.libraries:
            namespace.libraries.append(library)
    return namespace


def _enter_file(world: World, library: Library, tree: SyntaxTree, order: int) -> Scope:
    namespace = _enter_namespace(world, library, tree.namespace.name if tree.namespace is not None else "")
    file = world.files[tree.file.id] = FileScope(tree, library, namespace, order)
    library.file_ids.append(tree.file.id)
    scope = Scope(file, None, None)
    _enter_declarations(world, scope, tree.declarations)
    return scope


def _enter_declarations(world: World, scope: Scope, declarations: list[syntax.Declaration]) -> None:
    file = scope.file
    for declaration in declarations:
        if isinstance(declaration, syntax.FunctionDeclaration):
            function = functions.create(world, scope, declaration, FunctionKind.PLAIN)
            world.agenda.add(agenda.MEMBERS, partial(_declare_function, world, scope, function, declaration))
            _publish(world, file, function)
        elif isinstance(declaration, syntax.ConstDeclaration):
            _enter_constant(world, scope, declaration)
        elif isinstance(declaration, syntax.NominalDeclaration):
            symbol = type_headers.create(world, scope, declaration)
            world.agenda.add(agenda.MEMBERS, partial(type_bodies.declare_body, world, symbol, declaration))
            _publish(world, file, symbol)
        elif isinstance(declaration, BuildDeclaration):
            _enter_task(world, scope, declaration)


def _enter_task(world: World, scope: Scope, declaration: BuildDeclaration) -> None:
    """The task itself becomes part of the entry, when that is bound."""
    from mewc.hir.tasks.codes import MISPLACED_TASK
    from mewc.hir.tasks.records import output_records

    if scope.file.library.kind is not LibraryKind.PROGRAM:
        hint = "Put it in a file that `build.mew` loads. A library can hold the functions that it calls."
        world.diagnostics.error(MISPLACED_TASK, declaration.name_span, "A library cannot have tasks or hooks", hint)
        return
    world.has_tasks = True
    if isinstance(declaration, TaskDeclaration) and f"${declaration.name}" not in scope.file.declared:
        _enter_declarations(world, scope, output_records(declaration))


def _enter_constant(world: World, scope: Scope, declaration: syntax.ConstDeclaration) -> None:
    library = scope.file.library
    modifiers.check_plain(world, declaration, modifiers.VISIBILITIES, "a constant")
    constant = ConstantSymbol(declaration.name, declaration.name_span, library, modifiers.visibility(declaration))
    world.introduce(scope, constant, declaration)
    library.constants.append(constant)
    world.origins[constant] = Origin(scope, declaration)
    world.agenda.add(agenda.MEMBERS, partial(_declare_constant, world, scope, constant, declaration))
    _publish(world, scope.file, constant)


def _declare_function(
    world: World, scope: Scope, function: FunctionSymbol, declaration: syntax.FunctionDeclaration
) -> None:
    functions.declare_signature(world, scope, function, declaration)
    same_named = scope.file.namespace.members.get(function.name)
    if same_named is None or len(same_named) == 1:
        return
    for earlier in same_named:
        if earlier is function:
            return
        if isinstance(earlier, FunctionSymbol) and _collide(earlier, function):
            if functions.report_same_parameters(world, earlier, function):
                same_named.remove(function)
                scope.file.declared[function.name].remove(function)
                return


def _declare_constant(
    world: World, scope: Scope, constant: ConstantSymbol, declaration: syntax.ConstDeclaration
) -> None:
    constant.type = type_names.resolve(world, scope, declaration.type)


def _collide(first: Declared, second: Declared) -> bool:
    if first.library is not second.library:
        return False
    if first.visibility is Visibility.PRIVATE or second.visibility is Visibility.PRIVATE:
        return span_file_id(first.span) == span_file_id(second.span)
    return True


def _publish(world: World, file: FileScope, declared: Declared) -> None:
    """Makes a declaration known by its name. The second of two duplicates is still checked, but cannot be named."""
    name = declared.name
    is_type = isinstance(declared, TypeSymbol)
    if not name:
        return
    if is_type and name in PRIMITIVES_BY_NAME:
        type_headers.report_built_in_name(world, name, declared.span)
        return
    same_named = file.namespace.members.setdefault(name, [])
    for earlier in same_named:
        both_functions = isinstance(earlier, FunctionSymbol) and isinstance(declared, FunctionSymbol)
        if not both_functions and isinstance(earlier, TypeSymbol) == is_type and _collide(earlier, declared):
            code = codes.DUPLICATE_TYPE if is_type else codes.DUPLICATE_NAME
            type_bodies.report_duplicate(world, code, name, declared.span, earlier.span)
            return
    same_named.append(declared)
    file.declared.setdefault(name, []).append(declared)


def _assign_discriminators(file: FileScope) -> None:
    for name, own in file.declared.items():
        same_named = file.namespace.members[name]
        if len(same_named) > len(own) and any(
            [other.library is file.library and other not in own for other in same_named]
        ):
            for declared in own:
                if declared.visibility is Visibility.PRIVATE:
                    declared.discriminator = file.order + 1


def _resolve_uses(world: World, scope: Scope) -> None:
    file = scope.file
    if world.has_std and file.library.kind is not LibraryKind.RUNTIME:
        file.std_uses.append(world.root.children["std"])
    for namespace in [lookup.find_namespace(world, scope, use.parts, relative=False) for use in file.tree.uses]:
        if namespace is None:
            file.is_uncertain = True
            continue
        if world.host.owns(namespace):
            group = file.host_uses
        elif namespace.libraries[0].kind is LibraryKind.STD:
            group = file.std_uses
        else:
            group = file.uses
        if namespace not in group:
            group.append(namespace)


def _declare_entry(world: World, file: FileScope) -> None:
    library = file.library
    entry = FunctionSymbol("main", file.tree.file.span(0, 0), library, Visibility.PRIVATE, FunctionKind.ENTRY)
    entry.is_static = True
    entry.result = I32
    library.entry = entry
    library.functions.append(entry)
    world.origins[entry] = Origin(Scope(file, None, None), file.tree)
