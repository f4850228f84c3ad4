"""`new T { Name: value }` for a .NET type, and its `required` members."""

from __future__ import annotations

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.expressions as expressions
import mewc.hir.declarations.host_members as host_members
import mewc.hir.declarations.lookup as mew_lookup
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.members as members
import mewc.hir.nodes as hir
import mewc.interop.lookup as lookup
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import VALUE
from mewc.hir.dotnet.candidates import Arguments
from mewc.symbols.model import FieldSymbol, FunctionSymbol, PropertySymbol
from mewc.symbols.types import ERROR, NamedType, Type


def bind_object(b: Binder, node: ast.NewObject, type: NamedType) -> hir.Expression:
    arguments = Arguments(node.span, [])
    arguments.is_initialized = True
    best = calls.select(b, host_members.find(b.world, type, "new"), arguments)
    if len(best) != 1:
        title = f"`{type}` has no constructor without arguments"
        b.error(codes.CANNOT_CONSTRUCT, node.type.span, title, f"Call `{type}::new(…)`, and set its members after.")
        return hir.Invalid(node.span, [expressions.check(b, each.value, ERROR) for each in node.fields])
    made = building.temporary(calls.finish(b, best[0], arguments, None, node.type.span))
    made.variable.type, made.variable.is_mutable = type, True
    statements: list[hir.Statement] = [made]
    given: list[str] = []
    for initializer in node.fields:
        target = _target(b, type, initializer, building.read(made), given)
        value = expressions.check(b, initializer.value, ERROR if target is None else target.type)
        given.append(initializer.name)
        assignment = value if target is None else hir.Assign(initializer.span, target, value, False)
        statements.append(hir.Evaluate(initializer.span, mew.discard(b, assignment)))
    if not node.is_damaged:
        check_required(b, type, best[0].function, given, node.type.span)
    return hir.BlockExpression(type, node.span, statements, building.read(made))


def _target(
    b: Binder, type: NamedType, initializer: ast.FieldInitializer, made: hir.Expression, given: list[str]
) -> hir.Expression | None:
    name, span = initializer.name, initializer.name_span
    found = members.of_values(b, type, name, VALUE)
    if name in given:
        b.error(codes.BAD_INITIALIZER, span, f"`{name}` is given twice")
    elif found and isinstance(found[0].symbol, (FieldSymbol, PropertySymbol)):
        b.world.record(span, found[0].symbol)
        return members.initialized(b, span, made, found)
    elif name:
        hint = mew_lookup.suggest(name, host_members.names(b.world, type))
        b.error(codes.UNKNOWN_MEMBER, span, f"`{type}` has no field or property `{name}`", hint)
    return None


def check_required(b: Binder, type: NamedType, constructor: FunctionSymbol, given: list[str], span: int) -> None:
    host = b.world.host
    if constructor.host is None or "SetsRequiredMembers" in constructor.host.marks:
        return
    records = [host.records[owner.symbol] for owner in lookup.lineage(host, [type])]
    required = [
        name
        for record in records
        if "RequiredMember" in record.marks
        for name in record.member_names()
        if any(["RequiredMember" in member.marks for member in record.members(name)])
    ]
    missing = [name for name in dict.fromkeys(required) if name not in given and name[:4] not in ("get_", "set_")]
    if missing:
        hint = f"Give what is `required`: `new {type} {{ {missing[0]}: … }}`."
        b.error(codes.MISSING_FIELD, span, f"This `{type}` lacks {listed(missing)}", hint)


def collection_of(
    b: Binder, values: list[hir.Expression], element: Type, type: Type, span: int
) -> hir.Expression | None:
    """An empty collection, to which each value is given by `Add`. None if the type is not made that way."""
    nothing = Arguments(span, [])
    constructors = calls.select(b, host_members.find(b.world, type, "new"), nothing)
    adders = calls.select(b, host_members.find(b.world, type, "Add"), Arguments(span, [hir.OldValue(element, span)]))
    if len(constructors) != 1 or len(adders) != 1 or adders[0].function.is_static:
        return None
    made = building.temporary(calls.finish(b, constructors[0], nothing, None, span))
    statements: list[hir.Statement] = [made]
    for value in values:
        item = Arguments(span, [conversions.convert(b, value, element)])
        statements.append(hir.Evaluate(span, calls.finish(b, adders[0], item, building.read(made), span)))
    return building.after(statements, building.read(made))
