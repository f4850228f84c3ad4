"""What the compiler knows about a project, asked for by place. A function's body is bound when it is first needed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from mewc.diagnostics.model import Diagnostic, Diagnostics
from mewc.diagnostics.rendering import in_source_order
from mewc.diagnostics.source import SourceFile, span_end, span_file_id, span_start
from mewc.driver.compilation import Compilation
from mewc.driver.loading import Project
from mewc.driver.options import Options
from mewc.hir.binder import bind_body
from mewc.hir.declarations.scopes import Scope
from mewc.hir.tasks.graph import TaskSymbol
from mewc.mir.lowering.functions import lower_function
from mewc.mir.nodes import Unreachable
from mewc.symbols.model import FunctionSymbol, Symbol, Variable
from mewc.symbols.types import Type
from mewc.syntax.declarations import Accessor, FunctionDeclaration
from mewc.syntax.nodes import Statement
from mewc.syntax.tasks import BuildDeclaration
from mewc.syntax.tree import SyntaxTree

_NOWHERE = Unreachable(0)


def covers(span: int, tree: SyntaxTree, offset: int) -> bool:
    return span_file_id(span) == tree.file.id and span_start(span) <= offset <= span_end(span)


class Analysis:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.compilation = Compilation(project, Options(), record_references=True)
        self.world = self.compilation.world
        self.trees = {tree.file.path: tree for unit in project.units for tree in unit.trees}
        self.functions = [
            function for library in self.compilation.libraries for function in self.compilation.functions(library)
        ]
        self._checked: set[FunctionSymbol] = set()

    @property
    def references(self) -> list[tuple[int, Symbol]]:
        """Each name bound so far. A nameless variable stands for the type whose member was looked for there."""
        return self.world.references or []

    def file_of(self, span: int) -> SourceFile:
        return self.world.sources.file_of(span)

    def check(self, function: FunctionSymbol) -> None:
        """Unlike a build, this keeps no MIR, which the collector would have to walk."""
        if function not in self._checked:
            self._checked.add(function)
            for block in lower_function(self.world, bind_body(self.world, function)).blocks:
                block.terminator = _NOWHERE  # A loop is a cycle.

    def findings(self) -> list[Diagnostic]:
        for function in self.functions:
            self.check(function)
        return in_source_order(self.compilation.findings(), self.world.sources)

    def enter(self, tree: SyntaxTree, offset: int) -> FunctionSymbol | None:
        """Binds the body around a place, and gives its function."""
        path = tree.path_to(offset)
        entry = self.compilation.library.entry
        if entry is not None and any(isinstance(node, BuildDeclaration) for node in path):
            self.check(entry)  # All tasks are part of it.
            return entry
        syntax = next((node for node in path if isinstance(node, (FunctionDeclaration, Accessor))), None)
        if syntax is None and len(path) > 1 and not isinstance(path[1], Statement):
            return None
        for function in self.functions:
            if self.world.origin(function).syntax is (syntax or tree):
                self.check(function)
                return function
        return None

    def functions_in(self, tree: SyntaxTree, start: int, end: int) -> list[FunctionSymbol]:
        """Those that lie between two offsets, at least in part."""
        return [
            function
            for function in self.functions
            if (syntax := self.world.origin(function).syntax) is tree
            or (isinstance(syntax, SyntaxTree) and self.world.has_tasks)
            or (syntax and span_file_id(syntax.span) == tree.file.id and syntax.start <= end and start <= syntax.end)
        ]

    def names_in(self, tree: SyntaxTree) -> dict[int, Symbol]:
        """What each name of a file means, by span, as far as it has been bound."""
        found: dict[int, Symbol] = {}
        for span, symbol in self.references:
            # The variable that holds a task's value is declared at the task's name too.
            if symbol.name and span_file_id(span) == tree.file.id and not isinstance(found.get(span), TaskSymbol):
                found[span] = symbol
        return found

    def scope_at(self, tree: SyntaxTree, offset: int) -> Scope:
        """The scope of the innermost declaration around a place."""
        depths = {node: depth for depth, node in enumerate(tree.path_to(offset))}
        around = [
            (depths[origin.syntax], origin.scope) for origin in self.world.origins.values() if origin.syntax in depths
        ]
        return max(around, key=lambda pair: pair[0])[1] if around else Scope(self.world.files[tree.file.id], None, None)

    def name_at(self, tree: SyntaxTree, offset: int) -> tuple[int, Symbol] | None:
        """The span of the name that holds or ends at a place, and what it means."""
        self.enter(tree, offset)
        for span, symbol in reversed(self.names_in(tree).items()):
            if covers(span, tree, offset) and span_start(span) < span_end(span):
                return span, symbol
        return None

    def symbol_named_at(self, name_span: int) -> Symbol | None:
        return next((symbol for span, symbol in reversed(self.references) if span == name_span and symbol.name), None)

    def searched_type(self, tree: SyntaxTree, separator_end: int) -> Type | None:
        """The type in which the name after a `.` or `::` was looked for."""
        text = tree.file.text
        for span, symbol in reversed(self.references):
            if not symbol.name and isinstance(symbol, Variable) and span_file_id(span) == tree.file.id:
                start = span_start(span)
                if start >= separator_end and not text[separator_end:start].strip():
                    return symbol.type
        return None

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """For lookups that are no part of the program, and so must leave no errors."""
        diagnostics = self.world.diagnostics
        self.world.diagnostics = Diagnostics()
        try:
            yield
        finally:
            self.world.diagnostics = diagnostics
