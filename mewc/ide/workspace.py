"""The files that an editor has open, and the projects that they belong to."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mewc.driver.loading import Project
from mewc.driver.paths import BUILD_FILE, LIBRARY_FILE, PROGRAM_FILE, RUNTIME_START, STD_START, matching_files
from mewc.driver.reading import Files
from mewc.ide.analysis import Analysis

_STARTING_FILES = (PROGRAM_FILE, LIBRARY_FILE, BUILD_FILE)
_RELEASES_PER_FULL_COLLECTION = 50  # An analysis that outlives one collection is old, and only a full one frees it.


class State(NamedTuple):
    """While it stays the same, so do a project's diagnostics."""

    digests: dict[str, str]  # By path.
    loading_errors: int  # Fetching a package mends one, though no file changes.


def state_of(project: Project) -> State:
    return State(project.inputs.files, project.diagnostics.error_count)


class Workspace:
    """Paths are real paths."""

    def __init__(self) -> None:
        self.files = Files()
        self.buffers = self.files.overlays
        self.folders: set[str] = set()
        self._analyses: dict[str, Analysis] = {}
        self._kept: list[Analysis] = []
        self._releases = 0

    def analysis_of(self, path: str) -> Analysis:
        return self.analyse(self.project_of(path))

    def analyse(self, project: Project) -> Analysis:
        """The last analysis, unless a file has changed since, in a buffer or on disk."""
        start = project.root.start
        known = self._analyses.get(start)
        if known is None or state_of(known.project) != state_of(project):
            known = self._analyses[start] = Analysis(project)
        return known

    @contextmanager
    def kept(self, analysis: Analysis) -> Iterator[Analysis]:
        """Spares an analysis from `release` while its user waits."""
        self._kept.append(analysis)
        try:
            yield analysis
        finally:
            self._kept.remove(analysis)

    def release(self) -> None:
        """Frees the analyses, which hold cycles. The trees stay, and once they are old the collector passes them by."""
        for start in [start for start in self._analyses if self._analyses[start] not in self._kept]:
            self._analyses.pop(start).references.clear()
        self._releases += 1
        gc.collect(0 if self._releases % _RELEASES_PER_FULL_COLLECTION else 2)

    def open_projects(self) -> list[Project]:
        projects: list[Project] = []
        for path in self.buffers:
            if not any(_loads(project, path) for project in projects):
                projects.append(self.project_of(path))
        return projects

    def project_of(self, path: str) -> Project:
        """That of the nearest starting file that loads this one. A file that none loads is a program of its own."""
        for start in (STD_START, RUNTIME_START):
            if path.startswith(start + os.sep) and os.path.isfile(path):
                return Project(start, self.files)
        if os.path.basename(path) not in _STARTING_FILES:
            others = [other for other in self.buffers if other != path]
            starts = [start for file in [path, *others] for start in self._starts_above(file)]
            for start in dict.fromkeys([*starts, *others]):
                if _loads(project := Project(start, self.files), path):
                    return project
        return Project(path, self.files)

    def _starts_above(self, path: str) -> list[str]:
        starts = []
        while (folder := os.path.dirname(path)) != path:
            starts += [os.path.join(folder, name) for name in _STARTING_FILES]
            path = folder
        return [start for start in starts if start in self.buffers or os.path.isfile(start)]

    def analyses_reaching(self, path: str) -> list[Analysis]:
        """Of every open project, and every project in the workspace's folders, that includes a file."""
        starts = [project.root.start for project in self.open_projects()]
        for folder in sorted(self.folders):
            for name in _STARTING_FILES:
                starts += matching_files(folder, f"**/{name}", skip_unreadable=True)
        projects = [Project(start, self.files) for start in dict.fromkeys(starts)]
        return [self.analyse(project) for project in projects if path in project.inputs.files]


def _loads(project: Project, path: str) -> bool:
    return any(tree.file.path == path for tree in project.root.trees)
