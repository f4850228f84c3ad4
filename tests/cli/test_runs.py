"""What `mew run` started never changes under it."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import mewc
from harness.platforms import needs_posix
from mewc.driver import launching
from mewc.driver.options import Options
from mewc.driver.records import Record
from mewc.toolchain.locks import hold, is_held
from mewc.toolchain.store import prune

# It calls the library only after it has read a line, and from a function of its own, so .NET loads that late.
WAITING = """#name "tool"
#reference "local:{0}"
fn late(depth: i32) -> i32 {{ return if depth > 0 {{ late(depth - 1) }} else {{ amount() }}; }}
eprintln("ready");
read_line();
println($"{{late(1)}}");
"""
LIBRARY = '#name "shop"\npub fn amount() -> i32 {{ return {0}; }}'
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def started(process):
    assert process.stderr.readline() == b"ready\n"
    return process


def test_a_library_that_is_built_again_does_not_reach_a_running_program(project):
    project.write({"main.mew": WAITING.format("shop"), "shop/lib.mew": LIBRARY.format(20)})
    with started(project.start("--debug", **PIPES)) as first:
        assert project.write({"shop/lib.mew": LIBRARY.format(10000)}).output("--debug") == "10000\n"
        shutil.rmtree(".mew")
        assert first.communicate(b"\n")[0] == b"20\n"


@pytest.mark.parametrize("target", ["dotnet", "native"])
def test_programs_with_one_name_and_libraries_with_one_name_run_side_by_side(project, target):
    for number in (1, 2):
        project.write({f"{number}.mew": WAITING.format(f"l{number}"), f"l{number}/lib.mew": LIBRARY.format(number)})
    records = []
    for number in (1, 2):  # The worst order: the second is built between the first's build and its start.
        mewc.build(f"{number}.mew", target=target, debug=True)
        records.append(Record(str(project.folder / f"{number}.mew"), Options(target, debug=True)))
        assert records[-1].is_current()
    for record, expected in zip(records, (b"1\n", b"2\n"), strict=True):
        with launching.Launch(record) as command:
            assert subprocess.run(command, input=b"", capture_output=True).stdout == expected


def test_the_output_can_be_replaced_while_dotnet_runs_it(project):
    project.write({"main.mew": WAITING.format("shop"), "shop/lib.mew": LIBRARY.format(1)})
    with started(subprocess.Popen(mewc.build().command(), **PIPES)) as running:
        assert project.write('#name "tool"\nprint("new");').output() == "new"
        running.communicate(b"\n")
    mewc.build(force=True)
    assert not list(project.folder.rglob("*.partial"))


def test_a_copy_is_made_over_unless_it_is_held(project):
    def folder_of(text):
        return Path(mewc.run(project.write(f'print("{text}");').folder).args[-1]).parent

    first = folder_of("a")
    assert folder_of("b") == first
    holder = hold(str(first))
    assert folder_of("b") == first and folder_of("c") != first
    os.close(holder)
    assert folder_of("d") == first


def test_only_what_is_not_held_is_pruned(project):
    project.write({f"copies/{name}/file": "" for name in "ab"})
    holder = hold("copies/a")
    prune("copies", 0, is_held)
    os.close(holder)
    assert os.listdir("copies") == ["a"]


def as_an_ordinary_user():
    """Takes from root, in the child, its power to write where the permissions forbid it."""
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


@needs_posix("folders that are read-only by their mode")
def test_a_program_runs_from_a_folder_that_cannot_be_written(project):
    project.write('print("hi");\n[test] fn passes() { }').folder.chmod(0o555)
    for words in ([], ["--timings"], ["--target", "native"]):
        ended = project.mew("run", *words, preexec_fn=as_an_ordinary_user)
        assert ended.stdout == "hi" and ("nothing changed" in ended.stderr) == ("--timings" in words)
    assert project.output("test", preexec_fn=as_an_ordinary_user).endswith("1 passed, 0 failed\n")
    for words in (["compile"], ["run", "-o", "out"]):
        ended = project.mew(*words, preexec_fn=as_an_ordinary_user)
        assert (ended.returncode, ended.stderr.count("\n")) == (1, 1) and "Permission denied" in ended.stderr
    assert os.listdir() == ["main.mew"]


def test_a_program_ends_with_mew(project):
    with started(project.write('eprintln("ready");\nloop { std.time.sleep_ms(1000); }').start(**PIPES)) as process:
        process.kill()
        process.communicate(timeout=120)  # The pipes close only when the program has ended too.
