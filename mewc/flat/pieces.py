"""How a value of each layout is cut into words."""

from __future__ import annotations

import struct
from typing import Final, final

from mewc.closed.layouts import WORD, Field, Layout, Shape
from mewc.flat.nodes import F32, F64, I32, I64, MOST_PIECES, POINTER, Constant, Piece
from mewc.symbols.types import BOOL, CHAR, Primitive

ADDRESS: Final = Piece(0, POINTER, WORD)
_COUNTS: Final = 1 << 31
_TEXT_SIZE: Final = Piece(WORD, I64, WORD, False, _COUNTS)
_ARRAY_COUNT: Final = Piece(WORD, I32, 4, False, _COUNTS)
_TYPE_NUMBER: Final = Piece(WORD, I64, WORD)
_CAPTURES: Final = Piece(WORD, POINTER, WORD)


@final
class Cut:
    """A large one has no pieces."""

    def __init__(self, pieces: list[Piece], is_large: bool) -> None:
        self.pieces = pieces
        self.kinds = [piece.kind for piece in pieces]
        self.is_large = is_large
        self.starts: dict[Field, int] = {}  # The first piece of each field.


@final
class Cuts:
    def __init__(self) -> None:
        self._known: dict[Layout, Cut] = {}

    def of(self, layout: Layout) -> Cut:
        cut = self._known.get(layout)
        if cut is None:
            is_struct = layout.shape is Shape.STRUCT
            cut = self._known[layout] = self._of_struct(layout) if is_struct else Cut(_pieces(layout), False)
        return cut

    def _of_struct(self, layout: Layout) -> Cut:
        pieces: list[Piece] = []
        starts: dict[Field, int] = {}
        for field in layout.inside().fields:
            inner = self.of(field.layout)
            starts[field] = len(pieces)
            for each in inner.pieces:
                piece = Piece(field.offset + each.offset, each.kind, each.size, each.is_signed, each.limit)
                piece.region = field if each.region is None else each.region
                pieces.append(piece)
            if inner.is_large or len(pieces) > MOST_PIECES:
                return Cut([], True)
        cut = Cut(pieces, False)
        cut.starts = starts
        return cut


def _pieces(layout: Layout) -> list[Piece]:
    shape, type = layout.shape, layout.type
    if shape is Shape.VOID:
        return []
    if shape is Shape.SCALAR:
        assert isinstance(type, Primitive)
        kind = (F64 if layout.size == WORD else F32) if type.is_float else I64 if layout.size == WORD else I32
        return [Piece(0, kind, layout.size, type.is_signed, 2 if type is BOOL else 0x110000 if type is CHAR else 0)]
    if shape is Shape.OBJECT or shape is Shape.ADDRESS:
        return [ADDRESS]
    if shape is Shape.STRING or shape is Shape.ARRAY:
        return [ADDRESS, _TEXT_SIZE if shape is Shape.STRING else _ARRAY_COUNT]
    return [ADDRESS, _TYPE_NUMBER if shape is Shape.ERASED else _CAPTURES]


def number(kind: int, value: int | float) -> Constant:
    """An integer wraps."""
    if kind >= F32:
        return Constant(kind, int.from_bytes(struct.pack("<f" if kind == F32 else "<d", value), "little", signed=True))
    assert isinstance(value, int)
    if -_COUNTS <= value < _COUNTS:
        return Constant(kind, int(value))
    half = _COUNTS if kind == I32 else 1 << 63
    return Constant(kind, (value + half) % (2 * half) - half)
