"""The header of a type, union, interface or function: its type parameters and their bounds.

A header is made in two steps. Its shape (how many parameters, hidden ones included) needs only the names of the bounds.
The bounds themselves may then mention the declaration that they belong to.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, final

import mewc.hir.declarations.agenda as agenda
import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_bodies as type_bodies
import mewc.hir.declarations.type_names as type_names
import mewc.syntax.declarations as syntax
import mewc.syntax.nodes as nodes
from mewc.hir.declarations.scopes import Origin, Scope
from mewc.symbols.model import TypeKind, TypeSymbol
from mewc.symbols.types import ERROR, PRIMITIVES_BY_NAME, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


@final
class PendingBound:
    def __init__(self, interface: TypeSymbol, written: nodes.NamedType) -> None:
        self.interface = interface
        self.written = written
        self.hidden: dict[str, Type] = {}


@final
class PendingParameter:
    def __init__(self, parameter: TypeParameter, written: syntax.TypeParameter) -> None:
        self.parameter = parameter
        self.written = written
        self.bounds: list[PendingBound] = []


def create(world: World, outer: Scope, declaration: syntax.NominalDeclaration) -> TypeSymbol:
    library = outer.file.library
    if isinstance(declaration, syntax.TypeDeclaration):
        kind = TypeKind.STRUCT if modifiers.has_attribute(declaration, "struct") else TypeKind.CLASS
    else:
        kind = TypeKind.UNION if isinstance(declaration, syntax.UnionDeclaration) else TypeKind.INTERFACE
    symbol = TypeSymbol(declaration.name, declaration.name_span, library, modifiers.visibility(declaration), kind)
    world.introduce(outer, symbol, declaration)
    symbol.is_static = True
    modifiers.check_type(world, symbol, declaration)
    scope = Scope(outer.file, None, None)
    written = declaration.type_parameters
    symbol.type_parameters = create_parameters(world, scope, written)
    if isinstance(declaration, syntax.InterfaceDeclaration):
        for member in declaration.members:
            if isinstance(member, syntax.AssociatedTypeDeclaration):
                parameter = _create_parameter(world, scope, member.name, member.name_span)
                parameter.is_associated = True
                modifiers.check_attributes(world, member, [], "an associated type")
                if all([earlier.name != parameter.name for earlier in symbol.type_parameters[len(written) :]]):
                    symbol.type_parameters.append(parameter)
        symbol.self_parameter = TypeParameter("Self", symbol.span)
    library.types.append(symbol)
    world.origins[symbol] = Origin(scope, declaration)
    world.unshaped.add(symbol)
    world.agenda.add(agenda.HEADERS, partial(complete, world, symbol))
    return symbol


def complete(world: World, symbol: TypeSymbol) -> None:
    if symbol not in world.unshaped:
        return
    world.unshaped.remove(symbol)
    origin = world.origins[symbol]
    assert isinstance(origin.syntax, syntax.NominalDeclaration)
    pending = add_hidden_parameters(world, origin.scope, symbol.type_parameters, origin.syntax.type_parameters)
    origin.scope.owner = symbol.own_type()
    if symbol.self_parameter is not None:
        symbol.self_parameter.bounds = [symbol.own_type()]
    resolve_bounds(world, origin.scope, pending)


def create_parameters(world: World, scope: Scope, written: list[syntax.TypeParameter]) -> list[TypeParameter]:
    return [_create_parameter(world, scope, parameter.name, parameter.name_span) for parameter in written]


def add_hidden_parameters(
    world: World, scope: Scope, parameters: list[TypeParameter], written: list[syntax.TypeParameter]
) -> list[PendingParameter]:
    """Adds one for each associated type that a bound leaves open."""
    pending: list[PendingParameter] = []
    for index, declaration in enumerate(written):
        if declaration.bounds:
            entry = PendingParameter(parameters[index], declaration)
            for bound in declaration.bounds:
                _add_bound(world, scope, entry, bound, parameters)
            pending.append(entry)
    return pending


def _add_bound(
    world: World, scope: Scope, entry: PendingParameter, written: nodes.TypeSyntax, parameters: list[TypeParameter]
) -> None:
    parameter = entry.parameter
    interface = find_interface(world, scope, written, "A bound")
    if interface is None or not isinstance(written, nodes.NamedType):
        world.failed_bounds.add(parameter)
        return
    bound = PendingBound(interface, written)
    given = [binding.name for binding in written.bindings]
    for associated in list(interface.type_parameters):
        if associated.is_associated and associated.name not in given:
            hidden = TypeParameter(f"{parameter.name}::{associated.name}", parameter.span)
            hidden.projected_from = parameter
            if any([associated.name in earlier.hidden for earlier in entry.bounds]):
                title = f"`{hidden}` would name the associated types of two bounds"
                hint = f"Give one of them a type, as in `{interface.name}<{associated.name} = U>`."
                world.diagnostics.error(codes.CLASHING_BOUNDS, written.span, title, hint)
                bound.hidden[associated.name] = ERROR
            else:
                bound.hidden[associated.name] = hidden
                parameters.append(hidden)
    entry.bounds.append(bound)


def resolve_bounds(world: World, scope: Scope, pending: list[PendingParameter]) -> None:
    for entry in pending:
        for bound in entry.bounds:
            if bound.hidden:  # Enough of the bound for `X::Item` to be found while the bounds are worked out.
                complete(world, bound.interface)
                sketch = [bound.hidden.get(parameter.name, ERROR) for parameter in bound.interface.type_parameters]
                entry.parameter.bounds.append(bound.interface.instantiate(tuple(sketch)))
    for index in type_names.dependency_order([(entry.parameter.name, entry.written) for entry in pending]):
        pending[index].parameter.bounds = _resolve(world, scope, pending[index])


def _resolve(world: World, scope: Scope, entry: PendingParameter) -> list[NamedType]:
    resolved: list[NamedType] = []
    for bound in entry.bounds:
        written = bound.written
        associated = type_names.resolve_bindings(world, scope, bound.interface, written) | bound.hidden
        type = type_names.instantiate(world, scope, bound.interface, written.arguments, associated, written.span)
        if not isinstance(type, NamedType):
            world.failed_bounds.add(entry.parameter)
        elif type not in resolved:
            resolved.append(type)
        elif not type.has_error:
            title = f"`{entry.parameter}` has the bound `{type}` twice"
            world.diagnostics.error(codes.CLASHING_BOUNDS, written.span, title, "Remove one.")
    return resolved


def find_interface(world: World, scope: Scope, written: nodes.TypeSyntax, role: str) -> TypeSymbol | None:
    if isinstance(written, nodes.NamedType) and type_names.built_in(scope, written) is None:
        symbol = type_names.find_symbol(world, scope, written)
        if symbol is None or symbol.is_interface:
            return symbol
    elif isinstance(written, nodes.ErrorType):
        return None
    text = scope.file.tree.file.text[written.start : written.end]
    world.diagnostics.error(codes.NOT_AN_INTERFACE, written.span, f"{role} must be an interface, and `{text}` is not")
    return None


def _create_parameter(world: World, scope: Scope, name: str, span: int) -> TypeParameter:
    parameter = TypeParameter(name, span)
    world.record_parameter(span, parameter)
    earlier = scope.types.get(name)
    if name in PRIMITIVES_BY_NAME:
        report_built_in_name(world, name, span)
    elif isinstance(earlier, TypeParameter):
        type_bodies.report_duplicate(world, codes.DUPLICATE_TYPE, name, span, earlier.span)
    else:
        scope.types[name] = parameter
    return parameter


def report_built_in_name(world: World, name: str, span: int) -> None:
    world.diagnostics.error(codes.DUPLICATE_TYPE, span, f"`{name}` is already the name of a built-in type")
