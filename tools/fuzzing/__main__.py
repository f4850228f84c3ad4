"""Compiles mutated test programs. Saves the shortest input for each kind of fault, and exits 1 if there is any."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from fuzzing.corpus import ROOT
from fuzzing.mutations import mutate
from fuzzing.trials import COMPILED, REJECTED
from fuzzing.workers import outcomes_of

_BATCH = 5000  # The CLR never unloads what it has compiled, so each batch gets a new process.


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/fuzz", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=10_000, help="how many inputs (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the first input's seed; the others count up from it")
    parser.add_argument("--output", type=Path, default=ROOT / ".mew/fuzz", help="where failing inputs are saved")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    shortest: dict[str, tuple[int, Path]] = {}
    seed, end = options.seed, options.seed + options.count
    while seed < end:
        for kind, details in outcomes_of(range(seed, min(seed + _BATCH, end))):
            counts[kind] += 1
            if details:
                origin, text = mutate(seed)
                if kind not in shortest or len(text) < shortest[kind][0]:
                    saved = options.output / f"{seed}.mew"
                    options.output.mkdir(parents=True, exist_ok=True)
                    saved.write_text(text, encoding="utf-8")
                    saved.with_suffix(".txt").write_text(f"From {origin}\n{details}", encoding="utf-8")
                    shortest[kind] = len(text), saved
            seed += 1
        faults = counts.total() - counts[REJECTED] - counts[COMPILED]
        print(f"{counts[REJECTED]:,} rejected, {counts[COMPILED]:,} compiled, {faults:,} faults", flush=True)
    for kind, (_, saved) in shortest.items():
        print(f"{counts[kind]:5}  {kind}  {saved}")
    return 1 if shortest else 0


if __name__ == "__main__":
    sys.exit(main())
