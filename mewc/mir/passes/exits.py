"""Lets all the returns of one case share the code that builds it, as those of several `?` do.

Each place that builds a union costs a temporary, which .NET clears on every call if the union holds a reference.
"""

from __future__ import annotations

from typing import Final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import assignment, new_block
from mewc.mir.nodes import Block, Expression, Function, Jump, NewCase, Read, Return
from mewc.mir.program import Program
from mewc.symbols.model import CaseSymbol

_FEWEST: Final = 3


def builds_cases(uses: Uses) -> bool:
    return uses.has(NewCase) and len(uses.function.blocks) > _FEWEST


def share_exits(program: Program, analyses: Analyses) -> bool:
    function = analyses.function
    returns: dict[CaseSymbol, list[tuple[Block, NewCase]]] = {}
    for block in function.blocks:
        end = block.terminator
        if isinstance(end, Return) and isinstance(end.value, NewCase):
            returns.setdefault(end.value.case, []).append((block, end.value))
    shared = [sites for sites in returns.values() if len(sites) >= _FEWEST]
    for sites in shared:
        _share(function, sites)
    return bool(shared)


def _share(function: Function, sites: list[tuple[Block, NewCase]]) -> None:
    model = sites[-1][1]
    exit = function.add_block(new_block(f"return_{model.case.name}"))
    payload = [function.add_local("", value.type, model.span, model.case.name) for value in model.values]
    for block, made in sites:
        span = block.terminator.span
        for local, value in zip(payload, made.values, strict=True):
            block.statements.append(assignment(span, local, value))
        block.terminator = Jump(span, exit)
    values: list[Expression] = [Read(model.span, local) for local in payload]
    exit.terminator = Return(model.span, NewCase(model.type, model.span, model.case, values))
