"""Source files and spans.

A span is one int holding a file's id, a start offset and a length, so every node of every stage can carry its origin
without an allocation. Offsets count code points of `SourceFile.text`.
"""

from __future__ import annotations

import os
from bisect import bisect_right
from typing import Final, final

from mypy_extensions import i64

NO_SPAN: Final = 0  # Made by the compiler; no file has id 0.
MAX_FILE_LENGTH: Final = (1 << 27) - 1
_MAX_LENGTH: Final = (1 << 21) - 1


def span_file_id(span: int) -> int:
    return span >> 48


def span_start(span: int) -> int:
    return (span >> 21) & MAX_FILE_LENGTH


def span_end(span: int) -> int:
    return span_start(span) + (span & _MAX_LENGTH)


def make_span(file_id: int, start: i64, end: i64) -> int:
    """A span longer than two million characters keeps its start and is cut short."""
    length = end - start
    return file_id << 48 | int(start << 21 | (length if length < _MAX_LENGTH else _MAX_LENGTH))


def starts_within(span: int, outer: int) -> bool:
    return span_file_id(span) == span_file_id(outer) and span_start(outer) <= span_start(span) < span_end(outer)


def join_spans(first: int, last: int) -> int:
    return make_span(span_file_id(first), span_start(first), span_end(last))


@final
class SourceFile:
    """`text` keeps the file's line endings and lacks its byte-order mark; `data` is the bytes as saved."""

    def __init__(self, id: int, path: str, text: str, data: bytes) -> None:
        self.id = id
        self.path = path
        self.text = text
        self.data = data
        self._line_starts: list[int] = []

    def span(self, start: i64, end: i64) -> int:
        return make_span(self.id, start, end)

    def line_starts(self) -> list[int]:
        if not self._line_starts:
            offset = 0
            for line in self.text.split("\n"):
                self._line_starts.append(offset)
                offset += len(line) + 1
        return self._line_starts

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        starts = self.line_starts()
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts(), offset)

    def line_text(self, line: int) -> str:
        starts = self.line_starts()
        end = starts[line] if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end].rstrip("\r\n")


@final
class SourceMap:
    """The files that spans refer to. Adding a path again replaces its text and keeps its id."""

    def __init__(self) -> None:
        self.files: dict[int, SourceFile] = {}
        self._ids: dict[str, int] = {}

    def add(self, path: str, text: str, data: bytes = b"") -> SourceFile:
        id = self._ids.setdefault(path, len(self._ids) + 1)
        file = self.files[id] = SourceFile(id, path, text, data)
        return file

    def place_of(self, span: int) -> str:
        """As a failure names it: `main.mew:12`."""
        file = self.file_of(span)
        return f"{os.path.basename(file.path)}:{file.line_of(span_start(span))}"

    def file_of(self, span: int) -> SourceFile:
        return self.files[span_file_id(span)]
