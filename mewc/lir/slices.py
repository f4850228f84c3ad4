"""Does without the string of a slice that is only joined, appended, compared, trimmed or parsed. .NET would copy it.

Such a slice is two values on the stack: the whole text, and a `Range` of offsets in it. Working those out fails just
where making the slice would have.
"""

from __future__ import annotations

from typing import Final

import mewc.lir.expressions as expressions
import mewc.mir.nodes as mir
from mewc.lir.frame import Frame
from mewc.lir.model import Op
from mewc.mir.values import unchecked
from mewc.symbols import known
from mewc.symbols.known import KnownFunction
from mewc.symbols.operators import Binary, is_equality
from mewc.symbols.types import BOOL, STRING, Type

# Each function that gives a slice, with the one that gives its offsets from the same arguments.
_MAKERS: Final = [
    (known.STRING_SLICE, known.SLICE_OFFSETS),
    (known.STRING_TAKE, known.TAKE_OFFSETS),
    (known.STRING_SKIP, known.SKIP_OFFSETS),
    (known.SKIP_TAKE, known.SKIP_TAKE_OFFSETS),
    (known.STRING_TRIM, known.TRIM_OFFSETS),
]
# Each function whose last argument may be a slice, with the one that takes a text and offsets instead.
_READERS: Final = [
    (known.BUILDER_APPEND, known.BUILDER_APPEND_PART),
    (known.STRING_TRIM, known.TRIMMED_PART),
    (known.PARSE_I32, known.PARSE_I32_PART),
    (known.PARSE_I64, known.PARSE_I64_PART),
]


def _counterpart(table: list[tuple[KnownFunction, KnownFunction]], call: mir.Call) -> KnownFunction | None:
    for entry, other in table:
        if entry.matches(call.function):
            return other
    return None


def find(frame: Frame, node: mir.Expression) -> mir.Call | None:
    """The call that makes the slice, if `node` is one that need not be made."""
    if node.type is not STRING or not frame.is_tuned_for_dotnet:
        return None
    call = unchecked(node)
    return call if isinstance(call, mir.Call) and _counterpart(_MAKERS, call) is not None else None


def load(frame: Frame, slice: mir.Call) -> Type:
    """Loads the text and the offsets, and gives the type of those."""
    code, span = frame.code, slice.span
    inner = find(frame, slice.arguments[0]) if known.STRING_TRIM.matches(slice.function) else None
    if inner is not None:
        offsets = frame.spill(span, load(frame, inner), "offsets")
        code.plain(Op.DUPLICATE, span, STRING)
        code.load_local(span, offsets)
        return _call(frame, known.TRIMMED_OFFSETS, slice)
    expressions.load(frame, slice.arguments[0])
    code.plain(Op.DUPLICATE, span, STRING)
    expressions.load_all(frame, slice.arguments[1:])
    maker = _counterpart(_MAKERS, slice)
    assert maker is not None
    return _call(frame, maker, slice)


def read(frame: Frame, call: mir.Call) -> bool:
    """Lowers the call, if it only reads a slice."""
    slice = find(frame, call.arguments[-1]) if call.arguments and not call.type_arguments else None
    reader = None if slice is None else _counterpart(_READERS, call)
    if slice is None or reader is None:
        return False
    expressions.load_all(frame, call.arguments[:-1])
    load(frame, slice)
    _call(frame, reader, call)
    return True


def compare(frame: Frame, node: mir.BinaryOperation) -> bool:
    """Lowers `==` or `!=`, if a slice is on its left."""
    slice = find(frame, node.left)
    if slice is None or not is_equality(node.operator):
        return False
    load(frame, slice)
    expressions.load(frame, node.right)
    frame.code.call(Op.CALL, node.span, frame.program.std_function(known.PART_EQUALS), (), BOOL)
    if node.operator is Binary.NOT_EQUAL:
        frame.code.plain(Op.NOT, node.span, BOOL)
    return True


def _call(frame: Frame, entry: KnownFunction, like: mir.Call) -> Type:
    function = frame.program.std_function(entry)
    frame.code.call(Op.CALL, like.span, function, (), function.result).is_checked = like.check is mir.Check.REQUIRED
    return function.result
