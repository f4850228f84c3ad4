"""Reads the custom attributes that change what a C# compiler does."""

from __future__ import annotations

import struct
from typing import Any, Final

from mewc.interop.metadata import Metadata
from mewc.interop.signatures import STRING, SignatureReader

FORMATS: Final = dict(zip(range(0x02, 0x0E), "?HbBhHiIqQfd", strict=True))  # By element type.

_WANTED: Final = {
    f"{namespace}.{name}Attribute": name
    for namespace, names in {
        "System": "AttributeUsage Obsolete ParamArray",
        "System.Diagnostics": "Conditional",
        "System.Diagnostics.CodeAnalysis": "Experimental SetsRequiredMembers",
        "System.Reflection": "DefaultMember",
        "System.Runtime.CompilerServices": (
            "CallerArgumentExpression CallerFilePath CallerLineNumber CallerMemberName CompilerFeatureRequired "
            "DateTimeConstant DecimalConstant Extension IsByRefLike IsReadOnly IsUnmanaged OverloadResolutionPriority "
            "ParamCollection PreserveBaseOverrides RequiredMember RequiresLocation"
        ),
    }.items()
    for name in names.split()
}
_NULL_STRING: Final = 0xFF


def read_marks(metadata: Metadata) -> dict[int, dict[str, list[Any]]]:
    """By the HasCustomAttribute index of what is marked. The arguments of a repeated attribute are joined."""
    constructors: dict[int, tuple[str, list[Any]]] = {}
    for index in range(len(metadata.rows("TypeDef"))):
        name = _WANTED.get(metadata.type_name((index + 1) << 2, False))
        if name is not None:
            for method in metadata.owned("TypeDef", index, 5, "MethodDef"):
                signature = metadata.rows("MethodDef")[method][4]
                constructors[(method + 1) << 3 | 2] = (name, metadata.reader(signature).member()[2])
    for index, row in enumerate(metadata.rows("MemberRef")):
        name = _WANTED.get(metadata.type_name((row[0] >> 3) << 2 | 1, False)) if row[0] & 7 == 1 else None
        if name is not None:
            constructors[(index + 1) << 3 | 3] = (name, metadata.reader(row[2]).member()[2])
    marks: dict[int, dict[str, list[Any]]] = {}
    for row in metadata.rows("CustomAttribute"):
        constructor = constructors.get(row[1])
        if constructor is not None:
            blob = metadata.blob(row[2])
            arguments = marks.setdefault(row[0], {}).setdefault(constructor[0], [])
            arguments.extend(_arguments(SignatureReader(blob, 2, metadata.type_name), constructor[1]))
            if constructor[0] == "AttributeUsage":
                arguments.append(b"AllowMultiple\x01" in blob)
    return marks


def _arguments(reader: SignatureReader, types: list[Any]) -> list[Any]:
    values: list[Any] = []
    for type in types:
        if type != STRING:
            layout = "<" + (FORMATS.get(type, "i") if isinstance(type, int) else "i")  # Any other is an enum.
            values.append(struct.unpack_from(layout, reader.data, reader.position)[0])
            reader.position += struct.calcsize(layout)
        elif reader.data[reader.position] == _NULL_STRING:
            values.append("")
            reader.position += 1
        else:
            values.append(reader.blob().decode(errors="replace"))
    return values
