"""`await` on what .NET can await."""

from __future__ import annotations

import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.protocols as protocols
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.symbols.host import is_host
from mewc.symbols.operators import Conversion
from mewc.symbols.types import UNIT, VOID


def bind_awaitable(b: Binder, span: int, operand: hir.Expression) -> hir.Expression | None:
    """As C# does it: by `GetAwaiter`, `IsCompleted`, `OnCompleted` and `GetResult`. None if it has no such members."""
    own = protocols.method(b, operand, "GetAwaiter") if is_host(operand.type) else None
    awaiter = own or protocols.extension(b, operand, "GetAwaiter")
    notifier = b.world.host.core_type("System.Runtime.CompilerServices.INotifyCompletion")
    if awaiter is None or not relations.is_a(b.world.host, awaiter.type, notifier):
        return None
    held = building.temporary(awaiter)
    is_completed = protocols.getter(b, building.read(held), "IsCompleted", span)
    result = protocols.method(b, building.read(held), "GetResult")
    if result is None or is_completed is None:
        return None
    boxed = hir.Convert(notifier, span, Conversion.UPCAST, building.read(held))
    wait = hir.Await(UNIT, span, building.bridge_call(b, "futures", "completion", (), [boxed]))
    statements: list[hir.Statement] = [held, building.when(building.negated(is_completed), wait)]
    if result.type is VOID:
        statements.append(hir.Evaluate(span, result))
        result = hir.Literal(UNIT, span, None)
    result = conversions.surface(b, result)
    return hir.BlockExpression(result.type, span, statements, result)
