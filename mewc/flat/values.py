"""Expressions as words. Calls are added as statements at once, and all else waits in the trees that are given back.

That changes nothing, since the operands of a closed statement may be evaluated in any order.
"""

from __future__ import annotations

from typing import final

import mewc.closed.nodes as closed
import mewc.flat.foreign as foreign
import mewc.flat.nodes as flat
import mewc.flat.numbers as numbers
import mewc.flat.runtime as runtime
from mewc.closed.layouts import Shape
from mewc.closed.nodes import Expression, Operator
from mewc.flat.builder import NULL, Builder, indexed, load, opposite, plus, test
from mewc.flat.nodes import I32, I64, POINTER, Binary, Local, Piece, Unary, Value
from mewc.flat.pieces import number
from mewc.native.formats import FORMATTERS, formatting


@final
class _Write:
    """Of a piece; or without one, of `size` bytes from the address `value`, or of zeroes."""

    def __init__(self, offset: int, piece: Piece | None, region: object, value: Value | None, size: int) -> None:
        self.offset = offset
        self.piece = piece
        self.region = region
        self.value = value
        self.size = size


def region_of(place: Expression) -> object:
    """An address that is no struct's may be of anything."""
    if isinstance(place, closed.Member):
        return place.field
    return place.layout if isinstance(place, closed.Element) else None


@final
class Values:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.symbols = builder.symbols
        self.cuts = builder.symbols.cuts
        # Each variable is in one of these.
        self.locals: dict[Expression, list[Local]] = {}
        self.addresses: dict[Expression, Value] = {}

    def _pieces(self, node: Expression) -> list[Piece]:
        return self.cuts.of(node.layout).pieces

    def is_in_memory(self, node: Expression) -> bool:
        if isinstance(node, closed.Variable):
            return node in self.addresses
        if isinstance(node, closed.Member):
            layout = node.holder.layout
            return layout.shape is Shape.OBJECT or self.cuts.of(layout).is_large or self.is_in_memory(node.holder)
        return isinstance(node, (closed.Element, closed.Dereference))

    def address(self, node: Expression) -> Value:
        """Of a place in memory, or of a large value."""
        if isinstance(node, closed.Member):
            holder = node.holder
            start = self.word(holder) if holder.layout.shape is Shape.OBJECT else self.address(holder)
            return plus(start, node.field.offset)
        if isinstance(node, closed.Element):
            return indexed(self.word(node.array), self.word(node.index), node.layout.size)
        if isinstance(node, closed.Variable):
            return self.addresses[node]
        if isinstance(node, closed.Dereference):
            return self.word(node.address)
        if isinstance(node, closed.ForeignCall):
            arguments = self._for_c(node.operands)
            return foreign.call_for_struct(self.builder, self._c_function(node), arguments, node.layout)
        return self._copy_of(node)

    def _copy_of(self, node: Expression) -> Value:
        slot = self.builder.temporary(node.layout)
        self.put(node, slot)
        return slot

    def put(self, node: Expression, target: Value) -> None:
        """Writes a value to memory that it does not read."""
        if is_call(node) and self.cuts.of(node.layout).is_large:
            self.call(node, [], target)
        else:
            writes: list[_Write] = []
            self._prepare(node, 0, None, writes)
            self._write(writes, target)

    def _prepare(self, node: Expression, offset: int, region: object, writes: list[_Write]) -> None:
        cut = self.cuts.of(node.layout)
        if not cut.is_large:
            for index, word in enumerate(self.words(node)):
                writes.append(_Write(offset, cut.pieces[index], region, word, 0))
        elif isinstance(node, closed.New):
            self._prepare_fields(node, offset, writes)
        else:
            source = None if isinstance(node, closed.Constant) else self.address(node)
            writes.append(_Write(offset, None, None, source, node.layout.size))

    def _prepare_fields(self, node: Expression, offset: int, writes: list[_Write]) -> None:
        for index, field in enumerate(node.layout.inside().fields):
            self._prepare(node.operands[index], offset + field.offset, field, writes)

    def _write(self, writes: list[_Write], target: Value) -> None:
        for each in writes:
            if each.piece is None or each.value is None:
                self.builder.copy(plus(target, each.offset), each.value, each.size)
            else:
                self.builder.store(load(each.piece, plus(target, each.offset), each.region), each.value)

    def word(self, node: Expression, index: int = 0) -> Value:
        """The first is null when the value is."""
        if isinstance(node, closed.Variable):
            locals = self.locals.get(node)
            if locals is not None:
                return locals[index]
        elif isinstance(node, closed.Operation):
            single = self._single(node)
            if single is not None:
                return single
        if self.is_in_memory(node):
            return load(self._pieces(node)[index], self.address(node), region_of(node))
        return self.words(node)[index]

    def words(self, node: Expression) -> list[Value]:
        """Of a value that is not large."""
        builder = self.builder
        if isinstance(node, closed.Constant):
            return self.symbols.constant(node)
        if isinstance(node, closed.Operation):
            single = self._single(node)
            return self._operation(node) if single is None else [single]
        if self.is_in_memory(node):
            pieces, address, region = self._pieces(node), self.address(node), region_of(node)
            if len(pieces) > 1:
                address = builder.held(address)
            return [load(piece, address, region) for piece in pieces]
        if isinstance(node, closed.Variable):
            return [local for local in self.locals[node]]
        if isinstance(node, closed.Member):
            start = self.cuts.of(node.holder.layout).starts[node.field]
            return self.words(node.holder)[start : start + len(self._pieces(node))]
        if isinstance(node, closed.Call):
            return self._results(node)
        if isinstance(node, closed.RoutineCall):
            return runtime.routine(builder, node.name, self._each(node.operands), self._pieces(node))
        if isinstance(node, closed.New):
            if node.layout.shape is Shape.STRUCT:
                return [word for operand in node.operands for word in self.words(operand)]
            writes: list[_Write] = []
            self._prepare_fields(node, 0, writes)
            made = runtime.new_object(builder, node.layout.inside())
            self._write(writes, made)
            return [made]
        if isinstance(node, closed.AddressOf):
            return [self.address(node.place)]
        if isinstance(node, closed.Shared):
            return [self.symbols.shared(node.value)]
        if isinstance(node, closed.FunctionValue):
            return [self.symbols.function(node.function), self.word(node.captures)]
        assert isinstance(node, closed.ForeignCall)
        if node.layout.shape is Shape.STRUCT:
            address = self.address(node)
            return [load(piece, address, None) for piece in self._pieces(node)]
        arguments = self._for_c(node.operands)
        return builder.call_c(self._c_function(node), arguments, self._pieces(node), True)

    def _c_function(self, node: closed.ForeignCall) -> Value:
        return self.builder.call("mew_enter_foreign", [self.symbols.foreign(node.function)], POINTER)

    def _for_c(self, nodes: list[Expression]) -> list[list[Value]]:
        arguments: list[list[Value]] = []
        for node in nodes:
            if node.layout.shape is Shape.STRUCT and len(self._pieces(node)) != 1:
                slot = foreign.new_slot(self.builder, node.layout)
                self.put(node, slot)
                arguments.append(foreign.passed_words(node.layout, slot))
            else:
                arguments.append(self.words(node))
        return arguments

    def _each(self, nodes: list[Expression]) -> list[list[Value]]:
        return [self.words(node) for node in nodes]

    def _results(self, node: Expression) -> list[Value]:
        results = [self.builder.local(kind) for kind in self.cuts.of(node.layout).kinds]
        self.call(node, results, None)
        return [local for local in results]

    def call(self, node: Expression, results: list[Local], large_result: Value | None) -> None:
        """To a Mew function. The words of a function value are its code and its first argument."""
        words: list[Value] = []
        for operand in node.operands:
            if self.cuts.of(operand.layout).is_large:
                words.append(self._copy_of(operand))
            else:
                words.extend(self.words(operand))
        target = self.symbols.function(node.function) if isinstance(node, closed.Call) else words.pop(0)
        if large_result is not None:
            words.append(large_result)
        self.builder.add(flat.Call(target, words, results))

    def _single(self, node: closed.Operation) -> Value | None:
        """For an operator that always gives one word."""
        operator, operands = node.operator, node.operands
        first = operands[0]
        if first.layout.shape is Shape.SCALAR and node.layout.shape is Shape.SCALAR:
            value = self.word(first)
            if len(operands) == 2:
                return numbers.binary(self.builder, operator, first.layout, value, self.word(operands[1]))
            if operator is Operator.CONVERT:
                return numbers.convert(self.builder, value, first.layout, node.layout)
            if operator is Operator.NOT:
                return opposite(value)
            if operator is Operator.COMPLEMENT:
                return numbers.complement(value)
            if operator is Operator.NEGATE:
                return Unary(flat.NEGATE, value.kind, value)
            return Unary(flat.BITS, I64, value)
        if operator is Operator.LENGTH:
            return self.word(first, 1)
        if operator is Operator.IS_NULL:
            return test(flat.EQUAL, self.word(first), NULL)
        if operator is Operator.UNERASE or operator is Operator.ELEMENTS:
            return self.word(first)
        if operator is Operator.TYPE_NUMBER:
            return Unary(flat.TRUNCATE, I32, self.word(first, 1))
        if operator is Operator.IDENTICAL:
            left, right = self._each(operands)
            same = test(flat.EQUAL, left[0], right[0])
            return Binary(flat.AND, I32, same, test(flat.EQUAL, left[1], right[1])) if _is_function(first) else same
        if operator is Operator.IDENTITY:
            words = self.words(first)
            bits = Unary(flat.BITS, I64, words[0])
            return Binary(flat.XOR, I64, bits, Unary(flat.BITS, I64, words[1])) if _is_function(first) else bits
        return None

    def _operation(self, node: closed.Operation) -> list[Value]:
        builder, operator, operands = self.builder, node.operator, node.operands
        first = operands[0]
        if operator is Operator.RETYPE:
            return self.words(first)
        if operator is Operator.INVOKE:
            return self._results(node)
        if operator is Operator.ERASE:
            erased, type = builder.held(self.word(first)), self.word(operands[1])
            if not isinstance(first, (closed.New, closed.Shared)):
                type = Binary(flat.MULTIPLY, I32, test(flat.NOT_EQUAL, erased, NULL), type)
            return [erased, Unary(flat.EXTEND_UNSIGNED, I64, type)]
        if operator is Operator.NEW_ARRAY:
            count = builder.held(self.word(first))
            return [runtime.new_items(builder, count, node.layout.parts[0]), count]
        if operator is Operator.COPY_ELEMENTS:
            source, target = closed.Element(first, operands[1]), closed.Element(operands[2], operands[3])
            count = Unary(flat.EXTEND_UNSIGNED, I64, self.word(operands[4]))
            size = Binary(flat.MULTIPLY, I64, count, number(I64, source.layout.size))
            builder.call("memmove", [self.address(target), self.address(source), size], POINTER)
            return []
        buffer, format, holes = formatting(node)
        arguments = self._each(buffer)
        arguments.append([self.symbols.text(format)])
        arguments.extend([[numbers.as_double(word) for word in self.words(hole)] for hole in holes])
        return builder.call_c(self.symbols.external(FORMATTERS[operator]), arguments, self._pieces(node), True)


def _is_function(node: Expression) -> bool:
    return node.layout.shape is Shape.FUNCTION


def is_call(node: Expression) -> bool:
    return isinstance(node, closed.Call) or (isinstance(node, closed.Operation) and node.operator is Operator.INVOKE)
