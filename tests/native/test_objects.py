"""`--target x64` and `--target llvm`, which give the C compiler an object to link."""

import random
import re
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import pytest

import mewc
from harness.objects import needs_x64
from harness.projects import ROOT
from harness.stages import compile_file
from mewc.closed.closing import close
from mewc.driver.stack import run_stages
from mewc.errors import MewError
from mewc.flat.runtime import MACROS
from mewc.native.building import SOURCES
from mewc.x64.generation import print_assembly, write_object

pytestmark = needs_x64
both = pytest.mark.parametrize("target", ["x64", "llvm"])

NUMBERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"]


def crowded_program(seed):
    """More live values, arguments and nested operands than there are registers, and calls that permute them."""
    chance = random.Random(seed)
    lines = ["let one = args().count + 1;", "let halves = new f64[] { 0.5, 1.5, 2.5, 3.5 };"]

    def tree(names, type, depth):
        if depth == 0:
            return f"({chance.choice([*names, f'halves[({chance.choice(names)} as i32) & 3]'])} as {type})"
        inner = chance.choice(NUMBERS[4:]) if chance.random() < 0.2 else type
        left, right = tree(names, inner, chance.randrange(depth)), tree(names, inner, depth - 1)
        operator = chance.choice(["+", "-", "*", "/"] + (["%", "<<", ">>", "^"] if inner[0] != "f" else []))
        if operator in "/%" and inner[0] != "f":
            right = f"({right} & 63 | 1)"
        return f"(({left} {operator} ({right}{' as i32' if operator in ('<<', '>>') else ''})) as {type})"

    for number in range(6):
        types = {f"p{index}": chance.choice([*NUMBERS, "string"]) for index in range(chance.choice([3, 5, 9, 15]))}
        types["q"] = "i32"
        names = [name for name, type in types.items() if type != "string"]
        fields = " ".join(f"pub field {name}: {type};" for name, type in types.items())
        lines.append(f"[struct] type S{number} {{ {fields} }}")
        lines.append(f"fn f{number}({', '.join(f'mut {n}: {t}' for n, t in types.items())}, halves: f64[], left: i32)")
        lines.append(f"    -> S{number} {{ for round in 0..2 {{")
        lines += [f"    {name} = {tree(names, types[name], 4)};" for name in names]
        lines.append(f'    }} println($"{" ".join(f"{{{name}}}" for name in types)}");')
        lines.append(f"    if left == 0 {{ return new S{number} {{ {', '.join(f'{n}: {n}' for n in types)} }}; }}")
        swapped = [f"{chance.choice(names)} as {type}" if type != "string" else name for name, type in types.items()]
        lines.append(f"    return f{number}({', '.join(swapped)}, halves, left - 1); }}")
        first = [f'"s{n}"' if t == "string" else f"(one * {chance.randrange(99)}) as {t}" for n, t in types.items()]
        lines.append(f"let s{number} = f{number}({', '.join(first)}, halves, 2);")
        lines.append(f'println($"{" ".join(f"{{s{number}.{name}}}" for name in types)}");')
    return "\n".join(lines)


@both
@pytest.mark.parametrize("seed", [0, *[pytest.param(seed, marks=pytest.mark.thorough) for seed in (1, 2, 3)]])
def test_values_survive_a_shortage_of_registers(project, target, seed):
    project.write(crowded_program(seed))
    expected, ended = mewc.run(target="mir", debug=True), mewc.run(target=target, debug=seed % 2 == 1)
    assert expected.stdout.count("\n") == 24
    assert (ended.stdout, ended.stderr) == (expected.stdout, "")


def instructions(path):
    """As objdump reads them, with the number of an instruction in place of each address."""
    command = ["objdump", "--disassemble", "--reloc", "--wide", "--no-show-raw-insn", "-M", "intel", path]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"^ *([0-9a-f]+):\t(.*)", text, re.MULTILINE)
    numbers = {address: str(index) for index, (address, _) in enumerate(rows)}
    found = []
    for _, row in rows:
        row, _, relocation = re.sub(r"\s+[0-9a-f]+: R_X86_64_", "|", row).partition("|")
        row = re.sub(r"\b([0-9a-f]+) <.*>", lambda target: numbers.get(target[1], "?"), row)
        row = re.sub(r"(sh[lr]|sar)(\s+\w+),0x1$", r"\1\2,1", row)  # `as` has a form for that.
        found.append((re.sub(r"rip\+0x\w+", "rip", row), relocation))
    return found


@pytest.mark.skipif(not shutil.which("as") or not shutil.which("objdump"), reason="binutils is not installed")
@pytest.mark.parametrize(
    "sample",
    ["", "tests/programs/numbers/casts.mew", pytest.param("samples/json/main.mew", marks=pytest.mark.thorough)],
)
def test_the_gnu_assembler_makes_the_same_instructions_of_our_text(project, sample):
    compilation = compile_file(ROOT / sample if sample else project.write(crowded_program(0)).folder / "main.mew")
    program = run_stages(lambda: close(compilation.lower(), compilation.library))
    Path("ours.o").write_bytes(write_object(program))
    subprocess.run(["as", "-o", "theirs.o"], input=print_assembly(program).text().encode(), check=True)
    ours = instructions("ours.o")
    assert len(ours) > 500
    assert ours == instructions("theirs.o")


def test_only_the_known_routines_are_macros():
    """Any other would have no copy for an object to call. Make it a MEW_INLINE function."""
    headers = "".join(Path(SOURCES, name).read_text() for name in ("mew.h", "intrinsics.h"))
    assert set(re.findall(r"#define mew_(\w+)", headers)) <= MACROS.keys()


TANK = """\
type Tank { pub field litres: i32; }
fn fill(start: i32, name: string) -> i32 {
    let tank = new Tank { litres: start };
    let mut total = tank.litres * 2;
    total += 5;
    return total;
}
let result = fill(10, "oil");
println($"{result}");
"""


@both
@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_gdb_steps_through_mew_source(project, target):
    project.write(TANK)
    commands = ["break fill", "run", "next", "next", "backtrace"]
    commands += ["print total", "print tank->litres", "print *name.bytes@name.size"] * (target == "x64")
    words = [word for command in [*commands, "next", "finish"] for word in ("-ex", command)]
    executable = mewc.build(target=target, debug=True).path
    gdb = ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *words, executable]
    session = subprocess.run(gdb, capture_output=True, text=True, timeout=120).stdout
    assert re.findall(r"^(\d+)\t", session, re.MULTILINE) == ["3", "4", "5", "6", "8"], session
    assert re.search(r"#0 +fill \(.*main.mew:5\n#1 .* main \(\) at .*main.mew:8\n", session), session
    assert target != "x64" or '$1 = 20\n$2 = 10\n$3 = "oil"\n' in session, session


@both
def test_recursion_goes_deep_and_an_endless_one_ends(project, target):
    project.write("""
        fn down(n: i32) -> i32 { return if n == 0 { 0 } else { down(n - 1) + 1 }; }
        fn on(n: i32) -> i32 { return on(n + 1); }
        println($"{down(100000)}");
        println($"{on(0)}");
    """)
    ended = mewc.run(target=target, timeout=120)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, "100000\n", "Unhandled error: Stack overflow\n")


@both
def test_a_backtrace_lists_every_frame(project, target):
    project.write('fn pick(n: i32) -> i32 {\nreturn new i32[1][n];\n}\npick(0);\nprintln($"{pick(9)}");')
    frames = "  at main.mew:2 in pick\n  at main.mew:5 in main\n"
    assert project.mew("--target", target, env={"MEW_BACKTRACE": "1"}).stderr.endswith(frames)


@both
def test_another_processor_is_named(project, target):
    project.write('println("x");')
    with mock.patch("platform.machine", return_value="aarch64"), pytest.raises(MewError) as refusal:
        mewc.build(target=target)
    assert str(refusal.value).endswith("is for Linux on x86-64, and this is Linux on aarch64; use --target native")


def test_only_building_needs_llvmlite(project):
    project.write('println("x");')
    with mock.patch.dict("sys.modules", {"llvmlite.binding": None}):
        assert "define internal i32 @fn_main()" in mewc.emit("llvm")
        with pytest.raises(MewError, match="pip install --upgrade llvmlite"):
            mewc.build(target="llvm")


def test_llvm_is_told_what_c_cannot_say(project):
    project.write("""
        type Pair { pub mut field a: i32; pub mut field b: i32; pub field items: i32[]; }
        fn mix(p: Pair, q: Pair, i: i32) -> i32 {
            p.a = 1;
            q.b = 2;
            return if i > 9 { mix(q, p, i - 1) } else { p.items[i] };
        }
        println($"{mix(null, null, args().count)}");
    """)
    text = mewc.emit("llvm")
    regions = re.findall(r"store i32 [12], ptr \S+, !tbaa (!\d+)", text)
    assert len(set(regions)) == 2
    assert re.search(r"load i32, .*!range", text) and re.search(r"br i1 .*label %failed.*!prof", text)
    assert "@mew_fail_index(ptr, ptr) nounwind cold noreturn" in text
