"""Tells whether a loop gathers into a local in a way that may be split over lanes, and put together afterwards."""

from __future__ import annotations

from typing import Final

from mewc.mir.dotnet.rounds import Kind, Refusal, Term
from mewc.symbols.operators import Binary
from mewc.symbols.types import Primitive

_COMMUTATIVE: Final = [Binary.ADD, Binary.AND, Binary.OR, Binary.XOR]


def reduction(start: Term, end: Term) -> Binary:
    """The operator that joins two lanes. LESS keeps the lesser, and GREATER the greater."""
    type = start.type
    if isinstance(type, Primitive) and type.is_float:
        raise Refusal("gathering floats in another order would round differently")
    found: set[Binary] = set()
    if not (isinstance(type, Primitive) and type.is_integer and _gathers(start, end, found) and len(found) == 1):
        raise Refusal("each round needs a value from the round before")
    return found.pop()


def _gathers(start: Term, term: Term, found: set[Binary]) -> bool:
    if term.kind is Kind.BINARY:
        operator = term.detail
        assert isinstance(operator, Binary)
        kept, given = term.operands[0], term.operands[1]
        if given.is_carried and operator is not Binary.SUBTRACT:
            kept, given = given, kept
        operator = Binary.ADD if operator is Binary.SUBTRACT else operator
        found.add(operator)
        return operator in _COMMUTATIVE and not given.is_carried and _gathers(start, kept, found)
    if term.kind is not Kind.CHOICE:
        return term is start
    test, one, other = term.operands[0], term.operands[1], term.operands[2]
    if not test.is_carried:
        return _gathers(start, one, found) and _gathers(start, other, found)
    is_less = test.detail is Binary.LESS or test.detail is Binary.LESS_EQUAL
    is_order = is_less or test.detail is Binary.GREATER or test.detail is Binary.GREATER_EQUAL
    if not is_order or test.operands not in ([one, other], [other, one]) or one.is_carried == other.is_carried:
        return False
    found.add(Binary.LESS if is_less == (test.operands[0] is one) else Binary.GREATER)
    return _gathers(start, one if one.is_carried else other, found)
