"""Lambdas and functions as .NET delegates. To weigh an overload, a lambda's body is bound on trial."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.branches as branches
import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.function_values as function_values
import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.futures as futures
import mewc.hir.nodes as hir
import mewc.interop.host_members as host_members
import mewc.interop.relations as relations
import mewc.syntax.expressions as ast
from mewc.hir.bodies.pending import Trial
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet import codes
from mewc.hir.dotnet.optional_parameters import take_nullables
from mewc.interop.records import DELEGATE
from mewc.symbols.host import HostAccess, is_delegate
from mewc.symbols.known_futures import FUTURE
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import ANY, F64, NEVER, VOID, FunctionType, NamedType, RefType, Type, function_type

_EXPRESSION_TREE: Final = "System.Linq.Expressions.Expression`1"


def signature(b: Binder, type: Type) -> FunctionType | None:
    """That of a function type, a delegate or an expression tree."""
    type = building.argument_of(type, _EXPRESSION_TREE) or type
    if isinstance(type, NamedType) and type.symbol.host is not None and type.symbol.host.is_delegate:
        host = type.symbol.host
        if host.signature is None:
            invoke = host_members.declared(b.world.host, type.symbol, "Invoke")[0]
            assert isinstance(invoke, FunctionSymbol) and invoke.host is not None
            host.signature = function_type(tuple(invoke.host.parameter_types), invoke.host.result)
        type = type.specialize(host.signature)
    return type if isinstance(type, FunctionType) else None


def adapts(b: Binder, source: Type, target: Type) -> bool:
    """Whether a function value can be wrapped in this delegate."""
    if not isinstance(source, FunctionType) or not is_delegate(target):
        return False
    wanted = signature(b, target)
    return wanted is not None and relations.stands_in_for(b.world.host, source, wanted)


def wrap(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    wanted = signature(b, target)
    assert isinstance(target, NamedType) and wanted is not None
    declared = signature(b, target.symbol.own_type())
    assert declared is not None
    return building.made_call(b, target, HostAccess.WRAP, declared, conversions.convert(b, value, wanted))


def try_body(b: Binder, value: pending.Lambda, types: tuple[Type, ...], hint: Type | None) -> Trial:
    """Binds the body with these parameters, once, and takes back what that reported."""
    trial = value.trials.get((types, hint))
    if trial is None:
        diagnostics, references = b.world.diagnostics, b.world.references
        reported, errors, recorded = len(diagnostics.items), diagnostics.error_count, len(references or [])
        opened, statements = value.opened, value.statements
        frame = lambdas.open(b, value, types, hint)
        if value.syntax.has_await and not _keeps_future(value, hint):
            _convert_returns(b, frame.returns, futures.as_task(b, lambdas.results(value)[0].type))
        trial = Trial(frame, value.statements, lambdas.results(value), diagnostics.error_count == errors)
        value.trials[types, hint] = trial
        value.opened, value.statements = opened, statements
        trial.diagnostics = diagnostics.items[reported:]
        del diagnostics.items[reported:]
        diagnostics.error_count = errors
        if references is not None:
            trial.references = references[recorded:]
            del references[recorded:]
    return trial


def _keeps_future(value: pending.Lambda, result: Type | None) -> bool:
    """To .NET's overloads, a lambda that awaits gives a `Task`, unless they want one of these."""
    if not value.syntax.has_await or result is None:
        return False
    return result is VOID or FUTURE.matches(result) or futures.is_value_task(result)


def _convert_returns(b: Binder, returns: list[hir.Return], result: Type) -> None:
    for returned in returns:
        if returned.value is not None:
            returned.value = conversions.convert(b, returned.value, result)


def adopt(b: Binder, value: pending.Lambda, trial: Trial) -> None:
    value.opened, value.statements = trial.frame, trial.statements
    for diagnostic in trial.diagnostics:
        b.world.diagnostics.add(diagnostic)
    if b.world.references is not None:
        b.world.references.extend(trial.references)


def takes(value: pending.Lambda, types: tuple[Type, ...]) -> bool:
    """Whether the lambda's count of parameters, and the types that it writes, agree with these."""
    if len(value.annotations) != len(types):
        return False
    for written, type in zip(value.annotations, types, strict=True):
        if written is not None and written is not (type.target if isinstance(type, RefType) else type):
            return written.has_error
    return True


def trial_for(b: Binder, value: pending.Lambda, wanted: FunctionType) -> Trial:
    """Most bodies need no expected type, so one trial serves all the overloads that differ in their results."""
    trial = try_body(b, value, wanted.parameters, wanted.result if _keeps_future(value, wanted.result) else None)
    return trial if trial.is_sound or wanted.result is VOID else try_body(b, value, wanted.parameters, wanted.result)


def own_type(b: Binder, value: hir.Expression) -> FunctionType | None:
    """The type of a lambda that writes its parameters' types, or of a function that is not overloaded."""
    if isinstance(value, pending.Group):
        own = function_values.natural_type(value)
        return None if own is None else function_type(own.parameters, futures.as_task(b, own.result))
    assert isinstance(value, pending.Lambda)
    types = tuple([written for written in value.annotations if written is not None])
    if len(types) < len(value.annotations):
        return None
    results = try_body(b, value, types, None).results
    result = branches.common_type(results) if results else VOID
    return None if result is None else function_type(types, VOID if result is NEVER else result)


def accepts(b: Binder, value: hir.Expression, target: Type, is_lenient: bool) -> bool:
    wanted = signature(b, target)
    if wanted is None:
        is_general = relations.is_a(b.world.host, b.world.host.core_type(DELEGATE), target)
        return is_general and own_type(b, value) is not None
    if isinstance(value, pending.Group):
        return not _is_tree(target) and _function_for(b, value, wanted) is not None
    assert isinstance(value, pending.Lambda)
    if not takes(value, wanted.parameters):
        return False
    trial = trial_for(b, value, wanted)
    if not trial.is_sound:
        return False
    if wanted.result is VOID:
        is_statement = isinstance(value.syntax.body, (ast.Call, ast.Assignment, ast.NewObject))
        has_no_value = all([each.type is VOID or each.type is NEVER for each in trial.results])
        may_drop = is_lenient and not _has_failed_reading(value)
        return not trial.results or (lambdas.is_expression(value) and (may_drop or is_statement or has_no_value))
    return len(trial.results) > 0 and all([conversions.accepts(b, r, wanted.result, is_lenient) for r in trial.results])


def _has_failed_reading(value: pending.Lambda) -> bool:
    """Whether Mew finds no sense in the body for the parameters of some overload, which C# might choose."""
    sound = [types for (types, _), trial in value.trials.items() if trial.is_sound]
    return any([types not in sound for types, _ in value.trials])


def _is_tree(type: Type) -> bool:
    return building.argument_of(type, _EXPRESSION_TREE) is not None


def _function_for(b: Binder, group: pending.Group, wanted: FunctionType) -> FunctionType | None:
    plain = function_values.natural_type(group)
    if plain is not None and plain.parameters == wanted.parameters and futures.converts(plain.result, wanted.result):
        return plain
    if function_values.match(b, group, wanted.parameters, wanted.result) is not None:
        return wanted
    instance = function_values.match(b, group, wanted.parameters, None)
    own = function_values.natural_type(group) if instance is None else instance.type
    return own if own is not None and relations.stands_in_for(b.world.host, own, wanted) else None


def convert(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    wanted = signature(b, target)
    if wanted is None:
        if not accepts(b, value, target, True):
            return mew.resolve(b, value, target)
        own = own_type(b, value)
        if own is None or own.has_error:  # As an expected type, that would excuse the mistake that made it.
            return mew.abandon(b, value.span, [mew.resolve(b, value, None)])
        natural = convert(b, value, own)
        return conversions.convert(b, natural if target is ANY else take_nullables(b, natural), target)
    obstacle = "an expression tree" if _is_tree(target) else host_members.obstacle_in(wanted)
    if obstacle or isinstance(wanted.result, RefType):
        hint = "For a query, call `.AsEnumerable()` first." if _is_tree(target) else ""
        title = f"Mew cannot make `{target}`, which needs {obstacle or 'a `ref` result'}"
        b.error(codes.UNUSABLE_MEMBER, value.span, title, hint)
        return mew.abandon(b, value.span, [value])
    if isinstance(value, pending.Group):
        made = mew.resolve(b, value, _function_for(b, value, wanted) or wanted)
        _give_result(b, made, wanted)
    else:
        assert isinstance(value, pending.Lambda)
        made = _close(b, value, wanted)
    function = building.lambda_in(made)
    if made.type is wanted and function is not None:
        made.type = function.type = target
    return conversions.convert(b, made, target)


def _give_result(b: Binder, made: hir.Expression, wanted: FunctionType) -> None:
    """`made` is the lambda that calls a function. As in C#, the delegate is of the wanted type."""
    calling = building.lambda_in(made)
    if calling is not None and isinstance(made.type, FunctionType) and made.type.parameters == wanted.parameters:
        returned = calling.function.body.statements[0]
        if isinstance(returned, hir.Return) and wanted.result is not VOID:
            _convert_returns(b, [returned], wanted.result)
            calling.function.symbol.result = wanted.result
            made.type = calling.type = wanted


def _close(b: Binder, value: pending.Lambda, wanted: FunctionType) -> hir.Expression:
    if value.opened is None and takes(value, wanted.parameters):
        trial = value.trials.get((wanted.parameters, None))
        # Arithmetic follows the type of its place.
        is_stale = trial is not None and wanted.result is F64 and any([r.type is not F64 for r in trial.results])
        if trial is None or is_stale or _keeps_future(value, wanted.result) or not trial.is_sound:
            trial = try_body(b, value, wanted.parameters, wanted.result)
        adopt(b, value, trial)
        if wanted.result is not VOID:
            _convert_returns(b, trial.frame.returns, wanted.result)
    return lambdas.resolve(b, value, wanted)
