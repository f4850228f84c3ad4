"""One look through a library's MIR, for what its module has to list before any method is lowered.

It finds the lambdas and the uses of `==`. In a program it also finds the types that can end up printed or used as keys,
so that nothing is derived for the others. A type counts as both once generic code or a box gets hold of it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

import mewc.lir.operators as operators
import mewc.mir.nodes as mir
from mewc.lir.closures import Closures
from mewc.lir.derived import Equalities, is_compared_by_parts, parts_of
from mewc.symbols.model import FunctionSymbol, Library, LibraryKind, TypeSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.types import ArrayType, NamedType, Type

if TYPE_CHECKING:
    from mewc.lir.program import LoweredProgram


@final
class Usage:
    def __init__(self, program: LoweredProgram, library: Library) -> None:
        self.program = program
        self.library = library
        self.closures = Closures(library)
        self.equalities = Equalities(program.unions, library, program.derived, program.diagnostics)
        self.printed: set[Type] = set()
        self.keys: set[Type] = set()
        self._is_scanned = False

    def is_printed(self, symbol: TypeSymbol) -> bool:
        return self._is_among(symbol, self.printed)

    def is_key(self, symbol: TypeSymbol) -> bool:
        return self._is_among(symbol, self.keys)

    def _is_among(self, symbol: TypeSymbol, marked: set[Type]) -> bool:
        if self.library.kind is not LibraryKind.PROGRAM:
            return True  # Its users are not known.
        self.scan()
        return symbol.own_type() in marked

    def scan(self) -> None:
        if not self._is_scanned:
            self._is_scanned = True
            for function in self.library.functions:
                if function.has_body():
                    _Scanner(self, function).scan(self.program.mir.body(function))


@final
class _Scanner(mir.Rewriter):
    def __init__(self, usage: Usage, host: FunctionSymbol) -> None:
        self.usage = usage
        self.host = host

    def scan(self, body: mir.Function) -> None:
        for local in body.locals:
            if local.is_shared:
                self.usage.closures.cell_of(local.type)
        self.visit_function(body)

    def visit(self, expression: mir.Expression) -> mir.Expression:
        if isinstance(expression, (mir.Read, mir.Constant)):
            return expression
        usage = self.usage
        if isinstance(expression, mir.BinaryOperation):
            type = expression.left.type
            if isinstance(type, NamedType) and is_compared_by_parts(type):
                if not operators.is_decided_by_tags(usage.program.unions, expression):
                    usage.equalities.function_for(type, expression.span)
        elif isinstance(expression, mir.Call):
            for argument in expression.type_arguments:
                self._escape(argument)
        elif isinstance(expression, mir.Convert):
            if expression.conversion is Conversion.UPCAST:
                self._escape(expression.operand.type)
        elif isinstance(expression, mir.Text):
            _mark(expression.operand.type, usage.printed)
        elif isinstance(expression, mir.Closure):
            usage.closures.lambda_of(expression.function, self.host)
            self.scan(expression.function)
        expression.map_operands(self)
        return expression

    def _escape(self, type: Type) -> None:
        _mark(type, self.usage.printed)
        _mark(type, self.usage.keys)


def _mark(type: Type, marked: set[Type]) -> None:
    if type.is_builtin or type in marked:
        return
    marked.add(type)
    if isinstance(type, ArrayType):
        _mark(type.element, marked)
    elif isinstance(type, NamedType):
        for argument in type.arguments:
            _mark(argument, marked)
        own_type = type.symbol.own_type()
        if own_type is not type:
            _mark(own_type, marked)
        elif not type.is_nullable:
            for part in parts_of(type):
                _mark(part, marked)
