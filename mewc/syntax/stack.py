"""The parser's stack, as the functions that build nodes see it."""

from __future__ import annotations

from typing import Any, Final, cast, final

from mypy_extensions import i64

from mewc.syntax.nodes import Block, Expression, Pattern, TypeSyntax
from mewc.syntax.tokens import Tokens
from mewc.syntax.tree import SyntaxTree

EMPTY: Final[list[Any]] = []
# The kinds of slot that are no tokens.
RULE: Final = -1
EMPTY_RULE: Final = -2


@final
class Slot:
    """A token or a finished rule. Slots are used again and again, so pushing allocates nothing."""

    def __init__(self) -> None:
        self.state: i64 = 0
        self.kind: i64 = RULE  # A rule that only passes a token on keeps its kind.
        self.start: i64 = 0
        self.end: i64 = 0
        self.depth: i64 = 0  # of the tree in `value`
        self.edge: list[int] = []  # In a chain of operators, the depth of each subtree down its right edge.
        self.value: object = None


@final
class Stack:
    """While a rule is reduced, its `length` symbols are numbered from 0, and `span` covers them."""

    def __init__(self, tree: SyntaxTree, tokens: Tokens) -> None:
        self.tree = tree
        self.file = tree.file
        self.docs = tokens.docs
        self.slots = [Slot(), Slot()]
        self.top: i64 = 0
        self.base: i64 = 0
        self.length: i64 = 0
        self.start: i64 = 0
        self.end: i64 = 0
        self.depth: i64 = 0
        # Offsets where recovery changed tokens: those that may cost a node parts, or a block statements.
        self.repairs: list[int] = []
        self.losses: list[int] = []
        self.awaits: list[int] = []  # The offset of each `await` that no lambda has been found to hold.
        self.open_ended: dict[Block, None] = {}  # Blocks that end without `;`, and are not yet known to be values.

    def span(self) -> int:
        return self.file.span(self.start, self.end)

    def slot(self, symbol: i64) -> Slot:
        return self.slots[self.base + symbol]

    def span_of(self, symbol: i64) -> int:
        slot = self.slot(symbol)
        return self.file.span(slot.start, slot.end)

    def is_written(self, symbol: i64) -> bool:
        slot = self.slot(symbol)
        return slot.end > slot.start

    def value(self, symbol: i64) -> object:
        return self.slots[self.base + symbol].value

    def name(self, symbol: i64) -> str:
        return cast(str, self.value(symbol))

    def items(self, symbol: i64) -> list[Any]:
        return cast("list[Any]", self.value(symbol))

    def optional_items(self, symbol: i64) -> list[Any]:
        return self.items(symbol) if symbol < self.length else EMPTY

    def expression(self, symbol: i64) -> Expression:
        return cast(Expression, self.value(symbol))

    def optional_expression(self, symbol: i64) -> Expression | None:
        return cast("Expression | None", self.value(symbol))

    def type(self, symbol: i64) -> TypeSyntax:
        return cast(TypeSyntax, self.value(symbol))

    def optional_type(self, symbol: i64) -> TypeSyntax | None:
        return cast("TypeSyntax | None", self.value(symbol))

    def optional_pattern(self, symbol: i64) -> Pattern | None:
        return cast("Pattern | None", self.value(symbol))

    def block(self, symbol: i64) -> Block:
        return cast(Block, self.value(symbol))

    def body(self, symbol: i64) -> Expression | Block:
        return cast("Expression | Block", self.value(symbol))

    def is_damaged(self) -> bool:
        """Whether recovery may have cost this rule some of its parts."""
        return self._covers_any(self.repairs)

    def has_losses(self) -> bool:
        return self._covers_any(self.losses)

    def _covers_any(self, offsets: list[int]) -> bool:
        for offset in offsets:
            if self.start <= offset <= self.end:
                return True
        return False

    def outside(self, symbol: i64, offsets: list[int]) -> list[int]:
        """The offsets that are not between a block's own braces."""
        slot = self.slot(symbol)
        return [offset for offset in offsets if not slot.start < offset < slot.end]

    def states(self) -> list[int]:
        return [self.slots[index].state for index in range(self.top + 1)]
