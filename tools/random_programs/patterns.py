"""Patterns, and the arms of a `match` that covers its subject."""

from __future__ import annotations

from collections.abc import Callable

import random_programs.expressions as expressions
from random_programs.literals import integer_value, literal
from random_programs.model import BOOL, CHAR, INTEGERS, STRING, Kind, Type, Variable, Writer, limits, tuple_of


def matchable_type(w: Writer) -> Type:
    if w.chance(0.15):
        return tuple_of(matchable_type(w), w.pick([BOOL, BOOL, w.some_type()]))
    unions = [type for type in w.types if type.kind is Kind.UNION]
    return w.pick(unions) if unions and w.chance(0.7) else w.pick([*INTEGERS, CHAR, STRING, BOOL])


def pattern(w: Writer, type: Type, bound: list[Variable] | None, depth: int) -> str:
    """A pattern that can fail to match. Adds its names to `bound`; without that, it binds none."""
    if type.kind is Kind.UNION:
        return _case(w, type, w.pick(list(type.cases)), bound, depth)
    if type.kind is Kind.TUPLE:
        return f"({', '.join(_parts(w, type.arguments, bound, depth + 1))})"
    return str(integer_value(w, type)) if type in INTEGERS else literal(w, type)


def _case(w: Writer, type: Type, case: str, bound: list[Variable] | None, depth: int) -> str:
    parts = _parts(w, type.cases[case], bound, depth)
    return f".{case}({', '.join(parts)})" if parts else f".{case}"


def _parts(w: Writer, types: tuple[Type, ...], bound: list[Variable] | None, depth: int) -> list[str]:
    parts = []
    for part in types:
        if (
            depth > 0
            and w.chance(0.4)
            and (part.kind in (Kind.UNION, Kind.TUPLE) or part in (*INTEGERS, BOOL, CHAR, STRING))
        ):
            parts.append(pattern(w, part, bound, depth - 1))
        elif bound is not None and w.chance(0.8):
            bound.append(Variable(w.fresh("b"), part))
            parts.append(bound[-1].name)
        else:
            parts.append("_")
    return parts


def match_arms(w: Writer, depth: int, body: Callable[[], str]) -> tuple[str, list[str]]:
    """Gives the subject and the arms."""
    type = matchable_type(w)
    subject = expressions.expression(w, type, depth)
    arms: list[str] = []

    def add(text: str, bound: list[Variable], may_guard: bool) -> None:
        with w.inside(*bound):
            guard = f" if {expressions.expression(w, BOOL, depth)}" if may_guard and w.chance(0.3) else ""
            arms.append(f"{text}{guard} => {body()}")

    if type in INTEGERS and w.chance(0.4):  # Dense enough for a jump table.
        first = min(integer_value(w, type), limits(type)[1] - 7)
        keys = [str(first + step) for step in w.random.sample(range(8), 6)]
        for group in (keys[:1], keys[1:3], keys[3:]):
            add(" | ".join(group), [], False)
    for _ in range(w.random.randint(0, 2)):
        bound: list[Variable] = []
        if w.chance(0.3):
            add(" | ".join(pattern(w, type, None, 2) for _ in range(w.random.randint(2, 4))), [], True)
        else:
            add(pattern(w, type, bound, 2), bound, True)
    if type.kind is Kind.UNION and w.chance(0.7):
        for case in type.cases:
            bound = []
            add(_case(w, type, case, bound, 0), bound, False)
    else:
        rest = Variable(w.fresh("b"), type)
        add(rest.name, [rest], False)
    return subject, arms
