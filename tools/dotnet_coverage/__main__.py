"""Counts the public members of .NET and ASP.NET Core of which a use compiles, and gives the reasons for the rest."""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from dotnet_coverage.census import CORE, WEB, jit_compile, refusals, uses_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dotnet-coverage", description=__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help="try only so many members of each, picked at random")
    parser.add_argument("--jit", type=int, default=2000, metavar="N", help="how many uses to JIT-compile too")
    parser.add_argument("--list", action="store_true", help="print each member that cannot be used")
    options = parser.parse_args()
    for framework in (CORE, WEB):
        with tempfile.TemporaryDirectory() as name:
            folder, rng = Path(name), Random(0)
            uses = uses_of(framework, folder)
            tried = dict(rng.sample(list(uses.items()), min(options.sample, len(uses)))) if options.sample else uses
            refused = refusals(framework, tried, folder)
            usable = [use for member, use in tried.items() if member not in refused]
            print(f"{framework} has {len(uses):,} public members.")
            print(f"Of {len(tried):,} tried, {len(usable):,} can be used: {len(usable) / len(tried):.2%}.")
            for reason, count in Counter(refused.values()).most_common():
                print(f"{count:7,}  {reason}")
                for member in refused if options.list else ():
                    if refused[member] == reason:
                        print(f"           {member}")
            proven = rng.sample(usable, min(options.jit, len(usable)))
            jit_compile(framework, proven, folder)
            print(f"The JIT compiled all of {len(proven):,} uses, picked at random.\n", flush=True)


if __name__ == "__main__":
    main()
