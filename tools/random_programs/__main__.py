"""The command line of `tools/parity`."""

from __future__ import annotations

import argparse
import gc
import sys
import tempfile
from pathlib import Path

from random_programs.comparison import CATCHING_REFERENCE, REFERENCE, ROUTES, Difference, compare
from random_programs.erasure import ERASED, compare_erased
from random_programs.programs import generate, write_batch
from random_programs.reduction import reduce


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="tools/parity",
        description="Runs random programs on every route, and compares each with the executor on unoptimised MIR.",
    )
    parser.add_argument("count", type=int, nargs="?", default=5000, help="how many programs (default: 5000)")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--batch", type=int, default=50, help="how many programs share one compilation")
    parser.add_argument("--limit", type=int, default=20, help="stop once this many programs differ (default: 20)")
    parser.add_argument("--routes", nargs="*", choices=ROUTES, default=list(ROUTES))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each program that differs to DIR/SEED")
    parser.add_argument("--reduce", action="store_true", help="shrink each program that is kept")
    parser.add_argument("--try", dest="catches", action="store_true", help="write `try`, and compare .NET with --debug")
    parser.add_argument("--async", dest="is_async", action="store_true", help="write `async`, `await` and `cancel`")
    parser.add_argument("--small", action="store_true", help="write programs of about a fifth of the usual size")
    options = parser.parse_args()
    reference, routes = (CATCHING_REFERENCE, ["dotnet"]) if options.catches else (REFERENCE, options.routes)
    seeds = range(options.first, options.first + options.count)
    differing: set[int] = set()
    count = lines = failures = 0
    gc.disable()  # All of a batch stays in use until its last route has run.
    for start in range(0, len(seeds), options.batch):
        if len(differing) >= options.limit:
            break
        batch = seeds[start : start + options.batch]
        programs = {seed: generate(seed, options.catches, options.is_async, options.small) for seed in batch}
        with tempfile.TemporaryDirectory() as folder:
            results, differences = compare(Path(folder), programs, routes, reference)
            if options.is_async:
                differences += compare_erased(Path(folder), programs, results, reference)
        gc.collect()
        count += len(programs)
        lines += sum(text.count("\n") for text in programs.values())
        failures += sum("\nexit 1: " in result for result in results.values())
        for difference in differences:
            print(difference, flush=True)
            if options.keep and difference.seed not in differing:
                text = programs[difference.seed]
                text = _reduced(text, difference, reference) if options.reduce else text
                write_batch(options.keep / str(difference.seed), {difference.seed: text})
            differing.add(difference.seed)
        if sys.stderr.isatty():
            print(f"{count} of {len(seeds)}", end="\r", file=sys.stderr)
    print(f"{count} programs, {lines} lines, {failures} ending in a failure: {len(differing)} differ")
    return 1 if differing else 0


def _reduced(text: str, original: Difference, reference: str) -> str:
    if original.route in (reference, ERASED):
        return text
    with tempfile.TemporaryDirectory() as folder:

        def is_still_wrong(shorter: str) -> bool:
            _, differences = compare(Path(folder), {original.seed: shorter}, [original.route], reference)
            gc.collect()
            return any(difference.route == original.route for difference in differences)

        return reduce(text, is_still_wrong)


if __name__ == "__main__":
    sys.exit(main())
