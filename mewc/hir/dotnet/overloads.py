"""C#'s choice among the overloads that apply."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.delegates as delegates
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.nodes as hir
import mewc.interop.lookup as lookup
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.building import argument_of, nullable_of
from mewc.hir.dotnet.candidates import Arguments, Candidate, applies, gathered_type, takes
from mewc.hir.dotnet.conversions import READ_ONLY_SPAN, SPAN
from mewc.symbols.host import Passing, is_stack_only, passing_of
from mewc.symbols.model import TypeSymbol
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import (
    F32,
    F64,
    I32,
    I64,
    U32,
    VOID,
    Type,
    TypeParameter,
)

_TASKS: Final = ["System.Threading.Tasks.Task`1", "System.Threading.Tasks.ValueTask`1"]


def choose(b: Binder, candidates: list[Candidate], arguments: Arguments, is_lenient: bool) -> list[Candidate]:
    """The best one, or none, or those of which none is the best."""
    fitting: list[Candidate] = []
    for candidate in candidates:
        is_needless = candidate.is_expanded and len(fitting) > 0 and fitting[-1].member is candidate.member
        if not is_needless and takes(b, candidate, arguments, is_lenient):
            fitting.append(candidate)
    if len(fitting) > 1 and not arguments.has_receiver:
        fitting = _most_derived(b, fitting)
    # Only now, as in C#: one that breaks a constraint, or is static where it may not be, has still hidden others.
    fitting = [each for each in fitting if not each.unmet and not each.is_out_of_reach]
    if len(fitting) > 1:
        fitting = _of_highest_priority(fitting)
    best = fitting[:1]
    for candidate in fitting[1:]:
        if _compare(b, candidate, best[0], arguments) > 0:
            best = [candidate]
    best.extend([other for other in fitting if other is not best[0] and _compare(b, best[0], other, arguments) <= 0])
    if len(best) > 1 and best[0].function.name.startswith("op_"):  # For csc it is enough that no other is better.
        best = [
            each for each in fitting if all([_compare(b, other, each, arguments) <= 0 for other in fitting])
        ] or best
    if len(best) > 1 and all([each.types == best[0].types for each in best]):  # As `op_Explicit` is, called by name.
        expected = arguments.expected
        best = [
            each for each in best if expected in (each.result(), conversions.surfaced_type(b, each.result()))
        ] or best
    if len(best) == 1 and any([numbers.is_fractional(value) for value in arguments.values]):
        return [_by_precision(b, best[0], candidates, arguments)]
    return best


def _declarer(candidate: Candidate) -> TypeSymbol | None:
    host = candidate.function.host
    first = None if host is None else (host.overridden or candidate.function).host
    return None if first is None else first.declarer


def _most_derived(b: Binder, fitting: list[Candidate]) -> list[Candidate]:
    """If a type has a method that applies, those of its base types do not count."""
    declarers = [declarer for declarer in dict.fromkeys([_declarer(each) for each in fitting]) if declarer is not None]
    bases = [base for base in declarers if any([lookup.derives(b.world.host, other, base) for other in declarers])]
    return [each for each in fitting if _declarer(each) not in bases]


def _priority(candidate: Candidate) -> int:
    host = candidate.function.host
    priority: int = 0 if host is None else host.marks.get("OverloadResolutionPriority", [0])[0]
    return priority


def _of_highest_priority(fitting: list[Candidate]) -> list[Candidate]:
    highest: dict[TypeSymbol | None, int] = {}
    for each in fitting:
        highest[_declarer(each)] = max(_priority(each), highest.get(_declarer(each), _priority(each)))
    return [each for each in fitting if _priority(each) == highest[_declarer(each)]]


def _by_precision(b: Binder, best: Candidate, candidates: list[Candidate], arguments: Arguments) -> Candidate:
    """Mew's own rule, since its `0.1` is an `f32`: of two that differ in how they take it, the result decides."""
    for other in candidates:
        is_rival = other.function is not best.function and _declarer(other) is _declarer(best)
        is_rival = is_rival and not other.is_out_of_reach
        if is_rival and _priority(other) == _priority(best) and applies(b, other, arguments, True):
            pairs = zip(arguments.values, best.types, other.types, strict=True)
            differences = [(value, ours, theirs) for value, ours, theirs in pairs if ours is not theirs]
            ours = [nullable_of(each[1]) or each[1] for each in differences]
            theirs = [nullable_of(each[2]) or each[2] for each in differences]
            if not all([mew.is_literal(each[0]) for each in differences]) or other.is_expanded != best.is_expanded:
                continue
            if other.result() is best.result():
                if set(ours) == {F32} and set(theirs) == {F64}:
                    return other
            elif other.result() is arguments.expected and {*ours, *theirs} == {F32, F64}:
                return other
    return best


def _compare(b: Binder, first: Candidate, second: Candidate, arguments: Arguments) -> int:
    """Positive if the first is better, negative if the second is, and 0 if neither is."""
    if _needs_own_type(b, first, arguments) != _needs_own_type(b, second, arguments):
        return -1 if _needs_own_type(b, first, arguments) else 1
    orders = [
        _compare_conversions(b, value, ours, theirs)
        for value, ours, theirs in zip(arguments.values, first.types, second.types, strict=True)
        if ours is not theirs
    ]
    if 1 in orders and -1 in orders:  # Then a lambda that each would give other parameters has no say.
        orders = [
            0 if _is_read_two_ways(b, value, ours, theirs) else _compare_conversions(b, value, ours, theirs)
            for value, ours, theirs in zip(arguments.values, first.types, second.types, strict=True)
        ]
    if (1 in orders) != (-1 in orders):
        return int(1 in orders) - int(-1 in orders)
    count = len(arguments.values)
    ours, theirs = _parameters_used(first), _parameters_used(second)
    expansion = int(second.is_expanded) - int(first.is_expanded)
    if ours != theirs:
        return expansion or int(ours == count) - int(theirs == count) or _compare_passing(first, second, arguments)
    if orders:
        return _compare_passing(first, second, arguments)
    order = int(not first.function.type_parameters) - int(not second.function.type_parameters) or expansion
    if not order and first.is_expanded:
        order = len(first.function.parameters) - len(second.function.parameters)
    order = order or _compare_specificity(_written_types(first), _written_types(second))
    order = order or _compare_passing(first, second, arguments)
    if not order and first.is_expanded:
        order = _compare_collections(b, first.parameter_type(-1), second.parameter_type(-1))
    return order or int(first.function.host is None) - int(second.function.host is None)


def _is_read_two_ways(b: Binder, value: hir.Expression, first: Type, second: Type) -> bool:
    ours, theirs = delegates.signature(b, first), delegates.signature(b, second)
    if not isinstance(value, pending.Lambda) or ours is None or theirs is None:
        return False
    return ours.parameters != theirs.parameters and (ours.result is VOID) == (theirs.result is VOID)


def _needs_own_type(b: Binder, candidate: Candidate, arguments: Arguments) -> bool:
    """Whether it takes a lambda or function without saying what type of delegate that is."""
    inferred = [] if arguments.type_arguments else candidate.function.type_parameters
    for index, value in enumerate(arguments.values):
        if isinstance(value, (pending.Lambda, pending.Group)):
            is_inferred = candidate.declared[index] in inferred and delegates.own_type(b, value) is not None
            if is_inferred or delegates.signature(b, candidate.types[index]) is None:
                return True
    return False


def _parameters_used(candidate: Candidate) -> int:
    """With those that get their defaults, and one for each argument that is gathered."""
    last = len(candidate.function.parameters) - 1
    return last + candidate.slots.count(last) if candidate.is_expanded else last + 1


def _written_types(candidate: Candidate) -> list[Type]:
    """Over the type parameters of the owner too. Those that gather count with their whole collection."""
    return [candidate.function.parameters[slot].type for slot in candidate.slots]


def _compare_collections(b: Binder, first: Type, second: Type) -> int:
    if not is_stack_only(first) and not is_stack_only(second):
        return int(conversions.converts(b, first, second)) - int(conversions.converts(b, second, first))
    if gathered_type(b, first) is not gathered_type(b, second):
        return 0
    for type in (first, second):  # A span beats only arrays and their interfaces.
        if not is_stack_only(type) and not conversions.is_standard(b, gathered_type(b, type).array(), type):
            return 0
    ranks = [
        2 if argument_of(type, READ_ONLY_SPAN) else 1 if argument_of(type, SPAN) else 0 for type in (first, second)
    ]
    return ranks[0] - ranks[1]


def _compare_passing(first: Candidate, second: Candidate, arguments: Arguments) -> int:
    """By value is better than `in`."""
    orders = [
        int(passing_of(second.function, theirs) is Passing.IN) - int(passing_of(first.function, ours) is Passing.IN)
        for value, ours, theirs in zip(arguments.values, first.slots, second.slots, strict=True)
        if not isinstance(value, hir.Address)
    ]
    return int(1 in orders) - int(-1 in orders)


def _compare_specificity(first: list[Type], second: list[Type]) -> int:
    """A type parameter is less specific than any other type."""
    orders: list[int] = []
    for ours, theirs in zip(first, second, strict=False):
        if isinstance(ours, TypeParameter) or isinstance(theirs, TypeParameter):
            orders.append(int(isinstance(theirs, TypeParameter)) - int(isinstance(ours, TypeParameter)))
        else:
            orders.append(_compare_specificity([*ours.parts], [*theirs.parts]))
    return int(1 in orders) - int(-1 in orders)


def _compare_conversions(b: Binder, value: hir.Expression, first: Type, second: Type) -> int:
    is_exact = _matches_exactly(b, value, first)
    if is_exact != _matches_exactly(b, value, second):
        return 1 if is_exact else -1
    source = value.type
    order = int(conversions.is_span_conversion(b, source, first)) - int(
        conversions.is_span_conversion(b, source, second)
    )
    if isinstance(value, (pending.Lambda, pending.Group)):
        order = int(delegates.signature(b, first) is not None) - int(delegates.signature(b, second) is not None)
    return order or _compare_targets(b, first, second)


def _matches_exactly(b: Binder, value: hir.Expression, type: Type) -> bool:
    if isinstance(value, pending.Lambda):
        wanted = delegates.signature(b, type)
        if wanted is None or wanted.result is VOID:
            return False
        return all([_matches_exactly(b, each, wanted.result) for each in delegates.trial_for(b, value, wanted).results])
    if isinstance(value, pending.Tuple) and len(value.parts) == len(tuple_parts(type)):
        return all([_matches_exactly(b, part, each) for part, each in zip(value.parts, tuple_parts(type), strict=True)])
    own = mew.natural_type(value)
    if own is I64 and I32.maximum < (numbers.whole_constant(value) or 0) <= U32.maximum:
        own = U32  # As C# types such a literal.
    return own is not None and (own is type or conversions.counterpart(b, own) is type)


def _compare_targets(b: Binder, first: Type, second: Type) -> int:
    if first is second:
        return 0
    for one, other, order in [(first, second, 1), (second, first, -1)]:
        read, written = argument_of(one, READ_ONLY_SPAN), argument_of(other, SPAN)
        if read is not None and written is not None:
            return order if read is written else 0
    ours, theirs = delegates.signature(b, first), delegates.signature(b, second)
    if ours is not None and theirs is not None and type(first) is not type(second):
        order = 0  # In C# a `Func` does not convert to another delegate.
    else:
        order = int(conversions.converts(b, first, second)) - int(conversions.converts(b, second, first))
    if order:
        return order
    for task in _TASKS:
        our_value, their_value = argument_of(first, task), argument_of(second, task)
        if our_value is not None and their_value is not None:
            return _compare_targets(b, our_value, their_value)
    if ours is not None and theirs is not None:
        if ours.result is VOID or theirs.result is VOID:
            return int(theirs.result is VOID) - int(ours.result is VOID)
        return _compare_targets(b, ours.result, theirs.result)
    first, second = nullable_of(first) or first, nullable_of(second) or second
    return int(numbers.is_signed_rival(first, second)) - int(numbers.is_signed_rival(second, first))
