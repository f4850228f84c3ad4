"""Where each MIR local lives while one function is lowered: an argument, a local, or a field of its closure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.mir.nodes as mir
from mewc.lir.closures import Closures
from mewc.lir.code import Code
from mewc.lir.model import Op
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import NamedType, Type

if TYPE_CHECKING:
    from mewc.lir.program import LoweredProgram

_UNPLACED: Final = 0
_LOCAL: Final = 1
_ARGUMENT: Final = 2
_CAPTURE: Final = 3


@final
class Frame:
    def __init__(
        self,
        program: LoweredProgram,
        closures: Closures,
        body: mir.Function,
        symbol: FunctionSymbol,
        host: FunctionSymbol,
    ) -> None:
        self.program = program
        self.unions = program.unions
        self.closures = closures
        self.body = body
        self.host = host  # For a lambda, the declared function around it.
        self.is_tuned_for_dotnet = False
        self.code = Code(symbol)
        self.labels: list[int] = []  # By block; negative for one that is only fallen into.
        self.exit = -1  # The label of the only return, if the function is given one, and the local that it returns.
        self.result = -1
        self._caught: dict[Type, int] = {}
        self._captures: NamedType | None = None
        self._homes = [_UNPLACED] * len(body.locals)
        self._numbers = [0] * len(body.locals)
        self._busy: list[int] = []
        self._idle: dict[tuple[Type, str], list[int]] = {}

    def receive_captures(self, captures: NamedType) -> None:
        self._captures = captures
        self.code.new_argument("closure", captures)
        for number in range(len(self.body.captures)):
            self._assign_home(self.body.captures[number], _CAPTURE, number)

    def receive(self, parameter: mir.Local) -> None:
        self._assign_home(parameter, _ARGUMENT, self.code.new_argument(parameter.name, parameter.type))

    def receive_by_address(self, receiver: mir.Local) -> None:
        """A struct union's `self` is copied at once: a union is a value, and what holds it may change meanwhile."""
        span = self.body.span
        self.code.load_argument(span, self.code.new_argument(receiver.name, receiver.type.reference()))
        self.code.plain(Op.LOAD_INDIRECT, span, receiver.type)
        self.declare(span, receiver)

    def move_to_cell(self, parameter: mir.Local) -> None:
        if self._homes[parameter.index] == _ARGUMENT:
            self.load_stored(self.body.span, parameter)
            self._homes[parameter.index] = _UNPLACED
            self.declare(self.body.span, parameter)

    def _assign_home(self, local: mir.Local, home: int, number: int) -> None:
        self._homes[local.index] = home
        self._numbers[local.index] = number

    def _home(self, local: mir.Local) -> int:
        home = self._homes[local.index]
        if home == _UNPLACED:
            type = self.closures.stored_type(local)
            self._assign_home(local, _LOCAL, self.code.new_local(local.name, type, local.scope, local.hint))
            return _LOCAL
        return home

    def _capture(self, op: Op, span: int, local: mir.Local) -> None:
        captures = self._captures
        assert captures is not None
        self.code.field(op, span, captures, captures.symbol.fields[self._numbers[local.index]])

    def _cell(self, op: Op, span: int, local: mir.Local) -> None:
        cell = self.closures.cell_of(local.type)
        self.code.field(op, span, cell, cell.symbol.fields[0])

    def load_stored(self, span: int, local: mir.Local) -> None:
        """The local's value, or its cell if it is shared."""
        home = self._home(local)
        if home == _LOCAL:
            self.code.load_local(span, self._numbers[local.index])
        elif home == _ARGUMENT:
            self.code.load_argument(span, self._numbers[local.index])
        else:
            self.code.load_argument(span, 0)
            self._capture(Op.LOAD_FIELD, span, local)

    def load(self, span: int, local: mir.Local) -> None:
        self.load_stored(span, local)
        if local.is_shared:
            self._cell(Op.LOAD_FIELD, span, local)

    def load_address(self, span: int, local: mir.Local) -> None:
        home = self._home(local)
        if local.is_shared:
            self.load_stored(span, local)
            self._cell(Op.FIELD_ADDRESS, span, local)
        elif home == _LOCAL:
            self.code.local_address(span, self._numbers[local.index])
        elif home == _ARGUMENT:
            self.code.argument(Op.ARGUMENT_ADDRESS, span, self._numbers[local.index])
        else:
            self.code.load_argument(span, 0)
            self._capture(Op.FIELD_ADDRESS, span, local)

    def begin_store(self, span: int, local: mir.Local) -> None:
        """Loads what has to lie under the new value."""
        if local.is_shared:
            self.load_stored(span, local)
        elif self._homes[local.index] == _CAPTURE:
            self.code.load_argument(span, 0)

    def end_store(self, span: int, local: mir.Local) -> None:
        home = self._home(local)
        if local.is_shared:
            self._cell(Op.STORE_FIELD, span, local)
        elif home == _LOCAL:
            self.code.store_local(span, self._numbers[local.index])
        elif home == _ARGUMENT:
            self.code.argument(Op.STORE_ARGUMENT, span, self._numbers[local.index])
        else:
            self._capture(Op.STORE_FIELD, span, local)

    def declare(self, span: int, local: mir.Local) -> None:
        """Stores the value on the stack, in a new cell if the local is shared."""
        if local.is_shared:
            self.code.new_object(span, self.closures.cell_of(local.type), 1)
            if self._home(local) == _LOCAL:
                self.code.store_local(span, self._numbers[local.index])
                return
        elif self._homes[local.index] != _CAPTURE:
            self.end_store(span, local)
            return
        value = self.spill(span, self.closures.stored_type(local), "value")  # In a state machine's frame.
        self.code.load_argument(span, 0)
        self.code.load_local(span, value)
        self._capture(Op.STORE_FIELD, span, local)

    def caught_slot(self, type: Type) -> int:
        """The local in which a catch hands its exception to the handler's block."""
        if type not in self._caught:
            self._caught[type] = self.code.new_temporary("caught", type)
        return self._caught[type]

    def spill(self, span: int, type: Type, hint: str) -> int:
        """Moves the value on the stack to a local that is taken until the statement ends."""
        idle = self._idle.get((type, hint))
        number = idle.pop() if idle else self.code.new_temporary(hint, type)
        self._busy.append(number)
        self.code.store_local(span, number)
        return number

    def release_spills(self, may_be_pointed_at: bool) -> None:
        while self._busy:
            number = self._busy.pop()
            if not may_be_pointed_at:
                slot = self.code.method.locals[number]
                self._idle.setdefault((slot.type, slot.hint), []).append(number)
