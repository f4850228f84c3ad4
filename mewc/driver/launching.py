"""Starts a program from a copy of its output in the cache, which nothing changes while the program runs.

.NET loads a library when it is first needed, and by then the output folder may hold another build's. A copy is made
over for the next build once no program holds it, so that only the files that changed are written.
"""

from __future__ import annotations

import os
import sys

from mewc.cache import cache_folder, holds, read_file, write_atomically
from mewc.driver.records import Record
from mewc.driver.running import command_for
from mewc.toolchain.locks import FolderLock, hold, is_held
from mewc.toolchain.store import discard, prune

_KEPT_COPIES = 64


class Launch:
    """`command` starts the program. The copy is safe for as long as a process has the descriptor `holder` open."""

    def __init__(self, record: Record) -> None:
        copies = os.path.join(cache_folder(), "programs")
        with FolderLock(copies):
            folder = _choose_folder(os.path.join(copies, record.key), record)
            is_new = not os.path.isdir(folder)
            if not _is_copy(folder, record):
                _copy(folder, record)
            _link_neighbours(folder, record)
            self.holder = hold(folder)
            if is_new:
                prune(copies, _KEPT_COPIES, is_held)
        product = os.path.join(folder, os.path.basename(record.product))
        self.command = command_for(product, record.target, record.dotnet)

    def __enter__(self) -> list[str]:
        return self.command

    def __exit__(self, *_: object) -> None:
        os.close(self.holder)


def _choose_folder(stem: str, record: Record) -> str:
    number = 0
    while is_held(folder := f"{stem}-{number}") and not _is_copy(folder, record):
        number += 1
    return folder


def _is_copy(folder: str, record: Record) -> bool:
    return all(_is_own_file(os.path.join(folder, name), data) for name, data in record.files.items())


def _is_own_file(path: str, data: bytes) -> bool:
    return not os.path.islink(path) and holds(path, data)


def _copy(folder: str, record: Record) -> None:
    if os.path.lexists(folder) and (not os.path.isdir(folder) or not _only_has(folder, record)):
        discard(folder)
    for name, data in record.files.items():
        path = os.path.join(folder, name)
        if not _is_own_file(path, data):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            write_atomically(path, data, record.mode)


def _only_has(folder: str, record: Record) -> bool:
    """Nothing may be written through a link, so a folder of the output has to be a real one."""
    inner = {name.partition("/")[0] for name in record.files}
    return all(
        entry.name in record.files or entry.is_symlink() != (entry.name in inner) for entry in os.scandir(folder)
    )


def _link_neighbours(folder: str, record: Record) -> None:
    """What else is in the output folder, such as a C library, is beside the copy too."""
    if not os.path.isdir(record.asked_folder):
        return
    for name in set(os.listdir(record.asked_folder)) - record.files.keys():
        source, path = os.path.join(record.asked_folder, name), os.path.join(folder, name)
        if sys.platform != "win32":
            if not os.path.lexists(path) and not name.endswith(".partial"):
                os.symlink(source, path)
        elif name.lower().endswith(".dll") and os.path.isfile(source):  # There, links need a privilege.
            if not holds(path, data := read_file(source)):
                write_atomically(path, data)
