"""How long an optimised native build of a large program takes, at first and after an edit."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers
from benchmarks.compiling import generated
from benchmarks.measuring import MEW, Command, compare, compare_twins, median_of, print_table

# Each with a file, and text in one of its functions that ends in a number.
_PROGRAMS = [
    ("10,000 lines", "files", 10_000, "parts/part20.mew", "total = total * 31"),
    ("200 types, each with a `List` and a `Map`", "types", 2400, "main.mew", "% count + 100"),
]
_MOST_ROUNDS = 3


def measure(work: Path, rounds: int, rival: str) -> None:
    """`rival` is another `mew`, or empty. Its first build is the measure of both of ours."""
    compilers = ({"rival": rival} if rival else {}) | {"ours": str(MEW)}  # Last, so that its objects stay.
    rounds = min(rounds, _MOST_ROUNDS)

    def builds(folder: Path) -> dict[str, Command]:
        return {
            name: [compiler, *peers.mew(folder, work / name, "--target", "native")[1:]]
            for name, compiler in compilers.items()
        }

    def row(title: str, folder: Path, edited: Path, text: str) -> list[object]:
        source, digits = edited.read_text("utf-8"), itertools.count()
        assert text in source

        def edit() -> None:
            edited.write_text(source.replace(text, f"{text}{next(digits)}", 1), "utf-8")

        first = compare(builds(folder), rounds, peers.forget_objects)
        compare_twins(title, {name: [work / name / "main"] for name in compilers}, 1)
        ours = [first["ours"], median_of(builds(folder)["ours"], rounds, edit)]
        edited.write_text(source, "utf-8")
        against = [first["rival"].time, *(each.against(first["rival"]) for each in ours)] if rival else []
        return [title, *(each.time for each in ours), *against]

    def rows() -> Iterator[list[object]]:
        compare(builds(generated(work, "hello", 1)[0]), 1)  # Compiles the runtime.
        for title, shape, lines, file, text in _PROGRAMS:
            folder = generated(work, shape, lines)[0]
            yield row(title, folder, folder / file, text)

    header = "Program | First build | After an edit to one function"
    print_table("Native builds", header + (" | Rival | First against it | Edit against it" if rival else ""), rows())
