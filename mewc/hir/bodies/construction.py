"""`new`, for objects and arrays, and ranges."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.constants as constants
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import counted, listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import can_be_stored
from mewc.symbols import known
from mewc.symbols.model import FieldSymbol, PropertySymbol
from mewc.symbols.types import ERROR, I32, NamedType, Type


def bind_object(b: Binder, node: ast.NewObject) -> hir.Expression:
    type = type_names.resolve(b.world, b.scope, node.type)
    if isinstance(type, NamedType) and type.symbol.host is not None and not type.has_error:
        from mewc.hir.dotnet.construction import bind_object as bind_dotnet_object

        return bind_dotnet_object(b, node, type)
    if type.has_error or not _can_construct(b, type, node.type.span):
        return hir.Invalid(node.span, [expressions.check(b, each.value, ERROR) for each in node.fields])
    assert isinstance(type, NamedType)
    declared = type.symbol.fields
    given = [0] * len(declared)  # The span of each field's initializer.
    fields: list[FieldSymbol] = []
    values: list[hir.Expression] = []
    is_valid = not node.is_damaged
    for initializer in node.fields:
        field = _find_field(b, type, initializer, given)
        if field is None:
            is_valid = False
            values.append(expressions.check(b, initializer.value, ERROR))
        else:
            given[field.index] = initializer.name_span
            fields.append(field)
            wanted = type.specialize(field.type)
            values.append(conversions.coerce_for(b, expressions.bind(b, initializer.value, wanted), wanted, field))
    if is_valid and len(fields) < len(declared):
        missing = [field for field in declared if not given[field.index] and not field.has_default]
        if missing:
            _report_missing(b, node, type, missing)
        for field in declared:
            if not given[field.index]:
                fields.append(field)
                values.append(constants.default_for(b, field, type.specialize(field.type), node.span))
    if not is_valid:
        # The value keeps its type, so that what is done with it is still checked.
        return hir.BlockExpression(type, node.span, [], hir.Invalid(node.span, values))
    return hir.NewObject(type, node.span, fields, values)


def _can_construct(b: Binder, type: Type, span: int) -> bool:
    if not isinstance(type, NamedType):
        hint = "Only a declared `type` has fields to give."
    elif type.symbol.is_union:
        case = type.symbol.cases[0].name if type.symbol.cases else "…"
        hint = f"It is a union. Build one of its cases: `{type}::{case}`."
    elif type.symbol.is_interface:
        hint = "It is an interface. Make a value of a type that implements it."
    else:
        return True
    b.error(codes.CANNOT_CONSTRUCT, span, f"`new` cannot make `{type}`", hint)
    return False


def _find_field(b: Binder, type: NamedType, initializer: ast.FieldInitializer, given: list[int]) -> FieldSymbol | None:
    name = initializer.name
    span = initializer.name_span
    same_named = type.symbol.members.get(name) or []
    for member in same_named:
        if isinstance(member, FieldSymbol):
            b.world.record(span, member)
            if given[member.index]:
                b.error(codes.BAD_INITIALIZER, span, f"`{name}` is given twice").note(given[member.index], "first here")
                return None
            if not lookup.is_visible(b.scope, member):
                lookup.report_hidden(b.world, member, span)
            return member
    if same_named:
        kind = "property" if isinstance(same_named[0], PropertySymbol) else "method"
        hint = "Only fields are given in `new`." + (" Set the property afterwards." if kind == "property" else "")
        error = b.error(codes.BAD_INITIALIZER, span, f"`{name}` is a {kind}, not a field", hint)
        b.note(error, same_named[0], "declared here")
    elif name and name not in b.world.lost_members and not access.may_lack_members(b, type):
        known = [field.name for field in type.symbol.fields if lookup.is_visible(b.scope, field)]
        hint = lookup.suggest(name, known) or (f"It has {listed(known)}." if known else "")
        b.error(codes.UNKNOWN_MEMBER, span, f"`{type}` has no field `{name}`", hint)
    return None


def _report_missing(b: Binder, node: ast.NewObject, type: NamedType, missing: list[FieldSymbol]) -> None:
    hint = "Give each field a value, or declare it with a default."
    if not all([lookup.is_visible(b.scope, field) for field in missing]):
        hint = f"`{type.symbol.name}` has private fields, so only its own methods can make one."
        hint += f" Call `{type}::new(…)`." if "new" in type.symbol.members else ""
    title = f"This `{type}` lacks {listed([field.name for field in missing])}"
    b.note(b.error(codes.MISSING_FIELD, node.type.span, title, hint), missing[0], "declared here")


def bind_array(b: Binder, node: ast.NewArray) -> hir.Expression:
    element = type_names.resolve(b.world, b.scope, node.element)
    size = None if node.size is None else expressions.check(b, node.size, I32)
    values = [expressions.check(b, value, element) for value in node.values]
    if element.has_error or node.is_damaged or not can_be_stored(b.world, element, node.span, "put in an array"):
        return hir.Invalid(node.span, values if size is None else [size, *values])
    type = element.array()
    if size is None:
        if not node.has_values:
            hint = f"Write `new {element}[3]`, or `new {element}[] {{ a, b }}`. Empty braces make an empty one."
            b.error(codes.ARRAY_WITHOUT_SIZE, node.span, "A new array needs a size or values", hint)
    elif not node.has_values:
        return hir.NewArray(type, node.span, size)
    elif not size.type.has_error:
        count = constants.value_of(size)
        if count != len(values):
            title = f"The size is {count if isinstance(count, int) else 'not a constant'}"
            title += f", but the array has {counted(len(values), 'value')}"
            b.error(codes.ARRAY_SIZE_MISMATCH, size.span, title, "Leave the size out: the values give it.")
    return hir.ArrayLiteral(type, node.span, values)


def bind_range(b: Binder, node: ast.RangeExpression) -> hir.Expression:
    low = expressions.check(b, node.low, I32)
    high = expressions.check(b, node.high, I32)
    type = b.known_type(known.RANGE, ())
    if node.is_inclusive:
        return hir.InclusiveRange(type, node.span, low, high)
    return hir.NewObject(type, node.span, [known.RANGE_START.of(type), known.RANGE_END.of(type)], [low, high])
