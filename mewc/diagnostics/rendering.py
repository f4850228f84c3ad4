"""Turns diagnostics into text for people and into plain data for tools."""

from __future__ import annotations

import os
from typing import Final
from unicodedata import category, east_asian_width

from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import NO_SPAN, SourceFile, SourceMap, span_end, span_file_id, span_start
from mewc.toolchain.locations import STD_FOLDER

_RED: Final = "1;31"
_YELLOW: Final = "1;33"
_BLUE: Final = "1;34"
_CYAN: Final = "1;36"
_BOLD: Final = "1"
_WIDEST_EXCERPT: Final = 140
_LEAD_IN: Final = 50


def in_source_order(diagnostics: list[Diagnostic], sources: SourceMap) -> list[Diagnostic]:
    """Sorted by file and place, without repeats."""
    unique = {(item.span, item.code, item.title): item for item in reversed(diagnostics)}
    return sorted(
        reversed(list(unique.values())),
        key=lambda item: (sources.file_of(item.span).path if item.span != NO_SPAN else "", span_start(item.span)),
    )


def shown_path(path: str, base: str) -> str:
    """Relative to `base` where that is shorter. The standard library reads the same wherever it is installed."""
    if path.startswith(STD_FOLDER + os.sep):
        return "<std>" + path.removeprefix(STD_FOLDER).replace(os.sep, "/")
    return min(relative_path(path, base), path, key=len) if os.path.isabs(path) else path


def relative_path(path: str, base: str) -> str:
    try:
        return os.path.relpath(path, base)
    except ValueError:  # It is on another drive.
        return path


def render(diagnostic: Diagnostic, sources: SourceMap, base: str, colour: bool = False) -> str:
    """The heading, an excerpt for each file that is pointed at, and the hint. Paths are shown relative to `base`."""
    tone = _RED if diagnostic.is_error else _YELLOW
    kind = "Error" if diagnostic.is_error else "Warning"
    heading = paint(f"{kind} [MEW{diagnostic.code:04}]", tone, colour)
    lines = [heading + paint(": " + _printable(diagnostic.title), _BOLD, colour)]

    by_file: dict[int, list[tuple[int, str]]] = {}
    margin = 1
    for span, label in [(diagnostic.span, ""), *diagnostic.notes]:
        if span != NO_SPAN:
            by_file.setdefault(span_file_id(span), []).append((span, label))
            margin = max(margin, len(str(sources.file_of(span).line_of(span_start(span)))))
    for file_id, marks in by_file.items():
        file = sources.files[file_id]
        line, column = file.position(span_start(marks[0][0]))
        place = _printable(f"{shown_path(file.path, base)}:{line}:{column}")
        lines.append(" " * margin + paint("--> ", _BLUE, colour) + place)
        lines += _excerpt(file, marks, margin, tone, colour)

    remarks = [("note", label) for span, label in diagnostic.notes if span == NO_SPAN]
    if diagnostic.hint:
        remarks.append(("hint", diagnostic.hint))
    for kind, remark in remarks:
        text = ("\n" + " " * (margin + 9)).join([_printable(part) for part in remark.split("\n")])
        lines.append(" " * margin + paint(f" = {kind}: ", _CYAN, colour) + text)
    return "\n".join(lines) + "\n"


def as_data(diagnostic: Diagnostic, sources: SourceMap) -> dict[str, object]:
    return {
        "code": f"MEW{diagnostic.code:04}",
        "severity": "error" if diagnostic.is_error else "warning",
        "message": diagnostic.title,
        "hint": diagnostic.hint,
        **_place(diagnostic.span, sources),
        "notes": [{"message": label, **_place(span, sources)} for span, label in diagnostic.notes],
    }


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def _place(span: int, sources: SourceMap) -> dict[str, object]:
    if span == NO_SPAN:
        return {"path": None, "line": 0, "column": 0, "end_line": 0, "end_column": 0}
    file = sources.file_of(span)
    line, column = file.position(span_start(span))
    end_line, end_column = file.position(span_end(span))
    return {"path": file.path, "line": line, "column": column, "end_line": end_line, "end_column": end_column}


def _excerpt(file: SourceFile, marks: list[tuple[int, str]], margin: int, tone: str, colour: bool) -> list[str]:
    """The marked lines in order. A span that runs on over several lines is marked on its first."""
    gutter = paint(" " * margin + " |", _BLUE, colour)
    lines = [gutter]
    shown_line = 0
    shown_from = 0
    for span, label in sorted(marks, key=lambda mark: span_start(mark[0])):
        line, column = file.position(span_start(span))
        text = file.line_text(line)
        start = min(column - 1, len(text))
        if line != shown_line or start >= shown_from + _WIDEST_EXCERPT:
            if shown_line and line > shown_line + 1:
                lines.append(paint(" " * margin + " :", _BLUE, colour))
            shown_line = line
            shown_from = max(0, start - _LEAD_IN) if len(text) > _WIDEST_EXCERPT else 0
            cut = "..." if len(text) > shown_from + _WIDEST_EXCERPT else ""
            shown = ("..." if shown_from else "") + _printable(text[shown_from : shown_from + _WIDEST_EXCERPT]) + cut
            lines.append((paint(f"{str(line).rjust(margin)} |", _BLUE, colour) + " " + shown).rstrip(" "))
        end = min(start + span_end(span) - span_start(span), shown_from + _WIDEST_EXCERPT)
        indent = (3 if shown_from else 0) + _width(text[shown_from:start])
        length = max(1, _width(text[start:end]))
        underline = "-" * length + " " + _printable(label) if label else "^" * length
        lines.append(gutter + " " * (indent + 1) + paint(underline, _BLUE if label else tone, colour))
    return lines


def _printable(text: str) -> str:
    """Without the control characters by which source text could steer a terminal."""
    text = text.replace("\t", "    ")
    if text.isprintable():
        return text
    return "".join(["\ufffd" if _steers_terminal(character) else character for character in text])


def _steers_terminal(character: str) -> bool:
    return category(character) in ("Cc", "Cs") or "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"


def _width(text: str) -> int:
    """In terminal cells."""
    width = 0
    for character in _printable(text):
        if category(character) not in ("Mn", "Me", "Cf"):
            width += 2 if east_asian_width(character) in ("W", "F") else 1
    return width
