"""Proves that `a[i]` is in range, where `i` counts up from 0 or more and has been tested against the length of `a`."""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.ranges import Ranges
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Check, Element
from mewc.mir.program import Program


def indexes(uses: Uses) -> bool:
    return uses.has(Element)


def prove_bounds(program: Program, analyses: Analyses) -> bool:
    ranges: Ranges | None = None
    has_changed = False
    for use in analyses.uses().uses:
        element = use.user
        if not isinstance(element, Element) or element.check is not Check.REQUIRED or use.node is not element.index:
            continue
        ranges = ranges or Ranges(analyses)
        block = use.site.block.index
        if not ranges.is_below_length(element.index, element.array, block):
            program.remark(element.span, "nothing on the way shows that the index is below this array's length")
        elif not ranges.is_natural(element.index, block):
            program.remark(element.span, "nothing on the way shows that the index is not negative")
        else:
            element.check = Check.PROVEN
            has_changed = True
            program.remark(element.span, "the index is proven to be in range")
    return has_changed
