"""Converts between `Future` and `Task`, through the functions in `futures.mew`."""

from __future__ import annotations

from typing import Final

import mewc.hir.dotnet.building as building
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.symbols.host import host_name
from mewc.symbols.known_futures import FUTURE, future_value
from mewc.symbols.model import TypeSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import BOOL, UNIT, NamedType, Type

_TASK: Final = "System.Threading.Tasks.Task"
_VALUE_TASK: Final = "System.Threading.Tasks.ValueTask"


def as_task(b: Binder, type: Type) -> Type:
    """What C# would have where Mew has this type, if it is a `Future`."""
    value = future_value(type)
    if value is None:
        return type
    return b.world.host.core_type(_TASK) if value is UNIT else b.world.host.core_type(_TASK + "`1", (value,))


def is_value_task(type: Type) -> bool:
    return host_name(type).startswith(_VALUE_TASK)


def _value_of(type: Type) -> Type | None:
    """Of a `Task` or a `ValueTask`."""
    if not isinstance(type, NamedType) or host_name(type).removesuffix("`1") not in (_TASK, _VALUE_TASK):
        return None
    return type.arguments[0] if type.arguments else UNIT


def converts(source: Type, target: Type) -> bool:
    given = future_value(source)
    if given is not None:
        return _value_of(target) is given or host_name(target) == _TASK
    return FUTURE.matches(target) and _value_of(source) is future_value(target)


def views(type: Type, symbol: TypeSymbol) -> list[NamedType]:
    """The instantiation of `symbol` that a task or a future converts to, so that it can give a type argument."""
    value = _value_of(type) or future_value(type)
    if value is None or len(symbol.type_parameters) != 1:
        return []
    view = symbol.instantiate((value,))
    return [view] if converts(type, view) else []


def convert(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    span, source = value.span, value.type
    assert isinstance(source, NamedType) and isinstance(target, NamedType)
    if FUTURE.matches(source):
        task = building.bridge_call(b, "futures", "to_task", source.arguments, [value, hir.IsInAsync(BOOL, span)])
        if not is_value_task(target):
            return _upcast(task, target)
        wrapped = task if target.arguments else _upcast(task, b.world.host.core_type(_TASK))
        return building.call(b, target, "new", None, [wrapped], span)
    if is_value_task(source):
        value = building.call(b, source, "AsTask", value, [], span)
    return building.bridge_call(
        b, "futures", "from_task" if source.arguments else "from_plain_task", source.arguments, [value]
    )


def _upcast(value: hir.Expression, type: Type) -> hir.Expression:
    return value if value.type is type else hir.Convert(type, value.span, Conversion.UPCAST, value)
