"""Checks the open projects in the background, and publishes their diagnostics."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable
from time import perf_counter

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from mewc.driver.loading import Project
from mewc.ide.analysis import Analysis
from mewc.ide.protocol import Translator
from mewc.ide.workspace import State, Workspace, state_of
from mewc.symbols.model import FunctionSymbol

# In seconds.
PAUSE = 0.015  # after an edit, so that the request that came with it is answered first
_SLICE = 0.005  # of checking, between looks at the input
_IDLE = 5.0  # before all memory is collected

_MOST_YOUNG_OBJECTS = 200_000  # that may pile up while edits come without a pause

Findings = dict[str, list[tuple[lsp.Diagnostic, list[lsp.CodeAction]]]]  # By path, each with its fixes.


async def check_in_slices(
    analysis: Analysis, functions: list[FunctionSymbol], is_wanted: Callable[[], bool] = lambda: True
) -> None:
    deadline = perf_counter() + _SLICE
    for function in functions:
        analysis.check(function)
        if perf_counter() > deadline:
            await asyncio.sleep(_SLICE / 10)
            if not is_wanted():
                return
            deadline = perf_counter() + _SLICE


class Checker:
    def __init__(self, server: LanguageServer, projects: Workspace, translate: Translator) -> None:
        self._server = server
        self._projects = projects
        self._translate = translate
        self.edited: dict[str, int] = {}  # The version of each buffer whose diagnostics are due.
        self._published: dict[str, list[lsp.Diagnostic]] = {}  # By URI.
        self._checked: dict[str, tuple[State, Findings]] = {}  # By starting file.
        self._task: asyncio.Task[None] | None = None
        self.is_current = asyncio.Event()  # Set while the published diagnostics are those of the buffers.
        self.is_current.set()

    def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()

    def check_soon(self) -> None:
        self.stop()
        self.is_current.clear()
        self._task = asyncio.create_task(self._check())

    async def fixes(self, path: str, place: lsp.Range) -> list[lsp.CodeAction]:
        """Of the diagnostics that touch a place."""
        await self.is_current.wait()
        actions = {
            (action.title, str(action.edit)): action
            for _, findings in self._checked.values()
            for diagnostic, fixes in findings.get(path, [])
            if diagnostic.range.start <= place.end and place.start <= diagnostic.range.end
            for action in fixes
        }
        return list(actions.values())

    async def _check(self) -> None:
        """The next edit cancels this wherever it waits."""
        if gc.get_count()[0] < _MOST_YOUNG_OBJECTS:
            await asyncio.sleep(PAUSE)
        self._projects.release()
        try:
            earlier = self._checked
            self._checked = {
                project.root.start: (state_of(project), await self._findings(project))
                for project in self._projects.open_projects()
            }
            if self._reaches_other_buffers(earlier):
                self._ask_for_refresh()
            self._publish()
        except Exception as error:
            self._checked = {}
            message = f"Internal error while checking: {error!r}"
            self._server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Error, message))
        self.is_current.set()
        self._projects.release()
        await asyncio.sleep(_IDLE)
        self._projects.release()
        gc.collect()

    async def _findings(self, project: Project) -> Findings:
        state, found = self._checked.get(project.root.start, (None, {}))
        if state == state_of(project):
            return found
        analysis = self._projects.analyse(project)
        await check_in_slices(analysis, analysis.functions)
        found = {}
        for finding in analysis.findings():
            file = analysis.file_of(finding.span or project.root.trees[0].span)
            diagnostic = self._translate.diagnostic(finding, file, analysis.world.sources)
            fixes = [self._translate.quick_fix(fix, analysis.file_of(fix.span), diagnostic) for fix in finding.fixes]
            found.setdefault(file.path, []).append((diagnostic, fixes))
        return found

    def _reaches_other_buffers(self, earlier: dict[str, tuple[State, Findings]]) -> bool:
        """Whether a project has changed under a buffer that was not itself edited."""
        return any(
            path in state.digests and path not in self.edited
            for start, (state, _) in self._checked.items()
            if start in earlier and earlier[start][0] != state
            for path in self._projects.buffers
        )

    def _ask_for_refresh(self) -> None:
        if self._translate.client.refreshes_tokens:
            self._server.workspace_semantic_tokens_refresh(None)
        if self._translate.client.refreshes_hints:
            self._server.workspace_inlay_hint_refresh(None)

    def _publish(self) -> None:
        uri_of = self._translate.uris.uri
        versions = {uri_of(path): version for path, version in self.edited.items()}
        found: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in [*self._published, *versions]}
        for _, findings in self._checked.values():
            for path, items in findings.items():
                found.setdefault(uri_of(path), []).extend(diagnostic for diagnostic, _ in items)
        for uri, diagnostics in found.items():
            # Two projects may share a file.
            diagnostics[:] = {(str(item.range), item.message): item for item in diagnostics}.values()
            if uri in versions or diagnostics != self._published.get(uri, []):
                params = lsp.PublishDiagnosticsParams(uri, diagnostics, versions.get(uri))
                self._server.text_document_publish_diagnostics(params)
        self._published = {uri: diagnostics for uri, diagnostics in found.items() if diagnostics}
        self.edited.clear()
