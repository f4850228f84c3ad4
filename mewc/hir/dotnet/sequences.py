"""Converts between `IEnumerable<T>` and `Enumerable<T>`, through the adapters in `bridge.mew`."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as mew
import mewc.hir.declarations.bounds as bounds
import mewc.hir.dotnet.building as building
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.host import host_name, is_host, is_stack_only
from mewc.symbols.model import TypeSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import CHAR, STRING, NamedType, Type

SEQUENCE: Final = "System.Collections.Generic.IEnumerable`1"


def element_of(b: Binder, type: Type) -> Type | None:
    """The `T` of the one `IEnumerable<T>` that a type is."""
    host = b.world.host
    found = relations.views(host, type, host.core_type(SEQUENCE).symbol)
    return found[0].arguments[0] if len(found) == 1 and not is_stack_only(found[0].arguments[0]) else None


def _adapted(b: Binder, type: Type) -> NamedType | None:
    """What the other world can see a sequence as, through an adapter."""
    if is_host(type):
        element = None if is_stack_only(type) else element_of(b, type)
        return None if element is None else b.known_type(known.ENUMERABLE, (element,))
    if type is CHAR.array():
        return b.world.host.core_type(SEQUENCE, (b.world.host.core_type("System.Char"),))
    found = [each for each in bounds.interfaces(b.world, type) if known.ENUMERABLE.matches(each)]
    return b.world.host.core_type(SEQUENCE, found[0].arguments) if len(found) == 1 else None


def views(b: Binder, type: Type, symbol: TypeSymbol) -> list[NamedType]:
    """The instantiations of `symbol` that a value of this type is, or that an adapter makes it."""
    found = relations.views(b.world.host, type, symbol)
    is_sequence = known.ENUMERABLE.is_symbol(symbol) or host_name(symbol.own_type()) == SEQUENCE
    adapted = _adapted(b, type) if is_sequence and (not found or type is CHAR.array()) else None
    return [adapted] if adapted is not None and adapted.symbol is symbol else found


def converts(b: Binder, source: Type, target: Type) -> bool:
    if not isinstance(target, NamedType) or not target.symbol.is_interface or is_host(source) == is_host(target):
        return False
    adapted = _adapted(b, source)
    return adapted is not None and relations.is_a(b.world.host, adapted, target)


def convert(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    span = value.span
    adapted = _adapted(b, value.type)
    assert adapted is not None
    if value.type is CHAR.array():
        return hir.Convert(
            target, span, Conversion.UPCAST, hir.Convert(STRING, span, Conversion.CHARS_TO_STRING, value)
        )
    if is_host(value.type):
        name, taken = "from_dotnet", b.world.host.core_type(SEQUENCE, adapted.arguments)
    else:
        name, taken = "to_dotnet", b.known_type(known.ENUMERABLE, adapted.arguments)
    return mew.coerce(
        b, building.bridge_call(b, "bridge", name, adapted.arguments, [mew.coerce(b, value, taken)]), target
    )
