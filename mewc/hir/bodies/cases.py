"""Building a union's case: `.line(3)` and `Shape::line(3)`."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.inference as inference
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.lookup as lookup
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import counted, listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.symbols.model import CaseSymbol, TypeSymbol
from mewc.symbols.types import ERROR, NamedType, Type
from mewc.syntax.nodes import Expression as Syntax


def find(union: NamedType, name: str) -> CaseSymbol | None:
    declared = union.symbol.members.get(name)
    if declared is not None:
        for member in declared:
            if isinstance(member, CaseSymbol):
                return member
    return None


def bind_bare(b: Binder, name: ast.CaseName, call: ast.Call | None, expected: Type | None) -> hir.Expression:
    span = name.span if call is None else call.span
    value = pending.Case(span, b, name, None if call is None else call.arguments)
    if expected is not None:
        b.record_owner(name.name_span, expected)
    if not name.name or (call is not None and call.is_damaged):
        return resolve(b, value, ERROR)
    if isinstance(expected, NamedType) and find(expected, name.name) is not None:
        return resolve(b, value, expected)
    return value


def _bind_payload(b: Binder, value: pending.Case, hints: list[Type | None]) -> list[hir.Expression]:
    """Binds it once, in the scope where it stands."""
    values = value.values
    if values is None:
        values = []
        written = value.payload
        if written:
            frame = b.frame
            mark = b.reenter(value.newest)
            b.frame = value.frame
            loop_depth, b.frame.loop_depth = b.frame.loop_depth, value.loop_depth
            for index in range(len(written)):
                values.append(expressions.bind(b, written[index], hints[index] if index < len(hints) else ERROR))
            b.frame.loop_depth = loop_depth
            b.frame = frame
            b.leave(mark)
        value.values = values
    return values


def observe_payload(b: Binder, solver: Solver, value: pending.Case, pattern: NamedType) -> bool:
    """Lets `.some(1)` say what the `T` of an `Option<T>` is."""
    case = find(pattern, value.name.name)
    if case is None or len(case.payload) != len(value.payload or []):
        if not solver.is_trial:
            if pattern.symbol.is_union:
                _check(b, value, pattern)
            else:
                b.error(codes.UNKNOWN_UNION, value.span, _not_a_union(pattern, value.name.name))
            solver.is_excused = value.is_reported = True
        return True
    if solver.is_trial and value.values is None:
        return False
    patterns = [pattern.specialize(part) for part in case.payload]
    values = _bind_payload(b, value, [solver.hint(part) for part in patterns])
    for index in range(len(values)):
        inference.observe(b, solver, values[index], patterns[index])
    return True


def resolve(b: Binder, value: pending.Case, target: Type | None) -> hir.Expression:
    name = value.name
    if value.is_reported or target is ERROR:
        pass
    elif isinstance(target, NamedType) and target.symbol.is_union:
        b.record_owner(name.name_span, target)
        case = _check(b, value, target)
        if case is not None:
            values = _bind_payload(b, value, [target.specialize(part) for part in case.payload])
            return _build(b, value.span, target, case, values)
    elif target is None or not target.has_error:
        _report_no_union(b, value, target)
    return conversions.abandon(b, value.span, _bind_payload(b, value, []))


def _build(b: Binder, span: int, union: NamedType, case: CaseSymbol, values: list[hir.Expression]) -> hir.Expression:
    converted = [
        conversions.coerce(b, values[index], union.specialize(case.payload[index])) for index in range(len(values))
    ]
    return limits.checked(b, hir.NewCase(union, span, case, converted))


def bind_qualified(
    b: Binder,
    node: ast.StaticAccess,
    union: NamedType,
    infers_arguments: bool,
    case: CaseSymbol,
    call: ast.Call | None,
    expected: Type | None,
) -> hir.Expression:
    span = node.span if call is None else call.span
    written: list[Syntax] = [] if call is None else call.arguments
    is_damaged = call is not None and call.is_damaged
    if is_damaged:
        b.world.record(node.name_span, case)  # For an editor's signature help.
    if is_damaged or check_case(b, span, union, node.name, node.name_span, len(written), call is not None) is None:
        return conversions.abandon(b, span, [expressions.bind(b, part, ERROR) for part in written])
    if infers_arguments and isinstance(expected, NamedType) and expected.symbol is union.symbol:
        union = expected
    elif infers_arguments:
        solver = Solver(union.symbol.type_parameters)
        inference.expect(b, solver, union, expected)
        values: list[hir.Expression] = []
        for index in range(len(written)):
            values.append(expressions.bind(b, written[index], solver.hint(case.payload[index])))
            inference.observe(b, solver, values[index], case.payload[index])
        arguments = inference.conclude(b, solver, node.span, f"{union.symbol.name}{{}}::{case.name}")
        if arguments is None:
            return conversions.abandon(b, span, values)
        return _build(b, span, union.symbol.instantiate(arguments), case, values)
    values = [
        expressions.bind(b, written[index], union.specialize(case.payload[index])) for index in range(len(written))
    ]
    return _build(b, span, union, case, values)


def check_case(
    b: Binder, span: int, union: NamedType, name: str, name_span: int, count: int, has_parentheses: bool
) -> CaseSymbol | None:
    """The union's case, if it holds that many values. Patterns are held to the same."""
    case = find(union, name)
    if case is None:
        if name and not access.may_lack_members(b, union):
            known = [each.name for each in union.symbol.cases]
            hint = lookup.suggest(name, known) or (f"Its cases are {listed(known)}." if known else "")
            b.error(codes.UNKNOWN_MEMBER, name_span, f"`{union}` has no case `{name}`", hint)
        return None
    b.world.record(name_span, case)
    if count == len(case.payload) and (count > 0 or not has_parentheses):
        return case
    if access.may_lack_members(b, union):
        return None
    if case.payload:
        title = f"`{name}` holds {counted(len(case.payload), 'value')}, but has {count or 'none'} here"
        hint = f"It is `.{name}({', '.join([str(union.specialize(part)) for part in case.payload])})`."
    else:
        title = f"`{name}` holds no values"
        hint = f"Write `.{name}`, without parentheses."
    b.note(b.error(codes.PAYLOAD_COUNT, span, title, hint), case, "declared here")
    return None


def _check(b: Binder, value: pending.Case, union: NamedType) -> CaseSymbol | None:
    name, payload = value.name, value.payload
    return check_case(b, value.span, union, name.name, name.name_span, len(payload or []), payload is not None)


def _report_no_union(b: Binder, value: pending.Case, target: Type | None) -> None:
    name = value.name.name
    owners = [
        symbol
        for symbol in (lookup.visible(b.world, b.scope) if lookup.wants_suggestions(b.world) else [])
        if isinstance(symbol, TypeSymbol) and find(symbol.own_type(), name) is not None
    ]
    union = owners[0].name + ("<…>" if owners[0].type_parameters else "") if owners else "Union"
    if target is None:
        title = f"Nothing says which union `.{name}` belongs to"
        hint = f"Write `{union}::{name}`, or give it a place with a type."
    else:
        title = _not_a_union(target, name)
        hint = f"Write `{union}::{name}`." if owners and conversions.converts(b, owners[0].own_type(), target) else ""
    b.error(codes.UNKNOWN_UNION, value.name.span, title, hint)


def _not_a_union(type: Type, name: str) -> str:
    return f"Expected `{type}`, which is not a union, found the case `.{name}`"
