"""The intrinsics for files and directories."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import threading
import weakref
from collections.abc import Callable
from typing import BinaryIO, TypeVar

T = TypeVar("T")

IS_WINDOWS = os.name == "nt"
_MAX_FILE_BYTES = (1 << 31) - 1
_OTHER = 1
# In the order of `Cause` in std/causes.mew, after `none` and `other`.
_CAUSES = """
    ENOENT EACCES,EPERM EEXIST ENOTDIR EISDIR ENOTEMPTY EFBIG ENOSPC,EDQUOT EROFS ENAMETOOLONG ELOOP EMFILE,ENFILE EIO
    E2BIG ENOEXEC EBUSY,ETXTBSY EXDEV EILSEQ ECONNREFUSED ECONNRESET,ECONNABORTED ENETUNREACH,EHOSTUNREACH ETIMEDOUT
    EADDRINUSE EADDRNOTAVAIL
"""
UNKNOWN_HOST = -1  # As an `errno`.
_POSITIONS = {getattr(errno, name): at for at, names in enumerate(_CAUSES.split(), 2) for name in names.split(",")}
_POSITIONS[UNKNOWN_HOST] = max(_POSITIONS.values()) + 1
# Where Python's `errno` for a Windows error says too little.
_WINDOWS_ERRORS = {32: errno.EBUSY, 33: errno.EBUSY, 123: errno.EILSEQ, 216: errno.ENOEXEC, 1921: errno.ELOOP}


def to_system(text: str) -> str:
    """Names are UTF-8 in any locale."""
    return os.fsdecode(text.encode())


def from_system(text: str) -> str:
    return os.fsencode(text).decode(errors="replace")


_has_met_feed: weakref.WeakSet[BinaryIO] = weakref.WeakSet()


def line_from(stream: BinaryIO, start: bytes = b"") -> str | None:
    line = start if start.endswith(b"\n") else start + stream.readline()
    if line.endswith(b"\n"):
        _has_met_feed.add(stream)
        return line[:-1].removesuffix(b"\r").decode(errors="replace")
    return line.decode(errors="replace") + ("" if stream in _has_met_feed else "\n") if line else None


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.error: OSError | None = None

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.error = self.error or error


open_writers: set[Writer] = set()  # Of all runs, for a signal's handler.


class _OfThread(threading.local):
    error: OSError | None = None
    ambient: object = None


class Files:
    """Each public method, but for `flush`, `attempt` and `close_writers`, is the intrinsic of that name."""

    def __init__(self) -> None:
        self._own = _OfThread()
        self._writers: set[Writer] = set()

    def flush(self) -> None:
        raise NotImplementedError

    def close_writers(self) -> bool:
        return all([self.writer_close(writer) for writer in list(self._writers)])

    def last_error(self) -> int:
        return 0 if self._own.error is None else _POSITIONS.get(self._own.error.errno, _OTHER)

    def last_error_text(self) -> str:
        return "" if self._own.error is None else self._own.error.strerror or str(self._own.error)

    def attempt(self, action: Callable[[], T], otherwise: T, path: str = "") -> T:
        self._own.error = None
        try:
            return action()
        except OSError as error:
            self._own.error = _as_elsewhere(error, path) if IS_WINDOWS else error
            return otherwise

    def _succeeds(self, action: Callable[[], object], path: str = "") -> bool:
        self.attempt(action, None, path)
        return self._own.error is None

    def paths_have_drives(self) -> bool:
        return IS_WINDOWS

    def path_kind(self, path: str) -> int:
        name = to_system(path)
        if not os.path.isdir(name):
            return int(os.path.exists(name))
        with contextlib.suppress(OSError, ValueError):
            os.readlink(name)  # Unlike `islink`, this knows a junction.
            return 3
        return 2

    def path_size(self, path: str) -> int:
        return self.attempt(lambda: os.stat(to_system(path)).st_size, 0, path)

    def path_modified(self, path: str) -> int:
        return self.attempt(lambda: os.stat(to_system(path)).st_mtime_ns // 1_000_000, 0, path)

    def file_open(self, path: str) -> BinaryIO | None:
        self.flush()
        return self.attempt(lambda: open(to_system(path), "rb"), None, path)

    def reader_line(self, reader: BinaryIO) -> str | None:
        return self.attempt(lambda: line_from(reader), None)

    def reader_read(self, reader: BinaryIO, target: list[int]) -> int:
        data = self.attempt(lambda: reader.read1(len(target)), b"")  # type: ignore[attr-defined]
        target[: len(data)] = data
        return -1 if self._own.error else len(data)

    def reader_rest(self, reader: BinaryIO) -> list[int] | None:
        def read() -> list[int]:
            if os.fstat(reader.fileno()).st_size > _MAX_FILE_BYTES:
                raise OSError(errno.EFBIG, "")
            return list(reader.read())

        return self.attempt(read, None)

    def reader_close(self, reader: BinaryIO) -> None:
        reader.close()

    def file_create(self, path: str, append: bool) -> Writer | None:
        self.flush()
        writer = self.attempt(lambda: Writer(open(to_system(path), "ab" if append else "wb")), None, path)
        if writer is not None:
            self._writers.add(writer)
            open_writers.add(writer)
        return writer

    def writer_text(self, writer: Writer, text: str | None) -> None:
        writer.attempt(lambda: writer.file.write((text or "").encode()))

    def writer_bytes(self, writer: Writer, data: list[int]) -> None:
        writer.attempt(lambda: writer.file.write(bytes(data)))

    def writer_close(self, writer: Writer) -> bool:
        writer.attempt(writer.file.close)
        self._writers.discard(writer)
        open_writers.discard(writer)
        self._own.error = writer.error
        return writer.error is None

    def paths_are_same(self, a: str, b: str) -> bool:
        with contextlib.suppress(OSError):
            return os.path.samefile(to_system(a), to_system(b))
        return False

    def file_copy(self, source: str, target: str) -> bool:
        def copy() -> None:
            shutil.copyfile(to_system(source), to_system(target))
            if os.path.isfile(to_system(target)):
                with contextlib.suppress(OSError):  # Not every file system can.
                    shutil.copymode(to_system(source), to_system(target))

        self.flush()
        return self._succeeds(copy, target if self.path_kind(source) else source)

    def path_rename(self, source: str, target: str) -> bool:
        suspect = target if self.path_kind(source) else source
        return self._succeeds(lambda: os.replace(to_system(source), to_system(target)), suspect)

    def path_remove(self, path: str) -> bool:
        def remove() -> None:
            kind = self.path_kind(path)
            if IS_WINDOWS and kind == 1:
                os.chmod(path, 0o666)
            (os.rmdir if kind == 2 else os.unlink)(to_system(path))

        return self._succeeds(remove, path)

    def directory_create(self, path: str) -> bool:
        return self._succeeds(lambda: os.mkdir(to_system(path)))

    def directory_names(self, path: str) -> list[str] | None:
        return self.attempt(lambda: [from_system(name) for name in os.listdir(to_system(path))], None, path)


def _as_elsewhere(error: OSError, path: str) -> OSError:
    """Windows gives one error for several causes, which a look at the path tells apart."""
    code = _WINDOWS_ERRORS.get(getattr(error, "winerror", 0), error.errno)
    if code == errno.EINVAL and path:
        code = errno.EILSEQ
    elif code == errno.EACCES and os.path.isdir(path):
        code = errno.EISDIR
    elif code == errno.ENOENT and path:
        while not os.path.exists(path) and os.path.dirname(path) != path:
            path = os.path.dirname(path)
        code = errno.ENOTDIR if os.path.isfile(path) else code
    return OSError(code, error.strerror)
