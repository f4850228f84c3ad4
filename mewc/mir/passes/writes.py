"""Hands the parts of `println($"…")` and `builder.append($"…")` straight to the buffer, without joining them first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import effects_of
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import intrinsic
from mewc.mir.nodes import Call, Concat, Constant, Evaluate, Expression, Field, Read
from mewc.mir.passes.editing import Edits
from mewc.symbols import known
from mewc.symbols.types import ANY, STRING

if TYPE_CHECKING:
    from mewc.mir.program import Program


def writes_text(uses: Uses) -> bool:
    is_written = uses.may_call(known.PRINTLN) or uses.may_call(known.PRINT) or uses.may_call(known.BUILDER_APPEND)
    return is_written and (uses.has(Concat) or uses.may_call(known.BUFFER_FINISH))


def write_parts(program: Program, analyses: Analyses) -> bool:
    edits = Edits(analyses.function)
    for site in analyses.uses().sites:
        node = site.node
        call = node.expression if isinstance(node, Evaluate) else None
        text = call.arguments[-1] if isinstance(call, Call) and call.arguments else None
        if isinstance(call, Call) and isinstance(text, Call) and known.BUFFER_FINISH.matches(text.function):
            handed_over = _hand_over(program, call, text.arguments[0])
            if handed_over is not None:
                edits.replace(node, call, handed_over)
                program.remark(text.span, "the string is not built: its buffer is copied out")
        if not isinstance(node, Evaluate) or not isinstance(call, Call) or not isinstance(text, Concat):
            continue
        if known.PRINTLN.matches(call.function):
            _end_line(text)
        if known.PRINTLN.matches(call.function) or known.PRINT.matches(call.function):
            edits.replace(node, call, intrinsic(program.world, call.span, known.WRITE, [text]))
        elif known.BUILDER_APPEND.matches(call.function):
            edits.replace(node, call, _append(program, analyses.uses(), edits, node, call, text))
        else:
            continue
        program.remark(text.span, "the string is not built: its parts are written one by one")
    return edits.apply()


def _hand_over(program: Program, call: Call, buffer: Expression) -> Expression | None:
    """For a string with formats, whose parts are in a buffer already."""
    if known.PRINTLN.matches(call.function):
        return intrinsic(program.world, call.span, known.WRITE_FINISHED_LINE, [buffer])
    if known.PRINT.matches(call.function):
        return intrinsic(program.world, call.span, known.WRITE_FINISHED, [buffer])
    if not known.BUILDER_APPEND.matches(call.function) or not isinstance(buffer, Read):
        return None
    builder = call.arguments[0]
    own = Field(ANY, call.span, builder, known.BUILDER_BUFFER.of(builder.type), call.check)
    return intrinsic(program.world, call.span, known.BUFFER_APPEND_FINISHED, [own, buffer])


def _append(program: Program, uses: Uses, edits: Edits, node: Evaluate, call: Call, text: Concat) -> Expression:
    builder = call.arguments[0]
    buffer = Field(ANY, call.span, builder, known.BUILDER_BUFFER.of(builder.type), call.check)
    # The builder would now be opened before the parts run, and they may clear it or fail.
    if effects_of(program, uses, buffer).conflicts_with(effects_of(program, uses, text)):
        if not isinstance(builder, Read) or uses.of(builder.local).is_in_memory:
            buffer.receiver = edits.evaluate(node, builder)
        text.parts = [part if isinstance(part, Constant) else edits.evaluate(node, part) for part in text.parts]
    return intrinsic(program.world, call.span, known.BUFFER_APPEND, [buffer, text])


def _end_line(text: Concat) -> None:
    last = text.parts[-1] if text.parts else None
    if isinstance(last, Constant) and isinstance(last.value, str):
        last.value += "\n"
    else:
        text.parts.append(Constant(STRING, text.span, "\n"))
