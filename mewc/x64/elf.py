"""Writes a relocatable ELF object."""

from __future__ import annotations

import os
import struct
from functools import cache
from typing import Any, Final, final

from librt.strings import BytesWriter

from mewc.cache import remember
from mewc.toolchain.locations import PACKAGE_FOLDER

# A section's flags.
WRITABLE: Final = 1
LOADED: Final = 2
EXECUTABLE: Final = 4
# A symbol's type.
UNTYPED: Final = 0
FUNCTION: Final = 2
THREAD_LOCAL: Final = 6
# A relocation's type.
ADDRESS_64: Final = 1
RELATIVE_32: Final = 2
CALL_32: Final = 4
OFFSET_32: Final = 10
THREAD_OFFSET_32: Final = 23

_BITS: Final = 1
_SYMBOLS: Final = 2
_STRINGS: Final = 3
_RELOCATIONS: Final = 4
_SECTION_SYMBOL: Final = 3
_GLOBAL: Final = 0x10


def _derive() -> Any:
    from mewc.x64.layouts import derive

    return derive()


@cache
def _records() -> dict[str, tuple[str, dict[str, Any]]]:
    with open(os.path.join(PACKAGE_FOLDER, "x64", "layouts.py"), "rb") as source:
        return dict(remember("elf-layouts", source.read(), _derive))


def pack(record: str, **fields: int) -> bytes:
    format, defaults = _records()[record]
    return struct.pack(format, *(defaults | fields).values())


def packer(record: str) -> struct.Struct:
    """For records written by the thousand: it takes every field, in order."""
    return struct.Struct(_records()[record][0])


@final
class Section:
    """Its `index` is also that of the symbol that stands for its start."""

    def __init__(self, name: str, flags: int, alignment: int, index: int) -> None:
        self.name = name
        self.flags = flags
        self.alignment = alignment
        self.index = index
        self.data = BytesWriter()
        self.relocations = BytesWriter()
        self._relocation = packer("relocation").pack

    def relocate(self, position: int, type: int, symbol: int, addend: int) -> None:
        self.relocations.write(self._relocation(position, type, symbol, addend))

    def refer(self, type: int, target: Section, addend: int) -> None:
        """Appends an ADDRESS_64 or an OFFSET_32."""
        self.relocate(len(self.data), type, target.index, addend)
        self.data.write(bytes(8 if type == ADDRESS_64 else 4))


@final
class ObjectFile:
    """Add the sections first, then the local symbols, and then the global ones."""

    def __init__(self) -> None:
        self._sections: list[Section] = []
        self._symbol = packer("symbol").pack
        self._symbols: list[bytes] = [self._symbol(0, 0, 0, 0, 0, 0)]
        self._local_count = 1
        self._names = BytesWriter()
        self._names.append(0)

    def section(self, name: str, flags: int, alignment: int) -> Section:
        section = Section(name, flags, alignment, len(self._sections) + 1)
        self._sections.append(section)
        self.symbol("", _SECTION_SYMBOL, False, section.index, 0, 0)
        return section

    def symbol(self, name: str, type: int, is_global: bool, section: int, start: int, size: int) -> int:
        """One of section 0 is defined elsewhere."""
        info = type | (_GLOBAL if is_global else 0)
        self._symbols.append(self._symbol(self._name(name), info, 0, section, start, size))
        self._local_count += 0 if is_global else 1
        return len(self._symbols) - 1

    def _name(self, name: str) -> int:
        offset = len(self._names)
        self._names.write(name.encode() + b"\0")
        return offset

    def to_bytes(self) -> bytes:
        header_size = packer("file_header").size
        body, headers = BytesWriter(), [bytes(packer("section").size)]

        def add(name: int, type: int, flags: int, data: bytes, align: int, link: int, info: int, entry: int) -> None:
            offset = header_size + len(body)
            headers.append(packer("section").pack(name, type, flags, 0, offset, len(data), link, info, align, entry))
            body.write(data + bytes(-len(data) % 16))

        for section in self._sections:
            add(self._name(section.name), _BITS, section.flags, section.data.getvalue(), section.alignment, 0, 0, 0)
        relocated = [section for section in self._sections if len(section.relocations)]
        table = len(headers) + len(relocated)
        for section in relocated:
            name, data = self._name(".rela" + section.name), section.relocations.getvalue()
            add(name, _RELOCATIONS, 0, data, 8, table, section.index, packer("relocation").size)
        symbols = b"".join(self._symbols)
        add(self._name(".symtab"), _SYMBOLS, 0, symbols, 8, table + 1, self._local_count, packer("symbol").size)
        add(self._name(".strtab"), _STRINGS, 0, self._names.getvalue(), 1, 0, 0, 0)
        header = pack("file_header", sections=header_size + len(body), section_count=len(headers), names=table + 1)
        return b"".join([header, body.getvalue(), *headers])
