"""Finds the members that a .NET type has, declared or inherited, and says which of them Mew cannot use."""

from __future__ import annotations

from typing import final

import mewc.interop.host_members as host_members
import mewc.interop.records as records
from mewc.interop.importer import OBJECT, Importer
from mewc.symbols.model import Declared, FunctionSymbol, PropertySymbol, TypeSymbol
from mewc.symbols.types import NamedType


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
