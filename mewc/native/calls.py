"""Calls: direct, through interfaces and function values, to intrinsics and to C."""

from __future__ import annotations

from typing import Final

import mewc.native.dispatch as dispatch
import mewc.native.functions as functions
from mewc.lir.model import Call, FunctionValue, Instruction, Op
from mewc.native.instances import reach
from mewc.native.layouts import Layout, Shape, layout_of, parameter_list
from mewc.native.literals import quoted
from mewc.native.objects import dereference
from mewc.native.stack import CALLS, CONSTANT, POSTFIX, Body, Value, call_text
from mewc.native.unit import Instance, NeedsDotnet, Unit
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionKind, LibraryKind
from mewc.symbols.types import BOOL, VOID, FunctionType, Type

_CHECKS_NULL: Final = frozenset(["text_size", "text_length", "text_encode"])
_PURE: Final = frozenset(
    """char_size text_size text_length text_char text_previous text_slice text_find text_find_char text_matches
    text_compare""".split()
)


def print_instruction(body: Body, instruction: Instruction) -> bool:
    op = instruction.op
    if isinstance(instruction, Call):
        _call(body, instruction)
    elif isinstance(instruction, FunctionValue):
        _function_value(body, instruction)
    elif op is Op.INVOKE:
        type = body.close(instruction.type)
        assert isinstance(type, FunctionType)
        if instruction.is_checked:
            body.check_null(len(type.parameters))
        body.announce(False)
        invoker = _invoker(body.unit, type)
        body.push_call(call_text(invoker, body.pop_many(len(type.parameters) + 1)), body.layout(type.result))
    else:
        return False
    return True


def _type_arguments(body: Body, instruction: Call | FunctionValue) -> tuple[Type, ...]:
    return tuple([body.close(type) for type in instruction.types]) if instruction.types else ()


def _call(body: Body, instruction: Call) -> None:
    symbol = instruction.function
    if symbol.kind is FunctionKind.HOST:
        raise NeedsDotnet(symbol.full_name())
    types = _type_arguments(body, instruction)
    count = instruction.argument_count()
    result = body.layout(instruction.type)
    instance = body.unit.program.instance(symbol, types)
    if instance is not None:
        symbol, types = instance, ()
    if symbol.kind is FunctionKind.INTRINSIC:
        _intrinsic(body, symbol.name, count, result)
        return
    if instruction.op is Op.CALL_CONSTRAINED:
        _load_receiver(body, count)
    if instruction.is_checked or instruction.op is Op.CALL_CONSTRAINED:
        body.check_null(count - 1)
    if instruction.op is Op.CALL:
        _direct(body, reach(body.unit, symbol, types), count, result)
        return
    receiver = body.stack[-count].layout
    if receiver.shape is Shape.ERASED:
        body.announce(symbol.library.kind is LibraryKind.STD)
        body.push_call(call_text(dispatch.method_switch(body.unit, symbol, types), body.pop_many(count)), result)
        return
    constraint = instruction.constraint
    target = dispatch.implementation(body.unit, body.close(constraint or receiver.type), symbol, types)
    if target is not None:
        _direct(body, target, count, result)
        return
    # A replacement for a supplied member, which this type lacks, as the code before the call has found out.
    body.pop_many(count)
    body.write_memory("MEW_UNREACHABLE;")
    if result.type is not VOID:
        body.push(functions.constant(body, result.type, None))


def _load_receiver(body: Body, count: int) -> None:
    """Only the methods of a struct take the address of `self`."""
    if dereference(body, body.stack[-count]).layout.shape is not Shape.STRUCT:
        body.settle(CALLS)
        values = body.pop_many(count)
        body.push(dereference(body, values[0]))
        for argument in values[1:]:
            body.push(argument)


def _direct(body: Body, callee: Instance, count: int, result: Layout) -> None:
    is_std = callee.symbol.library.kind is LibraryKind.STD
    if is_std and not callee.is_begun:
        # Printed first, to learn whether it can fail.
        functions.print_function(body.unit, callee)
    body.announce(callee.needs_place if is_std else callee.symbol.foreign is not None)
    body.push_call(call_text(callee.name, body.pop_many(count)), result)


def _intrinsic(body: Body, name: str, count: int, result: Layout) -> None:
    if name in _CHECKS_NULL:
        body.check_null(0)
    if name in _PURE or name.startswith("math_"):
        body.push_pure("mew_" + name, body.pop_many(count), result)
    elif name == "copy":
        _copy(body)
    elif name == "fail":
        body.write_memory(f"mew_fail_with({body.pop().text}, {body.place()});")
    else:
        body.push_call(call_text("mew_" + name, body.pop_many(count)), result)


def _copy(body: Body) -> None:
    body.peek(4)
    source, start, target, target_start, count = body.pop_many(5)
    body.write_memory(
        f"MEW_MOVE_ITEMS(&{target.within(POSTFIX)}.items[{target_start.text}],"
        f" &{source.text}.items[{start.text}], sizeof *{source.text}.items * {count.within(POSTFIX)});"
    )


def numbered(unit: Unit, types: list[Type]) -> list[str]:
    """Declarations of the parameters p0, p1…"""
    return [layout_of(unit, type).declare(f"p{index}") for index, type in enumerate(types)]


def forwarding(function: str, first: list[str], count: int, result: Layout) -> str:
    """A statement that passes `first` and the numbered parameters on, and returns the result."""
    call = f"{function}({', '.join(first + [f'p{index}' for index in range(count)])});"
    return call if result.type is VOID else "return " + call


def _function_value(body: Body, instruction: FunctionValue) -> None:
    unit, symbol = body.unit, instruction.function
    type = body.close(instruction.type)
    assert isinstance(type, FunctionType)
    lambda_ = reach(unit, symbol, _type_arguments(body, instruction))
    is_closure = instruction.op is Op.CLOSURE
    if not lambda_.thunk:
        lambda_.thunk = unit.names.claim("Code" + lambda_.name[2:])
        result = layout_of(unit, type.result)
        parameters = ", ".join(["void *captures", *numbered(unit, list(type.parameters))])
        statement = forwarding(lambda_.name, ["captures"] if is_closure else [], len(type.parameters), result)
        unit.add_helper("static " + result.declare(f"{lambda_.thunk}({parameters})"), [statement])
    captures = body.pop() if is_closure else None
    text = f"(mew_function){{(mew_code){lambda_.thunk}, {'NULL' if captures is None else captures.text}}}"
    body.push(Value(text, layout_of(unit, type), CONSTANT if captures is None else captures.effect, POSTFIX))


def _invoker(unit: Unit, type: FunctionType) -> str:
    name = unit.known_helper("Invoke", type)
    if not name:
        name = unit.name_helper("Invoke", layout_of(unit, type))
        result = layout_of(unit, type.result)
        parameters = numbered(unit, list(type.parameters))
        code = f"(({result.declare('(*)')}({', '.join(['void *', *parameters])}))function.code)"
        heading = result.declare(f"{name}({', '.join(['mew_function function', *parameters])})")
        unit.add_helper("MEW_INLINE " + heading, [forwarding(code, ["function.captures"], len(parameters), result)])
    return name


def print_foreign(unit: Unit, instance: Instance, foreign: ForeignFunction) -> None:
    symbol = instance.symbol
    c_types: list[str] = []
    arguments: list[str] = []
    for index, parameter in enumerate(symbol.parameters):
        layout = layout_of(unit, parameter.type)
        if layout.shape is Shape.STRING:
            c_types.append("const char *")
            arguments.append(f"mew_c_string(p{index})")
        else:
            c_types.append("void *" if layout.shape is Shape.ARRAY else layout.spelling)
            arguments.append(layout.pointer_in(f"p{index}") or f"p{index}")
    result = layout_of(unit, symbol.result)
    parameters = parameter_list(numbered(unit, [parameter.type for parameter in symbol.parameters]))
    heading = "static " + result.declare(f"{instance.name}({parameters})")
    if "float" in c_types or "double" in c_types:
        c_types.append("...")  # It may be variadic, as `printf` is, and then must be told which registers hold floats.
    # Any byte but 0 is true.
    code = f"(({'uint8_t' if result.type is BOOL else result.spelling} (*)({parameter_list(c_types)}))code)"
    lines = [
        heading + " {",
        f"    static mew_foreign function = {{{quoted(foreign.library)}, {quoted(foreign.symbol)}, NULL}};",
        "    mew_code code = mew_enter_foreign(&function);",
        "    " + forwarding(code, arguments, 0, result),
        "}",
    ]
    unit.prototypes.append(heading + ";")
    instance.lines = [(line, symbol.span) for line in lines]
