"""Constant and copy propagation, and then dead-code removal. They run on every function, so they share one SSA."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mewc.mir.analysis.cache import Analyses
from mewc.mir.passes.dead_code import remove_dead_code
from mewc.mir.passes.editing import simplify_graph
from mewc.mir.passes.propagate import Propagator

if TYPE_CHECKING:
    from mewc.mir.program import Program


def simplify(program: Program, analyses: Analyses) -> bool:
    propagator = Propagator(analyses)
    live_sites = propagator.run()
    has_lost_code = remove_dead_code(program, analyses, live_sites) or bool(propagator.cut_edges)
    if has_lost_code:
        simplify_graph(analyses.function)
    return has_lost_code or propagator.has_changed
