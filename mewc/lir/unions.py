"""Decides how each union is stored.

A small union that does not contain itself is a struct: a tag, and fields that its cases share where their types agree.
Any other is an abstract class that holds the tag, with a class for each case. The tag is the case's index plus one, so
the zeroes of an unwritten array element are no case.

Nothing is compiled against a program, so on .NET the cases of its own unions also share a field where their types only
have one form: any references, or any `char`s and integers of 32 bits.
"""

from __future__ import annotations

from typing import Final, final

from mewc.lir.made import add_field, make_type
from mewc.symbols.model import CaseSymbol, FieldSymbol, LibraryKind, TypeKind, TypeSymbol
from mewc.symbols.types import ANY, CHAR, I32, NamedType, Primitive, Type

_MAX_STRUCT_BYTES: Final = 32  # Past this, copying costs more than allocating saves.
_WORD: Final = 8
_MOST_NAMED: Final = 2
_FINISHED: Final = -1


@final
class UnionLayout:
    def __init__(self, symbol: TypeSymbol) -> None:
        self.symbol = symbol
        self.is_struct = False
        self.is_recursive = False
        self.fields: list[FieldSymbol] = []  # Of the struct, or of the base class.
        self.tag = add_field(self.fields, symbol.own_type(), "tag", I32)
        self.payloads: list[list[FieldSymbol]] = []  # By case, in ascending order of index.
        self.classes: list[TypeSymbol] = []  # By case, unless it is a struct.

    def class_of(self, union: NamedType, case_index: int) -> NamedType:
        return self.classes[case_index].instantiate(union.arguments)


@final
class Unions:
    def __init__(self, packs: bool) -> None:
        self._packs = packs
        self._layouts: dict[TypeSymbol, UnionLayout] = {}
        self.case_classes: dict[TypeSymbol, tuple[UnionLayout, int]] = {}
        self._sizes: dict[Type, int] = {}
        self._recursive: set[TypeSymbol] = set()
        self._path: list[TypeSymbol] = []
        self._positions: dict[TypeSymbol, int] = {}

    def layout(self, symbol: TypeSymbol) -> UnionLayout:
        layout = self._layouts.get(symbol)
        if layout is None:
            self._find_cycles(symbol)
            layout = UnionLayout(symbol)
            if symbol in self._recursive or not self._lay_out_as_struct(layout):
                layout = UnionLayout(symbol)
                layout.is_recursive = symbol in self._recursive
                self._lay_out_as_classes(layout)
            self._layouts[symbol] = layout
        return layout

    def is_struct(self, type: Type) -> bool:
        """Whether a named type is stored in place."""
        if not isinstance(type, NamedType):
            return False
        return type.is_struct or (type.symbol.is_union and self.layout(type.symbol).is_struct)

    def is_reference(self, type: Type) -> bool:
        return type.is_nullable or (isinstance(type, NamedType) and not self.is_struct(type))

    def _lay_out_as_struct(self, layout: UnionLayout) -> bool:
        fields = layout.fields
        own_type = layout.symbol.own_type()
        size = 4
        is_packed = self._packs and layout.symbol.library.kind is LibraryKind.PROGRAM
        forms = _shared_forms(layout.symbol) if is_packed else []
        for case in layout.symbol.cases:
            payload: list[FieldSymbol] = []
            index = 1
            for declared in case.payload:
                type = _form(declared) if _form(declared) in forms else declared
                while index < len(fields) and fields[index].type is not type:
                    index += 1
                if index == len(fields):
                    size += self._size(type)
                    if size > _MAX_STRUCT_BYTES:
                        return False
                    add_field(fields, own_type, "", type)
                payload.append(fields[index])
                index += 1
            layout.payloads.append(payload)
        layout.is_struct = True
        _name_fields(layout, fields[1:])
        return True

    def _lay_out_as_classes(self, layout: UnionLayout) -> None:
        union = layout.symbol
        for case in union.cases:
            name = f"{union.name}${case.name}"
            symbol = make_type(name, union, union.visibility, TypeKind.CLASS, union.type_parameters)
            symbol.discriminator = union.discriminator
            for type in case.payload:
                add_field(symbol.fields, symbol.own_type(), "", type)
            layout.classes.append(symbol)
            layout.payloads.append(symbol.fields)
            self.case_classes[symbol] = (layout, case.index)
            for field in symbol.fields:
                field.name = _payload_name(case, field.index)

    def _size(self, type: Type) -> int:
        """An estimate that is the same for every target: no padding, and a word for a type parameter."""
        if isinstance(type, Primitive):
            return _WORD if type.is_nullable else max(type.bits // 8, 1)
        if not isinstance(type, NamedType) or type.symbol.host is not None or not self.is_struct(type):
            return _WORD
        size = self._sizes.get(type, 0)
        if size == 0:
            for field in self.layout(type.symbol).fields if type.symbol.is_union else type.symbol.fields:
                size += self._size(type.specialize(field.type))
                if size > _MAX_STRUCT_BYTES:
                    break
            size = self._sizes[type] = max(size, 1)
        return size

    def _find_cycles(self, symbol: TypeSymbol) -> int:
        """Tarjan's search for the unions and structs that hold one another. Gives the lowest position reached."""
        known = self._positions.get(symbol)
        if known is not None:
            return len(self._path) if known == _FINISHED else known
        position = self._positions[symbol] = len(self._path)
        self._path.append(symbol)
        held: list[TypeSymbol] = []
        for part in symbol.part_types():
            _collect_held(part, held)
        lowest = position + 1
        for other in held:
            lowest = min(lowest, self._find_cycles(other))
        if lowest <= position:
            self._recursive.add(symbol)
        if lowest >= position:
            while len(self._path) > position:
                self._positions[self._path.pop()] = _FINISHED
            return position
        return lowest


def _form(type: Type) -> Type:
    """A type that can stand for it in a field."""
    if type.is_nullable:
        return ANY
    return I32 if type is CHAR or (isinstance(type, Primitive) and type.is_integer and type.bits == 32) else type


def _shared_forms(union: TypeSymbol) -> list[Type]:
    """Those that need fewer fields than their types would."""
    shared: list[Type] = []
    for form in [ANY, I32]:
        cases = [[type for type in case.payload if _form(type) is form] for case in union.cases]
        types = {type for case in cases for type in case}
        apart = sum([max([case.count(type) for case in cases]) for type in types])
        if types and max([len(case) for case in cases]) < apart:
            shared.append(form)
    return shared


def _payload_name(case: CaseSymbol, index: int) -> str:
    """Never the case's own name, which C# calls to make one."""
    return f"{case.name}_{index + 1 if len(case.payload) > 1 else 'value'}"


def _name_fields(layout: UnionLayout, fields: list[FieldSymbol]) -> None:
    """Each after the cases that use it, as `ok_value` or `walk_value_or_turn_1`; after its place if those are many."""
    taken = {each.name for each in [*layout.symbol.cases, *layout.symbol.methods]}
    for field in fields:
        uses = [
            _payload_name(case, payload.index(field))
            for case, payload in zip(layout.symbol.cases, layout.payloads, strict=True)
            if field in payload
        ]
        name = "_or_".join(uses)
        field.name = name if len(uses) <= _MOST_NAMED and name not in taken else f"shared${field.index}"
        taken.add(field.name)


def _collect_held(type: Type, held: list[TypeSymbol]) -> None:
    if isinstance(type, NamedType) and not type.is_nullable:
        held.append(type.symbol)
        for argument in type.arguments:
            _collect_held(argument, held)
