"""Runs a batch of programs on each route, and finds those whose results differ from the reference's."""

from __future__ import annotations

import io
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from threading import Timer

import mewc
from mewc.diagnostics.model import InternalError
from mewc.driver.api import Target
from mewc.driver.interpreting import interpret
from mewc.driver.options import TARGETS, Options
from mewc.driver.session import Rejected, Session
from mewc.driver.stack import run_stages
from random_programs.programs import MARKER, write_batch
from random_programs.receivers import written_out

REFERENCE = "mir"
WRITTEN_OUT = "written-out"  # The reference again, on a copy of each program that has no generic function of its own.
ROUTES: dict[str, tuple[Target, bool]] = {  # The target, and whether it is `--debug`.
    "ssa": ("mir", False),
    "dotnet": ("dotnet", False),
    "debug": ("dotnet", True),
    "native": ("native", False),
    "native-debug": ("native", True),
    "x64": ("x64", False),
    "x64-debug": ("x64", True),
    "llvm": ("llvm", False),
    "wasm": ("wasm", False),
    WRITTEN_OUT: ("mir", True),
}
if sys.platform == "win32":
    ROUTES = {name: route for name, route in ROUTES.items() if not TARGETS[route[0]].is_executable}
CATCHING_REFERENCE = "debug"  # For programs with `try`.
_SECONDS_TO_RUN = 120
_MAX_OUTPUT_BYTES = 64 << 20
_REFUSED = "not compiled: "

Start = Callable[[int], tuple[int, bytes, bytes]]  # From the first seed to the exit code, output and errors.


@dataclass(frozen=True)
class Difference:
    seed: int
    route: str
    expected: str
    found: str

    def __str__(self) -> str:
        lines = zip_longest(self.expected.split("\n"), self.found.split("\n"), fillvalue="(nothing)")
        expected, found = next((pair for pair in lines if pair[0] != pair[1]), ("", ""))
        start = max(0, next((at for at, (a, b) in enumerate(zip_longest(expected, found)) if a != b), 0) - 40)
        expected, found = expected[start:][:300], found[start:][:300]
        return f"seed {self.seed} on {self.route}:\n  expected {expected!r}\n  found    {found!r}"


def compare(
    folder: Path, programs: dict[int, str], routes: list[str], reference: str = REFERENCE
) -> tuple[dict[int, str], list[Difference]]:
    """Gives the reference's results, and the differences from them. Every program has to compile."""
    expected = _results(folder, programs, reference)
    refused = [seed for seed, result in expected.items() if result.startswith(_REFUSED)]
    differences = [Difference(seed, reference, "", expected.pop(seed)) for seed in refused]
    accepted = {seed: programs[seed] for seed in expected}
    for route in routes if accepted else []:
        for seed, found in _results(folder, accepted, route).items():
            if found != expected[seed]:
                differences.append(Difference(seed, route, expected[seed], found))
    return expected, differences


def _results(folder: Path, programs: dict[int, str], route: str) -> dict[int, str]:
    """A batch that does not compile is halved until the programs at fault stand alone."""
    write_batch(folder, {seed: written_out(text) if route == WRITTEN_OUT else text for seed, text in programs.items()})
    seeds = list(programs)
    try:
        return dict(_run_all(_compile(folder, route), seeds))
    except (mewc.MewError, InternalError, AssertionError, TypeError, LookupError) as error:
        if len(seeds) == 1:
            problems = (
                [each for each in error.problems if each.is_error] if isinstance(error, mewc.CompileError) else []
            )
            message = f"line {problems[0].line}: {problems[0].message}" if problems else repr(error)
            return {seeds[0]: _REFUSED + message}
    halves = seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]
    first, second = (_results(folder, {seed: programs[seed] for seed in half}, route) for half in halves)
    return first | second


def _compile(folder: Path, route: str) -> Start:
    target, debug = ROUTES.get(route, ("mir", True))
    if target == "mir":
        return _in_executor(folder, debug)
    command = mewc.build(folder, target=target, output=folder / route, debug=debug, verify=True).command()
    return lambda seed: _run_within_limits([*command, str(seed)])


def _run_within_limits(command: list[str]) -> tuple[int, bytes, bytes]:
    """A program that was compiled wrongly may run, and print, without end."""
    with TemporaryFile() as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
        assert process.stdout is not None
        deadline = Timer(_SECONDS_TO_RUN, process.kill)
        deadline.start()
        output = process.stdout.read(_MAX_OUTPUT_BYTES)
        if len(output) == _MAX_OUTPUT_BYTES:
            process.kill()
        code = process.wait()
        deadline.cancel()
        errors.seek(0)
        return code, output, errors.readline()


def _in_executor(folder: Path, debug: bool) -> Start:
    options = Options()
    options.target, options.debug, options.ssa, options.verify = "mir", debug, not debug, True
    session = Session(str(folder / "main.mew"), options)
    try:
        compilation = run_stages(session.checked)
    except Rejected:
        raise mewc.CompileError(mewc.check(folder, target="mir")) from None

    def start(seed: int) -> tuple[int, bytes, bytes]:
        output, errors = io.BytesIO(), io.BytesIO()
        code = interpret(compilation, [str(seed)], io.BytesIO(), output, errors)
        return code, output.getvalue(), errors.getvalue()

    return start


def _run_all(start: Start, seeds: list[int]) -> Iterator[tuple[int, str]]:
    """A failure ends the process, so the batch is started again after each. Its place is not compared."""
    while seeds:
        code, output, errors = start(seeds[0])
        results = [part.partition("\n")[2] for part in output.decode(errors="backslashreplace").split(MARKER)[1:]] or [
            ""
        ]
        if code != 0 or errors:
            reason = errors.decode(errors="backslashreplace").partition("\n")[0]
            results[-1] += f"\nexit {code}: {reason}"
        yield from zip(seeds, results, strict=False)
        seeds = seeds[len(results) :]
