"""Constants as C spells them."""

from __future__ import annotations

import math
import re
import struct
from typing import Final

from mewc.symbols.types import BOOL, CHAR, F32, I32, I64, U32, U64, Type

# A second `?` could start a trigraph.
_SPECIAL: Final = re.compile(r'[^ -~]|["\\]|(?<=\?)\?')
_ESCAPES: Final = {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\", "?": "\\?"}


def _escape(match: re.Match[str]) -> str:
    letter = match.group()
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if letter.isprintable():
        return letter
    return "".join([f"\\{byte:03o}" for byte in letter.encode("utf-8", "surrogateescape")])


def quoted(text: str) -> str:
    return '"' + _SPECIAL.sub(_escape, text) + '"'


def string_literal(text: str) -> str:
    return f"MEW_TEXT({quoted(text)})"


def scalar_literal(type: Type, value: object) -> str:
    """A number, `bool` or `char`, with a C type that is as wide and as signed wherever that can matter."""
    if type is BOOL:
        return "true" if value else "false"
    if isinstance(value, float):
        return _float_literal(value, type is F32)
    assert isinstance(value, int)
    if type is I32:
        return "INT32_MIN" if value == I32.minimum else str(value)
    if type is I64:
        return "INT64_MIN" if value == I64.minimum else f"{value}LL"
    if type is U64:
        return f"{value}ULL"
    if type is CHAR and 32 <= value < 127 and chr(value) not in "'\\":
        return f"'{chr(value)}'"
    return f"{value}u" if type is U32 or type is CHAR else str(value)


def _float_literal(value: float, is_single: bool) -> str:
    if not math.isfinite(value):
        name = ("(float)" if is_single else "") + ("MEW_NAN" if value != value else "MEW_INFINITY")
        return f"(-{name})" if value < 0 else f"({name})"
    if not is_single:
        return repr(value)
    short = float(f"{value:.6g}")
    is_enough = struct.pack("f", short) == struct.pack("f", value)
    return repr(short if is_enough else float(f"{value:.9g}")) + "f"
