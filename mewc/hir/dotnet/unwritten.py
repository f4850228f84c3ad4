"""Stops .NET's `default(T)` of a union, which is none of its cases, where it would enter Mew."""

from __future__ import annotations

from typing import Final

import mewc.hir.dotnet.building as building
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.operators import Conversion
from mewc.symbols.types import ANY, BOOL, VOID, FunctionType, NamedType, TypeParameter

_DEEPEST_PART: Final = 4  # A faulty struct may hold itself.


def checked(b: Binder, value: hir.Expression) -> hir.Expression:
    """What a generic member gives. For an `Option` the default is `none`, and for any other union a failure."""
    if not isinstance(value, hir.Call) or value.function.host is None or not value.function.result.is_open:
        return value
    held = building.temporary(value)
    test, none = _test(b, building.read(held)), _none(value)
    if test is None:
        return value
    if none is None:
        return building.after([held, _failure(test, value)], building.read(held))
    return building.after([held], hir.Conditional(value.type, value.span, test, none, building.read(held)))


def guard_parameters(b: Binder, value: hir.Lambda, declared: FunctionType | None) -> None:
    """Of a lambda that a generic member will call."""
    for parameter, type in zip(value.function.symbol.parameters, declared.parameters if declared else (), strict=False):
        given = hir.Read(value.span, parameter)
        test = _test(b, given) if isinstance(type, TypeParameter) else None
        if test is not None:
            value.function.body.statements.insert(0, _failure(test, given))


def keeping_outs(b: Binder, call: hir.Expression) -> hir.Expression:
    """An `out` variable that is given the default becomes `none` if it is an `Option`, or else stays as it was."""
    before: list[hir.Statement] = []
    after: list[hir.Statement] = []
    span = call.span
    for argument in call.arguments if isinstance(call, hir.Call) else []:
        if isinstance(argument, hir.Address) and not argument.is_read:
            steps: list[hir.Statement] = []
            place = _settle(argument.place, steps)
            test = None if place is None else _test(b, place)
            if place is not None and test is not None:
                old = building.temporary(_copy(place))
                _run_with(argument.place, [*steps, old], place, before)
                after.append(
                    building.when(test, hir.Assign(span, _copy(place), _none(place) or building.read(old), False))
                )
    if not after:
        return call
    if call.type is VOID:
        return hir.BlockExpression(VOID, span, [*before, hir.Evaluate(span, call), *after], None)
    result = building.temporary(checked(b, call))
    return building.after([*before, result, *after], building.read(result))


def _settle(place: hir.Expression, steps: list[hir.Statement]) -> hir.Expression | None:
    """The same place, in a form that can be repeated once the steps have run."""
    if isinstance(place, hir.Element):
        return hir.Element(place.type, place.span, _held(place.array, steps), _held(place.index, steps))
    if isinstance(place, hir.Field):
        receiver = _settle(place.receiver, steps) if place.receiver.type.is_struct else _held(place.receiver, steps)
        return None if receiver is None else hir.Field(place.type, place.span, receiver, place.field)
    return place if isinstance(place, hir.Read) else None


def _held(value: hir.Expression, steps: list[hir.Statement]) -> hir.Expression:
    held = building.temporary(value)
    steps.append(held)
    return building.read(held)


def _run_with(
    place: hir.Expression, steps: list[hir.Statement], settled: hir.Expression, before: list[hir.Statement]
) -> None:
    """Puts the steps where the place's own operands stood, so that the arguments keep their order."""
    if isinstance(place, hir.Element) and isinstance(settled, hir.Element):
        place.array, place.index = building.after(steps, _copy(settled.array)), _copy(settled.index)
    elif not isinstance(place, hir.Field) or not isinstance(settled, hir.Field):
        before += steps
    elif place.receiver.type.is_struct:
        _run_with(place.receiver, steps, settled.receiver, before)
    else:
        place.receiver = building.after(steps, _copy(settled.receiver))


def _copy(place: hir.Expression) -> hir.Expression:
    if isinstance(place, hir.Element):
        return hir.Element(place.type, place.span, _copy(place.array), _copy(place.index))
    if isinstance(place, hir.Field):
        return hir.Field(place.type, place.span, _copy(place.receiver), place.field)
    assert isinstance(place, hir.Read)
    return hir.Read(place.span, place.variable)


def _none(like: hir.Expression) -> hir.Expression | None:
    return None if building.option_of(like.type) is None else building.none(like.type, like.span)


def _test(b: Binder, place: hir.Expression, depth: int = 0) -> hir.Expression | None:
    """Whether a union in the place is unwritten. None if it can hold none."""
    type, span = place.type, place.span
    if isinstance(type, TypeParameter):
        return hir.Call(BOOL, span, b.world.known_function(known.IS_UNWRITTEN), (type,), None, [_copy(place)])
    if not isinstance(type, NamedType) or type.symbol.host is not None:
        return None
    if type.symbol.is_union:
        return hir.IsNull(span, hir.Convert(ANY, span, Conversion.UPCAST, _copy(place)))
    test: hir.Expression | None = None
    for field in type.symbol.fields if type.is_struct and depth < _DEEPEST_PART else []:
        part = _test(b, hir.Field(type.specialize(field.type), span, place, field), depth + 1)
        test = test or part if test is None or part is None else hir.Logical(span, False, test, part)
    return test


def _failure(test: hir.Expression, like: hir.Expression) -> hir.Statement:
    """Null cannot be cast to a union or a struct."""
    return building.when(
        test, hir.Convert(like.type, like.span, Conversion.DOWNCAST, hir.Literal(ANY, like.span, None))
    )
