"""Constants as Mew source spells them, for messages and dumps."""

from __future__ import annotations

from mewc.diagnostics.phrases import quoted
from mewc.symbols.arithmetic import round_float
from mewc.symbols.types import BOOL, CHAR, F32, UNIT, Type


def spell_constant(type: Type, value: object) -> str:
    """Without a number's suffix."""
    if value is None:
        return "()" if type is UNIT else "null"
    if type is BOOL:
        return "true" if value else "false"
    if isinstance(value, str):
        return quoted(value, '"')
    if type is CHAR and isinstance(value, int):
        return quoted(chr(value), "'")
    if type is F32 and isinstance(value, float):
        for digits in range(1, 10):
            shorter = float(f"{value:.{digits}g}")
            if round_float(F32, shorter) == value:
                return repr(shorter)
    return repr(value)
