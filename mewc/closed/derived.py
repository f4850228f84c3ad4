"""What any value has, as a small function for each type: its text, and its equality and hash as a key."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import mewc.closed.nodes as closed
from mewc.closed.dispatch import add_switch, as_receiver, type_number, unerased
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import CALLS, PURE, READS_MEMORY, Expression, Function, Operator, Statement
from mewc.closed.reach import Reach
from mewc.closed.values import converted, is_float, negated
from mewc.symbols import known
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import BOOL, F64, I32, STRING, U32, U64, UNIT, ArrayType, NamedType, Type

_GOLDEN_RATIO: Final = 0x9E3779B97F4A7C15  # Of 2^64.


def made(
    reach: Reach, name: str, inputs: list[Layout], result: Type, effect: int, write: Callable[[Reach, Function], None]
) -> Function:
    """The function of that name, which `write` gives its body the first time."""
    function = reach.made.get(name)
    if function is None:
        parameters = list(zip(["value", "other"], inputs, strict=False))
        function = reach.made[name] = reach.new_function(name, closed.Role.WRAPPER, result, parameters)
        function.effect = effect
        if inputs[0].shape is Shape.STRUCT:
            function.parameters[0].effect = READS_MEMORY  # Its methods take its address.
        write(reach, function)
    return function


def return_if(condition: Expression, result: Expression) -> Statement:
    return closed.If(condition, [closed.Return([result])], [])


def _call_method(reach: Reach, method: FunctionSymbol, values: list[Expression]) -> Expression:
    type = values[0].layout.type
    assert isinstance(type, NamedType)
    return closed.Call(reach.instance(method, type.arguments), [as_receiver(reach, values[0]), *values[1:]])


def as_part(reach: Reach, value: Expression) -> Expression:
    """A string or a scalar, as one of the types that CONCAT takes."""
    if value.layout.size < 4 and value.layout.type is not BOOL:
        return converted(value, reach.layouts.of(I32))
    return converted(value, reach.layouts.of(U64)) if value.layout.type is U32 else value


def text_function(reach: Reach, layout: Layout) -> Function:
    is_pure = layout.shape is Shape.SCALAR or layout.shape is Shape.STRING
    return made(reach, "Text_" + layout.name, [layout], STRING, PURE if is_pure else CALLS, _write_text)


def _write_text(reach: Reach, function: Function) -> None:
    value, empty = function.parameters[0], reach.constant(STRING, "")
    if value.layout.shape is Shape.ERASED:
        add_switch(reach, function, value.layout, lambda each: _text(reach, unerased(reach, value, each)), empty)
        return
    if value.layout.has_null():
        function.body.append(return_if(reach.test(Operator.IS_NULL, value), empty))
    function.body.append(closed.Return([_text(reach, value)]))


def _text(reach: Reach, place: Expression) -> Expression:
    """Of what is not null. A struct's `display` runs where the struct is, so a boxed one sees its own changes."""
    type, definition = place.layout.type, reach.layouts.definition(place.layout)
    if type is STRING:
        return place
    if place.layout.shape is Shape.SCALAR and type is not UNIT:
        return reach.apply(STRING, Operator.CONCAT, as_part(reach, place))
    if isinstance(type, ArrayType):
        return closed.Call(reach.instance(reach.source.std_function(known.ARRAY_TEXT), (type.element,)), [place])
    if definition is None or definition.text is None:
        return reach.constant(STRING, str(type))
    text = _call_method(reach, definition.text, [place])
    return closed.Call(text_function(reach, text.layout), [text])


def same(reach: Reach, value: Expression, other: Expression) -> Expression:
    layout, definition = value.layout, reach.layouts.definition(value.layout)
    if layout.shape is Shape.STRING:
        return reach.routine("text_equal", BOOL, [value, other], PURE)
    if layout.shape is Shape.ERASED or is_float(layout) or (definition is not None and definition.same is not None):
        function = made(reach, "Same_" + layout.name, [layout, layout], BOOL, READS_MEMORY, _write_same)
        return closed.Call(function, [value, other])
    return reach.test(Operator.EQUAL if layout.shape is Shape.SCALAR else Operator.IDENTICAL, value, other)


def _write_same(reach: Reach, function: Function) -> None:
    value, other = function.parameters
    yes, no = reach.constant(BOOL, True), reach.constant(BOOL, False)
    definition = reach.layouts.definition(value.layout)
    if value.layout.shape is Shape.ERASED:

        def compare(member: Layout) -> Expression:
            return same(reach, unerased(reach, value, member), unerased(reach, other, member))

        differ = reach.test(Operator.NOT_EQUAL, type_number(reach, value), type_number(reach, other))
        function.body.append(return_if(differ, no))
        add_switch(reach, function, value.layout, compare, yes)
    elif definition is not None and definition.same is not None:
        if value.layout.has_null():
            function.body.append(return_if(reach.test(Operator.IDENTICAL, value, other), yes))
            function.body.append(return_if(reach.test(Operator.IS_NULL, value), no))
        function.body.append(closed.Return([_call_method(reach, definition.same, [value, other])]))
    else:
        are_nan = reach.test(Operator.AND, _is_nan(reach, value), _is_nan(reach, other))
        function.body = [return_if(reach.test(Operator.EQUAL, value, other), yes), closed.Return([are_nan])]


def _is_nan(reach: Reach, value: Expression) -> Expression:
    return negated(reach.test(Operator.EQUAL, value, value))


def hash_of(reach: Reach, value: Expression) -> Expression:
    layout = value.layout
    if layout.shape is Shape.STRING:
        return reach.routine("hash_text", I32, [value], PURE)
    if layout.shape is Shape.SCALAR and layout.size <= 4 and not is_float(layout):
        return converted(value, reach.layouts.of(I32))
    return closed.Call(made(reach, "Hash_" + layout.name, [layout], I32, READS_MEMORY, _write_hash), [value])


def _write_hash(reach: Reach, function: Function) -> None:
    value, zero, half = function.parameters[0], reach.constant(I32, 0), reach.constant(I32, 32)
    layout, definition = value.layout, reach.layouts.definition(value.layout)
    if layout.shape is Shape.ERASED:
        add_switch(reach, function, layout, lambda each: hash_of(reach, unerased(reach, value, each)), zero)
        return
    if definition is not None and definition.hash is not None:
        if layout.has_null():
            function.body.append(return_if(reach.test(Operator.IS_NULL, value), zero))
        function.body.append(closed.Return([_call_method(reach, definition.hash, [value])]))
        return
    if is_float(layout):
        is_zero = reach.test(Operator.EQUAL, value, closed.Constant(layout, 0.0))
        function.body.append(return_if(reach.test(Operator.OR, is_zero, _is_nan(reach, value)), zero))
        bits = reach.apply(U64, Operator.FLOAT_BITS, converted(value, reach.layouts.of(F64)))
        bits = reach.apply(U64, Operator.XOR, bits, reach.apply(U64, Operator.SHIFT_RIGHT, bits, half))
    elif layout.shape is Shape.SCALAR:
        bits = converted(value, reach.layouts.of(U64))
    else:
        layout.is_hashed = True
        bits = reach.apply(U64, Operator.IDENTITY, value)
    mixed = reach.apply(U64, Operator.MULTIPLY, bits, reach.constant(U64, _GOLDEN_RATIO))
    function.body.append(closed.Return([converted(reach.apply(U64, Operator.SHIFT_RIGHT, mixed, half), zero.layout)]))
