"""Build time, run time and size for each target."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks import peers
from benchmarks.compiling import generated
from benchmarks.measuring import Command, compare, compare_twins, print_table, run_once
from benchmarks.running import PROGRAMS
from mewc.driver.options import TARGETS
from mewc.driver.running import command_for

_CLANG_DEBUG = "clang --debug"
_GROUPS = ("applications", "idioms", "kernels")
_ONE_IN = 3  # By the order of their names. `--only /` takes all.


def _builds(folder: Path, work: Path) -> dict[str, Command]:
    """Each into the folder of its name."""
    options = {name: ["--target", name] for name in TARGETS if name != "mir"}
    options["x64 --debug"] = ["--target", "x64", "--debug"]
    builds = {name: peers.mew(folder, work / name, *words) for name, words in options.items()}
    if shutil.which("clang"):
        debug = peers.mew(folder, work / _CLANG_DEBUG, "--target", "native", "--debug")
        builds[_CLANG_DEBUG] = ["env", "CC=clang", *debug]
    return builds


def _target(name: str) -> str:
    return "native" if name == _CLANG_DEBUG else name.split()[0]


def _product(work: Path, name: str) -> Path:
    return work / name / ("main" + TARGETS[_target(name)].suffix)


def _size(work: Path, name: str) -> int:
    loaders = (work / name).glob("*.mjs")
    return sum(map(os.path.getsize, [_product(work, name), *loaders]))


def _building(work: Path, most_rounds: int) -> None:
    def rows() -> Iterator[list[object]]:
        compare(_builds(generated(work, "hello", 1)[0], work), 1)  # Fills the caches.
        for title, shape, lines, rounds in (("hello", "hello", 1, 7), ("10,000 lines", "files", 10_000, 3)):
            builds = _builds(generated(work, shape, lines)[0], work)
            found = compare(builds, min(rounds, most_rounds), peers.forget_objects)
            for name, measure in found.items():
                against = measure.against(found[_CLANG_DEBUG]) if _CLANG_DEBUG in found else ""
                yield [title, name, measure.time, against, f"{_size(work, name) / 1000:.0f} KB"]

    print_table("Building for each target", "Program | Target | Time | Against clang's debug build | Size", rows())


def _running(work: Path, only: str, rounds: int) -> None:
    folders = [path for group in _GROUPS for path in sorted((PROGRAMS / group).glob("*/"))]
    folders = [path for path in folders if only in str(path.relative_to(PROGRAMS))] if only else folders[::_ONE_IN]
    names = list(_builds(work, work))
    pairs = [(name, "native") for name in names if name in TARGETS and name != "native"]
    pairs += [(name, _CLANG_DEBUG) for name in names if name.startswith("x64") and _CLANG_DEBUG in names]

    def rows() -> Iterator[list[object]]:
        ratios = []
        for folder in folders:
            for build in _builds(folder, work).values():
                run_once(build)
            commands: dict[str, Command] = {
                name: command_for(str(_product(work, name)), _target(name)) for name in names
            }
            found = compare_twins(folder.name, commands, rounds)
            ratios.append([found[rival].seconds / found[ours].seconds for ours, rival in pairs])
            yield [folder.name, found["native"].time, *(f"{ratio:.2f}x" for ratio in ratios[-1])]
        columns = list(zip(*ratios, strict=True))
        yield ["**geometric mean**", "", *(f"{geometric_mean(column):.2f}x" for column in columns)]
        yield ["**worst**", "", *(f"{min(column):.2f}x" for column in columns)]

    header = " | ".join(["Program", "native", *(f"{ours} against {rival}" for ours, rival in pairs)])
    print_table("Running on each target: times as fast", header, rows())


def measure(work: Path, only: str, rounds: int) -> None:
    _building(work, rounds)
    _running(work, only, rounds)
