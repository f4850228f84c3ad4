"""Times whole processes, and prints tables."""

import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

MEW = Path(sys.executable).with_name("mew")
ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float
    output: bytes  # A digest.

    @property
    def time(self) -> str:
        if self.seconds >= 1:
            return f"{self.seconds:.2f} s"
        return f"{self.seconds * 1000:.{1 if self.seconds < 0.01 else 0}f} ms"

    @property
    def memory(self) -> str:
        return f"{self.megabytes:.0f} MB"

    def against(self, peer: "Measure") -> str:
        """How many times as fast as the peer."""
        return f"{peer.seconds / self.seconds:.2f}x"


def run_once(command: Command) -> Measure:
    """Standard output goes to a file. A command that fails ends the benchmark."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if status:
            words = " ".join(str(word) for word in command if not str(word).startswith("-r:"))
            written = (output.read(2000) + errors.read(2000)).decode(errors="replace")
            sys.exit(f"`{words[:500]}` ended with {process.returncode}:\n{written}")
        peak = usage.ru_maxrss / 1e3
        return Measure(seconds, peak, hashlib.file_digest(output, "sha256").digest())


def compare(
    commands: dict[str, Command], rounds: int, prepare: Callable[[], None] = lambda: None
) -> dict[str, Measure]:
    """The median of each. They take turns, so that a slow spell of the machine falls on all alike."""
    runs: dict[str, list[Measure]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            prepare()
            runs[name].append(run_once(command))
    return {
        name: Measure(statistics.median(m.seconds for m in each), max(m.megabytes for m in each), each[-1].output)
        for name, each in runs.items()
    }


def median_of(command: Command, rounds: int, prepare: Callable[[], None] = lambda: None) -> Measure:
    return compare({"": command}, rounds, prepare)[""]


def compare_twins(what: str, commands: dict[str, Command], rounds: int) -> dict[str, Measure]:
    """Of commands that must all print the same."""
    measures = compare(commands, rounds)
    require_same_output(what, measures)
    return measures


def require_same_output(what: str, measures: dict[str, Measure]) -> None:
    if len({measure.output for measure in measures.values()}) > 1:
        sys.exit(f"{what}: the outputs of {', '.join(measures)} differ")


def print_table(title: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    """Markdown. Each row is printed as soon as it has been measured."""
    print(f"\n### {title}\n\n| {header} |\n|---|{'--:|' * header.count('|')}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
