"""Tells the PDB where a method's IL comes from, and what its locals are called."""

from __future__ import annotations

import os
from bisect import bisect_left

from mewc.cil.emitter import Emitter
from mewc.diagnostics.source import SourceFile, span_end, span_file_id, span_start
from mewc.lir.model import Instruction, Method


def mark(e: Emitter, span: int) -> None:
    """Code that was inlined from another library stays part of the statement that called it."""
    if span_file_id(span) in e.documents:
        e.code.mark(span)


def is_on_new_line(e: Emitter, span: int) -> bool:
    marks = e.code.marks
    if not marks or span_file_id(span) != span_file_id(marks[-1].origin):
        return False
    file = e.program.sources.file_of(span)
    return file.position(span_start(span))[0] != file.position(span_start(marks[-1].origin))[0]


def describe(e: Emitter, method: Method, token: int, size: int, locals_signature: int) -> None:
    code = e.code
    if e.trace is not None:
        by_offset: dict[int, list[Instruction]] = {}
        for label, instruction in e.traced:
            by_offset.setdefault(code.offset_of(label), []).append(instruction)
        e.trace[token] = (method, by_offset)
        e.traced.clear()
    if code.marks:
        _add_points(e)
    e.pdb.end_method(locals_signature)
    if e.is_debug and code.marks:
        _add_exact_scopes(e, method, token, size)
    elif method.locals and size:
        e.pdb.add_scope(token, 0, size)
        _add_variables(e, method, [slot for slot, local in enumerate(method.locals) if local.name])


def _document(e: Emitter, file: SourceFile) -> int:
    if not e.documents[file.id]:
        e.documents[file.id] = e.pdb.add_document(os.path.abspath(file.path), file.data)
    return e.documents[file.id]


def _line_index(starts: list[int], offset: int, guess: int) -> int:
    """Statements mostly follow each other closely, so the search widens from the line of the last one."""
    low, high, step = guess, guess + 1, 1
    while starts[low] > offset:
        low, high, step = max(low - step, 0), low, step * 2
    while high < len(starts) and starts[high] <= offset:
        low, high, step = high, min(high + step, len(starts)), step * 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if starts[middle] <= offset else (low, middle)
    return low


def _add_points(e: Emitter) -> None:
    marks = e.code.marks
    if marks[0].offset:
        e.pdb.add_hidden_point(0)
    file = e.program.sources.file_of(marks[0].origin)
    document, starts, line = _document(e, file), file.line_starts(), 0
    for each in marks:
        span = each.origin
        if span_file_id(span) != file.id:
            file = e.program.sources.file_of(span)
            document, starts, line = _document(e, file), file.line_starts(), 0
        start, end = span_start(span), span_end(span)
        line = _line_index(starts, start, line)
        last = _line_index(starts, end, line)
        e.pdb.add_point(each.offset, document, line + 1, start - starts[line] + 1, last + 1, end - starts[last] + 1)


def _add_variables(e: Emitter, method: Method, slots: list[int]) -> None:
    """A scope holds a name once. Where it has several locals of one name, the first stands for them."""
    seen: set[str] = set()
    for slot in slots:
        name = method.locals[slot].name
        if name not in seen:
            seen.add(name)
            e.pdb.add_variable(slot, name)


def _add_exact_scopes(e: Emitter, method: Method, token: int, size: int) -> None:
    """Maps a place in the source to the first IL that comes from there or later. That keeps scopes nested."""
    points = sorted([(span_start(each.origin), each.offset) for each in e.code.marks])
    places = [place for place, _ in points]
    firsts = [offset for _, offset in points] + [size]
    for index in range(len(points) - 1, -1, -1):
        firsts[index] = min(firsts[index], firsts[index + 1])
    scopes: dict[tuple[int, int], list[int]] = {(0, -size): []}
    for slot, local in enumerate(method.locals):
        if local.name:
            start = firsts[bisect_left(places, span_start(local.scope))] if local.scope else 0
            end = firsts[bisect_left(places, span_end(local.scope))] if local.scope else size
            if start < end:
                scopes.setdefault((start, -end), []).append(slot)
    for start, negated_end in sorted(scopes):
        e.pdb.add_scope(token, start, -negated_end)
        _add_variables(e, method, scopes[start, negated_end])
