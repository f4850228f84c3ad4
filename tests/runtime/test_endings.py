"""However a program is started or stopped, it neither hangs nor loses what it wrote."""

import os
import signal
import subprocess
import time

import pytest

from harness.platforms import IS_WINDOWS, TARGETS, THOROUGH_TARGETS, needs_posix
from harness.projects import command_of, environment

PROGRAM = """\
use std.io;
use std.process;

fn down(depth: i32) -> i32 { return 1 + down(depth + 1) % (depth + 2); }

fn leave_open(path: string) {
    let writer = create(file(path)).unwrap();
    for n in 0..100 { writer.write_line($"line {n}"); }
}

match args()[0] {
    "input" => println($"{read_line()} {read_input().chars()}"),
    "whole" => print(read_input()),
    "child" => println($"{shell("sh", "-c", "exit 3")} {output("echo", "hi").map(|text| text.trim())}"),
    "full" => leave_open("/dev/full"),
    "append" => { for n in 0..300 { append_text(file("kept.txt"), $"{args()[1]} {n}\\n").unwrap(); } }
    ending => {
        leave_open("kept.txt");
        match ending {
            "exit" => exit(3),
            "fail" => panic("no"),
            "overflow" => println($"{down(0)}"),
            "flood" => { eprint("!"); loop { println("again"); } }
            _ => { }
        }
    }
}
"""
KEPT = "".join(f"line {n}\n" for n in range(100))
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module", params=TARGETS + THOROUGH_TARGETS)
def command(request, tmp_path_factory):
    return command_of(PROGRAM, tmp_path_factory.mktemp("endings"), request.param)


def run(command, *words, **options):
    return subprocess.run([*command, *words], env=environment(), timeout=60, **PIPES, **options)


@pytest.mark.parametrize(("ending", "code"), [("end", 0), ("exit", 3), ("fail", 1), ("overflow", 1)])
def test_a_writer_that_is_left_open_loses_nothing(command, project, ending, code):
    assert run(command, ending).returncode == code
    assert (project.folder / "kept.txt").read_text(encoding="utf-8") == KEPT


@needs_posix("a device that is always full")
def test_it_is_a_failure_if_it_does(command):
    ended = run(command, "full")
    assert ended.returncode == 1
    assert ended.stderr.startswith(b"Unhandled error: A file that was left open could not be written\n")


def test_a_closed_pipe_ends_the_program_and_saves_its_files(command, project):
    with subprocess.Popen([*command, "flood"], env=environment(), **PIPES) as process:
        try:
            assert process.stdout.readline() == b"again\n"
            process.stdout.close()
            assert process.wait(60) in (141, -13)
            assert process.stderr.read() == b"!"
        finally:
            process.kill()
    assert (project.folder / "kept.txt").read_text(encoding="utf-8") == KEPT


@needs_posix("SIGTERM")
def test_a_signal_ends_a_program_whose_reader_has_stalled(command, project):
    with subprocess.Popen([*command, "flood"], env=environment(), **PIPES) as process:
        try:
            assert process.stderr.read(1) == b"!"
            time.sleep(0.5)  # For the pipe to fill.
            process.terminate()
            assert process.wait(30) in (-signal.SIGTERM, 128 + signal.SIGTERM)
        finally:
            process.kill()
    assert (project.folder / "kept.txt").read_text(encoding="utf-8") == KEPT


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("\ufeffa\r\n\ufeffb".encode(), "some(a) [\ufeff, b]"),
        (b"\xef\xbb\xbf", "none []"),
        (b"\xef", "some(\ufffd) []"),
    ],
    ids=["twice", "alone", "cut short"],
)
def test_a_byte_order_mark_is_dropped_at_the_start_of_input(command, given, shown):
    assert run(command, "input", input=given).stdout.decode() == shown + "\n"


@needs_posix("a way to start without standard input")
def test_missing_input_is_empty(command):
    assert run(command, "input", preexec_fn=lambda: os.close(0)).stdout == b"none []\n"


@needs_posix("SIGCHLD")
def test_children_report_back_when_their_signal_is_ignored(command):
    ended = run(command, "child", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert ended.stdout == b"err('sh' exited with code 3) ok(hi)\n", ended.stderr


def test_programs_that_append_to_one_file_keep_each_others_lines(command, project):
    if IS_WINDOWS and "mir" in command:
        pytest.skip("on Windows, Python cannot add to a file in one step")
    processes = [subprocess.Popen([*command, "append", name], env=environment()) for name in "ab"]
    own = []
    with open("kept.txt", "ab", buffering=0) as file:
        while not IS_WINDOWS and any(process.poll() is None for process in processes):
            own.append(f"c {len(own)}")
            file.write(f"{own[-1]}\n".encode())
            time.sleep(0.0001)
    assert [process.wait(120) for process in processes] == [0, 0]
    lines = (project.folder / "kept.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(lines) == sorted([*own, *(f"{name} {n}" for name in "ab" for n in range(300))])


def test_input_in_utf16_is_named(command):
    for reading, text, order in [("input", "a\r\nb", "le"), ("input", "a\nb", "be"), ("whole", "a", "le")]:
        ended = run(command, reading, input=f"\ufeff{text}".encode(f"utf-16-{order}"))
        assert ended.stdout == b"" and b"Standard input is in UTF-16" in ended.stderr
    assert run(command, "input", input=b"a\0\n").stdout == b"some(a\0) []\n"


def test_input_whose_lines_end_in_returns_is_named(command):
    assert b"lines that end in CR alone" in run(command, "input", input=b"a\rb\rc").stderr
    assert run(command, "input", input=b"a\rb\rc\r\r\n").stdout == b"some(a\rb\rc\r) []\n"
    assert run(command, "input", input=b"a\rb").stdout == b"some(a\rb) []\n"
