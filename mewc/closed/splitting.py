"""Cuts a huge function into parts, because an optimising compiler's time grows with the square of a function's size.

The variables live in a struct that all parts share. A part is called with the number of the block to go on at, and
gives that of the next block that is not its own, or -1 once the function has returned.
"""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
import mewc.lir.model as lir
from mewc.closed.layouts import Record, Shape
from mewc.closed.nodes import PURE, READS_MEMORY, READS_VARIABLES, Statement
from mewc.closed.reach import Reach
from mewc.closed.stack import Body
from mewc.closed.structure import BasicBlock, structure
from mewc.symbols.model import TypeKind
from mewc.symbols.types import I32, NamedType

_LARGEST_FUNCTION: Final = 12_000  # In instructions.
_PART_SIZE: Final = 250  # In statements.
_DEBUG_PART_SIZE: Final = 80
_ALLOCATION_WEIGHT: Final = 20
_RETURNED: Final = -1


def is_huge(reach: Reach, method: lir.Method) -> bool:
    """An allocation counts as many instructions, since it is inlined and adds to what may alias."""
    made = [each.type for each in method.instructions if isinstance(each, lir.NewObject)]
    storages = [reach.source.definition(type.symbol).storage for type in made if isinstance(type, NamedType)]
    return len(method.instructions) + _ALLOCATION_WEIGHT * storages.count(lir.Storage.CLASS) > _LARGEST_FUNCTION


@final
class Splitter:
    """Made before the body is translated, so that its variables go into the struct."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.reach = body.reach
        layouts = body.reach.layouts
        self.integer = layouts.of(I32)
        self.layout = layouts.named(layouts.new_type("$Variables_" + body.function.name, TypeKind.STRUCT))
        self.record = Record(None)
        self.frame = closed.Variable(body.names.claim("frame"), layouts.named(self.layout.type.reference()), PURE)
        self.at = closed.Variable(body.names.claim("at"), self.integer, READS_VARIABLES)
        body.frame = closed.Dereference(self.frame), self.record
        result = body.function.result
        self.results = [] if result.shape is Shape.VOID else [body.variable("result", result, READS_VARIABLES)]

    def split(self) -> None:
        function = self.body.function
        self.reach.layouts.complete(self.layout, self.record)
        opening = self.body.blocks[0]  # It moves the arguments into the struct.
        parts = _divide(self.body.blocks[1:], _DEBUG_PART_SIZE if self.reach.program.is_debug else _PART_SIZE)
        owners = {block: number for number, part in enumerate(parts) for block in part}
        entrances: list[dict[BasicBlock, None]] = [{} for _ in parts]
        for block in [opening, *owners]:
            for target in block.targets:
                if owners[target] != owners.get(block):
                    entrances[owners[target]][target] = None

        loop, switch = closed.Loop("parts", []), closed.Switch("part", self.at)
        loop.body, switch.body, loop.is_left = [switch], [closed.Break(loop)], True
        for blocks, entered in zip(parts, entrances, strict=True):
            if entered:
                call = closed.Call(self._part(blocks, list(entered)), [self.frame, self.at])
                switch.arms.append(closed.Arm([self._number(each) for each in entered], [closed.Store(self.at, call)]))
        variables = closed.Variable(self.body.names.claim("variables"), self.layout, READS_MEMORY)
        function.locals = [variables, self.frame, self.at]
        function.body = [
            closed.Store(self.frame, closed.AddressOf(self.frame.layout, variables)),
            *opening.statements,
            closed.Store(self.at, self._number(parts[0][0])),
            loop,
            closed.Unreachable([]) if function.never_returns else closed.Return(self.results),
        ]

    def _number(self, block: BasicBlock) -> closed.Constant:
        return closed.Constant(self.integer, block.index)

    def _part(self, blocks: list[BasicBlock], entrances: list[BasicBlock]) -> closed.Function:
        whole = self.body.function
        part = self.reach.new_function(f"{whole.name}_part", closed.Role.PART, I32, [], whole.symbol)
        part.is_users, part.parameters = whole.is_users, [self.frame, self.at]
        goes_forward = all([target.index > block.index for block in blocks for target in block.targets])
        is_rare = whole is self.reach.program.entry or lir.is_derived(self.body.instance.symbol)
        part.is_cold = goes_forward and is_rare
        for block in blocks:
            last = block.statements[-1] if block.statements else None
            if isinstance(last, closed.Return):
                stores: list[Statement] = [closed.Store(self.results[0], value) for value in last.operands]
                block.statements[-1:] = [*stores, closed.Return([closed.Constant(self.integer, _RETURNED)])]
            for position, target in enumerate(block.targets):
                if not blocks[0].index <= target.index <= blocks[-1].index:
                    leaving = block.targets[position] = BasicBlock("leave", block.index)
                    leaving.statements.append(closed.Return([self._number(target)]))
        entry = BasicBlock("entry", 0)
        entry.test, entry.keys, entry.targets = self.at, [[self._number(each)] for each in entrances[:-1]], entrances
        part.body = structure(part, entry, self.integer)
        self.body.instance.parts.append(part)
        return part


def _divide(blocks: list[BasicBlock], largest: int) -> list[list[BasicBlock]]:
    """Also cuts long blocks, and numbers all anew."""
    parts: list[list[BasicBlock]] = []
    size = largest
    index = 0
    for block in blocks:
        statements, pieces = block.statements, [block]
        pieces += [BasicBlock("next", 0) for _ in range(largest, len(statements), largest)]
        last = pieces[-1]
        last.test, last.keys, last.targets, last.span = block.test, block.keys, block.targets, block.span
        for number, piece in enumerate(pieces):
            piece.statements = statements[number * largest : (number + 1) * largest]
            if piece is not last:
                piece.test, piece.keys, piece.targets = None, None, [pieces[number + 1]]
            if size >= largest:
                parts.append([])
                size = 0
            parts[-1].append(piece)
            size += len(piece.statements) + (0 if piece.test is None else 1)
            piece.index = index = index + 1
    return parts
