"""Calls of .NET methods, constructors and extension methods."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.arguments as mew_arguments
import mewc.hir.bodies.assignments as assignments
import mewc.hir.bodies.calls as mew_calls
import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.overloads as mew_overloads
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.construction as construction
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.delegates as delegates
import mewc.hir.dotnet.json_tuples as json_tuples
import mewc.hir.dotnet.members as members
import mewc.hir.dotnet.overloads as overloads
import mewc.hir.dotnet.restrictions as restrictions
import mewc.hir.dotnet.unwritten as unwritten
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import as_type_argument, report_unmet
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.building import nullable_of
from mewc.hir.dotnet.candidates import Arguments, Candidate, applies, forms, gathered_type
from mewc.hir.dotnet.codes import UNUSABLE_MEMBER
from mewc.hir.dotnet.defaults import default_for
from mewc.hir.dotnet.sequences import views
from mewc.symbols.host import HostAccess, Passing, is_stack_only, passing_of
from mewc.symbols.types import VOID, NamedType, RefType, Type


def bind_call(b: Binder, node: ast.Call, group: pending.Group, expected: Type | None) -> hir.Expression:
    """Extension methods are tried only where no method of the receiver applies."""
    receiver = group.receiver
    names = [argument.name if isinstance(argument, ast.NamedArgument) else "" for argument in node.arguments]
    count = len(group.type_arguments)
    is_dotted = receiver is not None and isinstance(node.callee, ast.MemberAccess)
    extensions = members.extensions(b, group.members[0].symbol.name) if is_dotted else []
    own = [member for member in group.members if not (is_dotted and member.symbol.is_static)]
    ordinary = [form for member in own for form in forms(b, member, names, count)]
    rivals = [form for member in group.out_of_reach for form in forms(b, member, names, count)]
    for rival in rivals:
        rival.is_out_of_reach = True
    extending = [form for member in extensions for form in forms(b, member, ["", *names], count)]
    values = [
        mew_arguments.bind(b, argument, _hint(b, ordinary, index) if ordinary else _hint(b, extending, index + 1))
        for index, argument in enumerate(node.arguments)
    ]
    attempts = [(ordinary, Arguments(node.span, values, names))]
    if receiver is not None and extensions:
        attempts.append((extending, Arguments(node.span, [receiver, *values], ["", *names], has_receiver=True)))
    for _, arguments in attempts:
        arguments.type_arguments = [as_type_argument(b.world, type) for type in group.type_arguments]
        arguments.infers_owner = group.infers_owner
        arguments.expected = None if expected is None or expected.has_error else expected
    is_excused = any([value.type.has_error for value in values]) or any([t.has_error for t in group.type_arguments])
    for is_lenient in [] if is_excused else [False, True]:
        for candidates, arguments in attempts:
            best = overloads.choose(b, candidates + ([] if arguments.has_receiver else rivals), arguments, is_lenient)
            if len(best) == 1:
                _record(b, node, best[0], group.name_span)
                call = finish(b, best[0], arguments, receiver, group.name_span)
                return conversions.surface(b, unwritten.keeping_outs(b, json_tuples.with_parts(b, call)))
            if best:
                report(b, best, arguments, group.name_span, True)
                return mew_arguments.give_up(b, node.span, [group, *values])
    b.world.record(group.name_span, (own or _for_receiver(b, extensions, receiver) or group.members)[0].symbol)
    hiding = [] if is_excused else [each for each in rivals if applies(b, each, attempts[0][1], False)]
    if hiding:
        name = hiding[0].function.name
        title = f"The `{name}` that takes these arguments is {'static' if is_dotted else 'not static'}"
        b.error(
            codes.WRONG_ACCESS, group.name_span, title, f"Reach it by `{'Type::' if is_dotted else 'value.'}{name}`."
        )
    elif not is_excused:
        _report_failure(b, node, group, attempts)
    return mew_arguments.give_up(b, node.span, [group, *values])


def _for_receiver(b: Binder, extensions: list[Member], receiver: hir.Expression | None) -> list[Member]:
    """Those whose signatures an editor should show while the arguments are being written."""
    if receiver is None or b.world.references is None:
        return []
    return [each.member for each in unpaired(extensions) if each.function.parameters and _extends(b, each, receiver)]


def _record(b: Binder, node: ast.Call, chosen: Candidate, name_span: int) -> None:
    b.world.record(name_span, chosen.function)
    for argument, slot in zip(reversed(node.arguments), reversed(chosen.slots), strict=False):
        if isinstance(argument, ast.NamedArgument):
            b.world.record(argument.name_span, chosen.function.parameters[slot])


def _hint(b: Binder, candidates: list[Candidate], index: int) -> Type | None:
    """The type that all the candidates want for an argument."""
    shared: Type | None = None
    for candidate in candidates:
        declared = candidate.declared[index]
        type = candidate.member.specialize(declared)
        is_unknown = declared.is_open and (bool(candidate.function.type_parameters) or type is declared)
        if is_unknown or (shared is not None and shared is not type):
            return None
        shared = type
    return None if shared is None else conversions.surfaced_type(b, shared) if nullable_of(shared) else shared


def select(b: Binder, found: list[Member], arguments: Arguments) -> list[Candidate]:
    """For a call that is not written as one. Gives what `overloads.choose` does."""
    candidates = [form for member in found for form in forms(b, member, arguments.names, 0)]
    return overloads.choose(b, candidates, arguments, False) or overloads.choose(b, candidates, arguments, True)


def select_one(b: Binder, found: list[Member], arguments: Arguments, span: int) -> Candidate | None:
    """The same, and reports it if there is none or more than one."""
    if any([value.type.has_error for value in arguments.values]):
        return None
    best = select(b, found, arguments)
    if len(best) == 1:
        return best[0]
    report(b, best or unpaired(found), arguments, span, len(best) > 0)
    return None


def finish(
    b: Binder, chosen: Candidate, arguments: Arguments, receiver: hir.Expression | None, name_span: int
) -> hir.Expression:
    """The call, whose type is still the one that C# would give it."""
    function, type_arguments, span = chosen.function, chosen.type_arguments, arguments.span
    assert type_arguments is not None
    values = arrange(b, chosen, arguments, name_span)
    host = function.host
    if host is None:
        return mew_calls.make_call(b, span, function, type_arguments, receiver, values)
    receiver = access.receiver_for(b, receiver, function)
    is_allowed = members.allows(b, chosen.member, function, receiver, name_span)
    if not is_allowed or members.is_init_only(b, function, name_span):
        return mew_arguments.give_up(b, span, values)
    if b.world.host.leaves_out(host.marks):
        return hir.BlockExpression(VOID, span, [], None)
    call = hir.Call(chosen.result(), span, function, type_arguments, receiver, values)
    if host.access is HostAccess.CONSTRUCT and isinstance(call.type, NamedType) and not arguments.is_initialized:
        construction.check_required(b, call.type, function, [], name_span)
    restrictions.check_escape(b, call)
    return hir.Dereference(call.type.target, span, call) if isinstance(call.type, RefType) else limits.checked(b, call)


def arrange(b: Binder, chosen: Candidate, arguments: Arguments, name_span: int) -> list[hir.Expression]:
    """One finished argument for each parameter, in the parameters' order."""
    function = chosen.function
    arranged: list[hir.Expression] = []
    for slot, parameter in enumerate(function.parameters):
        type = chosen.parameter_type(slot)
        given = [index for index, each in enumerate(chosen.slots) if each == slot]
        if chosen.is_expanded and slot == len(function.parameters) - 1:
            value = _gather(b, [arguments.values[index] for index in given], type, arguments.span)
        elif given:
            value = arguments.values[given[0]]
        else:
            value = default_for(b, chosen, arguments, slot, type, name_span)
        passing = passing_of(function, slot)
        if slot == 0 and arguments.has_receiver and passing is Passing.REF:
            assignments.mark_changed_in_place(value)
            value = hir.Address(value.span, value, True)
        elif passing is Passing.IN and not isinstance(value, hir.Address):
            value = hir.Address(value.span, conversions.convert(b, value, type), True)
        elif passing is Passing.VALUE and not isinstance(value, hir.Address):
            value = conversions.convert(b, value, type)
            if isinstance(value, hir.Lambda):
                unwritten.guard_parameters(b, value, delegates.signature(b, parameter.type))
        else:
            value = mew_arguments.hand_over_address(b, value, parameter, passing, type)
        arranged.append(value)
    return arranged


def _gather(b: Binder, values: list[hir.Expression], collection: Type, span: int) -> hir.Expression:
    element = gathered_type(b, collection)
    if not element.has_error and not is_stack_only(element):
        if conversions.is_standard(b, element.array(), collection):
            array = hir.ArrayLiteral(element.array(), span, [conversions.convert(b, each, element) for each in values])
            return conversions.convert(b, array, collection)
        filled = construction.collection_of(b, values, element, collection, span)
        if filled is not None:
            return filled
    b.error(UNUSABLE_MEMBER, span, f"Mew cannot gather arguments into `{collection}`", "Make one, and pass that.")
    return mew.abandon(b, span, values)


def _report_failure(
    b: Binder, node: ast.Call, group: pending.Group, attempts: list[tuple[list[Candidate], Arguments]]
) -> None:
    """With one candidate, its own complaint says more than a list would."""
    span = group.name_span
    errors = b.world.diagnostics.error_count
    arguments = attempts[0][1]
    for value in arguments.values:
        trials = list(value.trials.values()) if isinstance(value, pending.Lambda) else []
        if isinstance(value, pending.Lambda) and trials and not any([trial.is_sound for trial in trials]):
            delegates.adopt(b, value, trials[0])
            return
    near = [(each, given) for candidates, given in attempts for each in candidates]
    near = [(each, given) for each, given in near if not given.has_receiver or _extends(b, each, given.values[0])]
    meant = [(each, given) for each, given in near if _is_meant(b, each, given)] or near
    if meant and meant[0][0].function is meant[-1][0].function:
        only, given = meant[-1]
        if only.unmet:
            report_unmet(b.world, only.unmet, span)
        elif only.type_arguments is None:
            written = mew_calls.written_name(group, only.function)
            hint = f"Write the type arguments, as in `{written.format('<…>')}`."
            b.error(codes.CANNOT_INFER, span, f"Cannot infer the type arguments of `{written.format('')}`", hint)
        else:
            arrange(b, only, given, span)
            if b.world.diagnostics.error_count > errors:
                arguments.values.clear()  # They are finished now, and their mistakes reported.
    elif len(group.members) == 1 and len(attempts) == 1:
        function = mew_calls.function_of(group.members[0])
        if mew_calls.takes_type_arguments(group, function):
            mew_arguments.report_unpaired(b, node, function, span)
        else:
            mew_calls.report_type_arguments(b, group, function)
    if b.world.diagnostics.error_count == errors:
        report(b, [each for each, _ in near] or unpaired(group.members), arguments, span, False)


def unpaired(found: list[Member]) -> list[Candidate]:
    return [Candidate(member, mew_calls.function_of(member), [], False) for member in found]


def _is_meant(b: Binder, candidate: Candidate, arguments: Arguments) -> bool:
    """Whether it fails only by an `out` or `ref`, or by what a lambda gives."""
    for value, type in zip(arguments.values, candidate.types, strict=False):
        wanted = delegates.signature(b, type)
        if isinstance(value, pending.Lambda) and wanted is not None:
            if not delegates.takes(value, wanted.parameters):
                return False
        elif value.type is not type and not (arguments.has_receiver and value is arguments.values[0]):
            return False
    return len(candidate.types) == len(arguments.values)


def _extends(b: Binder, candidate: Candidate, receiver: hir.Expression) -> bool:
    """An extension method is worth a mention only if it is for such a receiver."""
    alone = for_receiver_alone(candidate.member)
    if applies(b, alone, Arguments(receiver.span, [receiver], has_receiver=True), True) or alone.unmet:
        return True
    wanted = alone.declared[0]
    return (
        alone.type_arguments is None and isinstance(wanted, NamedType) and bool(views(b, receiver.type, wanted.symbol))
    )


def for_receiver_alone(extension: Member) -> Candidate:
    alone = Candidate(extension, mew_calls.function_of(extension), [0], False)
    alone.declared = [alone.function.parameters[0].type]
    return alone


def report(b: Binder, candidates: list[Candidate], arguments: Arguments, span: int, is_ambiguous: bool) -> None:
    functions = list(dict.fromkeys([candidate.function for candidate in candidates]))
    values = arguments.values[1:] if arguments.has_receiver else arguments.values
    what = f"overload of `{functions[0].name}` takes `({', '.join([mew_overloads.describe(v) for v in values])})`"
    if is_ambiguous:
        error = b.error(codes.AMBIGUOUS_CALL, span, f"More than one {what}", "Say which is meant, with `as`.")
    else:
        error = b.error(codes.NO_OVERLOAD, span, f"No {what}")
    mew_overloads.list_candidates(b, error, functions)
