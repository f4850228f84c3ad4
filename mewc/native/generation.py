"""Prints a closed program as one C file."""

from __future__ import annotations

from typing import Final

from mewc.closed.listing import Listing
from mewc.closed.nodes import Program
from mewc.diagnostics.source import NO_SPAN, SourceMap, span_start
from mewc.native.calling import define_invokers
from mewc.native.declarations import Declarations
from mewc.native.literals import quoted
from mewc.native.statements import FunctionPrinter

OPENING: Final = [
    "/* Made by mewc. Mew's integers wrap and its floats never fuse: compile with -fwrapv -ffp-contract=off. */",
    '#include "program.h"',
]


def print_c(program: Program) -> Listing:
    source, declarations = Listing(), Declarations(program)
    prototypes: list[str] = []
    made: list[str] = []  # They come before any `#line`, since they have no line in the source.
    for function in program.functions:
        printer = FunctionPrinter(declarations, function)
        lines = printer.print()
        prototypes.extend(printer.prototypes)
        if function.symbol is None:
            made.extend([*[text for text, _ in lines], ""])
        else:
            source.functions.append(
                (function.symbol, _with_line_marks(program.sources, lines) if program.is_debug else lines)
            )
    define_invokers(declarations)
    made += main_function(program)

    for section in (OPENING, declarations.types, declarations.data, prototypes, declarations.helpers, made):
        source.lines.extend([(line, NO_SPAN) for line in section])
        if section and section[-1]:
            source.lines.append(("", NO_SPAN))
    for _, lines in source.functions:
        source.lines.extend([*lines, ("", NO_SPAN)])
    source.lines.pop()
    return source


def main_function(program: Program) -> list[str]:
    if program.entry is None:
        return []
    return [
        "int main(int count, char **arguments) {",
        f"    mew_start(count, arguments, fn_{program.entry.name});",
        "}",
    ]


def _with_line_marks(sources: SourceMap, lines: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Marks each line that the C compiler would count wrongly, so that a debugger shows the Mew source."""
    marked: list[tuple[str, int]] = []
    path = ""
    counted = wanted = 0
    for text, span in lines:
        if span != NO_SPAN:
            file = sources.file_of(span)
            wanted = file.position(span_start(span))[0]
            if file.path != path:
                path, counted = file.path, wanted
                marked.append((f"#line {wanted} {quoted(path)}", NO_SPAN))
        if counted != wanted and (span != NO_SPAN or text.endswith("}") or text.endswith("{")):
            counted = wanted
            marked.append((f"#line {wanted}", NO_SPAN))
        marked.append((text, span))
        counted += 1 if path else 0
    return marked
