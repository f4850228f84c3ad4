"""The codes of instructions and types, from the WebAssembly 3.0 specification, section 5."""

from __future__ import annotations

from typing import Final

_INTEGER_TESTS: Final = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
_FLOAT_TESTS: Final = "eq ne lt gt le ge"
_INTEGER_SUMS: Final = "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr"
_FLOAT_SUMS: Final = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign"
_FROM_INTEGERS: Final = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u"
_SATURATING: Final = "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u"

# Each run has consecutive codes: its prefix byte if any, its first code, and its names with what they all start with.
_RUNS: Final = [
    (b"", 0x00, "", "unreachable nop block loop if else"),
    (b"", 0x0B, "", "end br br_if br_table return call call_indirect return_call"),
    (b"", 0x1A, "", "drop select"),
    (b"", 0x20, "", "local.get local.set local.tee global.get global.set"),
    (b"", 0x2D, "", "i32.load8_u"),
    (b"", 0x3A, "", "i32.store8"),
    (b"", 0x41, "", "i32.const i64.const f32.const f64.const"),
    (b"", 0x45, "i32.", _INTEGER_TESTS),
    (b"", 0x50, "i64.", _INTEGER_TESTS),
    (b"", 0x5B, "f32.", _FLOAT_TESTS),
    (b"", 0x61, "f64.", _FLOAT_TESTS),
    (b"", 0x67, "i32.", _INTEGER_SUMS),
    (b"", 0x79, "i64.", _INTEGER_SUMS),
    (b"", 0x8B, "f32.", _FLOAT_SUMS),
    (b"", 0x99, "f64.", _FLOAT_SUMS),
    (b"", 0xA7, "i32.", "wrap_i64"),
    (b"", 0xAC, "i64.", "extend_i32_s extend_i32_u"),
    (b"", 0xB2, "f32.", _FROM_INTEGERS + " demote_f64"),
    (b"", 0xB7, "f64.", _FROM_INTEGERS + " promote_f32"),
    (b"", 0xBC, "", "i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64"),
    (b"", 0xC0, "i32.", "extend8_s extend16_s"),
    (b"", 0xD0, "ref.", "null is_null func eq as_non_null"),
    (b"\xfb", 0, "struct.", "new new_default get get_s get_u set"),
    (b"\xfb", 6, "array.", "new new_default new_fixed new_data new_elem get get_s get_u set len fill copy init_data"),
    (b"\xfb", 23, "ref.", "cast"),  # To a type that has null.
    (b"\xfc", 0, "i32.", _SATURATING),
    (b"\xfc", 4, "i64.", _SATURATING),
]

OPCODES: Final = {
    start + name: prefix + bytes([first + number])
    for prefix, first, start, names in _RUNS
    for number, name in enumerate(names.split())
}

TYPE_CODES: Final = {
    **{"i32": b"\x7f", "i64": b"\x7e", "f32": b"\x7d", "f64": b"\x7c", "i8": b"\x78", "i16": b"\x77"},
    **{"funcref": b"\x70", "externref": b"\x6f", "anyref": b"\x6e", "eqref": b"\x6d"},
    **{"extern": b"\x6f", "any": b"\x6e", "eq": b"\x6d", "none": b"\x71"},
}
NULLABLE: Final = b"\x63"
NOT_NULL: Final = b"\x64"
NO_RESULT: Final = b"\x40"
