"""Rebuilds expressions from LIR's stack.

The stack holds expressions that have not been evaluated yet. Those that wait together must not care about their order:
beside a call there are only constants and variables that no call can change. Whatever would break that is first
spilled into a temporary. Checks are statements, so they keep their order.
"""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import WORD, Layout, Record, Shape
from mewc.closed.names import Scope, identifier
from mewc.closed.nodes import CALLS, PURE, READS_MEMORY, READS_VARIABLES, Expression, Statement
from mewc.closed.reach import Instance, Reach
from mewc.closed.structure import BasicBlock
from mewc.closed.values import is_static
from mewc.diagnostics.source import NO_SPAN
from mewc.symbols.types import Type

_LARGEST_EXPRESSION: Final = 16  # In nodes.
_LARGEST_REPEATED: Final = 5


@final
class Body:
    """One function while it is being closed."""

    def __init__(self, reach: Reach, instance: Instance) -> None:
        self.reach = reach
        self.instance = instance
        self.function = instance.function
        self.function.parameters, self.function.locals = [], []
        self.names = Scope()
        self.frame: tuple[Expression, Record] | None = None  # The struct that holds a huge function's variables.
        self.blocks = [BasicBlock("entry", 0)]
        self.stack: list[Expression] = []
        self.span = NO_SPAN  # What the next statement is credited to.
        self.users_span = NO_SPAN  # The latest one outside the standard library, whose code may be inlined here.
        self.last_location = ""  # Of the last SetLocation in this block.
        self.intermediate_size = 0  # In bytes, of all the values made so far that are too large for a register.
        self._floors = [0, 0, 0, 0]  # For each effect, how many values at the bottom are known to have less.
        self._idle: dict[Layout, list[Expression]] = {}
        self._busy: list[Expression] = []
        self._temporary_count = 0

    def close(self, type: Type) -> Type:
        return type.substitute(self.instance.symbol.generics, self.instance.arguments) if type.is_open else type

    def layout(self, type: Type) -> Layout:
        return self.reach.layouts.of(self.close(type))

    def variable(self, name: str, layout: Layout, effect: int) -> Expression:
        if self.frame is not None:
            member = closed.Member(self.frame[0], self.frame[1].add(name, layout))
            member.effect, member.size = effect, 1
            return member
        variable = closed.Variable(self.names.claim(identifier(name)), layout, effect)
        self.function.locals.append(variable)
        return variable

    def push(self, value: Expression) -> None:
        """Its operands have been popped, so it comes after all that is still on the stack."""
        if value.layout.shape is Shape.VOID:
            self.write_memory(closed.Evaluate(value))
            return
        if value.effect >= READS_MEMORY:
            self.evaluate(READS_MEMORY if value.effect == CALLS else CALLS)
        self.stack.append(value)
        if value.layout.size > WORD and (not value.is_path or isinstance(value, closed.Constant)):
            self.intermediate_size += value.layout.size
        if value.size > _LARGEST_EXPRESSION and not (value.layout.shape is Shape.STRUCT and _is_free(value)):
            self._spill(len(self.stack) - 1)

    def pop(self) -> Expression:
        return self.pop_many(1)[0]

    def pop_many(self, count: int) -> list[Expression]:
        start = len(self.stack) - count
        values = self.stack[start:]
        del self.stack[start:]
        for effect in range(READS_VARIABLES, CALLS + 1):
            if self._floors[effect] > start:
                self._floors[effect] = start
        return values

    def peek(self, depth: int) -> Expression:
        """The value `depth` below the top, in a form that may be used more than once."""
        index = len(self.stack) - 1 - depth
        if not self.stack[index].is_path or self.stack[index].size > _LARGEST_REPEATED:
            self._spill(index)
        return self.stack[index]

    def evaluate(self, effect: int) -> None:
        """Evaluates now what is waiting and has at least this effect."""
        for index in range(self._floors[effect], len(self.stack)):
            if self.stack[index].effect >= effect:
                self._spill(index)
        self._floors[effect] = len(self.stack)

    def _spill(self, index: int) -> None:
        value = self.stack[index]
        idle = self._idle.get(value.layout)
        if not idle:
            self._temporary_count += 1
        # It counts as pure because it is not stored again until the stack is empty.
        temporary = idle.pop() if idle else self.variable(f"t{self._temporary_count}", value.layout, PURE)
        self.add(closed.Store(temporary, value))
        self.stack[index] = temporary
        self._busy.append(temporary)

    def release_temporaries(self) -> None:
        while self._busy:
            temporary = self._busy.pop()
            self._idle.setdefault(temporary.layout, []).append(temporary)

    def add(self, statement: Statement) -> None:
        statement.span = self.span
        self.blocks[-1].statements.append(statement)

    def write_memory(self, statement: Statement) -> None:
        self.evaluate(READS_MEMORY)
        self.add(statement)

    def enter(self, block: BasicBlock) -> None:
        block.index = len(self.blocks)
        self.blocks.append(block)
        self.last_location = ""

    def leave(self, statement: Statement) -> None:
        """Nothing leads to what follows."""
        self.evaluate(CALLS)
        self.add(statement)
        self.enter(BasicBlock("next", 0))

    def location(self) -> str:
        return "" if self.users_span == NO_SPAN else self.reach.program.sources.place_of(self.users_span)

    def checked(self, depth: int) -> Expression:
        """As `peek`, for a check, before which all the calls that wait are made."""
        self.evaluate(CALLS)
        return self.peek(depth)

    def check(self, failure: closed.Failure, *operands: Expression) -> None:
        self.add(closed.Check(failure, list(operands), self.location()))

    def check_null(self, depth: int) -> None:
        if self.stack[-1 - depth].layout.has_null():
            self.check(closed.Failure.NULL, self.checked(depth))

    def set_location(self, callee: closed.Function | None) -> None:
        """Before a call, with its arguments still on the stack. `survey.py` drops those that prove needless."""
        location = self.location()
        if self.reach.program.is_debug:
            # Each of the user's functions restores the location when it returns.
            if location == self.last_location:
                return
            self.last_location, callee = location, None
        if location:
            self.evaluate(CALLS)
            self.add(closed.SetLocation(location, callee))


def _is_free(struct: Expression) -> bool:
    """Whether a spill would only add a copy."""
    return struct.is_path or is_static(struct)
