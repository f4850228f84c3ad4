"""A large program's C is compiled in parts, with one copy of the instances that are the same code."""

import subprocess

import pytest

import mewc
from benchmarks.generator import many_types, write_program
from harness.cases import Headers
from harness.platforms import needs_posix
from harness.projects import ROOT
from harness.stages import compile_file
from mewc.closed.closing import close
from mewc.driver.stack import run_stages
from mewc.native.building import compile_parts
from mewc.native.parts import print_parts

pytestmark = needs_posix("the native target")

KEPT = "fn kept(f: fn() -> i32) { if f() == 2 { kept(f); } }"


def with_types(count):
    return many_types(12 * count)["main.mew"]


def parts_of(start):
    compilation = compile_file(start, target="native")
    return run_stages(lambda: print_parts(close(compilation.lower(), compilation.library)))


def output_of(parts, folder, monkeypatch, *arguments):
    monkeypatch.setenv("CFLAGS", "-Wall -Wextra -Werror")
    for name, data in compile_parts(parts, "program").items():
        (folder / name).write_bytes(data)
    (folder / "program").chmod(0o755)
    return subprocess.run([folder / "program", *arguments], capture_output=True, encoding="utf-8").stdout


def test_instances_over_pointers_are_shared_and_an_edit_changes_one_part(project, monkeypatch):
    source = with_types(3)
    parts = parts_of(project.write(source).folder / "main.mew")
    assert sum(text.count("\nvoid fn_Map_rebuild_string_T") for text in parts.values()) == 1
    expected = "".join(f"{14 + n} 39 [a17, a34] {str(n == 0).lower()}\n" for n in range(3))
    assert output_of(parts, project.folder, monkeypatch) == expected
    edited = parts_of(project.write(source.replace("count + 2", "count + 5")).folder / "main.mew")
    assert len(set(edited.values()) - set(parts.values())) == 1


def test_an_edit_that_adds_a_lambda_to_a_large_program_changes_one_small_part(project):
    write_program(project.folder, "files", 2000)
    parts, file = parts_of(project.folder / "main.mew"), project.folder / "parts" / "part3.mew"
    file.write_text((file.read_text() + KEPT).replace("let mut total = seed;", "let mut total = seed; kept(|| 1);"))
    changed = set(parts_of(project.folder / "main.mew").values()) - set(parts.values())
    assert 0 < sum(map(len, changed)) < sum(map(len, parts.values())) / 3


@pytest.mark.thorough
@pytest.mark.parametrize("sample", ["interpreter", "json", "logstats"])
def test_a_sample_in_parts(sample, tmp_path, monkeypatch):
    start = ROOT / "samples" / sample / "main.mew"
    monkeypatch.chdir(start.parent)
    output = output_of(parts_of(start), tmp_path, monkeypatch, *Headers(start.read_text("utf-8")).args)
    assert output == start.with_suffix(".out").read_text("utf-8")


@pytest.mark.thorough
def test_a_large_program_is_built_in_parts(project):
    built = mewc.run(project.write(with_types(20)).folder, target="native")
    assert built.stdout.splitlines()[-1] == "33 39 [a17, a34] false"
