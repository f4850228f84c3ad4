"""Calls to C, and the adapters through which C calls back."""

from __future__ import annotations

import mewc.closed.nodes as closed
from mewc.closed.layouts import WORD, Layout, Shape
from mewc.closed.nodes import CALLS, PURE, Expression, Function, Operator
from mewc.closed.reach import Reach
from mewc.closed.stack import Body
from mewc.closed.values import converted, is_float, retyped
from mewc.symbols.host import ForeignFunction
from mewc.symbols.types import BOOL, I8, I16, I32, STRING, U8, VOID, Type, function_type


def call_c(body: Body, function: ForeignFunction, count: int, result: Type) -> None:
    reach = body.reach
    body.evaluate(CALLS)  # No other call of C may come between making a callback and passing it.
    body.set_location(None)
    lent: list[Expression] = []
    callbacks = 0
    for argument in body.pop_many(count):
        shape = argument.layout.shape
        if shape is Shape.STRING or shape is Shape.ARRAY:
            body.push(_lend(reach, argument))
            lent.append(body.peek(0))
        elif shape is Shape.FUNCTION:
            body.push(_callback(reach, argument, callbacks))
            callbacks += 1
        else:
            body.push(argument)
    body.push(_from_c(reach, closed.ForeignCall(_in_c(reach, result), function, body.pop_many(count)), result))
    for pointer in lent:  # C may meanwhile hold it only where the collector does not look.
        body.push(reach.routine("keep_alive", VOID, [pointer], CALLS))


def float_words(layout: Layout) -> list[bool]:
    """For each word of a value, whether it holds floats and nothing else."""
    words = [True] * -(-layout.size // WORD)
    _mark_others(layout, 0, words)
    return words


def _mark_others(layout: Layout, offset: int, words: list[bool]) -> None:
    if layout.shape is Shape.STRUCT:
        for field in layout.inside().fields:
            _mark_others(field.layout, offset + field.offset, words)
    elif not is_float(layout):
        words[offset // WORD] = False


def _lend(reach: Reach, value: Expression) -> Expression:
    layout, pointer = value.layout, reach.layouts.object.type
    if layout.shape is Shape.STRING or layout.type is STRING.array():
        return reach.routine("c_string" if layout.shape is Shape.STRING else "c_strings", pointer, [value], PURE)
    reach.layouts.of(layout.parts[0].type)
    return reach.apply(pointer, Operator.ELEMENTS, value)


def _in_c(reach: Reach, type: Type) -> Layout:
    return reach.layouts.object if type is STRING else reach.layouts.of(U8 if type is BOOL else type)


def _from_c(reach: Reach, value: Expression, type: Type) -> Expression:
    if type is STRING:
        return reach.routine("c_text", STRING, [value], PURE)
    # Any byte but 0 is true.
    return reach.test(Operator.NOT_EQUAL, value, reach.constant(U8, 0)) if type is BOOL else value


def _callback(reach: Reach, function: Expression, place: int) -> Expression:
    """The runtime finds the arguments by the signature, and so needs to know nothing of their types."""
    layouts, parts = reach.layouts, function.layout.parts
    root = layouts.object
    signature = ""
    for part in [parts[-1], *parts[:-1]]:
        words = [] if part.shape is Shape.VOID else float_words(_in_c(reach, part.type))
        signature += "".join(["f" if word else "i" for word in words]) + ","
    adapter_type = layouts.of(function_type((root.type.array(),), VOID))
    adapter = closed.FunctionValue(adapter_type, _adapter(reach, function.layout), closed.Constant(root, None))
    arguments = [function, adapter, reach.constant(STRING, signature), reach.constant(I32, place)]
    return reach.routine("c_callback", root.type, arguments, PURE)


def _adapter(reach: Reach, layout: Layout) -> Function:
    name, root = "Callback_" + layout.name, reach.layouts.object
    known = reach.made.get(name)
    if known is not None:
        return known
    parameters = [("captures", root), ("places", reach.layouts.of(root.type.array()))]
    adapter = reach.made[name] = reach.new_function(name, closed.Role.INSTANCE, VOID, parameters)

    def place(index: int, held: Layout) -> Expression:
        """A pointer to a value is the same as a box that holds it."""
        box, pointer = reach.layouts.box(held), closed.Element(adapter.parameters[1], reach.constant(I32, index))
        return closed.Member(retyped(pointer, box), box.inside().fields[0])

    types = [part.type for part in layout.parts]
    arguments = [_from_c(reach, place(2 + index, _in_c(reach, type)), type) for index, type in enumerate(types[:-1])]
    value = reach.apply(types[-1], Operator.INVOKE, place(0, layout), *arguments)
    if types[-1] is VOID:
        adapter.body.append(closed.Evaluate(value))
    else:
        if types[-1] is STRING:
            value = reach.routine("c_given_string", root.type, [value], CALLS)
        elif types[-1] is I8 or types[-1] is I16:  # Some C compilers count on the sign being extended.
            value = converted(value, reach.layouts.of(I32))
        result = closed.Variable("result", value.layout, PURE)
        adapter.locals.append(result)
        adapter.body += [closed.Store(result, value), closed.Store(place(1, value.layout), result)]
    adapter.body.append(closed.Return([]))
    return adapter
