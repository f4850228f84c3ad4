"""The statements of the AST. `Block` is in `nodes`."""

from __future__ import annotations

from typing import final

from mewc.syntax.expressions import MatchArm
from mewc.syntax.nodes import Block, Expression, Node, Pattern, Statement, TypeSyntax, present


@final
class Let(Statement):
    def __init__(
        self, span: int, name: str, name_span: int, is_mutable: bool, type: TypeSyntax | None, value: Expression
    ) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.is_mutable = is_mutable
        self.type = type
        self.value = value

    def children(self) -> list[Node]:
        return present([self.type, self.value])


@final
class LetPattern(Statement):
    """`let pattern = value else { … };`, where the pattern is more than a name or there is an `else`."""

    def __init__(
        self, span: int, pattern: Pattern, type: TypeSyntax | None, value: Expression, otherwise: Block | None
    ) -> None:
        self.span = span
        self.pattern = pattern
        self.type = type
        self.value = value
        self.otherwise = otherwise

    def children(self) -> list[Node]:
        return present([self.pattern, self.type, self.value, self.otherwise])


@final
class ExpressionStatement(Statement):
    def __init__(self, span: int, expression: Expression) -> None:
        self.span = span
        self.expression = expression

    def children(self) -> list[Node]:
        return [self.expression]


@final
class If(Statement):
    """With a pattern it is `if let pattern = condition`. `otherwise` is a `Block` or another `If`."""

    def __init__(
        self, span: int, pattern: Pattern | None, condition: Expression, then: Block, otherwise: Statement | None
    ) -> None:
        self.span = span
        self.pattern = pattern
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def children(self) -> list[Node]:
        return present([self.pattern, self.condition, self.then, self.otherwise])


@final
class While(Statement):
    """With a pattern it is `while let pattern = condition`."""

    def __init__(self, span: int, pattern: Pattern | None, condition: Expression, body: Block) -> None:
        self.span = span
        self.pattern = pattern
        self.condition = condition
        self.body = body

    def children(self) -> list[Node]:
        return present([self.pattern, self.condition, self.body])


@final
class Loop(Statement):
    def __init__(self, span: int, body: Block) -> None:
        self.span = span
        self.body = body

    def children(self) -> list[Node]:
        return [self.body]


@final
class For(Statement):
    """It has a `pattern` instead of a name, unless that is one immutable variable."""

    def __init__(
        self, span: int, name: str, name_span: int, pattern: Pattern | None, collection: Expression, body: Block
    ) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.pattern = pattern
        self.collection = collection
        self.body = body

    def children(self) -> list[Node]:
        return present([self.pattern, self.collection, self.body])


@final
class MatchStatement(Statement):
    def __init__(self, span: int, subject: Expression, arms: list[MatchArm]) -> None:
        self.span = span
        self.subject = subject
        self.arms = arms
        self.is_damaged = False

    def children(self) -> list[Node]:
        return [self.subject, *self.arms]


@final
class Defer(Statement):
    """`body` is a `Block` or an `ExpressionStatement`."""

    def __init__(self, span: int, body: Statement) -> None:
        self.span = span
        self.body = body

    def children(self) -> list[Node]:
        return [self.body]


@final
class Break(Statement):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class Continue(Statement):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class Return(Statement):
    def __init__(self, span: int, value: Expression | None) -> None:
        self.span = span
        self.value = value

    def children(self) -> list[Node]:
        return present([self.value])
