"""Which types mean the same to C as to Mew."""

from __future__ import annotations

from typing import Final

from mewc.symbols.model import LibraryKind, TypeSymbol
from mewc.symbols.types import BOOL, STRING, VOID, ArrayType, FunctionType, NamedType, Primitive, Type

# What a callback can take. The native runtime forwards registers alone, and keeps one for itself.
CALLBACK_INTEGERS: Final = 6
CALLBACK_FLOATS: Final = 7


def is_pointer(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.name == "Pointer" and type.symbol.library.kind is LibraryKind.STD


def is_float(type: Type) -> bool:
    return isinstance(type, Primitive) and type.is_float


def is_scalar(type: Type) -> bool:
    return type.has_error or type is BOOL or (isinstance(type, Primitive) and type.is_number) or is_pointer(type)


def is_value(type: Type) -> bool:
    """A scalar, or a struct of nothing else: both languages store it alike."""
    return _is_value(type, set())


def _is_value(type: Type, seen: set[TypeSymbol]) -> bool:
    if is_scalar(type):
        return True
    if not isinstance(type, NamedType) or type.arguments:
        return False
    symbol = type.symbol
    if not symbol.is_struct or symbol.host is not None or not symbol.fields:
        return False
    if symbol not in seen:
        seen.add(symbol)
        for field in symbol.fields:
            if not _is_value(field.type, seen):
                return False
    return True


def is_data(type: Type) -> bool:
    """A value or a string, or an array of them."""
    item = type.element if isinstance(type, ArrayType) else type
    return item is STRING or is_value(item)


def is_callback(type: Type) -> bool:
    if not isinstance(type, FunctionType) or not (type.result is VOID or is_scalar(type.result)):
        return False
    floats = len([each for each in type.parameters if is_float(each)])
    fits = floats <= CALLBACK_FLOATS and len(type.parameters) - floats <= CALLBACK_INTEGERS
    return fits and all([is_scalar(each) for each in type.parameters])
