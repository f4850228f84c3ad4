"""Makes the same random calls of random C# libraries in C# and in Mew. Prints those that differ, and exits 1 if any."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from csharp_calls.judging import DIFFERENT, judge
from csharp_calls.scenes import CALLS_PER_SCENE

_SCENES_PER_COMPILE = 400


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/csharp-calls", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=20_000, help="how many calls (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the first scene's seed; the others count up from it")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + -(-options.count // CALLS_PER_SCENE))
    counts: Counter[str] = Counter()
    for start in range(0, len(seeds), _SCENES_PER_COMPILE):
        with tempfile.TemporaryDirectory() as folder:
            for verdict in judge(seeds[start : start + _SCENES_PER_COMPILE], Path(folder)):
                counts[verdict.kind()] += 1
                if verdict.kind() == DIFFERENT:
                    print(f"{verdict}\n", flush=True)
    for kind, count in counts.most_common():
        print(f"{count:7,}  {kind}")
    return 1 if counts[DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())
