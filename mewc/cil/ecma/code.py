"""Assembles one method's IL.

Branches are kept beside the other instructions' bytes until `finish` knows which of them reach with one byte. So a
place in the code is two numbers until then: the bytes before it and the branches before it.
"""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_f32_le, write_f64_le, write_i32_le, write_i64_le, write_u16_le
from mypy_extensions import i64, mypyc_attr

import mewc.cil.ecma.opcodes as op

CATCH: Final = 0
FILTER: Final = 1
FAULT: Final = 4
_SHORT: Final = 2
_LONG: Final = 5
_SHRINKING_ROUNDS: Final = 3


@final
@mypyc_attr(acyclic=True)
class Label:
    def __init__(self) -> None:
        self.position = -1
        self.branches_before = 0
        self.depth = -1


@final
@mypyc_attr(acyclic=True)
class Branch:
    """A jump to `target`, or a `switch` over `table`."""

    def __init__(self, opcode: int, position: int, target: Label, table: list[Label] | None) -> None:
        self.opcode = opcode
        self.position = position
        self.target = target
        self.table = table
        self.size = _LONG if table is None else _LONG + 4 * len(table)


@final
@mypyc_attr(acyclic=True)
class Mark:
    """Where the instructions from `offset` on come from. The offset is final only after `finish`."""

    def __init__(self, origin: int, offset: int, branches_before: int) -> None:
        self.origin = origin
        self.offset = offset
        self.branches_before = branches_before


@final
class Clause:
    """Protects the code from `start` to `handler`, with the handler that runs from there to `end`.

    In a FILTER clause the protected code ends at `filter`, which runs before any frame is unwound.
    """

    def __init__(self, kind: int, start: Label, handler: Label, end: Label, caught_type: int) -> None:
        self.kind = kind
        self.start = start
        self.handler = handler
        self.end = end
        self.caught_type = caught_type
        self.filter: Label | None = None


@final
class Code:
    """Reusable: `reset` readies it for the next method."""

    def __init__(self) -> None:
        self.out = BytesWriter()
        self.branches: list[Branch] = []
        self.clauses: list[Clause] = []
        self.depth: i64 = 0
        self.max_depth: i64 = 0
        self.marks: list[Mark] = []
        self._shifts: list[int] = [0]  # How many bytes the first n branches take.

    def reset(self) -> None:
        self.out.truncate(0)
        self.branches.clear()
        self.clauses.clear()
        self.marks.clear()
        self.depth = self.max_depth = 0

    def emit(self, opcode: int) -> None:
        if op.is_prefixed(opcode):
            self.out.append(0xFE)
        self.out.append(opcode & 0xFF)
        self.grow(op.stack_effect(opcode))

    def grow(self, slots: i64) -> None:
        depth = self.depth = self.depth + slots
        if depth > self.max_depth:
            self.max_depth = depth

    def emit_token(self, opcode: int, token: int) -> None:
        self.emit(opcode)
        write_i32_le(self.out, token)

    def call(self, opcode: int, token: int, stack_effect: int) -> None:
        self.emit_token(opcode, token)
        self.grow(stack_effect)

    def load_i32(self, value: int) -> None:
        if -1 <= value <= 8:
            self.emit(op.LDC_I4_0 + value)
        elif -128 <= value <= 127:
            self.emit(op.LDC_I4_S)
            self.out.append(value & 0xFF)
        else:
            self.emit(op.LDC_I4)
            write_i32_le(self.out, value if value < 0x8000_0000 else value - 0x1_0000_0000)

    def load_i64(self, value: int) -> None:
        if -0x8000_0000 <= value < 0x8000_0000:
            self.load_i32(value)
            self.emit(op.CONV_I8)
        else:
            self.emit(op.LDC_I8)
            write_i64_le(self.out, value if value < 1 << 63 else value - (1 << 64))

    def load_f32(self, value: float) -> None:
        self.emit(op.LDC_R4)
        write_f32_le(self.out, value)

    def load_f64(self, value: float) -> None:
        self.emit(op.LDC_R8)
        write_f64_le(self.out, value)

    def load_argument(self, slot: int) -> None:
        if slot < 4:
            self.emit(op.LDARG_0 + slot)
        else:
            self._emit_slot(op.LDARG_S, op.LDARG, slot)

    def store_argument(self, slot: int) -> None:
        self._emit_slot(op.STARG_S, op.STARG, slot)

    def address_argument(self, slot: int) -> None:
        self._emit_slot(op.LDARGA_S, op.LDARGA, slot)

    def load_local(self, slot: int) -> None:
        if slot < 4:
            self.emit(op.LDLOC_0 + slot)
        else:
            self._emit_slot(op.LDLOC_S, op.LDLOC, slot)

    def store_local(self, slot: int) -> None:
        if slot < 4:
            self.emit(op.STLOC_0 + slot)
        else:
            self._emit_slot(op.STLOC_S, op.STLOC, slot)

    def address_local(self, slot: int) -> None:
        self._emit_slot(op.LDLOCA_S, op.LDLOCA, slot)

    def _emit_slot(self, short: int, long: int, slot: int) -> None:
        if slot < 0x100:
            self.emit(short)
            self.out.append(slot)
        else:
            self.emit(long)
            write_u16_le(self.out, slot)

    def leave_method(self, opcode: int) -> None:
        """`ret`, `throw` or the end of a handler."""
        self.emit(opcode)
        self.depth = 0

    def branch(self, opcode: int, target: Label) -> None:
        self.branches.append(Branch(opcode, len(self.out), target, None))
        self.depth += op.stack_effect(opcode)
        target.depth = self.depth
        if opcode == op.BR or opcode == op.LEAVE:
            self.depth = 0

    def switch(self, table: list[Label]) -> None:
        self.branches.append(Branch(op.SWITCH, len(self.out), table[0], table))
        self.depth -= 1
        for target in table:
            target.depth = self.depth

    def place(self, label: Label) -> None:
        label.position = len(self.out)
        label.branches_before = len(self.branches)
        if label.depth >= 0:
            self.depth = label.depth

    def here(self) -> Label:
        label = Label()
        self.place(label)
        return label

    def end_filter(self, start: Label, filter: Label, end: Label) -> None:
        """Adds a handler that drops the exception, and places `end` after it."""
        self.emit(op.ENDFILTER)
        clause = Clause(FILTER, start, self.here(), end, 0)
        clause.filter = filter
        self.clauses.append(clause)
        self.grow(1)
        self.emit(op.POP)
        self.branch(op.LEAVE, end)
        self.place(end)

    def mark(self, origin: int) -> None:
        """Says where the following instructions come from. Of several marks on one offset, the last is kept."""
        position = len(self.out)
        branches = len(self.branches)
        last = self.marks[-1] if self.marks else None
        if last is not None and last.offset == position and last.branches_before == branches:
            last.origin = origin
        elif last is None or last.origin != origin:
            self.marks.append(Mark(origin, position, branches))

    def offset_of(self, label: Label) -> int:
        """Valid after `finish`."""
        return label.position + self._shifts[label.branches_before]

    def finish(self) -> bytes:
        code = self.out.getvalue()
        if self.branches:
            self._choose_branch_sizes()
            code = self._insert_branches(code)
            for mark in self.marks:
                mark.offset += self._shifts[mark.branches_before]
        if self.marks and self.marks[-1].offset == len(code):
            self.marks.pop()
        return code

    def _measure(self) -> None:
        shifts = self._shifts = [0]
        total = 0
        for branch in self.branches:
            total += branch.size
            shifts.append(total)

    def _distance(self, index: int, target: Label) -> int:
        return self.offset_of(target) - self.branches[index].position - self._shifts[index + 1]

    def _choose_branch_sizes(self) -> None:
        """Starts with every branch long. Shortening one never pushes another out of reach, so any round may be last."""
        self._measure()
        for _ in range(_SHRINKING_ROUNDS):
            shrunk = False
            for index, branch in enumerate(self.branches):
                if branch.size == _LONG and -128 - (_LONG - _SHORT) <= self._distance(index, branch.target) <= 127:
                    branch.size = _SHORT
                    shrunk = True
            if not shrunk:
                return
            self._measure()

    def _insert_branches(self, code: bytes) -> bytes:
        out = self.out
        out.truncate(0)
        copied = 0
        for index, branch in enumerate(self.branches):
            out.write(code[copied : branch.position])
            copied = branch.position
            if branch.size == _SHORT:
                out.append(op.short_branch(branch.opcode))
                out.append(self._distance(index, branch.target) & 0xFF)
                continue
            out.append(branch.opcode & 0xFF)
            if branch.table is None:
                write_i32_le(out, self._distance(index, branch.target))
            else:
                write_i32_le(out, len(branch.table))
                for target in branch.table:
                    write_i32_le(out, self._distance(index, target))
        out.write(code[copied:])
        return out.getvalue()
