"""The members that make a library's types feel like C#'s own: `foreach`, indexers, `==`, tags and sequence overloads.

No Mew code calls them. Each only hands its arguments on, to a method of Mew's or to a function of `std/dotnet/`.
"""

from __future__ import annotations

from typing import Final, final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.functions as functions
import mewc.cil.members as members
import mewc.cil.names as names
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.lir.model import Storage, TypeDefinition
from mewc.symbols import known
from mewc.symbols.host import is_host
from mewc.symbols.model import FunctionSymbol, LibraryKind, TypeSymbol, Visibility
from mewc.symbols.types import I32, VOID, NamedType, Type

SEQUENCE: Final = "System.Collections.Generic.IEnumerable`1"
_WALK: Final = "System.Collections.Generic.IEnumerator`1"
_PUBLIC: Final = flags.PUBLIC | flags.METHOD_HIDE_BY_SIG
_SPECIAL: Final = _PUBLIC | flags.METHOD_SPECIAL_NAME
_TAG: Final = "Tag"
_TAGS: Final = "Tags"


def is_seen_from_outside(symbol: TypeSymbol) -> bool:
    kind = symbol.library.kind
    return symbol.visibility is Visibility.PUBLIC and (kind is LibraryKind.LIBRARY or kind is LibraryKind.STD)


def mark_not_null(e: Emitter, type: int) -> None:
    attribute = framework.framework_type(e, "System.Runtime.CompilerServices.NullableContextAttribute")
    framework.add_attribute(e, type, attribute, [sig.U8], b"\x01")


def _has_member(symbol: TypeSymbol, names: list[str]) -> bool:
    return any([name in symbol.members or name == symbol.name for name in names])


@final
class Surface:
    """Those of one type. It plans their rows when it is made, after the type's own, and writes them after those."""

    def __init__(self, e: Emitter, definition: TypeDefinition) -> None:
        symbol = definition.symbol
        self.definition = definition
        self.type = symbol.own_type()
        self.is_sequence = known.ENUMERABLE.is_symbol(symbol)
        self.has_equality = definition.same is not None and not _has_member(symbol, ["op_Equality", "op_Inequality"])
        self.has_tag = symbol.is_union and not _has_member(symbol, [_TAG, _TAGS, f"get_{_TAG}"])
        self.indexers: list[tuple[FunctionSymbol, FunctionSymbol | None]] = []
        if not _has_member(symbol, ["Item", "get_Item", "set_Item"]):
            self.indexers = _indexers(definition)
        self.overloaded = [] if definition.storage is Storage.INTERFACE else taking_sequences(definition.methods)
        count = 2 * self.is_sequence + 2 * self.has_equality + self.has_tag + len(self.overloaded)
        for _ in range(count + sum([1 if put is None else 2 for _, put in self.indexers])):
            e.plan_method()
        self.tags = e.plan_type() if self.has_tag else 0
        for _ in range(1 + len(symbol.cases) if self.has_tag else 0):
            e.plan_field()

    def write(self, e: Emitter, token: int) -> None:
        symbol = self.definition.symbol
        mark_not_null(e, token)
        for function in self.overloaded:
            write_overload(e, function)
        e.enter(symbol.type_parameters, [])
        if self.is_sequence:
            _write_enumerators(e, token, symbol.type_parameters[0])
        if self.has_equality:
            self._write_comparison(e, "op_Equality")
            self._write_comparison(e, "op_Inequality")
        for at, put in self.indexers:
            self._write_indexer(e, token, at, put)
        if self.indexers:
            framework.mark(e, token, "System.Reflection.DefaultMember", "Item")
        if self.has_tag:
            self._write_tag(e, token)

    def _write_comparison(self, e: Emitter, name: str) -> None:
        own = types.encode(e, self.type)
        code = e.begin_body()
        code.load_argument(0)
        code.load_argument(1)
        framework.call_generic_runtime(
            e, known.GENERIC_EQUAL.name, own, sig.BOOL, [framework.FIRST_METHOD_ARGUMENT] * 2
        )
        if name == "op_Inequality":
            code.load_i32(0)
            code.emit(op.CEQ)
        writing.add_made_method(e, _SPECIAL | flags.STATIC, name, sig.method(False, 0, sig.BOOL, [own, own]))

    def _write_indexer(self, e: Emitter, token: int, at: FunctionSymbol, put: FunctionSymbol | None) -> None:
        getter = self._write_accessor(e, "get_Item", at)
        setter = 0 if put is None else self._write_accessor(e, "set_Item", put)
        e.module.add_property(token, "Item", types.encode(e, at.result), getter, setter, members.parameter_types(e, at))

    def _write_accessor(self, e: Emitter, name: str, method: FunctionSymbol) -> int:
        code = e.begin_body()
        for index in range(1 + len(method.parameters)):
            code.load_argument(index)
        _call(e, members.method_of(e, self.type, method), method)
        token = writing.add_made_method(e, _SPECIAL, name, members.signature(e, method))
        for index, parameter in enumerate(method.parameters):
            e.module.add_parameter(0, index + 1, parameter.name)
        return token

    def _write_tag(self, e: Emitter, token: int) -> None:
        """A nested type has the type parameters of the one around it as its own."""
        symbol = self.definition.symbol
        tags = sig.named(self.tags, True)
        if symbol.type_parameters:
            tags = sig.instance(tags, types.encode_all(e, self.type.arguments))
        code = e.begin_body()
        code.load_argument(0)
        code.emit_token(op.LDFLD, members.field_token(e, self.type, self.definition.fields[0]))
        getter = writing.add_made_method(e, _SPECIAL, f"get_{_TAG}", sig.method(True, 0, tags, []))
        e.module.add_property(token, _TAG, tags, getter, 0, [])
        enum = framework.framework_type(e, "System.Enum")
        e.module.nest(e.module.add_type(flags.TYPE_NESTED_PUBLIC | flags.TYPE_SEALED, "", _TAGS, enum), token)
        writing.add_generics(e, self.tags, symbol.type_parameters)
        e.module.add_field(flags.PUBLIC | flags.FIELD_SPECIAL, "value__", sig.I32)
        for case in symbol.cases:
            field = e.module.add_field(flags.PUBLIC | flags.STATIC | flags.FIELD_LITERAL, case.name, tags)
            writing.set_constant(e, field, I32, case.index + 1)


def _indexers(definition: TypeDefinition) -> list[tuple[FunctionSymbol, FunctionSymbol | None]]:
    reads: dict[Type, FunctionSymbol] = {}
    writes: dict[tuple[Type, ...], FunctionSymbol] = {}
    for conformance in definition.conformances:
        for required, method in conformance.methods.items():
            if known.AT.matches(required):
                reads.setdefault(conformance.interface.arguments[0], method)
            elif known.PUT.matches(required):
                writes[conformance.interface.arguments] = method
    return [(at, writes.get((key, at.result))) for key, at in reads.items()]


def _call(e: Emitter, token: int, function: FunctionSymbol) -> None:
    given = len(function.parameters) + (0 if function.receiver is None else 1)
    e.code.call(op.CALL, token, (0 if function.result is VOID else 1) - given)


def _write_enumerators(e: Emitter, token: int, element: Type) -> None:
    """`Enumerable<T>` extends `IEnumerable<T>`, and has the bodies of both `GetEnumerator`s."""
    generic = e.module.type_spec(_instance(e, SEQUENCE, types.encode(e, element)))
    typed_walk = _instance(e, _WALK, framework.FIRST_TYPE_ARGUMENT)
    plain = framework.framework_type(e, "System.Collections.IEnumerable")
    for interface, walk in [
        (generic, typed_walk),
        (plain, framework.framework_class(e, "System.Collections.IEnumerator")),
    ]:
        e.module.add_interface(token, interface)
        code = e.begin_body()
        code.load_argument(0)
        code.call(op.CALL, members.method_token(e, e.program.std_function(known.WALK_FOR_HOST), (element,)), 0)
        signature = sig.method(True, 0, walk, [])
        explicit = flags.PRIVATE | flags.METHOD_VIRTUAL | flags.METHOD_FINAL | flags.METHOD_HIDE_BY_SIG
        body = writing.add_made_method(e, explicit, "$GetEnumerator", signature)
        e.module.add_override(token, body, e.module.member_ref(interface, "GetEnumerator", signature))


def _instance(e: Emitter, generic: str, argument: bytes) -> bytes:
    return sig.instance(framework.framework_class(e, generic), [argument])


def taking_sequences(methods: list[FunctionSymbol]) -> list[FunctionSymbol]:
    """Those that get an overload for .NET's sequences, unless one that could clash with it has been written."""
    by_hand = {each.name for each in methods if any([is_host(parameter.type) for parameter in each.parameters])}
    return [
        each
        for each in methods
        if each.visibility is Visibility.PUBLIC and each.has_body() and each.accessor_of is None
        if each.name not in by_hand and any([known.ENUMERABLE.matches(given.type) for given in each.parameters])
    ]


def write_overload(e: Emitter, function: FunctionSymbol) -> int:
    """Takes an `IEnumerable<T>` for each `Enumerable<T>`, so that an array or any other sequence will do."""
    members.enter_function(e, function)
    receiver = function.receiver
    has_this = receiver is not None and members.home_of(function) is not None
    parameters = members.parameter_types(e, function)
    code = e.begin_body()
    first = 0 if receiver is None else 1
    if receiver is not None:
        code.load_argument(0)
    for index, parameter in enumerate(function.parameters):
        code.load_argument(first + index)
        type = parameter.type
        if isinstance(type, NamedType) and known.ENUMERABLE.matches(type):
            parameters[index] = _instance(e, SEQUENCE, types.encode(e, type.arguments[0]))
            adapter = e.program.std_function(known.SEQUENCE_FROM_HOST)
            code.call(op.CALL, members.method_token(e, adapter, type.arguments), 0)
    if receiver is not None and not has_this:
        parameters.insert(0, (sig.BY_REF if receiver.is_by_reference else b"") + types.encode(e, receiver.type))
    _call(e, members.method_token(e, function, tuple(function.generics)), function)
    signature = sig.method(has_this, len(e.scope.of_method), types.encode(e, function.result), parameters)
    token = writing.add_made_method(
        e, _PUBLIC | (0 if has_this else flags.STATIC), names.method_name(function), signature
    )
    functions.add_parameters(e, function, not has_this)
    writing.add_generics(e, token, e.scope.of_method)
    return token
