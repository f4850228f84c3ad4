"""One program or library on its way through the stages."""

from __future__ import annotations

from mewc.diagnostics.model import Diagnostic, Diagnostics
from mewc.diagnostics.source import span_file_id
from mewc.driver.loading import Project, Unit
from mewc.driver.options import Options
from mewc.driver.standard import declare_std
from mewc.driver.timings import Timings
from mewc.hir.bodies.constants import evaluate_all
from mewc.hir.declarations.declare import declare_library
from mewc.hir.declarations.world import World
from mewc.interop.importer import Importer
from mewc.lir import model as lir
from mewc.mir import program as mir
from mewc.symbols.model import FunctionSymbol, Library, LibraryKind


class Compilation:
    """Declares a unit and its libraries when it is made. Bodies go through each stage when the next asks for them.

    `record_references` is for editors: `world.references` then lists every name that is bound, with its symbol.
    """

    def __init__(
        self,
        project: Project,
        options: Options,
        unit: Unit | None = None,
        timings: Timings | None = None,
        record_references: bool = False,
    ) -> None:
        self.project = project
        self.options = options
        self.unit = unit or project.root
        self.timings = timings or Timings()
        self.sources = project.files.sources
        self.diagnostics = Diagnostics()

        self.world = World(self.sources, self.diagnostics, Importer(self.unit.assemblies), options.target == "dotnet")
        if record_references:
            self.world.references = []
        self.libraries = self._declare()
        self.library = self.libraries[-1]
        self.mir = mir.Program(self.world, not options.debug, options.verify)
        if options.timings:
            self.mir.seconds = self.timings.seconds
        self.tests: list[FunctionSymbol] = []
        if options.for_tests and self.unit is project.root:
            from mewc.driver.testing import enter_at_tests

            self.tests = enter_at_tests(self)
        self.timings.lap("declare")

    def _declare(self) -> list[Library]:
        is_built_in = self.unit.kind in (LibraryKind.STD, LibraryKind.RUNTIME)
        std = [] if is_built_in else [declare_std(self.world, self.project.files)]
        libraries: dict[Unit, Library] = {}
        for unit in [*self.unit.references, self.unit]:
            library = libraries[unit] = Library(unit.name, unit.kind)
            library.references = std + [libraries[reference] for reference in unit.references]
            declare_library(self.world, library, unit.trees)
            evaluate_all(self.world, library)
        return list(libraries.values())

    @property
    def has_errors(self) -> bool:
        return self.project.diagnostics.error_count + self.diagnostics.error_count > 0

    def functions(self, library: Library) -> list[FunctionSymbol]:
        return [function for function in library.functions if function.has_body()]

    def check(self, with_libraries: bool = True) -> bool:
        """Binds every body and follows its flow. Gives whether all is well."""
        for library in self.libraries if with_libraries else [self.library]:
            for function in self.functions(library):
                self.mir.check(function)
        self.timings.lap("check")
        return not self.has_errors

    def lower(self) -> lir.Program:
        from mewc.lir.program import LoweredProgram

        return LoweredProgram(self.mir, self.options.verify)

    def findings(self) -> list[Diagnostic]:
        """The diagnostics, but for warnings about `std` and for what only follows from a syntax error."""
        trees = {tree.file.id: tree for unit in self.project.units for tree in unit.trees}
        found = list(self.project.diagnostics.items)
        for item in self.diagnostics.items:
            tree = trees.get(span_file_id(item.span))
            if not tree.is_garbled(item.span) if tree else item.is_error:
                found.append(item)
        return found
