"""Lets the last `to_string` of a `Builder` that nothing else holds give up its buffer, for the next one to reuse."""

from __future__ import annotations

from typing import Final, final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Use, Uses, Variable
from mewc.mir.builder import std_call
from mewc.mir.nodes import Call, Evaluate, Expression, Field, Read
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program
from mewc.mir.values import call_of
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import ANY

_MOST_FOLLOWED: Final = 20  # Parameters, for one builder.


def makes_a_builder(uses: Uses) -> bool:
    return uses.may_call(known.BUILDER_TO_STRING) and uses.may_call(known.BUILDER_NEW)


def finish_builders(program: Program, analyses: Analyses) -> bool:
    edits = Edits(analyses.function)
    for builder, site, made in analyses.uses().results_of(known.BUILDER_NEW):
        endings = [use for use in builder.uses if _is_ending(analyses, builder, use)]
        if endings and _Lending(program).is_only_lent(builder):
            edits.replace(site.node, made, std_call(program.world, made.span, known.BUILDER_BRIEF, []))
            for use in endings:
                call = use.user
                assert isinstance(call, Call)
                finish = std_call(program.world, call.span, known.BUFFER_FINISH, [buffer_of(call)])
                edits.replace(use.site.node, call, finish)
                program.remark(call.span, "the builder is not used again, so its buffer is kept for another")
    return edits.apply()


def buffer_of(call: Call) -> Field:
    """Of the builder whose method is called."""
    builder = call.arguments[0]
    return Field(ANY, call.span, builder, known.BUILDER_BUFFER.of(builder.type), call.check)


def _is_ending(analyses: Analyses, builder: Variable, use: Use) -> bool:
    site = use.site
    if call_of(use.user, known.BUILDER_TO_STRING) is None:
        return False
    for other in builder.uses:
        if other is not use and other.site.block is site.block and other.site.index >= site.index:
            return False
    live = analyses.liveness().live_blocks(builder.local)
    return not any([block.index in live for block in site.block.successors()])


@final
class _Lending:
    """Follows a builder into the functions that are given it. One that is met again is assumed not to keep it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.followed: set[tuple[FunctionSymbol, int]] = set()

    def is_only_lent(self, builder: Variable) -> bool:
        return (
            not builder.is_in_memory and not builder.is_pointed_at and all([self._lends(use) for use in builder.uses])
        )

    def _lends(self, use: Use) -> bool:
        call = use.user
        if not isinstance(use.node, Read):
            return False
        if not isinstance(call, Call):
            return isinstance(call, Field)
        owner = call.function.owner
        is_own_method = owner is not None and known.BUILDER.matches(owner) and not call.function.is_extension
        if is_own_method and call.arguments[0] is use.node:
            return not known.BUILDER.matches(call.type) or _ends_chain(use, call)
        return self._parameter_is_lent(call.function, [each is use.node for each in call.arguments].index(True))

    def _parameter_is_lent(self, symbol: FunctionSymbol, position: int) -> bool:
        if (symbol, position) in self.followed:
            return True
        self.followed.add((symbol, position))
        if symbol.kind is not FunctionKind.PLAIN or not symbol.has_body() or len(self.followed) > _MOST_FOLLOWED:
            return False
        callee = self.program.callee(symbol)
        if callee is None:
            return False
        parameter = callee.parameters[position]
        return known.BUILDER.matches(parameter.type) and self.is_only_lent(Uses(callee).of(parameter))


def _ends_chain(use: Use, call: Call) -> bool:
    """An append gives the builder. Whether that goes only to further appends, and is then dropped."""
    node = use.site.node
    link: Expression | None = node.expression if isinstance(node, Evaluate) else None
    while link is not call:
        if not isinstance(link, Call) or not any([entry.matches(link.function) for entry in known.BUILDER_APPENDS]):
            return False
        link = link.arguments[0]
    return True
