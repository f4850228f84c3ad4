"""Expressions as C. It is compiled with -fwrapv, so signed arithmetic wraps as written."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Shape
from mewc.closed.nodes import Expression, Operator
from mewc.closed.values import is_float
from mewc.native.calling import invoker
from mewc.native.declarations import Declarations, content, parameter_list
from mewc.native.formats import FORMATTERS, formatting
from mewc.native.literals import quoted, scalar_literal, string_literal
from mewc.symbols.types import F32, I32, I64

# How loosely an expression binds.
POSTFIX: Final = 0
PREFIX: Final = 1
PRODUCT: Final = 2
SUM: Final = 3
LOOSE: Final = 4

# Each with how it binds, and how loosely its left and right operands may.
_BINARY: Final = {
    Operator.ADD: ("+", SUM, SUM, PRODUCT),
    Operator.SUBTRACT: ("-", SUM, SUM, PRODUCT),
    Operator.MULTIPLY: ("*", PRODUCT, PRODUCT, PREFIX),
    Operator.DIVIDE: ("/", PRODUCT, PRODUCT, PREFIX),
    Operator.REMAINDER: ("%", PRODUCT, PRODUCT, PREFIX),
    Operator.AND: ("&", LOOSE, POSTFIX, POSTFIX),
    Operator.OR: ("|", LOOSE, POSTFIX, POSTFIX),
    Operator.XOR: ("^", LOOSE, POSTFIX, POSTFIX),
    Operator.SHIFT_LEFT: ("<<", LOOSE, PREFIX, PREFIX),
    Operator.SHIFT_RIGHT: (">>", LOOSE, PREFIX, PREFIX),
    Operator.EQUAL: ("==", LOOSE, SUM, SUM),
    Operator.NOT_EQUAL: ("!=", LOOSE, SUM, SUM),
    Operator.LESS: ("<", LOOSE, SUM, SUM),
    Operator.LESS_EQUAL: ("<=", LOOSE, SUM, SUM),
    Operator.GREATER: (">", LOOSE, SUM, SUM),
    Operator.GREATER_EQUAL: (">=", LOOSE, SUM, SUM),
}
_UNARY: Final = {Operator.NEGATE: "-", Operator.COMPLEMENT: "~", Operator.NOT: "!"}
_HELPERS: Final = {
    Operator.ERASE: "mew_erase",
    Operator.FLOAT_BITS: "mew_float_bits",
    Operator.IDENTICAL: "mew_same_function",
    Operator.IDENTITY: "mew_function_identity",
}
_FIRST_WORDS: Final = {Shape.ARRAY: ".items", Shape.STRING: ".bytes", Shape.ERASED: ".object", Shape.FUNCTION: ".code"}


@final
class Expressions:
    def __init__(self, declarations: Declarations, variables: dict[closed.Variable, str]) -> None:
        self.declarations = declarations
        self.variables = variables

    def text(self, node: Expression, loosest: int = LOOSE) -> str:
        text, binding = self._print(node)
        return text if binding <= loosest else f"({text})"

    def value(self, node: Expression) -> str:
        """For what is passed or stored, and so is copied."""
        if node.layout.shape is Shape.STRUCT and node.is_path and not isinstance(node, closed.Constant):
            if macro := self.declarations.copier(node.layout):
                return f"{macro}({self.text(node, POSTFIX)})"
        return self.text(node)

    def call(self, function: str, arguments: list[Expression], *first: str) -> str:
        return f"{function}({', '.join([*first, *[self.value(argument) for argument in arguments]])})"

    def pointer(self, node: Expression) -> str:
        """The part of a value that is null when the value is."""
        return self.text(node, POSTFIX) + _FIRST_WORDS.get(node.layout.shape, "")

    def _print(self, node: Expression) -> tuple[str, int]:
        declarations = self.declarations
        spelling = declarations.spellings[node.layout]
        if isinstance(node, closed.Variable):
            return self.variables[node], POSTFIX
        if isinstance(node, closed.Constant):
            text = self._constant(node, spelling)
            return text, PREFIX if text.startswith("-") or text.endswith("0") and text.startswith("(") else POSTFIX
        if isinstance(node, closed.Operation):
            return self._operation(node, spelling)
        if isinstance(node, closed.Member):
            holder, path = node.holder, declarations.path(node.holder.layout, node.field)
            if isinstance(holder, closed.Dereference) and holder.layout.shape is Shape.STRUCT:
                return f"{self.text(holder.address, POSTFIX)}->{path}", POSTFIX
            return self.text(holder, POSTFIX) + ("." if holder.layout.shape is Shape.STRUCT else "->") + path, POSTFIX
        if isinstance(node, closed.Element):
            return f"{self.text(node.array, POSTFIX)}.items[{self.text(node.index)}]", POSTFIX
        if isinstance(node, (closed.Dereference, closed.AddressOf)):
            return ("&" if isinstance(node, closed.AddressOf) else "*") + self.text(node.operands[0], PREFIX), PREFIX
        if isinstance(node, closed.Call):
            return self.call("fn_" + node.function.name, node.operands), POSTFIX
        if isinstance(node, closed.RoutineCall):
            return self.call("mew_" + node.name, node.operands), POSTFIX
        if isinstance(node, closed.FunctionValue):
            return f"(mew_function){{(mew_code)fn_{node.function.name}, {self.text(node.captures)}}}", POSTFIX
        if isinstance(node, closed.ForeignCall):
            parameters = [declarations.spellings[operand.layout] for operand in node.operands]
            if any([is_float(operand.layout) for operand in node.operands]):
                parameters.append("...")  # It may be variadic, and must then be told which registers hold floats.
            code = f"mew_enter_foreign(&{declarations.foreign(node.function)})"
            return self.call(f"(({spelling} (*)({parameter_list(parameters)})){code})", node.operands), POSTFIX
        text, binding = self._new(node)
        is_exact = isinstance(node, closed.New) and node.layout.inside().base is None
        return (text, binding) if is_exact else (f"({spelling}){text}", PREFIX)

    def _constant(self, node: closed.Constant, spelling: str) -> str:
        if node.number_of is not None:
            return self.declarations.number(node.number_of)
        if isinstance(node.value, str):
            return string_literal(node.value)
        if node.value is not None:
            return scalar_literal(node.layout.type, node.value)
        if node.layout.shape is Shape.SCALAR:
            return f"({spelling})0"
        if spelling.endswith("*"):
            return "NULL" if spelling == "void *" else f"(({spelling})NULL)"
        return f"({spelling}){{0}}"

    def _new(self, node: Expression) -> tuple[str, int]:
        layout, values = node.layout, node.operands
        if isinstance(node, closed.Shared):
            return "&" + self.declarations.shared(layout, [self.text(each) for each in node.value.operands]), PREFIX
        record = layout.inside()
        if layout.shape is Shape.STRUCT:
            given = [
                f".{self.declarations.fields[field]} = {self.value(value)}"
                for field, value in zip(record.fields, values, strict=True)
                if not (isinstance(value, closed.Constant) and value.value is None)
            ]
            return f"({self.declarations.spellings[layout]}){{{', '.join(given) or '0'}}}", POSTFIX
        count = 0 if record.base is None else len(record.base.inside().fields)
        constructor = self.declarations.constructor(layout, [self.text(value) for value in values[:count]])
        return self.call(constructor, values[count:]), POSTFIX

    def _operation(self, node: closed.Operation, spelling: str) -> tuple[str, int]:
        operator, operands, type = node.operator, node.operands, node.layout.type
        first = operands[0]
        if operator is Operator.REMAINDER and is_float(node.layout):
            return self.call("MEW_FMODF" if type is F32 else "MEW_FMOD", operands), POSTFIX
        if operator is Operator.SHIFT_LEFT and (type is I32 or type is I64):
            return f"({spelling})((u{spelling}){self.text(first, PREFIX)} << {self.text(operands[1], PREFIX)})", PREFIX
        if operator in _BINARY:
            symbol, binding, left, right = _BINARY[operator]
            return f"{self.text(first, left)} {symbol} {self.text(operands[1], right)}", binding
        if operator is Operator.IS_NULL:
            return self.pointer(first) + " == NULL", LOOSE
        if operator is Operator.NOT and isinstance(first, closed.Operation) and first.operator is Operator.IS_NULL:
            return self.pointer(first.operands[0]) + " != NULL", LOOSE
        if operator in _UNARY:
            return _UNARY[operator] + self.text(first, POSTFIX), PREFIX
        if operator is Operator.CONVERT and is_float(first.layout) and not is_float(node.layout):
            return self.call(f"mew_to_{type}", operands), POSTFIX
        if operator is Operator.RETYPE:
            if isinstance(first, closed.New) and first.layout.inside().base is node.layout:
                return self._new(first)
            if isinstance(first, closed.Shared):
                return f"({spelling}){self._new(first)[0]}", PREFIX
            if spelling == "mew_any" or spelling == "void *":
                return self._print(first)
        if operator is Operator.CONVERT or operator is Operator.RETYPE:
            return f"({spelling}){self.text(first, PREFIX)}", PREFIX
        if operator is Operator.UNERASE or operator is Operator.ELEMENTS:
            return f"({spelling}){self.pointer(first)}", PREFIX
        if operator is Operator.IDENTITY and first.layout.shape is not Shape.FUNCTION:
            return f"(uintptr_t){self.pointer(first)}", PREFIX
        if operator is Operator.IDENTICAL and first.layout.shape is not Shape.FUNCTION:
            return f"{self.pointer(first)} == {self.pointer(operands[1])}", LOOSE
        return self._as_call(node, spelling), POSTFIX

    def _as_call(self, node: closed.Operation, spelling: str) -> str:
        operator, operands = node.operator, node.operands
        first = operands[0]
        if operator is Operator.LENGTH or operator is Operator.TYPE_NUMBER:
            return self.text(first, POSTFIX) + (".count" if operator is Operator.LENGTH else ".type")
        if operator is Operator.INVOKE:
            return self.call(invoker(self.declarations, first.layout), operands)
        if operator is Operator.NEW_ARRAY:
            return f"MEW_NEW_ARRAY({spelling}, {self.text(first)}, {content(node.layout.parts[0].holds_pointers)})"
        if operator is Operator.COPY_ELEMENTS:
            source, target = closed.Element(first, operands[1]), closed.Element(operands[2], operands[3])
            size = f"sizeof({self.declarations.spellings[source.layout]}) * {self.text(operands[4], POSTFIX)}"
            return f"MEW_MOVE_ITEMS(&{self.text(target)}, &{self.text(source)}, {size})"
        if operator in FORMATTERS:
            buffer, format, holes = formatting(node)
            return self.call(FORMATTERS[operator], holes, *[self.text(each) for each in buffer], quoted(format))
        return self.call(_HELPERS[operator], operands)
