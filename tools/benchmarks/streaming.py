"""`Reader.lines` beside C#'s `File.ReadLines`, on logs of 1 GB."""

import random
from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import compare, require_same_output
from benchmarks.running import PROGRAMS, print_comparison

_ASCII = "etaoinshrdlucmfwypvb"
_CASES = [("ASCII, 75 bytes a line", _ASCII, 10), ("with accents", _ASCII + "é", 10), ("20 bytes a line", _ASCII, 2)]


def write_log(path: Path, letters: str, words_a_line: int, size: float) -> None:
    rng = random.Random(3)
    words = ["".join(rng.choices(letters, k=rng.randint(2, 10))) for _ in range(5000)]
    starts = rng.choices(["INFO", "DEBUG", "WARN", "ERROR"], [20, 10, 3, 1], k=20_000)
    block = "".join(" ".join([start, *rng.choices(words, k=words_a_line)]) + "\n" for start in starts).encode() + b"\n"
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(block)


def measure(work: Path, rounds: int, size: float = 1e9) -> None:
    built = peers.build_all(PROGRAMS / "lines", work / "lines")
    log = work / "log.txt"
    found = {}
    for name, letters, words_a_line in _CASES:
        write_log(log, letters, words_a_line, size)
        found[name] = compare({language: [*command, log] for language, command in built.items()}, min(rounds, 3))
        require_same_output(name, found[name])
    log.unlink()
    print_comparison(f"Reading {size / 1e9:g} GB line by line", found)
