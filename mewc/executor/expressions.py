"""Turns MIR expressions into Python.

What can fail, has an effect or reads memory runs at once, on a line of its own that carries its span. The rest is given
back as an expression, which may run later: nothing can change what it reads before the statement ends.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.executor.calls as calls
import mewc.executor.operators as operators
import mewc.mir.nodes as mir
from mewc.diagnostics.model import InternalError
from mewc.executor.source import Source
from mewc.executor.types import has_type, is_boxed
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import STRING, ArrayType, NamedType, Primitive, Type

if TYPE_CHECKING:
    from mewc.executor.machine import Machine

_MAX_EXPRESSION_LENGTH = 250  # Keeps the nesting within what Python's parser takes.


def name_of(local: mir.Local) -> str:
    return f"v{local.index}"


class Translator:
    def __init__(self, machine: Machine, source: Source, host: FunctionSymbol, arguments: tuple[Type, ...]) -> None:
        self.machine = machine
        self.host = host  # For a lambda, the declared function around it.
        self.arguments = arguments
        self.source = source
        self.cells: set[mir.Local] = set()  # The locals that are shared or pointed at, each kept in a list of one.

    def exact(self, type: Type) -> Type:
        return type.substitute(self.host.generics, self.arguments)

    def impossible(self) -> str:
        return f"fail_proof({self.source.function_name!r})"

    def check(self, span: int, check: mir.Check, is_wrong: str, failure: str) -> None:
        self.source.line(span, f"if {is_wrong}: {failure if check is mir.Check.REQUIRED else self.impossible()}")

    def check_null(self, span: int, check: mir.Check, code: str) -> None:
        self.check(span, check, f"{code} is None", "fail_null()")

    def constant(self, type: Type, value: object) -> str:
        return self.machine.name(self.machine.types.zeroes[type]) if value is None else f"({value!r})"

    def atom(self, node: mir.Expression) -> str:
        return self.source.atom(node.span, self.value(node))

    def values(self, nodes: list[mir.Expression]) -> str:
        return "".join([f"{self.value(node)}," for node in nodes])

    def value(self, node: mir.Expression) -> str:
        code = self._value(node)
        return code if len(code) < _MAX_EXPRESSION_LENGTH else self.source.now(node.span, code)

    def _value(self, node: mir.Expression) -> str:
        source = self.source
        match node:
            case mir.Read() if node.local not in self.cells:
                return name_of(node.local)
            case mir.Constant():
                return self.constant(self.exact(node.type), node.value)
            case mir.BinaryOperation():
                return operators.binary(self, node)
            case mir.Call():
                return calls.call(self, node)
            case mir.Field() if node.receiver.type.is_struct:
                return f"{self.value(node.receiver)}[{node.field.index}]"
            case mir.Read() | mir.Field() | mir.Element() | mir.Dereference():
                container, key = self.address(node)
                return source.now(node.span, f"{container}[{key}]")
            case mir.AddressOf():
                container, key = self.address(node.place)
                return f"({container},{key})"
            case mir.Payload():
                return f"{self.value(node.union)}[{node.index + 1}]"
            case mir.Convert():
                return operators.convert(self, node)
            case mir.UnaryOperation():
                return operators.unary(self, node)
            case mir.Length():
                array = self.atom(node.array)
                self.check_null(node.span, node.check, array)
                return f"len({array})"
            case mir.NotNull():
                operand = self.atom(node.operand)
                if self.exact(node.type).is_nullable:
                    self.check_null(node.span, mir.Check.REQUIRED, operand)
                return operand
            case mir.IsNull():
                return f"({self.atom(node.operand)} is None)"
            case mir.IsType():
                box = self.boxed(node.operand)
                return f"{self.machine.name(has_type)}({box},{self.machine.name(self.exact(node.tested))})"
            case mir.Text():
                text = self.machine.name(self.machine.types.text[self.exact(node.operand.type)])
                return source.now(node.span, f"{text}({self.value(node.operand)})")
            case mir.Concat():
                return f"''.join(({''.join([self._piece(part) + ',' for part in node.parts])}))"
            case mir.Invoke():
                return calls.invoke(self, node)
            case mir.Closure():
                return calls.closure(self, node)
            case mir.NewCase():
                return f"({node.case.index},{self.values(node.values)})"
            case mir.NewObject():
                return self._new_object(node)
            case mir.ArrayLiteral():
                return source.now(node.span, f"[{self.values(node.values)}]")
            case mir.NewArray():
                size = self.atom(node.size)
                self.check(node.span, node.check, f"{size}<0", "fail_size()")
                assert isinstance(node.type, ArrayType)
                return source.now(node.span, f"new_array({self.constant(self.exact(node.type.element), None)},{size})")
        raise InternalError(f"{source.function_name} holds an expression that cannot be run")

    def _piece(self, part: mir.Expression) -> str:
        code = self.value(part)
        type = self.exact(part.type)
        if type is STRING:
            return code if isinstance(part, mir.Constant) and part.value is not None else f"({code} or '')"
        if isinstance(type, Primitive) and type.is_integer:
            return f"str({code})"
        return f"{self.machine.name(self.machine.types.text[type])}({code})"

    def _new_object(self, node: mir.NewObject) -> str:
        type = self.exact(node.type)
        assert isinstance(type, NamedType)
        given = {field: self.value(value) for field, value in zip(node.fields, node.values, strict=True)}
        fields = "".join(f"{given[field]}," for field in type.symbol.fields)
        return f"({fields})" if type.is_struct else self.source.now(node.span, f"[{fields}]")

    def boxed(self, node: mir.Expression) -> str:
        type = self.exact(node.type)
        if is_boxed(type):
            return self.value(node)
        value = self.atom(node)
        return self.source.now(node.span, f"None if {value} is None else Box(({self.machine.name(type)},{value}))")

    def address(self, place: mir.Expression) -> tuple[str, str]:
        """Runs the place's operands and its check, and gives its container and key."""
        container, key = self.unchecked_address(place)
        self.check_place(place, container, key)
        return container, key

    def unchecked_address(self, place: mir.Expression) -> tuple[str, str]:
        match place:
            case mir.Read():
                assert place.local in self.cells
                return name_of(place.local), "0"
            case mir.Field() if place.receiver.type.is_struct:
                container, key = self.address(place.receiver)
                return f"StructView({container},{key})", str(place.field.index)
            case mir.Field():
                return self.atom(place.receiver), str(place.field.index)
            case mir.Element():
                return self.atom(place.array), self.atom(place.index)
            case mir.Dereference():
                address = self.atom(place.address)
                return f"{address}[0]", f"{address}[1]"
        return self.source.now(place.span, f"[{self.value(place)}]"), "0"

    def check_place(self, place: mir.Expression, container: str, key: str) -> None:
        if isinstance(place, mir.Element):
            is_wrong = f"{container} is None or not 0<={key}<len({container})"
            self.check(place.span, place.check, is_wrong, f"fail_element({container})")
        elif isinstance(place, mir.Field) and not place.receiver.type.is_struct:
            self.check_null(place.span, place.check, container)
