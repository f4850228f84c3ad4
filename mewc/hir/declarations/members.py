"""Finds the members of a type: its own, those that `impl` blocks add, and those that its interfaces supply."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.declarations.conditions as conditions
import mewc.hir.declarations.lookup as lookup
from mewc.hir.declarations.scopes import Scope
from mewc.symbols import known
from mewc.symbols.host import uses_host
from mewc.symbols.model import Declared, FieldSymbol, FunctionKind, FunctionSymbol, LibraryKind, PropertySymbol
from mewc.symbols.types import ArrayType, FunctionType, NamedType, Primitive, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


@final
class Member:
    """`type_arguments` stand for `parameters`: the owner's, and `Self` for a supplied member."""

    def __init__(self, symbol: Declared, parameters: list[TypeParameter], type_arguments: tuple[Type, ...]) -> None:
        self.symbol = symbol
        self.parameters = parameters
        if symbol.is_conditional and isinstance(symbol.owner, NamedType):
            self.parameters = conditions.parameters_of(symbol.owner)
        self.type_arguments = type_arguments
        self.replacement: Declared | None = None  # The type's own member, which is used wherever it can be seen.

    def specialize(self, declared: Type) -> Type:
        return declared.substitute(self.parameters, self.type_arguments) if declared.is_open else declared


_NONE: Final[list[Member]] = []
_NO_PARAMETERS: Final[list[TypeParameter]] = []


def find(world: World, scope: Scope, type: Type, name: str) -> list[Member]:
    """The visible ones. The list is shared: do not change it."""
    candidates = _candidates(world, type, name)
    if len(candidates) == 1 and lookup.is_visible(scope, candidates[0].symbol):
        return candidates
    found = [
        member
        for member in candidates
        if lookup.is_visible(scope, member.symbol)
        and (member.replacement is None or not lookup.is_visible(scope, member.replacement))
    ]
    if not found and _borrows_host_members(scope, type):
        return _host_members(world, type, name)
    own = [member.symbol for member in found if member.symbol.library.kind is not LibraryKind.STD]
    if own and len(own) < len(found):
        return [member for member in found if not any([_hides(symbol, member.symbol) for symbol in own])]
    return found


def hidden(world: World, scope: Scope, type: Type, name: str) -> Declared | None:
    for member in _candidates(world, type, name):
        if lookup.can_see(scope.file.library, member.symbol.library) and not lookup.is_visible(scope, member.symbol):
            return member.symbol
    return None


def all_of(world: World, scope: Scope, type: Type) -> list[Declared]:
    """Every visible member, for suggestions and completion."""
    names: dict[str, None] = {}
    for holder in [type, *_suppliers(world, type)]:
        world.deferred.load_target(world, _target_name(holder))
        names |= dict.fromkeys(_table(world, holder))
    if uses_host(type) or _borrows_host_members(scope, type):
        from mewc.hir.declarations.host_members import names as host_names

        names |= dict.fromkeys(host_names(world, type))
    return [member.symbol for name in names for member in find(world, scope, type, name)]


def declared_in(world: World, type: Type, name: str) -> list[Declared]:
    """The members whose owner is this type, from every library."""
    world.deferred.load_members(world, _target_name(type), name)
    return _table(world, type).get(name, [])


def is_supplied(member: Declared) -> bool:
    if isinstance(member, PropertySymbol):
        accessor = member.getter or member.setter
        return accessor is not None and accessor.kind is FunctionKind.SUPPLIED
    return isinstance(member, FunctionSymbol) and member.kind is FunctionKind.SUPPLIED


def _hides(own: Declared, other: Declared) -> bool:
    """A program's member hides the standard library's, but a field that cannot be called hides no method."""
    if other.library.kind is not LibraryKind.STD or own.is_static != other.is_static:
        return False
    if not isinstance(other, FunctionSymbol):
        return not isinstance(own, FunctionSymbol)
    if isinstance(own, (FieldSymbol, PropertySymbol)):
        return isinstance(own.type, FunctionType)
    return True


def _borrows_host_members(scope: Scope, type: Type) -> bool:
    """In a file that uses .NET, Mew's built-in types have the members of their counterparts too."""
    return len(scope.file.host_uses) > 0 and isinstance(type, (Primitive, ArrayType, FunctionType))


def _host_members(world: World, type: Type, name: str) -> list[Member]:
    from mewc.hir.declarations.host_members import find as find_in_dotnet

    return find_in_dotnet(world, type, name)


def _target_name(type: Type) -> str:
    if isinstance(type, NamedType):
        return type.symbol.name if type.symbol.library.kind is LibraryKind.STD else ""
    return type.name if isinstance(type, Primitive) else ""


def _table(world: World, type: Type) -> dict[str, list[Declared]]:
    if isinstance(type, NamedType):
        return type.symbol.members
    return world.member_table(type) if isinstance(type, Primitive) else {}


def _suppliers(world: World, type: Type) -> list[NamedType]:
    return bounds.interfaces(world, _implementer(world, type))


def _implementer(world: World, type: Type) -> Type:
    if isinstance(type, ArrayType) and world.has_std:
        return world.known_type(known.ARRAY_ENUMERABLE).instantiate((type.element,))
    return type


def _candidates(world: World, type: Type, name: str) -> list[Member]:
    by_name = world.member_cache.get(type)
    if by_name is None:
        by_name = world.member_cache[type] = {}
    found = by_name.get(name)
    if found is None:
        existing = [member for member in _gather(world, type, name) if _exists(world, member)]
        found = by_name[name] = _with_built_in_order(world, type, name, existing) or _NONE
    return found


def _exists(world: World, member: Member) -> bool:
    return not member.symbol.is_conditional or bounds.are_met(world, member.parameters, member.type_arguments)


def unmet(world: World, scope: Scope, type: Type, name: str) -> Member | None:
    """A member that the type would have if its type arguments met that member's bounds."""
    for member in _gather(world, type, name):
        if lookup.is_visible(scope, member.symbol) and not _exists(world, member):
            return member
    return None


def _with_built_in_order(world: World, type: Type, name: str, found: list[Member]) -> list[Member]:
    """Numbers, `char` and tuples have `compare` without an `impl`."""
    if name == known.COMPARE.name and not found and world.has_std and built_in_bounds.is_ordered(world, type):
        compare = world.known_function(known.COMPARE)
        return [Member(compare, compare.generics, (type,))]
    return found


def _gather(world: World, type: Type, name: str) -> list[Member]:
    found: list[Member] = []
    if isinstance(type, Primitive):
        return [Member(symbol, _NO_PARAMETERS, ()) for symbol in declared_in(world, type, name)]
    if isinstance(type, NamedType) and not type.symbol.is_interface:
        found = [Member(own, type.symbol.type_parameters, type.arguments) for own in declared_in(world, type, name)]
    if uses_host(type):
        found.extend(_host_members(world, type, name))
    has_own = bool(found)
    implementer = _implementer(world, type)
    for index, interface in enumerate(bounds.interfaces(world, implementer)):
        parameters = interface.symbol.type_parameters
        for symbol in declared_in(world, interface, name):
            if is_supplied(symbol):
                assert interface.symbol.self_parameter is not None
                generics = [*parameters, interface.symbol.self_parameter]
                member = Member(symbol, generics, interface.arguments + (implementer,))
                if implementer is type:
                    member.replacement = _replacement(type, index, symbol)
                found.append(member)
            elif interface is type or not (has_own or symbol.is_static):
                found.append(Member(symbol, parameters, interface.arguments))
    return found


def _replacement(type: Type, index: int, supplied: Declared) -> Declared | None:
    if not isinstance(type, NamedType) or not type.symbol.conformances:
        return None
    function = (supplied.getter or supplied.setter) if isinstance(supplied, PropertySymbol) else supplied
    assert isinstance(function, FunctionSymbol)
    replacement = type.symbol.conformances[index].methods.get(function)
    return replacement if replacement is None or replacement.accessor_of is None else replacement.accessor_of
