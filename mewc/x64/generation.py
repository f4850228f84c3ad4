"""Prints a closed program as an ELF object, or as the text of one."""

from __future__ import annotations

from typing import Final

import mewc.x64.dwarf as dwarf
import mewc.x64.elf as elf
from mewc.closed.listing import Listing
from mewc.closed.nodes import Program
from mewc.diagnostics.source import NO_SPAN, span_start
from mewc.flat.flattening import flatten
from mewc.flat.nodes import Symbol
from mewc.x64.assembler import Assembler, symbol_text
from mewc.x64.functions import FunctionWriter

_BYTES_IN_LINE: Final = 32


def write_object(source: Program) -> bytes:
    program, assembler, file = flatten(source, False), Assembler(False), elf.ObjectFile()
    functions = [FunctionWriter(assembler, function).write() for function in program.functions]
    text = file.section(".text", elf.LOADED | elf.EXECUTABLE, 16)
    constants, variables = file.section(".rodata", elf.LOADED, 8), file.section(".data", elf.LOADED | elf.WRITABLE, 8)
    frames = file.section(".eh_frame", elf.LOADED, 8)
    abbreviations, unit, lines = [file.section(".debug_" + name, 0, 1) for name in ("abbrev", "info", "line")]
    file.section(".note.GNU-stack", 0, 1)  # Or the stack would be executable.

    places: dict[Symbol, tuple[int, int]] = {}  # Each as an ELF symbol and an offset.
    for symbol in program.data:
        section = variables if symbol.pointers else constants
        if not symbol.is_text:
            section.data.write(bytes(-len(section.data) % 8))
        places[symbol] = (section.index, len(section.data))
        section.data.write(symbol.data)
    for symbol in program.data:
        for offset, target in symbol.pointers:
            variables.relocate(places[symbol][1] + offset, elf.ADDRESS_64, places[target][0], places[target][1])
    for code in functions:
        symbol = code.function.symbol
        file.symbol(
            symbol.name, elf.FUNCTION, code.function.origin is None, text.index, code.start, code.end - code.start
        )
        places[symbol] = (text.index, code.start)
    for symbol in program.externals:
        places[symbol] = (
            file.symbol(symbol.name, elf.THREAD_LOCAL if symbol.is_thread_local else elf.UNTYPED, True, 0, 0, 0),
            0,
        )
    for reference in assembler.references:
        symbol, position = reference.symbol, reference.position
        index, offset = places[symbol]
        if index == text.index:
            assembler.patch(position, offset + reference.addend - position)
        else:
            type = (
                elf.THREAD_OFFSET_32
                if symbol.is_thread_local
                else elf.CALL_32
                if symbol.is_external
                else elf.RELATIVE_32
            )
            text.relocate(position, type, index, offset + reference.addend)
    text.data = assembler.code

    dwarf.write_frames(frames, text, functions)
    dwarf.write_lines(lines, text, functions, program.sources)
    entry = None if source.entry is None else source.entry.symbol
    name = program.sources.file_of(entry.span).path if entry is not None and entry.span else "program"
    dwarf.Unit(unit, text).write(abbreviations, lines, functions, name)
    return file.to_bytes()


def print_assembly(source: Program) -> Listing:
    """The code and data, without the tables. Each line of the source stands above its instructions."""
    program, assembler, listing = flatten(source, False), Assembler(True), Listing()
    lines = listing.lines
    lines.extend([(text, NO_SPAN) for text in (".intel_syntax noprefix", '.section .note.GNU-stack, ""', ".text")])
    for function in program.functions:
        name = function.symbol.name
        assembler.lines = [(name + ":", NO_SPAN if function.source is None else function.source.span)]
        FunctionWriter(assembler, function).write()
        if function.source is not None:
            listing.functions.append((function.source, assembler.lines))
        lines.extend([("", NO_SPAN)] + [(".globl " + name, NO_SPAN)] * (function.origin is None))
        shown = ""
        for text, span in assembler.lines:
            if span != NO_SPAN:
                file = program.sources.file_of(span)
                line = file.line_of(span_start(span))
                comment = f"    # {line}: {file.line_text(line)[:200].strip()}"
                if comment != shown and text.startswith(" "):
                    lines.append((" ".join(comment.splitlines()), NO_SPAN))
                    shown = comment
            lines.append((text, span))
    for heading, has_pointers in ((".section .rodata", False), (".data", True)):
        lines.extend([("", NO_SPAN), (heading, NO_SPAN)])
        for symbol in program.data:
            if bool(symbol.pointers) == has_pointers:
                lines.extend([(text, NO_SPAN) for text in _data_lines(symbol)])
    return listing


def _data_lines(symbol: Symbol) -> list[str]:
    data, label = symbol.data, symbol_text(symbol) + ":"
    if symbol.is_text:
        letters = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in data[:-1]]
        return [f'{label} .asciz "{"".join(letters)}"']
    lines, start = [".balign 8", label], 0
    for offset, target in symbol.pointers:
        lines.extend(_byte_lines(data[start:offset]) + ["    .quad " + symbol_text(target)])
        start = offset + 8
    return lines + _byte_lines(data[start:])


def _byte_lines(data: bytes) -> list[str]:
    starts = range(0, len(data), _BYTES_IN_LINE)
    return ["    .byte " + ", ".join([str(byte) for byte in data[start : start + _BYTES_IN_LINE]]) for start in starts]
