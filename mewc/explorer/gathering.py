"""Gathers what each stage says about each function, as the data that the page reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from mewc.diagnostics.rendering import shown_path
from mewc.driver.compilation import Compilation
from mewc.driver.session import Session
from mewc.explorer import changes, flow
from mewc.explorer.columns import COLUMNS, Absent, Column, Lines, Listings, Stages, written
from mewc.explorer.tables import Tables
from mewc.explorer.tracing import Trace
from mewc.hir import nodes as hir
from mewc.hir import printer as hir_printer
from mewc.mir import nodes as mir
from mewc.mir import printer as mir_printer
from mewc.symbols.model import FunctionSymbol

Json = dict[str, Any]


def gather(session: Session) -> Json:
    compilation = session.declare()
    gatherer = _Gatherer(compilation)
    compilation.mir.on_hir = gatherer.keep_hir
    compilation.mir.on_pass = gatherer.keep_pass
    compilation.mir.remarks = {}
    session.check(compilation)
    data = gatherer.finish()
    session.stop_on_errors()
    return data


class _Gatherer:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self.trees = [tree for unit in reversed(compilation.project.units) for tree in unit.trees]
        self.tables = Tables(self.trees)
        self.functions: dict[FunctionSymbol, Json] = {
            symbol: {"library": library.name, "passes": [], "listings": {}}
            for library in reversed(compilation.libraries)
            for symbol in compilation.functions(library)
        }
        self.hir: Listings = {}
        self.latest_mir: dict[FunctionSymbol, tuple[Lines, Trace]] = {}

    def keep_hir(self, function: hir.Function) -> None:
        if function.symbol in self.functions and not self.compilation.has_errors:
            self.hir[function.symbol] = hir_printer.function_lines(function)

    def keep_pass(self, name: str, function: mir.Function) -> None:
        symbol = function.symbol
        if symbol not in self.functions:
            return
        lines = mir_printer.function_lines(function)
        before = self.latest_mir[symbol][0] if symbol in self.latest_mir else []
        step: Json = {"name": name}
        if lines != before:
            trace = Trace(function, [node.span for node in written(self.compilation, symbol)])
            self.latest_mir[symbol] = lines, trace
            step["rows"] = self.tables.listing(lines, trace.of_mir(lines))
            step["graphs"] = flow.graphs(function, lines)
            step["edits"] = changes.edits(before, lines) if before else []
        self.functions[symbol]["passes"].append(step)

    def finish(self) -> Json:
        compilation = self.compilation
        for symbol in self.functions:
            compilation.mir.body(symbol)
        stages = Stages(compilation, list(self.functions), self.hir)
        columns = [self._column(column, stages) for column in COLUMNS]
        for symbol, name in self._names().items():
            self.functions[symbol]["name"] = name
        files = [
            {
                "name": self._path(tree.file.path),
                "text": tree.file.text,
                "linesBefore": self.tables.lines_before[tree.file.id],
            }
            for tree in self.trees
        ]
        entry = compilation.library.entry
        return {
            "name": files[0]["name"] if compilation.unit.name == "main" else compilation.unit.name,
            "isDebug": compilation.options.debug,
            "files": files,
            "columns": columns,
            "functions": list(self.functions.values()),
            "first": 0 if entry is None else list(self.functions).index(entry),
            "texts": list(self.tables.texts),
            "places": list(self.tables.places),
            "spans": self.tables.spans,
        }

    def _column(self, column: Column, stages: Stages) -> Json:
        id, note = column.title.lower(), column.if_empty
        try:
            listings = column.listings(stages) if column.listings else {}
        except Absent as reason:
            listings, note = {}, str(reason)
        is_code = column.rows in ("statement", "instruction")
        for symbol, lines in listings.items():
            trace = self.latest_mir[symbol][1]
            related = trace.of_later_stage(lines, column.rows == "statement") if is_code else None
            self.functions[symbol]["listings"][id] = self.tables.listing(lines, related)
        shown = {name: getattr(column, name) for name in ("title", "subtitle", "rows", "width", "rank")}
        return {"id": id, "note": note, **shown}

    def _path(self, path: str) -> str:
        return shown_path(path, self.compilation.unit.folder)

    def _names(self) -> dict[FunctionSymbol, str]:
        """Each as short as it can be and still tell the function from every other."""
        sources = self.compilation.sources
        details: list[Callable[[FunctionSymbol], str]] = [
            lambda symbol: f"({', '.join(str(parameter.type) for parameter in symbol.parameters)})",
            lambda symbol: f" -> {symbol.result}",
            lambda symbol: f" in {self._path(sources.file_of(symbol.span).path)}",
            lambda symbol: f" of {symbol.library.name}",
        ]
        names = {symbol: symbol.full_name() for symbol in self.functions}
        for detail in details:
            counts = Counter(names.values())
            longer = {symbol: name + detail(symbol) for symbol, name in names.items() if counts[name] > 1}
            variants = Counter(name for name, _ in {(names[symbol], text) for symbol, text in longer.items()})
            names |= {symbol: text for symbol, text in longer.items() if variants[names[symbol]] > 1}
        return names
