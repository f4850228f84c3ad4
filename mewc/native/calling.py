"""Two ways of calling that are quicker than C's own. Each is a small helper, which the C compiler always inlines."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import WORD, Layout, Shape
from mewc.closed.names import Scope, identifier
from mewc.native.declarations import Declarations

_LARGEST_IN_REGISTERS: Final = 2 * WORD
_LARGEST_SPREAD: Final = 8 * WORD
_MOST_TARGETS: Final = 4


def is_spread(layout: Layout) -> bool:
    return layout.shape is Shape.STRUCT and _LARGEST_IN_REGISTERS < layout.size <= _LARGEST_SPREAD


@final
class Spreading:
    """A function that takes its struct parameters field by field, behind a helper that takes them whole.

    C passes a larger struct in memory, and gcc copies it there with wide loads, which stall on the narrow stores that
    have just built it.
    """

    def __init__(self, declarations: Declarations, parameters: dict[closed.Variable, str], names: Scope) -> None:
        self.parameters: list[str] = []
        self.arguments: list[str] = []  # What the helper gives for those.
        self.prologue: list[str] = []  # Puts the structs together again.
        for parameter, name in parameters.items():
            given: list[str] = []
            spreads = is_spread(parameter.layout)
            for path, layout in _parts(declarations, parameter.layout) if spreads else [("", parameter.layout)]:
                part = names.claim(identifier(f"{name}{path.replace('.', '_')}_in")) if spreads else name
                self.parameters.append(declarations.declare(layout, part))
                self.arguments.append(name + path)
                given.append(f"{path} = {part}")
            if spreads:
                self.prologue.append(f"{declarations.declare(parameter.layout, name)} = {{{', '.join(given) or '0'}}};")


def _parts(declarations: Declarations, layout: Layout) -> list[tuple[str, Layout]]:
    if layout.shape is not Shape.STRUCT:
        return [("", layout)]
    return [
        (f".{declarations.fields[field]}{path}", part)
        for field in layout.inside().fields
        for path, part in _parts(declarations, field.layout)
    ]


def invoker(declarations: Declarations, layout: Layout) -> str:
    """Where the whole program makes few functions of a type, each is tested for and called by name."""
    name, is_new = declarations.name("Invoke", layout, layout.name)
    if is_new:
        program, result, inputs = declarations.program, layout.parts[-1], layout.parts[:-1]
        parameters = ["mew_function f"] + [declarations.declare(part, f"p{i}") for i, part in enumerate(inputs)]
        arguments = ", ".join(["f.captures"] + [f"p{i}" for i in range(len(inputs))])
        types = ", ".join(["void *"] + [declarations.spellings[part] for part in inputs])
        targets = [] if program.is_debug else list(program.function_values.get(layout, {}))
        give = "" if result.shape is Shape.VOID else "return "
        ways: list[str] = []
        for target in targets if len(targets) <= _MOST_TARGETS else []:
            test = f"f.code == (mew_code)fn_{target.name}"
            test = f"!MEW_RARELY(f.code != (mew_code)fn_{target.name})" if target is targets[-1] else test
            ways.append(f"if ({test}) {give}fn_{target.name}({arguments});")
        ways.append(f"{give}(({declarations.declare(result, '(*)')}({types}))f.code)({arguments});")
        declarations.add_inline(name, result, parameters, ways[:1] + ["else " + way for way in ways[1:]])
    return name
