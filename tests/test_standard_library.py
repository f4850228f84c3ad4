"""Checks the algorithms of std against Python's own, on seeded random input."""

import json
import math
import os
import random
import struct
import sys
import unicodedata
import zipfile

import pytest

from harness.platforms import needs_posix
from harness.projects import ROOT
from harness.routes import ROUTES


@pytest.fixture(params=["dotnet", "native"])
def run(request, project):
    def output_lines(source, input=""):
        start = project.write(source).folder / "main.mew"
        ended = ROUTES[request.param].run(start, project.folder / "output", input=input)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.split("\n")[:-1]

    return output_lines


def test_fixed_rounds_as_printf_does(run):
    chance = random.Random(1)
    values = [struct.unpack("d", chance.randbytes(8))[0] for _ in range(200)]
    values += [chance.randrange(-(10**6), 10**6) / chance.choice([8, 64, 1000, 10**9]) for _ in range(3000)]
    cases = [(value, chance.randrange(25)) for value in values if math.isfinite(value)]
    cases += [(5e-324, 1074), (5e-324, 1073), (5e-324, 0), (sys.float_info.max, 2), (2.0**53 - 1, 1)]
    source = """
        while let .some(line) = read_line() {
            let parts = line.words();
            println(parts[0].parse_f64().unwrap().fixed(parts[1].parse_i32().unwrap()));
        }
    """
    lines = run(source, "".join(f"{value!r} {places}\n" for value, places in cases))
    assert lines == [f"{value:.{places}f}" for value, places in cases]


def test_characters_follow_unicode(run):
    source = """
        for code in 0..0x32000 {
            let c = code as char;
            println($"{c.is_letter()} {c.is_whitespace()} {c.to_upper() as i32} {c.to_lower() as i32}");
        }
    """
    # Only characters that every version of Unicode has are compared.
    settled = unicodedata.ucd_3_2_0
    for code, line in enumerate(run(source)):
        char = chr(code)
        if settled.category(char) in ("Cn", "Cs") or char in "\u0131\u017f":
            continue
        letter, space, upper, lower = line.split()
        assert (letter == "true", space == "true") == (char.isalpha(), char.isspace() and not 0x1C <= code < 0x20), code
        for given, wanted in ((upper, char.upper()), (lower, char.lower())):
            if len(wanted) == 1 and wanted != char and settled.category(wanted) != "Cn":
                assert chr(int(given)) == wanted, code
            elif not char.isalpha() and wanted == char:
                assert int(given) == code


def test_a_map_acts_as_a_dict(run):
    chance = random.Random(2)
    steps, expected, model = [], [], {}
    for step in range(40_000):
        key = chance.randrange(700) * chance.choice([1, 1 << 32])
        action = chance.choice("ssg" if step // 5000 % 2 == 0 else "rrrrrrrrrg") if step % 997 else "w"
        steps.append(f"{action} {key} {step}\n")
        if action == "s":
            model[key] = step
        elif action == "g":
            expected.append(f"{model.get(key, -1)} {len(model)}")
        elif action == "r":
            expected.append(str(model.pop(key, None) is not None).lower())
        else:
            expected.append(str(model))
    source = """
        use std.collections;
        let map = Map<i64, i32>::new();
        while let .some(line) = read_line() {
            let parts = line.split(' ');
            let key = parts[1].parse_i64().unwrap();
            match parts[0] {
                "s" => map.set(key, parts[2].parse_i32().unwrap()),
                "g" => println($"{map.get(key).unwrap_or(-1)} {map.count()}"),
                "r" => println($"{map.remove(key)}"),
                _ => println($"{map}"),
            }
        }
    """
    assert run(source, "".join(steps)) == expected


def test_sorting_is_stable_and_a_heap_sorts(run):
    chance = random.Random(3)
    rows = [[chance.randrange(300) for _ in range(size)] for size in [*range(40), 1000, 4097]]
    rows += [sorted(rows[-1]), sorted(rows[-1], reverse=True)]
    source = """
        use std.collections;
        while let .some(line) = read_line() {
            let numbers = line.words().map(|word| word.parse_i32().unwrap()).to_list();
            let heap = Heap<i32>::new(|a, b| a - b);
            numbers.for_each(|n| heap.push(n));
            numbers.sort_by(|a, b| a / 10 - b / 10);
            println($"{numbers} {numbers.map(|n| heap.pop().unwrap()).to_array()}");
        }
    """
    lines = run(source, "".join(" ".join(map(str, row)) + "\n" for row in rows))
    assert lines == [f"{sorted(row, key=lambda n: n // 10)} {sorted(row)}" for row in rows]


def test_python_reads_our_zip_archives(run, project):
    chance = random.Random(4)
    window = chance.randbytes(32768)
    files = {
        "empty": b"",
        "a": b"a",
        "noise.bin": chance.randbytes(5000),
        "zeroes": bytes(70_000),
        "far": window + window + b"-" + window[:300],
        "lengths": b"".join(window[:length] + chance.randbytes(2) for length in range(300)),
        "deep/\u00e9 \U0001f63a.mew": (ROOT / "std/intrinsics.mew").read_bytes(),
    }
    project.write({f"data/{name}": content for name, content in files.items()})
    (project.folder / "data/hollow").mkdir()
    spellings = json.dumps(["data/all.zip", "data/deep/../all.zip", str(project.folder / "data/all.zip")])[1:-1]
    run(f'use std.io; for to in new string[] {{ {spellings} }} {{ compress(directory("./data"), file(to)).unwrap(); }}')
    with zipfile.ZipFile(project.folder / "data/all.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {**files, "hollow/": b""}
        assert archive.getinfo("zeroes").compress_size < 1000


@needs_posix("a sparse file")
def test_a_file_too_large_for_a_zip_archive_is_not_read(run, project):
    os.truncate(project.write({"data/huge": ""}).folder / "data/huge", 1 << 36)
    source = 'use std.io; println($"{compress(directory("data"), file("all.zip"))}");'
    assert run(source) == ["err(cannot write 'all.zip': it is too large)"]


def test_relative_globs(run, project):
    project.write(dict.fromkeys(["a.txt", ".dot.txt", "s/b.txt", "s/t/c.txt", "s/t/c.md", ".git/d.txt"], ""))
    source = """
        use std.io;
        println($"{glob("./**/*.txt").files}");
        println($"{glob("s/**", "!./**/c.t?t").files} {glob(".git/*", "s/../a.txt", "s").files}");
        println($"{glob("s/t/*", "!**", "s/t/*.md").files}");
    """
    assert run(source) == [
        "[.dot.txt, a.txt, s/b.txt, s/t/c.txt]",
        "[s/b.txt, s/t/c.md] [.git/d.txt, s/../a.txt]",
        "[s/t/c.md]",
    ]
