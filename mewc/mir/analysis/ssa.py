"""Static single assignment, laid over the function: each use of a local learns the one value that it reads.

The code keeps its locals, so there is no way back out of SSA, and a debugger's names survive. In return, a pass may
read a value in a new place only if its local still holds it there, which `is_held` says. A local in memory has no
values, and nor has one that a handler might read halfway through the block that sets it.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, final

from mewc.mir.analysis.uses import Site, Variable
from mewc.mir.nodes import Expression, Local, Read

if TYPE_CHECKING:
    from mewc.mir.analysis.cache import Analyses


@final
class Value:
    """One version of a local: what a definition sets, or else what a parameter brings or a phi chooses."""

    def __init__(self, local: Local, block: int, site: Site | None, position: int) -> None:
        self.local = local
        self.block = block
        self.site = site
        self.position = position  # In a walk down the dominator tree.
        self.replacements: list[Value] = []  # The values that take its local from it, by position.


@final
class Ssa:
    def __init__(self, analyses: Analyses) -> None:
        uses = self._uses = analyses.uses()
        self.reads: dict[Expression, Value] = {}
        self.defined: list[Value | None] = [None] * len(uses.sites)  # By site.
        self.phis: dict[int, list[Value]] = {}  # By block.
        # Of each phi, by predecessor. One that is never read may lack some.
        self.sources: dict[Value, dict[int, Value]] = {}
        self.has_values = [not variable.is_in_memory for variable in uses.variables]  # By local.
        self._positions = [0] * len(uses.sites)
        self._current: list[Value | None] = [None] * len(uses.variables)
        self._replaced: list[tuple[Value, Value | None]] = []  # To undo on the way back up the tree.
        self._position = 0
        self._dominators = analyses.dominators()
        for variable in uses.variables:
            local = variable.local
            if uses.has_handlers and _is_read_by_handler(analyses, variable):
                self.has_values[local.index] = False
            if self.has_values[local.index]:
                if variable.is_given:
                    self._current[local.index] = Value(local, 0, None, 0)
                if len(variable.definitions) > (0 if variable.is_given else 1):
                    self._place_phis(variable)
        self._rename(analyses.graph().successors)

    def definition(self, expression: Expression) -> Expression | None:
        """If the expression reads a value that a statement set, what that statement gave it."""
        value = self.reads.get(expression)
        return None if value is None or value.site is None else value.site.value()

    def is_held(self, value: Value, site: Site) -> bool:
        """Whether a value whose definition dominates the site is still in its local when the site starts."""
        later = value.replacements
        if not later:
            return True
        count = bisect_left(later, self._positions[site.index], key=_position_of)
        return count == 0 or not self._dominators.dominates(later[count - 1].block, site.block.index)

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
                    phi = Value(variable.local, join, None, 0)
                    self.phis.setdefault(join, []).append(phi)
                    self.sources[phi] = {}

    def _rename(self, successors: list[list[int]]) -> None:
        current = self._current
        replaced = self._replaced
        phis = self.phis
        for block in self._dominators.preorder:
            while replaced and not self._dominators.dominates(replaced[-1][0].block, block):
                value, earlier = replaced.pop()
                current[value.local.index] = earlier
            if block in phis:
                for phi in phis[block]:
                    phi.position = self._position
                    self._set(phi)
            for site in self._uses.sites_in(block):
                self._visit(site)
            for target in successors[block]:
                if target in phis:
                    for phi in phis[target]:
                        source = current[phi.local.index]
                        if source is not None:
                            self.sources[phi][block] = source

    def _visit(self, site: Site) -> None:
        self._position += 1
        self._positions[site.index] = self._position
        for index in range(site.first_use, site.end_use):
            use = self._uses.uses[index]
            value = use.value = self._current[use.local.index]
            if value is not None and isinstance(use.node, Read):
                self.reads[use.node] = value
        local = site.defined
        if local is not None and self.has_values[local.index]:
            defined = self.defined[site.index] = Value(local, site.block.index, site, self._position)
            self._set(defined)

    def _set(self, value: Value) -> None:
        earlier = self._current[value.local.index]
        self._current[value.local.index] = value
        self._replaced.append((value, earlier))
        if earlier is not None:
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
