"""Where an `async` function may stop, and whether what it holds there can be kept."""

from __future__ import annotations

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import AddressOf, Block, Call, Dereference, Evaluate, Expression, Function, Local, Read
from mewc.mir.values import call_of, enclosing_struct
from mewc.symbols.host import is_stack_only
from mewc.symbols.known import KnownFunction


def blocks_ending_in(function: Function, entry: KnownFunction) -> list[tuple[Block, Call]]:
    """Those whose last statement is such a call, as a wait is."""
    found: list[tuple[Block, Call]] = []
    for block in function.blocks:
        last = block.statements[-1] if block.statements else None
        call = call_of(last.expression, entry) if isinstance(last, Evaluate) else None
        if call is not None:
            found.append((block, call))
    return found


def live_at(analyses: Analyses, locals: list[Local], blocks: list[Block]) -> dict[int, list[Local]]:
    """Which of the locals are live at the start of each block, by its index."""
    found: dict[int, list[Local]] = {block.index: [] for block in blocks}
    for local in locals:
        for index in analyses.liveness().follow(local):
            if index in found:
                found[index].append(local)
    return found


def base_address(address: Expression) -> Expression | None:
    """The other address that one is worked out from, if there is one; or itself, if it is of no place."""
    if not isinstance(address, AddressOf):
        return address
    whole = enclosing_struct(address.place)
    return base_address(whole.address) if isinstance(whole, Dereference) else None


def held_address_obstacle(uses: Uses, local: Local, seen: set[Local]) -> bool:
    """Whether an address cannot be worked out again after a wait, as one that a .NET method gave cannot."""
    variable = uses.of(local)
    if variable.is_given or local in seen:
        return True
    for site in variable.definitions:
        value = site.value()
        base = base_address(value)
        if base is not None and (not isinstance(base, Read) or held_address_obstacle(uses, base.local, {*seen, local})):
            return True
        if isinstance(value, AddressOf) and is_stack_only(enclosing_struct(value.place).type):
            return True
    return False
