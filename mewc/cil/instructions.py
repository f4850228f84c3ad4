"""Translates a method's LIR instructions to IL. Most have a twin there, whose own checks are the ones Mew asks for."""

from __future__ import annotations

import mewc.cil.arrays as arrays
import mewc.cil.bindings as bindings
import mewc.cil.calls as calls
import mewc.cil.debugging as debugging
import mewc.cil.dotnet as dotnet
import mewc.cil.ecma.opcodes as op
import mewc.cil.foreign as foreign
import mewc.cil.framework as framework
import mewc.cil.handlers as handlers
import mewc.cil.members as members
import mewc.cil.numbers as numbers
import mewc.cil.objects as objects
import mewc.cil.recursion as recursion
import mewc.cil.sharing as sharing
import mewc.cil.structs as structs
import mewc.cil.text as text
import mewc.cil.types as types
import mewc.lir.model as lir
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.lir.model import Call, Instruction, Method, Op
from mewc.symbols.model import FunctionKind


def translate(e: Emitter, method: Method) -> None:
    for local in method.locals:
        e.locals.append(types.encode(e, local.type))
    e.labels = [Label() for _ in method.labels]
    if method.regions:
        handlers.begin(e, method)
    body = method.instructions
    is_plain = not e.is_debug and e.trace is None
    stack_check = recursion.place_of_check(e, method)
    index = 0
    while index < len(body):
        instruction = body[index]
        index += 1
        if not is_plain:
            _mark_exactly(e, instruction)
        elif instruction.statement:
            debugging.mark(e, instruction.statement)
        if index - 1 == stack_check:
            recursion.check_stack(e)
        if _access(e, instruction) or _control(e, instruction):
            continue
        if numbers.is_comparison(instruction.op):
            jump = body[index]
            if isinstance(jump, lir.Jump) and jump.op is not Op.JUMP and not jump.statement:
                numbers.compare_and_jump(e, instruction, jump.op is Op.JUMP_IF_TRUE, e.labels[jump.label])
                index += 1
            else:
                numbers.compare(e, instruction)
        elif instruction.op is Op.NEW_OBJECT and structs.is_built_by_parts(e, instruction.type):
            if structs.build(e, instruction.type, body[index]):
                index += 1
        elif isinstance(instruction, lir.Conversion) and objects.test_unboxed(e, instruction, body[index]):
            index += 1
        elif instruction.op is Op.TEXT and text.append_text(e, instruction, body[index]):
            index += 1
        elif not (numbers.compute(e, instruction) or arrays.emit(e, instruction) or text.emit(e, instruction)):
            if not (method.regions and handlers.emit(e, method, instruction)):
                objects.emit(e, instruction)


def _mark_exactly(e: Emitter, instruction: Instruction) -> None:
    span = instruction.statement
    can_fail = instruction.is_checked or isinstance(instruction, lir.Call)
    if e.is_debug and not span and can_fail and debugging.is_on_new_line(e, instruction.span):
        span = instruction.span
        e.code.emit(op.NOP)  # While values wait on the stack, the JIT tells offsets apart only after a `nop`.
    if span:
        debugging.mark(e, span)
    if e.trace is not None:
        e.traced.append((e.code.here(), instruction))


def _access(e: Emitter, instruction: Instruction) -> bool:
    kind = instruction.op
    if isinstance(instruction, lir.SlotAccess):
        _access_slot(e, kind, instruction.slot)
    elif isinstance(instruction, lir.Constant):
        numbers.load_constant(e, instruction.type, instruction.value)
    elif isinstance(instruction, lir.FieldAccess):
        opcode = op.LDFLD if kind is Op.LOAD_FIELD else op.STFLD if kind is Op.STORE_FIELD else op.LDFLDA
        e.code.emit_token(opcode, members.field_token(e, instruction.type, instruction.field))
    elif isinstance(instruction, lir.Call):
        _call(e, instruction)
    elif kind is Op.DUPLICATE:
        e.code.emit(op.DUP)
    elif kind is Op.POP:
        e.code.emit(op.POP)
    else:
        return False
    return True


def _access_slot(e: Emitter, kind: Op, slot: int) -> None:
    code = e.code
    if kind is Op.LOAD_LOCAL:
        code.load_local(slot)
    elif kind is Op.LOAD_ARGUMENT:
        code.load_argument(slot + e.first_argument)
    elif kind is Op.STORE_LOCAL:
        code.store_local(slot)
    elif kind is Op.LOCAL_ADDRESS:
        code.address_local(slot)
    elif kind is Op.STORE_ARGUMENT:
        code.store_argument(slot + e.first_argument)
    else:
        code.address_argument(slot + e.first_argument)


def _control(e: Emitter, instruction: Instruction) -> bool:
    kind = instruction.op
    code = e.code
    if isinstance(instruction, lir.Label):
        code.place(e.labels[instruction.label])
    elif kind is Op.RETURN:
        code.leave_method(op.RET)
    elif isinstance(instruction, lir.Jump):
        opcode = op.BR if kind is Op.JUMP else op.BRFALSE if kind is Op.JUMP_IF_FALSE else op.BRTRUE
        code.branch(op.LEAVE if kind is Op.LEAVE else opcode, e.labels[instruction.label])
    elif isinstance(instruction, lir.Switch):
        code.switch([e.labels[label] for label in instruction.labels])
    elif isinstance(instruction, lir.Fail):
        framework.fail(e, instruction.reason)
    elif kind is Op.UNREACHABLE:
        code.emit(op.LDNULL)
        code.leave_method(op.THROW)
    else:
        return False
    return True


def _call(e: Emitter, call: Call) -> None:
    function = call.function
    kind = function.kind
    if kind is FunctionKind.HOST:
        may_print = sharing.may_print(function)
        if may_print:
            sharing.before_call(e, function)
        e.calls_dotnet = True
        dotnet.call(e, call, function)
        if may_print:
            sharing.after_call(e, function)
    elif kind is FunctionKind.FOREIGN:
        foreign.call_c(e, call, function)
    elif kind is FunctionKind.INTRINSIC and e.is_runtime:
        bindings.emit_call(e, call, function)
    elif kind is FunctionKind.VECTOR:
        from mewc.cil.vectors import call as call_on_vectors

        call_on_vectors(e, call)
    elif kind is FunctionKind.COPY:
        calls.call_copy(e, call, function)
    else:
        calls.call_token(e, call, function, members.method_token(e, function, call.types))
        if not e.is_debug:
            structs.receive(e, call.type)
