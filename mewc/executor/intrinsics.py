"""The intrinsics that only compute. A string's offsets count code points, and a text buffer is a list of pieces."""

from __future__ import annotations

import math
from collections.abc import Callable

from mewc.executor import values
from mewc.executor.failures import fail, fail_null
from mewc.executor.values import Value


def _copy(source: list[Value], source_index: int, target: list[Value], target_index: int, count: int) -> None:
    if count:
        target[target_index : target_index + count] = source[source_index : source_index + count]


def _length(text: str | None) -> int:
    return fail_null() if text is None else len(text)


def _encode(text: str | None) -> list[int]:
    return fail_null() if text is None else list(text.encode())


def _buffer_text(buffer: list[str]) -> str:
    buffer[:] = ["".join(buffer)]
    return buffer[0]


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


def _total(function: Callable[[float], float], at_zero: float = math.nan) -> Callable[[float], float]:
    """Gives what C gives where Python raises."""

    def call(x: float) -> float:
        try:
            return function(x)
        except ValueError:
            return at_zero if x == 0 else math.nan
        except OverflowError:
            return math.inf

    return call


def _pow(x: float, y: float) -> float:
    try:
        return math.pow(x, y)
    except (ValueError, OverflowError):
        if x < 0 and not y.is_integer():
            return math.nan
        return math.copysign(math.inf, x) if y % 2 == 1 else math.inf


INTRINSICS: dict[str, Callable[..., Value]] = {
    "same": values.same,
    "hash": values.hash_of,
    "copy": _copy,
    "fail": fail,
    "text_size": _length,
    "text_length": _length,
    "text_char": lambda text, offset: ord(text[offset]),
    "text_previous": lambda text, offset: offset - 1,
    "text_advance": lambda text, start, count: start + count if start + count <= len(text) else -1,
    "text_note": lambda text: None,  # Nothing is gained by one where offsets are positions.
    "text_keep_note": lambda text, note: None,
    "char_size": lambda char: 1,
    "text_slice": lambda text, start, end: text[start:end],
    "text_find": str.find,
    "text_find_char": lambda text, char, start: text.find(chr(char), start),
    "text_matches": lambda text, offset, part: text.startswith(part, offset),
    "text_compare": values.order,
    "plain_chars": lambda text: None,  # So that the library's own way is the judge of the others' shortcuts.
    "ascii_recased": lambda text, first: None,
    "text_encode": _encode,
    "text_decode": lambda data, start, count: bytes(data[start : start + count]).decode(errors="replace"),
    "text_to_f64": float,
    "buffer_new": list,
    "buffer_new_lasting": list,
    "buffer_append": lambda buffer, text: buffer.append(text or ""),
    "buffer_append_char": lambda buffer, char: buffer.append(chr(char)),
    "buffer_append_slice": lambda buffer, text, start, end: buffer.append(text[start:end]),
    "buffer_text": _buffer_text,
    "buffer_finish": _buffer_text,
    "buffer_append_finished": list.extend,
    "math_abs": math.fabs,
    "math_floor": _whole(math.floor),
    "math_ceil": _whole(math.ceil),
    "math_round": _whole(round),
    "math_sqrt": _total(math.sqrt),
    "math_pow": _pow,
    "math_exp": _total(math.exp),
    "math_log": _total(math.log, -math.inf),
    "math_log2": _total(math.log2, -math.inf),
    "math_log10": _total(math.log10, -math.inf),
    "math_sin": _total(math.sin),
    "math_cos": _total(math.cos),
    "math_tan": _total(math.tan),
    "math_asin": _total(math.asin),
    "math_acos": _total(math.acos),
    "math_atan2": math.atan2,
}
