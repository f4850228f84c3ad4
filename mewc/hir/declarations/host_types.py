"""What naming a .NET type involves: its count of arguments, its constraints, and the attributes that object to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import mewc.hir.declarations.codes as codes
from mewc.hir.dotnet.codes import OBSOLETE, REMOVED, STACK_ONLY
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import Symbol, TypeSymbol
from mewc.symbols.types import CHAR, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def of_arity(hits: list[Symbol], arity: int) -> list[Symbol]:
    """`Task` and `Task<T>` are different types. If none has this count, those with the least stand for all."""
    counts = [len(hit.type_parameters) if isinstance(hit, TypeSymbol) and hit.host is not None else -1 for hit in hits]
    if len(hits) < 2 or -1 in counts:
        return hits
    wanted = arity if arity in counts else min(counts)
    return [hit for hit, count in zip(hits, counts, strict=True) if count == wanted]


def as_type_argument(world: World, type: Type) -> Type:
    """The `char` of `ReadOnlySpan<char>` is .NET's own."""
    return world.host.core_type("System.Char") if type is CHAR else type


def check_arguments(world: World, parameters: list[TypeParameter], arguments: tuple[Type, ...], span: int) -> None:
    from mewc.interop.relations import unmet

    reason = unmet(world.host, parameters, arguments)
    if reason:
        report_unmet(world, reason, span)


def check_extensible(world: World, symbol: TypeSymbol, span: int) -> None:
    """The methods of an `impl` are generic over the type's parameters, and Mew cannot repeat their constraints."""
    from mewc.interop.relations import is_constrained

    is_own = world.host.as_mew_type(symbol.own_type()) is symbol.own_type()
    if not is_own or any([is_constrained(world.host, parameter) for parameter in symbol.type_parameters]):
        title = f"An `impl` cannot add to `{symbol.own_type()}`"
        world.diagnostics.error(codes.BAD_IMPL_TARGET, span, title, "Write a function that takes one.")


def report_unmet(world: World, reason: str, span: int) -> None:
    world.diagnostics.error(STACK_ONLY if "on the stack only" in reason else codes.BOUND_NOT_MET, span, reason)


def can_be_stored(world: World, type: Type, span: int, how: str) -> bool:
    """Reports it if not."""
    if is_stack_only(type):
        hint = "Keep it in a local or a parameter, or copy what it holds, as with `.ToArray()`."
        world.diagnostics.error(STACK_ONLY, span, f"`{type}` lives on the stack only, so it cannot be {how}", hint)
    return not is_stack_only(type)


def report_obsolete(world: World, name: str, marks: dict[str, list[Any]], span: int) -> bool:
    """Says whether it can still be used."""
    if "Experimental" in marks:
        world.diagnostics.warning(OBSOLETE, span, f"`{name}` is experimental, and may change or be removed")
    arguments = marks.get("Obsolete")
    if arguments is None or "CompilerFeatureRequired" in marks:  # Then it only keeps older compilers away.
        return True
    advice = arguments[0] if arguments else ""
    if arguments[1:] == [True]:
        world.diagnostics.error(REMOVED, span, f"`{name}` is obsolete, and its library forbids its use", advice)
        return False
    world.diagnostics.warning(OBSOLETE, span, f"`{name}` is obsolete", advice)
    return True
