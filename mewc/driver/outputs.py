"""Writes what a build made into its output folder."""

from __future__ import annotations

import errno
import os
import sys
from contextlib import suppress

from mewc.cache import holds, write_atomically
from mewc.driver.records import Inputs, Record
from mewc.errors import MewError
from mewc.toolchain.locations import digest
from mewc.toolchain.locks import FolderLock
from mewc.toolchain.store import prune

_KEPT_SPARE_FOLDERS = 64


class Part:
    """The files of one program or library by name. `key` is a digest of what they were made from."""

    def __init__(self, key: str, files: dict[str, bytes], is_new: bool = True) -> None:
        self.key = key
        self.files = files
        self.is_new = is_new


def write_output(parts: dict[str, Part], product: str, record: Record) -> None:
    record.files, record.parts = {}, {}
    for name, part in parts.items():
        if used := {file: data for file, data in part.files.items() if not _is_for_another_system(file)}:
            record.files |= used
            record.parts[name] = part.key, {file: digest(data) for file, data in used.items()}
    try:
        _write(parts, product, record, record.asked_folder)
    except OSError as error:
        if not record.spare_folder or error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        with FolderLock(os.path.dirname(record.spare_folder)):
            prune(os.path.dirname(record.spare_folder), _KEPT_SPARE_FOLDERS)
            _write(parts, product, record, record.spare_folder)


def _is_for_another_system(file: str) -> bool:
    """Errs towards no, since it is .NET that chooses among the folders of `runtimes/`."""
    if not file.startswith("runtimes/"):
        return False
    system, *rest = file.split("/")[1].split("-")
    if sys.platform == "win32":
        return not system.startswith(("win", "any"))
    is_other_processor = os.uname().machine == "x86_64" and bool({"arm", "arm64", "ppc64le", "s390x"} & set(rest))
    others = ("win", "android", "ios", "tvos", "maccatalyst", "browser", "linux" if sys.platform == "darwin" else "osx")
    return is_other_processor or system.startswith(others)


def _write(parts: dict[str, Part], product: str, record: Record, folder: str) -> None:
    with FolderLock(folder):
        changed = {  # Even what was found to be current, if another build has come between.
            name: data
            for part in parts.values()
            for name, data in part.files.items()
            if part.is_new or not holds(os.path.join(folder, name), data)
        }
        for leftover in os.listdir(folder):  # Of a build that was killed, or that replaced a file in use.
            if leftover.endswith(".partial") and leftover[: -len(".01234567.partial")] in record.files:
                with suppress(PermissionError):
                    os.remove(os.path.join(folder, leftover))
        write_files(folder, changed, record.inputs, record.mode)
        record.folder, record.product = folder, os.path.join(folder, product)
        idle = [name for part in parts.values() for name in part.files if name not in record.files]
        record.idle = {name: record.stamp_of(name) for name in idle}
        record.save()


def write_files(folder: str, files: dict[str, bytes], inputs: Inputs, mode: int = 0o666) -> None:
    """A name has a `/` after each folder that the file is in."""
    for name in files:
        if os.path.realpath(os.path.join(folder, name)) in inputs.files:
            raise MewError(f"the output {name} would replace a file of the program; choose another `#name` or folder")
    for name, data in files.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, data, mode)
