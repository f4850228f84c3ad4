"""Encodes instructions, and on request spells each as the GNU assembler would take it."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_i32_le, write_i64_le

import mewc.x64.forms as x
from mewc.diagnostics.source import NO_SPAN
from mewc.flat.nodes import Symbol
from mewc.x64.forms import ALWAYS, MEMORY, NONE, RBP, RSP, XMM0, Form

_LEGACY: Final = "ax cx dx bx sp bp si di".split()
_REGISTERS: Final = {
    1: "al cl dl bl spl bpl sil dil".split() + [f"r{number}b" for number in range(8, 16)],
    2: _LEGACY + [f"r{number}w" for number in range(8, 16)],
    4: ["e" + name for name in _LEGACY] + [f"r{number}d" for number in range(8, 16)],
    8: ["r" + name for name in _LEGACY] + [f"r{number}" for number in range(8, 16)],
}
_SIZES: Final = {1: "byte", 2: "word", 4: "dword", 8: "qword", 16: "xmmword"}
_UNPLACED: Final = -1


@final
class Reference:
    """Four bytes of code for a symbol's address plus `addend`, less their own unless it is thread-local."""

    def __init__(self, position: int, symbol: Symbol, addend: int) -> None:
        self.position = position
        self.symbol = symbol
        self.addend = addend


def patch(data: BytesWriter, position: int, value: int) -> None:
    """Replaces four bytes."""
    for index in range(4):
        data[position + index] = value >> 8 * index & 0xFF


def symbol_text(symbol: Symbol) -> str:
    return ".L" + symbol.name if symbol.data else symbol.name


def _register_text(register: int, size: int) -> str:
    return f"xmm{register - XMM0}" if register >= XMM0 else _REGISTERS[size][register]


@final
class Assembler:
    def __init__(self, is_listing: bool) -> None:
        self.code = BytesWriter()
        self.references: list[Reference] = []
        self.is_listing = is_listing
        self.lines: list[tuple[str, int]] = []
        self.span = NO_SPAN
        self._labels: list[int] = []
        self._jumps: list[tuple[int, int]] = []  # Where four bytes wait for which label.
        # What MEMORY stands for.
        self._base = NONE
        self._index = NONE
        self._scale = 0
        self._offset = 0
        self._symbol: Symbol | None = None

    def at(self, base: int, offset: int, index: int = NONE, scale: int = 0) -> int:
        """The index is shifted left by `scale`."""
        self._base, self._offset, self._index, self._scale = base, offset, index, scale
        return MEMORY

    def at_symbol(self, symbol: Symbol, offset: int) -> int:
        self._symbol = symbol
        return self.at(NONE, offset)

    def emit(self, form: Form, is_wide: bool, register: int, other: int, immediate: int = 0) -> None:
        """`is_wide` is for 64 bits of a general register. `register` is ignored by a form that has none."""
        code, opcode, symbol = self.code, form.opcode, self._symbol
        field = register & 15 if form.extension == NONE else form.extension
        rex = (0x48 if is_wide else 0) | (0x44 if field >= 8 else 0)
        if form.size == 1 and (RSP <= other < 8 or (form is x.STORE_BYTE and field >= RSP)):
            rex |= 0x40  # Or it would be one of ah, ch, dh and bh.
        if other != MEMORY:
            rex |= 0x41 if other & 8 else 0
        elif self._base != NONE:
            rex |= (0x41 if self._base >= 8 else 0) | (0x42 if self._index >= 8 else 0)
        elif symbol is not None and symbol.is_thread_local:
            code.append(0x64)
        if form.prefix:
            code.append(form.prefix)
        if rex:
            code.append(rex)
        if opcode > 0xFF:
            if opcode > 0xFFFF:
                code.append(opcode >> 16)
            code.append(opcode >> 8 & 0xFF)
        code.append(opcode & 0xFF)
        field = (field & 7) << 3
        if other != MEMORY:
            code.append(0xC0 | field | other & 7)
        elif self._base != NONE:
            self._memory(field)
        else:
            assert symbol is not None
            code.append(field | (4 if symbol.is_thread_local else 5))
            if symbol.is_thread_local:
                code.append(0x25)
            self._refer(symbol, self._offset - (0 if symbol.is_thread_local else 4 + form.immediate))
        if form.immediate == 1:
            code.append(immediate & 0xFF)
        elif form.immediate:
            write_i32_le(code, immediate)
        if self.is_listing:
            self._list(form, 8 if is_wide else 4, register, other, immediate)

    def _memory(self, field: int) -> None:
        code, base, offset = self.code, self._base & 7, self._offset
        mode = 0 if offset == 0 and base != RBP else 0x40 if -128 <= offset < 128 else 0x80
        if self._index == NONE and base != RSP:
            code.append(mode | field | base)
        else:
            code.append(mode | field | 4)
            code.append(self._scale << 6 | (RSP if self._index == NONE else self._index & 7) << 3 | base)
        if mode == 0x40:
            code.append(offset & 0xFF)
        elif mode:
            write_i32_le(code, offset)

    def _refer(self, symbol: Symbol, addend: int) -> None:
        self.references.append(Reference(len(self.code), symbol, addend))
        write_i32_le(self.code, 0)

    def _list(self, form: Form, width: int, register: int, other: int, immediate: int) -> None:
        size, symbol = form.size or width, self._symbol
        if other != MEMORY:
            operand = _register_text(other, size)
        else:
            offset = f"{self._offset:+}" if self._offset else ""
            if self._base != NONE:
                index = "" if self._index == NONE else f"+{_register_text(self._index, 8)}*{1 << self._scale}"
                operand = f"[{_register_text(self._base, 8)}{index}{offset}]"
            else:
                assert symbol is not None
                name = symbol_text(symbol)
                operand = f"fs:[{name}@tpoff{offset}]" if symbol.is_thread_local else f"[rip+{name}{offset}]"
            operand = operand if form is x.LOAD_ADDRESS else f"{_SIZES[size]} ptr {operand}"
        own = _register_text(max(register, 0), size if "{n}" in form.text else width)
        self.note(form.text.format(r=own, n=own, m=operand, i=immediate))

    def note(self, text: str) -> None:
        self.lines.append(("    " + text, self.span))

    def plain(self, text: str, code: bytes) -> None:
        self.code.write(code)
        if self.is_listing:
            self.note(text)

    def _with_register(self, opcode: int, is_wide: bool, register: int) -> None:
        if is_wide or register >= 8:
            self.code.append(0x40 | (8 if is_wide else 0) | register >> 3)
        self.code.append(opcode | register & 7)

    def constant(self, register: int, is_wide: bool, bits: int) -> None:
        if is_wide and -(1 << 31) <= bits < 0:
            self.emit(x.STORE_CONSTANT, True, NONE, register, bits)
            return
        is_long = is_wide and not 0 <= bits < 1 << 31
        self._with_register(0xB8, is_long, register)
        if is_long:
            write_i64_le(self.code, bits)
        else:
            write_i32_le(self.code, bits)
        if self.is_listing:
            self.note(f"{'movabs' if is_long else 'mov'} {_register_text(register, 8 if is_long else 4)}, {bits}")

    def push(self, register: int) -> None:
        self._with_register(0x50, False, register)
        if self.is_listing:
            self.note("push " + _register_text(register, 8))

    def pop(self, register: int) -> None:
        self._with_register(0x58, False, register)
        if self.is_listing:
            self.note("pop " + _register_text(register, 8))

    def call(self, symbol: Symbol) -> None:
        self.code.append(0xE8)
        self._refer(symbol, -4)
        if self.is_listing:
            self.note("call " + symbol.name)

    def labels(self, count: int) -> int:
        """The first of so many new ones."""
        self._labels.extend([_UNPLACED] * count)
        return len(self._labels) - count

    def place(self, label: int) -> None:
        self._labels[label] = len(self.code)
        if self.is_listing:
            self.lines.append((f".L{label}:", NO_SPAN))

    def jump(self, condition: int, label: int, is_in_table: bool = False) -> None:
        """Only one that goes back can be short. One in a table takes five bytes."""
        code, target = self.code, self._labels[label]
        distance = target - len(code) - 2
        if target != _UNPLACED and distance >= -128 and not is_in_table:
            code.append(0xEB if condition == ALWAYS else 0x70 + condition)
            code.append(distance & 0xFF)
        else:
            if condition != ALWAYS:
                code.append(0x0F)
            code.append(0xE9 if condition == ALWAYS else 0x80 + condition)
            self._await(label)
        if self.is_listing:
            name = "jmp" if condition == ALWAYS else "j" + x.CONDITIONS[condition]
            self.note(f"{'{disp32} ' if is_in_table else ''}{name} .L{label}")

    def address_of(self, register: int, label: int) -> None:
        self.code.append(0x4C if register >= 8 else 0x48)
        self.code.append(x.LOAD_ADDRESS.opcode)
        self.code.append((register & 7) << 3 | 5)
        self._await(label)
        if self.is_listing:
            self.note(f"lea {_register_text(register, 8)}, [rip+.L{label}]")

    def _await(self, label: int) -> None:
        self._jumps.append((len(self.code), label))
        write_i32_le(self.code, 0)

    def resolve_jumps(self) -> None:
        for position, label in self._jumps:
            patch(self.code, position, self._labels[label] - position - 4)
        self._jumps = []
