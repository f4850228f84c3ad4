"""Starts and stops programs, which is where systems differ most."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`, for 3 ms.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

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
        _new_job(process.pid, _KILL_ON_CLOSE | _CHILDREN_LEAVE)
        return (process.wait() + 2**31) % 2**32 - 2**31

    def _new_job(pid: int, flags: int) -> int:
        import _winapi
        import ctypes

        kernel = ctypes.windll.kernel32
        job: int = kernel.CreateJobObjectW(None, None)
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, flags)  # After two time limits.
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        kernel.AssignProcessToJobObject(job, process)
        _winapi.CloseHandle(process)
        return job

    class Family:
        """A process and all that it starts."""

        def __init__(self, process: Popen[bytes]) -> None:
            self._process = process
            self._job = _new_job(process.pid, _KILL_ON_CLOSE)

        def stop(self) -> None:
            import _winapi

            _winapi.CloseHandle(self._job)
            self._process.wait()

else:
    _GRACE_SECONDS = 2

    def become(command: list[str]) -> int:
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these, and the program would inherit that.
            _signal.signal(number, _signal.SIG_DFL)
        os.execv(command[0], command)

    class Family:
        """A process and all that it starts. A process group of their own would cut them off from the terminal."""

        def __init__(self, process: Popen[bytes]) -> None:
            self._process = process

        def stop(self) -> None:
            from contextlib import suppress
            from subprocess import TimeoutExpired

            for number in (_signal.SIGTERM, _signal.SIGKILL):
                if self._process.poll() is None:
                    for member in _members(self._process.pid):
                        with suppress(ProcessLookupError, PermissionError):
                            os.kill(member, number)
                    with suppress(TimeoutExpired):
                        self._process.wait(_GRACE_SECONDS)

    def _members(pid: int) -> list[int]:
        """Only Linux lists a process's children."""
        from contextlib import suppress
        from pathlib import Path

        found = [pid]
        with suppress(FileNotFoundError, ProcessLookupError):
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                found += [member for child in children.read_text().split() for member in _members(int(child))]
        return found
