from pathlib import Path

import pytest

import mewc
from harness.stages import compile_text
from mewc.diagnostics.model import InternalError
from mewc.lir.effects import max_stack
from mewc.lir.model import Instruction, Op, Storage
from mewc.lir.printer import functions_of
from mewc.lir.stack import stacks_after
from mewc.lir.verifier import verify
from mewc.symbols.types import I32, I64

HERE = Path(__file__).parent


def definitions(folder, text):
    compilation = compile_text(folder, text)
    return {each.symbol.name: each for each in compilation.lower().module(compilation.library).types}


def method_of(folder, text, name="f"):
    compilation = compile_text(folder, text, debug=True)
    program = compilation.lower()
    function = next(each for each in functions_of(program.module(compilation.library)) if each.name == name)
    return program, program.method(function)


def test_dump(snapshot):
    snapshot(HERE / "sample.lir", mewc.emit("lir", HERE / "sample.mew", debug=True, verify=True))


UNIONS = """
union Plain { a, b }
union Value { whole(i64), real(f64), text(string), flag(bool) }
union Wide { box(f64, f64, f64, f64) }
union HoldsWide { one(Wide), other(i32) }
union Chain { end, link(Chain) }
union Even { zero, next(Odd) }
union Odd { next(Even) }
union HoldsEven { one(Even) }
union Wrapped { more(Option<Wrapped>) }
union Rose { node(Rose[]) }
"""


@pytest.mark.parametrize("order", [1, -1])
def test_small_unions_are_structs_in_any_order_of_declaration(tmp_path, order):
    found = definitions(tmp_path, "\n".join(UNIONS.splitlines()[::order]))
    structs = {name for name, definition in found.items() if definition.storage is Storage.STRUCT}
    assert structs == {"Plain", "Value", "HoldsWide", "HoldsEven", "Rose"}
    assert found["Chain$end"].shared == [1]
    assert found["Chain$link"].shared is None


def test_cases_share_fields_of_one_type(tmp_path):
    shape = definitions(tmp_path, "union Shape { dot(f32), box(f32, f32), named(string, f32) }")["Shape"]
    assert [str(field.type) for field in shape.fields] == ["i32", "f32", "f32", "string", "f32"]


def test_a_program_derives_only_what_it_can_use(tmp_path):
    text = """
        use std.collections;
        union Unused { a(i32) }
        union Inner { a(i32) }
        union Shown { a(Inner) }
        [struct] type Key { pub field n: i32; }
        fn use_them(shown: Shown, key: Key, keys: Set<Key>) { println($"{shown} {keys.add(key)}"); }
    """
    found = definitions(tmp_path, text)
    assert {name for name, definition in found.items() if definition.text} == {"Inner", "Shown"}
    assert {name for name, definition in found.items() if definition.same and definition.hash} == {"Key"}


def test_only_a_replaced_member_of_a_program_has_a_companion(tmp_path):
    text = """
        interface Named { }
        impl Named { pub fn kept() { } pub fn replaced() { } }
        type Cat { }
        impl Named for Cat { pub fn replaced() { } }
    """
    assert set(definitions(tmp_path, text)) == {"Named", "Cat", "Named$replaced"}


@pytest.mark.parametrize("keys, tables", [("1 | 2 | 3 | 5", 1), ("1 | 100 | 10000 | 1000000", 0), ("1 | 2", 0)])
def test_only_dense_keys_get_a_table(tmp_path, keys, tables):
    _, method = method_of(tmp_path, f"fn f(n: i32) -> i32 {{ return match n {{ {keys} => 1, _ => 0 }}; }}")
    assert sum(instruction.op is Op.SWITCH for instruction in method.instructions) == tables


def test_the_stack_after_each_instruction(tmp_path):
    program, method = method_of(tmp_path, "fn f(a: i64, b: i32) -> i64 { return a + b; }")
    assert stacks_after(program, method) == [[I64], [I64, I32], [I64, I64], [I64], []]
    assert max_stack(method) == 2


def first(method, op):
    return next(instruction for instruction in method.instructions if instruction.op is op)


def replace(method, old, op):
    method.instructions[method.instructions.index(old)] = Instruction(op, old.span, old.type)


DAMAGE = {
    "takes 'i64', but the stack holds 'i32'": lambda m: m.instructions.remove(first(m, Op.CONVERT)),
    "the stack is not empty": lambda m: m.instructions.remove(first(m, Op.STORE_LOCAL)),
    "before it is stored": lambda m: replace(m, first(m, Op.STORE_LOCAL), Op.POP),
    "stands nowhere": lambda m: m.instructions.remove(first(m, Op.LABEL)),
    "there is no such slot": lambda m: setattr(first(m, Op.LOAD_ARGUMENT), "slot", 9),
    "runs off its end": lambda m: setattr(m.instructions[-1], "op", Op.POP),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_the_verifier_objects(tmp_path, complaint):
    text = "fn f(a: i32) -> i64 { let mut sum = 0i64; if a > 0 { sum += a; } return sum; }"
    program, method = method_of(tmp_path, text)
    DAMAGE[complaint](method)
    with pytest.raises(InternalError, match=f"LIR of f .*{complaint}"):
        verify(program, method)


def test_the_locals_of_a_long_function_share_slots(project):
    steps = "".join(
        f"if t > 0 {{ let a = t * 3 + {n}; let b = a % 7; t = (a + b + b + kept) % 999; }}" for n in range(700)
    )
    project.write(f"""
        fn f(mut t: i32) -> i32 {{
            for round in 0..2 {{ let kept = t + round; {steps} }}
            return t;
        }}
        println($"{{f(5)}}");
    """)
    total = 5
    for round in range(2):
        kept = total + round
        for n in range(700):
            if total > 0:
                a = total * 3 + n
                total = (a + 2 * (a % 7) + kept) % 999
    assert mewc.emit("lir", function="f").count(".local") < 10
    assert mewc.run(verify=True).stdout == f"{total}\n"


@pytest.mark.parametrize("stage", ["lir", "il"])
def test_a_dump_shows_the_source_and_not_what_is_derived(project, stage):
    project.write("""union Sign { plus(i32), minus }
        let numbers = new i32[] { args().count };
        let total = numbers.fold(0, |sum, n| sum + n * 7);
        println($"{Sign::plus(total)}");
    """)
    text = mewc.emit(stage)
    assert text.index("// 3 | let total = ") < text.index("// inlined from ") < text.index("// 4 | println(")
    assert "plus_value" in text and "// %index" in text
    assert '"minus"' not in text and '"minus"' in mewc.emit(stage, derived=True)
