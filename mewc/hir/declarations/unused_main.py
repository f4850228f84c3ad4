"""Warns of a `fn main` that was written to start the program, as it would in other languages."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import I32, VOID
from mewc.syntax.expressions import MemberAccess, Name
from mewc.syntax.nodes import Node
from mewc.syntax.tree import SyntaxTree

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def check(world: World, trees: list[SyntaxTree]) -> None:
    """`trees` are a program's files, the starting one first."""
    for tree in trees:
        for function in world.files[tree.file.id].declared.get("main", []):
            if isinstance(function, FunctionSymbol) and not function.is_test:
                if not any([each.is_damaged for each in trees]) and not _is_named(trees, world.origin(function).syntax):
                    _report(world, function, tree is trees[0], tree)
                return


def _is_named(trees: list[SyntaxTree], declaration: Node | None) -> bool:
    """By its spelling alone, since bodies are bound later and only on demand. Its own calls do not count."""
    pending: list[Node] = [*reversed(trees)]
    while pending:
        node = pending.pop()
        if isinstance(node, (Name, MemberAccess)) and node.name == "main":
            return True
        if node is not declaration:
            pending += node.children()
    return False


def _report(world: World, function: FunctionSymbol, is_in_start: bool, tree: SyntaxTree) -> None:
    call = "return main();" if function.result is I32 else "main();"
    hint = f"A program starts at the top-level statements of its starting file. Add `{call}` there."
    warning = world.diagnostics.warning(codes.UNUSED_MAIN, function.span, "Nothing calls `main`", hint)
    if is_in_start and not function.parameters and function.result in (I32, VOID):
        end = len(tree.file.text)
        warning.fix(f"Add `{call}`", tree.file.span(end, end), f"\n{call}\n")
