"""The text of values, and joining, printing and appending it."""

from __future__ import annotations

from typing import Final

import mewc.native.dispatch as dispatch
from mewc.lir.model import Instruction, Join, Op
from mewc.native.instances import reach
from mewc.native.layouts import Layout, Shape
from mewc.native.literals import quoted, string_literal
from mewc.native.stack import CALLS, POSTFIX, READS_MEMORY, Body, Value, call_text, effect_of
from mewc.native.unit import Unit
from mewc.symbols.types import BOOL, CHAR, F32, F64, I64, STRING, U32, U64, UNIT, ArrayType, NamedType, Type

_MAX_HOLES: Final = 16  # MEW_MAX_HOLES
_LONGEST_IN_FORMAT: Final = 60  # The runtime reads a format byte by byte, but copies a string whole.
_HOLES: Final[dict[Type, str]] = {STRING: "%s", CHAR: "%c", BOOL: "%b", I64: "%l", U64: "%u", F32: "%f", F64: "%d"}


def print_instruction(body: Body, instruction: Instruction) -> bool:
    op = instruction.op
    if isinstance(instruction, Join) and op is Op.CONCAT:
        _concat(body, len(instruction.parts))
    elif isinstance(instruction, Join):
        _write(body, len(instruction.parts), op is Op.APPEND)
    elif op is Op.TEXT:
        layout = body.stack[-1].layout
        is_builtin = layout.shape is Shape.SCALAR or layout.shape is Shape.STRING
        if not is_builtin:
            body.announce(False)
        value = body.pop()
        text = text_of(body.unit, layout, value.within(POSTFIX))
        body.push(Value(text, body.layout(STRING), value.effect if is_builtin else CALLS, POSTFIX))
    elif op is Op.CHARS_TO_STRING:
        body.check_null(0)
        chars = body.pop()
        text = f"mew_chars_to_string({chars.text})"
        body.push(Value(text, body.layout(STRING), max(chars.effect, READS_MEMORY), POSTFIX))
    else:
        return False
    return True


def _hole(type: Type) -> str:
    return "%u" if type is U32 else _HOLES.get(type, "%i")


def _argument(type: Type, text: str) -> str:
    return f"(uint64_t)({text})" if type is U32 else text


def text_of(unit: Unit, layout: Layout, value: str) -> str:
    type = layout.type
    if type is STRING:
        return f"mew_text_or_empty({value})"
    if type is UNIT:
        return f"((void){value}, {string_literal('()')})"
    if layout.shape is Shape.SCALAR:
        return f'mew_format("{_hole(type)}", {_argument(type, value)})'
    if layout.shape is Shape.ERASED:
        return f"{dispatch.job_switch(unit, dispatch.Job.TEXT, layout)}({value})"
    return f"{unit.known_helper('Text', type) or _text_helper(unit, layout)}({value})"


def _text_helper(unit: Unit, layout: Layout) -> str:
    name = unit.name_helper("Text", layout)
    type, definition = layout.type, layout.definition
    if isinstance(type, ArrayType):
        text = reach(unit, unit.program.array_text(), (type.element,)).name + "(value)"
    elif isinstance(type, NamedType) and definition is not None and definition.text is not None:
        method = reach(unit, definition.text, type.arguments).name
        text = f"mew_text_or_empty({method}({'&value' if layout.shape is Shape.STRUCT else 'value'}))"
    else:
        text = string_literal(str(type))
    if pointer := layout.pointer_in("value"):
        text = f"{pointer} ? {text} : {string_literal('')}"
    unit.add_helper(f"MEW_INLINE mew_string {name}({layout.declare('value')})", [f"return {text};"])
    return name


def _format_arguments(parts: list[Value]) -> str:
    format: list[str] = []
    arguments: list[str] = []
    for part in parts:
        text = part.constant
        if isinstance(text, str) and len(text) <= _LONGEST_IN_FORMAT and "%" not in text and "\0" not in text:
            format.append(text)
        else:
            format.append(_hole(part.layout.type))
            arguments.append(_argument(part.layout.type, part.text))
    return ", ".join([quoted("".join(format)), *arguments])


def _concat(body: Body, count: int) -> None:
    string = body.layout(STRING)
    if count > _MAX_HOLES:
        body.settle(CALLS)
    parts = body.pop_many(count)
    if count == 2 and parts[0].layout is string and parts[1].layout is string:
        body.push_pure("mew_join", parts, string)
        return
    batch, start = parts[:_MAX_HOLES], _MAX_HOLES
    while True:
        body.push(Value(f"mew_format({_format_arguments(batch)})", string, effect_of(batch), POSTFIX))
        if start >= count:
            return
        batch = [body.pop(), *parts[start : start + _MAX_HOLES - 1]]
        start += _MAX_HOLES - 1


def _write(body: Body, count: int, is_append: bool) -> None:
    if count > _MAX_HOLES:
        # No part may see what an earlier batch has appended.
        body.settle(READS_MEMORY)
        if is_append:
            body.peek(count)
    parts = body.pop_many(count)
    buffer = body.pop_many(1 if is_append else 0)
    if count == 1 and parts[0].layout.type is STRING:
        body.write_memory(call_text("mew_buffer_append" if is_append else "mew_write", buffer + parts) + ";")
    elif count == 1 and parts[0].layout.type is CHAR and is_append:
        body.write_memory(call_text("mew_buffer_append_char", buffer + parts) + ";")
    else:
        opening = f"mew_append({buffer[0].text}, " if is_append else "mew_print("
        for start in range(0, count, _MAX_HOLES):
            body.write_memory(f"{opening}{_format_arguments(parts[start : start + _MAX_HOLES])});")
