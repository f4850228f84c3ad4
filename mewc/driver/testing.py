"""Runs `[test]` functions. One program holds them all and is started once for each, so a failure ends only that."""

from __future__ import annotations

import io
import os
import subprocess

from mewc.driver.compilation import Compilation
from mewc.hir.declarations.declare import replace_entry
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import VOID
from mewc.syntax.parser import parse

_CHOICE = "MEW_TEST"
_RETURNED = "<mew: the test returned>"  # Written after the test, since an exit code of 0 may come from `exit(0)`.


def enter_at_tests(compilation: Compilation) -> list[FunctionSymbol]:
    """Replaces the top-level statements by a call to the test that the environment picks. Gives the tests."""
    if compilation.library.entry:
        compilation.mir.check([compilation.library.entry])
    tests = [function for function in compilation.library.functions if function.is_test]
    if not compilation.has_errors:
        calls = [f"test_{number}(){'' if test.result is VOID else '.wait()'}" for number, test in enumerate(tests)]
        arms = "".join(f'"{number}" => {{ {call}; }}\n' for number, call in enumerate(calls))
        text = f'match std.process.env("{_CHOICE}").unwrap_or("") {{\n{arms}_ => {{}}\n}}\nstd.print("{_RETURNED}");\n'
        tree = parse(compilation.sources.add("<tests>", text, text.encode()))
        names = {f"test_{number}": test for number, test in enumerate(tests)}
        replace_entry(compilation.world, compilation.library, tree, names)
    return tests


def run_test(compilation: Compilation, command: list[str], number: int) -> tuple[int | None, str]:
    """Gives the exit code, or None if the test passed, and all that it wrote. The `mir` target has no command."""
    os.environ[_CHOICE] = str(number)
    if command:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        status, written = ended.returncode, ended.stdout
    else:
        from mewc.driver.interpreting import interpret

        stream = io.BytesIO()
        status = interpret(compilation, [], stdin=io.BytesIO(), stdout=stream, stderr=stream)
        written = stream.getvalue()
    before, returned, after = written.decode(errors="replace").partition(_RETURNED)
    return None if returned and status == 0 else status, before + after
