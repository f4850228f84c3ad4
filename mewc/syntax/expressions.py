"""The expressions of the AST."""

from __future__ import annotations

from typing import final

from mypy_extensions import mypyc_attr

from mewc.syntax.nodes import Block, Expression, Node, Pattern, TypeSyntax, present
from mewc.syntax.operators import BinaryOperator, UnaryOperator


@final
class ErrorExpression(Expression):
    def __init__(self, span: int) -> None:
        self.span = span


@final
@mypyc_attr(acyclic=True)
class IntegerLiteral(Expression):
    """Never negative: a leading `-` is a `Unary`. `suffix` is "" or a type's name, which may be `f32` or `f64`."""

    def __init__(self, span: int, value: int, suffix: str) -> None:
        self.span = span
        self.value = value
        self.suffix = suffix


@final
class FloatLiteral(Expression):
    """`digits` is as written, without `_` and the suffix. `suffix` is "", `f32` or `f64`. `value` may be infinite."""

    def __init__(self, span: int, value: float, digits: str, suffix: str) -> None:
        self.span = span
        self.value = value
        self.digits = digits
        self.suffix = suffix


@final
class StringLiteral(Expression):
    def __init__(self, span: int, value: str) -> None:
        self.span = span
        self.value = value


@final
class CharLiteral(Expression):
    """`value` is the code point."""

    def __init__(self, span: int, value: int) -> None:
        self.span = span
        self.value = value


@final
class BoolLiteral(Expression):
    def __init__(self, span: int, value: bool) -> None:
        self.span = span
        self.value = value


@final
class NullLiteral(Expression):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class UnitLiteral(Expression):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class Format(Node):
    """`:>8,.2`, whose `name` is what follows the colon. `align` is a space for none, and `=` for a `0` alone."""

    def __init__(self, span: int, name: str) -> None:
        self.span = span
        self.name = name
        self.fill = " "
        self.align = " "
        self.has_plus = False
        self.width = 0
        self.is_grouped = False
        self.precision = -1
        self.base = "d"


@final
class Formatted(Expression):
    """A hole that has a format."""

    def __init__(self, span: int, value: Expression, format: Format) -> None:
        self.span = span
        self.value = value
        self.format = format

    def children(self) -> list[Node]:
        return [self.value, self.format]


@final
class InterpolatedString(Expression):
    """The text between holes is a `StringLiteral`, never an empty one."""

    def __init__(self, span: int, parts: list[Expression]) -> None:
        self.span = span
        self.parts = parts

    def children(self) -> list[Node]:
        return [*self.parts]


@final
@mypyc_attr(acyclic=True)
class Name(Expression):
    """`x` or `make<i32>`"""

    def __init__(self, span: int, name: str, name_span: int, type_arguments: list[TypeSyntax]) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.type_arguments = type_arguments

    def children(self) -> list[Node]:
        return [*self.type_arguments]


@final
class SelfExpression(Expression):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class Parenthesized(Expression):
    def __init__(self, span: int, inner: Expression) -> None:
        self.span = span
        self.inner = inner

    def children(self) -> list[Node]:
        return [self.inner]


@final
class TupleExpression(Expression):
    def __init__(self, span: int, parts: list[Expression]) -> None:
        self.span = span
        self.parts = parts

    def children(self) -> list[Node]:
        return [*self.parts]


@final
@mypyc_attr(acyclic=True)
class MemberAccess(Expression):
    """`target.name<T>`, where the target may turn out to be a namespace."""

    def __init__(
        self, span: int, target: Expression, name: str, name_span: int, type_arguments: list[TypeSyntax]
    ) -> None:
        self.span = span
        self.target = target
        self.name = name
        self.name_span = name_span
        self.type_arguments = type_arguments

    def children(self) -> list[Node]:
        return [self.target, *self.type_arguments]


@final
class StaticAccess(Expression):
    """`Owner::name<T>`, where the name may be `new`."""

    def __init__(
        self, span: int, owner: TypeSyntax, name: str, name_span: int, type_arguments: list[TypeSyntax]
    ) -> None:
        self.span = span
        self.owner = owner
        self.name = name
        self.name_span = name_span
        self.type_arguments = type_arguments

    def children(self) -> list[Node]:
        return [self.owner, *self.type_arguments]


@final
class CaseName(Expression):
    """A bare `.case`. With a payload it is the callee of a `Call`."""

    def __init__(self, span: int, name: str, name_span: int) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span


@final
class NamedArgument(Expression):
    """`name: value`, only ever among a call's arguments. The parser reports a positional argument after one."""

    def __init__(self, span: int, name: str, name_span: int, value: Expression) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.value = value

    def children(self) -> list[Node]:
        return [self.value]


@final
class OutArgument(Expression):
    """`out value` or `ref value`, only ever a call's argument or the value of a `NamedArgument`."""

    def __init__(self, span: int, value: Expression, is_ref: bool) -> None:
        self.span = span
        self.is_ref = is_ref
        self.value = value

    def children(self) -> list[Node]:
        return [self.value]


@final
@mypyc_attr(acyclic=True)
class Call(Expression):
    def __init__(self, span: int, callee: Expression, arguments: list[Expression]) -> None:
        self.span = span
        self.callee = callee
        self.arguments = arguments
        self.is_damaged = False

    def children(self) -> list[Node]:
        return [self.callee, *self.arguments]


@final
class Index(Expression):
    def __init__(self, span: int, target: Expression, index: Expression) -> None:
        self.span = span
        self.target = target
        self.index = index

    def children(self) -> list[Node]:
        return [self.target, self.index]


@final
class Propagate(Expression):
    """`operand?`"""

    def __init__(self, span: int, operand: Expression) -> None:
        self.span = span
        self.operand = operand

    def children(self) -> list[Node]:
        return [self.operand]


@final
class Try(Expression):
    def __init__(self, span: int, operand: Expression) -> None:
        self.span = span
        self.operand = operand

    def children(self) -> list[Node]:
        return [self.operand]


@final
class Await(Expression):
    def __init__(self, span: int, operand: Expression) -> None:
        self.span = span
        self.operand = operand

    def children(self) -> list[Node]:
        return [self.operand]


@final
class Unary(Expression):
    def __init__(self, span: int, operator: UnaryOperator, operand: Expression) -> None:
        self.span = span
        self.operator = operator
        self.operand = operand

    def children(self) -> list[Node]:
        return [self.operand]


@final
@mypyc_attr(acyclic=True)
class Binary(Expression):
    def __init__(
        self, span: int, left: Expression, operator: BinaryOperator, operator_span: int, right: Expression
    ) -> None:
        self.span = span
        self.left = left
        self.operator = operator
        self.operator_span = operator_span
        self.right = right

    def children(self) -> list[Node]:
        return [self.left, self.right]


@final
class Assignment(Expression):
    """`operator` is None for a plain `=`, and `ADD` for `+=`."""

    def __init__(
        self, span: int, target: Expression, operator: BinaryOperator | None, operator_span: int, value: Expression
    ) -> None:
        self.span = span
        self.target = target
        self.operator = operator
        self.operator_span = operator_span
        self.value = value

    def children(self) -> list[Node]:
        return [self.target, self.value]


@final
class RangeExpression(Expression):
    def __init__(self, span: int, low: Expression, high: Expression, is_inclusive: bool) -> None:
        self.span = span
        self.low = low
        self.high = high
        self.is_inclusive = is_inclusive

    def children(self) -> list[Node]:
        return [self.low, self.high]


@final
class Cast(Expression):
    def __init__(self, span: int, operand: Expression, type: TypeSyntax) -> None:
        self.span = span
        self.operand = operand
        self.type = type

    def children(self) -> list[Node]:
        return [self.operand, self.type]


@final
class TypeTest(Expression):
    """`operand is type`"""

    def __init__(self, span: int, operand: Expression, type: TypeSyntax) -> None:
        self.span = span
        self.operand = operand
        self.type = type

    def children(self) -> list[Node]:
        return [self.operand, self.type]


@final
class FieldInitializer(Node):
    def __init__(self, span: int, name: str, name_span: int, value: Expression) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.value = value

    def children(self) -> list[Node]:
        return [self.value]


@final
class NewObject(Expression):
    def __init__(self, span: int, type: TypeSyntax, fields: list[FieldInitializer]) -> None:
        self.span = span
        self.type = type
        self.fields = fields
        self.is_damaged = False

    def children(self) -> list[Node]:
        return [self.type, *self.fields]


@final
class NewArray(Expression):
    """`new element[size] { values }`. The size, the braces or both may be left out."""

    def __init__(
        self, span: int, element: TypeSyntax, size: Expression | None, values: list[Expression], has_values: bool
    ) -> None:
        self.span = span
        self.element = element
        self.size = size
        self.values = values
        self.has_values = has_values
        self.is_damaged = False

    def children(self) -> list[Node]:
        return present([self.element, self.size, *self.values])


@final
class LambdaParameter(Node):
    def __init__(self, span: int, name: str, name_span: int, is_mutable: bool, type: TypeSyntax | None) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.is_mutable = is_mutable
        self.type = type

    def children(self) -> list[Node]:
        return present([self.type])


@final
class Lambda(Expression):
    def __init__(self, span: int, parameters: list[LambdaParameter], body: Expression | Block) -> None:
        self.span = span
        self.parameters = parameters
        self.body = body
        self.has_await = False  # Not counting the lambdas inside it.

    def children(self) -> list[Node]:
        return [*self.parameters, self.body]


@final
class BlockExpression(Expression):
    """A branch of a value that has statements. Without a `value` of its own it has to leave."""

    def __init__(self, span: int, block: Block, value: Expression | None) -> None:
        self.span = span
        self.block = block
        self.value = value

    def children(self) -> list[Node]:
        return present([*self.block.statements, self.value])


@final
class IfExpression(Expression):
    """With a pattern it is `if let pattern = condition`."""

    def __init__(
        self, span: int, pattern: Pattern | None, condition: Expression, then: Expression, otherwise: Expression
    ) -> None:
        self.span = span
        self.pattern = pattern
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def children(self) -> list[Node]:
        return present([self.pattern, self.condition, self.then, self.otherwise])


@final
class MatchArm(Node):
    """The body is a block only in a `MatchStatement`."""

    def __init__(self, span: int, pattern: Pattern, guard: Expression | None, body: Expression | Block) -> None:
        self.span = span
        self.pattern = pattern
        self.guard = guard
        self.body = body

    def children(self) -> list[Node]:
        return present([self.pattern, self.guard, self.body])


@final
class MatchExpression(Expression):
    def __init__(self, span: int, subject: Expression, arms: list[MatchArm]) -> None:
        self.span = span
        self.subject = subject
        self.arms = arms
        self.is_damaged = False

    def children(self) -> list[Node]:
        return [self.subject, *self.arms]
