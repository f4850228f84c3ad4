"""Programs that are told which job to do, and how much of it, beside their twins."""

from pathlib import Path

from benchmarks import peers
from benchmarks.running import PROGRAMS, compare_cases

_EVERYDAY = [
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
_DOTNET_CALLS = [
    ("`List` and `Dictionary`", "collections", 60_000_000),
    ("`for` and an indexer through `IReadOnlyList`", "interfaces", 200_000_000),
    ("LINQ with lambdas", "queries", 100_000_000),
    ("the elements of a `Span`", "spans", 600_000_000),
    ("`StringBuilder`", "text", 40_000_000),
    ("delegates, made and called", "delegates", 4_000_000),
    ("`for` over a `Dictionary` and a `HashSet`", "walks", 100_000_000),
    ("small methods and properties", "properties", 80_000_000),
]
_FUTURES = [
    ("10,000,000 calls that need not wait", "awaits", 10_000_000),
    ("1,000,000 round trips over two channels", "ping-pong", 1_000_000),
    ("100,000 that wait half a second", "waiting", 100_000),
]


def everyday(work: Path, rounds: int) -> None:
    """Slices, formats, bounds and the sequence operations, beside what a C# programmer would write."""
    compare_cases("Everyday features", peers.build_all(PROGRAMS / "everyday", work / "everyday"), _EVERYDAY, rounds)


def dotnet_calls(work: Path, rounds: int) -> None:
    built = peers.build_all(PROGRAMS / "dotnet_calls", work / "dotnet_calls", is_portable=False)
    compare_cases("Calling .NET", built, _DOTNET_CALLS, rounds)


def futures(work: Path, rounds: int) -> None:
    """`await`, `Channel` and waiting futures, beside C#'s `Task` and `Channel` and Go's goroutines."""
    compare_cases("Futures", peers.build_all(PROGRAMS / "futures", work / "futures"), _FUTURES, rounds)
