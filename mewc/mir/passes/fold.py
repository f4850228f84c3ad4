"""Works out what is constant, and reads through the copies that inlining leaves."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mewc.mir.nodes import (
    BinaryOperation,
    Block,
    Branch,
    Call,
    Check,
    Concat,
    Constant,
    Convert,
    Expression,
    Field,
    Function,
    Jump,
    Length,
    NewCase,
    NewObject,
    NotNull,
    Payload,
    Read,
    Rewriter,
    Switch,
    Terminator,
    Text,
    UnaryOperation,
)
from mewc.mir.passes.facts import defining
from mewc.mir.passes.graph import list_lambdas, tidy
from mewc.mir.values import (
    MAX_PARTS,
    division_check,
    is_stable,
    is_std,
    is_union,
    joins_directly,
    not_null,
    null_check,
    repeat,
)
from mewc.symbols import arithmetic, known
from mewc.symbols.operators import Conversion, Unary

if TYPE_CHECKING:
    from mewc.mir.program import Program


def fold(program: Program, function: Function) -> None:
    _Folder().visit_function(function)
    is_cut = False
    for block in function.blocks:
        end = block.terminator
        target: Block | None = None
        if isinstance(end, Branch):
            condition = end.condition
            if isinstance(condition, UnaryOperation) and condition.operator is Unary.NOT:
                block.terminator = Branch(end.span, condition.operand, end.otherwise, end.then)
            target = chosen_target(end, condition)
        elif isinstance(end, Switch):
            end.subject = _in_place(end.subject)
            target = chosen_target(end, defining(end.subject) or end.subject) if is_stable(end.subject) else None
        if target is not None:
            block.terminator = Jump(end.span, target)
            is_cut = True
    if is_cut and tidy(function):
        list_lambdas(function)


def chosen_target(test: Terminator, value: Expression) -> Block | None:
    """Where a Branch or a Switch goes for this value, if that can be told."""
    if isinstance(test, Branch) and isinstance(value, Constant):
        return test.then if value.value else test.otherwise
    if isinstance(test, Switch) and isinstance(value, (NewCase, Constant)):
        key = value.case.index if isinstance(value, NewCase) else value.value
        for index in range(len(test.keys)):
            if test.keys[index] == key:
                return test.targets[index]
        return test.default
    return None


@final
class _Folder(Rewriter):
    def visit(self, expression: Expression) -> Expression:
        if isinstance(expression, Read):
            return _read(expression)
        expression.map_operands(self)
        if isinstance(expression, BinaryOperation):
            return _binary(expression)
        if isinstance(expression, Field):
            return _field(expression)
        if isinstance(expression, Convert):
            operand = expression.operand
            if expression.conversion is Conversion.NUMERIC and isinstance(operand, Constant):
                return Constant(expression.type, expression.span, arithmetic.convert(operand.value, expression.type))
        elif isinstance(expression, Payload):
            expression.union = _in_place(expression.union)
            made = defining(expression.union)
            if isinstance(made, NewCase) and made.case is expression.case and is_stable(made.values[expression.index]):
                return repeat(made.values[expression.index], expression.span)
        elif isinstance(expression, UnaryOperation):
            operand = expression.operand
            if isinstance(operand, Constant):
                value = arithmetic.unary(expression.operator, expression.type, operand.value)
                return Constant(expression.type, expression.span, value)
        elif isinstance(expression, NotNull):
            return not_null(expression.operand)
        elif isinstance(expression, Length):
            if expression.check is Check.REQUIRED:
                expression.check = null_check(expression.array)
        elif isinstance(expression, Concat):
            _simplify_parts(expression)
        elif isinstance(expression, Call) and is_std(expression.function, "itoa"):
            return Concat(expression.span, expression.arguments)
        return expression


def _read(node: Read) -> Expression:
    local = node.local
    if local.definition is None or local.is_address_taken:
        return node
    value = local.definition.value
    if isinstance(value, Constant):
        return node if value.value is None else repeat(value, node.span)
    return repeat(value, node.span) if isinstance(value, Read) and not value.local.is_mutable else node


def _in_place(union: Expression) -> Expression:
    """Looks into a union where it lies inside another, so that it need not be copied out."""
    made = defining(union)
    if isinstance(made, Payload) and is_union(made.type) and is_stable(made.union):
        return Payload(made.type, union.span, repeat(made.union, union.span), made.case, made.index)
    return union


def _binary(node: BinaryOperation) -> Expression:
    left = node.left
    right = node.right
    if not isinstance(right, Constant):
        return node
    if node.check is Check.REQUIRED:
        node.check = division_check(node.operator, node.type, right)
    if isinstance(left, Constant) and not arithmetic.failure(node.operator, left.type, left.value, right.value):
        return Constant(node.type, node.span, arithmetic.binary(node.operator, left.type, left.value, right.value))
    return node


def _field(node: Field) -> Expression:
    if node.check is Check.REQUIRED:
        node.check = null_check(node.receiver)
    made = defining(node.receiver)
    if isinstance(made, NewObject) and known.RANGE.matches(made.type):
        value = made.values[made.fields.index(node.field)]
        if is_stable(value):
            return repeat(value, node.span)
    return node


def _simplify_parts(node: Concat) -> None:
    parts: list[Expression] = []
    for part in node.parts:
        if isinstance(part, Concat) and len(parts) + len(part.parts) <= MAX_PARTS:
            parts.extend(part.parts)
        elif isinstance(part, Text) and joins_directly(part.operand.type):  # It was a type parameter's value.
            parts.append(part.operand)
        else:
            parts.append(part)
    node.parts = parts
