"""Wraps a module in a PE file with one section: CLI header, method bodies, metadata and debug directory."""

from __future__ import annotations

from hashlib import sha256
from typing import Final

from mewc.cil.ecma.formats import align, pack, padded, size_of
from mewc.cil.ecma.module import SECTION_RVA, Module, bodies_rva
from mewc.cil.ecma.pdb import Pdb, content_id
from mewc.cil.ecma.tables import TABLE_COUNT

_FILE_ALIGNMENT: Final = 0x200
_EXECUTABLE: Final = 0x22
_LIBRARY: Final = 0x2022
_CODE_VIEW: Final = 2
_REPRODUCIBLE: Final = 16
_PDB_CHECKSUM: Final = 19
_DEBUG_ENTRIES: Final = 3
_GUID_SIZE: Final = 16


def file_offset(rva: int) -> int:
    return rva - SECTION_RVA + _FILE_ALIGNMENT


def write_image(module: Module, pdb: Pdb) -> tuple[bytes, bytes]:
    """The DLL and the PDB. Their ids are hashes of their contents."""
    module.pad_full_tables()
    pdb_file, pdb_checksum = pdb.serialize(module.metadata.row_counts(), module.entry_point)
    bodies = padded(module.bodies.getvalue())
    metadata = module.metadata.serialize(b"v4.0.30319", [], [0] * TABLE_COUNT)
    id = content_id(sha256(bodies + metadata + pdb_checksum).digest())
    # The GUID heap comes last and holds nothing but the module's id.
    metadata = metadata[:-_GUID_SIZE] + id[:_GUID_SIZE]
    metadata_rva = bodies_rva() + len(bodies)
    debug_rva = metadata_rva + len(metadata)
    cli = pack("cli_header", metadata_rva=metadata_rva, metadata_size=len(metadata), entry_point=module.entry_point)
    section = b"".join([cli, bodies, metadata, _debug_directory(debug_rva, module.name + ".pdb", pdb_checksum)])
    headers = _headers(len(section), debug_rva, _stamp(id), _EXECUTABLE if module.entry_point else _LIBRARY)
    return padded(headers, _FILE_ALIGNMENT) + padded(section, _FILE_ALIGNMENT), pdb_file


def _stamp(id: bytes) -> int:
    return int.from_bytes(id[_GUID_SIZE:], "little")


def _debug_directory(rva: int, pdb_name: str, pdb_checksum: bytes) -> bytes:
    pdb_id = content_id(pdb_checksum)
    code_view = pack("code_view", guid=pdb_id[:_GUID_SIZE]) + pdb_name.encode() + b"\0"
    checksum = pack("pdb_checksum", checksum=pdb_checksum)
    code_view_rva = rva + _DEBUG_ENTRIES * size_of("debug_entry")
    checksum_rva = code_view_rva + len(padded(code_view))
    entries = [
        _debug_entry(_CODE_VIEW, _stamp(pdb_id), 0x0100, 0x504D, code_view, code_view_rva),
        _debug_entry(_PDB_CHECKSUM, 0, 1, 0, checksum, checksum_rva),
        pack("debug_entry", type=_REPRODUCIBLE),
    ]
    return b"".join(entries) + padded(code_view) + checksum


def _debug_entry(type: int, stamp: int, major: int, minor: int, data: bytes, rva: int) -> bytes:
    offset = file_offset(rva)
    return pack(
        "debug_entry", type=type, stamp=stamp, major=major, minor=minor, size=len(data), rva=rva, file_offset=offset
    )


def _headers(section_size: int, debug_rva: int, stamp: int, characteristics: int) -> bytes:
    file_size = align(section_size, _FILE_ALIGNMENT)
    optional = pack(
        "optional_header",
        code_size=file_size,
        code_base=SECTION_RVA,
        section_alignment=SECTION_RVA,
        file_alignment=_FILE_ALIGNMENT,
        image_size=align(SECTION_RVA + section_size, SECTION_RVA),
        headers_size=_FILE_ALIGNMENT,
        debug_rva=debug_rva,
        debug_size=_DEBUG_ENTRIES * size_of("debug_entry"),
        cli_rva=SECTION_RVA,
        cli_size=size_of("cli_header"),
    )
    section = pack(
        "section_header", size=section_size, rva=SECTION_RVA, file_size=file_size, file_offset=_FILE_ALIGNMENT
    )
    return pack("dos_header") + pack("coff_header", stamp=stamp, characteristics=characteristics) + optional + section
