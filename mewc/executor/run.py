"""Runs a program's entry, or one of its tests, and reports a failure as the other targets do."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import traceback
from typing import BinaryIO

from mewc.diagnostics.source import span_file_id
from mewc.executor.failures import ClosedPipe, Exit, Failure
from mewc.executor.files import IS_WINDOWS
from mewc.executor.machine import Machine
from mewc.executor.system import System
from mewc.mir.program import Program
from mewc.mir.ssa_form import SsaFunction, write_out
from mewc.symbols.model import FunctionSymbol, LibraryKind

_MAX_FRAMES = 500_000  # Python's own. A call through an interface takes two.
_ENDED_BY_CLOSED_PIPE = 141


def run(
    program: Program,
    function: FunctionSymbol,
    arguments: list[str],
    *,
    ssa: bool = False,
    library_folder: str = "",
    stdin: BinaryIO | None = None,
    stdout: BinaryIO | None = None,
    stderr: BinaryIO | None = None,
) -> int:
    """Gives the exit code. With `ssa`, each function runs in that form."""
    if stdin is None:
        stdin = sys.stdin.buffer if sys.stdin else io.BytesIO()
    system = System(arguments, stdin, stdout or sys.stdout.buffer, stderr or sys.stderr.buffer)
    machine = Machine(program, system, write_out if ssa else SsaFunction, library_folder)
    outer_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_MAX_FRAMES)
    try:
        return _run_to_end(machine, function)
    except ClosedPipe:
        return _ENDED_BY_CLOSED_PIPE
    finally:
        sys.setrecursionlimit(outer_limit)
        system.close_writers()
        if machine.sockets is not None:
            machine.sockets.close_all()
        if stdout is None and system.has_lost_output:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it ends.


def _run_to_end(machine: Machine, function: FunctionSymbol) -> int:
    try:
        try:
            code = machine.system.threads.run(machine.callable(function, ()))
        except Exit as exit:
            code = exit.code
        if not machine.system.close_writers():
            raise Failure("A file that was left open could not be written")
        machine.system.flush()
    except Failure as failure:
        return _report(machine, function, failure.reason, failure)
    except RecursionError as overflow:
        return _report(machine, function, "Stack overflow", overflow)
    except MemoryError as exhaustion:
        return _report(machine, function, "Out of memory", exhaustion)
    return 0 if type(code) is not int else code if IS_WINDOWS else code & 0xFF


def _report(machine: Machine, entry: FunctionSymbol, reason: str, error: Exception) -> int:
    frames: list[tuple[str, int]] = []  # Innermost first.
    for frame, line in traceback.walk_tb(error.__traceback__):
        source = machine.sources.get(frame.f_code.co_filename)
        if source is not None and source.spans[line - 1]:
            frames.append((source.function_name, source.spans[line - 1]))
    frames.reverse()
    if os.environ.get("MEW_BACKTRACE") == "1":
        places = [f"{machine.program.world.sources.place_of(span)} in {name}" for name, span in frames]
    else:
        libraries = [entry.library, *entry.library.references]
        users = {id for library in libraries if library.kind is not LibraryKind.STD for id in library.file_ids}
        innermost = next((span for _, span in frames if span_file_id(span) in users), 0)
        places = [machine.program.world.sources.place_of(innermost)] if innermost else []
    with contextlib.suppress(Failure):  # The first failure is the one to report.
        machine.system.flush()
    machine.system.write_error(f"Unhandled error: {reason}\n" + "".join(f"  at {place}\n" for place in places))
    return 1
