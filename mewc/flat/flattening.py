"""Turns a closed program into a flat one, statement by statement."""

from __future__ import annotations

from typing import final

import mewc.closed.nodes as closed
import mewc.flat.nodes as flat
import mewc.flat.runtime as runtime
from mewc.closed.layouts import Shape
from mewc.closed.nodes import Expression, Failure, Statement
from mewc.flat.builder import NULL, Builder, load, opposite, plus, test
from mewc.flat.nodes import I32, POINTER, Binary, Label, Local, Slot, Value
from mewc.flat.symbols import Symbols
from mewc.flat.values import Values, is_call, region_of


def flatten(source: closed.Program, inlines: bool) -> flat.Program:
    program = flat.Program(source)
    symbols = Symbols(program)
    for function in source.functions:
        builder = Builder(symbols, flat.Function(symbols.function(function), function), inlines)
        _Flattener(builder).run(function)
        program.functions.append(builder.function)
    if source.entry is not None:
        builder = Builder(symbols, flat.Function(flat.Symbol("main", False), None), inlines)
        count, arguments = builder.local(I32, "count"), builder.local(POINTER, "arguments")
        builder.function.parameters, builder.function.results = [count, arguments], [I32]
        builder.add(flat.Call(symbols.external("mew_start"), [count, arguments, symbols.function(source.entry)], []))
        builder.add(flat.Unreachable())
        program.functions.append(builder.function)
    return program


def _reads(value: Value, locals: list[Local], count: int) -> bool:
    """Whether it reads one of the first few of these, whose indexes follow each other."""
    if isinstance(value, Local):
        return 0 <= value.index - locals[0].index < count
    if isinstance(value, flat.Load):
        return _reads(value.address, locals, count)
    if isinstance(value, flat.Unary):
        return _reads(value.operand, locals, count)
    return isinstance(value, Binary) and (_reads(value.left, locals, count) or _reads(value.right, locals, count))


@final
class _Flattener:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.values = Values(builder)
        self.cuts = builder.symbols.cuts
        self.large_result: Value | None = None
        self.frame: Slot | None = None
        self.starts: dict[Statement, Label] = {}
        self.ends: dict[Statement, Label] = {}

    def run(self, function: closed.Function) -> None:
        builder, body = self.builder, self.builder.function.body
        for parameter in function.parameters:
            self._receive(parameter)
        result = self.cuts.of(function.result)
        builder.function.results = result.kinds
        if result.is_large:
            self.large_result = self._exclusive_parameter("result", function.result.size)
        for variable in function.locals:
            self._declare(variable)
        if builder.symbols.program.is_debug:
            for variable in function.parameters + function.locals:
                slot = self.values.addresses.get(variable)
                if variable.is_declared and (slot is None or isinstance(slot, Slot)):
                    builder.function.variables.append((variable, self.values.locals.get(variable, []), slot))
        if function.frame_name:
            self.frame = runtime.enter_frame(builder, function.frame_name)
        self._statements(function.body)
        if not body or not isinstance(body[-1], (flat.Return, flat.Jump, flat.Unreachable)):
            builder.add(flat.Unreachable())

    def _declare(self, variable: closed.Variable) -> None:
        cut = self.cuts.of(variable.layout)
        if cut.is_large or variable.is_addressed():
            self.values.addresses[variable] = self.builder.slot(variable.layout.size)
        else:
            words = self.values.locals[variable] = [self.builder.local(kind, variable.name) for kind in cut.kinds]
            for index, word in enumerate(words):
                word.offset = cut.pieces[index].offset

    def _exclusive_parameter(self, name: str, size: int) -> Local:
        address = self.builder.local(POINTER, name)
        address.reaches, address.is_exclusive = size, True
        self.builder.function.parameters.append(address)
        return address

    def _receive(self, parameter: closed.Variable) -> None:
        builder, layout = self.builder, parameter.layout
        cut = self.cuts.of(layout)
        if cut.is_large:
            self.values.addresses[parameter] = self._exclusive_parameter(parameter.name, layout.size)
            return
        self._declare(parameter)
        for index, piece in enumerate(cut.pieces):
            if parameter.is_addressed():
                word = builder.local(piece.kind, parameter.name)
                builder.store(load(piece, self.values.addresses[parameter], None), word)
            else:
                word = self.values.locals[parameter][index]
            word.limit = piece.limit
            word.reaches = 1 if layout.shape is Shape.ADDRESS else 0
            builder.function.parameters.append(word)

    def _statements(self, statements: list[Statement]) -> None:
        builder = self.builder
        for node in statements:
            builder.span = node.span
            builder.release_temporaries()
            if isinstance(node, closed.Store):
                self._store(node.place, node.value)
            elif isinstance(node, closed.If):
                self._if(node)
            elif isinstance(node, closed.Check):
                self._check(node)
            elif isinstance(node, closed.Labelled):
                self._labelled(node)
            else:
                self._simple(node)

    def _simple(self, node: Statement) -> None:
        builder, values = self.builder, self.values
        if isinstance(node, closed.Jump):
            builder.jump(self._target(node))
        elif isinstance(node, closed.Return):
            words: list[Value] = []
            if self.large_result is not None:
                values.put(node.operands[0], self.large_result)
            elif node.operands:
                words = values.words(node.operands[0])
            if self.frame is not None:
                runtime.leave_frame(builder, self.frame)
            builder.add(flat.Return(words))
        elif isinstance(node, closed.Evaluate):
            if self.cuts.of(node.value.layout).is_large:
                values.address(node.value)
            else:
                values.words(node.value)
        elif isinstance(node, closed.SetLocation):
            runtime.set_location(builder, node.location)
        elif isinstance(node, closed.Fill):
            table = builder.symbols.table(node.values)
            builder.copy(plus(values.word(node.array), node.start * node.values[0].layout.size), table, len(table.data))
        else:
            if isinstance(node, closed.Fail):
                builder.add(self._failure("mew_fail_with", values.words(node.reason), node.location))
            builder.add(flat.Unreachable())

    def _target(self, node: closed.Jump) -> Label:
        return (self.ends if isinstance(node, closed.Break) else self.starts)[node.target]

    def _store(self, place: Expression, value: Expression) -> None:
        builder, values, cut = self.builder, self.values, self.cuts.of(place.layout)
        if cut.is_large:
            is_private = isinstance(place, closed.Variable) and not place.is_addressed()
            if isinstance(value, closed.Constant) or (is_private and is_call(value)):
                values.put(value, values.address(place))
            else:
                source = values.address(value)
                builder.copy(values.address(place), source, place.layout.size)
        elif not values.is_in_memory(place):
            self._assign([word for word in values.words(place) if isinstance(word, Local)], value)
        elif len(cut.pieces) == 1:
            word = values.word(value)
            builder.store(load(cut.pieces[0], values.address(place), region_of(place)), word)
        else:  # All is read before anything is written.
            words = [builder.held(word) for word in values.words(value)]
            address = builder.held(values.address(place))
            for index, piece in enumerate(cut.pieces):
                builder.store(load(piece, address, region_of(place)), words[index])

    def _assign(self, locals: list[Local], value: Expression) -> None:
        if is_call(value):
            self.values.call(value, locals, None)
        elif len(locals) == 1:
            self.builder.assign(locals[0], self.values.word(value))
        else:
            words = self.values.words(value)
            for index in range(1, len(words)):
                if _reads(words[index], locals, index):
                    words[index] = self.builder.saved(words[index])
            for index, local in enumerate(locals):
                self.builder.assign(local, words[index])

    def _failure(self, name: str, words: list[Value], location: str) -> flat.Call:
        return flat.Call(self.builder.symbols.external(name), words + [self.builder.location(location)], [])

    def _fail_if(self, condition: Value, name: str, words: list[Value], check: closed.Check) -> None:
        self.builder.add(flat.Check(condition, self._failure(name, words, check.location)))

    def _check(self, check: closed.Check) -> None:
        failure, operands = check.failure, check.operands
        first = self.values.word(operands[0])
        if failure is Failure.NULL:
            self._fail_if(test(flat.EQUAL, first, NULL), "mew_fail_null", [], check)
        elif failure is Failure.INDEX:  # A null array has no elements, so one comparison finds both faults.
            outside = test(flat.ABOVE_EQUAL, self.values.word(operands[1]), self.values.word(operands[0], 1))
            self._fail_if(outside, "mew_fail_index", [first], check)
        else:
            self._fail_if(first, "mew_fail_because", [self.builder.symbols.text(closed.REASONS[failure])], check)

    def _if(self, node: closed.If) -> None:
        builder, condition = self.builder, self.values.word(node.condition)
        if len(node.then) == 1 and isinstance(way := node.then[0], closed.Jump):
            builder.branch(condition, self._target(way))
            self._statements(node.otherwise)
            return
        otherwise, end = builder.label(), builder.label()
        builder.branch(opposite(condition), otherwise)
        self._statements(node.then)
        if node.otherwise and closed.completes(node.then):
            builder.jump(end)
        builder.place(otherwise)
        self._statements(node.otherwise)
        builder.place(end)

    def _labelled(self, node: closed.Labelled) -> None:
        builder = self.builder
        end = self.ends[node] = builder.label()
        if isinstance(node, closed.Loop):
            start = self.starts[node] = builder.label()
            start.is_used = True
            builder.depth += 1
            builder.place(start)
            self._statements(node.body)
            if closed.completes(node.body):
                builder.jump(start)
            builder.depth -= 1
        else:
            if isinstance(node, closed.Switch):
                self._arms(node, end)
            self._statements(node.body)
        builder.place(end)

    def _arms(self, node: closed.Switch, end: Label) -> None:
        builder = self.builder
        labels = [builder.label() for _ in node.bodies()]
        targets: dict[int, Label] = {}
        for label in labels:
            label.is_used = True
        for index, arm in enumerate(node.arms):
            for key in arm.keys:
                targets[int(key.value or 0)] = labels[index]
        keys = sorted(targets)
        builder.add(flat.Switch(self.values.word(node.operands[0]), keys, [targets[each] for each in keys], labels[-1]))
        for index, arm in enumerate(node.arms):
            builder.place(labels[index])
            self._statements(arm.body)
            if closed.completes(arm.body):
                builder.jump(end)
        builder.place(labels[-1])
