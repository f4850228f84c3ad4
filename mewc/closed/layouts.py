"""How each closed type is stored.

Sizes and offsets are those of a 64-bit machine, and are what its C compiler would choose. A target that lays values
out by itself needs only the shapes and the fields.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import Final, final

import mewc.lir.model as lir
from mewc.closed.names import Scope, identifier
from mewc.diagnostics.model import InternalError
from mewc.lir.made import add_field
from mewc.symbols.model import FieldSymbol, Library, TypeKind, TypeSymbol, Visibility
from mewc.symbols.types import ANY, STRING, UNIT, VOID, ArrayType, FunctionType, NamedType, Primitive, RefType, Type

WORD: Final = 8
MAX_TYPE_DEPTH: Final = 100


class Shape(Enum):
    """In each that has a null, null is all zeroes, and is told by the first word."""

    VOID = auto()
    SCALAR = auto()  # A number, `bool`, `char` or `()`.
    STRUCT = auto()  # Its fields, in place. Reading one copies it.
    ADDRESS = auto()  # Of a place that holds a `parts[0]`. Never null, and kept only in variables.
    OBJECT = auto()  # A pointer to its fields, with no header.
    STRING = auto()  # A pointer into UTF-8, then the size as a word.
    ARRAY = auto()  # A pointer to elements of `parts[0]`, then the count as an `i32`.
    FUNCTION = auto()  # A pointer to code, then an object of captures. `parts` has the parameters, then the result.
    ERASED = auto()  # `any` or an interface: an object, then the `number` of its exact type as a word.


@final
class Field:
    def __init__(self, name: str, layout: Layout, offset: int) -> None:
        self.name = name
        self.layout = layout
        self.offset = offset


@final
class Record:
    """The fields of a struct or an object."""

    def __init__(self, base: Layout | None) -> None:
        self.base = base  # For the object of a union's case, the union. Its fields are the first ones here.
        self.fields: list[Field] = []
        self.size = 1  # Even without fields, so that each object has an address of its own.
        self.alignment = 1
        self.holds_pointers = False
        self._end = 0
        self._names = Scope()
        if base is not None:
            inherited = base.inside()
            self.fields = list(inherited.fields)
            self.size = self._end = inherited.size
            self.alignment, self.holds_pointers = inherited.alignment, inherited.holds_pointers

    def add(self, name: str, layout: Layout) -> Field:
        field = Field(self._names.claim(identifier(name)), layout, _round_up(self._end, layout.alignment))
        self.fields.append(field)
        self._end = field.offset + layout.size
        self.alignment = max(self.alignment, layout.alignment)
        self.size = _round_up(self._end, self.alignment)
        self.holds_pointers = self.holds_pointers or layout.holds_pointers
        return field


def _round_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


@final
class Layout:
    """There is one for each type, so they are compared with `is`."""

    def __init__(self, type: Type, shape: Shape, name: str, parts: list[Layout]) -> None:
        self.type = type
        self.shape = shape
        self.name = name
        self.parts = parts
        # These three are of a value as a variable holds it: for an object, of the pointer.
        self.size = WORD if shape is Shape.OBJECT or shape is Shape.ADDRESS else 2 * WORD
        self.alignment = WORD
        self.holds_pointers = True
        if isinstance(type, Primitive) and not type.is_nullable:
            self.size = self.alignment = max(type.bits // 8, 1)
            self.holds_pointers = False
        # None for a struct or an object whose inside the program never needs: it is only named, or always null.
        self.record: Record | None = None
        self.number = 0  # From 1 on, for a type that is erased or tested for. Null has 0.
        self.is_hashed = False  # IDENTITY is applied to it, so a collector that moves it must remember something.
        self.members: list[Layout] = []  # For `any` or an interface, the types that can be behind it.

    def inside(self) -> Record:
        assert self.record is not None
        return self.record

    def has_null(self) -> bool:
        return self.holds_pointers and self.shape is not Shape.STRUCT and self.shape is not Shape.ADDRESS


@final
class Endless(Exception):
    """The type arguments of what this names nest too deeply."""


@final
class NeedsDotnet(Exception):
    """The program was checked for .NET, and uses the type or function that this names."""


@final
class Layouts:
    """Works layouts out on demand. A type whose fields mention ever larger types costs only those that are used."""

    def __init__(self, source: lir.Program, library: Library) -> None:
        self.source = source
        self.library = library
        self.by_type: dict[Type, Layout] = {}  # Each after its `parts`.
        self.records: list[Layout] = []  # Those that have one, each after its base and the structs in it.
        self._fields: dict[tuple[Layout, FieldSymbol], Field] = {}
        self._names = Scope()
        self._boxes: dict[Layout, Layout] = {}
        self.object = self.inside(self.new_type("$Object", TypeKind.CLASS))

    def of(self, type: Type) -> Layout:
        """Complete enough for a variable of the type."""
        layout = self.named(type)
        return self.inside(type) if layout.record is None and layout.shape is Shape.STRUCT else layout

    def named(self, type: Type) -> Layout:
        layout = self.by_type.get(type)
        if layout is None:
            layout = self.by_type[type] = self._make(type)
        return layout

    def inside(self, type: Type) -> Layout:
        """Complete enough to reach the fields of a struct or an object."""
        layout = self.named(type)
        if layout.record is None:
            assert isinstance(type, NamedType)
            definition = self.source.definition(type.symbol)
            record = Record(None if definition.base is None else self.inside(type.specialize(definition.base)))
            for field in definition.fields:
                self._fields[layout, field] = record.add(field.name, self.of(type.specialize(field.type)))
            self.complete(layout, record)
        return layout

    def complete(self, layout: Layout, record: Record) -> None:
        layout.record = record
        if layout.shape is Shape.STRUCT:
            layout.size, layout.alignment, layout.holds_pointers = record.size, record.alignment, record.holds_pointers
        self.records.append(layout)

    def field(self, owner: Type, symbol: FieldSymbol) -> Field:
        return self._fields[self.inside(owner), symbol]

    def definition(self, layout: Layout) -> lir.TypeDefinition | None:
        return self.source.definition(layout.type.symbol) if isinstance(layout.type, NamedType) else None

    def box(self, value: Layout) -> Layout:
        """The object that holds an erased value which is no object itself, in its one field."""
        box = self._boxes.get(value)
        if box is None:
            type = self.new_type("$Box_" + value.name, TypeKind.CLASS)
            add_field(type.symbol.fields, type, "value", value.type)
            box = self._boxes[value] = self.inside(type)
        return box

    def new_type(self, name: str, kind: TypeKind) -> NamedType:
        return TypeSymbol(name, 0, self.library, Visibility.INTERNAL, kind).own_type()

    def name_with(self, name: str, arguments: tuple[Type, ...]) -> str:
        """`Map_string_i32`"""
        for argument in arguments:
            if argument.depth > MAX_TYPE_DEPTH:
                raise Endless(name)
        return identifier("_".join([name] + [self.named(argument).name for argument in arguments]))

    def _make(self, type: Type) -> Layout:
        parts: tuple[Type, ...] = ()
        if isinstance(type, NamedType):
            if type.symbol.host is not None:
                raise NeedsDotnet(type.symbol.name)
            storage = self.source.definition(type.symbol).storage
            shape, name = _STORED_AS[storage], self.name_with(type.symbol.name, type.arguments)
        elif isinstance(type, Primitive):
            shape, name = _BUILT_IN.get(type, Shape.SCALAR), "unit" if type is UNIT else type.name
        else:
            if isinstance(type, ArrayType):
                shape, name, parts = Shape.ARRAY, "Array", (type.element,)
            elif isinstance(type, FunctionType):
                shape, name, parts = Shape.FUNCTION, "fn", (*type.parameters, type.result)
            elif isinstance(type, RefType):
                shape, name, parts = Shape.ADDRESS, "Address", (type.target,)
            else:
                raise InternalError(f"the type parameter {type} has no argument")
            name = self.name_with(name, parts)
        return Layout(type, shape, self._names.claim(name), [self.named(part) for part in parts])


_BUILT_IN: Final[dict[Type, Shape]] = {STRING: Shape.STRING, ANY: Shape.ERASED, VOID: Shape.VOID}
_STORED_AS: Final = {
    lir.Storage.CLASS: Shape.OBJECT,
    lir.Storage.STRUCT: Shape.STRUCT,
    lir.Storage.INTERFACE: Shape.ERASED,
}
