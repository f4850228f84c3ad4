"""Fields, elements and addresses, and the making of objects and arrays."""

from __future__ import annotations

import mewc.native.tables as tables
from mewc.lir.model import ConstantArray, FieldAccess, Instruction, Op
from mewc.native.arithmetic import push_condition
from mewc.native.layouts import Layout, Shape, content, inside_of, layout_of, parameter_list
from mewc.native.literals import scalar_literal
from mewc.native.stack import CONSTANT, POSTFIX, PREFIX, READS_MEMORY, Body, Value, call_text, effect_of
from mewc.native.unit import Unit
from mewc.symbols.types import I32, NamedType, RefType, Type


def print_instruction(body: Body, instruction: Instruction) -> bool:
    op = instruction.op
    if isinstance(instruction, FieldAccess):
        _field(body, instruction)
    elif op is Op.LOAD_ELEMENT or op is Op.STORE_ELEMENT or op is Op.ELEMENT_ADDRESS:
        _element(body, instruction)
    elif op is Op.NEW_OBJECT:
        _new_object(body, inside_of(body.unit, body.close(instruction.type)))
    elif op is Op.LENGTH:
        if instruction.is_checked:
            body.check_null(0)
        array = body.pop()
        _push_part(body, array.within(POSTFIX) + ".count", body.layout(I32), array.effect, array.is_repeatable)
    elif op is Op.LOAD_INDIRECT:
        body.push(dereference(body, body.pop()))
    elif op is Op.STORE_INDIRECT:
        value = body.pop()
        body.write_memory(f"{body.pop().pointee()} = {value.text};")
    elif op is Op.NEW_ARRAY:
        if instruction.is_checked:
            body.check("MEW_CHECK_SIZE", body.peek(0).text)
        body.peek(0)
        size = body.pop()
        _new_array(body, body.layout(instruction.type), size.text, size.effect)
    elif isinstance(instruction, ConstantArray):
        _constant_array(body, body.layout(instruction.type), list(instruction.values))
    elif op is Op.SHARED:
        layout = inside_of(body.unit, body.close(instruction.type))
        shared = Value(f"({layout.spelling})&{_shared(body.unit, layout)}", layout, CONSTANT, PREFIX)
        shared.uncast = Value("&" + _shared(body.unit, layout), layout, CONSTANT, PREFIX)
        body.push(shared)
    elif op is Op.IS_NULL:
        _is_null(body, body.pop())
    elif op is Op.NOT_NULL:
        body.check_null(0)
    else:
        return False
    return True


def _is_null(body: Body, value: Value) -> None:
    pointer = value.layout.pointer_in(value.within(POSTFIX))
    if pointer:
        push_condition(body, pointer + " == NULL", pointer + " != NULL", value.effect)
    else:
        push_condition(body, f"((void){value.within(PREFIX)}, false)", "", value.effect)


def _push_part(body: Body, text: str, layout: Layout, effect: int, is_repeatable: bool) -> None:
    value = Value(text, layout, effect, POSTFIX)
    value.is_repeatable = is_repeatable
    body.push(value)


def push_address(body: Body, target: str, type: Type, effect: int) -> None:
    address = Value("&" + target, layout_of(body.unit, type.reference()), effect, PREFIX)
    address.target = target
    address.is_repeatable = effect == CONSTANT and target.isidentifier()
    body.push(address)


def dereference(body: Body, address: Value) -> Value:
    type = address.layout.type
    assert isinstance(type, RefType)
    value = Value(address.pointee(), layout_of(body.unit, type.target), max(address.effect, READS_MEMORY), POSTFIX)
    value.is_repeatable = address.is_repeatable
    return value


def _field(body: Body, instruction: FieldAccess) -> None:
    field = instruction.field
    owner = body.close(instruction.type)
    assert isinstance(owner, NamedType)
    is_store = instruction.op is Op.STORE_FIELD
    if instruction.is_checked:
        body.check_null(1 if is_store else 0)
    stored = body.pop().text if is_store else ""
    holder = body.pop()
    is_object = holder.layout.shape is Shape.OBJECT
    text = holder.member(inside_of(body.unit, holder.layout.type if is_object else owner).paths[field])
    type = owner.specialize(field.type)
    if is_store:
        body.write_memory(f"{text} = {stored};")
    elif instruction.op is Op.FIELD_ADDRESS:
        push_address(body, text, type, holder.effect)
    else:
        effect = holder.effect if holder.layout.shape is Shape.STRUCT else max(holder.effect, READS_MEMORY)
        _push_part(body, text, layout_of(body.unit, type), effect, holder.is_repeatable)


def _element(body: Body, instruction: Instruction) -> None:
    element = body.layout(instruction.type)
    is_store = instruction.op is Op.STORE_ELEMENT
    if instruction.is_checked:
        depth = 1 if is_store else 0
        body.check("MEW_CHECK_INDEX", f"{body.peek(depth + 1).text}, {body.peek(depth).text}")
    stored = body.pop() if is_store else None
    index = body.pop()
    array = body.pop()
    text = f"{array.within(POSTFIX)}.items[{index.text}]"
    effect = max(array.effect, index.effect)
    if stored is not None and stored.is_static and isinstance(index.constant, int) and _is_temporary(array):
        body.settle(READS_MEMORY)
        tables.store_constant(body, array.text, index.constant, stored)
    elif stored is not None:
        body.write_memory(f"{text} = {stored.text};")
    elif instruction.op is Op.ELEMENT_ADDRESS:
        push_address(body, text, element.type, effect)
    else:
        _push_part(body, text, element, max(effect, READS_MEMORY), array.is_repeatable and index.is_repeatable)


def _is_temporary(value: Value) -> bool:
    return value.effect == CONSTANT and value.is_repeatable and not value.is_static


def _new_object(body: Body, layout: Layout) -> None:
    values = body.pop_many(len(layout.parts))
    type, definition = layout.type, layout.definition
    assert isinstance(type, NamedType) and definition is not None
    if layout.shape is Shape.STRUCT:
        pairs = zip(layout.paths.values(), values, strict=True)
        given = ", ".join([f".{path} = {value.text}" for path, value in pairs if not value.is_zero])
        struct = Value(f"({layout.spelling}){{{given or '0'}}}", layout, effect_of(values), POSTFIX)
        struct.is_static = all([value.is_static for value in values])
        body.push(struct)
    elif definition.base is None:
        body.push_pure(_constructor(body.unit, layout, layout, []), values, layout)
    else:
        # A union's case always has the same tag, and is nearly always wanted as the union.
        union = inside_of(body.unit, type.specialize(definition.base))
        inherited, own = values[: len(union.parts)], values[len(union.parts) :]
        assert all([value.constant is not None for value in inherited])
        text = call_text(_constructor(body.unit, layout, union, inherited), own)
        case = Value(f"({layout.spelling}){text}", layout, effect_of(own), PREFIX)
        case.uncast = Value(text, union, case.effect, POSTFIX)
        body.push(case)


def _constructor(unit: Unit, layout: Layout, result: Layout, constants: list[Value]) -> str:
    name = unit.known_helper("New", layout.type)
    if not name:
        name = unit.name_helper("New", layout)
        parts = layout.parts[len(constants) :]
        parameters = parameter_list([part.declare(f"p{index}") for index, part in enumerate(parts)])
        values = [constant.text for constant in constants] + [f"p{index}" for index in range(len(parts))]
        statements = [
            f"{layout.declare('self')} = mew_allocate(sizeof *self, {content(not layout.holds_pointers)});",
            *[f"self->{path} = {value};" for path, value in zip(layout.paths.values(), values, strict=True)],
            "return self;" if result is layout else "return &self->base;",
        ]
        unit.add_helper("MEW_INLINE " + result.declare(f"{name}({parameters})"), statements)
    return name


def _shared(unit: Unit, layout: Layout) -> str:
    name = unit.known_helper("Shared", layout.type)
    if not name:
        name = unit.name_helper("Shared", layout)
        assert layout.definition is not None and layout.definition.shared is not None
        fields = zip(layout.paths.values(), layout.parts, layout.definition.shared, strict=True)
        given = ", ".join([f".{path} = {scalar_literal(part.type, value)}" for path, part, value in fields])
        unit.data.append(f"static const {layout.struct} {name} = {{{given or '0'}}};")
    return name


def _new_array(body: Body, element: Layout, size: str, effect: int) -> None:
    layout = layout_of(body.unit, element.type.array())
    text = f"MEW_NEW_ARRAY({layout.spelling}, {size}, {content(element.is_plain())})"
    body.push(Value(text, layout, effect, POSTFIX))


def _constant_array(body: Body, element: Layout, values: list[object]) -> None:
    if not values:
        _new_array(body, element, "0", CONSTANT)
        return
    unit = body.unit
    name = tables.add_table(unit, element, [scalar_literal(element.type, value) for value in values])
    layout = layout_of(unit, element.type.array())
    body.push(Value(f"MEW_COPY_ARRAY({layout.spelling}, {name}, {len(values)})", layout, CONSTANT, POSTFIX))
