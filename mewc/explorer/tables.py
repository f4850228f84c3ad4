"""Texts and places, each stored once, so that a listing is a flat list of two numbers for each row.

Lines are numbered through all the files, from 1.
"""

from __future__ import annotations

import re
from itertools import accumulate

from mewc.diagnostics.source import NO_SPAN, span_end, span_file_id, span_start
from mewc.explorer.columns import Lines
from mewc.explorer.tracing import Related
from mewc.syntax.expressions import Binary, Call, MemberAccess
from mewc.syntax.nodes import Node
from mewc.syntax.tree import SyntaxTree

_PADDING = re.compile(r'(?<=\S) {3,}(?=(?://|;) [^"]*$)')  # Columns are too narrow for aligned comments.


class Tables:
    def __init__(self, trees: list[SyntaxTree]) -> None:
        counts = [len(tree.file.line_starts()) for tree in trees]
        self.lines_before = dict(zip([tree.file.id for tree in trees], accumulate(counts, initial=0), strict=False))
        self.texts: dict[str, int] = {}
        self.places: dict[tuple[int, ...], int] = {}  # Indexes of spans: a row's own, and then related ones.
        self.spans: list[list[int]] = []  # The line and column of both ends, and the line that it counts as.
        self._span_numbers: dict[int, int] = {}
        self._files = {tree.file.id: tree.file for tree in trees}
        self._operators = _operators(trees)

    def listing(self, lines: Lines, related: list[Related] | None = None) -> list[int]:
        """What was inlined from the standard library belongs to the user's code just before it."""
        rows: list[int] = []
        latest = -1
        for (text, span), others in zip(lines, related or [()] * len(lines), strict=True):
            if span_file_id(span) in self._files:
                latest = self._place(span, others)
            text = _PADDING.sub("  ", text) if "//" in text or "; " in text else text
            rows += self.texts.setdefault(text, len(self.texts)), -1 if span == NO_SPAN else latest
        return rows

    def _place(self, span: int, related: Related) -> int:
        """One span for each line is enough."""
        by_line: dict[int, int] = {}
        for each in (span, *related):
            if span_file_id(each) in self._files:
                number = self._span(each)
                by_line.setdefault(self.spans[number][4], number)
        return self.places.setdefault(tuple(by_line.values()), len(self.places))

    def _span(self, span: int) -> int:
        if span not in self._span_numbers:
            self._span_numbers[span] = len(self.spans)
            file = self._files[span_file_id(span)]
            offsets = span_start(span), span_end(span), span_start(self._operators.get(span, span))
            (line, column), (end_line, end_column), (home, _) = map(file.position, offsets)
            before = self.lines_before[file.id]
            self.spans.append([before + line, column, before + end_line, end_column, before + home])
        return self._span_numbers[span]


def _operators(trees: list[SyntaxTree]) -> dict[int, int]:
    """Every link of a chain starts where the chain does, so it counts as the line of its name or its operator."""
    found = {}
    pending: list[Node] = [*trees]
    while pending:
        node = pending.pop()
        pending += node.children()
        named = node.callee if isinstance(node, Call) else node
        if isinstance(named, MemberAccess):
            found[node.span] = named.name_span
        elif isinstance(node, Binary):
            found[node.span] = node.operator_span
    return found
