"""Where a declaration stands: its file, and the type and type parameters around it."""

from __future__ import annotations

from typing import final

from mewc.symbols.model import Declared, Library, Namespace
from mewc.symbols.types import Type
from mewc.syntax.nodes import Node
from mewc.syntax.tree import SyntaxTree


@final
class FileScope:
    def __init__(self, tree: SyntaxTree, library: Library, namespace: Namespace, order: int) -> None:
        self.tree = tree
        self.library = library
        self.namespace = namespace
        self.order = order  # Among its library's files.
        self.declared: dict[str, list[Declared]] = {}
        self.uses: list[Namespace] = []
        self.std_uses: list[Namespace] = []
        self.host_uses: list[Namespace] = []
        # A `use` failed or declarations were lost, so a name that is not found is likely to come from there.
        self.is_uncertain = False


@final
class Scope:
    def __init__(self, file: FileScope, owner: Type | None, parent: Scope | None) -> None:
        self.file = file
        self.owner = owner
        self.parent = parent
        self.is_conditional = False  # An `impl` with bounds of its own.
        self.types: dict[str, Type] = {}

    def type_named(self, name: str) -> Type | None:
        """A type parameter or associated type."""
        found = self.types.get(name)
        if found is None and self.parent is not None:
            return self.parent.type_named(name)
        return found


@final
class Origin:
    """A function's syntax is its declaration, an accessor, the file (for the entry), or None for a field's accessor."""

    def __init__(self, scope: Scope, syntax: Node | None) -> None:
        self.scope = scope
        self.syntax = syntax
