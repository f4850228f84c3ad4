"""Starts a command, and turns every way that it can end into a message and an exit code.

An unchanged `mew run` imports only what this module does, so everything else is imported where it is used.
"""

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`, for 3 ms.
import gc
import io
import os
import sys

from mewc.cache import cache_folder
from mewc.cli.arguments import Arguments, read_arguments
from mewc.driver.launching import Launch
from mewc.driver.records import Record
from mewc.errors import MewError
from mewc.toolchain.processes import become

FAILURE = 1
INTERNAL_ERROR = 70


def main() -> None:
    gc.disable()
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # Compiled stages would not stop for a KeyboardInterrupt.
    if sys.platform != "win32":
        _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)  # While it is ignored, a child's exit code is thrown away.
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It is closed, so the next file to be opened would get its number.
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))
            os.set_inheritable(getattr(sys, name).fileno(), True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    try:
        try:
            status = _dispatch(read_arguments(sys.argv[1:]))
        except SystemExit as request:
            status = int(request.code or 0)
        _flush()
    except Exception as error:
        status = 0 if _is_reader_gone(error) else report_failure(error)
    os._exit(status)  # Freeing the compiler's trees one object at a time would only cost time.


def _is_reader_gone(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.winerror is None and not error.filename:
        import errno

        return error.errno in (errno.EPIPE, errno.EINVAL)  # The second is how its C library says so.
    return isinstance(error, BrokenPipeError)


def report_failure(error: Exception) -> int:
    if os.environ.get("MEW_TRACEBACK", "0") not in ("", "0"):
        import traceback

        traceback.print_exception(error, limit=-60)
    status = FAILURE
    if isinstance(error, MewError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        if str(error.filename).startswith(cache_folder()):
            message += "; this is the cache, which you can delete, or put elsewhere with MEW_CACHE"
    elif isinstance(error, MemoryError):
        message = "out of memory"
    else:
        status = INTERNAL_ERROR
        what = " ".join(f"{type(error).__name__}: {error}".split())
        message = f"internal error ({what}); please report it, with the program and the output under MEW_TRACEBACK=1"
    print(f"mew: {message}", file=sys.stderr, flush=True)
    return status


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()


def _dispatch(arguments: Arguments) -> int:
    if arguments.watch:
        module = "watch"
    elif arguments.command not in ("run", "compile"):
        module = arguments.command
    elif arguments.target == "mir":
        module = "interpret"
    else:
        return _run_or_compile(arguments)
    status: int = __import__(f"mewc.cli.commands.{module}", fromlist=["execute"]).execute(arguments)
    return status


def _run_or_compile(arguments: Arguments) -> int:
    arguments.for_running = arguments.command == "run"
    record = Record(arguments.starting_file(), arguments)
    if not record.is_current():
        from mewc.cli.terminal import in_session
        from mewc.driver.building import build

        in_session(arguments, lambda session: build(session, record))
    elif arguments.timings:
        print("mew: nothing changed, so no stage ran; add --force to time them", file=sys.stderr)
    if arguments.command == "compile":
        print(record.product)
        return 0
    _flush()
    return become(Launch(record).command + arguments.program_arguments)
