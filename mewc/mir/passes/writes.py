"""Hands the parts of `println($"…")` and `builder.append($"…")` straight to the buffer, without joining them first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mewc.mir import standard
from mewc.mir.nodes import Call, Check, Concat, Constant, Evaluate, Expression, Field, Function
from mewc.mir.passes.facts import is_pure, std_name
from mewc.mir.values import is_std
from mewc.symbols import known
from mewc.symbols.types import ANY, STRING, NamedType

if TYPE_CHECKING:
    from mewc.mir.program import Program


def write_parts(program: Program, function: Function) -> None:
    for block in function.blocks:
        for statement in block.statements:
            if isinstance(statement, Evaluate):
                call = statement.expression
                if isinstance(call, Call) and call.arguments and isinstance(call.arguments[-1], Concat):
                    statement.expression = _direct(program, call, call.arguments[-1])


def _direct(program: Program, call: Call, text: Concat) -> Expression:
    callee = call.function
    span = call.span
    if callee.owner is None:
        if is_std(callee, "println"):
            _end_line(text)
        elif not is_std(callee, "print"):
            return call
        return standard.intrinsic(program.world, span, known.WRITE, [text])
    builder = call.arguments[0]
    type = builder.type
    if isinstance(type, NamedType) and std_name(type) == "Builder" and is_std(callee, "append"):
        # The builder would now be found null before the parts run, and not after.
        if call.check is Check.PROVEN or is_pure(text):
            buffer = Field(ANY, span, builder, known.BUILDER_BUFFER.of(type), call.check)
            return standard.intrinsic(program.world, span, known.BUFFER_APPEND, [buffer, text])
    return call


def _end_line(text: Concat) -> None:
    last = text.parts[-1] if text.parts else None
    if isinstance(last, Constant) and isinstance(last.value, str):
        last.value += "\n"
    else:
        text.parts.append(Constant(STRING, text.span, "\n"))
