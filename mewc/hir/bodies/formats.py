"""Interpolated strings. With formats, the parts go into one text buffer, through `std/strings/formats.mew`."""

from __future__ import annotations

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.declarations.bounds as bounds
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.wording import type_name
from mewc.hir.declarations.built_in_bounds import is_laid_out_as_number, is_number
from mewc.symbols import known
from mewc.symbols.host import is_host, is_stack_only
from mewc.symbols.model import Variable
from mewc.symbols.types import (
    ANY,
    CHAR,
    F64,
    I32,
    I64,
    NEVER,
    NULL,
    STRING,
    U64,
    ArrayType,
    FunctionType,
    NamedType,
    Primitive,
    Type,
    TypeParameter,
)
from mewc.syntax.nodes import Expression as Syntax


def bind_interpolation(b: Binder, node: ast.InterpolatedString) -> hir.Expression:
    span = node.span
    buffer: Variable | None = None
    steps: list[hir.Expression] = []
    plain: list[hir.Expression] = []
    for part in node.parts:
        if not isinstance(part, ast.Formatted):
            plain.append(_bind_hole(b, part))
            continue
        value = _bind_hole(b, part.value)
        if value.type.has_error or not _suits(b, part.format, value.type):
            plain.append(hir.Invalid(part.span, [value]))
            continue
        buffer = buffer or Variable("", span, ANY, False)
        steps += _append(b, span, buffer, plain)
        steps.append(_format(b, hir.Read(span, buffer), value, part.format))
        plain = []
    if buffer is None:
        return hir.Concat(span, plain)
    statements: list[hir.Statement] = [hir.Let(span, buffer, b.call_known(span, known.BUFFER_NEW, (), []))]
    statements += [hir.Evaluate(step.span, step) for step in steps + _append(b, span, buffer, plain)]
    text = b.call_known(span, known.BUFFER_FINISH, (), [hir.Read(span, buffer)])
    return hir.BlockExpression(STRING, span, statements, text)


def _bind_hole(b: Binder, node: Syntax) -> hir.Expression:
    value = conversions.with_default_type(b, expressions.bind(b, node, None))
    type = value.type
    if type is NULL:
        return hir.Literal(STRING, value.span, None)
    if type is STRING or type is I32 or (type is not NEVER and bounds.has_text(b.world, type)):
        return value
    if is_stack_only(type):
        hint = "It lives on the stack only. Call its `ToString()`."
    elif type is ANY:
        hint = "Cast it to the type that it holds."
    elif isinstance(type, FunctionType):
        hint = "This is a function. Call it to get its result."
    elif isinstance(type, NamedType) and type.symbol.library is b.function.library and not type.symbol.is_interface:
        hint = f"Add `impl Display for {type.symbol.name} {{ pub fn display() -> string {{ … }} }}`."
    elif isinstance(type, ArrayType) or (
        isinstance(type, NamedType) and (type.symbol.is_union or type.symbol.is_tuple)
    ):
        hint = "Something that it holds has no text. Implement `Display` for that."
    elif isinstance(type, NamedType) and conversions.views(b, type, b.world.known_type(known.ENUMERABLE)):
        hint = "Collect the elements with `.to_array()`, which has text if they do."
    else:
        hint = ""
    b.error(codes.NO_TEXT, node.span, f"`{type_name(type)}` has no text to put in a string", hint)
    return hir.Invalid(node.span, [value])


def _append(b: Binder, span: int, buffer: Variable, parts: list[hir.Expression]) -> list[hir.Expression]:
    if not parts:
        return []
    return [b.call_known(span, known.BUFFER_APPEND, (), [hir.Read(span, buffer), hir.Concat(span, parts)])]


def _suits(b: Binder, format: ast.Format, type: Type) -> bool:
    if format.precision >= 0 and not (isinstance(type, Primitive) and type.is_float):
        hint = "A precision is for floats." + (" Cast it first: `as f64`." if is_number(type) else "")
    elif format.base != "d" and not (isinstance(type, Primitive) and type.is_integer):
        hint = f"`{format.base}` is for integers."
    elif (format.has_plus or format.is_grouped) and not is_laid_out_as_number(type):
        hint = f"`{'+' if format.has_plus else ','}` is for numbers."
    elif format.fill == "0" and is_host(type) and not is_laid_out_as_number(type):
        hint = "Zeroes would be added to its text, which for a `BigInteger` reads as another number."
    else:
        return True
    if is_host(type):
        hint += ' For .NET\'s own formats, call `.ToString("…")`.'
    b.error(codes.UNSUITED_FORMAT, format.span, f"The format `{format.name}` does not suit `{type}`", hint)
    return False


def _format(b: Binder, buffer: hir.Expression, value: hir.Expression, format: ast.Format) -> hir.Expression:
    type = value.type
    span = value.span
    layout = _layout(b, format)
    if isinstance(type, Primitive) and type.is_integer:
        entry = known.FORMAT_UNSIGNED if type is U64 else known.FORMAT_SIGNED
        wide = conversions.numeric(value, U64 if type is U64 else I64, span)
        return b.call_known(span, entry, (), [buffer, wide, layout, hir.Literal(CHAR, span, ord(format.base))])
    if format.precision >= 0:
        arguments = [buffer, conversions.numeric(value, F64, span), layout, hir.Literal(I32, span, format.precision)]
        return b.call_known(span, known.FORMAT_FIXED, (), arguments)
    if type is CHAR:
        return b.call_known(span, known.FORMAT_CHAR, (), [buffer, value, layout])
    if isinstance(type, TypeParameter):
        return b.call_known(span, known.FORMAT_GENERIC, (type,), [buffer, value, layout])
    text = value if type is STRING else hir.Concat(span, [value])
    entry = known.FORMAT_NUMBER_TEXT if is_laid_out_as_number(type) else known.FORMAT_TEXT
    return b.call_known(span, entry, (), [buffer, text, layout])


def _layout(b: Binder, format: ast.Format) -> hir.Expression:
    type = b.world.known_type(known.FORMAT).own_type()
    entries = [known.FORMAT_FILL, known.FORMAT_ALIGN, known.FORMAT_WIDTH, known.FORMAT_PLUS, known.FORMAT_GROUPED]
    written: list[object] = [ord(format.fill), ord(format.align), format.width, format.has_plus, format.is_grouped]
    fields = [entry.of(type) for entry in entries]
    values: list[hir.Expression] = [
        hir.Literal(fields[index].type, format.span, written[index]) for index in range(len(fields))
    ]
    return hir.NewObject(type, format.span, fields, values)
