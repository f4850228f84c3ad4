"""Which functions may run many times: those that a loop or a recursion reaches. The rest are not worth much work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mewc.mir.analysis.graph import stretches_of_loops
from mewc.mir.nodes import Call, Function
from mewc.mir.values import expressions_in
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library
from mewc.symbols.types import NamedType

if TYPE_CHECKING:
    from mewc.mir.program import Program

_MAX_DEPTH: Final = 50  # Of callers.


@final
class Repetition:
    """For a program. A function whose callers are not all in sight counts as repeated."""

    def __init__(self, program: Program, library: Library) -> None:
        self._answers: dict[FunctionSymbol, bool] = {}
        self._called_in_loops: dict[Function, set[FunctionSymbol]] = {}
        bodies = [program.body(each) for each in library.functions if each.has_body()]
        self._callers: dict[FunctionSymbol, list[Function]] = {function: [] for function in program.inlined}
        for body in bodies:  # It grows meanwhile.
            bodies.extend(body.lambdas)
            for call in program.analyses(body).latest_uses.calls:
                self._callers.setdefault(call.function, []).append(body)

    def is_repeated(self, function: FunctionSymbol, depth: int = 0) -> bool:
        if function.kind is FunctionKind.ENTRY:
            return False
        answer = self._answers.get(function)
        if answer is None:
            self._answers[function] = True  # For a circle that comes back here.
            owner = function.owner
            may_be_dispatched = isinstance(owner, NamedType) and bool(owner.symbol.conformances)
            answer = may_be_dispatched or function not in self._callers or depth == _MAX_DEPTH
            for caller in self._callers.get(function, []):
                answer = answer or function in self._looped(caller) or self.is_repeated(caller.symbol, depth + 1)
            self._answers[function] = answer
        return answer

    def _looped(self, caller: Function) -> set[FunctionSymbol]:
        found = self._called_in_loops.get(caller)
        if found is None:
            found = self._called_in_loops[caller] = set()
            done = 0
            for start, end in sorted(stretches_of_loops(caller).items()):
                for block in caller.blocks[max(start, done) : end + 1]:
                    for node in [*block.statements, block.terminator]:
                        found.update([each.function for each in expressions_in(node) if isinstance(each, Call)])
                done = max(done, end + 1)
        return found
