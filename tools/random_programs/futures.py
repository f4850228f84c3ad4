"""`await` around any expression, `async` functions and lambdas, and futures that overlap and are cancelled."""

from __future__ import annotations

import random_programs.expressions as expressions
import random_programs.statements as statements
from random_programs.model import I32, Function, Kind, Scope, Type, Variable, Writer, option_of

OVERLAPS = "// Its futures overlap."
_HELPERS = [
    "async fn later<T>(ms: i32, value: T) -> T {",
    "    if ms >= 0 { await delay(ms); }",
    "    return value;",
    "}",
    "async fn soon(ms: i32, mut value: i32) -> i32 {",  # Small, and not generic, so it is inlined.
    "    if ms >= 0 { value += 1; await delay(ms); }",
    "    return value;",
    "}",
]


def awaited(w: Writer, type: Type, depth: int) -> str:
    fitting = [function for function in w.async_functions if function.result == type]
    if fitting and w.scope.repeats == 0 and w.chance(0.5):
        return f"(await {_call(w, w.pick(fitting))})"
    if depth > 0 and w.chance(0.15):
        with w.inside(scope=Scope(w.scope.variables, None, False, w.scope.repeats + 1, may_await=True)):
            return f"(await (|| {{ {statements.simple(w, 1)} return {_later(w, type, depth - 1)}; }})())"
    return _later(w, type, depth)


def _later(w: Writer, type: Type, depth: int) -> str:
    name = "soon" if type == I32 and w.chance(0.7) else f"later<{type}>"
    return f"(await {name}({w.pick([-1, 0, 0, 1, 2, 5])}, {expressions.expression(w, type, depth)}))"


def _call(w: Writer, function: Function) -> str:
    receiver = "" if function.receiver is None else expressions.expression(w, function.receiver, 0) + "."
    return f"{receiver}{function.name}({', '.join(expressions.expression(w, type, 0) for type in function.parameters)})"


def _statements(w: Writer, count: int) -> list[str]:
    return statements.sequence(w, count - 2, 1) if w.is_small else statements.sequence(w, count, 2)


def declarations(w: Writer) -> list[str]:
    lines = list(_HELPERS)
    for _ in range(w.how_many(2, 3)):
        result = w.printable_type()
        result = option_of(result) if w.chance(0.25) else result  # For `?`.
        parameters = [Variable(f"p{index}", w.some_type(), w.chance(0.4)) for index in range(w.random.randint(0, 3))]
        written = ", ".join(f"{'mut ' * each.is_mutable}{each.name}: {each.type}" for each in parameters)
        unions = [type for type in w.types if type.kind is Kind.UNION and not type.arguments]
        receiver = w.pick(unions) if unions and w.chance(0.5) else None
        own = [] if receiver is None else [Variable("self", receiver)]
        function = Function(w.fresh("slow"), receiver, tuple(each.type for each in parameters), result)
        with w.inside(*own, *parameters, scope=Scope(result=result, repeats=1, may_await=True)):
            body = [f'defer print("[{function.name}]");'] * w.chance(0.7) + _statements(w, 3)
            body.append(f"return {expressions.expression(w, result, 2)};")
        w.async_functions.append(function)
        text = statements.braced(f"{'pub ' * len(own)}async fn {function.name}({written}) -> {result}", body)
        lines += statements.braced(f"impl {receiver}", text) if own else text
    return lines


def entry(w: Writer) -> list[str]:
    with w.inside(scope=Scope(may_await=True)):
        body = _statements(w, 2)
        if w.chance(0.5):
            body += _overlapping(w)
        body += [f"note(await {_call(w, function)});" for function in w.async_functions]
        body += statements.show(w.scope.variables)
    return [*statements.braced("async fn start()", body), "pub fn run() { use_virtual_clock(); start().wait(); }"]


def _overlapping(w: Writer) -> list[str]:
    starts, ends = [OVERLAPS], []
    for function in w.async_functions * w.how_many(2, 2):
        name, call = w.fresh("future"), _call(w, function)
        if function.result.kind is not Kind.ARRAY and w.chance(0.2):
            call = f"{w.pick(['race', 'all'])}(new Future<{function.result}>[] {{ {call}, {_call(w, function)} }})"
        starts.append(f"let {name} = {f'timeout({w.random.randint(0, 12)}, {call})' if w.chance(0.5) else call};")
        ends.append(w.pick([f"note(await {name});", f"{name}.cancel(); await delay({w.random.randint(0, 3)});"]))
    return [*starts, *statements.sequence(w, 1 - w.is_small, 1), *w.random.sample(ends, len(ends))]
