"""Watches a process's output while it runs."""

import contextlib
import os
import select
import subprocess
import sys
import time

import pytest


@contextlib.contextmanager
def under_terminal(command, **options):
    """Gives the process and the descriptor of its terminal's other end."""
    tty = pytest.importorskip("tty", reason="Windows has no pseudo-terminals")
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, **options) as process:
        os.close(theirs)
        try:
            yield process, ours
        finally:
            process.kill()
            os.close(ours)


def _is_readable(descriptor, seconds):
    if sys.platform != "win32":
        return select.select([descriptor], [], [], seconds)[0]
    import _winapi
    import msvcrt

    for _ in range(seconds * 20):  # There, `select` is for sockets only.
        try:
            if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[0]:
                return True
        except BrokenPipeError:
            return True
        time.sleep(0.05)
    return False


def read_until(descriptor, wanted=None):
    """Reads until `wanted` has come, or else to the end."""
    seen = b""
    while wanted is None or wanted not in seen:
        assert _is_readable(descriptor, 180), f"nothing more came after {seen[-500:]!r}"
        try:
            more = os.read(descriptor, 65536)
        except OSError:  # How Linux says that a terminal's other end has closed.
            more = b""
        if not more:
            assert wanted is None, f"it ended after {seen[-500:]!r}"
            break
        seen += more
    return seen
