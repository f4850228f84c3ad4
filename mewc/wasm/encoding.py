"""A module as bytes."""

from __future__ import annotations

import re
import struct
from typing import Final, final

from mewc.flat.leb128 import signed, unsigned
from mewc.wasm.module import RARELY_IF, TEXTS, Function, HeapType, Module, utf8
from mewc.wasm.opcodes import NO_RESULT, NOT_NULL, NULLABLE, OPCODES, TYPE_CODES

_LOCAL_USES: Final = ("local.get", "local.set", "local.tee")
_OPENERS: Final = ("block", "loop", "if")
_JUMPS: Final = ("br", "br_if", "br_table")
_NOT_TAKEN: Final = b"\x01\x00"
_NAME: Final = re.compile(r"\$[^\s()]+")


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def encode(module: Module) -> bytes:
    from mewc.wasm.layouts import build_file

    return build_file(_Encoder(module).sections())


@final
class _Encoder:
    def __init__(self, module: Module) -> None:
        self.module = module
        heap_types = module.plain_types + module.recursive_types
        self.types = _numbered([each.name for each in heap_types] + list(module.signatures.values()))
        self.fields = {each.name: _numbered([member.name for member in each.members]) for each in heap_types}
        self.indexes = {
            "func": _numbered([each.name for each in module.imports + module.functions]),
            "global": _numbered(list(module.texts.values()) + [each.name for each in module.globals]),
            "memory": {"$.memory": 0},
        }
        self._hints: list[tuple[int, bytes]] = []  # For each function that has any.
        self._known: dict[str, bytes] = {}  # The instructions that mean the same everywhere.

    def sections(self) -> dict[str, object]:
        module, functions = self.module, self.indexes["func"]
        types = [self._definition(each) for each in module.plain_types]
        if module.recursive_types:
            types.append(("group", [self._definition(each) for each in module.recursive_types]))
        for sides in module.signatures:
            types.append(("func", [[self._value_type(type) for type in side] for side in sides]))
        bodies = [self._body(each) for each in module.functions]
        imports: list[tuple[str, bytes, str, bytes]] = []
        for each in module.imports:
            assert each.source is not None
            imports.append((each.source[0], utf8(each.source[1]), "func", unsigned(self.types[each.signature])))
        imports += [(TEXTS, utf8(text), "global", TYPE_CODES["externref"] + b"\0") for text in module.texts]
        table_size, elements = len(module.table) + 1, [functions[name] for name in module.table]
        return {
            "types": types,
            "imports": imports,
            "functions": [self.types[each.signature] for each in module.functions],
            "tables": [(TYPE_CODES["funcref"], None, table_size, table_size)],
            "memories": [(None, 1)] if module.has_memory else [],
            "globals": [
                ((self._value_type(each.type), each.is_mutable), self._constant(each.code)) for each in module.globals
            ],
            "exports": [(name[2:], kind, self.indexes[kind][name]) for kind, name in module.exports],
            "elements": [(None, self._constant(["i32.const 1"]), elements)] if elements else [],
            "data count": len(module.data),
            "hints": (None, self._hints) if self._hints else (),
            "code": bodies,
            "data": [(None, data) for data in module.data],
            "names": (None, None, [(number, name[1:]) for name, number in functions.items()]),
        }

    def _definition(self, type: HeapType) -> tuple[str, object]:
        members = [(self._value_type(each.storage), each.is_mutable) for each in type.members]
        if type.is_array:
            return "array", members[0]
        if type.is_final and not type.base:
            return "struct", members
        return "final" if type.is_final else "open", ([self.types[type.base]] if type.base else [], ("struct", members))

    def _value_type(self, type: str) -> bytes:
        if type in TYPE_CODES:
            return TYPE_CODES[type]
        return (NULLABLE if type.startswith("(ref null ") else NOT_NULL) + self._heap_type(type.rstrip(")").split()[-1])

    def _heap_type(self, name: str) -> bytes:
        return TYPE_CODES[name] if name in TYPE_CODES else signed(self.types[name])

    def _body(self, function: Function) -> bytes:
        counts: list[int] = []
        types: list[str] = []
        for _, type in function.locals:
            if types and types[-1] == type:
                counts[-1] += 1
            else:
                counts.append(1)
                types.append(type)
        runs = [unsigned(count) + self._value_type(type) for count, type in zip(counts, types, strict=True)]
        variables = _numbered([name for name, _ in function.parameters + function.locals])
        head, pieces = unsigned(len(runs)) + b"".join(runs), self._pieces(function.code, variables)
        hints: list[bytes] = []
        offset = len(head)
        for line, piece in zip(function.code, pieces, strict=True):
            if line == RARELY_IF:
                hints.append(unsigned(offset) + _NOT_TAKEN)
            offset += len(piece)
        if hints:
            self._hints.append((self.indexes["func"][function.name], unsigned(len(hints)) + b"".join(hints)))
        return head + b"".join(pieces) + OPCODES["end"]

    def _constant(self, code: list[str]) -> bytes:
        return b"".join(self._pieces(code, {})) + OPCODES["end"]

    def _pieces(self, code: list[str], variables: dict[str, int]) -> list[bytes]:
        pieces: list[bytes] = []
        own: dict[str, bytes] = {}
        levels: dict[str, int] = {}  # How many constructs enclose each label's inside.
        depth = 0
        for line in code:
            piece = own.get(line) or self._known.get(line)
            if piece is None:
                name, _, rest = ("if" if line == RARELY_IF else line).partition(" ")
                piece = OPCODES[name]
                if name in _LOCAL_USES:
                    piece = own[line] = piece + unsigned(variables[rest])
                elif name == "end":
                    depth -= 1
                elif name in _OPENERS:
                    levels[rest] = depth = depth + 1
                    piece += self._value_type(rest[len("(result ") : -1]) if rest.startswith("(") else NO_RESULT
                elif name in _JUMPS:
                    targets = [unsigned(depth - levels[label]) for label in rest.split()]
                    piece += (unsigned(len(targets) - 1) if name == "br_table" else b"") + b"".join(targets)
                else:
                    piece = self._known[line] = piece + self._immediates(name, rest)
            pieces.append(piece)
        return pieces

    def _immediates(self, name: str, rest: str) -> bytes:
        if not rest:
            return b"\0\0" if name.startswith(("i32.load", "i32.store")) else b""  # No alignment and no offset.
        if name.endswith(".const"):
            if name[0] == "i":
                return signed(int(rest, 0))
            return struct.pack("<f" if name == "f32.const" else "<d", float(rest))
        if name == "call" or name == "return_call":
            return unsigned(self.indexes["func"][rest])
        if name.startswith("global."):
            return unsigned(self.indexes["global"][rest])
        if name == "call_indirect":
            return unsigned(self.types[_NAME.findall(rest)[0]]) + b"\0"
        words = rest.split()
        if name.startswith("ref."):
            return self._heap_type(words[-1].rstrip(")"))
        first = unsigned(self.types[words[0]])
        if len(words) == 1:
            return first
        if name.startswith("struct."):
            return first + unsigned(self.fields[words[0]][words[1]])
        return first + unsigned(self.types[words[1]] if name == "array.copy" else int(words[1]))
