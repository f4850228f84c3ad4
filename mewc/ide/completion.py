"""What can be written at the cursor."""

from __future__ import annotations

from mewc.diagnostics.source import span_start
from mewc.hir.declarations import bounds, lookup, members, type_names
from mewc.hir.declarations.scopes import Scope
from mewc.hir.tasks.graph import TaskSymbol
from mewc.ide.analysis import Analysis, covers
from mewc.ide.cursor import Cursor
from mewc.ide.dotnet_members import borrowed, is_worth_offering
from mewc.ide.signatures import find_call
from mewc.symbols.model import FieldSymbol, FunctionSymbol, Namespace, PropertySymbol, Symbol, TypeSymbol, Variable
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import I32, PRIMITIVES_BY_NAME, ArrayType, NamedType
from mewc.syntax.expressions import CaseName, NewObject
from mewc.syntax.nodes import AssociatedType, CasePattern, Identifier, TypeSyntax
from mewc.syntax.nodes import NamedType as NamedTypeSyntax
from mewc.syntax.tasks import TaskDeclaration
from mewc.syntax.tokens import KEYWORDS, Kind

_WORDS = [*KEYWORDS, "async", "await", "const", "defer", "try"]
# After these, the name is a new one.
_DECLARING = (Kind.LET, Kind.MUT, Kind.FN, Kind.TYPE, Kind.UNION, Kind.INTERFACE, Kind.FIELD)
_BEFORE_TYPES = (Kind.ARROW, Kind.AS, Kind.IS, Kind.NEW, Kind.IMPL, Kind.ELLIPSIS)


def complete(analysis: Analysis, cursor: Cursor) -> tuple[list[Symbol], list[str]]:
    """The symbols, nearest first, and the keywords."""
    if not cursor.is_in_code:
        return [], []
    before = cursor.kind_back(1)
    if cursor.words[-1:] == ["const"] or _is_in_binding(cursor):
        return [], []
    if before in _DECLARING:
        starts_field = before == Kind.MUT and cursor.kind_back(2) != Kind.LET
        return [], ["mut"] if before == Kind.LET else ["field"] if starts_field else []
    # Past the end of the last item, as in a block that is still open, the cursor belongs to that item.
    is_after_item = before in (Kind.SEMICOLON, Kind.RIGHT_BRACE) and not _is_open(cursor)
    is_inside = is_after_item or len(cursor.tree.path_to(cursor.offset)) > 1
    place = cursor.offset if is_inside and before not in (Kind.DOT, Kind.DOUBLE_COLON) else cursor.anchor
    function = analysis.enter(cursor.tree, place) if before != Kind.USE else None
    scope = analysis.scope_at(cursor.tree, place)
    with analysis.quietly():
        if before == Kind.USE:
            return _namespaces(lookup.visible(analysis.world, scope, analysis.world.root)), []
        if before in (Kind.DOT, Kind.DOUBLE_COLON):
            return _after_separator(analysis, cursor, scope), []
        if _is_among_needs(cursor):
            return [symbol for _, symbol in analysis.references if isinstance(symbol, TaskSymbol)], []
        fields = _unwritten_fields(analysis, cursor, scope, place)
        if fields is not None:
            return fields, []
        top_level = lookup.visible(analysis.world, scope)
        types = [*_type_parameters(scope), *[Symbol(name, 0) for name in PRIMITIVES_BY_NAME]]
        if before in _BEFORE_TYPES or _is_in_type(cursor):
            return [*types, *_type_names(top_level)], ["fn"]
        own = members.all_of(analysis.world, scope, scope.owner) if scope.owner and function else []
        has_self = function is not None and function.receiver is not None
        own = [member for member in own if has_self or member.is_static]
    return [*_variables(analysis, cursor, function, place), *own, *top_level, *types], _WORDS


def _is_in_binding(cursor: Cursor) -> bool:
    """As in `let (a, `, where the name is a new one."""
    count = 1
    while cursor.kind_back(count) in (Kind.LEFT_PAREN, Kind.RIGHT_PAREN, Kind.COMMA, Kind.NAME, Kind.MUT):
        count += 1
    starts_pattern = cursor.kind_back(count) in (Kind.LET, Kind.FOR) and cursor.kind_back(count - 1) == Kind.LEFT_PAREN
    return starts_pattern and cursor.kind_back(1) in (Kind.LEFT_PAREN, Kind.COMMA)


def _is_among_needs(cursor: Cursor) -> bool:
    """As in `task pack : compile, `."""
    kinds = cursor.kinds
    is_in_header = Kind.LEFT_BRACE not in kinds and kinds.count(Kind.LEFT_PAREN) == kinds.count(Kind.RIGHT_PAREN)
    if not is_in_header or Kind.COLON not in kinds or cursor.kind_back(1) not in (Kind.COLON, Kind.COMMA):
        return False
    return any(isinstance(node, TaskDeclaration) for node in cursor.tree.path_to(cursor.anchor))


def _is_open(cursor: Cursor) -> bool:
    return cursor.kinds.count(Kind.LEFT_BRACE) > cursor.kinds.count(Kind.RIGHT_BRACE)


def _is_in_type(cursor: Cursor) -> bool:
    """Whether the node at the anchor is a type that is being written, and not a finished one before the cursor."""
    goes_on = cursor.kind_back(1) in (Kind.COLON, Kind.LESS, Kind.COMMA, Kind.LEFT_PAREN, Kind.FOR, Kind.PLUS)
    return goes_on and isinstance(cursor.tree.path_to(cursor.anchor)[-1], TypeSyntax)


def _namespaces(symbols: list[Symbol]) -> list[Symbol]:
    return [symbol for symbol in symbols if isinstance(symbol, Namespace)]


def _type_names(symbols: list[Symbol]) -> list[Symbol]:
    return [symbol for symbol in symbols if isinstance(symbol, (TypeSymbol, Namespace))]


def _type_parameters(scope: Scope | None) -> list[Symbol]:
    if scope is None:
        return []
    return [Symbol(name, 0) for name in scope.types] + _type_parameters(scope.parent)


def _variables(analysis: Analysis, cursor: Cursor, function: FunctionSymbol | None, place: int) -> list[Symbol]:
    if function is None:
        return []
    recorded = [symbol for _, symbol in analysis.references if isinstance(symbol, Variable) and symbol.span]
    # The top-level statements' variables have the rest of the file as their scope, but no function sees them.
    body = analysis.world.origin(function).syntax
    assert body is not None
    in_scope = [
        variable
        for variable in dict.fromkeys(recorded)
        if covers(variable.scope, cursor.tree, place)
        and span_start(variable.scope) < cursor.offset
        and body.start <= span_start(variable.span)
    ]
    in_scope.sort(key=lambda variable: -variable.span)
    return [*in_scope, *function.parameters]


def _after_separator(analysis: Analysis, cursor: Cursor, scope: Scope) -> list[Symbol]:
    end = cursor.ends[-1]
    type = analysis.searched_type(cursor.tree, end)
    node = cursor.tree.path_to(end)[-1]
    if isinstance(node, AssociatedType):
        interfaces = bounds.interfaces(analysis.world, type_names.resolve(analysis.world, scope, node.owner))
        parameters = [parameter for interface in interfaces for parameter in interface.symbol.type_parameters]
        return [Symbol(parameter.name, 0) for parameter in parameters if parameter.is_associated]
    if (type is None or type.has_error) and isinstance(node, CaseName):
        return _cases_of_parameter(analysis, cursor)
    if type is None:
        return _in_namespace(analysis, cursor, scope)
    if isinstance(node, (CaseName, CasePattern)):
        return [*type.symbol.cases] if isinstance(type, NamedType) else []
    if parts := tuple_parts(type):
        return [Variable(str(index), 0, part, False) for index, part in enumerate(parts)]
    wants_static = cursor.kind_back(1) == Kind.DOUBLE_COLON
    own = members.all_of(analysis.world, scope, type)
    found: list[Symbol] = [member for member in own if member.is_static == wants_static and is_worth_offering(member)]
    found += [] if wants_static else borrowed(analysis.world, scope, type)
    return [Variable("count", 0, I32, False), *found] if isinstance(type, ArrayType) and not wants_static else found


def _cases_of_parameter(analysis: Analysis, cursor: Cursor) -> list[Symbol]:
    """While a call lacks its later arguments, the binder expects no type of the earlier ones."""
    overloads, _ = find_call(analysis, cursor) or ([], 0)
    types = [
        parameter.type
        for function, index in overloads
        if isinstance(function, FunctionSymbol)
        for parameter in function.parameters[index : index + 1]
    ]
    return [case for type in types if isinstance(type, NamedType) for case in type.symbol.cases]


def _in_namespace(analysis: Analysis, cursor: Cursor, scope: Scope) -> list[Symbol]:
    parts = [Identifier(0, name) for name in cursor.dotted_path()]
    is_use = cursor.kind_back(2 * len(parts) + 1) == Kind.USE
    namespace = lookup.find_namespace(analysis.world, scope, parts, relative=not is_use) if parts else None
    if namespace is None:
        return []
    inside = lookup.visible(analysis.world, scope, namespace)
    if is_use:
        return _namespaces(inside)
    is_type = any(isinstance(node, TypeSyntax) for node in cursor.tree.path_to(cursor.anchor))
    return _type_names(inside) if is_type else inside


def _unwritten_fields(analysis: Analysis, cursor: Cursor, scope: Scope, place: int) -> list[Symbol] | None:
    """Where a field's name is due in `new T { }`."""
    if cursor.kind_back(1) not in (Kind.LEFT_BRACE, Kind.COMMA):
        return None
    separator = cursor.ends[-1] - 1
    holders = [node for node in cursor.tree.path_to(separator) if node.start <= separator < node.end]
    node = holders[-1]
    if not isinstance(node, NewObject) or not isinstance(node.type, NamedTypeSyntax):
        return None
    symbol = analysis.symbol_named_at(node.type.name_span)
    if not isinstance(symbol, TypeSymbol):
        return []
    written = {field.name for field in node.fields if not covers(field.name_span, cursor.tree, place)}
    if symbol.host is not None:
        own = [each for each in members.all_of(analysis.world, scope, symbol.own_type()) if not each.is_static]
        settable = [
            each for each in own if isinstance(each, FieldSymbol) or isinstance(each, PropertySymbol) and each.setter
        ]
        return [each for each in settable if each.name not in written]
    return [field for field in symbol.fields if field.name not in written and lookup.is_visible(scope, field)]
