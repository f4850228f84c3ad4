"""How fast `mew` compiles."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import (
    MEW,
    Command,
    compare,
    compare_twins,
    median_of,
    print_table,
    require_same_output,
    run_once,
)

Rows = Iterator[list[object]]

_SIZES = [("hello", "hello", 1, 9), ("10,000 lines", "files", 10_000, 5), ("100,000 lines", "files", 100_000, 3)]
_SHAPES = [
    ("many files", "files", 100_000),
    ("many files", "files", 1_000_000),
    ("one file", "file", 100_000),
    ("one function", "function", 100_000),
    ("one union", "union", 40_000),
]
_MOST_LINES_FOR_CSC = 100_000
_MOST_LINES_FOR_CC = 10_000


def generated(work: Path, shape: str, lines: int) -> tuple[Path, int]:
    """Made in another process, as this one's peak memory would count towards that of every command it starts."""
    folder = work / f"{shape}-{lines}"
    if not folder.exists():
        command: Command = [sys.executable, "-m", "benchmarks.generator", str(lines), folder, "--shape", shape]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder, sum(path.read_bytes().count(b"\n") for path in folder.rglob("*.mew"))


def _check_twins(name: str, output: Path) -> None:
    compare_twins(name, {"Mew": peers.dotnet(output / "main.dll"), "C#": peers.dotnet(output / "twin.dll")}, 1)


def against_csc(work: Path) -> None:
    def rows() -> Rows:
        for name, shape, lines, rounds in _SIZES:
            folder, output = generated(work, shape, lines)[0], work / "output"
            run_once(peers.mew(folder, output))  # Fills the caches.
            found = compare({"mew": peers.mew(folder, output), "csc": peers.csc(folder, output)}, rounds)
            _check_twins(name, output)
            mew, csc = found["mew"], found["csc"]
            yield [name, mew.time, csc.time, mew.against(csc), mew.memory, csc.memory]

    header = "Program | `mew compile` | `csc` | Times as fast | `mew` memory | `csc` memory"
    print_table("Compiling in a new process", header, rows())


def other_commands(work: Path) -> None:
    def rows() -> Rows:
        for name, shape, lines, rounds in _SIZES:
            folder, output = generated(work, shape, lines)[0], work / "output"
            commands: dict[str, Command] = {
                "check": [MEW, "check", folder],
                "lir": [MEW, "emit", "lir", folder],
                "c": [MEW, "emit", "c", folder],
            }
            cells = [measure.time for measure in compare(commands, rounds // 2).values()]
            native = peers.mew(folder, output, "--target", "native")
            peers.forget_objects()
            cells.append(median_of(native, 3 if lines == 1 else 1).time if lines <= _MOST_LINES_FOR_CC else "")
            with peers.csc_server() as option:
                served = peers.csc(folder, output, option)
                median_of(served, 2 if lines > 10_000 else 4)  # Warms the server.
                yield [name, *cells, median_of(served, rounds // 2).time]

    header = "Program | `mew check` | `mew emit lir` | `mew emit c` | `--target native` | `csc`, warm server"
    print_table("Other ways to compile", header, rows())


def scaling(work: Path) -> None:
    def rows() -> Rows:
        output = work / "output"
        empty = median_of(peers.mew(generated(work, "hello", 1)[0], output), 3)
        usual = None
        for name, shape, size in _SHAPES:
            folder, lines = generated(work, shape, size)
            mew = run_once(peers.mew(folder, output))
            costs = (mew.seconds - empty.seconds) * 1e6 / lines, (mew.megabytes - empty.megabytes) * 1e3 / lines
            usual = usual or costs
            time, memory = (f"{cost:.1f} ({cost / base:.2f}x)" for cost, base in zip(costs, usual, strict=True))
            csc = ""
            if shape in ("files", "file") and size <= _MOST_LINES_FOR_CSC:
                csc = run_once(peers.csc(folder, output)).time
                _check_twins(name, output)
            yield [name, f"{lines:,}", mew.time, mew.memory, time, memory, csc]

    header = "Shape | Lines | Time | Memory | µs a line | KB a line | `csc`"
    print_table("Growth, with the cost of hello taken off each line's share", header, rows())


def starting(work: Path) -> None:
    hello, output = generated(work, "hello", 1)[0], work / "start"
    interop = work / "interop"
    interop.mkdir()
    (interop / "main.mew").write_text('use System;\nprintln($"{Math::Max(1, 2)}");\n')
    built = peers.build_mew(hello, output)
    run_once(peers.mew(interop, work / "output"))  # Indexes the framework.
    commands: dict[str, Command] = {
        "`dotnet main.dll`": built[".NET"],
        "`mew run`, unchanged": [MEW, "run", hello, "-o", output],
        "the native executable": built["native"],
        "`mew compile`": peers.mew(hello, work / "output"),
        "`mew compile` with `use System;` and a call": peers.mew(interop, work / "output"),
    }
    found = compare(commands, 21)
    direct, run, native, plain, with_system = found.values()
    remarks = [
        "",
        f"{run.seconds / direct.seconds:.2f}x the time of `dotnet`",
        f"{Path(built['native'][0]).stat().st_size / 1000:.0f} KB",
        "",
        f"{(with_system.seconds - plain.seconds) * 1000:+.0f} ms",
    ]
    require_same_output("hello", {"dotnet": direct, "mew run": run, "native": native})
    rows = [[name, measure.time, remark] for (name, measure), remark in zip(found.items(), remarks, strict=True)]
    print_table("Hello, world", "Command | Time | Note", rows)
