"""How fast Mew programs run."""

import itertools
import random
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

from benchmarks import peers
from benchmarks.measuring import MEW, ROOT, Command, Measure, compare_twins, print_table
from benchmarks.peers import CSHARP, DOTNET, GO, NATIVE, TUNED_CSHARP, C

PROGRAMS = Path(__file__).with_name("programs")
_WORDS_SAMPLE = ROOT / "samples" / "wordfreq"
_GROUPS = {
    "held_out": "Applications that the compiler was not tuned on",
    "applications": "Applications",
    "idioms": "Idioms",
    "kernels": "Kernels",
}
_PAIRS = [(DOTNET, CSHARP), (DOTNET, TUNED_CSHARP), (NATIVE, CSHARP), (NATIVE, GO), (NATIVE, C)]


def against_twins(work: Path, only: str, rounds: int) -> None:
    chosen = {
        group: [path for path in sorted((PROGRAMS / group).glob("*/")) if only in str(path.relative_to(PROGRAMS))]
        for group in _GROUPS
    }
    if not any(chosen.values()):
        sys.exit(f"no program's group and name contain `{only}`")
    sizes = []
    for group, folders in chosen.items():
        found = {}
        for folder in folders:
            commands = peers.build_all(folder, work / group / folder.name)
            found[folder.name] = compare_twins(folder.name, commands, rounds)
            sizes.append(_sizes(folder, Path(commands[NATIVE][0])))
        if found:
            _print_comparison(_GROUPS[group], found)
    print_table("Native output", "Program | Lines of Mew | Lines of C | C per line | Executable", sizes)


def compare_cases(title: str, built: dict[str, Command], cases: Iterable[tuple[object, ...]], rounds: int) -> None:
    """Each case is a name, and then the arguments for the program of every language."""
    found = {}
    for name, *arguments in cases:
        commands: dict[str, Command] = {language: [*each, *map(str, arguments)] for language, each in built.items()}
        found[str(name)] = compare_twins(str(name), commands, rounds)
    _print_comparison(title, found)


def _print_comparison(title: str, found: dict[str, dict[str, Measure]]) -> None:
    """Takes each program's measures, by language."""
    languages = list(next(iter(found.values())))
    pairs = [(ours, rival) for ours, rival in _PAIRS if ours in languages and rival in languages]
    ratios = {name: [each[rival].seconds / each[ours].seconds for ours, rival in pairs] for name, each in found.items()}
    if len(found) > 1:
        columns = list(zip(*ratios.values(), strict=True))
        ratios |= {"**geometric mean**": list(map(geometric_mean, columns)), "**worst**": list(map(min, columns))}
    header = " | ".join(["Program", *(f"{ours} against {rival}" for ours, rival in pairs)])
    rows = [[name, *(f"{ratio:.2f}x" for ratio in row)] for name, row in ratios.items()]
    print_table(f"{title}: times as fast", header, rows)
    rows = [[name, *(f"{measure.time}, {measure.memory}" for measure in each.values())] for name, each in found.items()]
    print_table(f"{title}: time and peak memory", " | ".join(["Program", *languages]), rows)


def _sizes(folder: Path, executable: Path) -> list[object]:
    """The C includes what the program uses of `std`, and the executable the collector if that is linked statically."""
    mew = sum(path.read_bytes().count(b"\n") for path in folder.rglob("*.mew"))
    c = subprocess.run([MEW, "emit", "c", folder], capture_output=True, check=True).stdout.count(b"\n")
    return [folder.name, mew, c, f"{c / mew:.1f}", f"{executable.stat().st_size / 1000:.0f} KB"]


def word_frequency(work: Path, rounds: int) -> None:
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlucmfwypvbé", k=rng.randint(2, 10))) for _ in range(50_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))  # Zipf's law.
    lines = [" ".join(rng.choices(words, cum_weights=weights, k=12)).capitalize() + ".\n" for _ in range(60_000)]
    text = work / "words.txt"
    with text.open("w", encoding="utf-8") as file:
        while file.tell() < 100e6:
            file.writelines(rng.choices(lines, k=1000))
    built = peers.build_mew(_WORDS_SAMPLE, work / "words")
    commands: dict[str, Command] = {name: [*command, text] for name, command in built.items()}
    found = compare_twins("word frequency", commands, rounds)
    rows = [[name, measure.time, f"{100 / measure.seconds:.0f}", measure.memory] for name, measure in found.items()]
    print_table("Word frequency in 100 MB of text", "Target | Time | MB a second | Memory", rows)
