"""Chooses among functions of one name. The arguments are bound once, and each candidate is weighed against them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.hir.bodies.arguments as arguments
import mewc.hir.bodies.calls as calls
import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.function_values as function_values
import mewc.hir.bodies.inference as inference
import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.narrowing as narrowing
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.bounds as bounds
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.phrases import LISTED, listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.wording import signature, type_name
from mewc.symbols.host import is_host
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import (
    ANY,
    CHAR,
    ERROR,
    F32,
    NULL,
    VOID,
    FunctionType,
    NamedType,
    Primitive,
    Type,
    TypeParameter,
)

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member

# How well an argument suits a parameter.
_UNFIT: Final = 0
_AS_CHAR: Final = 1  # A whole literal is taken for a `char` only where nothing else will do.
_CONVERTED: Final = 2
_EXACT: Final = 3


@final
class _Candidate:
    def __init__(self, member: Member, slots: list[int]) -> None:
        self.member = member
        self.function = calls.function_of(member)
        self.slots = slots
        self.types: list[Type] = []  # For each argument; a pattern where inference has not got that far.
        self.fits: list[int] = []
        self.result: Type = ERROR
        self.solver: Solver | None = None


def resolve(b: Binder, node: ast.Call, group: pending.Group, expected: Type | None) -> hir.Expression:
    candidates: list[_Candidate] = []
    for member in group.members:
        function = calls.function_of(member)
        slots = arguments.pair(function, node.arguments)
        if slots is not None and calls.takes_type_arguments(group, function):
            candidates.append(_Candidate(member, slots))
    if len(candidates) == 1:
        return calls.call_member(b, node, group, candidates[0].member, expected)
    values = [
        arguments.bind(b, node.arguments[index], _shared_hint(candidates, index))
        for index in range(len(node.arguments))
    ]
    fitting = [candidate for candidate in candidates if _weigh(b, group, candidate, values, expected)]
    while len(fitting) > 1 and _open_a_lambda(b, fitting, values):
        fitting = [candidate for candidate in fitting if _weigh(b, group, candidate, values, expected)] or fitting[:1]
    best = _unbeaten(b, fitting, list(range(len(values))))
    if len(best) > 1:
        # In `min(an_i16, 5)` the literal is exact for `i32` and the variable for `i16`. The variable has the last word.
        best = _unbeaten(b, best, [index for index in range(len(values)) if not conversions.is_literal(values[index])])
    if len(best) > 1 and _differ_in_result_alone(best):
        best = _by_result(b, best, expected)
    if len(best) != 1:
        b.world.record(group.name_span, group.members[0].symbol)
        if not _has_mistake(b, group, values):
            _report(b, node, group, best, values, expected)
        return arguments.give_up(b, node.span, [group, *values])
    chosen = best[0]
    solver = _observe_all(b, group, chosen, values, expected)
    return calls.finish(b, node, group, chosen.function, solver, chosen.slots, values)


def _shared_hint(candidates: list[_Candidate], index: int) -> Type | None:
    shared: Type | None = None if candidates else ERROR
    for candidate in candidates:
        declared = arguments.wanted_type(candidate.function.parameters[candidate.slots[index]])
        if declared.is_open and candidate.function.type_parameters:
            return None
        type = candidate.member.specialize(declared)
        if shared is not None and shared is not type:
            return None
        shared = type
    return shared


def _observe_all(
    b: Binder, group: pending.Group, candidate: _Candidate, values: list[hir.Expression], expected: Type | None
) -> Solver:
    solver = inference.for_call(b, group, candidate.member, expected)
    if solver.parameters:
        patterns = arguments.patterns(candidate.function, candidate.slots, values)
        for index in range(len(values)):
            inference.observe(b, solver, values[index], patterns[index])
    return solver


def _weigh(
    b: Binder, group: pending.Group, candidate: _Candidate, values: list[hir.Expression], expected: Type | None
) -> bool:
    function = candidate.function
    types = candidate.types = arguments.patterns(function, candidate.slots, values)
    candidate.fits = []
    candidate.result = function.result
    solver: Solver | None = None
    if function.generics:
        solver = candidate.solver = _observe_all(b, group, candidate, values, expected)
        solver.is_trial = True
        inference.solve(b, solver)
        solution = solver.solution()
        if solution is None and not solver.waiting and not solver.is_excused:
            return False
        if solution is not None and solver.needs_check and not bounds.are_met(b.world, solver.parameters, solution):
            return False
        candidate.result = solver.known(function.result) or function.result
    for index in range(len(values)):
        value = values[index]
        is_out = function.parameters[candidate.slots[index]].is_by_reference
        type = types[index] if solver is None else solver.known(types[index])
        if is_out or isinstance(value, hir.Address):
            fit = _EXACT if is_out and isinstance(value, hir.Address) and value.type is type else _UNFIT
        elif type is None:
            fit = _fit_to_pattern(value, types[index])
        else:
            types[index] = type
            fit = _fit(b, value, type)
        if fit == _UNFIT:
            return False
        candidate.fits.append(fit)
    return True


def _fit(b: Binder, value: hir.Expression, type: Type) -> int:
    if value.type is type:
        return _EXACT
    if type is F32 and narrowing.as_f32(b, value) is not None:
        return _AS_CHAR  # Likewise only where nothing else will do.
    if value.type is not PENDING or type.has_error:
        return _CONVERTED if conversions.converts(b, value.type, type) else _UNFIT
    if is_host(type):
        from mewc.hir.dotnet.conversions import accepts

        return _CONVERTED if accepts(b, value, type, True) else _UNFIT
    if isinstance(value, pending.Number):
        if value.default is type:
            return _EXACT
        if literals.can_take(value, type):
            return _UNFIT if literals.value_as(value, type) is None else _AS_CHAR if type is CHAR else _CONVERTED
        return _CONVERTED if conversions.converts(b, value.default, type) else _UNFIT
    if isinstance(value, pending.Choice):
        return _worst_fit(b, value.values, type)
    if isinstance(value, pending.Case):
        return _fit_to_pattern(value, type)
    if isinstance(value, pending.Tuple):
        parts = tuple_parts(type)
        if len(parts) == len(value.parts):
            return min([_fit(b, value.parts[index], parts[index]) for index in range(len(parts))])
        return _CONVERTED if value.natural is not None and conversions.converts(b, value.natural, type) else _UNFIT
    if not isinstance(type, FunctionType):
        has_own_type = not isinstance(value, pending.Lambda) or None not in value.annotations
        return _CONVERTED if has_own_type and type is ANY else _UNFIT
    if isinstance(value, pending.Group):
        return _UNFIT if function_values.match(b, value, type.parameters, type.result) is None else _EXACT
    assert isinstance(value, pending.Lambda)
    if not lambdas.accepts(value, type.parameters):
        return _UNFIT
    if value.opened is None:
        return _EXACT
    results = lambdas.results(value)
    if type.result is VOID:
        is_void = all([conversions.natural_type(result) is VOID for result in results])
        return _EXACT if is_void else _CONVERTED if lambdas.is_expression(value) else _UNFIT
    return _worst_fit(b, results, type.result) if results else _UNFIT


def _worst_fit(b: Binder, values: list[hir.Expression], type: Type) -> int:
    worst = _EXACT
    for value in values:
        worst = min(worst, _fit(b, value, type))
    return worst


def _fit_to_pattern(value: hir.Expression, pattern: Type) -> int:
    """By shape alone, for a parameter whose type is not fully known yet."""
    if isinstance(value, pending.Case):
        has_case = isinstance(pattern, NamedType) and cases.find(pattern, value.name.name) is not None
        return _EXACT if has_case else _UNFIT
    if isinstance(value, pending.Lambda) and isinstance(pattern, FunctionType):
        return _EXACT if len(value.annotations) == len(pattern.parameters) else _UNFIT
    if isinstance(value, pending.Tuple) and len(value.parts) == len(tuple_parts(pattern)):
        return _EXACT
    if isinstance(pattern, TypeParameter) or value.type.has_error or isinstance(value, pending.Choice):
        return _CONVERTED
    if isinstance(value, pending.Group):
        return _CONVERTED if isinstance(pattern, FunctionType) else _UNFIT
    return _CONVERTED if value.type is NULL and pattern.is_nullable else _UNFIT


def _open_a_lambda(b: Binder, candidates: list[_Candidate], values: list[hir.Expression]) -> bool:
    """Binds the body of a lambda to which all candidates give the same parameters, so that its result can decide."""
    for index, value in enumerate(values):
        if isinstance(value, pending.Lambda) and value.opened is None:
            offered = {_lambda_parameters(candidate, index, values): None for candidate in candidates}
            types = next(iter(offered))
            if len(offered) == 1 and types is not None:
                lambdas.open(b, value, types, None)
                return True
    return False


def _lambda_parameters(candidate: _Candidate, index: int, values: list[hir.Expression]) -> tuple[Type, ...] | None:
    pattern = arguments.patterns(candidate.function, candidate.slots, values)[index]
    if not isinstance(pattern, FunctionType):
        return None
    return pattern.parameters if candidate.solver is None else candidate.solver.parameter_types(pattern)


def _unbeaten(b: Binder, candidates: list[_Candidate], judged: list[int]) -> list[_Candidate]:
    """The one that beats all others, or else the leader and its rivals. `judged` are the arguments that count."""
    if len(candidates) <= 1:
        return candidates
    leader = candidates[0]
    for candidate in candidates:
        if _beats(b, candidate, leader, judged):
            leader = candidate
    return [leader] + [other for other in candidates if other is not leader and not _beats(b, leader, other, judged)]


def _gathers(function: FunctionSymbol) -> bool:
    return len(function.parameters) > 0 and function.parameters[-1].is_gathering


def _beats(b: Binder, first: _Candidate, second: _Candidate, judged: list[int]) -> bool:
    if _gathers(first.function) != _gathers(second.function):
        return _gathers(second.function)
    is_better = False
    for index in judged:
        order = first.fits[index] - second.fits[index] or _closer(b, first.types[index], second.types[index])
        if order < 0:
            return False
        is_better = is_better or order > 0
    if is_better:
        return True
    for index in range(len(first.types)):
        if first.types[index] is not second.types[index] and not _is_unsolved(first) and not _is_unsolved(second):
            return False
    return _tie_breakers(first) > _tie_breakers(second)


def _is_unsolved(candidate: _Candidate) -> bool:
    return candidate.solver is not None and candidate.solver.solution() is None


def _tie_breakers(candidate: _Candidate) -> list[int]:
    """Not generic, then no defaults needed, then more specific, then the type's own before a supplied one."""
    function = candidate.function
    parameters = function.parameters
    uses_default = any([each.has_default and slot not in candidate.slots for slot, each in enumerate(parameters)])
    return [
        int(not function.type_parameters),
        int(not uses_default),
        len(parameters) if _gathers(function) else 0,
        -sum([int(isinstance(parameter.type, TypeParameter)) for parameter in parameters]),
        int(function.kind is not FunctionKind.SUPPLIED),
    ]


def _closer(b: Binder, first: Type, second: Type) -> int:
    """Positive if the first is the better target for a conversion, negative if the second is."""
    if isinstance(first, FunctionType) and isinstance(second, FunctionType):
        first, second = first.result, second.result
        if (first is VOID) != (second is VOID):
            return -1 if first is VOID else 1
    if first is second:
        return 0
    order = int(conversions.converts(b, first, second)) - int(conversions.converts(b, second, first))
    if order == 0 and isinstance(first, Primitive) and isinstance(second, Primitive):
        if first.is_integer and second.is_integer:
            return int(first.is_signed) - int(second.is_signed)
    return order


def _differ_in_result_alone(candidates: list[_Candidate]) -> bool:
    first = candidates[0]
    return all([other.types == first.types and other.result is not first.result for other in candidates[1:]])


def _by_result(b: Binder, candidates: list[_Candidate], expected: Type | None) -> list[_Candidate]:
    """For one type that implements both `Into<A>` and `Into<B>`."""
    if expected is None:
        return candidates
    exact = [candidate for candidate in candidates if candidate.result is expected]
    return exact or [each for each in candidates if conversions.converts(b, each.result, expected)] or candidates


def _has_mistake(b: Binder, group: pending.Group, values: list[hir.Expression]) -> bool:
    for member in group.members:
        function = calls.function_of(member)
        if b.world.is_damaged(function) or any([parameter.type.has_error for parameter in function.parameters]):
            return True
    return any([value.type.has_error for value in values])


def describe(value: hir.Expression) -> str:
    if isinstance(value, pending.Case):
        return f".{value.name.name}"
    if isinstance(value, pending.Lambda):
        return f"|{', '.join([parameter.name for parameter in value.syntax.parameters])}| …"
    if isinstance(value, pending.Group):
        return f"fn {value.members[0].symbol.name}"
    prefix = "" if not isinstance(value, hir.Address) else "ref " if value.is_read else "out "
    return prefix + type_name(conversions.natural_type(value) or value.type)


def _report(
    b: Binder,
    node: ast.Call,
    group: pending.Group,
    best: list[_Candidate],
    values: list[hir.Expression],
    expected: Type | None,
) -> None:
    functions = [calls.function_of(member) for member in group.members]
    name = functions[0].name
    span = group.name_span
    given = ", ".join([describe(value) for value in values])
    if not best:
        known = [parameter.name for function in functions for parameter in function.parameters]
        for argument in node.arguments:
            if isinstance(argument, ast.NamedArgument) and argument.name not in known:
                title = f"No overload of `{name}` has a parameter `{argument.name}`"
                list_candidates(b, b.error(codes.UNKNOWN_PARAMETER, argument.name_span, title), functions)
                return
        list_candidates(b, b.error(codes.NO_OVERLOAD, span, f"No overload of `{name}` takes `({given})`"), functions)
        return
    untyped = [value for value in values if isinstance(value, pending.Lambda) and value.opened is None]
    if _differ_in_result_alone(best):
        if expected is not None and expected.has_error:
            return
        results = listed([str(candidate.result) for candidate in best], "or")
        hint = f"Give the result a place with a type: `let value: {best[0].result} = …`."
        error = b.error(codes.AMBIGUOUS_RESULT, span, f"`{name}` could give {results} here", hint)
    elif untyped and None in untyped[0].annotations:
        title = f"The overloads of `{name}` give this lambda different parameter types"
        error = b.error(codes.UNTYPED_LAMBDA, untyped[0].span, title, "Write the types: `|n: i32| …`.")
    else:
        hint = "Say which is meant: cast an argument, or write a case with its union's name."
        homes = list(dict.fromkeys([candidate.function.library.name for candidate in best]))
        owners = list(dict.fromkeys([_owner_of(b, candidate) for candidate in best]))
        if len(owners) == len(best) and all([candidate.types == best[0].types for candidate in best]):
            hint = f"They come from {listed(owners)}. Convert the value to the one that you mean, with `as`."
        elif len(homes) > 1:
            hint = f"They are in {listed(homes)}. {hint}"
        error = b.error(codes.AMBIGUOUS_CALL, span, f"More than one overload of `{name}` takes `({given})`", hint)
    list_candidates(b, error, [candidate.function for candidate in best])


def _owner_of(b: Binder, candidate: _Candidate) -> str:
    owner = b.world.implementing.get(candidate.function) or candidate.function.owner
    return "" if owner is None else str(candidate.member.specialize(owner))


def list_candidates(b: Binder, error: Diagnostic, functions: list[FunctionSymbol]) -> None:
    """Points at those in the program's own files, and spells out the rest."""
    elsewhere: list[str] = []
    for function in functions:
        if function.library is b.function.library and len(error.notes) < LISTED:
            b.note(error, function, f"there is `{signature(function)}`")
        else:
            elsewhere.append(signature(function))
    if elsewhere:
        error.hint = f"There is {listed(elsewhere)}. {error.hint}".strip()
