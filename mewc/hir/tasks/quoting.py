"""Writes syntax trees. The nodes have no place in a file, and our own names hold a `$`, as no other can."""

from __future__ import annotations

import mewc.syntax.expressions as ast
from mewc.diagnostics.source import NO_SPAN
from mewc.syntax.nodes import Block, Expression, Identifier, NamedType, Statement, TypeSyntax
from mewc.syntax.statements import ExpressionStatement, Let


def name(path: str, span: int = NO_SPAN) -> Expression:
    """`a`, or `a.b.c`. The span is for messages: editors see no name in it."""
    first, *rest = path.split(".")
    node: Expression = ast.Name(span, first, NO_SPAN, [])
    for part in rest:
        node = member(node, part)
    return node


def member(target: Expression, part: str, type_arguments: list[TypeSyntax] | None = None) -> Expression:
    return ast.MemberAccess(target.span, target, part, NO_SPAN, type_arguments or [])


def call(callee: Expression | str, *arguments: Expression) -> Expression:
    target = name(callee) if isinstance(callee, str) else callee
    return ast.Call(target.span, target, list(arguments))


def case(case_name: str, value: Expression) -> Expression:
    return call(ast.CaseName(NO_SPAN, case_name, NO_SPAN), value)


def text(value: str) -> Expression:
    return ast.StringLiteral(NO_SPAN, value)


def joined(parts: list[Expression]) -> Expression:
    return ast.InterpolatedString(NO_SPAN, parts)


def type_named(path: str, arguments: list[TypeSyntax] | None = None) -> TypeSyntax:
    *qualifiers, last = path.split(".")
    return NamedType(NO_SPAN, [Identifier(NO_SPAN, part) for part in qualifiers], last, NO_SPAN, arguments or [], [])


def let(variable: str, value: Expression, name_span: int = NO_SPAN, type: TypeSyntax | None = None) -> Statement:
    return Let(name_span, variable, name_span, False, type, value)


def do(value: Expression) -> Statement:
    return ExpressionStatement(value.span, value)


def block(statements: list[Statement], span: int = NO_SPAN) -> Block:
    return Block(span, statements, NO_SPAN)


def parameter(variable: str, span: int = NO_SPAN, type: TypeSyntax | None = None) -> ast.LambdaParameter:
    return ast.LambdaParameter(span, variable, span, False, type)


def function(parameters: list[ast.LambdaParameter], body: Expression | Block) -> Expression:
    return ast.Lambda(body.span, parameters, body)
