"""Takes a function and its lambdas through the passes in step, and keeps their analyses true."""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.model import InternalError
from mewc.mir.analysis.cache import Analyses
from mewc.mir.dotnet.table import DOTNET_PASSES
from mewc.mir.nodes import Function
from mewc.mir.passes.table import PASSES, SIMPLIFY, Pass
from mewc.mir.program import Program

LOWER: Final = "lower"  # The stage before the first pass.
_MAX_ROUNDS: Final = 3


def run_dotnet_passes(program: Program, function: Function) -> Function:
    for name, run in DOTNET_PASSES.items():
        started = program.start_clock()
        changed = run(program, function)
        program.stop_clock(name, started)
        if program.verify and changed is not function:
            from mewc.mir.verifier import verify

            verify(changed, name)
        function = changed
        if program.on_dotnet_pass is not None:
            program.on_dotnet_pass(name, function)
    return function


@final
class PassManager:
    def __init__(self, program: Program, function: Function) -> None:
        self.program = program
        self.function = function
        # The last pass that each has begun. Inlining brings in other functions' lambdas too, which are finished.
        self.own: dict[Function, Pass | None] = {}
        self._adopt(function)

    def _adopt(self, function: Function) -> None:
        self.own[function] = None
        for inner in function.lambdas:
            self._adopt(inner)

    def run(self, is_for_caller: bool) -> None:
        program = self.program
        self._verify(self.function, LOWER)
        self._show(LOWER)
        analyses = program.analyses(self.function)
        for entry in PASSES:
            if program.optimize or entry.is_required:
                self._run_pass(entry, analyses)
                self._show(entry.name)
        for function in self.own:
            program.analyses(function).release(is_for_caller and function is self.function)

    def _run_pass(self, entry: Pass, analyses: Analyses) -> None:
        """Code is copied from the inside out. Other passes go from the outside in, and skip lambdas that have gone."""
        function = analyses.function
        if entry.adds_code and function.lambdas:
            self._run_in_lambdas(entry, function)
        rounds = 0
        while rounds < _MAX_ROUNDS and entry.gate(analyses.latest_uses):
            if not self._run_once(entry, analyses) or not entry.leaves_copies:
                break
            self._run_once(SIMPLIFY, analyses)
            rounds += 1
        if not entry.adds_code and function.lambdas:
            self._run_in_lambdas(entry, function)

    def _run_in_lambdas(self, entry: Pass, function: Function) -> None:
        for inner in function.lambdas:
            if self.own.get(inner, entry) is not entry:
                self.own[inner] = entry
                self._run_pass(entry, self.program.analyses(inner))

    def _run_once(self, entry: Pass, analyses: Analyses) -> bool:
        program = self.program
        function = analyses.function
        before = self._text(function) if program.verify else ""
        started = program.start_clock()
        has_changed = entry.run(program, analyses)
        if has_changed:
            analyses.forget()
            if entry.adds_code or function.lambdas:
                function.lambdas = list(dict.fromkeys(analyses.uses().lambdas))
        program.stop_clock(entry.name, started)
        if has_changed:
            self._verify(function, entry.name)
        elif before and before != self._text(function):
            name = function.symbol.full_name()
            raise InternalError(f"'{entry.name}' changed {name} without saying so, which leaves its analyses stale")
        return has_changed

    def _text(self, function: Function) -> str:
        from mewc.mir.printer import format_function

        return format_function(function)

    def _verify(self, function: Function, stage: str) -> None:
        if self.program.verify:
            from mewc.mir.verifier import verify

            verify(function, stage)

    def _show(self, stage: str) -> None:
        if self.program.on_pass is not None:
            self.program.on_pass(stage, self.function)
