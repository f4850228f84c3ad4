"""Prints one instance of a function, instruction by instruction."""

from __future__ import annotations

from typing import Final, final

import mewc.lir.model as lir
import mewc.native.arithmetic as arithmetic
import mewc.native.calls as calls
import mewc.native.erasure as erasure
import mewc.native.keys as keys
import mewc.native.objects as objects
import mewc.native.splitting as splitting
import mewc.native.tables as tables
import mewc.native.texts as texts
from mewc.diagnostics.model import InternalError
from mewc.diagnostics.source import NO_SPAN
from mewc.lir.model import Instruction, Method, Op, Slot
from mewc.native.layouts import Shape, layout_of, parameter_list
from mewc.native.literals import quoted, scalar_literal, string_literal
from mewc.native.names import Scope, variable_name
from mewc.native.stack import CALLS, CONSTANT, POSTFIX, PREFIX, READS_MEMORY, READS_VARIABLES, Body, Value, repeatable
from mewc.native.statements import NOWHERE, Kind, Nesting
from mewc.native.unit import Instance, Unit
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import STRING, VOID, Type

_LONGEST_INLINE: Final = 24  # In statements. Mew code is full of small functions, made larger by their checks.


@final
class _Variables:
    """A method's arguments or its locals, each named when it is first used."""

    def __init__(self, slots: list[Slot]) -> None:
        self.slots = slots
        self.values: list[Value | None] = [None] * len(slots)
        self.is_addressed = [False] * len(slots)

    def get(self, body: Body, number: int) -> Value:
        value = self.values[number]
        if value is None:
            slot = self.slots[number]
            name = body.names.claim(variable_name(slot.name) if slot.name else f"v{number}")
            effect = READS_MEMORY if self.is_addressed[number] else READS_VARIABLES
            value = self.values[number] = repeatable(body.holder + name, body.layout(slot.type), effect)
            body.declarations.append(value.layout.declare(name) + ";")
        return value


def print_function(unit: Unit, instance: Instance) -> None:
    instance.is_begun = True
    outer_span = unit.span
    unit.span = instance.symbol.span if unit.is_users(instance.symbol.span) else instance.origin
    if instance.symbol.foreign is not None:
        calls.print_foreign(unit, instance, instance.symbol.foreign)
    else:
        method = unit.program.method(instance.symbol)
        _print_method(Body(unit, instance, len(method.instructions) > splitting.MAX_WHOLE), method)
    unit.span = outer_span


def _print_method(body: Body, method: Method) -> None:
    unit, instance, symbol = body.unit, body.instance, method.symbol
    arguments, locals = _Variables(method.arguments), _Variables(method.locals)
    for instruction in method.instructions:
        if isinstance(instruction, lir.SlotAccess) and instruction.op in (Op.LOCAL_ADDRESS, Op.ARGUMENT_ADDRESS):
            (locals if instruction.op is Op.LOCAL_ADDRESS else arguments).is_addressed[instruction.slot] = True
    parameters = [arguments.get(body, number).text.removeprefix(body.holder) for number in range(len(method.arguments))]
    declared = parameter_list([declaration.rstrip(";") for declaration in body.declarations])
    heading = body.layout(symbol.result).declare(f"{instance.name}({declared})")

    positions = [-1] * len(method.labels)
    body.statement_span = symbol.span
    for instruction in method.instructions:
        _follow_source(body, instruction)
        if isinstance(instruction, lir.Label):
            tables.end_run(body)
            positions[instruction.label] = body.last_label = len(body.statements)
            body.announced = ""
        else:
            _print_instruction(body, instruction, arguments, locals)
            if not body.stack:
                body.release_temporaries()

    heading = _specifiers(body, symbol) + heading
    unit.prototypes.append(heading + ";")
    instance.needs_place = body.needs_place
    if body.holder:
        instance.lines = _in_parts(body, heading, positions, parameters)
    else:
        names = Scope()
        labels = [names.claim(variable_name(f"{role}{number}")) for number, role in enumerate(method.labels)]
        lines = _opening(body, heading, body.declarations[len(parameters) :])
        lines.extend(Nesting(body.statements, positions, labels).render())
        lines.append(("}", lines.pop()[1] if lines[-1][0] == "    return;" else NO_SPAN))
        instance.lines = lines


def _opening(body: Body, heading: str, declarations: list[str]) -> list[tuple[str, int]]:
    symbol = body.instance.symbol
    lines = [(heading + " {", symbol.span)]
    lines.extend([("    " + declaration, NO_SPAN) for declaration in declarations])
    if body.unit.program.is_debug and body.users_span != NO_SPAN:
        lines.append((f"    MEW_FRAME({quoted(symbol.full_name())});", symbol.span))
    if len(lines) > 2:
        lines.append(("", NO_SPAN))
    return lines


def _in_parts(body: Body, heading: str, positions: list[int], parameters: list[str]) -> list[tuple[str, int]]:
    symbol = body.instance.symbol
    ending = "MEW_UNREACHABLE;" if symbol.is_noreturn else "return;"
    if symbol.result is not VOID:
        body.declarations.append(body.layout(symbol.result).declare("result;"))
        ending = "return v->result;"
    lines, statements = splitting.split(body, positions, parameters)
    lines.extend(_opening(body, heading, []))
    lines.extend([("    " + statement, symbol.span) for statement in [*statements, ending]])
    return [*lines, ("}", NO_SPAN)]


def _specifiers(body: Body, symbol: FunctionSymbol) -> str:
    if symbol.is_noreturn:
        return "static MEW_FAILURE " if body.needs_place else "static _Noreturn "
    return "static inline " if len(body.statements) <= _LONGEST_INLINE else "static "


def _follow_source(body: Body, instruction: Instruction) -> None:
    if instruction.statement != NO_SPAN:
        body.statement_span = instruction.statement
        if body.unit.is_users(instruction.statement):
            body.unit.span = body.users_span = instruction.statement
    body.span = instruction.span
    if body.unit.is_users(instruction.span):
        body.unit.span = body.users_span = instruction.span


def _print_instruction(body: Body, instruction: Instruction, arguments: _Variables, locals: _Variables) -> None:
    op = instruction.op
    slot = instruction.slot if isinstance(instruction, lir.SlotAccess) else 0
    if op is Op.LOAD_LOCAL or op is Op.LOAD_ARGUMENT:
        body.push((locals if op is Op.LOAD_LOCAL else arguments).get(body, slot))
    elif isinstance(instruction, lir.Constant):
        body.push(constant(body, instruction.type, instruction.value))
    elif op is Op.STORE_LOCAL or op is Op.STORE_ARGUMENT:
        variable = (locals if op is Op.STORE_LOCAL else arguments).get(body, slot)
        body.write_variable(f"{variable.text} = {body.pop().text};")
    elif op is Op.LOCAL_ADDRESS or op is Op.ARGUMENT_ADDRESS:
        variable = (locals if op is Op.LOCAL_ADDRESS else arguments).get(body, slot)
        objects.push_address(body, variable.text, variable.layout.type, CONSTANT)
    elif op is Op.ZERO:
        body.push(constant(body, instruction.type, None))
    elif op is Op.DUPLICATE:
        body.push(body.peek(0))
    elif op is Op.POP:
        _discard(body, body.pop())
    elif not (
        _print_control(body, instruction)
        or objects.print_instruction(body, instruction)
        or arithmetic.print_instruction(body, instruction)
        or calls.print_instruction(body, instruction)
        or texts.print_instruction(body, instruction)
        or erasure.print_instruction(body, instruction)
        or keys.print_instruction(body, instruction)
    ):
        raise InternalError(f"the native back end cannot print {op.name}")


def constant(body: Body, type: Type, constant: object) -> Value:
    """None gives the type's zero."""
    layout = body.layout(type)
    if constant is None:
        value = repeatable(layout.zero(), layout, CONSTANT)
        value.binding = PREFIX if layout.shape is Shape.SCALAR else POSTFIX
        value.is_zero = value.is_static = True
        return value
    if isinstance(constant, str):
        value = repeatable(string_literal(constant), layout_of(body.unit, STRING), CONSTANT)
    else:
        value = repeatable(scalar_literal(layout.type, constant), layout, CONSTANT)
        value.binding = PREFIX if value.text.startswith("-") else POSTFIX
    value.constant = constant
    value.is_static = True
    return value


def _discard(body: Body, value: Value) -> None:
    if value.effect == CALLS or not value.is_repeatable:
        body.add(Kind.PLAIN, f"(void){value.within(PREFIX)};")


def _print_control(body: Body, instruction: Instruction) -> bool:
    op = instruction.op
    if isinstance(instruction, lir.Jump) and op is not Op.JUMP:
        _branch(body, body.pop(), op is Op.JUMP_IF_TRUE, instruction.label)
    elif isinstance(instruction, lir.Jump):
        body.add(Kind.JUMP, "").label = instruction.label
    elif op is Op.RETURN and body.holder:
        if instruction.type is not VOID:
            body.add(Kind.PLAIN, f"v->result = {body.pop().text};")
        body.add(Kind.LEAVE, "return -1;")
    elif op is Op.RETURN:
        body.add(Kind.LEAVE, "return;" if instruction.type is VOID else f"return {body.pop().text};")
    elif isinstance(instruction, lir.Switch):
        labels = instruction.labels
        body.add(Kind.SWITCH, body.pop().text).cases = {str(value): label for value, label in enumerate(labels)}
    elif isinstance(instruction, lir.Fail):
        _leave(body, f"mew_fail_with({string_literal(instruction.reason)}, {body.place()});")
    elif op is Op.UNREACHABLE:
        _leave(body, "MEW_UNREACHABLE;")
    else:
        return False
    return True


def _branch(body: Body, condition: Value, when: bool, label: int) -> None:
    """A run of tests of one subject against constants becomes a switch."""
    equated = condition.equated if when else None
    if equated is not None and body.last_label < len(body.statements):
        previous = body.statements[-1]
        if previous.subject == equated[0] and previous.cases is not None:
            previous.kind, previous.text, previous.label = Kind.SWITCH, previous.subject, NOWHERE
            previous.cases.setdefault(equated[1], label)
            return
    branch = body.add(Kind.BRANCH, condition.text if when else condition.negation())
    branch.opposite = condition.negation() if when else condition.text
    branch.label = label
    if equated is not None:
        branch.subject, branch.cases = equated[0], {equated[1]: label}


def _leave(body: Body, text: str) -> None:
    body.settle(CALLS)
    body.add(Kind.LEAVE, text)
    body.pop_many(len(body.stack))
