"""Takes a .NET value apart for a tuple pattern, through its `Deconstruct` method."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.declarations.host_members as host_members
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
from mewc.hir.dotnet.candidates import Arguments, Candidate
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.tuples import tuple_type
from mewc.symbols.types import Type


def for_pattern(b: Binder, value: hir.Expression, pattern: syntax.Pattern | None) -> hir.Expression:
    """The value's parts as a tuple, or the value itself if the pattern or its type does not call for that."""
    if not isinstance(pattern, syntax.TuplePattern):
        return value
    span = value.span
    for member in access.choose(host_members.find(b.world, value.type, "Deconstruct"), CALL):
        function = member.symbol
        if isinstance(function, FunctionSymbol) and not function.is_static and not function.type_parameters:
            types = [member.specialize(parameter.type) for parameter in function.parameters]
            if len(types) == len(pattern.parts) and (whole := _call(b, member, value, types, False)) is not None:
                return whole
    receiver = Arguments(span, [value])
    receiver.has_receiver = True
    fitting: list[Candidate] = []
    for candidate in calls.unpaired(members.extensions(b, "Deconstruct")):
        parameters = candidate.function.parameters
        if len(parameters) == 1 + len(pattern.parts):
            candidate.slots, candidate.declared = [0], [parameters[0].type]
            fitting.append(candidate)
    best = overloads.choose(b, fitting, receiver, False)
    if len(best) != 1:
        return value
    function, type_arguments = best[0].function, best[0].type_arguments or ()
    types = [each.type.substitute(function.generics, type_arguments) for each in function.parameters[1:]]
    return _call(b, best[0].member, value, types, True) or value


def _call(b: Binder, member: Member, value: hir.Expression, types: list[Type], extends: bool) -> hir.Expression | None:
    if any([is_stack_only(type) for type in types]):
        return None
    span = value.span
    parts = [building.temporary(building.zero(b, type, span)) for type in types]
    for part in parts:
        part.variable.is_mutable = True
    places: list[hir.Expression] = [hir.Address(span, building.read(part), False) for part in parts]
    arguments = Arguments(span, [value, *places] if extends else places)
    arguments.has_receiver = extends
    for chosen in calls.select(b, [member], arguments):
        call = hir.Evaluate(span, calls.finish(b, chosen, arguments, None if extends else value, span))
        values = [conversions.surface(b, building.read(part)) for part in parts]
        whole = tuple_type(b.function.library, tuple([each.type for each in values]))
        return building.after([*parts, call], hir.NewObject(whole, span, list(whole.symbol.fields), values))
    return None
