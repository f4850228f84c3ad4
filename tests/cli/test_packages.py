"""`#reference "nuget:…"` and `"git:…"`, from folder feeds and repositories that are made here."""

import json
import random
import re
import shutil
import socket
import subprocess

import pytest

import mewc
from csharp import compile_csharp
from harness.platforms import needs_posix
from harness.projects import Project
from harness.sdk import nuget_config, own_home, write_package
from mewc.driver import loading
from mewc.toolchain.dotnet import find_dotnet

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
PINNED = {
    "format": 1,
    "requested": {"Acme.Text": "1.0.0"},
    "packages": {"Acme.Text": {"version": "1.0.0", "sha512": "bm8gc3VjaCBwYWNrYWdl"}},
    "commits": {},
}
GREETER = """
namespace Acme;
public static class Greeter {
    [System.Runtime.InteropServices.DllImport("answer")] static extern int answer();
    public static string Greet(string name) => $"{Words.Hello}, {name} {answer()}";
}"""
PROGRAM = '#reference "nuget:acme.greeter@1.0.0"\nuse Acme;\nprintln(Greeter::Greet(Words::Hello));\n'
SETS_A_MARK = """<Project InitialTargets="Mark"><Target Name="Mark">
<Touch Files="$(MSBuildThisFileDirectory)ran" AlwaysCreate="true" /></Target></Project>"""


def problems(project, **env):
    ended = project.mew("check", "--json", env=own_home(project.folder) | env)
    return [(item["code"], item["line"], f"{item['message']} | {item['hint']}") for item in json.loads(ended.stdout)]


def offline_problems(project):
    """As the language server finds them."""
    return loading.Project(str(project.folder / "main.mew")).diagnostics.items


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")

    def compiled(name, source, *options):
        (folder / "source.cs").write_text(source)
        compile_csharp("-t:library", f"-out:{name}.dll", *options, "source.cs", cwd=folder)
        return (folder / f"{name}.dll").read_bytes()

    def words(text):
        return compiled(
            "Acme.Words", f'namespace Acme; public class Words {{ public static string Hello => "{text}"; }}'
        )

    portable, unix = words("portable"), words("unix")
    greeter = compiled("Acme.Greeter", GREETER, "-r:Acme.Words.dll")
    c_library = ["cc", "-shared", "-x", "c", "-", "-o", folder / "answer.so"]
    subprocess.run(c_library, input=b"int answer(void) { return 42; }", check=True)
    feed = folder / "a feed"
    words_files = {
        "lib/net472/Acme.Words.dll": "for another framework",
        "lib/net8.0/Acme.Words.dll": portable,
        "lib/net8.0/de/Acme.Words.resources.dll": "German",
        "lib/net99.0/Acme.Words.dll": "for a later framework",
        "runtimes/unix/lib/net8.0/Acme.Words.dll": unix,
    }
    greeter_files = {
        "lib/netstandard2.0/Acme.Greeter.dll": greeter,
        "runtimes/linux/native/libanswer.so": (folder / "answer.so").read_bytes(),
        "runtimes/win-x64/native/answer.dll": "for Windows",
        "build/Acme.Greeter.props": SETS_A_MARK,
        "build/Acme.Greeter.targets": SETS_A_MARK,
    }
    write_package(feed, "Acme.Words", "0.5.0", words_files)
    write_package(feed, "Acme.Words", "1.5.0", words_files)
    write_package(feed, "Acme.Greeter", "1.0.0", greeter_files, {"Acme.Words": "1.0.0"})
    return feed


@pytest.mark.thorough
@needs_posix("the C compiler that the package is made with")
def test_a_package_from_its_first_restore_to_another_machine(feed, tmp_path):
    project = Project(tmp_path / "café $(x) 100%")
    project.write({"main.mew": PROGRAM, "nuget.config": nuget_config("feed"), "Directory.Build.props": SETS_A_MARK})
    shutil.copytree(feed, project.folder / "feed")
    env = own_home(tmp_path) | {"MEW_OFFLINE": None}
    first = project.mew("run", env=env)
    assert (first.stdout, first.returncode) == ("unix, unix 42\n", 0), first.stderr
    assert "restoring acme.greeter 1.0.0" in first.stderr
    assert not list(tmp_path.rglob("ran"))

    output = project.folder / ".mew"
    (output / "runtimes/win-x64/native/answer.dll").write_text("damaged")
    project.output("compile", env=env)
    assert (output / "runtimes/win-x64/native/answer.dll").read_text() == "for Windows"
    assert (output / "de/Acme.Words.resources.dll").read_text() == "German"
    moved = shutil.copytree(output, tmp_path / "moved")
    assert subprocess.check_output([find_dotnet().host, moved / "main.dll"], text=True) == "unix, unix 42\n"

    lock = project.folder / "mew.lock"
    pinned = lock.read_text()
    versions = {name: pin["version"] for name, pin in json.loads(pinned)["packages"].items()}
    assert versions == {"Acme.Greeter": "1.0.0", "Acme.Words": "1.5.0"}
    own_call = '[ffi("answer")] static external fn answer() -> i32;\nif answer() == 42 { println("more"); }'
    edited = project.write(PROGRAM + own_call).mew("run", env=env)
    assert (edited.stdout, edited.stderr) == ("unix, unix 42\nmore\n", "")
    assert offline_problems(project) == []

    # With nothing restored, and a feed on which NuGet would now choose otherwise.
    shutil.rmtree(tmp_path / "restored")
    write_package(project.folder / "feed", "Acme.Words", "1.0.0", {"lib/net8.0/Acme.Words.dll": "not the pinned one"})
    assert project.output("run", "--force", env=env | {"MEW_OFFLINE": "1"}) == "unix, unix 42\nmore\n"
    assert lock.read_text() == pinned

    shutil.rmtree(tmp_path / "restored")
    write_package(project.folder / "feed", "Acme.Words", "1.5.0", {"lib/net8.0/Acme.Words.dll": "replaced"})
    assert "MEW1634" in project.mew("check", env=env).stderr
    assert lock.read_text() == pinned

    # The deps.json that is left must not hide a new library.
    library = '#name "Seven"\npub fn seven() -> string { return "7"; }'
    project.write({"main.mew": '#reference "local:seven"\nprintln(seven());', "seven/lib.mew": library})
    assert project.output("run", "--debug") == "7\n"


@pytest.mark.thorough
@needs_posix("the C compiler that the package is made with")
@pytest.mark.parametrize(
    ("reference", "code", "words"),
    [("Acme.Wrods@1.5.0", "MEW1630", "Acme.Wrods"), ("Acme.Words@0.5.0", "MEW1631", "from 1.0.0 to 0.5.0")],
)
def test_a_failed_restore_is_one_message(project, feed, reference, code, words):
    project.write({"main.mew": f'#reference "nuget:{reference}"\n{PROGRAM}', "nuget.config": nuget_config(feed)})
    ((found, line, text),) = problems(project, MEW_OFFLINE=None)
    assert (found, line) == (code, 1) and words in text
    assert not (project.folder / "mew.lock").exists()


@pytest.mark.thorough
def test_a_package_that_dotnet_has_taken_in_gives_way_to_it(project):
    write_package(project.folder / "feed", "System.Text.Json", "8.0.5", {"lib/net8.0/System.Text.Json.dll": "older"})
    program = '#reference "nuget:System.Text.Json@8.0.5"\nprintln(System.Text.Json.JsonSerializer::Serialize(1));'
    project.write({"main.mew": program, "nuget.config": nuget_config("feed")})
    assert project.output("run", env=own_home(project.folder)) == "1\n"
    assert offline_problems(project) == []


def test_a_folder_that_nuget_cannot_work_in_is_named_as_the_cause(project):
    project.write({"a;b/main.mew": PROGRAM, "nuget.config": nuget_config()})
    (problem,) = mewc.check("a;b")
    assert "`;`" in problem.hint


@pytest.mark.thorough
@pytest.mark.parametrize(("offline", "words"), [(None, "out of reach"), ("1", "MEW_OFFLINE")])
def test_being_offline_is_one_message(project, offline, words):
    with socket.socket() as unanswered:  # Bound and not listening, so it refuses at once.
        unanswered.bind(("127.0.0.1", 0))
        config = nuget_config(f"https://127.0.0.1:{unanswered.getsockname()[1]}/index.json")
        project.write({"main.mew": PROGRAM, "nuget.config": config})
        quickly = {"NUGET_ENHANCED_MAX_NETWORK_TRY_COUNT": 1, "NUGET_ENHANCED_NETWORK_RETRY_DELAY_MILLISECONDS": 1}
        ((code, _, text),) = problems(project, MEW_OFFLINE=offline, no_proxy="127.0.0.1", **quickly)
    assert code == "MEW1632" and words in text


@pytest.mark.parametrize(
    ("lock", "words"),
    [
        (json.dumps(PINNED)[:-9], "is damaged: it is not JSON"),
        ("", "is damaged"),
        (b"\xff\x00\x80", "is damaged"),
        ("[]", "has no `format`"),
        ("<<<<<<< HEAD\n{}\n", "merge conflict"),
        (json.dumps(PINNED | {"packages": {}}), "lacks `acme.text`"),
        (json.dumps(PINNED | {"packages": {"Acme.Text": 1}}), "`Acme.Text` in `packages`"),
        (json.dumps(PINNED | {"commits": {"a@b": "--upload-pack=x"}}), "`a@b` in `commits`"),
        ('{"format": 2}', "has format 2, and this mew reads only up to format 1"),
    ],
)
def test_a_lock_file_that_cannot_be_read_is_kept(project, lock, words):
    project.write({"main.mew": '#reference "nuget:Acme.Text@1.0.0"\nAcme.go();', "mew.lock": lock})
    project.write({"nuget.config": nuget_config()})
    before = (project.folder / "mew.lock").read_bytes()
    (problem,) = mewc.check()
    assert problem.code == 1633 and words in problem.message
    assert (project.folder / "mew.lock").read_bytes() == before


def mutated_lock(seed):
    rng = random.Random(seed)
    text = json.dumps(PINNED | {"commits": {"lib@v1": "a" * 40}})
    for _ in range(rng.choice([1, 1, 3])):
        start, end = rng.choice([found.span() for found in re.finditer(r'"[^"]*"|.', text)] or [(0, 0)])
        other = rng.choice(
            ["", "null", "[]", "{}", "1e999", "9" * 5000, '""', '"\\ud800"', '"\\u0000"', '"../x"', "\0"]
        )
        text = text[:start] + other + text[end:] if rng.random() < 0.9 else text[:start]
    return text


def test_mutated_lock_files_end_in_diagnostics(project):
    project.write('#reference "nuget:Acme.Text@1.0.0"\n#reference "git:lib@v1"')
    codes = set()
    for seed in range(300):
        project.write({"mew.lock": mutated_lock(seed)})
        codes.add(tuple(problem.code for problem in offline_problems(project)))
    assert codes == {(1633,), (1632, 1632)}


def test_format_1_is_read_as_editors_save_it_and_an_editor_fetches_nothing(project):
    saved = "\ufeff" + json.dumps(PINNED, indent=4).replace("\n", "\r\n")
    project.write({"main.mew": '#reference "nuget:Acme.Text@1.0.0"\n#reference "git:lib@v1"', "mew.lock": saved})
    assert [problem.code for problem in offline_problems(project)] == [1632, 1632]
    assert (project.folder / "mew.lock").read_bytes() == saved.encode()


@pytest.mark.parametrize(
    "reference",
    [
        *["nuget:", "nuget:A", "nuget:A@1.*", "nuget:A@[1,2)", "nuget:$(A)@1.0", "nuget:A;B@1.0"],
        *["git:lib", "git:lib@", "git:--bare@v1", "git:lib@--all", "git:me@host.invalid:lib", "git:ssh://me@host/lib"],
    ],
)
def test_a_malformed_reference_is_refused_before_any_tool_sees_it(project, reference):
    project.write(f'#reference "{reference}"')
    assert [problem.code for problem in offline_problems(project)] == [1605]


def commit(project, text, *tags):
    project.write({"words/lib.mew": f'#name "Words"\npub fn word() -> string {{ return "{text}"; }}'})
    git = ["git", "-C", project.folder / "words", "-c", "user.name=A", "-c", "user.email=a@example.invalid"]
    for words in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", text], *[["tag", tag] for tag in tags]):
        subprocess.run([*git, *words], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@needs_git
def test_a_repository_is_pinned_to_its_commit(project):
    first = commit(project, "first")
    project.write({"tool.mew": '#reference "git:words@main"\nprintln(word());'})
    assert mewc.run("tool.mew").stdout == "first\n"
    lock = project.folder / "tool.mew.lock"
    assert json.loads(lock.read_text())["commits"] == {"words@main": first}

    commit(project, "second")
    shutil.rmtree(mewc.cache.cache_folder() + f"/git/{first}")
    assert mewc.run("tool.mew").stdout == "first\n"
    lock.unlink()
    assert mewc.run("tool.mew").stdout == "second\n"
    (project.folder / "words").rename(project.folder / "gone")
    assert mewc.run("tool.mew", target="mir").stdout == "second\n"


@needs_git
@pytest.mark.parametrize(
    ("place", "code", "words"),
    [("words@v2", 1630, "no revision `v2`"), ("nowhere@v1", 1632, "does not exist"), ("ext::true@v1", 1632, "allowed")],
)
def test_a_repository_that_cannot_be_had_is_one_message(project, place, code, words):
    commit(project, "first", "v1")
    project.write(f'#reference "git:{place}"\nprintln(word());')
    (problem,) = mewc.check()
    assert problem.code == code and words in str(problem)
