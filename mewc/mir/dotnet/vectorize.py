"""Lets a counted loop over arrays of numbers do most of its rounds several at a time."""

from __future__ import annotations

from typing import Final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.graph import Loop, stretches_of_loops
from mewc.mir.builder import Builder, new_block
from mewc.mir.dotnet.rounds import Kind, Refusal, Round, Term
from mewc.mir.dotnet.twins import retargeted, twin_of
from mewc.mir.nodes import BinaryOperation, Block, Branch, Constant, Function, Local, Read
from mewc.mir.program import Program
from mewc.symbols.operators import Binary
from mewc.symbols.types import I32

_FEWEST_ROUNDS: Final = 16
_MOST_LOOPS: Final = 16  # In one function. Past that, the JIT would run out of locals that it tracks.


def vectorize(program: Program, function: Function) -> Function:
    stretches = stretches_of_loops(function)
    if not stretches or not (
        _overlap(stretches) or program.is_repeated(function.symbol) or program.remarks is not None
    ):
        return function
    analyses = program.analyses(function)
    twin = function
    preludes: dict[int, tuple[list[Block], list[Block]]] = {}  # By header: the new blocks, and those of the loop.
    for loop, blocks in _innermost_loops(analyses).items():
        header = blocks[0]
        end = header.terminator
        test = end.condition if isinstance(end, Branch) and end.then in blocks and not header.statements else None
        if not isinstance(test, BinaryOperation) or test.operator is not Binary.LESS or test.left.type is not I32:
            continue
        known_count = test.right.value if isinstance(test.right, Constant) else None
        if isinstance(known_count, int) and known_count < _FEWEST_ROUNDS:
            continue
        if loop.parent is None and not program.is_repeated(function.symbol):
            program.remark(end.span, "the loop is not vectorised: it runs once, which takes less than compiling would")
            continue
        try:
            round, bound = _follow(blocks, test)
            if not any([term.kind is Kind.ELEMENT and term.varies for term in round.terms.values()]):
                continue
            if len(preludes) == _MOST_LOOPS:
                raise Refusal("the function has too many such loops")
            gathered = _gathered(analyses, round)
            twin = twin_of(function) if twin is function else twin
            preludes[header.index] = (_prelude(program, twin, round, bound, gathered), blocks)
            program.remark(end.span, "on .NET, the loop runs on vectors")
        except Refusal as refusal:
            program.remark(end.span, f"the loop is not vectorised: {refusal}")
    if not preludes:
        return function
    _insert(twin, preludes)
    return twin


def _overlap(stretches: dict[int, int]) -> bool:
    starts = sorted(stretches)
    return any([starts[at] <= stretches[starts[at - 1]] for at in range(1, len(starts))])


def _innermost_loops(analyses: Analyses) -> dict[Loop, list[Block]]:
    members: dict[Loop, list[Block]] = {}
    for index, loop in enumerate(analyses.loops().innermost):
        if loop is not None:
            members.setdefault(loop, []).append(analyses.function.blocks[index])
    outer = {loop.parent for loop in members}
    return {loop: blocks for loop, blocks in members.items() if loop not in outer}


def _follow(blocks: list[Block], test: BinaryOperation) -> tuple[Round, Term]:
    counter, end = test.left, blocks[0].terminator
    assert isinstance(end, Branch)
    if any([block.handler is not None for block in blocks]):
        raise Refusal("it has a handler")
    if not isinstance(counter, Read) or end.otherwise in blocks:
        raise Refusal("it does not count up in ones")
    round = Round(blocks, counter.local)
    bound = round.value(test.right)
    round.follow(end.then)
    start = round.start_of(counter.local)
    if bound.varies or round.offset(round.values.get(start, start)) != ([], 1):
        raise Refusal("it does not count up in ones to a fixed end")
    return round, bound


def _gathered(analyses: Analyses, round: Round) -> list[Term]:
    """The locals that the loop changes, and whose value outlasts a round."""
    uses = analyses.uses()
    gathered: list[Term] = []
    for term, value in round.values.items():
        local = term.detail
        if isinstance(local, Local):
            if uses.of(local).is_in_memory or uses.of(local).is_pointed_at:
                raise Refusal("it changes a variable that is shared")
            is_changed = term.kind is Kind.CARRIED and value is not term
            if is_changed and round.header.index in analyses.liveness().live_blocks(local):
                gathered.append(term)
    return gathered


def _prelude(program: Program, twin: Function, round: Round, bound: Term, gathered: list[Term]) -> list[Block]:
    from mewc.mir.dotnet.vector_loops import VectorLoop

    blocks, local_count = twin.blocks, len(twin.locals)
    builder = Builder(twin, new_block("wide"))
    builder.origin = round.header.terminator.origin
    try:
        VectorLoop(program.vectors(), builder, round, gathered, blocks[round.header.index]).write(bound)
        return twin.blocks
    except Refusal:
        del twin.locals[local_count:]
        raise
    finally:
        twin.blocks = blocks


def _insert(twin: Function, preludes: dict[int, tuple[list[Block], list[Block]]]) -> None:
    """Each way into a loop, but for its own ways back, goes to its prelude."""
    entrances = [preludes[block.index][0][0] if block.index in preludes else block for block in twin.blocks]
    headers = {block.index: header for header, (_, members) in preludes.items() for block in members}
    for block in twin.blocks:
        header = headers.get(block.index, 0)
        entrance, entrances[header] = entrances[header], twin.blocks[header]
        block.terminator = retargeted(block.terminator, entrances)
        entrances[header] = entrance
    ordered: list[Block] = []
    for block in twin.blocks:
        ordered.extend(preludes[block.index][0] if block.index in preludes else [])
        ordered.append(block)
    twin.set_blocks(ordered)
