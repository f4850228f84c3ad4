"""What the tests on the way to a block show about an `i32` there."""

from __future__ import annotations

from typing import Final, final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.ssa import Value
from mewc.mir.nodes import ArrayLiteral, BinaryOperation, Block, Branch, Constant, Expression, Length, NewArray
from mewc.symbols.operators import Binary
from mewc.symbols.types import I32

# These keep each question to a fixed amount of work.
_MAX_GUARDS: Final = 8
_MAX_FOLLOWED: Final = 32


@final
class Ranges:
    def __init__(self, analyses: Analyses) -> None:
        self._ssa = analyses.ssa()
        self._dominators = analyses.dominators()
        self._predecessors = analyses.graph().predecessors
        # What each value is less than, and the block from which on: in all that it dominates.
        self._guards: dict[Value, list[tuple[Expression, int]]] = {}
        for block in analyses.function.blocks:
            end = block.terminator
            if isinstance(end, Branch) and isinstance(end.condition, BinaryOperation) and end.then is not end.otherwise:
                self._learn(end, end.condition)

    def _learn(self, branch: Branch, test: BinaryOperation) -> None:
        if test.operator is Binary.LESS:
            self._add(branch.then, test.left, test.right)
        elif test.operator is Binary.GREATER:
            self._add(branch.then, test.right, test.left)
        elif test.operator is Binary.GREATER_EQUAL:
            self._add(branch.otherwise, test.left, test.right)
        elif test.operator is Binary.LESS_EQUAL:
            self._add(branch.otherwise, test.right, test.left)

    def _add(self, block: Block, less: Expression, limit: Expression) -> None:
        value = self._ssa.value_of(less)
        if value is not None and less.type is I32 and len(self._predecessors[block.index]) == 1:
            guards = self._guards.setdefault(value, [])
            if len(guards) < _MAX_GUARDS:
                guards.append((limit, block.index))

    def limits(self, number: Expression, block: int) -> list[Expression]:
        """What the number is known to be less than."""
        value = self._ssa.value_of(number)
        guards = [] if value is None else self._guards.get(value, [])
        return [limit for limit, start in guards if self._dominators.dominates(start, block)]

    def is_natural(self, number: Expression, block: int) -> bool:
        """Whether it is at least 0."""
        return self._is_natural(number, block, set())

    def _is_natural(self, number: Expression, block: int, assumed: set[Value]) -> bool:
        if isinstance(number, BinaryOperation):  # What is less than something cannot wrap when it gains one.
            is_successor = number.operator is Binary.ADD and _constant(number.right) == 1
            is_safe = is_successor and bool(self.limits(number.left, block))
            return is_safe and self._is_natural(number.left, block, assumed)
        value = self._ssa.value_of(number)
        if value is None:
            return isinstance(number, Length) or _constant(number) >= 0
        return self._holds_natural(value, assumed)

    def _holds_natural(self, value: Value, assumed: set[Value]) -> bool:
        """By induction: a loop's phi is natural if assuming so makes all its sources natural."""
        if value in assumed or len(assumed) == _MAX_FOLLOWED:
            return value in assumed
        assumed.add(value)
        if value.site is not None:
            return self._is_natural(value.site.value(), value.block, assumed)
        sources = self._ssa.sources.get(value)
        return sources is not None and all(self._holds_natural(source, assumed) for source in sources.values())

    def is_below_length(self, number: Expression, array: Expression, block: int) -> bool:
        """Whether the array is not null, and longer than the number."""
        pending = self.limits(number, block)
        for _ in range(_MAX_FOLLOWED):
            if not pending:
                break
            limit = pending.pop()
            if self._is_at_most_length(self._ssa.definition(limit) or limit, limit, array):
                return True
            pending.extend(self.limits(limit, block))
        return False

    def _is_at_most_length(self, computed: Expression, limit: Expression, array: Expression) -> bool:
        made = self._ssa.definition(array)
        if isinstance(made, NewArray) and (
            self._same(made.size, limit) or 0 <= _constant(limit) <= _constant(made.size)
        ):
            return True
        if isinstance(made, ArrayLiteral) and 0 <= _constant(limit) <= len(made.values):
            return True
        if isinstance(computed, BinaryOperation) and computed.operator is Binary.SUBTRACT:
            if _constant(computed.right) >= 0:  # A length is not negative, so taking from it cannot wrap.
                computed = self._ssa.definition(computed.left) or computed.left
        return isinstance(computed, Length) and self._same(computed.array, array)

    def _same(self, a: Expression, b: Expression) -> bool:
        value = self._ssa.value_of(a)
        return value is not None and value is self._ssa.value_of(b)


def _constant(number: Expression) -> int:
    """The value of a constant, or else -1."""
    return number.value if isinstance(number, Constant) and isinstance(number.value, int) else -1
