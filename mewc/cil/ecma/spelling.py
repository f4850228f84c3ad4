"""Spells an image's tokens and signatures as IL assembly does."""

from __future__ import annotations

from typing import Any, Final, final

import mewc.cil.ecma.tables as tables
import mewc.interop.signatures as signatures
from mewc.cil.ecma.reader import Image
from mewc.interop.signatures import SignatureReader

_PLAIN: Final = "void bool char int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64 string".split()
_SIMPLE: Final = dict(enumerate(_PLAIN, 1)) | {0x18: "native int", 0x19: "native uint", 0x1C: "object"}  # By code.
_SUFFIXES: Final = {signatures.ARRAY: "[]", signatures.BY_REFERENCE: "&"}
_VARIABLES: Final = {signatures.TYPE_VARIABLE: "!", signatures.METHOD_VARIABLE: "!!"}
_ESCAPES: Final = {code: f"\\{code:03o}" for code in range(0x20)} | {9: "\\t", 10: "\\n", 34: '\\"', 92: "\\\\"}
_USER_STRING: Final = 0x70


@final
class Speller:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.enclosing = {row[0]: row[1] for row in image.rows[tables.NESTED_CLASS]}
        self.owners: dict[int, int] = {}
        self._known: dict[int, str] = {}
        for index in range(len(image.rows[tables.TYPE_DEF])):
            type = tables.TYPE_DEF << 24 | index + 1
            for member in [*self.fields_of(type), *self.methods_of(type)]:
                self.owners[member] = type

    def fields_of(self, type: int) -> range:
        return self.image.owned(type, 4, tables.FIELD)

    def methods_of(self, type: int) -> range:
        return self.image.owned(type, 5, tables.METHOD_DEF)

    def token(self, token: int) -> str:
        text = self._known.get(token)
        if text is None:
            text = self._known[token] = self._token(token, "")
        return text

    def _token(self, token: int, type_arguments: str) -> str:
        image = self.image
        table = token >> 24
        if table == _USER_STRING:
            return '"' + image.user_string(token).translate(_ESCAPES) + '"'
        row = image.row(token)
        if table == tables.TYPE_DEF or table == tables.TYPE_REF:
            name = ".".join([image.string(part) for part in (row[2], row[1]) if part])
            outer = row[0] if table == tables.TYPE_REF else self.enclosing.get(token, 0)
            if outer >> 24 == tables.ASSEMBLY_REF:
                return f"[{image.string(image.row(outer)[6])}]{name}"
            return f"{self.token(outer)}/{name}" if outer else name
        if table == tables.TYPE_SPEC:
            return _spell(self._reader(row[0], 0).type())
        if table == tables.METHOD_SPEC:
            return self._token(row[0], f"<{', '.join(self.types(row[1]))}>")
        if table == tables.STAND_ALONE_SIG:
            return "unmanaged cdecl " + self.member(row[0], "", [])
        owner = row[0] if table == tables.MEMBER_REF else self.owners[token]
        name_column = 3 if table == tables.METHOD_DEF else 1
        name = f"{self.token(owner)}::{image.string(row[name_column])}{type_arguments}"
        return self.member(row[name_column + 1], name, [])

    def member(self, signature: int, name: str, parameter_names: list[str]) -> str:
        convention, result, types = self._reader(signature, 0).member()
        if convention == signatures.FIELD:
            return f"{_spell(result)} {name}"
        parameters = [_spell(type) for type in types]
        for index, parameter in enumerate(parameter_names):
            parameters[index] += " " + parameter
        instance = "instance " if convention & signatures.HAS_THIS else ""
        return f"{instance}{_spell(result)} {name}({', '.join(parameters)})"

    def types(self, signature: int) -> list[str]:
        """Of locals, or of a method's type arguments."""
        return [_spell(type) for type in self._reader(signature, 1).types()]

    def _reader(self, signature: int, position: int) -> SignatureReader:
        return SignatureReader(self.image.blob(signature), position, self._named)

    def _named(self, index: int, is_value_type: bool) -> str:
        name = self.token((tables.TYPE_REF if index & 1 else tables.TYPE_DEF) << 24 | index >> 2)
        return f"{'valuetype' if is_value_type else 'class'} {name}"


def _spell(type: Any) -> str:
    if isinstance(type, (int, str)):
        return type if isinstance(type, str) else _SIMPLE[type]
    code = type[0]
    if code in _SUFFIXES:
        return _spell(type[1]) + _SUFFIXES[code]
    if code in _VARIABLES:
        return f"{_VARIABLES[code]}{type[1]}"
    if code == signatures.INSTANCE:
        return f"{type[1]}<{', '.join([_spell(argument) for argument in type[2]])}>"
    kind = "modreq" if code == signatures.REQUIRED_MODIFIER else "modopt"
    return f"{_spell(type[2])} {kind}({type[1].removeprefix('class ')})"
