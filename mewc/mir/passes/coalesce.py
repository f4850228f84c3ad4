"""Removes the temporaries that only carry a value to the next statement, as inlining leaves between its steps.

The value moves into that statement, if nothing that the statement does first conflicts with it. Where branches each
set a temporary that is then copied, they set the copy's target instead.
"""

from __future__ import annotations

from typing import Final

import mewc.mir.nodes as mir
from mewc.diagnostics.source import span_end, span_start
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import effects_before, effects_of
from mewc.mir.analysis.uses import Site, Use, Uses, Variable
from mewc.mir.builder import assignment
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program

_MAX_USES: Final = 16  # In one statement, so that it stays readable and this pass linear.


def has_temporaries(uses: Uses) -> bool:
    return any(not local.name for local in uses.function.locals)


def _is_carrier(variable: Variable) -> bool:
    """A temporary that is read once."""
    if len(variable.uses) != 1 or variable.is_given or variable.is_in_memory or variable.is_pointed_at:
        return False
    return not variable.local.name


def coalesce(program: Program, analyses: Analyses) -> bool:
    uses = analyses.uses()
    edits = Edits(analyses.function)
    for block in analyses.function.blocks:
        sites = uses.sites_in(block.index)
        at = len(sites) - 1
        while at > 0:
            user = sites[at]
            at -= 1
            while at >= 0 and _forward(program, uses, edits, sites[at], user):
                at -= 1
    for variable in uses.variables:
        if len(variable.definitions) > 1 and _is_carrier(variable):
            _merge(analyses, edits, variable)
    return edits.apply()


def _forward(program: Program, uses: Uses, edits: Edits, site: Site, user: Site) -> bool:
    """Moves a definition's value into `user`, which all the statements between them have moved into."""
    if site.defined is None or user.end_use - site.first_use > _MAX_USES:
        return False
    variable = uses.of(site.defined)
    if len(variable.definitions) > 1 or not _is_carrier(variable):
        return False
    use = variable.uses[0]
    value = site.value()
    if use.site.index > user.index or not _takes_any_value(use) or isinstance(value, mir.Caught):
        return False
    first = effects_before(program, uses, user.node, use.node)
    is_elsewhere = not _overlap(value.span, user.node.span)
    if is_elsewhere or not first.is_empty():
        moved = effects_of(program, uses, value)
        if first.conflicts_with(moved) or (is_elsewhere and moved.may_fail):  # A failure has to name its own line.
            return False
    edits.replace_now(user.node, use.node, value)
    edits.remove(site.node)
    return True


def _takes_any_value(use: Use) -> bool:
    """A union is tested and opened where it is stored."""
    if isinstance(use.node, mir.Closure) or isinstance(use.user, (mir.Payload, mir.Dereference)):
        return False
    return use.user is not None or not isinstance(use.site.node, mir.Switch)


def _overlap(a: int, b: int) -> bool:
    return span_start(a) < span_end(b) and span_start(b) < span_end(a)


def _merge(analyses: Analyses, edits: Edits, carrier: Variable) -> None:
    copy = carrier.uses[0].site
    target = copy.defined
    join = copy.block
    if target is None or target.is_shared or _is_carrier(analyses.uses().of(target)):
        return
    if copy.value() is not carrier.uses[0].node or copy.node is not join.statements[0]:
        return
    for site in carrier.definitions:
        end = site.block.terminator
        if not isinstance(end, mir.Jump) or end.target is not join or site.node is not site.block.statements[-1]:
            return
    if len(analyses.graph().predecessors[join.index]) > len(carrier.definitions):
        return
    for site in carrier.definitions:
        edits.swap(site.node, assignment(site.node.span, target, site.value()))
    edits.remove(copy.node)
