"""Prints the AST as an outline, one node to a line."""

from __future__ import annotations

from enum import Enum
from typing import Final

from mewc.diagnostics.phrases import quoted
from mewc.syntax.declarations import MODIFIER_NAMES, Declaration, NamespaceName
from mewc.syntax.expressions import BoolLiteral, CharLiteral, FloatLiteral, IntegerLiteral, StringLiteral
from mewc.syntax.nodes import Node, TypeSyntax
from mewc.syntax.tree import Directive, SyntaxTree

_FLAGS: Final = {
    "is_mutable": "mut",
    "gathers": "gathering",
    "is_inclusive": "inclusive",
    "is_damaged": "damaged",
    "is_rule": "rule",
    "is_output": "out",
}
# The children that their place alone does not explain.
_ROLES: Final = "namespace interface result default getter setter condition then otherwise guard size".split()
_MAX_INDENT: Final = 100


def format_tree(tree: SyntaxTree) -> str:
    return format_node(tree, tree)


def format_node(tree: SyntaxTree, root: Node) -> str:
    return "".join([line + "\n" for line, _ in outline(tree, root)])


def outline(tree: SyntaxTree, root: Node) -> list[tuple[str, int]]:
    """Each line, with the span of its node."""
    lines: list[tuple[str, int]] = []
    pending = [(root, "", 0)]
    while pending:
        node, role, depth = pending.pop()
        lines.append(("  " * min(depth, _MAX_INDENT) + role + _label(tree, node), node.span))
        if isinstance(node, (TypeSyntax, NamespaceName)):
            continue
        unnamed = "needs: " if isinstance(node, Declaration) else "use: "
        roles = {id(getattr(node, name, None)): name + ": " for name in _ROLES}
        for child in reversed(node.children()):
            pending.append(
                (child, roles.get(id(child), unnamed if isinstance(child, NamespaceName) else ""), depth + 1)
            )
    return lines


def _label(tree: SyntaxTree, node: Node) -> str:
    words = [type(node).__name__]
    if isinstance(node, (TypeSyntax, Directive, IntegerLiteral, FloatLiteral, CharLiteral, BoolLiteral)):
        words.append(" ".join(tree.file.text[node.start : node.end].split()))
    elif isinstance(node, StringLiteral):
        words.append(quoted(node.value, '"'))
    else:
        if isinstance(node, Declaration):
            words += [MODIFIER_NAMES[modifier.flag] for modifier in node.written_modifiers]
        operator = getattr(node, "operator", "")
        assigns = "=" if words[0] == "Assignment" else ""
        words.append((operator.value if isinstance(operator, Enum) else "") + assigns)
        words.append(getattr(node, "name", ""))
        words += [f"({word})" for name, word in _FLAGS.items() if getattr(node, name, False)]
    return " ".join([word for word in words if word])
