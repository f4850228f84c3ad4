"""Programs far larger in one direction than people write, as generators do write them. Each runs on every target."""

import pytest

import mewc
from harness.objects import thoroughly


def repeat(count, template, separator=""):
    return separator.join(template.format(n=number, next=number + 1) for number in range(count))


# `zero` keeps the optimiser from working the answer out.
PROGRAMS = {
    "sum": (lambda: f"let result = {repeat(5000, '(zero + 1)', ' + ')};", 5000),
    "else_if": (
        lambda: f"let result = {repeat(2000, 'if zero + 1500 == {n} {{ {next} }} else ')} {{ 0 }};",
        1501,
    ),
    "calls": (
        lambda: (
            "type Count { pub mut field n: i32; pub fn up() -> Count { n += 1; return self; } }\n"
            f"let result = new Count {{ n: zero }}{'.up()' * 1000}.n;"
        ),
        1000,
    ),
    "cases": (
        lambda: (
            f"union Wide {{ {repeat(1000, 'c{n}(i32)', ', ')} }}\n"
            f"fn open(wide: Wide) -> i32 {{ return match wide {{ {repeat(1000, '.c{n}(x) => x + {n}', ', ')} }}; }}\n"
            "let result = open(.c998(zero + 1));"
        ),
        999,
    ),
    "array": (lambda: f"let result = new i32[] {{ {repeat(100_000, '{n}', ', ')} }}[zero + 99999];", 99_999),
    "functions": (
        lambda: repeat(70_000, "fn f{n}() -> i32 {{ return {n}; }}\n") + "let result = f69999() + f65536();",
        135_535,
    ),
    "fields": (
        lambda: (
            "".join(f"type T{n} {{ {repeat(1000, 'pub field f{n}: i32 = {n};')} }}\n" for n in range(70))
            + "let result = new T69 {}.f999;"
        ),
        999,
    ),
    "strings": (
        lambda: "let result = new string[] { " + repeat(70_000, '"s{n}"', ", ") + " }[zero + 69999];",
        "s69999",
    ),
}


@pytest.mark.parametrize("target", ["dotnet", "native", "mir", *thoroughly("x64")])
@pytest.mark.parametrize("name", PROGRAMS)
def test_it_compiles_and_runs(project, name, target):
    write, expected = PROGRAMS[name]
    project.write(f'let zero = args().count;\n{write()}\nprintln($"{{result}}");')
    ended = mewc.run(project.folder, target=target, timeout=120)
    assert (ended.stdout, ended.stderr) == (f"{expected}\n", "")
