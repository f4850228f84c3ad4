"""The metadata tables, and the block that holds them together with the heaps.

Rows are collected as flat lists of cells. A cell that points at a row holds that row's token (table << 24 | row), and
becomes a plain or coded index only when every table's size is known.
"""

from __future__ import annotations

import struct
from typing import Final, final

from mewc.cil.ecma.formats import formats, pack, padded, size_of
from mewc.cil.ecma.heaps import FormatLimitError, Heaps

MODULE: Final = 0x00
TYPE_REF: Final = 0x01
TYPE_DEF: Final = 0x02
FIELD: Final = 0x04
METHOD_DEF: Final = 0x06
PARAM: Final = 0x08
INTERFACE_IMPL: Final = 0x09
MEMBER_REF: Final = 0x0A
CONSTANT: Final = 0x0B
CUSTOM_ATTRIBUTE: Final = 0x0C
CLASS_LAYOUT: Final = 0x0F
STAND_ALONE_SIG: Final = 0x11
PROPERTY_MAP: Final = 0x15
PROPERTY: Final = 0x17
METHOD_SEMANTICS: Final = 0x18
METHOD_IMPL: Final = 0x19
TYPE_SPEC: Final = 0x1B
FIELD_RVA: Final = 0x1D
ASSEMBLY: Final = 0x20
ASSEMBLY_REF: Final = 0x23
NESTED_CLASS: Final = 0x29
GENERIC_PARAM: Final = 0x2A
METHOD_SPEC: Final = 0x2B
GENERIC_PARAM_CONSTRAINT: Final = 0x2C
DOCUMENT: Final = 0x30
METHOD_DEBUG_INFORMATION: Final = 0x31
LOCAL_SCOPE: Final = 0x32
LOCAL_VARIABLE: Final = 0x33
LOCAL_CONSTANT: Final = 0x34
IMPORT_SCOPE: Final = 0x35
TABLE_COUNT: Final = 64

ROW_MASK: Final = 0xFF_FFFF
WIDE_HEAP_BITS: Final = {"#Strings": 1, "#GUID": 2, "#Blob": 4}
_ROWS_PER_BATCH: Final = 256


@final
class Table:
    def __init__(self, number: int) -> None:
        self.number = number
        self.cells: list[int] = []
        self.next_token = number << 24 | 1

    def row_count(self) -> int:
        return self.next_token - (self.number << 24) - 1

    def is_full(self) -> bool:
        """Whether one more row would widen the indexes into it."""
        return self.row_count() == 0xFFFF

    def end_row(self) -> int:
        token = self.next_token
        self.next_token = token + 1
        return token

    def add(self, cells: list[int]) -> int:
        self.cells.extend(cells)
        return self.end_row()

    def add3(self, first: int, second: int, third: int) -> int:
        """`add` for the commonest width, without a list."""
        self.cells.append(first)
        self.cells.append(second)
        self.cells.append(third)
        return self.end_row()


def tag_bits(targets: list[int]) -> int:
    return (len(targets) - 1).bit_length()


def row_format(number: int, row_counts: list[int], wide_heaps: int) -> str:
    """A row's `struct` codes. An index widens when its rows no longer fit beside its tag in two bytes."""
    layouts = formats()
    codes = ""
    for column in layouts.tables[number][0]:
        if column in WIDE_HEAP_BITS:
            codes += "L" if wide_heaps & WIDE_HEAP_BITS[column] else "H"
        elif column in layouts.indexes:
            targets = layouts.indexes[column]
            most = max([row_counts[target] for target in targets if target >= 0])
            codes += "L" if most >= 1 << (16 - tag_bits(targets)) else "H"
        else:
            codes += column
    return codes


def present_tables(row_counts: list[int]) -> tuple[int, bytes]:
    """A bit for each table that has rows, and those tables' row counts."""
    present = [number for number, count in enumerate(row_counts) if count]
    counts = b"".join([pack("row_count", rows=row_counts[number]) for number in present])
    return sum([1 << number for number in present]), counts


@final
class Metadata:
    def __init__(self) -> None:
        self.heaps = Heaps()
        self.tables = [Table(number) for number in range(TABLE_COUNT)]

    def row_counts(self) -> list[int]:
        return [table.row_count() for table in self.tables]

    def serialize(self, version: bytes, first_streams: list[tuple[str, bytes]], outside_counts: list[int]) -> bytes:
        """Uses up the tables. `outside_counts` are the rows of another file's tables that these point into."""
        heaps = self.heaps
        heap_streams = [
            ("#Strings", padded(heaps.strings.getvalue())),
            ("#US", padded(heaps.user_strings.getvalue())),
            ("#Blob", padded(heaps.blobs.getvalue())),
            ("#GUID", b"".join(heaps.guids)),
        ]
        wide_heaps = sum([WIDE_HEAP_BITS.get(name, 0) for name, data in heap_streams if len(data) > 0xFFFF])
        streams = [*first_streams, ("#~", self._table_stream(wide_heaps, outside_counts)), *heap_streams]
        names = [padded(name.encode() + b"\0") for name, _ in streams]
        parts = [pack("metadata_root", version=version, streams=len(streams))]
        offset = len(parts[0]) + sum([size_of("stream_header") + len(name) for name in names])
        for name, (_, data) in zip(names, streams, strict=True):
            parts.append(pack("stream_header", offset=offset, size=len(data)) + name)
            offset += len(data)
        return b"".join(parts + [data for _, data in streams])

    def _table_stream(self, wide_heaps: int, outside_counts: list[int]) -> bytes:
        own_counts = self.row_counts()
        if max(own_counts) >= ROW_MASK:
            raise FormatLimitError("it declares more than 16 million things of one kind")
        present, counts = present_tables(own_counts)
        all_counts = [own + outside for own, outside in zip(own_counts, outside_counts, strict=True)]
        filled = [table for table in self.tables if table.cells]
        # Sorting moves rows, so a sorted table is finished before those that point into it.
        moves: list[list[int]] = [[] for _ in self.tables]
        for table in sorted(filled, key=lambda table: table.number == CUSTOM_ATTRIBUTE):
            _encode_indexes(table, moves)
            moves[table.number] = _sort(table)
        is_sorted = sum([1 << number for number, layout in formats().tables.items() if layout[1]])
        parts = [pack("tables_header", wide_heaps=wide_heaps, present=present, sorted=is_sorted), counts]
        for table in filled:
            codes = row_format(table.number, all_counts, wide_heaps)
            step = _ROWS_PER_BATCH * len(codes)
            for start in range(0, len(table.cells), step):
                batch = table.cells[start : start + step]
                parts.append(struct.pack("<" + codes * (len(batch) // len(codes)), *batch))
        return padded(b"".join(parts) + b"\0")


def _encode_indexes(table: Table, moves: list[list[int]]) -> None:
    layouts = formats()
    columns = layouts.tables[table.number][0]
    cells = table.cells
    for first, column in enumerate(columns):
        targets = layouts.indexes.get(column)
        if targets is None:
            continue
        bits = tag_bits(targets)
        tags = {target: tag for tag, target in enumerate(targets)}
        position = first
        while position < len(cells):
            token = cells[position]
            if token:
                row = token & ROW_MASK
                moved = moves[token >> 24]
                cells[position] = (moved[row] if moved else row) << bits | tags[token >> 24]
            position += len(columns)


def _sort(table: Table) -> list[int]:
    """Sorts a table that has to be sorted. Gives each old row's new number, or nothing if none moved."""
    columns, key_columns = formats().tables[table.number]
    if not key_columns:
        return []
    width = len(columns)
    cells = table.cells
    keys = cells[key_columns[0] :: width]
    for column in key_columns[1:]:
        keys = [key << 30 | cells[row * width + column] for row, key in enumerate(keys)]
    if keys == sorted(keys):
        return []
    moved = [0] * (len(keys) + 1)
    table.cells = []
    for new_row, row in enumerate(sorted(range(len(keys)), key=keys.__getitem__), 1):
        moved[row + 1] = new_row
        table.cells.extend(cells[row * width : (row + 1) * width])
    return moved
