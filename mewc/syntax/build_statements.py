"""Builds the nodes of statements, one function for each `-> name` of the grammar."""

from __future__ import annotations

from typing import cast

import mewc.syntax.statements as ast
from mewc.diagnostics.source import span_start
from mewc.syntax.nodes import Block, ErrorPattern, NamePattern, Pattern, Statement, WildcardPattern
from mewc.syntax.stack import Stack


def block(stack: Stack) -> Block:
    node = Block(stack.span(), stack.items(1), stack.span_of(stack.length - 1))
    node.is_damaged = stack.has_losses()
    return node


def open_ended_block(stack: Stack) -> object:
    stack.items(1).append(ast.ExpressionStatement(stack.span_of(2), stack.expression(2)))
    node = block(stack)
    stack.open_ended[node] = None
    return node


def expression_statement(stack: Stack) -> object:
    return ast.ExpressionStatement(stack.span(), stack.expression(0))


def _name_of(pattern: Pattern) -> str | None:
    if isinstance(pattern, NamePattern):
        return pattern.name
    return "_" if isinstance(pattern, WildcardPattern) else "" if isinstance(pattern, ErrorPattern) else None


def let(stack: Stack) -> object:
    span, type, value = stack.span(), stack.optional_type(2), stack.expression(4)
    pattern = cast(Pattern, stack.value(1))
    otherwise = stack.block(6) if stack.length > 6 else None
    if otherwise is None and isinstance(pattern, NamePattern):
        return ast.Let(span, pattern.name, pattern.name_span, pattern.is_mutable, type, value)
    name = _name_of(pattern)
    if name == "":
        stack.losses.append(stack.start)  # The block lacks a variable.
    if otherwise is None and name is not None:
        return ast.Let(span, name, pattern.span, False, type, value)
    return ast.LetPattern(span, pattern, type, value, otherwise)


def branch(stack: Stack) -> object:
    return ast.If(stack.span(), stack.optional_pattern(1), stack.expression(2), stack.block(3), None)


def if_statement(stack: Stack) -> object:
    branches: list[ast.If] = stack.items(0)
    stack.depth += len(branches)
    otherwise: Statement | None = stack.block(2) if stack.length > 1 else None
    for node in reversed(branches):
        node.otherwise = otherwise
        node.span = stack.file.span(span_start(node.span), stack.end)
        otherwise = node
    return otherwise


def while_statement(stack: Stack) -> object:
    return ast.While(stack.span(), stack.optional_pattern(1), stack.expression(2), stack.block(3))


def loop(stack: Stack) -> object:
    return ast.Loop(stack.span(), stack.block(1))


def for_statement(stack: Stack) -> object:
    pattern = cast(Pattern, stack.value(1))
    name = None if isinstance(pattern, NamePattern) and pattern.is_mutable else _name_of(pattern)
    collection, body = stack.expression(3), stack.block(4)
    return ast.For(stack.span(), name or "", pattern.span, pattern if name is None else None, collection, body)


def match_statement(stack: Stack) -> object:
    node = ast.MatchStatement(stack.span(), stack.expression(1), stack.items(3))
    node.is_damaged = stack.is_damaged()
    return node


def defer_statement(stack: Stack) -> object:
    body = stack.body(1)
    return ast.Defer(stack.span(), body if isinstance(body, Block) else ast.ExpressionStatement(body.span, body))


def break_statement(stack: Stack) -> object:
    return ast.Break(stack.span())


def continue_statement(stack: Stack) -> object:
    return ast.Continue(stack.span())


def return_statement(stack: Stack) -> object:
    return ast.Return(stack.span(), stack.optional_expression(1))
