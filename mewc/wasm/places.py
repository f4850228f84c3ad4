"""Where the slots of a value are.

Nothing can point into a WebAssembly object, so an address is no value here: it is a Place, known while compiling. A
function that takes one has a copy for each kind of place. It is given the object, or the array and the index. For a
variable, which nothing else can reach meanwhile, it is given the slots, and gives back what it may change.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import final

from mewc.wasm.module import Member
from mewc.wasm.slots import Slot


class Kind(Enum):
    LOCAL = auto()
    FIELD = auto()
    ELEMENT = auto()


@final
class Cell:
    """One slot of a place. It is read by `opening`, the index if there is one, and `read`."""

    def __init__(self, slot: Slot, read: str, write: str, opening: str = "", member: Member | None = None) -> None:
        self.slot = slot
        self.read = read
        self.write = write
        self.opening = opening  # From an array to the slot's column.
        self.member = member


@final
class Place:
    def __init__(self, kind: Kind, cells: list[Cell], holders: list[str], holder_types: list[str]) -> None:
        self.kind = kind
        self.cells = cells
        self.holders = holders  # The instructions that push the object, or the array and the index.
        self.holder_types = holder_types

    def part(self, start: int, count: int) -> Place:
        return Place(self.kind, self.cells[start : start + count], self.holders, self.holder_types)

    def held_in(self, variables: list[str]) -> Place:
        return Place(self.kind, self.cells, ["local.get " + name for name in variables], self.holder_types)

    def key(self) -> str:
        """Equal for two places of one type if the same code serves both."""
        return "" if self.kind is Kind.LOCAL else self.cells[0].opening + self.cells[0].read

    def locate(self, cell: Cell, code: list[str]) -> None:
        if cell.opening:
            code.extend([self.holders[0], cell.opening, self.holders[1]])
        else:
            code.extend(self.holders)

    def read(self, code: list[str]) -> None:
        for cell in self.cells:
            self.locate(cell, code)
            code.append(cell.read)

    def write(self, cell: Cell, code: list[str]) -> None:
        """After `locate` and the value."""
        if cell.member is not None:
            cell.member.is_mutable = True
        code.append(cell.write)

    def pop(self, code: list[str]) -> None:
        """Takes a variable's value from the stack."""
        code.extend([cell.write for cell in self.cells[::-1]])


def in_variables(slots: list[Slot], names: list[str]) -> Place:
    cells = [Cell(slot, "local.get " + name, "local.set " + name) for slot, name in zip(slots, names, strict=True)]
    return Place(Kind.LOCAL, cells, [], [])
