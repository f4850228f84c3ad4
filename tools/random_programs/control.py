"""Control flow in awkward places: blocks as values, `let` with patterns, `defer` and `try`."""

from __future__ import annotations

from dataclasses import replace

import random_programs.expressions as expressions
import random_programs.patterns as patterns
import random_programs.statements as statements
from random_programs.model import BOOL, I32, Kind, Type, Variable, Writer, tuple_of


def _way_out(w: Writer) -> str | None:
    """Never `continue`, which could skip the step of a loop that is written by hand."""
    exits = ["break;"] * w.scope.is_in_loop + ['panic("thrown");'] * 3 * w.is_catching
    if w.scope.result is not None:
        exits.append(f"return {expressions.expression(w, w.scope.result, 0)};")
    return w.pick(exits) if exits else None


def block_value(w: Writer, type: Type, depth: int) -> str | None:
    if type.kind is Kind.FUNCTION or not w.chance(0.9 if w.is_catching else 0.4):
        return None
    condition = expressions.expression(w, BOOL, depth)
    with w.inside():
        lines = []
        for _ in range(2):
            lines.append(deferred(w, 0)[0] if w.chance(0.4) else statements.simple(w, depth - 1))
            if w.chance(0.3) and (way_out := _way_out(w)):
                lines.append(f"if {expressions.expression(w, BOOL, 0)} {{ {way_out} }}")
        block = " ".join([*lines, expressions.expression(w, type, depth)])
    otherwise = (w.chance(0.3) and _way_out(w)) or expressions.expression(w, type, 0)
    return f"(if {condition} {{ {block} }} else {{ {otherwise} }})"


def attempt(w: Writer, type: Type, depth: int) -> str | None:
    if not w.may_catch or type.kind is Kind.FUNCTION:
        return None
    was_catching, w.is_catching = w.is_catching, True
    operand = block_value(w, type, depth) or expressions.expression(w, type, depth)
    w.is_catching = was_catching
    fallback = expressions.expression(w, type, 0)
    return f"(match try {operand} {{ .ok(value) => value, .err(error) => {{ print(error.Message); {fallback} }} }})"


def deferred(w: Writer, nesting: int) -> list[str]:
    """It is one line if `nesting` is 0."""
    with w.inside(scope=replace(w.scope, result=None, is_in_loop=False, may_await=False)):
        if nesting > 0:
            return statements.braced("defer", statements.sequence(w, 2, nesting))
        return [
            f"defer {{ {statements.simple(w, 1)} }}"
            if w.chance(0.6)
            else f"defer note({expressions.expression(w, I32, 1)});"
        ]


def destructure(w: Writer, nesting: int) -> list[str]:
    way_out = _way_out(w) if w.chance(0.3) else None
    bound: list[Variable] = []
    if way_out is None:
        type = w.pick([*[each for each in w.types if each.kind is Kind.TUPLE], tuple_of(w.some_type(), w.some_type())])
        bound = [Variable(w.fresh("b"), part, w.chance(0.5)) for part in type.arguments]
        pattern = f"({', '.join('mut ' * each.is_mutable + each.name for each in bound)})"
    else:
        type = patterns.matchable_type(w)
        pattern = patterns.pattern(w, type, bound, 1)
    value = expressions.expression(w, type, 2)
    w.declare(*bound)
    return [f"let {pattern} = {value}{'' if way_out is None else f' else {{ {way_out} }}'};"]
