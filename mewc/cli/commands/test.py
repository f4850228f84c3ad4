"""`mew test`."""

import gc
import os
import re
import sys
import textwrap

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session, wants_colour
from mewc.diagnostics.rendering import paint, shown_path
from mewc.diagnostics.source import span_start
from mewc.driver.building import build
from mewc.driver.compilation import Compilation
from mewc.driver.launching import Launch
from mewc.driver.records import Record
from mewc.driver.session import Session
from mewc.driver.testing import run_test
from mewc.errors import MewError
from mewc.symbols.model import FunctionSymbol


def execute(arguments: Arguments) -> int:
    arguments.for_tests = arguments.for_running = True
    compilation, tests, command = in_session(arguments, _prepare)
    gc.freeze()
    gc.enable()

    chosen = [(number, test) for number, test in enumerate(tests) if arguments.filter in test.full_name()]
    if arguments.filter and not chosen:
        raise MewError(f"no test's name contains `{arguments.filter}`")
    colour = wants_colour(sys.stdout)
    failed = 0
    for number, test in chosen:
        failure, written = run_test(compilation, command, number)
        if failure is None:
            print(f"{paint('ok  ', '32', colour)} {test.full_name()}", flush=True)
            continue
        failed += 1
        file = compilation.sources.file_of(test.span)
        place = f"{shown_path(file.path, os.getcwd())}:{file.position(span_start(test.span))[0]}"
        print(f"{paint('FAIL', '1;31', colour)} {test.full_name()} ({place})")
        print(textwrap.indent(_account(failure, written), "     "), flush=True)
    if not tests:
        print("No function is marked [test].")
    print(f"\n{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _prepare(session: Session) -> tuple[Compilation, list[FunctionSymbol], list[str]]:
    if session.options.target == "mir":
        return session.checked(), session.tests, []
    record = Record(session.start, session.options)
    build(session, record)
    assert session.compilation
    return session.compilation, session.tests, Launch(record).command if session.tests else []


def _account(status: int, written: str) -> str:
    if "Unhandled error: " not in written:
        ending = f"{'signal' if status < 0 else 'exit code'} {abs(status)}"
        written = f"{written.rstrip()}\nIt ended with {ending}{'' if status else ' before the test returned'}."
    return re.sub(r"(?<=.)(?=Unhandled error: )", "\n", written).strip("\n")
