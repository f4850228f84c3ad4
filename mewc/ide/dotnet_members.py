"""The members that a value has through .NET, beyond its own: extension methods, and those of Mew's sequences."""

from __future__ import annotations

from mewc.hir.declarations import bounds, members
from mewc.hir.declarations.scopes import Scope
from mewc.hir.declarations.world import World
from mewc.hir.dotnet.sequences import SEQUENCE
from mewc.interop import host_members, relations
from mewc.symbols import known
from mewc.symbols.host import is_host, is_stack_only
from mewc.symbols.model import Declared, FunctionSymbol, LibraryKind, Symbol
from mewc.symbols.types import STRING, ArrayType, NamedType, Type, TypeParameter

_WRITTEN_OTHERWISE = ("get_", "set_", "add_", "remove_", "op_", "<")


def is_worth_offering(member: Declared) -> bool:
    """Not so the methods behind .NET's properties, events and operators."""
    return member.library.kind is not LibraryKind.HOST or not member.name.startswith(_WRITTEN_OTHERWISE)


def is_extension(symbol: Symbol) -> bool:
    return isinstance(symbol, FunctionSymbol) and symbol.host is not None and "Extension" in symbol.host.marks


def borrowed(world: World, scope: Scope, type: Type) -> list[Declared]:
    host = world.host
    if not scope.file.host_uses and not is_host(type):
        return []
    sequence = host.core_type(SEQUENCE).symbol
    found: list[Declared] = []
    for view in relations.views(host, type, sequence)[:1] if is_host(type) else []:
        found += members.all_of(world, scope, world.known_type(known.ENUMERABLE).instantiate(view.arguments))
    own = [each for each in bounds.interfaces(world, type) if known.ENUMERABLE.matches(each)]
    seen_as = [type, *[sequence.instantiate(each.arguments) for each in own]]
    for namespace in scope.file.host_uses:
        for name in host.extension_names(namespace):
            found += [
                function
                for owner in host.extenders(namespace, name)
                for function in host_members.declared(host, owner, name)
                if isinstance(function, FunctionSymbol) and is_extension(function) and function.parameters
                if any(_extends(world, function.parameters[0].type, each) for each in seen_as)
            ]
    return found


def _extends(world: World, wanted: Type, type: Type) -> bool:
    """Goes by the outermost type, so it may offer a method that this element type does not suit."""
    host = world.host
    if isinstance(wanted, TypeParameter):
        return all(_extends(world, each, type) for each in relations.constraints(host, wanted) if each is not wanted)
    if is_stack_only(wanted) and "Span" in str(wanted) and (isinstance(type, ArrayType) or type is STRING):
        return True
    if isinstance(wanted, NamedType) and wanted.is_open:
        return bool(relations.views(host, type, wanted.symbol))
    return isinstance(type, ArrayType) if wanted.is_open else relations.is_a(host, type, wanted)
