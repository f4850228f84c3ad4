"""The defaults of parameters and fields. One may name a constant, so it waits until all is declared."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mewc.hir.declarations.scopes import Scope
from mewc.symbols.model import FieldSymbol, Variable
from mewc.symbols.types import Type
from mewc.syntax.nodes import Expression

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


@final
class WrittenDefault:
    """Stands as the `default` of its holders until binding puts the value there."""

    def __init__(self, scope: Scope, syntax: Expression, type: Type) -> None:
        self.scope = scope
        self.syntax = syntax
        self.type = type
        self.holders: list[Variable | FieldSymbol] = []

    def __str__(self) -> str:
        return self.scope.file.tree.file.text[self.syntax.start : self.syntax.end]


def declare(world: World, scope: Scope, holder: Variable | FieldSymbol, syntax: Expression) -> None:
    written = WrittenDefault(scope, syntax, holder.type)
    world.written_defaults.append(written)
    give(holder, written)


def give(holder: Variable | FieldSymbol, default: object) -> None:
    holder.has_default = True
    holder.default = default
    if isinstance(default, WrittenDefault):
        default.holders.append(holder)
