"""Expressions as instructions that leave their slots on the stack."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import Expression, Operator
from mewc.closed.values import is_float
from mewc.wasm import codes, scalars
from mewc.wasm.context import Context
from mewc.wasm.module import Function, Global
from mewc.wasm.places import Cell, Kind, Place, in_variables
from mewc.wasm.slots import IDENTITY, Slot

_INSTRUCTIONS: Final = {
    "math_abs": "f64.abs",
    "math_floor": "f64.floor",
    "math_ceil": "f64.ceil",
    "math_round": "f64.nearest",
    "math_sqrt": "f64.sqrt",
}
# To the other routines, an `any` is an object of the runtime's own, which needs no number.
_KEEP_VALUES: Final = frozenset(
    "ambient set_ambient text_note text_keep_note thread_queue set_thread_queue process_value".split()
)
_ONLY_CALL: Final = ("contain", "catch_failure")  # A failure always ends the program.
# The parts that are added to a buffer with no text in between.
_APPENDERS: Final = {"char": "buffer_append_char", "i32": "append_i32", "i64": "append_i64", "u64": "append_u64"}
_NO_C: Final = "A WebAssembly program cannot call C"
_LAST_ON_SCALARS: Final = Operator.FLOAT_BITS.value


@final
class Expressions:
    def __init__(self, context: Context, function: Function) -> None:
        self.context = context
        self.slots = context.slots
        self.function = function
        self.code = function.code
        self.variables: dict[Expression, Place] = {}
        self.addresses: dict[Expression, Place] = {}  # Where each variable leads in the statement being printed.
        self._idle: dict[str, list[str]] = {}
        self._busy: list[tuple[str, str]] = []

    def temporary(self, type: str) -> str:
        """It lasts until `release`."""
        idle = self._idle.get(type)
        name = idle.pop() if idle else self.function.new_local(type)
        self._busy.append((name, type))
        return name

    def release(self) -> None:
        while self._busy:
            name, type = self._busy.pop()
            self._idle.setdefault(type, []).append(name)

    def atoms(self, node: Expression) -> list[str]:
        """Evaluates it, and gives for each slot one instruction that pushes it, until a variable is next stored."""
        if isinstance(node, closed.Constant):
            return self._constant(node)
        if isinstance(node, closed.New) and node.layout.shape is Shape.STRUCT:
            return [atom for operand in node.operands for atom in self.atoms(operand)] + self._construction(node)
        if isinstance(closed.whole_of(node), closed.Variable):
            return [cell.read for cell in self.place(node).cells]
        return [cell.read for cell in self._spilled(node).cells]

    def _spilled(self, node: Expression) -> Place:
        self.push(node)
        slots = self.slots.of(node.layout)
        place = in_variables(slots, [self.temporary(slot.type) for slot in slots])
        place.pop(self.code)
        return place

    def _constant(self, node: closed.Constant) -> list[str]:
        slots, value = self.slots.of(node.layout), node.value
        if value is None:
            return [slot.zero for slot in slots]
        if isinstance(value, str):
            return ["global.get " + self.context.module.text(value)]
        return [scalars.constant(slots[0], value)]

    def place(self, node: Expression) -> Place:
        """What is no place is put in one."""
        slots = self.slots
        if isinstance(node, closed.Variable):
            place = self.variables.get(node)
            if place is None:
                place = self.variables[node] = self.declare(node.name, node.layout, self.function.locals)
            return place
        if isinstance(node, closed.Dereference):
            return self.pointee(node.address)
        if isinstance(node, closed.Element):
            holders = self.atoms(node.array) + self.atoms(node.index)
            array = node.array.layout
            return Place(Kind.ELEMENT, self.columns(array), holders, slots.types([array]) + ["i32"])
        if not isinstance(node, closed.Member):
            return self._spilled(node)
        holder = node.holder.layout
        if holder.shape is Shape.STRUCT:
            return self.place(node.holder).part(slots.start(holder, node.field), len(slots.of(node.layout)))
        return Place(Kind.FIELD, self._fields(node), self.atoms(node.holder), slots.types([holder]))

    def declare(self, name: str, layout: Layout, among: list[tuple[str, str]]) -> Place:
        slots = self.slots.of(layout)
        among.extend([(f"${name}{slot.path}", slot.type) for slot in slots])
        return in_variables(slots, [f"${name}{slot.path}" for slot in slots])

    def _fields(self, node: closed.Member) -> list[Cell]:
        type = self.slots.heap_type(node.holder.layout)
        return [
            Cell(slot, f"struct.{slot.get} {type} {member.name}", f"struct.set {type} {member.name}", "", member)
            for slot, member in zip(self.slots.of(node.layout), self.slots.members(node.field), strict=True)
        ]

    def columns(self, array: Layout) -> list[Cell]:
        cells: list[Cell] = []
        for slot in self.slots.of(array.parts[0]):
            is_plain, column = self.slots.is_plain(array.parts[0]), self.slots.column(slot)
            opening = "" if is_plain else f"struct.get {self.slots.heap_type(array)} $items{slot.path}"
            cells.append(Cell(slot, f"array.{slot.get} {column}", f"array.set {column}", opening))
        return cells

    def pointee(self, address: Expression) -> Place:
        return self.place(address.place) if isinstance(address, closed.AddressOf) else self.addresses[address]

    def push(self, node: Expression) -> None:
        code, context = self.code, self.context
        if isinstance(node, closed.Constant):
            code.extend(self._constant(node))
        elif isinstance(node, closed.Operation):
            self._operation(node)
        elif isinstance(node, closed.Member) and node.layout.size <= 8 and _is_field(node):
            self.push(node.holder)
            code.append(self._fields(node)[0].read)
        elif isinstance(node, closed.Call):
            self._call(node)
        elif isinstance(node, closed.RoutineCall):
            self._routine(node)
        elif isinstance(node, closed.New):
            self._push_all(node.operands)
            code.extend(self._construction(node))
        elif isinstance(node, closed.Shared):
            code.append("global.get " + self._shared(node))
        elif isinstance(node, closed.FunctionValue):
            code.append(f"i32.const {context.table_index(node.function)}")
            self.push(node.captures)
        elif isinstance(node, (closed.Variable, closed.Member, closed.Element, closed.Dereference)):
            self.place(node).read(code)
        else:
            self._refuse(_NO_C)

    def _refuse(self, title: str) -> None:
        self.context.refuse(codes.NOT_IN_WEBASSEMBLY, title, "Use --target dotnet or --target native.")

    def _push_all(self, nodes: list[Expression]) -> None:
        for node in nodes:
            self.push(node)

    def push_first(self, node: Expression) -> Slot:
        """Only the slot that tells whether it is null."""
        slots = self.slots.of(node.layout)
        if len(slots) == 1:
            self.push(node)
        else:
            self.place(node).part(0, 1).read(self.code)
        return slots[0]

    def is_null(self, node: Expression) -> None:
        slot = self.push_first(node)
        self.code.append("i32.eqz" if slot.is_number else "ref.is_null")

    def length(self, array: Expression) -> None:
        self.push(array)
        if opening := self.columns(array.layout)[0].opening:
            self.code.append(opening)
        self.code.append("array.len")

    def _construction(self, node: closed.New) -> list[str]:
        """What follows the values of its fields."""
        if node.layout.shape is Shape.STRUCT:
            return [] if node.operands else ["i32.const 0"]
        new = "struct.new " + self.slots.heap_type(node.layout)
        return ["i32.const 0", new] if self.slots.has_identity(node.layout) else [new]

    def _shared(self, node: closed.Shared) -> str:
        name = self.context.shared.get(node)
        if name is None:
            name = self.context.shared[node] = "$shared." + node.layout.name
            code = [atom for operand in node.value.operands for atom in self.atoms(operand)]
            type = f"(ref {self.slots.heap_type(node.layout)})"
            self.context.module.globals.append(Global(name, type, False, code + self._construction(node.value)))
        return name

    def _call(self, node: closed.Call) -> None:
        """Addresses go last, since another argument may change the variable that one leads to."""
        self._push_all([each for each in node.operands if each.layout.shape is not Shape.ADDRESS])
        places = [self.pointee(each) for each in node.operands if each.layout.shape is Shape.ADDRESS]
        lent = [place for place in places if place.kind is Kind.LOCAL]
        for place in places:
            self.code.extend([cell.read for cell in place.cells] if place in lent else place.holders)
        instruction = "return_call " if node.function in self.context.tail_called else "call "
        self.code.append(instruction + self.context.function(node.function, places))
        if lent and self.context.writers.includes(node.function):
            for place in lent[::-1]:
                place.pop(self.code)

    def _routine(self, node: closed.RoutineCall) -> None:
        name, runtime = node.name, self.context.runtime
        parameters: list[str] = []
        if name in _ONLY_CALL:
            self.push(closed.Operation(node.operands[0].layout.parts[-1], Operator.INVOKE, node.operands))
            self.push(closed.Constant(node.layout, None))
            return
        for operand in node.operands:
            if operand.layout.shape is Shape.ERASED and name not in _KEEP_VALUES:
                parameters.append(self.push_first(operand).type)
            else:
                self.push(operand)
                parameters += self.slots.types([operand.layout])
        results = self.slots.types([node.layout])
        if name in _INSTRUCTIONS:
            self.code.append(_INSTRUCTIONS[name])
        elif not runtime.has(name):
            lacking = f"This needs `{name}`, which a WebAssembly host does not have"
            self._refuse(_NO_C if name.startswith("c_") else lacking)
        elif node.layout.shape is Shape.ERASED and name not in _KEEP_VALUES:
            self.code.extend(["call " + runtime.routine(name, parameters, results[:1]), "i32.const 0"])
        else:
            self.code.append("call " + runtime.routine(name, parameters, results))

    def _operation(self, node: closed.Operation) -> None:
        operator, operands, code, slots = node.operator, node.operands, self.code, self.slots
        first = operands[0]
        if operator.value <= _LAST_ON_SCALARS:
            self._push_all(operands)
            slot = slots.of(first.layout)[0]
            if operator is Operator.CONVERT:
                code.extend(scalars.conversion(slot, slots.of(node.layout)[0]))
            elif operator is Operator.REMAINDER and is_float(node.layout):
                code.append(self.context.call("remainder_" + slot.type))
            else:
                code.extend(scalars.arithmetic(operator, slot))
        elif operator is Operator.IS_NULL:
            self.is_null(first)
        elif operator is Operator.LENGTH:
            self.length(first)
        elif operator is Operator.RETYPE or operator is Operator.UNERASE:
            self._retype(first, node.layout)
        elif operator is Operator.TYPE_NUMBER:
            self.place(first).part(1, 1).read(code)
        elif operator is Operator.ERASE and isinstance(first, closed.New):
            self._push_all(operands)
        elif operator is Operator.ERASE:
            object = self.atoms(first)[0]
            code.extend([object, "i32.const 0", *self.atoms(operands[1]), object, "ref.is_null", "select"])
        elif operator is Operator.IDENTICAL:
            self._identical(first, operands[1])
        elif operator is Operator.IDENTITY:
            self._identity(first)
        elif operator is Operator.INVOKE:
            index, captures = self.atoms(first)
            code.append(captures)
            self._push_all(operands[1:])
            types = ["anyref", *slots.types(first.layout.parts[:-1])]
            signature = self.context.module.signature(types, slots.types([node.layout]))
            code.extend([index, f"call_indirect (type {signature})"])
        elif operator is Operator.NEW_ARRAY:
            count = self.atoms(first)[0]
            for slot in slots.of(node.layout.parts[0]):
                code.extend([count, "array.new_default " + slots.column(slot)])
            if not slots.is_plain(node.layout.parts[0]):
                code.append("struct.new " + slots.heap_type(node.layout))
        elif operator is Operator.COPY_ELEMENTS:
            self._copy(first.layout, [self.atoms(operand)[0] for operand in operands])
        elif operator is Operator.CONCAT or operator is Operator.WRITE or operator is Operator.APPEND:
            self._join(operator, operands)
        else:
            self._refuse(_NO_C)

    def _retype(self, value: Expression, layout: Layout) -> None:
        if layout.shape is Shape.ERASED:
            self.push(value)
            return
        self.push_first(value)
        record = value.layout.record
        if layout is not self.context.program.root and (record is None or record.base is not layout):
            self.code.append("ref.cast " + self.slots.of(layout)[0].type)

    def _identical(self, left: Expression, right: Expression) -> None:
        slots = self.slots.of(left.layout)
        for slot, one, other in zip(slots, self.atoms(left), self.atoms(right), strict=True):
            cast = ["ref.cast (ref null eq)"] if slot.type == "anyref" else []
            self.code.extend([one, *cast, other, *cast, "i32.eq" if slot.is_number else "ref.eq"])
        self.code.extend(["i32.and"] * (len(slots) - 1))

    def _identity(self, value: Expression) -> None:
        """Objects move, so each is given a number when it is first asked for one."""
        atoms, code = self.atoms(value), self.code
        if self.slots.has_identity(value.layout):
            field = f"{self.slots.heap_type(value.layout)} {IDENTITY}"
            code.extend([atoms[0], "ref.is_null", "if (result i32)", "i32.const 0", "else"])
            code.extend([atoms[0], "struct.get " + field, "i32.eqz", "if"])
            code.extend([atoms[0], self.context.call("new_identity"), "struct.set " + field, "end"])
            code.extend([atoms[0], "struct.get " + field, "end"])
        else:
            code.extend([atoms[-1], self.context.call("identity")])
            if value.layout.shape is Shape.FUNCTION:
                code.extend([atoms[0], "i32.add"])
        code.append("i64.extend_i32_u")

    def _copy(self, array: Layout, atoms: list[str]) -> None:
        source, source_index, target, target_index, count = atoms
        self.code.extend([count, "if"])
        for cell in self.columns(array):
            opening, column = [cell.opening] if cell.opening else [], self.slots.column(cell.slot)
            self.code.extend([target, *opening, target_index, source, *opening, source_index, count])
            self.code.append(f"array.copy {column} {column}")
        self.code.append("end")

    def _join(self, operator: Operator, operands: list[Expression]) -> None:
        code, call = self.code, self.context.call
        atoms = [self.atoms(operand)[0] for operand in operands]  # A part may print, or add to the buffer.
        buffer = atoms[:1] if operator is Operator.APPEND else []
        for number in range(len(buffer), len(operands)):
            part, kind = operands[number], str(operands[number].layout.type)
            code.extend([*buffer, atoms[number]])
            if buffer and kind in _APPENDERS:
                code.append(call(_APPENDERS[kind]))
                continue
            if kind != "string" or not (buffer or (isinstance(part, closed.Constant) and part.value is not None)):
                code.append(call("text_of_" + kind))
            if operator is not Operator.CONCAT:
                code.append(call("buffer_append" if buffer else "write"))
            elif number > 0:
                code.append(call("concat"))


def _is_field(node: closed.Member) -> bool:
    """Of an object, and of one slot if it is small."""
    return node.holder.layout.shape is Shape.OBJECT and node.layout.shape is not Shape.STRUCT
