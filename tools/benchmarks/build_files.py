"""How long `mew build` takes to find that there is nothing to do."""

import contextlib
from pathlib import Path

from benchmarks.compiling import generated
from benchmarks.measuring import MEW, Command, compare, print_table

_FILES = 1000
_BUILDS = {
    "one task over all the files": """
        task default in sources = glob("text/*") out all = file("all") { write_text(all, "")?; }
    """,
    "a rule with an output for each": """
        rule default(one: File in glob("text/*")) out twin = file($"out/{one.name}") { copy(one, twin)?; }
    """,
}


def measure(work: Path, rounds: int) -> None:
    rows = []
    for number, (name, task) in enumerate(_BUILDS.items()):
        folder = work / f"build-{number}"
        (folder / "text").mkdir(parents=True)
        (folder / "build.mew").write_text(f"use std.io;\n{task}\n")
        for index in range(_FILES):
            (folder / "text" / f"{index}.txt").write_text(f"line {index}\n" * 200)
        commands: dict[str, Command] = {
            "run": [MEW, "run", generated(work, "hello", 1)[0], "-o", work / "hello"],
            "build": [MEW, "build"],
            "native": [MEW, "run", "build.mew", "--target", "native"],
        }
        with contextlib.chdir(folder):
            compare(commands, 1)
            run, *builds = compare(commands, rounds * 2).values()
        rows.append([name, run.time, *(f"{each.time} ({each.seconds / run.seconds:.2f}x)" for each in builds)])
    header = "Build file | `mew run` of hello | `mew build` | The same, natively"
    print_table(f"A build of {_FILES:,} files with nothing to do", header, rows)
