"""What depends on a value's exact type: the method that an interface call reaches, type tests and text."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from mewc.executor.failures import Failure, fail_null
from mewc.executor.numbers import double_text, single_text
from mewc.executor.source import Source
from mewc.executor.values import Box, Value
from mewc.symbols import known
from mewc.symbols.conformance import find_conformance, find_method
from mewc.symbols.model import FunctionKind, FunctionSymbol, is_interface
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import ANY, BOOL, CHAR, F32, F64, STRING, UNIT, ArrayType, NamedType, Primitive, Type

if TYPE_CHECKING:
    from mewc.executor.machine import Machine

Entry = TypeVar("Entry")
Text = Callable[[Value], str]

_PRIMITIVE_TEXT: dict[Type, Text] = {
    BOOL: lambda value: "true" if value else "false",
    CHAR: chr,
    STRING: lambda value: value or "",
    UNIT: lambda value: "()",
    F32: single_text,
    F64: double_text,
}


class ByType(dict[Type, Entry], Generic[Entry]):
    """A table that fills itself."""

    def __init__(self, machine: Machine, find: Callable[[Type], Entry]) -> None:
        super().__init__()
        self._lock = machine.lock
        self._find = find

    def __missing__(self, type: Type) -> Entry:
        with self._lock:
            entry = self[type] = self._find(type)
        return entry


def is_boxed(type: Type) -> bool:
    return type is ANY or is_interface(type)


def takes_address(method: FunctionSymbol) -> bool:
    return method.receiver is not None and method.receiver.is_by_reference


def has_type(box: Box | None, type: Type) -> bool:
    return box is not None and (box[0] is type or type is ANY or find_conformance(box[0], type) is not None)


def cast(box: Box | None, type: Type) -> Value:
    if box is None:
        return None if type.is_nullable else fail_null()
    if not has_type(box, type):
        raise Failure(f"Cannot convert a '{box[0]}' to '{type}'")
    return box if is_boxed(type) else box[1]


class Types:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.text: ByType[Text] = ByType(machine, self._make_text)
        self.zeroes: ByType[Value] = ByType(machine, self._make_zero)
        self._displays: ByType[Text | None] = ByType(machine, self._display)
        self._dispatchers: dict[tuple[FunctionSymbol, tuple[Type, ...]], str] = {}

    def dispatcher(self, member: FunctionSymbol, arguments: tuple[Type, ...]) -> str:
        """Names a table from a box's type to its method, which takes the box, or to None if it has none."""
        key = (member, arguments)
        if key not in self._dispatchers:
            self._dispatchers[key] = self.machine.name(
                ByType(self.machine, lambda type: self._unboxing(type, member, arguments))
            )
        return self._dispatchers[key]

    def _unboxing(self, type: Type, member: FunctionSymbol, arguments: tuple[Type, ...]) -> Value:
        found = find_method(type, member, arguments)
        if found is None:
            return None
        rest = "".join(f",a{index}" for index in range(len(member.parameters)))
        receiver = "(box,1)" if takes_address(found[0]) else "box[1]"
        source = Source(member.full_name())
        source.line(0, f"def unboxing(box{rest}): return {self.machine.instance(*found)}({receiver}{rest})")
        return self.machine.load(source)

    def _make_zero(self, type: Type) -> Value:
        if type is UNIT:
            return ()
        if isinstance(type, Primitive) and not type.is_nullable:
            return False if type is BOOL else 0.0 if type.is_float else 0
        if isinstance(type, NamedType) and type.is_struct:
            return tuple([self.zeroes[type.specialize(field.type)] for field in type.symbol.fields])
        return None

    def _make_text(self, type: Type) -> Text:
        if is_boxed(type):
            return self._boxed_text
        if isinstance(type, Primitive):
            return _PRIMITIVE_TEXT.get(type, str)
        display = self._displays[type]
        if display is not None and type.is_struct:
            return lambda value: display(([value], 0)) or ""
        if display is not None:
            return lambda value: "" if value is None else display(value) or ""
        if isinstance(type, ArrayType):
            return lambda array: self._array_text(type.element, array)
        if isinstance(type, NamedType) and type.symbol.is_union:
            return lambda union: self._union_text(type, union)
        if parts := tuple_parts(type):
            return lambda values: f"({', '.join([self.text[part](values[at]) for at, part in enumerate(parts)])})"
        return lambda value: "" if value is None else str(type)

    def _boxed_text(self, box: Box | None) -> str:
        """A struct in a box is one shared value, so its `display` runs there and not on a copy."""
        if box is None:
            return ""
        method = self._displays[box[0]]
        return self.text[box[0]](box[1]) if method is None or not box[0].is_struct else method((box, 1)) or ""

    def _display(self, type: Type) -> Text | None:
        """The type's own method, which for a struct takes an address."""
        conformance = find_conformance(type, self.machine.program.world.known_type(known.DISPLAY).own_type())
        if conformance is None or not isinstance(type, NamedType):
            return None
        method = next(own for member, own in conformance.methods.items() if member.kind is FunctionKind.REQUIRED)
        name = self.machine.instance(method, type.arguments)
        functions = self.machine.globals
        return lambda receiver: functions[name](receiver)

    def _array_text(self, element_type: Type, array: list[Value] | None) -> str:
        if array is None:
            return ""
        text = self.text[element_type]
        return f"[{', '.join([text(element) for element in array])}]"

    def _union_text(self, type: NamedType, union: tuple[Value, ...] | None) -> str:
        pieces: list[str] = []
        self._add_union(pieces, type, union)
        return "".join(pieces)

    def _add_union(self, pieces: list[str], type: NamedType, union: tuple[Value, ...] | None) -> None:
        """The unions inside it add to the same pieces, which keeps the text of a long chain linear."""
        if union is None:
            return
        case = type.symbol.cases[union[0]]
        pieces.append(case.name)
        for index, declared in enumerate(case.payload, 1):
            pieces.append("(" if index == 1 else ", ")
            part = type.specialize(declared)
            if isinstance(part, NamedType) and part.symbol.is_union and self._displays[part] is None:
                self._add_union(pieces, part, union[index])
            else:
                pieces.append(self.text[part](union[index]))
        pieces.append(")" if case.payload else "")
