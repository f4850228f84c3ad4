"""HIR as text. It reads like Mew, with all that the binder worked out written in: types, full names and conversions."""

from __future__ import annotations

from typing import Final, final

import mewc.hir.nodes as hir
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.operators import Conversion
from mewc.symbols.spelling import spell_constant
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import I32, VOID, NamedType, Primitive, Type, angled

_CONVERSIONS: Final = {
    Conversion.NUMERIC: "convert",
    Conversion.UPCAST: "upcast",
    Conversion.DOWNCAST: "downcast",
    Conversion.CHARS_TO_STRING: "convert",
}
_LOOSE: Final = (hir.BinaryOperation, hir.Logical, hir.Assign, hir.IsNull, hir.IsType, hir.InclusiveRange, hir.Lambda)


def format_function(function: hir.Function) -> str:
    return "".join([text + "\n" for text, _ in function_lines(function)])


def function_lines(function: hir.Function) -> list[tuple[str, int]]:
    """Each line, with the span of the source that it comes from."""
    printer = _Printer()
    symbol = function.symbol
    printer.start(symbol.span)
    printer.write("" if function.gives is None else "async ")
    printer.write(f"fn {symbol.full_name()}{angled([*symbol.generics])}")
    printer.signature(symbol, "(", ")")
    printer.block(function.body.statements, None, function.body.span)
    printer.start(0)
    return printer.lines


def _literal(type: Type, value: object) -> str:
    text = spell_constant(type, value)
    if isinstance(type, NamedType):
        return f"({text} as {type})"
    return text + type.name if isinstance(type, Primitive) and type.is_number and type is not I32 else text


@final
class _Printer:
    def __init__(self) -> None:
        self.lines: list[tuple[str, int]] = []
        self.pieces: list[str] = []
        self.span = 0
        self.depth = 0
        self.names: dict[Variable, str] = {}
        self.same_named: dict[str, int] = {}

    def start(self, span: int) -> None:
        if self.pieces:
            self.lines.append(("".join(self.pieces), self.span))
        self.pieces = ["    " * self.depth]
        self.span = span

    def write(self, text: str) -> None:
        self.pieces.append(text)

    def name(self, variable: Variable) -> str:
        """Different variables of one name are numbered."""
        name = self.names.get(variable)
        if name is None:
            written = variable.name or "temporary"
            count = self.same_named[written] = self.same_named.get(written, 0) + 1
            name = self.names[variable] = written if count == 1 else f"{written}#{count}"
        return name

    def declaration(self, variable: Variable) -> str:
        return f"{'mut ' if variable.is_mutable else ''}{self.name(variable)}: {variable.type}"

    def signature(self, symbol: FunctionSymbol, opening: str, closing: str) -> None:
        parameters = symbol.parameters if symbol.receiver is None else [symbol.receiver, *symbol.parameters]
        self.write(opening + ", ".join([self.declaration(parameter) for parameter in parameters]) + closing)
        self.write(" " if symbol.result is VOID else f" -> {symbol.result} ")

    def block(self, statements: list[hir.Statement], value: hir.Expression | None, span: int) -> None:
        if not statements and value is None:
            self.write("{}")
            return
        self.write("{")
        self.depth += 1
        for statement in statements:
            self.start(statement.span)
            self.statement(statement)
        if value is not None:
            self.start(value.span)
            self.expression(value)
        self.close(span)

    def close(self, span: int) -> None:
        self.depth -= 1
        self.start(span)
        self.write("}")

    def statement(self, node: hir.Statement) -> None:
        if isinstance(node, hir.Let):
            self.around(f"let {self.declaration(node.variable)} = ", node.value, ";")
        elif isinstance(node, hir.LetPattern):
            self.around(f"let {self.pattern(node.pattern, node.value.type)} = ", node.value, "")
            if node.otherwise is not None:
                self.write(" else ")
                self.statement(node.otherwise)
            self.write(";")
        elif isinstance(node, hir.Evaluate):
            self.around("", node.expression, "" if isinstance(node.expression, hir.Match) else ";")
        elif isinstance(node, hir.Block):
            self.block(node.statements, None, node.span)
        elif isinstance(node, hir.If):
            self.around("if ", node.condition, " ")
            self.statement(node.then)
            if node.otherwise is not None:
                self.write(" else ")
                self.span = node.otherwise.span
                self.statement(node.otherwise)
        elif isinstance(node, hir.While):
            if node.condition is None:
                self.write("loop ")
            else:
                self.around("while ", node.condition, " ")
            self.statement(node.body)
        elif isinstance(node, hir.Defer):
            self.write("defer ")
            self.statement(node.body)
        elif isinstance(node, hir.For):
            self.around(f"for {self.declaration(node.variable)} in ", node.collection, " ")
            self.statement(node.body)
        elif isinstance(node, hir.Return) and node.value is not None:
            self.around("return ", node.value, ";")
        else:
            self.write(
                "return;" if isinstance(node, hir.Return) else "break;" if isinstance(node, hir.Break) else "continue;"
            )

    def around(self, before: str, node: hir.Expression, after: str) -> None:
        self.write(before)
        self.expression(node)
        self.write(after)

    def operand(self, node: hir.Expression, after: str) -> None:
        is_loose = isinstance(node, _LOOSE)
        self.around("(" if is_loose else "", node, ")" + after if is_loose else after)

    def listed(self, opening: str, nodes: list[hir.Expression], closing: str) -> None:
        self.write(opening)
        for index, node in enumerate(nodes):
            self.around(", " if index else "", node, "")
        self.write(closing)

    def expression(self, node: hir.Expression) -> None:
        if isinstance(node, hir.Literal):
            self.write(_literal(node.type, node.value))
        elif isinstance(node, hir.Read):
            self.write(self.name(node.variable))
        elif isinstance(node, hir.Address):
            self.write("ref " if node.is_read else "out ")
            self.expression(node.place)
        elif isinstance(node, hir.Dereference):
            self.write("*")
            self.expression(node.address)
        elif isinstance(node, hir.Field):
            self.operand(node.receiver, f".{node.field.name}")
        elif isinstance(node, hir.Element):
            self.operand(node.array, "")
            self.around("[", node.index, "]")
        elif isinstance(node, hir.Length):
            self.operand(node.array, ".count")
        elif isinstance(node, hir.Call):
            self.callee(node.function, node.type_arguments, node.receiver)
            self.listed("(", node.arguments, ")")
        elif isinstance(node, hir.PropertyTarget):
            self.callee(node.setter, node.type_arguments, node.receiver)
            if node.arguments:
                self.listed("[", node.arguments, "]")
        elif isinstance(node, hir.Invoke):
            self.operand(node.callee, "")
            self.listed("(", node.arguments, ")")
        elif isinstance(node, hir.Convert):
            self.around(f"{_CONVERSIONS[node.conversion]}<{node.type}>(", node.operand, ")")
        elif isinstance(node, hir.Concat):
            self.listed("concat(", node.parts, ")")
        elif isinstance(node, hir.OldValue):
            self.write("<old value>")
        elif isinstance(node, hir.Invalid):
            self.listed("<error>(", node.parts, ")")
        else:
            self.operation(node)

    def callee(self, function: FunctionSymbol, types: tuple[Type, ...], receiver: hir.Expression | None) -> None:
        if receiver is not None:
            self.operand(receiver, ".")
        self.write(function.full_name() + angled([*types]))

    def operation(self, node: hir.Expression) -> None:
        if isinstance(node, hir.UnaryOperation):
            self.write(node.operator.value)
            self.operand(node.operand, "")
        elif isinstance(node, hir.BinaryOperation):
            self.operand(node.left, f" {node.operator.value} ")
            self.operand(node.right, "")
        elif isinstance(node, hir.Logical):
            self.operand(node.left, " && " if node.is_and else " || ")
            self.operand(node.right, "")
        elif isinstance(node, hir.IsNull):
            self.operand(node.operand, " == null")
        elif isinstance(node, hir.IsType):
            self.operand(node.operand, f" is {node.tested}")
        elif isinstance(node, hir.Assign):
            self.expression(node.target)
            self.around(" = ", node.value, "")
        else:
            self.construction(node)

    def construction(self, node: hir.Expression) -> None:
        if isinstance(node, hir.NewObject) and tuple_parts(node.type):
            self.listed("(", node.values, ")")
        elif isinstance(node, hir.NewObject):
            self.write(f"new {node.type} {{")
            for index, field in enumerate(node.fields):
                self.around(f"{',' if index else ''} {field.name}: ", node.values[index], "")
            self.write(" }")
        elif isinstance(node, hir.NewCase):
            self.listed(
                f"{node.type}::{node.case.name}{'(' if node.values else ''}", node.values, ")" if node.values else ""
            )
        elif isinstance(node, hir.NewArray):
            self.around(f"new {str(node.type)[:-1]}", node.size, "]")
        elif isinstance(node, hir.ArrayLiteral):
            self.listed(f"new {node.type} {{ ", node.values, " }" if node.values else "}")
        elif isinstance(node, hir.InclusiveRange):
            self.operand(node.first, "..=")
            self.operand(node.last, "")
        else:
            self.control(node)

    def control(self, node: hir.Expression) -> None:
        if isinstance(node, hir.Lambda):
            self.signature(node.function.symbol, "|", "|")
            if node.captures:
                self.write(f"captures({', '.join([self.name(variable) for variable in node.captures])}) ")
            self.block(node.function.body.statements, None, node.span)
        elif isinstance(node, hir.Conditional):
            self.around("if ", node.condition, " { ")
            self.around("", node.then, " } else { ")
            self.around("", node.otherwise, " }")
        elif isinstance(node, hir.Propagate):
            self.around("propagate(", node.operand, " else ")
            self.around(
                "return " if node.error is None else f"|{self.declaration(node.error)}| return ", node.failure, ")"
            )
        elif isinstance(node, hir.Try):
            self.around("try (", node.operand, ")")
        elif isinstance(node, hir.IsInAsync):
            self.write("<is in async>")
        elif isinstance(node, hir.Await):
            self.around("await (", node.operand, ")")
        elif isinstance(node, hir.BlockExpression):
            self.block(node.statements, node.value, node.span)
        else:
            assert isinstance(node, hir.Match)
            self.around("match ", node.subject, " {")
            self.depth += 1
            for arm in node.arms:
                self.start(arm.pattern.span)
                self.write(self.pattern(arm.pattern, node.subject.type))
                if arm.guard is not None:
                    self.around(" if ", arm.guard, "")
                self.around(" => ", arm.body, "" if isinstance(arm.body, hir.BlockExpression) else ",")
            self.close(node.span)

    def pattern(self, node: hir.Pattern, type: Type) -> str:
        if isinstance(node, hir.AnyPattern):
            return "_" if node.variable is None else self.declaration(node.variable)
        if isinstance(node, hir.LiteralPattern):
            return _literal(type, node.value)
        if isinstance(node, hir.OrPattern):
            return " | ".join([self.pattern(alternative, type) for alternative in node.alternatives])
        if isinstance(node, hir.TuplePattern) and isinstance(type, NamedType):
            types = [type.specialize(field.type) for field in node.fields]
            return f"({', '.join([self.pattern(part, types[index]) for index, part in enumerate(node.parts)])})"
        if not isinstance(node, hir.CasePattern) or not isinstance(type, NamedType):
            return "<error>"
        declared = node.case.payload
        payload = [self.pattern(part, type.specialize(declared[index])) for index, part in enumerate(node.payload)]
        return f".{node.case.name}({', '.join(payload)})" if payload else f".{node.case.name}"
