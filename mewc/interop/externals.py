"""Finds the .NET method that a `[host]` function names."""

from __future__ import annotations

from mewc.interop.importer import Importer
from mewc.interop.lookup import find, why_unusable
from mewc.symbols.host import HostAccess, HostMember, passing_of
from mewc.symbols.model import FunctionSymbol, PropertySymbol
from mewc.symbols.types import VOID, Type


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
