"""Turns lambdas into functions and classes.

A lambda that captures nothing is a static function. Any other is the method of a class with a field for each capture.
Both are generic over the generics of the declared function around them. A shared variable lives in a cell.
"""

from __future__ import annotations

from typing import final

import mewc.mir.nodes as mir
from mewc.lir.made import add_field, add_parameter, make_function, make_member, make_type
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library, TypeKind, TypeSymbol, Visibility
from mewc.symbols.types import NamedType, Type, TypeParameter


@final
class Lambda:
    def __init__(
        self, body: mir.Function, host: FunctionSymbol, symbol: FunctionSymbol, captures: NamedType | None
    ) -> None:
        self.body = body
        self.host = host  # The declared function around it.
        self.symbol = symbol
        self.captures = captures


@final
class Closures:
    """Those of one library."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.lambdas: list[Lambda] = []
        self.by_symbol: dict[FunctionSymbol, Lambda] = {}
        self.cell: TypeSymbol | None = None
        self._by_body: dict[mir.Function, Lambda] = {}
        self._counts: dict[str, int] = {}  # By name, so that an edit renames no other function's lambdas.

    def cell_of(self, type: Type) -> NamedType:
        cell = self.cell
        if cell is None:
            cell = TypeSymbol("$Cell", 0, self.library, Visibility.INTERNAL, TypeKind.CLASS)
            cell.type_parameters.append(TypeParameter("T", 0))
            add_field(cell.fields, cell.own_type(), "value", cell.type_parameters[0]).is_mutable = True
            self.cell = cell
        return cell.instantiate((type,))

    def stored_type(self, local: mir.Local) -> Type:
        return self.cell_of(local.type) if local.is_shared else local.type

    def lambda_of(self, body: mir.Function, host: FunctionSymbol) -> Lambda:
        made = self._by_body.get(body)
        if made is None:
            made = self._by_body[body] = self._make(body, host)
            self.by_symbol[made.symbol] = made
            self.lambdas.append(made)
        return made

    def _make(self, body: mir.Function, host: FunctionSymbol) -> Lambda:
        number = self._counts[host.name] = self._counts.get(host.name, 0) + 1
        name = f"{host.name}$lambda{number}"
        captures: NamedType | None = None
        if body.captures:
            holder = make_type(name, host, Visibility.INTERNAL, TypeKind.CLASS, host.generics)
            captures = holder.own_type()
            for local in body.captures:
                field_name = local.name
                if not field_name or field_name in holder.members:
                    field_name = f"{local.name}${len(holder.fields)}"
                field = add_field(holder.fields, captures, field_name, self.stored_type(local))
                field.is_mutable = True
                holder.members[field_name] = [field]
            symbol = make_member("invoke", captures, body.symbol.result, True)
            holder.methods.append(symbol)
        else:
            symbol = make_function(name, self.library, Visibility.INTERNAL, body.symbol.result)
            symbol.namespace = host.namespace
            symbol.generics = host.generics
            symbol.type_parameters = host.generics
        symbol.kind = FunctionKind.LAMBDA
        symbol.span = body.symbol.span
        for local in body.parameters:
            add_parameter(symbol, local.name, local.type)
        return Lambda(body, host, symbol, captures)
