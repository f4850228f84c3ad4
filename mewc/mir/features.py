"""What a function contains. One scan finds it, so that a pass costs nothing where it has nothing to find."""

from typing import Final, final

import mewc.mir.nodes as mir
from mewc.mir.values import is_union
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, LibraryKind
from mewc.symbols.types import I32, FunctionType, NamedType

CLOSURES: Final = 1 << 0
INVOKES: Final = 1 << 1  # Calls a function value.
SEQUENCES: Final = 1 << 2  # Converts to an `Enumerable`, or calls a member that an interface supplies.
WALKS: Final = 1 << 3  # Has a `for` over an `Enumerable`.
COUNTS: Final = 1 << 4  # Indexes an array with the variable of a `for` over a range.
APPENDS: Final = 1 << 5  # Adds to a string local inside a loop.
WRITES: Final = 1 << 6  # Hands a concatenation to a function of the standard library.
CHARACTERS: Final = 1 << 7  # Calls `chars`.
PASSES_VALUES: Final = 1 << 8  # Passes a union or an assertion's message, or gets a union, object or function.
OBJECTS: Final = 1 << 9  # Makes an object of a class.
DISPATCHES: Final = 1 << 10  # Calls a method of one of the program's own interfaces.
RECURSES: Final = 1 << 11  # Calls itself.
LOOSE_ENDS: Final = 1 << 12  # Has constant conditions, copies or dead code, as inlining leaves behind.
SHARED_GUARDS: Final = 1 << 13  # Has a guard that several branches of a match run and then resume from.
LOOPS: Final = 1 << 14
RETURNS_CASES: Final = 1 << 15


def scan(function: mir.Function) -> None:
    if any([block.handler is not None for block in function.blocks]):
        function.features = RECURSES  # It is neither changed nor inlined.
        return
    _Scanner(function).visit_function(function)
    for block in function.blocks:
        end = block.terminator
        if any([target.index <= block.index for target in end.successors()]):
            function.features |= LOOPS
        if isinstance(end, mir.Branch) and isinstance(end.condition, mir.Constant):
            function.features |= LOOSE_ENDS
        elif isinstance(end, mir.Return) and isinstance(end.value, mir.NewCase):
            function.features |= RETURNS_CASES
    for local in function.locals:
        if local.is_mutable and local.type is I32 and not local.name and not local.is_cursor:
            function.features |= SHARED_GUARDS
    if function.features & LOOPS and function.features & WRITES:
        function.features |= APPENDS


@final
class _Scanner(mir.Rewriter):
    def __init__(self, function: mir.Function) -> None:
        self.function = function

    def visit(self, expression: mir.Expression) -> mir.Expression:
        found = 0
        if isinstance(expression, mir.Call):
            found = self._call(expression)
        elif isinstance(expression, mir.Closure):
            found = CLOSURES
        elif isinstance(expression, mir.Invoke):
            found = INVOKES
        elif isinstance(expression, mir.Concat):
            found = WRITES
        elif isinstance(expression, mir.Element):
            found = COUNTS
        elif isinstance(expression, mir.NewObject) and not expression.type.is_struct:
            found = OBJECTS
        elif isinstance(expression, mir.Convert) and known.ENUMERABLE.matches(expression.type):
            found = SEQUENCES
        self.function.features |= found
        expression.map_operands(self)
        return expression

    def _call(self, call: mir.Call) -> int:
        callee = call.function
        found = RECURSES if callee is self.function.symbol else 0
        gets_value = isinstance(call.type, (NamedType, FunctionType)) and not call.type.is_struct
        if gets_value or callee.name == "assert" or any([is_union(argument.type) for argument in call.arguments]):
            found |= PASSES_VALUES
        if callee.kind is FunctionKind.SUPPLIED:
            found |= SEQUENCES
        if callee.kind is FunctionKind.REQUIRED:
            found |= DISPATCHES if callee.library.kind is LibraryKind.PROGRAM else WALKS
        if callee.name == "itoa":
            found |= LOOSE_ENDS | WRITES
        return found | (CHARACTERS if callee.name == "chars" else 0)
