"""How Mew values are held in Python.

Numbers, `bool` and strings are themselves, a `char` is its code point, and null is None. An object is a list of its
fields and an array a list of its elements. A struct is a tuple, so it never needs copying: writing to a field replaces
the whole. A union is a tuple of its case's index and its payload, or None while unwritten. An address is a container
and a key into it. A variable that is shared or pointed at lives in a list of one.
"""

from __future__ import annotations

import os
from typing import Any

from mewc.executor.failures import fail_null

Value = Any

# An element takes 8 bytes, all written at once. The system may promise more than it has, so an array gets half at most.
# Windows promises no more.
_MAX_ELEMENTS = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 16 if hasattr(os, "sysconf") else 1 << 31


class Box(list[Value]):
    """An `any` or an interface value that is not null: the exact type, then the value."""

    __slots__ = ()


class StructView:
    """A struct where it is stored, as the container in the address of one of its fields."""

    __slots__ = ("container", "key")

    def __init__(self, container: Value, key: int) -> None:
        self.container = container
        self.key = key

    def __getitem__(self, index: int) -> Value:
        return self.container[self.key][index]

    def __setitem__(self, index: int, value: Value) -> None:
        self.container[self.key] = with_field(self.container[self.key], index, value)


def with_field(struct: tuple[Value, ...], index: int, value: Value) -> tuple[Value, ...]:
    return struct[:index] + (value,) + struct[index + 1 :]


def new_array(zero: Value, size: int) -> list[Value]:
    if size > _MAX_ELEMENTS:
        raise MemoryError
    return [zero] * size


def equal(left: Value, right: Value) -> bool:
    """Python's own `==` would find a tuple that holds NaN equal to itself."""
    if type(left) is not tuple or type(right) is not tuple:
        return bool(left == right)
    for one, other in zip(left, right, strict=False):
        if not equal(one, other):
            return False
    return True


def same(left: Value, right: Value) -> bool:
    kind = type(left)
    if kind is not type(right):
        return False
    if kind is tuple or kind is Box:
        for one, other in zip(left, right, strict=False):
            if not same(one, other):
                return False
        return True
    if kind is list:
        return left is right
    return bool(left == right or (left != left and right != right))


def hash_of(value: Value) -> int:
    kind = type(value)
    if kind is tuple:
        mixed = 0
        for part in value:
            mixed = (mixed * 1000003 + hash_of(part)) & 0x7FFFFFFF
        return mixed
    if kind is Box:
        return hash_of(value[1])
    if kind is list:
        return id(value) >> 4 & 0x7FFFFFFF
    return 0 if value != value else hash(value) & 0x7FFFFFFF


def order(left: str | None, right: str | None) -> int:
    if left is None or right is None:
        return (left is not None) - (right is not None)
    return (left > right) - (left < right)


def chars_to_string(chars: list[int] | None) -> str:
    if chars is None:
        fail_null()
    return "".join(map(chr, chars))
