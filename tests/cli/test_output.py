"""Output is never lost or reordered, however it is read and however the program ends."""

import signal
import subprocess
import time

import pytest

from harness.platforms import TARGETS, THOROUGH_TARGETS, needs_posix
from harness.projects import MEW
from harness.terminals import read_until, under_terminal

pytestmark = pytest.mark.parametrize("target", TARGETS + THOROUGH_TARGETS)

PROGRAM = """\
use std.time;
use std.process;

type C {
    [ffi("c")] pub static external fn write(descriptor: i32, text: string, size: i64) -> i64;
    [ffi("c")] pub static external fn puts(text: string) -> i32;
}

fn down(depth: i32) -> i32 { return 1 + down(depth + 1) % (depth + 2); }

fn count() { for n in 0..5000 { println($"line {n}"); } print("last"); }

match args()[0] {
    "order" => {
        print("a");
        eprint("b");
        print("c");
        shell("printf", "d").unwrap();
        print("e");
        C::write(1, "f", 1);
        print("g");
        C::puts("h");
        print("é");
        panic("i");
    }
    "ask" => { print("name? "); println($"hello {read_line().unwrap()}"); }
    "spin" => { print("spinning"); loop { } }
    "sleep" => { count(); sleep_ms(600000); }
    "flood" => { loop { println("again"); } }
    "exit" => { count(); exit(3); }
    "fail" => { count(); panic("no"); }
    "overflow" => { count(); println($"{down(0)}"); }
    _ => { count(); eprint("ready"); print("!"); loop { } }
}
"""
COUNTED = "".join(f"line {n}\n" for n in range(5000)).encode() + b"last"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    (folder / "main.mew").write_text(PROGRAM, encoding="utf-8")
    without_c = PROGRAM.replace('C::write(1, "f", 1)', 'print("f")').replace('C::puts("h")', 'println("h")')
    (folder / "wasm.mew").write_text(without_c, encoding="utf-8")
    return folder


@pytest.fixture
def command(folder, target, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    return [*MEW, "run", folder / ("wasm.mew" if target == "wasm" else "main.mew"), "--target", target, "--"]


@needs_posix("`printf` and `write`")
def test_order_against_errors_children_and_c(command):
    ended = subprocess.run([*command, "order"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert ended.stdout.decode().startswith("abcdefgh\néUnhandled error: i\n")


def test_a_prompt_comes_before_the_read(command):
    with subprocess.Popen([*command, "ask"], **PIPES) as process:
        read_until(process.stdout.fileno(), b"name? ")
        assert process.communicate("Zoë\n".encode())[0].decode() == "hello Zoë\n"


def test_a_terminal_sees_output_at_once(command):
    with under_terminal([*command, "spin"]) as (_, terminal):
        assert read_until(terminal, b"spinning") == b"spinning"


def test_output_comes_before_a_sleep(command):
    with subprocess.Popen([*command, "sleep"], **PIPES) as process:
        try:
            assert read_until(process.stdout.fileno(), b"last") == COUNTED
        finally:
            process.kill()


def test_a_closed_pipe_ends_the_program_quietly(command):
    with subprocess.Popen([*command, "flood"], **PIPES) as process:
        try:
            assert process.stdout.readline() == b"again\n"
            process.stdout.close()
            assert read_until(process.stderr.fileno()) == b""
        finally:
            process.kill()


@pytest.mark.parametrize("ending", ["exit", "fail", "overflow"])
def test_all_is_there_after_any_ending(command, ending):
    ended = subprocess.run([*command, ending], capture_output=True, timeout=240)
    assert ended.stdout == COUNTED
    assert ended.returncode == {"exit": 3, "fail": 1}.get(ending) or (ending == "overflow" and ended.returncode)
    assert (b"overflow" in ended.stderr.lower()) == (ending == "overflow")
    assert len(ended.stderr) < 10_000


@needs_posix("signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_all_is_there_after_a_signal(command, number, tmp_path):
    def heed():
        signal.signal(number, signal.SIG_DFL)  # A test run in the background inherits an ignored SIGINT.

    with (
        open(tmp_path / "out", "wb") as output,
        subprocess.Popen([*command, "signal"], stdout=output, stderr=subprocess.PIPE, preexec_fn=heed) as process,
    ):
        try:
            read_until(process.stderr.fileno(), b"ready")
            time.sleep(1)  # For it to write what follows.
            process.send_signal(number)
            assert process.wait(60) in (-number, 128 + number)
            assert process.stderr.read() == b""
        finally:
            process.kill()
    assert (tmp_path / "out").read_bytes() == COUNTED + b"!"
