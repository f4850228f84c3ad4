"""`a[k]`: an array's element, a slice, or a call of `Indexed.at` or `IndexedMut.put`."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.limits as limits
import mewc.hir.declarations.bounds as bounds
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import TARGET
from mewc.symbols import known
from mewc.symbols.conformance import find_method
from mewc.symbols.host import uses_host
from mewc.symbols.known import KnownFunction, KnownType
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import ERROR, I32, STRING, ArrayType, NamedType, Type


def bind_index(b: Binder, node: ast.Index, use: int) -> hir.Expression:
    receiver = expressions.bind_value(b, node.target)
    type = receiver.type
    span = node.span
    if isinstance(type, ArrayType):
        index = expressions.bind(b, node.index, I32)
        if index.type is not I32 and _is_range(index):
            return _slice(b, span, known.ARRAY_SLICE, (type.element,), receiver, index)
        return hir.Element(type.element, span, receiver, conversions.coerce(b, index, I32))
    if uses_host(type):
        from mewc.hir.dotnet.indexers import bind_index as bind_dotnet_index

        element = bind_dotnet_index(b, node, receiver, use)
        if element is not None:
            return element
    offered = _implemented(b, type, known.INDEXED_MUT if use == TARGET else known.INDEXED)
    key = expressions.bind(b, node.index, offered[0].arguments[0] if len(offered) == 1 else None)
    if _is_range(key):
        if type is STRING:
            return _slice(b, span, known.STRING_SLICE, (), receiver, key)
        if isinstance(type, NamedType) and known.LIST.matches(type):
            return _slice(b, span, known.LIST_SLICE, type.arguments, receiver, key)
    if not offered:
        _report_not_indexed(b, node, type, use)
        return conversions.abandon(b, span, [receiver, key])
    interface = offered[0] if len(offered) == 1 else _for_key(b, type, offered, key)
    if interface is None:
        return conversions.abandon(b, span, [receiver, key])
    key = conversions.coerce(b, key, interface.arguments[0])
    result = interface.arguments[1]
    method, types = _method(b, type, known.PUT if use == TARGET else known.AT, interface)
    access.receiver_for(b, receiver, method)
    if use != TARGET:
        return limits.checked(b, hir.Call(result, span, method, types, receiver, [key]))
    is_readable = interface.arguments in [each.arguments for each in _implemented(b, type, known.INDEXED)]
    getter = _method(b, type, known.AT, interface)[0] if is_readable else None
    target = hir.PropertyTarget(result, span, getter, method, types, receiver)
    target.arguments = [key]
    return target


def _is_range(key: hir.Expression) -> bool:
    return known.RANGE.matches(conversions.natural_type(key) or ERROR)


def _slice(
    b: Binder, span: int, entry: KnownFunction, types: tuple[Type, ...], whole: hir.Expression, part: hir.Expression
) -> hir.Expression:
    return b.call_known(span, entry, types, [whole, conversions.with_default_type(b, part)])


def _implemented(b: Binder, type: Type, interface: KnownType) -> list[NamedType]:
    return [each for each in bounds.interfaces(b.world, type) if interface.matches(each)]


def _method(
    b: Binder, type: Type, entry: KnownFunction, interface: NamedType
) -> tuple[FunctionSymbol, tuple[Type, ...]]:
    required = b.world.known_function(entry)
    return find_method(type, required, interface.arguments) or (required, interface.arguments)


def _for_key(b: Binder, type: Type, offered: list[NamedType], key: hir.Expression) -> NamedType | None:
    natural = conversions.natural_type(key)
    fitting = [each for each in offered if each.arguments[0] is natural]
    fitting = fitting or [each for each in offered if _may_take(b, each.arguments[0], key, natural)]
    if len(fitting) == 1:
        return fitting[0]
    if not key.type.has_error:
        keys = listed([str(each) for each in fitting or offered])
        title = f"{'More than one' if fitting else 'No'} indexer of `{type}` takes this key"
        b.error(codes.AMBIGUOUS_CALL if fitting else codes.NO_OVERLOAD, key.span, title, f"It implements {keys}.")
    return None


def _may_take(b: Binder, wanted: Type, key: hir.Expression, natural: Type | None) -> bool:
    if conversions.is_literal(key):
        return conversions.literal_fits(key, wanted)
    return isinstance(wanted, NamedType) if natural is None else conversions.converts(b, natural, wanted)


def _report_not_indexed(b: Binder, node: ast.Index, type: Type, use: int) -> None:
    if type is ERROR or access.may_lack_members(b, type):
        return
    title = f"`{type}` cannot be indexed"
    hint = "Arrays can be, and types that implement `Indexed<K, V>`, such as `List` and `Map`."
    if type is STRING:
        hint = "Take its characters first, `.chars()[i]`, or take a slice: `[i..i + 1]`."
    elif known.ENUMERABLE.matches(type):
        hint = "Collect the elements with `.to_array()`."
    elif _implemented(b, type, known.INDEXED if use == TARGET else known.INDEXED_MUT):
        title = f"An element of `{type}` cannot be {'set' if use == TARGET else 'read'}"
        hint = f"That needs `{'IndexedMut' if use == TARGET else 'Indexed'}<K, V>`."
    b.error(codes.NOT_AN_ARRAY, node.target.span, title, hint)
