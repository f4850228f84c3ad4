"""Native executables: their memory, stack, failures, debugging and toolchain."""

import os
import shutil
import subprocess

import pytest

from harness.projects import environment

resource = pytest.importorskip("resource", reason="Windows has no native target")


def build(project, source, *options, **variables):
    return project.write(source).output("compile", "--target", "native", *options, env=variables).strip()


def run(executable, *arguments, **variables):
    return subprocess.run([executable, *arguments], env=environment(**variables), capture_output=True, text=True)


def test_ten_gigabytes_of_garbage_fit_in_100_megabytes(project):
    executable = build(
        project,
        """
        use std.io;
        type Node { pub field next: Node; pub field text: string; pub field bytes: u8[]; }
        let kept = new Node[64];
        for round in 0..1000000 {
            let mut list: Node = null;
            for i in 0..10 { list = new Node { next: list, text: $"{round}", bytes: new u8[100 + 200 * i] }; }
            kept[round % 64] = list;
        }
        println(kept[63].next.text);
        for line in read_text(file("/proc/self/status")).unwrap().lines() {
            if line.starts_with("VmHWM") { println(line); }
        }
        """,
    )
    last, _, kilobytes, _ = run(executable).stdout.split()
    assert last == "999999"
    assert int(kilobytes) < 100_000


def test_the_collector_keeps_all_that_is_reachable(project):
    executable = build(
        project,
        """
        use std.collections;
        use std.text;
        type Last { pub field number: i64; pub field inner: Last; }
        [struct] type Pair { pub field number: i64; pub field text: string; }
        let slices = List<string>::new();
        let boxes = List<any>::new();
        let closures = List<fn() -> string>::new();
        let builder = Builder::new();
        let mut chain: Last = null;
        for n in 0..20000 {
            slices.add($"{"-".repeat(n % 9000)}{n}".skip(n % 9000));
            boxes.add(new Pair { number: n, text: $"{n}" });
            let text = $"{n}";
            closures.add(|| text);
            builder.append($"{n},");
            chain = new Last { number: n, inner: chain };
        }
        let parts = builder.to_string().split(',');
        for i in 0..20000 {
            let n = 19999 - i;
            let text = $"{n}";
            assert(slices.get(n) == text && (boxes.get(n) as Pair).text == text && closures.get(n)() == text);
            assert(parts[n] == text && chain.number == n);
            chain = chain.inner;
        }
        println("kept");
        """,
    )
    assert run(executable).stdout == "kept\n"


def test_strings_that_grow_in_place_do_not_change_each_other(project):
    executable = build(
        project,
        """
        type Log { pub mut field text: string; }
        let log = new Log { text: "x".repeat(70) };
        log.text += "a";
        log.text += "b";
        let before = log.text;
        log.text += "c";
        let other = before + "d";
        println($"{before.skip(70)} {log.text.skip(70)} {other.skip(70)} {(other + other).length()}");
        for n in 0..3000000 { log.text += "e"; }
        println($"{log.text.length()}");
        """,
    )
    assert run(executable).stdout == "ab abc abd 146\n3000073\n"


def test_memory_running_out_is_a_failure(project):
    executable = build(project, 'print("before"); println($"{new f64[2000000000 + args().count].count}");')

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

    ended = subprocess.run([executable], capture_output=True, text=True, preexec_fn=limit)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, "before", "Unhandled error: Out of memory\n")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_endless_tail_recursion_ends(project, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    ended = run(build(project, 'fn on(n: i32) -> i32 { return on(n + 1); } println($"{on(0)}");', CC=compiler))
    assert (ended.returncode, ended.stderr) == (1, "Unhandled error: Stack overflow\n")


FAILING = """\
use std.collections;
type Shelf {
    pub static fn pick(items: List<i32>, index: i32) -> i32 {
        return items.get(index);
    }
}
fn twice(index: i32) -> i32 {
    let items = List<i32>::new();
    items.add(1);
    return 2 * Shelf::pick(items, index);
}
twice(0);
println($"{twice(9)}");
"""
OUT_OF_RANGE = "Unhandled error: An index was out of range\n"


@pytest.mark.parametrize("options", [[], ["--debug"]])
def test_a_failure_in_the_library_names_the_users_line(project, options):
    assert run(build(project, FAILING, *options)).stderr == OUT_OF_RANGE + "  at main.mew:4\n"


def test_a_backtrace_lists_every_frame(project):
    frames = "  at main.mew:4 in Shelf::pick\n  at main.mew:10 in twice\n  at main.mew:13 in main\n"
    assert run(build(project, FAILING, "--debug"), MEW_BACKTRACE=1).stderr == OUT_OF_RANGE + frames


def test_a_full_disk_is_a_failure(project):
    with open("/dev/full", "w") as full:
        ended = subprocess.run([build(project, 'println("lost");')], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr.startswith("Unhandled error: Standard output could not be written")


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_gdb_steps_through_mew_source(project):
    executable = build(
        project,
        """\
type Tank { pub field litres: i32; }
fn fill(start: i32) -> i32 {
    let tank = new Tank { litres: start };
    let mut total = tank.litres * 2;
    total += 5;
    return total;
}
let result = fill(10);
println($"{result}");
""",
        "--debug",
    )
    commands = ["break main.mew:3", "run", "step", "step", "print total", "print tank->litres", "next", "backtrace"]
    words = [word for command in commands for word in ("-ex", command)]
    gdb = ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *words, executable]
    session = subprocess.run(gdb, capture_output=True, text=True, timeout=120).stdout
    assert [line.split()[0] for line in session.splitlines() if line[:1].isdigit()] == ["3", "4", "5", "6"], session
    assert "$1 = 20\n$2 = 10\n" in session
    assert "fn_main () at " in session and "main.mew:8" in session


def test_hello_is_small_and_stands_alone(project):
    executable = build(project, 'println("Hello");')
    assert run(executable).stdout == "Hello\n"
    if "statically" in project.mew("doctor").stdout:
        assert b"libgc.so" not in (project.folder / executable).read_bytes()
    assert os.path.getsize(executable) < 100_000


@pytest.mark.parametrize(
    ("variables", "message"),
    [({"CC": "no-such-cc"}, "'no-such-cc', which CC names, was not found"), ({"CC": None, "PATH": ""}, "install gcc")],
)
def test_a_missing_c_compiler_is_named(project, variables, message):
    ended = project.write('println("x");').mew("compile", "--target", "native", env=variables)
    assert ended.returncode == 1
    assert message in ended.stderr and ended.stderr.count("\n") == 1
