"""Parses a file, by driving the grammar's LALR(1) tables over its tokens."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

import mewc.syntax.build_declarations as build_declarations
import mewc.syntax.build_expressions as build_expressions
import mewc.syntax.build_lists as build_lists
import mewc.syntax.build_statements as build_statements
import mewc.syntax.build_tasks as build_tasks
import mewc.syntax.build_types as build_types
import mewc.syntax.codes as codes
from mewc.diagnostics.source import SourceFile
from mewc.syntax.angles import closes_type_arguments, join_greater, opens_type_arguments
from mewc.syntax.expressions import ErrorExpression
from mewc.syntax.lexer import tokenize
from mewc.syntax.report import GiveUp, report
from mewc.syntax.stack import EMPTY_RULE, RULE, Slot, Stack
from mewc.syntax.tables import ERROR, RULES, action_for
from mewc.syntax.tokens import OFFSET_BITS, OFFSET_MASK, Kind, Tokens
from mewc.syntax.tree import SyntaxTree
from mewc.syntax.values import opens_lone_value, report_open_ends

# Later stages recurse over the tree, so its depth is bounded here. Each operator, call or `else if` in a chain counts.
MAX_DEPTH: Final = 10_000
# A level of nesting takes between one and ten slots.
MAX_SLOTS: Final = 2_048


@final
class _Rule:
    def __init__(self, column: i64, length: i64, builder: str) -> None:
        self.column = column
        self.length = length
        self.passes_on = length == 1 and not builder
        self.build: Callable[[Stack], object] | None = _BUILDERS[builder] if builder else None
        self.direct: i64 = _DIRECT.get(builder, _INDIRECT)
        self.added_depth: i64 = 0 if not builder or hasattr(build_lists, builder) else 1


_BUILDERS: Final = {
    **vars(build_lists),
    **vars(build_types),
    **vars(build_expressions),
    **vars(build_statements),
    **vars(build_declarations),
    **vars(build_tasks),
}
# The builders that `_build` calls by name.
_INDIRECT: Final = 0
_NAME: Final = 1
_APPEND: Final = 2
_ONE: Final = 3
_BINARY: Final = 4
_FIRST_IDENTIFIER: Final = 5
_NAMED_TYPE: Final = 6
_SECOND: Final = 7
_DIRECT: Final = {
    "name": _NAME,
    "append": _APPEND,
    "one": _ONE,
    "binary": _BINARY,
    "first_identifier": _FIRST_IDENTIFIER,
    "named_type": _NAMED_TYPE,
    "second": _SECOND,
}
_RULES: Final = [_Rule(column, length, builder) for column, length, builder in RULES]


def parse(file: SourceFile) -> SyntaxTree:
    return parse_with_tokens(file)[0]


def parse_with_tokens(file: SourceFile) -> tuple[SyntaxTree, Tokens]:
    """In the tokens, each `<` and `>` has the kind that the parser took it for."""
    tree = SyntaxTree(file)
    tokens = tokenize(tree)
    stack = Stack(tree, tokens)
    try:
        _run(stack, tokens)
        report_open_ends(stack)
    except GiveUp:
        tree.is_damaged = True
        tree.garbled = [(0, len(file.text))]
    if stack.losses:
        tree.is_damaged = True
    tree.diagnostics.sort(key=lambda error: (error.code == codes.TOO_MANY_ERRORS, error.span))
    return tree, tokens


def _run(stack: Stack, tokens: Tokens) -> None:
    kinds = tokens.kinds
    index: i64 = 0
    recovery = None
    while index < len(kinds):
        kind: i64 = kinds[index]
        if kind == Kind.LESS:
            if opens_type_arguments(stack, tokens, index):
                kind = kinds[index] = Kind.TYPE_OPEN
        elif kind == Kind.GREATER:
            if closes_type_arguments(stack):
                kind = kinds[index] = Kind.TYPE_CLOSE
            else:
                index = join_greater(tokens, index)
                kind = kinds[index]
        elif (kind == Kind.IF or kind == Kind.MATCH) and opens_lone_value(stack, tokens, index):
            kind = Kind.IF_VALUE if kind == Kind.IF else Kind.MATCH_VALUE
        bounds = tokens.bounds[index]
        if _feed(stack, kind, bounds >> OFFSET_BITS, bounds & OFFSET_MASK, tokens.values[index]):
            index += 1
            continue
        from mewc.syntax.recovery import Recovery

        recovery = recovery or Recovery(stack, tokens)
        repair = recovery.repair(index)
        offset = stack.slots[stack.top].end
        for added in repair.added:
            _feed(stack, added, offset, offset, _stand_in(added, stack.file.span(offset, offset)))
        index = repair.resume


def _stand_in(kind: int, span: int) -> object:
    """The value of a token that recovery adds."""
    return ErrorExpression(span) if kind == Kind.NUMBER else "" if kind == Kind.NAME else None


def _feed(stack: Stack, kind: i64, start: i64, end: i64, value: object) -> bool:
    """Reduces until the token can be shifted, and shifts it. False if the grammar has no place for it."""
    slots = stack.slots
    top = slots[stack.top]
    while True:
        action = action_for(top.state, kind)
        if action > 0:
            break
        if action == ERROR:
            return False
        rule = _RULES[-action]
        if not rule.passes_on:
            top = _reduce(stack, rule, top.end)
        top.state = action_for(slots[stack.top - 1].state, rule.column)
    slot = _push(stack)
    slot.state = action
    slot.kind = kind
    slot.start = start
    slot.end = end
    slot.value = value
    return True


def _push(stack: Stack) -> Slot:
    stack.top += 1
    if stack.top == len(stack.slots):
        if stack.top > MAX_SLOTS:
            _too_deep(stack, stack.slots[-1].end, "This code is nested too deeply")
        stack.slots.append(Slot())
    slot = stack.slots[stack.top]
    slot.depth = 0
    return slot


def _reduce(stack: Stack, rule: _Rule, end: i64) -> Slot:
    """Replaces the rule's symbols with one slot, which holds what its builder makes of them."""
    slots = stack.slots
    base = stack.top - rule.length + 1
    if rule.length == 0:
        first = _push(stack)
        first.start = end
        first.end = end
        first.value = None
    else:
        first = slots[base]
    depth: i64 = 0
    start: i64 = -1
    for position in range(base, stack.top + 1):
        slot = slots[position]
        if slot.depth > depth:
            depth = slot.depth
        if start < 0 and slot.kind != EMPTY_RULE:
            start = slot.start
    stack.base = base
    stack.length = rule.length
    stack.start = start if start >= 0 else end
    stack.end = end
    stack.depth = depth + rule.added_depth
    build = rule.build
    if build is not None:
        first.value = build(stack) if rule.direct == _INDIRECT else _build(stack, rule.direct)
        if stack.depth > MAX_DEPTH:
            _too_deep(stack, stack.start, f"This chain of operators, calls or `else if`s is over {MAX_DEPTH:,} long")
    first.kind = RULE if rule.length > 0 else EMPTY_RULE
    first.start = stack.start
    first.end = end
    first.depth = stack.depth
    stack.top = base
    return first


def _build(stack: Stack, direct: i64) -> object:
    """These are over half of all reductions, and a call through a function value goes by way of the interpreter."""
    if direct == _NAME:
        return build_expressions.name(stack)
    if direct == _APPEND:
        return build_lists.append(stack)
    if direct == _ONE:
        return build_lists.one(stack)
    if direct == _BINARY:
        return build_expressions.binary(stack)
    if direct == _FIRST_IDENTIFIER:
        return build_lists.first_identifier(stack)
    return build_types.named_type(stack) if direct == _NAMED_TYPE else build_lists.second(stack)


def _too_deep(stack: Stack, offset: int, title: str) -> None:
    hint = "Split it up, with `let` or with functions."
    report(stack.tree, codes.TOO_DEEP, stack.file.span(offset, offset), title, hint)
    raise GiveUp
