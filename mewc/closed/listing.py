"""What a printer of the closed program gives to `mew emit` and the explorer."""

from __future__ import annotations

from typing import final

from mewc.symbols.model import FunctionSymbol


@final
class Listing:
    """Each line comes with the span that it was made for."""

    def __init__(self) -> None:
        self.lines: list[tuple[str, int]] = []  # All of the text.
        self.functions: list[tuple[FunctionSymbol, list[tuple[str, int]]]] = []  # Those that have a source.

    def text(self) -> str:
        return "".join([line[0] + "\n" for line in self.lines])
