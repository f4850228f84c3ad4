"""SSA written out, for `--ssa`: a copy of a function with a local for each value. The executor runs it, which tests it.

Later values of `n` print as `n#2`, `n#3`…
"""

from __future__ import annotations

from typing import final

import mewc.mir.nodes as mir
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.ssa import Value
from mewc.mir.passes.copier import copy_function


@final
class Phi:
    def __init__(self, local: mir.Local, sources: dict[mir.Block, mir.Local]) -> None:
        self.local = local
        self.sources = sources  # By predecessor.


@final
class SsaFunction:
    """A block's phis all take their values at once, before its statements. Its lambdas are still plain MIR."""

    def __init__(self, function: mir.Function) -> None:
        self.function = function
        self.phis: dict[mir.Block, list[Phi]] = {}


def write_out(original: mir.Function) -> SsaFunction:
    """Leaves out the phis that nothing reads. A local whose address is taken stays one local."""
    form = SsaFunction(copy_function(original))
    function = form.function
    analyses = Analyses(function)
    uses = analyses.uses()
    ssa = analyses.ssa()
    pointed_at = {variable.local for variable in uses.variables if variable.is_pointed_at}
    phis: list[Value] = []
    for block_index, candidates in enumerate(ssa.phis):
        phis += [phi for phi in candidates if block_index in analyses.liveness().live_blocks(phi.local)]
    phis = [phi for phi in phis if phi.local not in pointed_at]
    values = [value for value in ssa.defined if value is not None and value.local not in pointed_at]
    versions = _name_versions(function, values + phis)
    for phi in phis:
        sources = {function.blocks[way]: versions.get(source, phi.local) for way, source in ssa.sources[phi].items()}
        form.phis.setdefault(function.blocks[phi.block], []).append(Phi(versions[phi], sources))
    for use in uses.uses:
        node = use.node
        version = use.local if use.value is None else versions.get(use.value, use.local)
        if isinstance(node, mir.Read):
            node.local = version
        elif isinstance(node, mir.Closure):
            node.captured = [version if local is use.local else local for local in node.captured]
    for site in uses.sites:
        value = ssa.defined[site.index]
        if value is not None and value in versions:
            declaration = mir.Declare(site.node.span, versions[value], site.value())
            site.block.statements[site.index - uses.first_sites[site.block.index]] = declaration
    return form


def _name_versions(function: mir.Function, values: list[Value]) -> dict[Value, mir.Local]:
    """A local's first value keeps the local, so a parameter's is not listed."""
    taken = {*function.parameters, *function.captures}
    versions: dict[Value, mir.Local] = {}
    for value in sorted(values, key=lambda value: value.position):
        local = value.local
        versions[value] = (
            function.add_local(local.name, local.type, local.span, local.hint) if local in taken else local
        )
        taken.add(local)
    return versions
