"""The little of System.Numerics that vector loops use, declared here so that no assembly has to be read for it."""

from __future__ import annotations

from typing import Final, final

from mewc.symbols.host import HostType
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library, TypeKind, TypeSymbol, Variable, Visibility
from mewc.symbols.types import BOOL, I32, NamedType, Type, TypeParameter

ASSEMBLY: Final = "System.Numerics.Vectors"


@final
class Vectors:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._type = TypeSymbol("Vector", 0, library, Visibility.PUBLIC, TypeKind.STRUCT)
        self._type.type_parameters = [TypeParameter("T", 0)]
        host = self._type.host = HostType(ASSEMBLY, "System.Numerics", "Vector`1")
        host.version, host.public_key_token = (10, 0, 0, 0), bytes.fromhex("b03f5f7f11d50a3a")
        self._functions: dict[object, FunctionSymbol] = {}

    def of(self, lane: Type) -> NamedType:
        return self._type.instantiate((lane,))

    def generic(self, name: str) -> FunctionSymbol:
        """A method of the class Vector, or one of the five that `cil/vectors.py` spells otherwise."""
        function = self._functions.get(name)
        if function is not None:
            return function
        lane, other = TypeParameter("T", 0), TypeParameter("U", 0)
        vector = self.of(lane)
        signatures: dict[str, list[Type]] = {
            "IsAccelerated": [BOOL],
            "Count": [I32],
            "At": [lane.array(), I32, self.of(other).reference()],
            "IsSameArray": [lane.array(), other.array(), BOOL],
            "IsAnySet": [vector, vector, BOOL],
            "As": [vector, self.of(other)],
            "Create": [lane, vector],
            "CreateSequence": [lane, lane, vector],
            "Sum": [vector, lane],
            "GetElement": [vector, I32, lane],
            "Negate": [vector, vector],
            "OnesComplement": [vector, vector],
            "ConditionalSelect": [vector, vector, vector, vector],
        }
        types = signatures.get(name, [vector, vector, vector])
        function = self._functions[name] = self._declare(name, types[:-1], types[-1])
        if name != "IsAccelerated":
            function.generics = [lane, other] if name in ("At", "IsSameArray", "As") else [lane]
            function.type_parameters = function.generics
        return function

    def overload(self, name: str, parameters: list[Type], result: Type) -> FunctionSymbol:
        key = (name, parameters[0])
        if key not in self._functions:
            self._functions[key] = self._declare(name, parameters, result)
        return self._functions[key]

    def _declare(self, name: str, parameters: list[Type], result: Type) -> FunctionSymbol:
        function = FunctionSymbol(name, 0, self._library, Visibility.PUBLIC, FunctionKind.VECTOR)
        function.namespace = "Vector"
        function.is_static = True
        function.parameters = [Variable("value", 0, type, False) for type in parameters]
        function.result = result
        return function
