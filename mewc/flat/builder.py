"""One function while it is being flattened."""

from __future__ import annotations

from typing import Final, final

import mewc.flat.nodes as flat
from mewc.closed.layouts import Layout
from mewc.diagnostics.source import NO_SPAN
from mewc.flat.nodes import F32, I32, I64, POINTER, Binary, Constant, Label, Load, Local, Piece, Slot, Unary, Value
from mewc.flat.symbols import Symbols

NULL: Final = Constant(POINTER, 0)


def plus(address: Value, offset: int) -> Value:
    if offset == 0:
        return address
    if isinstance(address, Unary) and address.op == flat.OFFSET:
        return Unary(flat.OFFSET, POINTER, address.operand, address.number + offset)
    return Unary(flat.OFFSET, POINTER, address, offset)


def indexed(address: Value, index: Value, size: int) -> Value:
    if isinstance(index, Constant) and 0 <= index.bits * size < 1 << 30:
        return plus(address, index.bits * size)
    return Binary(flat.INDEX, POINTER, address, index, size)


def load(piece: Piece, address: Value, region: object) -> Load:
    return Load(piece, plus(address, piece.offset), region if piece.region is None else piece.region)


def test(op: int, left: Value, right: Value) -> Value:
    return Binary(op, I32, left, right)


def opposite(condition: Value) -> Value:
    if isinstance(condition, Unary) and condition.op == flat.NOT:
        return condition.operand
    return Unary(flat.NOT, I32, condition)


def narrowed(value: Value, piece: Piece) -> Value:
    if piece.size >= 4:
        return value
    if piece.is_signed:
        return Unary(flat.NARROW, I32, value, piece.size)
    return Binary(flat.AND, I32, value, Constant(I32, (1 << 8 * piece.size) - 1))


def _in_passing_order(arguments: list[list[Value]]) -> list[Value]:
    """C passes the words of a struct all in registers or all on the stack, where one of more than two always goes.

    Here is an order in which words that are passed one by one arrive in the same places.
    """
    in_registers: list[Value] = []
    on_stack: list[Value] = []
    integers, floats = flat.INTEGER_ARGUMENTS, flat.FLOAT_ARGUMENTS
    for words in arguments:
        float_count = len([word for word in words if word.kind >= F32])
        if len(words) > 2 or float_count > floats or len(words) - float_count > integers:
            on_stack.extend(words)
        else:
            in_registers.extend(words)
            floats -= float_count
            integers -= len(words) - float_count
    if any([word.kind < F32 for word in on_stack]):
        in_registers.extend([NULL] * integers)
    if any([word.kind >= F32 for word in on_stack]):
        in_registers.extend([Constant(F32, 0)] * floats)
    return in_registers + on_stack


@final
class Builder:
    """With `inlines`, the runtime's hottest functions are written out, for a printer that optimises across them."""

    def __init__(self, symbols: Symbols, function: flat.Function, inlines: bool) -> None:
        self.symbols = symbols
        self.function = function
        self.inlines = inlines
        self.span = NO_SPAN
        self.depth = 0
        self._idle: dict[Layout, list[Slot]] = {}
        self._busy: list[tuple[Layout, Slot]] = []

    def add(self, statement: flat.Statement) -> None:
        statement.span = self.span
        self.function.body.append(statement)

    def local(self, kind: int, name: str = "") -> Local:
        local = Local(kind, len(self.function.locals), name)
        self.function.locals.append(local)
        return local

    def slot(self, size: int) -> Slot:
        slot = Slot(size, len(self.function.slots))
        self.function.slots.append(slot)
        return slot

    def temporary(self, layout: Layout) -> Slot:
        """It lasts until `release_temporaries`."""
        idle = self._idle.get(layout)
        slot = idle.pop() if idle else self.slot(layout.size)
        self._busy.append((layout, slot))
        return slot

    def release_temporaries(self) -> None:
        while self._busy:
            layout, slot = self._busy.pop()
            self._idle.setdefault(layout, []).append(slot)

    def assign(self, local: Local, value: Value) -> None:
        self.add(flat.Assign(local, value))

    def store(self, place: Load, value: Value) -> None:
        self.add(flat.Store(place, value))

    def saved(self, value: Value) -> Local:
        local = self.local(value.kind)
        self.assign(local, value)
        return local

    def held(self, value: Value) -> Value:
        """In a form that reads no memory, and is cheap to use more than once."""
        if isinstance(value, Unary) and value.op == flat.OFFSET:
            return plus(self.held(value.operand), value.number)
        return value if value.op <= flat.SYMBOL and value.op != flat.LOAD else self.saved(value)

    def copy(self, target: Value, source: Value | None, size: int) -> None:
        if size <= flat.LARGEST_COPY:
            self.add(flat.Copy(target, source, size))
        elif source is None:
            self.call("memset", [target, Constant(I32, 0), Constant(I64, size)], POINTER)
        else:
            self.call("memmove", [target, source, Constant(I64, size)], POINTER)

    def label(self, is_rare: bool = False) -> Label:
        label = Label(self.function.label_count)
        label.is_rare = is_rare
        self.function.label_count += 1
        return label

    def place(self, label: Label) -> None:
        """After all the jumps to it, unless it is marked as used."""
        if label.is_used:
            label.depth = self.depth
            self.add(label)

    def jump(self, target: Label) -> None:
        target.is_used = True
        self.add(flat.Jump(target))

    def branch(self, condition: Value, target: Label) -> None:
        target.is_used = True
        self.add(flat.Branch(condition, target))

    def rarely(self, condition: Value) -> Label:
        """What is added until the label is placed runs only if the condition holds, as it seldom does."""
        rare, done = self.label(True), self.label()
        self.branch(condition, rare)
        self.jump(done)
        self.place(rare)
        return done

    def call(self, name: str, words: list[Value], kind: int) -> Value:
        """To a C function of scalars, which gives a whole word."""
        result = self.local(kind)
        self.add(flat.Call(self.symbols.external(name), words, [result]))
        return result

    def call_c(
        self, target: Value, arguments: list[list[Value]], pieces: list[Piece], may_be_variadic: bool
    ) -> list[Value]:
        """`pieces` are those of the result."""
        results = [self.local(piece.kind) for piece in pieces]
        call = flat.Call(target, _in_passing_order(arguments), results)
        call.may_be_variadic = may_be_variadic
        self.add(call)
        return [narrowed(local, pieces[index]) for index, local in enumerate(results)]

    def location(self, location: str) -> Value:
        return self.symbols.text(location) if location else NULL
