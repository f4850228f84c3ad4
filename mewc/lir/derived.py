"""The functions that are derived from a union's or a struct's declaration: comparison, hash and case access."""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.model import Diagnostics
from mewc.lir.cases import Values, load_payload, new_case
from mewc.lir.code import Code
from mewc.lir.codes import ENDLESS_COMPARISON
from mewc.lir.made import add_parameter, make_function, make_member
from mewc.lir.model import Method, Op
from mewc.lir.unions import UnionLayout, Unions
from mewc.symbols.model import CaseSymbol, FieldSymbol, FunctionSymbol, Library, Visibility
from mewc.symbols.types import BOOL, I32, UNIT, NamedType, Type

_HASH_MULTIPLIER: Final = -1640531535  # 2^32 divided by the golden ratio, which spreads small parts far apart.
_MAX_GROWTH: Final = 16  # How much deeper than a compared type the type arguments of its parts may nest.


def is_compared_by_parts(type: Type) -> bool:
    return isinstance(type, NamedType) and type.symbol.host is None


@final
class _Arguments(Values):
    def __init__(self, code: Code) -> None:
        self.code = code

    def load(self, index: int) -> None:
        self.code.load_argument(0, index)


class Derived:
    """A function whose instructions are written when a back end asks for them."""

    def __init__(self, unions: Unions, type: NamedType, symbol: FunctionSymbol) -> None:
        self.type = type
        self.symbol = symbol
        self.is_struct = unions.is_struct(type)
        self.layout = unions.layout(type.symbol) if type.symbol.is_union else None
        self.fields = type.symbol.fields if self.layout is None else self.layout.fields

    def method(self) -> Method:
        code = Code(self.symbol)
        if self.symbol.receiver is not None:
            code.new_argument("self", self.type.reference() if self.is_struct else self.type)
        for parameter in self.symbol.parameters:
            type = parameter.type
            code.new_argument(parameter.name, type.reference() if parameter.is_by_reference else type)
        self.write(code)
        return code.method

    def write(self, code: Code) -> None:
        raise NotImplementedError

    def load_part(self, code: Code, argument: int, case_index: int, field: FieldSymbol) -> Type:
        """A field of the type itself, or the value that it holds for a case if `case_index` is not negative."""
        code.load_argument(0, argument)
        layout = self.layout
        if layout is None or case_index < 0:
            code.load_field(0, self.type, field)
            return self.type.specialize(field.type)
        index = layout.payloads[case_index].index(field)
        load_payload(code, 0, layout, self.type, case_index, index)
        return self.type.specialize(layout.symbol.cases[case_index].payload[index])

    def switch_on_case(self, code: Code, layout: UnionLayout, otherwise: int, with_empty_cases: bool) -> list[int]:
        """Gives each case's label, and falls into `otherwise`."""
        labels = [code.new_label("case") if payload or with_empty_cases else otherwise for payload in layout.payloads]
        self.load_part(code, 0, -1, layout.tag)
        code.switch(0, [otherwise] + labels)
        code.place(otherwise)
        return labels


@final
class Comparison(Derived):
    """Compares part by part: as map keys are, or by `==` when it belongs to `equalities`.

    The fields that a struct union's case leaves unused are zero, so its fields can be compared without a switch.
    """

    def __init__(self, unions: Unions, type: NamedType, symbol: FunctionSymbol, equalities: Equalities | None) -> None:
        super().__init__(unions, type, symbol)
        self.equalities = equalities

    def write(self, code: Code) -> None:
        different = code.new_label("different")
        if not self.is_struct:
            self._compare_unwritten(code, different)
        self._compare(code, -1, self.fields, different)
        layout = self.layout
        if layout is None or layout.is_struct:
            give(code, BOOL, True)
        else:
            labels = self.switch_on_case(code, layout, code.new_label("equal"), False)
            give(code, BOOL, True)
            for index in range(len(labels)):
                if layout.payloads[index]:
                    code.place(labels[index])
                    self._compare(code, index, layout.payloads[index], different)
                    give(code, BOOL, True)
        if self.fields:
            code.place(different)
            give(code, BOOL, False)

    def _compare_unwritten(self, code: Code, different: int) -> None:
        if self.symbol.receiver is None:
            written = code.new_label("written")
            self._is_null(code, 0)
            code.jump_if(0, False, written)
            self._is_null(code, 1)
            code.leave(0, BOOL)
            code.place(written)
        self._is_null(code, 1)
        code.jump_if(0, True, different)

    def _is_null(self, code: Code, argument: int) -> None:
        code.load_argument(0, argument)
        code.plain(Op.IS_NULL, 0, self.type)

    def _compare(self, code: Code, case_index: int, fields: list[FieldSymbol], different: int) -> None:
        for field in fields:
            if self.type.specialize(field.type) is UNIT:
                continue
            self.load_part(code, 0, case_index, field)
            type = self.load_part(code, 1, case_index, field)
            if self.equalities is not None and type in self.equalities.functions:
                code.call(Op.CALL, 0, self.equalities.functions[type], (), BOOL)
            elif type is I32 or (self.equalities is not None and not is_compared_by_parts(type)):
                code.plain(Op.EQUAL, 0, type)
            else:
                code.plain(Op.SAME, 0, type)
            code.jump_if(0, False, different)


def derive_same(unions: Unions, type: NamedType) -> Derived:
    symbol = make_member("$same", type, BOOL, True)
    add_parameter(symbol, "other", type)
    return Comparison(unions, type, symbol, None)


@final
class Equalities:
    """A library's functions for `==`, one for each closed type. Unlike `same`, they find NaN unequal to itself."""

    def __init__(
        self, unions: Unions, library: Library, derived: dict[FunctionSymbol, Derived], diagnostics: Diagnostics
    ) -> None:
        self.unions = unions
        self.library = library
        self.derived = derived
        self.diagnostics = diagnostics
        self.functions: dict[Type, FunctionSymbol] = {}

    def function_for(self, type: NamedType, span: int) -> FunctionSymbol:
        pending: list[Type] = [type]
        while pending:
            part = pending.pop()
            if not isinstance(part, NamedType) or not is_compared_by_parts(part) or part in self.functions:
                continue
            if part.depth > type.depth + _MAX_GROWTH:
                title = f"`==` on `{type}` would have to compare endlessly many types"
                hint = f"`{part.symbol.name}` holds itself with an ever larger type argument."
                self.diagnostics.error(ENDLESS_COMPARISON, span, title, hint)
                break
            self._add(part)
            pending.extend(parts_of(part))
        return self.functions[type]

    def _add(self, type: NamedType) -> None:
        name = f"{type.symbol.name}$equal{len(self.functions) + 1}"
        function = self.functions[type] = make_function(name, self.library, Visibility.INTERNAL, BOOL)
        add_parameter(function, "left", type)
        add_parameter(function, "right", type)
        self.derived[function] = Comparison(self.unions, type, function, self)


def parts_of(type: NamedType) -> list[Type]:
    return [type.specialize(part) for part in type.symbol.part_types()]


@final
class Hash(Derived):
    def __init__(self, unions: Unions, type: NamedType) -> None:
        super().__init__(unions, type, make_member("$hash", type, I32, True))

    def write(self, code: Code) -> None:
        layout = self.layout
        if layout is None or layout.is_struct:
            if self.fields:
                self._hash_part(code, -1, self.fields[0])
            else:
                code.integer(0, 0)
            self._mix(code, -1, self.fields[1:])
            return
        labels = self.switch_on_case(code, layout, code.new_label("empty"), False)
        self.load_part(code, 0, -1, layout.tag)
        code.leave(0, I32)
        for index in range(len(labels)):
            if layout.payloads[index]:
                code.place(labels[index])
                code.integer(0, index + 1)
                self._mix(code, index, layout.payloads[index])

    def _mix(self, code: Code, case_index: int, fields: list[FieldSymbol]) -> None:
        for field in fields:
            code.integer(0, _HASH_MULTIPLIER)
            code.plain(Op.MULTIPLY, 0, I32)
            self._hash_part(code, case_index, field)
            code.plain(Op.ADD, 0, I32)
        code.leave(0, I32)

    def _hash_part(self, code: Code, case_index: int, field: FieldSymbol) -> None:
        type = self.load_part(code, 0, case_index, field)
        if type is not I32:
            code.plain(Op.HASH, 0, type)


@final
class CaseConstructor(Derived):
    """`Shape.line(3)`, for other .NET languages."""

    def __init__(self, unions: Unions, type: NamedType, case: CaseSymbol) -> None:
        super().__init__(unions, type, make_member(case.name, type, type, False))
        self.union = unions.layout(type.symbol)
        self.case = case
        for index in range(len(case.payload)):
            add_parameter(self.symbol, f"item{index + 1}", case.payload[index])

    def write(self, code: Code) -> None:
        new_case(code, 0, self.union, self.type, self.case, _Arguments(code))
        code.leave(0, self.type)


@final
class CaseTest(Derived):
    """`shape.is_line(out var length)`, for other .NET languages."""

    def __init__(self, unions: Unions, type: NamedType, case: CaseSymbol) -> None:
        super().__init__(unions, type, make_member("is_" + case.name, type, BOOL, True))
        self.union = unions.layout(type.symbol)
        self.case = case
        for index in range(len(case.payload)):
            add_parameter(self.symbol, f"item{index + 1}", case.payload[index]).is_by_reference = True

    def write(self, code: Code) -> None:
        case = self.case
        self.load_part(code, 0, -1, self.union.tag)
        code.integer(0, case.index + 1)
        code.plain(Op.EQUAL, 0, I32)
        if not case.payload:
            code.leave(0, BOOL)
            return
        other = code.new_label("other")
        code.jump_if(0, False, other)
        for index in range(len(case.payload)):
            code.load_argument(0, index + 1)
            type = self.load_part(code, 0, case.index, self.union.payloads[case.index][index])
            code.plain(Op.STORE_INDIRECT, 0, type)
        give(code, BOOL, True)
        code.place(other)
        for index in range(len(case.payload)):
            code.load_argument(0, index + 1)
            code.plain(Op.ZERO, 0, case.payload[index])
            code.plain(Op.STORE_INDIRECT, 0, case.payload[index])
        give(code, BOOL, False)


def give(code: Code, type: Type, value: object) -> None:
    code.constant(0, type, value)
    code.leave(0, type)
