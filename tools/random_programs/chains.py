"""Chains of calls on sequences, options and results: the shapes that the optimiser turns into loops and branches."""

from __future__ import annotations

from dataclasses import replace

import random_programs.expressions as expressions
from random_programs.model import BOOL, I32, PRIMITIVES, STRING, Kind, Type, Writer, array_of, option_of, result_of


def _element_type(w: Writer) -> Type:
    type = w.printable_type()
    return I32 if w.chance(0.5) or type.kind is Kind.ARRAY else type


def _small(w: Writer, depth: int) -> str:
    return str(w.random.randint(0, 4)) if w.chance(0.6) else f"({expressions.expression(w, I32, depth)} % 5)"


def counted(w: Writer, depth: int) -> str:
    if w.chance(0.05):
        return w.pick(["2147483645..2147483647", "-2147483648..-2147483646", "2147483644..=2147483646"])
    return f"{w.pick(['0', _small(w, depth)])}{w.pick(['..', '..', '..='])}{_small(w, depth)}"


def sequence(w: Writer, element: Type, depth: int, links: int) -> str:
    """Something that a `for` loop can walk."""

    def function(parameter: Type, result: Type) -> str:
        return expressions.lambda_of(w, [parameter], result, depth)

    if links == 0:
        if element == I32 and w.chance(0.2):
            return f"(new Countdown {{ left: {_small(w, depth)} }})"
        if element == I32 and w.chance(0.5):
            return f"({counted(w, depth)})"
        return expressions.expression(w, array_of(element), 0) + (".to_list()" if w.chance(0.2) else "")
    if w.chance(0.2):
        return _with_bounds(w, element, depth, sequence(w, element, depth, links - 1))
    link = w.pick("map map map filter filter take skip take_while chain flat_map reversed sorted_by stored".split())
    source = _element_type(w) if link in ("map", "flat_map") else element
    before = sequence(w, source, depth, links - 1)
    match link:
        case "map":
            argument = function(source, element)
        case "filter" | "take_while":
            argument = function(element, BOOL)
        case "take" | "skip":
            argument = _small(w, depth)
        case "chain":
            argument = sequence(w, element, depth, 0)
        case "flat_map":
            with w.inside(scope=replace(w.scope, may_await=False)):
                return f"{before}.flat_map<{element}>(|{w.fresh('a')}| {sequence(w, element, 0, 0)})"
        case "sorted_by":
            argument = expressions.lambda_of(w, [element, element], I32, 1)
        case "stored":
            return f"{before}.{w.pick(['to_array', 'to_list'])}()"
        case _:
            argument = ""
    return f"{before}.{link}({argument})"


def _with_bounds(w: Writer, element: Type, depth: int, before: str) -> str:
    """The operations that need an order or equality, and those that pair elements, taken apart again."""
    pair = w.fresh("a")
    choices = [
        f"enumerate().filter(|{pair}| note({pair}.0) != 1).map(|{pair}| {pair}.1)",
        f"zip({sequence(w, I32, depth, w.random.randint(0, 1))}).map(|{pair}| note({pair}).0)",
        f"chunks({w.random.randint(1, 3)}).flat_map<{element}>(|{pair}| note({pair}))",
        f"sorted_by_key({expressions.lambda_of(w, [element], w.pick([I32, STRING]), 1)})",
    ]
    if element in PRIMITIVES:
        choices += ["distinct()"] + ["sorted()"] * (element != BOOL)
    return f"{before}.{w.pick(choices)}"


def some_sequence(w: Writer, depth: int) -> tuple[str, Type]:
    element = _element_type(w)
    return sequence(w, element, depth, w.random.randint(0, 3)), element


def _option(w: Writer, value: Type, depth: int, links: int) -> str:
    def function(parameter: Type, result: Type) -> str:
        return expressions.lambda_of(w, [parameter], result, depth)

    if links == 0:
        if w.chance(0.6):
            return expressions.expression(w, option_of(value), depth)
        walked = sequence(w, value, depth, w.random.randint(0, 2))
        return f"{walked}.{w.pick(['first()', 'last()', f'find({function(value, BOOL)})'])}"
    link = w.pick(["map", "and_then", "filter", "or", "ok"])
    source = _element_type(w) if link in ("map", "and_then", "ok") else value
    before = _option(w, source, depth, links - 1)
    if link == "ok":
        step = w.pick([f"map({function(source, value)})", f"and_then({function(source, result_of(value, STRING))})"])
        return f"{before}.ok_or({expressions.expression(w, STRING, 0)}).{step}.map_err({function(STRING, I32)}).ok()"
    if link == "or":
        return f"{before}.or({expressions.expression(w, option_of(value), depth)})"
    return f"{before}.{link}({function(source, {'map': value, 'filter': BOOL}.get(link, option_of(value)))})"


def chain(w: Writer, type: Type, depth: int) -> str:
    depth = min(depth, 1)
    if type.is_one("Option"):
        return _option(w, type.arguments[0], depth, w.random.randint(0, 2))
    if w.chance(0.4):
        option = _option(w, type, depth, w.random.randint(0, 2))
        return (
            f"{option}.unwrap()" if w.chance(0.02) else f"{option}.unwrap_or({expressions.expression(w, type, depth)})"
        )
    walked, element = some_sequence(w, depth)
    if type == BOOL:
        return f"{walked}.{w.pick(['any', 'all'])}({expressions.lambda_of(w, [element], BOOL, depth)})"
    if type == I32 and w.chance(0.3):
        return f"{walked}.count()"
    if type.can_grow():
        return f'$"{{{walked}.to_array()}}"' if type == STRING else expressions.expression(w, type, 0)
    step = expressions.lambda_of(w, [type, element], type, depth + 1)
    return f"{walked}.fold<{type}>({expressions.expression(w, type, depth)}, {step})"
