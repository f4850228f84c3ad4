"""Builds one batch for many routes. Those that have a stage in common share its result, and its verification."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from threading import Timer

import mewc
from mewc.closed.closing import close
from mewc.closed.nodes import Program
from mewc.driver.api import Target
from mewc.driver.compilation import Compilation
from mewc.driver.interpreting import interpret_captured
from mewc.driver.options import TARGETS, Options
from mewc.driver.outputs import write_files
from mewc.driver.running import command_for
from mewc.driver.session import Rejected, Session
from mewc.driver.stack import run_stages

_SECONDS_TO_RUN = 120
_MAX_OUTPUT_BYTES = 64 << 20

Start = Callable[[int], tuple[int, bytes, bytes]]  # From the first seed to the exit code, output and errors.


class Builder:
    """For the batch that has been written to `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._compilations: dict[bool, Compilation] = {}  # By whether it is `--debug`.
        self._closed: dict[tuple[bool, bool], Program] = {}  # By that, and whether huge functions are split.

    def build(self, target: Target, debug: bool) -> Start:
        output = self.folder / f"{target}{'-debug' * debug}"
        try:
            if target == "mir":
                compilation = run_stages(lambda: self._compilation(debug))
                return lambda seed: interpret_captured(compilation, [str(seed)])
            if target == "dotnet":  # It is bound by other rules.
                command = mewc.build(self.folder, output=output, debug=debug, verify=True).command()
            else:
                command = run_stages(lambda: self._printed(target, debug, output))
        except Rejected:
            raise mewc.CompileError(mewc.check(self.folder, target=target)) from None
        return lambda seed: _run_within_limits([*command, str(seed)])

    def _compilation(self, debug: bool) -> Compilation:
        if debug not in self._compilations:
            options = Options("mir", debug, verify=True, ssa=not debug)
            self._compilations[debug] = Session(str(self.folder / "main.mew"), options).checked()
        return self._compilations[debug]

    def _printed(self, name: str, debug: bool, output: Path) -> list[str]:
        target, compilation = TARGETS[name], self._compilation(debug)
        key = debug, target.splits
        if key not in self._closed:
            self._closed[key] = close(compilation.lower(), compilation.library, target.splits)
        program = self._closed[key]
        translated = None if compilation.has_errors else target.back_end().translate(program, compilation.diagnostics)
        if compilation.has_errors:
            raise Rejected
        files = target.back_end().finish(program, translated, "main")
        write_files(str(output), files, compilation.project.inputs, 0o777)
        return command_for(str(output / f"main{target.suffix}"), name)


def _run_within_limits(command: list[str]) -> tuple[int, bytes, bytes]:
    """A program that was compiled wrongly may run, and print, without end."""
    with TemporaryFile() as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
        assert process.stdout is not None
        deadline = Timer(_SECONDS_TO_RUN, process.kill)
        deadline.start()
        output = process.stdout.read(_MAX_OUTPUT_BYTES)
        if len(output) == _MAX_OUTPUT_BYTES:
            process.kill()
        code = process.wait()
        deadline.cancel()
        errors.seek(0)
        return code, output, errors.readline()
