"""Chooses the instructions for a value, in one walk over its tree.

A value is built in a target register. A second operand that is no constant, local or load is built in a temporary:
rax, r10, xmm13 or xmm14. When those are busy, one is pushed meanwhile. r11 and xmm15 hold a value only until the next
instruction or two, rcx is for shifts, and rdx for division. The upper half of a register that holds an I32 is zero.
"""

from __future__ import annotations

from typing import Final, final

import mewc.flat.nodes as flat
import mewc.x64.forms as x
from mewc.flat.nodes import F32, F64, I32, Binary, Constant, Load, Local, Piece, Unary, Value
from mewc.x64.allocation import Frame
from mewc.x64.assembler import Assembler
from mewc.x64.forms import MEMORY, NONE, R10, R11, RAX, RBP, RCX, RDX, XMM0

XMM13: Final = XMM0 + 13
XMM15: Final = XMM0 + 15

# These three are in the order of the operations.
_ARITHMETIC: Final = [x.ADD, x.SUBTRACT, x.MULTIPLY, x.AND, x.OR, x.XOR]
_SHIFTS: Final = [x.SHIFT_LEFT, x.SHIFT_RIGHT, x.SHIFT_RIGHT_UNSIGNED]
_CONDITIONS: Final = [
    *(x.EQUAL, x.NOT_EQUAL, x.LESS, x.LESS_EQUAL, x.GREATER, x.GREATER_EQUAL),
    *(x.BELOW, x.BELOW_EQUAL, x.ABOVE, x.ABOVE_EQUAL),
]
_FLOAT_ARITHMETIC: Final = {
    flat.ADD: x.FLOAT_ADD,
    flat.SUBTRACT: x.FLOAT_SUBTRACT,
    flat.MULTIPLY: x.FLOAT_MULTIPLY,
    flat.DIVIDE: x.FLOAT_DIVIDE,
}
_ROUNDING: Final = {flat.ROUND: 8, flat.FLOOR: 9, flat.CEILING: 10}
_SCALES: Final = [NONE, 0, 1, NONE, 2, NONE, NONE, NONE, 3]


def fits(value: Constant) -> bool:
    return -(1 << 31) <= value.bits < 1 << 31


def _clobbered(op: int) -> int:
    if flat.DIVIDE <= op <= flat.REMAINDER_UNSIGNED:
        return 1 << RDX
    return 1 << RCX if flat.SHIFT_LEFT <= op <= flat.SHIFT_RIGHT_UNSIGNED else 0


@final
class Selector:
    def __init__(self, assembler: Assembler, frame: Frame) -> None:
        self.a = assembler
        self.homes = frame.homes
        self.slots = frame.slots
        self.busy = 0  # A bit for each register that is being built in, or is an operand in waiting.

    def touched(self, value: Value) -> int:
        """A bit for each register that it reads or clobbers, apart from temporaries."""
        if isinstance(value, Local):
            register = self.homes[value.index].register
            return 0 if register == NONE else 1 << register
        if isinstance(value, Binary):
            return _clobbered(value.op) | self.touched(value.left) | self.touched(value.right)
        if isinstance(value, Load):
            return self.touched(value.address)
        return self.touched(value.operand) if isinstance(value, Unary) else 0

    def _can_build(self, value: Value, target: int) -> bool:
        if isinstance(value, Binary):
            is_read_late = (self.touched(value.right) | _clobbered(value.op)) >> target & 1
            return not is_read_late and self._can_build(value.left, target)
        if isinstance(value, Load):
            return self._can_build(value.address, target)
        return not isinstance(value, Unary) or self._can_build(value.operand, target)

    def compute(self, value: Value, target: int) -> None:
        """Into any register, at the start of a statement."""
        if self._can_build(value, target):
            self.busy |= 1 << target
            self._build(value, target)
            self.busy &= ~(1 << target)
        else:
            self.move(value.kind, target, self.register(value))

    def place(self, local: Local) -> int:
        home = self.homes[local.index]
        return self.a.at(RBP, home.offset) if home.register == NONE else home.register

    def move(self, kind: int, target: int, source: int) -> None:
        """Either may be MEMORY."""
        if target == source:
            return
        if kind < F32:
            if target == MEMORY:
                self.a.emit(x.STORE, kind != I32, source, MEMORY)
            else:
                self.a.emit(x.LOAD, kind != I32, target, source)
        elif target == MEMORY:
            self.a.emit(x.FLOAT_STORE[kind - F32], False, source, MEMORY)
        else:
            self.a.emit(x.FLOAT_LOAD[kind - F32] if source == MEMORY else x.FLOAT_MOVE, False, target, source)

    def push(self, register: int) -> None:
        if register >= XMM0:
            self.a.emit(x.TO_BITS, True, register, R11)
        self.a.push(R11 if register >= XMM0 else register)

    def pop(self, register: int) -> None:
        self.a.pop(R11 if register >= XMM0 else register)
        if register >= XMM0:
            self.a.emit(x.FROM_BITS, True, register, R11)

    def _free_temporary(self, is_float: bool) -> int:
        first, second = (XMM13, XMM13 + 1) if is_float else (RAX, R10)
        return first if not self.busy >> first & 1 else second if not self.busy >> second & 1 else NONE

    def _own_register(self, value: Value) -> int:
        return self.homes[value.index].register if isinstance(value, Local) else NONE

    def register(self, value: Value) -> int:
        """One that holds it until anything else is built."""
        own = self._own_register(value)
        return self._in_temporary(value) if own == NONE else own

    def _in_temporary(self, value: Value) -> int:
        is_float = value.kind >= F32
        temporary = self._free_temporary(is_float)
        if temporary != NONE:
            self.busy |= 1 << temporary
            self._build(value, temporary)
            self.busy &= ~(1 << temporary)
            return temporary
        borrowed, result = (XMM13, XMM15) if is_float else (R10, R11)
        if value.op <= flat.LOCAL:
            self._build(value, result)
            return result
        self.push(borrowed)
        self._build(value, borrowed)
        self.move(value.kind, result, borrowed)
        self.pop(borrowed)
        return result

    def _register_or(self, value: Value, spare: int) -> int:
        own = self._own_register(value)
        if own != NONE:
            return own
        self._build(value, spare)
        return spare

    def operand(self, value: Value) -> int:
        """A register or MEMORY."""
        if isinstance(value, Local):
            return self.place(value)
        if isinstance(value, Load) and value.piece.size >= 4:
            return self.memory(value.address)
        return self._in_temporary(value)

    def memory(self, address: Value) -> int:
        spare = self._free_temporary(False)
        if spare == NONE:
            return self._memory(address, NONE)
        self.busy |= 1 << spare
        self._memory(address, spare)
        self.busy &= ~(1 << spare)
        return MEMORY

    def _memory(self, address: Value, spare: int) -> int:
        a, offset = self.a, 0
        if isinstance(address, Unary) and address.op == flat.OFFSET:
            offset = address.number
            address = address.operand
        if isinstance(address, flat.Slot):
            return a.at(RBP, self.slots[address.index] + offset)
        if isinstance(address, flat.Symbol):
            return a.at_symbol(address, offset)
        if spare == NONE:
            return a.at(self.register(address), offset)
        if not isinstance(address, Binary):
            return a.at(self._register_or(address, spare), offset)
        base = self._register_or(address.left, spare)
        index = self.register(address.right) if base == spare else self._register_or(address.right, spare)
        scale = _SCALES[address.number] if address.number <= 8 else NONE
        if scale != NONE:
            return a.at(base, offset, index, scale)
        a.emit(x.MULTIPLY.with_constant, True, R11, index, address.number)
        return a.at(base, offset, R11, 0)

    def _build(self, value: Value, target: int) -> None:
        op = value.op
        if isinstance(value, Local):
            self.move(value.kind, target, self.place(value))
        elif isinstance(value, Constant):
            self._constant(value, target)
        elif isinstance(value, Load):
            source = self.memory(value.address) if target >= XMM0 else self._memory(value.address, target)
            self.load(value.piece, target, source)
        elif op <= flat.INDEX:
            self.a.emit(x.LOAD_ADDRESS, True, target, self._memory(value, target))
        elif flat.EQUAL <= op <= flat.NOT:
            self.a.emit(x.SET_IF[self.flags(value, target)], False, NONE, R11)
            self.a.emit(x.LOAD_UNSIGNED[1], False, target, R11)
        elif isinstance(value, Binary):
            self._binary(value, target)
        elif isinstance(value, Unary):
            if target >= XMM0:
                self._float_unary(value, target)
            else:
                self._integer_unary(value, target)

    def load(self, piece: Piece, target: int, source: int) -> None:
        if piece.size >= 4:
            self.move(piece.kind, target, source)
        else:
            self.a.emit((x.LOAD_SIGNED if piece.is_signed else x.LOAD_UNSIGNED)[piece.size], False, target, source)

    def _constant(self, value: Constant, target: int) -> None:
        if value.bits == 0:
            self.a.emit(x.FLOAT_XOR if target >= XMM0 else x.XOR.with_register, False, target, target)
        elif target < XMM0:
            self.a.constant(target, value.kind != I32, value.bits)
        else:
            self.a.constant(R11, value.kind == F64, value.bits)
            self.a.emit(x.FROM_BITS, True, target, R11)

    def _arithmetic(self, forms: x.Arithmetic, target: int, right: Value) -> None:
        if isinstance(right, Constant) and fits(right):
            self.with_constant(forms, right.kind != I32, target, right.bits)
        else:
            self.a.emit(forms.with_register, right.kind != I32, target, self.operand(right))

    def with_constant(self, forms: x.Arithmetic, is_wide: bool, target: int, bits: int) -> None:
        self.a.emit(forms.with_byte if -128 <= bits < 128 else forms.with_constant, is_wide, target, target, bits)

    def _binary(self, value: Binary, target: int) -> None:
        op, right, is_wide = value.op, value.right, value.kind != I32
        self._build(value.left, target)
        if target >= XMM0:
            self.a.emit(_FLOAT_ARITHMETIC[op][value.kind - F32], False, target, self.operand(right))
        elif op <= flat.XOR:
            self._arithmetic(_ARITHMETIC[op - flat.ADD], target, right)
        elif op <= flat.REMAINDER_UNSIGNED:
            self._divide(value, target)
        elif isinstance(right, Constant):
            self.a.emit(_SHIFTS[op - flat.SHIFT_LEFT][0], is_wide, NONE, target, right.bits)
        else:
            self.move(I32, RCX, self.operand(right))
            self.a.emit(_SHIFTS[op - flat.SHIFT_LEFT][1], is_wide, NONE, target)

    def _divide(self, value: Binary, target: int) -> None:
        a, op, kind = self.a, value.op, value.kind
        self.move(kind, R11, self.operand(value.right))
        is_rax_needed = target != RAX and self.busy & 1 << RAX != 0
        if is_rax_needed:
            a.push(RAX)
        self.move(kind, RAX, target)
        is_signed = op == flat.DIVIDE or op == flat.REMAINDER
        if not is_signed:
            a.emit(x.XOR.with_register, False, RDX, RDX)
        elif kind == I32:
            a.plain("cdq", b"\x99")
        else:
            a.plain("cqo", b"\x48\x99")
        a.emit(x.DIVIDE if is_signed else x.DIVIDE_UNSIGNED, kind != I32, NONE, R11)
        self.move(kind, target, RAX if op < flat.REMAINDER else RDX)
        if is_rax_needed:
            a.pop(RAX)

    def _integer_unary(self, value: Unary, target: int) -> None:
        a, op, operand = self.a, value.op, value.operand
        if operand.kind >= F32:
            if op == flat.BITS:
                a.emit(x.TO_BITS, True, self.register(operand), target)
            else:
                a.emit(x.TO_INTEGER, True, target, self.register(operand))
        elif op == flat.EXTEND or op == flat.NARROW:
            a.emit(x.LOAD_SIGNED[value.number or 4], op == flat.EXTEND, target, self._register_or(operand, target))
        elif op == flat.TRUNCATE:
            a.emit(x.LOAD, False, target, self._register_or(operand, target))
        else:
            self._build(operand, target)
            if op == flat.NEGATE:
                a.emit(x.NEGATE, value.kind != I32, NONE, target)

    def _float_unary(self, value: Unary, target: int) -> None:
        a, op, operand = self.a, value.op, value.operand
        if op == flat.TO_FLOAT or op == flat.TO_FLOAT_UNSIGNED:
            source = self.register(operand)
            a.emit(x.FLOAT_XOR, False, target, target)  # Or the conversion waits for what the register last held.
            a.emit(x.TO_FLOAT[value.kind - F32], operand.kind != I32, target, source)
            if op == flat.TO_FLOAT_UNSIGNED:
                self._mend_unsigned(value.kind, target, source)
            return
        self._build(operand, target)
        if op == flat.RESIZE:
            a.emit(x.RESIZE_FROM[operand.kind - F32], False, target, target)
        elif op == flat.SQUARE_ROOT:
            a.emit(x.SQUARE_ROOT, False, target, target)
        elif op in _ROUNDING:
            a.emit(x.ROUND, False, target, target, _ROUNDING[op])
        else:
            a.emit(x.TO_BITS, True, target, R11)
            a.emit(x.FLIP_BIT if op == flat.NEGATE else x.CLEAR_BIT, True, NONE, R11, 63 if value.kind == F64 else 31)
            a.emit(x.FROM_BITS, True, target, R11)

    def _mend_unsigned(self, kind: int, target: int, source: int) -> None:
        """From 2^63 on, half is converted and doubled. The half is odd if the whole is, so that it rounds alike."""
        a = self.a
        even = a.labels(2)
        a.emit(x.TEST, True, source, source)
        a.jump(x.SIGN ^ 1, even + 1)
        self.move(flat.I64, R11, source)
        a.emit(x.SHIFT_RIGHT_UNSIGNED[0], True, NONE, R11, 1)
        a.jump(x.ABOVE_EQUAL, even)
        self.with_constant(x.OR, True, R11, 1)
        a.place(even)
        a.emit(x.TO_FLOAT[kind - F32], True, target, R11)
        a.emit(x.FLOAT_ADD[kind - F32], False, target, target)
        a.place(even + 1)

    def flags(self, condition: Value, spare: int) -> int:
        """Sets them, and gives the code that holds if the condition does. `spare` is a busy general register."""
        op = condition.op
        if isinstance(condition, Unary) and op == flat.NOT:
            return self.flags(condition.operand, spare) ^ 1
        if not isinstance(condition, Binary) or not flat.EQUAL <= op < flat.NOT:
            register = self._register_or(condition, spare)
            self.a.emit(x.TEST, False, register, register)
            return x.NOT_EQUAL
        left, right = condition.left, condition.right
        if left.kind >= F32:
            return self._float_flags(op, left, right)
        is_in_place = isinstance(left, Local) and isinstance(right, Constant) and fits(right)
        self._arithmetic(x.COMPARE, self.operand(left) if is_in_place else self._register_or(left, spare), right)
        return _CONDITIONS[op - flat.EQUAL]

    def _float_flags(self, op: int, left: Value, right: Value) -> int:
        """NaN sets the flags of `below` and of `equal`, so neither is asked for."""
        if op == flat.LESS or op == flat.LESS_EQUAL:
            left, right = right, left
        is_ordering = op != flat.EQUAL and op != flat.NOT_EQUAL
        first = self.register(left) if is_ordering else self._in_temporary(left)
        assert first != XMM15  # No float is made from a comparison, so none is in waiting.
        before = self.busy
        self.busy |= 1 << first
        forms = x.FLOAT_COMPARE if is_ordering else x.FLOAT_EQUAL
        self.a.emit(forms[left.kind - F32], False, first, self.operand(right))
        self.busy = before
        if is_ordering:
            return x.ABOVE if op == flat.LESS or op == flat.GREATER else x.ABOVE_EQUAL
        self.a.emit(x.TO_BITS, True, first, R11)
        self.a.emit(x.TEST, False, R11, R11)
        return x.NOT_EQUAL if op == flat.EQUAL else x.EQUAL
