"""Builds the nodes of types and patterns, one function for each `-> name` of the grammar."""

from __future__ import annotations

from typing import Final

import mewc.syntax.codes as codes
import mewc.syntax.nodes as ast
from mewc.syntax.expressions import Unary
from mewc.syntax.operators import UnaryOperator
from mewc.syntax.report import report
from mewc.syntax.stack import EMPTY, Stack

MAX_TUPLE_PARTS: Final = 7


def make_named_type(stack: Stack, span: int, path: list[ast.Identifier], written: list[ast.Node]) -> ast.TypeSyntax:
    last = path[-1]
    if not last.name and len(path) == 1:
        return ast.ErrorType(span)
    qualifiers = path[:-1] if len(path) > 1 else EMPTY
    if not written:
        return ast.NamedType(span, qualifiers, last.name, last.span, EMPTY, EMPTY)
    arguments: list[ast.TypeSyntax] = []
    bindings: list[ast.AssociatedBinding] = []
    for argument in written:
        if isinstance(argument, ast.AssociatedBinding):
            bindings.append(argument)
        elif isinstance(argument, ast.TypeSyntax):
            if bindings:
                title = f"This type argument must come before `{bindings[0].name} = ...`"
                report(stack.tree, codes.ARGUMENT_AFTER_BINDING, argument.span, title)
            arguments.append(argument)
    return ast.NamedType(span, qualifiers, last.name, last.span, arguments, bindings or EMPTY)


def named_type(stack: Stack) -> object:
    return make_named_type(stack, stack.span(), stack.items(0), stack.optional_items(1))


def associated_type(stack: Stack) -> object:
    return ast.AssociatedType(stack.span(), stack.type(0), stack.name(2), stack.span_of(2))


def associated_binding(stack: Stack) -> object:
    return ast.AssociatedBinding(stack.span(), stack.name(0), stack.span_of(0), stack.type(2))


def bounded_type(stack: Stack) -> object:
    return ast.BoundedType(stack.span(), stack.name(0), stack.span_of(0), stack.items(2))


def array_type(stack: Stack) -> object:
    return ast.ArrayType(stack.span(), stack.type(0))


def function_type(stack: Stack) -> object:
    return ast.FunctionType(stack.span(), stack.items(1), stack.optional_type(2))


def is_tuple_too_long(stack: Stack) -> bool:
    count = len(stack.items(1))
    if count > MAX_TUPLE_PARTS:
        title = f"A tuple has at most {MAX_TUPLE_PARTS} parts, but this has {count}"
        report(stack.tree, codes.TOO_MANY_PARTS, stack.span(), title, "Declare a `[struct] type` with named fields.")
    return count > MAX_TUPLE_PARTS


def tuple_type(stack: Stack) -> object:
    return ast.ErrorType(stack.span()) if is_tuple_too_long(stack) else ast.TupleType(stack.span(), stack.items(1))


def unit_type(stack: Stack) -> object:
    return ast.UnitType(stack.span()) if stack.is_written(1) else ast.ErrorType(stack.span())


def error_type(stack: Stack) -> object:
    return ast.ErrorType(stack.span())


def name_pattern(stack: Stack) -> object:
    span = stack.span()
    is_mutable = stack.length > 1
    name = stack.name(stack.length - 1)
    if not name:
        return ast.ErrorPattern(span)
    if name == "_" and not is_mutable:
        return ast.WildcardPattern(span)
    return ast.NamePattern(span, name, stack.span_of(1) if is_mutable else span, is_mutable)


def tuple_pattern(stack: Stack) -> object:
    return (
        ast.ErrorPattern(stack.span()) if is_tuple_too_long(stack) else ast.TuplePattern(stack.span(), stack.items(1))
    )


def literal_pattern(stack: Stack) -> object:
    span = stack.span()
    if stack.length == 1:
        return ast.LiteralPattern(span, stack.expression(0))
    return ast.LiteralPattern(span, Unary(span, UnaryOperator.NEGATE, stack.expression(1)))


def case_pattern(stack: Stack) -> object:
    return ast.CasePattern(stack.span(), stack.name(1), stack.span_of(1), stack.optional_items(3), stack.length > 2)


def or_pattern(stack: Stack) -> object:
    return ast.OrPattern(stack.span(), stack.items(0))


def error_pattern(stack: Stack) -> object:
    return ast.ErrorPattern(stack.span())
