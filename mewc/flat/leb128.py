"""The integers of varying length that DWARF and WebAssembly share."""

from __future__ import annotations


def unsigned(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + unsigned(number >> 7)


def signed(number: int) -> bytes:
    return bytes([number & 0x7F]) if -0x40 <= number < 0x40 else bytes([number & 0x7F | 0x80]) + signed(number >> 7)
