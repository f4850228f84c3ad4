"""Prints a closed program as a module: the entry, and each function as it is first named."""

from __future__ import annotations

from typing import Final

from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import Program, Role
from mewc.diagnostics.model import Diagnostics
from mewc.diagnostics.source import NO_SPAN
from mewc.wasm import codes
from mewc.wasm.context import Context
from mewc.wasm.module import Function, Global
from mewc.wasm.statements import FunctionPrinter

# The limits that all hosts share, from the specification of WebAssembly's JavaScript interface.
_MOST_PASSED: Final = 1_000
_MOST_LOCALS: Final = 50_000
_MOST_FIELDS: Final = 10_000
_SLOTS_HINT: Final = "Each field of a struct counts. Make a large struct an ordinary type, or use another target."


def generate(program: Program, diagnostics: Diagnostics) -> Context:
    context = Context(program, diagnostics)
    module = context.module
    if parts := [each for each in program.functions if each.role is Role.PART]:  # Only in the explorer.
        context.origin = parts[0].span
        context.refuse(codes.TOO_LARGE_FOR_WEBASSEMBLY, "A function was cut into parts for another target", "")
        return context
    if huge := _huge_struct(program):
        context.refuse(codes.TOO_LARGE_FOR_WEBASSEMBLY, f"`{huge}` has over {_MOST_LOCALS} fields", _SLOTS_HINT)
        return context
    if program.entry is None:
        for each in program.functions:
            if all([parameter.layout.shape is not Shape.ADDRESS for parameter in each.parameters]):
                context.function(each, [])
    else:
        main = Function("$.main")
        main.results, main.code = ["i32"], ["call " + context.function(program.entry, [])]
        module.add(main)
        module.exports.append(("func", main.name))
    for copy in context.copies:  # Printing one may add more.
        function = FunctionPrinter(context, copy).print()
        _check_size(context, function)
        module.add(function)
    context.slots.finish()
    if large := [each.name[1:] for each in module.recursive_types if len(each.members) > _MOST_FIELDS]:
        context.origin = NO_SPAN
        context.refuse(codes.TOO_LARGE_FOR_WEBASSEMBLY, f"`{large[0]}` has over {_MOST_FIELDS} fields", _SLOTS_HINT)
    context.runtime.start()
    locations = "global.get " + module.text("/".join(context.locations))
    module.globals.append(Global("$.locations", "externref", False, [locations]))
    module.exports.append(("global", "$.locations"))
    return context


def _huge_struct(program: Program) -> str:
    """The first that can be nowhere, if any. It may have too many slots even to list them."""
    counts: dict[Layout, int] = {}
    for layout in program.records:
        if layout.shape is Shape.STRUCT:
            counts[layout] = sum([counts.get(field.layout, 1) for field in layout.inside().fields]) or 1
            if counts[layout] > _MOST_LOCALS:
                return str(layout.type)
    return ""


def _check_size(context: Context, function: Function) -> None:
    if max(len(function.parameters), len(function.results)) > _MOST_PASSED:
        title = f"A WebAssembly function can take or give at most {_MOST_PASSED} values"
        context.refuse(codes.TOO_LARGE_FOR_WEBASSEMBLY, title, _SLOTS_HINT)
    elif len(function.parameters) + len(function.locals) > _MOST_LOCALS:
        title = f"A WebAssembly function can have at most {_MOST_LOCALS} variables"
        context.refuse(codes.TOO_LARGE_FOR_WEBASSEMBLY, title, _SLOTS_HINT)
