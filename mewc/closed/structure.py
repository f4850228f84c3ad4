"""Turns a graph of blocks into nested statements, much as Ramsey's "Beyond Relooper" does.

Each block is written inside its nearest dominator. One that a single jump leads to takes that jump's place; any other
follows a Block that the jumps break out of. A loop that can be entered in several places is first given one entrance.
"""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout
from mewc.closed.names import Scope
from mewc.closed.nodes import Constant, Expression, Statement, completes
from mewc.closed.values import negated
from mewc.diagnostics.source import NO_SPAN

_DEEPEST: Final = 24  # Past this many levels, branches break out of blocks and nest no further.


@final
class BasicBlock:
    """It has at most one target; or two, for a test that is true or false; or one for each of `keys` and a default."""

    def __init__(self, role: str, index: int) -> None:
        self.role = role
        self.index = index  # In the order of the source.
        self.statements: list[Statement] = []
        self.test: Expression | None = None
        self.keys: list[list[Constant]] | None = None
        self.targets: list[BasicBlock] = []
        self.span = NO_SPAN  # Of the way out.

        self.rank = 0  # In reverse postorder.
        self.sources: list[BasicBlock] = []  # The jumps forward to it.
        self.latches: list[BasicBlock] = []  # The jumps back to it, which make it the head of a loop.
        self.parent = self
        self.children: list[BasicBlock] = []
        self.loop: BasicBlock | None = None  # The head of the innermost loop that it is written in.
        self.bit = 0  # For a head, its own in `loops`.
        self.loops = 0  # The heads that it leads back to.
        self.last_index = 0  # For a head, that of its last latch.
        self.weight = 0  # Statements, with its children's.
        self.is_nested = False
        self.way: closed.Labelled | None = None  # What to break out of to get here.
        self.repeated: closed.Loop | None = None


def structure(function: closed.Function, entry: BasicBlock, integer: Layout) -> list[Statement]:
    """`integer` is the layout of `i32`."""
    order = _rank(entry)
    if any([block.latches for block in order]):
        order = _make_reducible(function, order, integer)
        for head in [block for block in order if block.latches]:
            _empty_head(head)
        order = _rank(order[0])
    _place(order)
    statements: list[Statement] = []
    _Writer().write(statements, order[0], None, 0)
    return statements


def _rank(entry: BasicBlock) -> list[BasicBlock]:
    """The reachable blocks in reverse postorder, which is as near to the source's order as it can be."""
    order: list[BasicBlock] = []
    seen = {entry}
    path = [(entry, _successors(entry))]
    while path:
        block, remaining = path[-1]
        if not remaining:
            order.append(path.pop()[0])
        elif (target := remaining.pop()) not in seen:
            seen.add(target)
            path.append((target, _successors(target)))
    order.reverse()
    for rank, block in enumerate(order):
        block.rank, block.sources, block.latches = rank, [], []
    for block in order:
        for target in block.targets:
            (target.sources if target.rank > block.rank else target.latches).append(block)
    return order


def _successors(block: BasicBlock) -> list[BasicBlock]:
    """Also leads its jumps past empty blocks, and drops the keys that then go where all others do."""
    targets = block.targets
    for position, target in enumerate(targets):
        while not target.statements and target.test is None and target.targets[0].index > target.index:
            target = targets[position] = target.targets[0]
    if block.keys is not None:
        block.keys = [keys for keys, target in zip(block.keys, targets, strict=False) if target is not targets[-1]]
        block.targets = [target for target in targets if target is not targets[-1]] + targets[-1:]
    return sorted(block.targets, key=lambda target: target.index)


def _meet(blocks: list[BasicBlock]) -> BasicBlock:
    """Their nearest common ancestor. They come by rank, and to start at the deepest keeps an `else if` chain linear."""
    common = blocks[-1]
    for other in reversed(blocks):
        while common is not other:
            if common.rank > other.rank:
                common = common.parent
            else:
                other = other.parent
    return common


def _make_reducible(function: closed.Function, order: list[BasicBlock], integer: Layout) -> list[BasicBlock]:
    """A jump back to a block that does not dominate it goes by way of a switch at the start of the function."""
    resume = closed.Variable("", integer, closed.READS_VARIABLES)
    keys: list[list[Constant]] = []
    switch = BasicBlock("resume", -1)
    switch.test, switch.targets = resume, [order[0]]

    def to_switch(key: int, index: int) -> BasicBlock:
        block = BasicBlock("next", index)
        block.statements, block.targets = [closed.Store(resume, Constant(integer, key))], [switch]
        return block

    entry = to_switch(0, -2)
    while True:
        for block in order[1:]:
            block.parent = _meet(block.sources)
        heads = [block for block in order if block.latches and _meet([block, *block.latches]) is not block]
        if not heads:
            if keys:
                names = Scope()
                for variable in [*function.parameters, *function.locals, resume]:
                    variable.name = names.claim(variable.name or "resume")
                function.locals.append(resume)
            return order
        for head in heads:
            keys.append([Constant(integer, len(keys) + 1)])
            switch.targets.insert(-1, head)
            for latch in [latch for latch in head.latches if _meet([head, latch]) is not head]:
                latch.targets = [to_switch(len(keys), latch.index) if each is head else each for each in latch.targets]
        switch.keys = (switch.keys or []) + keys[-len(heads) :]
        order = _rank(entry)


def _empty_head(head: BasicBlock) -> None:
    """Moves its code to a new block, so that it stands for the loop as a whole, and what follows can be its child."""
    first = BasicBlock(head.role, head.index)
    first.statements, first.test, first.keys, first.targets = head.statements, head.test, head.keys, head.targets
    first.span = head.span
    head.statements, head.test, head.keys, head.targets = [], None, None, [first]


def _place(order: list[BasicBlock]) -> None:
    """Builds the tree of dominators, but lifts out of each loop the blocks that come after it."""
    for number, head in enumerate([block for block in order if block.latches]):
        head.bit, head.last_index = 1 << number, max([latch.index for latch in head.latches])
    for block in reversed(order):
        for target in block.targets:
            block.loops |= target.bit if target.rank <= block.rank else target.loops & ~target.bit
    for block in order[1:]:
        parent = _meet(block.sources)
        if parent.latches and block is parent.targets[0]:
            block.parent = block.loop = parent
            continue
        while (loop := parent.loop) is not None and not block.loops & loop.bit and block.index > loop.last_index:
            parent = loop
        block.parent, block.loop = parent, parent.loop
        block.is_nested = len(block.sources) == 1 and block.sources[0] is parent
        parent.children.append(block)
    for block in reversed(order):
        block.weight += len(block.statements) + 1
        block.parent.weight += block.weight


@final
class _Writer:
    """`follow` is the block that control reaches by running off the end of what is being written."""

    def __init__(self) -> None:
        self.label_count = 0

    def _label(self, role: str) -> str:
        self.label_count += 1
        return f"{role}_{self.label_count}"

    def write(self, out: list[Statement], block: BasicBlock, follow: BasicBlock | None, depth: int) -> None:
        while True:
            block.is_nested, block.way = False, None
            out.extend(block.statements)
            followers = [child for child in block.children if not child.is_nested or depth >= _DEEPEST]
            if followers:
                out.extend(self._up_to_last(block, followers, depth))
                block = followers[-1]
                continue
            rest = self._way_out(out, block, follow, depth)
            if rest is None or not rest.is_nested:
                self._go(out, rest, follow, depth, block.span)
                return
            block = rest

    def _up_to_last(self, block: BasicBlock, followers: list[BasicBlock], depth: int) -> list[Statement]:
        ways = [closed.Block(self._label(follower.role), []) for follower in followers]
        for follower, way in zip(followers, ways, strict=True):
            follower.is_nested, follower.way = False, way
        code: list[Statement] = []
        self._go(code, self._way_out(code, block, followers[0], depth), followers[0], depth, block.span)
        for position, way in enumerate(ways):
            if way.is_left:
                way.body, code = code, [way]
            if position + 1 < len(followers):
                self.write(code, followers[position], followers[position + 1], depth)
        return code

    def _go(
        self, out: list[Statement], target: BasicBlock | None, follow: BasicBlock | None, depth: int, span: int
    ) -> list[Statement]:
        if target is None or target is follow:
            return out
        if target.is_nested:
            self.write(out, target, follow, depth)
            return out
        first = target.statements[0] if target.statements else None
        if isinstance(first, closed.Return) and not first.operands:
            out.append(closed.Return([]))
        elif target.way is not None:
            target.way.is_left = True
            out.append(closed.Break(target.way))
        else:
            assert target.repeated is not None
            out.append(closed.Continue(target.repeated))
        out[-1].span = span
        return out

    def _way_out(
        self, out: list[Statement], block: BasicBlock, follow: BasicBlock | None, depth: int
    ) -> BasicBlock | None:
        """Writes its loop, switch or branch. Gives the target that is left for the code after that."""
        test = block.test
        if block.latches:
            block.repeated = closed.Loop(self._label("loop"), [])
            self._fill(block.repeated, block, follow, depth + 1)
            out.append(block.repeated)
        elif test is None:
            return block.targets[0] if block.targets else None
        elif block.keys is None:
            return self._branch(out, block, test, follow, depth)
        else:
            switch = closed.Switch(self._label("switch"), test)
            self._fill(switch, block, follow, depth + 1)
            out.append(switch)
        out[-1].span = block.span
        return None

    def _fill(self, labelled: closed.Labelled, block: BasicBlock, follow: BasicBlock | None, depth: int) -> None:
        outer_way = None if follow is None else follow.way
        if follow is not None:
            follow.way = labelled
        if isinstance(labelled, closed.Switch):
            for keys, target in zip(block.keys or [], block.targets, strict=False):
                labelled.arms.append(closed.Arm(keys, self._go([], target, follow, depth, block.span)))
            self._go(labelled.body, block.targets[-1], follow, depth, block.span)
        else:
            self.write(labelled.body, block.targets[0], block, depth)
        if follow is not None:
            follow.way = outer_way

    def _branch(
        self, out: list[Statement], block: BasicBlock, test: Expression, follow: BasicBlock | None, depth: int
    ) -> BasicBlock | None:
        """The smaller arm goes inside. If it leaves, the larger can stay outside, and the code does not drift right."""
        small, large = block.targets
        if _size(small, large) > _size(large, small):
            small, large, test = large, small, negated(test)
        is_in_order = small.index < large.index
        statement = closed.If(test, self._go([], small, follow, depth + 1, block.span), [])
        has_rest = not completes(statement.then)
        after: list[Statement] = []
        if not has_rest and self._go(statement.otherwise, large, follow, depth + 1, block.span):
            if not completes(statement.otherwise):
                statement, after = closed.If(negated(test), statement.otherwise, []), statement.then
            elif not (is_in_order and statement.then):
                statement = closed.If(negated(test), statement.otherwise, statement.then)
        statement.span = block.span
        out.extend([statement, *after])
        return large if has_rest else None


def _size(target: BasicBlock, other: BasicBlock) -> int:
    """The later one counts for more, so that the source's order is kept unless that is much worse."""
    weight = target.weight if target.is_nested else 0
    return 3 * weight + 1 if target.index > other.index else weight
