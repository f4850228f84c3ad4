"""The parts of the standard library that lowering and the passes write calls to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mewc.mir.nodes import Call, Check, Expression
from mewc.symbols.known import KnownFunction

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def intrinsic(world: World, span: int, entry: KnownFunction, arguments: list[Expression]) -> Expression:
    function = world.known_function(entry)
    return Call(function.result, span, function, (), arguments, Check.NONE)
