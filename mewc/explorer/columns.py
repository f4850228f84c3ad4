"""The explorer's columns. A new stage needs a line in `COLUMNS`, and a function that gives each function's lines."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from mewc.cil.listing import list_assembly
from mewc.closed import nodes as closed
from mewc.closed.closing import close
from mewc.closed.layouts import NeedsDotnet
from mewc.closed.printer import function_lines
from mewc.diagnostics.model import Diagnostics
from mewc.diagnostics.source import NO_SPAN, span_file_id
from mewc.driver.compilation import Compilation
from mewc.driver.options import TARGETS
from mewc.lir import model as lir
from mewc.lir.printer import method_lines, methods_with_lambdas
from mewc.lir.stack import stacks_after
from mewc.mir.remarks import remarks_on
from mewc.symbols.model import FunctionSymbol
from mewc.syntax.nodes import Node
from mewc.syntax.printer import outline
from mewc.syntax.tasks import BuildDeclaration
from mewc.syntax.tree import SyntaxTree

Lines = list[tuple[str, int]]  # Each with its span.
Listings = dict[FunctionSymbol, Lines]

_DEEPEST_STACK = 8
_REMARK_WIDTH = 38  # in characters


class Absent(Exception):
    """Says why a column is empty for the whole program."""


class Stages:
    """A checked program, and what more than one column needs of it."""

    def __init__(self, compilation: Compilation, functions: list[FunctionSymbol], hir: Listings) -> None:
        self.compilation = compilation
        self.functions = functions
        self.hir = hir
        self.lir = compilation.lower()

    @cached_property
    def methods(self) -> dict[FunctionSymbol, list[lir.Method]]:
        """Each function's own, and those of its lambdas."""
        return {symbol: list(dict.fromkeys(methods_with_lambdas(self.lir, [symbol]))) for symbol in self.functions}

    def by_function(self, sections: list[tuple[FunctionSymbol | None, Lines]]) -> Listings:
        """Puts together what a back end has made of each function, of its instances and of its lambdas."""
        grouped: dict[FunctionSymbol | None, list[Lines]] = {}
        for symbol, lines in sections:
            grouped.setdefault(symbol, []).append(lines)
        return {
            symbol: _joined([lines for method in methods for lines in grouped.get(method.symbol, [])])
            for symbol, methods in self.methods.items()
        }

    @cached_property
    def closed(self) -> closed.Program:
        """A program for .NET alone is still explored."""
        shared, self.lir.diagnostics = self.lir.diagnostics, Diagnostics()
        try:
            program = close(self.lir, self.compilation.library)
        except NeedsDotnet as error:
            raise Absent(f"The program uses {error}, which belongs to .NET.") from None
        finally:
            refusals, self.lir.diagnostics = self.lir.diagnostics.items, shared
        if refusals:
            raise Absent(f"{refusals[0].title}.")
        return program


def _joined(listings: list[Lines]) -> Lines:
    return [line for lines in listings if lines for line in (*lines, ("", NO_SPAN))][:-1]


def written(compilation: Compilation, symbol: FunctionSymbol) -> list[Node]:
    """A function's declaration, or for the entry the top-level statements or the tasks. In the order of their spans."""
    syntax = compilation.world.origin(symbol).syntax
    if not isinstance(syntax, SyntaxTree):
        return [syntax] if syntax else []
    declarations = [node for tree in compilation.unit.trees for node in tree.declarations]
    tasks = [node for node in declarations if isinstance(node, BuildDeclaration)]
    return sorted([*syntax.statements, *tasks], key=lambda node: node.span)


def _ast(stages: Stages) -> Listings:
    files = stages.compilation.world.files
    return {
        symbol: [
            line
            for node in written(stages.compilation, symbol)
            for line in outline(files[span_file_id(node.span)].tree, node)
        ]
        for symbol in stages.functions
    }


def _remarks(stages: Stages) -> Listings:
    return {
        symbol: [
            (line, span)
            for span, text in remarks_on(stages.compilation.mir, symbol)
            for line in textwrap.wrap(text, _REMARK_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        ]
        for symbol in stages.functions
    }


def _lir(stages: Stages) -> Listings:
    return {
        symbol: _joined([_with_stacks(stages.lir, method) for method in methods])
        for symbol, methods in stages.methods.items()
    }


def _with_stacks(program: lir.Program, method: lir.Method) -> Lines:
    """A line feed goes before each type that an instruction leaves on the stack."""
    lines = method_lines(method)
    stacks = [
        "\n…" * (len(types) > _DEEPEST_STACK) + "".join(f"\n{type}" for type in types[-_DEEPEST_STACK:])
        for types in stacks_after(program, method)
    ]
    stacks = [""] * (len(lines) - len(stacks)) + stacks
    return [(text + stack, span) for (text, span), stack in zip(lines, stacks, strict=True)]


def _il(stages: Stages) -> Listings:
    assemblies = [list_assembly(stages.lir, library) for library in stages.compilation.libraries]
    return stages.by_function([(section.symbol, section.lines) for sections in assemblies for section in sections])


def _closed(stages: Stages) -> Listings:
    return stages.by_function([(function.symbol, function_lines(function)) for function in stages.closed.functions])


def _printed(target: str) -> Callable[[Stages], Listings]:
    def listings(stages: Stages) -> Listings:
        refusals = Diagnostics()
        functions = TARGETS[target].back_end().listing(stages.closed, refusals).functions
        if refusals.items:
            raise Absent(f"{refusals.items[0].title}.")
        return stages.by_function(
            [(symbol, [line for line in lines if not line[0].startswith("#line")]) for symbol, lines in functions]
        )

    return listings


@dataclass(frozen=True)
class Column:
    """`rows` is what one of its rows is: `syntax`, `prose`, a `statement` or an `instruction`.

    A page opens with as many columns as fit at their `width` in pixels, the lowest `rank` first.
    """

    title: str
    subtitle: str
    rows: str
    width: int
    rank: int
    listings: Callable[[Stages], Listings] | None
    if_empty: str = "This function is unused, or inlined everywhere."


COLUMNS = [
    Column("Source", "", "syntax", 330, 0, None),
    Column("AST", "as written", "syntax", 240, 7, _ast, "This function has no text of its own."),
    Column("HIR", "bound and typed", "syntax", 300, 6, lambda stages: stages.hir),
    Column("MIR", "", "statement", 350, 2, None),
    Column("Remarks", "by the optimiser", "prose", 330, 4, _remarks, "There is nothing to remark on."),
    Column("LIR", "with the stack after each step", "instruction", 290, 3, _lir),
    Column("IL", "read back from the assembly", "instruction", 270, 1, _il),
    Column("Closed", "without type parameters", "statement", 350, 8, _closed),
    Column("C", "for the native target", "statement", 330, 5, _printed("native")),
    Column("x86-64", "for the x64 target", "instruction", 330, 9, _printed("x64")),
    Column("LLVM", "before it is optimised", "instruction", 420, 10, _printed("llvm")),
    Column("Wasm", "as WebAssembly text", "instruction", 330, 11, _printed("wasm")),
]
