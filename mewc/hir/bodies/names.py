"""What a bare name, `self` or a name in a namespace means."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import mewc.hir.bodies.access as access
import mewc.hir.bodies.constants as constants
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.host_members as host_members
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.members as members
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder, Local
from mewc.hir.bodies.uses import CALL, PATH
from mewc.symbols import known
from mewc.symbols.model import ConstantSymbol, FunctionSymbol, LibraryKind, Namespace, Symbol, TypeSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import Type, TypeParameter
from mewc.syntax.nodes import TypeSyntax

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member

NO_TYPES: Final[list[Type]] = []
_NO_PARAMETERS: Final[list[TypeParameter]] = []


def bind_name(b: Binder, node: ast.Name, use: int) -> hir.Expression:
    name = node.name
    innermost = b.locals.get(name)
    local = innermost
    if use == CALL:
        while local is not None and not host_members.can_be_called(local.variable.type):
            local = local.shadowed
    if local is not None:
        return _read(b, node, local)
    owner = b.scope.owner
    found: list[Member] | None = None
    if owner is not None:
        receiver = b.function.receiver
        found = members.find(b.world, b.scope, owner if receiver is None else receiver.type, name)
        chosen = access.choose(found, use) if found else found
        if chosen and (use != CALL or host_members.is_callable(chosen[0])) and not _comes_last(b, chosen):
            return _own_member(b, node, chosen, use)
    symbols = _find(b, None, name, node.name_span, use)
    if symbols is not None:
        return _top_level(b, node.span, node.name_span, symbols, node.type_arguments, use)
    if innermost is not None:
        return _read(b, node, innermost)
    if found and access.choose(found, use):
        return _own_member(b, node, access.choose(found, use), use)
    from mewc.hir.bodies.unknown import report_name

    report_name(b, node, use)
    return hir.Invalid(node.span, [])


def _comes_last(b: Binder, chosen: list[Member]) -> bool:
    """What `std` supplies to every sequence, such as `max`, hides no function or constant inside a program's own."""
    is_supplied = all(
        [members.is_supplied(each.symbol) and each.symbol.library.kind is LibraryKind.STD for each in chosen]
    )
    return is_supplied and b.function.library.kind is not LibraryKind.STD


def _read(b: Binder, node: ast.Name, local: Local) -> hir.Expression:
    variable = local.variable if local.frame is b.frame else b.use(local)
    b.world.record(node.name_span, variable)
    if node.type_arguments:
        type_names.report_not_generic(b.world, node.name, node.name_span)
    return hir.Read(node.span, variable)


def _own_member(b: Binder, node: ast.Name, found: list[Member], use: int) -> hir.Expression:
    receiver: hir.Expression | None = None
    usable = found
    if b.function.receiver is None:
        usable = [member for member in found if member.symbol.is_static]
        if not usable:
            title = f"`{node.name}` belongs to a value, and a static method has no `self`"
            hint = f"Remove `static`, or reach it through a value: `value.{node.name}`."
            b.note(b.error(codes.NO_SELF, node.span, title, hint), b.function, "this method is static")
            return hir.Invalid(node.span, [])
    else:
        for member in found:
            if not member.symbol.is_static:
                receiver = bind_self(b, node.span)
                break
    return access.use_member(b, node.span, node.name_span, receiver, usable, node.type_arguments, use)


def bind_self(b: Binder, span: int) -> hir.Expression:
    """`self` as a receiver, which in a supplied member has the implementer's own type."""
    local = b.locals.get("self")
    if local is not None:
        return hir.Read(span, local.variable if local.frame is b.frame else b.use(local))
    if b.scope.owner is None:
        return b.invalid(codes.NO_SELF, span, "There is no `self` outside a type", "Only a method has `self`.")
    error = b.error(codes.NO_SELF, span, "A static method has no `self`", "Remove `static` to give it one.")
    b.note(error, b.function, "this method is static")
    return hir.Invalid(span, [])


def bind_written_self(b: Binder, span: int) -> hir.Expression:
    value = bind_self(b, span)
    if isinstance(value, hir.Read):
        b.world.record(span, value.variable)
    return value


def bind_self_value(b: Binder, span: int) -> hir.Expression:
    value = bind_written_self(b, span)
    type = value.type
    if isinstance(type, TypeParameter) and not known.is_built_in_bound(type.bounds[0]):
        return hir.Convert(type.bounds[0], span, Conversion.UPCAST, value)
    return value


def bind_qualified(b: Binder, node: ast.MemberAccess, namespace: Namespace, use: int) -> hir.Expression:
    symbols = _find(b, namespace, node.name, node.name_span, use)
    if symbols is not None:
        return _top_level(b, node.span, node.name_span, symbols, node.type_arguments, use)
    hint = lookup.suggest(node.name, [symbol.name for symbol in lookup.visible(b.world, b.scope, namespace)])
    title = f"There is no `{node.name}` in the namespace `{namespace.full_name}`"
    return b.invalid(codes.UNKNOWN_NAME, node.name_span, title, hint)


def _find(b: Binder, namespace: Namespace | None, name: str, span: int, use: int) -> list[Symbol] | None:
    """First what suits the use. Anything else is found only to say why it does not."""
    wanted = lookup.FUNCTIONS if use == CALL else lookup.CONSTANTS
    wanted |= lookup.NAMESPACES if use == PATH else lookup.FUNCTIONS
    for kinds in (wanted, lookup.ANYTHING):
        if namespace is not None:
            symbols = lookup.find_in(b.world, b.scope, namespace, name, span, kinds)
        elif kinds == lookup.ANYTHING and name in b.locals:
            return None
        else:
            symbols = lookup.find(b.world, b.scope, name, span, kinds)
        if symbols is not None:
            return symbols
    return None


def _top_level(
    b: Binder, span: int, name_span: int, symbols: list[Symbol], type_arguments: list[TypeSyntax], use: int
) -> hir.Expression:
    if not symbols:
        return hir.Invalid(span, [])
    symbol = symbols[0]
    if isinstance(symbol, FunctionSymbol) and use != PATH:
        functions = [members.Member(each, _NO_PARAMETERS, ()) for each in symbols if isinstance(each, FunctionSymbol)]
        return pending.Group(span, name_span, functions, None, resolve_all(b, type_arguments))
    b.world.record(name_span, symbol)
    if isinstance(symbol, ConstantSymbol):
        if type_arguments:
            type_names.report_not_generic(b.world, symbol.name, name_span)
        return constants.read(b, symbol, span)
    if isinstance(symbol, Namespace):
        if use == PATH:
            return pending.NamespaceName(span, symbol)
        hint = f"Name something in it: `{symbol.full_name}.name`."
        return b.invalid(codes.NOT_A_VALUE, span, f"`{symbol.full_name}` is a namespace, not a value", hint)
    if isinstance(symbol, FunctionSymbol):
        hint = f"Call it first: `{symbol.name}(…)`."
        return b.invalid(codes.NOT_A_VALUE, span, f"`{symbol.name}` is a function, which has no members", hint)
    report_type(b, span, symbol.name, symbol if isinstance(symbol, TypeSymbol) else None, use)
    return hir.Invalid(span, [])


def resolve_all(b: Binder, written: list[TypeSyntax]) -> list[Type]:
    return [type_names.resolve(b.world, b.scope, each) for each in written] if written else NO_TYPES


def report_type(b: Binder, span: int, name: str, symbol: TypeSymbol | None, use: int) -> None:
    if use == PATH:
        hint = f"Its static members and cases are reached with `::`, as in `{name}::name`."
    elif symbol is None:
        hint = f"To convert a value, write `value as {name}`." if use == CALL else ""
    elif symbol.is_union:
        hint = f"Build one of its cases: `{name}::{symbol.cases[0].name if symbol.cases else 'case'}`."
    elif symbol.host is not None or "new" in symbol.members:
        hint = f"To make one, write `{name}::new(…)`."
    else:
        hint = "" if symbol.is_interface else f"To make one, write `new {name} {{ … }}`."
    b.error(codes.NOT_A_VALUE, span, f"`{name}` is a type, not a value", hint)
