"""Which methods the JIT optimises at their first call. The rest start unoptimised, and are compiled again when hot.

A long call is then replaced in mid-loop, which suits one loop. Nested ones come out up to three times slower, so a
function that has them is optimised at once, whatever else it does. There are three exceptions:

- An inner loop calls through an interface or a function value. Only a profile lets the JIT inline that.
- An inner loop calls .NET, beyond the numbers and spans of `System`. Its libraries are written to be profiled.
- The function is part of `std` or the runtime library, whose calls are mostly short, and would slow every start.
"""

from __future__ import annotations

from mewc.cil.emitter import Emitter
from mewc.lir.model import Call, Jump, Label, Method, Op
from mewc.symbols.model import LibraryKind


def is_optimized_at_once(e: Emitter, method: Method) -> bool:
    if e.is_debug or e.is_runtime or e.library.kind is LibraryKind.STD or len(method.labels) < 2:
        return False
    starts: dict[int, int] = {}  # By label.
    ends: dict[int, int] = {}  # Of loops, by their start.
    for index, instruction in enumerate(method.instructions):
        if isinstance(instruction, Label):
            starts[instruction.label] = index
        elif isinstance(instruction, Jump) and instruction.label in starts:
            ends[starts[instruction.label]] = index
    is_nested = False
    outer_end = inner_end = 0
    for start in sorted(ends):
        if start < outer_end:
            is_nested = True
            for instruction in method.instructions[max(start, inner_end) : ends[start]]:
                kind = instruction.op
                if kind is Op.INVOKE or kind is Op.CALL_VIRTUAL or kind is Op.CALL_CONSTRAINED:
                    return False
                host = instruction.function.host if isinstance(instruction, Call) else None
                if host is not None and host.declaring_type.namespace != "System":
                    return False
            inner_end = max(inner_end, ends[start])
        outer_end = max(outer_end, ends[start])
    return is_nested
