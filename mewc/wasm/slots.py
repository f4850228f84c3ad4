"""How each layout is kept. WebAssembly has no values with parts, so a value is a row of slots.

| Shape | Slots |
|---|---|
| A struct | Those of its fields, in a variable and in an object alike |
| A string | One of the host's |
| An array | An array of the element's slot; if it has several, a struct that holds an array for each |
| A function value | Its place in the table, or 0, and the captures |
| An erased value | The object and the number of its type |
"""

from __future__ import annotations

from typing import Final, final

from mewc.closed.layouts import Field, Layout, Shape
from mewc.closed.nodes import Program
from mewc.symbols.types import Primitive
from mewc.wasm.module import HeapType, Member, Module

IDENTITY: Final = "$.identity"  # The last field of an object that is hashed. It is 0 until then.


@final
class Slot:
    def __init__(self, path: str, storage: str, is_signed: bool = False) -> None:
        self.path = path  # Such as `.position.x`, after the value's own name.
        self.storage = storage
        self.is_signed = is_signed
        is_packed = storage == "i8" or storage == "i16"
        self.type = "i32" if is_packed else storage
        self.get = "get" if not is_packed else "get_s" if is_signed else "get_u"
        self.is_number = len(storage) <= 3
        nothing = "ref.null extern" if storage == "externref" else "ref.null none"
        self.zero = self.type + ".const 0" if self.is_number else nothing


def _reference(name: str) -> str:
    return f"(ref null {name})"


@final
class Slots:
    def __init__(self, program: Program, module: Module) -> None:
        self._root = program.root
        self._module = module
        self._bases = {each.inside().base for each in program.records}
        self._slots: dict[Layout, list[Slot]] = {}
        self._starts: dict[Field, int] = {}
        self._types: dict[Layout, HeapType] = {}
        self._unfilled: list[Layout] = []
        self._arrays: dict[str, str] = {}
        self._fields: dict[Field, list[Member]] = {}  # Shared by a union and its cases.

    def of(self, layout: Layout) -> list[Slot]:
        slots = self._slots.get(layout)
        if slots is None:
            slots = self._slots[layout] = self._flatten(layout)
        return slots

    def types(self, layouts: list[Layout]) -> list[str]:
        return [slot.type for layout in layouts for slot in self.of(layout)]

    def _flatten(self, layout: Layout) -> list[Slot]:
        shape, type = layout.shape, layout.type
        if shape is Shape.SCALAR:
            assert isinstance(type, Primitive)
            storage = type.name if type.name in ("f32", "f64") else f"i{layout.size * 8}"
            return [Slot("", storage, type.is_integer and type.is_signed)]
        if shape is Shape.STRUCT:
            slots: list[Slot] = []
            for field in [] if layout.record is None else layout.record.fields:
                self._starts[field] = len(slots)
                for each in self.of(field.layout):
                    slots.append(Slot(f".{field.name}{each.path}", each.storage, each.is_signed))
            return slots or [Slot("", "i8")]
        if shape is Shape.STRING:
            return [Slot("", "externref")]
        if shape is Shape.FUNCTION:
            return [Slot(".code", "i32"), Slot(".captures", "anyref")]
        if shape is Shape.ERASED:
            return [Slot(".object", "anyref"), Slot(".type", "i32")]
        if shape is Shape.VOID:
            return []
        assert shape is not Shape.ADDRESS
        return [Slot("", "anyref" if layout is self._root else _reference(self.heap_type(layout)))]

    def start(self, struct: Layout, field: Field) -> int:
        """The first of the struct's slots that belongs to the field."""
        self.of(struct)
        return self._starts[field]

    def heap_type(self, layout: Layout) -> str:
        """Of an object or an array."""
        type = self._types.get(layout)
        if type is not None:
            return type.name
        if layout.shape is Shape.ARRAY and self.is_plain(layout.parts[0]):
            return self.column(self.of(layout.parts[0])[0])
        base = None if layout.record is None else layout.record.base
        base_name = "" if base is None else self.heap_type(base)
        type = self._types[layout] = HeapType(f"${layout.name}", False)
        type.base, type.is_final = base_name, layout not in self._bases
        self._module.recursive_types.append(type)
        self._unfilled.append(layout)
        return type.name

    def is_plain(self, element: Layout) -> bool:
        """Whether its arrays have one column. A struct may hold an array of itself, so this must not flatten it."""
        return element.shape not in (Shape.STRUCT, Shape.FUNCTION, Shape.ERASED)

    def column(self, slot: Slot) -> str:
        name = self._arrays.get(slot.storage)
        if name is None:
            is_recursive = slot.storage.startswith("(")
            element = slot.storage[:-1].partition("$")[2] if is_recursive else slot.storage
            name = self._arrays[slot.storage] = f"${element}*" if is_recursive else f"$.{element}*"
            type = HeapType(name, True)
            type.members.append(Member("", slot.storage, True))
            (self._module.recursive_types if is_recursive else self._module.plain_types).append(type)
        return name

    def members(self, field: Field) -> list[Member]:
        """Those of an object that hold the field. Whoever stores to one makes it mutable."""
        members = self._fields.get(field)
        if members is None:
            members = [Member(f"${field.name}{each.path}", each.storage, False) for each in self.of(field.layout)]
            self._fields[field] = members
        return members

    def has_identity(self, layout: Layout) -> bool:
        record = layout.record
        return layout.is_hashed and record is not None and record.base is None and layout not in self._bases

    def finish(self) -> None:
        """Gives the types their fields, which may name more types."""
        while self._unfilled:
            layout = self._unfilled.pop()
            members = self._types[layout].members
            if layout.shape is Shape.ARRAY:
                for slot in self.of(layout.parts[0]):
                    members.append(Member("$items" + slot.path, f"(ref {self.column(slot)})", False))
            elif layout.record is not None:
                for field in layout.record.fields:
                    members.extend(self.members(field))
                if self.has_identity(layout):
                    members.append(Member(IDENTITY, "i32", True))
