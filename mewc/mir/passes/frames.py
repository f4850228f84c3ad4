"""Which locals a state machine keeps in its frame. Those of one type that are never needed together share a slot."""

from __future__ import annotations

from heapq import heappop, heappush

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Variable
from mewc.mir.nodes import Assign, Block, Declare, Function, Local, Read
from mewc.mir.program import Program
from mewc.symbols.types import Type


def choose_frame(program: Program, analyses: Analyses, resumed: list[Block]) -> tuple[list[Local], list[Local]]:
    """The locals that are live where some wait ends, and those among them that another wait may come without."""
    function = analyses.function
    waits = {block.index for block in resumed}
    frame: list[Local] = []
    late: list[Local] = []
    lives: list[tuple[int, int, Variable]] = []  # From the first to the last block in which each is set or live.
    for variable in analyses.uses().variables:
        live = analyses.liveness().follow(variable.local)  # Not kept: together they take the square of the code's size.
        if not waits.isdisjoint(live):
            frame.append(variable.local)
            if not variable.is_given and (0 in live or not waits <= live):
                late.append(variable.local)
                if _can_share(variable) and (program.optimize or not variable.local.name):
                    live.update([site.block.index for site in variable.definitions])
                    lives.append((min(live), max(live), variable))
    names = ", ".join([f"`{local.name}`" for local in frame if local.name]) or "no variable"
    program.remark(function.symbol.span, f"its frame holds {names}")
    slots = _share_slots(function, lives)
    return _in_slots(frame, slots), _in_slots(late, slots)


def _in_slots(locals: list[Local], slots: dict[Local, Local]) -> list[Local]:
    return list(dict.fromkeys([slots.get(local, local) for local in locals]))


def _can_share(variable: Variable) -> bool:
    """Only if it is read and written as a whole, since liveness does not follow addresses."""
    is_plain = not variable.is_in_memory and not variable.is_pointed_at
    return is_plain and all([isinstance(use.node, Read) for use in variable.uses])


def _share_slots(function: Function, lives: list[tuple[int, int, Variable]]) -> dict[Local, Local]:
    """Gives the new local that stands for each one that shares."""
    groups: list[list[Variable]] = []
    endings: dict[Type, list[tuple[int, int]]] = {}  # Heaps of the last block and the number of each group.
    for first, last, variable in sorted(lives, key=lambda life: life[0]):
        heap = endings.setdefault(variable.local.type, [])
        if heap and heap[0][0] < first:
            number = heappop(heap)[1]
        else:
            number = len(groups)
            groups.append([])
        groups[number].append(variable)
        heappush(heap, (last, number))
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
