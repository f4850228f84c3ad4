"""A module in WebAssembly's text format, which any assembler turns into the bytes that we write."""

from __future__ import annotations

from typing import Final

from mewc.closed.listing import Listing
from mewc.diagnostics.source import NO_SPAN
from mewc.wasm.module import RARELY_IF, TEXTS, Function, HeapType, Module, utf8

_OPENERS: Final = ("block", "loop", "if", "else")
_DEEPEST_INDENT: Final = 20
_BYTES: Final = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:02x}" for byte in range(256)]
_LONGEST_COMMENT: Final = 40


def print_module(module: Module) -> Listing:
    head = [_type(each) for each in module.plain_types]
    if module.recursive_types:
        head += ["(rec", *["  " + _type(each) for each in module.recursive_types], ")"]
    for (parameters, results), name in module.signatures.items():
        head.append(f"(type {name} (func{_group('param', list(parameters))}{_group('result', list(results))}))")
    for function in module.imports:
        assert function.source is not None
        head.append(f'(import "{function.source[0]}" "{function.source[1]}" {_heading(function)}))')
    for text, name in module.texts.items():
        head.append(f'(import "{TEXTS}" {_quoted(utf8(text))} (global {name} externref))')
    head.append(f"(table {len(module.table) + 1} {len(module.table) + 1} funcref)")
    if module.has_memory:
        head.append("(memory $.memory 1)")
    for each in module.globals:
        head.append(f"(global {each.name} {_mutable(each.type, each.is_mutable)} {' '.join(each.code)})")
    head += [f'(export "{name[2:]}" ({kind} {name}))' for kind, name in module.exports]
    if module.table:
        head.append(f"(elem (i32.const 1) func {' '.join(module.table)})")
    head += [f"(data (;{number};) {_quoted(data)})" for number, data in enumerate(module.data)]

    listing = Listing()
    listing.add(["(module", *head])
    comments = {"global.get " + name: _quoted(utf8(text[:_LONGEST_COMMENT])) for text, name in module.texts.items()}
    for function in module.functions:
        listing.add_function(function.symbol, _function(function, comments))
    listing.add([")"])
    return listing


def _quoted(data: bytes) -> str:
    return '"' + "".join([_BYTES[byte] for byte in data]) + '"'


def _group(keyword: str, types: list[str]) -> str:
    return f" ({keyword} {' '.join(types)})" if types else ""


def _mutable(type: str, is_mutable: bool) -> str:
    return f"(mut {type})" if is_mutable else type


def _type(type: HeapType) -> str:
    if type.is_array:
        return f"(type {type.name} (array (mut {type.members[0].storage})))"
    fields = "".join([f" (field {each.name} {_mutable(each.storage, each.is_mutable)})" for each in type.members])
    if type.is_final and not type.base:
        return f"(type {type.name} (struct{fields}))"
    return f"(type {type.name} (sub {f'final {type.base} ' if type.is_final else ''}(struct{fields})))"


def _heading(function: Function) -> str:
    parameters = "".join([f" (param {name} {type})" for name, type in function.parameters])
    return f"(func {function.name} (type {function.signature}){parameters}{_group('result', function.results)}"


def _function(function: Function, comments: dict[str, str]) -> list[tuple[str, int]]:
    span = NO_SPAN if function.symbol is None else function.symbol.span
    lines = [(_heading(function), span), *[(f"  (local {name} {type})", NO_SPAN) for name, type in function.locals]]
    depth = 1
    for number, line in enumerate(function.code):
        span = function.spans.get(number, span)
        if line == "end" or line == "else":
            depth -= 1
        text = f"{line} ;; {comments[line]}" if line in comments else line
        lines.append(("  " * min(depth, _DEEPEST_INDENT) + text, NO_SPAN if line == "end" else span))
        if line == RARELY_IF or line.partition(" ")[0] in _OPENERS:
            depth += 1
    return [*lines, (")", NO_SPAN)]
