"""Makes a plain local of a shared one whose closures have all been inlined, so that it needs no cell."""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Closure
from mewc.mir.program import Program


def has_cells(uses: Uses) -> bool:
    return any(local.is_shared for local in uses.function.locals)


def unshare(program: Program, analyses: Analyses) -> bool:
    has_changed = False
    for variable in analyses.uses().variables:
        local = variable.local
        if local.is_shared and local not in analyses.function.captures:
            if not any(isinstance(use.node, Closure) for use in variable.uses):
                local.is_shared = False
                has_changed = True
    return has_changed
