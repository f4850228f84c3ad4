"""An assembly under construction.

A type owns the fields, methods and properties that are added after it and before the next type, and a method the
parameters likewise. References to things outside are interned.
"""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.signatures as sig
import mewc.cil.ecma.tables as tables
from mewc.cil.ecma.code import Code
from mewc.cil.ecma.formats import pack, packer, size_of
from mewc.cil.ecma.heaps import FormatLimitError
from mewc.cil.ecma.tables import Metadata

TINY_HEADER: Final = 0x2
_FAT_HEADER: Final = 0x3003  # Three words long.
_ZEROED_LOCALS: Final = 0x10
MORE_SECTIONS: Final = 0x8
_FAT_CLAUSES: Final = 0x41
_SHA1: Final = 0x8004
SECTION_RVA: Final = 0x2000  # Where the image has its one section.


def bodies_rva() -> int:
    return SECTION_RVA + size_of("cli_header")


@final
class Module:
    def __init__(self, name: str) -> None:
        self.name = name
        self.metadata = Metadata()
        self.heaps = self.metadata.heaps
        self.tables = self.metadata.tables
        self.bodies = BytesWriter()
        self.entry_point = 0
        self._bodies_rva = bodies_rva()
        self._fat_header = packer("fat_method_header")
        self._interned: dict[tuple[int, int, int, int], int] = {}
        self._type_with_properties = 0
        self.tables[tables.MODULE].add([0, self.heaps.string(name + ".dll"), self.heaps.guid(bytes(16)), 0, 0])
        self.token = self.tables[tables.ASSEMBLY].add([_SHA1, 0, 0, 0, 0, 0, 0, self.heaps.string(name), 0])
        self.add_type(0, "", "<Module>", 0)

    def _intern(self, table: int, width: int, first: int, second: int, third: int) -> int:
        key = (table, first, second, third)
        token = self._interned.get(key)
        if token is None:
            token = self._interned[key] = self.tables[table].add([first, second, third][:width])
        return token

    def assembly_ref(self, name: str, version: tuple[int, int, int, int], key_token: bytes) -> int:
        key = (tables.ASSEMBLY_REF, self.heaps.string(name), 0, 0)
        if key not in self._interned:
            row = [*version, 0, self.heaps.blob(key_token), key[1], 0, 0]
            self._interned[key] = self.tables[tables.ASSEMBLY_REF].add(row)
        return self._interned[key]

    def type_ref(self, scope: int, namespace: str, name: str) -> int:
        return self._intern(tables.TYPE_REF, 3, scope, self.heaps.string(name), self.heaps.string(namespace))

    def type_spec(self, type: bytes) -> int:
        return self._intern(tables.TYPE_SPEC, 1, self.heaps.blob(type), 0, 0)

    def member_ref(self, parent: int, name: str, signature: bytes) -> int:
        return self._intern(tables.MEMBER_REF, 3, parent, self.heaps.string(name), self.heaps.blob(signature))

    def method_spec(self, method: int, arguments: list[bytes]) -> int:
        blob = self.heaps.blob(sig.counted(sig.METHOD_ARGUMENTS, arguments))
        return self._intern(tables.METHOD_SPEC, 2, method, blob, 0)

    def locals_signature(self, types: list[bytes]) -> int:
        return self.stand_alone_signature(sig.counted(sig.LOCALS, types)) if types else 0

    def stand_alone_signature(self, signature: bytes) -> int:
        return self._intern(tables.STAND_ALONE_SIG, 1, self.heaps.blob(signature), 0, 0)

    def next_token(self, table: int) -> int:
        return self.tables[table].next_token

    def add_type(self, type_flags: int, namespace: str, name: str, base: int) -> int:
        row = [type_flags, self.heaps.string(name), self.heaps.string(namespace), base]
        row.append(self.next_token(tables.FIELD))
        row.append(self.next_token(tables.METHOD_DEF))
        return self.tables[tables.TYPE_DEF].add(row)

    def add_field(self, field_flags: int, name: str, type: bytes) -> int:
        return self.tables[tables.FIELD].add3(field_flags, self.heaps.string(name), self.heaps.blob(sig.FIELD + type))

    def add_method(self, method_flags: int, implementation: int, name: str, signature: bytes, rva: int) -> int:
        table = self.tables[tables.METHOD_DEF]
        table.cells.append(rva)
        table.cells.append(implementation)
        table.cells.append(method_flags)
        return table.add3(self.heaps.string(name), self.heaps.blob(signature), self.next_token(tables.PARAM))

    def add_parameter(self, parameter_flags: int, sequence: int, name: str) -> int:
        """Sequence 0 is the result."""
        return self.tables[tables.PARAM].add3(parameter_flags, sequence, self.heaps.string(name))

    def add_property(self, owner: int, name: str, type: bytes, getter: int, setter: int, indexes: list[bytes]) -> int:
        if owner != self._type_with_properties:
            self._type_with_properties = owner
            self.tables[tables.PROPERTY_MAP].add([owner, self.next_token(tables.PROPERTY)])
        signature = self.heaps.blob(sig.PROPERTY + sig.unsigned(len(indexes)) + type + b"".join(indexes))
        token = self.tables[tables.PROPERTY].add3(0, self.heaps.string(name), signature)
        if getter:
            self.tables[tables.METHOD_SEMANTICS].add3(flags.GETTER, getter, token)
        if setter:
            self.tables[tables.METHOD_SEMANTICS].add3(flags.SETTER, setter, token)
        return token

    def add_generic_parameter(self, owner: int, number: int, name: str) -> int:
        return self.tables[tables.GENERIC_PARAM].add([number, 0, owner, self.heaps.string(name)])

    def add_bound(self, generic_parameter: int, bound: int) -> None:
        self.tables[tables.GENERIC_PARAM_CONSTRAINT].add([generic_parameter, bound])

    def add_interface(self, type: int, interface: int) -> None:
        self.tables[tables.INTERFACE_IMPL].add([type, interface])

    def add_override(self, type: int, body: int, declaration: int) -> None:
        self.tables[tables.METHOD_IMPL].add3(type, body, declaration)

    def nest(self, nested: int, enclosing: int) -> None:
        self.tables[tables.NESTED_CLASS].add([nested, enclosing])

    def set_size(self, type: int, packing: int, size: int) -> None:
        self.tables[tables.CLASS_LAYOUT].add3(packing, size, type)

    def set_constant(self, parent: int, type: bytes, value: bytes) -> None:
        self.tables[tables.CONSTANT].add3(type[0], parent, self.heaps.blob(value))

    def set_data(self, field: int, data: bytes) -> None:
        self.tables[tables.FIELD_RVA].add([self._align_bodies(8), field])
        self.bodies.write(data)

    def add_attribute(
        self, parent: int, constructor: int, arguments: bytes = b"", named: list[bytes] | None = None
    ) -> None:
        value = self.heaps.blob(sig.attribute(arguments, named or []))
        self.tables[tables.CUSTOM_ATTRIBUTE].add3(parent, constructor, value)

    def pad_full_tables(self) -> None:
        """An empty list at the end points one past the last row, and row 65,536 needs the table to be a wide one."""
        if any([self.tables[table].is_full() for table in (tables.FIELD, tables.METHOD_DEF, tables.PARAM)]):
            self.add_type(flags.TYPE_INTERFACE | flags.TYPE_ABSTRACT, "", "$padding", 0)
            abstract = flags.PUBLIC | flags.METHOD_VIRTUAL | flags.METHOD_ABSTRACT
            for name in ("first", "second"):  # Two of each, so that no table that was one short is full now.
                self.add_field(flags.PUBLIC | flags.STATIC, name, sig.I32)
                self.add_method(abstract, 0, name, sig.method(True, 0, sig.VOID, [sig.I32]), 0)
                self.add_parameter(0, 1, name)

    def _align_bodies(self, alignment: int) -> int:
        while len(self.bodies) % alignment:
            self.bodies.append(0)
        return self._bodies_rva + len(self.bodies)

    def add_body(self, code: Code, il: bytes, locals_signature: int, zeroes_locals: bool = True) -> int:
        """Stores `il`, the result of `code.finish()`, and gives its RVA."""
        out = self.bodies
        if len(il) < 64 and code.max_depth <= 8 and not locals_signature and not code.clauses:
            rva = self._align_bodies(1)
            out.append(len(il) << 2 | TINY_HEADER)
            out.write(il)
            return rva
        if code.max_depth > 0xFFFF:
            raise FormatLimitError("an expression keeps more than 65,535 values waiting")
        rva = self._align_bodies(4)
        header_flags = _FAT_HEADER | (MORE_SECTIONS if code.clauses else 0) | (_ZEROED_LOCALS if zeroes_locals else 0)
        out.write(self._fat_header.pack(header_flags, code.max_depth, len(il), locals_signature))
        out.write(il)
        if code.clauses:
            self._add_clauses(code)
        return rva

    def _add_clauses(self, code: Code) -> None:
        self._align_bodies(4)
        size = size_of("clauses_header") + size_of("clause") * len(code.clauses)
        self.bodies.write(pack("clauses_header", kind_and_size=size << 8 | _FAT_CLAUSES))
        for clause in code.clauses:
            start, handler = code.offset_of(clause.start), code.offset_of(clause.handler)
            end = handler if clause.filter is None else code.offset_of(clause.filter)
            record = pack(
                "clause",
                kind=clause.kind,
                try_offset=start,
                try_size=end - start,
                handler_offset=handler,
                handler_size=code.offset_of(clause.end) - handler,
                type_or_filter=clause.caught_type if clause.filter is None else end,
            )
            self.bodies.write(record)
