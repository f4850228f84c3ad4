"""Prints Markdown tables. Times are wall-clock medians of whole processes; trust the ratios within one run."""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import (
    build_files,
    compiling,
    concurrency,
    editor,
    jobs,
    json_parsing,
    native_builds,
    running,
    streaming,
    targets,
)
from csharp import find_csc
from mewc.toolchain.dotnet import find_dotnet


def main() -> None:
    sections: dict[str, Callable[[Path], None]] = {
        "compile": compiling.against_csc,
        "commands": compiling.other_commands,
        "scale": compiling.scaling,
        "start": compiling.starting,
        "run": lambda work: running.against_twins(work, options.only, options.rounds),
        "targets": lambda work: targets.measure(work, options.only, options.rounds),
        "native": lambda work: native_builds.measure(work, options.rounds, options.rival),
        "words": lambda work: running.word_frequency(work, options.rounds),
        "json": lambda work: json_parsing.measure(work, options.rounds),
        "lines": lambda work: streaming.measure(work, options.rounds),
        "everyday": lambda work: jobs.everyday(work, options.rounds),
        "build": lambda work: build_files.measure(work, options.rounds),
        "dotnet": lambda work: jobs.dotnet_calls(work, options.rounds),
        "futures": lambda work: jobs.futures(work, options.rounds),
        "parallel": lambda work: concurrency.parallel(work, options.rounds),
        "echo": lambda work: concurrency.echo(work, options.rounds),
        "editor": editor.measure,
    }
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(sections)} (default: all)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the programs whose `group/name` contains this")
    parser.add_argument("--rounds", type=int, default=7, help="how often a program runs (default: 7)")
    parser.add_argument("--rival", default="", metavar="MEW", help="another `mew`, with which `native` compares builds")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"there is no section {unknown.pop()}")

    os.environ["DOTNET_ROOT"] = os.path.dirname(find_csc()[0])  # Both languages run on one runtime.
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    print(f"{machine}, Python {platform.python_version()}, .NET {find_dotnet().version}")
    with tempfile.TemporaryDirectory(prefix="mew-bench-") as work:
        for name in options.sections or sections:
            sections[name](Path(work))


if __name__ == "__main__":
    main()
