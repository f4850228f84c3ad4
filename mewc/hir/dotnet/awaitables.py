"""`await` on what .NET can await."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.declarations.host_members as host_members
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.loops as loops
import mewc.hir.dotnet.members as members
import mewc.hir.dotnet.unwritten as unwritten
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import VALUE
from mewc.symbols.host import is_host
from mewc.symbols.model import PropertySymbol
from mewc.symbols.operators import Conversion, Unary
from mewc.symbols.types import BOOL, UNIT, VOID


def bind_awaitable(b: Binder, span: int, operand: hir.Expression) -> hir.Expression | None:
    """As C# does it: by `GetAwaiter`, `IsCompleted`, `OnCompleted` and `GetResult`. None if it has no such members."""
    own = loops.call_without_arguments(b, operand, "GetAwaiter") if is_host(operand.type) else None
    awaiter = own or loops.call_extension(b, operand, "GetAwaiter")
    notifier = b.world.host.core_type("System.Runtime.CompilerServices.INotifyCompletion")
    if awaiter is None or not relations.is_a(b.world.host, awaiter.type, notifier):
        return None
    held = building.temporary(awaiter)
    state = access.choose(host_members.find(b.world, awaiter.type, "IsCompleted"), VALUE)
    result = loops.call_without_arguments(b, building.read(held), "GetResult")
    if result is None or not state or not isinstance(state[0].symbol, PropertySymbol):
        return None
    is_completed = members.use_value(b, span, span, building.read(held), state, VALUE)
    boxed = hir.Convert(notifier, span, Conversion.UPCAST, building.read(held))
    wait = hir.Await(UNIT, span, building.bridge_call(b, "futures", "completion", (), [boxed]))
    is_open = hir.UnaryOperation(BOOL, span, Unary.NOT, is_completed)
    statements: list[hir.Statement] = [held, building.when(is_open, wait)]
    if result.type is VOID:
        statements.append(hir.Evaluate(span, result))
        result = hir.Literal(UNIT, span, None)
    return hir.BlockExpression(result.type, span, statements, unwritten.checked(b, result))
