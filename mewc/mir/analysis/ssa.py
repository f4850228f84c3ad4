"""Static single assignment, laid over the function: each use of a local learns the one value that it reads.

The code keeps its locals, so there is no way back out of SSA, and a debugger's names survive. In return, a pass may
read a value in a new place only if its local still holds it there, which `is_held` says. A local in memory has no
values, and nor has one that a handler might read halfway through the block that sets it.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from mewc.mir.analysis.uses import Site, Variable
from mewc.mir.nodes import Expression, Local

if TYPE_CHECKING:
    from mewc.mir.analysis.cache import Analyses


@final
@mypyc_attr(acyclic=True)
class Value:
    """One version of a local: what a definition sets, or else what a parameter brings or a phi chooses."""

    def __init__(self, index: i64, local: Local, block: i64, site: Site | None) -> None:
        self.index = index  # Below `Ssa.count`.
        self.local = local
        self.block = block
        self.site = site
        self.is_phi = False
        self.position: i64 = 0  # In a walk down the dominator tree.
        self.replacements: list[Value] | None = None  # The values that take its local from it, by position.


_NONE: Final[list[Value]] = []


@final
class Ssa:
    def __init__(self, analyses: Analyses) -> None:
        uses = self._uses = analyses.uses()
        self.count: i64 = 0
        self.defined: list[Value | None] = [None] * len(uses.sites)  # By site.
        self.phis = [_NONE] * len(uses.function.blocks)  # By block.
        # Of each phi, by predecessor. One that is never read may lack some.
        self.sources: dict[Value, dict[int, Value]] = {}
        self._has_values = vec[bool]([False] * len(uses.variables))  # By local.
        self._positions = vec[i64]([0] * len(uses.sites))
        self._current: list[Value | None] = [None] * len(uses.variables)
        # To undo on the way back up the tree: the values that were set, and those that they replaced.
        self._set_values: list[Value] = []
        self._earlier_values: list[Value | None] = []
        self._position: i64 = 0
        self._dominators = analyses.dominators()
        for variable in uses.variables:
            local = variable.local
            if not variable.is_in_memory and not (uses.has_handlers and _is_read_by_handler(analyses, variable)):
                self._has_values[local.index] = True
                if variable.is_given:
                    self._current[local.index] = self._new_value(local, 0, None)
                if len(variable.definitions) > (0 if variable.is_given else 1):
                    self._place_phis(variable)
        self._rename()

    def value_of(self, expression: Expression) -> Value | None:
        """What it reads, if it is a read of a local that has values."""
        use = self._uses.use_at(expression)
        return None if use is None else use.value

    def definition(self, expression: Expression) -> Expression | None:
        """If the expression reads a value that a statement set, what that statement gave it."""
        value = self.value_of(expression)
        return None if value is None or value.site is None else value.site.value()

    def is_held(self, value: Value, site: Site) -> bool:
        """Whether a value whose definition dominates the site is still in its local when the site starts."""
        later = value.replacements
        if later is None:
            return True
        count = bisect_left(later, self._positions[site.index], key=_position_of)
        return count == 0 or not self._dominators.dominates(later[count - 1].block, site.block.index)

    def _new_value(self, local: Local, block: i64, site: Site | None) -> Value:
        self.count += 1
        return Value(self.count - 1, local, block, site)

    def _place_phis(self, variable: Variable) -> None:
        """On the iterated dominance frontier of the definitions, as Cytron and others do.

        Phis that nothing reads stay, since they end the values before them. But no use, now or after a pass, lies
        outside the subtree that holds all the definitions.
        """
        dominators = self._dominators
        pending = [site.block.index for site in variable.definitions]
        top = 0 if variable.is_given else dominators.common(pending)
        placed = {top}
        while pending:
            for join in dominators.frontier(pending.pop()):
                if join not in placed and dominators.dominates(top, join):
                    placed.add(join)
                    pending.append(join)
                    phi = self._new_value(variable.local, join, None)
                    phi.is_phi = True
                    if self.phis[join] is _NONE:
                        self.phis[join] = []
                    self.phis[join].append(phi)
                    self.sources[phi] = {}

    def _rename(self) -> None:
        uses = self._uses
        current = self._current
        values = self._set_values
        for block in self._dominators.preorder:
            while values and not self._dominators.dominates(values[len(values) - 1].block, block):
                current[values.pop().local.index] = self._earlier_values.pop()
            for phi in self.phis[block]:
                self._set(phi)
            for index in range(uses.first_sites[block], uses.first_sites[block + 1]):
                self._visit(uses.sites[index])
            if self.sources:
                for target in uses.function.blocks[block].successors():
                    for phi in self.phis[target.index]:
                        value = current[phi.local.index]
                        if value is not None:
                            self.sources[phi][block] = value

    def _visit(self, site: Site) -> None:
        self._position += 1
        self._positions[site.index] = self._position
        for index in range(site.first_use, site.end_use):
            use = self._uses.uses[index]
            use.value = self._current[use.local.index]
        local = site.defined
        if local is not None and self._has_values[local.index]:
            defined = self.defined[site.index] = self._new_value(local, site.block.index, site)
            self._set(defined)

    def _set(self, value: Value) -> None:
        value.position = self._position
        earlier = self._current[value.local.index]
        self._current[value.local.index] = value
        self._set_values.append(value)
        self._earlier_values.append(earlier)
        if earlier is not None:
            if earlier.replacements is None:
                earlier.replacements = []
            earlier.replacements.append(value)


def _position_of(value: Value) -> int:
    return value.position


def _is_read_by_handler(analyses: Analyses, variable: Variable) -> bool:
    if len(variable.definitions) < (1 if variable.is_given else 2):
        return False
    for site in variable.definitions:
        handler = site.block.handler
        if handler is not None and handler.index in analyses.liveness().live_blocks(variable.local):
            return True
    return False
