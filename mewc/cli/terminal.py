"""Shows a session's diagnostics to the user."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TextIO, TypeVar

from mewc.cli.arguments import Arguments
from mewc.driver.session import Rejected, Session
from mewc.driver.stack import run_stages

T = TypeVar("T")

_MOST_SHOWN = 100
_VIRTUAL_TERMINAL = 0x4
_kept: list[Session] = []  # Until the process ends, which is quicker than freeing their trees.


def wants_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # A console has to be asked to understand the codes, and an old one refuses.
        import ctypes
        import msvcrt

        kernel, console, mode = ctypes.windll.kernel32, msvcrt.get_osfhandle(stream.fileno()), ctypes.c_uint32()
        is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL))
    return True


def in_session(arguments: Arguments, job: Callable[[Session], T]) -> T:
    """Runs the stages that `job` asks for, and shows what they found. Exits if they reject the program."""
    session = Session(arguments.starting_file(), arguments)
    _kept.append(session)
    try:
        result = run_stages(lambda: job(session))
    except Rejected:
        _report(session, arguments)
        sys.exit(1)
    _report(session, arguments)
    return result


def _report(session: Session, arguments: Arguments) -> None:
    if arguments.json:
        _print_json(session)
    elif arguments.msbuild:
        _print_for_msbuild(session)
    else:
        _print_findings(session)
    if arguments.timings:
        sys.stderr.write(session.timings.table())


def _print_json(session: Session) -> None:
    import json

    from mewc.diagnostics.rendering import as_data

    print(json.dumps([as_data(item, session.sources) for item in session.findings()], indent=2))


def _print_for_msbuild(session: Session) -> None:
    from mewc.diagnostics.rendering import as_data

    for item in session.findings():
        facts = as_data(item, session.sources)
        place = "{path}({line},{column},{end_line},{end_column})".format_map(facts) if facts["path"] else "mew"
        text = " ".join(f"{item.title}. {item.hint}".split())
        print(f"{place}: {facts['severity']} {facts['code']}: {text}", file=sys.stderr)


def _print_findings(session: Session) -> None:
    findings = session.findings()
    if not findings:
        return
    from mewc.diagnostics.rendering import render
    from mewc.syntax.codes import TOO_MANY_ERRORS

    errors = [item for item in findings if item.is_error]
    shown = findings if len(findings) <= _MOST_SHOWN else (errors or findings)[:_MOST_SHOWN]
    shown += [item for item in errors[_MOST_SHOWN:] if item.code == TOO_MANY_ERRORS]  # Or the count would mislead.
    for item in shown:
        print(render(item, session.sources, os.getcwd(), wants_colour(sys.stderr)), file=sys.stderr)
    counts = [(len(errors), "error"), (len(findings) - len(errors), "warning")]
    summary = " and ".join(f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count)
    if len(shown) < len(findings):
        summary += f", of which {len(shown)} are shown (`mew check --json` lists all)"
    print(f"{summary}. For more, run `mew explain {(errors or findings)[0].code}`.", file=sys.stderr)
