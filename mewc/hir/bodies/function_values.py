"""A function's or method's name as a value, which becomes a lambda that calls it."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

import mewc.hir.bodies.calls as calls
import mewc.hir.bodies.inference as inference
import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.overloads as overloads
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.bounds as bounds
import mewc.hir.nodes as hir
from mewc.hir.bodies import codes
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import can_be_stored
from mewc.symbols.model import FunctionSymbol, LibraryKind, Variable
from mewc.symbols.types import ANY, VOID, FunctionType, Type, function_type

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member


@final
class Instance:
    def __init__(self, function: FunctionSymbol, type_arguments: tuple[Type, ...]) -> None:
        self.function = function
        self.type_arguments = type_arguments
        parameters = [parameter.type.substitute(function.generics, type_arguments) for parameter in function.parameters]
        self.type = function_type(tuple(parameters), function.result.substitute(function.generics, type_arguments))


def natural_type(group: pending.Group) -> FunctionType | None:
    """The type of a name that is neither overloaded nor generic."""
    function = calls.function_of(group.members[0])
    if len(group.members) > 1 or function.type_parameters or group.infers_owner:
        return None
    return Instance(function, group.members[0].type_arguments).type


def _solver(
    b: Binder, group: pending.Group, member: Member, parameters: tuple[Type, ...], result: Type | None
) -> Solver:
    function = calls.function_of(member)
    solver = inference.for_call(b, group, member, None)
    for index in range(min(len(parameters), len(function.parameters))):
        inference.unify(b, solver, function.parameters[index].type, parameters[index], True)
    if result is not None and result is not VOID:
        inference.unify(b, solver, function.result, result, True)
    return solver


def match(b: Binder, group: pending.Group, parameters: tuple[Type, ...], result: Type | None) -> Instance | None:
    """The one function of the group with exactly this signature. One that is not generic comes first."""
    found: list[Instance] = []
    for member in group.members:
        function = calls.function_of(member)
        if len(function.parameters) != len(parameters) or not calls.takes_type_arguments(group, function):
            continue
        solver = _solver(b, group, member, parameters, result)
        inference.solve(b, solver)
        solution = solver.solution()
        if solution is not None and bounds.are_met(b.world, solver.parameters, solution):
            instance = Instance(function, solution)
            if instance.type.parameters == parameters and (result is None or instance.type.result is result):
                found.append(instance)
    found = [instance for instance in found if not instance.function.type_parameters] or found
    return found[0] if len(found) == 1 else None


def resolve(b: Binder, group: pending.Group, target: Type | None) -> hir.Expression:
    instance = None if target is not None and target.has_error else _choose(b, group, target)
    if instance is not None:
        function = instance.function
        b.world.record(group.name_span, function)
        if any([parameter.is_by_reference for parameter in function.parameters]):
            title = f"`{function.name}` has an `out` parameter, so it cannot be a value"
            b.error(codes.BAD_OUT, group.name_span, title, "Write a lambda that calls it.")
        elif _can_be_value(b, group, function):
            b.world.place_function_type(instance.type, group.span)
            return _wrap(b, group, instance)
    return hir.Invalid(group.span, [] if group.receiver is None else [group.receiver])


def _can_be_value(b: Binder, group: pending.Group, function: FunctionSymbol) -> bool:
    if function.library.kind is LibraryKind.HOST:
        from mewc.hir.dotnet.members import allows_as_value

        if not allows_as_value(b, group, function):
            return False
    return group.receiver is None or can_be_stored(b.world, group.receiver.type, group.span, "captured by a lambda")


def _choose(b: Binder, group: pending.Group, target: Type | None) -> Instance | None:
    wanted = target if isinstance(target, FunctionType) else None
    member = group.members[0]
    function = calls.function_of(member)
    if len(group.members) == 1:
        if not calls.takes_type_arguments(group, function):
            calls.report_type_arguments(b, group, function)
            return None
        solver = _solver(b, group, member, wanted.parameters if wanted else (), wanted.result if wanted else None)
        type_arguments = inference.conclude(b, solver, group.name_span, calls.written_name(group, function))
        return None if type_arguments is None else Instance(function, type_arguments)
    instance = None if wanted is None else match(b, group, wanted.parameters, wanted.result)
    if instance is None:
        if wanted is not None:
            error = b.error(codes.NO_OVERLOAD, group.name_span, f"No overload of `{function.name}` is `{wanted}`")
        else:
            title = f"`{function.name}` is overloaded, and nothing says which is meant"
            is_open = target is None or target is ANY
            hint = "Give it a place with a function type, or call it." if is_open else "Call it to get its result."
            error = b.error(codes.AMBIGUOUS_CALL, group.name_span, title, hint)
        overloads.list_candidates(b, error, [calls.function_of(each) for each in group.members])
    return instance


def _wrap(b: Binder, group: pending.Group, instance: Instance) -> hir.Expression:
    span = group.span
    function = instance.function
    type = instance.type
    parameters = [
        Variable(function.parameters[index].name, span, type.parameters[index], False)
        for index in range(len(type.parameters))
    ]
    symbol = lambdas.new_symbol(b, span, parameters)
    symbol.result = type.result
    receiver = group.receiver if function.receiver is not None else None
    captures = [] if receiver is None else [Variable("", span, receiver.type, False)]
    values: list[hir.Expression] = [hir.Read(span, parameter) for parameter in parameters]
    captured = hir.Read(span, captures[0]) if captures else None
    call = calls.make_call(b, span, function, instance.type_arguments, captured, values)
    statement = hir.Evaluate(span, call) if type.result is VOID else hir.Return(span, call)
    value = hir.Lambda(type, span, hir.Function(symbol, hir.Block(span, [statement]), False), captures)
    if receiver is None:
        return value
    captures[0].is_captured = True
    return hir.BlockExpression(type, span, [hir.Let(span, captures[0], receiver)], value)
