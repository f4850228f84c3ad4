"""Where a local is live: where some path leads on to a use of it without passing a definition."""

from __future__ import annotations

from typing import final

from mewc.mir.analysis.graph import Graph
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Local


@final
class Liveness:
    """Each local is followed back from its uses when it is asked about, so the work is the size of its range.

    A block may leave for its handler before any of its definitions, so what is live there is live all through it.
    """

    def __init__(self, uses: Uses, graph: Graph) -> None:
        self._uses = uses
        self._graph = graph
        self._blocks: dict[Local, set[int]] = {}

    def live_blocks(self, local: Local) -> set[int]:
        """The blocks at whose start the local is live."""
        live = self._blocks.get(local)
        if live is None:
            live = self._blocks[local] = self.follow(local)
        return live

    def follow(self, local: Local) -> set[int]:
        variable = self._uses.of(local)
        blocks = self._uses.function.blocks
        first_definitions = {site.block.index: site.index for site in reversed(variable.definitions)}
        live: set[int] = set()
        for use in variable.uses:
            if use.site.index <= first_definitions.get(use.site.block.index, use.site.index):
                live.add(use.site.block.index)
        pending = list(live)
        while pending:
            block = pending.pop()
            for source in self._graph.predecessors[block]:
                if source not in live and (source not in first_definitions or blocks[source].handler is blocks[block]):
                    live.add(source)
                    pending.append(source)
        return live
