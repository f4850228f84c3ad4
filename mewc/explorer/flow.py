"""The control-flow graphs of a function and its lambdas, over the rows of their listing."""

from __future__ import annotations

from typing import Any

from mewc.explorer.columns import Lines
from mewc.explorer.tracing import with_lambdas
from mewc.mir import nodes as mir
from mewc.mir.printer import label, switch_key

_MOST_BLOCKS = 400  # that are drawn for a function and its lambdas
_MOST_KEYS = 3  # on one edge


def graphs(function: mir.Function, lines: Lines) -> list[dict[str, Any]]:
    """Each block is its first row, its number of rows, and then for each edge a block's number and a label."""
    texts = [text for text, _ in lines]
    found: list[dict[str, Any]] = []
    end = 0
    room = _MOST_BLOCKS
    left_out = []
    for each in with_lambdas(function):
        starts = [texts.index(f"  {label(each.blocks[0])}:", end)]
        end = texts.index("}", starts[0])
        if len(each.blocks) > room:
            left_out.append(each)
            continue
        room -= len(each.blocks)
        for block in each.blocks[1:]:
            starts.append(texts.index(f"  {label(block)}:", starts[-1]))
        numbers = {block: number for number, block in enumerate(each.blocks)}
        blocks = [
            [start, stop - start, *[[numbers[target], text] for target, text in _edges(block).items()]]
            for block, start, stop in zip(each.blocks, starts, [*starts[1:], end], strict=True)
        ]
        found.append({"name": each.symbol.full_name(), "blocks": blocks})
    if left_out:
        name = left_out[0].symbol.full_name() + f" and {len(left_out) - 1} more" * (len(left_out) > 1)
        found.insert(0, {"name": name, "size": sum(len(each.blocks) for each in left_out)})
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
