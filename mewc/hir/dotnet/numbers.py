"""C#'s numeric conversions. Beside Mew's numbers it has UTF-16 units, native-sized integers and `decimal`."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.operators as operators
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.building as building
import mewc.hir.nodes as hir
from mewc.hir.bodies import codes as mew_codes
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet import codes
from mewc.interop.importer import CHAR as UNIT_NAME
from mewc.symbols.arithmetic import wrap
from mewc.symbols.host import HostAccess, host_name
from mewc.symbols.model import is_enum
from mewc.symbols.types import BOOL, CHAR, F64, I32, I64, U8, U16, U32, U64, NamedType, Primitive, Type

DECIMAL: Final = "decimal"
NATIVE: Final = ["nint", "nuint"]
_KEYS: Final = {UNIT_NAME: "char", "System.IntPtr": "nint", "System.UIntPtr": "nuint", "System.Decimal": DECIMAL}
_WIDER: Final = {
    source: f"{targets} f32 f64 decimal".split()
    for source, targets in {
        "i8": "i16 i32 i64 nint",
        "u8": "i16 u16 i32 u32 i64 u64 nint nuint",
        "i16": "i32 i64 nint",
        "u16": "i32 u32 i64 u64 nint nuint",
        "char": "char u16 i32 u32 i64 u64 nint nuint",
        "i32": "i64 nint",
        "u32": "i64 u64 nuint",
        "nint": "i64",
        "nuint": "u64",
        "i64": "",
        "u64": "",
    }.items()
} | {"f32": ["f64"]}
_SIGNED: Final = ["i8", "i16", "i32", "i64", "nint"]
_UNSIGNED: Final = ["u8", "u16", "u32", "u64", "nuint"]
_DECIMAL_BITS: Final = 96
_DECIMAL_PLACES: Final = 28


def key(type: Type) -> str:
    """Empty for what is no number."""
    if isinstance(type, Primitive):
        return type.name if type.is_number or type is CHAR else ""
    return _KEYS.get(host_name(type), "")


def held_as(type: Type) -> Type:
    """The one of Mew's numbers that has the values of an enum, a UTF-16 unit or a native-sized integer."""
    if not isinstance(type, NamedType) or type.symbol.host is None:
        return type
    return type.symbol.host.underlying or (U64 if key(type) == "nuint" else I64)


def widens(source: Type, target: Type) -> bool:
    wider = _WIDER.get(key(source))
    return wider is not None and key(target) in wider


def is_signed_rival(first: Type, second: Type) -> bool:
    """Where neither converts to the other, C# prefers the signed one."""
    return key(first) in _SIGNED and key(second) in _UNSIGNED


def whole_constant(value: hir.Expression) -> int | None:
    """The value of what C# would take for an `int` constant, or of a larger literal."""
    constant: object = None
    if isinstance(value, pending.Number) and not value.default.is_float:
        constant = literals.value_as(value, value.default)
    elif isinstance(value, hir.Literal) and value.type is I32:
        constant = value.value
    return constant if isinstance(constant, int) else None


def is_fractional(value: hir.Expression) -> bool:
    return isinstance(value, pending.Number) and value.default.is_float


def takes_constant(value: hir.Expression, target: Type, is_lenient: bool) -> bool:
    """Whether a constant fits a type that its own does not convert to. Only Mew's rules allow the lenient cases."""
    if isinstance(value, pending.Number) and value.default.is_float:
        return is_lenient and (key(target) == DECIMAL or literals.value_as(value, target) is not None)
    constant = whole_constant(value)
    if constant is None:
        long = value.value if isinstance(value, hir.Literal) and value.type is I64 else None
        return target is U64 and isinstance(long, int) and long >= 0
    if key(target) == "char":
        return is_lenient and isinstance(value, pending.Number) and 0 <= constant <= U16.maximum
    if isinstance(target, Primitive):
        return target.is_integer and target.minimum <= constant <= target.maximum
    if key(target) == "nuint":
        return 0 <= constant <= U32.maximum
    return constant == 0 and is_enum(target)


def convert(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    """From any number, literal or enum to any other, as a cast would."""
    span = value.span
    wanted = key(target)
    if isinstance(value, pending.Number):
        if isinstance(target, Primitive) and literals.can_take(value, target):
            return mew.coerce(b, value, target)
        if wanted == DECIMAL and value.default.is_float:
            return _exact(b, value, target)
        value = mew.coerce(b, value, F64 if value.default.is_float else value.default)
    value = mew.with_default_type(b, value)
    source = value.type
    given = key(source)
    if source is target or source.has_error:
        return value
    if source is CHAR and isinstance(target, NamedType) and wanted == "char":
        return _narrow(b, value, target)
    if isinstance(source, NamedType) and (given in NATIVE or given == DECIMAL):
        plain = held_as(source) if given in NATIVE else I64 if target is CHAR else held_as(target)
        return convert(b, building.call(b, source, "op_Explicit", None, [value], span, plain), target)
    if not isinstance(target, NamedType) or wanted in ("", "char"):
        return mew.numeric(value, target, span)
    is_float = wanted == DECIMAL and isinstance(source, Primitive) and source.is_float
    if not is_float:
        is_unsigned = wanted == "nuint" or (wanted == DECIMAL and held_as(source) is U64)
        value = mew.numeric(value, U64 if is_unsigned else I64, span)
    name = "op_Implicit" if wanted == DECIMAL and not is_float else "op_Explicit"
    return building.call(b, target, name, None, [value], span, target)


def _narrow(b: Binder, value: hir.Expression, unit: NamedType) -> hir.Expression:
    if not isinstance(value, hir.Literal) or not isinstance(value.value, int):
        return building.made_call(b, unit, HostAccess.NARROW, CHAR, value)
    if value.value <= U16.maximum:
        return hir.Literal(unit, value.span, value.value)
    title = f"U+{value.value:X} does not fit .NET's `char`, which is one UTF-16 unit"
    return b.invalid(codes.CHAR_TOO_WIDE, value.span, title, "Pass it as a string.")


def _exact(b: Binder, number: pending.Number, type: Type) -> hir.Expression:
    """Fractional literals keep their digits in a `Decimal`, and so does arithmetic on them."""
    span = number.span
    assert isinstance(type, NamedType)
    if isinstance(number, pending.UnaryNumber):
        operand = convert(b, number.operand, type)
        return operand if operand.type.has_error else building.call(b, type, "op_UnaryNegation", None, [operand], span)
    if isinstance(number, pending.BinaryNumber):
        left, right = convert(b, number.left, type), convert(b, number.right, type)
        return operators.apply(b, span, number.operator, span, left, right, None)
    assert isinstance(number, pending.Fractional)
    digits, _, exponent = number.syntax.digits.lower().partition("e")
    whole, _, fraction = digits.partition(".")
    return decimal(b, int(whole + fraction), len(fraction) - int(exponent or "0"), span)


def decimal(b: Binder, digits: int, places: int, span: int) -> hir.Expression:
    if -_DECIMAL_PLACES <= places < 0:
        digits, places = digits * 10**-places, 0
    if abs(digits) >> _DECIMAL_BITS or not 0 <= places <= _DECIMAL_PLACES:
        hint = f"A `Decimal` holds {_DECIMAL_PLACES} digits."
        return b.invalid(mew_codes.OUT_OF_RANGE, span, "This number is out of range for `Decimal`", hint)
    parts: list[hir.Expression] = [hir.Literal(I32, span, wrap(I32, abs(digits) >> shift)) for shift in (0, 32, 64)]
    parts.extend([hir.Literal(BOOL, span, digits < 0), hir.Literal(U8, span, places)])
    return building.call(b, b.world.host.core_type("System.Decimal"), "new", None, parts, span)
