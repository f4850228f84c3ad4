"""The .NET members of a type, and C#'s rules for which of them hide which."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.interop.lookup as lookup
from mewc.hir.declarations.members import Member
from mewc.symbols.host import is_delegate
from mewc.symbols.model import Declared, FieldSymbol, FunctionSymbol, LibraryKind, PropertySymbol, is_interface
from mewc.symbols.types import ANY, ERROR, FunctionType, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def host_types(world: World, type: Type) -> list[NamedType]:
    if isinstance(type, TypeParameter):
        return [bound for bound in type.bounds if bound.symbol.host is not None]
    named = world.host.as_host_type(type)
    return [] if named is None else [named]


def find(world: World, type: Type, name: str) -> list[Member]:
    owners = host_types(world, type)
    members: list[Member] = []
    for found in lookup.find(world.host, owners, name) if owners else []:
        symbol, owner = found.symbol, found.owner
        function: Declared = symbol
        if isinstance(symbol, PropertySymbol):
            function = symbol.getter or symbol.setter or world.host.events[symbol][0]
        implementer = owner.symbol.self_parameter
        if isinstance(function, FunctionSymbol) and implementer is not None and implementer in function.generics:
            members.append(Member(symbol, [*owner.symbol.type_parameters, implementer], (*owner.arguments, type)))
        else:
            members.append(Member(symbol, owner.symbol.type_parameters, owner.arguments))
    return members


def names(world: World, type: Type) -> list[str]:
    owners = host_types(world, type)
    return lookup.member_names(world.host, owners) if owners else []


def unhidden(found: list[Member], is_call: bool) -> list[Member]:
    """A call looks only at what can be called. Methods hide no methods: of those that apply, the nearest win."""
    if is_call:
        found = [member for member in found if is_callable(member)] or found
    if all([isinstance(member.symbol, FunctionSymbol) for member in found]):
        return found
    # An interface's member that is hidden itself hides nothing.
    hiding = [
        member
        for member in found
        if not is_interface(member.symbol.owner) or not any([_hides(other.symbol, member.symbol) for other in found])
    ]
    left = [member for member in found if not any([_hides(other.symbol, member.symbol) for other in hiding])]
    if any([member.symbol.library.kind is not LibraryKind.HOST for member in left]):
        return left
    return [member for member in left if isinstance(member.symbol, FunctionSymbol)] or left  # From two interfaces.


def can_be_called(type: Type) -> bool:
    return isinstance(type, FunctionType) or type is ERROR or is_delegate(type)


def is_callable(member: Member) -> bool:
    symbol = member.symbol
    if isinstance(symbol, (FieldSymbol, PropertySymbol)):
        return can_be_called(member.specialize(symbol.type))
    return isinstance(symbol, FunctionSymbol)


def _hides(nearer: Declared, other: Declared) -> bool:
    if isinstance(nearer, FunctionSymbol) and isinstance(other, FunctionSymbol):
        return False
    if nearer.library.kind is not LibraryKind.HOST or other.library.kind is not LibraryKind.HOST:
        return False
    derived, base = lookup.first_declaration(nearer).owner, lookup.first_declaration(other).owner
    if not isinstance(derived, NamedType) or not isinstance(base, NamedType):
        return base is ANY and derived is not ANY
    return any([conformance.interface.symbol is base.symbol for conformance in derived.symbol.conformances])
