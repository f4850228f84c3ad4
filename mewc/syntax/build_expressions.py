"""Builds the nodes of expressions, one function for each `-> name` of the grammar."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast

import mewc.syntax.codes as codes
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import span_start
from mewc.syntax.build_types import is_tuple_too_long, make_named_type
from mewc.syntax.nodes import (
    ArrayType,
    AssociatedType,
    Block,
    ErrorType,
    Expression,
    Identifier,
    Node,
    Pattern,
    TypeSyntax,
)
from mewc.syntax.operators import BinaryOperator, UnaryOperator
from mewc.syntax.report import report
from mewc.syntax.stack import EMPTY, Stack
from mewc.syntax.tokens import SPELLINGS, Kind
from mewc.syntax.values import give_values, value_of

_BINARY_BY_SPELLING: Final = {operator.value: operator for operator in BinaryOperator}
_UNARY_BY_SPELLING: Final = {operator.value: operator for operator in UnaryOperator}
_BINARY: Final = [_BINARY_BY_SPELLING.get(spelling) for spelling in SPELLINGS]
_COMPOUND: Final = [_BINARY_BY_SPELLING.get(spelling[:-1]) for spelling in SPELLINGS]
_UNARY: Final = [_UNARY_BY_SPELLING.get(spelling) for spelling in SPELLINGS]
_CONVERSION_PRECEDENCE: Final = 5


def _precedence(operator: BinaryOperator) -> int:
    if operator is BinaryOperator.ADD or operator is BinaryOperator.SUBTRACT:
        return 10
    if operator is BinaryOperator.MULTIPLY or operator is BinaryOperator.DIVIDE or operator is BinaryOperator.REMAINDER:
        return 11
    if operator is BinaryOperator.EQUAL or operator is BinaryOperator.NOT_EQUAL:
        return 3
    if operator is BinaryOperator.AND:
        return 2
    if operator is BinaryOperator.OR:
        return 1
    if operator is BinaryOperator.SHIFT_LEFT or operator is BinaryOperator.SHIFT_RIGHT:
        return 9
    if operator is BinaryOperator.BIT_AND:
        return 8
    if operator is BinaryOperator.BIT_XOR:
        return 7
    if operator is BinaryOperator.BIT_OR:
        return 6
    return 4


def _span_from(stack: Stack, node: Node) -> int:
    return stack.file.span(span_start(node.span), stack.end)


def _looser_parent(stack: Stack, precedence: int) -> ast.Binary | None:
    """The lowest node on the chain's right edge that binds less tightly: a new operator takes its right operand."""
    parent: ast.Binary | None = None
    node = stack.expression(0)
    while isinstance(node, ast.Binary) and _precedence(node.operator) < precedence:
        node.span = _span_from(stack, node)
        parent = node
        node = node.right
    return parent


def _attach(stack: Stack, parent: ast.Binary | None, node: Expression) -> object:
    root = stack.expression(0)
    level = 0
    if parent is not None:
        parent.right = node
        above = root
        while above is not node:
            above = cast(ast.Binary, above).right
            level += 1
    _measure_chain(stack, level)
    return node if parent is None else root


def _measure_chain(stack: Stack, level: int) -> None:
    """An operator that lands `level` nodes down the right edge need not make the whole chain deeper."""
    chain = stack.slot(0)
    edge = chain.edge
    if not isinstance(chain.value, ast.Binary):
        edge.clear()
        edge.append(chain.depth)
    while len(edge) > level + 1:
        edge.pop()
    operand_depth = stack.slot(2).depth
    edge[level] = max(edge[level], operand_depth) + 1
    edge.append(operand_depth)
    for upper in range(level - 1, -1, -1):
        edge[upper] = max(edge[upper], edge[upper + 1] + 1)
    stack.depth = edge[0]


def binary(stack: Stack) -> object:
    operator = cast(BinaryOperator, _BINARY[stack.slot(1).kind])
    parent = _looser_parent(stack, _precedence(operator))
    left = stack.expression(0) if parent is None else parent.right
    node = ast.Binary(_span_from(stack, left), left, operator, stack.span_of(1), stack.expression(2))
    return _attach(stack, parent, node)


def conversion(stack: Stack) -> object:
    parent = _looser_parent(stack, _CONVERSION_PRECEDENCE)
    operand = stack.expression(0) if parent is None else parent.right
    if stack.slot(1).kind == Kind.AS:
        return _attach(stack, parent, ast.Cast(_span_from(stack, operand), operand, stack.type(2)))
    return _attach(stack, parent, ast.TypeTest(_span_from(stack, operand), operand, stack.type(2)))


def unary(stack: Stack) -> object:
    return ast.Unary(stack.span(), cast(UnaryOperator, _UNARY[stack.slot(0).kind]), stack.expression(1))


def try_expression(stack: Stack) -> object:
    return _prefixed(stack, ast.Try)


def await_expression(stack: Stack) -> object:
    stack.tree.has_await = True
    stack.awaits.append(stack.start)
    return _prefixed(stack, ast.Await)


def _prefixed(stack: Stack, make: Callable[[int, Expression], Expression]) -> Expression:
    operand = stack.expression(1)
    question = _first_question(stack, operand)
    if question is None:
        return make(stack.span(), operand)
    question.operand = make(stack.file.span(stack.start, question.operand.end), question.operand)
    return operand


def _first_question(stack: Stack, node: Expression) -> ast.Propagate | None:
    """A word before an operand binds tighter than a `?` after it. Makes the postfixes from there on cover the word."""
    spine: list[Expression] = []
    count = 0
    while isinstance(node, (ast.Propagate, ast.Call, ast.MemberAccess, ast.Index)):
        spine.append(node)
        if isinstance(node, ast.Propagate):
            count = len(spine)
        node = (
            node.operand
            if isinstance(node, ast.Propagate)
            else node.callee
            if isinstance(node, ast.Call)
            else node.target
        )
    for postfix in spine[:count]:
        postfix.span = stack.file.span(stack.start, postfix.end)
    return cast(ast.Propagate, spine[count - 1]) if count else None


def assignment(stack: Stack) -> object:
    operator = _COMPOUND[stack.slot(1).kind]
    return ast.Assignment(stack.span(), stack.expression(0), operator, stack.span_of(1), stack.expression(2))


def range_expression(stack: Stack) -> object:
    is_inclusive = stack.slot(1).kind == Kind.RANGE_INCLUSIVE
    return ast.RangeExpression(stack.span(), stack.expression(0), stack.expression(2), is_inclusive)


def lambda_expression(stack: Stack) -> object:
    if stack.repairs and isinstance(stack.value(1), Block):
        stack.repairs = stack.outside(1, stack.repairs)  # The call that takes the lambda is still whole.
    node = ast.Lambda(stack.span(), stack.items(0), stack.body(1))
    while stack.awaits and stack.awaits[-1] >= stack.start:
        stack.awaits.pop()
        node.has_await = True
    return node


def lambda_parameter(stack: Stack) -> object:
    return ast.LambdaParameter(
        stack.span(), stack.name(1), stack.span_of(1), stack.is_written(0), stack.optional_type(2)
    )


def name(stack: Stack) -> object:
    span = stack.span()
    text = stack.name(0)
    if not text:
        return ast.ErrorExpression(span)
    if stack.length == 1:
        return ast.Name(span, text, span, EMPTY)
    return ast.Name(span, text, stack.span_of(0), stack.items(1))


def member_access(stack: Stack) -> object:
    return ast.MemberAccess(stack.span(), stack.expression(0), stack.name(2), stack.span_of(2), stack.optional_items(3))


def static_access(stack: Stack) -> object:
    owner = _as_type(stack, stack.expression(0))
    return ast.StaticAccess(stack.span(), owner, stack.name(2), stack.span_of(2), stack.optional_items(3))


def _as_type(stack: Stack, written: Expression) -> TypeSyntax:
    """What stands before `::` is read as an expression, and only then known to be a type."""
    if isinstance(written, ast.StaticAccess) and not written.type_arguments:
        return AssociatedType(written.span, written.owner, written.name, written.name_span)
    path: list[Identifier] = []
    node = written
    while isinstance(node, ast.MemberAccess):
        path.append(Identifier(node.name_span, node.name))
        node = node.target
    if isinstance(node, ast.Name) and isinstance(written, (ast.Name, ast.MemberAccess)):
        path.append(Identifier(node.name_span, node.name))
        path.reverse()
        return make_named_type(stack, written.span, path, cast("list[Node]", written.type_arguments))
    if not stack.is_damaged() and not isinstance(written, ast.ErrorExpression):
        hint = "Reach a value's members with `.`."
        report(stack.tree, codes.NOT_A_TYPE_NAME, written.span, "`::` must follow the name of a type", hint)
    return ErrorType(written.span)


def call(stack: Stack) -> object:
    arguments: list[Expression] = stack.items(2)
    named: ast.NamedArgument | None = None
    for argument in arguments:
        if isinstance(argument, ast.NamedArgument):
            named = argument
        elif named is not None and not stack.is_damaged():
            title = "An argument without a name cannot follow a named one"
            hint = "Name it too, or move it before the named arguments."
            report(stack.tree, codes.POSITIONAL_AFTER_NAMED, argument.span, title, hint).note(named.span, "named here")
            stack.tree.garbled.append((stack.start, stack.end))
            break
    node = ast.Call(stack.span(), stack.expression(0), arguments)
    node.is_damaged = stack.is_damaged()
    return node


def named_argument(stack: Stack) -> object:
    return ast.NamedArgument(stack.span(), stack.name(0), stack.span_of(0), stack.expression(2))


def out_argument(stack: Stack) -> object:
    return ast.OutArgument(stack.span(), stack.expression(1), stack.slot(0).kind == Kind.REF)


def index(stack: Stack) -> object:
    return ast.Index(stack.span(), stack.expression(0), stack.expression(2))


def propagate(stack: Stack) -> object:
    return ast.Propagate(stack.span(), stack.expression(0))


def self_expression(stack: Stack) -> object:
    return ast.SelfExpression(stack.span())


def case_name(stack: Stack) -> object:
    return ast.CaseName(stack.span(), stack.name(1), stack.span_of(1))


def parenthesized(stack: Stack) -> object:
    return ast.Parenthesized(stack.span(), stack.expression(1))


def tuple_expression(stack: Stack) -> object:
    return (
        ast.ErrorExpression(stack.span())
        if is_tuple_too_long(stack)
        else ast.TupleExpression(stack.span(), stack.items(1))
    )


def interpolated_string(stack: Stack) -> object:
    return ast.InterpolatedString(stack.span(), stack.items(1))


def hole(stack: Stack) -> object:
    format = stack.value(2)
    return (
        ast.Formatted(stack.span(), stack.expression(1), format) if isinstance(format, ast.Format) else stack.value(1)
    )


def bool_literal(stack: Stack) -> object:
    return ast.BoolLiteral(stack.span(), stack.slot(0).kind == Kind.TRUE)


def null_literal(stack: Stack) -> object:
    return ast.NullLiteral(stack.span())


def unit_literal(stack: Stack) -> object:
    return ast.UnitLiteral(stack.span()) if stack.is_written(1) else ast.ErrorExpression(stack.span())


def error_expression(stack: Stack) -> object:
    return ast.ErrorExpression(stack.span())


def new_object(stack: Stack) -> object:
    node = ast.NewObject(stack.span(), stack.type(1), stack.items(3))
    node.is_damaged = stack.is_damaged()
    return node


def field_initializer(stack: Stack) -> object:
    return ast.FieldInitializer(stack.span(), stack.name(0), stack.span_of(0), stack.expression(2))


def _new_array(stack: Stack, element: TypeSyntax, size: Expression | None) -> object:
    last = stack.length - 1
    has_values = stack.value(last) is not None
    node = ast.NewArray(stack.span(), element, size, stack.items(last) if has_values else EMPTY, has_values)
    node.is_damaged = stack.is_damaged()
    return node


def new_array(stack: Stack) -> object:
    return _new_array(stack, cast(ArrayType, stack.value(1)).element, None)


def new_sized_array(stack: Stack) -> object:
    return _new_array(stack, stack.type(1), stack.expression(3))


def value_branch(stack: Stack) -> object:
    """`if_expression` fills in what comes otherwise."""
    then = value_of(stack, stack.block(3))
    return ast.IfExpression(stack.span(), stack.optional_pattern(1), stack.expression(2), then, then)


def if_expression(stack: Stack) -> object:
    branches: list[ast.IfExpression] = stack.items(0)
    stack.depth += len(branches)
    otherwise = value_of(stack, stack.block(2))
    for branch in reversed(branches):
        branch.otherwise = otherwise
        branch.span = _span_from(stack, branch)
        otherwise = branch
    return otherwise


def arm(stack: Stack) -> object:
    return ast.MatchArm(stack.span(), cast(Pattern, stack.value(0)), stack.optional_expression(1), stack.body(3))


def match_expression(stack: Stack) -> object:
    node = ast.MatchExpression(stack.span(), stack.expression(1), stack.items(3))
    node.is_damaged = stack.is_damaged()
    give_values(stack, node.arms)
    return node
