"""The commands that take a program."""

import json
import os
import shlex
import subprocess
import sys

import pytest

import mewc
from harness.platforms import IS_WINDOWS, TARGETS, needs_posix
from harness.projects import MEW, environment
from harness.terminals import read_until, under_terminal

WRONG = 'let count: i32 = "three";\n'
SHAPES = """\
fn area(side: i32) -> i32 { return side * side; }
fn rim(side: i32) -> i32 { return side * 4; }
println($"{area(args().count)} {rim(2)}");
"""
TESTS = {
    "main.mew": '#load "more.mew"\nprintln("the program");\n[test] fn adds() { assert(1 + 1 == 2); }\n',
    "more.mew": """\
namespace more;
[test] fn fails() {
    println("before");
    assert(args().count > 0, "no arguments");
}
[test] fn exits() { exit(4); }
[test] fn adds() { println("unseen"); }
[test] fn leaves() { exit(0); }
""",
}


@pytest.mark.parametrize("target", TARGETS)
def test_run_passes_on_arguments_input_and_exit_code(project, target):
    project.write('println($"{args()} {read_line()}"); eprintln("aside"); return 5;')
    ended = project.mew("--target", target, "--", "é 1", "--debug", "--", "", input="line\n")
    assert (ended.returncode, ended.stdout, ended.stderr) == (5, "[é 1, --debug, --, ] some(line)\n", "aside\n")


@needs_posix("`#!` lines")
def test_a_script_gets_all_its_arguments(project):
    project.write(
        {"mew": f'#!/bin/sh\nexec {shlex.join(MEW)} "$@"\n', "tool": '#!/usr/bin/env mew\nprintln($"{args()}");'}
    )
    for name in ("mew", "tool"):
        (project.folder / name).chmod(0o755)
    env = environment(PATH=f"{project.folder}:{os.environ['PATH']}")
    assert subprocess.check_output(["./tool", "a", "--help"], env=env) == b"[a, --help]\n"


def test_compile_prints_the_path_and_the_output_stands_alone(project):
    ended = project.write('#name "greeter"\nprintln("hi");').mew("build", "-o", "out")
    assert (ended.stdout, ended.stderr) == (f"{project.folder / 'out/greeter.dll'}\n", "")
    (project.folder / "out").rename("moved")
    from mewc.toolchain.dotnet import find_dotnet

    assert subprocess.check_output([find_dotnet().host, "moved/greeter.dll"], env=None if IS_WINDOWS else {}) == b"hi\n"


def test_timings(project):
    stages = [line.split()[0] for line in project.write(SHAPES).mew("compile", "--timings").stderr.splitlines()]
    assert {"parse", "declare", "bind", "lower", "write"} <= set(stages) and stages[-1] == "total"


def test_check_reports_on_standard_error_and_writes_nothing(project):
    ended = project.write(WRONG).mew("check")
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr.startswith("Error [MEW2007]: ")
    assert f"--> main.mew:1:18\n  |\n1 | {WRONG}  | {' ' * 17}^^^^^^^\n" in ended.stderr
    assert os.listdir() == ["main.mew"]


def test_check_as_json(project):
    ended = project.write(WRONG).mew("check", "--json")
    [item] = json.loads(ended.stdout)
    place = [item[key] for key in ("code", "severity", "path", "line", "column", "end_line", "end_column")]
    assert place == ["MEW2007", "error", str(project.folder / "main.mew"), 1, 18, 1, 25]
    assert (ended.returncode, ended.stderr) == (1, "")
    assert project.write("").output("check", "--json") == "[]\n"


def test_a_warning_does_not_stop_a_run(project):
    ended = project.write('println("a");\nreturn 0;\nprintln("b");').mew()
    assert (ended.returncode, ended.stdout) == (0, "a\n")
    assert ended.stderr.startswith("Warning [MEW3001]")


def test_a_flood_of_errors_is_cut_short(project):
    errors = project.write("".join(f"missing{n}();\n" for n in range(150))).mew("check").stderr
    assert errors.count("Error [") == 100 and "150 errors" in errors
    assert "more than 100 syntax errors" in project.write("let = 1;\n" * 150).mew("check").stderr


@pytest.mark.parametrize(("source", "words"), [(WRONG, ["check"]), (SHAPES, ["emit", "lir"])])
def test_colour_is_for_terminals(project, source, words):
    project.write(source)
    ended = project.mew(*words)
    assert "\x1b[" not in ended.stdout + ended.stderr
    for variables, is_coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        with under_terminal([*MEW, *words], env=environment(TERM="xterm", **variables)) as (_, terminal):
            assert (b"\x1b[" in read_until(terminal)) == is_coloured


@pytest.mark.parametrize("stage", ["ast", "hir", "mir", "mir --ssa --origins", "mir --after lower", "lir", "il", "c"])
def test_emit(project, stage):
    words = ["emit", *stage.split(), "--debug"]
    whole = project.write(SHAPES).output(*words, env={"PYTHONHASHSEED": 1})
    assert "area" in whole and "rim" in whole
    assert whole == project.output(*words, env={"PYTHONHASHSEED": 2})
    one = project.output(*words, "--function", "area")
    assert "area" in one and "rim" not in one
    assert project.write("let = ;").mew(*words).returncode == 1


@pytest.mark.parametrize("target", TARGETS)
def test_one_failing_test_does_not_stop_the_rest(project, target):
    ended = project.write(TESTS).mew("test", "--target", target, "--debug")
    assert ended.stdout == (
        "ok   adds\n"
        "FAIL more.fails (more.mew:2)\n     before\n     Unhandled error: no arguments\n       at more.mew:4\n"
        "FAIL more.exits (more.mew:6)\n     It ended with exit code 4.\n"
        "ok   more.adds\n"
        "FAIL more.leaves (more.mew:8)\n     It ended with exit code 0 before the test returned.\n"
        "\n2 passed, 3 failed\n"
    )
    assert ended.returncode == 1
    assert project.output("test", "--target", target, "--filter", "add").endswith("\n2 passed, 0 failed\n")
    assert project.output("run", "--target", target) == "the program\n"


def test_a_filter_that_matches_nothing_fails(project):
    ended = project.write(TESTS).mew("test", "--filter", "ads")
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, "", "mew: no test's name contains `ads`\n")


def test_tests_are_watched(project):
    project.write({"lib.mew": '#name "x"\n[test] fn a() { assert(false); }\n[test] fn b() { }'})
    with project.start("test", "--watch", "--filter", "a", stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            read_until(process.stdout.fileno(), b"0 passed, 1 failed\nmew: exited with 1")
            project.write({"lib.mew": '#name "x"\n[test] fn a() { }\n[test] fn b() { }'})
            read_until(process.stdout.fileno(), b"1 passed, 0 failed\n")
        finally:
            process.terminate()


def test_check_reports_what_a_back_end_refuses(project):
    wide = f"pub fn wide(f: fn({', '.join(['i32'] * 17)}) -> i32) {{ }}"
    endless = "fn grow<T>(x: T, n: i32) { if n > 0 { grow(new T[] { x }, n - 1); } }\ngrow(1, args().count);"
    project.write({"lib/lib.mew": f'#name "x"\n{wide}', "main.mew": f'#reference "local:lib"\n{endless}'})
    for target, codes in (("dotnet", [3600]), ("native", [3650]), ("mir", [])):
        assert [problem.code for problem in mewc.check(target=target)] == codes
    assert project.mew("check").returncode == 1 and not list(project.folder.rglob(".mew"))


@pytest.mark.skipif(not IS_WINDOWS, reason="other systems have the native target")
def test_windows_says_that_it_has_no_native_target(project):
    ended = project.write("").mew("--target=native")
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1) and "not available on Windows" in ended.stderr


def test_new_program(project):
    project.output("new", "my app")
    assert project.output("my app") == "Hello, world!\n"
    assert project.output("test", "my app").endswith("1 passed, 0 failed\n")
    assert project.output("fmt", "--check", "my app") == ""
    assert (project.folder / "my app/.gitignore").read_text() == ".mew/\n"


@pytest.mark.parametrize(("name", "target"), [("text-tools", "dotnet"), ("2d", "native"), ("match", "mir")])
def test_new_library(project, name, target):
    project.output("new", name, "--lib")
    assert project.output("test", name, "--target", target).endswith("1 passed, 0 failed\n")


def test_fmt(project):
    untidy = b"\xef\xbb\xbflet  a=1;\r\n"
    project.write({"a.mew": untidy, "sub/b.mew": "let b = 1;\n", ".old/c.mew": untidy})
    (project.folder / "a.mew").chmod(0o775)
    ended = project.mew("fmt", "--check")
    assert (ended.returncode, ended.stdout, (project.folder / "a.mew").read_bytes()) == (1, "a.mew\n", untidy)
    assert ended.stderr == project.mew("fmt", "--check", "sub").stderr == ""

    assert project.output("fmt") == "a.mew\n"
    assert (project.folder / "a.mew").read_bytes() == b"\xef\xbb\xbflet a = 1;\r\n"
    assert (project.folder / "a.mew").stat().st_mode & 0o777 == 0o775 or IS_WINDOWS
    assert (project.folder / ".old/c.mew").read_bytes() == untidy
    assert project.output("fmt", "--check") == ""


def test_fmt_leaves_other_encodings_alone_and_goes_on(project):
    ended = project.write({"a.mew": b'let  a="\xe9";', "b.mew": "let  b=1;"}).mew("fmt")
    assert (ended.returncode, ended.stdout) == (1, "b.mew\n") and "UTF-8" in ended.stderr
    assert (project.folder / "a.mew").read_bytes() == b'let  a="\xe9";'


def test_watch_reruns_after_errors_new_files_and_while_running(project):
    project.write('println("first");')
    sleeping = f'std.process.shell({json.dumps(sys.executable)}, "-c", "import time; time.sleep(200)");'
    with project.start("run", "--watch", stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            output = process.stdout.fileno()
            read_until(output, b"first\nmew: exited with 0")
            project.write('#load "parts/*.mew"\nprintln(word());\n' + sleeping)
            read_until(output, b"MEW1040")
            project.write({"parts/word.mew": 'pub fn word() -> string { return "second"; }'})
            read_until(output, b"second\n")
            project.write({"parts/word.mew": 'pub fn word() -> string { return "third"; }'})
            read_until(output, b"third\n")
        finally:
            process.terminate()
        read_until(output)  # The pipe closes only if the program and its child have ended too.


def test_an_unused_constant_is_checked(project):
    assert "MEW2009" in project.write("const B: i32 = nope;").mew("check").stderr


def test_a_native_backtrace_needs_no_option(project):
    project.write('fn inner() { panic("no"); }\nfn outer() { inner(); }\nouter();')
    errors = project.mew("--target", "native", env={"MEW_BACKTRACE": "1"}).stderr
    assert all(f"main.mew:{line}" in errors for line in (1, 2, 3))
