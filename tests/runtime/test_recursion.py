"""The promised depth fits whatever a frame's size, and endless recursion is reported whatever its route."""

import subprocess

import pytest

import mewc
from harness.objects import thoroughly
from harness.platforms import TARGETS, THOROUGH_TARGETS, needs_posix
from harness.projects import command_of

COMPILED = [target for target in TARGETS if target != "mir"] + THOROUGH_TARGETS
OVERFLOW = "Unhandled error: Stack overflow"


@pytest.mark.parametrize("debug", [False, pytest.param(True, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("target", [*COMPILED, *thoroughly("x64")])
def test_an_evaluator_of_a_hundred_arms_goes_100_000_deep(project, target, debug):
    arm = """.op{0}(a, b) => {{
        let x = eval(a)?;
        let y = eval(b)?;
        return if y == -{0} {{ .err($"bad {{x}} in op{0}") }} else {{ .ok(x + y * {0}) }};
    }}"""
    project.write(f"""
        union Expr {{ number(i64), {", ".join(f"op{n}(Expr, Expr)" for n in range(100))} }}
        fn eval(e: Expr) -> Result<i64, string> {{
            match e {{ .number(n) => {{ return .ok(n); }} {" ".join(arm.format(n) for n in range(100))} }}
        }}
        let mut e = Expr::number(0);
        for i in 0..100_000 {{ e = .op7(e, .number(1)); }}
        println($"{{eval(e)}}");
    """)
    ended = mewc.run(target=target, debug=debug, timeout=120)
    assert ended.stdout == "ok(700000)\n", ended.stderr


ENDLESS = """
use std.collections;

fn ping(n: i32) -> i32 { return pong(n + 1) + 1; }
fn pong(n: i32) -> i32 { for i in 0..2 { pang(n + i); } return n; }
fn pang(n: i32) -> i32 { return if n == -7 { 0 } else { ping(n) }; }
fn tail(n: i32) -> i32 { return tail(n + 1); }
fn texts(n: i32) -> string { let text = "ab".repeat(100 + n % 7); return texts(n + 1) + text; }

interface Step { fn step(next: Step) -> i32; }
type Round { }
impl Step for Round { fn step(next: Step) -> i32 { return next.step(self) + 1; } }
type Loud { }
impl Display for Loud { fn display() -> string { return shown(self); } }
fn shown<T>(value: T) -> string { return $"{value}!"; }
type Knot { pub mut field pull: fn(i32) -> i32; }

match args()[0] {
    "mutual" => println($"{ping(0)}"),
    "tail" => println($"{tail(0)}"),
    "strings" => println(texts(0)),
    "interface" => println($"{new Round { }.step(new Round { })}"),
    "text" => println($"{new Loud { }}"),
    _ => {
        let knot = new Knot { pull: null };
        knot.pull = |n| Option<i32>::some(n).map(knot.pull).unwrap() + 1;
        println($"{knot.pull(0)}");
    }
}
"""


@pytest.fixture(scope="module", params=COMPILED)
def endless(request, tmp_path_factory):
    return command_of(ENDLESS, tmp_path_factory.mktemp("endless"), request.param)


SLOWER = [pytest.param(route, marks=pytest.mark.thorough) for route in ("strings", "text", "tail")]


@pytest.mark.parametrize("route", ["mutual", "interface", "lambda", *SLOWER])
def test_endless_recursion_is_reported(endless, route):
    ended = subprocess.run([*endless, route], capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr.splitlines()[0]) == (1, OVERFLOW)


@needs_posix("a limit on the stack")
def test_children_do_not_inherit_a_raised_stack_limit(project):
    project.write("""
        [ffi("libc.so.6")] static external fn getpid() -> i32;
        fn depth(n: i32) -> i32 { return if n == 0 { getpid() * 0 } else { depth(n - 1) % 1_000_000 + 1 }; }
        println($"{depth(500_000)}");
        std.process.shell("sh", "-c", "ulimit -s").unwrap();
    """)
    usual = subprocess.run(["sh", "-c", "ulimit -s"], capture_output=True, text=True).stdout
    assert mewc.run(debug=True).stdout == "500000\n" + usual
