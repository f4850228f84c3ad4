"""Remembers what each build read and wrote, so that an unchanged program is not compiled again.

Records are kept in the user's cache and never in the project: a folder from elsewhere cannot vouch for its own output.
An unchanged `mew run` gets no further than this module and `launching`, so they import none of the compiler.
"""

import os

from mewc.cache import load_value, read_file, save_value
from mewc.driver.options import TARGETS, Options
from mewc.driver.paths import matching_files
from mewc.toolchain.dotnet import OLDEST_VERSION, installed_dotnet
from mewc.toolchain.locations import compiler_fingerprint, digest
from mewc.toolchain.locks import FolderLock
from mewc.toolchain.store import prune, stored_path

_KEPT_RECORDS = 1000


class Inputs:
    """All that was learnt from the file system while loading."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}  # Their digests, by path.
        self.searches: dict[tuple[str, str], list[str]] = {}  # What each folder and pattern matched.

    def read(self, path: str) -> bytes:
        data = read_file(path)
        self.files[path] = digest(data)
        return data

    def are_unchanged(self) -> bool:
        try:
            return all(_read_intact(*file) is not None for file in self.files.items()) and all(
                matching_files(*key) == found for key, found in self.searches.items()
            )
        except OSError:
            return False


class Record:
    """About one starting file, output folder and target. It is empty if there was no build with these settings."""

    def __init__(self, start: str, options: Options) -> None:
        self.target = options.target
        self._is_forced = options.force or options.verify
        self.is_executable = TARGETS[options.target].is_executable
        self.mode = 0o777 if self.is_executable else 0o666
        self.asked_folder = output_folder(start, options)
        self.folder = self.asked_folder
        self.key = digest(os.fsencode(f"{start}\0{self.folder}\0{options.target}{options.for_tests}"))
        # Where a build that is only to be run goes if the user cannot write to the usual folder.
        self.spare_folder = stored_path("outputs", self.key) if options.for_running and not options.output else ""
        self.inputs = Inputs()
        self.product = ""  # The assembly or executable.
        # For each separately built part: a digest of all that it was made from, and its files' digests by name.
        self.parts: dict[str, tuple[str, dict[str, str]]] = {}
        self.files: dict[str, bytes] = {}  # The whole output by name, once it is built or found to be current.
        # But for what packages have for other systems, which can be far larger. Only its sizes and times are checked.
        self.idle: dict[str, tuple[int, int, int]] = {}

        self.dotnet = installed_dotnet() if options.target == "dotnet" else None
        self._settings = [compiler_fingerprint(), str(options.debug)]
        if self.is_executable:
            self._settings += [os.environ.get("CC", ""), os.environ.get("CFLAGS", "")]
        elif options.target == "dotnet":  # Another major version has other types and members.
            self._settings.append(self.dotnet.version.partition(".")[0] if self.dotnet else str(OLDEST_VERSION))
        settings, folder, *contents = load_value(stored_path("builds", self.key)) or (None, None)
        if settings == self._settings and folder in (self.folder, self.spare_folder):
            self.folder = folder
            self.inputs.files, self.inputs.searches, self.product, self.parts, self.idle = contents

    def is_current(self) -> bool:
        """Whether the output can be used as it is."""
        if self._is_forced or not os.access(self.product, os.X_OK if self.is_executable else os.R_OK):
            return False
        if not self.inputs.are_unchanged() or any(self.stamp_of(name) != stamp for name, stamp in self.idle.items()):
            return False
        for part in self.parts:
            if not (files := self.files_of(part)):
                return False
            self.files |= files
        return True

    def stamp_of(self, name: str) -> tuple[int, int, int]:
        try:
            status = os.stat(os.path.join(self.folder, name))
        except OSError:
            return -1, 0, 0
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def files_of(self, part: str) -> dict[str, bytes]:
        """Nothing, unless all of them are as they were written."""
        files = {}
        for name, expected in self.parts[part][1].items():
            data = _read_intact(os.path.join(self.folder, name), expected)
            if data is None:
                return {}
            files[name] = data
        return files

    def save(self) -> None:
        contents = [self.inputs.files, self.inputs.searches, self.product, self.parts, self.idle]
        path = stored_path("builds", self.key)
        with FolderLock(os.path.dirname(path)):
            if self.key.startswith("00"):  # Listing the folder is too slow to do for every build.
                prune(os.path.dirname(path), _KEPT_RECORDS)
            save_value(path, [self._settings, self.folder, *contents])


def output_folder(start: str, options: Options) -> str:
    usual = os.path.join(os.path.dirname(start), ".mew", ".test" if options.for_tests else "")
    return os.path.abspath(options.output or usual)


def _read_intact(path: str, expected: str) -> bytes | None:
    try:
        data = read_file(path)
    except OSError:
        return None
    return data if digest(data) == expected else None
