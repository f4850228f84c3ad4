"""Works out again, after a wait, the addresses that are held over it, as in `points[i].x = await next()`.

A frame cannot hold an address. It holds what the address was made from: here the array and the index.
"""

from __future__ import annotations

from typing import final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.suspensions import base_address, live_at
from mewc.mir.builder import assignment, choice, integer, new_block
from mewc.mir.nodes import (
    AddressOf,
    Block,
    Declare,
    Dereference,
    Element,
    Expression,
    Field,
    Jump,
    Local,
    Read,
    Statement,
)
from mewc.mir.values import enclosing_struct, repeat
from mewc.symbols.types import I32, RefType


def renew_addresses(analyses: Analyses, resumed: list[Block]) -> None:
    """`resumed` are the empty blocks where the waits end."""
    addresses = [local for local in analyses.function.locals if isinstance(local.type, RefType)]
    held = live_at(analyses, addresses, resumed)
    renewer = _Renewer(analyses)
    for block in resumed:
        last = block
        for local in held[block.index]:
            last = renewer.renew(local, last)


@final
class _Renewer:
    def __init__(self, analyses: Analyses) -> None:
        self.function = analyses.function
        self.uses = analyses.uses()
        self.recipes: dict[Local, list[Expression]] = {}  # One for each definition.
        self.choices: dict[Local, Local] = {}  # Which definition ran last.

    def renew(self, local: Local, block: Block) -> Block:
        """Adds to the end of a block, and gives the block that now has its terminator."""
        recipes = self._recipes(local)
        if len(recipes) == 1:
            return self._follow(local, recipes[0], block)
        after = self._new_block(block)
        after.terminator = block.terminator
        ways = [self._new_block(block) for _ in recipes]
        for index in range(len(ways)):
            ways[index].terminator = Jump(NO_SPAN, after)
            self._follow(local, recipes[index], ways[index])
        block.terminator = choice(self.choices[local], ways)
        return after

    def _follow(self, local: Local, recipe: Expression, block: Block) -> Block:
        base = base_address(recipe)
        if isinstance(base, Read):
            block = self.renew(base.local, block)
        block.statements.append(assignment(NO_SPAN, local, repeat(recipe, NO_SPAN)))
        return block

    def _new_block(self, beside: Block) -> Block:
        block = self.function.add_block(new_block("address"))
        block.handler = beside.handler
        return block

    def _recipes(self, local: Local) -> list[Expression]:
        if local not in self.recipes:
            sites = self.uses.of(local).definitions
            local.is_mutable = True
            self.recipes[local] = [site.value() for site in sites]
            if len(sites) > 1:
                self.choices[local] = self.function.add_local("", I32, local.span, "place")
            for index in range(len(sites)):
                site = sites[index]
                before: list[Statement] = []
                self._keep_operands(site.value(), before)
                if len(sites) > 1:
                    before.append(assignment(NO_SPAN, self.choices[local], integer(NO_SPAN, index)))
                assert isinstance(site.node, Statement)
                at = site.block.statements.index(site.node)
                site.block.statements[at:at] = before
        return self.recipes[local]

    def _keep_operands(self, address: Expression, before: list[Statement]) -> None:
        whole = enclosing_struct(address.place) if isinstance(address, AddressOf) else None
        if isinstance(whole, Field):
            whole.receiver = self._keep(whole.receiver, before)
        elif isinstance(whole, Element):
            whole.array = self._keep(whole.array, before)
            whole.index = self._keep(whole.index, before)
        elif isinstance(whole, Dereference):
            self._keep_operands(whole.address, before)

    def _keep(self, value: Expression, before: list[Statement]) -> Expression:
        local = self.function.add_local("", value.type, value.span, "holder")
        before.append(Declare(value.span, local, value))
        return Read(value.span, local)
