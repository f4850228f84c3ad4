"""Gives a small counted loop a second copy without checks, which runs when one test shows that none would fail.

A check is a way out of a loop, and a C compiler or LLVM seldom vectorises a loop that has more than one.
"""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.nodes import CALLS, READS_MEMORY, Constant, Expression, Failure, Operation, Operator, Statement
from mewc.closed.reach import Reach
from mewc.closed.values import converted
from mewc.symbols.types import I32, I64

_LONGEST: Final = 24  # In statements.
_STEADY: Final = (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.LENGTH)


def add_unchecked_loops(reach: Reach, statements: list[Statement]) -> None:
    for index, node in enumerate(statements):
        if isinstance(node, closed.Loop) and len(node.body) <= _LONGEST and (both := _Loop(reach, node).doubled()):
            statements[index] = both
        elif isinstance(node, (closed.If, closed.Labelled)):
            for body in node.bodies():
                add_unchecked_loops(reach, body)


@final
class _Loop:
    def __init__(self, reach: Reach, loop: closed.Loop) -> None:
        self.reach = reach
        self.loop = loop
        self.size = 0
        self.stores: dict[Expression, int] = {}
        self.counter: Expression | None = None
        self.rounds: Expression | None = None  # At most, as an i64.
        # The variables that go up by one each round, with what they hold at this point of the first.
        self.rising: dict[Expression, Expression] = {}
        self.nullable: dict[Expression, None] = {}
        self.misses: list[Expression] = []  # If one of these holds, a check may fail.

    def doubled(self) -> Statement | None:
        loop = self.loop
        if not self._survey(loop.body) or self.size > _LONGEST:
            return None
        body = self._without_checks(loop.body, True)
        if body is None or not self.misses:
            return None
        both, attempt = closed.Block(loop.label + "_either", []), closed.Block(loop.label + "_checked", [])
        quick = closed.Loop(loop.label + "_unchecked", [])
        quick.body = [_redirected(each, loop, both) for each in body]
        nulls = [self.reach.test(Operator.IS_NULL, each) for each in self.nullable]
        for miss in nulls + self.misses:
            attempt.body.append(closed.If(miss, [closed.Break(attempt)], []))
        attempt.body.append(quick)
        both.body, attempt.is_left = [attempt, loop], True
        for made in [both, attempt, *attempt.body]:
            made.span = loop.span
        return both

    def _survey(self, statements: list[Statement]) -> bool:
        """Whether they are simple enough."""
        self.size += len(statements)
        for node in statements:
            if any([operand.effect == CALLS for operand in node.operands]):
                return False
            if isinstance(node, closed.Store):
                self.stores[node.place] = self.stores.get(node.place, 0) + 1
            elif isinstance(node, closed.If):
                if not (self._survey(node.then) and self._survey(node.otherwise)):
                    return False
            elif not isinstance(node, (closed.Check, closed.Break, closed.Return)):
                return False
        return True

    def _without_checks(self, statements: list[Statement], is_outermost: bool) -> list[Statement] | None:
        kept: list[Statement] = []
        for node in statements:
            if isinstance(node, closed.Check):
                if not self._foresee(node):
                    return None
            elif self.counter is None:
                if not self._count(node):
                    return None
                kept.append(node)
            elif isinstance(node, closed.If):
                then, otherwise = self._without_checks(node.then, False), self._without_checks(node.otherwise, False)
                if then is None or otherwise is None:
                    return None
                kept.append(closed.If(node.condition, then, otherwise))
                kept[-1].span = node.span
            elif isinstance(node, closed.Store):
                first = self._first(node.value) if is_outermost and node.place.effect < READS_MEMORY else None
                if node.place is self.counter and not (is_outermost and _is_step(node)):
                    return None
                self.rising.pop(node.place, None)
                if first is not None and isinstance(node.place, closed.Variable):
                    self.rising[node.place] = first
                kept.append(node)
            else:
                return None
        return kept

    def _count(self, node: Statement) -> bool:
        """Whether it is `if counter >= limit { leave }`."""
        if not isinstance(node, closed.If) or node.otherwise or len(node.then) != 1:
            return False
        test = node.condition
        if not isinstance(node.then[0], (closed.Break, closed.Return)) or not isinstance(test, Operation):
            return False
        if test.operator is not Operator.GREATER_EQUAL:
            return False
        counter, limit = test.operands
        if not _is_private(counter) or counter.layout.type is not I32 or self.stores.get(counter) != 1:
            return False
        self.counter = self.rising[counter] = counter
        self.rounds = self.reach.apply(I64, Operator.SUBTRACT, self._wide(limit), self._wide(counter))
        return self._is_steady(limit)

    def _foresee(self, check: closed.Check) -> bool:
        """Whether a test before the loop can stand for it."""
        reach, subject = self.reach, check.operands[0]
        if check.failure not in (Failure.NULL, Failure.INDEX) or not self._is_steady(subject):
            return False
        if not isinstance(subject, closed.Variable):
            return False
        self.nullable[subject] = None
        if check.failure is Failure.NULL:
            return True
        index, count = check.operands[1], reach.apply(I32, Operator.LENGTH, subject)
        first, rounds = (index, reach.constant(I64, 1)) if self._is_steady(index) else (self._first(index), self.rounds)
        if first is None or rounds is None:
            return False
        end = reach.apply(I64, Operator.ADD, self._wide(first), rounds)
        self.misses.append(reach.test(Operator.LESS, first, reach.constant(I32, 0)))
        self.misses.append(reach.test(Operator.GREATER, end, self._wide(count)))
        return True

    def _is_steady(self, value: Expression) -> bool:
        if isinstance(value, Operation):
            if value.operator not in _STEADY or not all([self._is_steady(each) for each in value.operands]):
                return False
            if value.operator is Operator.LENGTH:
                self.nullable[value.operands[0]] = None
            return True
        return isinstance(value, Constant) or (_is_private(value) and value not in self.stores)

    def _first(self, value: Expression) -> Expression | None:
        """For what goes up by one each round, its value in the first, as it can be worked out before the loop."""
        if not isinstance(value, Operation):
            return self.rising.get(value)
        if value.operator is Operator.ADD or value.operator is Operator.SUBTRACT:
            left, right = value.operands
            if value.operator is Operator.ADD and self._is_steady(left):
                left, right = right, left
            first = self._first(left)
            if first is not None and self._is_steady(right):
                return Operation(value.layout, value.operator, [first, right])
        return None

    def _wide(self, value: Expression) -> Expression:
        return converted(value, self.reach.layouts.of(I64))


def _is_private(value: Expression) -> bool:
    return isinstance(value, closed.Variable) and not value.is_addressed()


def _is_step(store: closed.Store) -> bool:
    value = store.value
    if not isinstance(value, Operation) or value.operator is not Operator.ADD:
        return False
    step = value.operands[1]
    return value.operands[0] is store.place and isinstance(step, Constant) and step.value == 1


def _redirected(node: Statement, loop: closed.Loop, after: closed.Block) -> Statement:
    """Only the test of the counter jumps."""
    if isinstance(node, closed.If) and (way := node.sole_jump()) and way.target is loop:
        after.is_left = True
        leaving = closed.If(node.condition, [closed.Break(after)], [])
        leaving.span = node.span
        return leaving
    return node
