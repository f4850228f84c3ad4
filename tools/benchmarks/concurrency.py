"""What `parallel_map` gains on all cores, and a loopback echo server, beside C# and Go."""

import os
import statistics
import subprocess
from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import Command, compare_twins, print_table
from benchmarks.running import PROGRAMS

_WORKS = ["loops", "recursion", "words", "trees"]
# Connections, and requests on each. A load takes about a second, and there are 45 to run.
_LOADS = [(5000, 8), (50, 800), (1, 10_000)]


def parallel(work: Path, rounds: int) -> None:
    built = peers.build_all(PROGRAMS / "parallel", work / "parallel")

    def row(name: str) -> list[str]:
        commands: dict[str, Command] = {
            f"{language} {cores}": [*command, name, cores]
            for language, command in built.items()
            for cores in ("one", "all")
        }
        found = compare_twins(name, commands, rounds)
        pairs = [(found[f"{language} all"], found[f"{language} one"]) for language in built]
        return [name, *(f"{together.against(alone)}, {together.time}" for together, alone in pairs)]

    print_table("All cores against one: gain and time", " | ".join(["Work", *built]), map(row, _WORKS))


def _serve(server: Command, load: Command, connections: int, requests: int) -> tuple[float, float, float]:
    """Requests a second, the server's processor time in seconds, and its peak memory in megabytes."""
    process = subprocess.Popen(server, stdout=subprocess.PIPE, text=True)
    assert process.stdout is not None
    try:
        words = [*load, process.stdout.readline().strip(), str(connections), str(requests)]
        rate = float(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
    finally:
        process.kill()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        process.stdout.close()
    return rate, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def echo(work: Path, rounds: int) -> None:
    """The client is one native thread on the same machine, so it bounds the rate of the quickest servers."""
    os.environ["CGO_ENABLED"] = "0"  # Else Go's `net` needs the C compiler that Go was built with.
    servers = peers.build_all(PROGRAMS / "echo", work / "echo")
    load = peers.build_mew(PROGRAMS / "echo_load", work / "echo_load")[peers.NATIVE]

    def row(case: tuple[int, int]) -> list[object]:
        runs = [[_serve(server, load, *case) for server in servers.values()] for _ in range(min(rounds, 3))]
        medians = [map(statistics.median, zip(*each, strict=True)) for each in zip(*runs, strict=True)]
        return [case[0], *(f"{rate:,.0f}, {seconds:.1f} s, {size:.0f} MB" for rate, seconds, size in medians)]

    title = "An echo server: requests a second, processor time and peak memory"
    print_table(title, " | ".join(["Connections", *servers]), map(row, _LOADS))
