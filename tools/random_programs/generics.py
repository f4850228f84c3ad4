"""Expressions that rest on the built-in bounds, on indexers, on slices and on formats."""

from __future__ import annotations

import random_programs.chains as chains
import random_programs.expressions as expressions
from random_programs.model import CHAR, I32, NUMBERS, STRING, Kind, Type, Writer, array_of

ORDERED = [*NUMBERS, CHAR, STRING]


def number(w: Writer, type: Type, depth: int) -> str:
    """Through functions small enough to be inlined, and through one that stays generic on .NET."""
    a, b = expressions.expression(w, type, depth), expressions.expression(w, type, depth)
    choice = w.random.randrange(5)
    if choice == 0:
        return f"std.math.{w.pick(['min', 'max'])}({a}, {b})"
    if choice == 1:
        source = w.pick(NUMBERS)
        return f"converted<{source}, {type}>({expressions.expression(w, source, depth)})"
    if choice == 2 and w.scope.repeats < 2:
        return f"{chains.sequence(w, type, min(depth, 1), w.random.randint(0, 2))}.sum()"
    return f"blend({a}, {b})" if choice == 3 else f"operate<{type}>({w.random.randrange(8)}, {a}, {b})"


def comparison(w: Writer, type: Type, depth: int) -> str:
    compared = w.some_type()
    if compared.is_comparable() and compared not in ORDERED:
        return f"equal<{compared}>({', '.join(expressions.expression(w, compared, depth) for _ in range(2))})"
    parts = [w.pick(ORDERED) for _ in range(w.pick([1, 1, 2, 3]))]
    a, b = ["(" + ", ".join(expressions.expression(w, part, depth - 1) for part in parts) + ")" for _ in range(2)]
    return w.pick([f"({a} {w.pick(['<', '<=', '>', '>='])} {b})", f"ordered({w.random.randrange(5)}, {a}, {b})"])


def element(w: Writer, type: Type, depth: int) -> str | None:
    if type.kind in (Kind.FUNCTION, Kind.ARRAY) or depth == 0:
        return None
    items = expressions.expression(w, array_of(type), depth - 1)
    index = f"note({expressions.expression(w, I32, 0)} & 1)"
    if type in NUMBERS and w.chance(0.5):
        return f"({items}.to_list()[{index}] += {expressions.expression(w, type, depth)})"
    return w.pick([f"{items}.to_list()[{index}]", f"{items}[1..3][{index}]", f"{items}.to_list()[0..=1][{index}]"])


def text(w: Writer, type: Type, depth: int) -> str:
    padded = f'({expressions.expression(w, STRING, depth)} + "aé😀z")'
    start, count = w.random.randint(0, 2), expressions.expression(w, I32, depth)
    return w.pick([f"{padded}[{start}..{w.random.randint(2, 4)}]", f"{padded}.skip(note({start})).take({count} % 5)"])


def format_for(w: Writer, type: Type) -> str:
    def maybe(text: str, probability: float) -> str:
        return text if w.chance(probability) else ""

    align = maybe(maybe(w.pick("*é:0"), 0.5) + w.pick("<>^"), 0.4)
    size = maybe("0", 0.3) + maybe(str(w.random.randint(1, 14)), 0.8)
    if type.kind is Kind.INTEGER:
        return f":{align}{maybe('+', 0.2)}{size}{w.pick(['', '', ',', 'x', 'X', 'b'])}"
    if type.kind is Kind.FLOAT:
        return f":{align}{maybe('+', 0.2)}{size}{maybe(',', 0.3)}{maybe(f'.{w.random.randrange(6)}', 0.7)}"
    return f":{align}{size}"
