"""The declarations of a build file: `task`, `rule`, and the hooks such as `setup`."""

from __future__ import annotations

from typing import final

from mewc.syntax.declarations import Declaration, NamespaceName, Parameter
from mewc.syntax.nodes import Block, Expression, Node, TypeSyntax, present


@final
class TaskParameter(Node):
    """The context, or with `items` the `name: T in items` of a rule."""

    def __init__(self, span: int, name: str, name_span: int, type: TypeSyntax, items: Expression | None) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.type = type
        self.items = items

    def children(self) -> list[Node]:
        return present([self.type, self.items])


@final
class FileClause(Node):
    """`in name = value`, or `out name = value`."""

    def __init__(self, span: int, name: str, name_span: int, is_output: bool, value: Expression) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.is_output = is_output
        self.value = value

    def children(self) -> list[Node]:
        return [self.value]


@final
class WhenClause(Node):
    def __init__(self, span: int, test: Expression) -> None:
        self.span = span
        self.test = test

    def children(self) -> list[Node]:
        return [self.test]


class BuildDeclaration(Declaration):
    pass


@final
class TaskDeclaration(BuildDeclaration):
    def __init__(
        self,
        span: int,
        name: str,
        name_span: int,
        is_rule: bool,
        parameters: list[TaskParameter],
        result: TypeSyntax | None,
        needs: list[NamespaceName],
        clauses: list[Node],
        body: Block,
    ) -> None:
        super().__init__(span, name, name_span)
        self.is_rule = is_rule
        self.parameters = parameters
        self.result = result
        self.needs = needs
        self.clauses = clauses
        self.body = body

    def children(self) -> list[Node]:
        nodes = present([*self.attributes, *self.parameters, self.result, *self.needs, *self.clauses, self.body])
        return sorted(nodes, key=lambda node: node.span)


@final
class HookDeclaration(BuildDeclaration):
    """Its name is `setup`, `before`, `after` or `teardown`."""

    def __init__(
        self, span: int, name: str, name_span: int, parameters: list[Parameter], result: TypeSyntax | None, body: Block
    ) -> None:
        super().__init__(span, name, name_span)
        self.parameters = parameters
        self.result = result
        self.body = body

    def children(self) -> list[Node]:
        return present([*self.attributes, *self.parameters, self.result, self.body])
