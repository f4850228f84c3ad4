"""Prints a large program as several C files, which compile side by side and mostly survive an edit unchanged.

Each file has only the declarations that it needs, and its own copy of the small functions that it may inline.
"""

from __future__ import annotations

import re
from typing import Final, final
from zlib import crc32

import mewc.closed.nodes as closed
from mewc.closed.twins import find_twins
from mewc.diagnostics.source import NO_SPAN
from mewc.native.building import SHARED
from mewc.native.declarations import Declarations
from mewc.native.generation import OPENING, main_function
from mewc.native.statements import FunctionPrinter, is_inline

SMALLEST_SPLIT: Final = 6_000  # In statements. The C compiler optimises a program best when it sees all of it.
# These are weights: the statements of a function, and those of the copies that it brings along.
_LIGHTEST_PART: Final = 350
_USUAL_EXCESS: Final = 200
_HEAVIEST_PART: Final = 900
_HEAVIEST_COPIED: Final = 40
_HEAVIEST_COPIED_TWIN: Final = 12  # It could be shared instead.
_WORD: Final = re.compile(r"\b(?:fn_|[A-Z])\w*")  # What can be declared at the top level: see names.py.
_HIDDEN: Final = '__attribute__((visibility("hidden"))) '


def is_large(program: closed.Program) -> bool:
    return not program.is_debug and sum([function.size for function in program.functions]) >= SMALLEST_SPLIT


@final
class _Item:
    """A declaration. Items stand in a file in the order of their `rank`."""

    def __init__(self, rank: int, text: str) -> None:
        self.rank = rank
        self.text = text
        self.words = set(_WORD.findall(text))


@final
class _Splitter:
    def __init__(self) -> None:
        self.items: dict[str, list[_Item]] = {}
        self.count = 0

    def add(self, name: str, text: str) -> None:
        self.count += 1
        self.items.setdefault(name, []).append(_Item(self.count, text))

    def file(self, definitions: list[str]) -> str:
        own = "\n\n".join(definitions)
        seen = set(_WORD.findall(own))
        pending = list(seen)
        needed: list[_Item] = []
        while pending:
            for item in self.items.get(pending.pop(), []):
                needed.append(item)
                pending += item.words - seen
                seen |= item.words
        needed.sort(key=lambda item: item.rank)
        return "\n".join([*OPENING, *[item.text for item in needed], own, ""])


@final
class _Copying:
    """Chooses the functions of which each part that calls them has a copy. The others have one home."""

    def __init__(self, twins: dict[closed.Function, closed.Function], pointed_at: set[closed.Function]) -> None:
        self.alike = {*twins, *twins.values()}
        self.pointed_at = pointed_at
        self.copied: set[closed.Function] = set()
        self.weights: dict[closed.Function, int] = {}

    def visit(self, function: closed.Function) -> None:
        if function in self.weights:
            return
        weight = self.weights[function] = function.size
        for callee in function.callees:
            self.visit(callee)
            weight += self.weights[callee] if callee in self.copied else 0
        self.weights[function] = weight
        if _is_hinted(function) and function not in self.pointed_at and self._is_light(function, weight):
            self.copied.add(function)

    def _is_light(self, function: closed.Function, weight: int) -> bool:
        if function.role is closed.Role.WRAPPER:
            return True
        if function.symbol is not None and any([each.name == "apart" for each in function.symbol.attributes or []]):
            return False
        if function in self.alike:
            return weight <= _HEAVIEST_COPIED_TWIN and not function.has_loops
        return weight <= _HEAVIEST_COPIED


def print_parts(program: closed.Program) -> dict[str, str]:
    """By file name."""
    declarations = Declarations(program)
    printers = {function: FunctionPrinter(declarations, function) for function in program.functions}
    texts = {function: "\n".join([line for line, _ in printer.print()]) for function, printer in printers.items()}
    # A function value is compared by its code's address, so such a function has no copies and no twins.
    pointed_at = {each for targets in program.function_values.values() for each in targets}
    alike = find_twins(program)
    copying = _Copying(alike, pointed_at)
    for function in program.functions:
        copying.visit(function)
    copied = {each: None for each in program.functions if each in copying.copied}
    twins = {
        each: first for each, first in alike.items() if each not in pointed_at and not copying.copied & {each, first}
    }
    shared = dict.fromkeys(twins.values())

    splitter = _Splitter()
    single: list[str] = []  # The definitions of what must exist only once.
    for name, text in declarations.types + declarations.data:
        splitter.add(name, text)
    for name, text in declarations.objects:
        single.append(_external(text))
        splitter.add(name, f"extern {_HIDDEN}{single[-1].partition(' =')[0]};")
    for function, printer in printers.items():
        heading = printer.heading
        if function not in copied:
            # Its own part may still inline it.
            texts[function] = ("inline " if _is_hinted(function) else "") + _external(texts[function])
            label = f' __asm__("{printers[twins[function]].name}")' if function in twins else ""
            heading = _HIDDEN + _external(heading) + label
        splitter.add(printer.name, heading + ";")
        for helper in printer.prototypes[1:]:
            if function in pointed_at:
                single.append(_external(helper))
                helper = f"{_HIDDEN}{single[-1].partition(' {')[0]};"
            splitter.add(f"fn_{function.name}", helper)
    for name, text in declarations.helpers:
        splitter.add(name, text)
    for function in copied:
        splitter.add(printers[function].name, texts[function])

    own = [each for each in program.functions if each not in copied and each not in twins and each not in shared]
    files = {"main.c": splitter.file([*single, *main_function(program)])}
    for prefix, functions in (("part", own), (SHARED, list(shared))):
        for number, group in enumerate(_groups(program, functions, copying.weights)):
            files[f"{prefix}{number}.c"] = splitter.file([texts[function] for function in group])
    return files


def _is_hinted(function: closed.Function) -> bool:
    """With the hint, gcc inlines a function into itself many times over, which took a quarter of a build."""
    return is_inline(function) and function not in function.callees


def _external(definition: str) -> str:
    return definition.removeprefix("static ").removeprefix("inline ").removeprefix("MEW_INLINE ")


def _groups(
    program: closed.Program, functions: list[closed.Function], weights: dict[closed.Function, int]
) -> list[list[closed.Function]]:
    """Neighbours in the source stay together. Names decide where most groups end, so edits stay local."""

    def place(function: closed.Function) -> tuple[str, int, str]:
        span = function.span if function.is_users else NO_SPAN
        return ("", 0, function.name) if span == NO_SPAN else (program.sources.file_of(span).path, span, function.name)

    groups: list[list[closed.Function]] = [[]]
    weight = 0
    for function in sorted(functions, key=place):
        groups[-1].append(function)
        weight += weights[function]
        is_marked = crc32(function.name.encode()) % _USUAL_EXCESS < weights[function]
        if weight >= (_LIGHTEST_PART if is_marked else _HEAVIEST_PART):
            groups.append([])
            weight = 0
    return [group for group in groups if group]
