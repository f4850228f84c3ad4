"""The Python API, which `import mewc` offers."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.rendering import render
from mewc.diagnostics.source import NO_SPAN, SourceMap, span_start
from mewc.driver import building, dumps
from mewc.driver.launching import Launch
from mewc.driver.options import STAGES, TARGETS, Options
from mewc.driver.paths import runnable_file, starting_file
from mewc.driver.records import Record
from mewc.driver.running import command_for
from mewc.driver.session import Rejected, Session
from mewc.driver.stack import run_stages
from mewc.errors import MewError

T = TypeVar("T")
StrPath = str | os.PathLike[str]
BuiltTarget = Literal["dotnet", "native", "x64", "llvm", "wasm"]
Target = BuiltTarget | Literal["mir"]
Stage = Literal["ast", "hir", "mir", "lir", "il", "closed", "c", "asm", "llvm", "wat", "remarks"]


@dataclass(frozen=True)
class Note:
    """A message about a place, whose line and column count from 1. Without a place, `path` is None."""

    message: str
    path: Path | None
    line: int
    column: int


@dataclass(frozen=True)
class Problem(Note):
    """An error or a warning. As a string it is what `mew` would print."""

    code: int
    is_error: bool
    hint: str
    notes: tuple[Note, ...]
    rendered: str

    def __str__(self) -> str:
        return self.rendered


class CompileError(MewError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass(frozen=True)
class Build:
    path: Path
    target: str
    was_compiled: bool  # False if nothing had changed, in which case there are no warnings.
    warnings: tuple[Problem, ...]

    def command(self) -> list[str]:
        """What to give `subprocess` to start the program."""
        return command_for(str(self.path), self.target)


def check(path: StrPath = ".", *, target: Target = "dotnet", verify: bool = False) -> list[Problem]:
    """The errors and warnings, in source order."""
    session = _session(path, Options(target, verify=verify))
    try:
        _perform(session, building.check)
    except CompileError as error:
        return error.problems
    return _problems(session)


def build(
    path: StrPath = ".",
    *,
    target: BuiltTarget = "dotnet",
    output: StrPath | None = None,
    debug: bool = False,
    force: bool = False,
    verify: bool = False,
) -> Build:
    """Compiles if anything changed. Raises CompileError."""
    _require("target", target, tuple(name for name in TARGETS if name != "mir"))
    session = _session(path, Options(target, debug, verify, force=force), output)
    record, was_compiled = _bring_up_to_date(session)
    return Build(Path(record.product), target, was_compiled, tuple(_problems(session)))


def _bring_up_to_date(session: Session) -> tuple[Record, bool]:
    record = Record(session.start, session.options)
    is_stale = not record.is_current()
    if is_stale:
        _perform(session, lambda session: building.build(session, record))
    return record, is_stale


def run(
    path: StrPath = ".",
    args: Sequence[str] = (),
    *,
    input: str = "",
    target: Target = "dotnet",
    output: StrPath | None = None,
    debug: bool = False,
    verify: bool = False,
    ssa: bool = False,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a program to its end, and gives its exit code and what it wrote. Raises CompileError.

    `timeout` is passed to `subprocess.run`. The `mir` target runs in this process, and has none.
    """
    if isinstance(args, str):
        raise TypeError("args must be a list of strings, not one string")
    if ssa and target != "mir":
        raise ValueError("ssa needs the target mir")
    session = _session(runnable_file(os.fspath(path)), Options(target, debug, verify, ssa), output)
    session.options.for_running = True
    if target == "mir":
        from mewc.driver.interpreting import interpret_captured

        command = [session.start, *args]
        status, stdout, stderr = interpret_captured(_perform(session, Session.checked), list(args), input.encode())
    else:
        with Launch(_bring_up_to_date(session)[0]) as program:
            command = [*program, *args]
            ended = subprocess.run(command, input=input.encode(), capture_output=True, timeout=timeout)
        status, stdout, stderr = ended.returncode, ended.stdout, ended.stderr
    return subprocess.CompletedProcess(
        command, status, stdout.decode(errors="replace"), stderr.decode(errors="replace")
    )


def emit(
    stage: Stage,
    path: StrPath = ".",
    *,
    function: str | None = None,
    debug: bool = False,
    origins: bool = False,
    derived: bool = False,
    ssa: bool = False,
    after: str | None = None,
    verify: bool = False,
) -> str:
    """A stage of the program as text. Raises CompileError."""
    _require("stage", stage, STAGES)
    if stage != "mir" and (ssa or origins or after):
        raise ValueError("ssa, origins and after are for the stage mir")
    if derived and stage not in ("lir", "il"):
        raise ValueError("derived is for the stages lir and il")
    session = _session(path, Options(dumps.target_of(stage), debug, verify, ssa))
    text = _perform(session, lambda session: dumps.dump(session, stage, function, origins, after, derived))
    if session.has_errors:
        raise CompileError(_problems(session))
    return text


def _require(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _session(path: StrPath, options: Options, output: StrPath | None = None) -> Session:
    _require("target", options.target, tuple(TARGETS))
    options.output = None if output is None else os.fspath(output)
    return Session(starting_file(os.fspath(path)), options)


def _perform(session: Session, job: Callable[[Session], T]) -> T:
    try:
        return run_stages(lambda: job(session))
    except Rejected:
        raise CompileError(_problems(session)) from None


def _problems(session: Session) -> list[Problem]:
    return [_problem(item, session.sources) for item in session.findings()]


def _problem(item: Diagnostic, sources: SourceMap) -> Problem:
    notes = tuple(Note(text, *_place(span, sources)) for span, text in item.notes)
    rendered = render(item, sources, os.getcwd())
    return Problem(item.title, *_place(item.span, sources), item.code, item.is_error, item.hint, notes, rendered)


def _place(span: int, sources: SourceMap) -> tuple[Path | None, int, int]:
    if span == NO_SPAN:
        return None, 0, 0
    file = sources.file_of(span)
    return Path(file.path), *file.position(span_start(span))
