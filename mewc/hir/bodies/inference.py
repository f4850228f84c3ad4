"""Infers type arguments: from arguments that have a type, then from literals and lambdas, then from the place."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.bodies.calls as calls
import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.function_values as function_values
import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.number_inference as number_inference
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.tuples as tuples
import mewc.hir.declarations.bounds as bounds
import mewc.hir.nodes as hir
from mewc.diagnostics.phrases import listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.symbols.known_futures import future_value
from mewc.symbols.types import (
    ERROR,
    NEVER,
    NULL,
    VOID,
    ArrayType,
    FunctionType,
    NamedType,
    Primitive,
    Type,
    TypeParameter,
)

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member


def for_call(b: Binder, group: pending.Group, member: Member, expected: Type | None) -> Solver:
    function = calls.function_of(member)
    solver = Solver(function.generics)
    inherited = len(member.type_arguments)
    if not group.infers_owner:
        solver.needs_check = len(function.generics) > inherited
        for index in range(inherited):
            solver.types[index] = member.type_arguments[index]
            solver.is_firm[index] = True
    for index in range(len(group.type_arguments)):
        solver.types[inherited + index] = group.type_arguments[index]
        solver.is_firm[inherited + index] = True
    if group.type_arguments:
        bounds.project(b.world, solver.parameters, solver.types)
    result = function.result
    if isinstance(expected, NamedType) and group.span == b.awaited_name:
        # It is the future's value that has a place, which may convert it, or be an operator that takes other types.
        value, wanted = future_value(result), future_value(expected)
        if value is not None and isinstance(wanted, NamedType):
            result, expected = value, wanted
    expect(b, solver, result, expected)
    return solver


def expect(b: Binder, solver: Solver, result: Type, expected: Type | None) -> None:
    if expected is None:
        return
    if expected.has_error:
        solver.is_excused = True
    elif expected is not VOID and not solver.is_known(result):
        wanted = solver.wanted = Solver(solver.parameters)
        if isinstance(expected, NamedType) and not isinstance(result, TypeParameter):
            views = conversions.views(b, result, expected.symbol)
            if len(views) == 1:
                result = views[0]
        unify(b, wanted, result, expected, False)


def unify(b: Binder, solver: Solver, pattern: Type, actual: Type, is_exact: bool) -> None:
    if not pattern.is_open or actual is NEVER or actual is NULL:
        return
    if actual.has_error:
        solver.is_excused = True
    elif isinstance(pattern, TypeParameter):
        index = solver.index_of(pattern)
        if index >= 0 and not solver.is_firm[index]:
            current = solver.types[index]
            if current is None or is_exact or conversions.converts(b, current, actual):
                solver.types[index] = actual
                solver.is_firm[index] = is_exact
    elif isinstance(pattern, ArrayType) and isinstance(actual, ArrayType):
        unify(b, solver, pattern.element, actual.element, True)
    elif isinstance(pattern, FunctionType) and isinstance(actual, FunctionType):
        for index in range(min(len(pattern.parameters), len(actual.parameters))):
            unify(b, solver, pattern.parameters[index], actual.parameters[index], True)
        unify(b, solver, pattern.result, actual.result, True)
    else:
        views = conversions.views(b, actual, pattern.symbol) if isinstance(pattern, NamedType) else []
        if len(views) == 1:
            assert isinstance(pattern, NamedType)
            for index in range(len(pattern.arguments)):
                unify(b, solver, pattern.arguments[index], views[0].arguments[index], True)
        elif not views and not solver.misfit:
            solver.misfit = f"`{actual}` does not have the shape `{pattern}`."


def observe(b: Binder, solver: Solver, value: hir.Expression, pattern: Type) -> None:
    """Takes note of what an argument says about the type arguments."""
    if not pattern.is_open:
        return
    if solver.open_number(pattern) >= 0 and (value.type is not PENDING or isinstance(value, pending.Number)):
        solver.numbers = solver.numbers or {}
        solver.numbers.setdefault(solver.open_number(pattern), []).append(value)
    if value.type is not PENDING:
        unify(b, solver, pattern, value.type, False)
    elif isinstance(value, pending.Number):
        index = solver.index_of(pattern) if isinstance(pattern, TypeParameter) else -1
        if index < 0:
            unify(b, solver, pattern, value.default, False)
        else:
            current = solver.literal_types[index]
            if current is None or literals.breadth(current) < literals.breadth(value.default):
                solver.literal_types[index] = value.default
    elif isinstance(value, pending.Choice):
        for branch in value.values:
            observe(b, solver, branch, pattern)
    elif isinstance(value, pending.Tuple):
        tuples.observe(b, solver, value, pattern)
    else:
        if isinstance(value, pending.Lambda) and isinstance(pattern, FunctionType):
            for index in range(min(len(pattern.parameters), len(value.annotations))):
                annotation = value.annotations[index]
                if annotation is not None:
                    unify(b, solver, pattern.parameters[index], annotation, True)
        elif isinstance(value, pending.Group):
            natural = function_values.natural_type(value)
            if natural is not None:
                unify(b, solver, pattern, natural, False)
                return
        solver.waiting.append((value, pattern))


def solve(b: Binder, solver: Solver) -> None:
    wanted = solver.wanted
    if solver.numbers is not None:
        for position, values in solver.numbers.items():
            if not solver.is_firm[position]:
                common = number_inference.common_type(values, None if wanted is None else wanted.types[position])
                solver.types[position] = common or solver.types[position]
        solver.numbers = None
    _follow_bounds(b, solver)
    if wanted is not None:
        # Generics are invariant, so where the place spells out an argument, no other choice could be accepted there.
        for index in range(len(solver.types)):
            if solver.types[index] is None and wanted.is_firm[index]:
                solver.types[index] = wanted.types[index]
    while _advance(b, solver) or solver.adopt(solver.literal_types) or (wanted and solver.adopt(wanted.types)):
        _follow_bounds(b, solver)


def _follow_bounds(b: Binder, solver: Solver) -> None:
    """With `S: Enumerable<T>`, knowing `S` gives `T`, and the same goes for associated types."""
    parameters = solver.parameters
    for index in range(len(parameters)):
        type = solver.types[index]
        if type is not None:
            for bound in parameters[index].bounds:
                if bound.is_open:
                    _follow_bound(b, solver, parameters[index], type, bound)


def _follow_bound(b: Binder, solver: Solver, parameter: TypeParameter, type: Type, bound: NamedType) -> None:
    views = bounds.implementations(b.world, type, bound.symbol)
    for position in range(len(bound.arguments)):
        pattern = bound.arguments[position]
        if isinstance(pattern, TypeParameter) and pattern.projected_from is parameter:
            hidden = solver.index_of(pattern)
            solver.types[hidden] = None  # It follows from `S` alone, whatever the arguments said.
            solver.is_firm[hidden] = True
        elif len(views) == 1:
            unify(b, solver, pattern, views[0].arguments[position], True)
    bounds.project(b.world, solver.parameters, solver.types)


def _advance(b: Binder, solver: Solver) -> bool:
    """Looks inside the lambdas, cases and function names that can be bound by now."""
    waiting = solver.waiting
    if not waiting:
        return False
    solver.waiting = []
    has_changed = False
    for value, pattern in waiting:
        if _look_inside(b, solver, value, pattern):
            has_changed = True
        else:
            solver.waiting.append((value, pattern))
    return has_changed


def _look_inside(b: Binder, solver: Solver, value: hir.Expression, pattern: Type) -> bool:
    if isinstance(value, pending.Case):
        if solver.is_known(pattern):
            return True
        return isinstance(pattern, NamedType) and cases.observe_payload(b, solver, value, pattern)
    if not isinstance(pattern, FunctionType):
        if not isinstance(value, pending.Lambda) or solver.is_trial or solver.is_known(pattern):
            return False
        natural = lambdas.natural_type(b, value)
        if natural is not None:
            unify(b, solver, pattern, natural, False)
        return natural is not None
    if isinstance(value, pending.Lambda) and len(value.annotations) != len(pattern.parameters):
        if not solver.is_trial:
            lambdas.report_arity(b, value, pattern)
            solver.is_excused = True
        return True
    types = solver.parameter_types(pattern)
    if types is None:
        return False
    for parameter in pattern.parameters:
        for index in solver.mentioned(parameter, []):
            solver.is_firm[index] = True
    if isinstance(value, pending.Group):
        found = function_values.match(b, value, types, None)
        if found is not None:
            unify(b, solver, pattern.result, found.type.result, True)
        return True
    assert isinstance(value, pending.Lambda)
    if value.opened is None:
        if solver.is_trial:
            return False
        _open(b, solver, value, pattern)
    results = lambdas.results(value)
    if not results and not solver.is_known(pattern.result):
        unify(b, solver, pattern.result, VOID, False)
    for result in results:
        observe(b, solver, result, pattern.result)
    return True


def _open(b: Binder, solver: Solver, value: pending.Lambda, pattern: FunctionType) -> None:
    """In `longs.fold(0, |sum, n| sum + n)` the body shows that the `0` is an `i64`, and is then bound again.

    The wider type is remembered, so that lambdas inside each other do not double the work at each level.
    """
    result = pattern.result
    index = solver.index_of(result) if isinstance(result, TypeParameter) else -1
    may_widen = index >= 0 and solver.is_from_literal[index]
    wider = b.widened_results.get(value.syntax) if may_widen else None
    diagnostics = b.world.diagnostics
    while True:
        if wider is not None:
            solver.types[index] = b.widened_results[value.syntax] = wider
        errors, reported = diagnostics.error_count, len(diagnostics.items)
        lambdas.open(b, value, solver.parameter_types(pattern) or (), solver.hint(result))
        if not may_widen or diagnostics.error_count > errors:
            return
        wider = _wider_result(solver.types[index], lambdas.results(value))
        if wider is None:
            return
        del diagnostics.items[reported:]
        lambdas.forget(b, value)


def _wider_result(current: Type | None, results: list[hir.Expression]) -> Type | None:
    for result in results:
        if isinstance(result, pending.Choice):
            wider = _wider_result(current, result.values)
            if wider is not None:
                return wider
        type = result.type
        if isinstance(current, Primitive) and isinstance(type, Primitive):
            if type is not current and conversions.widens(current, type):
                return type
    return None


def conclude(b: Binder, solver: Solver, span: int, callee: str) -> tuple[Type, ...] | None:
    """Solves, and reports what is wrong with the result. `callee` has `{}` where type arguments are written."""
    solve(b, solver)
    types = solver.solution()
    if types is None:
        _report_unsolved(b, solver, span, callee)
        return None
    if solver.needs_check:
        for index in range(len(types)):
            if types[index] is VOID:
                title = f"`{solver.parameters[index]}` would be `void` here, which no value has"
                hint = "A lambda or argument gives no value. Give it one, such as `()`, or use a `for` loop."
                b.error(codes.VOID_TYPE, span, title, hint)
                return None
        errors = b.world.diagnostics.error_count
        bounds.check(b.world, solver.parameters, types, span)
        if b.world.diagnostics.error_count > errors:
            return None
    return types


def _report_unsolved(b: Binder, solver: Solver, span: int, callee: str) -> None:
    if solver.is_excused:
        return
    indexes = [index for index in range(len(solver.types)) if not solver.is_hidden(index)]
    unknown = [solver.parameters[index].name for index in indexes if solver.types[index] is None]
    if not unknown:
        # A hidden argument is missing because its implementer does not meet its bound.
        bounds.check(b.world, solver.parameters, tuple([type or ERROR for type in solver.types]), span)
        if b.world.diagnostics.error_count > 0:
            return
        unknown = [solver.parameters[index].name for index in range(len(solver.types)) if solver.types[index] is None]
    spelled = callee.format("<…>")
    hint = solver.misfit or f"Write the type arguments, as in `{spelled}`, or give the result a place with a type."
    b.error(codes.CANNOT_INFER, span, f"Cannot infer {listed(unknown)} for `{callee.format('')}`", hint)
