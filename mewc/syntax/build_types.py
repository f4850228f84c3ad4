"""Builds the nodes of types and patterns, one function for each `-> name` of the grammar."""

from __future__ import annotations

from typing import Final

import mewc.syntax.codes as codes
from mewc.syntax.expressions import Unary
from mewc.syntax.nodes import (
    ArrayType,
    AssociatedBinding,
    AssociatedType,
    BoundedType,
    CasePattern,
    ErrorPattern,
    ErrorType,
    FunctionType,
    Identifier,
    LiteralPattern,
    NamedType,
    NamePattern,
    Node,
    OrPattern,
    TuplePattern,
    TupleType,
    TypeSyntax,
    UnitType,
    WildcardPattern,
)
from mewc.syntax.operators import UnaryOperator
from mewc.syntax.report import report
from mewc.syntax.stack import EMPTY, Stack

MAX_TUPLE_PARTS: Final = 7


def make_named_type(stack: Stack, span: int, path: list[Identifier], written: list[Node]) -> TypeSyntax:
    last = path[-1]
    if not last.name and len(path) == 1:
        return ErrorType(span)
    qualifiers = path[:-1] if len(path) > 1 else EMPTY
    if not written:
        return NamedType(span, qualifiers, last.name, last.span, EMPTY, EMPTY)
    arguments: list[TypeSyntax] = []
    bindings: list[AssociatedBinding] = []
    for argument in written:
        if isinstance(argument, AssociatedBinding):
            bindings.append(argument)
        elif isinstance(argument, TypeSyntax):
            if bindings:
                title = f"This type argument must come before `{bindings[0].name} = ...`"
                report(stack.tree, codes.ARGUMENT_AFTER_BINDING, argument.span, title)
            arguments.append(argument)
    return NamedType(span, qualifiers, last.name, last.span, arguments, bindings or EMPTY)


def named_type(stack: Stack) -> object:
    return make_named_type(stack, stack.span(), stack.items(0), stack.optional_items(1))


def associated_type(stack: Stack) -> object:
    return AssociatedType(stack.span(), stack.type(0), stack.name(2), stack.span_of(2))


def associated_binding(stack: Stack) -> object:
    return AssociatedBinding(stack.span(), stack.name(0), stack.span_of(0), stack.type(2))


def bounded_type(stack: Stack) -> object:
    return BoundedType(stack.span(), stack.name(0), stack.span_of(0), stack.items(2))


def array_type(stack: Stack) -> object:
    return ArrayType(stack.span(), stack.type(0))


def function_type(stack: Stack) -> object:
    return FunctionType(stack.span(), stack.items(1), stack.optional_type(2))


def is_tuple_too_long(stack: Stack) -> bool:
    count = len(stack.items(1))
    if count > MAX_TUPLE_PARTS:
        title = f"A tuple has at most {MAX_TUPLE_PARTS} parts, but this has {count}"
        report(stack.tree, codes.TOO_MANY_PARTS, stack.span(), title, "Declare a `[struct] type` with named fields.")
    return count > MAX_TUPLE_PARTS


def tuple_type(stack: Stack) -> object:
    return ErrorType(stack.span()) if is_tuple_too_long(stack) else TupleType(stack.span(), stack.items(1))


def unit_type(stack: Stack) -> object:
    return UnitType(stack.span()) if stack.is_written(1) else ErrorType(stack.span())


def error_type(stack: Stack) -> object:
    return ErrorType(stack.span())


def name_pattern(stack: Stack) -> object:
    span = stack.span()
    is_mutable = stack.length > 1
    name = stack.name(stack.length - 1)
    if not name:
        return ErrorPattern(span)
    if name == "_" and not is_mutable:
        return WildcardPattern(span)
    return NamePattern(span, name, stack.span_of(1) if is_mutable else span, is_mutable)


def tuple_pattern(stack: Stack) -> object:
    return ErrorPattern(stack.span()) if is_tuple_too_long(stack) else TuplePattern(stack.span(), stack.items(1))


def literal_pattern(stack: Stack) -> object:
    span = stack.span()
    if stack.length == 1:
        return LiteralPattern(span, stack.expression(0))
    return LiteralPattern(span, Unary(span, UnaryOperator.NEGATE, stack.expression(1)))


def case_pattern(stack: Stack) -> object:
    return CasePattern(stack.span(), stack.name(1), stack.span_of(1), stack.optional_items(3), stack.length > 2)


def or_pattern(stack: Stack) -> object:
    return OrPattern(stack.span(), stack.items(0))


def error_pattern(stack: Stack) -> object:
    return ErrorPattern(stack.span())
