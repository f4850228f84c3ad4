"""Builds the declarations of a build file, one function for each `-> name` of the grammar."""

from __future__ import annotations

from typing import cast

from mewc.syntax.build_declarations import body_of, finish
from mewc.syntax.declarations import NamespaceName
from mewc.syntax.nodes import Block, Node, TypeSyntax
from mewc.syntax.stack import Stack
from mewc.syntax.tasks import FileClause, HookDeclaration, TaskDeclaration, TaskParameter, WhenClause
from mewc.syntax.tokens import Kind


def task_declaration(stack: Stack) -> object:
    """Between the parameters and the clauses stand the result and the needs, in either order."""
    result: TypeSyntax | None = None
    needs: list[NamespaceName] = []
    last = stack.length - 1
    for symbol in range(3, last - 1, 2):
        if stack.slot(symbol).kind == Kind.ARROW:
            result = stack.type(symbol + 1)
        else:
            needs = stack.items(symbol + 1)
    clauses: list[Node] = stack.items(last - 1)
    is_rule = stack.slot(0).kind == Kind.RULE
    body = cast(Block, body_of(stack, last))
    name, name_span = stack.name(1), stack.span_of(1)
    return finish(
        stack, TaskDeclaration(stack.span(), name, name_span, is_rule, stack.items(2), result, needs, clauses, body)
    )


def task_parameter(stack: Stack) -> object:
    items = stack.expression(4) if stack.length > 3 else None
    return TaskParameter(stack.span(), stack.name(0), stack.span_of(0), stack.type(2), items)


def need(stack: Stack) -> object:
    return NamespaceName(stack.span(), stack.items(0))


def file_clause(stack: Stack) -> object:
    return FileClause(
        stack.span(), stack.name(1), stack.span_of(1), stack.slot(0).kind == Kind.OUT, stack.expression(3)
    )


def when_clause(stack: Stack) -> object:
    return WhenClause(stack.span(), stack.expression(1))


def hook_declaration(stack: Stack) -> object:
    body = cast(Block, body_of(stack, 3))
    hook = HookDeclaration(stack.span(), stack.name(0), stack.span_of(0), stack.items(1), stack.optional_type(2), body)
    return finish(stack, hook)
