"""All of an LLVM module that stands outside its functions: data, declarations and metadata."""

from __future__ import annotations

import os
import re
import struct
from pathlib import Path
from typing import Final, final

import mewc.flat.nodes as flat
from mewc.diagnostics.source import span_start
from mewc.flat.nodes import F32, F64, POINTER, Constant, Symbol
from mewc.native.building import SOURCES

TYPES: Final = ["i32", "i64", "ptr", "float", "double"]  # By kind.

_UNPRINTABLE: Final = re.compile(rb'[^ -~]|["\\]')
# What a declaration in the runtime's headers says of a function, and of its result.
_ATTRIBUTES: Final = {
    "MEW_FAILURE": "cold noreturn",
    "_Noreturn": "noreturn",
    "((cold": "cold",
    "((pure))": "memory(read) willreturn",
    "((const))": "memory(none) willreturn",
}
_RESULT_ATTRIBUTES: Final = {"((malloc": "noalias ", "returns_nonnull": "nonnull "}
_MISUNDERSTOOD: Final = ("fmod", "fmodf")  # LLVM 22 turns these into an instruction that rules out a NaN operand.


def _runtime_declarations() -> dict[str, str]:
    """The line of the headers that declares each function, with its attributes."""
    text = "".join([Path(SOURCES, name).read_text("utf-8") for name in ("mew.h", "intrinsics.h")])
    return {match[1]: match[0] for match in re.finditer(r"^(?=\w).*?\b(mew_\w+)\(.*", text, re.MULTILINE)}


def _escape(match: re.Match[bytes]) -> bytes:
    return b"\\%02X" % match[0][0]


def quoted(data: bytes) -> str:
    return '"' + _UNPRINTABLE.sub(_escape, data).decode() + '"'


def constant_text(value: Constant) -> str:
    if value.kind < F32:
        return "null" if value.kind == POINTER else str(value.bits)
    data = value.bits.to_bytes(8, "little", signed=True)
    if value.kind != F64:  # It is written as the double that equals it.
        data = struct.pack("<d", struct.unpack("<f", data[:4])[0])
    return "0x" + data[::-1].hex().upper()


def result_type(kinds: list[int]) -> str:
    if len(kinds) < 2:
        return TYPES[kinds[0]] if kinds else "void"
    return "{" + ", ".join([TYPES[kind] for kind in kinds]) + "}"


def data_line(symbol: Symbol) -> str:
    runs = [(f"[{len(data)} x i8]", "c" + quoted(data)) for data in symbol.runs()]
    parts = runs[:1]
    for (_, target), run in zip(symbol.pointers, runs[1:], strict=True):
        parts.extend([("ptr", "@" + target.name), run])
    value = " ".join(parts[0])
    if len(parts) > 1:
        value = f"<{{{', '.join([part[0] for part in parts])}}}> <{{{', '.join([' '.join(part) for part in parts])}}}>"
    kind = "global" if symbol.is_writable else "unnamed_addr constant" if symbol.is_text else "constant"
    return f"@{symbol.name} = private {kind} {value}, align {1 if symbol.is_text else 8}"


@final
class Module:
    def __init__(self, program: flat.Program) -> None:
        self.program = program
        self.declared: dict[str, str] = {}
        self.metadata: list[str] = []
        self.unit = ""  # Of the debug information, once a function has a source.
        self._headers = _runtime_declarations()
        self._nodes: dict[str, str] = {}
        self._regions: dict[object, str] = {}
        self._locations: dict[tuple[str, int], str] = {}

    def node(self, text: str) -> str:
        name = self._nodes.get(text)
        if name is None:
            name = self._nodes[text] = self._new_node(text)
        return name

    def _new_node(self, text: str) -> str:
        name = f"!{len(self.metadata)}"
        self.metadata.append(f"{name} = {text}")
        return name

    def region(self, region: object) -> str:
        """What follows an access, to say that it overlaps none of another region."""
        if region is None:
            return ""
        text = self._regions.get(region)
        if text is None:
            root = self.node('!{!"Mew"}')
            type = self.node(f'!{{!"{len(self._regions)} {getattr(region, "name", region)}", {root}, i64 0}}')
            text = self._regions[region] = ", !tbaa " + self.node(f"!{{{type}, {type}, i64 0}}")
        return text

    def rarely(self) -> str:
        return ", !prof " + self.node('!{!"branch_weights", i32 1, i32 2000}')

    def declare(self, name: str, result: str, parameters: str) -> None:
        if name not in self.declared:
            line = self._headers.get(name, "").partition("{")[0]
            before = "".join([text for mark, text in _RESULT_ATTRIBUTES.items() if mark in line])
            after = "".join([" " + text for mark, text in _ATTRIBUTES.items() if mark in line])
            after += " nobuiltin memory(none) willreturn" if name in _MISUNDERSTOOD else ""
            self.declared[name] = f"declare {before}{result} @{name}({parameters}) nounwind{after}"

    def _file(self, span: int) -> str:
        folder, name = os.path.split(os.fsencode(self.program.sources.file_of(span).path))
        return self.node(f"!DIFile(filename: {quoted(name)}, directory: {quoted(folder)})")

    def _line(self, span: int) -> int:
        return self.program.sources.file_of(span).line_of(span_start(span))

    def subprogram(self, name: str, span: int) -> str:
        file, line = self._file(span), self._line(span)
        if not self.unit:
            facts = f'producer: "mewc", isOptimized: {str(not self.program.is_debug).lower()}, emissionKind: FullDebug'
            self.unit = self._new_node(f"distinct !DICompileUnit(language: DW_LANG_C99, file: {file}, {facts})")
        type = self.node("!DISubroutineType(types: !{})")
        facts = f"line: {line}, scopeLine: {line}, type: {type}, spFlags: DISPFlagDefinition, unit: {self.unit}"
        return self._new_node(f"distinct !DISubprogram(name: {quoted(name.encode())}, file: {file}, {facts})")

    def location(self, subprogram: str, span: int) -> str:
        """What follows an instruction. What was inlined may be from another file than its function."""
        text = self._locations.get((subprogram, span))
        if text is None:
            scope = self.node(f"!DILexicalBlockFile(scope: {subprogram}, file: {self._file(span)}, discriminator: 0)")
            text = ", !dbg " + self.node(f"!DILocation(line: {self._line(span)}, scope: {scope})")
            self._locations[subprogram, span] = text
        return text

    def closing_lines(self) -> list[str]:
        flags = [self.node(f'!{{i32 7, !"{name}", i32 2}}') for name in ("PIC Level", "PIE Level")]
        flags += [self.node('!{i32 2, !"Debug Info Version", i32 3}'), self.node('!{i32 7, !"Dwarf Version", i32 4}')]
        named = [f"!llvm.module.flags = !{{{', '.join(flags)}}}", f"!llvm.dbg.cu = !{{{self.unit}}}"]
        return [*self.declared.values(), "", *named, *self.metadata]
