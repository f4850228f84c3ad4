"""The tables with which a debugger unwinds the stack, and finds lines, functions and variables."""

from __future__ import annotations

import os
from typing import Final, final

from librt.strings import BytesWriter, write_i32_le

import mewc.x64.elf as elf
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import Variable
from mewc.diagnostics.source import SourceMap, span_file_id, span_start
from mewc.flat.leb128 import signed, unsigned
from mewc.flat.nodes import Local, Slot
from mewc.symbols.types import BOOL, CHAR, F32, F64, Primitive
from mewc.x64.assembler import patch
from mewc.x64.elf import Section
from mewc.x64.forms import NONE, XMM0
from mewc.x64.functions import Code

_COLUMNS: Final = [0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15]  # DWARF's numbers for the general registers.

# After `push rbp` the frame starts at rsp + 16 and holds rbp; after `mov rbp, rsp` it starts at rbp + 16.
_PROLOGUE_RULES: Final = b"\x41\x0e\x10\x86\x02\x43\x0d\x06"
_PROLOGUE_SIZE: Final = 4
# For the one byte of a `ret`, it starts at rsp + 8.
_RETURN_RULES: Final = b"\x0a\x0c\x07\x08\x41\x0b"
_ADVANCE_FRAME: Final = 0x04
_SAVED_AT: Final = 0x80

_ADD_ROW: Final = 1
_ADVANCE_ADDRESS: Final = 2
_ADVANCE_LINE: Final = 3
_SET_FILE: Final = 4
_END_PROLOGUE: Final = 10
_SET_ADDRESS: Final = b"\x00\x09\x02"
_END_SEQUENCE: Final = b"\x00\x01\x01"

# Each kind of entry: its number, its tag, whether it has children, and its attributes with their forms.
_UNIT: Final = 1
_FUNCTION: Final = 2
_PARAMETER: Final = 3
_VARIABLE: Final = 4
_NUMBER: Final = 5
_STRUCT: Final = 6
_FIELD: Final = 7
_POINTER: Final = 8
_NAME: Final = b"\x03\x08"
_CODE: Final = b"\x11\x01\x12\x06"  # An address and a size.
_TYPE: Final = b"\x49\x13"
_SIZE: Final = b"\x0b\x0f"
_ABBREVIATIONS: Final = [
    (_UNIT, 0x11, 1, _NAME + b"\x13\x0b\x10\x17" + _CODE),  # With its language and its lines.
    (_FUNCTION, 0x2E, 1, _NAME + _CODE),
    (_PARAMETER, 0x05, 0, _NAME + _TYPE + b"\x02\x18"),  # With its location.
    (_VARIABLE, 0x34, 0, _NAME + _TYPE + b"\x02\x18"),
    (_NUMBER, 0x24, 0, _NAME + _SIZE + b"\x3e\x0b"),  # With its encoding.
    (_STRUCT, 0x13, 1, _NAME + _SIZE),
    (_FIELD, 0x0D, 0, _NAME + _TYPE + b"\x38\x0f"),  # With its offset.
    (_POINTER, 0x0F, 0, _TYPE),
]
_LIKE_C: Final = 0x0C
_IN_REGISTER: Final = 0x50
_FROM_RBP: Final = 0x76
_PIECE: Final = 0x93
_ENCODINGS: Final = {BOOL: 2, F32: 4, F64: 4, CHAR: 0x10}
_SIGNED: Final = 5
_UNSIGNED: Final = 7


def write_frames(section: Section, text: Section, functions: list[Code]) -> None:
    out, header = section.data, elf.packer("function_frame")
    out.write(elf.pack("common_frame"))
    for code in functions:
        rules = BytesWriter()
        rules.write(_PROLOGUE_RULES)
        rules.append(_ADVANCE_FRAME)
        write_i32_le(rules, code.saved_at - code.start - _PROLOGUE_SIZE)
        for index, register in enumerate(code.frame.saved):
            rules.append(_SAVED_AT | _COLUMNS[register])
            rules.append(index + 3)
        position = code.saved_at
        for each in code.returns:
            rules.append(_ADVANCE_FRAME)
            write_i32_le(rules, each - position)
            rules.write(_RETURN_RULES)
            position = each + 1
        rules.write(bytes(-(header.size + len(rules)) % 8))
        section.relocate(len(out) + 8, elf.RELATIVE_32, text.index, code.start)
        out.write(header.pack(header.size + len(rules) - 4, len(out) + 4, 0, code.end - code.start, 0))
        out.write(rules.getvalue())


def write_lines(section: Section, text: Section, functions: list[Code], sources: SourceMap) -> None:
    """One sequence covers all the code. A function that has no source is on line 0, which stands for none."""
    rows, files = BytesWriter(), BytesWriter()
    numbers: dict[int, int] = {}
    address, file, line = 0, 1, 1
    for code in functions:
        is_first = is_in_prologue = True
        for position, span in code.spans or [(code.start, 0)]:
            new_file, new_line = file, 0
            if span:
                source = sources.file_of(span)
                if source.id not in numbers:
                    numbers[source.id] = len(numbers) + 1
                    files.write(os.fsencode(source.path) + bytes(4))
                new_file, new_line = numbers[span_file_id(span)], source.line_of(span_start(span))
            ends_prologue = is_in_prologue and not is_first
            if new_line == line and new_file == file and not is_in_prologue:
                continue
            if new_file != file:
                rows.append(_SET_FILE)
                rows.write(unsigned(new_file))
            if ends_prologue:
                rows.append(_END_PROLOGUE)
            rows.append(_ADVANCE_ADDRESS)
            rows.write(unsigned(position - address))
            rows.append(_ADVANCE_LINE)
            rows.write(signed(new_line - line))
            rows.append(_ADD_ROW)
            address, file, line, is_in_prologue, is_first = position, new_file, new_line, is_first, False
    rows.append(_ADVANCE_ADDRESS)
    rows.write(unsigned(len(text.data) - address))
    rows.write(_END_SEQUENCE)
    header = elf.pack("line_rules") + files.getvalue() + b"\0"
    length = elf.packer("line_header").size - 4 + len(header) + len(_SET_ADDRESS) + 8 + len(rows)
    section.data.write(elf.pack("line_header", length=length, header_length=len(header)) + header + _SET_ADDRESS)
    section.refer(elf.ADDRESS_64, text, 0)
    section.data.write(rows.getvalue())


@final
class Unit:
    """Names the functions, and the variables of a debug build with their types."""

    def __init__(self, section: Section, text: Section) -> None:
        self.section = section
        self.out = section.data
        self.text = text
        self._offsets: dict[str, int] = {}
        self._mentions: list[tuple[int, Layout]] = []  # Where four bytes wait for the offset of a type's entry.

    def write(self, abbreviations: Section, lines: Section, functions: list[Code], name: str) -> None:
        out = self.out
        for number, tag, has_children, attributes in _ABBREVIATIONS:
            abbreviations.data.write(bytes([number, tag, has_children]) + attributes + b"\0\0")
        abbreviations.data.append(0)
        out.write(elf.pack("unit_header", length=0))
        self.section.relocate(6, elf.OFFSET_32, abbreviations.index, 0)
        self._open(_UNIT, name)
        out.append(_LIKE_C)
        self.section.refer(elf.OFFSET_32, lines, 0)
        self._code(0, len(self.text.data))
        for code in functions:
            function = code.function
            if function.source is not None and function.origin is not None:
                self._open(_FUNCTION, function.source.full_name())
                self._code(code.start, code.end)
                for variable, words, slot in function.variables:
                    self._variable(code, variable, variable in function.origin.parameters, words, slot)
                out.append(0)
        while self._mentions:
            position, layout = self._mentions.pop()
            patch(out, position, self._type(layout))
        out.append(0)
        patch(out, 0, len(out) - 4)

    def _open(self, kind: int, name: str) -> None:
        self.out.append(kind)
        self.out.write(os.fsencode(name))
        self.out.append(0)

    def _code(self, start: int, end: int) -> None:
        self.section.refer(elf.ADDRESS_64, self.text, start)
        write_i32_le(self.out, end - start)

    def _mention(self, layout: Layout) -> None:
        self._mentions.append((len(self.out), layout))
        write_i32_le(self.out, 0)

    def _variable(
        self, code: Code, variable: Variable, is_parameter: bool, words: list[Local], slot: Slot | None
    ) -> None:
        location, layout = BytesWriter(), variable.layout
        if slot is not None:
            location.append(_FROM_RBP)
            location.write(signed(code.frame.slots[slot.index]))
        for index, word in enumerate(words):
            home = code.frame.homes[word.index]
            if home.register == NONE:
                location.append(_FROM_RBP)
                location.write(signed(home.offset))
            else:
                column = home.register + 1 if home.register >= XMM0 else _COLUMNS[home.register]
                location.append(_IN_REGISTER + column)
            if len(words) > 1:
                end = layout.size if index + 1 == len(words) else words[index + 1].offset
                location.append(_PIECE)
                location.append(end - word.offset)
        self._open(_PARAMETER if is_parameter else _VARIABLE, variable.name)
        self._mention(layout)
        self.out.write(unsigned(len(location)))
        self.out.write(location.getvalue())

    def _number(self, name: str, size: int, encoding: int) -> int:
        if name not in self._offsets:
            self._offsets[name] = len(self.out)
            self._open(_NUMBER, name)
            self.out.write(bytes([size, encoding]))
        return self._offsets[name]

    def _pointer(self, target: int) -> int:
        offset = len(self.out)
        self.out.append(_POINTER)
        write_i32_le(self.out, target)
        return offset

    def _type(self, layout: Layout) -> int:
        """The offset of its entry, which is written if it is new."""
        type, out = layout.type, self.out
        if isinstance(type, Primitive) and layout.shape is Shape.SCALAR:
            encoding = _ENCODINGS.get(type, _SIGNED if type.is_signed else _UNSIGNED)
            return self._number(layout.name, layout.size, encoding)
        if layout.name not in self._offsets:
            if layout.shape is Shape.ADDRESS:
                offset = len(out)
                out.append(_POINTER)
                self._mention(layout.parts[0])
            else:
                offset = self._struct(layout)
            self._offsets[layout.name] = self._pointer(offset) if layout.shape is Shape.OBJECT else offset
        return self._offsets[layout.name]

    def _struct(self, layout: Layout) -> int:
        out, record, shape = self.out, layout.record, layout.shape
        words: list[tuple[str, int]] = []  # Each with the entry of its type.
        if shape is Shape.STRING:
            words = [("bytes", self._pointer(self._number("byte", 1, 8))), ("size", self._number("u64", 8, _UNSIGNED))]
        elif shape is Shape.ARRAY:
            words = [("items", self._pointer(self._type(layout.parts[0]))), ("count", self._number("i32", 4, _SIGNED))]
        elif shape is Shape.FUNCTION or shape is Shape.ERASED:
            names = ["code", "captures"] if shape is Shape.FUNCTION else ["object", "type"]
            words = [(name, self._number("u64", 8, _UNSIGNED)) for name in names]
        offset = len(out)
        self._open(_STRUCT, str(layout.type))
        out.write(unsigned(layout.size if record is None else record.size))
        for index, (name, type) in enumerate(words):
            self._open(_FIELD, name)
            write_i32_le(out, type)
            out.append(8 * index)
        for field in [] if record is None else record.fields:
            self._open(_FIELD, field.name)
            self._mention(field.layout)
            out.write(unsigned(field.offset))
        out.append(0)
        return offset
