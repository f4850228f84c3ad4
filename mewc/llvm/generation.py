"""Prints a closed program as one LLVM module."""

from __future__ import annotations

from typing import Final

from mewc.closed.listing import Listing
from mewc.closed.nodes import Function, Program
from mewc.flat.flattening import flatten
from mewc.llvm.functions import FunctionPrinter
from mewc.llvm.module import Module, data_line

TRIPLE: Final = "x86_64-unknown-linux-gnu"
_LONGEST_COPIED_TWICE: Final = 8  # In statements.
_OPENING: Final = [
    'target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"',
    f'target triple = "{TRIPLE}"',
    "",
    "; An endless recursion stays one, and the runtime counts its frames by the unwind tables.",
    'attributes #0 = { nounwind uwtable "disable-tail-calls"="true" "target-features"="+sse4.1" "tune-cpu"="generic" }',
    "",
]


def _levels(function: Function | None) -> int:
    """LLVM never inlines a function into itself, so it is given copies of a small one."""
    if function is None or function not in function.callees or not function.is_worth_inlining():
        return 1
    return 3 if function.size <= _LONGEST_COPIED_TWICE else 2


def print_llvm(source: Program) -> Listing:
    program, listing = flatten(source, not source.is_debug), Listing()
    module = Module(program)
    listing.add([*_OPENING, *map(data_line, program.data)])
    for function in program.functions:
        levels = 1 if source.is_debug else _levels(function.origin)
        for level in range(levels):
            lines = FunctionPrinter(module, function, level, levels).print()
            listing.add_function(None if level else function.source, lines)
    listing.add(["", *module.closing_lines()])
    return listing
