"""Programs on both sides of what an assembly has room for."""

import pytest

import mewc


def listed(template, count, separator=", "):
    return separator.join(template.format(number) for number in range(count))


def fields(count):
    return f"""type Wide {{ {listed("pub field f{0}: i64 = {0};", count, " ")} }}
        let wide = new Wide {{ }};
        println($"{{wide.f{count - 1} + 1}}");"""


def parameters(count):
    return f"""fn last({listed("p{}: i64", count)}) -> i64 {{ return p{count - 1}; }}
        println($"{{last({listed("{}", count)}) + 1}}");"""


def function_type(count):
    return f"""let last = |{listed("p{}: i32", count)}| p{count - 1};
        println($"{{last({listed("{}", count)}) + 1}}");"""


def holes(count):
    """Twice as many parts as holes."""
    return f'let n = args().count;\nlet text = $"{"{n} " * count}";\nprintln($"{{text.length() / 2}}");'


@pytest.mark.parametrize(("program", "limit"), [(fields, 4000), (parameters, 4000), (function_type, 16)])
def test_at_a_limit_it_runs_and_past_it_is_refused(project, program, limit):
    project.write(program(limit))
    assert mewc.run(project.folder, debug=True).stdout == f"{limit}\n"
    ended = project.write(program(limit + 1)).mew("compile", "--debug")
    assert ended.returncode == 1 and ended.stderr.count("MEW3600") == 1 and f"{limit:,}" in ended.stderr


def test_one_string_may_have_any_number_of_parts(project):
    assert mewc.run(project.write(holes(6000)).folder).stdout == "6000\n"


def test_string_literals_past_sixteen_megabytes_are_refused(project):
    project.write("".join(f'print("{letter * 3_000_000}");\n' for letter in "abcd"))
    ended = project.mew("compile", "--debug")
    assert ended.returncode == 1 and "MEW3600" in ended.stderr and "16 MB" in ended.stderr


WIDE = listed("i32", 17)


@pytest.mark.parametrize(
    ("source", "start"),
    [
        (f"let f: fn({WIDE}) = null;", "fn("),
        (f"let f = |{listed('p{}: i32', 17)}| p0;", "|"),
        (f"let f = wide;\nfn wide({listed('p{}: i32', 17)}) {{ }}", "wide"),
        (f'[ffi("c")] static external fn atexit(f: fn({WIDE}));\natexit(null);', "fn(i32"),
    ],
    ids=["written", "lambda", "named", "callback"],
)
def test_a_function_type_that_is_too_wide_is_pointed_at(project, source, start):
    ended = project.write(f'println("");\n{source}').mew("compile", "--debug")
    assert ended.stderr.count("MEW3600") == 1 and f"main.mew:2:{source.index(start) + 1}" in ended.stderr


@pytest.mark.thorough
def test_awaits_share_their_slots(project):
    steps = "total += await step();\n" * 4100
    project.write(f"""async fn step() -> i32 {{ await std.futures.delay(0); return 1; }}
        async fn all() -> i32 {{ let mut total = 0; {steps} return total; }}
        println($"{{await all()}}");""")
    assert mewc.run(project.folder, debug=True).stdout == "4100\n"


def test_a_case_too_long_to_print_is_pointed_at(project):
    project.write(f'println($"{{new Long[1]}}");\nunion Long {{ values({listed("i32", 2000)}) }}')
    ended = project.mew("compile", "--debug")
    assert "MEW3600" in ended.stderr and "main.mew:2:7" in ended.stderr
