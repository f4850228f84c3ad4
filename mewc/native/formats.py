"""How the C runtime takes the parts of a text: as a format, and a value for each of its holes."""

from __future__ import annotations

from typing import Final

from mewc.closed.nodes import Constant, Expression, Operation, Operator
from mewc.symbols.types import BOOL, CHAR, F32, F64, I32, I64, STRING, U64, Type

FORMATTERS: Final = {Operator.CONCAT: "mew_format", Operator.WRITE: "mew_print", Operator.APPEND: "mew_append"}
_HOLES: Final[dict[Type, str]] = {
    STRING: "%s",
    CHAR: "%c",
    BOOL: "%b",
    I32: "%i",
    I64: "%l",
    U64: "%u",
    F32: "%f",
    F64: "%d",
}
_LONGEST_IN_FORMAT: Final = 60  # The runtime reads a format byte by byte, but copies a string whole.


def formatting(node: Operation) -> tuple[list[Expression], str, list[Expression]]:
    """The arguments of its formatter: the buffer if it has one, the format, and the values."""
    buffer = node.operands[:1] if node.operator is Operator.APPEND else []
    pieces: list[str] = []
    holes: list[Expression] = []
    for part in node.operands[len(buffer) :]:
        text = part.value if isinstance(part, Constant) else None
        if isinstance(text, str) and len(text) <= _LONGEST_IN_FORMAT and "%" not in text and "\0" not in text:
            pieces.append(text)
        else:
            pieces.append(_HOLES[part.layout.type])
            holes.append(part)
    return buffer, "".join(pieces), holes
