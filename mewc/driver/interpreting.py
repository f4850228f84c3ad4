"""`--target mir`, which runs a program in the reference executor and writes nothing."""

from __future__ import annotations

from io import BytesIO

from mewc.driver.compilation import Compilation
from mewc.driver.records import output_folder
from mewc.driver.stack import on_large_stack
from mewc.executor.run import run


def interpret(compilation: Compilation, arguments: list[str], **streams: BytesIO) -> int:
    """Gives the exit code. Of `stdin`, `stdout` and `stderr`, one that is left out is the process's own."""
    program, entry, options = compilation.mir, compilation.library.entry, compilation.options
    assert entry is not None
    folder = output_folder(compilation.unit.start, options)
    return on_large_stack(lambda: run(program, entry, arguments, ssa=options.ssa, library_folder=folder, **streams))


def interpret_captured(compilation: Compilation, arguments: list[str], input: bytes = b"") -> tuple[int, bytes, bytes]:
    """Gives the exit code, the output and the errors."""
    stdout, stderr = BytesIO(), BytesIO()
    status = interpret(compilation, arguments, stdin=BytesIO(input), stdout=stdout, stderr=stderr)
    return status, stdout.getvalue(), stderr.getvalue()
