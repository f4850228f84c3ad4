"""Makes `text.skip(i).take(k)` the one slice that it is. On .NET, `skip` alone copies all the rest of the text."""

from __future__ import annotations

from typing import Final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Call, Check, Expression
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program
from mewc.mir.values import call_of, repeat, unchecked
from mewc.symbols import known

# The methods that read only the start of a string, each with the function that skips first.
_READERS: Final = [(known.STRING_TAKE, known.SKIP_TAKE), (known.STARTS_WITH, known.SKIP_STARTS_WITH)]


def skips_text(uses: Uses) -> bool:
    return uses.may_call(known.STRING_SKIP) and any([uses.may_call(reader) for reader, _ in _READERS])


def join_slices(program: Program, analyses: Analyses) -> bool:
    uses = analyses.uses()
    edits = Edits(analyses.function)
    readers: dict[Expression, Call] = {}  # By receiver.
    for call in uses.calls:
        if any([reader.matches(call.function) for reader, _ in _READERS]):
            readers[unchecked(call.arguments[0])] = call
    has_changed = False
    for receiver, call in readers.items():
        skip = call_of(receiver, known.STRING_SKIP)
        if skip is not None:
            _join(program, call, skip.arguments)
            has_changed = True
    for rest, definition, made in uses.results_of(known.STRING_SKIP):
        if all([use.node in readers for use in rest.uses]):
            held = [edits.evaluate(definition.node, argument) for argument in made.arguments]
            edits.remove(definition.node)
            for use in rest.uses:
                _join(program, readers[use.node], [repeat(each, each.span) for each in held])
    return edits.apply() or has_changed


def _join(program: Program, call: Call, text_and_count: list[Expression]) -> None:
    [joined] = [joined for reader, joined in _READERS if reader.matches(call.function)]
    call.function, call.check = program.world.known_function(joined), Check.NONE
    call.arguments = [*text_and_count, call.arguments[1]]
    program.remark(call.span, "the rest of the string is not copied: only the part that is read")
