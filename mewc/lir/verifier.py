"""Checks that a method keeps LIR's promises: types and depth of the stack, labels, and stores before loads."""

from __future__ import annotations

from mewc.diagnostics.model import InternalError
from mewc.lir.effects import growth
from mewc.lir.model import Label, Method, Op, Program, SlotAccess, jump_targets
from mewc.lir.stack import Misfit, Stack, require


def verify(program: Program, method: Method) -> None:
    try:
        _check_stack(program, method)
        positions = _find_labels(method)
        _check_regions(method, positions)
        if not method.has_side_entries:
            _check_stores(method, positions)
    except Misfit as misfit:
        raise InternalError(f"the LIR of {method.symbol.full_name()} is wrong after lowering: {misfit}") from None


def _check_stack(program: Program, method: Method) -> None:
    stack = Stack(program, method)
    for index, instruction in enumerate(method.instructions):
        try:
            depth = len(stack.types) + growth(instruction)
            stack.step(instruction)
            require(len(stack.types) == depth, "it has another effect on the stack than its operation")
        except Misfit as misfit:
            raise Misfit(f"at instruction {index}, {instruction.op.name}, {misfit}") from None


def _ends_path(op: Op) -> bool:
    return op in (Op.JUMP, Op.RETURN, Op.FAIL, Op.UNREACHABLE, Op.LEAVE, Op.RESUME, Op.THROW)


def _find_labels(method: Method) -> dict[int, int]:
    instructions = method.instructions
    require(len(instructions) > 0 and _ends_path(instructions[-1].op), "it runs off its end")
    positions: dict[int, int] = {}
    for index, instruction in enumerate(instructions):
        if isinstance(instruction, Label):
            require(0 <= instruction.label < len(method.labels), "a label has no name")
            require(positions.setdefault(instruction.label, index) == index, "a label stands in two places")
    for instruction in instructions:
        for label in jump_targets(instruction):
            require(label in positions, "a jump leads to a label that stands nowhere")
    return positions


def _check_regions(method: Method, positions: dict[int, int]) -> None:
    """Only LEAVE and RESUME cross the edge of a region or of its handler, and only outwards."""
    instructions = method.instructions
    stretches = [(0, len(instructions))] * len(instructions)  # The innermost one around each instruction.
    ends = {positions[region.end] for region in method.regions}
    for region in reversed(method.regions):
        start, handler, end = positions[region.start], positions[region.handler], positions[region.end]
        for last in (handler - 1, end - 1):
            require(last in ends or _ends_path(instructions[last].op), "a region is fallen out of")
        stretches[start:end] = [(start, handler)] * (handler - start) + [(handler, end)] * (end - handler)
    for index, instruction in enumerate(instructions if method.regions else []):
        own = stretches[index]
        require(instruction.op is not Op.RETURN or own == (0, len(instructions)), "it returns from inside a region")
        for label in jump_targets(instruction):
            target = stretches[positions[label]]
            is_outward = target != own and target[0] <= index < target[1]
            require(
                is_outward if instruction.op is Op.LEAVE else target == own, f"jump {index} crosses a region's edge"
            )


def _check_stores(method: Method, positions: dict[int, int]) -> None:
    """Sweeps the method until the locals that are sure to be stored at each label, kept as bits, settle."""
    at_label: dict[int, int] = {}
    handlers = {region.start: region.handler for region in method.regions}
    has_changed = True
    while has_changed:
        has_changed = False
        stored = 0
        for index, instruction in enumerate(method.instructions):
            op = instruction.op
            if isinstance(instruction, Label):
                stored &= at_label.get(instruction.label, -1)
                at_label[instruction.label] = stored
                if instruction.label in handlers:
                    at_label[handlers[instruction.label]] = stored
            elif isinstance(instruction, SlotAccess):
                if op is Op.STORE_LOCAL:
                    stored |= 1 << instruction.slot
                elif instruction.is_of_local() and not stored >> instruction.slot & 1:
                    raise Misfit(f"instruction {index} uses local {instruction.slot} before it is stored")
            for label in jump_targets(instruction):
                before = at_label.get(label, -1)
                at_label[label] = before & stored
                has_changed = has_changed or (positions[label] < index and before & stored != before)
            if _ends_path(op):
                stored = -1
