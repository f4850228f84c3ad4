"""Signatures and the compressed integers that they are made of. An encoded type is a `bytes`, so types compose by
joining and compare by value."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter

VOID: Final = b"\x01"
BOOL: Final = b"\x02"
CHAR: Final = b"\x03"
U8: Final = b"\x05"
I32: Final = b"\x08"
I64: Final = b"\x0a"
F64: Final = b"\x0d"
STRING: Final = b"\x0e"
NATIVE_INT: Final = b"\x18"
NATIVE_UINT: Final = b"\x19"
OBJECT: Final = b"\x1c"

# Each of these stands before what it applies to.
BY_REF: Final = b"\x10"
VALUE_TYPE: Final = b"\x11"
CLASS: Final = b"\x12"
TYPE_VARIABLE: Final = b"\x13"
INSTANCE: Final = b"\x15"
ARRAY: Final = b"\x1d"
METHOD_VARIABLE: Final = b"\x1e"

FIELD: Final = b"\x06"
LOCALS: Final = b"\x07"
PROPERTY: Final = b"\x28"
METHOD_ARGUMENTS: Final = b"\x0a"
_C_CONVENTION: Final = b"\x01"
GENERIC: Final = 0x10
HAS_THIS: Final = 0x20

_SMALL: Final = [bytes([value]) for value in range(0x80)]


def write_unsigned(out: BytesWriter, value: int) -> None:
    if value < 0x80:
        out.append(value)
    elif value < 0x4000:
        out.append(0x80 | value >> 8)
        out.append(value & 0xFF)
    else:
        _write_wide(out, value)


def write_signed(out: BytesWriter, value: int) -> None:
    """The sign is rotated into the lowest bit, at the width that the value needs."""
    rotated = value << 1 | (1 if value < 0 else 0)
    if -0x40 <= value < 0x40:
        out.append(rotated & 0x7F)
    elif -0x2000 <= value < 0x2000:
        out.append(0x80 | rotated >> 8 & 0x3F)
        out.append(rotated & 0xFF)
    else:
        _write_wide(out, rotated & 0x1FFF_FFFF)


def _write_wide(out: BytesWriter, value: int) -> None:
    out.append(0xC0 | value >> 24)
    out.append(value >> 16 & 0xFF)
    out.append(value >> 8 & 0xFF)
    out.append(value & 0xFF)


def unsigned(value: int) -> bytes:
    if value < 0x80:
        return _SMALL[value]
    out = BytesWriter()
    write_unsigned(out, value)
    return out.getvalue()


def named(token: int, is_value_type: bool) -> bytes:
    """The type that a TypeDef or TypeRef token stands for."""
    tag = 0 if token >> 24 == 0x02 else 1
    return (VALUE_TYPE if is_value_type else CLASS) + unsigned((token & 0xFF_FFFF) << 2 | tag)


def modifier(token: int, is_required: bool) -> bytes:
    return (b"\x1f" if is_required else b"\x20") + named(token, False)[1:]


def counted(prefix: bytes, types: list[bytes]) -> bytes:
    return prefix + unsigned(len(types)) + b"".join(types)


def instance(generic: bytes, arguments: list[bytes]) -> bytes:
    return counted(INSTANCE + generic, arguments)


def method(has_this: bool, generic_count: int, result: bytes, parameters: list[bytes]) -> bytes:
    out = BytesWriter()
    convention = HAS_THIS if has_this else 0
    if generic_count:
        out.append(convention | GENERIC)
        write_unsigned(out, generic_count)
    else:
        out.append(convention)
    write_unsigned(out, len(parameters))
    out.write(result)
    for parameter in parameters:
        out.write(parameter)
    return out.getvalue()


def c_function(result: bytes, parameters: list[bytes]) -> bytes:
    return _C_CONVENTION + method(False, 0, result, parameters)[1:]


def text(value: str) -> bytes:
    """A string argument of a custom attribute."""
    data = value.encode()
    return unsigned(len(data)) + data


def attribute(arguments: bytes, named: list[bytes]) -> bytes:
    """A custom attribute's value: a prolog, the constructor's arguments and the named ones."""
    return b"\x01\x00" + arguments + len(named).to_bytes(2, "little") + b"".join(named)
