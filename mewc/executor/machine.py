"""Holds a running program: each function becomes a Python one, for one list of type arguments, when first called."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from mewc.diagnostics.model import InternalError
from mewc.errors import MewError
from mewc.executor import failures, numbers, values
from mewc.executor.control import translate
from mewc.executor.intrinsics import INTRINSICS
from mewc.executor.source import Source
from mewc.executor.system import System
from mewc.executor.types import Types
from mewc.executor.values import Value
from mewc.hir.bodies.generic_operators import instance_of
from mewc.mir.nodes import Function
from mewc.mir.program import Program
from mewc.mir.ssa_form import SsaFunction
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import Type

if TYPE_CHECKING:
    from mewc.executor.sockets import Sockets

Form = Callable[[Function], SsaFunction]  # Plain MIR runs as SSA form does, with no phis.


class Machine:
    def __init__(self, program: Program, system: System, form: Form, library_folder: str) -> None:
        self.program = program
        self.system = system
        self.form = form
        self.library_folder = library_folder
        self.lock = system.threads.compiling
        self.types = Types(self)
        self.sockets: Sockets | None = None
        # What generated code can name: the public helpers, then the functions and constants of the program.
        self.globals: dict[str, Value] = {"inf": math.inf, "nan": math.nan}
        for module in (failures, numbers, values):
            self.globals.update({name: value for name, value in vars(module).items() if callable(value)})
        self.sources: dict[str, Source] = {}  # By the file name that Python's frames give.
        self._instances: dict[tuple[FunctionSymbol | Function, tuple[Type, ...]], str] = {}

    def name(self, value: Value) -> str:
        name = f"g{len(self.globals)}"
        self.globals[name] = value
        return name

    def instance(self, function: FunctionSymbol, arguments: tuple[Type, ...]) -> str:
        return self._deferred((function, arguments), lambda: self._build(function, arguments))

    def closure_maker(self, body: Function, host: FunctionSymbol, arguments: tuple[Type, ...]) -> str:
        """Names a function from a lambda's captures to its value."""
        return self._deferred((body, arguments), lambda: self.load(translate(self, body, host, arguments, True)))

    def callable(self, function: FunctionSymbol, arguments: tuple[Type, ...]) -> Callable[..., Value]:
        found: Callable[..., Value] = self.globals[self.instance(function, arguments)]
        return found

    def load(self, source: Source) -> Callable[..., Value]:
        file_name = f"<mew {len(self.sources)}>"
        self.sources[file_name] = source
        defined: dict[str, Callable[..., Value]] = {}
        exec(compile("\n".join(source.lines), file_name, "exec"), self.globals, defined)
        return defined.popitem()[1]

    def _deferred(
        self, key: tuple[FunctionSymbol | Function, tuple[Type, ...]], build: Callable[[], Callable[..., Value]]
    ) -> str:
        if key not in self._instances:

            def first_call(*arguments: Value) -> Value:
                with self.lock:
                    if self.globals[name] is first_call:
                        self.globals[name] = build()
                return self.globals[name](*arguments)

            name = self._instances[key] = self.name(first_call)
        return self._instances[key]

    def _build(self, function: FunctionSymbol, arguments: tuple[Type, ...]) -> Callable[..., Value]:
        if known.is_generic_operator(function):
            function, arguments = instance_of(self.program.world, function, arguments), ()
        if function.has_body():
            return self.load(translate(self, self.program.body(function), function, arguments, False))
        if function.foreign is not None:
            from mewc.executor.foreign import bind

            return bind(function, function.foreign, self.library_folder, self.system.flush)
        if function.kind is FunctionKind.HOST:
            raise MewError(f"'{function.full_name()}' belongs to .NET, so it runs only with --target dotnet")
        if known.ZERO.matches(function):
            zero = self.types.zeroes[arguments[0]]
            return lambda: zero
        intrinsic = INTRINSICS.get(function.name)
        if function.name.startswith(("events_", "socket_", "host_")) and self.sockets is None:
            from mewc.executor.sockets import Sockets

            self.sockets = Sockets(self.system)
        for supplier in (self.system, self.system.threads, self.sockets):
            intrinsic = intrinsic or getattr(supplier, function.name, None)
        if intrinsic is None:
            raise InternalError(f"the executor has no intrinsic '{function.name}'")
        return intrinsic
