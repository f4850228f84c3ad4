"""Makes `text.skip(i).take(k)` the one slice that it is. On .NET, `skip` alone copies all the rest of the text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Site, Uses
from mewc.mir.builder import intrinsic
from mewc.mir.nodes import Call, Expression, NotNull, Rewriter
from mewc.mir.passes.editing import Edits
from mewc.mir.values import repeat
from mewc.symbols import known
from mewc.symbols.known import KnownFunction

if TYPE_CHECKING:
    from mewc.mir.program import Program

# The methods that read only the start of a string, each with the function that skips first.
_READERS: Final = [(known.STRING_TAKE, known.SKIP_TAKE), (known.STARTS_WITH, known.SKIP_STARTS_WITH)]


def skips_text(uses: Uses) -> bool:
    return uses.may_call(known.STRING_SKIP) and any([uses.may_call(reader) for reader, _ in _READERS])


@final
class _Reader:
    def __init__(self, site: Site, call: Call, joined: KnownFunction) -> None:
        self.site = site
        self.call = call
        self.joined = joined

    def join(self, program: Program, edits: Edits, text_and_count: list[Expression]) -> None:
        call = self.call
        joined = intrinsic(program.world, call.span, self.joined, [*text_and_count, call.arguments[1]])
        edits.replace(self.site.node, call, joined)
        program.remark(call.span, "the rest of the string is not copied: only the part that is read")


@final
class _Finder(Rewriter):
    def __init__(self, site: Site, readers: dict[Expression, _Reader]) -> None:
        self.site = site
        self.readers = readers  # By receiver.

    def visit(self, expression: Expression) -> Expression:
        for reader, joined in _READERS:
            if isinstance(expression, Call) and reader.matches(expression.function):
                receiver = expression.arguments[0]
                receiver = receiver.operand if isinstance(receiver, NotNull) else receiver
                self.readers[receiver] = _Reader(self.site, expression, joined)
        expression.map_operands(self)
        return expression


def join_slices(program: Program, analyses: Analyses) -> bool:
    uses = analyses.uses()
    edits = Edits(analyses.function)
    readers: dict[Expression, _Reader] = {}
    for site in uses.sites:
        if site.has_call:
            site.node.map_operands(_Finder(site, readers))
    for receiver, reader in readers.items():
        if isinstance(receiver, Call) and known.STRING_SKIP.matches(receiver.function):
            reader.join(program, edits, receiver.arguments)
    for rest in uses.variables:
        definition = rest.only_definition()
        skip = None if definition is None else definition.value()
        if definition is None or not isinstance(skip, Call) or not known.STRING_SKIP.matches(skip.function):
            continue
        if all([use.node in readers for use in rest.uses]):
            held = [edits.evaluate(definition.node, argument) for argument in skip.arguments]
            edits.remove(definition.node)
            for use in rest.uses:
                readers[use.node].join(program, edits, [repeat(each, each.span) for each in held])
    return edits.apply()
