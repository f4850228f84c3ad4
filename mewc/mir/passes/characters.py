"""Lets loops over `text.chars()` read the string itself, so that the array of characters is never made.

It takes an array that is only walked: by indexes that count from 0 to its length and serve nothing else. Each index
then becomes an offset into the string.
"""

from __future__ import annotations

from typing import final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Site, Use, Uses, Variable
from mewc.mir.builder import std_call
from mewc.mir.nodes import BinaryOperation, Branch, Declare, Element, Expression, Length, Local, Read
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program
from mewc.mir.values import is_constant, is_read_of
from mewc.symbols import known
from mewc.symbols.operators import Binary
from mewc.symbols.types import STRING


def takes_characters(uses: Uses) -> bool:
    return uses.may_call(known.CHARS)


@final
class _Walk:
    """The uses of one index: its test against the length, the elements that it reads, and its steps."""

    def __init__(self, index: Local, test: Use) -> None:
        self.index = index
        self.test = test
        self.fetches: list[Use] = []
        self.steps: list[Use] = []


def walk_characters(program: Program, analyses: Analyses) -> bool:
    edits = Edits(analyses.function)
    for array, site, call in analyses.uses().results_of(known.CHARS):
        walks = _find_walks(analyses, array)
        if walks:
            text = analyses.function.add_local("", STRING, call.span, "text")
            edits.swap(site.node, Declare(site.node.span, text, call.arguments[0]))
            for walk in walks:
                _rewrite(program, analyses, edits, walk, text)
            program.remark(call.span, "no array of characters is made: the loop reads the string")
        else:
            program.remark(call.span, "the array of characters is made, since it is used for more than a plain walk")
    return edits.apply()


def _find_walks(analyses: Analyses, array: Variable) -> list[_Walk]:
    """None at all unless they account for every use of the array."""
    walks: list[_Walk] = []
    for use in array.uses:
        if isinstance(use.user, Length):
            walk = _find_walk(analyses, use)
            if walk is None:
                return []
            walks.append(walk)
    return walks if sum([1 + len(walk.fetches) for walk in walks]) == len(array.uses) else []


def _find_walk(analyses: Analyses, length: Use) -> _Walk | None:
    branch = length.site.node
    test = branch.condition if isinstance(branch, Branch) else None
    if not isinstance(branch, Branch) or not isinstance(test, BinaryOperation) or test.operator is not Binary.LESS:
        return None
    tested = analyses.ssa().value_of(test.left)
    if tested is None or test.right is not length.user or len(analyses.graph().predecessors[branch.then.index]) > 1:
        return None
    walk = _Walk(tested.local, length)
    index = analyses.uses().of(tested.local)
    for use in index.uses:
        user = use.user
        if user is test:
            continue
        if use.value is not tested or not analyses.dominators().dominates(branch.then.index, use.site.block.index):
            return None
        if isinstance(user, Element) and is_read_of(user.array, length.local) and user not in analyses.uses().targets:
            walk.fetches.append(use)
        elif isinstance(user, BinaryOperation) and user.operator is Binary.ADD and is_constant(user.right, 1):
            walk.steps.append(use)
        else:
            return None
    steps = [use.user for use in walk.steps]
    others = [site for site in index.definitions if site.value() not in steps]
    is_counter = len(others) + len(steps) == len(index.definitions) and all(
        [is_constant(site.value(), 0) for site in others]
    )
    made = analyses.uses().of(length.local).definitions[0].block.index
    outlasts_array = any([analyses.loops().repeats_without(made, site.block.index) for site in others])
    return walk if is_counter and not index.is_given and not outlasts_array else None


def _rewrite(program: Program, analyses: Analyses, edits: Edits, walk: _Walk, text: Local) -> None:
    span = walk.test.node.span
    world = program.world

    def character() -> Expression:
        return std_call(world, span, known.TEXT_CHAR, [Read(span, text), Read(span, walk.index)])

    assert walk.test.user is not None
    edits.replace(walk.test.site.node, walk.test.user, std_call(world, span, known.TEXT_SIZE, [Read(span, text)]))
    for fetch in walk.fetches:
        assert fetch.user is not None
        edits.replace(fetch.site.node, fetch.user, character())
    for step in walk.steps:
        assert isinstance(step.user, BinaryOperation)
        held = _holder(analyses, walk, step.site)
        size = std_call(world, span, known.CHAR_SIZE, [character() if held is None else Read(span, held)])
        edits.replace(step.site.node, step.user.right, size)


def _holder(analyses: Analyses, walk: _Walk, step: Site) -> Local | None:
    """A local that has this round's character at the step."""
    for fetch in walk.fetches:
        value = analyses.ssa().defined[fetch.site.index]
        if value is not None and fetch.site.value() is fetch.user and fetch.site.index < step.index:
            if analyses.dominators().dominates(value.block, step.block.index) and analyses.ssa().is_held(value, step):
                return value.local
    return None
