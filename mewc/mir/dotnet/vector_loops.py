"""Writes the vector loop that goes before a counted loop, with the tests that make it safe.

The tests show that no round can fail, and that none needs what another of the same vector stores. If one does not
hold, the plain loop does everything. Otherwise it gets the last few rounds, or the vector in which a round leaves.
"""

from __future__ import annotations

from typing import Final, final

import mewc.mir.nodes as mir
from mewc.mir.builder import Builder, compare, integer, new_block
from mewc.mir.dotnet.lanes import Lanes, lane_type
from mewc.mir.dotnet.reductions import reduction
from mewc.mir.dotnet.rounds import Kind, Refusal, Round, Term, is_number
from mewc.mir.nodes import Block, Check, Expression, Local, Read
from mewc.mir.values import division_check, repeat
from mewc.symbols.model import FieldSymbol
from mewc.symbols.operators import Binary, Conversion, Unary
from mewc.symbols.types import BOOL, I32, U32, Primitive, Type
from mewc.symbols.vectors import Vectors

_MOST_LANES: Final = 64
_MOST_ELEMENTS: Final = 12


@final
class VectorLoop:
    """`gathered` are the carried locals that are read later. `plain` is the header of the loop."""

    def __init__(self, vectors: Vectors, builder: Builder, round: Round, gathered: list[Term], plain: Block) -> None:
        self.builder = builder
        self.round = round
        self.plain = plain
        self.span = plain.terminator.span
        self.reductions = {start: reduction(start, round.values[start]) for start in gathered}
        self.elements = [term for term in round.terms.values() if term.kind is Kind.ELEMENT and is_number(term.type)]
        self.stores = [term for term in self.elements if term in round.values]
        types = [lane_type(term.type) for term in self.elements if term.varies]
        if not types or len(self.elements) > _MOST_ELEMENTS:
            raise Refusal("it reads too many elements" if types else "it walks no array")
        if any([term.is_carried for term in [*round.exits, *[round.values[store] for store in self.stores]]]):
            raise Refusal("each round needs a value from the round before")
        self.narrowest = I32 if all([type.bits == 64 for type in types]) and self._is_mixed() else types[0]
        for type in types:
            self.narrowest = type if type.bits < self.narrowest.bits else self.narrowest
        self.lanes = Lanes(vectors, builder, self.span, self.narrowest.bits, self.scalar)
        self._fixed: dict[Term, Expression] = {}
        self._present: set[Term] = set()

    def _is_mixed(self) -> bool:
        """Whether a value that needs lanes has 32 bits, as a count or a mask of a fixed `bool` has."""
        round = self.round
        pending = [*round.exits, *[round.values[place] for place in [*self.stores, *self.reductions]]]
        seen: set[Term] = set()
        while pending:
            term = pending.pop()
            if (is_number(term.type) and lane_type(term.type).bits < 64) or (term.type is BOOL and not term.varies):
                return True
            if term.varies and term.kind is not Kind.ELEMENT and term not in seen:
                seen.add(term)
                is_shift = term.detail is Binary.SHIFT_LEFT or term.detail is Binary.SHIFT_RIGHT
                pending.extend(term.operands[:1] if is_shift else term.operands)
        return False

    def write(self, bound: Term) -> None:
        builder, lanes, span = self.builder, self.lanes, self.span
        counter = self.round.counter
        self._require(compare(span, Binary.LESS, Read(span, counter), self.scalar(bound)))
        left = builder.temporary(self._minus(self.scalar(bound), Read(span, counter)))
        self._require(compare(span, Binary.GREATER_EQUAL, Read(span, left), self._step()))
        self._require(lanes.call("IsAccelerated", [], []))
        for term in list(self.round.terms.values()):
            if not term.varies:
                self.scalar(term)
            elif term.kind is Kind.ELEMENT:
                self._require_room(term, left)
        for store in self.stores:
            for other in self.elements:
                is_done = other in self.stores and self.stores.index(other) <= self.stores.index(store)
                if not is_done and _may_be_one_array(store.type, other.type):
                    self._require_apart(store, other)
        last = builder.temporary(self._minus(self.scalar(bound), self._step()))
        sums = {start: self._begin_sum(start) for start in self.reductions}
        again, done = new_block("vectors"), new_block("rest")
        builder.continue_in(span, again)
        self._write_rounds(sums, done)
        builder.assign(span, counter, self._operate(Binary.ADD, Read(span, counter), self._step()))
        more = compare(span, Binary.LESS_EQUAL, Read(span, counter), Read(span, last))
        builder.end(mir.Branch(span, more, again, done))
        builder.enter(done)
        for start, parts in sums.items():
            self._finish_sum(start, parts)
        builder.jump(span, self.plain)

    def _write_rounds(self, sums: dict[Term, list[Local]], done: Block) -> None:
        """Everything is read, and every exit tested, before anything changes."""
        builder, lanes, span, values = self.builder, self.lanes, self.span, self.round.values
        for exit in self.round.exits:
            stays = new_block("stay")
            builder.end(mir.Branch(span, lanes.is_any_set(lanes.of(exit)), done, stays))
            builder.enter(stays)
        results = {place: lanes.of(values[place]) for place in [*self.stores, *sums]}
        for place, parts in results.items():
            for at, part in enumerate(parts):
                target = Read(span, sums[place][at]) if place in sums else lanes.place(place, at)
                builder.emit(mir.Assign(span, target, repeat(part, span)))

    def _begin_sum(self, start: Term) -> list[Local]:
        """Where a value counts only once however often it comes, each lane starts with the one so far."""
        type, operator = lane_type(start.type), self.reductions[start]
        is_counted = operator is Binary.ADD or operator is Binary.XOR
        parts: list[Local] = []
        for _ in range(self.lanes.part_count(type)):
            first = self.lanes.zero(type) if is_counted else self.lanes.spread(Read(self.span, _local(start)))
            parts.append(self.builder.variable(first, "lanes"))
        self.lanes.carry(start, parts)
        return parts

    def _finish_sum(self, start: Term, parts: list[Local]) -> None:
        builder, lanes, span = self.builder, self.lanes, self.span
        type, operator, local = lane_type(start.type), self.reductions[start], _local(start)
        if operator is Binary.ADD:
            for part in parts:
                total = lanes.call("Sum", [type], [Read(span, part)])
                builder.assign(span, local, self._operate(operator, Read(span, local), total))
            return
        lane = builder.variable(integer(span, 0), "lane")
        again, after = new_block("lanes"), new_block("gathered")
        builder.continue_in(span, again)
        for part in parts:
            item = builder.temporary(lanes.call("GetElement", [type], [Read(span, part), Read(span, lane)]))
            if operator is Binary.LESS or operator is Binary.GREATER:
                kept = new_block("kept")
                builder.continue_if(compare(span, operator, Read(span, item), Read(span, local)), "better", kept)
                builder.assign(span, local, Read(span, item))
                builder.continue_in(span, kept)
            else:
                builder.assign(span, local, self._operate(operator, Read(span, local), Read(span, item)))
        builder.add_to(span, lane, 1)
        builder.end(mir.Branch(span, compare(span, Binary.LESS, Read(span, lane), lanes.count(type)), again, after))
        builder.enter(after)

    def _require(self, condition: Expression) -> None:
        self.builder.continue_if(condition, "safe", self.plain)

    def _require_room(self, element: Term, left: Local) -> None:
        span, array, index = self.span, element.operands[0], element.operands[1]
        self._require(compare(span, Binary.GREATER_EQUAL, self.scalar(index), integer(span, 0)))
        room = self._minus(mir.Length(span, self._object(array), Check.PROVEN), self.scalar(index))
        self._require(compare(span, Binary.GREATER_EQUAL, room, Read(span, left)))

    def _require_apart(self, store: Term, other: Term) -> None:
        """In one array, a read has to be ahead of the store, or else a whole vector away from it."""
        builder, round, span = self.builder, self.round, self.span
        ahead = _MOST_LANES if other in self.stores else 1 if other in round.read_late else 0
        own, others = round.offset(store.operands[1]), round.offset(other.operands[1])
        is_one_array = store.operands[0] is other.operands[0]
        if own is not None and others is not None and own[0] == others[0] and abs(others[1] - own[1]) < 1 << 30:
            distance = others[1] - own[1]
            if distance >= ahead or distance <= -_MOST_LANES:
                return
            if is_one_array and abs(distance) < 4:
                raise Refusal("a round reads or overwrites what the one before has stored")
        if is_one_array and others is None:
            raise Refusal("it may overwrite an element that every round reads")
        apart = new_block("apart")
        if not is_one_array:
            arrays = [self.scalar(store.operands[0]), self.scalar(other.operands[0])]
            builder.continue_if(self.lanes.call("IsSameArray", [store.type, other.type], arrays), "same", apart)
        if others is None:
            builder.jump(span, self.plain)
        else:
            gap = builder.temporary(self._minus(self.scalar(other.operands[1]), self.scalar(store.operands[1])))
            builder.continue_if(compare(span, Binary.LESS, Read(span, gap), integer(span, ahead)), "behind", apart)
            behind = self._minus(integer(span, 0), Read(span, gap))
            builder.end(mir.Branch(span, compare(span, Binary.LESS, behind, self._step()), self.plain, apart))
        builder.enter(apart)

    def _step(self) -> Expression:
        return self.lanes.count(self.narrowest)

    def _operate(self, operator: Binary, left: Expression, right: Expression) -> Expression:
        return mir.BinaryOperation(left.type, self.span, operator, left, right, Check.NONE)

    def _minus(self, left: Expression, right: Expression) -> Expression:
        return self._operate(Binary.SUBTRACT, left, right)

    def scalar(self, term: Term) -> Expression:
        """For an index, or for a term that does not vary. That is worked out once, where it is first asked for."""
        if term.varies:
            return self._evaluate(term)
        value = self._fixed.get(term)
        if value is None:
            value = self._evaluate(term)
            if not isinstance(value, (Read, mir.Constant)):
                value = Read(self.span, self.builder.temporary(value))
            self._fixed[term] = value
        return repeat(value, self.span)

    def _object(self, term: Term) -> Expression:
        if term.type.is_nullable and term not in self._present:
            self._present.add(term)
            is_null = mir.IsNull(self.span, self.scalar(term))
            self._require(mir.UnaryOperation(BOOL, self.span, Unary.NOT, is_null))
        return self.scalar(term)

    def _evaluate(self, term: Term) -> Expression:
        span, type, detail, operands = self.span, term.type, term.detail, term.operands
        if isinstance(detail, Local):
            return Read(span, detail)
        if term.kind is Kind.CONSTANT:
            return mir.Constant(type, span, detail)
        if isinstance(detail, Binary):
            left, right = self.scalar(operands[0]), self.scalar(operands[1])
            return mir.BinaryOperation(type, span, detail, left, right, division_check(detail, type, right))
        if isinstance(detail, Unary):
            return mir.UnaryOperation(type, span, detail, self.scalar(operands[0]))
        if term.kind is Kind.CONVERT:
            return mir.Convert(type, span, Conversion.NUMERIC, self.scalar(operands[0]), Check.NONE)
        owner = self._object(operands[0])
        if isinstance(detail, FieldSymbol):
            return mir.Field(type, span, owner, detail, Check.PROVEN if owner.type.is_nullable else Check.NONE)
        if term.kind is Kind.NOT_NULL:
            return owner
        length = mir.Length(span, owner, Check.PROVEN)
        if term.kind is Kind.LENGTH:
            return length
        self._require(compare(span, Binary.LESS, _unsigned(self.scalar(operands[1])), _unsigned(length)))
        return mir.Element(type, span, self.scalar(operands[0]), self.scalar(operands[1]), Check.PROVEN)


def _local(start: Term) -> Local:
    local = start.detail
    assert isinstance(local, Local)
    return local


def _unsigned(value: Expression) -> Expression:
    return mir.Convert(U32, value.span, Conversion.NUMERIC, value, Check.NONE)


def _may_be_one_array(one: Type, other: Type) -> bool:
    """.NET code can pass an `i32[]` for a `u32[]`."""
    assert isinstance(one, Primitive) and isinstance(other, Primitive)
    return one.bits == other.bits and one.is_float == other.is_float
