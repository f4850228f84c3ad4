"""The MIR of a compilation. Each function is bound, lowered and optimised when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Final, final

import mewc.hir.nodes as hir
from mewc.hir.binder import bind_body
from mewc.mir import features
from mewc.mir.lowering.functions import lower_function
from mewc.mir.nodes import Function
from mewc.mir.passes.table import PASSES
from mewc.symbols.model import FunctionSymbol, TypeSymbol

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

LOWER: Final = "lower"  # The stage before the first pass.
_MAX_WAITING: Final = 50


@final
class Program:
    def __init__(self, world: World, optimize: bool, verify: bool) -> None:
        self.world = world
        self.optimize = optimize
        self.verify = verify
        self.on_hir: Callable[[hir.Function], None] | None = None
        # Sees each function after LOWER and after every pass, by name. The next pass changes it.
        self.on_pass: Callable[[str, Function], None] | None = None
        self.seconds: dict[str, float] | None = None  # Make it a dict to have each stage's time added up in it.
        self._lowered: dict[FunctionSymbol, Function] = {}
        self._is_finished: dict[FunctionSymbol, bool] = {}  # False while its passes run.
        self._implementers: dict[TypeSymbol, list[TypeSymbol]] = {}
        self._waiting = 0
        self._timed = 0.0

    def check(self, symbol: FunctionSymbol) -> None:
        """Reports the mistakes in a function's body, once."""
        self.lowered(symbol)

    def lowered(self, symbol: FunctionSymbol) -> Function:
        """The function as far as it has come, which is before the passes unless `body` has been asked for."""
        function = self._lowered.get(symbol)
        if function is None:
            started = self._start()
            source = bind_body(self.world, symbol)
            self._stop("bind", started)
            if self.on_hir is not None:
                self.on_hir(source)
            started = self._start()
            function = self._lowered[symbol] = lower_function(self.world, source)
            self._stop(LOWER, started)
        return function

    def body(self, symbol: FunctionSymbol) -> Function:
        """The function after the passes. It must be free of errors, and so must all that it calls."""
        function = self.lowered(symbol)
        if symbol not in self._is_finished:
            self._is_finished[symbol] = False
            self._observe(LOWER, function, True)
            if self.optimize:
                self._run_passes(function, True)
            self._is_finished[symbol] = True
        return function

    def callee(self, symbol: FunctionSymbol) -> Function | None:
        """A body to inline. None if that function is itself waiting for one, or if too many are waiting."""
        is_finished = self._is_finished.get(symbol)
        if is_finished is False or (is_finished is None and self._waiting >= _MAX_WAITING):
            return None
        self._waiting += 1
        function = self.body(symbol)
        self._waiting -= 1
        return function

    def implementers(self, interface: TypeSymbol) -> list[TypeSymbol]:
        """The types that implement an interface of the program, which no library can see."""
        if not self._implementers:
            for type in interface.library.types:
                self._implementers.setdefault(type, [])
                for implemented in dict.fromkeys([conformance.interface.symbol for conformance in type.conformances]):
                    self._implementers.setdefault(implemented, []).append(type)
        return self._implementers.get(interface, [])

    def _run_passes(self, function: Function, is_outermost: bool) -> None:
        for inner in function.lambdas:
            self._run_passes(inner, False)
        features.scan(function)
        if function.features == 0 and self.on_pass is None:
            return
        for entry in PASSES:
            if function.features & entry.needs:
                started = self._start()
                entry.run(self, function)
                self._stop(entry.name, started)
                self._observe(entry.name, function, is_outermost)
            elif is_outermost and self.on_pass is not None:
                self.on_pass(entry.name, function)

    def _observe(self, stage: str, function: Function, is_outermost: bool) -> None:
        if self.verify:
            from mewc.mir.verifier import verify

            verify(function, stage)
        if is_outermost and self.on_pass is not None:
            self.on_pass(stage, function)

    def _start(self) -> float:
        """A clock that stands still for stages already counted, since inlining runs the stages of its callees."""
        return 0.0 if self.seconds is None else perf_counter() - self._timed

    def _stop(self, stage: str, started: float) -> None:
        if self.seconds is not None:
            spent = self._start() - started
            self._timed += spent
            self.seconds[stage] = self.seconds.get(stage, 0.0) + spent
