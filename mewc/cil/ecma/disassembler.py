"""Prints the types and methods of an image as IL assembly."""

from __future__ import annotations

import struct
from typing import Final, final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.tables as tables
from mewc.cil.ecma.code import FAULT, FILTER
from mewc.cil.ecma.reader import Body, Cursor, Image
from mewc.cil.ecma.spelling import Speller

NO_OFFSET: Final = -1
_OPERAND_FORMATS: Final = {
    op.WITH_INT8: "<b",
    op.WITH_UINT8: "<B",
    op.WITH_UINT16: "<H",
    op.WITH_INT32: "<i",
    op.WITH_INT64: "<q",
    op.WITH_FLOAT32: "<f",
    op.WITH_FLOAT64: "<d",
    op.WITH_TOKEN: "<I",
    op.WITH_TARGET: "<i",
    op.WITH_TARGETS: "<I",
}
_ACCESS: Final = {flags.PRIVATE: "private", flags.ASSEMBLY: "assembly", flags.PUBLIC: "public"}
_TYPE_WORDS: Final = {flags.TYPE_INTERFACE: "interface", flags.TYPE_ABSTRACT: "abstract", flags.TYPE_SEALED: "sealed"}
_FIELD_WORDS: Final = {flags.STATIC: "static", flags.FIELD_INIT_ONLY: "initonly", flags.FIELD_LITERAL: "literal"}
_METHOD_WORDS: Final = {
    flags.STATIC: "static",
    flags.METHOD_FINAL: "final",
    flags.METHOD_VIRTUAL: "virtual",
    flags.METHOD_ABSTRACT: "abstract",
}


def _instruction_set() -> dict[bytes, tuple[str, int, str]]:
    """From each instruction's bytes to its name, the kind of its operand, and how to unpack that."""
    known: dict[bytes, tuple[str, int, str]] = {}
    for name, opcode in op.by_name().items():
        kind = op.operand_kind(opcode)
        prefix = b"\xfe" if op.is_prefixed(opcode) else b""
        known[prefix + bytes([opcode & 0xFF])] = (name, kind, _OPERAND_FORMATS.get(kind, ""))
        if kind == op.WITH_TARGET:
            known[bytes([op.short_branch(opcode)])] = (name + ".s", kind, "<b")
    return known


def _words(bits: int, meanings: dict[int, str]) -> str:
    return "".join([word + " " for bit, word in meanings.items() if bits & bit])


def _label(offset: int) -> str:
    return f"IL_{offset:04x}"


@final
class Disassembler:
    def __init__(self, dll: bytes) -> None:
        self.image = Image(dll)
        self.speller = Speller(self.image)
        self._instructions = _instruction_set()
        self._generics = self._grouped(tables.GENERIC_PARAM, 2, 3)
        self._interfaces = self._grouped(tables.INTERFACE_IMPL, 0, 1)
        self._overrides = self._grouped(tables.METHOD_IMPL, 1, 2)

    def _grouped(self, table: int, key: int, value: int) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for row in self.image.rows[table]:
            groups.setdefault(row[key], []).append(row[value])
        return groups

    def types(self) -> list[int]:
        """All but the first, which stands for the module."""
        return [tables.TYPE_DEF << 24 | row for row in range(2, len(self.image.rows[tables.TYPE_DEF]) + 1)]

    def _generic_list(self, owner: int) -> str:
        parameters = [self.image.string(name) for name in self._generics.get(owner, [])]
        return f"<{', '.join(parameters)}>" if parameters else ""

    def type_lines(self, type: int) -> list[str]:
        """The heading and the fields."""
        speller = self.speller
        row = self.image.row(type)
        access = "public" if row[0] & 7 in (flags.TYPE_PUBLIC, flags.TYPE_NESTED_PUBLIC) else "private"
        lines = [f".class {access} {_words(row[0], _TYPE_WORDS)}{speller.token(type)}{self._generic_list(type)}"]
        if row[3]:
            lines[0] += " extends " + speller.token(row[3])
        lines += [f"    implements {speller.token(interface)}" for interface in self._interfaces.get(type, [])]
        for field in speller.fields_of(type):
            bits, name, signature = self.image.row(field)
            declaration = speller.member(signature, self.image.string(name), [])
            lines.append(f"    .field {_ACCESS[bits & 7]} {_words(bits, _FIELD_WORDS)}{declaration}")
        return lines

    def method_lines(self, method: int) -> list[tuple[str, int]]:
        """Each line, with its IL offset if it is an instruction."""
        image, speller = self.image, self.speller
        rva, _, bits, name, signature, _ = image.row(method)
        parameters = [image.string(image.row(token)[2]) for token in image.owned(method, 5, tables.PARAM)]
        full_name = f"{speller.token(speller.owners[method])}::{image.string(name)}{self._generic_list(method)}"
        declaration = speller.member(signature, full_name, parameters)
        heading = [f".method {_ACCESS[bits & 7]} {_words(bits, _METHOD_WORDS)}{declaration}"]
        heading += [f"    .override {speller.token(slot)}" for slot in self._overrides.get(method, [])]
        if method == image.entry_point:
            heading.append("    .entrypoint")
        if not rva:
            return [(line, NO_OFFSET) for line in heading]
        body = Body(image.data, rva)
        heading.append(f"    .maxstack {body.max_stack}")
        if body.locals:
            local_types = speller.types(image.row(body.locals)[0])
            heading += [f"    .local [{slot}] {type}" for slot, type in enumerate(local_types)]
        for clause in body.clauses:
            start, handler = clause["try_offset"], clause["handler_offset"]
            kind, operand = clause["kind"], clause["type_or_filter"]
            way = "fault"
            if kind != FAULT:
                way = f"filter {_label(operand)}" if kind == FILTER else f"catch {speller.token(operand)}"
            heading.append(
                f"    .try {_label(start)} to {_label(start + clause['try_size'])}"
                f" {way} handler {_label(handler)} to {_label(handler + clause['handler_size'])}"
            )
        return [(line, NO_OFFSET) for line in heading] + self._code_lines(Cursor(body.code))

    def _code_lines(self, cursor: Cursor) -> list[tuple[str, int]]:
        lines: list[tuple[str, int]] = []
        while cursor.position < len(cursor.data):
            offset = cursor.position
            name, kind, format = self._instructions[cursor.take(2 if cursor.data[offset] == 0xFE else 1)]
            operand = " " + self._operand(cursor, kind, format) if kind else ""
            lines.append((f"    {_label(offset)}: {name}{operand}", offset))
        return lines

    def _operand(self, cursor: Cursor, kind: int, format: str) -> str:
        value = struct.unpack(format, cursor.take(struct.calcsize(format)))[0]
        if kind == op.WITH_TOKEN:
            return self.speller.token(value)
        if kind == op.WITH_TARGET:
            return _label(cursor.position + value)
        if kind == op.WITH_TARGETS:
            distances = struct.unpack(f"<{value}i", cursor.take(4 * value))
            return f"({', '.join([_label(cursor.position + distance) for distance in distances])})"
        return f"{value:.9g}" if kind == op.WITH_FLOAT32 else str(value)
