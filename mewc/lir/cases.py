"""The instructions that make a union's case, and that take a value out of one."""

from __future__ import annotations

from mewc.lir.code import Code
from mewc.lir.model import Op
from mewc.lir.unions import UnionLayout
from mewc.symbols.model import CaseSymbol
from mewc.symbols.types import ANY, NamedType


class Values:
    """The payload of a new case."""

    def load(self, index: int) -> None:
        raise NotImplementedError


def new_case(code: Code, span: int, layout: UnionLayout, union: NamedType, case: CaseSymbol, values: Values) -> None:
    payload = layout.payloads[case.index]
    if layout.is_struct:
        code.integer(span, case.index + 1)
        given = 0
        for index in range(1, len(layout.fields)):
            field = layout.fields[index]
            if given < len(payload) and payload[given] is field:
                values.load(given)
                if field.type is not case.payload[given]:
                    op = Op.UPCAST if field.type is ANY else Op.CONVERT
                    code.convert(op, span, union.specialize(case.payload[given]), field.type)
                given += 1
            else:
                code.plain(Op.ZERO, span, union.specialize(field.type))
        code.new_object(span, union, len(layout.fields), case)
        return
    case_class = layout.class_of(union, case.index)
    if payload:
        code.integer(span, case.index + 1)
        for index in range(len(payload)):
            values.load(index)
        code.new_object(span, case_class, 1 + len(payload))
    else:
        code.plain(Op.SHARED, span, case_class)
    code.convert(Op.UPCAST, span, case_class, union)


def load_payload(code: Code, span: int, layout: UnionLayout, union: NamedType, case_index: int, index: int) -> None:
    """From the union, or a struct union's address, on the stack."""
    holder = union
    if not layout.is_struct:
        holder = layout.class_of(union, case_index)
        code.convert(Op.CAST, span, union, holder)
    field, declared = layout.payloads[case_index][index], layout.symbol.cases[case_index].payload[index]
    code.load_field(span, holder, field)
    if field.type is not declared:
        code.convert(Op.CAST if field.type is ANY else Op.CONVERT, span, field.type, union.specialize(declared))
