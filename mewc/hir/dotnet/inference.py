"""C#'s inference of type arguments: each gets exact, lower and upper bounds, and is then fixed to the one that fits."""

from __future__ import annotations

from typing import Final, final

import mewc.hir.bodies.branches as branches
import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.function_values as function_values
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.delegates as delegates
import mewc.hir.dotnet.futures as futures
import mewc.hir.dotnet.sequences as sequences
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.building import nullable_of
from mewc.symbols.host import host_name
from mewc.symbols.known_futures import FUTURE
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import (
    CHAR,
    ERROR,
    NEVER,
    NULL,
    VOID,
    ArrayType,
    FunctionType,
    NamedType,
    RefType,
    Type,
    TypeParameter,
)

_EXACT: Final = 0
_LOWER: Final = 1
_UPPER: Final = 2
_WEAK: Final = 3  # Counts only where there is no other bound. C# has no such thing.


@final
class Inference:
    """The lenient kind is Mew's: a literal takes the type that the other arguments give, and the place has a say."""

    def __init__(self, b: Binder, parameters: list[TypeParameter], known: tuple[Type, ...], is_lenient: bool) -> None:
        self.b = b
        self.parameters = parameters
        self.is_lenient = is_lenient
        self.fixed: list[Type | None] = [*known, *[None for _ in parameters[len(known) :]]]
        self.bounds: list[list[tuple[int, Type]]] = [[] for _ in parameters]
        self.waiting: list[tuple[hir.Expression, FunctionType]] = []

    def observe(self, value: hir.Expression, pattern: Type) -> None:
        b = self.b
        if not self._unfixed_in([pattern]):
            return
        if isinstance(value, (pending.Lambda, pending.Group)):
            self._observe_function(value, pattern)
        elif isinstance(value, pending.Tuple) and len(tuple_parts(pattern)) == len(value.parts):
            for part, wanted in zip(value.parts, tuple_parts(pattern), strict=True):
                self.observe(part, wanted)
        elif isinstance(value, pending.Choice) and value.natural is None:
            for branch in value.values:
                self.observe(branch, pattern)
        else:
            type = mew.natural_type(value)
            if type is CHAR or (type is not None and nullable_of(pattern) is not None):
                type = conversions.counterpart(b, type)
            kind = _WEAK if self.is_lenient and mew.is_literal(value) else _LOWER
            if type is not None:
                self._add(_EXACT if isinstance(value, hir.Address) else kind, type, pattern)

    def expect(self, result: Type, expected: Type) -> None:
        if isinstance(expected, NamedType) and isinstance(result, NamedType):
            views = relations.views(self.b.world.host, result, expected.symbol)
            self._add(_EXACT, expected, views[0] if len(views) == 1 else result)
        else:
            self._add(_WEAK, expected, result)

    def _observe_function(self, value: hir.Expression, pattern: Type) -> None:
        wanted = delegates.signature(self.b, pattern)
        if wanted is None or isinstance(value, pending.Group):
            is_whole = self.is_lenient if wanted else isinstance(pattern, TypeParameter)
            own = delegates.own_type(self.b, value) if is_whole else None
            if own is not None and not own.result.has_error:  # That would excuse the call, and hide the mistake.
                self._add(_LOWER, own, wanted or pattern)
            elif wanted is not None:
                self.waiting.append((value, wanted))
        elif isinstance(value, pending.Lambda) and len(value.annotations) == len(wanted.parameters):
            for written, type in zip(value.annotations, wanted.parameters, strict=True):
                if written is not None:
                    self._add(_EXACT, written, type.target if isinstance(type, RefType) else type)
            self.waiting.append((value, wanted))

    def _unfixed_in(self, types: list[Type]) -> list[int]:
        open = [type for type in types if type.is_open]
        return [
            index
            for index, parameter in enumerate(self.parameters if open else [])
            if self.fixed[index] is None and any([type.substitute([parameter], (ERROR,)) is not type for type in open])
        ]

    def _add(self, kind: int, type: Type, pattern: Type) -> None:
        if not pattern.is_open or type is NEVER or type is NULL or type is VOID:
            return
        if isinstance(pattern, TypeParameter):
            if pattern in self.parameters:
                self.bounds[self.parameters.index(pattern)].append((kind, type))
            return
        kind = _LOWER if kind == _WEAK else kind
        element, wanted = conversions.element_of(type), conversions.element_of(pattern)
        if isinstance(pattern, RefType) and isinstance(type, RefType):
            self._add(_EXACT, type.target, pattern.target)
        elif element is not None and wanted is not None:
            if isinstance(type, ArrayType) or not isinstance(pattern, ArrayType):
                self._add_part(_EXACT if host_name(pattern) == conversions.SPAN else kind, element, wanted)
        elif isinstance(type, FunctionType):
            signature = delegates.signature(self.b, pattern)
            if signature is not None and len(signature.parameters) == len(type.parameters):
                for given, taken in zip(type.parameters, signature.parameters, strict=True):
                    self._add_part(_reversed(kind), given, taken)
                self._add_part(kind, type.result, signature.result)
        elif isinstance(pattern, NamedType):
            self._add_named(kind, type, pattern)

    def _add_named(self, kind: int, type: Type, pattern: NamedType) -> None:
        host = self.b.world.host
        view: Type = type
        if kind == _LOWER:
            views = sequences.views(
                self.b, type if FUTURE.matches(pattern) else futures.as_task(self.b, type), pattern.symbol
            )
            view = views[0] if len(views) == 1 else type
        elif kind == _UPPER and isinstance(type, NamedType):
            views = relations.views(host, pattern, type.symbol)
            pattern = views[0] if len(views) == 1 else pattern
        if isinstance(view, NamedType) and view.symbol is pattern.symbol:
            for index, parameter in enumerate(view.symbol.type_parameters):
                direction = relations.COVARIANT if isinstance(type, ArrayType) else relations.variance(host, parameter)
                part = kind if direction == relations.COVARIANT else _reversed(kind) if direction else _EXACT
                if kind == _LOWER and (nullable_of(pattern) is not None or tuple_parts(pattern)):
                    self._add(kind, view.arguments[index], pattern.arguments[index])
                else:
                    self._add_part(part, view.arguments[index], pattern.arguments[index])

    def _add_part(self, kind: int, type: Type, pattern: Type) -> None:
        """Only references vary."""
        self._add(kind if type.is_nullable else _EXACT, type, pattern)

    def solve(self) -> tuple[Type, ...] | None:
        while None in self.fixed:
            self._look_inside()
            unfixed = [index for index, type in enumerate(self.fixed) if type is None and self.bounds[index]]
            awaited = self._unfixed_in([wanted.result for _, wanted in self.waiting])
            needed = self._unfixed_in([type for _, wanted in self.waiting for type in wanted.parameters])
            ready = [index for index in unfixed if index not in awaited] or [i for i in unfixed if i in needed]
            if not ready:
                return None
            for index in ready:
                self.fixed[index] = self._fix(self.bounds[index])
                if self.fixed[index] is None:
                    return None
        return self._so_far()

    def _so_far(self) -> tuple[Type, ...]:
        return tuple([type or self.parameters[index] for index, type in enumerate(self.fixed)])

    def _look_inside(self) -> None:
        """At the result of each lambda or function whose parameters are known by now."""
        waiting, self.waiting = self.waiting, []
        for value, wanted in waiting:
            is_written = isinstance(value, pending.Lambda) and None not in value.annotations
            if not is_written and self._unfixed_in(list(wanted.parameters)):
                self.waiting.append((value, wanted))
            elif self._unfixed_in([wanted.result]):
                self._observe_result(value, wanted)

    def _observe_result(self, value: hir.Expression, wanted: FunctionType) -> None:
        types = tuple([type.substitute(self.parameters, self._so_far()) for type in wanted.parameters])
        if isinstance(value, pending.Group):
            instance = function_values.match(self.b, value, types, None)
            if instance is not None:
                self._add(_LOWER, instance.type.result, wanted.result)
            return
        assert isinstance(value, pending.Lambda)
        if self._unfixed_in(list(wanted.parameters)):
            types = tuple([written or ERROR for written in value.annotations])
        trial = delegates.try_body(self.b, value, types, None)
        common = branches.common_type(trial.results) if trial.is_sound and len(trial.results) > 1 else None
        if common is not None:
            self._add(_LOWER, common, wanted.result)
        else:
            for result in trial.results if trial.is_sound else []:
                self.observe(result, wanted.result)

    def _fix(self, bounds: list[tuple[int, Type]]) -> Type | None:
        b = self.b
        bounds = [bound for bound in bounds if bound[0] != _WEAK] or [(_LOWER, type) for _, type in bounds]
        candidates = list(dict.fromkeys([type for _, type in bounds]))
        for kind, type in bounds if len(candidates) > 1 else []:
            if kind == _EXACT:
                candidates = [each for each in candidates if each is type]
            elif kind == _LOWER:
                candidates = [each for each in candidates if conversions.converts(b, type, each)]
            else:
                candidates = [each for each in candidates if conversions.converts(b, each, type)]
        widest = [each for each in candidates if all([conversions.converts(b, other, each) for other in candidates])]
        return widest[0] if len(widest) == 1 else None


def _reversed(kind: int) -> int:
    return _UPPER if kind == _LOWER else _LOWER if kind == _UPPER else kind
