"""Finds declarations that would have no finite form: structs that hold themselves, and `impl`s that keep growing."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

import mewc.hir.declarations.codes as codes
from mewc.symbols.model import Library, TypeSymbol
from mewc.symbols.types import ERROR, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def check(world: World, library: Library) -> None:
    search = _Containment()
    for symbol in library.types:
        if symbol.is_struct:
            search.visit(symbol)
    for group in search.cycles:
        structs = [symbol for symbol in group if symbol.is_struct]
        if structs:
            _report_containment(world, min(structs, key=lambda symbol: symbol.span), search, group)
    _check_expansion(world, library)


@final
class _Containment:
    """Tarjan's search for cycles, over what each struct and union holds by value."""

    def __init__(self) -> None:
        self.cycles: list[list[TypeSymbol]] = []
        self._lowest: dict[TypeSymbol, int] = {}
        self._stack: list[TypeSymbol] = []
        self._open: set[TypeSymbol] = set()
        self._held_parameters: dict[TypeSymbol, set[Type]] = {}

    def visit(self, symbol: TypeSymbol) -> None:
        if symbol in self._lowest:
            return
        number = self._lowest[symbol] = len(self._lowest)
        depth = len(self._stack)
        self._stack.append(symbol)
        self._open.add(symbol)
        held = [
            inner.symbol for part in symbol.part_types() for inner in self.held(part) if isinstance(inner, NamedType)
        ]
        for inner in held:
            self.visit(inner)
            if inner in self._open:
                self._lowest[symbol] = min(self._lowest[symbol], self._lowest[inner])
        if self._lowest[symbol] == number:
            group = self._stack[depth:]
            del self._stack[depth:]
            self._open.difference_update(group)
            if len(group) > 1 or symbol in held:
                self.cycles.append(group)

    def held(self, type: Type) -> list[Type]:
        """The structs, unions and type parameters that a value of this type is made of, as far as it spells them."""
        if isinstance(type, TypeParameter):
            return [type]
        if not isinstance(type, NamedType) or type.is_nullable:
            return []
        found: list[Type] = [type]
        for parameter, argument in zip(type.symbol.type_parameters, type.arguments, strict=False):
            if parameter in self._parameters_held_by(type.symbol):
                found.extend(self.held(argument))
        return found

    def _parameters_held_by(self, symbol: TypeSymbol) -> set[Type]:
        found = self._held_parameters.get(symbol)
        if found is None:
            found = self._held_parameters[symbol] = set()
            for part in symbol.part_types():
                found.update(self.held(part))
        return found


def _report_containment(world: World, symbol: TypeSymbol, search: _Containment, group: list[TypeSymbol]) -> None:
    title = f"The struct `{symbol.name}` contains itself"
    hint = "Remove `[struct]`, so that its values are shared by reference."
    error = world.diagnostics.error(codes.CONTAINS_ITSELF, symbol.span, title, hint)
    for struct in group:
        for field in struct.fields:
            if any([isinstance(inner, NamedType) and inner.symbol in group for inner in search.held(field.type)]):
                if struct is symbol:
                    error.note(field.span, "through this field")
                field.type = ERROR  # Later walks over fields must end.


def _check_expansion(world: World, library: Library) -> None:
    """.NET cannot load `impl I<A<A<T>>> for A<T>`: each instantiation would name a larger one (ECMA-335 II.9.2)."""
    edges: dict[Type, list[Type]] = {}
    expanding: list[tuple[Type, Type, int]] = []
    for symbol in library.types:
        if symbol.type_parameters:
            for conformance in symbol.conformances:
                _add_edges(conformance.interface, conformance.span, edges, expanding)
    reported: set[int] = set()
    for source, target, span in expanding:
        reached = {target}
        pending = [target]
        while pending:
            following = [node for node in edges.get(pending.pop(), []) if node not in reached]
            reached.update(following)
            pending.extend(following)
        if source in reached and span not in reported:
            reported.add(span)
            title = f"This `impl` makes `{source}` grow without end"
            hint = "Each instantiation of the type would implement an interface over a larger one."
            world.diagnostics.error(codes.EXPANDING_IMPL, span, title, hint)


def _add_edges(
    type: Type, span: int, edges: dict[Type, list[Type]], expanding: list[tuple[Type, Type, int]]
) -> list[Type]:
    """Links each type parameter to those that it is passed to, and returns the ones that the type mentions."""
    if isinstance(type, TypeParameter):
        return [type]
    mentioned: list[Type] = []
    for index, part in enumerate(type.parts):
        for source in _add_edges(part, span, edges, expanding):
            mentioned.append(source)
            if isinstance(type, NamedType):
                parameter = type.symbol.type_parameters[index]
                edges.setdefault(source, []).append(parameter)
                if source is not part:
                    expanding.append((source, parameter, span))
    return mentioned
