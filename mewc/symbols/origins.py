"""Where code came from, and the comments that say so in the dumps of MIR, LIR and IL."""

from __future__ import annotations

import os
from typing import Final, final

from mewc.diagnostics.source import NO_SPAN, SourceMap, span_file_id, span_start
from mewc.symbols.model import FunctionSymbol

_SOURCE_WIDTH: Final = 100


@final
class Origin:
    """Where inlined code came from: a function, and the call of it, which may itself have been inlined."""

    def __init__(self, function: FunctionSymbol, call: int, outer: Origin | None) -> None:
        self.function = function
        self.call = call  # A span.
        self.outer = outer


def source_line(sources: SourceMap, span: int, home: int) -> str:
    """`7 | total += n;` for the line on which a span starts, with its file's name unless that is the file of `home`."""
    file = sources.file_of(span)
    line = file.line_of(span_start(span))
    name = "" if home == NO_SPAN or span_file_id(span) == span_file_id(home) else f"{os.path.basename(file.path)}:"
    start = file.line_starts()[line - 1]
    text = file.text[start : start + 2 * _SOURCE_WIDTH].split("\n")[0].strip()
    return f"{name}{line} | {text if len(text) <= _SOURCE_WIDTH else text[: _SOURCE_WIDTH - 1] + '…'}"


def _describe(origin: Origin, sources: SourceMap) -> str:
    """`inlined from g, in f, at line 7`, where line 7 calls `f` and `f` calls `g`."""
    names = [origin.function.full_name()]
    while origin.outer is not None:
        origin = origin.outer
        names.append(origin.function.full_name())
    if origin.call == NO_SPAN:
        return f"inlined from {', in '.join(names)}"
    line = sources.file_of(origin.call).line_of(span_start(origin.call))
    return f"inlined from {', in '.join(names)}, at line {line}"


@final
class SourceComments:
    """Follows one function's statements, and comments on each that starts another line or other inlined code."""

    def __init__(self, sources: SourceMap, function: FunctionSymbol, home: int) -> None:
        self.sources = sources
        self.function = function
        self.home = home
        self._source = ""
        self._origin = ""

    def before(self, span: int, inlined: Origin | None) -> list[tuple[str, int]]:
        if span == NO_SPAN:
            return []
        source = source_line(self.sources, span, self.home)
        origin = "" if inlined is None else _describe(inlined, self.sources)
        comments = [] if source == self._source else [source]
        if origin != self._origin and (origin or source == self._source):
            comments.append(origin or "back in " + self.function.full_name())
        self._source, self._origin = source, origin
        return [(f"    // {comment}", NO_SPAN) for comment in comments]
