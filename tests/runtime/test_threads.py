"""What both runtimes keep for the whole process holds up on all cores, and any thread can end the program."""

import os
import re
import signal
import subprocess
from collections import Counter

import pytest

import mewc
from harness.objects import thoroughly
from harness.platforms import TARGETS, needs_posix
from harness.projects import ROOT, command_of
from harness.sdk import csharp_host

COMPILED = [target for target in TARGETS if target != "mir"]

PROGRAM = """
use std.collections;
use std.io;
use std.parallel;
use std.time;

union Chain { end, link(string, i64[], Chain) }

fn depth(n: i32) -> i32 { return if n == 0 { 0 } else { depth(n - 1) + 1 }; }
fn endless(n: i32) -> string { let text = $"{n}"; return endless(n + 1) + text; }

// Keeps objects of many sizes, with and without pointers, while others come and go. Then it checks them all.
fn churn(seed: i32) -> bool {
    let mut chain = Chain::end;
    for n in 0..3000 {
        let numbers = new i64[1 + n % 40];
        numbers[0] = seed + n;
        chain = .link($"{seed}:{n}:{n as f64 / 7.0}".repeat(1 + n % 9), numbers, chain);
    }
    let mut n = 3000;
    while let .link(text, numbers, rest) = chain {
        n -= 1;
        if text != $"{seed}:{n}:{n as f64 / 7.0}".repeat(1 + n % 9) || numbers[0] != seed + n { return false; }
        chain = rest;
    }
    return n == 0;
}

let size = if args().count > 1 { args()[1].parse_i32().unwrap() } else { 0 };
match args()[0] {
    "allocate" => println($"{parallel_map((0..size).to_array(), churn).all(|is_right| is_right)}"),
    "print" => parallel_for(0..size, |n| {
        println($"{n} {"ab".repeat(if n % 500 == 0 { 40_000 } else { n % 50 })} {n}");
        if n % 100 == 0 { eprintln($"{n}  {n}"); }
    }),
    "read" => parallel_for(0..8, |n| { while let .some(line) = read_line() { println(line); } }),
    "files" => parallel_for(0..size, |n| {
        write_text(file($"{n}.txt"), $"{n}").unwrap();
        assert(read_text(file($"{n}.txt")) == .ok($"{n}"));
        let (path, why) = if n % 2 == 0 { (".", "it is a directory") } else { ("none", "no such file or directory") };
        assert(read_text(file(path)) == .err($"cannot read '{path}': {why}"));
    }),
    "deep" => parallel_for(0..2, |n| { sleep_ms(100); println($"{depth(100_000)}"); }),
    _ => {
        create(file("left.txt")).unwrap().write("saved");
        // The program's own thread takes the first number, unless another is quicker: both orders must work.
        parallel_for(0..2, |n| {
            let rounds = if n == 0 { 1_000_000 } else { 3 };
            for round in 0..rounds {
                println($"busy {"x".repeat(round % 7)}.");
                assert(churn(round));
            }
            println("last");
            match args()[0] {
                "fail" => println($"{new i32[1][n + 1]}"),
                "exit" => exit(7),
                "overflow" => println(endless(0)),
                _ => sleep_ms(60_000),
            }
        });
    }
}
"""

needs_two_cores = pytest.mark.skipif(
    len(getattr(os, "sched_getaffinity", lambda _: range(os.cpu_count()))(0)) < 2, reason="one core"
)


@pytest.fixture(scope="module", params=[*COMPILED, *thoroughly("x64", "llvm")])
def command(request, tmp_path_factory):
    return command_of(PROGRAM, tmp_path_factory.mktemp("threads"), request.param)


def run(command, folder, *words, input=""):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "timeout": 120}
    return subprocess.run([*command, *words], cwd=folder, input=input, **options)


def test_allocation_on_all_cores(command, tmp_path):
    assert run(command, tmp_path, "allocate", "100").stdout == "true\n"


def test_no_line_is_torn_or_lost(command, tmp_path):
    printed = [f"{n} {'ab' * (40_000 if n % 500 == 0 else n % 50)} {n}" for n in range(10_000)]
    errors = [f"{n}  {n}" for n in range(0, 10_000, 100)]
    assert Counter(run(command, tmp_path, "print", "10000").stdout.splitlines()) == Counter(printed + errors)


def test_each_line_of_input_goes_to_one_thread(command, tmp_path):
    lines = [f"line {n}" for n in range(20_000)]
    assert sorted(run(command, tmp_path, "read", input="\n".join(lines)).stdout.splitlines()) == sorted(lines)


def test_each_thread_has_its_own_last_error(command, tmp_path):
    ended = run(command, tmp_path, "files", "300")
    assert (ended.returncode, ended.stdout) == (0, "")


def test_every_thread_has_the_promised_depth(command, tmp_path):
    assert run(command, tmp_path, "deep").stdout == "100000\n100000\n"


@needs_two_cores
@pytest.mark.parametrize(
    ("ending", "code", "report"),
    [
        ("fail", 1, r"Unhandled error: An index was out of range\n  at main.mew:\d+\n"),
        ("exit", 7, ""),
        pytest.param("overflow", 1, "Unhandled error: Stack overflow\n", marks=pytest.mark.thorough),
    ],
)
def test_any_thread_ends_the_program(command, tmp_path, ending, code, report):
    ended = run(command, tmp_path, ending)
    assert re.fullmatch(f"last\n{report}", re.sub(r"(?m)^busy x*\.\n", "", ended.stdout))
    assert (ended.returncode, (tmp_path / "left.txt").read_text()) == (code, "saved")


@needs_posix("signals")
@needs_two_cores
def test_a_signal_saves_what_all_threads_wrote(command, tmp_path):
    with subprocess.Popen([*command, "wait"], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        while process.stdout.readline() not in ("last\n", ""):
            continue
        process.terminate()
        assert re.fullmatch(r"(busy x*\.\n)*", process.stdout.read())
    assert process.returncode in (-signal.SIGTERM, 128 + signal.SIGTERM)
    assert (tmp_path / "left.txt").read_text() == "saved"


@needs_two_cores
def test_a_failure_on_another_thread_ends_the_executor(project):
    project.write("""
        std.parallel.parallel_for(0..2, |n| {
            while n == 0 { }
            println("last");
            panic("stop");
        });
    """)
    ended = mewc.run(target="mir")
    assert (ended.returncode, ended.stdout) == (1, "last\n")
    assert ended.stderr.startswith("Unhandled error: stop\n  at main.mew:")


@needs_posix("the native target")
@pytest.mark.thorough
def test_thread_sanitizer_sees_no_race(tmp_path, monkeypatch):
    """With the collector off: the sanitizer delays its signals, and cannot tell that an object's memory is reused."""
    monkeypatch.setenv("CFLAGS", "-fsanitize=thread -g")
    monkeypatch.setenv("GC_DONT_GC", "1")
    command = command_of(PROGRAM, tmp_path, "native")
    for words in (["allocate", "8"], ["print", "2000"], ["read"], ["files", "100"], ["exit"]):
        ended = run(command, tmp_path, *words, input="line\n" * 5000)
        assert "ThreadSanitizer" not in ended.stdout and ended.returncode in (0, 7), ended.stdout[-3000:]
    for name in ["parallel", "background", "net"]:
        start = ROOT / f"tests/programs/std/{name}.mew"
        ended = mewc.run(start, target="native", output=tmp_path / name)
        assert (ended.stderr, ended.stdout) == ("", start.with_suffix(".out").read_text(encoding="utf-8"))


@pytest.mark.thorough
def test_in_another_languages_process_a_failure_is_thrown(project):
    library = """
        #name "work"
        namespace work;
        use std.parallel;
        pub type Jobs {
            pub static fn shares(parts: i32[]) -> i32[] { return parallel_map(parts, |part| 60 / part); }
            pub static fn share(part: i32) -> i32 { return background(|| 60 / part).wait(); }
        }
    """
    host = """
        using System;
        try { work.Jobs.shares([1, 2, 3, 0, 0, 5]); } catch (DivideByZeroException) { Console.Write("loop "); }
        try { work.Jobs.share(0); } catch (DivideByZeroException) { Console.Write("background "); }
        Console.Write($"{work.Jobs.shares([2, 3])[1]} {work.Jobs.share(4)}");
    """
    assert run_from_csharp(project, library, host) == "loop background 20 15"


def run_from_csharp(project, library, host):
    project.write({"lib.mew": library, "host.cs": host})
    mewc.build(output="out")
    return run(csharp_host(project.folder / "out", "host.cs", calls_dotnet=True), project.folder).stdout


@pytest.mark.thorough
def test_futures_go_on_when_csharp_drops_them(project):
    library = """
        #name "work"
        namespace work;
        pub async fn later(done: fn()) { await std.futures.delay(1); done(); }
    """
    host = """
        using System;
        using System.Threading.Tasks;
        var done = new TaskCompletionSource();
        work.Functions.later(done.SetResult);
        await done.Task.WaitAsync(TimeSpan.FromSeconds(60));
        Console.Write("done");
    """
    assert run_from_csharp(project, library, host) == "done"


def test_a_try_around_a_loop_catches_nothing_but_one_inside_leaves_the_lock_free(project):
    project.write("""
        use std.parallel;
        let lock = Lock::new();
        println($"{parallel_map(new i32[] { 0, 0, 0, 2 }, |n| (try lock.with(|| 8 / n)).unwrap_or(-1))}");
        let _ = try parallel_for(0..1, |n| panic("stop"));
        println("went on");
    """)
    ended = mewc.run(timeout=120)
    assert (ended.returncode, ended.stdout) == (1, "[-1, -1, -1, 4]\n")
