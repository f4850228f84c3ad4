"""A large program's C is compiled in parts, with one copy of the instances that are the same code."""

import subprocess

import pytest

import mewc
from harness.cases import Headers
from harness.platforms import needs_posix
from harness.projects import ROOT
from mewc.closed.closing import close
from mewc.driver.options import Options
from mewc.driver.session import Session
from mewc.driver.stack import run_stages
from mewc.native.building import compile_parts
from mewc.native.parts import print_parts

pytestmark = needs_posix("the native target")

ONE_TYPE = """
type T_N { pub field pad: PAD; pub field name: string; pub field n: i32; }
impl Display for T_N { pub fn display() -> string { return name; } }
fn use_N(count: i32) -> string {
    let list = (0..count).map(|j| new T_N { pad: 0, name: $"a{j}", n: j * 7 % count + _N }).to_list();
    let map = Map<string, T_N>::new();
    list.for_each(|each| map.set(each.name, each));
    map.remove("a1");
    list.sort_by(|a, b| b.n - a.n);
    return $"{map.get("a2").unwrap().n} {map.count()} {list.take(2).to_list()} {(list as any) is List<T0>}";
}
println(use_N(40));
"""


def many_types(count):
    pieces = [ONE_TYPE.replace("_N", str(n)).replace("PAD", ["u8", "i64"][n % 2]) for n in range(count)]
    return "use std.collections;\n" + "".join(pieces)


def parts_of(start):
    def translate():
        options = Options()
        options.target = "native"
        compilation = Session(str(start), options).checked()
        return print_parts(close(compilation.lower(), compilation.library))

    return run_stages(translate)


def output_of(parts, folder, monkeypatch, *arguments):
    monkeypatch.setenv("CFLAGS", "-Wall -Wextra -Werror")
    for name, data in compile_parts(parts, "program").items():
        (folder / name).write_bytes(data)
    (folder / "program").chmod(0o755)
    return subprocess.run([folder / "program", *arguments], capture_output=True, encoding="utf-8").stdout


def test_instances_over_pointers_are_shared_and_an_edit_changes_one_part(project, monkeypatch):
    source = many_types(3)
    parts = parts_of(project.write(source).folder / "main.mew")
    assert sum(text.count("\nvoid fn_Map_rebuild_string_T") for text in parts.values()) == 1
    expected = "".join(f"{14 + n} 39 [a17, a34] {str(n == 0).lower()}\n" for n in range(3))
    assert output_of(parts, project.folder, monkeypatch) == expected
    edited = parts_of(project.write(source.replace("count + 2", "count + 5")).folder / "main.mew")
    assert len(set(edited.values()) - set(parts.values())) == 1


@pytest.mark.thorough
@pytest.mark.parametrize("sample", ["interpreter", "json", "logstats"])
def test_a_sample_in_parts(sample, tmp_path, monkeypatch):
    start = ROOT / "samples" / sample / "main.mew"
    monkeypatch.chdir(start.parent)
    output = output_of(parts_of(start), tmp_path, monkeypatch, *Headers(start.read_text("utf-8")).args)
    assert output == start.with_suffix(".out").read_text("utf-8")


@pytest.mark.thorough
def test_a_large_program_is_built_in_parts(project):
    built = mewc.run(project.write(many_types(20)).folder, target="native")
    assert built.stdout.splitlines()[-1] == "33 39 [a17, a34] false"
