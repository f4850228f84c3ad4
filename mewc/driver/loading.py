"""Finds a program's files and libraries by following its directives."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, TypeVar

from mewc.diagnostics.model import Diagnostics
from mewc.driver import codes, naming
from mewc.driver.paths import LIBRARY_FILE, PROGRAM_FILE, RUNTIME_START, STD_START, is_library, matching_files
from mewc.driver.reading import Files
from mewc.driver.records import Inputs
from mewc.errors import MewError
from mewc.interop.index import assembly_index
from mewc.symbols.model import LibraryKind
from mewc.syntax.tree import Directive, DirectiveKind, SyntaxTree
from mewc.toolchain.locations import digest
from mewc.toolchain.packages import SHARED_FRAMEWORKS

if TYPE_CHECKING:
    from mewc.driver.dependencies import Dependencies
    from mewc.toolchain.nuget import Package

T = TypeVar("T")

STD_NAME = "Mew.Std"
RUNTIME_NAME = "Mew.Runtime"
_BUILT_IN = {STD_START: (STD_NAME, LibraryKind.STD), RUNTIME_START: (RUNTIME_NAME, LibraryKind.RUNTIME)}


class Unit:
    """The files of one program or library."""

    def __init__(self, start: str, name: str, kind: LibraryKind) -> None:
        self.start = start
        self.folder = start if start in _BUILT_IN else os.path.dirname(start)
        self.name = name
        self.name_span = 0
        self.version = ""
        self.version_span = 0
        self.kind = kind
        self.trees: list[SyntaxTree] = []  # The starting file first.
        self.references: list[Unit] = []  # Indirect ones too, each after those that it needs.
        self.assemblies: list[str] = []  # From `#reference "dll:…"`, here or in a referenced library.
        self.frameworks: list[str] = []  # Likewise from `#reference "framework:…"`.
        self.requests: dict[str, int] = {}  # Likewise from `#reference "nuget:…"`: spans, by name in lower case.
        self.packages: list[Package] = []  # Those, and all that they need.

    def all_assemblies(self) -> list[str]:
        if not self.packages:
            return self.assemblies
        from mewc.driver.assets import assemblies_of

        return self.assemblies + assemblies_of(self.packages, self.frameworks)


class Project:
    """A starting file and all that it reaches. Packages and repositories are fetched only if it `may_fetch`."""

    def __init__(self, start: str, files: Files | None = None, may_fetch: bool = False) -> None:
        self._start = start
        self._may_fetch = may_fetch
        self._dependencies: Dependencies | None = None
        self.files = files or Files()
        self.diagnostics = Diagnostics()
        self.inputs = Inputs()
        self.assemblies: dict[str, str] = {}  # The path of each referenced DLL, by the name that it gives itself.
        self._units: dict[str, Unit] = {}
        self._loading: list[Unit] = []
        self._names = {STD_NAME.lower(): STD_START, RUNTIME_NAME.lower(): RUNTIME_START}
        self.root = self._load_built_in(start) if start in _BUILT_IN else self._load_unit(start)
        self.units = [*self.root.references, self.root]
        if self._dependencies:
            self._add_packages(self._dependencies.packages())
            self._dependencies.save_lock()

    def _load_built_in(self, folder: str) -> Unit:
        unit = Unit(folder, *_BUILT_IN[folder])
        unit.trees = [self._read(path, unit) for path in self._search(folder, "**/*.mew")]
        return unit

    def _load_unit(self, start: str) -> Unit:
        usual_name = naming.name_from_stem(os.path.splitext(os.path.basename(start))[0])
        kind = LibraryKind.LIBRARY if is_library(start) else LibraryKind.PROGRAM
        unit = self._units[start] = Unit(start, usual_name, kind)
        self._loading.append(unit)
        seen = set()
        pending = [start]
        while pending:
            path = pending.pop()
            if path not in seen:
                seen.add(path)
                tree = self._read(path, unit)
                unit.trees.append(tree)
                pending += reversed(self._follow_directives(tree, unit))
        self._loading.pop()
        if kind is LibraryKind.LIBRARY and not unit.name_span and not unit.trees[0].is_damaged:
            hint = f'Add a line such as `#name "{os.path.basename(unit.folder)}"`.'
            self.diagnostics.error(codes.UNNAMED_LIBRARY, unit.trees[0].file.span(0, 0), "A library needs a name", hint)
        else:
            self._claim_name(unit.name, start, unit.name_span or unit.trees[0].file.span(0, 0))
        return unit

    def _read(self, path: str, unit: Unit) -> SyntaxTree:
        tree = self.files.tree(path, unit.start if path in self.inputs.files else "")
        self.inputs.files[path] = digest(tree.file.data)
        for diagnostic in tree.diagnostics:
            self.diagnostics.add(diagnostic)
        return tree

    def _search(self, folder: str, pattern: str) -> list[str]:
        if (folder, pattern) not in self.inputs.searches:
            self.inputs.searches[folder, pattern] = matching_files(folder, pattern, unsaved=(*self.files.overlays,))
        return self.inputs.searches[folder, pattern]

    def _follow_directives(self, tree: SyntaxTree, unit: Unit) -> list[str]:
        """Gives the files that the tree loads."""
        loaded = []
        for directive in tree.directives:
            if directive.kind is DirectiveKind.LOAD:
                loaded += self._load(directive, tree)
            elif tree is not unit.trees[0]:
                title = f"`#{directive.kind.value}` belongs in the starting file"
                self._lose(tree, codes.MISPLACED_DIRECTIVE, directive.span, title, _move_hint(tree, unit))
            elif directive.kind is DirectiveKind.NAME:
                self._name(directive, unit)
            elif directive.kind is DirectiveKind.VERSION:
                self._version(directive, unit)
            else:
                self._reference(directive, unit)
        return loaded

    def _lose(self, tree: SyntaxTree, code: int, span: int, title: str, hint: str) -> None:
        """Reports a directive that leads nowhere. The names that it would have brought are then not missed."""
        self.diagnostics.error(code, span, title, hint)
        tree.is_damaged = True

    def _refuse(self, unit: Unit, span: int, title: str, hint: str) -> None:
        self._lose(unit.trees[0], codes.BAD_REFERENCE, span, title, hint)

    def _load(self, directive: Directive, tree: SyntaxTree) -> list[str]:
        folder, pattern = os.path.dirname(tree.file.path), directive.value
        found = self._search(folder, pattern)
        if not found and (unsaved := os.path.normpath(os.path.join(folder, pattern))) in self.files.overlays:
            return [unsaved]
        if not found:
            hint = "The path is relative to the folder of this file."
            for guess in (pattern + ".mew", pattern.rstrip("/") + "/*.mew", pattern.replace("\\", "/")):
                if pattern and matching_files(folder, guess):
                    hint = f'Did you mean `#load "{guess}"`?'
            self._lose(tree, codes.NO_MATCH, directive.value_span, f"No file matches `{pattern}`", hint)
        return found

    def _name(self, directive: Directive, unit: Unit) -> None:
        name, span = directive.value, directive.value_span
        if unit.name_span:
            title = "The output already has a name"
            self.diagnostics.error(codes.MISPLACED_DIRECTIVE, span, title).note(unit.name_span, "given here")
            return
        unit.name_span = span
        if not naming.is_file_name(name):
            hint = f"Use 1 to {naming.LONGEST_NAME} bytes, none of {naming.NOT_IN_NAMES}"
            hint += ", and no dot or space at either end."
            self.diagnostics.error(codes.BAD_NAME, span, f"`{name}` cannot be the name of an output file", hint)
        elif naming.is_reserved(name):
            title = f"The name `{name}` is kept for .NET or Mew's own assemblies"
            self.diagnostics.error(codes.NAME_TAKEN, span, title)
        else:
            unit.name = name

    def _version(self, directive: Directive, unit: Unit) -> None:
        span = directive.value_span
        if unit.version_span:
            title = "The output already has a version"
            self.diagnostics.error(codes.MISPLACED_DIRECTIVE, span, title).note(unit.version_span, "given here")
        elif naming.is_version(directive.value):
            unit.version, unit.version_span = directive.value, span
        else:
            hint = f'Write three numbers of at most {naming.LARGEST_VERSION_PART}, as in "1.2.0" or "2.0.0-beta.1".'
            self.diagnostics.error(codes.BAD_VERSION, span, f"`{directive.value}` is not a version", hint)

    def _claim_name(self, name: str, path: str, span: int) -> None:
        holder = self._names.setdefault(name.lower(), path)  # .NET ignores case in the names of assemblies.
        if holder != path and not _are_one_assembly(holder, path):
            title = f"The name `{name}` is already taken"
            error = self.diagnostics.error(codes.NAME_TAKEN, span, title, "Choose another with `#name`.")
            if holder in self._units:
                other = self._units[holder]
                error.note(other.name_span or other.trees[0].file.span(0, 0), "by this one")
            else:
                error.note(0, f"it belongs to {'the compiler' if holder in _BUILT_IN else holder}")

    def _reference(self, directive: Directive, unit: Unit) -> None:
        scheme, _, place = directive.value.partition(":")
        span = directive.value_span
        if scheme == "local" and place:
            self._reference_library(unit.folder, place, span, unit)
        elif scheme == "dll" and place:
            self._reference_assembly(place, span, unit)
        elif scheme in ("nuget", "git"):
            self._reference_dependency(scheme, place, span, unit)
        elif scheme == "project" and place:
            self._reference_project(place, span, unit)
        elif scheme == "framework" and place in SHARED_FRAMEWORKS:
            unit.frameworks = _extended(unit.frameworks, place)
        elif scheme == "framework":
            title = f"There is no shared framework `{place}`"
            hint = f"There is {' and '.join(f'`{name}`' for name in SHARED_FRAMEWORKS)}."
            self._refuse(unit, span, title, hint)
        else:
            written = place or directive.value
            hint = f'Write `#reference "{"dll" if written.endswith(".dll") else "local"}:{written}"`.'
            title = "A reference starts with `local:`, `git:`, `nuget:`, `dll:`, `framework:` or `project:`"
            self._refuse(unit, span, title, hint)

    def _reference_project(self, place: str, span: int, unit: Unit) -> None:
        """Mew.targets lists what MSBuild resolved, each time that it builds the project."""
        if not self._search(unit.folder, place):
            hint = "Name the .mewproj file in the folder of this file."
            self._refuse(unit, span, f"There is no file `{place}`", hint)
        for path in self._search(unit.folder, f"obj/{place}.references"):
            for line in os.fsdecode(self.inputs.read(path)).splitlines():
                scheme, _, listed = line.partition(":")
                if scheme == "local":
                    self._reference_library(unit.folder, listed, span, unit)
                elif scheme == "dll":
                    self._reference_assembly(listed, span, unit)

    def _reference_dependency(self, scheme: str, place: str, span: int, unit: Unit) -> None:
        from mewc.driver.dependencies import Dependencies

        if self._dependencies is None:
            self._dependencies = Dependencies(self._start, self.inputs, self.diagnostics, self._may_fetch, span)
        if scheme == "nuget" and (name := self._dependencies.request(place, span, unit.start == self._start)):
            unit.requests[name] = span
        elif scheme == "nuget" or not (folder := self._dependencies.repository(place, span, unit.folder)):
            unit.trees[0].is_damaged = True
        elif self._search(folder, LIBRARY_FILE) and not self._search(folder, PROGRAM_FILE):
            self._reference_library(folder, ".", span, unit)
        else:
            hint = "The top folder of the repository needs a lib.mew, and no main.mew."
            self._refuse(unit, span, f"There is no library in `{place}`", hint)

    def _add_packages(self, packages: list[Package] | None) -> None:
        from mewc.driver.assets import assemblies_of, output_files, reached_from

        for unit in self.units:
            unit.trees[0].is_damaged |= packages is None and bool(unit.requests)
            unit.packages = reached_from(list(unit.requests), packages or [])
            needed = [name for package in unit.packages for name in package.frameworks if name in SHARED_FRAMEWORKS]
            unit.frameworks = _extended(unit.frameworks, *needed)
        for package in self.root.packages:
            span = self.root.requests.get(package.name.lower(), min(self.root.requests.values()))
            for framework in set(package.frameworks) - {*SHARED_FRAMEWORKS, "Microsoft.NETCore.App"}:
                title = f"`{package.name}` needs the shared framework `{framework}`, which Mew cannot use"
                self.diagnostics.error(codes.BAD_REFERENCE, span, title)
            hint = f"Delete {package.folder} to have it restored. If that does not help, choose another version."
            if not all(self._assembly_name(path, span, self.root, hint) for path in assemblies_of([package], [])):
                for unit in self.units:
                    unit.packages = [each for each in unit.packages if each is not package]
            for name, path in output_files(package).items():
                if "/" not in name:
                    self._claim_name(os.path.splitext(name)[0], path, span)

    def _reference_library(self, folder: str, place: str, span: int, unit: Unit) -> None:
        found = self._search(folder, f"{place}/{LIBRARY_FILE}")
        if len(found) != 1:
            hint = "Name a folder that holds lib.mew, relative to the folder of this file."
            self._refuse(unit, span, f"There is no library in `{place}`", hint)
        elif self._search(folder, f"{place}/{PROGRAM_FILE}"):
            hint = "Move the library to a folder of its own."
            self._refuse(unit, span, f"`{place}` has both main.mew and lib.mew", hint)
        elif (library := self._units.get(found[0]) or self._load_unit(found[0])) in self._loading:
            cycle = " -> ".join(member.name for member in [*self._loading[self._loading.index(library) :], library])
            hint = "Move what they share into a library of its own."
            self._lose(unit.trees[0], codes.REFERENCE_CYCLE, span, f"Libraries reference each other: {cycle}", hint)
        else:
            unit.references = _extended(unit.references, *library.references, library)
            unit.assemblies = _extended(unit.assemblies, *library.assemblies)
            unit.frameworks = _extended(unit.frameworks, *library.frameworks)
            unit.requests = library.requests | unit.requests

    def _assembly_name(self, path: str, span: int, unit: Unit, hint: str) -> str:
        """Empty for a file that cannot be used, which it reports."""
        try:
            name = assembly_index(path).assembly_name()
        except MewError:
            name = ""
        if name and not any(map(naming.is_barred, name)):
            return name
        title = f"`{os.path.basename(path)}` is not a .NET assembly, or is damaged"
        self._refuse(unit, span, title, hint)
        return ""

    def _reference_assembly(self, place: str, span: int, unit: Unit) -> None:
        found = self._search(unit.folder, place)
        if not found:
            hint = "The path is relative to the folder of this file."
            self._refuse(unit, span, f"There is no file `{place}`", hint)
        for path in found:
            self.inputs.read(path)
            name = self._assembly_name(path, span, unit, "Build or fetch it again. Bind a C library with `[ffi]`.")
            if not name:
                continue
            first = self.assemblies.setdefault(name, path)
            if self.inputs.files[first] != self.inputs.files[path]:
                hint = f"Another is {first}. Reference one version everywhere."
                self.diagnostics.error(codes.NAME_TAKEN, span, f"Two different assemblies are named `{name}`", hint)
            self._claim_name(name, first, span)
            unit.assemblies = _extended(unit.assemblies, first)


def _extended(known: list[T], *more: T) -> list[T]:
    return list(dict.fromkeys([*known, *more]))


def _are_one_assembly(first: str, second: str) -> bool:
    """Two packages may each bring a copy."""
    import filecmp

    return first.endswith(".dll") and filecmp.cmp(first, second, shallow=False)


def _move_hint(tree: SyntaxTree, unit: Unit) -> str:
    if is_library(tree.file.path):
        return 'Use a library with `#reference "local:FOLDER"`, not with `#load`.'
    return f"Move it to {os.path.basename(unit.start)}."
