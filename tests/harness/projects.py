"""Folders of Mew files, and the `mew` command as a user runs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import mewc
from harness.platforms import IS_WINDOWS, NO_NATIVE_TARGET

ROOT = Path(__file__).resolve().parents[2]
MEW = [sys.executable, "-P", "-m", "mewc"]


def environment(**changes):
    """This process's, with the changes; None removes a variable."""
    merged = {**os.environ, "MEW_TRACEBACK": None, "NO_COLOR": None, "PYTHONUNBUFFERED": None, **changes}
    return {name: str(value) for name, value in merged.items() if value is not None}


def _command(words):
    if IS_WINDOWS and "native" in words:
        pytest.skip(NO_NATIVE_TARGET)
    return [*MEW, *map(str, words)]


def command_of(source, folder, target):
    """What starts a program, which is built in the folder. Its arguments go after that."""
    Project(folder).write(source)
    if target == "mir":
        return [*MEW, "run", folder, "--target", "mir", "--"]
    return mewc.build(folder, target=target, output=folder / "out").command()


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        """Takes text or bytes by relative path, or just the text of main.mew."""
        for name, content in (files if isinstance(files, dict) else {"main.mew": files}).items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def mew(self, *words, input="", env=None, **options):
        return subprocess.run(
            _command(words),
            input=input,
            cwd=self.folder,
            env=environment(**env or {}),
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=240,
            **options,
        )

    def output(self, *words, **options):
        """The standard output of a command that has to succeed."""
        ended = self.mew(*words, **options)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    def start(self, *words, env=None, **options):
        return subprocess.Popen(_command(words), cwd=self.folder, env=environment(**env or {}), **options)
