"""The edits that several passes make: to statements, to expressions and to the graph."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from mewc.mir.nodes import (
    Block,
    Branch,
    Declare,
    Expression,
    Function,
    Instruction,
    Jump,
    Read,
    Rewriter,
    Statement,
    Switch,
)
from mewc.mir.values import hint_for


@final
class Edits(Rewriter):
    """Changes that wait until `apply`, so that the analyses hold while a pass decides on them."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self._before: dict[Instruction, list[Statement]] = {}
        self._removed: set[Instruction] = set()
        self._rewritten: set[Instruction] = set()
        self._expressions: dict[Expression, Expression] = {}

    def insert(self, before: Instruction, statement: Statement) -> None:
        statement.origin = statement.origin or before.origin
        self._before.setdefault(before, []).append(statement)

    def evaluate(self, before: Instruction, value: Expression) -> Expression:
        """Puts a value in a temporary, and gives a read of that."""
        local = self.function.add_local("", value.type, value.span, hint_for(value))
        self.insert(before, Declare(before.span, local, value))
        return Read(value.span, local)

    def remove(self, statement: Instruction) -> None:
        self._removed.add(statement)

    def swap(self, old: Instruction, new: Statement) -> None:
        self.insert(old, new)
        self.remove(old)

    def replace_now(self, holder: Instruction, old: Expression, new: Expression) -> None:
        """For a pass that has to see the result before it goes on."""
        self._expressions[old] = new
        holder.map_operands(self)

    def replace(self, holder: Instruction, old: Expression, new: Expression) -> None:
        """`old` is an operand of `holder` at any depth, or has moved from there to a statement inserted before it."""
        self._rewritten.add(holder)
        self._expressions[old] = new

    def apply(self) -> bool:
        """Says whether there was anything to do."""
        if not (self._before or self._removed or self._rewritten):
            return False
        for block in self.function.blocks:
            statements: list[Statement] = []
            for statement in block.statements:
                self._finish(statement, statements)
                if statement not in self._removed:
                    statements.append(statement)
            self._finish(block.terminator, statements)
            block.statements = statements
        return True

    def _finish(self, node: Instruction, statements: list[Statement]) -> None:
        inserted = self._before.get(node) if self._before else None
        if inserted is not None:
            statements.extend(inserted)
        if self._rewritten and node in self._rewritten:
            for statement in inserted or []:
                statement.map_operands(self)
            node.map_operands(self)

    def visit(self, expression: Expression) -> Expression:
        expression = self._expressions.pop(expression, expression)
        expression.map_operands(self)
        return expression


def simplify_graph(function: Function) -> None:
    """Skips empty blocks, drops unreachable ones and joins neighbours. The rest keep their order where they can."""
    blocks = function.blocks
    leads_to = blocks.copy()
    for block in reversed(blocks):
        end = block.terminator
        if isinstance(end, Jump) and not block.statements and block.index > 0:
            leads_to[block.index] = leads_to[end.target.index]
    for index in range(len(blocks)):  # A jump back may have led to another empty block.
        leads_to[index] = leads_to[leads_to[index].index]
    ways_in = vec[i64]([0] * len(blocks))
    is_waiting = vec[bool]([False] * len(blocks))
    is_waiting[0] = True
    reached: list[Block] = []
    first: i64 = 0  # No block before it is waiting.
    while first < len(blocks):
        if not is_waiting[first]:
            first += 1
            continue
        is_waiting[first] = False
        block = blocks[first]
        reached.append(block)
        _redirect(block, leads_to)
        for target in block.successors():
            ways_in[target.index] += 1
            if ways_in[target.index] == 1:
                is_waiting[target.index] = True
                first = target.index if target.index < first else first
    kept: list[Block] = []
    for block in reached:
        way = kept[-1].terminator if kept else None
        is_only_way = isinstance(way, Jump) and way.target is block and ways_in[block.index] == 1
        if is_only_way and kept[-1].handler is block.handler:
            kept[-1].statements.extend(block.statements)
            kept[-1].terminator = block.terminator
        else:
            block.index = len(kept)
            kept.append(block)
    function.blocks = kept


def _redirect(block: Block, leads_to: list[Block]) -> None:
    end = block.terminator
    if isinstance(end, Jump):
        end.target = leads_to[end.target.index]
    elif isinstance(end, Branch):
        end.then = leads_to[end.then.index]
        end.otherwise = leads_to[end.otherwise.index]
    elif isinstance(end, Switch):
        end.targets = [leads_to[target.index] for target in end.targets]
        if end.default is not None:
            end.default = leads_to[end.default.index]
