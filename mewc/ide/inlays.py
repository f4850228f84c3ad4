"""The types that an editor shows after the variables that were declared without one."""

from __future__ import annotations

import re

from mewc.diagnostics.source import span_end, span_start
from mewc.ide.analysis import Analysis
from mewc.symbols.model import Variable
from mewc.syntax.tree import SyntaxTree

_ANNOTATION = re.compile(r"\s*:")


def inferred_types(analysis: Analysis, tree: SyntaxTree, start: int, end: int) -> list[tuple[int, str]]:
    """The offset after each name between two offsets, and its type, unless the source says it."""
    text = tree.file.text
    found = []
    for span, symbol in analysis.names_in(tree).items():
        after = span_end(span)
        if isinstance(symbol, Variable) and span == symbol.span and start <= after <= end and not symbol.type.has_error:
            if text[span_start(span) : after] == symbol.name != "_" and not _ANNOTATION.match(text, after):
                if not _is_spelled_out(text[after : after + 200], str(symbol.type)):
                    found.append((after, str(symbol.type)))
    return sorted(found)


def _is_spelled_out(following: str, type: str) -> bool:
    """As in `= new Tank {` and `= List<i32>::new(`."""
    value = following.lstrip().removeprefix("=").lstrip()
    return value.startswith((f"new {type} ", f"new {type}{{", f"{type}::"))
