"""Infers type arguments: from arguments that have a type, then from literals and lambdas, then from the place.

A *pattern* is a declared type, written over the callee's own type parameters. Patterns are never partly substituted,
so a recursive call cannot confuse the caller's `T` with the callee's.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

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
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.nodes as hir
from mewc.diagnostics.phrases import listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.pending import PENDING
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


@final
class Solver:
    """The lists run parallel to `parameters`. A type that is not firm yet may still widen."""

    def __init__(self, parameters: list[TypeParameter]) -> None:
        count = len(parameters)
        self.parameters = parameters
        self.types: list[Type | None] = [None] * count
        self.is_firm = [False] * count
        self.literal_types: list[Type | None] = [None] * count
        self.is_from_literal = [False] * count
        self.wanted: Solver | None = None  # What the expected type alone would give.
        self.waiting: list[tuple[hir.Expression, Type]] = []
        self.numbers: dict[int, list[hir.Expression]] | None = None  # The arguments for each `T: Number`.
        self.is_trial = False  # Only weighing an overload, so nothing may be bound.
        self.is_excused = False  # A mistake has been reported that explains a failure.
        self.needs_check = True  # False where the arguments all come from a type that met its bounds already.
        self.misfit = ""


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
    elif expected is not VOID and not _is_known(solver, result):
        wanted = solver.wanted = Solver(solver.parameters)
        if isinstance(expected, NamedType) and not isinstance(result, TypeParameter):
            views = conversions.views(b, result, expected.symbol)
            if len(views) == 1:
                result = views[0]
        unify(b, wanted, result, expected, False)


def _index(solver: Solver, parameter: TypeParameter) -> int:
    parameters = solver.parameters
    for index in range(len(parameters)):
        if parameters[index] is parameter:
            return index
    return -1


def _mentioned(solver: Solver, pattern: Type, indexes: list[int]) -> list[int]:
    if not pattern.is_open:
        return indexes
    if isinstance(pattern, TypeParameter):
        index = _index(solver, pattern)
        if index >= 0:
            indexes.append(index)
    for part in pattern.parts:
        _mentioned(solver, part, indexes)
    return indexes


def _is_known(solver: Solver, pattern: Type) -> bool:
    if pattern.is_open:
        for index in _mentioned(solver, pattern, []):
            if solver.types[index] is None:
                return False
    return True


def _fill(solver: Solver, pattern: Type, fallback: Solver | None) -> Type | None:
    if not pattern.is_open:
        return pattern
    arguments: list[Type] = [ERROR] * len(solver.parameters)
    for index in _mentioned(solver, pattern, []):
        type = solver.types[index]
        if type is None and fallback is not None:
            type = fallback.types[index]
        if type is None:
            return None
        arguments[index] = type
    return pattern.substitute(solver.parameters, tuple(arguments))


def known(solver: Solver, pattern: Type) -> Type | None:
    return _fill(solver, pattern, None)


def hint(solver: Solver, pattern: Type) -> Type | None:
    """The type that an argument will probably have to be."""
    if _open_number(solver, pattern) >= 0:
        return None  # As between overloads, each argument stands for itself.
    found = _fill(solver, pattern, solver.wanted)
    return ERROR if found is None and solver.is_excused else found


def _open_number(solver: Solver, pattern: Type) -> int:
    """The index of a `T: Number` that the arguments have yet to decide, or -1."""
    if isinstance(pattern, TypeParameter) and pattern.bounds and built_in_bounds.is_number(pattern):
        index = _index(solver, pattern)
        if index >= 0 and not solver.is_firm[index]:
            return index
    return -1


def unify(b: Binder, solver: Solver, pattern: Type, actual: Type, is_exact: bool) -> None:
    if not pattern.is_open or actual is NEVER or actual is NULL:
        return
    if actual.has_error:
        solver.is_excused = True
    elif isinstance(pattern, TypeParameter):
        index = _index(solver, pattern)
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
    if _open_number(solver, pattern) >= 0 and (value.type is not PENDING or isinstance(value, pending.Number)):
        solver.numbers = solver.numbers or {}
        solver.numbers.setdefault(_open_number(solver, pattern), []).append(value)
    if value.type is not PENDING:
        unify(b, solver, pattern, value.type, False)
    elif isinstance(value, pending.Number):
        index = _index(solver, pattern) if isinstance(pattern, TypeParameter) else -1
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
    while _advance(b, solver) or _adopt(solver, solver.literal_types) or (wanted and _adopt(solver, wanted.types)):
        _follow_bounds(b, solver)


def _adopt(solver: Solver, types: list[Type | None]) -> bool:
    has_changed = False
    for index in range(len(types)):
        if solver.types[index] is None and types[index] is not None and not _is_hidden(solver, index):
            solver.types[index] = types[index]
            solver.is_from_literal[index] = types is solver.literal_types
            has_changed = True
    return has_changed


def _is_hidden(solver: Solver, index: int) -> bool:
    return solver.parameters[index].projected_from is not None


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
            hidden = _index(solver, pattern)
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


def parameter_types(solver: Solver, pattern: FunctionType) -> tuple[Type, ...] | None:
    types: list[Type] = []
    for parameter in pattern.parameters:
        type = known(solver, parameter)
        if type is None:
            return None
        types.append(type)
    return tuple(types)


def _look_inside(b: Binder, solver: Solver, value: hir.Expression, pattern: Type) -> bool:
    if isinstance(value, pending.Case):
        if _is_known(solver, pattern):
            return True
        return isinstance(pattern, NamedType) and cases.observe_payload(b, solver, value, pattern)
    if not isinstance(pattern, FunctionType):
        if not isinstance(value, pending.Lambda) or solver.is_trial or _is_known(solver, pattern):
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
    types = parameter_types(solver, pattern)
    if types is None:
        return False
    for parameter in pattern.parameters:
        for index in _mentioned(solver, parameter, []):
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
    if not results and not _is_known(solver, pattern.result):
        unify(b, solver, pattern.result, VOID, False)
    for result in results:
        observe(b, solver, result, pattern.result)
    return True


def _open(b: Binder, solver: Solver, value: pending.Lambda, pattern: FunctionType) -> None:
    """In `longs.fold(0, |sum, n| sum + n)` the body shows that the `0` is an `i64`, and is then bound again.

    The wider type is remembered, so that lambdas inside each other do not double the work at each level.
    """
    result = pattern.result
    index = _index(solver, result) if isinstance(result, TypeParameter) else -1
    may_widen = index >= 0 and solver.is_from_literal[index]
    wider = b.widened_results.get(value.syntax) if may_widen else None
    diagnostics = b.world.diagnostics
    while True:
        if wider is not None:
            solver.types[index] = b.widened_results[value.syntax] = wider
        errors, reported = diagnostics.error_count, len(diagnostics.items)
        lambdas.open(b, value, parameter_types(solver, pattern) or (), hint(solver, result))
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


def solution(solver: Solver) -> tuple[Type, ...] | None:
    types: list[Type] = []
    for type in solver.types:
        if type is None:
            return None
        types.append(type)
    return tuple(types)


def conclude(b: Binder, solver: Solver, span: int, callee: str) -> tuple[Type, ...] | None:
    """Solves, and reports what is wrong with the result. `callee` has `{}` where type arguments are written."""
    solve(b, solver)
    types = solution(solver)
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
    indexes = [index for index in range(len(solver.types)) if not _is_hidden(solver, index)]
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
