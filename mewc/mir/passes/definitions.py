"""Follows values back through locals that are set once, while a function is being rebuilt and has no analyses."""

from __future__ import annotations

from typing import final

from mewc.mir.analysis.uses import Uses, Variable
from mewc.mir.builder import Builder
from mewc.mir.nodes import AddressOf, Convert, Declare, Expression, NotNull, Read
from mewc.mir.values import can_change_in_place, is_invariant
from mewc.symbols.operators import Conversion


@final
class Definitions:
    def __init__(self, builder: Builder, uses: Uses) -> None:
        self._declarations = builder.declarations
        for variable in uses.variables:
            node = variable.definitions[0].node if variable.definitions else None
            if isinstance(node, Declare):
                self.add(variable, node)

    def add(self, variable: Variable, declaration: Declare) -> None:
        """The declaration is the variable's own, or a copy of it."""
        if variable.only_definition() is not None:
            self._declarations[declaration.local] = declaration

    def _given(self, expression: Expression) -> Expression | None:
        if isinstance(expression, Read) and not expression.local.is_mutable:
            declaration = self._declarations.get(expression.local)
            return None if declaration is None else declaration.value
        return None

    def maker(self, expression: Expression) -> Expression:
        """The expression that made a value, such as a NewObject or a Closure, as far back as is known."""
        while True:
            expression = _unwrapped(expression)
            earlier = self._given(expression)
            if earlier is None:
                return expression
            expression = earlier

    def holder(self, expression: Expression) -> Expression:
        """An immutable local that holds the same object under its most exact type, or else the expression itself."""
        found = expression
        earlier: Expression | None = expression
        while earlier is not None:
            read = _unwrapped(earlier)
            if not isinstance(read, Read) or read.local.is_mutable:
                break
            if not isinstance(found, Read) or found.type is not read.type:  # Of equals, the later has been checked.
                found = read
            earlier = self._given(read)
        return found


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


def is_repeatable(expression: Expression) -> bool:
    """Whether it can be run again later for the same value."""
    if isinstance(expression, Convert):
        return is_plain_upcast(expression) and is_invariant(expression.operand)
    return is_invariant(expression)
