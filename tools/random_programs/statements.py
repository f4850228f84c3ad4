"""Statements. Every loop ends after a few rounds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import random_programs.chains as chains
import random_programs.control as control
import random_programs.expressions as expressions
import random_programs.hazards as hazards
import random_programs.patterns as patterns
from random_programs.model import BOOL, I32, STRING, Kind, Type, Variable, Writer, function_of

_DEPTH = 2  # Of an expression in a statement.


def simple(w: Writer, depth: int) -> str:
    """A statement on one line."""
    mutable = expressions.places(w, True)
    choice = w.random.random()
    if choice < 0.35 and mutable:
        return expressions.assignment(w, *w.pick(mutable), depth) + ";"
    if choice < 0.7:
        return let(w, w.some_type(), depth + w.chance(0.3))
    if choice < 0.76 and depth > 0:
        return let(w, function_of(w.some_type(), w.some_type()), depth)
    return f"{w.pick(['println', 'println', 'print'])}({expressions.interpolation(w, STRING, depth)});"


def let(w: Writer, type: Type, depth: int) -> str:
    value = expressions.expression(w, type, depth)
    variable = Variable(w.fresh("v"), type, type.kind is not Kind.FUNCTION and w.chance(0.7))
    w.declare(variable)
    annotation = f": {type}" if w.chance(0.5) else ""
    return f"let {'mut ' if variable.is_mutable else ''}{variable.name}{annotation} = {value};"


def sequence(w: Writer, count: int, nesting: int) -> list[str]:
    """Lines of statements, whose variables stay in scope."""
    lines: list[str] = []
    for _ in range(count):
        lines += w.pick(_COMPOUND)(w, nesting - 1) if nesting > 0 and w.chance(0.4) else [simple(w, _DEPTH)]
    return lines


def show(variables: tuple[Variable, ...]) -> list[str]:
    holes = [f"{{{variable.name}}}" for variable in variables if variable.type.has_text()]
    return [f'println($"{" ".join(holes)}");'] if holes else []


def braced(header: str, lines: list[str]) -> list[str]:
    return [header + " {", *["    " + line for line in lines], "}"]


def _block(w: Writer, header: str, nesting: int, *variables: Variable, first: str = "") -> list[str]:
    with w.inside(*variables):
        lines = [first] * bool(first) + sequence(w, w.random.randint(1, 3), nesting)
    return braced(header, lines)


def loop_body(w: Writer, header: str, nesting: int, *variables: Variable, first: str = "") -> list[str]:
    with w.inside(scope=replace(w.scope, is_in_loop=True, repeats=w.scope.repeats + 1)):
        return _block(w, header, nesting, *variables, first=first)


def branch(w: Writer, nesting: int) -> list[str]:
    bound: list[Variable] = []
    if w.chance(0.3):
        type = patterns.matchable_type(w)
        condition = f"let {patterns.pattern(w, type, bound, 1)} = {expressions.expression(w, type, _DEPTH)}"
    else:
        condition = expressions.expression(w, BOOL, _DEPTH)
    lines = _block(w, f"if {condition}", nesting, *bound)
    return lines[:-1] + _block(w, "} else", nesting) if w.chance(0.5) else lines


def leave(w: Writer, nesting: int) -> list[str]:
    exits = ["break;", "continue;"] * w.scope.is_in_loop
    if w.scope.result is not None:
        exits.append(f"return {expressions.expression(w, w.scope.result, 1)};")
    return [f"if {expressions.expression(w, BOOL, _DEPTH)} {{ {w.pick(exits)} }}"] if exits else []


def _match(w: Writer, nesting: int) -> list[str]:
    subject, arms = patterns.match_arms(w, 1, lambda: "\n".join(_block(w, "", min(nesting, 0))).lstrip())
    return [f"match {subject} {{", *["    " + line for arm in arms for line in arm.split("\n")], "}"]


def _for(w: Writer, nesting: int) -> list[str]:
    name = w.fresh("i")
    if w.chance(0.4) or w.scope.repeats > 0:
        return loop_body(w, f"for {name} in {chains.counted(w, 1)}", nesting, Variable(name, I32))
    walked, element = chains.some_sequence(w, 1)
    return loop_body(w, f"for {name} in {walked}", nesting, Variable(name, element))


def _while(w: Writer, nesting: int) -> list[str]:
    name = w.fresh("n")
    rounds = w.random.randint(1, 4)
    w.declare(Variable(name, I32))
    if w.chance(0.5):
        header, first = "loop", f"if ({name} += 1) > {rounds} {{ break; }}"
    else:
        header, first = f"while ({name} += 1) <= {rounds} && ({name} == 1 || {expressions.expression(w, BOOL, 1)})", ""
    return [f"let mut {name} = 0;", *loop_body(w, header, nesting, first=first)]


def _hazard(w: Writer, nesting: int) -> list[str]:
    return hazards.hazard(w, nesting)


def _control(w: Writer, nesting: int) -> list[str]:
    return w.pick([control.deferred, control.deferred, control.destructure])(w, nesting)


_COMPOUND: list[Callable[[Writer, int], list[str]]] = [
    *[branch, _for, leave, _match, _control] * 2,
    _control,
    _while,
    *[_hazard] * 7,
]
