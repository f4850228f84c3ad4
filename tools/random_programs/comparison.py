"""Runs a batch of programs on each route, and finds those whose results differ from the reference's."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import mewc
from mewc.diagnostics.model import InternalError
from mewc.driver.api import Target
from mewc.driver.options import TARGETS
from random_programs.building import Builder, Start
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
_REFUSED = "not compiled: "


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
    builder = _written(folder, programs)
    expected = _results(builder, programs, reference)
    refused = [seed for seed, result in expected.items() if result.startswith(_REFUSED)]
    differences = [Difference(seed, reference, "", expected.pop(seed)) for seed in refused]
    accepted = {seed: programs[seed] for seed in expected}
    if refused:
        builder = _written(folder, accepted)
    for route in routes:
        if route == WRITTEN_OUT:
            copies = {seed: copy for seed, text in accepted.items() if (copy := written_out(text)) != text}
            results = _results(_written(folder / route, copies), copies, route)
        else:
            results = _results(builder, accepted, route)
        for seed, found in results.items():
            if found != expected[seed]:
                differences.append(Difference(seed, route, expected[seed], found))
    return expected, differences


def _written(folder: Path, programs: dict[int, str]) -> Builder:
    write_batch(folder, programs)
    return Builder(folder)


def _results(builder: Builder, programs: dict[int, str], route: str) -> dict[int, str]:
    """A batch that does not compile is halved until the programs at fault stand alone."""
    seeds = list(programs)
    try:
        return dict(_run_all(builder.build(*ROUTES.get(route, ("mir", True))), seeds)) if seeds else {}
    except (mewc.MewError, InternalError, AssertionError, TypeError, LookupError) as error:
        if len(seeds) == 1:
            found = error.problems if isinstance(error, mewc.CompileError) else []
            problems = [each for each in found if each.is_error]
            message = f"line {problems[0].line}: {problems[0].message}" if problems else repr(error)
            return {seeds[0]: _REFUSED + message}
    results: dict[int, str] = {}
    for some in (seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]):
        half = {seed: programs[seed] for seed in some}
        results |= _results(_written(builder.folder / "half", half), half, route)
    return results


def _run_all(start: Start, seeds: list[int]) -> Iterator[tuple[int, str]]:
    """A failure ends the process, so the batch is started again after each. Its place is not compared."""
    while seeds:
        code, output, errors = start(seeds[0])
        parts = output.decode(errors="backslashreplace").split(MARKER)[1:]
        results = [part.partition("\n")[2] for part in parts] or [""]
        if code != 0 or errors:
            reason = errors.decode(errors="backslashreplace").partition("\n")[0]
            results[-1] += f"\nexit {code}: {reason}"
        yield from zip(seeds, results, strict=False)
        seeds = seeds[len(results) :]
