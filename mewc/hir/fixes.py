"""The edits that go with some hints, which an editor offers as quick fixes."""

from __future__ import annotations

from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import make_span, span_file_id, span_start
from mewc.syntax.expressions import MatchExpression
from mewc.syntax.nodes import Block
from mewc.syntax.statements import MatchStatement
from mewc.syntax.tree import SyntaxTree


def before(span: int) -> int:
    return make_span(span_file_id(span), span_start(span), span_start(span))


def add_use(error: Diagnostic, tree: SyntaxTree, namespace: str) -> None:
    """After the last `use` or the `namespace`; without them, at the top but below `#!`."""
    line = f"use {namespace};"
    text = tree.file.text
    last = tree.uses[-1] if tree.uses else tree.namespace
    if last is not None:
        offset = text.find(";", last.end - 1) + 1
        rest = text[offset:].partition("\n")[0].rstrip()
        offset += len(rest) if rest.lstrip().startswith("//") else 0
        added = f"\n{line}" if tree.uses else f"\n\n{line}"
    else:
        offset = text.find("\n") + 1 if text.startswith("#!") else 0
        added = f"{line}\n\n"
    error.fix(f"Add `{line}`", tree.file.span(offset, offset), added)


def add_mut_to_field(error: Diagnostic, tree: SyntaxTree, name: str, name_span: int) -> None:
    keyword = tree.file.text.rfind("field", 0, span_start(name_span))
    error.fix(f"Make `{name}` mutable", tree.file.span(keyword, keyword), "mut ")


def add_arms(error: Diagnostic, tree: SyntaxTree, match_span: int, patterns: list[str]) -> None:
    """After the last arm, in the layout of the others."""
    for node in tree.path_to(span_start(match_span)):
        if isinstance(node, (MatchStatement, MatchExpression)) and node.span == match_span:
            text = tree.file.text
            close = node.end - 1
            start = node.arms[-1].end if node.arms else len(text[:close].rstrip())
            tail = text[start:close].rstrip()  # A comma, comments, both or neither.
            needs_comma = bool(node.arms) and not isinstance(node.arms[-1].body, Block)
            added = "," + tail if needs_comma and not tail.lstrip().startswith(",") else tail
            margin = "\n" + _margin(text, node.start)
            is_one_line = bool(node.arms) and "\n" not in text[node.arms[0].start : close]
            gap = " " if is_one_line else margin + "    "
            body = "{ }" if isinstance(node, MatchStatement) else 'panic("not written yet"),'
            added += "".join([f"{gap}{pattern} => {body}" for pattern in patterns])
            title = "Add the missing arm" + ("s" if len(patterns) > 1 else "")
            error.fix(title, tree.file.span(start, close), added + (" " if is_one_line else margin))


def _margin(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]
