"""Finds the .mew files that are tests, and reads what their header comments ask for."""

import os
import re
import shlex

from mewc.driver.options import TARGETS

_HEADER = re.compile(r"^// (exit|error|targets|except|args|stdin|system):[ ]?(.*?)\r?$", re.MULTILINE)


def starting_files(folder):
    """Each file is a test, except that a folder with main.mew or lib.mew is one test with all that is below it."""
    for name in ("main.mew", "lib.mew"):
        if (folder / name).exists():
            return [folder / name]
    found = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.is_dir() and not path.name.startswith("."):
            found += starting_files(path)
        elif path.suffix == ".mew":
            found.append(path)
    return found


def is_whole_folder(start):
    return start.stem in ("main", "lib")


def case_name(start, base):
    return (start.parent if is_whole_folder(start) else start.with_suffix("")).relative_to(base).as_posix()


class Headers:
    def __init__(self, text):
        found = _HEADER.findall(text)
        values = dict(found)
        self.error = values.get("error")
        self.exit = int(values.get("exit", 0 if self.error is None else 1))
        self.targets = values.get("targets", " ".join(TARGETS)).replace(",", " ").split()
        self.targets = [name for name in self.targets if name != values.get("except")]
        self.suits_system = values.get("system", os.name) == os.name  # `posix` or `nt`.
        self.args = shlex.split(values.get("args", ""))
        self.stdin = "".join(f"{line}\n" for name, line in found if name == "stdin")
        assert set(self.targets) <= set(TARGETS)
