"""What a printer of the closed program gives to `mew emit` and the explorer."""

from __future__ import annotations

from typing import final

from mewc.diagnostics.source import NO_SPAN
from mewc.symbols.model import FunctionSymbol


@final
class Listing:
    """Each line comes with the span that it was made for."""

    def __init__(self) -> None:
        self.lines: list[tuple[str, int]] = []  # All of the text.
        self.functions: list[tuple[FunctionSymbol, list[tuple[str, int]]]] = []  # Those that have a source.

    def add(self, texts: list[str]) -> None:
        self.lines.extend([(text, NO_SPAN) for text in texts])

    def add_function(self, symbol: FunctionSymbol | None, lines: list[tuple[str, int]]) -> None:
        """After an empty line."""
        self.lines.extend([("", NO_SPAN), *lines])
        if symbol is not None:
            self.functions.append((symbol, lines))

    def text(self) -> str:
        return "".join([line[0] + "\n" for line in self.lines])
