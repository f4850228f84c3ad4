"""Writes Mew programs of a given size, each with a C# twin that prints the same."""

import argparse
import random
import re
from collections.abc import Callable
from pathlib import Path

from benchmarks.features import FEATURES

Files = dict[str, str]

_PIECES_PER_FILE = 8
_USINGS = "using System;\nusing System.Collections.Generic;\nusing System.Linq;\n"
_HOLE = re.compile(r"<<([a-z ]*)>>")
_ONE_TYPE = """
type T_N { pub field pad: PAD; pub field name: string; pub field n: i32; }
impl Display for T_N { pub fn display() -> string { return name; } }
fn use_N(count: i32) -> string {
    let list = (0..count).map(|j| new T_N { pad: 0, name: $"a{j}", n: j * 7 % count + _N }).to_list();
    let map = Map<string, T_N>::new();
    list.for_each(|each| map.set(each.name, each));
    map.remove("a1");
    list.sort_by(|a, b| b.n - a.n);
    return $"{map.get("a2").unwrap().n} {map.count()} {list.take(2).to_list()} {(list as any) is List<T0>}";
}
println(use_N(40));
"""


def _expression(rng: random.Random, names: list[str]) -> str:
    """Reads the same in both languages, and uses every name."""
    if not names:
        return str(rng.randint(2, 9))
    terms = []
    for name in [*names, *rng.sample(names, rng.randint(0, 1))]:
        form = rng.choice(["{0}", "{0}", "{0} * {1}", "{0} % {1}", "({0} + {1}) / 2"])
        terms.append(form.format(name, rng.randint(2, 31)))
    return "".join(term + rng.choice([" + ", " - "]) for term in terms) + str(rng.randint(1, 99))


def _fill(rng: random.Random, number: int, twins: tuple[str, str]) -> tuple[str, str]:
    fillings = [_expression(rng, names.split()) for names in _HOLE.findall(twins[0])]

    def filled(template: str) -> str:
        texts = _HOLE.split(template.replace("_N", f"_{number}"))[::2]
        return "".join(text + filling for text, filling in zip(texts, [*fillings, ""], strict=True))

    return filled(twins[0]), filled(twins[1])


def _parts(lines: int) -> list[tuple[str, str]]:
    """Runs of pieces, each with a function `run_N(seed)` that calls them all."""
    rng = random.Random(lines)
    parts: list[tuple[str, str]] = []
    while lines > 0:
        part = len(parts)
        numbers = range(part * _PIECES_PER_FILE, (part + 1) * _PIECES_PER_FILE)
        pieces = [_fill(rng, number, rng.choice(FEATURES)) for number in numbers]
        calls = "".join(f"    total = total * 31 + check_{number}(total % 1000);\n" for number in numbers)
        mew, csharp = ("".join(texts) for texts in zip(*pieces, strict=True))
        mew += f"\npub fn run_{part}(seed: i32) -> i32 {{\n    let mut total = seed;\n{calls}    return total;\n}}\n"
        csharp += f"\npublic static int run_{part}(int seed) {{\n    var total = seed;\n{calls}    return total;\n}}\n"
        parts.append((mew, csharp))
        lines -= mew.count("\n") + 3
    return parts


def _main(mew_statements: str, csharp_statements: str) -> Files:
    return {
        "main.mew": f'let mut total = 1;\n{mew_statements}println($"checksum {{total}}");\n',
        "main.cs": f'{_USINGS}var total = 1;\n{csharp_statements}Console.WriteLine($"checksum {{total}}");\n',
    }


def hello(lines: int) -> Files:
    return {"main.mew": 'println("Hello, world!");\n', "main.cs": 'System.Console.WriteLine("Hello, world!");\n'}


def many_files(lines: int) -> Files:
    parts = _parts(lines)
    files = _main(
        "".join(f"total = part{n}.run_{n}(total);\n" for n in range(len(parts))),
        "".join(f"total = part{n}.Part.run_{n}(total);\n" for n in range(len(parts))),
    )
    files["main.mew"] = '#load "parts/*.mew"\n' + files["main.mew"]
    for n, (mew, csharp) in enumerate(parts):
        files[f"parts/part{n}.mew"] = f"namespace part{n};\nuse std.collections;\n{mew}"
        files[f"parts/part{n}.cs"] = f"{_USINGS}namespace part{n};\npublic static class Part {{{csharp}}}\n"
    return files


def one_file(lines: int) -> Files:
    parts = _parts(lines)
    files = _main(
        "".join(f"total = run_{n}(total);\n" for n in range(len(parts))),
        "".join(f"total = Part{n}.run_{n}(total);\n" for n in range(len(parts))),
    )
    files["main.mew"] = "use std.collections;\n" + files["main.mew"] + "".join(mew for mew, _ in parts)
    files["main.cs"] += "".join(f"static class Part{n} {{{csharp}}}\n" for n, (_, csharp) in enumerate(parts))
    return files


def one_function(lines: int) -> Files:
    step = (
        "if total % <<>> == 0 {\n    let part = <<total>>;\n    cells[<<>>] += part;\n} else {\n    total += <<>>;\n}\n"
        "for index in 0..<<>> {\n    total += cells[index];\n}\n\n",
        "if (total % <<>> == 0) {\n    var part = <<total>>;\n    cells[<<>>] += part;\n"
        "} else {\n    total += <<>>;\n}\n"
        "for (int index = 0; index < <<>>; index++) {\n    total += cells[index];\n}\n\n",
    )
    rng = random.Random(lines)
    mew, csharp = ("".join(texts) for texts in zip(*[_fill(rng, 0, step) for _ in range(lines // 10)], strict=True))
    return _main("let cells = new i32[10];\n" + mew, "var cells = new int[10];\n" + csharp)


def one_union(lines: int) -> Files:
    """Each case is declared, made, and matched twice."""
    rng = random.Random(lines)
    cases = range(lines // 4)
    weights = [_expression(rng, ["value"]) for _ in cases]

    def each(line: Callable[[int], str]) -> str:
        return "".join(f"    {line(n)}\n" for n in cases)

    step = "total = total * 31 + weight(make(n)) + name(make(n))"
    files = _main(
        f"for n in 0..{len(cases)} {{ {step}.length(); }}\n",
        f"for (int n = 0; n < {len(cases)}; n++) {{ {step}.Length; }}\n",
    )
    files["main.mew"] += (
        f"union Code {{\n{each(lambda n: f'case{n}(i32),')}}}\n"
        f"fn make(n: i32) -> Code {{ return match n {{\n{each(lambda n: f'{n} => .case{n}(n),')}"
        '    _ => panic("no such case"),\n}; }\n'
        "fn weight(code: Code) -> i32 { return match code {\n"
        + each(lambda n: f".case{n}(value) => {weights[n]},")
        + "}; }\nfn name(code: Code) -> string { return match code {\n"
        + each(lambda n: f'.case{n}(_) => "case {n}",')
        + "}; }\n"
    )
    otherwise = "    _ => throw new InvalidOperationException(),\n};\n"
    files["main.cs"] += (
        f"static Code make(int n) => n switch {{\n{each(lambda n: f'{n} => new Case{n}(n),')}{otherwise}"
        "static int weight(Code code) => code switch {\n"
        + each(lambda n: f"Case{n}(var value) => {weights[n]},")
        + f"{otherwise}static string name(Code code) => code switch {{\n"
        + each(lambda n: f'Case{n} => "case {n}",')
        + f"{otherwise}abstract record Code;\n{each(lambda n: f'sealed record Case{n}(int Value) : Code;')}"
    )
    return files


def many_types(lines: int) -> Files:
    """Each has a `List` and a `Map`. This one has no twin."""
    numbers = range(lines // _ONE_TYPE.count("\n"))
    pieces = [_ONE_TYPE.replace("_N", str(n)).replace("PAD", ["u8", "i64"][n % 2]) for n in numbers]
    return {"main.mew": "use std.collections;\n" + "".join(pieces)}


SHAPES = {
    "hello": hello,
    "files": many_files,
    "file": one_file,
    "function": one_function,
    "union": one_union,
    "types": many_types,
}


def write_program(folder: Path, shape: str, lines: int) -> int:
    """Gives the number of Mew lines, blank ones included."""
    files = SHAPES[shape](lines)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return sum(text.count("\n") for name, text in files.items() if name.endswith(".mew"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default="files")
    options = parser.parse_args()
    print(f"{write_program(options.folder, options.shape, options.lines)} lines of Mew in {options.folder}")
