"""Works out how a type is stored, and which methods it has beside the declared ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mewc.lir.derived import CaseConstructor, CaseTest, Derived, Hash, derive_same
from mewc.lir.fallbacks import fallback_for, has_optional_fields
from mewc.lir.model import Storage, TypeDefinition
from mewc.lir.text import TupleText, UnionText, derive_recursive_text, find_display
from mewc.lir.unions import UnionLayout
from mewc.symbols.model import FunctionSymbol, LibraryKind, TypeSymbol, Visibility

if TYPE_CHECKING:
    from mewc.lir.program import LoweredProgram


def define(program: LoweredProgram, symbol: TypeSymbol) -> TypeDefinition:
    case = program.unions.case_classes.get(symbol)
    if case is not None:
        return _define_case(symbol, case[0], case[1])
    definition = TypeDefinition(symbol, Storage.INTERFACE if symbol.is_interface else Storage.CLASS)
    definition.fields = symbol.fields
    definition.methods = list(symbol.methods)
    if symbol.conformances:
        definition.conformances = program.companions.split(symbol.conformances)
        definition.text = find_display(symbol)
    if _may_be_deserialized(program, symbol) and has_optional_fields(symbol):
        definition.fallbacks = {}
        for field in symbol.fields:
            if (fallback := fallback_for(program, symbol.own_type(), field)) is not None:
                definition.fallbacks[field] = _add(program, definition, fallback)
    if symbol.is_union:
        _define_union(program, definition)
    elif symbol.is_struct:
        definition.storage = Storage.STRUCT
        if symbol.is_tuple:
            definition.text = _add(program, definition, TupleText(program.unions, symbol.own_type()))
    else:
        return definition
    if program.usage(symbol.library).is_key(symbol):
        definition.same = _add(program, definition, derive_same(program.unions, symbol.own_type()))
        definition.hash = _add(program, definition, Hash(program.unions, symbol.own_type()))
    return definition


def _may_be_deserialized(program: LoweredProgram, symbol: TypeSymbol) -> bool:
    world, library = program.mir.world, symbol.library
    if not world.is_dotnet or symbol.name.startswith("$"):
        return False
    if library.kind is LibraryKind.PROGRAM:
        return world.host.is_open or library.uses_libraries()
    return library.kind is LibraryKind.LIBRARY


def _define_case(symbol: TypeSymbol, layout: UnionLayout, index: int) -> TypeDefinition:
    definition = TypeDefinition(symbol, Storage.CLASS)
    definition.base = layout.symbol.own_type()
    definition.fields = symbol.fields
    if not symbol.fields:
        definition.shared = [index + 1]
    return definition


def _define_union(program: LoweredProgram, definition: TypeDefinition) -> None:
    symbol = definition.symbol
    type = symbol.own_type()
    layout = program.unions.layout(symbol)
    definition.fields = layout.fields
    if layout.is_struct:
        definition.storage = Storage.STRUCT
    else:
        definition.is_abstract = True
    if (layout.is_struct or definition.text is None) and program.usage(symbol.library).is_printed(symbol):
        if layout.is_recursive:
            appender, text = derive_recursive_text(program, type)
            program.appenders[symbol] = _add(program, definition, appender)
            definition.text = _add(program, definition, text)
        else:
            definition.text = _add(program, definition, UnionText(program.unions, type, definition.text))
    if symbol.visibility is Visibility.PUBLIC and symbol.library.kind is not LibraryKind.PROGRAM:
        for case in symbol.cases:
            _add_unless_declared(program, definition, CaseConstructor(program.unions, type, case))
            _add_unless_declared(program, definition, CaseTest(program.unions, type, case))


def _add(program: LoweredProgram, definition: TypeDefinition, derived: Derived) -> FunctionSymbol:
    program.derived[derived.symbol] = derived
    definition.methods.append(derived.symbol)
    return derived.symbol


def _add_unless_declared(program: LoweredProgram, definition: TypeDefinition, derived: Derived) -> None:
    wanted = _parameter_types(derived.symbol)
    for method in definition.symbol.methods:
        if method.name == derived.symbol.name and _parameter_types(method) == wanted:
            return
    _add(program, definition, derived)


def _parameter_types(function: FunctionSymbol) -> list[object]:
    return [each.type.reference() if each.is_by_reference else each.type for each in function.parameters]
