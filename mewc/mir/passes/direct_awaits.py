"""Makes no future for a call whose result only its `await` sees.

A small `async` function is inlined up to its first wait, and each `return` before that gives its value straight to the
code after the `await`. For `delay`, the waiting job itself goes among the timers.
"""

from __future__ import annotations

from typing import Final, final

import mewc.symbols.known_futures as futures
from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import new_block
from mewc.mir.nodes import (
    Assign,
    Block,
    Branch,
    Call,
    Closure,
    Constant,
    Expression,
    Jump,
    Local,
    NewObject,
    Read,
    Return,
)
from mewc.mir.passes.editing import Edits, simplify_graph
from mewc.mir.passes.splicer import Splicer
from mewc.mir.program import Program
from mewc.mir.values import call_of, is_read_of
from mewc.symbols.model import FunctionKind
from mewc.symbols.types import UNIT

# The largest callee, in nodes, with the code that starts its state machine.
_IN_LOOP: Final = 250
_ELSEWHERE: Final = 80


def awaits(uses: Uses) -> bool:
    return uses.function.suspends or uses.may_call(futures.AWAIT_HERE)


def await_directly(program: Program, analyses: Analyses) -> bool:
    function, uses = analyses.function, analyses.uses()
    edits = Edits(function)
    meetings: dict[Expression, tuple[Local, Block]] = {}
    detours: dict[Block, Block] = {}
    for variable in uses.variables:  # An awaited future is asked if it is done, then for its job, then for its value.
        start = variable.only_definition()
        if start is None or len(variable.uses) != 3 or variable.local.name:
            continue
        call, test = start.value(), start.block.terminator
        asked, job, outcome = variable.uses
        if not isinstance(call, Call) or not isinstance(test, Branch) or asked.site.index > start.index + 1:
            continue
        if test.condition is not asked.user or job.user is None or outcome.site.block is not test.then:
            continue
        taken = call_of(outcome.user, futures.OUTCOME)
        if taken is None:
            continue
        if futures.DELAY.matches(call.function):
            call.function = program.world.known_function(futures.SLEEP)
            call.type = variable.local.type = job.user.type
            edits.replace(job.site.node, job.user, Read(call.span, variable.local))
            edits.replace(outcome.site.node, taken, Constant(UNIT, call.span, None))
            start.block.terminator = Jump(test.span, test.otherwise)
            program.remark(call.span, "`delay` makes no future")
        elif _may_finish_at_once(program, uses, call):
            value = function.add_variable(taken.type, call.span, "value")
            edits.replace(outcome.site.node, taken, Read(call.span, value))
            detour = detours[test.then] = new_block("outcome")
            detour.statements = [Assign(taken.span, Read(call.span, value), taken)]
            meetings[call] = value, test.then
    has_changed = edits.apply()
    if detours or any([_waits_here_for(program, uses, call) is not None for call in uses.calls]):
        _add_detours(analyses, detours)
        has_changed = _Starter(program, analyses, meetings).run() or has_changed
    if has_changed:
        simplify_graph(function)
    return has_changed


def _may_finish_at_once(program: Program, uses: Uses, call: Call) -> bool:
    symbol = call.function
    if symbol.library is not uses.function.symbol.library or not symbol.has_body():
        return False
    callee = None if symbol.kind is FunctionKind.SUPPLIED else program.callee(symbol)
    ends = [] if callee is None else [block.terminator for block in callee.blocks]
    return any([isinstance(end, Return) and _finished_value(end.value) is not None for end in ends])


def _waits_here_for(program: Program, uses: Uses, call: Call) -> Call | None:
    """The operand of an `await` that keeps its stack, as one at the top level does."""
    operand = call.arguments[0] if futures.AWAIT_HERE.matches(call.function) else None
    return operand if isinstance(operand, Call) and _may_finish_at_once(program, uses, operand) else None


def _add_detours(analyses: Analyses, detours: dict[Block, Block]) -> None:
    """Each way that has a future passes through the block that takes its value."""
    blocks: list[Block] = []
    for block in analyses.function.blocks:
        end = block.terminator
        if isinstance(end, Branch):
            end.then, end.otherwise = detours.get(end.then, end.then), detours.get(end.otherwise, end.otherwise)
        detour = detours.get(block)
        if detour is not None:
            detour.handler, detour.terminator = block.handler, Jump(NO_SPAN, block)
            blocks.append(detour)
        blocks.append(block)
    analyses.function.set_blocks(blocks)
    analyses.forget()


@final
class _Starter(Splicer):
    def __init__(self, program: Program, analyses: Analyses, meetings: dict[Expression, tuple[Local, Block]]) -> None:
        super().__init__(program, analyses)
        self.meetings = meetings  # By call: the local for its value, and where the code goes on with that.

    def takes_machines(self) -> bool:
        return True

    def replace(self, expression: Expression) -> Expression:
        builder = self.builder
        if isinstance(expression, Closure):  # The other passes expect what is captured to be constant or in a cell.
            captured = expression.captured
            for index in range(len(captured)):
                if self.depth > 0 and captured[index].is_mutable and not captured[index].is_shared:
                    captured[index] = builder.temporary(Read(expression.span, captured[index]))
        if not isinstance(expression, Call) or self.depth > 0 or not self.may_grow():
            return expression
        if expression in self.meetings:
            value, onwards = self.meetings[expression]
            return self._start(expression, value, onwards)
        call = _waits_here_for(self.program, self.uses, expression)
        if call is None:
            return expression
        value, onwards = self.function.add_variable(expression.type, call.span, "value"), new_block("next")
        expression.arguments[0] = self._start(call, value, onwards)
        builder.assign(expression.span, value, expression)
        builder.continue_in(NO_SPAN, onwards)
        return Read(expression.span, value)

    def _start(self, call: Call, value: Local, onwards: Block) -> Expression:
        """Gives the future, on the ways that still make one."""
        builder = self.builder
        first = max(builder.block.index, 0)
        future = self.inline_if_within(call, _IN_LOOP if self.is_in_loop else _ELSEWHERE)
        given = _finished_value(future)
        if given is not None:
            builder.assign(future.span, value, given)
            builder.jump(NO_SPAN, onwards)
            return Constant(call.type, call.span, None)
        for block in self.function.blocks[first:]:
            last = block.statements[-1] if block.statements else None
            if isinstance(last, Assign) and isinstance(future, Read) and is_read_of(last.place, future.local):
                given = _finished_value(last.value)
                if given is not None:
                    last.place, last.value = Read(last.span, value), given
                    block.terminator = Jump(NO_SPAN, onwards)
                    onwards.is_reached = True
        return future


def _finished_value(future: Expression | None) -> Expression | None:
    """If this makes a future that is done."""
    if not isinstance(future, NewObject) or not futures.FUTURE.matches(future.type):
        return None
    parts = dict(zip(future.fields, future.values, strict=True))
    is_done = isinstance(parts[futures.FUTURE_JOB.of(future.type)], Constant)
    return parts[futures.FUTURE_VALUE.of(future.type)] if is_done else None
