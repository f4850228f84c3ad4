"""Which types mean the same to C as to Mew."""

from __future__ import annotations

from typing import Final

from mewc.symbols.known import POINTER
from mewc.symbols.model import TypeSymbol
from mewc.symbols.types import BOOL, STRING, VOID, ArrayType, FunctionType, NamedType, Primitive, Type

# The variadic functions of C's own library, each with the number of its fixed parameters.
VARIADIC: Final = {
    name: count
    for count, names in (
        (1, "printf scanf warn warnx prctl syscall"),
        (2, "fprintf sprintf dprintf asprintf fscanf sscanf syslog err errx open fcntl ioctl execl execlp execle"),
        (2, "shm_open sem_open"),
        (3, "snprintf openat semctl"),
    )
    for name in names.split()
}


def is_pointer(type: Type) -> bool:
    return POINTER.matches(type)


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


def is_result(type: Type) -> bool:
    """What either language can return to the other. An array would lack its count."""
    return type is VOID or type is STRING or is_value(type)


def is_callback(type: Type) -> bool:
    return isinstance(type, FunctionType) and all([is_result(each) for each in (*type.parameters, type.result)])
