"""MIR as text: what lowering writes, and each pass's function before and after it."""

from pathlib import Path

import pytest

import mewc
from mewc.mir.dotnet.table import DOTNET_PASSES
from mewc.mir.manager import LOWER
from mewc.mir.passes.table import PASS_NAMES

HERE = Path(__file__).parent
STEPS = [LOWER, *PASS_NAMES, *DOTNET_PASSES]


def dump(path, after, **options):
    return mewc.emit("mir", path, function="example", after=after, verify=True, **options)


def code_of(project, source):
    """The finished `example`, without the lines of source."""
    project.write(source)
    return "\n".join(line for line in dump("main.mew", None).split("\n") if not line.lstrip().startswith("//"))


@pytest.mark.parametrize("path", sorted(HERE.glob("lowering/*.mew")), ids=lambda path: path.stem)
def test_lowering(path, snapshot):
    snapshot(path.with_suffix(".mir"), dump(path, LOWER, origins=path.stem == "origins"))


@pytest.mark.parametrize("name", STEPS[1:])
def test_pass(name, snapshot):
    path = HERE / "passes" / f"{name}.mew"
    before = dump(path, STEPS[STEPS.index(name) - 1])
    after = dump(path, name)
    assert before != after
    snapshot(path.with_suffix(".mir"), f"// Before\n{before}\n// After\n{after}")


def test_a_chain_leaves_no_call_closure_or_object(project):
    source = """
        use std.collections;
        fn example(xs: List<i32>, k: i32) -> i32 {
            let large = xs.skip(1).filter(|x| x > k);
            return large.map(|x| x * k).take(9).find(|x| x % 2 == 0).map(|x| x + 1).unwrap_or(k);
        }
    """
    text = code_of(project, source)
    assert not [word for word in ("::", "closure", "invoke", "new ", "Option") if word in text]


@pytest.mark.parametrize(
    ("loop", "is_proven"),
    [
        ("for i in 0..a.count", True),
        ("for i in 1..a.count - 1", True),
        ("for j in 0..a.count { for i in j + 1..a.count", True),
        ("for j in 0..a.count { for i in 0..j", True),
        ("for i in -1..a.count", False),
        ("for i in 0..=a.count", False),
        ("for i in 0..a.count + 1", False),
        ("for i in 0..a.count - -1", False),
        ("for i in 0..b.count", False),
        ("for i in n..a.count", False),
        ("for j in 0..a.count { for i in j + 2..a.count", False),
        ("for j in 0..n { for i in 0..j", False),
        ("for i in 0..n { if i < a.count", True),
        ("for i in 0..n { if i <= a.count", False),
    ],
)
def test_bounds_are_proven_only_where_they_hold(project, loop, is_proven):
    project.write(f"fn example(a: i32[], b: i32[], n: i32) {{ {loop} {{ a[i] = 0; {'}' * (loop.count('{') + 1)} }}")
    assert ("proven: bounds" in dump("main.mew", None)) == is_proven


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("a[i] = a[i + 1] * n;", "runs on vectors"),
        ("if a[i] > n { n = a[i]; }", "runs on vectors"),
        ("if a[i] == n { break; }", "runs on vectors"),
        ("a[i] = a[i - 1] * n;", "what the one before has stored"),
        ("a[i] = a[0];", "an element that every round reads"),
        ("a[i * 2] = 0;", "does not move in step"),
        ("if a[i] < 0 { a[i] = 0; }", "in some rounds only"),
        ("a[i] = 100 / a[i];", "a division may fail"),
        ("n = n * 31 + a[i];", "a value from the round before"),
        ("n += a[i]; a[i] = n;", "a value from the round before"),
        ("n = a[i] - n;", "a value from the round before"),
        ("x += f[i];", "would round differently"),
    ],
)
def test_only_independent_rounds_run_on_vectors(project, body, verdict):
    head = "fn example(a: i32[], f: f32[], mut n: i32, mut x: f32) -> f32"
    project.write(f"{head} {{ for i in 0..100 {{ {body} }} return x + n as f32; }}")
    assert verdict in mewc.emit("remarks", "main.mew", function="example", verify=True)


@pytest.mark.parametrize(
    ("rest", "is_repeated"),
    [
        ("outer(); outer();", False),
        ("for i in 0..9 { outer(); }", True),
        ("fn again(n: i32) { outer(); if n > 0 { again(n - 1); } } again(9);", True),
    ],
)
def test_a_loop_that_runs_once_is_not_vectorised(project, rest, is_repeated):
    loop = "fn example(a: i32[]) { for i in 0..a.count { a[i] += 1; } }"
    project.write(f"{loop} fn outer() {{ example(new i32[99]); }} {rest}")
    assert ("runs on vectors" in mewc.emit("remarks", "main.mew", function="example")) == is_repeated


def test_remarks(snapshot):
    snapshot(HERE / "remarks.txt", mewc.emit("remarks", HERE / "remarks.mew", function="example"))


def test_work_inside_a_lambda_is_credited_to_its_pass(project):
    project.write("fn example() -> fn(i32[]) -> i32 { return |xs| xs.filter(|x| x > 0).count(); }")
    assert "Enumerator::next" in dump("main.mew", "inline")
    assert "Enumerator::next" not in dump("main.mew", "fuse")


@pytest.mark.parametrize(
    "chain",
    [
        "xs.enumerate().map(|pair| pair.0 * pair.1).sum()",
        "xs.zip(list).fold(0, |sum, pair| sum + pair.0 * pair.1)",
        "list.distinct().count()",
        "xs.map(|x| x + 1).chunks(3).count()",
        "xs.filter(|x| x > 0).min().unwrap_or(0)",
        "list.map(|x| x * 2).max_by_key(|x| x % 7).unwrap_or(0)",
        "xs.skip(1).group_by(|x| x % 2).count()",
        "xs.take(4).to_set().count()",
        "xs.fold((0, 1), |pair, x| (pair.1, pair.0 + x)).0",
    ],
)
def test_chains_leave_no_enumerator_closure_or_tuple(project, chain):
    text = code_of(project, f"use std.collections; fn example(xs: i32[], list: List<i32>) -> i32 {{ return {chain}; }}")
    assert not [word for word in ("Enumera", "Sequence", "closure", "(i32, i32)") if word in text], text


def test_an_array_chained_to_a_list_needs_no_enumerator(project):
    project.write("""
        use std.collections;
        fn example(xs: i32[], ys: List<i32>) -> i32 { return xs.skip(2).chain(ys).filter(|x| x > 0).count(); }
    """)
    text = project.output("emit", "mir", "--function", "example")
    assert "is_in_other" in text
    assert "Enumerator" not in text
    assert "new " not in text


def test_a_finished_builder_is_written_without_a_string_whatever_else_the_function_does(project):
    source = "use std.text; fn example(s: string) { let b = Builder::new(); b.append(s); println(b.to_string()); }"
    assert "write_finished_line" in code_of(project, source)
