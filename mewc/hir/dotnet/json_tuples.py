"""`System.Text.Json` takes a tuple for an object without members, so it is given options that say otherwise."""

from __future__ import annotations

from typing import Final

import mewc.hir.dotnet.building as building
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.codes import TUPLE_LOST_IN_JSON
from mewc.symbols.host import host_name, is_host
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import ArrayType, Type

_OPTIONS: Final = "System.Text.Json.JsonSerializerOptions"
_APPLICATION: Final = "Microsoft.AspNetCore.Builder.WebApplication"
# By namespace, the options that null stands for. ASP.NET Core's are the application's, which are seen to as it is made.
_USUAL: Final = {
    "System.Text.Json": "get_Default",
    "System.Text.Json.Nodes": "get_Default",
    "System.Net.Http.Json": "get_Web",
    "Microsoft.AspNetCore.Http": "",
}


def with_parts(b: Binder, call: hir.Expression) -> hir.Expression:
    if not isinstance(call, hir.Call) or call.function.host is None:
        return call
    span, name, declarer = call.span, call.function.name, call.function.host.declaring_type
    if host_name(call.type) == _APPLICATION and name in ("Create", "Build"):
        return building.bridge_call(b, "web", "serving_tuples", (), [call])
    usual = _USUAL.get(declarer.namespace)
    if usual is None or declarer.full_name == _OPTIONS:
        return call
    taken = [host_name(argument.type) for argument in call.arguments]
    if _OPTIONS in taken:
        index, type = taken.index(_OPTIONS), b.world.host.type_named(_OPTIONS)
        assert type is not None
        options = type.own_type()
        fallback = building.call(b, options, usual, None, [], span) if usual else hir.Literal(options, span, None)
        call.arguments[index] = building.bridge_call(b, "json", "with_tuples", (), [call.arguments[index], fallback])
    elif usual and any([_has_bare_tuple(type) for type in call.type_arguments]):
        if not any([each.startswith("System.Text.Json.Serialization.") for each in taken]):  # These say how.
            hint = "Call the overload that takes `JsonSerializerOptions`, or use a type with named fields."
            b.error(TUPLE_LOST_IN_JSON, span, f"Without options, `{name}` leaves out the parts of this tuple", hint)
    return call


def _has_bare_tuple(type: Type) -> bool:
    """Mew's own types see to the tuples that they hold."""
    is_bare = is_host(type) or isinstance(type, ArrayType)
    return bool(tuple_parts(type)) or (is_bare and any([_has_bare_tuple(part) for part in type.parts]))
