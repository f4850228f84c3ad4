"""Works out what printers ask about whole functions, and drops each SetLocation whose callee would never print it."""

from __future__ import annotations

from typing import final

import mewc.closed.nodes as closed
from mewc.closed.nodes import Expression, Function, Statement


def survey(program: closed.Program) -> None:
    locating: list[list[Statement]] = []
    program.function_values = {}
    callers: dict[Function, list[Function]] = {function: [] for function in program.functions}
    for function in program.functions:
        function.size, function.callees, function.has_loops = 0, {}, False
        _Scanner(program, function, locating).statements(function.body, False)
        for callee in function.callees:
            callers[callee].append(function)
    changed = [function for function in program.functions if function.needs_location]
    while changed:
        for caller in callers[changed.pop()]:
            if not caller.is_users and not caller.needs_location:
                caller.needs_location = True
                changed.append(caller)
    for function in program.functions:
        function.is_cold = function.is_cold or (function.never_returns and function.needs_location)
    for statements in locating:
        statements[:] = [each for each in statements if not _is_needless(each)]


def _is_needless(statement: Statement) -> bool:
    if isinstance(statement, closed.SetLocation) and statement.callee is not None:
        return not statement.callee.needs_location
    return False


@final
class _Scanner:
    def __init__(self, program: closed.Program, function: Function, locating: list[list[Statement]]) -> None:
        self.program = program
        self.function = function
        self.locating = locating  # The bodies that have a SetLocation.

    def statements(self, statements: list[Statement], is_in_loop: bool) -> None:
        function = self.function
        function.size += len(statements)
        function.has_loops = function.has_loops or is_in_loop
        if any([isinstance(statement, closed.SetLocation) for statement in statements]):
            self.locating.append(statements)
        for statement in statements:
            if isinstance(statement, (closed.Check, closed.Fail)) and not statement.location:
                function.needs_location = True
            for operand in statement.operands:
                self._expression(operand, is_in_loop)
            for body in statement.bodies():
                self.statements(body, is_in_loop or isinstance(statement, closed.Loop))

    def _expression(self, node: Expression, is_in_loop: bool) -> None:
        if isinstance(node, closed.Call):
            callees = self.function.callees
            callees[node.function] = is_in_loop or callees.get(node.function, False)
        elif isinstance(node, closed.FunctionValue):
            self.program.function_values.setdefault(node.layout, {})[node.function] = None
        for operand in node.operands:
            self._expression(operand, is_in_loop)
