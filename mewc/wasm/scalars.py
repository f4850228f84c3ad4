"""The instructions for numbers. One of fewer than 32 bits is an i32, extended as its sign demands."""

from __future__ import annotations

import math
import struct
from typing import Final

from mewc.closed.nodes import Operator
from mewc.wasm.slots import Slot

# Each for floats, and for integers, where `?` stands for `s` or `u`.
_NAMES: Final = {
    Operator.ADD: ("add", "add"),
    Operator.SUBTRACT: ("sub", "sub"),
    Operator.MULTIPLY: ("mul", "mul"),
    Operator.DIVIDE: ("div", "div_?"),
    Operator.REMAINDER: ("", "rem_?"),
    Operator.AND: ("", "and"),
    Operator.OR: ("", "or"),
    Operator.XOR: ("", "xor"),
    Operator.SHIFT_LEFT: ("", "shl"),
    Operator.SHIFT_RIGHT: ("", "shr_?"),
    Operator.EQUAL: ("eq", "eq"),
    Operator.NOT_EQUAL: ("ne", "ne"),
    Operator.LESS: ("lt", "lt_?"),
    Operator.LESS_EQUAL: ("le", "le_?"),
    Operator.GREATER: ("gt", "gt_?"),
    Operator.GREATER_EQUAL: ("ge", "ge_?"),
}
_FORMATS: Final = {"i8": "B", "i16": "H", "i32": "I", "i64": "Q", "f32": "f", "f64": "d"}


def _bits(slot: Slot) -> int:
    return int(slot.storage[1:])


def _is_float(slot: Slot) -> bool:
    return slot.type[0] == "f"


def _sign(slot: Slot) -> str:
    return "s" if slot.is_signed else "u"


def constant(slot: Slot, value: int | float) -> str:
    if isinstance(value, float) or _is_float(slot):
        number = float(value)
        return f"{slot.type}.const {'-nan' if number != number and math.copysign(1, number) < 0 else repr(number)}"
    bits = 64 if slot.type == "i64" else 32
    return f"{slot.type}.const {int(value) - (1 << bits) if value >= 1 << bits - 1 else int(value)}"


def packed(slot: Slot, constants: list[str]) -> bytes:
    """The bytes of an array whose elements these instructions push."""
    texts, mask = [each.partition(" ")[2] for each in constants], (1 << _bits(slot)) - 1
    format = f"<{len(texts)}{_FORMATS[slot.storage]}"
    if _is_float(slot):
        return struct.pack(format, *[float(text) for text in texts])
    return struct.pack(format, *[int(text) & mask for text in texts])


def arithmetic(operator: Operator, slot: Slot) -> list[str]:
    """On operands of that slot, but for a shift's count."""
    type = slot.type
    if operator is Operator.NOT:
        return ["i32.eqz"]
    if operator is Operator.FLOAT_BITS:
        return ["i64.reinterpret_f64"]
    if operator is Operator.NEGATE and _is_float(slot):
        return [type + ".neg"]
    if operator is Operator.NEGATE or operator is Operator.COMPLEMENT:
        return [type + ".const -1", type + (".mul" if operator is Operator.NEGATE else ".xor")]
    name = f"{type}.{_NAMES[operator][0 if _is_float(slot) else 1].replace('?', _sign(slot))}"
    is_wide_shift = type == "i64" and (operator is Operator.SHIFT_LEFT or operator is Operator.SHIFT_RIGHT)
    return ["i64.extend_i32_u", name] if is_wide_shift else [name]


def conversion(source: Slot, target: Slot) -> list[str]:
    if _is_float(source) and _is_float(target):
        return [] if source.type == target.type else ["f32.demote_f64" if target.type == "f32" else "f64.promote_f32"]
    if _is_float(target):
        return [f"{target.type}.convert_{source.type}_{_sign(source)}"]
    if _is_float(source):
        code: list[str] = []
        if target.storage != target.type:
            least = -(1 << _bits(target) - 1) if target.is_signed else 0
            greatest = least + (1 << _bits(target)) - 1
            code = [constant(source, least), source.type + ".max", constant(source, greatest), source.type + ".min"]
        return [*code, f"{target.type}.trunc_sat_{source.type}_{_sign(target)}"]
    if target.type == "i64":
        return [] if source.type == "i64" else ["i64.extend_i32_" + _sign(source)]
    wrap, bits = ["i32.wrap_i64"] if source.type == "i64" else [], _bits(target)
    if bits == 32:
        return wrap
    return wrap + ([f"i32.extend{bits}_s"] if target.is_signed else [f"i32.const {(1 << bits) - 1}", "i32.and"])
