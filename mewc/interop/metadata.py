"""An assembly's tables and heaps, as dnfile locates them (ECMA-335 II.22)."""

from __future__ import annotations

import os
import struct
from importlib import import_module
from typing import Any, Final, final

from mewc.errors import MewError
from mewc.interop.signatures import SignatureReader

_CLI_DIRECTORY: Final = 14


@final
class Metadata:
    def __init__(self, path: str) -> None:
        import_module("logging").getLogger("dnfile").setLevel("CRITICAL")
        try:
            self._image: Any = import_module("dnfile").dnPE(path, fast_load=True, clr_lazy_load=True)
            self._image.parse_data_directories(directories=[_CLI_DIRECTORY])
            net = self._image.net
            self._strings: bytes = self._image.get_data(net.strings.rva, net.strings.sizeof())
            self._blobs: bytes = self._image.get_data(net.blobs.rva, net.blobs.sizeof())
        except OSError:
            raise
        except Exception:  # dnfile and pefile have no one error for a file of another kind.
            raise MewError(f"{path} is not a .NET assembly") from None
        if any([each.PointerToRawData + each.SizeOfRawData > os.path.getsize(path) for each in self._image.sections]):
            raise MewError(f"{path} is cut short")
        self._tables: dict[str, list[tuple[int, ...]]] = {}
        self._names: dict[int, str] = {}
        self.enclosing = {row[0]: row[1] for row in self.rows("NestedClass")}

    def rows(self, name: str) -> list[tuple[int, ...]]:
        """dnfile works out the columns; unpacking them in bulk is thirty times as fast as its row objects."""
        rows = self._tables.get(name)
        if rows is None:
            table = getattr(self._image.net.mdtables, name)
            rows = self._tables[name] = []
            if table is not None and table.num_rows:
                data = self._image.get_data(table.rva, table.num_rows * table.row_size)
                rows.extend(struct.iter_unpack(table.rows[0].struct.__format_str__, data))
        return rows

    def owned(self, table: str, index: int, column: int, owned: str) -> range:
        """A row owns the run of rows from its own list column up to the next row's."""
        rows = self.rows(table)
        end = rows[index + 1][column] - 1 if index + 1 < len(rows) else len(self.rows(owned))
        return range(rows[index][column] - 1, end)

    def string(self, offset: int) -> str:
        return self._strings[offset : self._strings.index(0, offset)].decode()

    def blob(self, offset: int) -> bytes:
        return SignatureReader(self._blobs, offset, self.type_name).blob()

    def reader(self, offset: int) -> SignatureReader:
        reader = SignatureReader(self._blobs, offset, self.type_name)
        reader.number()
        return reader

    def type(self, coded: int) -> Any:
        """For a TypeDefOrRef index."""
        if coded & 3 == 2:
            return self.reader(self.rows("TypeSpec")[(coded >> 2) - 1][0]).type()
        return self.type_name(coded, False)

    def type_name(self, coded: int, is_value_type: bool) -> str:
        """As in ``System.Collections.Generic.List`1/Enumerator``. There is a dot even with no namespace before it."""
        name = self._names.get(coded)
        if name is None:
            index, is_reference = coded >> 2, coded & 3 == 1
            if index == 0 or coded & 3 == 2:
                return ""
            row = self.rows("TypeRef" if is_reference else "TypeDef")[index - 1]
            if is_reference:
                outer = row[0] - 2 if row[0] & 3 == 3 else 0
            else:
                outer = self.enclosing.get(index, 0) << 2
            self._names[coded] = ""  # In a damaged file, a type may be nested in itself.
            prefix = self.type_name(outer, False) + "/" if outer else self.string(row[2]) + "."
            name = self._names[coded] = prefix + self.string(row[1])
        return name
