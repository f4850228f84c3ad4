"""These passes change a twin of the function, since the other targets and the inliner go on reading the original."""

from __future__ import annotations

from mewc.mir.nodes import Block, Branch, Function, Jump, Switch, Terminator


def twin_of(source: Function) -> Function:
    """It has its own blocks, and shares all that is in them, which therefore has to be replaced rather than changed."""
    twin = Function(source.symbol, source.span)
    twin.locals = list(source.locals)
    twin.parameters, twin.captures, twin.lambdas = source.parameters, source.captures, source.lambdas
    twin.blocks = [Block(block.index, block.role, block.terminator) for block in source.blocks]
    for block in source.blocks:
        copy = twin.blocks[block.index]
        copy.statements = list(block.statements)
        copy.terminator = retargeted(block.terminator, twin.blocks)
        copy.handler = None if block.handler is None else twin.blocks[block.handler.index]
        copy.is_cleanup = block.is_cleanup
    return twin


def retargeted(end: Terminator, blocks: list[Block]) -> Terminator:
    """Leads to the block that stands in `blocks` at each target's index."""
    new = end
    if isinstance(end, Jump):
        new = Jump(end.span, blocks[end.target.index])
    elif isinstance(end, Branch):
        new = Branch(end.span, end.condition, blocks[end.then.index], blocks[end.otherwise.index])
    elif isinstance(end, Switch):
        default = None if end.default is None else blocks[end.default.index]
        new = Switch(end.span, end.subject, end.keys, [blocks[each.index] for each in end.targets], default, end.check)
    new.origin = end.origin
    return new
