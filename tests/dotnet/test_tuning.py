"""What a program gets on .NET below MIR: copies of generics, smaller unions, and advice for the JIT."""

import itertools
from pathlib import Path

import dnfile
import pytest

import mewc
from mewc.cil.ecma.flags import AGGRESSIVE_OPTIMIZATION

COUNTING = """
    use std.collections;
    pub fn example(words: Map<string, i32>, numbers: Map<i32, i32>, list: List<string>) {
        words["a"] = 1;
        numbers[1] = 1;
        list.add("a");
    }
"""


def test_only_shared_code_that_asks_about_its_type_is_copied(project):
    project.write(COUNTING + "example(null, null, null);")
    text = mewc.emit("il", "main.mew", verify=True)
    assert "$<string, i32>" in text
    assert "$<i32, i32>" not in text and "$<string>" not in text
    assert "$<" not in mewc.emit("il", "main.mew", debug=True)


@pytest.mark.parametrize(("debug", "count"), [(False, 3), (True, 5)])
def test_the_cases_of_a_union_share_fields(project, debug, count):
    project.write('union Token { name(string), list(i32[]), number(i32), symbol(char) } println("");')
    assert mewc.emit("il", "main.mew", debug=debug).count(".field") == count


@pytest.mark.parametrize(
    ("body", "is_at_once"),
    [
        ("for i in 0..n { for j in 0..n { a[i] += j; } }", True),
        ('for i in 0..n { for j in 0..n { if j < 0 { println("never"); } } }', True),
        ("for i in 0..n { f(i); for j in 0..n { a[i] += j; } }", True),
        ("for i in 0..n { for j in 0..n { f(j); } }", False),
        ("for i in 0..n { a[i] = i; } for i in 0..n { a[i] += i; }", False),
    ],
)
def test_nested_loops_are_optimised_at_once(project, body, is_at_once):
    project.write(f'fn example(a: i32[], n: i32, f: fn(i32)) {{ {body} }} println("");')
    mewc.build("main.mew", output="out")
    tables = dnfile.dnPE(data=Path("out/main.dll").read_bytes()).net.mdtables
    (example,) = [row for row in tables.MethodDef if row.Name == "example"]
    assert bool(example.struct.ImplFlags & AGGRESSIVE_OPTIMIZATION) == is_at_once


def test_a_small_recursion_checks_the_stack_in_every_other_call(project):
    project.write("fn fib(n: i32) -> i32 { return if n < 2 { n } else { fib(n - 1) + fib(n - 2) }; } fib(9);")
    text = mewc.emit("il", "main.mew", verify=True)
    assert text.count("fib$<>") == 3 and text.count("check_stack") == 1


@pytest.mark.parametrize(
    ("value", "reader"),
    [
        ('$"<{text[1..3]}>"', "slice_offsets"),
        ("text.skip(2).trim()", "trimmed_part"),
        ("text.take(2) == text", "part_equals"),
        ("text.trim().parse_i32()", "parse_i32_part"),
        ("std.text.Builder::new().append(text[1..3])", "append_part"),
    ],
)
def test_a_slice_that_is_only_read_is_not_made(project, value, reader):
    project.write(f'fn example(text: string) -> any {{ return {value}; }} example("");')
    tuned, plain = [mewc.emit("il", "main.mew", verify=True, debug=debug) for debug in (False, True)]
    assert reader in tuned and "_offsets" in tuned
    assert reader not in plain and "_offsets" not in plain


@pytest.mark.parametrize(("count", "has_table"), [(12, False), (13, True)])
def test_a_few_keys_are_compared_and_many_get_a_table(project, count, has_table):
    arms = "".join(f"{key} => f({key}), " for key in range(count))
    project.write(f'fn example(n: i32, f: fn(i32)) {{ match n {{ {arms} _ => {{ }} }} }} println("");')
    assert (": switch" in mewc.emit("il", "main.mew", verify=True)) == has_table


def test_results_in_memory_come_back_through_one_local(project):
    project.write("""
        fn next(n: i32) -> Result<i64, string> { return if n > 0 { next(n - 1) } else { .err("none") }; }
        fn example() -> Result<i64, string> { return .ok(next(1)? + next(2)? + next(3)?); }
        example();
    """)
    lines = [line.split(": ")[-1] for line in mewc.emit("il", "main.mew", function="example").splitlines()]
    stores = [after for line, after in itertools.pairwise(lines) if line.startswith("call") and "next" in line]
    assert len(stores) == 3 and len(set(stores)) == 1
