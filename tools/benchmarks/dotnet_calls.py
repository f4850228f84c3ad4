"""Calls of .NET's libraries, beside the same calls in C#."""

from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import compare, require_same_output
from benchmarks.running import PROGRAMS, print_comparison

_CASES = [
    ("`List` and `Dictionary`", "collections", 60_000_000),
    ("`for` and an indexer through `IReadOnlyList`", "interfaces", 200_000_000),
    ("LINQ with lambdas", "queries", 100_000_000),
    ("the elements of a `Span`", "spans", 600_000_000),
    ("`StringBuilder`", "text", 40_000_000),
    ("delegates, made and called", "delegates", 4_000_000),
    ("`for` over a `Dictionary` and a `HashSet`", "walks", 100_000_000),
    ("small methods and properties", "properties", 80_000_000),
]


def measure(work: Path, rounds: int) -> None:
    folder, output = PROGRAMS / "dotnet_calls", work / "dotnet_calls"
    built = peers.build_mew(folder, output, is_portable=False) | peers.build_twins(folder, output)
    found = {}
    for name, job, size in _CASES:
        found[name] = compare({language: [*command, job, str(size)] for language, command in built.items()}, rounds)
        require_same_output(name, found[name])
    print_comparison("Calling .NET", found)
