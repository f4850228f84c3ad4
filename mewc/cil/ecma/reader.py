"""Reads back the tables, heaps and method bodies of an assembly that this package wrote."""

from __future__ import annotations

import struct
from typing import final

import mewc.cil.ecma.tables as tables
from mewc.cil.ecma.formats import align, formats, size_of, unpack
from mewc.cil.ecma.module import MORE_SECTIONS, TINY_HEADER, bodies_rva
from mewc.cil.ecma.pe import file_offset
from mewc.interop.signatures import SignatureReader


@final
class Cursor:
    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data = data
        self.position = position

    def take(self, count: int) -> bytes:
        self.position += count
        return self.data[self.position - count : self.position]

    def record(self, name: str) -> dict[str, int]:
        return unpack(name, self.take(size_of(name)), 0)


@final
class Body:
    def __init__(self, image: bytes, rva: int) -> None:
        cursor = Cursor(image, file_offset(rva))
        self.clauses: list[dict[str, int]] = []
        if image[cursor.position] & 3 == TINY_HEADER:
            header = {"code_size": cursor.take(1)[0] >> 2, "max_stack": 8, "locals": 0, "flags": 0}
        else:
            header = cursor.record("fat_method_header")
        self.max_stack = header["max_stack"]
        self.locals = header["locals"]
        self.code = cursor.take(header["code_size"])
        if header["flags"] & MORE_SECTIONS:
            cursor.position = align(cursor.position, 4)
            count = (cursor.record("clauses_header")["kind_and_size"] >> 8) // size_of("clause")
            self.clauses = [cursor.record("clause") for _ in range(count)]


@final
class Image:
    """In `rows`, a cell that points at a row holds its token, as it did for the writer."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        cli = unpack("cli_header", data, file_offset(bodies_rva()) - size_of("cli_header"))
        self.entry_point: int = cli["entry_point"]
        self.streams = _read_streams(data, file_offset(cli["metadata_rva"]))
        self.rows = _read_tables(Cursor(self.streams["#~"]))

    def row(self, token: int) -> list[int]:
        return self.rows[token >> 24][(token & tables.ROW_MASK) - 1]

    def owned(self, token: int, column: int, table: int) -> range:
        """The run of another table's tokens that starts where this row points, and ends where the next one does."""
        is_last = token & tables.ROW_MASK == len(self.rows[token >> 24])
        end = (table << 24) + len(self.rows[table]) + 1 if is_last else self.row(token + 1)[column]
        return range(self.row(token)[column], end)

    def string(self, offset: int) -> str:
        heap = self.streams["#Strings"]
        return heap[offset : heap.index(b"\0", offset)].decode()

    def blob(self, offset: int, heap: str = "#Blob") -> bytes:
        return SignatureReader(self.streams[heap], offset, lambda index, is_value_type: "").blob()

    def user_string(self, token: int) -> str:
        return self.blob(token & tables.ROW_MASK, "#US")[:-1].decode("utf-16-le")


def _read_streams(data: bytes, root: int) -> dict[str, bytes]:
    cursor = Cursor(data, root)
    streams = {}
    for _ in range(cursor.record("metadata_root")["streams"]):
        header = cursor.record("stream_header")
        name = cursor.take(align(data.index(b"\0", cursor.position) + 1 - cursor.position, 4))
        start = root + header["offset"]
        streams[name.rstrip(b"\0").decode()] = data[start : start + header["size"]]
    return streams


def _read_tables(cursor: Cursor) -> list[list[list[int]]]:
    header = cursor.record("tables_header")
    numbers = range(tables.TABLE_COUNT)
    counts = [cursor.record("row_count")["rows"] if header["present"] >> number & 1 else 0 for number in numbers]
    return [_read_rows(cursor, number, counts, header["wide_heaps"]) if counts[number] else [] for number in numbers]


def _read_rows(cursor: Cursor, number: int, counts: list[int], wide_heaps: int) -> list[list[int]]:
    layout = struct.Struct("<" + tables.row_format(number, counts, wide_heaps))
    rows: list[list[int]] = [list(row) for row in layout.iter_unpack(cursor.take(layout.size * counts[number]))]
    for position, column in enumerate(formats().tables[number][0]):
        targets = formats().indexes.get(column)
        if targets is not None:
            bits = tables.tag_bits(targets)
            for row in rows:
                if index := row[position]:
                    row[position] = targets[index & ((1 << bits) - 1)] << 24 | index >> bits
    return rows
