"""Reports a name or a member that was not found, with the likeliest reason. Imported only then."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.access as access
import mewc.hir.bodies.names as names
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.members as members
import mewc.hir.fixes as fixes
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL, PATH
from mewc.hir.bodies.wording import content, content_hint
from mewc.symbols.host import is_host
from mewc.symbols.known_tasks import FILE
from mewc.symbols.model import CaseSymbol, FunctionKind, TypeSymbol
from mewc.symbols.types import PRIMITIVES_BY_NAME, STRING, ArrayType, NamedType, Primitive, Type, TypeParameter
from mewc.syntax.statements import Let

# What other languages call a member, in lower case and without `_`, and what Mew may call it.
_MEMBERS_ELSEWHERE: Final = {
    foreign: own
    for own, others in [
        ("filter", "where"),
        ("map", "select"),
        ("flat_map", "selectmany"),
        ("fold", "aggregate reduce"),
        ("sorted_by_key", "orderby"),
        ("first", "firstordefault"),
        ("chain", "concat"),
        ("to_list", "collect"),
        ("add", "push append"),
        ("contains", "containskey includes has"),
        ("to_upper", "touppercase upper"),
        ("to_lower", "tolowercase lower"),
        ("trim", "strip"),
        ("reversed", "rev"),
    ]
    for foreign in others.split()
}
# For a sequence that lacks such a member.
_DETOURS: Final = {
    "isempty": "Test `.count() == 0`.",
    "contains": "Write `.any(|item| item == wanted)`.",
    "indexof": "A `List` has it: `.to_list().index_of(wanted)`.",
    "join": 'Write `string::join(", ", parts)`.',
    "stepby": "Count the steps and multiply, or use `while`.",
}
_LINQ: Final = "Where Select SelectMany Aggregate OrderBy OrderByDescending FirstOrDefault Average Single".split()


def report_name(b: Binder, node: ast.Name, use: int) -> None:
    name = node.name
    tree = b.scope.file.tree
    if b.may_lack_locals or tree.is_damaged:
        return
    if name in PRIMITIVES_BY_NAME or b.scope.type_named(name) is not None:
        names.report_type(b, node.span, name, None, use)
        return
    owner = b.scope.owner
    hidden = None if owner is None else members.hidden(b.world, b.scope, owner, name)
    if hidden is not None:
        lookup.report_hidden(b.world, hidden, node.name_span)
        return
    if owner is not None and (access.may_lack_members(b, owner) or name in b.world.lost_members):
        return
    title = f"There is no {'function' if use == CALL else 'variable'} `{name}` here"
    error = b.error(codes.UNKNOWN_NAME, node.name_span, title)
    if not lookup.wants_suggestions(b.world):
        return
    if b.initialized is not None and b.initialized.name == name:
        error.hint = "A variable is not in scope in its own initializer."
        return
    for statement in tree.statements:
        if isinstance(statement, Let) and statement.name == name:
            if b.function.kind is FunctionKind.ENTRY:
                error.hint = "A variable can be used only after its `let`."
            else:
                error.hint = "Functions cannot see top-level variables. Pass it as an argument, or make it a `const`."
            error.note(statement.name_span, "declared here")
            return
    home = lookup.missing_use(b.world, b.scope, name)
    if not home:
        error.hint = _suggestion(b, name)
        return
    lookup.suggest_use(error, b.scope, home)
    if use == PATH and name[:1].isupper():
        error.hint += f" Static members are reached with `::`, as in `{name}::name`."


def _suggestion(b: Binder, name: str) -> str:
    visible = lookup.visible(b.world, b.scope)
    for symbol in visible:
        if isinstance(symbol, TypeSymbol) and any([case.name in (name, name.lower()) for case in symbol.cases]):
            case = name if name in symbol.members else name.lower()
            return f"A case of `{symbol.name}` is written with a dot: `.{case}`."
    if name == "this":
        return "Did you mean `self`?"
    nearby = [local for local in b.locals if local != "self"]
    owner = b.scope.owner
    if isinstance(owner, NamedType):
        nearby += [each.name for each in members.all_of(b.world, b.scope, owner) if not isinstance(each, CaseSymbol)]
    return lookup.suggest(name, nearby) or lookup.suggest(name, ["true", "false", *[each.name for each in visible]])


def report_member(b: Binder, type: Type, name: str, span: int, is_static: bool) -> None:
    world = b.world
    other = members.find(world, b.scope, type, name)
    hidden = members.hidden(world, b.scope, type, name)
    unmet = None if other else members.unmet(world, b.scope, type, name)
    if unmet is not None:
        bounds.check(world, unmet.parameters, unmet.type_arguments[: len(unmet.parameters)], span)
    elif hidden is not None and (not other or hidden.is_static == is_static):
        lookup.report_hidden(world, hidden, span)
    elif other:
        symbol = other[0].symbol
        if isinstance(symbol, CaseSymbol):
            hint = f"Test for it with `if let .{name}{'(…)' if symbol.payload else ''} = value` or `match`."
            b.error(codes.CASE_ON_VALUE, span, f"`{name}` is a case of `{type}`, not a member of its values", hint)
            return
        if is_static:
            error = b.error(codes.WRONG_ACCESS, span, f"`{name}` is not static", f"Reach it by `value.{name}`.")
        else:
            error = b.error(codes.WRONG_ACCESS, span, f"`{name}` is static", f"Reach it by `{type}::{name}`.")
        b.note(error, symbol, "declared here")
    elif name not in world.lost_members and not access.may_lack_members(b, type):
        kind = "case" if is_static and isinstance(type, NamedType) and type.symbol.is_union else "member"
        hint = _missing_hint(b, type, name, is_static)
        error = b.error(codes.UNKNOWN_MEMBER, span, f"`{type}` has no {kind} `{name}`", hint)
        if name in _LINQ and world.is_dotnet and members.find(world, b.scope, type, "fold"):
            error.hint = f"{hint} For LINQ's `{name}`, add `use System.Linq;`.".lstrip()
            fixes.add_use(error, b.scope.file.tree, "System.Linq")
        elif is_host(type) and not is_static and (home := world.host.namespace_of_extension(name)):
            error.hint = f"For the extension method, add `use {home};`."
            fixes.add_use(error, b.scope.file.tree, home)


def _missing_hint(b: Binder, type: Type, name: str, is_static: bool) -> str:
    if not lookup.wants_suggestions(b.world):
        return ""
    offered = [member.name for member in members.all_of(b.world, b.scope, type) if member.is_static == is_static]
    if name.lower() in ("length", "len", "size", "count") and not is_static:
        if isinstance(type, ArrayType):
            return "The length of an array is `.count`."
        for usual in ("count", "length"):
            if usual in offered:
                return f"Did you mean `{usual}()`?"
    held = None if is_static else content(type)
    if held is not None and members.find(b.world, b.scope, held, name):
        return f"`{held}` has it. {content_hint(type)}"
    if name == "new" and isinstance(type, NamedType) and type.symbol.host is None and type.symbol.fields:
        return f"Write `new {type} {{ … }}`, or declare `static fn new`."
    near = _foreign_member_hint(name, type, offered) or lookup.suggest(name, offered)
    home = "std.io" if FILE.matches(type) else "std.math" if isinstance(type, Primitive) and type.is_number else ""
    if home and not near and lookup.missing_use(b.world, b.scope, name) == home:
        return f"It is a function of `{home}`: `{name}(…)`."
    if not near and is_static and isinstance(type, NamedType) and type.symbol.cases:
        return f"Its cases are {listed([case.name for case in type.symbol.cases])}."
    if not near and isinstance(type, TypeParameter):
        given = listed([str(bound) for bound in type.bounds]) if type.bounds else "and has none"
        return f"`{type}` has only the members of its bound{'s' if len(type.bounds) > 1 else ''}, {given}."
    return near


def _foreign_member_hint(name: str, type: Type, offered: list[str]) -> str:
    """For a member that `type` lacks but other languages have. `offered` are those that it has."""
    plain = name.lower().replace("_", "")
    if plain == "tostring" and "to_string" not in offered:
        return 'Put the value in a string: `$"{value}"`.'
    if plain in ("substring", "substr", "slice") and (type is STRING or isinstance(type, ArrayType)):
        return "Take a slice, from `start` up to but without `end`: `value[start..end]`."
    own = _MEMBERS_ELSEWHERE.get(plain, "")
    if own in offered:
        return f"Mew calls it `{own}`."
    longer = [each for each in offered if each.startswith(f"{name}_")]
    if longer:
        return f"Did you mean {listed(longer, 'or')}?"
    return _DETOURS.get(plain, "") if "fold" in offered else ""
