"""Constant and copy propagation, and then dead-code removal. They run on every function, so they share one SSA."""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Branch, Call, Constant, Evaluate, Jump, Return, UnaryOperation
from mewc.mir.passes.dead_code import remove_dead_code
from mewc.mir.passes.editing import simplify_graph
from mewc.mir.passes.propagate import Propagator
from mewc.mir.program import Program


def may_simplify(uses: Uses) -> bool:
    """A function that sets no local can still have constants to fold, a negated test or an unused value."""
    for site in uses.sites:
        node = site.node
        if site.defined is not None or (isinstance(node, Evaluate) and not isinstance(node.expression, Call)):
            return True
        if isinstance(node, Branch) and isinstance(node.condition, UnaryOperation):
            return True
        is_bare = isinstance(node, Jump) or (
            isinstance(node, Return) and (node.value is None or isinstance(node.value, Constant))
        )
        if site.first_use == site.end_use and not is_bare:
            return True
    return False


def simplify(program: Program, analyses: Analyses) -> bool:
    propagator = Propagator(analyses)
    live_sites = propagator.run()
    has_lost_code = remove_dead_code(program, analyses, live_sites) or bool(propagator.cut_edges)
    if has_lost_code:
        simplify_graph(analyses.function)
    return has_lost_code or propagator.has_changed
