"""The index's records. They are stored as marshalled tuples, and these classes name their parts.

Types in them are as `signatures.py` decodes them. `marks` are the attributes that matter to a compiler: the arguments
of each, by its name without `Attribute`. A type parameter is (name, flags, constraints).
"""

from __future__ import annotations

import marshal
from typing import Any, Final, final

DELEGATE: Final = "System.MulticastDelegate"  # The base of every one.

# Kinds of type.
CLASS: Final = 0
STRUCT: Final = 1
INTERFACE: Final = 2
ENUM: Final = 3

# Kinds of member. An accessor is listed under its own name as a METHOD too.
METHOD: Final = 0
CONSTRUCTOR: Final = 1
GETTER: Final = 2
SETTER: Final = 3
ADDER: Final = 4
REMOVER: Final = 5
FIELD: Final = 6

# The names under which an indexer's accessors are listed.
INDEXER: Final = "[]"
INDEXER_SETTER: Final = "[]="

# Flags of types and members.
STATIC: Final = 0x1
ABSTRACT: Final = 0x2
SEALED: Final = 0x4
VIRTUAL: Final = 0x8
OVERRIDE: Final = 0x10
READ_ONLY: Final = 0x20
LITERAL: Final = 0x40
VARIADIC: Final = 0x80
HAS_STATIC_ABSTRACT: Final = 0x100
HAS_EMPTY_CONSTRUCTOR: Final = 0x200

# Flags of parameters, as in metadata.
IN: Final = 0x1
OUT: Final = 0x2
OPTIONAL: Final = 0x10


def split_name(full_name: str) -> tuple[str, str]:
    """A type's namespace, and the rest."""
    namespace = full_name.partition("/")[0].rpartition(".")[0]
    return namespace, full_name[len(namespace) + 1 :]


def written_name(name: str) -> str:
    """``List`1/Enumerator`` is `List.Enumerator` in Mew."""
    return ".".join([part.partition("`")[0] for part in name.split("/")])


@final
class TypeRecord:
    def __init__(self, stored: Any) -> None:
        self.assembly: Any = stored[0]  # Name, version and public key token.
        self.kind: int = stored[1]
        self.flags: int = stored[2]
        self.base: Any = stored[3]
        self.interfaces: list[Any] = stored[4]
        self.type_parameters: list[Any] = stored[5]
        self.underlying: int = stored[6]
        self.marks: dict[str, list[Any]] = stored[7]
        self._stored_members: bytes = stored[8]
        self.held: list[int] = stored[9]  # The positions of the type parameters whose values a struct contains.
        self._members: dict[str, bytes] | None = None

    def _table(self) -> dict[str, bytes]:
        members = self._members
        if members is None:
            members = self._members = marshal.loads(self._stored_members)
        return members

    def member_names(self) -> list[str]:
        return list(self._table())

    def members(self, name: str) -> list[MemberRecord]:
        stored = self._table().get(name)
        return [] if stored is None else [MemberRecord(member) for member in marshal.loads(stored)]


@final
class MemberRecord:
    """A parameter is (name, type, flags, [default], marks)."""

    def __init__(self, stored: Any) -> None:
        self.kind: int = stored[0]
        self.flags: int = stored[1]
        self.name: str = stored[2]
        self.type_parameters: list[Any] = stored[3]
        self.type: Any = stored[4]
        self.parameters: list[Any] = stored[5]
        self.marks: dict[str, list[Any]] = stored[6]
        self.value: object = stored[7]
