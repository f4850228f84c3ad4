"""Converts between `IEnumerable<T>` and `Enumerable<T>`, through the adapters in `bridge.mew`."""

from __future__ import annotations

import os
from typing import Final

import mewc.hir.bodies.conversions as mew
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.declare as declare
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.lookup import BRIDGE
from mewc.symbols import known
from mewc.symbols.host import host_name, is_host, is_stack_only
from mewc.symbols.model import FunctionSymbol, TypeSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import CHAR, STRING, NamedType, Type
from mewc.syntax.parser import parse
from mewc.toolchain.locations import PACKAGE_FOLDER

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
    function = bridge_function(b, "from_dotnet" if is_host(value.type) else "to_dotnet")
    given = mew.coerce(b, value, function.parameters[0].type.substitute(function.generics, adapted.arguments))
    return mew.coerce(b, hir.Call(adapted, span, function, adapted.arguments, None, [given]), target)


def bridge_function(b: Binder, name: str, part: str = "bridge") -> FunctionSymbol:
    """The bridge joins a library when that first needs it. In `std` it would make every program open the index."""
    world, library = b.world, b.function.library
    for _ in ("as it is", "once declared"):
        namespace = world.root.children.get(BRIDGE)
        for function in [] if namespace is None else namespace.members.get(name, []):
            if function.library is library and isinstance(function, FunctionSymbol):
                return function
        path = os.path.join(PACKAGE_FOLDER, "hir", "dotnet", f"{part}.mew")
        with open(path, "rb") as source:
            data = source.read()
        tree = parse(world.sources.add(f"{library.name}.{part}.mew", data.decode(), data))
        declare.declare_files(world, library, [tree], [len(library.file_ids)])
    raise AssertionError(name)
