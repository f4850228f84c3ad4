"""Slices, formats, bounds and the sequence operations, beside what a C# programmer would write."""

from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import compare, require_same_output
from benchmarks.running import PROGRAMS, print_comparison

_CASES = [
    ("a lexer that slices two texts of 0.7 MB in turn", "slices", 20_000),
    ("the same, with 7 MB", "slices", 200_000),
    ("the same, with 0.7 MB that hold emoji", "wide", 20_000),
    ("the same, with 7 MB that hold emoji", "wide", 200_000),
    ("the same, with 7 MB through `skip` and `take`", "skip", 200_000),
    ("2,000,000 rows with five formats each", "formats", 2_000_000),
    ("arithmetic on a `T: Number`", "generic", 200_000),
    ("the same, with `i64` written out", "written", 200_000),
    ("`max` in a longest common subsequence", "max", 10_000),
    ("tuples in a generic heap, through indexers", "queue", 5_000_000),
    ("`sorted` and `sorted_by_key`", "sorts", 600_000),
    ("`group_by`, `distinct`, `zip`, `enumerate` and `chunks`", "summary", 10_000_000),
]


def measure(work: Path, rounds: int) -> None:
    built = peers.build_all(PROGRAMS / "everyday", work / "everyday")
    found = {}
    for name, job, size in _CASES:
        found[name] = compare({language: [*command, job, str(size)] for language, command in built.items()}, rounds)
        require_same_output(name, found[name])
    print_comparison("Everyday features", found)
