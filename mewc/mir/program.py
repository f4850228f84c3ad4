"""The MIR of a compilation. Each function is bound, lowered and optimised when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Final, final

import mewc.hir.nodes as hir
from mewc.hir.binder import bind_body
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import Effects, summarize
from mewc.mir.lowering.functions import lower_function
from mewc.mir.manager import LOWER, PassManager, run_dotnet_passes
from mewc.mir.nodes import Function
from mewc.symbols.model import FunctionSymbol, LibraryKind, TypeSymbol

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World
    from mewc.mir.analysis.repetition import Repetition
    from mewc.symbols.vectors import Vectors

_MAX_WAITING: Final = 50
_GROUP_SIZE: Final = 128  # Functions that are bound before any is lowered, which keeps each stage's code in the cache.


@final
class Program:
    def __init__(self, world: World, optimize: bool, verify: bool) -> None:
        self.world = world
        self.optimize = optimize
        self.verify = verify
        self.on_hir: Callable[[hir.Function], None] | None = None
        # Sees each function after LOWER and after every pass, by name. The next pass changes it.
        self.on_pass: Callable[[str, Function], None] | None = None
        self.on_dotnet_pass: Callable[[str, Function], None] | None = None
        self.seconds: dict[str, float] | None = None  # Make it a dict to have each stage's time added up in it.
        # Make it a dict to have the passes say what they did to each function, and at which span.
        self.remarks: dict[FunctionSymbol, list[tuple[int, str]]] | None = None
        self.inlined: set[FunctionSymbol] = set()  # Anywhere, so far.
        self._running: list[FunctionSymbol] = []  # Those whose passes have begun, each waiting for the next.
        self._analyses: dict[Function, Analyses] = {}
        self._effects: dict[FunctionSymbol, Effects | None] = {}
        self._lowered: dict[FunctionSymbol, Function] = {}
        self._is_finished: dict[FunctionSymbol, bool] = {}  # False while its passes run.
        self._implementers: dict[TypeSymbol, list[TypeSymbol]] = {}
        self._repetition: Repetition | None = None
        self._vectors: Vectors | None = None
        self._waiting = 0
        self._timed = 0.0

    def check(self, symbols: list[FunctionSymbol]) -> None:
        """Reports the mistakes in the functions' bodies, once."""
        for start in range(0, len(symbols), _GROUP_SIZE):
            started = self.start_clock()
            group = [symbol for symbol in symbols[start : start + _GROUP_SIZE] if symbol not in self._lowered]
            sources = [bind_body(self.world, symbol) for symbol in group]
            self.stop_clock("bind", started)
            if self.on_hir is not None:
                for source in sources:
                    self.on_hir(source)
            started = self.start_clock()
            for index, source in enumerate(sources):
                self._lowered[group[index]] = lower_function(self.world, source)
            self.stop_clock(LOWER, started)

    def lowered(self, symbol: FunctionSymbol) -> Function:
        """The function as far as it has come, which is before the passes unless `body` has been asked for."""
        if symbol not in self._lowered:
            self.check([symbol])
        return self._lowered[symbol]

    def body(self, symbol: FunctionSymbol) -> Function:
        """The function after the passes. It must be free of errors, and so must all that it calls."""
        function = self.lowered(symbol)
        if symbol not in self._is_finished:
            self._is_finished[symbol] = False
            self._running.append(symbol)
            PassManager(self, function).run(self._waiting > 0)
            self._running.pop()
            self._is_finished[symbol] = True
        return function

    def for_dotnet(self, function: Function, host: FunctionSymbol) -> Function:
        """A finished body or lambda of `host` after the passes that only .NET gets. The original stays as it is."""
        if not self.optimize or host.library.kind is LibraryKind.RUNTIME:
            return function
        self._running.append(host)
        changed = run_dotnet_passes(self, function)
        self._running.pop()
        self.analyses(function).release(False)
        return changed

    def is_repeated(self, function: FunctionSymbol) -> bool:
        from mewc.mir.analysis.repetition import Repetition

        if function.library.kind is not LibraryKind.PROGRAM:
            return True
        if self._repetition is None:
            self._repetition = Repetition(self, function.library)
        return self._repetition.is_repeated(function)

    def vectors(self) -> Vectors:
        from mewc.symbols.vectors import Vectors

        if self._vectors is None:
            self._vectors = Vectors(self._running[-1].library)
        return self._vectors

    def callee(self, symbol: FunctionSymbol) -> Function | None:
        """A body to inline. None if that function is itself waiting for one, or if too many are waiting."""
        is_finished = self._is_finished.get(symbol)
        if is_finished is False or (is_finished is None and self._waiting >= _MAX_WAITING):
            return None
        self._waiting += 1
        function = self.body(symbol)
        self._waiting -= 1
        return function

    def analyses(self, function: Function) -> Analyses:
        found = self._analyses.get(function)
        if found is None:
            found = self._analyses[function] = Analyses(function)
        return found

    def effects(self, symbol: FunctionSymbol) -> Effects | None:
        """What a call of a function may do. None if that is not known, as when it is recursive."""
        if symbol not in self._effects:
            function = self.callee(symbol) if self._waiting < _MAX_WAITING else None
            if function is None:
                return None
            self._effects[symbol] = None
            self._waiting += 1
            self._effects[symbol] = summarize(self, function)
            self._waiting -= 1
        return self._effects[symbol]

    def remark(self, span: int, text: str) -> None:
        if self.remarks is not None:
            self.remarks.setdefault(self._running[-1], []).append((span, text))

    def implementers(self, interface: TypeSymbol) -> list[TypeSymbol]:
        """The types that implement an interface of the program, which no library can see."""
        if not self._implementers:
            for type in interface.library.types:
                self._implementers.setdefault(type, [])
                for implemented in dict.fromkeys([conformance.interface.symbol for conformance in type.conformances]):
                    self._implementers.setdefault(implemented, []).append(type)
        return self._implementers.get(interface, [])

    def start_clock(self) -> float:
        """A clock that stands still for stages already counted, since inlining runs the stages of its callees."""
        return 0.0 if self.seconds is None else perf_counter() - self._timed

    def stop_clock(self, stage: str, started: float) -> None:
        if self.seconds is not None:
            spent = self.start_clock() - started
            self._timed += spent
            self.seconds[stage] = self.seconds.get(stage, 0.0) + spent
