"""The program's functions and data, and what it uses of the runtime."""

from __future__ import annotations

from typing import final

from mewc.closed import nodes as closed
from mewc.closed.layouts import WORD, Layout
from mewc.flat.nodes import I64, Constant, Program, Symbol, Value
from mewc.flat.pieces import Cuts, number
from mewc.symbols.host import ForeignFunction


@final
class Symbols:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.cuts = Cuts()
        self._functions: dict[closed.Function, Symbol] = {}
        self._externals: dict[str, Symbol] = {}
        self._texts: dict[str, Symbol] = {}
        self._shared: dict[Layout, Symbol] = {}
        self._foreign: dict[ForeignFunction, Symbol] = {}

    def function(self, function: closed.Function) -> Symbol:
        symbol = self._functions.get(function)
        if symbol is None:
            symbol = self._functions[function] = Symbol("fn_" + function.name, False)
        return symbol

    def external(self, name: str) -> Symbol:
        symbol = self._externals.get(name)
        if symbol is None:
            symbol = self._externals[name] = Symbol(name, True)
            self.program.externals.append(symbol)
        return symbol

    def text(self, text: str) -> Symbol:
        """With a NUL after it."""
        symbol = self._texts.get(text)
        if symbol is None:
            symbol = self._texts[text] = self._data("text", text.encode("utf-8", "surrogateescape") + b"\0")
            symbol.is_text = True
        return symbol

    def constant(self, node: closed.Constant) -> list[Value]:
        """Of a layout that is not large."""
        value, kinds = node.value, self.cuts.of(node.layout).kinds
        if value is None:
            return [Constant(kind, 0) for kind in kinds]
        if isinstance(value, str):
            text = self.text(value)
            return [text, Constant(I64, len(text.data) - 1)]
        return [number(kinds[0], value)]

    def shared(self, value: closed.New) -> Symbol:
        symbol = self._shared.get(value.layout)
        if symbol is None:
            symbol = self._shared[value.layout] = self._filled("shared", [value], value.layout.inside().size)
        return symbol

    def table(self, values: list[closed.Expression]) -> Symbol:
        return self._filled("table", values, values[0].layout.size)

    def foreign(self, function: ForeignFunction) -> Symbol:
        """A `mew_foreign`."""
        symbol = self._foreign.get(function)
        if symbol is None:
            symbol = self._foreign[function] = self._data("foreign", bytes(3 * WORD))
            symbol.pointers = [(0, self.text(function.library)), (WORD, self.text(function.symbol))]
            symbol.is_writable = True
        return symbol

    def _data(self, stem: str, data: bytes) -> Symbol:
        symbol = Symbol(f"{stem}_{len(self.program.data)}", False)
        symbol.data = data
        self.program.data.append(symbol)
        return symbol

    def _filled(self, stem: str, values: list[closed.Expression], size: int) -> Symbol:
        symbol, data = self._data(stem, b""), bytearray(size * len(values))
        for index, value in enumerate(values):
            self._write(value, symbol, data, index * size)
        symbol.data = bytes(data)
        return symbol

    def _write(self, node: closed.Expression, symbol: Symbol, data: bytearray, offset: int) -> None:
        if not isinstance(node, closed.Constant):
            for field, operand in zip(node.layout.inside().fields, node.operands, strict=True):
                self._write(operand, symbol, data, offset + field.offset)
        elif node.value is not None:
            for piece, word in zip(self.cuts.of(node.layout).pieces, self.constant(node), strict=True):
                start = offset + piece.offset
                if isinstance(word, Symbol):
                    symbol.pointers.append((start, word))
                elif isinstance(word, Constant):
                    data[start : start + piece.size] = word.bits.to_bytes(WORD, "little", signed=True)[: piece.size]
