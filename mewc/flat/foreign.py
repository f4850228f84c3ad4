"""Structs as C passes and returns them on x86-64: up to two words travel in registers, and more in memory."""

from __future__ import annotations

from mewc.closed.foreign import float_words
from mewc.closed.layouts import WORD, Layout
from mewc.flat.builder import Builder, load
from mewc.flat.nodes import F64, I64, Piece, Slot, Value


def _words(layout: Layout) -> list[Piece]:
    words = float_words(layout)
    return [Piece(index * WORD, F64 if word and len(words) <= 2 else I64, WORD) for index, word in enumerate(words)]


def new_slot(builder: Builder, layout: Layout) -> Slot:
    """With room for its last word whole."""
    return builder.slot(-(-layout.size // WORD) * WORD)


def passed_words(layout: Layout, slot: Slot) -> list[Value]:
    return [load(piece, slot, None) for piece in _words(layout)]


def call_for_struct(builder: Builder, code: Value, arguments: list[list[Value]], layout: Layout) -> Slot:
    slot, pieces = new_slot(builder, layout), _words(layout)
    if len(pieces) > 2:
        destination: list[Value] = [slot]
        arguments, pieces = [destination, *arguments], []
    for index, word in enumerate(builder.call_c(code, arguments, pieces, True)):
        builder.store(load(pieces[index], slot, None), word)
    return slot
