"""The parts of a lowered build file that cannot be written until types are known."""

from __future__ import annotations

from typing import Final, final

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.pending as pending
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

# A value is compared only so far, since types may name each other in very many ways, or grow as they do.
_MOST_PARTS: Final = 1000
_LARGEST_TYPE: Final = 100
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
class Engine(Expansion):
    """`std.build.engine`, even where a variable or a field is called `std`."""

    def __init__(self) -> None:
        self.span = NO_SPAN

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        return pending.NamespaceName(NO_SPAN, b.world.root.children["std"].children["build"].children["engine"])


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
        given = q.case(case, item) if case else q.case("context", TextOf(item, [], []))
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
        return expressions.bind(b, _helper("rematch_files", value) if is_glob else value, None)


@final
class TextOf(Expansion):
    """A text that changes whenever a value does, made from its parts.

    `outer` are the types that it is a part of, and `met` all that the outermost value has led to.
    """

    def __init__(self, value: Expression, outer: list[Type], met: list[Type]) -> None:
        self.span = NO_SPAN
        self.value = value
        self.outer = outer
        self.met = met

    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        type = expressions.bind_value(b, self.value).type
        if type.has_error:
            return hir.Invalid(NO_SPAN, [])
        whole = q.name("$whole")  # Read once, here: the scope that sees its fields may not see the way to it.
        text = self._text(b, whole, type)
        if type.is_nullable or (isinstance(type, NamedType) and type.symbol.is_union):
            held = ast.Cast(NO_SPAN, whole, q.type_named("any"))  # So an unwritten element of a union array is null.
            is_null = ast.Binary(NO_SPAN, held, BinaryOperator.EQUAL, NO_SPAN, ast.NullLiteral(NO_SPAN))
            text = ast.IfExpression(NO_SPAN, None, is_null, q.text("null"), text)
        arm = ast.MatchArm(NO_SPAN, NamePattern(NO_SPAN, "$whole", NO_SPAN, False), None, text)
        return expressions.check(b, ast.MatchExpression(NO_SPAN, self.value, [arm]), STRING)

    def _text(self, b: Binder, value: Expression, type: Type) -> Expression:
        outer = [*self.outer, type]
        if type is STRING:
            return _helper("text_of", value)
        symbol = type.symbol if isinstance(type, NamedType) else None
        if (isinstance(type, Primitive) and type is not ANY) or (symbol is not None and symbol.kind is TypeKind.ENUM):
            return q.joined([value])
        self.met.append(type)
        if type in self.outer or len(self.met) > _MOST_PARTS or limits.left_after(type, _LARGEST_TYPE) < 0:
            return _helper("unknown_text")
        is_std = symbol is not None and symbol.library is b.world.deferred.library
        if isinstance(type, ArrayType) or (is_std and conversions.views(b, type, b.world.known_type(known.ENUMERABLE))):
            item = TextOf(q.name("$item"), outer, self.met)
            return _helper("text_of", value, q.function([q.parameter("$item")], item))
        if symbol is None or symbol.host is not None or symbol.is_interface:
            return _helper("unknown_text")
        if not symbol.is_union:
            own = b.scope if symbol not in b.world.origins else Scope(b.world.origin(symbol).scope.file, type, None)
            return InScope(own, self._listed("", [q.member(value, field.name) for field in symbol.fields], outer))
        arms = []
        for case in symbol.cases:
            names = [f"$part{index}" for index in range(len(case.payload))]
            patterns: list[Pattern] = [NamePattern(NO_SPAN, part, NO_SPAN, False) for part in names]
            pattern = CasePattern(NO_SPAN, case.name, NO_SPAN, patterns, bool(names))
            text = self._listed(case.name, [q.name(part) for part in names], outer)
            arms.append(ast.MatchArm(NO_SPAN, pattern, None, text))
        return ast.MatchExpression(NO_SPAN, value, arms)

    def _listed(self, label: str, values: list[Expression], outer: list[Type]) -> Expression:
        parts = [q.text(f"{label}(")]
        for value in values:
            parts += [TextOf(value, outer, self.met), q.text(",")]
        return q.joined([*parts, q.text(")")])


def _helper(name: str, *arguments: Expression) -> Expression:
    return q.call(q.member(Engine(), name), *arguments)
