"""Members that exist only for some type arguments: those of `impl Box<T: Number> { … }`.

The block gets its own copies of the type's parameters, with the further bounds. Its members are owned by the type over
those copies, and so are generic functions beside the type, as the members added to another library's type are.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.type_headers as type_headers
import mewc.syntax.declarations as syntax
import mewc.syntax.nodes as nodes
from mewc.hir.declarations.scopes import Scope
from mewc.symbols.model import TypeSymbol
from mewc.symbols.types import NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def narrow(world: World, scope: Scope, symbol: TypeSymbol, written: list[nodes.TypeSyntax]) -> None:
    """The scope has its names for the type's own parameters, which then come to mean the copies."""
    own = symbol.type_parameters
    copies = [TypeParameter(parameter.name, parameter.span) for parameter in own]
    types: tuple[Type, ...] = tuple(copies)
    declared: list[syntax.TypeParameter] = []
    for copy, argument in zip(copies, written, strict=False):
        conditions: list[nodes.TypeSyntax] = []
        if isinstance(argument, nodes.BoundedType):
            copy.name, copy.span, conditions = argument.name, argument.name_span, argument.bounds
            world.record_parameter(copy.span, copy)
        declared.append(syntax.TypeParameter(argument.span, copy.name, copy.span, conditions))
    for name, type in list(scope.types.items()):
        scope.types[name] = type.substitute(own, types)
    scope.owner = symbol.instantiate(types)
    scope.is_conditional = True
    _inherit(own, copies)
    pending = type_headers.add_hidden_parameters(world, scope, list(copies), declared)
    for entry in pending:
        for bound in entry.bounds:
            for name in bound.hidden:
                title = f"This bound leaves the associated type `{name}` open"
                hint = f"In an `impl`, write `{bound.interface.name}<{name} = …>`."
                world.diagnostics.error(codes.MISPLACED_BOUND, bound.written.span, title, hint)
    type_headers.resolve_bounds(world, scope, pending)
    _inherit(own, copies)


def _inherit(own: list[TypeParameter], copies: list[TypeParameter]) -> None:
    for parameter, copy in zip(own, copies, strict=True):
        if parameter.projected_from is not None:
            copy.projected_from = copies[own.index(parameter.projected_from)]
        for bound in parameter.bounds:
            inherited = bound.substitute(own, tuple(copies))
            if isinstance(inherited, NamedType) and inherited not in copy.bounds:
                copy.bounds.append(inherited)


def parameters_of(owner: NamedType) -> list[TypeParameter]:
    """What a member's signature calls the type's arguments."""
    return [argument for argument in owner.arguments if isinstance(argument, TypeParameter)]
