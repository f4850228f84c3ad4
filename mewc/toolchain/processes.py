"""Finds, starts and stops programs, which is where systems differ most."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`, for 3 ms.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_ANSWER_SECONDS = 20


def on_path(*names: str) -> Iterator[str]:
    """All programs of these names, in the order of PATH. None is taken from the current folder."""
    paths = [os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder) for name in names]
    return filter(os.path.isfile, paths)


def answer_of(*command: str) -> str:
    """What it prints, or nothing if it cannot be started or hangs."""
    import subprocess

    try:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(ended.stdout)


if sys.platform == "win32":
    _KILL_ON_CLOSE = 0x2000
    _CHILDREN_LEAVE = 0x1000
    _EXTENDED_LIMITS = 9

    def become(command: list[str]) -> int:
        """Windows cannot replace a process. This one waits, leaves Ctrl-C to the program, and dies with it."""
        import subprocess

        for number in (_signal.SIGINT, _signal.SIGBREAK):
            _signal.signal(number, _signal.SIG_IGN)
        process = subprocess.Popen(command, close_fds=False)
        _enlist(process.pid, _new_job(_KILL_ON_CLOSE | _CHILDREN_LEAVE))
        return (process.wait() + 2**31) % 2**32 - 2**31  # Signed, as `os._exit` takes it.

    def _new_job(flags: int) -> int:
        import ctypes

        kernel = ctypes.windll.kernel32
        job: int = kernel.CreateJobObjectW(None, None)
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, flags)  # After two time limits.
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        return job

    def _enlist(pid: int, job: int) -> None:
        import _winapi
        import ctypes

        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        ctypes.windll.kernel32.AssignProcessToJobObject(job, process)
        _winapi.CloseHandle(process)

    class Family:
        """A process and all that it starts."""

        def __init__(self, command: list[str]) -> None:
            import subprocess

            self._job = _new_job(_KILL_ON_CLOSE)  # First, so that the process has no time to start another outside it.
            self.head = subprocess.Popen(command, close_fds=False)
            _enlist(self.head.pid, self._job)

        def stop(self) -> None:
            import _winapi

            _winapi.CloseHandle(self._job)
            self.head.wait()

else:
    _GRACE_SECONDS = 2

    def become(command: list[str]) -> int:
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these, and the program would inherit that.
            _signal.signal(number, _signal.SIG_DFL)
        os.execv(command[0], command)

    class Family:
        """A process and all that it starts. A process group of their own would cut them off from the terminal."""

        def __init__(self, command: list[str]) -> None:
            import subprocess

            self.head = subprocess.Popen(command, close_fds=False)

        def stop(self) -> None:
            from contextlib import suppress
            from subprocess import TimeoutExpired

            for number in (_signal.SIGTERM, _signal.SIGKILL):
                if self.head.poll() is None:
                    for member in _members(self.head.pid):
                        with suppress(ProcessLookupError, PermissionError):
                            os.kill(member, number)
                    with suppress(TimeoutExpired):
                        self.head.wait(_GRACE_SECONDS)

    def _members(pid: int) -> list[int]:
        """Only Linux lists a process's children."""
        from contextlib import suppress
        from pathlib import Path

        found = [pid]
        with suppress(FileNotFoundError, ProcessLookupError):
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                found += [member for child in children.read_text().split() for member in _members(int(child))]
        return found
