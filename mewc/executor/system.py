"""The intrinsics that reach outside the program: standard streams, processes and clocks, on top of those for files."""

from __future__ import annotations

import codecs
import errno
import os
import threading
import time
from typing import BinaryIO, NoReturn

from mewc.executor.failures import ClosedPipe, Exit, Failure
from mewc.executor.files import IS_WINDOWS, Files, from_system, line_from, to_system
from mewc.executor.threads import Threads


class System(Files):
    """Each public method is the intrinsic of that name."""

    def __init__(self, arguments: list[str], stdin: BinaryIO, stdout: BinaryIO, stderr: BinaryIO) -> None:
        super().__init__()
        self._arguments = arguments
        self._stdin = stdin
        self._stdout = stdout
        self._stderr = stderr
        self._is_unbuffered = stdout.isatty() or IS_WINDOWS
        self._has_read = False
        self.threads = Threads()
        self._writing = threading.RLock()  # Both streams may be one pipe.
        self.has_lost_output = False

    def ambient(self) -> object:
        return self._own.ambient

    def set_ambient(self, value: object) -> None:
        self._own.ambient = value

    def flush(self) -> None:
        self._put(b"", True)

    def write(self, text: str | None) -> None:
        self.threads.stop_if_late()
        if text:
            self._put(text.encode(), self._is_unbuffered)

    def write_finished(self, buffer: list[str]) -> None:
        self.write("".join(buffer))

    def _put(self, data: bytes, flushes: bool) -> None:
        if self.has_lost_output:
            return
        try:
            with self._writing:
                self._stdout.write(data)
                if flushes:
                    self._stdout.flush()
        except OSError as error:
            self.has_lost_output = True
            if error.errno == errno.EPIPE or (IS_WINDOWS and error.errno == errno.EINVAL):
                raise ClosedPipe from None
            raise Failure(f"Standard output could not be written: {error.strerror}") from None

    def write_error(self, text: str | None) -> None:
        self.threads.stop_if_late()
        with self._writing:
            self.flush()
            self._stderr.write((text or "").encode())
            self._stderr.flush()

    def _start_of_input(self) -> bytes:
        """The first line, if nothing has been read yet."""
        self.flush()
        had_read, self._has_read = self._has_read, True
        return b"" if had_read else self._stdin.readline().removeprefix(codecs.BOM_UTF8)

    def input_line(self) -> str | None:
        return self.attempt(lambda: line_from(self._stdin, self._start_of_input()), None)

    def input_rest(self) -> list[int] | None:
        return self.attempt(lambda: list(self._start_of_input() + self._stdin.read()), None)

    def terminate(self, code: int) -> NoReturn:
        raise Exit(code)

    def program_arguments(self) -> list[str]:
        return [from_system(argument) for argument in self._arguments]

    def environment_variable(self, name: str) -> str | None:
        value = os.environ.get(to_system(name))
        return None if value is None else from_system(value)

    def process_run(self, program: str, arguments: list[str], captured: list[str] | None) -> int:
        import subprocess

        self.flush()
        command = [to_system(word) for word in [program, *arguments]]
        output = subprocess.PIPE if captured is not None else _descriptor(self._stdout)

        def run() -> subprocess.CompletedProcess[bytes]:
            found = _find_on_windows(program) if IS_WINDOWS else None
            return subprocess.run(command, executable=found, stdout=output, stderr=_descriptor(self._stderr))

        child = self.attempt(run, None)
        if child is None:
            return -1
        if captured is not None:
            captured[0] = child.stdout.decode(errors="replace")
        elif child.stdout:
            self._stdout.write(child.stdout)
        if child.stderr:
            self._stderr.write(child.stderr)
        return child.returncode if child.returncode >= 0 else 128 - child.returncode

    def clock_wall_ms(self) -> int:
        return time.time_ns() // 1_000_000

    def clock_steady_ns(self) -> int:
        return time.perf_counter_ns()

    def clock_sleep(self, ms: int) -> None:
        self.flush()
        time.sleep(ms / 1000)


def _find_on_windows(program: str) -> str:
    """Windows would look in the current directory and beside Python before it looked on `PATH`."""
    folders = [""] if os.path.dirname(program) else [folder for folder in os.get_exec_path() if folder]
    for path in [os.path.join(folder, program + ending) for folder in folders for ending in (".exe", "")]:
        if os.path.isfile(path):
            return path
    raise OSError(errno.ENOENT, program)


def _descriptor(stream: BinaryIO) -> int:
    """A child cannot write to a stream in memory, so it gets a pipe, whose content is passed on."""
    import subprocess

    try:
        return stream.fileno()
    except OSError:
        return subprocess.PIPE
