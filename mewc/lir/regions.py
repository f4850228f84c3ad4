"""Nests the blocks of a function that has handlers into regions, as .NET wants them.

MIR gives each block a handler, and allows any order and any edge. A region is one stretch of code with its handler
right after it. It is entered at its start, and left by LEAVE. So an edge between regions goes through a few
instructions of its own, and a region that is entered in several places starts by choosing among them.
"""

from __future__ import annotations

from typing import final

import mewc.lir.model as lir
import mewc.mir.nodes as mir
from mewc.diagnostics.model import InternalError
from mewc.lir.frame import Frame
from mewc.lir.model import Op
from mewc.symbols.types import ANY, I32


@final
class _Area:
    """The function's body, the code that `handler` protects, or the code of a cleanup."""

    def __init__(self, parent: _Area | None, handler: mir.Block | None, is_cleanup: bool) -> None:
        self.parent = parent
        self.handler = handler
        self.depth: int = 0 if parent is None else parent.depth + 1
        # The cleanup that it lies in, or the body.
        self.home: _Area = self if is_cleanup or parent is None else parent.home
        self.items: list[mir.Block | _Area] = []
        self.is_placed = parent is None
        self.cleanup: _Area | None = None
        self.entries: dict[mir.Block, None] = {}  # The blocks in it that are jumped to from outside.
        self.door = -1  # The label before its start.


@final
class Regions:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.code = frame.code
        self.blocks = frame.body.blocks
        self.body = _Area(None, None, False)
        self.protected: dict[mir.Block, _Area] = {}  # By handler.
        self.areas: dict[mir.Block, _Area] = {}
        self.by_label = {frame.labels[block.index]: block for block in self.blocks}
        self.chosen = -1  # The local that names the block which a region is entered for.
        self._find_areas()
        for block in self.blocks:
            self._place(self.areas[block], block)
            for target in block.terminator.successors():
                self._note_edge(self.areas[block], target)
        self._note_edge(self.body, self.blocks[0])
        for handler, area in self.protected.items():
            if area.cleanup is None and area.parent is not None:
                self._note_edge(area.parent, handler)
        if any([len(area.entries) > 1 for area in self.protected.values()]):
            self.chosen = self.code.new_temporary("entrance", I32)
            self.code.method.has_side_entries = True

    def _find_areas(self) -> None:
        waiting = [(self.blocks[0], self.body)]
        while waiting:
            block, home = waiting.pop()
            known = self.areas.get(block)
            if known is not None:
                if known.home is not home:
                    raise InternalError(f"a cleanup in {self.frame.host.full_name()} shares a block with other code")
                continue
            self.areas[block] = self._area_under(block.handler, home, waiting)
            waiting.extend([(target, home) for target in block.terminator.successors()])

    def _area_under(self, handler: mir.Block | None, home: _Area, waiting: list[tuple[mir.Block, _Area]]) -> _Area:
        if handler is None:
            return home
        area = self.protected.get(handler)
        if area is None:
            parent = self._area_under(handler.handler, home, waiting)
            area = self.protected[handler] = _Area(parent, handler, False)
            area.door = self.code.new_label("enter")
            if handler.is_cleanup:
                area.cleanup = _Area(parent, handler, True)
                area.cleanup.is_placed = True
            waiting.append((handler, area.cleanup or home))
        return area if area.home is home else home

    def _place(self, area: _Area, item: mir.Block | _Area) -> None:
        area.items.append(item)
        if not area.is_placed and area.parent is not None:
            area.is_placed = True
            self._place(area.parent, area)

    def _entered(self, source: _Area, target: mir.Block) -> list[_Area]:
        """The regions that an edge goes into, innermost first."""
        entered: list[_Area] = []
        area = self.areas[target]
        while area is not source:
            if area.depth >= source.depth and area.parent is not None:
                entered.append(area)
                area = area.parent
            elif source.parent is not None:
                source = source.parent
        return entered

    def _note_edge(self, source: _Area, target: mir.Block) -> None:
        for area in self._entered(source, target):
            area.entries[target] = None

    def arrange(self, pieces: list[list[lir.Instruction]]) -> None:
        """`pieces` has the instructions of each block, which never fall through."""
        self._go(self.body, self.blocks[0], 0)
        self._write_area(self.body, pieces)
        self._drop_idle_jumps()

    def _write_area(self, area: _Area, pieces: list[list[lir.Instruction]]) -> None:
        detours: dict[int, int] = {}
        for item in area.items:
            if isinstance(item, _Area):
                self._write_region(item, pieces)
            else:
                self._write_block(area, pieces[item.index], detours)
        for label, detour in detours.items():
            self.code.place(detour)
            self._go(area, self.by_label[label], 0)

    def _write_block(self, area: _Area, instructions: list[lir.Instruction], detours: dict[int, int]) -> None:
        code = self.code
        for instruction in instructions:
            if isinstance(instruction, lir.Jump) and instruction.op is Op.JUMP:
                if instruction.label in self.by_label:
                    code.statement = instruction.statement
                    self._go(area, self.by_label[instruction.label], instruction.span)
                    continue
                if instruction.label == self.frame.exit and area is not self.body:
                    instruction.op = Op.LEAVE
            elif isinstance(instruction, lir.Jump):
                instruction.label = self._within(area, instruction.label, detours)
            elif isinstance(instruction, lir.Switch):
                instruction.labels = [self._within(area, label, detours) for label in instruction.labels]
            code.instructions.append(instruction)

    def _within(self, area: _Area, label: int, detours: dict[int, int]) -> int:
        """A conditional jump has to stay in its area."""
        target = self.by_label.get(label)
        if target is None or self.areas[target] is area:
            return label
        if label not in detours:
            detours[label] = self.code.new_label("cross")
        return detours[label]

    def _go(self, source: _Area, target: mir.Block, span: int) -> None:
        code = self.code
        entered = self._entered(source, target)
        if any([len(area.entries) > 1 for area in entered]):
            code.integer(span, target.index)
            code.store_local(span, self.chosen)
        label = entered[-1].door if entered else self.frame.labels[target.index]
        lands_in = entered[-1].parent if entered else self.areas[target]
        code.emit(lir.Jump(Op.JUMP if lands_in is source else Op.LEAVE, span, label))

    def _write_region(self, area: _Area, pieces: list[list[lir.Instruction]]) -> None:
        code = self.code
        handler = area.handler
        assert handler is not None
        region = lir.Region(code.new_label("try"), code.new_label("handler"), code.new_label("end"), handler.is_cleanup)
        code.place(area.door)
        code.place(region.start)
        self._choose_entry(area)
        self._write_area(area, pieces)
        code.place(region.handler)
        if area.cleanup is not None:
            self._go(area.cleanup, handler, 0)
            self._write_area(area.cleanup, pieces)
        else:
            first = handler.statements[0] if handler.statements else None
            value = first.value if isinstance(first, mir.Declare) else None
            span = value.span if isinstance(value, mir.Caught) else 0
            type = value.type if isinstance(value, mir.Caught) else ANY
            code.statement = span
            code.plain(Op.CAUGHT, span, type)
            code.store_local(span, self.frame.caught_slot(type))
            self._go(area, handler, 0)
        code.place(region.end)
        code.method.regions.append(region)

    def _choose_entry(self, area: _Area) -> None:
        code = self.code
        targets = list(area.entries)
        if len(targets) > 1:
            for target in targets[1:]:
                other = code.new_label("other")
                code.load_local(0, self.chosen)
                code.integer(0, target.index)
                code.plain(Op.EQUAL, 0, I32)
                code.jump_if(0, False, other)
                self._go(area, target, 0)
                code.place(other)
        self._go(area, targets[0], 0)

    def _drop_idle_jumps(self) -> None:
        """And the labels that nothing names."""
        method = self.code.method
        kept: list[lir.Instruction] = []
        for instruction in method.instructions:
            last = kept[-1] if kept else None
            if isinstance(instruction, lir.Label) and isinstance(last, lir.Jump):
                if last.op is Op.JUMP and last.label == instruction.label and not last.statement:
                    kept.pop()
            kept.append(instruction)
        named = {label for instruction in kept for label in lir.jump_targets(instruction)}
        for region in method.regions:
            named.update([region.start, region.handler, region.end])
        named.add(self.frame.exit)
        method.instructions[:] = [each for each in kept if not isinstance(each, lir.Label) or each.label in named]
