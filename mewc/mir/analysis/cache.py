"""The analyses of one function, each worked out when it is first asked for.

The pass manager calls `forget` after every pass that changed the function, so no pass says what it keeps valid.
Dominators and loops outlast that if the graph turns out to have the same edges.
"""

from __future__ import annotations

from typing import final

from mewc.mir.analysis.graph import Dominators, Graph, Loops
from mewc.mir.analysis.liveness import Liveness
from mewc.mir.analysis.ssa import Ssa
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Function


@final
class Analyses:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.latest_uses = Uses(function)  # Perhaps from before the last change, or only an outline.
        self._is_scanned = True
        self._ssa: Ssa | None = None
        self._liveness: Liveness | None = None
        self._graph: Graph | None = None
        self._edges: list[list[int]] = []  # Those for which the next two hold.
        self._dominators: Dominators | None = None
        self._loops: Loops | None = None

    def forget(self) -> None:
        self._is_scanned = False
        self._ssa = None
        self._liveness = None
        self._graph = None

    def release(self, keeps_scan: bool) -> None:
        """For a finished function. Its analyses are larger than its code, and most are never asked for again."""
        is_scanned = self._is_scanned and keeps_scan
        self.forget()
        self._is_scanned = is_scanned
        self._edges = []
        self._dominators = None
        self._loops = None
        if not is_scanned:
            self.latest_uses.keep_outline()

    def uses(self) -> Uses:
        if not self._is_scanned:
            self.latest_uses = Uses(self.function)
            self._is_scanned = True
        return self.latest_uses

    def graph(self) -> Graph:
        if self._graph is None:
            self._graph = Graph(self.function)
            if self._graph.predecessors != self._edges:
                self._edges = self._graph.predecessors
                self._dominators = None
                self._loops = None
        return self._graph

    def dominators(self) -> Dominators:
        graph = self.graph()
        if self._dominators is None:
            self._dominators = Dominators(graph)
        return self._dominators

    def loops(self) -> Loops:
        graph = self.graph()
        if self._loops is None:
            self._loops = Loops(graph, self.dominators())
        return self._loops

    def liveness(self) -> Liveness:
        if self._liveness is None:
            self._liveness = Liveness(self.uses(), self.graph())
        return self._liveness

    def ssa(self) -> Ssa:
        if self._ssa is None:
            self._ssa = Ssa(self)
        return self._ssa
