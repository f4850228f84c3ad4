"""Jump threading: where a block only tests a value that the way in has just chosen, that way skips the test.

Inlining leaves such tests between the steps of `xs.find(f).map(g).unwrap_or(0)`.
"""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Assign, Block, Branch, Expression, Jump, Local, Read, Switch
from mewc.mir.passes.editing import simplify_graph
from mewc.mir.passes.folding import chosen_target
from mewc.mir.program import Program
from mewc.mir.values import is_read_of


def tests_a_local(uses: Uses) -> bool:
    for block in uses.function.blocks:
        subject = _only_tested(block)
        if subject is not None and block.index > 0 and subject.local not in uses.function.parameters:
            return True
    return False


def thread_jumps(program: Program, analyses: Analyses) -> bool:
    blocks = analyses.function.blocks
    predecessors = analyses.graph().predecessors
    has_changed = False
    for block in blocks:
        subject = _only_tested(block)
        if subject is None or block.index == 0 or predecessors[block.index][-1] >= block.index:
            continue  # Skipping a loop's header would give the loop a second way in.
        for way in predecessors[block.index]:
            jump = blocks[way].terminator
            target = chosen_target(block.terminator, _last_given(blocks[way], subject.local))
            if isinstance(jump, Jump) and jump.target is block and target is not None:
                jump.target = target
                has_changed = True
    if has_changed:
        simplify_graph(analyses.function)
    return has_changed


def _last_given(block: Block, local: Local) -> Expression | None:
    """What a block leaves in a local, if it is sure to."""
    for statement in reversed(block.statements):
        if isinstance(statement, Assign) and is_read_of(statement.place, local):
            return statement.value
        if local.is_mutable:
            return None  # The statement may change it through a closure or an address.
    return None


def _only_tested(block: Block) -> Read | None:
    if block.statements:
        return None
    test = block.terminator
    subject = test.condition if isinstance(test, Branch) else test.subject if isinstance(test, Switch) else None
    return subject if isinstance(subject, Read) else None
