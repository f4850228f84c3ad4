"""A .NET serializer passes all zeroes for a field that its input lacks. For a union, that is none of its cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mewc.hir.bodies.pending import Whole
from mewc.hir.nodes import Literal
from mewc.lir.cases import Values, new_case
from mewc.lir.code import Code
from mewc.lir.derived import Derived
from mewc.lir.made import add_parameter, make_member
from mewc.lir.model import Op
from mewc.lir.unions import Unions
from mewc.symbols import known
from mewc.symbols.model import CaseSymbol, FieldSymbol, TypeSymbol, Visibility
from mewc.symbols.types import I32, I64, NamedType

if TYPE_CHECKING:
    from mewc.lir.program import LoweredProgram


def has_optional_fields(symbol: TypeSymbol) -> bool:
    is_open = all([field.visibility is Visibility.PUBLIC for field in symbol.fields])
    return is_open and any([field.has_default or known.OPTION.matches(field.type) for field in symbol.fields])


def fallback_for(program: LoweredProgram, owner: NamedType, field: FieldSymbol) -> Derived | None:
    default, unions = field.default, program.unions
    if isinstance(default, CaseSymbol):
        return Fallback(unions, owner, field, default)
    if isinstance(default, (Whole, Literal)):
        return Converted(program, owner, field)
    return Fallback(unions, owner, field, known.NONE.of(field.type)) if known.OPTION.matches(field.type) else None


@final
class Converted(Derived):
    """Gives a constant of another type than its field, which is such as `any` or a `T: Number`."""

    def __init__(self, program: LoweredProgram, owner: NamedType, field: FieldSymbol) -> None:
        super().__init__(program.unions, owner, make_member(f"$default_{field.name}", owner, field.type, False))
        self.symbol.visibility = Visibility.INTERNAL
        self.world = program.mir.world
        self.default = field.default

    def write(self, code: Code) -> None:
        default, type = self.default, self.symbol.result
        if isinstance(default, Whole):
            code.constant(0, I64, default.value)
            code.call(Op.CALL, 0, self.world.known_function(known.CHECKED_LITERAL), (type,), type)
        else:
            assert isinstance(default, Literal)
            code.constant(0, default.type, default.value)
            code.convert(Op.UPCAST if default.type.is_nullable else Op.BOX, 0, default.type, type)
        code.leave(0, type)


@final
class Fallback(Derived):
    """Gives its argument, or the case if that is unwritten."""

    def __init__(self, unions: Unions, owner: NamedType, field: FieldSymbol, case: CaseSymbol) -> None:
        super().__init__(unions, owner, make_member(f"$or_default_{field.name}", owner, field.type, False))
        self.symbol.visibility = Visibility.INTERNAL
        add_parameter(self.symbol, "given", field.type)
        assert isinstance(field.type, NamedType)
        self.union_type = field.type
        self.union = unions.layout(field.type.symbol)
        self.case = case

    def write(self, code: Code) -> None:
        type = self.union_type
        unwritten = code.new_label("unwritten")
        code.load_argument(0, 0)
        if self.union.is_struct:
            code.load_field(0, type, self.union.tag)
            code.integer(0, 0)
            code.plain(Op.EQUAL, 0, I32)
        else:
            code.plain(Op.IS_NULL, 0, type)
        code.jump_if(0, True, unwritten)
        code.load_argument(0, 0)
        code.leave(0, type)
        code.place(unwritten)
        new_case(code, 0, self.union, type, self.case, Values())
        code.leave(0, type)
