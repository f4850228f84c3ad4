"""Turns what a user wrote, on the command line or in a `#load`, into files. Every path given back is a real path."""

import os

from mewc.errors import MewError
from mewc.toolchain.locations import RUNTIME_FOLDER, STD_FOLDER

PROGRAM_FILE = "main.mew"
LIBRARY_FILE = "lib.mew"
BUILD_FILE = "build.mew"
# These two have no starting file: each is every source file below its folder.
STD_START = STD_FOLDER
RUNTIME_START = os.path.join(RUNTIME_FOLDER, "dotnet")


def starting_file(path: str) -> str:
    real = os.path.realpath(path)
    if real in (STD_START, RUNTIME_START):
        return real
    if not os.path.exists(real):
        guess = f"; did you mean {path}.mew?" if os.path.isfile(path + ".mew") else ""
        raise MewError(f"{path}: no such file or folder{guess}")
    if not os.path.isdir(real):
        if not os.path.isfile(real):
            raise MewError(f"{path} is neither a file nor a folder")
        return real
    found = [name for name in (PROGRAM_FILE, LIBRARY_FILE) if os.path.isfile(os.path.join(real, name))]
    where = "the current folder" if path == "." else path
    if not found:
        raise MewError(f"{where} has no main.mew or lib.mew; name a .mew file, or start a project with `mew new NAME`")
    if len(found) == 2:
        raise MewError(f"{where} has both main.mew and lib.mew; move the library to a folder of its own")
    return os.path.realpath(os.path.join(real, found[0]))


def runnable_file(path: str) -> str:
    start = starting_file(path)
    if is_library(start):
        raise MewError(f"{start} is a library, which cannot run; try `mew test` or `mew compile`")
    return start


def is_library(start: str) -> bool:
    return os.path.basename(start) == LIBRARY_FILE or start in (STD_START, RUNTIME_START)


def matching_files(
    folder: str, pattern: str, skip_unreadable: bool = False, unsaved: tuple[str, ...] = ()
) -> list[str]:
    """Sorted. `*` and `?` match within a name and `**` any depth of folders, but none enters a folder named `.x`.

    The files in `unsaved` are an editor's, and count though they may not be on disk yet.
    """
    if "\0" in pattern:
        return []
    drive, pattern = os.path.splitdrive(pattern.replace(os.sep, "/"))
    *folder_parts, last = pattern.split("/")
    if last == "**":
        folder_parts.append(last)
    places = [os.path.join(folder, drive + "/" * pattern.startswith("/"))]
    for part in folder_parts:
        places = list(dict.fromkeys(found for place in places for found in _folders(place, part, skip_unreadable)))
    paths = [os.path.join(place, name) for place in places for name in _names(place, last, unsaved)]
    real = dict.fromkeys(os.path.realpath(path) for path in sorted(paths, key=lambda path: path.replace(os.sep, "/")))
    return [path for path in real if os.path.isfile(path) or path in unsaved]


def _refuse(error: OSError) -> None:
    raise error


def _folders(parent: str, part: str, skip_unreadable: bool) -> list[str]:
    if part != "**":
        names = [name for name in _names(parent, part) if name == part or not name.startswith(".")]
        return [path for name in names if os.path.isdir(path := os.path.join(parent, name))]
    found = []
    for folder, children, _ in os.walk(parent, onerror=None if skip_unreadable else _refuse):
        children[:] = [name for name in children if not name.startswith(".")]
        found.append(folder)
    return found


def _names(folder: str, part: str, unsaved: tuple[str, ...] = ()) -> list[str]:
    if "*" not in part and "?" not in part:
        return [part]
    import fnmatch

    real = os.path.realpath(folder) if unsaved else folder
    names = os.listdir(folder) + [name for home, name in map(os.path.split, unsaved) if home == real]
    names = fnmatch.filter(names, part.replace("[", "[[]"))
    return [name for name in names if not name.startswith("._")]  # macOS leaves `._a.mew` beside `a.mew`.
