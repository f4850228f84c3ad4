"""The control-flow graph, its dominators and its loops. Blocks are named by their indexes.

Edges to handlers count like any others. Every block but the entry stands after one of its predecessors, and so after
all that dominate it.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from mewc.mir.nodes import Branch, Function, Jump

_NONE: Final[list[int]] = []


def stretches_of_loops(function: Function) -> dict[int, int]:
    """From each block that a jump leads back to, to the last such jump. A rough but cheap view of loops."""
    ends: dict[int, int] = {}
    for block in function.blocks:
        for target in block.terminator.successors():
            if target.index <= block.index:
                ends[target.index] = block.index
    return ends


@final
class Graph:
    def __init__(self, function: Function) -> None:
        self.predecessors: list[list[int]] = [[] for _ in function.blocks]  # Ascending, and each once.
        self.has_cycles = False
        for block in function.blocks:
            end = block.terminator
            if block.handler is None and isinstance(end, Jump):  # The two commonest need no list of successors.
                self._add(block.index, end.target.index)
            elif block.handler is None and isinstance(end, Branch):
                self._add(block.index, end.then.index)
                self._add(block.index, end.otherwise.index)
            else:
                for target in block.successors():
                    self._add(block.index, target.index)

    def _add(self, source: int, target: int) -> None:
        sources = self.predecessors[target]
        if not sources or sources[len(sources) - 1] != source:
            sources.append(source)
            self.has_cycles = self.has_cycles or target <= source


@final
class Dominators:
    """A block dominates another if every path from the entry to the other passes it. Each dominates itself."""

    def __init__(self, graph: Graph) -> None:
        count: i64 = len(graph.predecessors)
        self._graph = graph
        self.parents = _immediate_dominators(graph)
        self._sizes = vec[i64]([1] * count)  # Of each block's subtree.
        for block in range(count - 1, 0, -1):
            self._sizes[self.parents[block]] += self._sizes[block]
        self.preorder = vec[i64]([0] * count)
        self._ranks = vec[i64]([0] * count)  # In `preorder`.
        free = vec[i64]([1] * count)  # The rank for each block's next child.
        for block in range(1, count):
            parent = self.parents[block]
            rank = self._ranks[block] = free[parent]
            self.preorder[rank] = block
            free[parent] += self._sizes[block]
            free[block] = rank + 1
        self._frontiers: list[list[int]] = []

    def dominates(self, above: i64, below: i64) -> bool:
        return 0 <= self._ranks[below] - self._ranks[above] < self._sizes[above]

    def common(self, blocks: list[int]) -> int:
        """The nearest block that dominates them all."""
        found = blocks[0]
        for block in blocks:
            while not self.dominates(found, block):
                found = self.parents[found]
        return found

    def frontier(self, block: int) -> list[int]:
        """Where paths from the block first meet paths that avoid it."""
        if not self._frontiers:
            self._find_frontiers()
        return self._frontiers[block]

    def _find_frontiers(self) -> None:
        frontiers = self._frontiers = [_NONE] * len(self.parents)
        for join, sources in enumerate(self._graph.predecessors):
            for runner in sources:
                while runner != self.parents[join] and (not frontiers[runner] or frontiers[runner][-1] != join):
                    if frontiers[runner]:
                        frontiers[runner].append(join)
                    else:
                        frontiers[runner] = [join]
                    runner = self.parents[runner]


def _immediate_dominators(graph: Graph) -> vec[i64]:
    """As Cooper, Harvey and Kennedy find them: each is refined to its predecessors' common one until none changes."""
    parents = vec[i64]([-1] * len(graph.predecessors))
    parents[0] = 0
    is_done = False
    while not is_done:
        is_done = True
        for block in range(1, len(parents)):
            common: i64 = -1
            other: i64
            for other in reversed(graph.predecessors[block]):  # Deepest first keeps a long `else if` chain linear.
                if parents[other] < 0:
                    continue
                if common < 0:
                    common = other
                while common != other:
                    if common > other:
                        common = parents[common]
                    else:
                        other = parents[other]
            if parents[block] != common:
                parents[block] = common
                is_done = not graph.has_cycles
    return parents


@final
class Loop:
    """A natural loop: a header, and the blocks that can get back to it without leaving those that it dominates."""

    def __init__(self, header: int) -> None:
        self.header = header
        self.parent: Loop | None = None


@final
class Loops:
    def __init__(self, graph: Graph, dominators: Dominators) -> None:
        self.innermost: list[Loop | None] = [None] * len(graph.predecessors)  # By block.
        for header in range(len(graph.predecessors) - 1, 0, -1):  # Inner loops first.
            sources = graph.predecessors[header]
            if sources[-1] >= header:
                latches = [source for source in sources if dominators.dominates(header, source)]
                if latches:
                    self._collect(graph, Loop(header), latches)

    def _collect(self, graph: Graph, loop: Loop, pending: list[int]) -> None:
        self.innermost[loop.header] = loop
        while pending:
            block = pending.pop()
            inner = self.innermost[block]
            if inner is None:
                self.innermost[block] = loop
                pending.extend(graph.predecessors[block])
                continue
            while inner.parent is not None:
                inner = inner.parent
            if inner is not loop:
                inner.parent = loop
                pending.extend(graph.predecessors[inner.header])

    def around(self, block: int) -> list[Loop]:
        """The loops that hold a block, innermost first."""
        loops: list[Loop] = []
        loop = self.innermost[block]
        while loop is not None:
            loops.append(loop)
            loop = loop.parent
        return loops

    def repeats_without(self, block: int, other: int) -> Loop | None:
        """The outermost loop that holds one block and not the other."""
        others = self.around(other)
        loops = [loop for loop in self.around(block) if loop not in others]
        return loops[-1] if loops else None
