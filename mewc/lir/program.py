"""Lowers MIR to LIR, one type or function at a time as a back end asks."""

from __future__ import annotations

from typing import final

import mewc.lir.bodies as bodies
import mewc.lir.definitions as definitions
from mewc.hir.bodies.generic_operators import instance_of
from mewc.lir.copies import Copies
from mewc.lir.derived import Derived
from mewc.lir.frame import Frame
from mewc.lir.model import Method, Module, Program, TypeDefinition
from mewc.lir.slots import MAX_UNSHARED_LOCALS, share_slots
from mewc.lir.supplied import Companions, is_replaceable
from mewc.lir.unions import Unions
from mewc.lir.usage import Usage
from mewc.mir.pipeline import Pipeline
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library, LibraryKind, TypeSymbol
from mewc.symbols.types import Type


@final
class LoweredProgram(Program):
    def __init__(self, mir: Pipeline) -> None:
        super().__init__(mir.world.sources, mir.world.diagnostics, not mir.optimize, mir.verify)
        self.mir = mir
        self.function_type_spans = mir.world.function_type_spans
        self.unions = Unions(mir.optimize and mir.world.is_dotnet)
        self.companions = Companions()
        self.derived: dict[FunctionSymbol, Derived] = {}
        self.appenders: dict[TypeSymbol, FunctionSymbol] = {}  # They add a recursive union's text to a buffer.
        self._definitions: dict[TypeSymbol, TypeDefinition] = {}
        self._copies: Copies | None = None
        self._usages: dict[Library, Usage] = {}

    def module(self, library: Library) -> Module:
        usage = self.usage(library)
        usage.scan()
        module = Module(library)
        for symbol in library.types:
            module.types.append(self.definition(symbol))
            if symbol.is_union:
                for case_class in self.unions.layout(symbol).classes:
                    module.types.append(self.definition(case_class))
        for function in library.functions:
            if function.owner is None or function.is_extension:
                module.functions.append(function)
            if is_replaceable(function):
                module.types.append(self.definition(self.companions.companion(function)))
        closures = usage.closures
        for made in closures.lambdas:
            if made.captures is None:
                module.functions.append(made.symbol)
            else:
                module.types.append(self.definition(made.captures.symbol))
        if closures.cell is not None:
            module.types.append(self.definition(closures.cell))
        module.functions.extend(usage.equalities.functions.values())
        return module

    def definition(self, symbol: TypeSymbol) -> TypeDefinition:
        definition = self._definitions.get(symbol)
        if definition is None:
            definition = self._definitions[symbol] = definitions.define(self, symbol)
        return definition

    def method(self, function: FunctionSymbol) -> Method:
        return self.lower(function, False)

    def dotnet_method(self, function: FunctionSymbol) -> Method:
        if self.is_debug or function.library.kind is not LibraryKind.PROGRAM:
            return self.lower(function, True)
        copies = self._copies
        if copies is None:
            copies = self._copies = Copies(self, function.library)
        is_copy = function.kind is FunctionKind.COPY
        return copies.redirect(copies.method(function) if is_copy else self.lower(function, True))

    def lower(self, function: FunctionSymbol, is_for_dotnet: bool) -> Method:
        derived = self.derived.get(function)
        method = self._lower_body(function, is_for_dotnet) if derived is None else derived.method()
        if len(method.locals) > MAX_UNSHARED_LOCALS:
            share_slots(method, self.is_debug)
        if self.verify:
            from mewc.lir.verifier import verify

            verify(self, method)
        return method

    def _lower_body(self, function: FunctionSymbol, is_for_dotnet: bool) -> Method:
        closures = self.usage(function.library).closures
        made = closures.by_symbol[function] if function.kind is FunctionKind.LAMBDA else None
        body, host = (self.mir.body(function), function) if made is None else (made.body, made.host)
        frame = Frame(self, closures, self.mir.for_dotnet(body, host) if is_for_dotnet else body, function, host)
        frame.is_tuned_for_dotnet = is_for_dotnet and not self.is_debug
        if made is not None and made.captures is not None:
            frame.receive_captures(made.captures)
        return bodies.lower_body(frame)

    def instance(self, function: FunctionSymbol, types: tuple[Type, ...]) -> FunctionSymbol | None:
        return instance_of(self.mir.world, function, types) if known.is_generic_operator(function) else None

    def std_function(self, entry: known.KnownFunction) -> FunctionSymbol:
        return self.mir.world.known_function(entry)

    def usage(self, library: Library) -> Usage:
        usage = self._usages.get(library)
        if usage is None:
            usage = self._usages[library] = Usage(self, library)
        return usage
