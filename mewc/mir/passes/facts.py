"""Follows values back through locals that are set once."""

from __future__ import annotations

from typing import final

from mewc.mir.nodes import (
    AddressOf,
    BinaryOperation,
    Call,
    Check,
    Convert,
    Element,
    Expression,
    Field,
    Invoke,
    Length,
    NewArray,
    NewObject,
    NotNull,
    Read,
    Rewriter,
    Text,
)
from mewc.mir.values import can_change_in_place, is_stable
from mewc.symbols.model import LibraryKind
from mewc.symbols.operators import Conversion
from mewc.symbols.types import NamedType, Primitive, Type


def defining(expression: Expression) -> Expression | None:
    """The value that a local was given, if the expression reads one that is set once."""
    if isinstance(expression, Read) and expression.local.definition is not None:
        return expression.local.definition.value
    return None


def origin(expression: Expression) -> Expression:
    """The immutable local that holds the same object under its most exact type, or else the expression itself."""
    found = expression
    while True:
        expression = _unwrapped(expression)
        if not isinstance(expression, Read) or expression.local.is_mutable:
            return found
        if not (isinstance(found, Read) and found.local.is_never_null and found.type is expression.type):
            found = expression
        if expression.local.definition is None:
            return found
        expression = expression.local.definition.value


def maker(expression: Expression) -> Expression:
    """The expression that made a value, such as a NewObject or a Closure, as far back as is known."""
    while True:
        expression = _unwrapped(expression)
        earlier = defining(expression)
        if earlier is None:
            return expression
        expression = earlier


def _unwrapped(expression: Expression) -> Expression:
    while True:
        if isinstance(expression, AddressOf):
            expression = expression.place
        elif isinstance(expression, NotNull) or (isinstance(expression, Convert) and is_plain_upcast(expression)):
            expression = expression.operand
        else:
            return expression


def is_plain_upcast(node: Convert) -> bool:
    """An upcast that makes no box with a life of its own."""
    return node.conversion is Conversion.UPCAST and not can_change_in_place(node.operand.type)


def is_settled(expression: Expression) -> bool:
    """Whether it can be repeated later for the same value."""
    if isinstance(expression, Convert):
        return is_plain_upcast(expression) and is_stable(expression.operand)
    return is_stable(expression)


def std_name(type: Type) -> str:
    """The name of a type of the standard library; empty for any other."""
    is_std = isinstance(type, NamedType) and type.symbol.library.kind is LibraryKind.STD
    return type.symbol.name if is_std and isinstance(type, NamedType) else ""


def is_std_sequence(expression: Expression) -> bool:
    """Whether it makes one of the objects behind `map`, `filter` and their kin, or wraps an array."""
    return isinstance(expression, NewObject) and std_name(expression.type).endswith(("Sequence", "Enumerable"))


def sequence_source(made: NewObject) -> Expression:
    """The array or the sequence that such an object draws from."""
    return made.values[0 if made.fields[0].index == 0 else 1]


def is_pure(expression: Expression) -> bool:
    """Whether it can neither fail nor be noticed."""
    finder = _EffectFinder()
    finder.visit(expression)
    return not finder.found


@final
class _EffectFinder(Rewriter):
    def __init__(self) -> None:
        self.found = False

    def visit(self, expression: Expression) -> Expression:
        if _has_effect(expression):
            self.found = True
        elif not self.found:
            expression.map_operands(self)
        return expression


def _has_effect(node: Expression) -> bool:
    if isinstance(node, Read):
        return False
    if isinstance(node, BinaryOperation):  # Comparing unions fails on an unwritten one.
        return node.check is Check.REQUIRED or not isinstance(node.left.type, Primitive)
    if isinstance(node, (Field, Element, Length, Convert, NewArray)):
        return node.check is Check.REQUIRED
    return isinstance(node, (Call, Invoke, NotNull, Text))
