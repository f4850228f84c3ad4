"""Turns the arms of a `match` into a decision tree, which gives both the code and the verdict on coverage.

Each arm is a row of tests, each on a part of the subject. The first test of the first row splits the rows by its
outcome, and so on until a row has no test left. A branch that runs out of rows is a value that no arm covers.
"""

from __future__ import annotations

from typing import Final, final

import mewc.hir.nodes as hir
from mewc.symbols.model import CaseSymbol, FieldSymbol, Variable
from mewc.symbols.types import BOOL, UNIT, NamedType, Primitive, Type

# A tree can grow much faster than its arms, so it gets this many steps, and so many more for each arm.
_BASE_STEPS: Final = 2_000
_STEPS_PER_ARM: Final = 30
MOST_STEPS: Final = 300_000  # For work that cannot be split up. Covering a match is NP-hard.


@final
class TooComplex(Exception):
    pass


@final
class Part:
    """The subject, or one value inside another part: in the payload of a `case`, or in a tuple's `field`."""

    def __init__(self, type: Type, parent: Part | None, case: CaseSymbol | None, index: int) -> None:
        self.type = type
        self.parent = parent
        self.case = case
        self.index = index
        self.field: FieldSymbol | None = None
        self.components: list[Part] = []  # Of a tuple that some pattern takes apart.
        self._payloads: dict[int, list[Part]] | None = None

    def take_apart(self, fields: list[FieldSymbol]) -> list[Part]:
        whole = self.type
        assert isinstance(whole, NamedType)
        if not self.components:
            for field in fields:
                component = Part(whole.specialize(field.type), self, None, len(self.components))
                component.field = field
                self.components.append(component)
        return self.components

    def payload(self, case: CaseSymbol) -> list[Part]:
        if self._payloads is None:
            self._payloads = {}
        parts = self._payloads.get(case.index)
        if parts is None:
            union = self.type
            assert isinstance(union, NamedType)
            parts = self._payloads[case.index] = []
            for declared in case.payload:
                parts.append(Part(union.specialize(declared), self, case, len(parts)))
        return parts


@final
class Binding:
    """A list of names and the parts that they stand for, which rows share with those they came from."""

    def __init__(self, variable: Variable, part: Part, earlier: Binding | None) -> None:
        self.variable = variable
        self.part = part
        self.earlier = earlier


class Decision:
    pass


@final
class Gap(Decision):
    """No arm is left."""


@final
class Leaf(Decision):
    def __init__(self, arm: int, bindings: Binding | None) -> None:
        self.arm = arm
        self.bindings = bindings
        self.otherwise: Decision | None = None  # If the arm has a guard: what follows when that fails.


@final
class Split(Decision):
    """A key is the index of a union's case, or else a literal's value. There is no default if the keys cover all."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.keys: list[object] = []
        self.branches: list[Decision] = []
        self.default: Decision | None = None


@final
class _Row:
    def __init__(self, arm: int, parts: list[Part], patterns: list[hir.Pattern], bindings: Binding | None) -> None:
        self.arm = arm
        self.parts = parts
        self.patterns = patterns  # The test for each of `parts`.
        self.bindings = bindings

    def require(self, part: Part, pattern: hir.Pattern) -> None:
        if isinstance(pattern, hir.AnyPattern):
            if pattern.variable is not None:
                self.bindings = Binding(pattern.variable, part, self.bindings)
        elif isinstance(pattern, hir.TuplePattern):
            components = part.take_apart(pattern.fields)
            for index in range(len(components)):
                self.require(components[index], pattern.parts[index])
        elif part.type is not UNIT or isinstance(pattern, hir.OrPattern):
            self.parts.append(part)
            self.patterns.append(pattern)

    def position(self, part: Part) -> int:
        for index in range(len(self.parts)):
            if self.parts[index] is part:
                return index
        return -1

    def without(self, position: int) -> _Row:
        row = _Row(self.arm, [], [], self.bindings)
        for index in range(len(self.parts)):
            if index != position:
                row.parts.append(self.parts[index])
                row.patterns.append(self.patterns[index])
        return row


@final
class DecisionTree:
    """Raises TooComplex."""

    def __init__(self, subject: Type, arms: list[hir.Arm]) -> None:
        self.arms = arms
        self.subject = Part(subject, None, None, 0)
        self.leaves: list[list[Leaf]] = []  # For each arm.
        self.has_gap = False
        self._steps_left = MOST_STEPS if len(arms) == 1 else _BASE_STEPS + _STEPS_PER_ARM * len(arms)
        rows: list[_Row] = []
        for index in range(len(arms)):
            self.leaves.append([])
            row = _Row(index, [], [], None)
            row.require(self.subject, arms[index].pattern)
            rows.append(row)
        self.root = self._decide(rows, 0)

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooComplex()

    def _decide(self, rows: list[_Row], start: int) -> Decision:
        self._spend(1)
        if start == len(rows):
            self.has_gap = True
            return Gap()
        first = rows[start]
        if first.parts:
            return self._split(first.parts[0], rows, start)
        leaf = Leaf(first.arm, first.bindings)
        self.leaves[first.arm].append(leaf)
        if self.arms[first.arm].guard is not None:
            while start < len(rows) and rows[start].arm == first.arm:  # A guard runs once, for any alternative.
                start += 1
            leaf.otherwise = self._decide(rows, start)
        return leaf

    def _split(self, part: Part, rows: list[_Row], start: int) -> Decision:
        groups: dict[object, list[_Row]] = {}
        others: list[_Row] = []
        for index in range(start, len(rows)):
            self._sort_row(rows[index], part, groups, others)
            if others and self._always_matches(others[-1]):
                break
        if not groups:
            return self._decide(others, 0)
        split = Split(part)
        for key, group in groups.items():
            split.keys.append(key)
            split.branches.append(self._decide(group, 0))
        if len(groups) != value_count(part.type):
            split.default = self._decide(others, 0)
        return split

    def _sort_row(self, row: _Row, part: Part, groups: dict[object, list[_Row]], others: list[_Row]) -> None:
        self._spend(1 + len(row.parts) // 4)
        position = row.position(part)
        if position < 0:
            if not (others and self._always_matches(others[-1])):
                self._spend(len(groups))
                others.append(row)
                for rows in groups.values():
                    rows.append(row)
            return
        pattern = row.patterns[position]
        if isinstance(pattern, hir.OrPattern):
            self._steps_left += 4 * len(pattern.alternatives) if part is self.subject else 0
            for alternative in pattern.alternatives:
                choice = row.without(position)
                choice.require(part, alternative)
                self._sort_row(choice, part, groups, others)
            return
        rest = row.without(position)
        key: object
        if isinstance(pattern, hir.CasePattern):
            key = pattern.case.index
            if pattern.payload:
                parts = part.payload(pattern.case)
                for index in range(len(parts)):
                    rest.require(parts[index], pattern.payload[index])
        else:
            assert isinstance(pattern, hir.LiteralPattern)
            key = pattern.value
        group = groups.get(key)
        if group is None:
            self._spend(len(others))
            group = groups[key] = others.copy()
        group.append(rest)

    def _always_matches(self, row: _Row) -> bool:
        return not row.parts and self.arms[row.arm].guard is None


def decide(subject: Type, arms: list[hir.Arm]) -> list[DecisionTree]:
    """One tree if it stays small. Else one for each run of arms, whose gaps lead to the next. Raises TooComplex."""
    try:
        return [DecisionTree(subject, arms)]
    except TooComplex:
        if len(arms) == 1:
            raise
    middle = len(arms) // 2
    return decide(subject, arms[:middle]) + decide(subject, arms[middle:])


def value_count(type: Type) -> int:
    """How many keys cover the type, or -1 if a match could never list them."""
    if isinstance(type, NamedType) and type.symbol.is_union:
        return len(type.symbol.cases)
    if type is BOOL:
        return 2
    return 256 if isinstance(type, Primitive) and type.bits == 8 else -1


def is_sound(pattern: hir.Pattern, type: Type) -> bool:
    """Whether the pattern is free of reported mistakes."""
    if isinstance(pattern, hir.CasePattern):
        declared = pattern.case.payload
        if not isinstance(type, NamedType) or len(declared) != len(pattern.payload):
            return False
        for index in range(len(declared)):
            inner = pattern.payload[index]
            if not isinstance(inner, hir.AnyPattern) and not is_sound(inner, type.specialize(declared[index])):
                return False
    elif isinstance(pattern, hir.TuplePattern) and isinstance(type, NamedType):
        for index in range(len(pattern.parts)):
            if not is_sound(pattern.parts[index], type.specialize(pattern.fields[index].type)):
                return False
    elif isinstance(pattern, hir.OrPattern):
        for alternative in pattern.alternatives:
            if not is_sound(alternative, type):
                return False
    return not (type.has_error or isinstance(pattern, hir.InvalidPattern))
