"""Symbols as an editor shows them: the way they would be declared."""

from __future__ import annotations

from mewc.diagnostics.phrases import quoted
from mewc.hir.declarations.defaults import WrittenDefault
from mewc.hir.nodes import Literal
from mewc.hir.tasks.graph import TaskSymbol
from mewc.ide.xml_documentation import documentation_of
from mewc.symbols.host import passing_of
from mewc.symbols.model import (
    CaseSymbol,
    ConstantSymbol,
    Declared,
    FieldSymbol,
    FunctionSymbol,
    LibraryKind,
    Namespace,
    PropertySymbol,
    Symbol,
    TypeKind,
    TypeSymbol,
    Variable,
)
from mewc.symbols.types import CHAR, UNIT, VOID, ArrayType, FunctionType, NamedType, Type, TypeParameter

_TYPE_KEYWORDS = {TypeKind.STRUCT: "[struct] type", TypeKind.UNION: "union", TypeKind.INTERFACE: "interface"}


def describe(symbol: Symbol) -> str:
    if isinstance(symbol, (FunctionSymbol, CaseSymbol)):
        before, parameters, after = signature_parts(symbol) or ("", [], "")
        is_bare = isinstance(symbol, CaseSymbol) and not parameters
        return before.removesuffix("(") if is_bare else before + ", ".join(parameters) + after
    if isinstance(symbol, Variable):
        keyword = "" if symbol.is_parameter or symbol.name == "self" else "let "
        return keyword + _variable(symbol)
    if isinstance(symbol, FieldSymbol):
        return f"{'mut ' * symbol.is_mutable}field {symbol.name}: {symbol.type}"
    if isinstance(symbol, PropertySymbol):
        return f"field {symbol.name}: {symbol.type} {{ {'get; ' * bool(symbol.getter)}{'set; ' * bool(symbol.setter)}}}"
    if isinstance(symbol, ConstantSymbol):
        value = f" = {_literal(symbol.value, symbol.type)}" if symbol.is_evaluated and symbol.value is not None else ""
        return f"const {symbol.name}: {symbol.type}{value}"
    if isinstance(symbol, TaskSymbol):
        return f"{symbol.keyword} {symbol.name}"
    if isinstance(symbol, TypeSymbol):
        return f"{_TYPE_KEYWORDS.get(symbol.kind, 'type')} {symbol.name}{_type_parameters(symbol.type_parameters)}"
    return f"namespace {symbol.full_name}" if isinstance(symbol, Namespace) else f"type {symbol.name}"


def documentation(symbol: Symbol) -> str:
    if isinstance(symbol, Declared) and symbol.library.kind is LibraryKind.HOST:
        return documentation_of(symbol)
    return symbol.doc if isinstance(symbol, (Declared, TaskSymbol)) else ""


def hover_text(symbol: Symbol, is_markdown: bool) -> str:
    code = describe(symbol)
    if isinstance(symbol, Declared) and not isinstance(symbol, CaseSymbol) and (symbol.owner or symbol.namespace):
        code = f"// in {symbol.owner or symbol.namespace}\n{code}"
    fence = "`" * max(3, code.count("`") + 1)
    shown = f"{fence}mew\n{code}\n{fence}" if is_markdown else code
    return f"{shown}\n\n{documentation(symbol)}".rstrip()


def signature_parts(symbol: Symbol) -> tuple[str, list[str], str] | None:
    """For what can be called: the text before its parameters, each of them, and the text after."""
    if isinstance(symbol, FunctionSymbol):
        static = "static " * (symbol.is_static and symbol.owner is not None)
        before = f"{static}fn {symbol.name}{_type_parameters(symbol.type_parameters)}("
        parameters = [_variable(each, passing_of(symbol, index).value) for index, each in enumerate(symbol.parameters)]
        return before, parameters, _result(symbol.result)
    if isinstance(symbol, CaseSymbol):
        return f"{symbol.owner}::{symbol.name}(", [str(part) for part in symbol.payload], ")"
    if isinstance(symbol, (Variable, FieldSymbol, PropertySymbol)) and isinstance(symbol.type, FunctionType):
        return f"{symbol.name}: fn(", [str(part) for part in symbol.type.parameters], _result(symbol.type.result)
    return None


def _result(type: Type) -> str:
    return ")" if type is VOID else f") -> {type}"


def _variable(variable: Variable, word: str = "out") -> str:
    is_out = variable.is_by_reference and variable.name != "self"
    prefix = f"{word} " if is_out and word else "mut " * (variable.is_mutable and variable.name != "self")
    type = variable.type
    if variable.is_gathering and isinstance(type, ArrayType):
        type = type.element
    elif variable.is_gathering and isinstance(type, NamedType) and type.arguments:
        type = type.arguments[0]  # .NET gathers into spans and other collections too.
    default = f" = {_literal(variable.default, variable.type)}" if variable.has_default else ""
    return f"{prefix}{variable.name}: {'...' * variable.is_gathering}{type}{default}"


def _type_parameters(parameters: list[TypeParameter]) -> str:
    written = [
        parameter.with_bounds()
        for parameter in parameters
        if not parameter.is_associated and parameter.projected_from is None
    ]
    return f"<{', '.join(written)}>" if written else ""


def _literal(value: object, type: Type) -> str:
    if value is None:
        return "()" if type is UNIT else "null"
    if isinstance(value, WrittenDefault):
        return str(value)
    if isinstance(value, CaseSymbol):
        return f".{value.name}"
    if isinstance(value, Literal):
        return _literal(value.value, value.type)
    if isinstance(value, str):
        return quoted(value, '"')
    return quoted(chr(value), "'") if type is CHAR and isinstance(value, int) else str(value).lower()
