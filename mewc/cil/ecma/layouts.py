"""Every binary layout of an assembly and its PDB, declared once.

construct is slow to import and to run, so a compile uses the plain data that `derive` extracts from these
declarations (see `formats`).
"""

from __future__ import annotations

from typing import Any

from construct import Bytes, Const, Default, IfThenElse, Int8ul, Int16ul, Int32ul, Int64ul, Struct, this

U8, U16, U32, U64 = Int8ul, Int16ul, Int32ul, Int64ul


def _zeroes(count: int) -> Any:
    return Const(bytes(count), Bytes(count))


# fmt: off
RECORDS = {
    "dos_header": Struct("magic" / Const(b"MZ"), "unused" / _zeroes(58), "pe_offset" / Const(64, U32)),
    "coff_header": Struct(
        "magic" / Const(b"PE\0\0"), "machine" / Const(0x14C, U16), "sections" / Const(2, U16), "stamp" / U32,
        "symbols" / _zeroes(8), "optional_header_size" / Const(224, U16), "characteristics" / U16,
    ),
    "optional_header": Struct(
        "magic" / Const(0x10B, U16), "linker_major" / Const(48, U8), "linker_minor" / Const(0, U8), "code_size" / U32,
        "data_size" / U32, "bss_size" / Const(0, U32), "entry_point" / U32, "code_base" / U32, "data_base" / U32,
        "image_base" / U32, "section_alignment" / U32, "file_alignment" / U32,
        "os_major" / Const(4, U16), "other_versions" / _zeroes(6), "subsystem_major" / Const(4, U16),
        "reserved" / _zeroes(6), "image_size" / U32, "headers_size" / U32, "checksum" / Const(0, U32),
        "subsystem" / Const(3, U16), "dll_characteristics" / Const(0x8560, U16),
        "stack_reserve" / Const(0x10_0000, U32), "stack_commit" / Const(0x1000, U32),
        "heap_reserve" / Const(0x10_0000, U32), "heap_commit" / Const(0x1000, U32), "loader_flags" / Const(0, U32),
        "directory_count" / Const(16, U32), "exports" / _zeroes(8), "import_rva" / U32, "import_size" / U32,
        "first_directories" / _zeroes(3 * 8), "relocations_rva" / U32, "relocations_size" / U32, "debug_rva" / U32,
        "debug_size" / U32, "middle_directories" / _zeroes(5 * 8), "addresses_rva" / U32, "addresses_size" / U32,
        "delayed_imports" / _zeroes(8), "cli_rva" / U32, "cli_size" / U32, "last_directory" / _zeroes(8),
    ),
    "section_header": Struct(
        "name" / Bytes(8), "size" / U32, "rva" / U32, "file_size" / U32, "file_offset" / U32,
        "relocations" / _zeroes(12), "characteristics" / U32,
    ),
    "import_directory": Struct(
        "lookup_rva" / U32, "stamp_and_chain" / _zeroes(8), "library_rva" / U32, "addresses_rva" / U32,
        "end" / _zeroes(20),
    ),
    "import_addresses": Struct("name_rva" / U32, "end" / _zeroes(4)),
    "import_names": Struct("hint" / Const(0, U16), "function" / Bytes(12), "library" / Const(b"mscoree.dll\0")),
    "entry_stub": Struct("jump" / Const(b"\xff\x25"), "address" / U32),
    "relocations": Struct("page_rva" / U32, "size" / Const(12, U32), "fixup" / U16, "end" / _zeroes(2)),
    "cli_header": Struct(
        "size" / Const(72, U32), "runtime_major" / Const(2, U16), "runtime_minor" / Const(5, U16), "metadata_rva" / U32,
        "metadata_size" / U32, "flags" / Const(1, U32), "entry_point" / U32, "other_directories" / _zeroes(48),
    ),
    "debug_entry": Struct(
        "characteristics" / Const(0, U32), "stamp" / Default(U32, 0), "major" / Default(U16, 0),
        "minor" / Default(U16, 0), "type" / U32, "size" / Default(U32, 0), "rva" / Default(U32, 0),
        "file_offset" / Default(U32, 0),
    ),
    "code_view": Struct("magic" / Const(b"RSDS"), "guid" / Bytes(16), "age" / Const(1, U32)),
    "pdb_checksum": Struct("algorithm" / Const(b"SHA256\0"), "checksum" / Bytes(32)),
    "metadata_root": Struct(
        "magic" / Const(b"BSJB"), "major" / Const(1, U16), "minor" / Const(1, U16), "reserved" / Const(0, U32),
        "version_size" / Const(12, U32), "version" / Bytes(12), "flags" / Const(0, U16), "streams" / U16,
    ),
    "stream_header": Struct("offset" / U32, "size" / U32),
    "tables_header": Struct(
        "reserved" / Const(0, U32), "major" / Const(2, U8), "minor" / Const(0, U8), "wide_heaps" / U8,
        "one" / Const(1, U8), "present" / U64, "sorted" / U64,
    ),
    "row_count": Struct("rows" / U32),
    "pdb_header": Struct("id" / Bytes(20), "entry_point" / U32, "present" / U64),
    "fat_method_header": Struct("flags" / U16, "max_stack" / U16, "code_size" / U32, "locals" / U32),
    "clauses_header": Struct("kind_and_size" / U32),
    "clause": Struct(
        "kind" / U32, "try_offset" / U32, "try_size" / U32, "handler_offset" / U32, "handler_size" / U32,
        "type_or_filter" / U32,
    ),
}

# The tables that each kind of coded index can point into, in tag order. "-" is an unused tag.
CODED_INDEXES = {
    "TypeDefOrRef": "TypeDef TypeRef TypeSpec",
    "HasConstant": "Field Param Property",
    "HasCustomAttribute": "MethodDef Field TypeRef TypeDef Param InterfaceImpl MemberRef Module - Property - "
        "StandAloneSig - TypeSpec Assembly AssemblyRef - - - GenericParam GenericParamConstraint MethodSpec",
    "MemberRefParent": "TypeDef TypeRef - MethodDef TypeSpec",
    "HasSemantics": "- Property",
    "MethodDefOrRef": "MethodDef MemberRef",
    "CustomAttributeType": "- - MethodDef MemberRef -",
    "ResolutionScope": "Module - AssemblyRef TypeRef",
    "TypeOrMethodDef": "TypeDef MethodDef",
}


def _index(target: str) -> Any:
    """An index into a heap, a table or a coded index's tables: two bytes, or four when the target is large."""
    column = IfThenElse(this._params.wide[target], U32, U16)
    column.docs = target
    return column


STRING, GUID, BLOB, TYPE = _index("#Strings"), _index("#GUID"), _index("#Blob"), _index("TypeDefOrRef")
TYPE_DEF, METHOD_DEF, FIELD = _index("TypeDef"), _index("MethodDef"), _index("Field")
METHOD = _index("MethodDefOrRef")

# Each table's number, its row, and the columns that it must be sorted by.
TABLES: dict[str, tuple[int, Any, str]] = {
    "Module": (0x00, Struct("generation" / U16, "name" / STRING, "id" / GUID, "edit" / GUID, "base" / GUID), ""),
    "TypeRef": (0x01, Struct("scope" / _index("ResolutionScope"), "name" / STRING, "namespace" / STRING), ""),
    "TypeDef": (0x02, Struct(
        "flags" / U32, "name" / STRING, "namespace" / STRING, "extends" / TYPE, "fields" / FIELD,
        "methods" / METHOD_DEF,
    ), ""),
    "Field": (0x04, Struct("flags" / U16, "name" / STRING, "signature" / BLOB), ""),
    "MethodDef": (0x06, Struct(
        "rva" / U32, "implementation" / U16, "flags" / U16, "name" / STRING, "signature" / BLOB,
        "parameters" / _index("Param"),
    ), ""),
    "Param": (0x08, Struct("flags" / U16, "sequence" / U16, "name" / STRING), ""),
    "InterfaceImpl": (0x09, Struct("type" / TYPE_DEF, "interface" / TYPE), "type interface"),
    "MemberRef": (0x0A, Struct("parent" / _index("MemberRefParent"), "name" / STRING, "signature" / BLOB), ""),
    "Constant": (0x0B, Struct("type" / U16, "parent" / _index("HasConstant"), "value" / BLOB), "parent"),
    "CustomAttribute": (0x0C, Struct(
        "parent" / _index("HasCustomAttribute"), "constructor" / _index("CustomAttributeType"), "value" / BLOB,
    ), "parent"),
    "ClassLayout": (0x0F, Struct("packing" / U16, "size" / U32, "type" / TYPE_DEF), "type"),
    "StandAloneSig": (0x11, Struct("signature" / BLOB), ""),
    "PropertyMap": (0x15, Struct("type" / TYPE_DEF, "properties" / _index("Property")), ""),
    "Property": (0x17, Struct("flags" / U16, "name" / STRING, "signature" / BLOB), ""),
    "MethodSemantics": (0x18, Struct("role" / U16, "method" / METHOD_DEF, "owner" / _index("HasSemantics")), "owner"),
    "MethodImpl": (0x19, Struct("type" / TYPE_DEF, "body" / METHOD, "declaration" / METHOD), "type"),
    "TypeSpec": (0x1B, Struct("signature" / BLOB), ""),
    "FieldRVA": (0x1D, Struct("rva" / U32, "field" / FIELD), "field"),
    "Assembly": (0x20, Struct(
        "hash_algorithm" / U32, "major" / U16, "minor" / U16, "build" / U16, "revision" / U16, "flags" / U32,
        "key" / BLOB, "name" / STRING, "culture" / STRING,
    ), ""),
    "AssemblyRef": (0x23, Struct(
        "major" / U16, "minor" / U16, "build" / U16, "revision" / U16, "flags" / U32, "key" / BLOB, "name" / STRING,
        "culture" / STRING, "hash" / BLOB,
    ), ""),
    "NestedClass": (0x29, Struct("nested" / TYPE_DEF, "enclosing" / TYPE_DEF), "nested"),
    "GenericParam": (0x2A, Struct(
        "number" / U16, "flags" / U16, "owner" / _index("TypeOrMethodDef"), "name" / STRING,
    ), "owner number"),
    "MethodSpec": (0x2B, Struct("method" / METHOD, "arguments" / BLOB), ""),
    "GenericParamConstraint": (0x2C, Struct("owner" / _index("GenericParam"), "bound" / TYPE), "owner"),
    "Document": (0x30, Struct("name" / BLOB, "hash_algorithm" / GUID, "hash" / BLOB, "language" / GUID), ""),
    "MethodDebugInformation": (0x31, Struct("document" / _index("Document"), "points" / BLOB), ""),
    "LocalScope": (0x32, Struct(
        "method" / METHOD_DEF, "imports" / _index("ImportScope"), "variables" / _index("LocalVariable"),
        "constants" / _index("LocalConstant"), "start" / U32, "size" / U32,
    ), "method start"),
    "LocalVariable": (0x33, Struct("flags" / U16, "slot" / U16, "name" / STRING), ""),
    "LocalConstant": (0x34, Struct("name" / STRING, "signature" / BLOB), ""),
    "ImportScope": (0x35, Struct("parent" / _index("ImportScope"), "imports" / BLOB), ""),
}
# fmt: on


def _struct_code(field: Any) -> str:
    """The field's code for the `struct` module, or for an index the name of its target."""
    while hasattr(field, "subcon"):
        field = field.subcon
    if isinstance(field, IfThenElse):
        return str(field.docs)
    return f"{field.length}s" if isinstance(field, Bytes) else str(field.fmtstr[1:])


def derive() -> tuple[Any, Any, Any]:
    """Records as (format, field defaults); tables as (columns, sort columns); indexes as the tables they reach."""
    records = {
        name: (
            "<" + "".join(map(_struct_code, record.subcons)),
            {field.name: getattr(field.subcon, "value", None) for field in record.subcons},
        )
        for name, record in RECORDS.items()
    }
    tables = {}
    for number, row, order in TABLES.values():
        names = [column.name for column in row.subcons]
        tables[number] = (list(map(_struct_code, row.subcons)), list(map(names.index, order.split())))
    numbers = {name: table[0] for name, table in TABLES.items()}
    indexes = {name: [number] for name, number in numbers.items()}
    indexes |= {kind: [numbers.get(name, -1) for name in names.split()] for kind, names in CODED_INDEXES.items()}
    return records, tables, indexes
