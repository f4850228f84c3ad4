"""Blocks as values.

Whether a block is a value may be known only after it has been read: in `{ if a { 1 } else { 2 } }` it depends on the
outer one. So any block may end in an expression without `;`, and those that no value claims are reported at the end.
"""

from __future__ import annotations

import mewc.syntax.codes as codes
from mewc.syntax.expressions import BlockExpression, IfExpression, MatchArm, MatchExpression
from mewc.syntax.nodes import Block, Expression, Statement
from mewc.syntax.report import mark_garbled, report
from mewc.syntax.stack import Stack
from mewc.syntax.statements import ExpressionStatement, If, MatchStatement
from mewc.syntax.tables import action_for
from mewc.syntax.tokens import Kind, Tokens


def value_of(stack: Stack, block: Block) -> Expression:
    statements = block.statements
    value: Expression | None = None
    if block in stack.open_ended:
        del stack.open_ended[block]
        last = statements[-1]
        assert isinstance(last, ExpressionStatement)
        value = last.expression
    elif statements and _gives_value(statements[-1]):
        if not stack.file.text[statements[-1].end : block.end].lstrip().startswith(";"):
            value = _as_expression(stack, statements[-1])
    if value is not None:
        statements.pop()
        if not statements and not block.is_damaged:
            return value
    return BlockExpression(block.span, block, value)


def give_values(stack: Stack, arms: list[MatchArm]) -> None:
    for arm in arms:
        if isinstance(arm.body, Block):
            arm.body = value_of(stack, arm.body)


def _gives_value(statement: Statement) -> bool:
    """A `match`, or an `if` with a last `else`."""
    if not isinstance(statement, If):
        return isinstance(statement, MatchStatement)
    otherwise = statement.otherwise
    while isinstance(otherwise, If):
        otherwise = otherwise.otherwise
    return otherwise is not None


def _as_expression(stack: Stack, statement: Statement) -> Expression:
    if isinstance(statement, MatchStatement):
        match = MatchExpression(statement.span, statement.subject, statement.arms)
        match.is_damaged = statement.is_damaged
        give_values(stack, match.arms)
        return match
    chain: list[If] = []
    rest: Statement | None = statement
    while isinstance(rest, If):
        chain.append(rest)
        rest = rest.otherwise
    assert isinstance(rest, Block)
    value = value_of(stack, rest)
    for link in reversed(chain):
        value = IfExpression(link.span, link.pattern, link.condition, value_of(stack, link.then), value)
    return value


def opens_lone_value(stack: Stack, tokens: Tokens, index: int) -> bool:
    """Whether an `if` or `match` starts a branch of a value `if` that holds no statement, and so is an operand.

    That keeps `if a { match b { … } + 1 } else { 0 }` a sum.
    """
    slots, top = stack.slots, stack.top
    if top < 3 or slots[top].kind != Kind.LEFT_BRACE:
        return False
    if slots[top - 1].kind == Kind.ELSE:
        branches = slots[top - 2].value
        is_value = isinstance(branches, list) and isinstance(branches[0], IfExpression)
    else:
        is_value = top > 3 and action_for(slots[top - 4].state, Kind.IF_VALUE) == slots[top - 3].state
    return is_value and not _holds_statement(tokens.kinds, index)


def _holds_statement(kinds: list[int], start: int) -> bool:
    """Whether there is a `;` before the block ends, other than in a lambda."""
    depth = 0
    lambda_depth = 0
    for index in range(start, len(kinds)):
        kind = kinds[index]
        if kind == Kind.LEFT_BRACE:
            depth += 1
            if lambda_depth == 0 and (kinds[index - 1] == Kind.PIPE or kinds[index - 1] == Kind.OR):
                lambda_depth = depth
        elif kind == Kind.RIGHT_BRACE:
            if depth == 0:
                return False
            if depth == lambda_depth:
                lambda_depth = 0
            depth -= 1
        elif kind == Kind.SEMICOLON and lambda_depth == 0:
            return True
    return False


def report_open_ends(stack: Stack) -> None:
    tree = stack.tree
    for block in stack.open_ended:
        block.is_damaged = True
        end = block.statements[-1].end
        span = stack.file.span(end - 1, end)
        if not tree.is_garbled(span):
            hint = "Every statement ends in `;`, and a function gives its value with `return`."
            if stack.file.text[: block.start].rstrip().endswith("=>"):
                hint = "This `match` is a statement. To give its value, write `return` or `let name =` before it."
            is_on_next_line = "\n" in stack.file.text[end : block.end]
            title = "Expected `;` after this" if is_on_next_line else "Expected `;`, found `}`"
            report(tree, codes.UNEXPECTED_TOKEN, span if is_on_next_line else block.close_span, title, hint)
            mark_garbled(tree, end, end)
