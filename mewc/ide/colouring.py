"""Semantic tokens: what each word and literal of a file is, for an editor to colour."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from mewc.diagnostics.source import SourceFile, span_end, span_start
from mewc.hir.tasks.graph import TaskSymbol
from mewc.ide.analysis import Analysis
from mewc.ide.protocol import Translator
from mewc.symbols import model
from mewc.symbols.types import PRIMITIVES_BY_NAME
from mewc.syntax.declarations import Accessor, Declaration
from mewc.syntax.nodes import Node
from mewc.syntax.parser import parse_with_tokens
from mewc.syntax.tokens import OFFSET_BITS, OFFSET_MASK, Kind, is_keyword
from mewc.syntax.tree import SyntaxTree

TYPES = (
    "namespace type struct enum interface typeParameter parameter variable property enumMember function method "
    "decorator keyword comment string number macro"
).split()
MODIFIERS = ["declaration", "readonly", "static", "defaultLibrary"]
_DECLARATION, _READONLY, _STATIC, _DEFAULT_LIBRARY = (1 << index for index in range(len(MODIFIERS)))

_LITERALS = {
    Kind.NUMBER: "number",
    **dict.fromkeys([Kind.IF_VALUE, Kind.MATCH_VALUE], "keyword"),
    **dict.fromkeys([Kind.STRING, Kind.CHARACTER, Kind.STRING_START, Kind.STRING_TEXT, Kind.STRING_END], "string"),
}
_TYPE_KINDS = {
    model.TypeKind.STRUCT: "struct",
    model.TypeKind.UNION: "enum",
    model.TypeKind.ENUM: "enum",
    model.TypeKind.INTERFACE: "interface",
}
_SYMBOLS: dict[type, str] = {
    model.Namespace: "namespace",
    model.FieldSymbol: "property",
    model.PropertySymbol: "property",
    model.CaseSymbol: "enumMember",
    model.ConstantSymbol: "variable",
    TaskSymbol: "function",
    model.Symbol: "typeParameter",
}

Token = tuple[int, int, str, int]  # Its start, end, type and modifiers.


def classify(analysis: Analysis, tree: SyntaxTree, names_only: bool) -> list[Token]:
    """In order. Names have a token only in the bodies that have been bound."""
    tokens = parse_with_tokens(tree.file)[1]  # Only the parser knows whether `defer` is a keyword or a name.
    named = {span_start(span): _of_symbol(span, symbol) for span, symbol in analysis.names_in(tree).items()}
    named.update((token[0], token) for token in _of_syntax(tree))
    found: list[Token] = []
    for kind, bounds in zip(tokens.kinds, tokens.bounds, strict=True):
        start, end = bounds >> OFFSET_BITS, bounds & OFFSET_MASK
        if kind == Kind.NAME:
            if start in named:
                found.append((start, end, *named[start][2:]))
            elif (word := tokens.text[start:end]) in PRIMITIVES_BY_NAME or word == "void":
                found.append((start, end, "type", _DEFAULT_LIBRARY))
        elif not names_only and kind == Kind.HOLE_CLOSE:
            found.append((start, end - 1, "string", 0))  # Its format, if it has one.
        elif not names_only and (type := "keyword" if is_keyword(kind) else _LITERALS.get(kind)):
            found.append((start, end, type, 0))
    for bounds in [] if names_only else tokens.trivia:
        start, end = bounds >> OFFSET_BITS, bounds & OFFSET_MASK
        if tokens.text.startswith(("/", "#"), start):
            found.append((start, end, "comment" if tokens.text.startswith(("/", "#!"), start) else "macro", 0))
    return sorted(found)


def _of_symbol(span: int, symbol: model.Symbol) -> Token:
    modifiers = _DECLARATION * (span == symbol.span)
    if isinstance(symbol, model.Variable):
        type = "parameter" if symbol.is_parameter else "variable"
    elif isinstance(symbol, model.TypeSymbol):
        type = _TYPE_KINDS.get(symbol.kind, "type")
    elif isinstance(symbol, model.FunctionSymbol):
        type = "function" if symbol.owner is None else "method"
        modifiers |= _STATIC * (symbol.owner is not None and symbol.is_static)
    else:
        type = _SYMBOLS[symbol.__class__]
    is_fixed = isinstance(symbol, (model.Variable, model.FieldSymbol)) and not symbol.is_mutable
    modifiers |= _READONLY * (is_fixed or isinstance(symbol, model.ConstantSymbol))
    if isinstance(symbol, model.Declared) and symbol.library.kind in (model.LibraryKind.STD, model.LibraryKind.HOST):
        modifiers |= _DEFAULT_LIBRARY
    return span_start(span), span_end(span), type, modifiers


def _of_syntax(tree: SyntaxTree) -> Iterator[Token]:
    """The names that are no symbols."""
    for header in filter(None, [tree.namespace, *tree.uses]):
        yield from [(part.start, part.end, "namespace", 0) for part in header.parts]
    pending: list[Node] = [*tree.declarations]
    while pending:
        node = pending.pop()
        if isinstance(node, Accessor):
            yield span_start(node.name_span), span_end(node.name_span), "keyword", 0
        elif isinstance(node, Declaration):
            pending += node.children()
            for attribute in node.attributes:
                start = tree.file.text.find(attribute.name, attribute.start)
                yield start, start + len(attribute.name), "decorator", 0


def encode(tokens: list[Token], file: SourceFile, translate: Translator) -> list[int]:
    """Five numbers for each line of each token, its place being relative to the one before."""
    text, starts = file.text, file.line_starts()
    numbers = {name: number for number, name in enumerate(TYPES)}
    units = len if text.isascii() else translate.units
    data: list[int] = []
    last_line, last_start = 0, 0
    margin = translate.position(file, 0).character
    for start, end, type, modifiers in tokens:
        line = bisect_right(starts, start) - 1
        for piece in text[start:end].split("\n"):
            if written := piece.rstrip("\r"):
                column = units(text[max(last_start, starts[line]) : start]) + (0 if line else margin)
                data += (line - last_line, column, units(written), numbers[type], modifiers)
                last_line, last_start, margin = line, start, 0
            start += len(piece) + 1
            line += 1
    return data
