"""A function that becomes a bare `Delegate` is called by reflection, as ASP.NET Core calls a handler.

Such a caller knows nothing of `Option`, so the function takes what C# would have, and converts it on entry.
"""

from __future__ import annotations

import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.symbols.model import Variable
from mewc.symbols.types import FunctionType, function_type


def take_nullables(b: Binder, made: hir.Expression) -> hir.Expression:
    function = building.lambda_in(made)
    if function is None or not isinstance(made.type, FunctionType):
        return made
    parameters = function.function.symbol.parameters
    for index, written in enumerate(parameters):
        held = building.option_of(written.type)
        if held is None:
            continue
        type = held if held.is_nullable else conversions.counterpart(b, written.type)
        taken = parameters[index] = Variable(written.name, written.span, type, False)
        taken.is_parameter, written.is_parameter = True, False
        value: hir.Expression = hir.Read(written.span, taken)
        if held.is_nullable:
            is_given = building.negated(hir.IsNull(written.span, hir.Read(written.span, taken)))
            value = building.some_if(written.type, is_given, value)
        entry = hir.Let(written.span, written, conversions.convert(b, value, written.type))
        function.function.body.statements.insert(0, entry)
    made.type = function.type = function_type(tuple([each.type for each in parameters]), made.type.result)
    return made
