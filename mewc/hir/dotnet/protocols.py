"""Uses of the members that `for` and `await` find by their names. Each gives None if there is no such member."""

from __future__ import annotations

import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.members as members
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL, VALUE
from mewc.hir.dotnet.candidates import Arguments
from mewc.symbols.model import PropertySymbol


def method(b: Binder, receiver: hir.Expression, name: str) -> hir.Expression | None:
    arguments = Arguments(receiver.span, [])
    best = calls.select(b, members.of_values(b, receiver.type, name, CALL), arguments)
    return calls.finish(b, best[0], arguments, receiver, receiver.span) if len(best) == 1 else None


def extension(b: Binder, receiver: hir.Expression, name: str) -> hir.Expression | None:
    arguments = Arguments(receiver.span, [receiver], has_receiver=True)
    best = calls.select(b, members.extensions(b, name), arguments)
    return calls.finish(b, best[0], arguments, None, receiver.span) if len(best) == 1 else None


def getter(b: Binder, receiver: hir.Expression, name: str, span: int) -> hir.Expression | None:
    found = members.of_values(b, receiver.type, name, VALUE)
    is_property = len(found) > 0 and isinstance(found[0].symbol, PropertySymbol)
    return members.use_value(b, span, span, receiver, found, VALUE) if is_property else None
