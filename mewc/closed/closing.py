"""Closes a program: a function is translated once for each list of type arguments with which it is reached."""

from __future__ import annotations

from typing import Final

import mewc.lir.model as lir
from mewc.closed import codes
from mewc.closed.bodies import close_function
from mewc.closed.layouts import MAX_TYPE_DEPTH, Endless
from mewc.closed.nodes import Function, Program
from mewc.closed.reach import Instance, Reach
from mewc.closed.survey import survey
from mewc.symbols.model import Library

_LARGEST_FRAME: Final = 4_000  # In bytes. A recursion 100,000 deep must fit the stack, with room for what is inlined.


def close(source: lir.Program, library: Library, splits: bool = True) -> Program:
    """All that the entry reaches; for a library, all that its functions without generics reach.

    With `splits`, a huge function is cut into parts. The result is empty if it was refused, which has then been
    reported to `source.diagnostics`.
    """
    reach = Reach(source, library)
    program = reach.program
    bulky: list[Instance] = []
    try:
        if library.entry is not None:
            program.entry = reach.instance(library.entry, ())
        else:
            for function in library.functions:
                if function.has_body() and not function.generics:
                    reach.instance(function, ())
        # Newest first, so that a generic that grows in two ways at once reaches the limit before it has filled memory.
        while reach.waiting:
            instance = reach.waiting.pop()
            if close_function(reach, instance, splits, False) > _LARGEST_FRAME:
                bulky.append(instance)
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
    survey(program)
    if recursive := [instance for instance in bulky if _is_recursive(instance.function)]:
        outdated = {part for instance in recursive for part in instance.parts}
        program.functions = [function for function in program.functions if function not in outdated]
        for instance in recursive:
            close_function(reach, instance, splits, True)
        survey(program)
    program.layouts, program.records = list(reach.layouts.by_type.values()), reach.layouts.records
    if source.verify:
        from mewc.closed.verifier import verify

        verify(program)
    return program


def _is_recursive(function: Function) -> bool:
    reached = set(function.callees)
    pending = list(reached)
    while pending and function not in reached:
        new = [callee for callee in pending.pop().callees if callee not in reached]
        reached.update(new)
        pending.extend(new)
    return function in reached
