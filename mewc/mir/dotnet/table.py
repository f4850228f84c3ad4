"""The passes for .NET, in order. They run last, when that back end asks for a function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from mewc.mir.nodes import Element, Function
from mewc.mir.program import Program


def _vectorize(program: Program, function: Function) -> Function:
    if not program.analyses(function).latest_uses.has(Element):
        return function
    from mewc.mir.dotnet.vectorize import vectorize

    return vectorize(program, function)


def _select(program: Program, function: Function) -> Function:
    if len(function.blocks) == 1:
        return function
    from mewc.mir.dotnet.select import select

    return select(program, function)


# `select` comes second, since `vectorize` makes better use of a choice that is still a branch.
DOTNET_PASSES: Final[dict[str, Callable[[Program, Function], Function]]] = {"vectorize": _vectorize, "select": _select}
