"""The call that the cursor is in, and what it may be calling."""

from __future__ import annotations

from mewc.hir.declarations import lookup, members
from mewc.ide.analysis import Analysis
from mewc.ide.cursor import Cursor
from mewc.ide.dotnet_members import is_extension
from mewc.interop import lookup as host_lookup
from mewc.symbols.model import FunctionSymbol, LibraryKind, Symbol
from mewc.syntax.expressions import Call, CaseName, MemberAccess, Name, NamedArgument, StaticAccess
from mewc.syntax.nodes import Block


def find_call(analysis: Analysis, cursor: Cursor) -> tuple[list[tuple[Symbol, int]], int] | None:
    """Each overload with the index of the parameter at the cursor, and which overload the call reaches so far."""
    call = _call_around(cursor)
    if call is None or not isinstance(call.callee, (Name, MemberAccess, StaticAccess, CaseName)):
        return None
    analysis.enter(cursor.tree, cursor.anchor)
    chosen = analysis.symbol_named_at(call.callee.name_span)
    if chosen is None:
        return None
    overloads = _overloads(analysis, cursor, chosen)
    commas = {end for word, end in zip(cursor.words, cursor.ends, strict=True) if word == ","}
    last_comma = max(commas, default=0)
    position = sum(argument.end < last_comma for argument in call.arguments)
    argument = call.arguments[position] if position < len(call.arguments) else None
    name = argument.name if isinstance(argument, NamedArgument) else ""
    position += is_extension(chosen) and isinstance(call.callee, MemberAccess)  # The receiver is its first argument.
    found = [(overload, _parameter_index(overload, position, name)) for overload in overloads]
    fitting = [
        symbol for symbol, index in found if not isinstance(symbol, FunctionSymbol) or index < len(symbol.parameters)
    ]
    return found, overloads.index(chosen if chosen in fitting or not fitting else fitting[0])


def _call_around(cursor: Cursor) -> Call | None:
    text = cursor.tree.file.text
    for node in reversed(cursor.tree.path_to(cursor.anchor)):
        if isinstance(node, Block) and node.start < cursor.anchor < node.end:
            return None  # In the body of a lambda, the call that takes the lambda is of no interest.
        if isinstance(node, Call) and node.callee.end < cursor.anchor:
            is_closed = text[node.end - 1] == ")" and not (node.arguments and node.arguments[-1].end == node.end)
            if cursor.offset < node.end or not is_closed:
                return node
    return None


def _overloads(analysis: Analysis, cursor: Cursor, chosen: Symbol) -> list[Symbol]:
    if not isinstance(chosen, FunctionSymbol):
        return [chosen]
    world = analysis.world
    scope = analysis.scope_at(cursor.tree, cursor.anchor)
    with analysis.quietly():
        if chosen.host is not None and chosen.library.kind is LibraryKind.HOST:
            owners = [chosen.host.declarer.own_type()]
            found: list[Symbol] = [each.symbol for each in host_lookup.find(world.host, owners, chosen.name)]
        elif chosen.owner is not None:
            found = [member.symbol for member in members.find(world, scope, chosen.owner, chosen.name)]
        else:
            namespace = world.root
            for part in filter(None, chosen.namespace.split(".")):
                namespace = namespace.children[part]
            found = lookup.find_in(world, scope, namespace, chosen.name, 0, lookup.FUNCTIONS) or []
    found = [symbol for symbol in found if isinstance(symbol, FunctionSymbol) and symbol.is_static == chosen.is_static]
    return found if chosen in found else [chosen]


def _parameter_index(symbol: Symbol, position: int, name: str) -> int:
    if isinstance(symbol, FunctionSymbol):
        for index, parameter in enumerate(symbol.parameters):
            if parameter.name == name or (not name and parameter.is_gathering and index <= position):
                return index
    return position
