"""Writes blocks and statements, for lowering and for the passes that rebuild a function.

Expression trees hold no control flow, so in `f(a(), b()?)` the `?` becomes statements, and `a()` must run before them.
Operands wait in `pending` while later ones are built. Whatever writes a statement first moves the waiting operands
into temporaries. An expression that needs no statement therefore costs no temporary.
"""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.hir.declarations.world import World
from mewc.mir.nodes import (
    AddressOf,
    Assign,
    BinaryOperation,
    Block,
    Branch,
    Call,
    Check,
    Constant,
    Declare,
    Dereference,
    Element,
    Expression,
    Field,
    Function,
    Jump,
    Local,
    Origin,
    Read,
    Statement,
    Switch,
    Terminator,
    Unreachable,
)
from mewc.mir.values import address_of, dereference, hint_for, is_invariant
from mewc.symbols.known import ZERO, KnownFunction
from mewc.symbols.operators import Binary
from mewc.symbols.types import BOOL, I32, Type

_UNFINISHED: Final = Unreachable(0)


def new_block(role: str) -> Block:
    return Block(-1, role, _UNFINISHED)


def integer(span: int, value: int) -> Expression:
    return Constant(I32, span, value)


def compare(span: int, operator: Binary, left: Expression, right: Expression) -> Expression:
    return BinaryOperation(BOOL, span, operator, left, right, Check.NONE)


def plus(span: int, left: Expression, amount: int) -> Expression:
    return BinaryOperation(I32, span, Binary.ADD, left, integer(span, amount), Check.NONE)


def std_call(
    world: World,
    span: int,
    entry: KnownFunction,
    arguments: list[Expression],
    types: tuple[Type, ...] = (),
    check: Check = Check.NONE,
) -> Call:
    function = world.known_function(entry)
    return Call(function.result.substitute(function.generics, types), span, function, types, arguments, check)


def zero(world: World, span: int, type: Type) -> Expression:
    return std_call(world, span, ZERO, [], (type,))


def assignment(span: int, local: Local, value: Expression) -> Statement:
    return Assign(span, Read(span, local), value)


def choice(number: Local, targets: list[Block]) -> Terminator:
    """Goes to the target whose position the local holds."""
    if len(targets) == 1:
        return Jump(NO_SPAN, targets[0])
    return Switch(NO_SPAN, Read(NO_SPAN, number), list(range(1, len(targets))), targets[1:], targets[0], Check.NONE)


@final
class Builder:
    """A block that nothing reachable has led to by the time it is entered is left out, with all that is put in it."""

    def __init__(self, function: Function, entry: Block, handler: Block | None = None) -> None:
        self.function = function
        self.pending: list[Expression] = []
        self.spilled = 0  # How many of `pending` are known to be invariant.
        self.block = entry
        self.handler = handler  # Of the blocks that are entered from now on.
        self.origin: Origin | None = None  # Of what is written from now on.
        self.declarations: dict[Local, Declare] = {}  # Of locals that are known to be set once.
        self._nowhere = new_block("")
        function.blocks = []
        entry.is_reached = True
        self.enter(entry)

    def enter(self, block: Block) -> None:
        self.block = block
        if block.is_reached:
            block.index = len(self.function.blocks)
            self.function.blocks.append(block)
            block.handler = self.handler
            if self.handler is not None:
                self.handler.is_reached = True

    def emit(self, statement: Statement) -> None:
        if self.spilled < len(self.pending):
            self.spill()
        statement.origin = self.origin
        self.block.statements.append(statement)

    def end(self, terminator: Terminator) -> None:
        """Ends the block. What follows is unreachable until another is entered."""
        if self.spilled < len(self.pending):
            self.spill()
        block = self.block
        terminator.origin = self.origin
        block.terminator = terminator
        self.block = self._nowhere
        if not block.is_reached:
            return
        if isinstance(terminator, Jump):
            terminator.target.is_reached = True
        elif isinstance(terminator, Branch):
            terminator.then.is_reached = True
            terminator.otherwise.is_reached = True
        elif isinstance(terminator, Switch):
            for target in terminator.successors():
                target.is_reached = True

    def jump(self, span: int, target: Block) -> None:
        if self.block.is_reached:
            self.end(Jump(span, target))

    def continue_in(self, span: int, block: Block) -> None:
        self.jump(span, block)
        self.enter(block)

    def continue_if(self, condition: Expression, role: str, otherwise: Block) -> None:
        then = new_block(role)
        self.end(Branch(condition.span, condition, then, otherwise))
        self.enter(then)

    def local(self, name: str, type: Type, span: int, hint: str = "") -> Local:
        return self.function.add_local(name, type, span, hint)

    def declare(self, span: int, local: Local, value: Expression) -> None:
        """Gives a local its value, which for an immutable one must be the only place that does."""
        self.emit(self._declaration(span, local, value))

    def _declaration(self, span: int, local: Local, value: Expression) -> Declare:
        statement = self.declarations[local] = Declare(span, local, value)
        return statement

    def temporary(self, value: Expression) -> Local:
        local = self.local("", value.type, value.span, hint_for(value))
        self.declare(value.span, local, value)
        return local

    def variable(self, value: Expression, hint: str = "") -> Local:
        """A temporary that will be assigned again."""
        local = self.function.add_variable(value.type, value.span, hint or hint_for(value))
        self.declare(value.span, local, value)
        return local

    def assign(self, span: int, local: Local, value: Expression) -> None:
        self.emit(Assign(span, Read(span, local), value))

    def add_to(self, span: int, local: Local, amount: int) -> None:
        self.assign(span, local, plus(span, Read(span, local), amount))

    def evaluate_once(self, value: Expression) -> Expression:
        """Runs the value now, and gives an expression that can be repeated for it later."""
        return value if is_invariant(value) else Read(value.span, self.temporary(value))

    def spill(self) -> None:
        pending = self.pending
        for index in range(self.spilled, len(pending)):
            value = pending[index]
            if not is_invariant(value):
                local = self.local("", value.type, value.span, hint_for(value))
                self.block.statements.append(self._declaration(value.span, local, value))
                pending[index] = Read(value.span, local)
        self.spilled = len(pending)

    def pop(self) -> Expression:
        value = self.pending.pop()
        if self.spilled > len(self.pending):
            self.spilled -= 1
        return value

    def pop_from(self, start: int) -> list[Expression]:
        values = self.pending[start:]
        for _ in range(len(values)):
            self.pop()
        return values

    def push_place(self, place: Expression) -> None:
        """Lets the operands of an assignment's target wait while its value is built."""
        if isinstance(place, Field):
            receiver = place.receiver
            self.pending.append(address_of(receiver) if receiver.type.is_struct else receiver)
        elif isinstance(place, Element):
            self.pending.append(place.array)
            self.pending.append(place.index)
        elif isinstance(place, Dereference):
            self.pending.append(place.address)

    def pop_place(self, place: Expression) -> None:
        if isinstance(place, Field):
            type = place.receiver.type
            place.receiver = dereference(type, place.span, self.pop()) if type.is_struct else self.pop()
        elif isinstance(place, Element):
            place.index = self.pop()
            place.array = self.pop()
        elif isinstance(place, Dereference):
            place.address = self.pop()

    def make_repeatable(self, place: Expression) -> None:
        """Reduces a place's operands to locals and constants, so that `x += y` can both read and write it."""
        start = len(self.pending)
        self.push_place(place)
        for index in range(start, len(self.pending)):
            operand = self.pending[index]
            if not (isinstance(operand, (Read, Constant)) or isinstance(operand, AddressOf) and is_invariant(operand)):
                self.spill()
        self.pop_place(place)
