"""Every route runs the one state machine that the compiler makes, so their agreeing says little about it.

A program whose futures do not overlap is therefore also run without its `async` and `await`, which changes nothing.
"""

from __future__ import annotations

import re
from pathlib import Path

from random_programs.comparison import REFERENCE, Difference, compare
from random_programs.futures import OVERLAPS

ERASED = "erased"
_ASYNC = re.compile(r"await delay\(ms\);|\b(await|async) |\.wait\(\)")


def compare_erased(
    folder: Path, programs: dict[int, str], expected: dict[int, str], reference: str = REFERENCE
) -> list[Difference]:
    plain = {seed: _ASYNC.sub("", programs[seed]) for seed in expected if OVERLAPS not in programs[seed]}
    found, refused = compare(folder, plain, [], reference) if plain else ({}, [])
    return refused + [Difference(s, ERASED, expected[s], found[s]) for s in found if found[s] != expected[s]]
