"""`await`, `Channel` and waiting futures, beside C#'s `Task` and `Channel` and Go's goroutines."""

from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import compare, require_same_output
from benchmarks.running import PROGRAMS, print_comparison

_CASES = [
    ("10,000,000 calls that need not wait", "awaits", 10_000_000),
    ("1,000,000 round trips over two channels", "ping-pong", 1_000_000),
    ("100,000 that wait half a second", "waiting", 100_000),
]


def measure(work: Path, rounds: int) -> None:
    built = peers.build_all(PROGRAMS / "futures", work / "futures")
    found = {}
    for name, kind, count in _CASES:
        found[name] = compare({language: [*command, kind, str(count)] for language, command in built.items()}, rounds)
        require_same_output(name, found[name])
    print_comparison("Futures", found)
