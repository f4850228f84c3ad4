"""What a pass can ask about the whole program, and where it says what it did."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Final

from mewc.hir.declarations.world import World
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import Effects, summarize
from mewc.mir.nodes import Function
from mewc.symbols.model import FunctionSymbol, LibraryKind, TypeSymbol

if TYPE_CHECKING:
    from mewc.mir.analysis.repetition import Repetition
    from mewc.symbols.vectors import Vectors

_MAX_WAITING: Final = 50


class Program:
    def __init__(self, world: World, optimize: bool, verify: bool) -> None:
        self.world = world
        self.optimize = optimize
        self.verify = verify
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
        self._is_finished: dict[FunctionSymbol, bool] = {}  # False while its passes run.
        self._implementers: dict[TypeSymbol, list[TypeSymbol]] = {}
        self._repetition: Repetition | None = None
        self._vectors: Vectors | None = None
        self._waiting = 0
        self._timed = 0.0

    def body(self, symbol: FunctionSymbol) -> Function:
        """The function after the passes. It must be free of errors, and so must all that it calls."""
        raise NotImplementedError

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
