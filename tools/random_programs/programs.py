"""Whole programs. Each is one file in a namespace of its own, so that many can share a compilation."""

from __future__ import annotations

from pathlib import Path

import random_programs.expressions as expressions
import random_programs.futures as futures
import random_programs.receivers as receivers
import random_programs.statements as statements
from random_programs.model import (
    ANY,
    I32,
    PARAMETER,
    SHAPE,
    Function,
    Kind,
    Scope,
    Type,
    Variable,
    Writer,
    array_of,
    option_of,
    pair_of,
    result_of,
    tree_of,
    tuple_of,
)

MARKER = "\n#### "  # With its seed, starts the output of each program.


def generate(seed: int, may_catch: bool = False, is_async: bool = False, is_small: bool = False) -> str:
    w = Writer(seed, may_catch, is_small)
    lines = [
        f"namespace p{seed};",
        "use shared;",
        "use std.collections;",
        "use std.text;",
        *["use std.futures;"] * is_async,
        "",
    ]
    for _ in range(w.how_many(3, 6)):
        lines += w.pick([_record, _record, _union, _union, _instance, _instance, _instance])(w)
    w.types += [ANY] * w.chance(0.4) + [SHAPE] * bool(w.shapes)
    for _ in range(w.chance(0.3) if is_small else w.random.randint(1, 3)):
        result = w.some_type()
        lines += _function(w, None, w.pick([result, result, option_of(result), result_of(result, w.printable_type())]))
        w.types.append(w.functions[-1].result)
    if w.chance(0.08 if is_small else 0.5):
        lines += _generic_function(w)
    if is_async:
        return "\n".join([*lines, *futures.declarations(w), *futures.entry(w), ""])
    with w.inside(scope=Scope()):
        body = statements.sequence(w, w.how_many(6, 9), 2 - is_small)
        for function in w.functions[-3:]:
            if function.receiver is None:
                arguments = ", ".join(expressions.expression(w, type, 1) for type in function.parameters)
                body.append(f"note({function.name}({arguments}));")
        body += statements.show(w.scope.variables)
    return "\n".join([*lines, *statements.braced("pub fn run()", body), ""])


def write_batch(folder: Path, programs: dict[int, str]) -> None:
    """The program's argument is the first seed to run, so that a run can go on after a failure."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "shared.mew").write_bytes(Path(__file__).with_name("shared.mew").read_bytes())
    main = ['#load "shared.mew"', "let first = args()[0].parse_i32().unwrap();"]
    for seed, text in programs.items():
        (folder / f"p{seed}.mew").write_text(text, encoding="utf-8")
        main.append(f'#load "p{seed}.mew"')
        main.append(f'if first <= {seed} {{ println("\\n{MARKER.lstrip()}{seed}"); p{seed}.run(); }}')
    (folder / "main.mew").write_text("\n".join(main) + "\n", encoding="utf-8")


def _record(w: Writer) -> list[str]:
    kind = w.pick([Kind.STRUCT, Kind.STRUCT, Kind.CLASS])
    fields = {"n": I32} | {w.fresh("f"): w.some_type() for _ in range(w.random.randint(0, 3))}
    type = Type(w.fresh(kind.name.capitalize()), kind, fields=fields)
    w.types.append(type)
    members = [f"pub mut field {name}: {part};" for name, part in fields.items()]
    if w.chance(0.4):
        members.append('pub mut field shown: i32 { get { print("[get]"); return n; } set { n = note(value) + 1; } }')
        type.properties["shown"] = I32
    if w.chance(0.7):
        members += _function(w, type, w.pick([I32, w.some_type()]))
    text = " ".join(f"{{{name}}}" for name in fields)
    lines = statements.braced(f"{'[struct] ' * (kind is Kind.STRUCT)}type {type}", members)
    lines.append(f'impl Display for {type} {{ pub fn display() -> string {{ return $"<{text}>"; }} }}')
    return lines + _shape(w, type, "n", "n += amount")


def _shape(w: Writer, type: Type, size: str, growth: str) -> list[str]:
    if w.chance(0.4):
        return []
    w.shapes.append(type)
    members = [f"pub fn size() -> i32 {{ return {size}; }}", f"pub fn grow(amount: i32) -> i32 {{ return {growth}; }}"]
    if w.chance(0.4):
        members.append("pub fn doubled() -> i32 { return self.grow(100); }")
    if w.chance(0.3):
        members.append("pub fn mapped<R>(f: fn(i32) -> R) -> R { f(self.size()); return f(self.grow(7)); }")
    return statements.braced(f"impl Shape for {type}", members)


def _union(w: Writer) -> list[str]:
    type = Type(w.fresh("Union"), Kind.UNION)
    for index in range(w.random.randint(2, 5)):
        payload = [type if index and w.chance(0.12) else w.some_type() for _ in range(w.pick([0, 0, 1, 1, 1, 2, 3]))]
        type.cases[w.fresh("c")] = tuple(payload)
    w.types.append(type)
    cases = [f"{name}({', '.join(map(str, payload))})" if payload else name for name, payload in type.cases.items()]
    lines = [f"union {type} {{ {', '.join(cases)} }}"]
    if w.chance(0.4):
        lines += statements.braced(f"impl {type}", _function(w, type, w.some_type()))
    return lines + _shape(w, type, '$"{self}".length()', "self.size() + amount")


def _instance(w: Writer) -> list[str]:
    one, other = w.some_type(), w.some_type()
    arrays = [array_of(one)] * 2 * (one.kind is not Kind.ARRAY)
    tuples = [tuple_of(one, other), tuple_of(other, I32, one)]
    w.types.append(w.pick([*arrays, option_of(one), result_of(one, other), pair_of(one, other), tree_of(one), *tuples]))
    return []


def _function(w: Writer, receiver: Type | None, result: Type) -> list[str]:
    parameters = [Variable(f"p{index}", w.some_type(), w.chance(0.4)) for index in range(w.random.randint(0, 3))]
    written = ", ".join(f"{'mut ' * each.is_mutable}{each.name}: {each.type}" for each in parameters)
    own = [] if receiver is None else [Variable("self", receiver, receiver.kind is Kind.STRUCT)]
    with w.inside(*own, *parameters, scope=Scope(result=result, repeats=1)):
        body = statements.sequence(w, w.pick([0, 1, 2, 4]) // (3 if w.is_small else 1), 1)
        body.append(f"return {expressions.expression(w, result, 2)};")
    function = Function(w.fresh("fun"), receiver, tuple(each.type for each in parameters), result)
    w.functions.append(function)
    return statements.braced(f"{'pub ' * len(own)}fn {function.name}({written}) -> {result}", body)


def _generic_function(w: Writer) -> list[str]:
    """It is called with two type arguments. Inside it, `p0` is where a value of `T` comes from."""
    name = w.fresh("generic")
    is_shape = any(each.has_text() for each in w.shapes)
    outer = w.types
    w.types = [*outer, PARAMETER, PARAMETER, option_of(PARAMETER), array_of(PARAMETER), pair_of(PARAMETER, I32)]
    w.types.append(tuple_of(I32, PARAMETER))
    with w.inside(Variable("p1", PARAMETER, True), scope=Scope(result=PARAMETER, repeats=1)):
        body = [statements.let(w, w.pick(w.types[-3:-1]), 0)]
        for _ in range(3):
            body += ([receivers.call(w)] if is_shape else []) + statements.sequence(w, 1, 1)
        body.append(f"return {expressions.expression(w, PARAMETER, 2)};")
    w.types = outer
    for number in range(2):
        type = w.pick([each for each in w.shapes if each.has_text()]) if is_shape else w.printable_type()
        w.functions.append(Function(receivers.marked(name, number, type), None, (type, type, type), type))
    return statements.braced(f"fn {name}<T{': Shape' * is_shape}>(p0: T, mut p1: T, p2: T) -> T", body)
