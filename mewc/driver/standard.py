"""Adds `std` to a compilation without parsing it: a file is parsed when a name that its outline lists is needed."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable

from mewc.cache import read_file, write_atomically
from mewc.driver.loading import STD_NAME, Project
from mewc.driver.paths import STD_START
from mewc.driver.reading import Files
from mewc.hir.declarations.declare import defer_library
from mewc.hir.declarations.deferred import outline
from mewc.hir.declarations.world import World
from mewc.symbols.model import Library, LibraryKind
from mewc.syntax.tree import SyntaxTree
from mewc.toolchain.locations import compiler_fingerprint
from mewc.toolchain.store import stored_folder


def declare_std(world: World, files: Files) -> Library:
    def loader(path: str) -> Callable[[], SyntaxTree]:
        return lambda: files.tree(path, STD_NAME)

    folder = stored_folder("outlines", compiler_fingerprint(), _write_outlines)
    outlines = marshal.loads(read_file(os.path.join(folder, "std")))
    library = Library(STD_NAME, LibraryKind.STD)
    defer_library(world, library, [(names, loader(path)) for path, names in outlines])
    return library


def _write_outlines(folder: str) -> None:
    outlines = [(tree.file.path, outline(tree)) for tree in Project(STD_START).root.trees]
    write_atomically(os.path.join(folder, "std"), marshal.dumps(outlines))
