"""Warnings for a statement that is valid, but hardly does what was meant."""

from __future__ import annotations

import mewc.hir.nodes as hir
from mewc.hir.bodies import codes
from mewc.hir.bodies.pending import Choice
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.known_futures import DELAY
from mewc.symbols.types import VOID, NamedType


def check_statement(b: Binder, value: hir.Expression) -> None:
    type = value.type
    if type is VOID:
        if isinstance(value, hir.Call) and len(value.arguments) == 1 and isinstance(value.arguments[0], hir.Literal):
            _check_printed(b, value, value.arguments[0])
    elif isinstance(value, Choice):
        for branch in value.values:
            check_statement(b, branch)
    elif isinstance(type, NamedType) and not isinstance(value, hir.Assign) and not type.has_error:
        if known.RESULT.matches(type):
            hint = "Pass the error on with `?`, handle it with `match`, or drop it on purpose with `let _ =`."
            b.world.diagnostics.warning(codes.DROPPED_RESULT, value.span, "Nothing looks at this `Result`", hint)
        elif isinstance(value, hir.Call) and DELAY.matches(value.function):
            hint = "Write `await` before it, or call `std.time.sleep_ms` to hold up the whole thread."
            b.world.diagnostics.warning(codes.DROPPED_DELAY, value.span, "Nothing waits for this `delay`", hint)


def _check_printed(b: Binder, call: hir.Call, literal: hir.Literal) -> None:
    text = literal.value
    if isinstance(text, str) and "{" in text and any([each.matches(call.function) for each in known.PRINTING]):
        for piece in text.split("{")[1:]:
            name, closing, _ = piece.partition("}")
            if closing and name in b.locals:
                title = f"This prints `{{{name}}}`, not the value of `{name}`"
                hint = "Write `$` before the string."
                b.world.diagnostics.warning(codes.HOLE_WITHOUT_DOLLAR, literal.span, title, hint)
                return
