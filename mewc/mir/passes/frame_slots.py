"""Lets the locals in a state machine's frame share a slot, if they have one type and are never needed together."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import final

from mewc.mir.analysis.uses import Variable
from mewc.mir.nodes import Assign, Declare, Function, Local, Read
from mewc.symbols.types import Type


@final
class Life:
    """From the first to the last of the blocks in which a local is set or live."""

    def __init__(self, variable: Variable, live: set[int]) -> None:
        blocks = [*live, *[site.block.index for site in variable.definitions]]
        self.variable = variable
        self.first = min(blocks)
        self.last = max(blocks)


def can_share(variable: Variable, keeps_names: bool) -> bool:
    """Only if it is read and written as a whole, since liveness does not follow addresses."""
    if variable.is_given or variable.is_in_memory or variable.is_pointed_at or (keeps_names and variable.local.name):
        return False
    return all([isinstance(use.node, Read) for use in variable.uses])


def share_slots(function: Function, lives: list[Life]) -> dict[Local, Local]:
    """Gives the new local that stands for each one that shares."""
    groups: list[list[Variable]] = []
    endings: dict[Type, list[tuple[int, int]]] = {}  # Heaps of the last block and the number of each group.
    for life in sorted(lives, key=lambda each: each.first):
        heap = endings.setdefault(life.variable.local.type, [])
        if heap and heap[0][0] < life.first:
            number = heappop(heap)[1]
        else:
            number = len(groups)
            groups.append([])
        groups[number].append(life.variable)
        heappush(heap, (life.last, number))
    slots: dict[Local, Local] = {}
    for group in groups:
        if len(group) > 1:
            slot = function.add_local("", group[0].local.type, function.span, "slot")
            for variable in group:
                slots[variable.local] = slot
                _rename(variable, slot)
    return slots


def _rename(variable: Variable, slot: Local) -> None:
    for use in variable.uses:
        read = use.node
        assert isinstance(read, Read)
        read.local = slot
    for site in variable.definitions:
        node = site.node
        if isinstance(node, Declare):
            node.local = slot
        else:
            assert isinstance(node, Assign)
            node.place = Read(node.place.span, slot)
