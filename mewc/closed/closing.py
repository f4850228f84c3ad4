"""Closes a program: a function is translated once for each list of type arguments with which it is reached."""

from __future__ import annotations

from typing import Final

import mewc.lir.model as lir
from mewc.closed import codes
from mewc.closed.bodies import close_function
from mewc.closed.failures import find_failures
from mewc.closed.layouts import MAX_TYPE_DEPTH, Endless
from mewc.closed.nodes import Program
from mewc.closed.reach import Reach
from mewc.symbols.model import Library

LARGEST_FUNCTION: Final = 12_000  # In LIR instructions.


def close(source: lir.Program, library: Library, largest: int = LARGEST_FUNCTION) -> Program:
    """All that the entry reaches; for a library, all that its functions without generics reach.

    A function of more than `largest` instructions is cut into parts. The result is empty if it was refused, which has
    then been reported to `source.diagnostics`.
    """
    reach = Reach(source, library)
    program = reach.program
    try:
        if library.entry is not None:
            program.entry = reach.instance(library.entry, ())
        else:
            for function in library.functions:
                if function.has_body() and not function.generics:
                    reach.instance(function, ())
        # Newest first, so that a generic that grows in two ways at once reaches the limit before it has filled memory.
        while reach.waiting:
            close_function(reach, reach.waiting.pop(), largest)
    except Endless as endless:
        source.diagnostics.error(
            codes.ENDLESS_EXPANSION,
            reach.span,
            f"The type arguments of `{endless}` nest more than {MAX_TYPE_DEPTH} deep, or grow without end",
            "A native program holds a copy of each generic for each use."
            " Pass the growing value as an interface or as `any`, or use --target dotnet.",
        )
        return Program(source.sources, source.is_debug, program.root)
    for step in reach.last_steps:
        step()
    program.layouts, program.records = list(reach.layouts.by_type.values()), reach.layouts.records
    find_failures(program)
    if source.verify:
        from mewc.closed.verifier import verify

        verify(program)
    return program
