"""Gathers what LIR spells out step by step: a row of tests into a switch, and a row of stores into a Fill."""

from __future__ import annotations

from typing import Final

import mewc.closed.nodes as closed
from mewc.closed.nodes import Constant, Expression, Operator, Statement
from mewc.closed.structure import BasicBlock
from mewc.closed.values import is_static
from mewc.symbols.types import I32

_SHORTEST_FILL: Final = 8
_SHORTEST_SWITCH: Final = 3


def gather(blocks: list[BasicBlock]) -> None:
    for block in blocks:
        block.statements = _with_fills(block.statements)
        _join_tests(block, blocks)


def _join_tests(block: BasicBlock, blocks: list[BasicBlock]) -> None:
    """LIR compares a subject with up to three keys in turn, which is quickest on .NET. Three read best as a switch."""
    tests = blocks[block.index : block.index + _SHORTEST_SWITCH]
    keys: list[list[Constant]] = []
    subjects: set[Expression] = set()
    for each in tests:
        test = each.test
        if not isinstance(test, closed.Operation) or test.operator is not Operator.EQUAL or each.keys is not None:
            return
        subject, key = test.operands
        if not isinstance(key, Constant) or key.layout.type is not I32 or each.targets[1].index != each.index + 1:
            return
        if each is block or not each.statements:
            keys.append([key])
            subjects.add(subject)
    if len(subjects) == 1 and len({key[0].value or 0 for key in keys}) == _SHORTEST_SWITCH:
        block.test, block.keys = subjects.pop(), keys
        block.targets = [each.targets[0] for each in tests] + [tests[-1].targets[1]]


def _with_fills(statements: list[Statement]) -> list[Statement]:
    """Gathers the constants of an array literal: every target reads data faster than it compiles a store for each."""
    result: list[Statement] = []
    run: closed.Fill | None = None
    for statement in statements:
        single = _as_fill(statement)
        if single and run and run.array is single.array and run.start + len(run.values) == single.start:
            run.values.append(single.values[0])
            if len(run.values) == _SHORTEST_FILL:
                result[1 - _SHORTEST_FILL :] = [run]
            if len(run.values) >= _SHORTEST_FILL:
                continue
        else:
            run = single
        result.append(statement)
    return result


def _as_fill(store: Statement) -> closed.Fill | None:
    if isinstance(store, closed.Store) and isinstance(store.place, closed.Element) and is_static(store.value):
        array, index = store.place.array, store.place.index
        start = index.value if isinstance(index, Constant) else None
        if array.is_path and array.effect == closed.PURE and isinstance(start, int):
            fill = closed.Fill(array, start, [store.value])
            fill.span = store.span
            return fill
    return None
