"""The closed program as data. That it means the right thing is shown by every native run of a test program."""

import subprocess
from pathlib import Path

import pytest

import mewc
import mewc.closed.nodes as closed
from harness.platforms import TARGETS
from harness.stages import compile_file, compile_text
from mewc.closed.closing import close
from mewc.closed.verifier import verify
from mewc.diagnostics.model import InternalError
from mewc.native.declarations import Declarations
from mewc.native.generation import print_c

SAMPLE = Path(__file__).parent / "sample.mew"


def closed_form(compilation):
    program = close(compilation.lower(), compilation.library)
    return program, {function.name: function for function in program.functions}


def test_dump(snapshot):
    snapshot(SAMPLE.with_suffix(".closed"), mewc.emit("closed", SAMPLE, debug=True, verify=True))


RECORDS = """
    [struct] type Empty {}
    [struct] type Mixed { pub field a: u8; pub field b: i64; pub field c: Empty; pub field d: u16; pub field e: i32[]; }
    type Holder { pub field a: bool; pub field b: Mixed; pub field c: fn(); pub field d: any; pub field e: f32; }
    union Tree { leaf(u8), node(char, Tree, string) }
    println($"{new Holder[1][0].e} {Tree::leaf(1)}");
"""


@pytest.mark.skipif("native" not in TARGETS, reason="needs a C compiler")
def test_a_c_compiler_agrees_with_every_size_and_offset(tmp_path):
    from mewc.native.building import SOURCES, find_compiler

    program, _ = closed_form(compile_text(tmp_path, RECORDS, debug=True))
    c = Declarations(program)
    facts = [f"sizeof({c.spellings[each]}) == {each.size}" for each in program.layouts if each.name != "void"]
    for layout in program.records[1:]:
        struct, record = c.struct(layout), layout.record
        facts += [f"sizeof({struct}) == {record.size}", f"_Alignof({struct}) == {record.alignment}"]
        facts += [f"offsetof({struct}, {c.path(layout, field)}) == {field.offset}" for field in record.fields]
    assert {"Mixed", "Holder", "Tree_node"} <= {layout.name for layout in program.records}
    text = print_c(program).text() + "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    command = [*find_compiler(), "-fsyntax-only", "-I", SOURCES, "-x", "c", "-"]
    assert subprocess.run(command, input=text, capture_output=True, text=True).stderr == ""


def test_callbacks_of_two_types_pass_the_verifier(tmp_path):
    text = '[ffi("c")] static external fn both(f: fn(i32) -> i8, g: fn());\nboth(|n| 1, || {});'
    program, functions = closed_form(compile_text(tmp_path, text, debug=True))
    verify(program)
    assert len([name for name in functions if name.startswith("Callback_")]) == 2


def test_only_library_code_that_can_fail_needs_a_location(tmp_path):
    text = """
        use std.collections;
        fn safe(n: i32) -> i32 { return if n > 0 { safe(n - 1) } else { n / 2 }; }
        fn even(n: i32) -> i32 { return odd(n); }
        fn odd(n: i32) -> i32 { return if n > 9 { even(n - 1) } else { 1 / n }; }
        List<i32>::new().get(safe(1) + even(2));
    """
    _, functions = closed_form(compile_text(tmp_path, text, debug=True))
    assert [functions[name].needs_location for name in ("safe", "even", "List_get_i32")] == [False, False, True]


def statements(body):
    for statement in body:
        yield statement
        for inner in statement.bodies():
            yield from statements(inner)


def first(function, kind):
    return next(each for each in statements(function.body) if isinstance(each, kind))


DAMAGE = {
    "runs off its end": lambda total, _: total.body.pop(),
    "is not its own": lambda total, _: total.locals.pop(),
    "stands for": lambda total, _: setattr(first(total, closed.Store), "value", total.parameters[0]),
    "that it is not in": lambda total, _: total.body.insert(0, first(total, closed.Break)),
    "is not in the program": lambda _, program: program.functions.pop(),
    "order of operands": lambda _, program: first(program.entry, closed.Evaluate).operands.extend(
        first(program.entry, closed.Evaluate).operands
    ),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_the_verifier_objects(complaint):
    program, functions = closed_form(compile_file(SAMPLE, debug=True))
    DAMAGE[complaint](functions["total"], program)
    with pytest.raises(InternalError, match=f"closed form of .*{complaint}"):
        verify(program)


@pytest.mark.parametrize("debug", [False, True])
def test_an_evaluator_has_a_small_frame(tmp_path, debug):
    arms = "".join(
        f".op{n}(a, b) => {{ let l{n} = eval(a)?; let r{n} = eval(b)?; return .ok(l{n} + r{n}); }}" for n in range(100)
    )
    text = f"""
        union Expr {{ text(string), {", ".join(f"op{n}(Expr, Expr)" for n in range(100))} }}
        fn eval(e: Expr) -> Result<string, string> {{ match e {{ .text(t) => {{ return .ok(t); }} {arms} }} }}
        let _ = eval(.text(""));
    """
    _, functions = closed_form(compile_text(tmp_path, text, debug))
    assert sum(variable.layout.size for variable in functions["eval"].locals) < 500
