"""Phrases that several diagnostics share."""

from __future__ import annotations

from typing import Final

from mewc.diagnostics.phrases import listed as listed
from mewc.symbols import known
from mewc.symbols.host import passing_of
from mewc.symbols.known_futures import FUTURE
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import NEVER, STRING, VOID, ArrayType, NamedType, Type

# What other languages call a member, in lower case and without `_`, and what Mew may call it.
_MEMBERS_ELSEWHERE: Final = {
    foreign: own
    for own, names in [
        ("filter", "where"),
        ("map", "select"),
        ("flat_map", "selectmany"),
        ("fold", "aggregate reduce"),
        ("sorted_by_key", "orderby"),
        ("first", "firstordefault"),
        ("chain", "concat"),
        ("to_list", "collect"),
        ("add", "push append"),
        ("contains", "containskey includes has"),
        ("to_upper", "touppercase upper"),
        ("to_lower", "tolowercase lower"),
        ("trim", "strip"),
        ("reversed", "rev"),
    ]
    for foreign in names.split()
}
# For a sequence that lacks such a member.
_DETOURS: Final = {
    "isempty": "Test `.count() == 0`.",
    "contains": "Write `.any(|item| item == wanted)`.",
    "indexof": "A `List` has it: `.to_list().index_of(wanted)`.",
    "join": 'Write `string::join(", ", parts)`.',
    "stepby": "Count the steps and multiply, or use `while`.",
}
_LINQ: Final = "Where Select SelectMany Aggregate OrderBy OrderByDescending FirstOrDefault Average Single".split()


def is_linq(name: str) -> bool:
    return name in _LINQ


def foreign_member_hint(name: str, type: Type, offered: list[str]) -> str:
    """For a member that `type` lacks but other languages have. `offered` are those that it has."""
    plain = name.lower().replace("_", "")
    if plain == "tostring" and "to_string" not in offered:
        return 'Put the value in a string: `$"{value}"`.'
    if plain in ("substring", "substr", "slice") and (type is STRING or isinstance(type, ArrayType)):
        return "Take a slice, from `start` up to but without `end`: `value[start..end]`."
    own = _MEMBERS_ELSEWHERE.get(plain, "")
    if own in offered:
        return f"Mew calls it `{own}`."
    longer = [each for each in offered if each.startswith(f"{name}_")]
    if longer:
        return f"Did you mean {listed(longer, 'or')}?"
    return _DETOURS.get(plain, "") if "fold" in offered else ""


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
