"""Lets the locals of a long method share slots.

.NET allows 65,535 and keeps about 1,000 in registers, and each takes room in every frame of a deep recursion.
"""

from __future__ import annotations

from typing import Final

from mewc.lir.model import Label, Method, Op, Slot, SlotAccess, jump_targets
from mewc.symbols.types import Type

MAX_UNSHARED_LOCALS: Final = 200
_MAX_LABELS_SPANNED: Final = 32  # Keeps the work linear.


def share_slots(method: Method, keeps_names: bool) -> None:
    """A local is free after its last use, provided that nothing jumps into the stretch where it is used."""
    instructions = method.instructions
    firsts = [-1] * len(method.locals)
    lasts = [-1] * len(method.locals)
    is_pinned = [keeps_names and slot.name != "" for slot in method.locals]
    for index, instruction in enumerate(instructions):
        if isinstance(instruction, SlotAccess) and instruction.is_of_local():
            number = instruction.slot
            lasts[number] = index
            if firsts[number] < 0:
                firsts[number] = index
            if instruction.op is Op.LOCAL_ADDRESS:
                is_pinned[number] = True
    _pin_entered(method, firsts, lasts, is_pinned)

    slots: list[Slot] = []
    numbers = [-1] * len(method.locals)
    idle: dict[Type, list[int]] = {}
    for index, instruction in enumerate(instructions):
        if isinstance(instruction, SlotAccess) and instruction.is_of_local():
            old = instruction.slot
            free = idle.setdefault(instruction.type, [])
            if numbers[old] < 0 and free and not is_pinned[old]:
                numbers[old] = free.pop()
            elif numbers[old] < 0:
                numbers[old] = len(slots)
                slots.append(method.locals[old] if is_pinned[old] else Slot("", instruction.type, 0))
            instruction.slot = numbers[old]
            if index == lasts[old] and not is_pinned[old]:
                free.append(numbers[old])
    method.locals = slots


def _pin_entered(method: Method, firsts: list[int], lasts: list[int], is_pinned: list[bool]) -> None:
    earliest = [len(method.instructions)] * len(method.labels)  # Of the jumps to each label.
    latest = [-1] * len(method.labels)
    placed: list[int] = []
    placed_before: list[int] = []
    for index, instruction in enumerate(method.instructions):
        placed_before.append(len(placed))
        if isinstance(instruction, Label):
            placed.append(instruction.label)
        for label in jump_targets(instruction):
            earliest[label] = min(earliest[label], index)
            latest[label] = index
    for number in range(len(firsts)):
        start, end = placed_before[firsts[number]], placed_before[lasts[number]]
        if end - start > _MAX_LABELS_SPANNED:
            is_pinned[number] = True
            continue
        for label in placed[start:end]:
            if earliest[label] < firsts[number] or latest[label] > lasts[number]:
                is_pinned[number] = True
