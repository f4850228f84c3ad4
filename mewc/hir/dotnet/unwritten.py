"""Stops .NET's `default(T)` of a union, which is none of its cases, where it would enter Mew."""

from __future__ import annotations

from typing import Final

import mewc.hir.dotnet.building as building
import mewc.hir.nodes as hir
from mewc.symbols import known
from mewc.symbols.operators import Conversion
from mewc.symbols.types import ANY, VOID, FunctionType, NamedType, Type, TypeParameter

_DEEPEST_PART: Final = 4  # A faulty struct may hold itself.


def checked(value: hir.Expression) -> hir.Expression:
    """What a generic member gives. For an `Option` the default is `none`, and for any other union a failure."""
    is_generic = isinstance(value, hir.Call) and value.function.host is not None and value.function.result.is_open
    if not is_generic or _witness(value, 0) is None:
        return value
    held = building.temporary(value)
    none = _none(value)
    if none is None:
        return building.after([held, *_guard(building.read(held))], building.read(held))
    choice = hir.Conditional(value.type, value.span, _is_null(building.read(held)), none, building.read(held))
    return building.after([held], choice)


def guard_parameters(value: hir.Lambda, declared: FunctionType | None) -> None:
    """Of a lambda that a generic member will call."""
    if declared is not None:
        for parameter, type in zip(value.function.symbol.parameters, declared.parameters, strict=False):
            if isinstance(type, TypeParameter):
                value.function.body.statements[:0] = _guard(hir.Read(value.span, parameter))


def keeping_outs(call: hir.Expression) -> hir.Expression:
    """An `out` variable that is given the default becomes `none` if it is an `Option`, or else stays as it was."""
    before: list[hir.Statement] = []
    after: list[hir.Statement] = []
    span = call.span
    for argument in call.arguments if isinstance(call, hir.Call) else []:
        if isinstance(argument, hir.Address) and not argument.is_read:
            witness = _witness(argument.place, 0)
            if witness is not None and _is_union(witness.type):  # For a `T`, null may be what was meant.
                steps: list[hir.Statement] = []
                place = _settle(argument.place, steps)
                if place is not None:
                    old = building.temporary(_copy(place))
                    _run_with(argument.place, [*steps, old], place, before)
                    after.append(_repair(place, old))
    if not after:
        return call
    if call.type is VOID:
        return hir.BlockExpression(VOID, span, [*before, hir.Evaluate(span, call), *after], None)
    result = building.temporary(checked(call))
    return building.after([*before, result, *after], building.read(result))


def _repair(place: hir.Expression, old: hir.Let) -> hir.Statement:
    span, witness = place.span, _witness(_copy(place), 0)
    assert witness is not None
    repair = hir.Assign(span, _copy(place), _none(place) or building.read(old), False)
    return hir.If(span, _is_null(witness), hir.Block(span, [hir.Evaluate(span, repair)]), None)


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
    type = like.type
    return None if building.option_of(type) is None else hir.NewCase(type, like.span, known.NONE.of(type), [])


def _witness(value: hir.Expression, depth: int) -> hir.Expression | None:
    """The value, or else a part of it, that may be a union."""
    type = value.type
    if isinstance(type, TypeParameter) or _is_union(type):
        return value
    if isinstance(type, NamedType) and type.is_struct and type.symbol.host is None and depth < _DEEPEST_PART:
        for field in type.symbol.fields:
            found = _witness(hir.Field(type.specialize(field.type), value.span, value, field), depth + 1)
            if found is not None:
                return found
    return None


def _is_union(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.is_union


def _is_null(value: hir.Expression) -> hir.Expression:
    return hir.IsNull(value.span, hir.Convert(ANY, value.span, Conversion.UPCAST, value))


def _guard(value: hir.Expression) -> list[hir.Statement]:
    """The cast of null fails unless the type turns out to be one that can be null."""
    witness, span = _witness(value, 0), value.span
    if witness is None:
        return []
    cast = hir.Convert(witness.type, span, Conversion.DOWNCAST, hir.Literal(ANY, span, None))
    return [hir.If(span, _is_null(witness), hir.Block(span, [hir.Evaluate(span, cast)]), None)]
