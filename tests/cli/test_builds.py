"""Builds can be trusted: they are never stale, never half done, and touch only what is theirs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mewc
from harness.platforms import TARGETS, needs_links, needs_posix
from harness.projects import Project, environment
from mewc.driver import compilation
from mewc.toolchain import locations
from mewc.toolchain.dotnet import find_dotnet
from mewc.toolchain.locations import PACKAGE_FOLDER, RUNTIME_FOLDER, STD_FOLDER
from mewc.toolchain.store import stored_folder

LIBRARIES = {
    "app/main.mew": '#reference "local:../top"\n#reference "local:../side"\nprintln($"{top()} {base()} {side()}");',
    "top/lib.mew": '#name "top"\n#reference "local:../base"\npub fn top() -> i32 { return base() + 10; }',
    "base/lib.mew": '#name "base"\npub fn base() -> i32 { return 1; }',
    "side/lib.mew": '#name "side"\npub fn side() -> i32 { return 7; }',
}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_only_content_and_options_count(project):
    project.write('println("one");')
    assert mewc.build().was_compiled
    os.utime("main.mew", (1, 1))
    assert not mewc.build().was_compiled
    assert mewc.build(force=True).was_compiled
    assert mewc.build(debug=True).was_compiled
    assert mewc.build().was_compiled
    assert mewc.build(output="elsewhere").was_compiled

    project.write('println("two");')
    os.utime("main.mew", (1, 1))
    assert project.output() == "two\n"


def test_native_follows_the_c_options(project, monkeypatch):
    project.write('println("hi");')
    assert [mewc.build(target="native").was_compiled for _ in range(2)] == [True, False]
    assert mewc.build().was_compiled and not mewc.build(target="native").was_compiled
    monkeypatch.setenv("CFLAGS", "-DCHANGED")
    assert mewc.build(target="native").was_compiled


def test_glob_matches_count(project):
    project.write({"main.mew": '#load "parts/*.mew"\nprintln("std");', "parts/a.mew": ""})
    assert project.output() == "std\n"
    project.write({"parts/b.mew": 'pub fn println(text: string) { print("own"); }'})
    assert project.output() == "own"
    os.remove("parts/b.mew")
    assert project.output() == "std\n"


@needs_links
def test_a_link_that_leads_elsewhere_counts(project):
    project.write({f"{n}.mew": f"pub const N: i32 = {n};" for n in (1, 2)}).write('#load "n.mew"\nreturn N;')
    for n in (1, 2):
        Path("n.mew").unlink(missing_ok=True)
        os.symlink(f"{n}.mew", "n.mew")
        assert project.mew().returncode == n


def test_a_missing_or_damaged_output_is_made_again(project):
    project.write(LIBRARIES)
    folder = mewc.build("app").path.parent
    whole = contents(folder)
    for name in whole:
        for damage in (Path.unlink, lambda path: path.write_bytes(b"junk")):
            damage(folder / name)
            assert mewc.build("app").was_compiled
            assert contents(folder) == whole


def test_two_programs_with_one_name_share_a_folder(project):
    project.write({f"{name}.mew": f'#name "tool"\nprintln("{name}");' for name in "ab"})
    assert [project.output(f"{name}.mew") for name in "aba"] == ["a\n", "b\n", "a\n"]


def test_a_library_is_rebuilt_when_it_or_what_it_uses_changed(project):
    def rewritten_after(files):
        before = {path: path.stat().st_ino for path in Path("app/.mew").glob("*.dll")}
        output = project.write(files).output("app")
        changed = {path.stem for path, inode in before.items() if path.stat().st_ino != inode}
        return output, changed & {"main", "top", "base", "side"}

    assert project.write(LIBRARIES).output("app") == "11 1 7\n"
    assert rewritten_after({"app/main.mew": LIBRARIES["app/main.mew"] + "\n"}) == ("11 1 7\n", {"main"})
    changed = {"base/lib.mew": LIBRARIES["base/lib.mew"].replace("1", "2")}
    assert rewritten_after(changed) == ("12 2 7\n", {"main", "top", "base"})
    assert {project.output("app", "--target", target) for target in TARGETS} == {"12 2 7\n"}


def test_a_library_is_the_same_whoever_uses_it(project):
    project.write(LIBRARIES)
    alone, used = mewc.build("top").path, mewc.build("app").path.with_name("top.dll")
    assert alone.read_bytes() == used.read_bytes()


def test_a_changed_compiler_builds_again(project):
    copy = project.folder / "compiler" / "mewc"
    shutil.copytree(PACKAGE_FOLDER, copy)
    for folder in (STD_FOLDER, RUNTIME_FOLDER):
        shutil.copytree(folder, copy / os.path.basename(folder), dirs_exist_ok=True)
    env = {"PYTHONPATH": os.pathsep.join([str(copy.parent), *sys.path]), "MEW_CACHE": project.folder / "cache"}
    project.write("assert(false);")
    assert "assertion failed" in project.mew(env=env).stderr
    for path in (copy / "std").rglob("*.mew"):
        path.write_bytes(path.read_bytes().replace(b"assertion failed", b"assertion FAILED"))
    assert "assertion FAILED" in project.mew(env=env).stderr


def test_a_folder_of_std_counts_though_one_of_the_compilers_has_its_name(project, monkeypatch):
    monkeypatch.setattr(locations, "STD_FOLDER", str(project.folder))
    fingerprints = set()
    for text in ("", "edited"):
        project.write({"cli/cli.mew": text})
        monkeypatch.setattr(locations, "_fingerprint", "")
        fingerprints.add(locations.compiler_fingerprint())
    assert len(fingerprints) == 2


def test_a_failed_compile_never_runs_the_previous_program(project):
    project.write('println("old");').output()
    project.write("println(new);")
    assert [(ended.returncode, ended.stdout) for ended in (project.mew(), project.mew())] == [(1, "")] * 2


@pytest.mark.parametrize("target", ["dotnet", "native"])
def test_six_at_once(project, target):
    project.write(LIBRARIES)
    words = ["run", "app", "--force", "--target", target]
    processes = [project.start(*words, *["--debug"] * (n % 2), stdout=subprocess.PIPE) for n in range(6)]
    assert [process.communicate()[0] for process in processes] == [b"11 1 7\n"] * 6
    assert not list(project.folder.rglob("*.partial"))


_KILLED_AT_RENAME = """
import os, sys
left = int(sys.argv.pop(1))
def watch(event, _):
    global left
    left -= event == "os.rename"
    if event == "os.rename" and left < 0:
        os.kill(os.getpid(), 9)
sys.addaudithook(watch)
from mewc.cli.main import main
main()
"""


def test_a_build_killed_at_each_write_leaves_nothing_broken(project):
    project.write('println("start");').output()
    names = set(os.listdir(".mew"))
    for renames in range(4):  # The assembly, its PDB, its settings and the record.
        project.write(f'println("{renames}");')
        killed = subprocess.run([sys.executable, "-c", _KILLED_AT_RENAME, str(renames), "compile"], env=environment())
        assert abs(killed.returncode) == 9
        project.write('println("start");')
        assert mewc.run().stdout == "start\n"
        project.write(f'println("{renames}");')
        assert mewc.run().stdout == f"{renames}\n"
        assert set(os.listdir(".mew")) == names
        project.write('println("start");').output()


@pytest.mark.parametrize("target", ["dotnet", "native"])
def test_the_output_folder_keeps_what_is_not_ours(project, target):
    theirs = {"main.mew": b'println("hi");', "main.c": b"mine", "old.dll": b"mine", "notes.01234567.partial": b"mine"}
    project.write(theirs).output("compile", "-o", ".", "--target", target)
    assert theirs.items() <= contents(".").items()


def test_an_output_cannot_replace_a_source(project):
    ended = project.write('#name "main.mew"').mew("compile", "--target", "native", "-o", ".")
    assert ended.returncode == 1 and Path("main.mew").read_text() == '#name "main.mew"'


@pytest.mark.parametrize("name", ["../up", "/tmp/abs", "a\\\\b", "..", "", "a\\0b", "x" * 300])
def test_a_name_stays_in_the_output_folder(project, name):
    project.write({"app/main.mew": f'#name "{name}"'})
    with pytest.raises(mewc.CompileError) as raised:
        mewc.build("app")
    assert raised.value.problems[0].code in range(1000, 2000)
    assert [path.name for path in project.folder.rglob("*")] == ["app", "main.mew"]


@needs_posix("a limit on the size of files")
def test_a_disk_without_room_gives_one_line(project):
    import resource

    project.write('println("old");').output()
    before = contents(".mew")
    project.write('println("new");')
    ended = project.mew(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr.startswith(f"mew: {project.folder}/.mew/main.dll: File too large")
    assert ended.stderr.count("\n") == 1
    assert contents(".mew") == before
    assert project.output() == "new\n"


def test_looking_at_a_project_runs_none_of_it(project):
    trap = 'open("sprung", "w")'
    project.write({"main.mew": 'std.process.shell("touch", "sprung");\n', "json.py": trap, "mewc/__init__.py": trap})
    for words in (["check"], ["check", "--json"], ["fmt"], ["compile"]):
        project.output(*words)
    assert not os.path.exists("sprung")


def test_a_native_program_named_test_leaves_room_for_its_tests(project):
    project.write({"test.mew": 'print("ran");\n[test]\nfn passes() { }'})
    assert project.output("test", "test.mew").endswith("1 passed, 0 failed\n")
    assert project.output("test.mew", "--target", "native") == "ran"
    (project.folder / ".mew/test").chmod(0o644)
    assert project.output("test.mew", "--target", "native") == "ran"


@pytest.mark.parametrize("damaged", ["inner/data", "seal"])
@pytest.mark.parametrize("content", [b"", bytes(5), b"whale", None])
def test_a_damaged_cache_entry_is_made_again(project, monkeypatch, damaged, content):
    def fill(folder):
        fills.append(Project(Path(folder)).write({"inner/data": "whole"}))

    monkeypatch.setenv("MEW_CACHE", str(project.folder))
    fills = []
    path = Path(stored_folder("kind", "key", fill), damaged)
    path.unlink() if content is None else path.write_bytes(content)
    for _ in range(2):
        assert Path(stored_folder("kind", "key", fill), "inner/data").read_text() == "whole"
    assert len(fills) == 2


@pytest.mark.thorough
@pytest.mark.parametrize("target", ["dotnet", "native"])
def test_every_file_of_the_cache_may_be_zeroes(project, target):
    env = {"MEW_CACHE": project.folder / "cache", "DOTNET_ROOT": find_dotnet().root}
    assert project.write('print("hi");').output("--target", target, env=env) == "hi"
    for path in Path("cache").rglob("*"):
        if path.is_file() and not path.is_symlink() and "packages" not in path.parts:
            path.write_bytes(bytes(path.stat().st_size))
    assert project.output("--target", target, env=env) == "hi"


def test_each_library_of_a_chain_is_declared_once(project, monkeypatch):
    declared, declare = [], compilation.declare_library
    monkeypatch.setattr(
        compilation, "declare_library", lambda *given: (declared.append(given[1].name), declare(*given))
    )
    project.write({"l0/lib.mew": '#name "l0"\npub fn f0() -> i32 { return 0; }'})
    for n in range(1, 60):
        text = f'#name "l{n}"\n#reference "local:../l{n - 1}"\npub fn f{n}() -> i32 {{ return f{n - 1}() + 1; }}'
        project.write({f"l{n}/lib.mew": text})
    assert mewc.run(project.write('#reference "local:l59"\nreturn f59();').folder, verify=True).returncode == 59
    assert declared.count("l0") == declared.count("l59") == 1


def test_a_glob_passes_over_the_files_that_macos_adds(project):
    project.write({"main.mew": '#load "s/*.mew"\nf();', "s/a.mew": 'pub fn f() { print("f"); }', "s/._a.mew": b"\0\5"})
    assert project.output("run") == "f"
