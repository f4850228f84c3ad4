"""Writes a library's assembly, disassembles those bytes, and ties each instruction back to the source."""

from __future__ import annotations

from typing import final

from mewc.cil.assembly import emit_assembly
from mewc.cil.ecma.disassembler import NO_OFFSET, Disassembler
from mewc.cil.emitter import Emitter
from mewc.diagnostics.source import NO_SPAN
from mewc.lir.model import Instruction, Method, Program, SlotAccess, is_derived, shown_span
from mewc.lir.printer import slot_name, with_comment
from mewc.symbols.model import FunctionSymbol, Library
from mewc.symbols.origins import SourceComments


@final
class Section:
    """A type's heading or a method, as lines with their spans. `symbol` is None for what has no LIR body."""

    def __init__(self, name: str, symbol: FunctionSymbol | None, lines: list[tuple[str, int]]) -> None:
        self.name = name
        self.symbol = symbol
        self.lines = lines
        self.is_derived = False  # Code with no source, such as a constructor or a union's text.


def list_assembly(program: Program, library: Library, commented: bool = False) -> list[Section]:
    """`commented` puts each line of source above its code, and names variables."""
    trace: dict[int, tuple[Method, dict[int, list[Instruction]]]] = {}
    emitter = Emitter(program, library)
    emitter.trace = trace
    dll = emit_assembly(emitter).dll
    if not dll:
        return []
    disassembler = Disassembler(dll)
    sections: list[Section] = []
    for type in disassembler.types():
        type_name = disassembler.speller.token(type)
        sections.append(Section(type_name, None, [(line, NO_SPAN) for line in disassembler.type_lines(type)]))
        for method in disassembler.speller.methods_of(type):
            lines = disassembler.method_lines(method)
            if method in trace:
                body, by_offset = trace[method]
                comments = SourceComments(program.sources, body.symbol, body.symbol.span) if commented else None
                section = Section(body.symbol.full_name(), body.symbol, _with_source(lines, body, by_offset, comments))
                section.is_derived = is_derived(body.symbol)
            else:
                section = Section(type_name, None, [(line, NO_SPAN) for line, _ in lines])
                section.is_derived = any([offset != NO_OFFSET for _, offset in lines])
            sections.append(section)
    return sections


def _with_source(
    lines: list[tuple[str, int]], body: Method, by_offset: dict[int, list[Instruction]], comments: SourceComments | None
) -> list[tuple[str, int]]:
    """All the IL that one LIR instruction became gets that instruction's span."""
    result: list[tuple[str, int]] = []
    span = NO_SPAN
    for line, offset in lines:
        name = ""
        for instruction in by_offset.get(offset, []):
            span = instruction.span
            if comments is not None:
                result.extend(comments.before(shown_span(instruction), body.origins.get(instruction)))
                if isinstance(instruction, SlotAccess):
                    name = slot_name(body.slots_of(instruction)[instruction.slot])
        result.append((with_comment(line, name), body.symbol.span if offset == NO_OFFSET else span))
    return result


def format_assembly(program: Program, library: Library, function: str = "", derived: bool = False) -> str:
    """The whole assembly, or only the functions of that full name."""
    sections = list_assembly(program, library, True)
    sections = [each for each in sections if function in ("", each.name) and (derived or not each.is_derived)]
    return "\n".join(["".join([line + "\n" for line, _ in section.lines]) for section in sections])
