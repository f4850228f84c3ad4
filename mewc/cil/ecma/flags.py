"""The bits in the flags columns of the metadata tables."""

from __future__ import annotations

from typing import Final

TYPE_PUBLIC: Final = 0x1
TYPE_NESTED_PUBLIC: Final = 0x2
TYPE_SEQUENTIAL: Final = 0x8
TYPE_EXPLICIT: Final = 0x10
TYPE_INTERFACE: Final = 0x20
TYPE_ABSTRACT: Final = 0x80
TYPE_SEALED: Final = 0x100
TYPE_BEFORE_FIELD_INIT: Final = 0x10_0000

# Fields and methods share these.
PRIVATE: Final = 0x1
ASSEMBLY: Final = 0x3
PUBLIC: Final = 0x6
STATIC: Final = 0x10

FIELD_INIT_ONLY: Final = 0x20
FIELD_LITERAL: Final = 0x8040
FIELD_HAS_RVA: Final = 0x100
FIELD_SPECIAL: Final = 0x600

METHOD_FINAL: Final = 0x20
METHOD_VIRTUAL: Final = 0x40
METHOD_HIDE_BY_SIG: Final = 0x80
METHOD_NEW_SLOT: Final = 0x100
METHOD_ABSTRACT: Final = 0x400
METHOD_SPECIAL_NAME: Final = 0x800
METHOD_CONSTRUCTOR: Final = 0x1800

NO_INLINING: Final = 0x8
AGGRESSIVE_INLINING: Final = 0x100
AGGRESSIVE_OPTIMIZATION: Final = 0x200

PARAMETER_OUT: Final = 0x2
PARAMETER_DEFAULT: Final = 0x1010

SETTER: Final = 0x1
GETTER: Final = 0x2
