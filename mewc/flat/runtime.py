"""All that the flat program knows of the inside of `runtime/c/`. Each piece mirrors an inline function of its headers.

Every other routine is a call to `mew_NAME`, since each inline function is also compiled out of line.
"""

from __future__ import annotations

from typing import Final

import mewc.flat.nodes as flat
from mewc.closed.layouts import WORD, Layout, Record
from mewc.flat.builder import NULL, Builder, indexed, load, narrowed, plus, test
from mewc.flat.nodes import F64, I32, I64, POINTER, Binary, Constant, Load, Piece, Slot, Unary, Value
from mewc.flat.pieces import ADDRESS

_GRANULE: Final = 16
_SMALL_GRANULES: Final = 24
_BYTE: Final = Piece(0, I32, 1)
_SIZE: Final = Piece(0, I64, WORD)
_FIRST_WIDE: Final = Constant(I32, 0x80)
# Only these routines may be macros in the headers, since a macro has no copy to call.
MACROS: Final = {
    "math_sqrt": flat.SQUARE_ROOT,
    "math_abs": flat.ABSOLUTE,
    "math_round": flat.ROUND,
    "math_floor": flat.FLOOR,
    "math_ceil": flat.CEILING,
}


def _per_thread(builder: Builder, name: str, offset: int = 0) -> Load:
    variable = builder.symbols.external(name)
    variable.is_thread_local = True
    return Load(ADDRESS, plus(variable, offset), name)


def set_location(builder: Builder, location: str) -> None:
    builder.store(_per_thread(builder, "mew_place"), builder.location(location))


def enter_frame(builder: Builder, name: str) -> Slot:
    frame, frames = builder.slot(3 * WORD), _per_thread(builder, "mew_frames")
    fields: list[Value] = [frames, builder.symbols.text(name), _per_thread(builder, "mew_place")]
    for index, value in enumerate(fields):
        builder.store(load(ADDRESS, plus(frame, index * WORD), None), value)
    builder.store(frames, frame)
    return frame


def leave_frame(builder: Builder, frame: Slot) -> None:
    builder.store(_per_thread(builder, "mew_frames"), load(ADDRESS, frame, None))
    builder.store(_per_thread(builder, "mew_place"), load(ADDRESS, plus(frame, 2 * WORD), None))


def _content(holds_pointers: bool) -> Value:
    return Constant(I32, 1 if holds_pointers else 0)


def new_object(builder: Builder, record: Record) -> Value:
    """Each field is about to be written, and a first one of a whole word replaces the link of the free list."""
    clears = record.holds_pointers and record.fields[0].layout.alignment < WORD
    return _allocate(builder, record.size, record.holds_pointers, clears)


def new_items(builder: Builder, count: Value, element: Layout) -> Value:
    if element.holds_pointers and isinstance(count, Constant) and count.bits > 0:
        return _allocate(builder, count.bits * element.size, True, True)
    size, content = Constant(I64, element.size), _content(element.holds_pointers)
    return builder.call("mew_new_items", [count, size, content], POINTER)


def _allocate(builder: Builder, size: int, holds_pointers: bool, clears_link: bool) -> Value:
    granules, kind = -(-size // _GRANULE), _content(holds_pointers)
    if not builder.inlines or granules > _SMALL_GRANULES:
        return builder.call("mew_allocate", [Constant(I64, size), kind], POINTER)
    row = _SMALL_GRANULES + 1 if holds_pointers else 0
    free_list = _per_thread(builder, "mew_free_lists", (row + granules) * WORD)
    made = builder.saved(free_list)
    ready = builder.rarely(test(flat.EQUAL, made, NULL))
    builder.assign(made, builder.call("mew_refill", [Constant(I64, granules), kind], POINTER))
    builder.place(ready)
    builder.store(free_list, load(ADDRESS, made, None))
    made = builder.saved(Binary(flat.AFTER, POINTER, made, free_list))  # Another thread's collection may walk the list.
    if clears_link:
        builder.store(load(ADDRESS, made, None), NULL)
    return made


def routine(builder: Builder, name: str, arguments: list[list[Value]], result: list[Piece]) -> list[Value]:
    if name == "text_size":
        return [Unary(flat.TRUNCATE, I32, arguments[0][1])]
    if name == "text_slice":
        start = builder.held(arguments[1][0])
        size = Unary(flat.EXTEND_UNSIGNED, I64, Binary(flat.SUBTRACT, I32, arguments[2][0], start))
        return [indexed(arguments[0][0], start, 1), size]
    if name == "text_char":
        return [_text_char(builder, indexed(arguments[0][0], arguments[1][0], 1))]
    if name == "char_size":
        return [_char_size(builder, builder.held(arguments[0][0]))]
    if name in MACROS:
        return [Unary(MACROS[name], F64, arguments[0][0])]
    if name == "buffer_text":
        buffer = builder.held(arguments[0][0])
        return [load(ADDRESS, buffer, "buffer"), load(_SIZE, plus(buffer, WORD), "size")]
    if builder.inlines:
        if name == "text_equal":
            return [_text_equal(builder, arguments[0], arguments[1])]
        if name == "text_matches":
            part = [builder.held(word) for word in arguments[2]]
            return [_text_equal(builder, [indexed(arguments[0][0], arguments[1][0], 1), part[1]], part)]
        if name == "buffer_append_char":
            _append_char(builder, [builder.held(word) for word in arguments[0]], builder.held(arguments[1][0]))
            return []
    return builder.call_c(builder.symbols.external("mew_" + name), arguments, result, False)


def _text_char(builder: Builder, address: Value) -> Value:
    address = builder.held(address)
    result = builder.saved(load(_BYTE, address, "bytes"))
    done = builder.rarely(test(flat.ABOVE_EQUAL, result, _FIRST_WIDE))
    builder.assign(result, builder.call("mew_wide_char", [address], I32))
    builder.place(done)
    return result


def _char_size(builder: Builder, char: Value) -> Value:
    """With a branch, so that a walk over ASCII need not wait for each byte to learn where the next is."""
    size = builder.saved(Constant(I32, 1))
    done = builder.rarely(test(flat.ABOVE_EQUAL, char, _FIRST_WIDE))
    builder.assign(size, Binary(flat.ADD, I32, test(flat.ABOVE_EQUAL, char, Constant(I32, 0x800)), Constant(I32, 2)))
    builder.assign(size, Binary(flat.ADD, I32, size, test(flat.ABOVE_EQUAL, char, Constant(I32, 0x10000))))
    builder.place(done)
    return size


def _text_equal(builder: Builder, left: list[Value], right: list[Value]) -> Value:
    a, a_size, b, b_size = [builder.held(word) for word in left + right]
    result, done = builder.saved(Constant(I32, 0)), builder.label()
    builder.branch(test(flat.NOT_EQUAL, a_size, b_size), done)
    builder.assign(result, test(flat.EQUAL, test(flat.EQUAL, a, NULL), test(flat.EQUAL, b, NULL)))
    builder.branch(test(flat.EQUAL, a_size, Constant(I64, 0)), done)
    if isinstance(b_size, Constant):
        builder.assign(result, test(flat.EQUAL, builder.call("memcmp", [a, b, b_size], I32), Constant(I32, 0)))
    else:
        builder.assign(result, test(flat.EQUAL, a, b))
        builder.branch(result, done)
        builder.branch(test(flat.NOT_EQUAL, load(_BYTE, a, "bytes"), load(_BYTE, b, "bytes")), done)
        builder.assign(result, narrowed(builder.call("mew_same_bytes", [a, b, b_size], I32), _BYTE))
    builder.place(done)
    return result


def _append_char(builder: Builder, buffer: list[Value], char: Value) -> None:
    size_field, other, done = load(_SIZE, plus(buffer[0], WORD), "size"), builder.label(True), builder.label()
    size = builder.saved(size_field)
    builder.branch(test(flat.ABOVE_EQUAL, char, _FIRST_WIDE), other)
    builder.branch(test(flat.ABOVE_EQUAL, size, load(_SIZE, plus(buffer[0], 2 * WORD), "capacity")), other)
    end = indexed(load(ADDRESS, buffer[0], "buffer"), Unary(flat.TRUNCATE, I32, size), 1)
    builder.store(load(_BYTE, end, "bytes"), char)
    builder.store(size_field, Binary(flat.ADD, I64, size, Constant(I64, 1)))
    builder.jump(done)
    builder.place(other)
    builder.add(flat.Call(builder.symbols.external("mew_buffer_append_any_char"), [*buffer, char], []))
    builder.place(done)
