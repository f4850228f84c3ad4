"""Formats in holes mean what they do in Python, and whatever is written as one gets a plain answer."""

import random
import re
import struct

import pytest

import mewc
from harness.routes import ROUTES

GRAMMAR = re.compile(r"(.?[<>^])?\+?\d*(,?(\.\d+)?|[xXb])")


def some_format(chance, kind):
    def maybe(text, probability):
        return text if chance.random() < probability else ""

    align = maybe(maybe(chance.choice('*0é😀:< "\\'), 0.6) + chance.choice("<>^"), 0.5)
    size = maybe("0", 0.4) + maybe(str(chance.randrange(1, 30)), 0.8)
    if kind == "string":
        return align + size
    last = chance.choice(["", ",", ",", "x", "X", "b"])
    if kind == "f64":
        last = maybe(",", 0.5) + maybe(f".{chance.choice([0, 1, 2, 3, 6, 15, 16, 20])}", 0.8)
    return align + maybe("+", 0.3) + size + last


def some_values(chance):
    wholes = [chance.getrandbits(chance.randrange(1, 64)) for _ in range(12)] + [0, 999, 1000]
    floats = [chance.randrange(-(10**9), 10**9) / chance.choice([8, 1000, 10**4]) for _ in range(12)]
    floats += [struct.unpack("d", chance.randbytes(7) + bytes([top]))[0] for top in (0x01, 0x3E, 0xC4, 0x7E)]
    return {
        "i64": [chance.choice([1, -1]) * whole for whole in wholes] + [-(2**63)],
        "u64": [*wholes, 2**64 - 1],
        "f64": [*floats, 0.5, 2.5, 999.9996, -0.0001, -0.0, 0.0],
        "string": ["", "a", "né😀", "a longer text"],
    }


def python_gives(value, spec):
    """None for a float without a precision whose own text differs between the languages, as `1.0` and `1e+21` do."""
    if not isinstance(value, float):
        return format(value, spec)
    if "." in spec:
        return format(value, spec + "f")
    return None if value.is_integer() or "e" in repr(value) else format(value, spec)


@pytest.mark.parametrize(
    ("route", "count"),
    [("dotnet", 60), *[pytest.param(route, 400, marks=pytest.mark.thorough) for route in ("native", "dotnet")]],
)
def test_formats_agree_with_python(project, route, count):
    chance = random.Random(count)
    source, cases = [], []
    for kind, values in some_values(chance).items():
        specs = [some_format(chance, kind) for _ in range(count)]
        literals = [f'"{value}"' if kind == "string" else repr(value) for value in values]
        source.append(f"for value in new {kind}[] {{ {', '.join(literals)} }} {{ show_{kind}(value); }}")
        source += [f"fn show_{kind}(value: {kind}) {{", *[f'println($"{{value:{spec}}}");' for spec in specs], "}"]
        cases += [(value, spec) for value in values for spec in specs]
    ended = ROUTES[route].run(project.write("\n".join(source)).folder / "main.mew", project.folder / "output")
    assert ended.returncode == 0, ended.stderr
    for (value, spec), line in zip(cases, ended.stdout.split("\n")[:-1], strict=True):
        assert python_gives(value, spec) in (None, line), (value, spec)


def test_any_text_after_the_colon_is_a_format_or_one_error(project):
    chance = random.Random(1)
    pieces = [*"<>^+-0015,.xXbdf #_=é٣\\", "99999", ".2"]
    for _ in range(12):
        specs = ["".join(chance.choices(pieces, k=chance.randrange(5))) for _ in range(90)]
        start = project.write("".join(f'print($"{{1:{spec}}}");\n' for spec in specs)).folder / "main.mew"
        found = [(problem.line, problem.code) for problem in mewc.check(start)]
        expected = []
        for line, spec in enumerate(specs, 1):
            rest = re.sub("^.?[<>^]", "", spec)
            if (
                not GRAMMAR.fullmatch(spec)
                or not rest.isascii()
                or any(int(n) > 9999 for n in re.findall(r"\d+", rest))
            ):
                expected.append((line, 1540))
            elif "." in rest:
                expected.append((line, 2660))
        assert found == expected


def test_a_broken_hole_never_crashes_the_compiler(project):
    chance = random.Random(2)
    pieces = [*':::{}()[]|"<5n\n', "::", '$"', "|k: i32| ", "\r\n", "\0"]
    for _ in range(60):
        hole = "".join(chance.choices(pieces, k=chance.randrange(1, 7)))
        start = project.write(f'let n = 1;\nprint($"{{n{hole}}}");').folder / "main.mew"
        assert all(problem.line >= 2 for problem in mewc.check(start))
