"""Wraps a module in a PE file: CLI header, method bodies, metadata, debug directory, imports and a relocation."""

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
_IMAGE_BASE: Final = 0x1000_0000
_PAGE: Final = 0x1000
_HIGH_LOW: Final = 0x3000
_CODE: Final = 0x6000_0020
_DISCARDED_DATA: Final = 0x4200_0040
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
    return _wrapped(padded(section), debug_rva, _stamp(id), module.entry_point != 0), pdb_file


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


def _start_up(rva: int, function: bytes) -> bytes:
    """The import of mscoree.dll, and a stub that jumps to it (II.25.3.1). .NET ignores both, but other tools insist."""
    lookup_rva = rva + size_of("import_addresses") + size_of("import_directory")
    name_rva = lookup_rva + size_of("import_addresses")
    addresses = pack("import_addresses", name_rva=name_rva)
    names = pack("import_names", function=function)
    library_rva = name_rva + names.index(b"mscoree")
    directory = pack("import_directory", lookup_rva=lookup_rva, library_rva=library_rva, addresses_rva=rva)
    return addresses + directory + addresses + names + pack("entry_stub", address=_IMAGE_BASE + rva)


def _wrapped(content: bytes, debug_rva: int, stamp: int, is_program: bool) -> bytes:
    addresses_rva = SECTION_RVA + len(content)
    import_rva = addresses_rva + size_of("import_addresses")
    text = content + _start_up(addresses_rva, b"_CorExeMain" if is_program else b"_CorDllMain")
    text_size, text_end = align(len(text), _FILE_ALIGNMENT), SECTION_RVA + len(text)
    stub_rva, operand_rva = text_end - size_of("entry_stub"), text_end - 4
    relocations = pack("relocations", page_rva=operand_rva & -_PAGE, fixup=_HIGH_LOW | operand_rva % _PAGE)
    relocations_rva = align(text_end, SECTION_RVA)
    optional = pack(
        "optional_header",
        code_size=text_size,
        data_size=_FILE_ALIGNMENT,
        entry_point=stub_rva,
        code_base=SECTION_RVA,
        data_base=relocations_rva,
        image_base=_IMAGE_BASE,
        section_alignment=SECTION_RVA,
        file_alignment=_FILE_ALIGNMENT,
        image_size=relocations_rva + SECTION_RVA,
        headers_size=_FILE_ALIGNMENT,
        import_rva=import_rva,
        import_size=stub_rva - import_rva,
        relocations_rva=relocations_rva,
        relocations_size=len(relocations),
        debug_rva=debug_rva,
        debug_size=_DEBUG_ENTRIES * size_of("debug_entry"),
        addresses_rva=addresses_rva,
        addresses_size=size_of("import_addresses"),
        cli_rva=SECTION_RVA,
        cli_size=size_of("cli_header"),
    )
    headers = [
        pack("dos_header"),
        pack("coff_header", stamp=stamp, characteristics=_EXECUTABLE if is_program else _LIBRARY),
        optional,
        _section(b".text", len(text), SECTION_RVA, _FILE_ALIGNMENT, _CODE),
        _section(b".reloc", len(relocations), relocations_rva, _FILE_ALIGNMENT + text_size, _DISCARDED_DATA),
    ]
    return b"".join([padded(part, _FILE_ALIGNMENT) for part in [b"".join(headers), text, relocations]])


def _section(name: bytes, size: int, rva: int, offset: int, kind: int) -> bytes:
    in_file = align(size, _FILE_ALIGNMENT)
    return pack(
        "section_header", name=name, size=size, rva=rva, file_size=in_file, file_offset=offset, characteristics=kind
    )
