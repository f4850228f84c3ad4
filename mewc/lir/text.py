"""The functions that give a union or a tuple its text."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mewc.lir.cases import load_payload
from mewc.lir.code import Code
from mewc.lir.derived import Derived, give
from mewc.lir.made import add_parameter, make_member
from mewc.lir.model import Op
from mewc.lir.unions import Unions
from mewc.symbols import known
from mewc.symbols.model import CaseSymbol, FieldSymbol, FunctionSymbol, TypeSymbol
from mewc.symbols.types import ANY, I32, STRING, VOID, NamedType, Type, is_joinable

if TYPE_CHECKING:
    from mewc.lir.program import LoweredProgram


def find_display(symbol: TypeSymbol) -> FunctionSymbol | None:
    for conformance in symbol.conformances:
        if known.DISPLAY.matches(conformance.interface):
            return conformance.methods[conformance.interface.symbol.methods[0]]
    return None


@final
class UnionText(Derived):
    """`none`, `pair(1, two)`, or the union's own `display`. An unwritten element has no text, as null has none."""

    def __init__(self, unions: Unions, type: NamedType, display: FunctionSymbol | None) -> None:
        super().__init__(unions, type, make_member("$text", type, STRING, True))
        self.union = unions.layout(type.symbol)
        self.display = display

    def write(self, code: Code) -> None:
        layout = self.union
        unwritten = code.new_label("unwritten")
        if self.display is not None:
            self.load_part(code, 0, -1, layout.tag)
            code.integer(0, 0)
            code.plain(Op.EQUAL, 0, I32)
            code.jump_if(0, True, unwritten)
            code.load_argument(0, 0)
            code.call(Op.CALL, 0, self.display, self.type.arguments, STRING)
            code.leave(0, STRING)
            code.place(unwritten)
            give(code, STRING, "")
            return
        labels = self.switch_on_case(code, layout, unwritten, True)
        give(code, STRING, "")
        for case in layout.symbol.cases:
            code.place(labels[case.index])
            if case.payload:
                _give_parts(self, code, case.name, case.index, layout.payloads[case.index])
            else:
                give(code, STRING, case.name)


@final
class TupleText(Derived):
    def __init__(self, unions: Unions, type: NamedType) -> None:
        super().__init__(unions, type, make_member("$text", type, STRING, True))

    def write(self, code: Code) -> None:
        _give_parts(self, code, "", -1, self.fields)


def _give_parts(derived: Derived, code: Code, name: str, case_index: int, fields: list[FieldSymbol]) -> None:
    parts: list[Type] = []
    for field in fields:
        code.constant(0, STRING, ", " if parts else name + "(")
        parts.append(STRING)
        parts.append(_make_joinable(code, derived.load_part(code, 0, case_index, field)))
    code.constant(0, STRING, ")")
    parts.append(STRING)
    code.join(Op.CONCAT, 0, parts)
    code.leave(0, STRING)


def _make_joinable(code: Code, type: Type) -> Type:
    if is_joinable(type):
        return type
    code.plain(Op.TEXT, 0, type)
    return STRING


def derive_recursive_text(program: LoweredProgram, type: NamedType) -> tuple[Derived, Derived]:
    """A recursive union adds all its levels to one buffer. Joining strings would copy each level's text at the next."""
    appender = _Appender(program, type)
    return appender, _BufferedText(program, type, appender.symbol)


@final
class _BufferedText(Derived):
    def __init__(self, program: LoweredProgram, type: NamedType, appender: FunctionSymbol) -> None:
        super().__init__(program.unions, type, make_member("$text", type, STRING, True))
        self.world = program.mir.world
        self.appender = appender

    def write(self, code: Code) -> None:
        buffer = code.new_local("buffer", ANY, 0)
        code.call(Op.CALL, 0, self.world.known_function(known.BUFFER_NEW), (), ANY)
        code.store_local(0, buffer)
        code.load_argument(0, 0)
        code.load_local(0, buffer)
        code.call(Op.CALL, 0, self.appender, self.type.arguments, VOID)
        code.load_local(0, buffer)
        code.call(Op.CALL, 0, self.world.known_function(known.BUFFER_FINISH), (), STRING)
        code.leave(0, STRING)


@final
class _Appender(Derived):
    def __init__(self, program: LoweredProgram, type: NamedType) -> None:
        super().__init__(program.unions, type, make_member("$append", type, VOID, False))
        add_parameter(self.symbol, "value", type)
        add_parameter(self.symbol, "buffer", ANY)
        self.program = program

    def write(self, code: Code) -> None:
        done = code.new_label("done")
        code.load_argument(0, 0)
        code.plain(Op.IS_NULL, 0, self.type)
        code.jump_if(0, True, done)
        code.load_argument(0, 0)
        self._append_union(code, self.type, done)
        code.leave(0, VOID)

    def _append_union(self, code: Code, type: NamedType, done: int) -> None:
        """Takes the union from the stack."""
        layout = self.program.unions.layout(type.symbol)
        union = code.new_temporary("union", type)
        labels = [code.new_label("case") for _ in layout.payloads]
        code.store_local(0, union)
        code.load_local(0, union)
        code.load_field(0, type, layout.tag)
        code.switch(0, [done] + labels)
        code.jump(0, done)
        for case in type.symbol.cases:
            code.place(labels[case.index])
            for index in range(len(case.payload)):
                _append_text(code, ", " if index > 0 else case.name + "(")
                self._append_payload(code, type, union, case, index)
            _append_text(code, ")" if case.payload else case.name)
            code.jump(0, done)
        code.place(done)

    def _append_payload(self, code: Code, type: NamedType, union: int, case: CaseSymbol, index: int) -> None:
        part = type.specialize(case.payload[index])
        goes_on = self._leads_deeper(part)
        if not goes_on:
            code.load_argument(0, 1)
        code.load_local(0, union)
        load_payload(code, 0, self.program.unions.layout(type.symbol), type, case.index, index)
        if not goes_on or not isinstance(part, NamedType):
            code.join(Op.APPEND, 0, [_make_joinable(code, part)])
        elif self.program.unions.is_struct(part):
            self._append_union(code, part, code.new_label("done"))
        else:
            code.load_argument(0, 1)
            code.call(Op.CALL, 0, self.program.appenders[part.symbol], part.arguments, VOID)

    def _leads_deeper(self, type: Type) -> bool:
        """Whether it is a recursive union, or one such as `Option<Chain>`, which is then written out in place."""
        if not isinstance(type, NamedType) or not type.symbol.is_union or find_display(type.symbol) is not None:
            return False
        if self.program.unions.is_struct(type):
            return any([self._leads_deeper(argument) for argument in type.arguments])
        self.program.definition(type.symbol)
        return type.symbol in self.program.appenders


def _append_text(code: Code, text: str) -> None:
    code.load_argument(0, 1)
    code.constant(0, STRING, text)
    code.join(Op.APPEND, 0, [STRING])
