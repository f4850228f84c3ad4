"""`JsonSerializer` takes a tuple for an object without members, unless its options say otherwise."""

from __future__ import annotations

import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.codes import TUPLE_LOST_IN_JSON
from mewc.symbols.host import host_name
from mewc.symbols.types import ArrayType, NamedType, Type


def check(b: Binder, call: hir.Expression) -> None:
    if not isinstance(call, hir.Call) or call.function.host is None:
        return
    if call.function.host.declaring_type.full_name != "System.Text.Json.JsonSerializer":
        return
    if not any([_has_bare_tuple(type) for type in call.type_arguments]):
        return
    for argument in call.arguments:
        if isinstance(argument, hir.Literal) and host_name(argument.type) == "System.Text.Json.JsonSerializerOptions":
            title = "Without options, `JsonSerializer` leaves out the parts of this tuple"
            hint = "Pass `new JsonSerializerOptions { IncludeFields: true }`, or use a type with named fields."
            b.error(TUPLE_LOST_IN_JSON, call.span, title, hint)


def _has_bare_tuple(type: Type) -> bool:
    """Mew's own types see to the tuples that they hold."""
    if isinstance(type, ArrayType):
        return _has_bare_tuple(type.element)
    if not isinstance(type, NamedType):
        return False
    is_host = type.symbol.host is not None
    return type.symbol.is_tuple or (is_host and any([_has_bare_tuple(each) for each in type.arguments]))
