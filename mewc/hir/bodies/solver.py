"""What is known so far of one call's type arguments.

A *pattern* is a declared type, written over the callee's own type parameters. Patterns are never partly substituted,
so a recursive call cannot confuse the caller's `T` with the callee's.
"""

from __future__ import annotations

from typing import final

import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.nodes as hir
from mewc.symbols.types import ERROR, FunctionType, Type, TypeParameter


@final
class Solver:
    """The lists run parallel to `parameters`. A type that is not firm yet may still widen."""

    def __init__(self, parameters: list[TypeParameter]) -> None:
        count = len(parameters)
        self.parameters = parameters
        self.types: list[Type | None] = [None] * count
        self.is_firm = [False] * count
        self.literal_types: list[Type | None] = [None] * count
        self.is_from_literal = [False] * count
        self.wanted: Solver | None = None  # What the expected type alone would give.
        self.waiting: list[tuple[hir.Expression, Type]] = []
        self.numbers: dict[int, list[hir.Expression]] | None = None  # The arguments for each `T: Number`.
        self.is_trial = False  # Only weighing an overload, so nothing may be bound.
        self.is_excused = False  # A mistake has been reported that explains a failure.
        self.needs_check = True  # False where the arguments all come from a type that met its bounds already.
        self.misfit = ""

    def index_of(self, parameter: TypeParameter) -> int:
        parameters = self.parameters
        for index in range(len(parameters)):
            if parameters[index] is parameter:
                return index
        return -1

    def mentioned(self, pattern: Type, indexes: list[int]) -> list[int]:
        if not pattern.is_open:
            return indexes
        if isinstance(pattern, TypeParameter):
            index = self.index_of(pattern)
            if index >= 0:
                indexes.append(index)
        for part in pattern.parts:
            self.mentioned(part, indexes)
        return indexes

    def is_known(self, pattern: Type) -> bool:
        if pattern.is_open:
            for index in self.mentioned(pattern, []):
                if self.types[index] is None:
                    return False
        return True

    def _fill(self, pattern: Type, fallback: Solver | None) -> Type | None:
        if not pattern.is_open:
            return pattern
        arguments: list[Type] = [ERROR] * len(self.parameters)
        for index in self.mentioned(pattern, []):
            type = self.types[index]
            if type is None and fallback is not None:
                type = fallback.types[index]
            if type is None:
                return None
            arguments[index] = type
        return pattern.substitute(self.parameters, tuple(arguments))

    def known(self, pattern: Type) -> Type | None:
        return self._fill(pattern, None)

    def hint(self, pattern: Type) -> Type | None:
        """The type that an argument will probably have to be."""
        if self.open_number(pattern) >= 0:
            return None  # As between overloads, each argument stands for itself.
        found = self._fill(pattern, self.wanted)
        return ERROR if found is None and self.is_excused else found

    def open_number(self, pattern: Type) -> int:
        """The index of a `T: Number` that the arguments have yet to decide, or -1."""
        if isinstance(pattern, TypeParameter) and pattern.bounds and built_in_bounds.is_number(pattern):
            index = self.index_of(pattern)
            if index >= 0 and not self.is_firm[index]:
                return index
        return -1

    def is_hidden(self, index: int) -> bool:
        return self.parameters[index].projected_from is not None

    def adopt(self, types: list[Type | None]) -> bool:
        has_changed = False
        for index in range(len(types)):
            if self.types[index] is None and types[index] is not None and not self.is_hidden(index):
                self.types[index] = types[index]
                self.is_from_literal[index] = types is self.literal_types
                has_changed = True
        return has_changed

    def parameter_types(self, pattern: FunctionType) -> tuple[Type, ...] | None:
        types: list[Type] = []
        for parameter in pattern.parameters:
            type = self.known(parameter)
            if type is None:
                return None
            types.append(type)
        return tuple(types)

    def solution(self) -> tuple[Type, ...] | None:
        types: list[Type] = []
        for type in self.types:
            if type is None:
                return None
            types.append(type)
        return tuple(types)
