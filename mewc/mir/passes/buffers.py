"""Makes `s += x` in a loop take linear time, by adding to a text buffer instead of copying `s` in every round.

While the buffer is not null it holds the string's value. The first addition fills it, and any other use of the string
takes the text back. So the result is right wherever this is applied; the loops only decide where it pays.
A test for the empty string is no such use: the local is kept up to date until it is not empty.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir import standard
from mewc.mir.builder import compare, new_block
from mewc.mir.nodes import (
    Assign,
    BinaryOperation,
    Branch,
    Call,
    Concat,
    Constant,
    Declare,
    Evaluate,
    Expression,
    Function,
    IsNull,
    Jump,
    Local,
    NotNull,
    Read,
    Rewriter,
    Statement,
    Switch,
    Terminator,
)
from mewc.mir.passes.facts import defining
from mewc.mir.passes.graph import count_reads, innermost_loops, loop_ends
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import is_std
from mewc.symbols import known
from mewc.symbols.operators import Binary
from mewc.symbols.types import ANY, BOOL, STRING

if TYPE_CHECKING:
    from mewc.mir.program import Program


def buffer_appends(program: Program, function: Function) -> None:
    ends = loop_ends(function)
    loops = innermost_loops(ends)
    _undo_early_reads(function, loops)
    appends: list[tuple[Assign, Local, int]] = []
    other_uses: dict[Local, list[int]] = {}  # The blocks that have any, in order.
    finder = _Strings()
    for block in function.blocks:
        for statement in block.statements:
            string = _appended_string(statement, finder)
            if string is not None and isinstance(statement, Assign):
                finder.found = [local for local in finder.found if local is not string]
                if loops[block.index] >= 0:
                    appends.append((statement, string, loops[block.index]))
            _note_uses(finder, block.terminator, block.index, other_uses)
        block.terminator.map_operands(finder)
        _note_uses(finder, block.terminator, block.index, other_uses)
    chosen: dict[Statement, Local] = {}
    for append, string, loop in appends:
        uses = other_uses.get(string, [])
        first = bisect_left(uses, loop)
        if first == len(uses) or uses[first] > ends[loop]:
            chosen[append] = string
    if chosen:
        _Bufferer(program, function, chosen, finder.tested).run()


def _note_uses(finder: _Strings, end: Terminator, block: int, uses: dict[Local, list[int]]) -> None:
    if isinstance(end, (Jump, Branch, Switch)):  # A block that leaves the function runs once.
        for local in finder.found:
            uses.setdefault(local, []).append(block)
    finder.found.clear()


def _undo_early_reads(function: Function, loops: list[int]) -> None:
    """`s += if c { a } else { b }` copies `s` before the branches. That is needless unless they assign to it."""
    reads: list[int] = []
    undone: set[Statement] = set()
    copies: dict[Local, tuple[Declare, int]] = {}  # For each string, a copy that is still up to date.
    for block in function.blocks:
        for statement in block.statements:
            string = _written_string(statement)
            if string is None:
                continue
            copy = copies.pop(string, None)
            if isinstance(statement, Declare):
                source = statement.value
                if isinstance(source, Read) and not string.name:
                    copies[source.local] = (statement, block.index)
            elif copy is not None and isinstance(statement, Assign) and isinstance(statement.value, Concat):
                parts = statement.value.parts
                if parts and defining(parts[0]) is copy[0].value and loops[copy[1]] == loops[block.index]:
                    reads = reads or count_reads(function)
                    if reads[copy[0].local.index] == 1:
                        parts[0] = copy[0].value
                        undone.add(copy[0])
    if undone:
        for block in function.blocks:
            block.statements = [statement for statement in block.statements if statement not in undone]


def _is_plain_string(local: Local) -> bool:
    return local.type is STRING and not local.is_shared and not local.is_address_taken


def _written_string(statement: Statement) -> Local | None:
    if isinstance(statement, Declare):
        return statement.local if _is_plain_string(statement.local) else None
    if isinstance(statement, Assign) and isinstance(statement.place, Read) and _is_plain_string(statement.place.local):
        return statement.place.local
    return None


def _appended_string(statement: Statement, finder: _Strings) -> Local | None:
    """The `s` of `s = s + x`, where `x` does not read it. Leaves the statement's strings with the finder."""
    statement.map_operands(finder)
    string = _written_string(statement)
    if string is None:
        return None
    if not isinstance(statement, Assign):
        finder.found.append(string)
        return None
    value = statement.value
    first = value.parts[0] if isinstance(value, Concat) and len(value.parts) > 1 else None
    return string if isinstance(first, Read) and first.local is string and finder.found.count(string) == 2 else None


def _tested_for_emptiness(node: Expression) -> Expression | None:
    """The `s` of `s.is_empty()`, and of a comparison of `s` with `""` or of `s.length()` with 0."""
    if isinstance(node, Call):
        return node.arguments[0] if is_std(node.function, "is_empty") and node.function.owner is STRING else None
    if isinstance(node, BinaryOperation) and node.type is BOOL and isinstance(node.right, Constant):
        left = node.left
        if node.right.value == "":
            return left
        if isinstance(left, Call) and is_std(left.function, "length") and node.right.value == 0:
            return left.arguments[0] if left.function.owner is STRING else None
    return None


@final
class _Strings(Rewriter):
    def __init__(self) -> None:
        self.found: list[Local] = []
        self.tested: set[Local] = set()  # For being empty.

    def visit(self, expression: Expression) -> Expression:
        tested = _tested_for_emptiness(expression)
        if isinstance(tested, NotNull):
            tested = tested.operand
        if isinstance(tested, Read):
            self.tested.add(tested.local)
            return expression
        if isinstance(expression, Read) and expression.type is STRING:
            self.found.append(expression.local)
        expression.map_operands(self)
        return expression


@final
class _Bufferer(Splicer):
    def __init__(
        self, program: Program, function: Function, appends: dict[Statement, Local], tested: set[Local]
    ) -> None:
        super().__init__(program, function)
        self.world = program.world
        self.appends = appends
        self.tested = tested
        self.buffers: dict[Local, Local] = {}
        for string in appends.values():
            if string not in self.buffers:
                self.buffers[string] = self.builder.variable(Constant(ANY, string.span, None))

    def statement(self, node: Statement) -> None:
        string = self.appends.get(node)
        if string is not None and isinstance(node, Assign) and isinstance(node.value, Concat):
            self._append(node.span, string, node.value.parts[1:])
            return
        finder = _Strings()
        written = _written_string(node)
        if written is not None and isinstance(node, Assign):
            finder.visit(node.value)
        else:
            node.map_operands(finder)
        self._take_back(node.span, finder)
        self.builder.emit(node)
        if written is not None and written in self.buffers:
            self._drop(node.span, self.buffers[written])

    def terminator(self, node: Terminator) -> None:
        finder = _Strings()
        node.map_operands(finder)
        self._take_back(node.span, finder)
        self.builder.end(node)

    def _append(self, span: int, string: Local, parts: list[Expression]) -> None:
        buffer = self.buffers[string]
        added = parts[0] if len(parts) == 1 and parts[0].type is STRING else Concat(span, parts)
        finder = _Strings()
        finder.visit(added)
        self._take_back(span, finder)
        ready = new_block("append")
        self.builder.continue_if(IsNull(span, Read(span, buffer)), "begin_text", ready)
        self.builder.assign(span, buffer, standard.intrinsic(self.world, span, known.BUFFER_NEW, []))
        self._add(span, buffer, Read(span, string))
        self.builder.continue_in(NO_SPAN, ready)
        self._add(span, buffer, added)
        if string in self.tested:
            after = new_block("next")
            is_blank = compare(span, Binary.LESS_EQUAL, Read(span, string), Constant(STRING, span, ""))  # Or null.
            self.builder.continue_if(is_blank, "first_text", after)
            self._update(span, string, known.BUFFER_TEXT)
            self.builder.continue_in(NO_SPAN, after)

    def _update(self, span: int, string: Local, intrinsic: known.KnownFunction) -> None:
        buffer = Read(span, self.buffers[string])
        self.builder.assign(span, string, standard.intrinsic(self.world, span, intrinsic, [buffer]))

    def _add(self, span: int, buffer: Local, text: Expression) -> None:
        call = standard.intrinsic(self.world, span, known.BUFFER_APPEND, [Read(span, buffer), text])
        self.builder.emit(Evaluate(span, call))

    def _take_back(self, span: int, finder: _Strings) -> None:
        builder = self.builder
        for string in dict.fromkeys(finder.found):
            buffer = self.buffers.get(string)
            if buffer is not None:
                filled = new_block("end_text")
                ready = new_block("next")
                builder.end(Branch(span, IsNull(span, Read(span, buffer)), ready, filled))
                builder.enter(filled)
                self._update(span, string, known.BUFFER_FINISH)
                self._drop(span, buffer)
                builder.continue_in(NO_SPAN, ready)

    def _drop(self, span: int, buffer: Local) -> None:
        self.builder.assign(span, buffer, Constant(ANY, span, None))
