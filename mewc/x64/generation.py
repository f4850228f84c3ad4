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
from mewc.x64.assembler import Assembler, patch, symbol_text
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
        symbol, is_global = code.function.symbol, code.function.origin is None
        file.symbol(symbol.name, elf.FUNCTION, is_global, text.index, code.start, code.end - code.start)
        places[symbol] = (text.index, code.start)
    for symbol in program.externals:
        type = elf.THREAD_LOCAL if symbol.is_thread_local else elf.UNTYPED
        places[symbol] = (file.symbol(symbol.name, type, True, 0, 0, 0), 0)
    for reference in assembler.references:
        symbol, position = reference.symbol, reference.position
        index, offset = places[symbol]
        if index == text.index:
            patch(assembler.code, position, offset + reference.addend - position)
        else:
            near = elf.CALL_32 if symbol.is_external else elf.RELATIVE_32
            type = elf.THREAD_OFFSET_32 if symbol.is_thread_local else near
            text.relocate(position, type, index, offset + reference.addend)
    text.data = assembler.code

    dwarf.write_frames(frames, text, functions)
    dwarf.write_lines(lines, text, functions, program.sources)
    entry = source.entry
    name = program.sources.file_of(entry.span).path if entry is not None and entry.span else "program"
    dwarf.Unit(unit, text).write(abbreviations, lines, functions, name)
    return file.to_bytes()


def print_assembly(source: Program) -> Listing:
    """The code and data, without the tables. Each line of the source stands above its instructions."""
    program, assembler, listing = flatten(source, False), Assembler(True), Listing()
    lines = listing.lines
    listing.add([".intel_syntax noprefix", '.section .note.GNU-stack, ""', ".text"])
    for function in program.functions:
        name = function.symbol.name
        assembler.lines = [(name + ":", function.span)]
        FunctionWriter(assembler, function).write()
        if function.source is not None:
            listing.functions.append((function.source, assembler.lines))
        listing.add(["", ".globl " + name] if function.origin is None else [""])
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
        listing.add(["", heading])
        for symbol in program.data:
            if bool(symbol.pointers) == has_pointers:
                listing.add(_data_lines(symbol))
    return listing


def _data_lines(symbol: Symbol) -> list[str]:
    data, label = symbol.data, symbol_text(symbol) + ":"
    if symbol.is_text:
        letters = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in data[:-1]]
        return [f'{label} .asciz "{"".join(letters)}"']
    lines, runs = [".balign 8", label], symbol.runs()
    for run, (_, target) in zip(runs, symbol.pointers, strict=False):
        lines.extend([*_byte_lines(run), "    .quad " + symbol_text(target)])
    return lines + _byte_lines(runs[-1])


def _byte_lines(data: bytes) -> list[str]:
    starts = range(0, len(data), _BYTES_IN_LINE)
    return ["    .byte " + ", ".join([str(byte) for byte in data[start : start + _BYTES_IN_LINE]]) for start in starts]
