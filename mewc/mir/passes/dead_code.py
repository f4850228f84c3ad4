"""Removes the statements and locals whose values nothing needs, with the closures and objects that they make.

It marks what is needed, from the terminators and the stores back along SSA, so values that only feed each other go too.
"""

from __future__ import annotations

from typing import final

from librt.vecs import vec

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import effects_of
from mewc.mir.analysis.ssa import Value
from mewc.mir.analysis.uses import Site, Variable
from mewc.mir.nodes import Assign, Call, Caught, Evaluate, Expression, Local
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program


def remove_dead_code(program: Program, analyses: Analyses, sites: list[Site]) -> bool:
    """`sites` are those that can run. Says whether any went."""
    function = analyses.function
    uses = analyses.uses()
    if len(uses.sites) == len(function.blocks):
        return False  # It has only terminators.
    marker = _Marker(analyses)
    doubtful: list[Site] = []
    for site in sites:
        if _only_computes(site):
            doubtful.append(site)
        else:
            marker.add(site, True)
    marker.spread()
    for site in reversed(doubtful):
        if not marker.is_kept[site.index] and effects_of(program, uses, _computed(site)).is_noticeable():
            marker.add(site, False)
            marker.spread()
    edits = Edits(function)
    for site in doubtful:
        if not marker.is_kept[site.index]:
            edits.remove(site.node)
        elif site.defined is not None and not marker.is_needed[site.index]:
            edits.swap(site.node, Evaluate(site.node.span, site.value()))
    if not edits.apply():
        return False
    function.locals = [variable.local for variable in uses.variables if marker.mentions(variable)]
    for index, local in enumerate(function.locals):
        local.index = index
    return True


def _only_computes(site: Site) -> bool:
    """Whether the statement might be there for nothing but its value."""
    node = site.node
    if isinstance(node, Evaluate):
        return not isinstance(node.expression, Call)
    if site.defined is None or isinstance(site.value(), Caught):
        return False
    return not (isinstance(node, Assign) and site.defined.is_shared)


def _computed(site: Site) -> Expression:
    node = site.node
    return node.expression if isinstance(node, Evaluate) else site.value()


@final
class _Marker:
    def __init__(self, analyses: Analyses) -> None:
        self.uses = analyses.uses()
        self.ssa = analyses.ssa()
        self.is_kept = vec[bool]([False] * len(self.uses.sites))  # It has to run.
        self.is_needed = vec[bool]([False] * len(self.uses.sites))  # And what it defines is read.
        self.is_followed = vec[bool]([False] * self.ssa.count)  # By value, for phis.
        self.read_locals: set[Local] = set()
        self.pending: list[Site] = []
        self.pending_phis: list[Value] = []

    def spread(self) -> None:
        """Keeps all that the sites kept so far read."""
        while self.pending or self.pending_phis:
            if self.pending_phis:
                for source in self.ssa.sources[self.pending_phis.pop()].values():
                    self._need(source)
                continue
            user = self.pending.pop()
            for index in range(user.first_use, user.end_use):
                use = self.uses.uses[index]
                if use.value is not None:
                    self._need(use.value)
                elif not use.is_folded and use.local not in self.read_locals:
                    self.read_locals.add(use.local)
                    for definition in self.uses.of(use.local).definitions:
                        self.add(definition, True)

    def add(self, site: Site, is_needed: bool) -> None:
        if is_needed:
            self.is_needed[site.index] = True
        if not self.is_kept[site.index]:
            self.is_kept[site.index] = True
            self.pending.append(site)

    def _need(self, value: Value) -> None:
        if value.site is not None:
            self.add(value.site, True)
        elif value.is_phi and not self.is_followed[value.index]:
            self.is_followed[value.index] = True
            self.pending_phis.append(value)

    def mentions(self, variable: Variable) -> bool:
        return variable.is_given or any(self.is_needed[site.index] for site in variable.definitions)
