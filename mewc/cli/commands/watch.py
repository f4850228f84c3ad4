"""`--watch`, which gives the rest of its command line to a new `mew` whenever a file changes."""

import gc
import signal
import sys
import time
from typing import NoReturn

from mewc.cli.arguments import Arguments
from mewc.cli.main import report_failure
from mewc.driver.loading import Project
from mewc.driver.reading import Files
from mewc.driver.records import Inputs
from mewc.driver.stack import run_stages
from mewc.toolchain.processes import Family

_POLL_SECONDS = 0.1


def execute(arguments: Arguments) -> NoReturn:
    start = arguments.starting_file()
    words = [word for word in arguments.words if word != "--watch"] + ["--", *arguments.program_arguments]
    files = Files()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    while True:
        inputs = _inputs(start, files)  # Before the build, so that no change can slip in between.
        family = Family([sys.executable, "-P", "-m", "mewc", *words])
        try:
            while inputs.are_unchanged():
                time.sleep(_POLL_SECONDS)
                if family.head.returncode is None and family.head.poll() is not None:
                    _say(f"exited with {family.head.returncode}; waiting for a change (Ctrl-C stops)")
        finally:
            family.stop()
        time.sleep(_POLL_SECONDS)  # An editor may save in several steps.
        _say("a file changed; running again")
        gc.collect()


def _inputs(start: str, files: Files) -> Inputs:
    reported = ""
    while True:
        try:
            return run_stages(lambda: Project(start, files, may_fetch=True)).inputs
        except OSError as error:
            if str(error) != reported:
                report_failure(error)
            reported = str(error)
            time.sleep(_POLL_SECONDS)


def _say(message: str) -> None:
    print(f"mew: {message}", file=sys.stderr, flush=True)
