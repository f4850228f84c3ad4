"""`for` over what C#'s `foreach` walks. It becomes a `while` over the enumerator, whose disposal is deferred."""

from __future__ import annotations

from typing import final

import mewc.hir.bodies.conversions as mew
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.protocols as protocols
import mewc.hir.dotnet.sequences as sequences
import mewc.hir.nodes as hir
import mewc.interop.records as records
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.host import host_name, is_stack_only, uses_host
from mewc.symbols.model import Variable
from mewc.symbols.operators import Conversion
from mewc.symbols.types import BOOL, NamedType, Primitive


@final
class Walk:
    def __init__(self, enumerator: hir.Let, advance: hir.Expression, current: hir.Expression) -> None:
        self.enumerator = enumerator
        self.advance = advance
        self.current = current

    def loop(self, b: Binder, span: int, variable: Variable, body: hir.Block) -> hir.Statement:
        disposal = _disposal(b, self.enumerator)
        statements: list[hir.Statement] = [self.enumerator]
        if disposal is not None:
            statements.append(hir.Defer(disposal.span, hir.Block(disposal.span, [disposal])))
        round = hir.Block(body.span, [hir.Let(variable.span, variable, self.current), body])
        return hir.Block(span, [*statements, hir.While(span, self.advance, round)])


def plan(b: Binder, collection: hir.Expression) -> Walk | None:
    """None if it is not for .NET to walk, or .NET cannot."""
    type = collection.type
    if isinstance(type, Primitive) or type.has_error:
        return None
    if not uses_host(type) and mew.views(b, type, b.world.known_type(known.ENUMERABLE)):
        return None
    enumerator = protocols.method(b, collection, "GetEnumerator")
    # C# would give `object`s here, and its loop variable can have a type that casts them. Mew's cannot.
    is_untyped = enumerator is not None and host_name(enumerator.type) == "System.Collections.IEnumerator"
    if enumerator is None or (is_untyped and sequences.element_of(b, type) is not None):
        enumerator = _through_interface(b, collection) or protocols.extension(b, collection, "GetEnumerator")
    if enumerator is None:
        return None
    held = building.temporary(enumerator)
    advance = protocols.method(b, building.read(held), "MoveNext")
    if advance is None or advance.type is not BOOL:
        return None
    current = protocols.getter(b, building.read(held), "Current", collection.span)
    return None if current is None else Walk(held, advance, current)


def _through_interface(b: Binder, collection: hir.Expression) -> hir.Expression | None:
    host = b.world.host
    element = sequences.element_of(b, collection.type)
    interface = host.core_type("System.Collections.IEnumerable")
    if element is not None:
        interface = host.core_type(sequences.SEQUENCE, (element,))
    if not relations.is_a(host, collection.type, interface):
        return None
    return protocols.method(b, conversions.convert(b, collection, interface), "GetEnumerator")


def _disposal(b: Binder, enumerator: hir.Let) -> hir.Statement | None:
    host = b.world.host
    span, type = enumerator.span, enumerator.variable.type
    disposable = host.core_type("System.IDisposable")
    held = building.read(enumerator)
    # A call through the interface is bracketed for output, which keeps the JIT from holding the struct in registers.
    is_plain = type.is_struct and isinstance(type, NamedType) and type.symbol.namespace == "System.Collections.Generic"
    if relations.meets(host, type, disposable) and not is_plain:
        disposal = building.call(b, disposable, "Dispose", held, [], span)
        if not type.is_nullable:
            return hir.Evaluate(span, disposal)
        return building.when(building.negated(hir.IsNull(span, building.read(enumerator))), disposal)
    if is_plain or is_stack_only(type):
        call = protocols.method(b, held, "Dispose")
        return None if call is None else hir.Evaluate(span, call)
    if not isinstance(type, NamedType) or host.records[type.symbol].flags & records.SEALED:
        return None
    cast = hir.Convert(disposable, span, Conversion.DOWNCAST, held)
    disposal = building.call(b, disposable, "Dispose", cast, [], span)
    return building.when(hir.IsType(span, building.read(enumerator), disposable), disposal)
