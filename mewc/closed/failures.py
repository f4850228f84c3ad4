"""Finds which functions can fail, and drops each SetLocation whose callee would never print it."""

from __future__ import annotations

import mewc.closed.nodes as closed
from mewc.closed.nodes import Expression, Function, Statement


def find_failures(program: closed.Program) -> None:
    locating: list[list[Statement]] = []
    callers: dict[Function, list[Function]] = {function: [] for function in program.functions}
    for function in program.functions:
        function.size, function.callees = 0, {}
        _scan(function, function.body, locating)
        for callee in function.callees:
            callers[callee].append(function)
    changed = [function for function in program.functions if function.can_fail]
    while changed:
        callee = changed.pop()
        for caller in callers[callee]:
            needs_location = callee.needs_location and not caller.is_users
            if not caller.can_fail or (needs_location and not caller.needs_location):
                caller.can_fail = True
                caller.needs_location = caller.needs_location or needs_location
                changed.append(caller)
    for function in program.functions:
        function.is_cold = function.is_cold or (function.never_returns and function.needs_location)
    for statements in locating:
        statements[:] = [each for each in statements if not _is_needless(each)]


def _is_needless(statement: Statement) -> bool:
    if isinstance(statement, closed.SetLocation) and statement.callee is not None:
        return not statement.callee.needs_location
    return False


def _scan(function: Function, statements: list[Statement], locating: list[list[Statement]]) -> None:
    function.size += len(statements)
    if any([isinstance(statement, closed.SetLocation) for statement in statements]):
        locating.append(statements)
    for statement in statements:
        if isinstance(statement, (closed.Check, closed.Fail)):
            function.can_fail = True
            function.needs_location = function.needs_location or not statement.location
        for operand in statement.operands:
            _scan_calls(function, operand)
        for body in statement.bodies():
            _scan(function, body, locating)


def _scan_calls(function: Function, expression: Expression) -> None:
    if isinstance(expression, closed.Call):
        function.callees[expression.function] = None
    elif expression.effect == closed.CALLS:
        is_invoked = isinstance(expression, closed.Operation) and expression.operator is closed.Operator.INVOKE
        if is_invoked or isinstance(expression, (closed.RoutineCall, closed.ForeignCall)):
            function.can_fail = True
    for operand in expression.operands:
        _scan_calls(function, operand)
