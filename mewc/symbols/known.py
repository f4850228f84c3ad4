"""All that the compiler knows of `std` by name. No stage names a part of `std` anywhere else.

An entry recognises its declaration without loading anything; `World.known_type` and `World.known_function` fetch it.
A test finds every entry in `std`, so renaming a declaration there fails that test and not a user's program.
"""

from __future__ import annotations

from typing import Final, final

from mewc.symbols.model import CaseSymbol, Declared, FieldSymbol, FunctionKind, FunctionSymbol, LibraryKind, TypeSymbol
from mewc.symbols.types import STRING, NamedType, Type


@final
class KnownType:
    def __init__(self, name: str, namespace: str = "std") -> None:
        self.name = name
        self.namespace = namespace

    def is_symbol(self, symbol: Declared) -> bool:
        is_named = symbol.name == self.name and symbol.namespace == self.namespace
        return is_named and symbol.library.kind is LibraryKind.STD

    def matches(self, type: Type) -> bool:
        """Whether it is this type, with any type arguments."""
        return isinstance(type, NamedType) and self.is_symbol(type.symbol)


@final
class KnownFunction:
    """`home` is a namespace, or the type whose method it is. Every overload matches."""

    def __init__(self, home: str | KnownType | Type, name: str) -> None:
        self.home = home
        self.name = name

    def matches(self, function: FunctionSymbol) -> bool:
        if function.name != self.name or function.library.kind is not LibraryKind.STD:
            return False
        home = self.home
        owner = function.owner
        if owner is None:
            return function.namespace == home
        return home.matches(owner) if isinstance(home, KnownType) else owner is home


@final
class KnownField:
    def __init__(self, owner: KnownType, name: str) -> None:
        self.owner = owner
        self.name = name

    def of(self, type: Type) -> FieldSymbol:
        return [field for field in _symbol(self.owner, type).fields if field.name == self.name][0]


@final
class KnownCase:
    def __init__(self, owner: KnownType, name: str) -> None:
        self.owner = owner
        self.name = name

    def of(self, type: Type) -> CaseSymbol:
        return [case for case in _symbol(self.owner, type).cases if case.name == self.name][0]


def _symbol(known: KnownType, type: Type) -> TypeSymbol:
    assert isinstance(type, NamedType) and known.matches(type)
    return type.symbol


_INTRINSICS: Final = "std.intrinsics"

# What the language itself rests on: `?`, holes, `..` and `for`.

OPTION: Final = KnownType("Option")
SOME: Final = KnownCase(OPTION, "some")
NONE: Final = KnownCase(OPTION, "none")
RESULT: Final = KnownType("Result")
OK: Final = KnownCase(RESULT, "ok")
ERR: Final = KnownCase(RESULT, "err")
INTO: Final = KnownType("Into")
INTO_METHOD: Final = KnownFunction(INTO, "into")
DISPLAY: Final = KnownType("Display")
MATCH_BUCKET: Final = KnownFunction("std", "match_bucket")
ARRAY_TEXT: Final = KnownFunction("std", "array_text")
RANGE: Final = KnownType("Range")
RANGE_START: Final = KnownField(RANGE, "start")
RANGE_END: Final = KnownField(RANGE, "end")
ENUMERABLE: Final = KnownType("Enumerable")
ITER: Final = KnownFunction(ENUMERABLE, "iter")
ENUMERATOR: Final = KnownType("Enumerator")
NEXT: Final = KnownFunction(ENUMERATOR, "next")
CURRENT: Final = KnownFunction(ENUMERATOR, "current")
ENDING: Final = KnownType("Ending")
END_WALK: Final = KnownFunction("std", "end_walk")
ARRAY_ENUMERABLE: Final = KnownType("ArrayEnumerable")
ARRAY_ENUMERABLE_ITEMS: Final = KnownField(ARRAY_ENUMERABLE, "items")
ENTRY: Final = KnownType("Entry", "std.collections")
ENTRY_KEY: Final = KnownField(ENTRY, "key")
ENTRY_VALUE: Final = KnownField(ENTRY, "value")

# The bounds that types can meet without an `impl`, and what their operators call.

COMPARABLE: Final = KnownType("Comparable")
COMPARE: Final = KnownFunction(COMPARABLE, "compare")
EQUATABLE: Final = KnownType("Equatable")
NUMBER: Final = KnownType("Number")
GENERIC_ADD: Final = KnownFunction(_INTRINSICS, "generic_add")
GENERIC_SUBTRACT: Final = KnownFunction(_INTRINSICS, "generic_subtract")
GENERIC_MULTIPLY: Final = KnownFunction(_INTRINSICS, "generic_multiply")
GENERIC_DIVIDE: Final = KnownFunction(_INTRINSICS, "generic_divide")
GENERIC_REMAINDER: Final = KnownFunction(_INTRINSICS, "generic_remainder")
GENERIC_NEGATE: Final = KnownFunction(_INTRINSICS, "generic_negate")
GENERIC_CAST: Final = KnownFunction(_INTRINSICS, "generic_cast")
GENERIC_EQUAL: Final = KnownFunction(_INTRINSICS, "generic_equal")
GENERIC_LESS: Final = KnownFunction(_INTRINSICS, "generic_less")
GENERIC_AT_MOST: Final = KnownFunction(_INTRINSICS, "generic_at_most")
GENERIC_GREATER: Final = KnownFunction(_INTRINSICS, "generic_greater")
GENERIC_AT_LEAST: Final = KnownFunction(_INTRINSICS, "generic_at_least")
GENERIC_COMPARE: Final = KnownFunction(_INTRINSICS, "generic_compare")
IS_NUMBER: Final = KnownFunction(_INTRINSICS, "is_number")
IS_FLOAT: Final = KnownFunction(_INTRINSICS, "is_float")
IS_STRUCT: Final = KnownFunction(_INTRINSICS, "is_struct")
COMPARE_NUMBERS: Final = KnownFunction(_INTRINSICS, "compare_numbers")
CHECKED_LITERAL: Final = KnownFunction(_INTRINSICS, "checked_literal")
TEXT_COMPARE: Final = KnownFunction(_INTRINSICS, "text_compare")


def is_built_in_bound(type: Type) -> bool:
    """Meeting such a bound is no proof of implementing it, so it gives no conversion and .NET is not told of it."""
    return DISPLAY.matches(type) or COMPARABLE.matches(type) or EQUATABLE.matches(type) or NUMBER.matches(type)


def is_generic_operator(function: FunctionSymbol) -> bool:
    """Whether it is an intrinsic whose body the compiler writes, once its types are closed."""
    if function.kind is not FunctionKind.INTRINSIC or function.namespace != _INTRINSICS:
        return False
    return function.name.startswith("generic_") or any(
        [each.matches(function) for each in (IS_NUMBER, IS_FLOAT, IS_STRUCT)]
    )


# `a[k]`, `a[i..j]` and `{value:format}`.

INDEXED: Final = KnownType("Indexed")
AT: Final = KnownFunction(INDEXED, "at")
INDEXED_MUT: Final = KnownType("IndexedMut")
PUT: Final = KnownFunction(INDEXED_MUT, "put")
ARRAY_SLICE: Final = KnownFunction("std.collections", "array_slice")
LIST_SLICE: Final = KnownFunction("std.collections", "list_slice")
STRING_SLICE: Final = KnownFunction("std", "string_slice")
FORMAT: Final = KnownType("Format")
FORMAT_FILL: Final = KnownField(FORMAT, "fill")
FORMAT_ALIGN: Final = KnownField(FORMAT, "align")
FORMAT_WIDTH: Final = KnownField(FORMAT, "width")
FORMAT_PLUS: Final = KnownField(FORMAT, "plus")
FORMAT_GROUPED: Final = KnownField(FORMAT, "grouped")
FORMAT_TEXT: Final = KnownFunction("std", "format_text")
FORMAT_CHAR: Final = KnownFunction("std", "format_char")
FORMAT_GENERIC: Final = KnownFunction("std", "format_generic")
FORMAT_SIGNED: Final = KnownFunction("std", "format_signed")
FORMAT_UNSIGNED: Final = KnownFunction("std", "format_unsigned")
FORMAT_FIXED: Final = KnownFunction("std", "format_fixed")
FORMAT_NUMBER_TEXT: Final = KnownFunction("std", "format_number_text")

# Where a lambda may assign what it captures.

LOCK_WITH: Final = KnownFunction(KnownType("Lock", "std.parallel"), "with")
PARALLEL_MAP: Final = KnownFunction("std.parallel", "parallel_map")
PARALLEL_FOR: Final = KnownFunction("std.parallel", "parallel_for")
BACKGROUND: Final = KnownFunction("std.parallel", "background")
ON_OTHER_THREADS: Final = [PARALLEL_MAP, PARALLEL_FOR, BACKGROUND]

# Sequences that the optimiser turns into plain loops.

LIST: Final = KnownType("List", "std.collections")
LIST_ITEMS: Final = KnownField(LIST, "items")
LIST_SIZE: Final = KnownField(LIST, "size")
MAP_ENUMERABLE: Final = KnownType("MapEnumerable")
MAP_SOURCE: Final = KnownField(MAP_ENUMERABLE, "source")
MAP_APPLY: Final = KnownField(MAP_ENUMERABLE, "apply")
FILTER_ENUMERABLE: Final = KnownType("FilterEnumerable")
FILTER_SOURCE: Final = KnownField(FILTER_ENUMERABLE, "source")
FILTER_KEEP: Final = KnownField(FILTER_ENUMERABLE, "keep")
TAKE_WHILE_SEQUENCE: Final = KnownType("TakeWhileSequence")
TAKE_WHILE_SOURCE: Final = KnownField(TAKE_WHILE_SEQUENCE, "source")
TAKE_WHILE_KEEP: Final = KnownField(TAKE_WHILE_SEQUENCE, "f")
FLAT_MAP_SEQUENCE: Final = KnownType("FlatMapSequence")
FLAT_MAP_SOURCE: Final = KnownField(FLAT_MAP_SEQUENCE, "source")
FLAT_MAP_APPLY: Final = KnownField(FLAT_MAP_SEQUENCE, "f")
CHAIN_SEQUENCE: Final = KnownType("ChainSequence")
CHAIN_SOURCE: Final = KnownField(CHAIN_SEQUENCE, "source")
CHAIN_OTHER: Final = KnownField(CHAIN_SEQUENCE, "other")
TAKE_SEQUENCE: Final = KnownType("TakeSequence")
TAKE_SOURCE: Final = KnownField(TAKE_SEQUENCE, "source")
TAKE_COUNT: Final = KnownField(TAKE_SEQUENCE, "n")
SKIP_SEQUENCE: Final = KnownType("SkipSequence")
SKIP_SOURCE: Final = KnownField(SKIP_SEQUENCE, "source")
SKIP_COUNT: Final = KnownField(SKIP_SEQUENCE, "n")
ENUMERATE_SEQUENCE: Final = KnownType("EnumerateSequence")
ENUMERATE_SOURCE: Final = KnownField(ENUMERATE_SEQUENCE, "source")
ZIP_SEQUENCE: Final = KnownType("ZipSequence")
ZIP_SOURCE: Final = KnownField(ZIP_SEQUENCE, "source")
ZIP_OTHER: Final = KnownField(ZIP_SEQUENCE, "other")
DISTINCT_SEQUENCE: Final = KnownType("DistinctSequence")
DISTINCT_SOURCE: Final = KnownField(DISTINCT_SEQUENCE, "source")
SET: Final = KnownType("Set", "std.collections")
SET_NEW: Final = KnownFunction(SET, "new")
SET_ADD: Final = KnownFunction(SET, "add")
CHUNK_SEQUENCE: Final = KnownType("ChunkSequence")
CHUNK_SOURCE: Final = KnownField(CHUNK_SEQUENCE, "source")
CHUNK_SIZE: Final = KnownField(CHUNK_SEQUENCE, "n")
CHUNK_START: Final = KnownFunction("std", "chunk_start")
CHUNK_PUT: Final = KnownFunction("std", "chunk_put")
CHUNK_END: Final = KnownFunction("std", "chunk_end")
EXPECTED_RANGE_COUNT: Final = KnownFunction("std", "expected_range_count")
EXPECTED_COUNT: Final = KnownFunction("std", "expected_count")

# A map's reads and writes, and the parts that they are made of.

MAP: Final = KnownType("Map", "std.collections")
MAP_GET: Final = KnownFunction(MAP, "get")
MAP_AT: Final = KnownFunction(MAP, "at")
MAP_CONTAINS: Final = KnownFunction(MAP, "contains")
MAP_SET: Final = KnownFunction(MAP, "set")
MAP_PUT: Final = KnownFunction(MAP, "put")
SLOT_OF: Final = KnownFunction(MAP, "slot_of")
SLOT_AGAIN: Final = KnownFunction(MAP, "slot_again")
OPTION_IN: Final = KnownFunction(MAP, "option_in")
VALUE_IN: Final = KnownFunction(MAP, "value_in")
SET_AGAIN: Final = KnownFunction(MAP, "set_again")

# Text that the optimiser builds or reads more directly.

PRINT: Final = KnownFunction("std", "print")
PRINTLN: Final = KnownFunction("std", "println")
PRINTING: Final = [PRINT, PRINTLN, *[KnownFunction("std", name) for name in ("eprint", "eprintln")]]
ASSERT: Final = KnownFunction("std", "assert")
ITOA: Final = KnownFunction("std.convert", "itoa")
CHARS: Final = KnownFunction(STRING, "chars")
STRING_IS_EMPTY: Final = KnownFunction(STRING, "is_empty")
STRING_LENGTH: Final = KnownFunction(STRING, "length")
STRING_SKIP: Final = KnownFunction(STRING, "skip")
STRING_TAKE: Final = KnownFunction(STRING, "take")
STARTS_WITH: Final = KnownFunction(STRING, "starts_with")
SKIP_TAKE: Final = KnownFunction("std", "skip_take")
SKIP_STARTS_WITH: Final = KnownFunction("std", "skip_starts_with")
WRITE_FINISHED_LINE: Final = KnownFunction("std", "write_finished_line")
BUILDER: Final = KnownType("Builder", "std.text")
BUILDER_BUFFER: Final = KnownField(BUILDER, "buffer")
BUILDER_APPEND: Final = KnownFunction(BUILDER, "append")
BUILDER_APPENDS: Final = [BUILDER_APPEND, KnownFunction(BUILDER, "append_line")]
BUILDER_NEW: Final = KnownFunction(BUILDER, "new")
BUILDER_BRIEF: Final = KnownFunction(BUILDER, "brief")
BUILDER_TO_STRING: Final = KnownFunction(BUILDER, "to_string")

# Slices that are never made, and what reads them.

STRING_TRIM: Final = KnownFunction(STRING, "trim")
PARSE_I32: Final = KnownFunction(STRING, "parse_i32")
PARSE_I64: Final = KnownFunction(STRING, "parse_i64")
SLICE_OFFSETS: Final = KnownFunction("std", "slice_offsets")
TAKE_OFFSETS: Final = KnownFunction("std", "take_offsets")
SKIP_OFFSETS: Final = KnownFunction("std", "skip_offsets")
SKIP_TAKE_OFFSETS: Final = KnownFunction("std", "skip_take_offsets")
TRIM_OFFSETS: Final = KnownFunction("std", "trim_offsets")
TRIMMED_OFFSETS: Final = KnownFunction("std", "trimmed_offsets")
TRIMMED_PART: Final = KnownFunction("std", "trimmed_part")
PART_EQUALS: Final = KnownFunction("std", "part_equals")
PARSE_I32_PART: Final = KnownFunction("std", "parse_i32_part")
PARSE_I64_PART: Final = KnownFunction("std", "parse_i64_part")
BUILDER_APPEND_PART: Final = KnownFunction(BUILDER, "append_part")

# Intrinsics that the compiler calls, or that are instructions.

WRITE: Final = KnownFunction(_INTRINSICS, "write")
BUFFER_NEW: Final = KnownFunction(_INTRINSICS, "buffer_new")
BUFFER_NEW_LASTING: Final = KnownFunction(_INTRINSICS, "buffer_new_lasting")
BUFFER_APPEND: Final = KnownFunction(_INTRINSICS, "buffer_append")
BUFFER_TEXT: Final = KnownFunction(_INTRINSICS, "buffer_text")
BUFFER_FINISH: Final = KnownFunction(_INTRINSICS, "buffer_finish")
BUFFER_APPEND_FINISHED: Final = KnownFunction(_INTRINSICS, "buffer_append_finished")
WRITE_FINISHED: Final = KnownFunction(_INTRINSICS, "write_finished")
TEXT_SIZE: Final = KnownFunction(_INTRINSICS, "text_size")
TEXT_CHAR: Final = KnownFunction(_INTRINSICS, "text_char")
CHAR_SIZE: Final = KnownFunction(_INTRINSICS, "char_size")
SAME: Final = KnownFunction(_INTRINSICS, "same")
HASH: Final = KnownFunction(_INTRINSICS, "hash")
ZERO: Final = KnownFunction(_INTRINSICS, "zero")
COPY: Final = KnownFunction(_INTRINSICS, "copy")
FAIL: Final = KnownFunction(_INTRINSICS, "fail")
BUFFER_APPEND_CHAR: Final = KnownFunction(_INTRINSICS, "buffer_append_char")

# The names of the intrinsics that fail if their only argument is null, and of those that depend on arguments alone.
NULL_CHECKED_INTRINSICS: Final = frozenset(["text_size", "text_length", "text_encode"])
PURE_INTRINSICS: Final = frozenset(
    """char_size text_size text_length text_char text_previous text_advance text_slice text_find text_find_char
    text_matches text_compare math_abs math_floor math_ceil math_round math_sqrt math_pow math_exp math_log math_log2
    math_log10 math_sin math_cos math_tan math_asin math_acos math_atan2""".split()
)

# What only .NET has: for its generic members, and for a library's surface.

IS_UNWRITTEN: Final = KnownFunction(_INTRINSICS, "is_unwritten")
WALK_FOR_HOST: Final = KnownFunction("std", "walk_for_host")
SEQUENCE_FROM_HOST: Final = KnownFunction("std", "sequence_from_host")
DEQUE: Final = KnownType("Deque", "std.collections")
JSON_COLLECTIONS: Final = [LIST, SET, DEQUE, MAP]

# An address, which C and Mew store alike.
POINTER: Final = KnownType("Pointer", "std.ffi")
