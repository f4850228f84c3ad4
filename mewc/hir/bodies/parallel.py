"""A lambda that `std.parallel` runs on other threads may assign a captured variable only inside `Lock.with`."""

from __future__ import annotations

import mewc.hir.nodes as hir
from mewc.diagnostics.source import starts_within
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.model import FunctionSymbol


def check_call(b: Binder, function: FunctionSymbol, values: list[hir.Expression]) -> None:
    """Inner calls are made first, so a `with` has taken its assignments away before the call around it looks."""
    is_guard = known.LOCK_WITH.matches(function)
    if not is_guard and not any([each.matches(function) for each in known.ON_OTHER_THREADS]):
        return
    value = values[-1]
    if not isinstance(value, hir.Lambda):
        return
    for span, variable in list(b.captured_writes.items()):
        if starts_within(span, value.span) and variable in value.captures:
            del b.captured_writes[span]
            if not is_guard:
                title = f"`{variable.name}` is assigned on another thread without a lock"
                hint = "Put the assignment inside `lock.with(|| { ... })`, or give the value back as a result."
                b.note(b.error(codes.UNLOCKED_ASSIGNMENT, span, title, hint), variable, "declared outside the lambda")
