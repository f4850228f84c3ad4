"""Reads, decodes and parses source files."""

from __future__ import annotations

import os

from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import MAX_FILE_LENGTH, SourceFile, SourceMap
from mewc.driver import codes
from mewc.syntax.parser import parse
from mewc.syntax.tree import SyntaxTree

BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Files:
    """Parsed files. One that is kept between compilations parses again only what changed."""

    def __init__(self) -> None:
        self.sources = SourceMap()
        self.overlays: dict[str, str] = {}  # Unsaved text by real path, which is read in place of the file.
        self._trees: dict[str, tuple[SyntaxTree, bool]] = {}

    def tree(self, path: str, copy: str = "") -> SyntaxTree:
        """A file that two libraries load is a separate `copy` in each."""
        key = f"{path}\0{copy}" if copy else path
        data = self._data(path)
        known = self._trees.get(key)
        if known is None or known[0].file.data != data:
            file, problem = self._decode(key, data)
            file.path = path
            tree = SyntaxTree(file) if problem else parse(file)
            if problem:
                tree.diagnostics.append(problem)
                tree.is_damaged = True
            known = self._trees[key] = tree, tree.is_damaged
        tree, tree.is_damaged = known  # Loading marks a tree whose directives lead nowhere.
        return tree

    def read(self, path: str) -> tuple[SourceFile, Diagnostic | None]:
        """A file's text, and what keeps it from being source if anything does."""
        return self._decode(path, self._data(path))

    def _data(self, path: str) -> bytes | None:
        if path in self.overlays:
            return self.overlays[path].encode(errors="replace")
        with open(path, "rb", buffering=0) as file:
            return file.read() if os.fstat(file.fileno()).st_size <= MAX_FILE_LENGTH else None

    def _decode(self, key: str, data: bytes | None) -> tuple[SourceFile, Diagnostic | None]:
        code, hint, text, offset = codes.NOT_UTF8, "Save the file as UTF-8.", "", 0
        if data is None:
            code, hint = codes.FILE_TOO_LARGE, "Split it, and add the parts with `#load`."
            title = f"This file is larger than the limit of {(MAX_FILE_LENGTH + 1) >> 20} MB"
        elif data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data[:2]:
            title = "This file is not UTF-8: it looks like UTF-16"
        elif b"\n" not in data and b"\r" in data.rstrip():  # Its first `//` would hide all the rest.
            code, hint = codes.CARRIAGE_RETURNS, "Save the file with LF or CRLF line endings."
            title = "The lines of this file end in a carriage return alone"
        else:
            body = data.removeprefix(BYTE_ORDER_MARK)
            try:
                return self.sources.add(key, body.decode(), data), None
            except UnicodeDecodeError as error:
                text, offset = body.decode(errors="replace"), len(body[: error.start].decode())
                title = f"This file is not UTF-8: the byte 0x{body[error.start]:02X} is from another encoding"
        file = self.sources.add(key, text, data or b"")
        return file, Diagnostic(code, True, file.span(offset, min(offset + 1, len(text))), title, hint)
