"""Hands the parts of `println($"…")` and `builder.append($"…")` straight to the buffer, without joining them first."""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import effects_of
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import std_call
from mewc.mir.nodes import Call, Concat, Constant, Evaluate, Expression, Instruction, Read
from mewc.mir.passes.builders import buffer_of
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program
from mewc.symbols import known
from mewc.symbols.types import STRING


def writes_text(uses: Uses) -> bool:
    is_written = uses.may_call(known.PRINTLN) or uses.may_call(known.PRINT) or uses.may_call(known.BUILDER_APPEND)
    return is_written and (uses.has(Concat) or uses.may_call(known.BUFFER_FINISH))


def write_parts(program: Program, analyses: Analyses) -> bool:
    edits = Edits(analyses.function)
    for site in analyses.uses().sites:
        node = site.node
        call = node.expression if isinstance(node, Evaluate) else None
        if not isinstance(call, Call) or not call.arguments:
            continue
        text = call.arguments[-1]
        direct: Expression | None = None
        if isinstance(text, Concat):
            direct = _write_each(program, analyses.uses(), edits, node, call, text)
        elif isinstance(text, Call) and known.BUFFER_FINISH.matches(text.function):
            direct = _hand_over(program, call, text.arguments[0])
        if direct is not None:
            edits.replace(node, call, direct)
            how = "its parts are written one by one" if isinstance(text, Concat) else "its buffer is copied out"
            program.remark(text.span, f"the string is not built: {how}")
    return edits.apply()


def _hand_over(program: Program, call: Call, buffer: Expression) -> Expression | None:
    """For a string with formats, whose parts are in a buffer already."""
    if known.PRINTLN.matches(call.function):
        return std_call(program.world, call.span, known.WRITE_FINISHED_LINE, [buffer])
    if known.PRINT.matches(call.function):
        return std_call(program.world, call.span, known.WRITE_FINISHED, [buffer])
    if not known.BUILDER_APPEND.matches(call.function) or not isinstance(buffer, Read):
        return None
    return std_call(program.world, call.span, known.BUFFER_APPEND_FINISHED, [buffer_of(call), buffer])


def _write_each(
    program: Program, uses: Uses, edits: Edits, node: Instruction, call: Call, text: Concat
) -> Expression | None:
    if known.PRINTLN.matches(call.function):
        _end_line(text)
    if known.PRINTLN.matches(call.function) or known.PRINT.matches(call.function):
        return std_call(program.world, call.span, known.WRITE, [text])
    if not known.BUILDER_APPEND.matches(call.function):
        return None
    builder, buffer = call.arguments[0], buffer_of(call)
    # The builder would now be opened before the parts run, and they may clear it or fail.
    if effects_of(program, uses, buffer).conflicts_with(effects_of(program, uses, text)):
        if not isinstance(builder, Read) or uses.of(builder.local).is_in_memory:
            buffer.receiver = edits.evaluate(node, builder)
        text.parts = [part if isinstance(part, Constant) else edits.evaluate(node, part) for part in text.parts]
    return std_call(program.world, call.span, known.BUFFER_APPEND, [buffer, text])


def _end_line(text: Concat) -> None:
    last = text.parts[-1] if text.parts else None
    if isinstance(last, Constant) and isinstance(last.value, str):
        last.value += "\n"
    else:
        text.parts.append(Constant(STRING, text.span, "\n"))
