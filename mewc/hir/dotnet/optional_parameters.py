"""A function that becomes a bare `Delegate` is called by reflection, as ASP.NET Core calls a handler.

Such a caller knows nothing of `Option`, so the function takes what C# would have, and converts it on entry.
"""

from __future__ import annotations

import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.model import Variable
from mewc.symbols.types import FunctionType, function_type


def take_nullables(b: Binder, made: hir.Expression) -> hir.Expression:
    function = made.value if isinstance(made, hir.BlockExpression) else made
    if not isinstance(function, hir.Lambda) or not isinstance(made.type, FunctionType):
        return made
    parameters = function.function.symbol.parameters
    for index, written in enumerate(parameters):
        held = building.option_of(written.type)
        if held is None:
            continue
        type = held if held.is_nullable else conversions.counterpart(b, written.type)
        taken = parameters[index] = Variable(written.name, written.span, type, False)
        taken.is_parameter, written.is_parameter = True, False
        function.function.body.statements.insert(0, hir.Let(written.span, written, _as_option(b, taken, written)))
    made.type = function.type = function_type(tuple([each.type for each in parameters]), made.type.result)
    return made


def _as_option(b: Binder, taken: Variable, written: Variable) -> hir.Expression:
    span, option = written.span, written.type
    if not taken.type.is_nullable:
        return conversions.convert(b, hir.Read(span, taken), option)
    none = hir.NewCase(option, span, known.NONE.of(option), [])
    some = hir.NewCase(option, span, known.SOME.of(option), [hir.Read(span, taken)])
    return hir.Conditional(option, span, hir.IsNull(span, hir.Read(span, taken)), none, some)
