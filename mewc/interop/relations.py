"""Which types a value also has at run time, by inheritance and variance, and which constraints a type meets."""

from __future__ import annotations

from typing import Final

import mewc.interop.records as records
import mewc.symbols.known as known
from mewc.interop.importer import NULLABLE, Generic, Importer
from mewc.symbols.host import host_name, is_stack_only
from mewc.symbols.model import TypeSymbol, Visibility
from mewc.symbols.types import ANY, VOID, ArrayType, FunctionType, NamedType, Primitive, Type, TypeParameter

# The flags of a type parameter.
COVARIANT: Final = 0x1
CONTRAVARIANT: Final = 0x2
_CLASS: Final = 0x4
_STRUCT: Final = 0x8
_CONSTRUCTOR: Final = 0x10
_ALLOWS_REF_STRUCT: Final = 0x20

_ARRAY_INTERFACES: Final = ["System.Collections.Generic.IList`1", "System.Collections.Generic.IReadOnlyList`1"]


def supertypes(importer: Importer, type: Type) -> list[NamedType]:
    """The named types that a value of this type is, its own among them. System.Object is left out."""
    found = importer.supertype_cache.get(type)
    if found is not None:
        return found
    direct: list[Type] = []
    named = importer.as_host_type(type)
    if named is not None:
        direct.append(named)
    if isinstance(type, ArrayType):
        direct.extend([importer.core_type(name, (type.element,)) for name in _ARRAY_INTERFACES])
    elif isinstance(type, TypeParameter):
        direct.extend([bound for bound in type.bounds if not known.DISPLAY.matches(bound)])
    elif isinstance(type, NamedType) and type.symbol.is_tuple:
        parts = type.arguments
        direct.extend([type, *importer.inherited(importer.core_type(f"System.ValueTuple`{len(parts)}", parts))])
    elif isinstance(type, NamedType) and named is None:
        direct.extend([type, *[type.specialize(each.interface) for each in type.symbol.conformances]])
    closure: dict[NamedType, None] = {}
    for each in direct:
        if isinstance(each, NamedType):
            closure[each] = None
            if each.symbol.host is not None:
                closure |= dict.fromkeys(importer.inherited(each))
    found = list(closure)
    if named is not None:  # A Mew type may yet be given more interfaces.
        importer.supertype_cache[type] = found
    return found


def views(importer: Importer, type: Type, symbol: TypeSymbol) -> list[NamedType]:
    """The instantiations of `symbol` among a type's supertypes."""
    if symbol.is_interface:
        return [each for each in supertypes(importer, type) if each.symbol is symbol]
    base = type if isinstance(type, NamedType) else None if symbol.is_struct else importer.as_host_type(type)
    while base is not None and base.symbol is not symbol:
        base = None if symbol.is_struct else importer.base_of(base)
    return [] if base is None else [base]


def variance(importer: Importer, parameter: TypeParameter) -> int:
    generic = importer.generics.get(parameter)
    return 0 if generic is None else generic.flags & (COVARIANT | CONTRAVARIANT)


def is_a(importer: Importer, source: Type, target: Type) -> bool:
    """Whether there is an identity, reference or boxing conversion."""
    return source is target or (not is_stack_only(source) and _inherits(importer, source, target))


def is_reference_to(importer: Importer, source: Type, target: Type) -> bool:
    """Whether there is one that changes no bits, as variance needs."""
    return source is target or (source.is_nullable and _inherits(importer, source, target))


def _inherits(importer: Importer, source: Type, target: Type) -> bool:
    if target is ANY:
        return source is not VOID
    if isinstance(target, ArrayType):
        return isinstance(source, ArrayType) and is_reference_to(importer, source.element, target.element)
    if isinstance(target, FunctionType):
        return isinstance(source, FunctionType) and stands_in_for(importer, source, target)
    if not isinstance(target, NamedType) or not target.is_nullable:
        return False
    for view in views(importer, source, target.symbol):
        if view is target or _varies_to(importer, view, target, isinstance(source, ArrayType)):
            return True
    return False


def stands_in_for(importer: Importer, function: FunctionType, wanted: FunctionType) -> bool:
    if len(function.parameters) != len(wanted.parameters):
        return False
    pairs = zip(wanted.parameters, function.parameters, strict=True)
    takes_them = all([is_reference_to(importer, given, taken) for given, taken in pairs])
    return takes_them and is_reference_to(importer, function.result, wanted.result)


def _varies_to(importer: Importer, view: NamedType, target: NamedType, is_array: bool) -> bool:
    for index, parameter in enumerate(view.symbol.type_parameters):
        ours, theirs = view.arguments[index], target.arguments[index]
        direction = COVARIANT if is_array else variance(importer, parameter)
        if direction == CONTRAVARIANT:
            ours, theirs = theirs, ours
        if ours is not theirs and not (direction and is_reference_to(importer, ours, theirs)):
            return False
    return True


def meets(importer: Importer, type: Type, constraint: Type) -> bool:
    return type is constraint or _inherits(importer, type, constraint)


def is_value_type(type: Type) -> bool:
    """Not so for a union, whose layout is the compiler's to choose."""
    return type.is_struct or (isinstance(type, Primitive) and not type.is_nullable)


def constraints(importer: Importer, parameter: TypeParameter) -> list[Type]:
    generic = importer.generics[parameter]
    if generic.constraints is None:
        stored = [each for each in generic.stored_constraints if not generic.flags & _STRUCT or _is_more(each)]
        generic.constraints = [importer.decode(each, generic.owner, generic.siblings) for each in stored]
    return generic.constraints


def _is_more(stored: object) -> bool:
    """Whether a constraint says more than `struct` or `unmanaged`, which metadata also lists as System.ValueType."""
    return (stored[-1] if isinstance(stored, tuple) else stored) != "System.ValueType"


def allows_ref_struct(importer: Importer, parameter: TypeParameter) -> bool:
    return bool(importer.generics[parameter].flags & _ALLOWS_REF_STRUCT)


def is_constrained(importer: Importer, parameter: TypeParameter) -> bool:
    generic = importer.generics[parameter]
    return bool(generic.flags & (_CLASS | _STRUCT | _CONSTRUCTOR) or generic.stored_constraints)


def unmet(importer: Importer, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> str:
    """Why these cannot be the type arguments, in a sentence. The bounds of Mew's own parameters are not looked at."""
    for parameter, argument in zip(parameters, arguments, strict=True):
        if argument.has_error or argument is parameter:
            continue
        generic = importer.generics.get(parameter)
        flags = 0 if generic is None else generic.flags
        if is_stack_only(argument) and not flags & _ALLOWS_REF_STRUCT:
            return f"`{argument}` lives on the stack only, so it cannot be the type argument `{parameter}`"
        if _has_static_abstract(importer, argument):
            return f"`{argument}` has static members that only its implementers supply, so it is no type argument"
        if generic is None:
            continue
        if flags & _CLASS and not argument.is_nullable:
            return f"`{argument}` is not a reference type, as `{parameter}` requires"
        if flags & _STRUCT and (not is_value_type(argument) or host_name(argument) == NULLABLE):
            return f"`{argument}` is not a struct, as `{parameter}` requires"
        if flags & _STRUCT and _is_unmanaged(generic) and _holds_reference(argument):
            return f"`{argument}` holds a reference, and `{parameter}` must be unmanaged"
        if flags & _CONSTRUCTOR and not _has_empty_constructor(importer, argument):
            return f"`{argument}` has no public constructor without arguments, as `{parameter}` requires"
        for constraint in constraints(importer, parameter):
            wanted = constraint.substitute(parameters, arguments)
            if not wanted.has_error and not meets(importer, argument, wanted):
                verb = "implement" if isinstance(wanted, NamedType) and wanted.symbol.is_interface else "derive from"
                return f"`{argument}` does not {verb} `{wanted}`, as `{parameter}` requires"
    return ""


def _is_unmanaged(generic: Generic) -> bool:
    return any([isinstance(each, tuple) and not _is_more(each) for each in generic.stored_constraints])


def _holds_reference(type: Type) -> bool:
    """As far as can be seen: the private fields of a .NET struct are not in the index."""
    if not isinstance(type, NamedType) or not type.is_struct:
        return not is_value_type(type)
    return any([_holds_reference(type.specialize(part)) for part in type.symbol.part_types()])


def _has_static_abstract(importer: Importer, type: Type) -> bool:
    if not isinstance(type, NamedType) or not type.symbol.is_interface or type.symbol not in importer.records:
        return False
    flags = [importer.records[each.symbol].flags for each in supertypes(importer, type)]
    return any([each & records.HAS_STATIC_ABSTRACT for each in flags])


def _has_empty_constructor(importer: Importer, type: Type) -> bool:
    if is_value_type(type) or type is ANY:
        return True
    if not isinstance(type, NamedType) or type.symbol.is_interface or type.symbol.is_union:
        return False
    record = importer.records.get(type.symbol)
    if record is None:
        return not type.symbol.fields and type.symbol.visibility is Visibility.PUBLIC
    is_open = record.flags & (records.HAS_EMPTY_CONSTRUCTOR | records.ABSTRACT) == records.HAS_EMPTY_CONSTRUCTOR
    return is_open and "RequiredMember" not in record.marks
