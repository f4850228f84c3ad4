"""Closes one instance of a function, instruction by instruction."""

from __future__ import annotations

from typing import final

import mewc.closed.calls as calls
import mewc.closed.erasure as erasure
import mewc.closed.nodes as closed
import mewc.closed.operations as operations
import mewc.lir.model as lir
from mewc.closed.gathering import gather
from mewc.closed.names import identifier
from mewc.closed.nodes import CALLS, READS_MEMORY, READS_VARIABLES, Constant, Expression, Failure, Operator
from mewc.closed.reach import Instance, Reach
from mewc.closed.splitting import Splitter, is_huge
from mewc.closed.stack import Body
from mewc.closed.structure import BasicBlock, structure
from mewc.closed.unchecked import add_unchecked_loops
from mewc.closed.values import dereferenced, retyped
from mewc.diagnostics.model import InternalError
from mewc.diagnostics.source import NO_SPAN
from mewc.lir.model import Instruction, Op
from mewc.lir.slots import share_slots
from mewc.symbols.model import FunctionKind
from mewc.symbols.types import I32, STRING, VOID


def close_function(reach: Reach, instance: Instance, splits: bool, saves_stack: bool) -> int:
    """Gives about how many bytes of stack it takes."""
    symbol = instance.symbol
    reach.span = symbol.span if reach.is_users(symbol.span) else instance.origin
    method = reach.source.method(symbol)
    if saves_stack:
        share_slots(method, False)
    body = Body(reach, instance)
    # Unoptimised C has a slot for every intermediate struct. Of the parts' slots, only one part's are in use.
    is_split = splits and (is_huge(reach, method) or (saves_stack and reach.program.is_debug))
    splitter = Splitter(body) if is_split else None
    _Translator(body, method).run()
    gather(body.blocks)
    if splitter is None:
        body.function.body = structure(body.function, body.blocks[0], reach.layouts.of(I32))
        if not reach.program.is_debug:
            add_unchecked_loops(reach, body.function.body)
    else:
        splitter.split()
    variables = sum([variable.layout.size for variable in body.function.locals])
    return variables + (2 * body.intermediate_size if reach.program.is_debug else 0)


@final
class _Translator:
    def __init__(self, body: Body, method: lir.Method) -> None:
        self.body = body
        self.method = method
        self.labelled = [BasicBlock(identifier(role), 0) for role in method.labels]
        self.places: dict[lir.Slot, Expression] = {}
        self.addressed: set[lir.Slot] = set()
        for access in method.instructions:
            if isinstance(access, lir.SlotAccess) and access.op in (Op.LOCAL_ADDRESS, Op.ARGUMENT_ADDRESS):
                self.addressed.add(method.slots_of(access)[access.slot])

    def run(self) -> None:
        body, reach = self.body, self.body.reach
        body.span = self.method.symbol.span
        self._receive()
        for instruction in self.method.instructions:
            for span in (instruction.statement, instruction.span):
                if reach.is_users(span):
                    reach.span = body.users_span = span
            if reach.program.is_debug:
                body.span = instruction.statement or body.span
            else:
                body.span = body.users_span or instruction.span
            self._translate(instruction)
            if not body.stack:
                body.release_temporaries()
        body.function.is_users = body.users_span != NO_SPAN
        if body.function.is_users and reach.program.is_debug:
            body.function.frame_name = self.method.symbol.full_name()

    def _receive(self) -> None:
        """Every lambda takes the root object first, so that all of one type are called alike."""
        body, symbol = self.body, self.method.symbol
        slots = list(self.method.arguments)
        if symbol.kind is FunctionKind.LAMBDA:
            captures = closed.Variable(body.names.claim("captures"), body.reach.layouts.object, READS_VARIABLES)
            body.function.parameters.append(captures)
            if symbol.receiver is not None:
                closure = self._place(slots.pop(0))
                body.add(closed.Store(closure, retyped(captures, closure.layout)))
        for slot in slots:
            name = body.names.claim(identifier(slot.name) or "parameter")
            parameter = closed.Variable(name, body.layout(slot.type), self._effect(slot))
            parameter.is_declared = True
            body.function.parameters.append(parameter)
            if body.frame is None:
                self.places[slot] = parameter
            else:
                body.add(closed.Store(self._place(slot), parameter))
        if body.frame is not None:
            self._jump_to(BasicBlock("start", 0))

    def _effect(self, slot: lir.Slot) -> int:
        return READS_MEMORY if slot in self.addressed else READS_VARIABLES

    def _place(self, slot: lir.Slot) -> Expression:
        place = self.places.get(slot)
        if place is None:
            name = identifier(slot.name or slot.hint) or f"v{len(self.places)}"
            place = self.places[slot] = self.body.variable(name, self.body.layout(slot.type), self._effect(slot))
            if isinstance(place, closed.Variable):
                place.is_declared = slot.name != ""
        return place

    def _translate(self, instruction: Instruction) -> None:
        body, op = self.body, instruction.op
        if isinstance(instruction, lir.SlotAccess):
            place = self._place(self.method.slots_of(instruction)[instruction.slot])
            if op is Op.STORE_LOCAL or op is Op.STORE_ARGUMENT:
                value = body.pop()
                body.evaluate(READS_VARIABLES)
                body.add(closed.Store(place, value))
            else:
                _use(body, place, op is Op.LOCAL_ADDRESS or op is Op.ARGUMENT_ADDRESS, [])
        elif isinstance(instruction, lir.Constant):
            body.push(Constant(body.layout(instruction.type), instruction.value))
        elif op is Op.ZERO:
            body.push(Constant(body.layout(instruction.type), None))
        elif op is Op.DUPLICATE:
            body.push(body.peek(0))
        elif op is Op.POP:
            value = body.pop()
            if value.effect == CALLS:
                body.add(closed.Evaluate(value))
        elif not (
            self._control(instruction)
            or _access(body, instruction)
            or calls.translate(body, instruction)
            or operations.translate(body, instruction)
            or erasure.translate(body, instruction)
        ):
            raise InternalError(f"{op.name} has no closed form")

    def _control(self, instruction: Instruction) -> bool:
        body, op = self.body, instruction.op
        if isinstance(instruction, lir.Label):
            self._jump_to(self.labelled[instruction.label])
        elif isinstance(instruction, (lir.Jump, lir.Switch)):
            block, following = body.blocks[-1], BasicBlock("next", 0)
            block.span = body.span
            if isinstance(instruction, lir.Switch):
                arms: dict[BasicBlock, list[Constant]] = {}
                for key, label in enumerate(instruction.labels):
                    arms.setdefault(self.labelled[label], []).append(body.reach.constant(I32, key))
                block.test, block.keys, block.targets = body.pop(), list(arms.values()), [*arms, following]
            elif op is Op.JUMP or op is Op.LEAVE:
                block.targets = [self.labelled[instruction.label]]
            else:
                test, target = body.pop(), self.labelled[instruction.label]
                block.targets = [target, following] if op is Op.JUMP_IF_TRUE else [following, target]
                if isinstance(test, Constant):
                    del block.targets[1 if test.value else 0]
                else:
                    block.test = test
            body.enter(following)
        elif op is Op.RETURN:
            body.leave(closed.Return(body.pop_many(0 if body.close(instruction.type) is VOID else 1)))
        elif isinstance(instruction, lir.Fail):
            body.leave(closed.Fail(body.reach.constant(STRING, instruction.reason), body.location()))
        elif op is Op.UNREACHABLE or op is Op.RESUME:  # The explorer closes .NET code, whose cleanups nothing reaches.
            body.leave(closed.Unreachable([]))
        else:
            return False
        return True

    def _jump_to(self, block: BasicBlock) -> None:
        self.body.blocks[-1].targets, self.body.blocks[-1].span = [block], self.body.span
        self.body.enter(block)


def _use(body: Body, place: Expression, wants_address: bool, stored: list[Expression]) -> None:
    if stored:
        body.write_memory(closed.Store(place, stored[0]))
    else:
        body.push(closed.AddressOf(body.layout(place.layout.type.reference()), place) if wants_address else place)


def _access(body: Body, instruction: Instruction) -> bool:
    op, layouts = instruction.op, body.reach.layouts
    stores = 1 if op is Op.STORE_FIELD or op is Op.STORE_ELEMENT or op is Op.STORE_INDIRECT else 0
    if isinstance(instruction, lir.FieldAccess):
        if instruction.is_checked:
            body.check_null(stores)
        stored, holder = body.pop_many(stores), body.pop()
        owner = body.close(instruction.type)
        holder = holder if holder.layout.type is owner else dereferenced(holder)
        _use(body, closed.Member(holder, layouts.field(owner, instruction.field)), op is Op.FIELD_ADDRESS, stored)
    elif op is Op.LOAD_ELEMENT or op is Op.STORE_ELEMENT or op is Op.ELEMENT_ADDRESS:
        body.layout(instruction.type)
        if instruction.is_checked:
            body.check(Failure.INDEX, body.checked(stores + 1), body.checked(stores))
        stored, index = body.pop_many(stores), body.pop()
        _use(body, closed.Element(body.pop(), index), op is Op.ELEMENT_ADDRESS, stored)
    elif op is Op.LOAD_INDIRECT or op is Op.STORE_INDIRECT:
        body.layout(instruction.type)
        stored = body.pop_many(stores)
        _use(body, dereferenced(body.pop()), False, stored)
    elif isinstance(instruction, lir.NewObject) or op is Op.SHARED:
        layout = layouts.inside(body.close(instruction.type))
        record = layout.inside()
        new = (
            body.reach.shared(layout.type) if op is Op.SHARED else closed.New(layout, body.pop_many(len(record.fields)))
        )
        body.push(retyped(new, record.base or layout))  # A case is only ever wanted as its union.
    elif op is Op.LENGTH:
        if instruction.is_checked:
            body.check_null(0)
        body.push(body.reach.apply(I32, Operator.LENGTH, body.pop()))
    elif op is Op.NEW_ARRAY:
        if instruction.is_checked:
            body.check(Failure.SIZE, body.reach.test(Operator.LESS, body.checked(0), body.reach.constant(I32, 0)))
        body.peek(0)
        body.push(body.reach.apply(body.layout(instruction.type).type.array(), Operator.NEW_ARRAY, body.pop()))
    elif isinstance(instruction, lir.ConstantArray):
        element, count = body.layout(instruction.type), body.reach.constant(I32, len(instruction.values))
        body.push(body.reach.apply(element.type.array(), Operator.NEW_ARRAY, count))
        body.add(closed.Fill(body.peek(0), 0, [Constant(element, value) for value in instruction.values]))
    else:
        return False
    return True
