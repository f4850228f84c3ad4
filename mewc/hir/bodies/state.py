"""What the binder knows while it walks one function: the locals in scope, and the lambdas that it is inside."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

import mewc.hir.nodes as hir
from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.source import NO_SPAN, span_file_id
from mewc.hir.bodies import codes
from mewc.hir.declarations.scopes import Scope
from mewc.symbols.known import KnownFunction, KnownType
from mewc.symbols.model import FunctionSymbol, Symbol, Variable
from mewc.symbols.types import NamedType, Type
from mewc.syntax.nodes import Expression
from mewc.syntax.statements import Let

if TYPE_CHECKING:
    from mewc.hir.bodies.pending import Number
    from mewc.hir.declarations.world import World


@final
class Frame:
    """The function or one lambda. A lambda's returns and `?`s wait here until its result type is decided."""

    def __init__(self, symbol: FunctionSymbol, parent: Frame | None, result_hint: Type | None) -> None:
        self.symbol = symbol
        self.parent = parent
        self.result_hint = result_hint
        self.loop_depth = 0
        self.is_deferring = False
        self.is_incomplete = False
        self.is_async = False
        self.returns_ok = False  # In a task's body, `return x` stands for `return .ok(x)`.
        self.captures: list[Variable] = []
        self.captured: set[Variable] = set()
        self.returns: list[hir.Return] = []
        self.tries: list[hir.Propagate] = []


@final
class Local:
    def __init__(
        self, variable: Variable, frame: Frame, depth: int, shadowed: Local | None, previous: Local | None
    ) -> None:
        self.variable = variable
        self.frame = frame
        self.depth = depth
        self.shadowed = shadowed
        self.previous = previous  # The chain of these is everything in scope, so one Local records a whole scope.


@final
class Binder:
    def __init__(self, world: World, scope: Scope, function: FunctionSymbol) -> None:
        self.world = world
        self.scope = scope
        self.function = function
        self.frame = Frame(function, None, function.result)
        self.locals: dict[str, Local] = {}
        self.newest: Local | None = None
        self.depth = 0
        self.lambda_count = 0
        self.propagated: Expression | None = None  # The operand of the `?` that is being bound.
        self.awaited_name = 0  # The span of the callee in the `await` that is being bound.
        self.widened_results: dict[Expression, Type] = {}  # By lambda. See `inference._open`.
        self.initialized: Let | None = None  # The `let` whose value is being bound.
        self.bound_without_let: set[Variable] = set()  # By `for` and patterns, where `mut` cannot be written.
        self.long_literals: dict[Variable, Number] = {}  # See `narrowing`.
        self.captured_writes: dict[int, Variable] = {}  # By span. See `parallel`.
        self.may_lack_locals = False  # A syntax error may have swallowed a `let`.

    def enter(self) -> Local | None:
        """Opens a scope. The result is what `leave` needs to close it."""
        self.depth += 1
        return self.newest

    def leave(self, mark: Local | None) -> None:
        self.depth -= 1
        local = self.newest
        while local is not None and local is not mark:
            shadowed = local.shadowed
            if shadowed is None:
                del self.locals[local.variable.name]
            else:
                self.locals[local.variable.name] = shadowed
            local = local.previous
        self.newest = mark

    def reenter(self, newest: Local | None) -> Local | None:
        """Opens again a scope that lay inside the current one."""
        mark = self.enter()
        reopened: list[Local] = []
        local = newest
        while local is not None and local is not mark:
            reopened.append(local)
            local = local.previous
        while reopened:
            local = reopened.pop()
            local.depth = -1  # It belongs to none of the scopes that open from here.
            self.locals[local.variable.name] = local
        self.newest = newest
        return mark

    def add(self, variable: Variable) -> None:
        local = Local(variable, self.frame, self.depth, self.locals.get(variable.name), self.newest)
        self.locals[variable.name] = local
        self.newest = local

    def declare(self, variable: Variable) -> None:
        name = variable.name
        earlier = self.locals.get(name)
        if earlier is not None and earlier.depth == self.depth and name and name != "_":
            hint = "Give this one another name, or leave out `let` to assign to the first."
            error = self.error(codes.DUPLICATE_LOCAL, variable.span, f"`{name}` is declared twice in one scope", hint)
            error.note(earlier.variable.span, "first declared here")
        self.world.record(variable.span, variable)
        self.add(variable)

    def use(self, local: Local) -> Variable:
        """The local's variable, captured by each lambda between here and its declaration."""
        variable = local.variable
        frame: Frame | None = self.frame
        while frame is not None and frame is not local.frame and variable not in frame.captured:
            variable.is_captured = True
            frame.captured.add(variable)
            frame.captures.append(variable)
            frame = frame.parent
        return variable

    def record_owner(self, name_span: int, type: Type) -> None:
        """Tells an editor, through a nameless variable, whose members or cases could be written at a place."""
        if self.world.references is not None:
            self.world.record(name_span, Variable("", NO_SPAN, type, False))

    def known_type(self, entry: KnownType, arguments: tuple[Type, ...]) -> NamedType:
        return self.world.known_type(entry).instantiate(arguments)

    def call_known(
        self, span: int, entry: KnownFunction, types: tuple[Type, ...], arguments: list[hir.Expression]
    ) -> hir.Expression:
        function = self.world.known_function(entry)
        return hir.Call(function.result.substitute(function.generics, types), span, function, types, None, arguments)

    def error(self, code: int, span: int, title: str, hint: str = "") -> Diagnostic:
        return self.world.diagnostics.error(code, span, title, hint)

    def invalid(self, code: int, span: int, title: str, hint: str = "") -> hir.Expression:
        self.error(code, span, title, hint)
        return hir.Invalid(span, [])

    def note(self, diagnostic: Diagnostic, symbol: Symbol, text: str) -> None:
        """Points at a declaration, if it has a place in a source file."""
        if symbol.span != NO_SPAN and span_file_id(symbol.span) in self.world.sources.files:
            diagnostic.note(symbol.span, text)

    def note_void_call(self, diagnostic: Diagnostic, value: hir.Expression) -> None:
        if isinstance(value, hir.Call):
            self.note(diagnostic, value.function, f"`{value.function.name}` returns nothing")
