"""The control-flow graphs of a function and its lambdas, over the rows of their listing."""

from __future__ import annotations

from typing import Any

from mewc.explorer.columns import Lines
from mewc.explorer.tracing import with_lambdas
from mewc.mir import nodes as mir
from mewc.mir.printer import label, switch_key

_MOST_BLOCKS = 400  # in a graph that is drawn
_MOST_KEYS = 3  # on one edge


def graphs(function: mir.Function, lines: Lines) -> list[dict[str, Any]]:
    """Each block is its first row, its number of rows, and then for each edge a block's number and a label."""
    texts = [text for text, _ in lines]
    found = []
    end = 0
    for each in with_lambdas(function):
        first = texts.index(f"  {label(each.blocks[0])}:", end)
        end = texts.index("}", first)
        graph: dict[str, Any] = {"name": each.symbol.full_name(), "size": len(each.blocks)}
        if len(each.blocks) <= _MOST_BLOCKS:
            starts = [first]
            for block in each.blocks[1:]:
                starts.append(texts.index(f"  {label(block)}:", starts[-1]))
            numbers = {block: number for number, block in enumerate(each.blocks)}
            graph["blocks"] = [
                [start, stop - start, *[[numbers[target], text] for target, text in _edges(block).items()]]
                for block, start, stop in zip(each.blocks, starts, [*starts[1:], end], strict=True)
            ]
        found.append(graph)
    return found


def _edges(block: mir.Block) -> dict[mir.Block, str]:
    node = block.terminator
    labels: dict[mir.Block, list[str]] = {target: [] for target in block.successors()}
    if isinstance(node, mir.Branch):
        labels[node.then].append("true")
        labels[node.otherwise].append("false")
    elif isinstance(node, mir.Switch):
        for key, target in zip(node.keys, node.targets, strict=True):
            labels[target].append(switch_key(node.subject.type, key))
        if node.default is not None:
            labels[node.default].append("_")
    if block.handler is not None:
        labels[block.handler].append("on failure")
    return {target: " | ".join(keys[:_MOST_KEYS] + ["…"] * (len(keys) > _MOST_KEYS)) for target, keys in labels.items()}
