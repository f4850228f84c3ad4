"""Lowers an expression tree to the instructions that leave its value on the stack."""

from __future__ import annotations

from typing import Final, final

import mewc.lir.calls as calls
import mewc.lir.operators as operators
import mewc.lir.slices as slices
import mewc.mir.nodes as mir
from mewc.lir.cases import Values, load_payload, new_case
from mewc.lir.frame import Frame
from mewc.lir.model import ConstantArray, Literal, Op
from mewc.symbols.types import ArrayType, NamedType, Primitive, Type, TypeParameter

_MIN_CONSTANT_ARRAY: Final = 4  # Fewer elements are quicker to store one by one.


def load(frame: Frame, node: mir.Expression) -> None:
    code = frame.code
    if isinstance(node, mir.Read):
        frame.load(node.span, node.local)
    elif isinstance(node, mir.Constant):
        code.constant(node.span, node.type, node.value)
    elif isinstance(node, mir.BinaryOperation):
        operators.binary(frame, node)
    elif isinstance(node, mir.Field):
        load_container(frame, node.receiver)
        code.load_field(node.span, node.receiver.type, node.field).is_checked = node.check is mir.Check.REQUIRED
    elif isinstance(node, mir.Call):
        calls.call(frame, node)
    elif isinstance(node, mir.Element):
        load(frame, node.array)
        load(frame, node.index)
        code.plain(Op.LOAD_ELEMENT, node.span, node.type).is_checked = node.check is mir.Check.REQUIRED
    elif isinstance(node, mir.Payload):
        union = named(node.union.type)
        load_container(frame, node.union)
        load_payload(code, node.span, frame.unions.layout(union.symbol), union, node.case.index, node.index)
    elif isinstance(node, mir.Convert):
        operators.convert(frame, node)
    elif isinstance(node, mir.NewCase):
        union = named(node.type)
        new_case(code, node.span, frame.unions.layout(union.symbol), union, node.case, _Operands(frame, node.values))
    elif isinstance(node, mir.Length):
        load(frame, node.array)
        length = code.plain(Op.LENGTH, node.span, _element_of(node.array.type))
        length.is_checked = node.check is mir.Check.REQUIRED
    elif isinstance(node, mir.NewObject):
        _new_object(frame, node)
    elif isinstance(node, mir.AddressOf):
        load_address(frame, node.place)
    elif isinstance(node, mir.Dereference):
        load(frame, node.address)
        code.plain(Op.LOAD_INDIRECT, node.span, node.type)
    elif isinstance(node, mir.Concat):
        code.join(Op.CONCAT, node.span, load_parts(frame, node))
    elif isinstance(node, mir.UnaryOperation):
        operators.unary(frame, node)
    else:
        _load_rare(frame, node)


def _load_rare(frame: Frame, node: mir.Expression) -> None:
    code = frame.code
    if isinstance(node, mir.Text):
        load(frame, node.operand)
        code.plain(Op.TEXT, node.span, node.operand.type)
    elif isinstance(node, mir.NotNull):
        load(frame, node.operand)
        if node.type.is_nullable or isinstance(node.type, TypeParameter):
            code.plain(Op.NOT_NULL, node.span, node.type).is_checked = True
    elif isinstance(node, mir.Invoke):
        load(frame, node.callee)
        load_all(frame, node.arguments)
        code.plain(Op.INVOKE, node.span, node.callee.type).is_checked = node.check is mir.Check.REQUIRED
    elif isinstance(node, mir.Closure):
        calls.closure(frame, node)
    elif isinstance(node, mir.ArrayLiteral):
        _array_literal(frame, node)
    elif isinstance(node, mir.NewArray):
        load(frame, node.size)
        code.plain(Op.NEW_ARRAY, node.span, _element_of(node.type)).is_checked = node.check is mir.Check.REQUIRED
    elif isinstance(node, mir.IsNull):
        code.plain(Op.IS_NULL, node.span, operators.load_reference(frame, node.operand))
    elif isinstance(node, mir.IsType):
        operators.load_reference(frame, node.operand)
        code.plain(Op.IS_TYPE, node.span, node.tested)
    else:
        assert isinstance(node, mir.Caught)
        code.load_local(node.span, frame.caught_slot(node.type))


def load_all(frame: Frame, nodes: list[mir.Expression]) -> None:
    for node in nodes:
        load(frame, node)


def load_parts(frame: Frame, text: mir.Expression) -> list[Type]:
    """Loads the pieces of a string without joining them."""
    types: list[Type] = []
    for part in text.parts if isinstance(text, mir.Concat) else [text]:
        types.append(part.type)
        slice = slices.find(frame, part)
        if slice is None:
            load(frame, part)
        else:
            types.append(slices.load(frame, slice))
    return types


def load_container(frame: Frame, node: mir.Expression) -> None:
    """Loads what a field is read from: for a struct that lies in memory its address, which saves copying it."""
    if not isinstance(node, mir.Read) and _is_in_memory(node) and frame.unions.is_struct(node.type):
        load_address(frame, node)
    else:
        load(frame, node)


def _is_in_memory(node: mir.Expression) -> bool:
    if isinstance(node, mir.Field):
        return not node.receiver.type.is_struct or _is_in_memory(node.receiver)
    return isinstance(node, (mir.Element, mir.Dereference))


def load_owner(frame: Frame, field: mir.Field) -> None:
    """Loads the object, or the address of the struct, that holds a field."""
    if field.receiver.type.is_struct:
        load_address(frame, field.receiver)
    else:
        load(frame, field.receiver)


def load_address(frame: Frame, place: mir.Expression) -> None:
    code = frame.code
    if isinstance(place, mir.Read):
        frame.load_address(place.span, place.local)
    elif isinstance(place, mir.Dereference):
        load(frame, place.address)
    elif isinstance(place, mir.Field):
        load_owner(frame, place)
        address = code.field(Op.FIELD_ADDRESS, place.span, place.receiver.type, place.field)
        address.is_checked = place.check is mir.Check.REQUIRED
    elif isinstance(place, mir.Element):
        load(frame, place.array)
        load(frame, place.index)
        code.plain(Op.ELEMENT_ADDRESS, place.span, place.type).is_checked = place.check is mir.Check.REQUIRED
    else:
        load_address_of_copy(frame, place)


def load_address_of_copy(frame: Frame, node: mir.Expression) -> None:
    load(frame, node)
    frame.code.local_address(node.span, frame.spill(node.span, node.type, "copy"))


def _new_object(frame: Frame, node: mir.NewObject) -> None:
    """Initializers run in the order written, so those that come too early for their field wait in locals."""
    code = frame.code
    type = named(node.type)
    fields = type.symbol.fields
    count = len(node.fields)
    ready = 0
    while ready < count and node.fields[ready].index == ready:
        load(frame, node.values[ready])
        ready += 1
    if ready < len(fields):
        constants: list[object] = [None] * len(fields)
        waiting = [-1] * len(fields)
        for position in range(ready, count):
            value = node.values[position]
            if isinstance(value, mir.Constant):
                constants[node.fields[position].index] = value.value
            else:
                load(frame, value)
                waiting[node.fields[position].index] = frame.spill(value.span, value.type, "field")
        for index in range(ready, len(fields)):
            if waiting[index] < 0:
                code.constant(node.span, type.specialize(fields[index].type), constants[index])
            else:
                code.load_local(node.span, waiting[index])
    code.new_object(node.span, type, len(fields))


def _array_literal(frame: Frame, node: mir.ArrayLiteral) -> None:
    code = frame.code
    element = _element_of(node.type)
    if len(node.values) >= _MIN_CONSTANT_ARRAY and isinstance(element, Primitive) and not element.is_nullable:
        given = [value.value for value in node.values if isinstance(value, mir.Constant)]
        constants: list[Literal] = [value for value in given if isinstance(value, (int, float))]
        if len(constants) == len(node.values):
            code.emit(ConstantArray(node.span, element, constants))
            return
    code.integer(node.span, len(node.values))
    code.plain(Op.NEW_ARRAY, node.span, element)
    for index in range(len(node.values)):
        value = node.values[index]
        code.plain(Op.DUPLICATE, value.span, node.type)
        code.integer(value.span, index)
        load(frame, value)
        code.plain(Op.STORE_ELEMENT, value.span, element)


@final
class _Operands(Values):
    def __init__(self, frame: Frame, nodes: list[mir.Expression]) -> None:
        self.frame = frame
        self.nodes = nodes

    def load(self, index: int) -> None:
        load(self.frame, self.nodes[index])


def named(type: Type) -> NamedType:
    assert isinstance(type, NamedType)
    return type


def _element_of(type: Type) -> Type:
    assert isinstance(type, ArrayType)
    return type.element
