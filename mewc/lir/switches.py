"""Lowers a switch to jump tables where its keys are dense, and to a binary search between them."""

from __future__ import annotations

from typing import Final, final

import mewc.lir.expressions as expressions
import mewc.mir.nodes as mir
from mewc.lir.code import Code
from mewc.lir.frame import Frame
from mewc.lir.model import NULL_REASON, Op
from mewc.symbols.types import I32, I64, U32, U64, NamedType, Type

_MAX_COMPARISONS: Final = 3  # Up to here, comparing with each key beats a table, or a binary search.
_MAX_SEARCHED_ON_DOTNET: Final = 12  # Up to here, such a search beats the JIT's indirect jump.
_MAX_ENTRIES_PER_KEY: Final = 3


def switch(frame: Frame, node: mir.Switch, following: int) -> None:
    """`following` is the label that comes next, which needs no jump."""
    code = frame.code
    type = node.subject.type
    labels = [frame.labels[target.index] for target in node.targets]
    default = -1 if node.default is None else frame.labels[node.default.index]
    if isinstance(type, NamedType) and type.symbol.is_union:
        _switch_on_case(frame, node, type, labels, default, following)
        return
    expressions.load(frame, node.subject)
    if type is not I32 and type is not U32 and type is not I64 and type is not U64:
        code.convert(Op.CONVERT, node.span, type, I32)
        type = I32
    _dispatch(frame, node.span, type, node.keys, labels, default, following)


def _switch_on_case(
    frame: Frame, node: mir.Switch, union: NamedType, labels: list[int], default: int, following: int
) -> None:
    code = frame.code
    layout = frame.unions.layout(union.symbol)
    is_checked = node.check is mir.Check.REQUIRED
    expressions.load_container(frame, node.subject)
    code.load_field(node.span, union, layout.tag).is_checked = is_checked and not layout.is_struct
    tags = [key + 1 for key in node.keys]
    if not is_checked or not layout.is_struct:
        _dispatch(frame, node.span, I32, tags, labels, default, following)
        return
    unwritten = code.new_label("unwritten")
    if default < 0:
        _dispatch(frame, node.span, I32, tags, labels, unwritten, unwritten)
    else:
        _dispatch(frame, node.span, I32, [0] + tags, [unwritten] + labels, default, unwritten)
    code.place(unwritten)
    code.fail(node.span, NULL_REASON)


def _dispatch(
    frame: Frame, span: int, type: Type, keys: list[int], labels: list[int], default: int, following: int
) -> None:
    """Takes the subject from the stack. With no default, one of the keys is sure to match."""
    code = frame.code
    if default < 0:
        left_out = 0 if labels[0] == following else len(keys) - 1
        default = labels[left_out]
        keys = keys[:left_out] + keys[left_out + 1 :]
        labels = labels[:left_out] + labels[left_out + 1 :]
    search = _Search(code, span, type, keys, labels, default)
    if frame.is_tuned_for_dotnet:
        search.most_without_table = _MAX_SEARCHED_ON_DOTNET
    if not keys:
        code.plain(Op.POP, span, type)
    elif len(keys) > 1 and not (type is I32 and search.suits_table(0, len(keys))):
        search.subject = frame.spill(span, type, "key")
    search.among(0, len(keys))
    if default != following:
        code.jump(span, default)


@final
class _Search:
    def __init__(self, code: Code, span: int, type: Type, keys: list[int], labels: list[int], default: int) -> None:
        self.code = code
        self.span = span
        self.type = type
        self.keys = keys
        self.labels = labels
        self.default = default
        self.most_without_table = _MAX_COMPARISONS
        self.subject = -1  # Its local. A subject that is needed only once stays on the stack.

    def suits_table(self, start: int, end: int) -> bool:
        count = end - start
        return count > self.most_without_table and self.keys[end - 1] - self.keys[start] < count * _MAX_ENTRIES_PER_KEY

    def among(self, start: int, end: int) -> None:
        """Falls through when none of these keys matches."""
        code = self.code
        if end - start <= _MAX_COMPARISONS:
            for index in range(end - 1, start - 1, -1):  # A union's tag is 0, the lowest, only in a failing program.
                self._jump_if(Op.EQUAL, self.keys[index], self.labels[index])
        elif self.suits_table(start, end):
            self._table(start, end)
        else:
            middle = (start + end) // 2
            upper = code.new_label("upper")
            self._jump_if(Op.GREATER_EQUAL, self.keys[middle], upper)
            self.among(start, middle)
            code.jump(self.span, self.default)
            code.place(upper)
            self.among(middle, end)

    def _load_subject(self) -> None:
        if self.subject >= 0:
            self.code.load_local(self.span, self.subject)

    def _jump_if(self, op: Op, key: int, label: int) -> None:
        self._load_subject()
        self.code.constant(self.span, self.type, key)
        self.code.plain(op, self.span, self.type)
        self.code.jump_if(self.span, True, label)

    def _table(self, start: int, end: int) -> None:
        code = self.code
        first = self.keys[start]
        last = self.keys[end - 1]
        if self.type is I64 or self.type is U64:  # Narrowing would wrap far values into the table.
            self._jump_if(Op.LESS, first, self.default)
            self._jump_if(Op.GREATER, last, self.default)
        self._load_subject()
        if 0 <= first <= 2:  # Spare entries cost less than a subtraction.
            first = 0
        else:
            code.constant(self.span, self.type, first)
            code.plain(Op.SUBTRACT, self.span, self.type)
        if self.type is not I32:
            code.convert(Op.CONVERT, self.span, self.type, I32)
        table = [self.default] * (last - first + 1)
        for index in range(start, end):
            table[self.keys[index] - first] = self.labels[index]
        code.switch(self.span, table)
