"""Lets a long loop reach the host's optimised code.

A host first runs a function unoptimised, and changes to better code only at its next call. So a function that is called
once, and then loops, calls itself after 1, 3, 7 and more rounds, with all its variables, and goes on where it was.
"""

from __future__ import annotations

from collections import Counter
from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import READS_VARIABLES, Constant, Expression, Function, Operation, Operator, Statement
from mewc.closed.values import returning
from mewc.symbols.types import BOOL

_MOST_SLOTS: Final = 900  # A function may take few more.


def find_stand_ins(program: closed.Program) -> dict[Function, tuple[Function, Function]]:
    """For each such function, one to print in its place, and the one to which that makes a tail call."""
    if program.is_debug or program.entry is None:
        return {}
    truth = [each for each in program.layouts if each.type is BOOL]
    return {
        function: _Rewriter(function, program.entry.result, truth[0]).run()
        for function in _called_once(program, program.entry)
        if truth and function.is_users and _has_loop(function.body) and _can_pass_variables(function)
    }


def _called_once(program: closed.Program, entry: Function) -> list[Function]:
    """Or at least from no loop and no recursion."""
    callers = Counter([callee for function in program.functions for callee in function.callees])
    found = [entry]
    for function in found:
        for callee, is_in_loop in function.callees.items():
            if not is_in_loop:
                callers[callee] -= 1
                if callers[callee] == 0:
                    found.append(callee)
    return found


def _has_loop(statements: list[Statement]) -> bool:
    """One that is not inside a choice."""
    return any([isinstance(n, closed.Loop) or (isinstance(n, closed.Block) and _has_loop(n.body)) for n in statements])


def _can_pass_variables(function: Function) -> bool:
    layouts = [each.layout for each in function.parameters + function.locals]
    return sum(map(_most_slots, layouts)) <= _MOST_SLOTS and all([each.shape is not Shape.ADDRESS for each in layouts])


def _most_slots(layout: Layout) -> int:
    return layout.size if layout.shape is Shape.STRUCT else 2


@final
class _Rewriter:
    def __init__(self, function: Function, integer: Layout, truth: Layout) -> None:
        self.function = function
        self.integer = integer
        self.truth = truth
        self.place = closed.Variable("~place", integer, READS_VARIABLES)  # The loop to go on with, from 1 on.
        self.allowed = closed.Variable("~allowed", integer, READS_VARIABLES)  # Rounds, as an unsigned number.
        self.left = closed.Variable("~left", integer, READS_VARIABLES)
        self.again = closed.Block("~again", [])
        self.loop_count = 0

    def run(self) -> tuple[Function, Function]:
        function = self.function
        opening, rest = self._like(function.name), self._like(function.name + "_from")
        self.again.body, self.again.is_left = self._resumable(function.body), True
        rest.parameters = [self.place, self.allowed, *function.parameters, *function.locals]
        more = self._plus(self.allowed, self._number(1))  # It ends at 2^32 - 1, and stays there.
        rest.body = [self.again, closed.Store(self.allowed, self._plus(self.allowed, more))]
        rest.body += returning(closed.Call(rest, list(rest.parameters)))
        opening.parameters = function.parameters
        unset = [Constant(each.layout, None) for each in function.locals]
        opening.body = returning(closed.Call(rest, [self._number(0), self._number(1), *function.parameters, *unset]))
        return opening, rest

    def _like(self, name: str) -> Function:
        made = Function(name, self.function.role, self.function.result, self.function.symbol)
        made.is_users = True
        return made

    def _resumable(self, statements: list[Statement]) -> list[Statement]:
        """All that stands before the loop at `place` is skipped."""
        result: list[Statement] = []
        before: list[Statement] = []
        for node in statements:
            if not isinstance(node, closed.Labelled) or not _has_loop([node]):
                before.append(node)
                continue
            if before:
                result.append(self._unless_later(before))
                before = []
            if isinstance(node, closed.Loop):
                self.loop_count += 1
                result.append(self._unless_later(self._counting(node)))
            else:
                block = _emptied(node)
                block.body = self._resumable(node.body)
                result.append(self._unless_later([block]))
        return result + before

    def _unless_later(self, statements: list[Statement]) -> Statement:
        is_due = Operation(self.truth, Operator.LESS_EQUAL, [self.place, self._number(self.loop_count)])
        return closed.If(is_due, statements, [])

    def _counting(self, loop: closed.Loop) -> list[Statement]:
        number = self._number(self.loop_count)
        is_new = Operation(self.truth, Operator.NOT_EQUAL, [self.place, number])
        begin = closed.If(is_new, [closed.Store(self.place, number), closed.Store(self.allowed, self._number(1))], [])
        is_spent = Operation(self.truth, Operator.EQUAL, [self.left, self._number(0)])
        counted = _emptied(loop)
        counted.body = [
            closed.Store(self.left, self._plus(self.left, self._number(-1))),
            closed.If(is_spent, [closed.Break(self.again)], []),
            *loop.body,
        ]
        return [begin, closed.Store(self.left, self._plus(self.allowed, self._number(1))), counted]

    def _number(self, value: int) -> Expression:
        return Constant(self.integer, value)

    def _plus(self, left: Expression, right: Expression) -> Expression:
        return Operation(self.integer, Operator.ADD, [left, right])


def _emptied(node: closed.Labelled) -> closed.Labelled:
    """It has the label by which the printer finds the target of a jump."""
    made = closed.Loop(node.label, []) if isinstance(node, closed.Loop) else closed.Block(node.label, [])
    made.span, made.is_left = node.span, node.is_left
    return made
