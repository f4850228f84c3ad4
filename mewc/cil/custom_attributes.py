"""Writes the .NET attributes that Mew declarations have (ECMA-335 II.23.3)."""

from __future__ import annotations

import struct
from typing import Final

import mewc.cil.dotnet as dotnet
import mewc.cil.ecma.signatures as sig
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.symbols.host import AttributeValue
from mewc.symbols.model import Declared
from mewc.symbols.types import ANY, STRING, ArrayType, NamedType, Primitive, Type

_TYPE: Final = b"\x50"
_BOXED: Final = b"\x51"
_FIELD: Final = b"\x53"
_PROPERTY: Final = b"\x54"
_ENUM: Final = b"\x55"
_NULL: Final = b"\xff"


def add_all(e: Emitter, symbol: Declared, token: int) -> None:
    for attribute in symbol.host_attributes or []:
        arguments = b"".join([_value(e, argument) for argument in attribute.arguments])
        settings = [
            (_FIELD if is_field else _PROPERTY) + _tag(e, value.type) + sig.text(name) + _value(e, value)
            for name, is_field, value in attribute.settings
        ]
        e.module.add_attribute(token, dotnet.member_token(e, attribute.constructor, ()), arguments, settings)


def _tag(e: Emitter, type: Type) -> bytes:
    if isinstance(type, ArrayType):
        return sig.ARRAY + _tag(e, type.element)
    host = type.symbol.host if isinstance(type, NamedType) else None
    if host is None or host.full_name == "System.Char":
        return _BOXED if type is ANY else types.encode(e, type)
    if host.underlying is None:
        return _TYPE
    return _ENUM + sig.text(f"{host.full_name.lstrip('.').replace('/', '+')}, {host.assembly}")


def _value(e: Emitter, constant: AttributeValue) -> bytes:
    type, value = constant.type, constant.value
    if isinstance(value, AttributeValue):
        return _tag(e, value.type) + _value(e, value)
    if isinstance(value, list):
        return struct.pack("<I", len(value)) + b"".join([_value(e, each) for each in value])
    if value is None:
        return _NULL * 4 if isinstance(type, ArrayType) else _tag(e, STRING) + _NULL if type is ANY else _NULL
    if isinstance(value, str):
        return sig.text(value)
    stored = type.symbol.host.underlying if isinstance(type, NamedType) and type.symbol.host is not None else type
    assert isinstance(stored, Primitive)
    return writing.constant_data(stored, [value])
