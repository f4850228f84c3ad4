"""Writes what a build made into its output folder."""

from __future__ import annotations

import errno
import os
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
    record.files = {name: data for part in parts.values() for name, data in part.files.items()}
    record.parts = {
        name: (part.key, {name: digest(data) for name, data in part.files.items()}) for name, part in parts.items()
    }
    try:
        _write(parts, product, record, record.asked_folder)
    except OSError as error:
        if not record.spare_folder or error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        with FolderLock(os.path.dirname(record.spare_folder)):
            prune(os.path.dirname(record.spare_folder), _KEPT_SPARE_FOLDERS)
            _write(parts, product, record, record.spare_folder)


def _write(parts: dict[str, Part], product: str, record: Record, folder: str) -> None:
    with FolderLock(folder):
        changed = [  # Even what was found to be current, if another build has come between.
            name
            for part in parts.values()
            for name, data in part.files.items()
            if part.is_new or not holds(os.path.join(folder, name), data)
        ]
        for leftover in os.listdir(folder):  # Of a build that was killed, or that replaced a file in use.
            if leftover.endswith(".partial") and leftover[: -len(".01234567.partial")] in record.files:
                with suppress(PermissionError):
                    os.remove(os.path.join(folder, leftover))
        write_files(folder, {name: record.files[name] for name in changed}, record.inputs, record.mode)
        record.folder, record.product = folder, os.path.join(folder, product)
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
