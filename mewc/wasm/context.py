"""What the functions of one module share while they are printed."""

from __future__ import annotations

from typing import final

import mewc.closed.nodes as closed
from mewc.closed.names import Scope
from mewc.diagnostics.model import Diagnostics
from mewc.diagnostics.source import NO_SPAN
from mewc.wasm.addresses import Writers
from mewc.wasm.module import Module
from mewc.wasm.places import Place
from mewc.wasm.reentry import find_stand_ins
from mewc.wasm.runtime import Runtime
from mewc.wasm.slots import Slots


@final
class Copy:
    """A function, with the kind of place that each of its addresses leads to."""

    def __init__(self, name: str, function: closed.Function, places: list[Place], origin: int) -> None:
        self.name = name
        self.function = function
        self.places = places
        self.origin = origin  # The user's code that led to it.


@final
class Context:
    def __init__(self, program: closed.Program, diagnostics: Diagnostics) -> None:
        self.program = program
        self.module = Module()
        self.slots = Slots(program, self.module)
        self.runtime = Runtime(self.module)
        self.writers = Writers()
        self.copies: list[Copy] = []
        self.shared: dict[closed.Shared, str] = {}
        self.locations: dict[str, int] = {"": 0}  # And, in a debug build, the names of functions.
        self.origin = NO_SPAN  # The user's code that is being printed, or that led here.
        self._stand_ins = find_stand_ins(program)
        self.tail_called = {rest for _, rest in self._stand_ins.values()}
        self._diagnostics = diagnostics
        self._refused: set[tuple[int, int]] = set()
        self._copies: dict[tuple[closed.Function, tuple[str, ...]], str] = {}
        self._names = Scope()
        self._table: dict[closed.Function, int] = {}

    def function(self, function: closed.Function, places: list[Place]) -> str:
        if function in self._stand_ins:
            function = self._stand_ins[function][0]
        key = function, tuple([place.key() for place in places])
        name = self._copies.get(key)
        if name is None:
            name = self._copies[key] = "$" + self._names.claim(function.name)
            self.copies.append(Copy(name, function, places, self.origin))
        return name

    def table_index(self, function: closed.Function) -> int:
        if function not in self._table:
            self.module.table.append(self.function(function, []))
            self._table[function] = len(self.module.table)
        return self._table[function]

    def location(self, text: str) -> str:
        """The instruction that pushes its number."""
        return f"i32.const {self.locations.setdefault(text, len(self.locations))}"

    def call(self, name: str) -> str:
        return "call " + self.runtime.use(name)

    def refuse(self, code: int, title: str, hint: str) -> None:
        if (code, self.origin) not in self._refused:
            self._refused.add((code, self.origin))
            self._diagnostics.error(code, self.origin, title, hint)
