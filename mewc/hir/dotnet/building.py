"""Small pieces of HIR that the other files are built from."""

from __future__ import annotations

import os

import mewc.hir.declarations.declare as declare
import mewc.hir.nodes as hir
import mewc.interop.host_members as host_members
import mewc.interop.lookup as lookup
from mewc.diagnostics.model import InternalError
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.lookup import BRIDGE
from mewc.interop.importer import NULLABLE
from mewc.symbols import known
from mewc.symbols.host import HostAccess, host_name
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.operators import Unary
from mewc.symbols.types import BOOL, NamedType, Primitive, Type
from mewc.syntax.parser import parse
from mewc.toolchain.locations import PACKAGE_FOLDER


def argument_of(type: Type, generic: str) -> Type | None:
    """The `T` of a type that is this .NET generic type."""
    return type.arguments[0] if isinstance(type, NamedType) and host_name(type) == generic else None


def nullable_of(type: Type) -> Type | None:
    return argument_of(type, NULLABLE)


def option_of(type: Type) -> Type | None:
    return type.arguments[0] if isinstance(type, NamedType) and known.OPTION.matches(type) else None


def call(
    b: Binder,
    owner: NamedType,
    name: str,
    receiver: hir.Expression | None,
    arguments: list[hir.Expression],
    span: int,
    result: Type | None = None,
) -> hir.Expression:
    """Of the framework's method that has exactly these parameters, and this result if one is given."""
    given = [argument.type for argument in arguments]
    for found in lookup.find(b.world.host, [owner], name):
        function, declarer = found.symbol, found.owner
        if isinstance(function, FunctionSymbol) and not function.type_parameters:
            type = declarer.specialize(function.result)
            if [declarer.specialize(each.type) for each in function.parameters] == given and result in (None, type):
                return hir.Call(type, span, function, declarer.arguments, receiver, arguments)
    raise InternalError(f"the framework lacks {owner}::{name} for {given}")


def made_call(b: Binder, owner: NamedType, access: HostAccess, taken: Type, value: hir.Expression) -> hir.Expression:
    """Turns the value into the `owner`, in a way for which .NET has instructions and no method."""
    symbol = owner.symbol
    name = access.name.lower()
    made = b.world.host.imported_members.setdefault((symbol, "$" + name), [])
    if not made:
        made.append(host_members.made_function(b.world.host, symbol, name, access, [taken], symbol.own_type()))
    assert isinstance(made[0], FunctionSymbol)
    return hir.Call(owner, value.span, made[0], owner.arguments, None, [value])


def zero(b: Binder, type: Type, span: int) -> hir.Expression:
    """What C# calls `default`."""
    if type.is_nullable:
        return hir.Literal(type, span, None)
    if isinstance(type, Primitive) and (type.is_number or type is BOOL):
        return hir.Literal(type, span, False if type is BOOL else 0.0 if type.is_float else 0)
    return hir.Call(type, span, b.world.known_function(known.ZERO), (type,), None, [])


def temporary(value: hir.Expression) -> hir.Let:
    variable = Variable("", value.span, value.type, False)
    variable.is_changed_in_place = value.type.is_struct
    return hir.Let(value.span, variable, value)


def read(let: hir.Let) -> hir.Expression:
    return hir.Read(let.span, let.variable)


def after(statements: list[hir.Statement], value: hir.Expression) -> hir.Expression:
    return hir.BlockExpression(value.type, value.span, statements, value)


def parts_of(whole: hir.Let) -> list[hir.Expression]:
    """Of a tuple."""
    type = whole.variable.type
    assert isinstance(type, NamedType)
    return [hir.Field(type.specialize(field.type), whole.span, read(whole), field) for field in type.symbol.fields]


def negated(test: hir.Expression) -> hir.Expression:
    return hir.UnaryOperation(BOOL, test.span, Unary.NOT, test)


def none(option: Type, span: int) -> hir.Expression:
    return hir.NewCase(option, span, known.NONE.of(option), [])


def some_if(option: Type, is_present: hir.Expression, payload: hir.Expression) -> hir.Expression:
    span = payload.span
    some = hir.NewCase(option, span, known.SOME.of(option), [payload])
    return hir.Conditional(option, span, is_present, some, none(option, span))


def lambda_in(made: hir.Expression) -> hir.Lambda | None:
    """A method as a value is a block that first holds its receiver."""
    value = made.value if isinstance(made, hir.BlockExpression) else made
    return value if isinstance(value, hir.Lambda) else None


def when(condition: hir.Expression, action: hir.Expression) -> hir.Statement:
    span = action.span
    return hir.If(span, condition, hir.Block(span, [hir.Evaluate(span, action)]), None)


def bridge_call(
    b: Binder, part: str, name: str, types: tuple[Type, ...], arguments: list[hir.Expression]
) -> hir.Expression:
    """Of a function in PART.mew, which joins a library at need. In `std` it would make every program open the index."""
    world, library = b.world, b.function.library
    for _ in ("as it is", "once declared"):
        namespace = world.root.children.get(BRIDGE)
        for function in [] if namespace is None else namespace.members.get(name, []):
            if function.library is library and isinstance(function, FunctionSymbol):
                result = function.result.substitute(function.generics, types)
                return hir.Call(result, arguments[0].span, function, types, None, arguments)
        with open(os.path.join(PACKAGE_FOLDER, "hir", "dotnet", f"{part}.mew"), "rb") as source:
            data = source.read()
        tree = parse(world.sources.add(f"{library.name}.{part}.mew", data.decode(), data))
        declare.declare_files(world, library, [tree], [len(library.file_ids)])
    raise AssertionError(name)
