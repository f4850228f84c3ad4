"""A function as machine code: its frame, its statements and its calls."""

from __future__ import annotations

from typing import Final, final

import mewc.flat.nodes as flat
import mewc.x64.forms as x
from mewc.diagnostics.source import NO_SPAN
from mewc.flat.nodes import F32, I32, I64, Constant, Local, Piece, Value
from mewc.x64.allocation import Frame
from mewc.x64.assembler import Assembler
from mewc.x64.forms import ALWAYS, MEMORY, NONE, R10, R11, RAX, RBP, RSP, XMM0
from mewc.x64.selection import XMM15, Selector, fits

_FEWEST_IN_TABLE: Final = 5
_CHUNKS: Final = [Piece(0, I64, 16), Piece(0, I64, 8), Piece(0, I32, 4), Piece(0, I32, 2), Piece(0, I32, 1)]


@final
class Code:
    """Where a function's code lies, and what the unwind and line tables say of it. Positions are in all the code."""

    def __init__(self, function: flat.Function, start: int) -> None:
        self.function = function
        self.frame = Frame(function)
        self.start = start
        self.end = start
        self.saved_at = start  # From here on, the saved registers are in the frame.
        self.returns: list[int] = []
        self.spans: list[tuple[int, int]] = []  # Each with the position from which it holds.


def _registers(kinds: list[int], integers: list[int]) -> list[int]:
    """For arguments or results. What goes on the stack has NONE."""
    registers: list[int] = []
    integer = floats = 0
    for kind in kinds:
        if kind < F32:
            registers.append(integers[integer] if integer < len(integers) else NONE)
            integer += 1
        else:
            registers.append(XMM0 + floats if floats < flat.FLOAT_ARGUMENTS else NONE)
            floats += 1
    return registers


@final
class FunctionWriter:
    def __init__(self, assembler: Assembler, function: flat.Function) -> None:
        self.a = assembler
        self.code = Code(function, len(assembler.code))
        self.frame = self.code.frame
        self.selector = Selector(assembler, self.frame)
        self.first_label = assembler.labels(function.label_count)
        self.checks: list[flat.Check] = []
        self.check_labels: list[int] = []

    def write(self) -> Code:
        a, code, function = self.a, self.code, self.code.function
        a.span = NO_SPAN
        self._credit(function.span)
        a.push(RBP)
        a.emit(x.LOAD, True, RBP, RSP)
        if self.frame.size:
            self.selector.with_constant(x.SUBTRACT, True, RSP, self.frame.size)
        for index, register in enumerate(self.frame.saved):
            a.emit(x.STORE, True, register, a.at(RBP, -8 * index - 8))
        code.saved_at = len(a.code)
        self._receive(function.parameters, x.INTEGER_ARGUMENTS)
        for statement in function.body:
            if isinstance(statement, flat.Label):
                a.place(self.first_label + statement.index)
            else:
                self._credit(statement.span)
                self._statement(statement)
        for index, check in enumerate(self.checks):
            a.place(self.check_labels[index])
            self._credit(check.span)
            self._call(check.failure)
        a.plain("int3", b"\xcc")  # The address that the last call would return to is still in this function.
        a.resolve_jumps()
        code.end = len(a.code)
        return code

    def _credit(self, span: int) -> None:
        if span != NO_SPAN and span != self.a.span:
            self.a.span = span
            self.code.spans.append((len(self.a.code), span))

    def _statement(self, node: flat.Statement) -> None:
        a = self.a
        if isinstance(node, flat.Assign):
            home = self.frame.homes[node.local.index]
            if home.register != NONE:
                self.selector.compute(node.value, home.register)
            else:
                self._store_in_frame(node.value, RBP, home.offset)
        elif isinstance(node, flat.Call):
            self._call(node)
        elif isinstance(node, flat.Store):
            self._store(node.place, node.value)
        elif isinstance(node, flat.Branch):
            self._branch(node.condition, self.first_label + node.target.index)
        elif isinstance(node, flat.Jump):
            a.jump(ALWAYS, self.first_label + node.target.index)
        elif isinstance(node, flat.Check):
            self.checks.append(node)
            self.check_labels.append(a.labels(1))
            self._branch(node.condition, self.check_labels[-1])
        elif isinstance(node, flat.Return):
            self._return(node.values)
        elif isinstance(node, flat.Switch):
            self.selector.compute(node.subject, RAX)
            self._search(node, 0, len(node.keys))
        elif isinstance(node, flat.Copy):
            self._copy(node)
        else:
            a.plain("ud2", b"\x0f\x0b")

    def _branch(self, condition: Value, label: int) -> None:
        self.selector.busy = 1 << RAX
        self.a.jump(self.selector.flags(condition, RAX), label)
        self.selector.busy = 0

    def _store_in_frame(self, value: Value, base: int, offset: int) -> None:
        if isinstance(value, Constant) and fits(value):
            self.a.emit(x.STORE_CONSTANT, True, NONE, self.a.at(base, offset), value.bits)
        else:
            register = self.selector.register(value)
            self.selector.move(value.kind, self.a.at(base, offset), register)

    def _store(self, place: flat.Load, value: Value) -> None:
        selector, piece = self.selector, place.piece
        if isinstance(value, Constant) and fits(value) and piece.size >= 4:
            self.a.emit(x.STORE_CONSTANT, piece.size == 8, NONE, selector.memory(place.address), value.bits)
            return
        register = selector.register(value)
        selector.busy = 1 << register
        selector.memory(place.address)
        selector.busy = 0
        self._store_piece(piece, register)

    def _store_piece(self, piece: Piece, register: int) -> None:
        if piece.size >= 4:
            self.selector.move(piece.kind, MEMORY, register)
        else:
            self.a.emit(x.STORE_BYTE if piece.size == 1 else x.STORE_SHORT, False, register, MEMORY)

    def _base_of(self, address: Value, register: int) -> tuple[int, int]:
        if isinstance(address, flat.Slot):
            return RBP, self.frame.slots[address.index]
        self.selector.compute(address, register)
        self.selector.busy |= 1 << register
        return register, 0

    def _copy(self, node: flat.Copy) -> None:
        a = self.a
        target, target_offset = self._base_of(node.target, R10)
        source, source_offset = (NONE, 0) if node.source is None else self._base_of(node.source, RAX)
        self.selector.busy = done = 0
        if source == NONE:
            a.emit(x.FLOAT_XOR, False, XMM15, XMM15)
            a.emit(x.XOR.with_register, False, R11, R11)
        for chunk in _CHUNKS:
            while done + chunk.size <= node.size:
                if source != NONE and chunk.size == 16:
                    a.emit(x.BLOCK_LOAD, False, XMM15, a.at(source, source_offset + done))
                elif source != NONE:
                    self.selector.load(chunk, R11, a.at(source, source_offset + done))
                a.at(target, target_offset + done)
                if chunk.size == 16:
                    a.emit(x.BLOCK_STORE, False, XMM15, MEMORY)
                else:
                    self._store_piece(chunk, R11)
                done += chunk.size

    def _search(self, node: flat.Switch, start: int, end: int) -> None:
        """For eax among some of the keys: by a table if they are dense, else by halves, and at last one by one."""
        a, selector, keys = self.a, self.selector, node.keys
        otherwise = self.first_label + node.otherwise.index
        if end - start < _FEWEST_IN_TABLE:
            for index in range(start, end):
                selector.with_constant(x.COMPARE, False, RAX, keys[index])
                a.jump(x.EQUAL, self.first_label + node.targets[index].index)
            a.jump(ALWAYS, otherwise)
        elif keys[end - 1] - keys[start] < 3 * (end - start):
            table = a.labels(1)
            selector.with_constant(x.SUBTRACT, False, RAX, keys[start])
            selector.with_constant(x.COMPARE, False, RAX, keys[end - 1] - keys[start])
            a.jump(x.ABOVE, otherwise)
            a.address_of(R11, table)
            a.emit(x.LOAD_ADDRESS, True, RAX, a.at(RAX, 0, RAX, 2))
            a.emit(x.ADD.with_register, True, RAX, R11)
            a.emit(x.JUMP, False, NONE, RAX)
            a.place(table)
            for key in range(keys[start], keys[end - 1] + 1):
                a.jump(ALWAYS, self.first_label + node.targets[start].index if keys[start] == key else otherwise, True)
                start += 1 if keys[start] == key else 0
        else:
            middle, upper = (start + end) // 2, a.labels(1)
            selector.with_constant(x.COMPARE, False, RAX, keys[middle])
            a.jump(x.GREATER_EQUAL, upper)
            self._search(node, start, middle)
            a.place(upper)
            self._search(node, middle, end)

    def _send(self, values: list[Value], registers: list[int]) -> None:
        """A value waits on the stack while a later one needs its register. Only the last may go to a temporary."""
        selector, count = self.selector, len(values)
        needed, later = [0] * count, 0
        for index in range(count - 1, 0, -1):
            later |= selector.touched(values[index])
            needed[index - 1] = later
        waiting: list[int] = []
        for index, register in enumerate(registers):
            if needed[index] >> register & 1 and not self._is_in(values[index], register):
                selector.push(selector.register(values[index]))
                waiting.append(register)
            else:
                selector.compute(values[index], register)
        while waiting:
            selector.pop(waiting.pop())

    def _is_in(self, value: Value, register: int) -> bool:
        return isinstance(value, Local) and self.frame.homes[value.index].register == register

    def _receive(self, locals: list[Local], integers: list[int]) -> None:
        """From where parameters or results arrive, to their homes. No register is written while it is still wanted."""
        selector, sources = self.selector, _registers([local.kind for local in locals], integers)
        pending: list[int] = []
        wanted = 0
        for index, local in enumerate(locals):
            if sources[index] != NONE and self.frame.homes[local.index].register == NONE:
                selector.move(local.kind, selector.place(local), sources[index])
            elif sources[index] != NONE and not self._is_in(local, sources[index]):
                pending.append(index)
                wanted |= 1 << sources[index]
        while pending:
            blocked: list[int] = []
            for index in pending:
                target = selector.place(locals[index])
                if wanted >> target & 1:
                    blocked.append(index)
                else:
                    selector.move(locals[index].kind, target, sources[index])
                    wanted &= ~(1 << sources[index])
            if len(blocked) == len(pending):  # Only rings are left.
                index = blocked[0]
                source, sources[index] = sources[index], XMM15 if sources[index] >= XMM0 else R11
                selector.move(locals[index].kind, sources[index], source)
                wanted &= ~(1 << source)
            pending = blocked
        offset = 16
        for index, local in enumerate(locals):
            if sources[index] == NONE:
                through = XMM15 if local.kind >= F32 else R11
                selector.move(local.kind, through, self.a.at(RBP, offset))
                selector.move(local.kind, selector.place(local), through)
                offset += 8

    def _call(self, node: flat.Call) -> None:
        a, target, offset, floats = self.a, node.target, 0, 0
        values: list[Value] = []
        registers: list[int] = []
        for index, register in enumerate(_registers([each.kind for each in node.arguments], x.INTEGER_ARGUMENTS)):
            if register == NONE:
                self._store_in_frame(node.arguments[index], RSP, offset)
                offset += 8
            else:
                values.append(node.arguments[index])
                registers.append(register)
                floats += 1 if register >= XMM0 else 0
        if not isinstance(target, flat.Symbol):
            values.append(target)
            registers.append(R10)
        self._send(values, registers)
        if node.may_be_variadic:
            a.constant(RAX, False, floats)
        if isinstance(target, flat.Symbol):
            a.call(target)
        else:
            a.emit(x.CALL, False, NONE, R10)
        if node.results:
            self._receive(node.results, x.INTEGER_RESULTS)

    def _return(self, values: list[Value]) -> None:
        a = self.a
        registers = _registers([value.kind for value in values], x.INTEGER_RESULTS)
        first = registers.index(RAX) + 1 if RAX in registers else 0
        self._send(values[first:] + values[:first], registers[first:] + registers[:first])
        for index, register in enumerate(self.frame.saved):
            a.emit(x.LOAD, True, register, a.at(RBP, -8 * index - 8))
        a.plain("leave", b"\xc9")
        self.code.returns.append(len(a.code))
        a.plain("ret", b"\xc3")
