"""Mew.Runtime names .NET members by hand, and is called by name from emitted code. Both are checked here."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from harness.assemblies import load_folder
from harness.platforms import needs_posix
from mewc.toolchain.dotnet import find_dotnet

MANY = 'for n in 0..5000 { println($"{n} é😀"); }\n'
MANY_LINES = "".join(f"{n} é😀\n" for n in range(5000))


def build(project, source, *options):
    project.write(source).output("compile", "-o", "out", *options)
    return [find_dotnet().host, "out/main.dll"]


def run_into_one_file(command, project, **options):
    with open(project.folder / "both.txt", "wb") as file:
        ended = subprocess.run(command, stdout=file, stderr=file, timeout=120, **options)
    return ended.returncode, (project.folder / "both.txt").read_text(encoding="utf-8")


def test_every_named_member_exists_and_is_reached_through_a_facade(project):
    build(project, MANY)
    assemblies = load_folder(project.folder / "out")
    import dnfile

    for name in ("Mew.Runtime", "Mew.Std"):
        tables = dnfile.dnPE(str(project.folder / f"out/{name}.dll")).net.mdtables
        assert not [row for row in tables.AssemblyRef if "Private" in str(row.Name)]
        for number, row in enumerate(tables.MemberRef, 1):
            if row.Class.table.name != "TypeSpec":  # These need a context, and get one when their users are compiled.
                assert assemblies[name].ManifestModule.ResolveMember(0x0A00_0000 | number).Name == str(row.Name)


def test_it_supplies_every_intrinsic(project):
    import re

    from harness.projects import ROOT

    build(project, MANY)
    supplied = {
        method.Name
        for method in load_folder(project.folder / "out")["Mew.Runtime"].GetType("Mew.Functions").GetMethods()
    }
    wanted = set(re.findall(r"external fn (\w+)", (ROOT / "std/intrinsics.mew").read_text(encoding="utf-8")))
    assert wanted - supplied == {"same", "hash", "zero", "write", "buffer_append"}  # These are LIR instructions.


ORDERED = {
    "standard error": 'eprintln("between");',
    "a child": f'std.process.shell({json.dumps(sys.executable)}, "-Sc", "import os; os.write(1, b\'between\\\\n\')");',
    "the console": 'System.Console::WriteLine("between");',
    "C": 'puts("between");\n[ffi("c")] static external fn puts(text: string) -> i32;',
}


@pytest.mark.parametrize("between", ORDERED.values(), ids=ORDERED)
def test_buffered_output_keeps_its_order(project, between):
    command = build(project, MANY + between + "\n" + MANY)
    assert run_into_one_file(command, project, env={**os.environ, "LANG": "C"}) == (
        0,
        f"{MANY_LINES}between\n{MANY_LINES}",
    )


ENDINGS = {
    "exit": ("exit(3);", 3, ""),
    "failure": ('panic("no");', 1, "Unhandled error: no\n"),
    "Environment.Exit": ("System.Environment::Exit(4);", 4, ""),
    "stack overflow": (
        "fn down(n: i64) -> i64 { return down(n + 1) * down(n); }\ndown(0);",
        1,
        "Unhandled error: Stack overflow\n",
    ),
}


@pytest.mark.parametrize(("ending", "code", "message"), ENDINGS.values(), ids=ENDINGS)
def test_output_is_all_there_after_any_ending(project, ending, code, message):
    status, output = run_into_one_file(build(project, MANY + ending), project)
    assert (status, output[: len(MANY_LINES + message)]) == (code, MANY_LINES + message)


@needs_posix("signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_loses_nothing(project, number):
    command = build(project, MANY + "loop {}")
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as child:
        assert child.stdout.read(len(MANY_LINES.encode())).decode() == MANY_LINES
        child.send_signal(number)
        assert child.wait(20) in (-number, 128 + number)


def test_a_closed_pipe_ends_the_program_quietly(project):
    command = build(project, 'loop { println("yes"); }')
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout.read(40000) == b"yes\n" * 10000
        child.stdout.close()
        assert (child.stderr.read(), child.wait(20)) == (b"", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_a_failure(project):
    with open("/dev/full", "wb") as full:
        ended = subprocess.run(build(project, MANY), stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1 and ended.stderr.startswith("Unhandled error: Standard output could not be written")


@needs_posix("pipes that do not block")
def test_a_pipe_that_does_not_block_loses_nothing(project):
    command = build(project, MANY * 4)
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with subprocess.Popen(command, stdout=writing), open(reading, encoding="utf-8") as pipe:
        os.close(writing)
        time.sleep(0.3)  # Lets the pipe fill.
        assert pipe.read() == MANY_LINES * 4


@needs_posix("pseudo-terminals")
def test_a_prompt_shows_on_a_terminal_before_input_is_read(project):
    command = build(project, 'print("name? ");\nprintln($"hello {read_line().unwrap()}");')
    ours, theirs = os.openpty()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=theirs) as child, open(ours, "rb", 0) as terminal:
        os.close(theirs)
        assert terminal.read(100) == b"name? "
        child.communicate("Zoë\r\n".encode())
        assert terminal.read(100).decode() == "hello Zoë\r\n"


@needs_posix("`gettid`")
def test_a_program_that_calls_c_stays_on_the_main_thread_and_still_recurses_deeply(project):
    source = """
        [ffi("libc.so.6")] static external fn gettid() -> i32;
        [ffi("c")] static external fn getpid() -> i32;
        fn depth(n: i32) -> i32 { return if n == 0 { 0 } else { depth($"{n}".parse_i32().unwrap() - 1) + 1 }; }
        println($"{gettid() == getpid()} {depth(200_000)}");
    """
    assert run_into_one_file(build(project, source, "--debug"), project) == (0, "true 200000\n")


def test_the_console_writes_utf8_in_any_locale(project):
    project.write('System.Console::Write("é😀");')
    assert project.output("run", env={"LC_ALL": "en_US.ISO-8859-1"}) == "é😀"


FILE_WORK = """
    use std.io;
    let held = file("held.txt");
    println($"{read_text(held)} {append_text(held, "+")} {copy(held, file("other.txt"))} {write_text(held, "new")}");
    println($"{read_text(held)} {copy(file("other.txt"), held)}");
    for name in new string[] { "held.txt", "soft.txt", "hard.txt" } {
        println($"{copy(held, file(name)).is_err()} {read_text(held)}");
    }
    let writer = create(file("open.txt")).unwrap();
    for name in new string[] { "open.txt", "held.txt" } {
        println($"{(try System.IO.File::OpenWrite(name)).is_ok()}");
    }
"""


@needs_posix("advisory locks")
def test_files_neither_heed_nor_need_locks_but_those_of_dotnet_still_do(project):
    import fcntl

    command = build(project, FILE_WORK)
    held = project.folder / "held.txt"
    held.touch(0o600)
    os.symlink(held, "soft.txt")
    os.link(held, "hard.txt")
    for setting, is_free in [("0", "false"), ("1", "true")]:
        held.write_text("old text")
        with open(held) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            ended = run_into_one_file(
                command, project, env={**os.environ, "DOTNET_SYSTEM_IO_DISABLEFILELOCKING": setting}
            )
        copies = "true ok(old text+)\n" * 3
        assert ended == (0, f"ok(old text) ok(()) ok(()) ok(())\nok(new) ok(())\n{copies}true\n{is_free}\n")
    assert os.stat("other.txt").st_mode & 0o777 == 0o600
