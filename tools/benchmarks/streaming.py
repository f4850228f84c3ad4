"""`Reader.lines` beside C#'s `File.ReadLines`, on logs of 1 GB."""

import random
from pathlib import Path

from benchmarks import peers
from benchmarks.running import PROGRAMS, compare_cases

_BYTES = 1e9
_ASCII = "etaoinshrdlucmfwypvb"
_CASES = [("ASCII, 75 bytes a line", _ASCII, 10), ("with accents", _ASCII + "é", 10), ("20 bytes a line", _ASCII, 2)]


def _write_log(path: Path, letters: str, words_a_line: int) -> Path:
    rng = random.Random(3)
    words = ["".join(rng.choices(letters, k=rng.randint(2, 10))) for _ in range(5000)]
    starts = rng.choices(["INFO", "DEBUG", "WARN", "ERROR"], [20, 10, 3, 1], k=20_000)
    block = "".join(" ".join([start, *rng.choices(words, k=words_a_line)]) + "\n" for start in starts).encode() + b"\n"
    with path.open("wb") as file:
        while file.tell() < _BYTES:
            file.write(block)
    return path


def measure(work: Path, rounds: int) -> None:
    built, log = peers.build_all(PROGRAMS / "lines", work / "lines"), work / "log.txt"
    cases = ((name, _write_log(log, letters, words)) for name, letters, words in _CASES)  # Each when its turn comes.
    compare_cases(f"Reading {_BYTES / 1e9:g} GB line by line", built, cases, min(rounds, 3))
    log.unlink()
