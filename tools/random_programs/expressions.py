"""Expressions of a wanted type. Each is safe as an operand, and many have side effects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import random_programs.chains as chains
import random_programs.control as control
import random_programs.futures as futures
import random_programs.generics as generics
import random_programs.patterns as patterns
import random_programs.statements as statements
from random_programs.literals import literal
from random_programs.model import (
    ANY,
    BOOL,
    CHAR,
    I32,
    INTEGERS,
    NUMBERS,
    PRIMITIVES,
    SHAPE,
    STRING,
    Kind,
    Scope,
    Type,
    Variable,
    Writer,
    array_of,
    function_of,
    option_of,
    promoted,
    result_of,
)

MIN_ARRAY_LENGTH = 3

Maker = Callable[[Writer, Type, int], str | None]


def expression(w: Writer, type: Type, depth: int) -> str:
    if w.scope.may_await and type.kind is not Kind.FUNCTION and w.chance(0.12):
        return futures.awaited(w, type, depth)
    if depth > 0:
        makers = _COMMON + _BY_KIND.get(type.kind, [build, build])
        for _ in range(4):
            made = w.pick(makers)(w, type, depth - 1)
            if made is not None:
                return made
    return (w.chance(0.75) and _read(w, type, 0)) or build(w, type, 0)


def build(w: Writer, type: Type, depth: int) -> str:
    if type in PRIMITIVES:  # Through an array, the value is out of the constant folder's sight.
        return f"through_array({literal(w, type)})" if w.chance(0.3) else literal(w, type)
    if type.kind is Kind.PARAMETER:
        return "p0"
    if type.kind is Kind.UNION:
        case = w.pick([name for name, payload in type.cases.items() if depth > 0 or type not in payload])
        payload = ", ".join(expression(w, part, depth - (part == type)) for part in type.cases[case])
        return f"{type}::{case}({payload})" if payload else f"{type}::{case}"
    if type.kind is Kind.ARRAY:
        element = type.arguments[0]
        length = w.random.randint(MIN_ARRAY_LENGTH, 5 if element in PRIMITIVES else MIN_ARRAY_LENGTH)
        if element in PRIMITIVES and w.chance(0.2):
            return f"(new {element}[{length}])" if element != STRING else "\"a,b,c\".split(',')"
        return f"(new {type} {{ {', '.join(expression(w, element, depth - 1) for _ in range(length))} }})"
    if type.kind is Kind.FUNCTION:
        return lambda_of(w, list(type.arguments[:1]), type.arguments[1], depth + 1)
    if type.kind is Kind.INTERFACE:
        return f"({expression(w, w.pick(w.shapes), depth)} as Shape)"
    if type.kind is Kind.ANY:
        return f"({expression(w, boxable_type(w), depth)} as any)"
    if type.kind is Kind.TUPLE:
        return f"({', '.join(expression(w, part, depth - 1) for part in type.arguments)})"
    names = w.random.sample(list(type.fields), len(type.fields))
    noted = "note" * (depth > 0 and w.chance(0.3))  # Shows the order in which the fields are worked out.
    fields = [f"{name}: {noted}({expression(w, type.fields[name], depth - 1)})" for name in names]
    return f"(new {type} {{ {', '.join(fields)} }})"


def boxable_type(w: Writer) -> Type:
    type = w.some_type()
    return I32 if type in (ANY, SHAPE) or type.kind is Kind.FUNCTION else type


def lambda_of(w: Writer, parameters: list[Type], result: Type, depth: int) -> str:
    """A struct's `self` stays out of it, since a lambda may not change that."""
    variables = [Variable(w.fresh("a"), type) for type in parameters]
    visible = tuple(v for v in w.scope.variables if v.name != "self" or v.type.kind is not Kind.STRUCT)
    header = f"|{', '.join(f'{variable.name}: {variable.type}' for variable in variables)}|"
    with w.inside(*variables, scope=Scope(visible, None, False, w.scope.repeats + 1)):
        if depth <= 0 or w.chance(0.7):
            return f"({header} {expression(w, result, depth)})"
        body = " ".join(statements.simple(w, depth - 1) for _ in range(w.random.randint(1, 2)))
        return f"({header} {{ {body} return {expression(w, result, depth - 1)}; }})"


def places(w: Writer, only_mutable: bool) -> list[tuple[str, Type]]:
    """Variables, and the fields and elements below them. `#` stands for an index that is still to be chosen."""
    found: list[tuple[str, Type]] = []
    pending = [(variable.name, variable.type, variable.is_mutable) for variable in w.scope.variables]
    while pending:
        text, type, is_mutable = pending.pop()
        if not only_mutable or (is_mutable and text != "self"):
            found.append((text, type))
        for name, field_type in (type.fields | type.properties).items():
            is_writable = type.kind is Kind.CLASS or (is_mutable and type.kind is not Kind.TUPLE)
            pending.append((f"{text}.{name}", field_type, is_writable))
        if type.kind is Kind.ARRAY:
            pending.append((f"{text}[#]", type.arguments[0], True))
    return found


def with_indexes(w: Writer, place: str, depth: int) -> str:
    first, *rest = place.split("[#]")
    for following in rest:
        counters = [variable.name for variable in w.scope.variables if variable.indexes == first]
        if counters and w.chance(0.8):
            index = w.pick(counters) + (w.pick([" + 1", " - 1"]) if w.chance(0.03) else "")
        elif w.chance(w.risk):
            index = expression(w, I32, depth)
        else:
            index = (
                f"{expression(w, I32, depth - 1)} & 1" if w.chance(0.4) else str(w.random.randrange(MIN_ARRAY_LENGTH))
            )
        first += f"[{index}]{following}"
    return first


def _read(w: Writer, type: Type, depth: int) -> str | None:
    choices = [text for text, found in places(w, False) if found == type]
    return with_indexes(w, w.pick(choices), depth) if choices else None


def assignment(w: Writer, place: str, type: Type, depth: int) -> str:
    target = with_indexes(w, place, depth)
    if type in NUMBERS and w.chance(0.6):
        operator = _operator(w, type)
        return f"{target} {operator}= {_right_operand(w, operator, type, depth)}"
    return f"{target} {'+=' if type == STRING and w.chance(0.6) else '='} {bounded(w, type, depth)}"


def bounded(w: Writer, type: Type, depth: int) -> str:
    """A value for storing in a loop. It is made from no variable that could grow."""
    if not type.can_grow():
        return expression(w, type, depth)
    visible = tuple(v for v in w.scope.variables if not v.type.can_grow() and v.type.kind is not Kind.FUNCTION)
    with w.inside(scope=replace(w.scope, variables=visible)):
        return expression(w, type, depth)


def _assign(w: Writer, type: Type, depth: int) -> str | None:
    choices = [text for text, found in places(w, True) if found == type]
    return f"({assignment(w, w.pick(choices), type, depth)})" if choices else None


def _call(w: Writer, type: Type, depth: int) -> str | None:
    choices = [function for function in w.functions if function.result == type]
    if not choices or w.scope.repeats > 1:
        return None
    function = w.pick(choices)
    receiver = "" if function.receiver is None else expression(w, function.receiver, w.pick([0, 0, depth])) + "."
    arguments = [expression(w, parameter, depth) for parameter in function.parameters]
    if function.receiver is None and w.chance(0.2):
        arguments = [f"p{index}: {argument}" for index, argument in enumerate(arguments)][::-1]
    return f"{receiver}{function.name}({', '.join(arguments)})"


def _invoke(w: Writer, type: Type, depth: int) -> str | None:
    choices = [v for v in w.scope.variables if v.type.kind is Kind.FUNCTION and v.type.arguments[1] == type]
    if not choices:
        return None
    callee = w.pick(choices)
    return f"{callee.name}({expression(w, callee.type.arguments[0], depth)})"


def _generic(w: Writer, type: Type, depth: int) -> str | None:
    if type.kind is Kind.FUNCTION:
        return None
    value = expression(w, type, depth)
    choice = w.random.randrange(7)
    if choice == 0:
        return f"choose<{type}>({expression(w, BOOL, depth)}, {value}, {expression(w, type, depth)})"
    if choice == 1:
        return f"twice<{type}>({expression(w, function_of(type, type), depth - 1)}, {value})"
    if choice == 2:
        return f"{w.pick(['through_closure', 'through_array', 'through_any'])}<{type}>({value})"
    return f"note<{type}>({value})"


def _conditional(w: Writer, type: Type, depth: int) -> str | None:
    if type.kind is Kind.FUNCTION:
        return None
    condition = expression(w, BOOL, depth)
    return f"(if {condition} {{ {expression(w, type, depth)} }} else {{ {expression(w, type, depth)} }})"


def _match(w: Writer, type: Type, depth: int) -> str | None:
    if type.kind is Kind.FUNCTION or depth == 0:
        return None
    subject, arms = patterns.match_arms(w, depth - 1, lambda: expression(w, type, depth - 1))
    return f"(match {subject} {{ {', '.join(arms)} }})"


def _propagate(w: Writer, type: Type, depth: int) -> str | None:
    result = w.scope.result
    if result is None or type.kind is Kind.FUNCTION or not (result.is_one("Option") or result.is_one("Result")):
        return None
    carrier = option_of(type) if result.is_one("Option") else result_of(type, result.arguments[1])
    return f"{expression(w, carrier, depth)}?"


def _operator(w: Writer, type: Type) -> str:
    return w.pick("+ - * / % + - *".split() + ("& | ^ << >>".split() if type.kind is Kind.INTEGER else []))


def _right_operand(w: Writer, operator: str, type: Type, depth: int) -> str:
    if operator in ("<<", ">>"):
        return expression(w, I32, depth)
    if operator in ("/", "%") and type.kind is Kind.INTEGER:
        if w.chance(0.4):
            return f"{w.pick([1, 2, 3, 7, 8, 10, 64])}{type}"
        if w.chance(w.risk * 5):
            return f"note<{type}>({expression(w, type, depth)})"
        return f"(({expression(w, type, depth)} | 1{type}) as {type})"
    return expression(w, type, depth)


def _meeting(w: Writer, left: Type) -> tuple[Type, Type]:
    """A type for the right operand, and the type of the operation."""
    right = w.pick(NUMBERS) if w.chance(0.3) else left
    met = promoted(left, right)
    return (right, met) if met is not None else _meeting(w, left)


def _as(text: str, found: Type | None, wanted: Type) -> str:
    return f"({text})" if found == wanted else f"(({text}) as {wanted})"


def _arithmetic(w: Writer, type: Type, depth: int) -> str:
    left = w.pick(NUMBERS) if w.chance(0.2) else type
    right, met = _meeting(w, left)
    operator = _operator(w, met)
    text = f"{expression(w, left, depth)} {operator} {_right_operand(w, operator, right, depth)}"
    return _as(text, promoted(left, left) if operator in ("<<", ">>") else met, type)


def _unary(w: Writer, type: Type, depth: int) -> str | None:
    operator = "~" if type.name[0] == "u" or (type in INTEGERS and w.chance(0.5)) else "-"
    return f"(({operator}{expression(w, type, depth)}) as {type})"


def _cast(w: Writer, type: Type, depth: int) -> str:
    return f"({expression(w, w.pick([*NUMBERS, CHAR]), depth)} as {type})"


def _measure(w: Writer, type: Type, depth: int) -> str | None:
    if type != I32:
        return None
    if w.shapes and w.chance(0.6):
        shape = w.pick([*w.shapes, SHAPE])
        value = expression(w, shape, w.pick([0, depth]))
        forms = [f"{value}.size()", f"{value}.grow({expression(w, I32, depth)})", f"{value}.doubled()"]
        forms += [f"{value}.mapped({lambda_of(w, [I32], I32, depth)})"]
        return w.pick(forms if shape == SHAPE else [*forms, f"stretch({value})"])
    if w.chance(0.5):
        return f"{expression(w, STRING, depth)}.length()"
    return f"{expression(w, array_of(w.pick(NUMBERS)), depth)}.count"


def _comparison(w: Writer, type: Type, depth: int) -> str:
    left = w.some_type()
    if not left.is_comparable():
        left = I32
    right = _meeting(w, left)[0] if left in NUMBERS else left
    operator = w.pick(["==", "!="] + (["<", "<=", ">", ">="] if left in (*NUMBERS, CHAR, STRING) else []))
    return f"({expression(w, left, depth)} {operator} {expression(w, right, depth)})"


def _logic(w: Writer, type: Type, depth: int) -> str:
    if w.chance(0.25):
        return f"(!{expression(w, BOOL, depth)})"
    return f"({expression(w, BOOL, depth)} {w.pick(['&&', '||'])} {expression(w, BOOL, depth)})"


def _type_test(w: Writer, type: Type, depth: int) -> str:
    if w.shapes and w.chance(0.3):
        return f"({expression(w, SHAPE, depth)} is {w.pick(w.shapes)})"
    return f"({expression(w, ANY, depth)} is {w.pick([boxable_type(w), *[SHAPE] * bool(w.shapes)])})"


def _downcast(w: Writer, type: Type, depth: int) -> str | None:
    if type.kind is Kind.FUNCTION or type == ANY or not w.chance(0.4):
        return None
    return f"(({expression(w, ANY if w.chance(w.risk * 5) else type, depth)} as any) as {type})"


def interpolation(w: Writer, type: Type, depth: int) -> str:
    shown = [w.printable_type() for _ in range(w.random.randint(1, 3))]
    holes = [f"{{{expression(w, each, depth)}{generics.format_for(w, each) * w.chance(0.25)}}}" for each in shown]
    return f'$"{w.pick([" ", ":", "", "{{}}"]).join(holes)}"'


def _join(w: Writer, type: Type, depth: int) -> str:
    operands = [expression(w, STRING, depth), expression(w, w.pick([STRING, STRING, CHAR]), depth)]
    w.random.shuffle(operands)
    return f"({' + '.join(operands)})"


def _chain(w: Writer, type: Type, depth: int) -> str | None:
    return chains.chain(w, type, depth) if type.kind is not Kind.FUNCTION and w.scope.repeats < 2 else None


def _bounded(w: Writer, type: Type, depth: int) -> str:
    return (generics.number if type in NUMBERS else generics.comparison if type == BOOL else generics.text)(
        w, type, depth
    )


def _element(w: Writer, type: Type, depth: int) -> str | None:
    return generics.element(w, type, depth) if w.chance(0.3) else None


def _control(w: Writer, type: Type, depth: int) -> str | None:
    return (w.chance(0.6) and control.attempt(w, type, depth)) or control.block_value(w, type, depth)


_COMMON: list[Maker] = [
    _control,
    _read,
    _assign,
    _call,
    _call,
    _invoke,
    _generic,
    _conditional,
    _match,
    _propagate,
    _downcast,
    _chain,
    _element,
]
_BY_KIND: dict[Kind, list[Maker]] = {
    Kind.INTEGER: [_arithmetic] * 6 + [_unary, _cast, _cast, _measure, _measure, _bounded],
    Kind.FLOAT: [_arithmetic] * 5 + [_unary, _cast, _cast, _bounded],
    Kind.BOOL: [*[_comparison] * 8, *[_logic] * 3, _type_test, _bounded, _bounded],
    Kind.CHAR: [_cast, _cast],
    Kind.STRING: [interpolation, interpolation, _join, _join, _bounded],
}
