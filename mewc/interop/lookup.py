"""Finds the members that a .NET type has, declared or inherited, and says which of them Mew cannot use."""

from __future__ import annotations

from typing import final

import mewc.interop.host_members as host_members
import mewc.interop.records as records
from mewc.interop.importer import OBJECT, Importer
from mewc.symbols.host import HostAccess, HostMember, passing_of
from mewc.symbols.model import Declared, FunctionSymbol, PropertySymbol, TypeSymbol
from mewc.symbols.types import VOID, NamedType, Type


@final
class Found:
    """A member, with the instantiation of the type that declares it."""

    def __init__(self, symbol: Declared, owner: NamedType) -> None:
        self.symbol = symbol
        self.owner = owner


def lineage(importer: Importer, types: list[NamedType]) -> list[NamedType]:
    """The types and those whose members they have, nearest first. A class does not have its interfaces' members."""
    found: list[NamedType] = []
    for type in types:
        if type.symbol.is_interface:
            found.extend([type, *importer.inherited(type)])
        else:
            base: NamedType | None = type
            while base is not None and base.symbol in importer.records:
                found.append(base)
                base = importer.base_of(base)
    return list(dict.fromkeys([*found, importer.core_type(OBJECT)]))


def find(importer: Importer, types: list[NamedType], name: str) -> list[Found]:
    """Hidden ones too, since what hides what depends on the use. Of a chain of overrides, only the nearest."""
    found: list[Found] = []
    overridden: list[Declared] = []
    for owner in types if name == "new" else lineage(importer, types):
        for member in host_members.declared(importer, owner.symbol, name) if owner.symbol in importer.records else []:
            first = first_declaration(member)
            if first not in overridden:
                found.append(Found(member, owner))
            if first is not member:
                overridden.append(first)
    return found


def first_declaration(member: Declared) -> Declared:
    if isinstance(member, FunctionSymbol) and member.host is not None and member.host.overridden is not None:
        return member.host.overridden
    return member


def member_names(importer: Importer, types: list[NamedType]) -> list[str]:
    owners = [owner.symbol for owner in lineage(importer, types) if owner.symbol in importer.records]
    names = [name for owner in owners for name in importer.records[owner].member_names()]
    return [name for name in dict.fromkeys(names) if name != records.INDEXER and name != records.INDEXER_SETTER]


def derives(importer: Importer, derived: TypeSymbol, base: TypeSymbol) -> bool:
    """Whether the members of one type can hide those of another."""
    if derived is base:
        return False
    return any([owner.symbol is base for owner in lineage(importer, [derived.own_type()])])


def why_unusable(importer: Importer, member: Declared) -> str:
    """Why Mew cannot use an imported member, to follow "because". Empty if it can."""
    if isinstance(member, PropertySymbol):
        member = member.getter or member.setter or importer.events[member][0]
    return member.host.obstacle if isinstance(member, FunctionSymbol) and member.host is not None else ""


def bind(importer: Importer, function: FunctionSymbol, path: str) -> str:
    """Ties a `[host]` function to the static method of its signature, or says why there is none."""
    type_name, _, name = path.rpartition(".")
    if not type_name:
        return f'Name the type too, as in `"System.Math.{name}"`.'
    owner = importer.type_named(type_name if "." in type_name else f".{type_name}")
    if owner is None:
        return f"There is no public .NET type `{type_name}`."
    candidates: list[FunctionSymbol] = []
    for found in find(importer, [owner.own_type()], name) or find(importer, [owner.own_type()], name[4:]):
        member = found.symbol
        accessors = [member.getter, member.setter] if isinstance(member, PropertySymbol) else [member]
        candidates.extend([each for each in accessors if isinstance(each, FunctionSymbol) and each.name == name])
    static = [candidate for candidate in candidates if candidate.receiver is None]
    for candidate in static:
        if not candidate.generics and not why_unusable(importer, candidate):
            if _signature(candidate) == _signature(function) and _value(candidate) is function.result:
                function.host = _by_value(candidate)
                return ""
    if static:
        return f"It has {', '.join([f'`{_describe(candidate)}`' for candidate in static])}."
    if candidates:
        return f"`{name}` is an instance member. Call it on a value, after `use {owner.namespace};`."
    return f"`{owner.name}` has no public method `{name}`."


def _value(function: FunctionSymbol) -> Type:
    host = function.host
    return host.result if host is not None and host.access is HostAccess.FIELD_ADDRESS else function.result


def _by_value(function: FunctionSymbol) -> HostMember | None:
    """A static field's getter gives its address, but one that the program declares cannot."""
    host = function.host
    if host is None or host.access is not HostAccess.FIELD_ADDRESS:
        return host
    reader = HostMember(host.declarer, host.name, HostAccess.READ_FIELD)
    reader.result = host.result
    return reader


def _describe(function: FunctionSymbol) -> str:
    parameters = [f"{passing_of(function, i).value} {p.type}".lstrip() for i, p in enumerate(function.parameters)]
    return f"fn({', '.join(parameters)})" + ("" if function.result is VOID else f" -> {_value(function)}")


def _signature(function: FunctionSymbol) -> list[Type]:
    return [p.type.reference() if p.is_by_reference else p.type for p in function.parameters]
