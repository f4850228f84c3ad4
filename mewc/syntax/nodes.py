"""The base of the AST, with blocks, types and patterns. Expressions, statements and declarations have their own files.

A tree exists for any text. What could not be read has been reported already, and later stages stay quiet about it:
- an `ErrorExpression`, `ErrorType` or `ErrorPattern` stands where one is missing;
- a missing name is "";
- `is_damaged` marks a node that may have lost parts (statements, members, arguments, arms).

Nothing changes a tree once it is parsed, so empty lists are shared between nodes.
"""

from __future__ import annotations

from typing import final

from mypy_extensions import mypyc_attr

from mewc.diagnostics.source import span_end, span_start


@mypyc_attr(acyclic=True)
class Node:
    span: int

    @property
    def start(self) -> int:
        return span_start(self.span)

    @property
    def end(self) -> int:
        return span_end(self.span)

    def children(self) -> list[Node]:
        return []


def present(nodes: list[Node | None]) -> list[Node]:
    return [node for node in nodes if node is not None]


@mypyc_attr(acyclic=True)
class Expression(Node):
    pass


@mypyc_attr(acyclic=True)
class Statement(Node):
    pass


@mypyc_attr(acyclic=True)
class TypeSyntax(Node):
    pass


class Pattern(Node):
    pass


@final
@mypyc_attr(acyclic=True)
class Identifier(Node):
    """One part of a dotted name."""

    def __init__(self, span: int, name: str) -> None:
        self.span = span
        self.name = name


@final
@mypyc_attr(acyclic=True)
class Block(Statement):
    """`close_span` is the closing brace."""

    def __init__(self, span: int, statements: list[Statement], close_span: int) -> None:
        self.span = span
        self.statements = statements
        self.close_span = close_span
        self.is_damaged = False

    def children(self) -> list[Node]:
        return [*self.statements]


@final
class BoundedType(TypeSyntax):
    """`T: Number` among the type arguments of an `impl`."""

    def __init__(self, span: int, name: str, name_span: int, bounds: list[TypeSyntax]) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.bounds = bounds

    def children(self) -> list[Node]:
        return [*self.bounds]


@final
class AssociatedBinding(Node):
    """`Item = i32` among type arguments."""

    def __init__(self, span: int, name: str, name_span: int, type: TypeSyntax) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.type = type

    def children(self) -> list[Node]:
        return [self.type]


@final
@mypyc_attr(acyclic=True)
class NamedType(TypeSyntax):
    """`a.b.Name<T, Item = U>`, where `qualifiers` is `a.b`. Primitives and `void` are names like any other."""

    def __init__(
        self,
        span: int,
        qualifiers: list[Identifier],
        name: str,
        name_span: int,
        arguments: list[TypeSyntax],
        bindings: list[AssociatedBinding],
    ) -> None:
        self.span = span
        self.qualifiers = qualifiers
        self.name = name
        self.name_span = name_span
        self.arguments = arguments
        self.bindings = bindings

    def children(self) -> list[Node]:
        return [*self.qualifiers, *self.arguments, *self.bindings]


@final
class AssociatedType(TypeSyntax):
    """`S::Item`"""

    def __init__(self, span: int, owner: TypeSyntax, name: str, name_span: int) -> None:
        self.span = span
        self.owner = owner
        self.name = name
        self.name_span = name_span

    def children(self) -> list[Node]:
        return [self.owner]


@final
class ArrayType(TypeSyntax):
    def __init__(self, span: int, element: TypeSyntax) -> None:
        self.span = span
        self.element = element

    def children(self) -> list[Node]:
        return [self.element]


@final
class FunctionType(TypeSyntax):
    """`result` is None where `-> R` is left out."""

    def __init__(self, span: int, parameters: list[TypeSyntax], result: TypeSyntax | None) -> None:
        self.span = span
        self.parameters = parameters
        self.result = result

    def children(self) -> list[Node]:
        return present([*self.parameters, self.result])


@final
class TupleType(TypeSyntax):
    def __init__(self, span: int, parts: list[TypeSyntax]) -> None:
        self.span = span
        self.parts = parts

    def children(self) -> list[Node]:
        return [*self.parts]


@final
class UnitType(TypeSyntax):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class ErrorType(TypeSyntax):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class WildcardPattern(Pattern):
    def __init__(self, span: int) -> None:
        self.span = span


@final
class NamePattern(Pattern):
    def __init__(self, span: int, name: str, name_span: int, is_mutable: bool) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.is_mutable = is_mutable


@final
class TuplePattern(Pattern):
    def __init__(self, span: int, parts: list[Pattern]) -> None:
        self.span = span
        self.parts = parts

    def children(self) -> list[Node]:
        return [*self.parts]


@final
class LiteralPattern(Pattern):
    """`value` is a literal (`null` and `()` included), or a `Unary` that negates a number."""

    def __init__(self, span: int, value: Expression) -> None:
        self.span = span
        self.value = value

    def children(self) -> list[Node]:
        return [self.value]


@final
class CasePattern(Pattern):
    """`.case` or `.case(p, q)`"""

    def __init__(self, span: int, name: str, name_span: int, arguments: list[Pattern], has_parentheses: bool) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.arguments = arguments
        self.has_parentheses = has_parentheses

    def children(self) -> list[Node]:
        return [*self.arguments]


@final
class OrPattern(Pattern):
    def __init__(self, span: int, alternatives: list[Pattern]) -> None:
        self.span = span
        self.alternatives = alternatives

    def children(self) -> list[Node]:
        return [*self.alternatives]


@final
class ErrorPattern(Pattern):
    def __init__(self, span: int) -> None:
        self.span = span
