"""Reading the command line, and the commands that compile nothing."""

import os
import re
import subprocess
import sys

import pytest

import mewc
from harness.platforms import IS_WINDOWS, needs_posix
from harness.projects import MEW, ROOT, environment
from mewc.cli.arguments import COMMANDS, PARAMETERS, read_arguments
from mewc.cli.main import report_failure


def test_version_and_help(project):
    assert project.output("--version") == f"mew {mewc.__version__}\n"
    assert all(f"\n  {command} " in project.output("--help") for command in ["run", "build", "doctor"])
    assert "--watch" in project.output("run", "--help")
    assert project.output("help", "build") == project.output("compile", "-h")


def test_the_manual_names_every_command_and_option():
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    names = [f"mew {command}" for command in COMMANDS] + [name for name in PARAMETERS if name.startswith("--")]
    assert [name for name in names if name not in manual] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {"command": "run", "path": "."}),
        ("build --force . -o out", {"command": "compile", "force": True, "output": "out"}),
        ("--debug x.mew --target native", {"command": "run", "path": "x.mew", "target": "native", "debug": True}),
        ("run -oa=b --target=mir -- -o -- --help", {"output": "a=b", "program_arguments": ["-o", "--", "--help"]}),
        ("compile -o=a --output b --output=-c", {"output": "-c"}),
        ("emit --function f lir x", {"stage": "lir", "function": "f", "path": "x"}),
        ("fmt a --check b", {"paths": ["a", "b"], "check": True}),
        ("test --filter=", {"filter": ""}),
    ],
)
def test_ways_to_write_a_command_line(line, expected):
    arguments = read_arguments(line.split())
    assert {name: getattr(arguments, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chekc", "did you mean `mew check`?"),
        ("run main.mew extra", "after `--`"),
        ("run --target jvm", "`jvm` is not a target; choose from dotnet, "),
        ("run -o", "--output needs a value"),
        ("run -o --debug", "--output needs a value"),
        ("run --debug=no", "takes no value"),
        ("check --watch", "unexpected `--watch`"),
        ("--debug check", "the command comes first"),
        ("run --ssa", "--ssa needs --target mir"),
        ("compile --target mir", "writes no output"),
        ("check -- a", "only `mew run`"),
        ("emit", "required"),
        ("emit lir --after inline", "`mew emit mir`"),
    ],
)
def test_wrong_usage(project, capsys, line, message):
    with pytest.raises(SystemExit) as ending:
        read_arguments(line.split())
    written = capsys.readouterr()
    assert (ending.value.code, written.out) == (2, "")
    assert message in written.err


@pytest.mark.parametrize(
    ("files", "line", "message"),
    [
        ({}, "", "the current folder has no main.mew or lib.mew"),
        ({}, "gone.mew", "gone.mew: no such file or folder"),
        ({"tool.mew": ""}, "tool", "did you mean tool.mew?"),
        ({"a/main.mew": "", "a/lib.mew": ""}, "check a", "a has both main.mew and lib.mew"),
        ({"lib.mew": '#name "x"'}, "run", "is a library"),
        ({"main.mew": "", "out": ""}, "compile -o out", "out: "),
        ({"main.mew": ""}, "emit lir --function mian", "did you mean `main`?"),
        ({"main.mew": ""}, "emit mir --after nothing", "the passes are lower, "),
        ({}, "explain 9999", "is not a diagnostic code"),
        ({"a/notes": ""}, "new a", "a already exists"),
    ],
)
def test_a_failure_is_one_line(project, files, line, message):
    ended = project.write(files).mew(*line.split())
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1), ended.stderr
    assert message in ended.stderr


def test_an_internal_error_has_a_traceback_only_on_request(capsys, monkeypatch):
    monkeypatch.delenv("MEW_TRACEBACK", raising=False)
    assert report_failure(ValueError("two\nlines")) == 70
    assert re.fullmatch(r"mew: internal error \(ValueError: two lines\); please report .*\n", capsys.readouterr().err)
    monkeypatch.setenv("MEW_TRACEBACK", "1")
    report_failure(ValueError("x"))
    assert capsys.readouterr().err.startswith("ValueError: x\n")


def test_explain(project):
    text = project.output("explain", "MEW1603")
    assert text == project.output("explain", "1603")
    assert 'Wrong:\n\n    #name "../bin/garden"\n\nRight:\n\n    #name "garden"\n' in text
    assert "MEW1603  A `#name` cannot be a file name\n" in project.output("explain")


def test_wrong_usage_has_its_own_exit_code(project):
    assert project.mew("--nothing").returncode == 2


def test_doctor(project):
    assert re.search(r"(?m)^\.NET +\d+\.", project.output("doctor"))
    ended = project.write({"file": ""}).mew("doctor", env={"MEW_CACHE": project.folder / "file"})
    assert (ended.returncode, ended.stderr) == (1, "") and re.search(r"(?m)^cache .* cannot be written", ended.stdout)


def test_a_closed_pipe_ends_mew_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*MEW, "explain"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, b"")


def imported_by(*words):
    command = [sys.executable, "-X", "importtime", *words]
    ended = subprocess.run(command, capture_output=True, text=True, env=environment(), check=True)
    return set(re.findall(r"(?m)\| +([\w.]+)$", ended.stderr))


def test_common_commands_import_little(project):
    project.write('println("hi");').output("run")
    usual = imported_by("-c", "import runpy")
    # One build in 256, chosen by its folders, also tidies the cache.
    compiling = imported_by(*MEW[1:], "compile", "--force") & imported_by(*MEW[1:], "compile", "-o", "other") - usual
    heavy = "argparse construct dataclasses dnfile inspect json lark logging pathlib rattler shutil subprocess"
    assert not compiling & set(heavy.split())
    running = imported_by(*MEW[1:], "run") - usual
    assert "mewc.driver.records" in running
    assert not running & {"hashlib", "typing", "mewc.diagnostics", "mewc.symbols", "mewc.syntax"}
    assert not running & {"enum", "re"} or IS_WINDOWS  # There, `subprocess` has to start the program.


def test_an_unusable_cache_is_named_as_the_cause(project):
    ended = project.write({"main.mew": "", "file": ""}).mew(env={"MEW_CACHE": project.folder / "file"})
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1) and "MEW_CACHE" in ended.stderr


@needs_posix("a closed descriptor to start with")
@pytest.mark.parametrize("target", ["dotnet", "mir"])
def test_closed_standard_input_is_empty(project, target):
    project.write('print($"{read_line()}");')
    assert project.output("run", "--target", target, preexec_fn=lambda: os.close(0)) == "none"


def test_a_broken_file_still_has_a_tree(project):
    ended = project.write("let a = 1 +;").mew("emit", "ast")
    assert (ended.returncode, ended.stdout.splitlines()[1]) == (1, "  Let a")
    assert "MEW1500" in ended.stderr
