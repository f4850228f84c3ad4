"""Expressions whose type depends on their place.

Binding gives one of these for `1`, `.none`, `|x| x` and the like. Overloads and inference can look at it as often as
they like, and `conversions.coerce` or `conversions.with_default_type` then turns it into real HIR, once. So nested
calls cost no more than flat ones, and none of these is left in a finished tree.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.model import Diagnostic
from mewc.hir.bodies.state import Binder, Frame, Local
from mewc.symbols.model import Namespace, Symbol
from mewc.symbols.operators import Binary, Unary
from mewc.symbols.types import Primitive, Type
from mewc.syntax.nodes import Expression as Syntax

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member

PENDING: Final = Primitive("_")


class Number(hir.Expression):
    """Unsuffixed literals, and arithmetic on them alone."""

    def __init__(self, span: int, default: Primitive) -> None:
        super().__init__(PENDING, span)
        self.default = default


@final
class Whole(Number):
    def __init__(self, span: int, default: Primitive, value: int) -> None:
        super().__init__(span, default)
        self.value = value


@final
class Fractional(Number):
    def __init__(self, span: int, default: Primitive, syntax: ast.FloatLiteral) -> None:
        super().__init__(span, default)
        self.syntax = syntax


@final
class UnaryNumber(Number):
    def __init__(self, span: int, operator: Unary, operand: Number) -> None:
        super().__init__(span, operand.default)
        self.operator = operator
        self.operand = operand


@final
class BinaryNumber(Number):
    def __init__(self, span: int, default: Primitive, operator: Binary, left: Number, right: Number) -> None:
        super().__init__(span, default)
        self.operator = operator
        self.left = left
        self.right = right


@final
class Choice(hir.Expression):
    """An `if`, `match` or block whose branches, `values`, have yet to be given one type."""

    def __init__(
        self, node: hir.Expression, values: list[hir.Expression], natural: Type | None, is_literal: bool
    ) -> None:
        super().__init__(PENDING, node.span)
        self.node = node
        self.values = values
        self.natural = natural
        self.is_literal = is_literal


@final
class Tuple(hir.Expression):
    """Each part takes its type from its own place. It `is_loose` if a number among them could still take another."""

    def __init__(self, span: int, parts: list[hir.Expression], natural: Type | None, is_loose: bool) -> None:
        super().__init__(PENDING, span)
        self.parts = parts
        self.natural = natural
        self.is_loose = is_loose


class Deferred(hir.Expression):
    """Holds syntax that will be bound later, in the scope where it stands."""

    def __init__(self, span: int, b: Binder) -> None:
        super().__init__(PENDING, span)
        self.frame = b.frame
        self.loop_depth = b.frame.loop_depth
        self.newest: Local | None = b.newest


@final
class Case(Deferred):
    """`.name` or `.name(…)`. Inference may have bound the payload already, as `values`."""

    def __init__(self, span: int, b: Binder, name: ast.CaseName, payload: list[Syntax] | None) -> None:
        super().__init__(span, b)
        self.name = name
        self.payload = payload
        self.values: list[hir.Expression] | None = None
        self.is_reported = False


@final
class Trial:
    """A lambda's body as bound to weigh an overload of .NET's, with what that would have reported and recorded."""

    def __init__(
        self, frame: Frame, statements: list[hir.Statement], results: list[hir.Expression], is_sound: bool
    ) -> None:
        self.frame = frame
        self.statements = statements
        self.results = results
        self.is_sound = is_sound
        self.diagnostics: list[Diagnostic] = []
        self.references: list[tuple[int, Symbol]] = []


@final
class Lambda(Deferred):
    """It is opened (its body bound) when its parameters' types are known, and closed when its result's is."""

    def __init__(self, b: Binder, syntax: ast.Lambda, annotations: list[Type | None]) -> None:
        super().__init__(syntax.span, b)
        self.syntax = syntax
        self.annotations = annotations
        self.opened: Frame | None = None
        self.statements: list[hir.Statement] = []
        self.trials: dict[tuple[tuple[Type, ...], Type | None], Trial] = {}  # By parameter types and expected result.


@final
class Group(hir.Expression):
    """The functions that a name may mean. `infers_owner` is for `List::new`, which leaves the owner's arguments out."""

    def __init__(
        self,
        span: int,
        name_span: int,
        members: list[Member],
        receiver: hir.Expression | None,
        type_arguments: list[Type],
    ) -> None:
        super().__init__(PENDING, span)
        self.name_span = name_span
        self.members = members
        self.receiver = receiver
        self.type_arguments = type_arguments
        self.infers_owner = False
        self.out_of_reach: list[Member] = []  # .NET's static namesakes of instance methods, or the reverse.


@final
class Event(hir.Expression):
    """A .NET event, only ever the target of an assignment."""

    def __init__(self, type: Type, span: int, member: Member, receiver: hir.Expression | None) -> None:
        super().__init__(type, span)
        self.member = member
        self.receiver = receiver


@final
class NamespaceName(hir.Expression):
    """Only ever the left side of a `.`."""

    def __init__(self, span: int, namespace: Namespace) -> None:
        super().__init__(PENDING, span)
        self.namespace = namespace
