"""Files as people save them, and the directives that find more files."""

import os

import pytest

import mewc
from harness.platforms import IS_WINDOWS, TARGETS, needs_links
from mewc.diagnostics.rendering import shown_path
from mewc.driver.loading import Project
from mewc.driver.paths import matching_files
from mewc.driver.reading import Files

SOURCE = 'fn fail() {\n\tprintln("é😺");\n\tpanic("stop");\n}\nfail();'
SAVED = {
    "plain": SOURCE.encode(),
    "byte-order mark": SOURCE.encode("utf-8-sig"),
    "crlf": SOURCE.replace("\n", "\r\n").encode("utf-8-sig") + b"\r\n",
}
PLAIN_LOCALE = {"LANG": "C", "LC_ALL": "C"}


@pytest.mark.parametrize("target", TARGETS)
def test_awkward_files_in_awkward_places(project, target):
    for way, data in SAVED.items():
        folder, name = 'Zoë\'s "code" [1]*', f'l\'été "{way}" $x, a=b; %s.mew'
        if IS_WINDOWS:
            folder, name = "Zoë's 😺 code & [1]^", f"l'été {way} $x, a=b %s%.mew"
        project.write({f"{folder}/{name}": data})
        ended = project.mew(f"{folder}/{name}", "--target", target, "--debug", env=PLAIN_LOCALE)
        assert (ended.stdout, ended.stderr) == ("é😺\n", f"Unhandled error: stop\n  at {name}:3\n")


@pytest.mark.parametrize("target", TARGETS)
def test_an_empty_file(project, target):
    ended = project.write("").mew("--target", target)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "name",
    ["system", "mscorlib", "System.Runtime", "netstandard", "mew.std", "a b" if IS_WINDOWS else "a:b", ".hidden"],
)
def test_any_file_name_will_do(project, name):
    assert project.write({f"{name}.mew": 'println("hi");'}).output("run", f"{name}.mew") == "hi\n"


@pytest.mark.parametrize("way", SAVED)
def test_lines_and_columns(project, way):
    project.write({"é.mew": SAVED[way].replace('😺");'.encode(), '😺"); oops;'.encode())})
    errors = project.mew("check", "é.mew", env=PLAIN_LOCALE).stderr
    assert f'--> é.mew:2:17\n  |\n2 |     println("é😺"); oops;\n  | {" " * 20}^^^^\n' in errors


@pytest.mark.parametrize(
    ("encoding", "place"), [("utf-16", (1, 1)), ("utf-16-le", (1, 1)), ("utf-16-be", (1, 1)), ("cp1252", (2, 13))]
)
def test_other_encodings(project, encoding, place):
    project.write(
        {"main.mew": '#load "b.mew"\ngreet();', "b.mew": 'pub fn greet() {\nprintln("café"); }'.encode(encoding)}
    )
    [problem] = mewc.check()
    assert (problem.code, problem.path.name, (problem.line, problem.column)) == (1600, "b.mew", place)
    assert "UTF-8" in problem.hint


def test_a_file_past_the_limit_is_not_read(project):
    os.truncate(project.write("").folder / "main.mew", 1 << 30)
    assert [problem.code for problem in mewc.check()] == [1601]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.mew", ["a.mew", "a[1].mew", "ab.mew"]),
        ("a?.mew", ["ab.mew"]),
        ("a[1]*", ["a[1].mew"]),
        ("*/*.mew", ["s/c.mew"]),
        ("**/?.mew", ["a.mew", "s/c.mew", "s/t/d.mew"]),
        ("s/**", ["s/c.mew", "s/t/d.mew"]),
        ("s/../s/./c.mew", ["s/c.mew"]),
        (".git/*.mew", [".git/e.mew"]),
        ("s", []),
        ("nowhere/*.mew", []),
        ("", []),
    ],
)
def test_globs(project, pattern, expected):
    project.write(dict.fromkeys(["ab.mew", "a.mew", "a[1].mew", "s/c.mew", "s/t/d.mew", ".git/e.mew"], ""))
    if not IS_WINDOWS:
        os.symlink(project.folder, "s/t/loop")
    assert matching_files(str(project.folder), pattern) == [str(project.folder / name) for name in expected]


@needs_links
def test_a_file_is_loaded_once_however_it_is_reached(project):
    part = '#load "../main.mew"\n#load "*.mew"\npub fn one() -> i32 { return 1; }'
    project.write({"main.mew": '#load "s/a.mew"\n#load "link/a.mew"\nreturn one();', "s/a.mew": part})
    os.symlink("s", "link")
    assert mewc.run(target="mir").returncode == 1


def test_a_missing_file_is_one_error_with_a_guess(project):
    project.write({"main.mew": '#load "parts"\nuse parts;\nhelp();', "parts/a.mew": ""})
    [problem] = mewc.check()
    assert (problem.code, problem.hint) == (1040, 'Did you mean `#load "parts/*.mew"`?')


@needs_links
def test_one_folder_is_one_library_and_two_may_share_a_file(project):
    library = '#name "{0}"\n#load "../shared.mew"\npub fn {0}() -> i32 {{ return shared(); }}'
    references = "".join(f'#reference "local:../{place}"\n' for place in ("a", "b", "link", "b/../a/"))
    project.write({f"{name}/lib.mew": library.format(name) for name in "ab"})
    project.write(
        {"shared.mew": "internal fn shared() -> i32 { return 2; }", "app/main.mew": references + "return a() + b();"}
    )
    os.symlink("a", "link")
    assert [mewc.run("app", target=target).returncode for target in TARGETS] == [4] * len(TARGETS)


def test_a_library_whose_name_has_punctuation_does_not_stop_inlined_code(project):
    program = '#reference "local:a"\nreturn (0..four()).to_list().count();'
    project.write({"main.mew": program, "a/lib.mew": '#name "a, b=c\'s"\npub fn four() -> i32 { return 4; }'})
    assert mewc.run().returncode == 4


def test_a_library_cannot_also_be_a_program(project):
    project.write({"main.mew": '#reference "local:a"', "a/lib.mew": '#name "a"', "a/main.mew": ""})
    assert [problem.code for problem in mewc.check()] == [1605]


def test_unsaved_text_wins_and_unchanged_files_are_not_parsed_again(project):
    project.write({"main.mew": '#load "a.mew"\n#load "new.mew"', "a.mew": "broken"})
    start, files = str(project.folder / "main.mew"), Files()
    first = Project(start, files)
    assert first.root.trees[0].is_damaged and first.diagnostics.error_count == 2

    files.overlays = {str(project.folder / name): "" for name in ("a.mew", "new.mew")}
    second = Project(start, files)
    assert second.root.trees[0] is first.root.trees[0]
    assert not second.root.trees[0].is_damaged and second.diagnostics.error_count == 0


def test_a_separator_of_paths_is_named_as_the_cause(project):
    folder = f"a{os.pathsep}b"
    assert project.write({f"{folder}/main.mew": 'println("hi");'}).output(folder) == "hi\n"
    with pytest.raises(mewc.MewError, match="its path has a (semi)?colon; choose another folder"):
        mewc.build(folder).command()


def test_carriage_returns_alone_do_not_hide_the_program(project):
    project.write('// Greets.\rprintln("hi");\r')
    assert [problem.code for problem in mewc.check()] == [1608]


def test_files_load_in_one_order_and_by_whole_paths_everywhere(project):
    project.write(dict.fromkeys(["a/x.mew", "a0/x.mew", "aB/x.mew"], ""))
    found = matching_files(os.path.join(project.folder, "a"), f"{project.folder.as_posix()}/a*/x.mew")
    assert found == [str(project.folder / folder / "x.mew") for folder in ("a", "a0", "aB")]


@pytest.mark.skipif(not IS_WINDOWS, reason="drives, and names without case, are Windows's")
def test_a_file_is_loaded_once_however_windows_spells_it(project):
    whole = str(project.folder / "Parts/one.mew").replace("\\", "\\\\")
    loads = f'#load "parts/ONE.MEW"\n#load "Parts\\\\*.mew"\n#load "{whole[0].swapcase()}{whole[1:]}"\n'
    project.write({"main.mew": loads + "return one();", "Parts/one.mew": "pub fn one() -> i32 { return 7; }"})
    assert project.mew("MAIN.MEW").returncode == 7


@pytest.mark.skipif(not IS_WINDOWS, reason="drives are Windows's")
def test_a_file_on_another_drive_is_shown_by_its_whole_path():
    assert shown_path("Q:\\code\\main.mew", "C:\\work") == "Q:\\code\\main.mew"
