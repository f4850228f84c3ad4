"""The binary format of a module, down to value types and instructions, which `encoding.py` gives as bytes."""

from construct import (
    Byte,
    Const,
    Enum,
    Flag,
    GreedyBytes,
    GreedyRange,
    Int32ul,
    LazyBound,
    PascalString,
    Prefixed,
    PrefixedArray,
    Sequence,
    Switch,
    VarInt,
    this,
)


def _vector(entry: object) -> object:
    return PrefixedArray(VarInt, entry)


_BYTES = Prefixed(VarInt, GreedyBytes)
_NAME = PascalString(VarInt, "utf8")
_KIND = Enum(Byte, func=0, table=1, memory=2, **{"global": 3})
_VALUE_TYPE = _EXPRESSION = GreedyBytes
_VARIABLE = Sequence(_VALUE_TYPE, Flag)  # The flag says that it is mutable.

_INNER = LazyBound(lambda: _TYPE)
_SUBTYPE = Sequence(_vector(VarInt), _INNER)
_CONTENTS = {
    "array": _VARIABLE,
    "struct": _vector(_VARIABLE),
    "func": Sequence(_vector(_VALUE_TYPE), _vector(_VALUE_TYPE)),
    "open": _SUBTYPE,
    "final": _SUBTYPE,
    "group": _vector(_INNER),
}
_FORM = Enum(Byte, array=0x5E, struct=0x5F, func=0x60, open=0x50, final=0x4F, group=0x4E)
_TYPE: object = Sequence("form" / _FORM, Switch(this.form, _CONTENTS))

# By name, in the order in which they stand in a file, each with its id.
SECTIONS = {
    "types": (1, _vector(_TYPE)),
    "imports": (2, _vector(Sequence(_NAME, _BYTES, _KIND, GreedyBytes))),
    "functions": (3, _vector(VarInt)),
    "tables": (4, _vector(Sequence(_VALUE_TYPE, Const(b"\x01"), VarInt, VarInt))),  # With the least and greatest size.
    "memories": (5, _vector(Sequence(Const(b"\x00"), VarInt))),
    "globals": (6, _vector(Sequence(_VARIABLE, _EXPRESSION))),
    "exports": (7, _vector(Sequence(_NAME, _KIND, VarInt))),
    "elements": (9, _vector(Sequence(Const(b"\x00"), _EXPRESSION, _vector(VarInt)))),
    "data count": (12, VarInt),
    "hints": (0, Sequence(Const("metadata.code.branch_hint", _NAME), _vector(Sequence(VarInt, GreedyBytes)))),
    "code": (10, _vector(_BYTES)),
    "data": (11, _vector(Sequence(Const(b"\x01"), _BYTES))),  # Passive segments.
    "names": (0, Sequence(Const("name", _NAME), Const(b"\x01"), Prefixed(VarInt, _vector(Sequence(VarInt, _NAME))))),
}
FILE = Sequence(Const(b"\0asm"), Const(1, Int32ul), GreedyRange(Sequence(Byte, _BYTES)))


def build_file(contents: dict[str, object]) -> bytes:
    """An empty section is left out."""
    sections = [(id, layout.build(contents[name])) for name, (id, layout) in SECTIONS.items() if contents[name]]
    return bytes(FILE.build([None, None, sections]))
