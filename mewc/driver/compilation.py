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
from mewc.mir.pipeline import Pipeline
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

        host = Importer(self.unit.all_assemblies(), self.unit.frameworks, options.debug)
        self.world = World(self.sources, self.diagnostics, host, options.target == "dotnet")
        if record_references:
            self.world.references = []
        self.mir = Pipeline(self.world, not options.debug, options.verify)
        if options.timings:
            self.mir.seconds = self.timings.seconds
        is_built_in = self.unit.kind in (LibraryKind.STD, LibraryKind.RUNTIME)
        self._std = [] if is_built_in else [declare_std(self.world, self.project.files)]
        self._libraries: dict[Unit, Library] = {}
        self.move_to(self.unit)

    def can_move_to(self, unit: Unit) -> bool:
        """Whether the unit references all that is declared, so that its DLL cannot come to depend on anything else."""
        return self.unit in unit.references and (unit.all_assemblies(), unit.frameworks) == (
            self.unit.all_assemblies(),
            self.unit.frameworks,
        )

    def move_to(self, unit: Unit) -> None:
        """Declares the unit, and those of its libraries that are still missing."""
        for member in [*unit.references, unit]:
            if member not in self._libraries:
                library = self._libraries[member] = Library(member.name, member.kind)
                library.version = member.version
                library.references = self._std + [self._libraries[reference] for reference in member.references]
                declare_library(self.world, library, member.trees)
                evaluate_all(self.world, library)
        self.unit = unit
        self.library = self._libraries[unit]

    @property
    def libraries(self) -> list[Library]:
        return list(self._libraries.values())

    @property
    def has_errors(self) -> bool:
        return self.project.diagnostics.error_count + self.diagnostics.error_count > 0

    def functions(self, library: Library) -> list[FunctionSymbol]:
        return [function for function in library.functions if function.has_body()]

    def check(self, with_libraries: bool = True) -> bool:
        """Binds every body and follows its flow. Gives whether all is well."""
        for library in self.libraries if with_libraries else [self.library]:
            self.mir.check(self.functions(library))
        self.timings.lap("check")
        return not self.has_errors

    def lower(self) -> lir.Program:
        from mewc.lir.program import LoweredProgram

        return LoweredProgram(self.mir)

    def findings(self) -> list[Diagnostic]:
        """The diagnostics, but for warnings about `std` and for what only follows from a syntax error."""
        found = list(self.project.diagnostics.items)
        if not self.diagnostics.items:
            return found
        trees = {tree.file.id: tree for unit in self._libraries for tree in unit.trees}
        for item in self.diagnostics.items:
            tree = trees.get(span_file_id(item.span))
            if not tree.is_garbled(item.span) if tree else item.is_error:
                found.append(item)
        return found
