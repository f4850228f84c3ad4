"""What has been reached so far. Asking for a function or a type's number makes it part of the program."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

import mewc.lir.model as lir
from mewc.closed.layouts import Layout, Layouts
from mewc.closed.names import Scope, identifier
from mewc.closed.nodes import (
    READS_VARIABLES,
    Constant,
    Expression,
    Function,
    New,
    Operation,
    Operator,
    Program,
    Role,
    RoutineCall,
    Shared,
    Variable,
)
from mewc.diagnostics.source import NO_SPAN, span_file_id
from mewc.symbols.model import FunctionSymbol, Library, LibraryKind
from mewc.symbols.types import BOOL, I32, Type


@final
class Instance:
    """What a function is made from."""

    def __init__(self, function: Function, symbol: FunctionSymbol, arguments: tuple[Type, ...], origin: int) -> None:
        self.function = function
        self.symbol = symbol
        self.arguments = arguments
        self.origin = origin  # The user's code that led to it.
        self.parts: list[Function] = []  # If it is split.


@final
class Reach:
    def __init__(self, source: lir.Program, library: Library) -> None:
        self.source = source
        self.layouts = Layouts(source, library)
        self.program = Program(source.sources, source.is_debug, self.layouts.object)
        self.waiting: list[Instance] = []
        self.last_steps: list[Callable[[], None]] = []  # For when nothing waits. They reach nothing new.
        self.span = NO_SPAN  # The user's code that is being closed, or that led here.
        self.made: dict[str, Function] = {}  # Those that have no symbol.
        self.methods: dict[tuple[FunctionSymbol, tuple[Type, ...]], Function] = {}  # A required one's is a dispatcher.
        self.watchers: dict[Layout, list[Callable[[Layout], None]]] = {}  # Told of each new type behind an interface.
        self.erased: set[Layout] = set()  # The members of `any`.
        self._names = Scope()
        self._shared: dict[Layout, Shared] = {}
        libraries = [each for each in (library, *library.references) if each.kind is not LibraryKind.STD]
        self._users_files = {id for each in libraries for id in each.file_ids}

    def instance(self, symbol: FunctionSymbol, arguments: tuple[Type, ...]) -> Function:
        function = self.methods.get((symbol, arguments))
        if function is None:
            name = self.layouts.name_with(symbol.full_name(), arguments)
            result = symbol.result.substitute(symbol.generics, arguments)
            function = self.methods[symbol, arguments] = self.new_function(name, Role.INSTANCE, result, [], symbol)
            function.never_returns = symbol.is_noreturn
            self.waiting.append(Instance(function, symbol, arguments, self.span))
        return function

    def new_function(
        self,
        name: str,
        role: Role,
        result: Type,
        parameters: list[tuple[str, Layout]],
        symbol: FunctionSymbol | None = None,
    ) -> Function:
        function = Function(self._names.claim(identifier(name)), role, self.layouts.of(result), symbol)
        function.parameters = [Variable(name, layout, READS_VARIABLES) for name, layout in parameters]
        self.program.functions.append(function)
        return function

    def routine(self, name: str, result: Type, arguments: list[Expression], effect: int) -> Expression:
        return RoutineCall(self.layouts.of(result), name, arguments, effect)

    def shared(self, type: Type) -> Expression:
        layout = self.layouts.inside(type)
        shared = self._shared.get(layout)
        if shared is None:
            definition = self.layouts.definition(layout)
            assert definition is not None and definition.shared is not None
            pairs = zip(layout.inside().fields, definition.shared, strict=True)
            shared = self._shared[layout] = Shared(New(layout, [Constant(each.layout, value) for each, value in pairs]))
        return shared

    def number(self, layout: Layout) -> Constant:
        if layout.number == 0:
            self.program.numbered.append(layout)
            layout.number = len(self.program.numbered)
        number = self.constant(I32, layout.number)
        number.number_of = layout
        return number

    def constant(self, type: Type, value: lir.Literal | None) -> Constant:
        return Constant(self.layouts.of(type), value)

    def apply(self, type: Type, operator: Operator, *operands: Expression) -> Expression:
        return Operation(self.layouts.of(type), operator, list(operands))

    def test(self, operator: Operator, *operands: Expression) -> Expression:
        return self.apply(BOOL, operator, *operands)

    def is_users(self, span: int) -> bool:
        return span_file_id(span) in self._users_files
