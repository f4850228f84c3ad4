"""`mew run --target mir`."""

import contextlib
import gc
import os
import signal
import sys
import threading

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session
from mewc.driver.interpreting import interpret
from mewc.driver.session import Session
from mewc.executor.files import open_writers

_GRACE_SECONDS = 1


def execute(arguments: Arguments) -> int:
    compilation = in_session(arguments, Session.checked)
    sys.stderr.flush()
    if sys.platform != "win32":  # There no handler runs while this thread waits, so nothing is buffered.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _flush_and_die)
    gc.freeze()
    gc.enable()  # The program's own garbage may have cycles.
    return interpret(compilation, arguments.program_arguments)


def _flush_and_die(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_DFL)
    saving = threading.Thread(target=_flush, daemon=True)  # A reader that has stalled is not waited for.
    saving.start()
    saving.join(_GRACE_SECONDS)
    os.kill(os.getpid(), number)


def _flush() -> None:
    for file in [*[writer.file for writer in open_writers.copy()], sys.stdout.buffer]:
        with contextlib.suppress(OSError, ValueError):
            file.flush()
