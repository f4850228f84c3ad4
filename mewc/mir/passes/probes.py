"""Finds a key's slot once, where a function reads a map and then writes or reads it under what looks like the same key.

The slot is only a guess, which the map checks. So nothing has to be proven about the map, the key or the code between.
"""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import compare, integer, std_call
from mewc.mir.nodes import Call, Check, Constant, Element, Expression, Field, Local, Read
from mewc.mir.passes.splicer import Splicer
from mewc.mir.program import Program
from mewc.mir.values import repeat
from mewc.symbols import known
from mewc.symbols.known import KnownFunction
from mewc.symbols.operators import Binary

_WRITES: Final = [known.MAP_SET, known.MAP_PUT]
_READS: Final = [known.MAP_GET, known.MAP_AT, known.MAP_CONTAINS]


def reads_and_writes_a_map(uses: Uses) -> bool:
    if not (uses.may_call(known.MAP_SET) or uses.may_call(known.MAP_PUT) or uses.may_call(known.MAP_CONTAINS)):
        return False
    return any([_is_one_of(call, _READS) for call in uses.calls])


def _is_one_of(call: Call, entries: list[KnownFunction]) -> bool:
    return any(entry.matches(call.function) for entry in entries)


def _look(expression: Expression) -> str:
    """Alike for two expressions that probably have one value."""
    if isinstance(expression, Read):
        return f"%{expression.local.index}"
    if isinstance(expression, Constant):
        return repr(expression.value)
    if isinstance(expression, Field):
        return f"{_look(expression.receiver)}.{expression.field.name}"
    if isinstance(expression, Element):
        return f"{_look(expression.array)}[{_look(expression.index)}]"
    return "?"


def _is_worth_a_slot(calls: list[Call]) -> bool:
    is_followed_up = any([_is_one_of(call, _WRITES) or known.MAP_CONTAINS.matches(call.function) for call in calls])
    return len(calls) > 1 and is_followed_up and any([_is_one_of(call, _READS) for call in calls])


def share_probes(program: Program, analyses: Analyses) -> bool:
    alike: dict[tuple[str, str], list[Call]] = {}
    for call in analyses.uses().calls:
        if _is_one_of(call, _READS) or _is_one_of(call, _WRITES):
            alike.setdefault((_look(call.arguments[0]), _look(call.arguments[1])), []).append(call)
    groups = [calls for calls in alike.values() if _is_worth_a_slot(calls)]
    return bool(groups) and _Sharer(program, analyses, groups).run()


@final
class _Sharer(Splicer):
    def __init__(self, program: Program, analyses: Analyses, groups: list[list[Call]]) -> None:
        super().__init__(program, analyses)
        self.slots: dict[Expression, Local] = {}
        self.found: set[Local] = set()  # The slots that an earlier read has set.
        for calls in groups:
            slot = self.builder.variable(integer(NO_SPAN, -1), "slot")
            for call in calls:
                self.slots[call] = slot

    def replace(self, expression: Expression) -> Expression:
        slot = self.slots.get(expression)
        if slot is None or not isinstance(expression, Call):
            return expression
        call, span, is_again = expression, expression.span, slot in self.found
        world, types = self.program.world, call.type_arguments
        guess: list[Expression] = [Read(span, slot)] if is_again else []
        if is_again:
            self.program.remark(span, "the key is first looked for in the slot where it was just found")
        if _is_one_of(call, _WRITES):
            arguments = [call.arguments[0], *guess, *call.arguments[1:]]
            return std_call(world, span, known.SET_AGAIN, arguments, types, call.check) if is_again else call
        self.found.add(slot)
        map = self.builder.evaluate_once(call.arguments[0])
        finder = known.SLOT_AGAIN if is_again else known.SLOT_OF
        search = std_call(world, span, finder, [map, *guess, call.arguments[1]], types, call.check)
        found = self.builder.temporary(search)
        self.builder.assign(span, slot, Read(span, found))
        if known.MAP_CONTAINS.matches(call.function):
            return compare(span, Binary.GREATER_EQUAL, Read(span, found), integer(span, 0))
        reader = known.OPTION_IN if known.MAP_GET.matches(call.function) else known.VALUE_IN
        return std_call(world, span, reader, [repeat(map, span), Read(span, found)], types, Check.PROVEN)
