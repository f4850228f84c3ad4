"""Writes docs/library.md from the public declarations of std/ and their doc comments."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from mewc.diagnostics.source import SourceFile
from mewc.syntax import declarations as ast
from mewc.syntax.parser import parse

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "docs" / "library.md"
INTRODUCTION = """\
<!-- Written by tools/library_reference.py from the doc comments in std/. -->
# The standard library

The library is written in Mew, and behaves alike on every target. `std` is always in reach. The other namespaces need
a line such as `use std.collections;`, or their full names. Strings are measured in code points.
"""
Container = ast.TypeDeclaration | ast.UnionDeclaration | ast.InterfaceDeclaration


@dataclass
class Section:
    """A type with its members, or the functions and constants of a namespace."""

    heading: str = ""
    doc: str = ""
    is_public: bool = True
    interfaces: list[str] = field(default_factory=list)
    members: list[tuple[list[str], str]] = field(default_factory=list)

    def add(self, member: ast.Declaration, text: str, condition: str = "") -> None:
        written = signature(member, text)
        if member.doc:
            self.members.append(([written], " ".join(member.doc.split()) + condition))
        elif self.members and f"fn {member.name}(" in self.members[-1][0][0]:
            self.members[-1][0].append(written)
        else:
            raise ValueError(f"`{written}` has no doc comment")


def signature(declaration: ast.Declaration, text: str) -> str:
    written = " ".join(text[declaration.start : declaration.end].split())
    if not isinstance(declaration, ast.UnionDeclaration):
        written = re.split(r" \{|;", written)[0]
    written = re.sub(r"\bpub |\[(inline|apart)\] |,(?= \})", "", written)
    return written.replace("( ", "(").replace(", )", ")")


def read_sections() -> dict[str, dict[str, Section]]:
    namespaces: dict[str, dict[str, Section]] = defaultdict(lambda: defaultdict(Section))
    for path in sorted((ROOT / "std").rglob("*.mew")):
        text = path.read_text(encoding="utf-8")
        tree = parse(SourceFile(0, str(path), text, text.encode()))
        assert tree.namespace is not None
        for declaration in tree.declarations:
            add_declaration(namespaces[tree.namespace.name], declaration, text)
    return namespaces


def add_declaration(sections: dict[str, Section], declaration: ast.Declaration, text: str) -> None:
    condition = ""
    if isinstance(declaration, ast.ImplDeclaration):
        name, _, parameters = text[declaration.target.start : declaration.target.end].partition("<")
        section = sections[name]
        if ":" in parameters:
            condition = f" Only where `{parameters[:-1]}`."
        if declaration.interface is not None:
            section.interfaces.append(text[declaration.interface.start : declaration.interface.end])
            return
    elif isinstance(declaration, Container):
        section = sections[declaration.name]
        section.heading = signature(declaration, text)
        section.doc = declaration.doc.strip()
        section.is_public = bool(declaration.modifiers & ast.PUB)
    else:
        if declaration.modifiers & ast.PUB:
            sections[""].add(declaration, text)
        return
    if section.is_public and not isinstance(declaration, ast.UnionDeclaration):
        for member in declaration.members:
            if member.modifiers & ast.PUB or isinstance(declaration, ast.InterfaceDeclaration):
                section.add(member, text, condition)


def overloads(signatures: list[str]) -> str:
    # One line stands for a function that is repeated for every number type.
    if len(signatures) > 1 and len({re.sub(r"\b[iuf]\d+\b", "N", written) for written in signatures}) == 1:
        types = [re.findall(r"\b[iuf]\d+\b", written)[0] for written in signatures]
        return f"`{signatures[0].replace(types[0], 'N')}`, where `N` is one of `{' '.join(types)}`"
    return "<br>".join(f"`{written}`" for written in signatures)


def section_lines(name: str, section: Section) -> list[str]:
    lines = [f"### {name}", ""] if name else []
    if section.heading:
        implemented = ", ".join(f"`{interface}`" for interface in section.interfaces)
        lines += [f"`{section.heading}`" + (f" implements {implemented}." if implemented else ""), "", section.doc, ""]
    if section.members:
        rows = [(overloads(signatures), doc.replace("|", "\\|")) for signatures, doc in section.members]
        lines += ["| Declaration | Meaning |", "|---|---|", *(f"| {written} | {doc} |" for written, doc in rows), ""]
    return lines


def reference() -> str:
    contents = ["| Namespace | Holds |", "|---|---|"]
    body: list[str] = []
    for namespace, sections in sorted(read_sections().items()):
        shown = [name for name, each in sections.items() if each.is_public and (each.heading or each.members)]
        public = sorted(shown, key=str.lower)
        if not public:
            continue
        anchor = namespace.replace(".", "")
        held = ", ".join(f"[{name}](#{name.lower()})" if name else f"[functions](#{anchor})" for name in public)
        contents.append(f"| [{namespace}](#{anchor}) | {held} |")
        body += [f"## {namespace}", ""]
        for name in public:
            body += section_lines(name, sections[name])
    return "\n".join([INTRODUCTION, *contents, "", *body])


if __name__ == "__main__":
    TARGET.write_text(reference(), encoding="utf-8")
