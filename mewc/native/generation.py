"""Prints a closed program as one C file."""

from __future__ import annotations

from typing import Final

from mewc.closed.listing import Listing
from mewc.closed.nodes import Program
from mewc.diagnostics.source import NO_SPAN, SourceMap, span_start
from mewc.native.declarations import Declarations, braced
from mewc.native.literals import quoted
from mewc.native.statements import FunctionPrinter

OPENING: Final = [
    "/* Made by mewc. Mew's integers wrap and its floats never fuse: compile with -fwrapv -ffp-contract=off. */",
    '#include "program.h"',
]


def print_c(program: Program) -> Listing:
    listing, declarations = Listing(), Declarations(program)
    printers = [FunctionPrinter(declarations, function) for function in program.functions]
    printed = [(printer.function.symbol, printer.print()) for printer in printers]
    listing.add(OPENING)
    _add_section(listing, [text for _, text in declarations.types])
    _add_section(listing, [text for _, text in declarations.objects + declarations.data])
    _add_section(listing, [text for printer in printers for text in printer.prototypes])
    _add_section(listing, [text for _, text in declarations.helpers])
    # Those that the compiler has made come before any `#line`, since they have no line in the source.
    for symbol, lines in printed:
        if symbol is None:
            listing.add_function(None, lines)
    _add_section(listing, main_function(program))
    for symbol, lines in printed:
        if symbol is not None:
            listing.add_function(symbol, _with_line_marks(program.sources, lines) if program.is_debug else lines)
    return listing


def _add_section(listing: Listing, texts: list[str]) -> None:
    """An empty line comes first, and stands around each text of several lines."""
    follows_gap = True
    for text in texts:
        lines = text.split("\n")
        listing.add(["", *lines] if follows_gap or len(lines) > 1 else lines)
        follows_gap = len(lines) > 1


def main_function(program: Program) -> list[str]:
    if program.entry is None:
        return []
    start = f"mew_start(count, arguments, fn_{program.entry.name});"
    return [braced("int main(int count, char **arguments)", [start])]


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
