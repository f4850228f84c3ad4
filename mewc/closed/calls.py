"""Calls: direct, through interfaces and function values, to the runtime and to C."""

from __future__ import annotations

from typing import Final

import mewc.closed.dispatch as dispatch
import mewc.closed.nodes as closed
import mewc.lir.model as lir
from mewc.closed.foreign import call_c
from mewc.closed.layouts import NeedsDotnet, Shape
from mewc.closed.nodes import CALLS, PURE, Operator
from mewc.closed.stack import Body
from mewc.closed.values import dereferenced, retyped
from mewc.lir.model import Instruction, Op
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import STRING, VOID, Type

# Only .NET reuses the storage of buffers, so here it is of no matter that one lasts or is finished.
_ORDINARY: Final = {known.BUFFER_NEW_LASTING.name: known.BUFFER_NEW, known.BUFFER_FINISH.name: known.BUFFER_TEXT}
_ON_FINISHED: Final = {known.WRITE_FINISHED.name: known.WRITE, known.BUFFER_APPEND_FINISHED.name: known.BUFFER_APPEND}


def translate(body: Body, instruction: Instruction) -> bool:
    reach = body.reach
    if isinstance(instruction, lir.Call):
        _call(body, instruction, tuple([body.close(type) for type in instruction.types]))
    elif isinstance(instruction, lir.FunctionValue):
        function = reach.instance(instruction.function, tuple([body.close(type) for type in instruction.types]))
        root = reach.layouts.object
        captures = retyped(body.pop(), root) if instruction.op is Op.CLOSURE else closed.Constant(root, None)
        body.push(closed.FunctionValue(body.layout(instruction.type), function, captures))
    elif instruction.op is Op.INVOKE:
        parts = body.layout(instruction.type).parts
        if instruction.is_checked:
            body.check_null(len(parts) - 1)
        body.peek(len(parts) - 1)
        if reach.program.is_debug:
            body.set_location(None)
        body.push(reach.apply(parts[-1].type, Operator.INVOKE, *body.pop_many(len(parts))))
    else:
        return False
    return True


def _call(body: Body, call: lir.Call, types: tuple[Type, ...]) -> None:
    reach, symbol, count = body.reach, call.function, call.argument_count()
    result = body.close(call.type)
    if (plain := reach.source.instance(symbol, types)) is not None:
        symbol, types = plain, ()
        code = reach.source.method(plain).instructions
        if count == 0 and len(code) == 2 and isinstance(answer := code[0], lir.Constant):
            # A question about a type. With it goes the branch not taken, so that an address has one kind of place.
            body.push(reach.constant(result, answer.value))
            return
    if symbol.kind is FunctionKind.HOST:
        raise NeedsDotnet(symbol.full_name())
    if symbol.kind is FunctionKind.INTRINSIC:
        _intrinsic(body, symbol, count, result)
        return
    if symbol.foreign is not None:
        call_c(body, symbol.foreign, count, result)
        return
    if call.constraint is not None and body.layout(call.constraint).shape is not Shape.STRUCT:
        # Only the methods of a struct take the address of `self`.
        body.evaluate(CALLS)
        values = body.pop_many(count)
        for value in [dereferenced(values[0]), *values[1:]]:
            body.push(value)
    if call.is_checked or call.constraint is not None:
        body.check_null(count - 1)
    if call.op is Op.CALL:
        invoke(body, reach.instance(symbol, types), count)
        return
    receiver = body.stack[-count].layout if call.constraint is None else body.layout(call.constraint)
    if receiver.shape is Shape.ERASED:
        invoke(body, dispatch.method_dispatcher(reach, symbol, types), count)
    elif (function := dispatch.implementation(reach, receiver, symbol, types)) is not None:
        invoke(body, function, count)
    else:
        # A replacement for a supplied member, which this type lacks, as the code before the call has found out.
        body.pop_many(count)
        body.leave(closed.Unreachable([]))
        if result is not VOID:
            body.push(reach.constant(result, None))


def invoke(body: Body, function: closed.Function, count: int) -> None:
    """Calls it with the values on top of the stack."""
    symbol = function.symbol
    if body.reach.program.is_debug or symbol is None or not body.reach.is_users(symbol.span):
        body.set_location(function)
    arguments = body.pop_many(count)
    if function.role is closed.Role.DISPATCHER:
        arguments[0] = retyped(arguments[0], function.parameters[0].layout)
    body.push(closed.Call(function, arguments))


def _intrinsic(body: Body, symbol: FunctionSymbol, count: int, result: Type) -> None:
    reach, name = body.reach, symbol.name
    if name in known.NULL_CHECKED_INTRINSICS:
        body.check_null(0)
    elif name in _ORDINARY:
        name = _ORDINARY[name].name
    elif name in _ON_FINISHED:
        body.push(reach.routine(known.BUFFER_TEXT.name, STRING, [body.pop()], CALLS))
        name = _ON_FINISHED[name].name
    arguments = body.pop_many(count)
    if known.FAIL.matches(symbol):
        body.leave(closed.Fail(arguments[0], body.location()))
    elif known.COPY.matches(symbol):
        reach.layouts.of(arguments[0].layout.parts[0].type)
        body.push(reach.apply(VOID, Operator.COPY_ELEMENTS, *arguments))
    else:
        body.push(reach.routine(name, result, arguments, PURE if name in known.PURE_INTRINSICS else CALLS))
