"""Reads an assembly's public types and members into the index's records."""

from __future__ import annotations

import hashlib
import marshal
import struct
from typing import Any, Final, final

import mewc.interop.records as records
import mewc.interop.signatures as signatures
from mewc.interop.marks import FORMATS, read_marks
from mewc.interop.metadata import Metadata

_TYPE_VISIBILITY: Final = 0x7
_TYPE_PUBLIC: Final = 0x1
_TYPE_NESTED_PUBLIC: Final = 0x2
_TYPE_INTERFACE: Final = 0x20
_TYPE_ABSTRACT: Final = 0x80
_TYPE_SEALED: Final = 0x100
_ACCESS: Final = 0x7
_PUBLIC: Final = 0x6
_STATIC: Final = 0x10
_FIELD_READ_ONLY: Final = 0x20
_FIELD_LITERAL: Final = 0x40
_METHOD_VIRTUAL: Final = 0x40
_METHOD_NEW_SLOT: Final = 0x100
_METHOD_ABSTRACT: Final = 0x400
_ACCESSOR_KINDS: Final = {0x1: records.SETTER, 0x2: records.GETTER, 0x8: records.ADDER, 0x10: records.REMOVER}

# The tags of coded indexes.
_CONSTANT_OF_FIELD: Final = 0
_CONSTANT_OF_PARAMETER: Final = 1
_ATTRIBUTE_OF_METHOD: Final = 0
_ATTRIBUTE_OF_FIELD: Final = 1
_ATTRIBUTE_OF_TYPE: Final = 3
_ATTRIBUTE_OF_PARAMETER: Final = 4
_ATTRIBUTE_OF_PROPERTY: Final = 9
_ATTRIBUTE_OF_EVENT: Final = 10

# A library for an older framework declares its own, which its signatures then name.
_INIT_MODIFIER: Final = "System.Runtime.CompilerServices.IsExternalInit"
_UNMARKED: Final[dict[str, list[Any]]] = {}


@final
class Scanner:
    def __init__(self, path: str) -> None:
        self.metadata = metadata = Metadata(path)
        self.identity: Any = None  # Name, version and public key token; None for a module that is no assembly.
        for row in metadata.rows("Assembly"):
            key = metadata.blob(row[6])
            token = hashlib.sha1(key, usedforsecurity=False).digest()[:-9:-1] if key else b""
            self.identity = (metadata.string(row[7]), row[1:5], token)
        self.extensions: dict[str, list[str]] = {}  # The names of each type's extension methods.
        self._constants = {row[-2]: row for row in metadata.rows("Constant")}
        self._marks = read_marks(metadata)
        self._accessors = {row[1]: row for row in metadata.rows("MethodSemantics")}
        self._type_parameters = _grouped(metadata.rows("GenericParam"), 2)
        self._constraints = _grouped(metadata.rows("GenericParamConstraint"), 0)
        self._interfaces = _grouped(metadata.rows("InterfaceImpl"), 0)

    def forwarded(self) -> list[str]:
        """The full names of the types that this assembly stands for, though another defines them."""
        string = self.metadata.string
        return [f"{string(row[3])}.{string(row[2])}" for row in self.metadata.rows("ExportedType")]

    def types(self) -> dict[str, list[Any]]:
        """The parts of each public type's TypeRecord, by full name."""
        found: dict[str, list[Any]] = {}
        for index in range(len(self.metadata.rows("TypeDef"))):
            name = self.metadata.type_name((index + 1) << 2, False)
            if (self._is_public(index + 1) and "<" not in name) or name == _INIT_MODIFIER:
                found[name] = self._type(index, name)
        return found

    def _is_public(self, number: int) -> bool:
        rows = self.metadata.rows("TypeDef")
        for _ in rows:  # In a damaged file, a type may be nested in itself.
            visibility = rows[number - 1][0] & _TYPE_VISIBILITY
            if visibility != _TYPE_NESTED_PUBLIC:
                return visibility == _TYPE_PUBLIC
            number = self.metadata.enclosing[number]
        return False

    def _type(self, index: int, name: str) -> list[Any]:
        metadata = self.metadata
        row = metadata.rows("TypeDef")[index]
        base = metadata.type(row[3])
        kind = records.INTERFACE if row[0] & _TYPE_INTERFACE else records.CLASS
        if base == "System.Enum":
            kind = records.ENUM
        elif base == "System.ValueType" and name != "System.Enum":
            kind = records.STRUCT
        marks = self._marks_of(index, _ATTRIBUTE_OF_TYPE)
        members: dict[str, list[Any]] = {}
        self._add_fields(index, members)
        for method in metadata.owned("TypeDef", index, 5, "MethodDef"):
            if metadata.rows("MethodDef")[method][2] & _ACCESS == _PUBLIC:
                self._add_method(method, marks.get("DefaultMember", [""])[0], members)
        underlying = members.pop("value__")[0][4] if kind == records.ENUM and "value__" in members else 0
        flags = (records.ABSTRACT if row[0] & _TYPE_ABSTRACT else 0) | (records.SEALED if row[0] & _TYPE_SEALED else 0)
        for overloads in members.values():
            for member in overloads:
                if member[1] & records.STATIC and member[1] & records.ABSTRACT:
                    flags |= records.HAS_STATIC_ABSTRACT
                if member[0] == records.CONSTRUCTOR and not member[5]:
                    flags |= records.HAS_EMPTY_CONSTRUCTOR
        if "Extension" in marks:
            self.extensions[name] = [key for key, all in members.items() if any(["Extension" in m[6] for m in all])]
        implemented = metadata.rows("InterfaceImpl")
        interfaces = [metadata.type(implemented[each][1]) for each in self._interfaces.get(index + 1, [])]
        stored = marshal.dumps({key: marshal.dumps(overloads) for key, overloads in members.items()})
        generics = self._generics((index + 1) << 1)
        held = self._held(index) if kind == records.STRUCT and generics else []
        return [self.identity, kind, flags, base, interfaces, generics, underlying, marks, stored, held]

    def _held(self, type_index: int) -> list[int]:
        """Private fields count too. A generic struct among them is taken to contain all its arguments."""
        types: list[Any] = []
        for index in self.metadata.owned("TypeDef", type_index, 4, "Field"):
            flags, _, signature = self.metadata.rows("Field")[index]
            if not flags & _STATIC:
                types.append(signatures.SignatureReader(self.metadata.blob(signature), 0, _kind_of).member()[1])
        for type in types:  # It grows meanwhile.
            if isinstance(type, tuple) and type[0] == signatures.INSTANCE and type[1] == "struct":
                types.extend(type[2])
        return sorted({type[1] for type in types if isinstance(type, tuple) and type[0] == signatures.TYPE_VARIABLE})

    def _marks_of(self, index: int, tag: int) -> dict[str, list[Any]]:
        return self._marks.get((index + 1) << 5 | tag, _UNMARKED)

    def _generics(self, owner: int) -> list[Any]:
        metadata = self.metadata
        found: list[Any] = []
        for index in self._type_parameters.get(owner, []):
            row = metadata.rows("GenericParam")[index]
            constraints = [metadata.rows("GenericParamConstraint")[c][1] for c in self._constraints.get(index + 1, [])]
            found.append((metadata.string(row[3]), row[1], [metadata.type(coded) for coded in constraints]))
        return found

    def _constant(self, coded: int) -> list[object]:
        """Its element type and value, if there is one."""
        row = self._constants.get(coded)
        if row is None:
            return []
        data, code = self.metadata.blob(row[-1]), row[0] & 0xFF
        if code in FORMATS:
            return [code, struct.unpack("<" + FORMATS[code], data)[0]]
        return [code, data.decode("utf-16-le", "replace") if code == signatures.STRING else None]

    def _add_fields(self, type_index: int, members: dict[str, list[Any]]) -> None:
        metadata = self.metadata
        for index in metadata.owned("TypeDef", type_index, 4, "Field"):
            declared, name_offset, signature = metadata.rows("Field")[index]
            if declared & _ACCESS != _PUBLIC:
                continue
            flags = records.STATIC if declared & _STATIC else 0
            flags |= records.READ_ONLY if declared & _FIELD_READ_ONLY else 0
            value: object = None
            if declared & _FIELD_LITERAL:
                flags, value = flags | records.LITERAL, self._constant((index + 1) << 2 | _CONSTANT_OF_FIELD)[1]
            name, type = metadata.string(name_offset), metadata.reader(signature).member()[1]
            marks = self._marks_of(index, _ATTRIBUTE_OF_FIELD)
            members.setdefault(name, []).append((records.FIELD, flags, name, [], type, [], marks, value))

    def _add_method(self, index: int, indexer: str, members: dict[str, list[Any]]) -> None:
        metadata = self.metadata
        row = metadata.rows("MethodDef")[index]
        declared, name = row[2], metadata.string(row[3])
        convention, result, types = metadata.reader(row[4]).member()
        marks = self._marks_of(index, _ATTRIBUTE_OF_METHOD)
        flags = (records.STATIC if declared & _STATIC else 0) | (records.ABSTRACT if declared & _METHOD_ABSTRACT else 0)
        flags |= records.VARIADIC if convention & signatures.CALL_KIND else 0
        if declared & _METHOD_VIRTUAL:
            is_new = declared & (_METHOD_NEW_SLOT | _STATIC) and "PreserveBaseOverrides" not in marks
            flags |= records.VIRTUAL if is_new else records.VIRTUAL | records.OVERRIDE
        parameters = self._parameters(index, types)
        listed = [("new", records.CONSTRUCTOR) if name == ".ctor" else (name, records.METHOD)]
        accessor = self._accessors.get(index + 1)
        if accessor is not None and accessor[0] in _ACCESSOR_KINDS:
            kind, owner, is_property = _ACCESSOR_KINDS[accessor[0]], (accessor[2] >> 1) - 1, accessor[2] & 1
            owner_name = metadata.string(metadata.rows("Property" if is_property else "Event")[owner][1])
            marks = self._marks_of(owner, _ATTRIBUTE_OF_PROPERTY if is_property else _ATTRIBUTE_OF_EVENT) | marks
            if len(types) == (0 if kind == records.GETTER else 1):
                listed.append((owner_name, kind))
            elif owner_name == indexer:
                listed.append((records.INDEXER if kind == records.GETTER else records.INDEXER_SETTER, records.METHOD))
        generics = self._generics((index + 1) << 1 | 1)
        for key, role in listed:
            members.setdefault(key, []).append((role, flags, name, generics, result, parameters, marks, None))

    def _parameters(self, method_index: int, types: list[Any]) -> list[Any]:
        parameters: list[Any] = [("", type, 0, [], _UNMARKED) for type in types]
        for index in self.metadata.owned("MethodDef", method_index, 5, "Param"):
            flags, sequence, name = self.metadata.rows("Param")[index]
            if sequence:
                default = self._constant((index + 1) << 2 | _CONSTANT_OF_PARAMETER)
                marks = self._marks_of(index, _ATTRIBUTE_OF_PARAMETER)
                parameters[sequence - 1] = (self.metadata.string(name), types[sequence - 1], flags, default, marks)
        return parameters


def _kind_of(coded: int, is_value_type: bool) -> str:
    return "struct" if is_value_type else "class"


def _grouped(rows: list[tuple[int, ...]], column: int) -> dict[int, list[int]]:
    """The indexes of the rows that have each value in a column."""
    groups: dict[int, list[int]] = {}
    for index in range(len(rows)):
        groups.setdefault(rows[index][column], []).append(index)
    return groups
