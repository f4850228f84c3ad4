""".NET attributes on Mew declarations. A named argument is a constructor's parameter, or else a member to set."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.constants as constants
import mewc.hir.bodies.expressions as expressions
import mewc.hir.declarations.host_members as host_members
import mewc.hir.declarations.lookup as lookup
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.members as members
import mewc.hir.dotnet.restrictions as restrictions
import mewc.hir.fixes as fixes
import mewc.hir.nodes as hir
import mewc.interop.lookup as host_lookup
import mewc.interop.relations as relations
import mewc.syntax.declarations as syntax
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import span_file_id
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import VALUE
from mewc.hir.declarations.codes import BAD_ATTRIBUTE
from mewc.hir.declarations.host_types import report_obsolete
from mewc.hir.declarations.modifiers import may_be_dotnet
from mewc.hir.declarations.scopes import Scope
from mewc.hir.declarations.world import World
from mewc.hir.dotnet.candidates import Arguments
from mewc.symbols.host import AttributeValue, HostAttribute, host_name
from mewc.symbols.model import Declared, FieldSymbol, FunctionSymbol, Library, PropertySymbol, TypeSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import ANY, ERROR, UNIT, ArrayType, NamedType, Primitive, Type

# The bits of System.AttributeTargets.
_CLASS: Final = 0x4
_STRUCT: Final = 0x8
_METHOD: Final = 0x40
_PROPERTY: Final = 0x80
_FIELD: Final = 0x100
_INTERFACE: Final = 0x400

# A compiler turns these into flags and tables, so written as attributes they would do nothing.
_NOT_STORED: Final = """
    ComImport DllImport FieldOffset MarshalAs MethodImpl NonSerialized PreserveSig Serializable SpecialName StructLayout
    IsByRefLike IsReadOnly InlineArray UnmanagedCallersOnly ModuleInitializer
""".split()


def bind_all(world: World, library: Library) -> None:
    declared: list[Declared] = [*library.types, *library.functions]
    for type in library.types:
        declared.extend([*type.fields, *type.properties])
    by_span = {each.span: each for each in declared if not isinstance(each, FunctionSymbol) or not each.accessor_of}
    waiting, world.attributed = world.attributed, []
    for declaration in waiting:
        scope = Scope(world.files[span_file_id(declaration.span)], None, None)
        b = constants.binder_for(world, scope, "", declaration.span)
        for written in declaration.attributes:
            if may_be_dotnet(written):
                _bind(b, written, by_span.get(declaration.name_span))


def _bind(b: Binder, written: syntax.Attribute, target: Declared | None) -> None:
    type = _find(b, written)
    if type is None:
        return
    complaint = _misplacement(b, type, target)
    if complaint or target is None:
        b.error(BAD_ATTRIBUTE, written.span, f"`[{written.name}]` {complaint}")
        return
    constructors = host_members.find(b.world, type, "new")
    functions = [each.symbol for each in constructors if isinstance(each.symbol, FunctionSymbol)]
    if not functions:
        b.error(BAD_ATTRIBUTE, written.span, f"`[{written.name}]` has no public constructor")
        return
    parameters = [parameter.name for function in functions for parameter in function.parameters]
    settings = [
        each for each in written.arguments if isinstance(each, ast.NamedArgument) and each.name not in parameters
    ]
    given = [each for each in written.arguments if each not in settings]
    values = [expressions.bind(b, each.value if isinstance(each, ast.NamedArgument) else each, None) for each in given]
    arguments = Arguments(
        written.span, values, [each.name if isinstance(each, ast.NamedArgument) else "" for each in given]
    )
    chosen = calls.select_one(b, constructors, arguments, written.name_span)
    if chosen is None or not restrictions.allows(b, chosen.function, written.name_span):
        return
    attribute = HostAttribute(chosen.function)
    attribute.arguments = [_constant(b, value) for value in calls.arrange(b, chosen, arguments, written.name_span)]
    for setting in settings:
        _set(b, attribute, type, setting)
    if not b.world.host.leaves_out(b.world.host.records[type.symbol].marks):
        target.host_attributes = [*(target.host_attributes or []), attribute]


def _find(b: Binder, written: syntax.Attribute) -> NamedType | None:
    world = b.world
    for name in (written.name + "Attribute", written.name):
        found = lookup.find(world, b.scope, name, written.name_span, lookup.TYPES)
        symbol = found[0] if found else None
        if found is not None and symbol is None:
            return None
        if isinstance(symbol, TypeSymbol) and symbol.host is not None and not symbol.type_parameters:
            if relations.is_a(world.host, symbol.own_type(), world.host.core_type("System.Attribute")):
                world.record(written.name_span, symbol)
                is_usable = report_obsolete(world, name, world.host.records[symbol].marks, written.name_span)
                return symbol.own_type() if is_usable else None
    error = b.error(BAD_ATTRIBUTE, written.span, f"There is no attribute `{written.name}`")
    home = lookup.missing_use(world, b.scope, written.name + "Attribute")
    if home:
        error.hint = f"Add `use {home};` at the top of the file."
        fixes.add_use(error, b.scope.file.tree, home)
    else:
        error.hint = "Mew's own are in lower case, and one of .NET's needs a `use` of its namespace."
    return None


def _misplacement(b: Binder, type: NamedType, target: Declared | None) -> str:
    host = b.world.host
    if type.symbol.name.removesuffix("Attribute") in _NOT_STORED and type.symbol.namespace.startswith("System"):
        return "tells a C# compiler what to write, which Mew does not follow"
    usages = [host.records[owner.symbol].marks.get("AttributeUsage") for owner in host_lookup.lineage(host, [type])]
    usage = next(each for each in usages if each)
    kind = _METHOD if isinstance(target, FunctionSymbol) else _FIELD if isinstance(target, FieldSymbol) else _PROPERTY
    if isinstance(target, TypeSymbol):
        kind = _INTERFACE if target.is_interface else _STRUCT if target.is_struct else _CLASS
    if target is None or not usage[0] & kind:
        return "cannot be used on this declaration"
    is_repeated = any([earlier.constructor.owner is type for earlier in target.host_attributes or []])
    return "is given twice" if is_repeated and not usage[-1] else ""


def _set(b: Binder, attribute: HostAttribute, type: NamedType, setting: ast.NamedArgument) -> None:
    name = setting.name
    found = members.of_values(b, type, name, VALUE)
    member = found[0].symbol if found else None
    if any([earlier[0] == name for earlier in attribute.settings]):
        b.error(codes.REPEATED_ARGUMENT, setting.name_span, f"`{name}` is given twice")
    elif isinstance(member, FieldSymbol) or (isinstance(member, PropertySymbol) and member.setter is not None):
        b.world.record(setting.name_span, member)
        value = conversions.convert(b, expressions.bind(b, setting.value, member.type), member.type)
        attribute.settings.append((name, isinstance(member, FieldSymbol), _constant(b, value)))
    else:
        title = f"`{type}` has no parameter `{name}`, and no such member to set"
        b.error(
            codes.UNKNOWN_PARAMETER, setting.name_span, title, lookup.suggest(name, host_members.names(b.world, type))
        )


def _can_be_stored(type: Type) -> bool:
    if isinstance(type, NamedType):
        return type.symbol.host is not None and (
            type.symbol.host.underlying is not None or host_name(type) == "System.Type"
        )
    if isinstance(type, ArrayType):
        return not isinstance(type.element, ArrayType) and _can_be_stored(type.element)
    return isinstance(type, Primitive) and type is not UNIT and type.name != "char"


def _constant(b: Binder, value: hir.Expression) -> AttributeValue:
    type = value.type
    if type.has_error:
        return AttributeValue(ERROR, None)
    if not _can_be_stored(type):
        b.error(codes.NOT_CONSTANT, value.span, f"An attribute cannot hold a value of `{type}`")
        return AttributeValue(ERROR, None)
    if isinstance(value, hir.ArrayLiteral):
        return AttributeValue(type, [_constant(b, each) for each in value.values])
    if isinstance(value, hir.Convert) and value.conversion is Conversion.UPCAST and type is ANY:
        return AttributeValue(ANY, _constant(b, value.operand))
    return AttributeValue(type, constants.required_value(b, value))
