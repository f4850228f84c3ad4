"""Every fixed binary layout of an ELF object and its DWARF tables. A compile uses only what `derive` extracts."""

from __future__ import annotations

from typing import Any

from construct import Bytes, Const, Int8ul, Int16ul, Int32sl, Int32ul, Int64sl, Int64ul, Struct

U8, U16, U32, U64 = Int8ul, Int16ul, Int32ul, Int64ul

# fmt: off
RECORDS = {
    "file_header": Struct(
        "magic" / Const(b"\x7fELF"), "class_64" / Const(2, U8), "little_endian" / Const(1, U8),
        "identity_version" / Const(1, U8), "padding" / Const(bytes(9), Bytes(9)), "relocatable" / Const(1, U16),
        "x86_64" / Const(62, U16), "version" / Const(1, U32), "entry" / Const(0, U64), "segments" / Const(0, U64),
        "sections" / U64, "flags" / Const(0, U32), "header_size" / Const(64, U16), "segment_size" / Const(0, U16),
        "segment_count" / Const(0, U16), "section_size" / Const(64, U16), "section_count" / U16, "names" / U16,
    ),
    "section": Struct(
        "name" / U32, "type" / U32, "flags" / U64, "address" / Const(0, U64), "offset" / U64, "size" / U64,
        "link" / U32, "info" / U32, "alignment" / U64, "entry_size" / U64,
    ),
    "symbol": Struct("name" / U32, "info" / U8, "other" / U8, "section" / U16, "value" / U64, "size" / U64),
    "relocation": Struct("offset" / U64, "type" / U32, "symbol" / U32, "addend" / Int64sl),
    # At a function's entry, the caller's frame starts at rsp + 8, and the return address lies just below it.
    "common_frame": Struct(
        "length" / Const(20, U32), "id" / Const(0, U32), "version" / Const(1, U8), "augmentation" / Const(b"zR\0"),
        "code_factor" / Const(1, U8), "data_factor" / Const(0x78, U8), "return_column" / Const(16, U8),
        "augmentation_size" / Const(1, U8), "relative_addresses" / Const(0x1B, U8),
        "rules" / Const(b"\x0c\x07\x08\x90\x01\0\0"),
    ),
    "function_frame": Struct("length" / U32, "common" / U32, "start" / Int32sl, "size" / U32, "augmentation_size" / U8),
    "unit_header": Struct(
        "length" / U32, "version" / Const(4, U16), "abbreviations" / Const(0, U32), "address_size" / Const(8, U8)
    ),
    "line_header": Struct("length" / U32, "version" / Const(4, U16), "header_length" / U32),
    "line_rules": Struct(
        "instruction_size" / Const(1, U8), "operations" / Const(1, U8), "is_statement" / Const(1, U8),
        "line_base" / Const(0, U8), "line_range" / Const(1, U8), "opcode_base" / Const(13, U8),
        "operand_counts" / Const(bytes([0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1])), "no_folders" / Const(0, U8),
    ),
}
# fmt: on


def _struct_code(field: Any) -> str:
    while hasattr(field, "subcon"):
        field = field.subcon
    return str(field.fmtstr[1:]) if hasattr(field, "fmtstr") else f"{field.sizeof()}s"


def derive() -> dict[str, tuple[str, dict[str, Any]]]:
    """Each record's format for `struct`, and its fields with their defaults."""
    return {
        name: (
            "<" + "".join(map(_struct_code, record.subcons)),
            {each.name: getattr(each.subcon, "value", None) for each in record.subcons},
        )
        for name, record in RECORDS.items()
    }
