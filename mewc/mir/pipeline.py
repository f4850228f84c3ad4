"""The MIR of a compilation. Each function is bound, lowered and optimised when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

import mewc.hir.nodes as hir
from mewc.hir.binder import bind_body
from mewc.hir.declarations.world import World
from mewc.mir.lowering.functions import lower_function
from mewc.mir.manager import LOWER, PassManager, run_dotnet_passes
from mewc.mir.nodes import Function
from mewc.mir.program import Program
from mewc.symbols.model import FunctionSymbol, LibraryKind

_GROUP_SIZE: Final = 128  # Functions that are bound before any is lowered, which keeps each stage's code in the cache.


@final
class Pipeline(Program):
    def __init__(self, world: World, optimize: bool, verify: bool) -> None:
        super().__init__(world, optimize, verify)
        self.on_hir: Callable[[hir.Function], None] | None = None
        self._lowered: dict[FunctionSymbol, Function] = {}

    def check(self, symbols: list[FunctionSymbol]) -> None:
        """Reports the mistakes in the functions' bodies, once."""
        # A `for` is lowered by whether any body converts a sequence of .NET's.
        size = len(symbols) + 1 if self.world.host.is_open else _GROUP_SIZE
        for start in range(0, len(symbols), size):
            started = self.start_clock()
            group = [symbol for symbol in symbols[start : start + size] if symbol not in self._lowered]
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
