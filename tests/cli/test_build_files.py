"""`mew build`: what runs again, and what the records survive."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import pytest

from csharp import compile_csharp
from harness.platforms import needs_posix
from harness.projects import ROOT

SITE = """
    use std.build;
    use std.cli;
    use std.io;
    use std.process;

    type Options { pub field mode: Option<string>; }
    setup(args: string[]) -> Options { return new Options { mode: Cli::new(args).single("--mode") }; }
    fn frame(text: string) -> string { return $"<{text}>"; }

    /// Turns each text into a page.
    rule page(source: File in glob("text/*.txt"))
        out html = file($"site/{source.stem}.html")
    {
        discovered("style.css");
        assert(!exists("crash"), "crashed");
        write_text(html, frame(read_text(source)?))?;
    }

    rule copy(html: File in page.html) : page
        out twin = file($"copies/{html.name}")
    {
        copy(html, twin)?;
    }

    task lint(options: Options)
        in texts = directory("text")
        in level = env("LINT_LEVEL")
    {
        verbose("linting");
        if exists("bad") { return .err("it is bad"); }
    }

    task default : copy, lint { }
"""
TEXTS = {"text/a.txt": "a", "text/b = 100%.txt": "b"}


def reasons(project, *words, **options):
    lines = project.output("build", "--why", *words, **options).splitlines()
    return [line.removeprefix("-> ") for line in lines if line.startswith("-> ")]


def test_a_failure_ends_the_build_however_many_ways_lead_to_it(project):
    layers = [f"task {name}{n} : a{n - 1}, b{n - 1} {{ }}" for n in range(1, 41) for name in "ab"]
    project.write({"build.mew": "\n".join(['task a0 { return .err("no"); } task b0 { }', *layers])})
    assert project.mew("build", "a40").stdout == "-> a0\nThe build failed: 0 ran, 0 up to date\n"


def test_a_task_runs_again_exactly_when_something_of_its_own_changed(project):
    project.write({"build.mew": SITE, **TEXTS})
    assert len(reasons(project)) == 5
    project.write(TEXTS)  # Only the times change.
    assert project.output("build") == "0 ran, 5 up to date\n"

    project.write({"text/a.txt": "A"})
    assert reasons(project) == [
        "page[text/a.txt]: input text/a.txt changed",
        "copy[site/a.html]: input site/a.html changed",
        "lint: input text/a.txt changed",
    ]
    (project.folder / "site/a.html").unlink()
    assert reasons(project) == ["page[text/a.txt]: output site/a.html is missing"]
    project.write({"style.css": "", "copies/a.html": "edited"})
    assert reasons(project) == [
        "page[text/a.txt]: discovered style.css changed",
        "page[text/b = 100%.txt]: discovered style.css changed",
        "copy[site/a.html]: output copies/a.html changed",
    ]
    assert reasons(project, "lint", "--mode", "fast") == ["lint: context changed"]
    assert reasons(project, "--mode=fast", env={"LINT_LEVEL": ""}) == ["lint: variable LINT_LEVEL changed"]
    project.write({"build.mew": SITE.replace("<{text}>", "({text})")})
    assert reasons(project, "page", "lint", "--mode=fast", env={"LINT_LEVEL": ""}) == [
        "page[text/a.txt]: code changed",
        "page[text/b = 100%.txt]: code changed",
    ]
    assert len(list(project.folder.glob(".mew/tasks/*"))) == 1


@pytest.mark.thorough
def test_a_context_is_compared_through_private_fields_and_libraries_and_types_that_grow(project):
    library = """
        pub type Flags { field std: string; pub static fn new(s: string) -> Flags { return new Flags { std: s }; } }
        union Doubling<T> { last(T), more(Doubling<(T, T)>) }
        type Forking<T> { field left: Forking<T[]>; field right: Forking<Option<T>>; }
        pub type Growing { field doubling: Doubling<i32>[]; field forking: Forking<i32>; }
    """
    source = """
        #reference "local:flags"
        use std.io;
        type Options { pub field flags: Option<Kept>[]; pub field growing: Growing; }
        type Kept { field flags: Flags; pub static fn new(f: Flags) -> Kept { return new Kept { flags: f }; } }
        setup(args: string[]) -> Options {
            let flags = new Option<Kept>[2];
            flags[0] = .some(Kept::new(Flags::new(args[0])));
            return new Options { flags: flags, growing: null };
        }
        task context_text(options: Options) out std = glob("*.o") { write_text(file("a.o"), "")?; }
        task default : context_text { }
    """
    project.write({"build.mew": source, "flags/lib.mew": '#name "Flags"\n' + library})
    runs = [reasons(project, word) for word in ("--c11", "--c11", "--c23")]
    assert runs[1:] == [[], ["context_text: context changed"]]


@pytest.mark.thorough
def test_a_task_runs_again_when_a_referenced_dll_changed(project):
    source = """
        #reference "dll:out/Words.dll"
        use std.io;
        task default out made = file("made.txt") { write_text(made, words.Functions::word())?; }
    """
    for word in ("old", "new"):
        library = f'#name "Words"\nnamespace words;\npub fn word() -> string {{ return "{word}"; }}'
        project.write({"build.mew": source, "words/lib.mew": library}).output("compile", "words", "-o", "out")
        project.output("build")
        assert (project.folder / "made.txt").read_text(encoding="utf-8") == word


def test_a_task_that_failed_or_ended_the_build_is_not_done(project):
    project.write({"build.mew": SITE, **TEXTS}).output("build")
    for mark, target, message in [("bad", "lint", "error: lint failed: it is bad"), ("crash", "page", "crashed")]:
        project.write({mark: ""})
        ended = project.mew("build", target, "--force")
        assert ended.returncode == 1 and message in ended.stderr
        (project.folder / mark).unlink()
        assert [reason.split(": ")[1] for reason in reasons(project, target)] == ["it has not succeeded yet"]

    (records,) = project.folder.glob(".mew/tasks/*")
    records.write_bytes(records.read_bytes()[:-3] + bytes(50))
    assert len(reasons(project)) == 1


def test_the_command_line(project):
    project.write({"build.mew": SITE, **TEXTS})
    assert project.output("build", "--list") == "copy\ndefault\nlint\npage     Turns each text into a page.\n"
    assert project.output("build", "lint", "--verbose", "--trace") == "-> lint\nlinting\n1 ran, 0 up to date\n"
    events = json.loads((project.folder / ".mew/trace.json").read_bytes())
    assert [(event["name"], event["ph"]) for event in events] == [("lint", "B"), ("lint", "E")]
    for words, message in [
        (["lnit"], "there is no task 'lnit'. The tasks are: page, copy, lint, default"),
        (["--mode", "lint"], "'lint' may be a task or the value of --mode"),
        (["page", "--draft", "lint"], "'lint' may be a task or the value of --draft"),
        (["--jobs", "0"], "--jobs needs a number"),
    ]:
        ended = project.mew("build", *words)
        assert (ended.returncode, ended.stdout) == (2, "") and message in ended.stderr


def test_jobs_run_side_by_side_and_none_starts_after_a_failure(project):
    source = """
        use std.build;
        use std.io;
        use std.time;
        fn wait_for(name: string) -> Result<(), string> {
            for round in 0..6000 { if exists(name) { return .ok(()); } sleep_ms(10); }
            return .err($"{name} never came");
        }
        task first -> i32 { return 7; }
        rule meet(n: i32 in 0..6) : first out made = file($"met/{n}") {
            discovered($"seen{n}");
            write_text(file($"began{n}"), "")?;
            for other in 0..3 { wait_for($"began{other}")?; }
            write_text(made, $"{n * first}")?;
        }
        task default : meet { println(string::join(" ", meet.map(|each| read_text(each.made).unwrap()))); }

        after(context: (), task: BuildTask, ok: bool) { write_text(file($"{task.name}.over"), "").unwrap(); }
        task bad { return .err("it is bad"); }
        task slow { wait_for("bad.over")?; }
        task late { }
        task broken : slow, bad, late { }
    """
    project.write({"build.mew": source})
    assert project.output("build", "--jobs", "3", "--trace").endswith("0 7 14 21 28 35\n8 ran, 0 up to date\n")
    assert {event["tid"] for event in json.loads((project.folder / ".mew/trace.json").read_bytes())} == {1, 2, 3}
    project.write({"seen4": ""})
    assert [reason.split(":")[0] for reason in reasons(project, "--jobs=3")] == ["first", "meet[4]", "default"]

    ended = project.mew("build", "broken", "--jobs", "2")
    assert (ended.returncode, ended.stderr) == (1, "error: bad failed: it is bad\n")
    assert ended.stdout == "-> slow\n-> bad\nThe build failed: 1 ran, 0 up to date\n"


def test_inputs_and_outputs_that_are_not_there(project):
    source = 'use std.io; task reads in a = file("a") { } task writes out b = file("deep/b") { }'
    project.write({"build.mew": source})
    assert "reads failed: cannot read 'a': no such file" in project.mew("build", "reads").stderr
    assert (
        "writes failed: it did not make all its outputs: cannot read 'deep/b'" in project.mew("build", "writes").stderr
    )


@pytest.mark.thorough
def test_builds_that_are_killed_or_run_at_once_keep_true_records(project):
    source = """
        use std.io;
        use std.time;
        rule default(n: i32 in 0..200) out made = file($"out/{n}") {
            while n == 100 && exists("wait") { sleep_ms(10); }
            write_text(made, $"{n}")?;
        }
    """
    project.write({"build.mew": source, "wait": ""})
    killed = project.start("build", stdout=subprocess.DEVNULL)
    while not (project.folder / "out/99").exists() and killed.poll() is None:
        time.sleep(0.05)
    time.sleep(1)
    killed.kill()
    killed.wait()
    (project.folder / "wait").unlink()
    assert project.output("build").endswith("100 ran, 100 up to date\n")

    together = [project.start("build", "--force", stdout=subprocess.DEVNULL) for _ in range(3)]
    for process in together:
        process.wait()
    project.output("build")
    assert project.output("build") == "0 ran, 200 up to date\n"
    assert all((project.folder / f"out/{n}").read_text() == str(n) for n in range(200))


def test_a_graph_made_by_hand_and_a_product_version(project):
    csharp = '[assembly: System.Reflection.AssemblyInformationalVersion("1.2.3-rc+abc")]'
    source = """
        use std.build;
        use std.build.dotnet;
        use std.build.engine;
        use std.io;
        return main<i32>(args(), |arguments| .ok(7), |context| {
            let graph = BuildGraph<i32>::new(context);
            let kept = BuildValue<string>::new();
            let version = graph.value("version", |n| kept.keep(product_version(file("a.dll")), |text| text));
            let outputs = new BuildOutput[] { .later(|| file($"out/{kept.get()}")) };
            let stamp = graph.files("stamp", new BuildInput[0], outputs, |n| write_text(file($"out/{kept.get()}"), ""), version);
            let never = graph.action("never", |n| .err("ran"));
            graph.when_context(never, |n| n != 7);
            graph.before(|n, task| { info($"before {task.name}"); return .ok(()); });
            graph.group("default", stamp, never);
            return graph;
        });
    """  # noqa: E501
    project.write({"build.mew": source, "a.cs": csharp})
    compile_csharp("-t:library", "a.cs")
    assert project.output("build").endswith("-> stamp\nbefore stamp\n2 ran, 0 up to date, 1 skipped\n")
    assert [path.name for path in project.folder.glob("out/*")] == ["1.2.3-rc"]
    assert project.output("build") == "-> version\nbefore version\n1 ran, 1 up to date, 1 skipped\n"


@pytest.mark.thorough
@needs_posix("a `mew` command on PATH")
def test_the_sample(project):
    shutil.copytree(
        ROOT / "samples/wordfreq", project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".mew")
    )
    env = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    assert project.output("build", env=env).endswith("3 ran, 0 up to date\n")
    assert "main.dll" in zipfile.ZipFile(project.folder / ".mew/wordfreq.zip").namelist()
    assert project.output("build", env=env) == "0 ran, 3 up to date\n"
