"""Code in the shapes that an optimisation looks for, often changed just enough that it must not apply."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

import random_programs.chains as chains
import random_programs.expressions as expressions
import random_programs.statements as statements
from random_programs.model import (
    BOOL,
    CHAR,
    F32,
    F64,
    I32,
    STRING,
    Kind,
    Variable,
    Writer,
    array_of,
    option_of,
    pair_of,
)


def _build_string(w: Writer, nesting: int) -> list[str]:
    """`+=` on a string in a loop, which may also read it, reset it, capture it or leave early."""
    text = Variable(w.fresh("s"), STRING, True)
    index = Variable(w.fresh("i"), I32)
    is_null = w.chance(0.1)
    first = "null" if is_null else w.pick(['""', expressions.expression(w, STRING, 1)])
    header = f"for {index.name} in {chains.counted(w, 0)}"
    with w.inside(index, scope=replace(w.scope, is_in_loop=True, repeats=w.scope.repeats + 1)):
        body = []
        for _ in range(w.random.randint(1, 3)):
            piece = expressions.bounded(w, w.pick([STRING, STRING, CHAR]), 2)
            body.append(w.pick([f"{text.name} += {piece};", f"{text.name} = {text.name} + {piece};"]))
            if w.chance(0.3):
                test = w.pick([f"!{text.name}.is_empty()", f'{text.name} != ""', f"{text.name}.length() > 0"])
                body.insert(len(body) - (not is_null), f'if {test} {{ {text.name} += ","; }}')
            if w.chance(0.2) and not is_null:
                w.declare(text)
            if w.chance(0.4):
                body += w.pick([statements.leave, statements.branch])(w, 0)
    if not is_null:
        w.declare(text)
    loop = statements.braced(header, body)
    if w.chance(0.3):
        loop = statements.braced(f"for {w.fresh('i')} in 0..2", loop + statements.show((text,)) * w.chance(0.5))
    return [f"let mut {text.name}: string = {first};", *loop, f'println($"{{{text.name}}} {{{text.name} == null}}");']


def _fill_builder(w: Writer, nesting: int) -> list[str]:
    name = w.fresh("builder")
    inner = w.pick(["", f"{{{name}}}", f"{{appended({name})}}", f"{{emptied({name})}}"])
    pieces = [expressions.expression(w, STRING, 2), f'$"{{{expressions.expression(w, I32, 1)}}}{inner}."']
    return [f"let {name} = Builder::new();", *[f"{name}.append({piece});" for piece in pieces], f"note({name});"]


def _finish_builder(w: Writer, nesting: int) -> list[str]:
    """A builder whose text is taken, while something may still hold it and others are filled."""
    name, kept, other = w.fresh("builder"), w.fresh("list"), w.fresh("builder")
    lent = [f"note(appended({name}));", f"{name}.append('a').append(1);", f"note({name}.to_string());"]
    held = [f"{kept}.add({name});", f"{kept}.add({name}.append('b'));", f"{kept}.add(through_array({name}));"]
    steps = [w.pick(lent * 2 + held) for _ in range(w.random.randint(1, 3))] + [f"note({name}.to_string());"]
    steps += [f"let {other} = Builder::new();", f"{other}.append(7);", f"note({other}.to_string());"]
    made = [f"let {name} = Builder::new();"]
    header = f"for {w.fresh('i')} in 0..2"
    loop = made + statements.braced(header, steps) if w.chance(0.3) else statements.braced(header, made + steps)
    return [f"let {kept} = List<Builder>::new();", *loop, f"note({kept});"]


def _read_slices(w: Writer, nesting: int) -> list[str]:
    """Slices that are only read, in a loop that also asks for the length. Some are out of range."""
    text, index = w.fresh("s"), w.fresh("i")

    def part() -> str:
        end = w.pick([f"{index} + 1", f"{text}.length()", f"note({index})"] + [f"{index} + 2"] * w.chance(0.1))
        cuts = [f"[{index}..{end}]", f".take({index})", f".skip({index} - 1)", f".skip({index}).take(2)", ".trim()"]
        return text + w.pick(cuts) + w.pick(["", "", ".trim()"])

    other = expressions.expression(w, STRING, 1)
    readers = [f'$"<{{{part()}}}>"', f"{part()} + {part()}", f"{part()} == {other}", f'{part()} != "1"']
    readers += [f"{part()}.parse_i32()", f"Builder::new().append({part()})", part()]
    body = [f"note({w.pick(readers)});" for _ in range(2)]
    is_changed = w.chance(0.2)
    first = w.pick(['" -12 "', '"1é 😀"', '"a1"', '""'])
    loop = statements.braced(f"for {index} in 0..{text}.length()", body + [f'{text} = "é" + {text};'] * is_changed)
    return [f"let {'mut ' * is_changed}{text} = through_array({first});", *loop]


def _index_near_the_ends(w: Writer, nesting: int) -> list[str]:
    """Some of these loops step outside the array, and have to fail there."""
    array, size, outer, inner = w.fresh("v"), w.fresh("n"), w.fresh("i"), w.fresh("i")
    is_risky = w.chance(0.15)
    mutable = "mut " * w.chance(0.3)
    made = w.pick([f"new i32[{size}]", "new i32[3]", "new i32[] { 4, 5, 6 }", "through_array(new i32[3])"])
    ends = [f"{array}.count", f"{array}.count - 1", size, "3", "2"]
    start = w.pick(["0", "0", "1"] + ["-1"] * is_risky)
    end = w.pick([f"..{each}" for each in ends] + [f"..={w.pick(ends)}", f"..{w.pick(ends)} + 1", "..4"] * is_risky)
    span = w.pick([f"0..{outer}", f"{outer} + 1..{array}.count", f"0..={outer}"] + [f"{outer} - 1..3"] * is_risky)
    body = [f"{array}[{outer}] += {outer};", f"for {inner} in {span} {{ note({array}[{inner}]); }}"]
    if mutable:
        body.append(f"{array} = new i32[{w.pick([2, 1]) if is_risky else 3}];")
    return [
        f"let {w.pick(['', 'mut '])}{size} = through_array(3);",
        f"let {mutable}{array} = {made};",
        *statements.braced(f"for {outer} in {start}{end}", body),
        f"note({array});",
    ]


def _walk_array(w: Writer, nesting: int) -> list[str]:
    element = w.printable_type()
    if element.kind is Kind.ARRAY:
        return []
    declared = statements.let(w, array_of(element), 1)
    array, name = w.scope.variables[-1].name, w.fresh("i")
    if w.chance(0.5):
        header = f"for {name} in {w.pick('0001')}..{array}.count"
        return [declared, *statements.loop_body(w, header, nesting, Variable(name, I32, indexes=array))]
    return [declared, *statements.loop_body(w, f"for {name} in {array}", nesting, Variable(name, element))]


def _walk_characters(w: Writer, nesting: int) -> list[str]:
    text = f"({expressions.expression(w, STRING, 1)}.take(3) + {expressions.expression(w, CHAR, 0)}).chars()"
    text += w.pick(["", "", ".skip(1)", f".filter({expressions.lambda_of(w, [CHAR], BOOL, 1)})"])
    name = w.fresh("c")
    return statements.loop_body(w, f"for {name} in {text}", nesting, Variable(name, CHAR), first=f"note({name});")


def _change_list_while_walking(w: Writer, nesting: int) -> list[str]:
    items, item = w.fresh("list"), w.fresh("i")
    change = w.pick([f"add({item} + 1)", "pop()", "clear()", "remove_at(0)", f"insert(0, {item})"])
    walk = w.pick(["", ".skip(1)", f".map({expressions.lambda_of(w, [I32], I32, 1)})"])
    return [
        f"let {items} = (0..4).to_list();",
        f"for {item} in {items}{walk}.take(7) {{ note({item}); {items}.{change}; }}",
        f"note({items});",
    ]


def _walk_stored_chain(w: Writer, nesting: int) -> list[str]:
    """A chain is lazy, so what happens between its making and each of its walks shows in them."""
    name = w.fresh("chain")
    mutable = "mut " * w.chance(0.3)
    lines = [f"let {mutable}{name}: Enumerable<i32> = {chains.sequence(w, I32, 1, w.random.randint(0, 2))};"]
    for _ in range(2):
        lines.append(statements.simple(w, 1))
        item = w.fresh("i")
        replacement = f" {name} = {chains.sequence(w, I32, 0, 1)};" if mutable else ""
        walks = [f"note({name}.to_array());", f"note({name}.count());", f"note({name}.skip(1).first());"]
        lines.append(w.pick([*walks, f"for {item} in {name} {{ note({item});{replacement} }}"]))
    return lines


def _collect_closures(w: Writer, nesting: int) -> list[str]:
    """Lambdas that outlive the round of the loop that made them."""
    made, index, own = w.fresh("made"), Variable(w.fresh("i"), I32), Variable(w.fresh("v"), I32, True)
    with w.inside(index, own):
        function = expressions.lambda_of(w, [I32], I32, 2)
    return [
        f"let {made} = List<fn(i32) -> i32>::new();",
        f"for {index.name} in 0..2 {{ let mut {own.name} = {index.name}; {made}.add({function}); {own.name} += 5; }}",
        f'for each in {made} {{ println($"{{each(1)}} {{each(2)}}"); }}',
    ]


def _drain(w: Writer, nesting: int) -> list[str]:
    left, item = w.fresh("left"), w.fresh("b")
    header = f"while let .some({item}) = {left}.pop(){w.pick(['', '.map(|n| n + 1)', '.filter(|n| n != 1)'])}"
    return [f"let {left} = (0..3).to_list();", *statements.loop_body(w, header, nesting, Variable(item, I32))]


def _use_null(w: Writer, nesting: int) -> list[str]:
    """A use that must fail, at the right moment, although its result is not needed."""
    name = w.fresh("v")
    type, value, use = w.pick(
        [
            ("i32[]", "new i32[1]", w.pick(["#.count", "#[note(0)] = note(1)", "#.map(|n| note(n)).count()"])),
            ("string", '"ab"', w.pick(["#.length()", "#.chars().count()", "#.is_empty()"])),
            ("fn(i32) -> i32", "|n| n", w.pick(["#(note(1))", "(0..2).map(|n| note(n)).map(#).count()"])),
            ("List<i32>", "(0..2).to_list()", w.pick(["#.add(note(1))", "#.filter(|n| note(true)).first()"])),
            ("Enumerable<i32>", "0..2", w.pick(["#.take(note(0))", "#.take(0).count()", "(0..1).chain(#).count()"])),
        ]
    )
    condition = expressions.expression(w, BOOL, 1) if w.chance(0.2) else "through_array(false)"
    return [f"let {name}: {type} = if {condition} {{ null }} else {{ {value} }};", f"{use.replace('#', name)};"]


def _call_in_place(w: Writer, nesting: int) -> list[str]:
    """A method that changes a struct, called on each kind of place."""
    if not w.shapes:
        return []
    shape = w.pick(w.shapes)
    holder = w.pick([shape, array_of(shape), pair_of(I32, shape), array_of(pair_of(shape, shape))])
    declared = statements.let(w, holder, 1)
    name = w.scope.variables[-1].name
    place = w.pick(
        [text for text, type in expressions.places(w, False) if type == shape and re.match(rf"{name}\b", text)]
    )
    calls = [f"grow({expressions.expression(w, I32, 2)})", "doubled()", "captured()", "mapped(|n| n)"]
    call = f"{expressions.with_indexes(w, place, 1)}.{w.pick(calls)}"
    needs_its_function = any(word in call for word in ("?", "await", "return", "break", "continue"))
    in_lambda = call if needs_its_function else f"(|| {call})()"
    return [declared, f"note({w.pick([call, call, in_lambda])});", f"note({name});"]


def _compare_nested(w: Writer, nesting: int) -> list[str]:
    """`==` and keys disagree about NaN, however deep it lies, and agree about the two zeroes."""
    part = w.pick([F32, F64])
    floats = [f"{w.pick(['0.0', '-0.0', '1.0'])}{part} / through_array({w.pick('01')}{part})" for _ in range(2)]
    shapes = [f"Option<{part}>::some(#)", f"new Pair<{part}, i8> {{ first: #, second: 1 }}"]
    shape = w.pick([*shapes, f"Tree<{part}>::node(.leaf, #, .leaf)"])
    one, other, keys = w.fresh("v"), w.fresh("v"), w.fresh("keys")
    return [
        *[f"let {name} = {shape.replace('#', value)};" for name, value in zip((one, other), floats, strict=True)],
        f"let {keys} = Set<any>::new();",
        f'println($"{{{one} == {one}}} {{{one} != {other}}} {{{keys}.add({one})}} {{{keys}.add({other})}}");',
    ]


def _keys(w: Writer, nesting: int) -> list[str]:
    key = w.pick([w.some_type(), option_of(w.printable_type())])
    name = w.fresh("keys")
    values = [expressions.expression(w, key, 0) for _ in range(3)]
    adds = [f"note({name}.add({value}));" for value in [*values, w.pick(values)]]
    return [f"let {name} = Set<{key}>::new();", *adds, f"for each in {name} {{ note(each); }}"]


def _read_then_write_keys(w: Writer, nesting: int) -> list[str]:
    """Between a read and a write that look alike, the key or the map may change, and slots may move."""
    table, key = w.fresh("table"), w.fresh("key")
    empty = "Map<i32, i32>::new()"
    steps = [
        f"{table}[{key}] = note({table}.get({key})).unwrap_or(0) + 1;",
        f"if {table}.contains({key}) {{ {table}[{key}] += note({table}[{key}]); }}",
        f"note({table}.get({key}));",
        f"{table}.set({key}, 5);",
        f"{table}.remove({w.pick([key, key + ' - 1'])});",
        f"{key} = ({key} * 5 + 1) % 12;",
        f"{key} += 1;",
        f"if {key} % 7 == 6 {{ {w.pick([f'{table}.clear();', f'{table} = {empty};'])} }}",
    ]
    loop = statements.braced(f"for {w.fresh('i')} in 0..{w.pick([3, 14])}", [w.pick(steps) for _ in range(6)])
    return [f"let mut {table} = {empty};", f"let mut {key} = 0;", *loop, f"note({table});"]


def _for_each(w: Writer, nesting: int) -> list[str]:
    walked, element = chains.some_sequence(w, 1)
    name = w.fresh("a")
    return [f'{walked}.for_each(|{name}: {element}| {{ print($"{{{name}}};"); }});']


def _collect_huge_range(w: Writer, nesting: int) -> list[str]:
    """The walk ends the program long before an array of all its elements would be needed."""
    if w.chance(0.8):
        return []
    start, item = w.pick(["0", "-2000000000"]), w.fresh("a")
    step = f'|{item}| {{ assert(note({item}) < {start} + 2, "far enough"); return {item}; }}'
    return [f"note(({start}..2000000000).map({step}).{w.pick(['to_array', 'to_list', 'reversed'])}());"]


def _shuffle_copies(w: Writer, nesting: int) -> list[str]:
    """Copies, constants and tuples whose sources change on some paths before they are read."""
    names = [w.fresh("v") for _ in range(3)]
    pair = w.fresh("pair")

    def value() -> str:
        return w.pick([*names, *names, f"{pair}.0", f"{pair}.1", "7", f"{w.pick(names)} + 1"])

    def step(depth: int) -> str:
        held = w.fresh("v")
        forms = [f"{w.pick(names)} = {value()};", f"{pair} = ({value()}, {value()});", f"note({value()});"]
        if depth == 0 or w.chance(0.4):
            return w.pick(forms)
        first, second = step(depth - 1), step(depth - 1)
        return w.pick(
            [
                f"if {value()} < {value()} {{ {first} }} else {{ {second} }}",
                f"for {w.fresh('i')} in 0..2 {{ {first} if {value()} == 7 {{ break; }} {second} }}",
                f"{{ let {held} = {value()}; {first} {second} {w.pick(names)} = note({held}); }}",
                f"{{ let {held} = ({value()}, {value()}); {first} note({held}.0); {second} note({held}.1); }}",
            ]
        )

    starts = [
        f"let mut {name} = {w.pick([str(index), f'through_array({index})'])};" for index, name in enumerate(names)
    ]
    return [*starts, f"let mut {pair} = (3, 4);", step(3), step(3), *[f"note({name});" for name in names]]


def _drive_enumerator(w: Writer, nesting: int) -> list[str]:
    """Unlike `for`, it may change the source before it asks for an element, and ask again after the end."""
    array, walk = w.fresh("v"), w.fresh("walk")
    link = w.pick(["", ".skip(1)", ".take_while(|n| n != 2)", ".map(|n| note(n))", f".zip({array})", ".enumerate()"])
    body = [w.pick([f"note({walk}.current());", f"{array}[1] += 1;", f"{array}[0] += 1;"]) for _ in range(2)]
    loop = statements.braced(f"while {walk}.next()", body)
    if w.chance(0.3):
        loop = statements.braced(f"for {w.fresh('i')} in 0..2", loop)
    return [f"let {array} = new i32[] {{ 1, 2, 3 }};", f"let {walk} = {array}{link}.iter();", *loop]


def _index_characters(w: Writer, nesting: int) -> list[str]:
    """A `while` over characters, whose index may also be shown, skip one, or last into the next string."""
    letters, index, text = w.fresh("v"), w.fresh("i"), w.fresh("s")
    extra = w.pick(
        ["", "", f"note({index});", f"{letters}[{index}] = 'x';", f"if note(true) {{ {index} += 1; continue; }}"]
    )
    body = [f"note({letters}[{index}]);", extra, f"{index} += {w.pick('1112')};"]
    start = f"let mut {index} = {w.pick('0001')};"
    loop = [f"let {letters} = {text}.chars();", *statements.braced(f"while {index} < {letters}.count", body)]
    header = f'for {text} in new string[] {{ "😀é", "a😀cd" }}'
    return [start, *statements.braced(header, loop)] if w.chance(0.3) else statements.braced(header, [start, *loop])


def _vector_loop(w: Writer, nesting: int) -> list[str]:
    """Over two arrays that may be one, with rounds that may depend on each other, leave early or pass the end."""
    one, other, total, i, by = w.fresh("v"), w.fresh("v"), w.fresh("t"), w.fresh("i"), w.fresh("n")
    element = w.pick(["i32", "i32", "u32", "i64", "u8", "i16", "f64", "f32"])
    gathered = w.pick(["i32", "i64", "u32"])
    is_float = element[0] == "f"

    def place() -> str:
        return f"{w.pick([one, other])}[{i}{w.pick(['', '', ' + 1', ' - 1', ' - 8', f' + {by}'])}]"

    def value() -> str:
        bits = [] if is_float else [f"{place()} >> 3", f"{place()} << {by}", f"{place()} ^ {place()}"]
        choice = f"if {test()} {{ {place()} }} else {{ {place()} }}"
        return w.pick([place(), f"{place()} / 4", f"{place()} {w.pick('+-*')} {place()}", choice, *bits])

    def test() -> str:
        return f"{place()} {w.pick(['<', '>=', '==', '!='])} {w.pick([place(), '7'])}"

    def statement() -> str:
        term = f"({i if is_float else value()}) as {gathered}"
        gathers = [f"{total} {w.pick('+-^|')}= {term};", f"if {test()} {{ {total} += 2; }}"]
        gathers.append(f"if ({term}) {w.pick('<>')} {total} {{ {total} = {term}; }}")
        leaves = f"if {place()} == {w.pick([40, 99])} {{ {w.pick(['break', 'continue'])}; }}"
        return w.pick([f"{place()} = ({value()}) as {element};"] * 3 + [*gathers, leaves])

    made = f"(0..70).map(|n| (n * n * 37 % 251 - 90) as {element}).to_array()"
    end = w.pick(["55", "60", f"{one}.count - 9", f"45 + {by}"] + ["71"] * w.chance(0.2))
    loop = statements.braced(f"for {i} in 9..{end}", [statement() for _ in range(w.random.randint(1, 3))])
    return [
        f"let {one} = {made};",
        f"let {other} = through_array({w.pick([one, made])});",
        f"let mut {total}: {gathered} = 1;",
        *statements.braced(f"for {by} in {w.pick(['-1..1', '0..2', '8..9'])}", loop),
        f'println($"{{{one}}} {{{other}}} {{{total}}}");',
    ]


_HAZARDS: list[Callable[[Writer, int], list[str]]] = [
    *[_build_string, _walk_array] * 2,
    *[_fill_builder, _index_near_the_ends, _walk_characters, _change_list_while_walking, _walk_stored_chain],
    *[_collect_closures, _drain, _use_null, _keys, _for_each, _call_in_place, _call_in_place, _compare_nested],
    *[
        _collect_huge_range,
        _shuffle_copies,
        _shuffle_copies,
        _drive_enumerator,
        _index_characters,
        _read_then_write_keys,
    ],
    *[_vector_loop] * 2,
    *[_finish_builder, _read_slices],
]


def hazard(w: Writer, nesting: int) -> list[str]:
    return w.pick(_HAZARDS)(w, nesting)
