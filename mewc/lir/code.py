"""Writes the instructions of one method."""

from __future__ import annotations

from typing import final

import mewc.lir.model as lir
from mewc.lir.model import Instruction, Op
from mewc.symbols.model import CaseSymbol, FieldSymbol, FunctionSymbol
from mewc.symbols.origins import Origin
from mewc.symbols.types import I32, Type


@final
class Code:
    def __init__(self, symbol: FunctionSymbol) -> None:
        self.method = lir.Method(symbol)
        self.instructions = self.method.instructions
        self.statement = 0  # A statement's span, until its first instruction takes it.
        self.origin: Origin | None = None  # Of that statement.

    def emit(self, instruction: Instruction) -> Instruction:
        if self.statement:
            instruction.statement = self.statement
            self.statement = 0
            if self.origin is not None:
                self.method.origins[instruction] = self.origin
        self.instructions.append(instruction)
        return instruction

    def plain(self, op: Op, span: int, type: Type) -> Instruction:
        return self.emit(Instruction(op, span, type))

    def constant(self, span: int, type: Type, value: object) -> None:
        """None gives the type's zero."""
        if isinstance(value, (int, float, str)):
            self.emit(lir.Constant(span, type, value))
        else:
            self.plain(Op.ZERO, span, type)

    def integer(self, span: int, value: int) -> None:
        self.emit(lir.Constant(span, I32, value))

    def new_argument(self, name: str, type: Type) -> int:
        self.method.arguments.append(lir.Slot(name, type, 0))
        return len(self.method.arguments) - 1

    def new_local(self, name: str, type: Type, scope: int, hint: str = "") -> int:
        self.method.locals.append(lir.Slot(name, type, scope, hint))
        return len(self.method.locals) - 1

    def new_temporary(self, hint: str, type: Type) -> int:
        return self.new_local("", type, 0, hint)

    def argument(self, op: Op, span: int, number: int) -> None:
        self.emit(lir.SlotAccess(op, span, self.method.arguments[number].type, number))

    def load_argument(self, span: int, number: int) -> None:
        self.argument(Op.LOAD_ARGUMENT, span, number)

    def load_local(self, span: int, number: int) -> None:
        self.emit(lir.SlotAccess(Op.LOAD_LOCAL, span, self.method.locals[number].type, number))

    def store_local(self, span: int, number: int) -> None:
        self.emit(lir.SlotAccess(Op.STORE_LOCAL, span, self.method.locals[number].type, number))

    def local_address(self, span: int, number: int) -> None:
        self.emit(lir.SlotAccess(Op.LOCAL_ADDRESS, span, self.method.locals[number].type, number))

    def field(self, op: Op, span: int, owner: Type, field: FieldSymbol) -> Instruction:
        return self.emit(lir.FieldAccess(op, span, owner, field))

    def load_field(self, span: int, owner: Type, field: FieldSymbol) -> Instruction:
        return self.field(Op.LOAD_FIELD, span, owner, field)

    def new_object(self, span: int, type: Type, field_count: int, case: CaseSymbol | None = None) -> None:
        self.emit(lir.NewObject(span, type, field_count, case))

    def convert(self, op: Op, span: int, source: Type, target: Type) -> Instruction:
        return self.emit(lir.Conversion(op, span, source, target))

    def join(self, op: Op, span: int, parts: list[Type]) -> None:
        self.emit(lir.Join(op, span, tuple(parts)))

    def call(self, op: Op, span: int, function: FunctionSymbol, types: tuple[Type, ...], result: Type) -> lir.Call:
        call = lir.Call(op, span, result, function, types)
        self.emit(call)
        return call

    def new_label(self, role: str) -> int:
        self.method.labels.append(role)
        return len(self.method.labels) - 1

    def place(self, label: int) -> None:
        self.instructions.append(lir.Label(label))

    def jump(self, span: int, label: int) -> None:
        self.emit(lir.Jump(Op.JUMP, span, label))

    def jump_if(self, span: int, wanted: bool, label: int) -> None:
        self.emit(lir.Jump(Op.JUMP_IF_TRUE if wanted else Op.JUMP_IF_FALSE, span, label))

    def switch(self, span: int, labels: list[int]) -> None:
        self.emit(lir.Switch(span, labels))

    def fail(self, span: int, reason: str) -> None:
        self.emit(lir.Fail(span, reason))

    def leave(self, span: int, type: Type) -> None:
        self.plain(Op.RETURN, span, type)
