"""What lowering knows while it works through one function."""

from __future__ import annotations

from typing import final

import mewc.hir.nodes as hir
from mewc.hir.declarations.world import World
from mewc.mir.builder import Builder, new_block
from mewc.mir.nodes import Block, Expression, Function, Local
from mewc.mir.values import can_change_in_place
from mewc.symbols.model import Variable


@final
class Scope:
    """The code from a `defer` to the end of its block. See `scopes.py`."""

    def __init__(self, deferred: hir.Defer, before: Block, outer: Scope | None) -> None:
        self.deferred = deferred
        self.before = before  # The block that leads into it.
        self.outer = outer
        self.entry = new_block("defer")  # Of the deferred code.
        self.handler: Block | None = None  # Of its blocks, if a failure has to run the deferred code.
        self.outer_handler: Block | None = None
        self.exits: list[tuple[Block, int]] = []  # Each block that jumps to `entry`, and the way that it is going.


@final
class Loop:
    def __init__(self, again: Block, done: Block, scope: Scope | None) -> None:
        self.again = again
        self.done = done
        self.scope = scope  # The one that the loop stands in.


@final
class Destination:
    """Where each branch of an `if` or a `match` puts its value: in a local, in a return, or nowhere."""

    def __init__(self, local: Local | None, returns: bool) -> None:
        self.local = local
        self.returns = returns


@final
class Lowering:
    def __init__(self, world: World, function: Function, reports_flow: bool) -> None:
        self.world = world
        self.function = function
        self.builder = Builder(function, new_block("entry"))
        self.locals: dict[Variable, Local] = {}
        self.gives = function.symbol.result  # The type of what `return` takes.
        self.is_async = False
        self.try_depth = 0
        self.loop: Loop | None = None
        self.scope: Scope | None = None
        self.result: Local | None = None  # Holds what is returned, while deferred code runs.
        self.is_unwinding = False  # In the copy of deferred code that a failure runs.
        self.lambdas: dict[hir.Lambda, Function] = {}  # Both copies of deferred code share them.
        self.old_value: Expression | None = None  # Of the target of the compound assignment at hand.
        self.reports_flow = reports_flow
        self._explained_at = -1
        self.left_at = 0  # The span of the last statement that could run.

    def explain_dead_code(self) -> bool:
        """Notes that the unreachable stretch at hand has had its one diagnostic. Says whether it had none before."""
        is_first = self._explained_at != len(self.function.blocks)
        self._explained_at = len(self.function.blocks)
        return is_first

    def local(self, variable: Variable) -> Local:
        local = self.locals.get(variable)
        if local is None:
            local = self.locals[variable] = self.builder.local(variable.name, variable.type, variable.span)
            local.scope = variable.scope
            if variable.is_by_reference:
                local.type = variable.type.reference()
            elif variable.is_mutable or (variable.is_changed_in_place and can_change_in_place(variable.type)):
                local.is_mutable = True
                local.is_shared = variable.is_captured
        return local
