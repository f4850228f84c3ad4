"""A parsed file."""

from __future__ import annotations

from enum import Enum
from typing import final

from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import SourceFile, span_end, span_start
from mewc.syntax.declarations import Declaration, NamespaceName
from mewc.syntax.nodes import Node, Statement, present


@final
class DirectiveKind(Enum):
    LOAD = "load"
    NAME = "name"
    REFERENCE = "reference"
    VERSION = "version"


@final
class Directive(Node):
    def __init__(self, span: int, kind: DirectiveKind, value: str, value_span: int) -> None:
        self.span = span
        self.kind = kind
        self.value = value
        self.value_span = value_span


@final
class SyntaxTree(Node):
    """`is_damaged` says that top-level declarations or statements may have been lost."""

    def __init__(self, file: SourceFile) -> None:
        self.span = file.span(0, len(file.text))
        self.file = file
        self.directives: list[Directive] = []
        self.namespace: NamespaceName | None = None
        self.uses: list[NamespaceName] = []
        self.declarations: list[Declaration] = []
        self.statements: list[Statement] = []
        self.diagnostics: list[Diagnostic] = []
        self.is_damaged = False
        self.has_await = False
        self.has_try = False  # The word stands in it, so it may catch a failure.
        self.garbled: list[tuple[int, int]] = []
        self.guesses: list[int] = []  # Where on the garbled lines the guessing began.

    def children(self) -> list[Node]:
        nodes = present([*self.directives, self.namespace, *self.uses, *self.declarations, *self.statements])
        return sorted(nodes, key=lambda node: node.span)

    def is_garbled(self, span: int) -> bool:
        """Whether a span starts on a line that recovery had to guess at, where further errors would mislead."""
        offset = span_start(span)
        return any(start <= offset <= end for start, end in self.garbled)

    def is_guessed(self, span: int) -> bool:
        """Whether a span is garbled, unless it was over before the guessing began."""
        offset = span_start(span)
        for start, end in self.garbled:
            if start <= offset <= end:
                if min([guess for guess in self.guesses if start <= guess <= end] or [start]) <= span_end(span):
                    return True
        return False

    def path_to(self, offset: int) -> list[Node]:
        """The nodes that hold or touch an offset, outermost first. Of two that meet there, the later written one."""
        path: list[Node] = [self]
        while around := [child for child in path[-1].children() if child.start <= offset <= child.end]:
            written = [child for child in around if child.start < child.end]
            path.append(written[-1] if written else around[0])
        return path
