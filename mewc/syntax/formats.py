"""Reads the format of a hole: `[[fill]align][+][0][width][,][.precision][x|X|b]`."""

from __future__ import annotations

import re
from typing import Final

import mewc.syntax.codes as codes
from mewc.syntax.expressions import Format
from mewc.syntax.report import report
from mewc.syntax.tree import SyntaxTree

MAX_SIZE: Final = 9999
_FORMAT: Final = r"(?:(.)?([<>^]))?(\+)?(0)?([0-9]*)(,)?(?:\.([0-9]+))?([xXb])?"
_SHAPE: Final = "A format is `[[fill]align][+][0][width][,][.precision][x|X|b]`, as in `{name:<12}` or `{price:10,.2}`."


def format_end(text: str, colon: int) -> int:
    """The offset of the `}` after the format that starts at this `:`, or -1 if none does."""
    found = re.compile(r':(?:[^{}\r\n][<>^]|(?!:))[^{}"\r\n]*(?=\})').match(text, colon)
    return -1 if found is None else found.end()


def read_format(tree: SyntaxTree, colon: int, end: int) -> Format:
    """A format with a mistake is reported, and is then empty."""
    written = tree.file.text[colon + 1 : end]
    format = Format(tree.file.span(colon, end), written)
    found = re.compile(_FORMAT).fullmatch(written)
    title = f"`{written[:40]}` is not a format"
    if found is None:
        report(tree, codes.BAD_FORMAT, format.span, title, _hint(written))
        return format
    width: str = found[5].lstrip("0")
    precision: str = (found[7] or "").lstrip("0")
    if max(len(width), len(precision)) > len(str(MAX_SIZE)):
        report(tree, codes.BAD_FORMAT, format.span, f"A width or precision is at most {MAX_SIZE}")
    elif found[8] and (found[6] or found[7]):
        report(tree, codes.BAD_FORMAT, format.span, title, f"`{found[8]}` goes with neither `,` nor a precision.")
    else:
        format.fill = found[1] or found[4] or " "
        format.align = found[2] or ("=" if found[4] else " ")
        format.has_plus = found[3] is not None
        format.width = int(width or "0")
        format.is_grouped = found[6] is not None
        format.precision = -1 if found[7] is None else int(precision or "0")
        format.base = found[8] or "d"
    return format


def _hint(written: str) -> str:
    """For what Python and C# write."""
    if written[-1] in "dfs" and re.compile(_FORMAT).fullmatch(written[:-1]):
        return f"Leave out the `{written[-1]}`: the value's type says that."
    in_csharp = re.compile("([DFNX])([0-9]{1,2})").fullmatch(written.upper())
    if in_csharp is not None:
        return "Write `:" + {"D": "0{}", "F": ".{}", "N": ",.{}", "X": "0{}X"}[in_csharp[1]].format(in_csharp[2]) + "`."
    return _SHAPE
