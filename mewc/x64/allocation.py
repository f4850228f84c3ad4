"""Gives each local one home for all its life, a register or a word of the frame, by a linear scan.

The statement at index `i` reads at the time `2 * i + 2` and writes at `2 * i + 3`; parameters are written at 1. A local
that lives across a call needs a register that calls preserve. When none is free, the least used one goes to the frame.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final, final

import mewc.flat.nodes as flat
from mewc.flat.nodes import F32, Local, Value
from mewc.x64.forms import NONE, R8, R9, RBX, RDI, RSI, XMM0

PRESERVED: Final = [RBX, 12, 13, 14, 15]
_INTEGERS: Final = [R9, R8, RSI, RDI, *PRESERVED]
_FLOATS: Final = [XMM0 + number for number in range(12, -1, -1)]
_NO_REGISTERS: Final[list[int]] = []
_DEEPEST_WEIGHED: Final = 6


@final
class Home:
    def __init__(self, is_float: bool) -> None:
        self.is_float = is_float
        self.first = 0  # It stays 0 for a local that is never mentioned.
        self.last = 0
        self.weight = 0
        self.register = NONE
        self.offset = 0  # From rbp, if it has no register.


@final
class Frame:
    """Below rbp lie the saved registers, the slots, the locals, and then the arguments that go on the stack."""

    def __init__(self, function: flat.Function) -> None:
        self.homes = [Home(local.kind >= F32) for local in function.locals]
        self.saved: list[int] = []
        self.slots: list[int] = []  # From rbp.
        self.size = 0
        self._time = 1
        self._weight = 1
        self._has_loops = function.has_loops
        self._read = 0  # By the current statement, a bit for each local. Both are kept only if there are loops.
        self._written = 0
        self._calls_before = [0, 0]  # For each half of a time.
        self._outgoing = 0

        self._measure(function)
        for _, words, _ in function.variables:  # A debugger may ask for them anywhere.
            for word in words:
                self._extend(self.homes[word.index], 1, self._time + 1)
        used = [home for home in self.homes if home.first]
        ordered = [
            used[key & 0xFFFFFF] for key in sorted([home.first << 24 | index for index, home in enumerate(used)])
        ]
        self._choose_registers(ordered)
        self.size = 8 * len(self.saved)
        for slot in function.slots:
            self.size += (slot.size + 7) & -8
            self.slots.append(-self.size)
        self._choose_offsets(ordered)
        self.size = (self.size + 8 * self._outgoing + 15) & -16

    def _measure(self, function: flat.Function) -> None:
        reads: list[int] = []
        writes: list[int] = []
        for parameter in function.parameters:
            self._mention(parameter, 1)
        calls = 0
        for statement in function.body:
            self._time += 1
            self._read = self._written = 0
            self._statement(statement)
            self._time += 1
            calls += 1 if isinstance(statement, flat.Call) else 0
            self._calls_before.append(calls)
            if self._has_loops:
                reads.append(self._read)
                writes.append(self._written)
        if self._has_loops:
            self._span_loops(function, reads, writes)

    def _statement(self, node: flat.Statement) -> None:
        if isinstance(node, flat.Assign):
            self._value(node.value)
            self._write(node.local)
        elif isinstance(node, flat.Store):
            self._value(node.place)
            self._value(node.value)
        elif isinstance(node, flat.Call):
            self._value(node.target)
            self._values(node.arguments)
            for result in node.results:
                self._write(result)
            self._outgoing = max(self._outgoing, len(node.arguments) - flat.INTEGER_ARGUMENTS)
        elif isinstance(node, flat.Branch):
            self._value(node.condition)
        elif isinstance(node, flat.Label):
            self._weight = 1 << 3 * min(node.depth, _DEEPEST_WEIGHED)
        elif isinstance(node, flat.Check):
            self._value(node.condition)
            self._values(node.failure.arguments)
        elif isinstance(node, flat.Return):
            self._values(node.values)
        elif isinstance(node, flat.Switch):
            self._value(node.subject)
        elif isinstance(node, flat.Copy):
            self._values([node.target] if node.source is None else [node.target, node.source])

    def _values(self, values: list[Value]) -> None:
        for value in values:
            self._value(value)

    def _value(self, value: Value) -> None:
        if isinstance(value, Local):
            self._mention(value, self._time)
            if self._has_loops:
                self._read |= 1 << value.index
        elif isinstance(value, flat.Binary):
            self._value(value.left)
            self._value(value.right)
        elif isinstance(value, flat.Load):
            self._value(value.address)
        elif isinstance(value, flat.Unary):
            self._value(value.operand)

    def _write(self, local: Local) -> None:
        self._mention(local, self._time + 1)
        if self._has_loops:
            self._written |= 1 << local.index

    def _mention(self, local: Local, time: int) -> None:
        home = self.homes[local.index]
        home.first = home.first or time
        home.last = time
        home.weight += self._weight

    def _extend(self, home: Home, first: int, last: int) -> None:
        home.first, home.last = min(home.first or first, first), max(home.last, last)

    def _span_loops(self, function: flat.Function, reads: list[int], writes: list[int]) -> None:
        """What is live at the head of a loop lives up to the last jump back to it."""
        body, live_at = function.body, [0] * function.label_count
        jumps = [0] * function.label_count  # The index of the last one to each label.
        is_changed = True
        while is_changed:
            is_changed, live = False, 0
            for index in range(len(body) - 1, -1, -1):
                node = body[index]
                if isinstance(node, flat.Label):
                    is_changed = is_changed or (jumps[node.index] > index and live != live_at[node.index])
                    live_at[node.index] = live
                elif isinstance(node, (flat.Jump, flat.Branch)):
                    target = node.target.index
                    jumps[target] = max(jumps[target], index)
                    live = live_at[target] if isinstance(node, flat.Jump) else live | live_at[target]
                elif isinstance(node, flat.Switch):
                    live = live_at[node.otherwise.index]
                    for label in node.targets:
                        live |= live_at[label.index]
                elif isinstance(node, (flat.Return, flat.Unreachable)):
                    live = 0
                live = (live & ~writes[index] if writes[index] else live) | reads[index]
        for index, node in enumerate(body):
            if isinstance(node, flat.Label) and jumps[node.index] > index:
                live = live_at[node.index]
                while live:
                    highest = live.bit_length() - 1
                    live ^= 1 << highest
                    self._extend(self.homes[highest], 2 * index + 2, 2 * jumps[node.index] + 3)

    def _choose_registers(self, ordered: list[Home]) -> None:
        holders: list[Home | None] = [None] * 32
        for home in ordered:
            crosses_call = self._calls_before[(home.last + 1) >> 1] > self._calls_before[(home.first + 1) >> 1]
            if home.is_float:
                choices = _NO_REGISTERS if crosses_call else _FLOATS
            else:
                choices = PRESERVED if crosses_call else _INTEGERS
            lightest = home
            for register in choices:
                holder = holders[register]
                if holder is None or holder.last < home.first:
                    home.register = register
                    break
                if holder.weight < lightest.weight:
                    lightest = holder
            if home.register == NONE and lightest is not home:
                home.register, lightest.register = lightest.register, NONE
            if home.register != NONE:
                holders[home.register] = home
        self.saved = [register for register in PRESERVED if holders[register] is not None]

    def _choose_offsets(self, ordered: list[Home]) -> None:
        taken: list[int] = []  # Each has the time until which it is, above its distance from rbp.
        for home in ordered:
            if home.register == NONE:
                if taken and taken[0] >> 32 < home.first:
                    home.offset = -(heappop(taken) & 0xFFFFFFFF)
                else:
                    self.size += 8
                    home.offset = -self.size
                heappush(taken, home.last << 32 | -home.offset)
