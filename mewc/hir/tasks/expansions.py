"""The parts of a lowered build file that cannot be written until types are known."""

from __future__ import annotations

from typing import Final, final

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.nodes as hir
import mewc.hir.tasks.codes as codes
import mewc.hir.tasks.quoting as q
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.bodies.expansions import Expansion
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.scopes import Scope
from mewc.symbols import known, known_tasks
from mewc.symbols.model import TypeKind
from mewc.symbols.types import ANY, STRING, UNIT, ArrayType, NamedType, Primitive, Type
from mewc.syntax.nodes import CasePattern, Expression, NamePattern, Pattern
from mewc.syntax.operators import BinaryOperator
from mewc.syntax.tasks import FileClause

ENGINE: Final = "std.build.engine"
# The case of `BuildInput` and `BuildOutput` for each type. The last is no output.
_CASES: Final = [
    (known_tasks.FILE, "file"),
    (known_tasks.FILES, "files"),
    (known_tasks.DIRECTORY, "directory"),
    (known_tasks.BUILD_VARIABLE, "variable"),
]


def _case_for(type: Type) -> str:
    return next((case for entry, case in _CASES if entry.matches(type)), "")


def _type_of(b: Binder, variable: str) -> Type:
    return b.locals[variable].variable.type


@final
class InScope(Expansion):
    """All tasks are added by one function, but each one sees what its own file does."""

    def __init__(self, scope: Scope, inner: Expression) -> None:
        self.span = inner.span
        self.scope = scope
        self.inner = inner

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        outer = b.scope
        b.scope = self.scope
        value = conversions.with_default_type(b, expressions.bind(b, self.inner, expected))
        b.scope = outer
        return value


@final
class ReturnsOk(Expansion):
    """From here on in this lambda, `return x` means `return .ok(x)`."""

    def __init__(self) -> None:
        self.span = NO_SPAN

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        b.frame.returns_ok = True
        return hir.Literal(UNIT, NO_SPAN, None)


@final
class AddClause(Expansion):
    def __init__(self, clause: FileClause) -> None:
        self.span = clause.value.span
        self.clause = clause

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        clause = self.clause
        type = _type_of(b, clause.name)
        case = _case_for(type)
        if case and not (clause.is_output and case == "variable"):
            method = "$plan.output" if clause.is_output else "$plan.input"
            return expressions.bind(b, q.call(method, q.case(case, q.name(clause.name))), None)
        if type.has_error:
            return hir.Invalid(self.span, [])
        title = f"`{'out' if clause.is_output else 'in'}` cannot take `{type}`"
        hint = "It takes a `file(…)`, a `directory(…)` or a `glob(…)`, and `in` also the `env(…)` of `std.build`."
        return b.invalid(codes.BAD_CLAUSE, self.span, title, hint)


@final
class AddItem(Expansion):
    """A rule's item is an input of its instance."""

    def __init__(self, variable: str) -> None:
        self.span = NO_SPAN
        self.variable = variable

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        item = q.name(self.variable)
        case = _case_for(_type_of(b, self.variable))
        given = q.case(case, item) if case else q.case("context", TextOf(item, []))
        return expressions.bind(b, q.call("$plan.input", given), None)


@final
class LatestOutput(Expansion):
    """A glob among the outputs is matched again for the tasks that need it, as the body has written the files since."""

    def __init__(self, variable: str) -> None:
        self.span = NO_SPAN
        self.variable = variable

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        value = q.name(self.variable)
        is_glob = known_tasks.FILES.matches(_type_of(b, self.variable))
        return expressions.bind(b, q.call(f"{ENGINE}.rematch_files", value) if is_glob else value, None)


@final
class TextOf(Expansion):
    """A text that changes whenever a value does, made from its parts. `outer` are the types that it is a part of."""

    def __init__(self, value: Expression, outer: list[Type]) -> None:
        self.span = NO_SPAN
        self.value = value
        self.outer = outer

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        type = expressions.bind_value(b, self.value).type
        if type.has_error:
            return hir.Invalid(NO_SPAN, [])
        text = self._text(b, type)
        if type.is_nullable:
            is_null = ast.Binary(NO_SPAN, self.value, BinaryOperator.EQUAL, NO_SPAN, ast.NullLiteral(NO_SPAN))
            text = ast.IfExpression(NO_SPAN, None, is_null, q.text("null"), text)
        return expressions.check(b, text, STRING)

    def _text(self, b: Binder, type: Type) -> Expression:
        value = self.value
        outer = [*self.outer, type]
        if type is STRING:
            return _helper("text_of", value)
        symbol = type.symbol if isinstance(type, NamedType) else None
        if (isinstance(type, Primitive) and type is not ANY) or (symbol is not None and symbol.kind is TypeKind.ENUM):
            return q.joined([value])
        if type in self.outer or len(outer) > 20:
            return _helper("unknown_text")
        is_std = symbol is not None and symbol.library is b.world.deferred.library
        if isinstance(type, ArrayType) or (is_std and conversions.views(b, type, b.world.known_type(known.ENUMERABLE))):
            return _helper("text_of", value, q.function([q.parameter("$item")], TextOf(q.name("$item"), outer)))
        if symbol is None or symbol.host is not None or symbol.is_interface:
            return _helper("unknown_text")
        if not symbol.is_union:
            own = b.scope if symbol not in b.world.origins else Scope(b.world.origin(symbol).scope.file, type, None)
            return InScope(own, _listed("", [q.member(value, field.name) for field in symbol.fields], outer))
        arms = []
        for case in symbol.cases:
            names = [f"$part{index}" for index in range(len(case.payload))]
            patterns: list[Pattern] = [NamePattern(NO_SPAN, part, NO_SPAN, False) for part in names]
            pattern = CasePattern(NO_SPAN, case.name, NO_SPAN, patterns, bool(names))
            arms.append(ast.MatchArm(NO_SPAN, pattern, None, _listed(case.name, [q.name(n) for n in names], outer)))
        return ast.MatchExpression(NO_SPAN, value, arms)


def _helper(name: str, *arguments: Expression) -> Expression:
    return q.call(f"{ENGINE}.{name}", *arguments)


def _listed(label: str, values: list[Expression], outer: list[Type]) -> Expression:
    parts = [q.text(f"{label}(")]
    for value in values:
        parts += [TextOf(value, outer), q.text(",")]
    return q.joined([*parts, q.text(")")])
