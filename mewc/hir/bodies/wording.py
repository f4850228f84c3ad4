"""Phrases that several diagnostics share."""

from __future__ import annotations

from mewc.symbols import known
from mewc.symbols.host import passing_of
from mewc.symbols.known_futures import FUTURE
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import NEVER, VOID, ArrayType, NamedType, Type


def content(type: Type) -> Type | None:
    """The value of an `Option`, a `Result` or a `Future`."""
    is_holder = known.OPTION.matches(type) or known.RESULT.matches(type) or FUTURE.matches(type)
    return type.arguments[0] if is_holder and isinstance(type, NamedType) else None


def content_hint(holder: Type) -> str:
    if FUTURE.matches(holder):
        return "Take the value with `await`."
    return "Take the value out with `match`, `if let`, `?` or `.unwrap()`."


def type_name(type: Type) -> str:
    """To users, a call that does not come back is a void call."""
    return str(VOID if type is NEVER else type)


def signature(function: FunctionSymbol) -> str:
    written = [parameter.name for parameter in function.type_parameters if parameter.projected_from is None]
    generics = f"<{', '.join(written)}>" if written else ""
    parameters = ", ".join([_parameter(function, index) for index in range(len(function.parameters))])
    result = "" if function.result is VOID else f" -> {function.result}"
    return f"{function.name}{generics}({parameters}){result}"


def _parameter(function: FunctionSymbol, index: int) -> str:
    parameter = function.parameters[index]
    type = parameter.type
    if parameter.is_gathering and isinstance(type, ArrayType):
        return f"{parameter.name}: ...{type.element}"
    return f"{passing_of(function, index).value} {parameter.name}: {type}".lstrip()
