"""Decodes the signatures in an assembly's blobs (ECMA-335 II.23.2), for the importer and for the disassembler.

A type is plain data: the code of a simple element type, the name of a class or struct, or a tuple that starts with
one of the codes below.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

POINTER: Final = 0x0F  # The target.
BY_REFERENCE: Final = 0x10  # The target.
TYPE_VARIABLE: Final = 0x13  # Its position.
GRID: Final = 0x14  # The element of an array of several dimensions.
INSTANCE: Final = 0x15  # The generic type's name, and the arguments.
FUNCTION_POINTER: Final = 0x1B
ARRAY: Final = 0x1D  # The element.
METHOD_VARIABLE: Final = 0x1E  # Its position.
REQUIRED_MODIFIER: Final = 0x1F  # The modifier's name, and the type.
OPTIONAL_MODIFIER: Final = 0x20

VOID: Final = 0x01
STRING: Final = 0x0E
_VALUE_TYPE: Final = 0x11
_CLASS: Final = 0x12
_SENTINEL: Final = 0x41

# In a signature's first byte.
CALL_KIND: Final = 0x0F
FIELD: Final = 0x06
GENERIC: Final = 0x10
HAS_THIS: Final = 0x20


@final
class SignatureReader:
    """`name_of` is given a TypeDefOrRef index, and whether that is a value type."""

    def __init__(self, data: bytes, position: int, name_of: Callable[[int, bool], str]) -> None:
        self.data = data
        self.position = position
        self.name_of = name_of

    def number(self) -> int:
        first = self.data[self.position]
        if first < 0x80:
            self.position += 1
            return first
        size = 2 if first < 0xC0 else 4
        value = int.from_bytes(self.data[self.position : self.position + size], "big")
        self.position += size
        return value & (0x3FFF if size == 2 else 0x1FFFFFFF)

    def blob(self) -> bytes:
        """Bytes that follow their count."""
        size = self.number()
        self.position += size
        return self.data[self.position - size : self.position]

    def member(self) -> tuple[int, Any, list[Any]]:
        """A method's or field's convention, its result or type, and its parameters."""
        convention = self.number()
        if convention == FIELD:
            return convention, self.type(), []
        if convention & GENERIC:
            self.number()
        count = self.number()
        result = self.type()
        return convention, result, [self.type() for _ in range(count)]

    def types(self) -> list[Any]:
        return [self.type() for _ in range(self.number())]

    def type(self) -> Any:
        code = self.number()
        if code == _CLASS or code == _VALUE_TYPE:
            return self.name_of(self.number(), code == _VALUE_TYPE)
        if code < POINTER:
            return code
        if code == TYPE_VARIABLE or code == METHOD_VARIABLE:
            return (code, self.number())
        if code == ARRAY or code == BY_REFERENCE or code == POINTER:
            return (code, self.type())
        if code == INSTANCE:
            return (code, self.type(), self.types())
        if code == REQUIRED_MODIFIER or code == OPTIONAL_MODIFIER:
            return (code, self.name_of(self.number(), False), self.type())
        if code == GRID:
            element = self.type()
            self.number()
            for _ in ("sizes", "lower bounds"):
                for _index in range(self.number()):
                    self.number()
            return (code, element)
        if code == FUNCTION_POINTER:
            self.member()
            return (code,)
        return self.type() if code == _SENTINEL else code
