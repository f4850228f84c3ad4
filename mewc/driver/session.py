"""What the command line and the Python API share: one request, from its starting file to its diagnostics."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING

from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import SourceMap
from mewc.driver.loading import Project, Unit
from mewc.driver.options import Options
from mewc.driver.reading import Files
from mewc.driver.timings import Timings

if TYPE_CHECKING:
    from mewc.driver.compilation import Compilation
    from mewc.symbols.model import FunctionSymbol


class Rejected(Exception):
    """The source has errors, which are among the session's findings."""


class Session:
    def __init__(self, start: str, options: Options, files: Files | None = None) -> None:
        self.start = start
        self.options = options
        self.files = files or Files()
        self.timings = Timings()
        self._project: Project | None = None
        self.compilation: Compilation | None = None
        self.tests: list[FunctionSymbol] = []
        self._earlier_findings: list[Diagnostic] = []

    @property
    def sources(self) -> SourceMap:
        return self.files.sources

    @property
    def project(self) -> Project:
        """Loaded when it is first needed."""
        if self._project is None:
            self._project = Project(self.start, self.files, may_fetch=True)
            self.timings.lap("parse")
        return self._project

    def declare(self, unit: Unit | None = None) -> Compilation:
        """Takes the place of the last compilation. Along a chain of libraries, that one goes on instead."""
        project = self.project  # Before the import, which `--timings` counts as declaring.
        from mewc.driver.compilation import Compilation

        unit = unit or project.root
        if self.compilation and self.compilation.can_move_to(unit):
            self.compilation.move_to(unit)
        else:
            if self.compilation:
                self._earlier_findings += self.compilation.findings()
                self.compilation = None
                gc.collect(0)  # Only what was made since the last one, since the collector is off.
                gc.collect(1)  # And then what was held by `acyclic` objects, which it cannot see into.
            self.compilation = Compilation(project, self.options, unit, self.timings)
        if self.options.for_tests and unit is project.root:
            from mewc.driver.testing import enter_at_tests

            self.tests = enter_at_tests(self.compilation)
        self.timings.lap("declare")
        return self.compilation

    def checked(self) -> Compilation:
        """The whole project, without errors."""
        return self.check(self.declare())

    def check(self, compilation: Compilation, with_libraries: bool = True) -> Compilation:
        compilation.check(with_libraries)
        self.stop_on_errors()
        return compilation

    @property
    def has_errors(self) -> bool:
        return self.compilation.has_errors if self.compilation else self.project.diagnostics.error_count > 0

    def stop_on_errors(self) -> None:
        if self.has_errors:
            raise Rejected

    def findings(self) -> list[Diagnostic]:
        if self.compilation:
            found = self._earlier_findings + self.compilation.findings()
        else:
            found = self._project.diagnostics.items if self._project else []
        if not found:
            return found
        from mewc.diagnostics.rendering import in_source_order

        return in_source_order(found, self.sources)
