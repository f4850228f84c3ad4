"""A digest of the code that a task can run, so that an edit makes just the tasks that it could affect run again."""

from __future__ import annotations

import re
from typing import final

from mewc.hir.declarations.scopes import FileScope
from mewc.hir.declarations.world import World
from mewc.symbols.model import LibraryKind
from mewc.syntax.declarations import ImplDeclaration
from mewc.syntax.nodes import Node
from mewc.syntax.tasks import BuildDeclaration
from mewc.toolchain.locations import digest


def text_of(file: FileScope, node: Node) -> str:
    return file.tree.file.text[node.start : node.end].replace("\r\n", "\n")


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text)


@final
class CodeDigests:
    """Goes by names alone, and so errs towards running. Every `impl`, library and DLL counts for every task."""

    def __init__(self, world: World, files: list[FileScope]) -> None:
        self._named: dict[str, list[str]] = {}
        self._impls: list[str] = []
        libraries = [file.tree.file.text for file in world.files.values() if file.library.kind is LibraryKind.LIBRARY]
        for path in world.host.dll_paths:
            with open(path, "rb") as assembly:
                libraries.append(digest(assembly.read()))
        self._libraries = digest("".join(libraries).encode())
        for file in files:
            for node in file.tree.declarations:
                if isinstance(node, ImplDeclaration):
                    self._impls.append(_with_uses(file, node))
                elif not isinstance(node, BuildDeclaration):
                    self._named.setdefault(node.name, []).append(_with_uses(file, node))

    def of(self, file: FileScope, task: Node) -> str:
        texts = [self._libraries, _with_uses(file, task), *self._impls]
        seen: set[str] = set()
        for text in texts:  # It grows meanwhile.
            for word in words_in(text):
                if word not in seen:
                    seen.add(word)
                    texts += self._named.get(word, [])
        return digest("\0".join(texts).encode())


def _with_uses(file: FileScope, node: Node) -> str:
    return "".join([f"{namespace.full_name};" for namespace in file.uses]) + text_of(file, node)
