"""Lets a loop over `text.chars()` read the string itself, so that the array of characters is never made."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mewc.mir import standard
from mewc.mir.nodes import (
    Assign,
    BinaryOperation,
    Branch,
    Call,
    Check,
    Declare,
    Element,
    Expression,
    Function,
    Length,
    Local,
    Read,
)
from mewc.mir.passes.facts import defining
from mewc.mir.passes.graph import count_reads
from mewc.mir.values import is_std
from mewc.symbols import known
from mewc.symbols.types import STRING

if TYPE_CHECKING:
    from mewc.mir.program import Program


@final
class _Loop:
    """The parts of a loop that lowering or `fuse` wrote: `index < array.count`, `array[index]` and `index + 1`."""

    def __init__(self, array: Local, test: BinaryOperation) -> None:
        self.array = array
        self.test = test
        self.fetch: Declare | None = None
        self.step: BinaryOperation | None = None


def walk_characters(program: Program, function: Function) -> None:
    loops: dict[Local, _Loop] = {}  # By index.
    for block in function.blocks:
        for statement in block.statements if loops else []:
            if isinstance(statement, Declare) and isinstance(statement.value, Element):
                loop = _loop_of(statement.value.index, loops)
                if loop is not None and statement.value.check is Check.PROVEN:
                    loop.fetch = statement
            elif isinstance(statement, Assign) and isinstance(statement.value, BinaryOperation):
                loop = _loop_of(statement.place, loops)
                if loop is not None:
                    loop.step = statement.value
        end = block.terminator
        if isinstance(end, Branch) and isinstance(end.condition, BinaryOperation):
            _note_loop(end.condition, loops)
    if loops:
        reads = count_reads(function)
        for index, loop in loops.items():
            if reads[loop.array.index] == 2:  # The test and the fetch.
                _rewrite(program, index, loop)


def _loop_of(index: Expression, loops: dict[Local, _Loop]) -> _Loop | None:
    return loops.get(index.local) if isinstance(index, Read) else None


def _note_loop(test: BinaryOperation, loops: dict[Local, _Loop]) -> None:
    index = test.left
    if isinstance(index, Read) and index.local.is_cursor and isinstance(test.right, Length):
        array = test.right.array
        made = defining(array)
        if isinstance(array, Read) and isinstance(made, Call) and is_std(made.function, "chars"):
            loops[index.local] = _Loop(array.local, test)


def _rewrite(program: Program, offset: Local, loop: _Loop) -> None:
    text = loop.array
    definition = text.definition
    if loop.fetch is None or loop.step is None or definition is None or not isinstance(definition.value, Call):
        return
    world = program.world
    span = loop.test.span
    text.type = STRING
    definition.value = definition.value.arguments[0]
    loop.test.right = standard.intrinsic(world, span, known.TEXT_SIZE, [Read(span, text)])
    loop.fetch.value = standard.intrinsic(world, span, known.TEXT_CHAR, [Read(span, text), Read(span, offset)])
    loop.step.right = standard.intrinsic(world, span, known.CHAR_SIZE, [Read(span, loop.fetch.local)])
