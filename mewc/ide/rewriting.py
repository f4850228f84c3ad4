"""Gives a source file new text, and keeps its owner, mode and links. A kill or a full disk loses nothing."""

from __future__ import annotations

import errno
import os
import stat
from contextlib import suppress
from io import FileIO

from mewc.cache import write_atomically


def rewrite(path: str, old: bytes, new: bytes) -> None:
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), path)
    status = os.stat(path)
    mode = stat.S_IMODE(status.st_mode)
    if status.st_nlink > 1:
        _overwrite(path, old, new, mode)
        return
    write_atomically(path, new, mode)
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, mode)  # The umask may have narrowed it.


def _overwrite(path: str, old: bytes, new: bytes, mode: int) -> None:
    """Replacing the file would part it from its other names. The backup stays only if the file may be torn."""
    backup = f"{path}.{os.urandom(4).hex()}.backup"
    with FileIO(path, "r+") as file:
        write_atomically(backup, old, mode)
        try:
            # Blank lines take the room first, so between any two steps the file is the same program.
            _write_at(file, len(old), b"\n" * (len(new) - len(old)))
            _write_at(file, 0, new.ljust(len(old), b"\n"))
            file.truncate(len(new))
        except OSError as error:
            file.truncate(len(old))
            _write_at(file, 0, old)
            os.remove(backup)
            raise OSError(error.errno, error.strerror, path) from None
    os.remove(backup)


def _write_at(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    while data:
        data = data[file.write(data) :]
