"""Patterns, and the variables that they declare."""

from __future__ import annotations

import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.literals as literals
import mewc.hir.nodes as hir
import mewc.syntax.nodes as syntax
from mewc.diagnostics.phrases import listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.model import FieldSymbol, Variable, is_union
from mewc.symbols.types import BOOL, ERROR, NULL, STRING, UNIT, NamedType, Type


def bind_pattern(b: Binder, node: syntax.Pattern, type: Type, scope: int) -> hir.Pattern:
    """Declares the pattern's variables in the current scope. `scope` is the span in which they can be named."""
    variables: list[Variable] = []
    pattern = _bind(b, node, type, variables, None)
    for variable in variables:
        variable.scope = scope
        b.bound_without_let.add(variable)
        b.declare(variable)
    return pattern


def _bind(
    b: Binder, node: syntax.Pattern, type: Type, variables: list[Variable], earlier: list[Variable] | None
) -> hir.Pattern:
    """`earlier` holds the variables of the first alternative, which the later ones share."""
    if isinstance(node, syntax.CasePattern):
        return _bind_case(b, node, type, variables, earlier)
    if isinstance(node, syntax.NamePattern):
        _warn_of_missing_dot(b, node, type)
        variable = _variable(b, node, type, variables, earlier)
        variables.append(variable)
        return hir.AnyPattern(node.span, variable)
    if isinstance(node, syntax.WildcardPattern):
        return hir.AnyPattern(node.span, None)
    if isinstance(node, syntax.TuplePattern):
        return _bind_tuple(b, node, type, variables, earlier)
    if isinstance(node, syntax.LiteralPattern):
        return _bind_literal(b, node, type)
    if isinstance(node, syntax.OrPattern):
        return _bind_alternatives(b, node, type, variables, earlier)
    b.may_lack_locals = True
    return hir.InvalidPattern(node.span)


def _warn_of_missing_dot(b: Binder, node: syntax.NamePattern, type: Type) -> None:
    case = cases.find(type, node.name) if isinstance(type, NamedType) and type.symbol.is_union else None
    if case is not None and not case.payload:
        title = f"`{node.name}` matches any `{type}`, and not just the case of that name"
        b.world.diagnostics.warning(codes.NAME_LIKE_CASE, node.span, title, f"Did you mean `.{node.name}`?")


def _variable(
    b: Binder, node: syntax.NamePattern, type: Type, variables: list[Variable], earlier: list[Variable] | None
) -> Variable:
    for variable in earlier or []:
        if variable.name == node.name and variable not in variables:
            b.world.record(node.name_span, variable)
            variable.is_mutable = variable.is_mutable or node.is_mutable
            if variable.type is not type and not variable.type.has_error and not type.has_error:
                title = f"`{node.name}` is `{type}` here, but `{variable.type}` in the first alternative"
                error = b.error(codes.UNEVEN_ALTERNATIVES, node.span, title, "Give each alternative its own arm.")
                error.note(variable.span, "first bound here")
            return variable
    return Variable(node.name, node.name_span, type, node.is_mutable)


def _bind_case(
    b: Binder, node: syntax.CasePattern, type: Type, variables: list[Variable], earlier: list[Variable] | None
) -> hir.Pattern:
    written = node.arguments
    b.record_owner(node.name_span, type)
    if isinstance(type, NamedType) and type.symbol.is_union:
        case = cases.check_case(b, node.span, type, node.name, node.name_span, len(written), node.has_parentheses)
        if case is not None:
            payload = [
                _bind(b, written[index], type.specialize(case.payload[index]), variables, earlier)
                for index in range(len(written))
            ]
            return hir.CasePattern(node.span, case, payload)
    elif not type.has_error and node.name:
        b.error(codes.BAD_PATTERN, node.span, f"`{type}` is not a union, so it has no case `{node.name}`")
    for argument in written:
        _bind(b, argument, ERROR, variables, earlier)
    return hir.InvalidPattern(node.span)


def _bind_tuple(
    b: Binder, node: syntax.TuplePattern, type: Type, variables: list[Variable], earlier: list[Variable] | None
) -> hir.Pattern:
    written = node.parts
    fields = _fields_by_position(type)
    if isinstance(type, NamedType) and len(fields) == len(written):
        parts = [
            _bind(b, written[index], type.specialize(fields[index].type), variables, earlier)
            for index in range(len(written))
        ]
        return hir.TuplePattern(node.span, fields, parts)
    if fields:
        title = f"`{type}` has {len(fields)} parts, but this pattern has {len(written)}"
        b.error(codes.BAD_PATTERN, node.span, title, "Write `_` for each part that you do not need.")
    elif not type.has_error:
        b.error(codes.BAD_PATTERN, node.span, f"`{type}` is not a tuple, so it has no parts to match")
    for part in written:
        _bind(b, part, ERROR, variables, earlier)
    return hir.InvalidPattern(node.span)


def _fields_by_position(type: Type) -> list[FieldSymbol]:
    if known.ENTRY.matches(type):
        return [known.ENTRY_KEY.of(type), known.ENTRY_VALUE.of(type)]
    return type.symbol.fields if isinstance(type, NamedType) and type.symbol.is_tuple else []


def _bind_literal(b: Binder, node: syntax.LiteralPattern, type: Type) -> hir.Pattern:
    value = expressions.bind(b, node.value, type)
    if type.has_error or value.type.has_error:
        return hir.InvalidPattern(node.span)
    if value.type is NULL:
        hint = "Test for it with a guard: `value if value == null`." if type.is_nullable else f"`{type}` is never null."
        b.error(codes.BAD_PATTERN, node.span, "`null` is not a pattern", hint)
    elif literals.is_numeric(type) or type is BOOL or type is STRING or type is UNIT:
        value = conversions.coerce(b, value, type)
        if isinstance(value, hir.Literal):
            return hir.AnyPattern(node.span, None) if type is UNIT else hir.LiteralPattern(node.span, value.value)
    else:
        hint = "Bind it to a name, and test that in a guard."
        if is_union(type):
            hint = "Match one of its cases: `.name(…)`."
        b.error(codes.BAD_PATTERN, node.span, f"A literal cannot match `{type}`", hint)
    return hir.InvalidPattern(node.span)


def _bind_alternatives(
    b: Binder, node: syntax.OrPattern, type: Type, variables: list[Variable], earlier: list[Variable] | None
) -> hir.Pattern:
    first: list[Variable] = []
    alternatives = [_bind(b, node.alternatives[0], type, first, earlier)]
    strays: dict[str, Variable] = {}
    is_even = True
    for written in node.alternatives[1:]:
        own: list[Variable] = []
        alternative = _bind(b, written, type, own, first)
        alternatives.append(alternative)
        uneven = [each.name for each in first if each not in own] + [each.name for each in own if each not in first]
        if uneven and is_even and not isinstance(alternative, hir.InvalidPattern):
            title = f"Only some of these alternatives bind {listed(uneven)}"
            hint = "Every alternative must bind the same names. Write `_` for a value that you do not need."
            b.error(codes.UNEVEN_ALTERNATIVES, written.span, title, hint)
        is_even = is_even and not uneven
        strays.update({each.name: each for each in own if each.name not in [bound.name for bound in first]})
    variables.extend(first)
    variables.extend(strays.values())
    return hir.OrPattern(node.span, alternatives) if is_even else hir.InvalidPattern(node.span)
