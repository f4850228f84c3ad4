"""`value[key]` on a .NET type."""

from __future__ import annotations

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.expressions as expressions
import mewc.hir.declarations.host_members as host_members
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.members as members
import mewc.hir.nodes as hir
import mewc.interop.lookup as lookup
import mewc.interop.records as records
import mewc.interop.relations as relations
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import TARGET
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.candidates import Arguments, Candidate
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import RefType, Type


def bind_index(b: Binder, node: ast.Index, receiver: hir.Expression, use: int) -> hir.Expression | None:
    """None if the type has no indexer."""
    getters = host_members.find(b.world, receiver.type, records.INDEXER)
    if not getters:
        return None
    only = getters[0].symbol
    hint = getters[0].specialize(only.parameters[0].type) if isinstance(only, FunctionSymbol) else None
    arguments = Arguments(node.span, [expressions.bind(b, node.index, hint if len(getters) == 1 else None)])
    chosen = calls.select_one(b, getters, arguments, node.index.span)
    if chosen is None:
        return mew.abandon(b, node.span, [receiver, *arguments.values])
    read = calls.finish(b, chosen, arguments, receiver, node.span)
    if use != TARGET:
        return conversions.surface(b, read)
    if not isinstance(read, hir.Call) or isinstance(chosen.function.result, RefType):
        return read
    return _target(b, chosen, read, receiver)


def _target(b: Binder, chosen: Candidate, read: hir.Call, receiver: hir.Expression) -> hir.Expression:
    """An override may leave one accessor to its base, so both are taken from the first declaration."""
    getter = lookup.first_declaration(chosen.function)
    assert isinstance(getter, FunctionSymbol) and getter.host is not None
    keys = [parameter.type for parameter in getter.parameters]
    for member in host_members.find(b.world, receiver.type, records.INDEXER_SETTER):
        setter = lookup.first_declaration(member.symbol)
        if isinstance(setter, FunctionSymbol) and setter.owner is getter.owner:
            types = _owner_arguments(b, receiver.type, member, setter)
            is_ours = getter is not chosen.function or types == read.type_arguments
            if is_ours and [parameter.type for parameter in setter.parameters[:-1]] == keys:
                if members.is_init_only(b, setter, read.span):
                    return hir.Invalid(read.span, [read])
                type = setter.parameters[-1].type.substitute(setter.generics, types)
                target = hir.PropertyTarget(type, read.span, getter, setter, types, receiver)
                target.arguments = read.arguments
                return target
    b.error(codes.MISSING_ACCESSOR, read.span, f"An element of `{receiver.type}` cannot be set")
    return hir.Invalid(read.span, [read])


def _owner_arguments(b: Binder, type: Type, member: Member, first: FunctionSymbol) -> tuple[Type, ...]:
    assert first.host is not None
    if first is member.symbol:
        return member.type_arguments
    return relations.views(b.world.host, type, first.host.declarer)[0].arguments
