"""Arithmetic, comparisons, conversions between numbers, and text."""

from __future__ import annotations

from typing import Final

import mewc.closed.derived as derived
import mewc.closed.nodes as closed
import mewc.lir.model as lir
from mewc.closed.calls import invoke
from mewc.closed.layouts import Layout
from mewc.closed.nodes import CALLS, MAX_PARTS, PURE, READS_MEMORY, Constant, Expression, Failure, Operation, Operator
from mewc.closed.reach import Reach
from mewc.closed.stack import Body
from mewc.closed.values import converted, is_float, negated
from mewc.lir.model import Instruction, Op
from mewc.symbols import known
from mewc.symbols.types import CHAR, I32, I64, STRING, U64, VOID, Primitive

_ARITHMETIC: Final = {
    op: Operator[op.name]
    for op in [
        *(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER),
        *(Op.AND, Op.OR, Op.XOR, Op.SHIFT_LEFT, Op.SHIFT_RIGHT),
    ]
}
_COMPARISONS: Final = {
    op: Operator[op.name] for op in [Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL]
}


def translate(body: Body, instruction: Instruction) -> bool:
    op, reach = instruction.op, body.reach
    if op in _ARITHMETIC:
        if instruction.is_checked:
            _check_division(body)
        operands = body.pop_many(2)
        body.push(Operation(operands[0].layout, _ARITHMETIC[op], operands))
    elif op in _COMPARISONS:
        body.push(_compare(reach, _COMPARISONS[op], body.pop_many(2)))
    elif op is Op.CONVERT:
        body.push(_convert(reach, body.pop(), body.layout(instruction.type)))
    elif op is Op.NOT:
        body.push(negated(body.pop()))
    elif op is Op.NEGATE or op is Op.COMPLEMENT:
        body.push(Operation(body.layout(instruction.type), Operator[op.name], [body.pop()]))
    elif isinstance(instruction, lir.Join):
        _join(body, op, len(instruction.parts))
    elif op is Op.TEXT:
        invoke(body, derived.text_function(reach, body.layout(instruction.type)), 1)
    elif op is Op.CHARS_TO_STRING:
        body.check_null(0)
        body.push(reach.routine("chars_to_string", STRING, [body.pop()], READS_MEMORY))
    elif op is Op.SAME:
        value, other = body.pop_many(2)
        body.push(derived.same(reach, value, other))
    elif op is Op.HASH:
        body.push(derived.hash_of(reach, body.pop()))
    else:
        return False
    return True


def _check_division(body: Body) -> None:
    divisor = body.stack[-1]
    type = divisor.layout.type
    is_safe = isinstance(divisor, Constant) and isinstance(divisor.value, int) and divisor.value > 0
    if isinstance(type, Primitive) and type.is_integer and not is_safe:
        body.check(Failure.DIVISOR, _equals(body, 0, 0))
        if type.is_signed:
            overflows = body.reach.test(Operator.AND, _equals(body, 0, -1), _equals(body, 1, type.minimum))
            body.check(Failure.OVERFLOW, overflows)


def _equals(body: Body, depth: int, number: int) -> Expression:
    value = body.checked(depth)
    return body.reach.test(Operator.EQUAL, value, Constant(value.layout, number))


def _compare(reach: Reach, operator: Operator, operands: list[Expression]) -> Expression:
    if operands[0].layout.type is not STRING:
        return reach.test(operator, *operands)
    if operator is Operator.EQUAL or operator is Operator.NOT_EQUAL:
        equal = derived.same(reach, operands[0], operands[1])
        return equal if operator is Operator.EQUAL else negated(equal)
    return reach.test(operator, reach.routine(known.TEXT_COMPARE.name, I32, operands, PURE), reach.constant(I32, 0))


def _convert(reach: Reach, value: Expression, target: Layout) -> Expression:
    if target.type is not CHAR or value.layout is target:
        return converted(value, target)
    whole = converted(value, reach.layouts.of(I64)) if is_float(value.layout) else value
    number = converted(whole, reach.layouts.of(U64))
    return closed.Call(derived.made(reach, "To_char", [number.layout], CHAR, PURE, _write_to_char), [number])


def _write_to_char(reach: Reach, function: closed.Function) -> None:
    number, replacement = function.parameters[0], reach.constant(CHAR, 0xFFFD)
    past_surrogates = reach.apply(U64, Operator.SUBTRACT, number, reach.constant(U64, 0xD800))
    function.body = [
        derived.return_if(reach.test(Operator.GREATER, number, reach.constant(U64, CHAR.maximum)), replacement),
        derived.return_if(reach.test(Operator.LESS, past_surrogates, reach.constant(U64, 0x800)), replacement),
        closed.Return([converted(number, function.result)]),
    ]


def _join(body: Body, op: Op, count: int) -> None:
    """Many parts are taken in batches, and the commonest few have routines of their own."""
    reach = body.reach
    if count > MAX_PARTS:
        body.evaluate(READS_MEMORY)  # No part may see what an earlier batch has done.
        if op is Op.APPEND:
            body.peek(count)
    parts = [derived.as_part(reach, part) for part in body.pop_many(count)]
    buffer = body.pop_many(1 if op is Op.APPEND else 0)
    types = [part.layout.type for part in parts]
    if op is Op.CONCAT and types == [STRING, STRING]:
        body.push(reach.routine("join", STRING, parts, PURE))
    elif op is Op.CONCAT:
        body.push(reach.apply(STRING, Operator.CONCAT, *parts[:MAX_PARTS]))
        for start in range(MAX_PARTS, count, MAX_PARTS - 1):
            body.push(reach.apply(STRING, Operator.CONCAT, body.pop(), *parts[start : start + MAX_PARTS - 1]))
    elif types == [STRING] or (buffer and types == [CHAR]):
        routine = known.WRITE if not buffer else known.BUFFER_APPEND if types == [STRING] else known.BUFFER_APPEND_CHAR
        body.push(reach.routine(routine.name, VOID, buffer + parts, CALLS))
    else:
        operator = Operator.APPEND if buffer else Operator.WRITE
        for start in range(0, count, MAX_PARTS):
            body.push(reach.apply(VOID, operator, *buffer, *parts[start : start + MAX_PARTS]))
