"""Builds a string only on the path that uses it, such as the message of `ok_or($"…")` or of `assert`.

Its parts are still worked out where they were, so only the joining moves, and that has no effect.
"""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Site, Uses
from mewc.mir.nodes import Concat, Constant, Declare, Expression, NewCase
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program


def joins_and_branches(uses: Uses) -> bool:
    return uses.has(Concat) and len(uses.function.blocks) > 1


def sink_joins(program: Program, analyses: Analyses) -> bool:
    edits = Edits(analyses.function)
    for variable in analyses.uses().variables:
        site = variable.only_definition()
        if site is None or not variable.uses or not _joins(site.value()):
            continue
        user = variable.uses[0].site
        if user.block is site.block or user.block is not variable.uses[-1].site.block:
            continue
        if analyses.loops().repeats_without(user.block.index, site.block.index) is None:
            moved = Declare(site.node.span, variable.local, site.value())
            _leave_parts(analyses, edits, moved.value, site, user)
            edits.remove(site.node)
            edits.insert(user.node, moved)
            program.remark(site.node.span, "the string is built only on the path that uses it")
    return edits.apply()


def _joins(value: Expression) -> bool:
    return isinstance(value, Concat) or (isinstance(value, NewCase) and any([_joins(part) for part in value.values]))


def _leave_parts(analyses: Analyses, edits: Edits, whole: Expression, site: Site, user: Site) -> None:
    """Leaves behind, in temporaries, the parts that might have an effect or change."""
    assert isinstance(whole, (Concat, NewCase))
    parts = whole.parts if isinstance(whole, Concat) else whole.values
    for index, part in enumerate(parts):
        value = analyses.ssa().value_of(part)
        if isinstance(part, (Concat, NewCase)):
            _leave_parts(analyses, edits, part, site, user)
        elif not isinstance(part, Constant) and (value is None or not analyses.ssa().is_held(value, user)):
            parts[index] = edits.evaluate(site.node, part)
