"""What one round of a counted loop computes, as terms over the values at its start. Branches become choices."""

from __future__ import annotations

from enum import Enum, auto
from typing import Final, final

import mewc.mir.nodes as mir
from mewc.mir.nodes import Block, Check, Local
from mewc.mir.values import division_check
from mewc.symbols.operators import Binary, Conversion, Unary
from mewc.symbols.types import BOOL, CHAR, I32, Primitive, Type

_MAX_STEPS: Final = 250


class Refusal(Exception):
    """Its text says why a loop stays as it is."""


class Kind(Enum):
    CONSTANT = auto()
    FIXED = auto()  # A local that the loop leaves alone.
    COUNTER = auto()
    CARRIED = auto()  # A local's value from the round before.
    UNARY = auto()
    BINARY = auto()
    CONVERT = auto()
    CHOICE = auto()  # Of the second operand if the first is true, else of the third.
    FIELD = auto()
    LENGTH = auto()
    ELEMENT = auto()
    NOT_NULL = auto()


@final
class Term:
    """Equal terms are one object. `detail` is the constant, local, operator or field."""

    def __init__(self, kind: Kind, type: Type, detail: object, operands: list[Term]) -> None:
        self.kind = kind
        self.type = type
        self.detail = detail
        self.operands = operands
        self.is_carried: bool = kind is Kind.CARRIED or any([each.is_carried for each in operands])
        self.varies: bool = self.is_carried or kind is Kind.COUNTER or kind is Kind.CHOICE
        self.varies = self.varies or any([each.varies for each in operands])


def is_number(type: Type) -> bool:
    return type is CHAR or (isinstance(type, Primitive) and type.is_number)


@final
class Round:
    """`blocks` are the loop's, the header first. Nothing in them may change but locals and arrays of numbers."""

    def __init__(self, blocks: list[Block], counter: Local) -> None:
        self.counter = counter
        self.header = blocks[0]
        self.terms: dict[object, Term] = {}  # Each after its operands.
        self.exits: list[Term] = []  # The conditions on which it leaves the loop.
        self.read_late: set[Term] = set()  # The elements that are read after a store.
        self.values: dict[Term, Term] = {}  # What each carried local and each stored element ends up as.
        self._assigned: set[Local] = set()
        self._steps = 0
        self._joins: dict[Block, Block] = {}  # Where all paths from a block meet again.
        for block in blocks:
            self._joins[block] = self.header
            for statement in block.statements:
                if isinstance(statement, mir.Declare):
                    self._assigned.add(statement.local)
                elif isinstance(statement, mir.Assign) and isinstance(statement.place, mir.Read):
                    self._assigned.add(statement.place.local)
        for block in reversed(blocks[1:]):
            self._find_join(block)

    def follow(self, first: Block) -> None:
        self._walk(first, self.header, None)

    def term(self, kind: Kind, type: Type, detail: object, operands: list[Term]) -> Term:
        key = (kind, type, repr(detail) if kind is Kind.CONSTANT else detail, tuple(operands))  # 0.0 is not -0.0.
        found = self.terms.get(key)
        if found is None:
            found = self.terms[key] = Term(kind, type, detail, operands)
        return found

    def start_of(self, local: Local) -> Term:
        kind = Kind.COUNTER if local is self.counter else Kind.CARRIED if local in self._assigned else Kind.FIXED
        return self.term(kind, local.type, local, [])

    def offset(self, index: Term) -> tuple[list[Term], int] | None:
        """What the index adds to the counter, if it is such a sum: the terms, and a constant."""
        if index.kind is Kind.COUNTER:
            return [], 0
        is_sum = index.detail is Binary.ADD
        if index.kind is not Kind.BINARY or not (is_sum or index.detail is Binary.SUBTRACT):
            return None
        moving, rest = index.operands[0], index.operands[1]
        if is_sum and rest.varies:
            moving, rest = rest, moving
        inner = None if rest.varies else self.offset(moving)
        if inner is None:
            return None
        amount = rest.detail
        if rest.kind is Kind.CONSTANT and isinstance(amount, int):
            return inner[0], inner[1] + (amount if is_sum else -amount)
        return [*inner[0], rest if is_sum else self.term(Kind.UNARY, I32, Unary.NEGATE, [rest])], inner[1]

    def _find_join(self, block: Block) -> None:
        targets = [target for target in block.terminator.successors() if target in self._joins]
        if any([target is not self.header and target.index <= block.index for target in targets]):
            raise Refusal("its blocks are out of order")
        one, other = targets[0], targets[-1]
        while one is not other:
            if other is self.header or (one is not self.header and one.index < other.index):
                one = self._joins[one]
            else:
                other = self._joins[other]
        self._joins[block] = one

    def _walk(self, block: Block, stop: Block, path: Term | None) -> None:
        """`path` is the condition on which a round gets here."""
        while block is not stop:
            self._step()
            for statement in block.statements:
                self._run(statement)
            end = block.terminator
            if isinstance(end, mir.Branch):
                self._branch(end, self._joins[block], path)
            elif not isinstance(end, mir.Jump):
                raise Refusal("it has a `match`")
            block = self._joins[block]

    def _branch(self, end: mir.Branch, join: Block, path: Term | None) -> None:
        test = self.value(end.condition)
        if end.then not in self._joins or end.otherwise not in self._joins:
            self.exits.append(self._path(path, test, end.otherwise in self._joins))
            return
        before = dict(self.values)
        self._walk(end.then, join, self._path(path, test, True))
        taken, self.values = self.values, before
        self._walk(end.otherwise, join, self._path(path, test, False))
        for place in dict.fromkeys([*taken, *self.values]):
            if place.kind is Kind.ELEMENT and not (place in taken and place in self.values):
                raise Refusal("it stores an element in some rounds only")  # Another thread may own the rest.
            one, other = taken.get(place, place), self.values.get(place, place)
            self.values[place] = one if one is other else self.term(Kind.CHOICE, one.type, None, [test, one, other])

    def _path(self, path: Term | None, test: Term, outcome: bool) -> Term:
        step = test if outcome else self.term(Kind.UNARY, BOOL, Unary.NOT, [test])
        return step if path is None else self.term(Kind.BINARY, BOOL, Binary.AND, [path, step])

    def _run(self, statement: mir.Statement) -> None:
        if isinstance(statement, mir.Evaluate):
            self.value(statement.expression)
        elif isinstance(statement, mir.Declare):
            self.values[self.start_of(statement.local)] = self.value(statement.value)
        elif isinstance(statement, mir.Assign):
            place = statement.place
            if isinstance(place, mir.Read):
                self.values[self.start_of(place.local)] = self.value(statement.value)
            elif isinstance(place, mir.Element) and is_number(place.type):
                element = self._element(place)
                if not element.varies:
                    raise Refusal("every round stores the same element")
                self.values[element] = self.value(statement.value)
            else:
                raise Refusal("it stores something other than a number in an array")

    def _element(self, node: mir.Element) -> Term:
        array, index = self._fixed(node.array), self.value(node.index)
        if index.varies and not is_number(node.type):
            raise Refusal("it reads elements that are no numbers")
        if index.varies and self.offset(index) is None:
            raise Refusal("an index does not move in step with the counter")
        return self.term(Kind.ELEMENT, node.type, None, [array, index])

    def _fixed(self, node: mir.Expression) -> Term:
        term = self.value(node)
        if term.varies:
            raise Refusal("it reads from another object in each round")
        return term

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise Refusal("it is too large")

    def value(self, node: mir.Expression) -> Term:
        self._step()
        type = node.type
        if isinstance(node, mir.Read):
            start = self.start_of(node.local)
            return self.values.get(start, start)
        if isinstance(node, mir.Constant):
            return self.term(Kind.CONSTANT, type, node.value, [])
        if isinstance(node, mir.Element):
            element = self._element(node)
            if any([place.kind is Kind.ELEMENT for place in self.values]):
                self.read_late.add(element)
            return self.values.get(element, element)
        if isinstance(node, mir.BinaryOperation) and (is_number(node.left.type) or node.left.type is BOOL):
            if division_check(node.operator, type, node.right) is Check.REQUIRED:
                raise Refusal("a division may fail")
            result = self.term(Kind.BINARY, type, node.operator, [self.value(node.left), self.value(node.right)])
            if result.varies and node.operator is Binary.REMAINDER:
                raise Refusal("vectors have no remainder")
            return result
        if isinstance(node, mir.UnaryOperation):
            return self.term(Kind.UNARY, type, node.operator, [self.value(node.operand)])
        if isinstance(node, mir.Convert) and node.conversion is Conversion.NUMERIC and type is not CHAR:
            return self.term(Kind.CONVERT, type, None, [self.value(node.operand)])
        if isinstance(node, mir.Field):
            return self.term(Kind.FIELD, type, node.field, [self._fixed(node.receiver)])
        if isinstance(node, mir.Length):
            return self.term(Kind.LENGTH, type, None, [self._fixed(node.array)])
        if isinstance(node, mir.NotNull) and type.is_nullable:
            return self.term(Kind.NOT_NULL, type, None, [self._fixed(node.operand)])
        is_call = isinstance(node, (mir.Call, mir.Invoke))
        raise Refusal("it makes a call" if is_call else "it does more than arithmetic")
