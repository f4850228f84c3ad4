"""What we write is what an independent assembler makes of what we print, and each host runs it."""

import functools
import http.server
import subprocess
import threading

import pytest

import mewc
from explorer.conftest import browser  # noqa: F401
from harness.platforms import needs_posix
from harness.projects import ROOT
from harness.routes import ROUTES
from native.test_float_text import PROGRAM as FLOATS

pytestmark = needs_posix("Node in the tests")
SLOWER = ["raytracer", "chat"]


@pytest.mark.parametrize("sample", ["json", *[pytest.param(name, marks=pytest.mark.thorough) for name in SLOWER]])
def test_the_text_assembles_to_the_same_module(sample, tmp_path):
    from wasmtime import wat2wasm

    from mewc.wasm.layouts import FILE

    def read_sections(file):
        """By id. Of the custom ones, which share 0, the first: the hints, if there are any."""
        return {id: content for id, content in reversed(FILE.parse(file)[2])}

    mewc.build(ROOT / "samples" / sample, target="wasm", output=tmp_path)
    (product,) = tmp_path.glob("*.wasm")
    ours, theirs = (
        read_sections(product.read_bytes()),
        read_sections(wat2wasm(mewc.emit("wat", ROOT / "samples" / sample))),
    )
    assert {1, 2, 10} <= ours.keys()
    assert ours == theirs


def test_a_struct_of_a_billion_numbers_is_refused_before_they_are_listed(project):
    project.write(f"""
        [struct] type Four<T> {{ pub field a: T; pub field b: T; pub field c: T; pub field d: T; }}
        let values = new {"Four<" * 15}u8{">" * 15}[args().count];
        println($"{{values[0]{".a" * 15}}}");
    """)
    assert "MEW3681" in project.mew("compile", "--target", "wasm", "--debug").stderr


def test_hello_is_under_10_kb_with_its_loader(project):
    project.write('println("hello");')
    assert project.output("run", "--target", "wasm", "--output", "out") == "hello\n"
    assert sum((project.folder / "out" / name).stat().st_size for name in ("main.wasm", "main.mjs")) < 10_000


def test_a_function_that_runs_once_goes_on_where_it_was_after_calling_itself(project):
    project.write("""
        let mut text = "";
        for n in 0..20 { if n % 7 == 0 { continue; } text += $"{n % 10}"; }
        print("between ");
        let mut sum = 0;
        while true { sum += 3; for _ in 0..sum { text += ""; } if sum > 100 { break; } }
        println($"{text} {sum}");
    """)
    assert mewc.emit("wat", project.folder).count("return_call $main_from") == 2
    assert mewc.run(target="wasm").stdout == "between 12345689012356789 102\n"


def test_c_is_refused_where_the_program_calls_it(project):
    project.write('[ffi("c")] static external fn atoi(s: string) -> i32;\nprintln("a");\nprintln($"{atoi("3")}");')
    ended = project.mew("check", "--target", "wasm")
    assert ended.returncode == 1
    assert "[MEW3680]: A WebAssembly program cannot call C" in ended.stderr and "main.mew:3" in ended.stderr


@pytest.mark.thorough
def test_a_failure_lists_its_frames(project):
    project.write("fn half(n: i32) -> i32 {\n    return 1 / n;\n}\nhalf(1);\nhalf(0);")
    dotnet, wasm = (
        project.mew("run", "--debug", "--target", each, env={"MEW_BACKTRACE": 1}) for each in ("dotnet", "wasm")
    )
    assert "main.mew:2 in half" in wasm.stderr
    assert wasm.stderr == dotnet.stderr


def test_work_for_another_thread_runs_at_once_and_cannot_wait_for_this_one(project):
    project.write("""
        use std.futures;
        use std.parallel;
        let numbers = Channel<i32>::new(1);
        println($"{background(|| 7).is_done()} {background(|| 7).wait()}");
        background(|| numbers.receive().wait());
    """)
    ended = mewc.run(target="wasm", timeout=60)
    assert ended.stdout.endswith(" 7\n")
    assert ended.stderr.startswith("Unhandled error: The program waits for another thread")


@pytest.mark.thorough
def test_floats_print_as_on_dotnet(project):
    start = project.write(FLOATS).folder / "main.mew"
    expected, actual = (ROUTES[name].run(start, project.folder / name).stdout.split() for name in ("dotnet", "wasm"))
    assert [pair for pair in zip(expected, actual, strict=True) if pair[0] != pair[1]] == []


@pytest.mark.thorough
def test_a_host_without_string_builtins_gives_the_same(project):
    sample = ROOT / "samples/json"
    node, loader = mewc.build(sample, target="wasm", output="out").command()
    plain = "const real = WebAssembly.instantiate; WebAssembly.instantiate = (bytes, imports) => real(bytes, imports);"
    script = (
        f"{plain} await (await import(process.env.LOADER)).run({{ output: (text) => process.stdout.write(text) }});"
    )
    ended = subprocess.run([node, "--input-type=module", "-e", script], env={"LOADER": loader}, capture_output=True)
    assert ended.stdout == (sample / "main.out").read_bytes(), ended.stderr


IN_A_PAGE = """
use std.futures;
use std.io;
use std.process;

fn depth(n: i32) -> i32 { return if n == 0 { 0 } else { depth(n - 1) % 1_000_000 + 1 }; }

delay(5).wait();
println($"{args()} {read_line()} {env("A")} {depth(5_000)}");
println($"{read_text(file("a")).is_err()} {exists("a")} {shell("ls").is_err()} {write_text(file("a"), "")}");
println($"{depth(-1)}");
"""
RUN = """async ([loader, args]) => {
    const ended = { output: "", error: "" }, to = (name) => (text) => { ended[name] += text; };
    const options = { args, input: "line\\n", env: { A: "b" }, output: to("output"), error: to("error") };
    const code = await (await import(loader)).run(options);
    return [ended.output, ended.error, code];
}"""


@pytest.mark.thorough
def test_a_browser_runs_a_sample_and_says_what_it_lacks(browser, project):  # noqa: F811
    project.write({"main.mew": IN_A_PAGE, "index.html": ""})
    mewc.build(target="wasm", output="own")
    mewc.build(ROOT / "samples/json", target="wasm", output="sample")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=project.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        (loader,) = (project.folder / "sample").glob("*.mjs")
        sample, own = page.evaluate(RUN, [f"/sample/{loader.name}", []]), page.evaluate(RUN, ["/own/main.mjs", ["é"]])
        server.shutdown()
    assert sample == [(ROOT / "samples/json/main.out").read_text(encoding="utf-8"), "", 0]
    assert own == [
        "[é] some(line) some(b) 5000\ntrue false true err(cannot write 'a': the system says: this host has no files)\n",
        "Unhandled error: Stack overflow\n",
        1,
    ]
