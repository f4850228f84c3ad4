"""Takes a .NET value apart for a tuple pattern, through its `Deconstruct` method."""

from __future__ import annotations

import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.members as members
import mewc.hir.dotnet.overloads as overloads
import mewc.hir.nodes as hir
import mewc.syntax.nodes as syntax
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.candidates import Arguments
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.tuples import tuple_type
from mewc.symbols.types import Type


def for_pattern(b: Binder, value: hir.Expression, pattern: syntax.Pattern | None) -> hir.Expression:
    """The value's parts as a tuple, or the value itself if the pattern or its type does not call for that."""
    if not isinstance(pattern, syntax.TuplePattern):
        return value
    span = value.span
    count = len(pattern.parts)
    for member in members.of_values(b, value.type, "Deconstruct", CALL):
        function = member.symbol
        if isinstance(function, FunctionSymbol) and len(function.parameters) == count and not function.type_parameters:
            whole = _call(b, member, value, [member.specialize(each.type) for each in function.parameters], False)
            if whole is not None:
                return whole
    fitting = [calls.for_receiver_alone(each) for each in members.extensions(b, "Deconstruct")]
    fitting = [each for each in fitting if len(each.function.parameters) == 1 + count]
    best = overloads.choose(b, fitting, Arguments(span, [value], has_receiver=True), False)
    if len(best) != 1:
        return value
    return _call(b, best[0].member, value, [best[0].parameter_type(1 + n) for n in range(count)], True) or value


def _call(b: Binder, member: Member, value: hir.Expression, types: list[Type], extends: bool) -> hir.Expression | None:
    if any([is_stack_only(type) for type in types]):
        return None
    span = value.span
    parts = [building.temporary(building.zero(b, type, span)) for type in types]
    for part in parts:
        part.variable.is_mutable = True
    places: list[hir.Expression] = [hir.Address(span, building.read(part), False) for part in parts]
    arguments = Arguments(span, [value, *places] if extends else places, has_receiver=extends)
    for chosen in calls.select(b, [member], arguments):
        call = hir.Evaluate(span, calls.finish(b, chosen, arguments, None if extends else value, span))
        values = [conversions.surface(b, building.read(part)) for part in parts]
        whole = tuple_type(b.function.library, tuple([each.type for each in values]))
        return building.after([*parts, call], hir.NewObject(whole, span, list(whole.symbol.fields), values))
    return None
