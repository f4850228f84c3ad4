"""Takes a .NET value apart for a tuple pattern, through its `Deconstruct` method."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.declarations.host_members as host_members
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.nodes as hir
import mewc.syntax.nodes as syntax
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL
from mewc.hir.dotnet.candidates import Arguments
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.tuples import tuple_type


def for_pattern(b: Binder, value: hir.Expression, pattern: syntax.Pattern | None) -> hir.Expression:
    """The value's parts as a tuple, or the value itself if the pattern or its type does not call for that."""
    if not isinstance(pattern, syntax.TuplePattern):
        return value
    span = value.span
    for member in access.choose(host_members.find(b.world, value.type, "Deconstruct"), CALL):
        function = member.symbol
        if not isinstance(function, FunctionSymbol) or function.is_static or function.type_parameters:
            continue
        types = [member.specialize(parameter.type) for parameter in function.parameters]
        if len(types) != len(pattern.parts) or any([is_stack_only(type) for type in types]):
            continue
        parts = [building.temporary(building.zero(b, type, span)) for type in types]
        for part in parts:
            part.variable.is_mutable = True
        arguments = Arguments(span, [hir.Address(span, building.read(part), False) for part in parts])
        for chosen in calls.select(b, [member], arguments):
            call = hir.Evaluate(span, calls.finish(b, chosen, arguments, value, span))
            values = [conversions.surface(b, building.read(part)) for part in parts]
            whole = tuple_type(b.function.library, tuple([each.type for each in values]))
            return building.after([*parts, call], hir.NewObject(whole, span, list(whole.symbol.fields), values))
    return value
