"""C identifiers for the closed program's names. Their first letters keep the kinds apart, and away from C's own:

- `mew_`, `MEW_`: the runtime
- `fn_`: a function of the program
- a capital, or `_t` at the end: a type, or a helper or constant that the printer made
- any other small letter: a variable, field or label, which so keeps its name in a debugger
"""

from __future__ import annotations

from typing import Final

_RESERVED: Final = frozenset(
    """alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false
    float for goto i386 if inline int linux long main nullptr offsetof register restrict return short signed sizeof
    static static_assert struct switch thread_local true typedef typeof typeof_unqual union unix unreachable unsigned
    void volatile while""".split()
)


def variable_name(name: str) -> str:
    if name.endswith("_t"):
        name += "_"
    if name in _RESERVED or not name[:1].islower() or name.startswith("mew_") or name.startswith("fn_"):
        return "v_" + name
    return name


def type_name(tag: str) -> str:
    return f"{tag}_t" if tag[:1].isupper() else f"T_{tag}_t"
