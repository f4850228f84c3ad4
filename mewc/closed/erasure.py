"""Into and out of `any` and interfaces. What is no object goes in a box."""

from __future__ import annotations

import mewc.closed.dispatch as dispatch
import mewc.closed.nodes as closed
import mewc.lir.model as lir
from mewc.closed.derived import made, return_if
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import PURE, READS_MEMORY, Expression, Function, Operator
from mewc.closed.reach import Reach
from mewc.closed.stack import Body
from mewc.closed.values import dereferenced, negated, retyped
from mewc.lir.model import Instruction, Op
from mewc.symbols.types import ANY, BOOL, I32, STRING, NamedType


def translate(body: Body, instruction: Instruction) -> bool:
    op, reach = instruction.op, body.reach
    if op is Op.BOX or op is Op.UPCAST:
        body.push(_upcast(reach, body.pop(), body.layout(instruction.type)))
    elif op is Op.CAST:
        _cast(body, body.layout(instruction.type), instruction.is_checked)
    elif op is Op.IS_TYPE:
        body.push(_test(reach, _upcast(reach, body.pop(), body.layout(ANY)), body.layout(instruction.type)))
    elif isinstance(instruction, lir.Implements):
        layout, interface = body.layout(instruction.constraint), body.layout(instruction.type)
        value = dereferenced(body.pop())
        if layout.shape is Shape.ERASED:
            body.push(_test(reach, retyped(value, body.layout(ANY)), interface))
        else:
            body.push(reach.constant(BOOL, interface.type in dispatch.interfaces_of(reach, layout)))
    elif op is Op.IS_NULL:
        body.push(reach.test(Operator.IS_NULL, body.pop()))
    elif op is Op.NOT_NULL:
        body.check_null(0)
    else:
        return False
    return True


def _upcast(reach: Reach, value: Expression, target: Layout) -> Expression:
    source = value.layout
    if source.shape is Shape.ERASED or target.shape is not Shape.ERASED:
        return retyped(value, target)
    if source.shape is Shape.OBJECT:
        return dispatch.erase(reach, target, value, source)
    return retyped(closed.Call(made(reach, "Box_" + source.name, [source], ANY, PURE, _write_box), [value]), target)


def _write_box(reach: Reach, function: Function) -> None:
    """An unwritten union becomes null, however it is stored."""
    value, null = function.parameters[0], closed.Constant(function.result, None)
    layout = value.layout
    if layout.has_null():
        function.body.append(return_if(reach.test(Operator.IS_NULL, value), null))
    elif isinstance(layout.type, NamedType) and layout.type.symbol.is_union:
        tag = closed.Member(value, layout.inside().fields[0])
        function.body.append(return_if(reach.test(Operator.EQUAL, tag, reach.constant(I32, 0)), null))
    box = closed.New(reach.layouts.box(layout), [value])
    function.body.append(closed.Return([dispatch.erase(reach, function.result, box, layout)]))


def _test(reach: Reach, value: Expression, wanted: Layout) -> Expression:
    """Of an `any`."""
    if wanted.type is ANY:
        return negated(reach.test(Operator.IS_NULL, value))
    if wanted.shape is not Shape.ERASED:
        return reach.test(Operator.EQUAL, dispatch.type_number(reach, value), reach.number(wanted))

    def write(reach: Reach, function: Function) -> None:
        yes = reach.constant(BOOL, True)
        dispatch.add_switch(reach, function, wanted, lambda member: yes, reach.constant(BOOL, False))

    return closed.Call(made(reach, "Is_" + wanted.name, [value.layout], BOOL, PURE, write), [value])


def _cast(body: Body, target: Layout, is_checked: bool) -> None:
    reach, source = body.reach, body.stack[-1].layout
    if source is target or (source.shape is Shape.OBJECT and target.shape is Shape.OBJECT and not is_checked):
        body.push(retyped(body.pop(), target))
        return
    body.push(_upcast(reach, body.pop(), body.layout(ANY)))
    if is_checked:
        value = body.checked(0)
        fits = _test(reach, value, target)
        if target.type.is_nullable:
            fits = reach.test(Operator.OR, fits, reach.test(Operator.IS_NULL, value))
        wanted = reach.constant(STRING, str(target.type))
        explain = made(reach, "Why_cast_fails", [value.layout, wanted.layout], STRING, PURE, _write_miscast)
        body.add(closed.If(negated(fits), [closed.Fail(closed.Call(explain, [value, wanted]), body.location())], []))
    if target.shape is Shape.ERASED:
        body.push(retyped(body.pop(), target))
    elif target.shape is Shape.OBJECT or not target.has_null():
        body.push(dispatch.unerased(reach, body.pop(), target))
    else:
        body.push(closed.Call(_unboxer(reach, target), [body.pop()]))


def _write_miscast(reach: Reach, function: Function) -> None:
    def reason(member: Layout) -> Expression:
        opening, closing = reach.constant(STRING, f"Cannot convert a '{member.type}' to '"), reach.constant(STRING, "'")
        return reach.apply(STRING, Operator.CONCAT, opening, function.parameters[1], closing)

    function.is_cold = True
    value, null = function.parameters[0], reach.constant(STRING, lir.NULL_REASON)
    # The name of a type that doubles without end could not be spelled, so this waits until that has been ruled out.
    reach.last_steps.append(lambda: dispatch.add_switch(reach, function, value.layout, reason, null))


def _unboxer(reach: Reach, target: Layout) -> Function:
    """For a string, an array or a function value, whose null has no box."""

    def write(reach: Reach, function: Function) -> None:
        value = function.parameters[0]
        function.body.append(return_if(reach.test(Operator.IS_NULL, value), closed.Constant(target, None)))
        function.body.append(closed.Return([dispatch.unerased(reach, value, target)]))

    return made(reach, "Unbox_" + target.name, [reach.layouts.of(ANY)], target.type, READS_MEMORY, write)
