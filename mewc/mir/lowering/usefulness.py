"""Judges the coverage of a `match` whose arms were too many for one decision tree.

Both questions are whether some rows cover every value that passes certain tests: the rows above an arm cover its own,
or all the rows cover everything. A set of rows is the bits of one integer, so a test narrows it in one step.
"""

from __future__ import annotations

from typing import final

import mewc.hir.nodes as hir
from mewc.mir.lowering.decisions import MOST_STEPS, Part, TooComplex, value_count
from mewc.symbols.types import BOOL, UNIT, Primitive, Type

Tests = dict[Part, object]  # The key that each part has, outer parts first.


@final
class Usefulness:
    """Raises TooComplex."""

    def __init__(self, subject: Type, arms: list[hir.Arm]) -> None:
        self.subject = Part(subject, None, None, 0)
        self.is_reached: list[bool] = []  # For each arm.
        self._rows: list[Tests] = []  # Those of the arms without a guard, one for each choice of alternatives.
        self._testing: dict[Part, int] = {}
        self._by_key: dict[Part, dict[object, int]] = {}
        self._steps_left = MOST_STEPS + 100 * len(arms)
        for arm in arms:
            rows = self._expand(self.subject, arm.pattern, [{}])
            self.is_reached.append(any([self._uncovered(self._passing(row), row) is not None for row in rows]))
            for row in rows if arm.guard is None else []:
                self._add(row)
        self.gap = self._uncovered(self._passing({}), {})

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooComplex()

    def _expand(self, part: Part, pattern: hir.Pattern, rows: list[Tests]) -> list[Tests]:
        self._spend(len(rows))
        if isinstance(pattern, hir.OrPattern):
            choices = [self._expand(part, each, [row.copy() for row in rows]) for each in pattern.alternatives]
            return [row for choice in choices for row in choice]
        if isinstance(pattern, hir.TuplePattern):
            for component, inner in zip(part.take_apart(pattern.fields), pattern.parts, strict=True):
                rows = self._expand(component, inner, rows)
        elif isinstance(pattern, hir.CasePattern):
            for row in rows:
                row[part] = pattern.case.index
            for value, inner in zip(part.payload(pattern.case), pattern.payload, strict=True):
                rows = self._expand(value, inner, rows)
        elif isinstance(pattern, hir.LiteralPattern) and part.type is not UNIT:
            for row in rows:
                row[part] = pattern.value
        return rows

    def _add(self, row: Tests) -> None:
        bit = 1 << len(self._rows)
        self._rows.append(row)
        for part, key in row.items():
            self._testing[part] = self._testing.get(part, 0) | bit
            keyed = self._by_key.setdefault(part, {})
            keyed[key] = keyed.get(key, 0) | bit

    def _passing(self, tests: Tests) -> int:
        rows = (1 << len(self._rows)) - 1
        for part, key in tests.items():
            if part in self._testing:
                rows &= ~self._testing[part] | self._by_key[part].get(key, 0)
        return rows

    def _uncovered(self, rows: int, known: Tests) -> Tests | None:
        """Tests that lead to a value which none of the rows matches, if there is one. All of them pass `known`."""
        self._spend(1)
        if rows == 0:
            return known
        untested = [part for part in self._rows[rows.bit_length() - 1] if part not in known]
        if not untested:
            return None
        part = untested[0]
        others = rows & ~self._testing[part]
        gap = self._uncovered(others, known)
        count = value_count(part.type)
        if gap is None or count < 0:
            return gap
        keyed = self._by_key[part]
        keys: list[object] = [True, False]
        if part.type is not BOOL:
            if len(keyed) < count:
                return gap if isinstance(part.type, Primitive) else {**gap, part: _first_missing(keyed)}
            keys = list(keyed)
        for key in keys:
            own = rows & keyed.get(key, 0)
            found = {**gap, part: key} if own == 0 else self._uncovered(others | own, {**known, part: key})
            if found is not None:
                return found
        return None


def _first_missing(keyed: dict[object, int]) -> int:
    index = 0
    while index in keyed:
        index += 1
    return index
