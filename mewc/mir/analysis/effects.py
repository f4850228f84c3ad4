"""What running an expression may read, write or fail on, calls included. No pass reorders code without asking.

Memory is told apart by location: each field is one, all array elements are one, and so are all locals in memory.
Other locals do not count, since only a statement can set them. Making an object is no effect.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.mir.nodes as mir
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Check, Expression
from mewc.mir.values import can_change_in_place, enclosing_struct
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol, LibraryKind
from mewc.symbols.operators import Conversion
from mewc.symbols.types import Primitive

if TYPE_CHECKING:
    from mewc.mir.program import Program

ELEMENTS: Final = "elements"
LOCALS: Final = "locals"
ANYTHING: Final = "anything"  # Where an address leads, and the world outside the program.


@final
class Effects:
    def __init__(self) -> None:
        self.reads: set[object] = set()  # Locations: a FieldSymbol, or one of the three above.
        self.writes: set[object] = set()
        self.may_fail = False  # Or never end.

    def add(self, other: Effects) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.may_fail = self.may_fail or other.may_fail

    def add_anything(self) -> None:
        self.writes.add(ANYTHING)
        self.may_fail = True

    def is_noticeable(self) -> bool:
        """If not, the code can go when its value is not needed."""
        return self.may_fail or bool(self.writes)

    def is_empty(self) -> bool:
        return not self.reads and not self.is_noticeable()

    def conflicts_with(self, other: Effects) -> bool:
        """Whether their order matters. A handler or the user sees what was written before a failure."""
        if (self.may_fail and other.is_noticeable()) or (other.may_fail and self.is_noticeable()):
            return True
        return _overlap(self.writes, other.reads | other.writes) or _overlap(other.writes, self.reads)


def _overlap(a: set[object], b: set[object]) -> bool:
    return bool(a) and bool(b) and (ANYTHING in a or ANYTHING in b or not a.isdisjoint(b))


def effects_of(program: Program, uses: Uses, expression: Expression) -> Effects:
    finder = _Finder(program, uses, None)
    finder.visit(expression)
    return finder.effects


def effects_before(program: Program, uses: Uses, node: mir.Instruction, operand: Expression) -> Effects:
    """Of all that a statement or a terminator does before it comes to one of its operands, however deep."""
    finder = _Finder(program, uses, operand)
    finder.visit_instruction(node)
    return finder.effects


def summarize(program: Program, function: mir.Function) -> Effects:
    """The effects of calling a function."""
    analyses = program.analyses(function)
    finder = _Finder(program, analyses.uses(), None)
    finder.effects.may_fail = analyses.graph().has_cycles
    for site in analyses.uses().sites:
        finder.visit_instruction(site.node)
    return finder.effects


@final
class _Finder(mir.Rewriter):
    """What it does not recognise may do anything."""

    def __init__(self, program: Program, uses: Uses, end: Expression | None) -> None:
        self.program = program
        self.uses = uses
        self.effects = Effects()
        self.end = end
        self.is_done = False

    def visit_instruction(self, node: mir.Instruction) -> None:
        if isinstance(node, mir.Assign):
            node.place.map_operands(self)
            self.visit(node.value)
            if not self.is_done:
                self._access(node.place, self.effects.writes)
            return
        node.map_operands(self)
        if self.is_done or isinstance(node, (mir.Statement, mir.Jump, mir.Branch, mir.Return)):
            return
        if not isinstance(node, mir.Switch) or node.check is Check.REQUIRED:
            self.effects.may_fail = True

    def visit(self, expression: Expression) -> Expression:
        self.is_done = self.is_done or expression is self.end
        if not self.is_done:
            expression.map_operands(self)
        if not self.is_done:
            self._add_own(expression)
            self.is_done = ANYTHING in self.effects.writes
        return expression

    def _add_own(self, node: Expression) -> None:
        effects = self.effects
        if isinstance(node, (mir.Read, mir.Field, mir.Element, mir.Dereference)):
            self._access(node, effects.reads)
        elif isinstance(node, mir.BinaryOperation):  # Comparing unions fails on an unwritten one.
            self._fail_if(node.check is Check.REQUIRED or not isinstance(node.left.type, Primitive))
        elif isinstance(node, mir.Call):
            self._fail_if(node.check is Check.REQUIRED)
            self._call(node.function)
        elif isinstance(node, mir.Convert):
            self._fail_if(node.check is Check.REQUIRED)
            if node.conversion is Conversion.CHARS_TO_STRING:
                effects.reads.add(ELEMENTS)
            elif node.conversion is Conversion.DOWNCAST:
                effects.reads.add(ANYTHING)  # A struct is copied out of its box.
            elif node.conversion is not Conversion.NUMERIC and node.conversion is not Conversion.UPCAST:
                effects.add_anything()
        elif isinstance(node, (mir.Length, mir.NewArray)):
            self._fail_if(node.check is Check.REQUIRED)
        elif isinstance(node, mir.NotNull):
            effects.may_fail = True
        elif isinstance(node, mir.Closure):
            if any([self.uses.of(local).is_in_memory and not local.is_shared for local in node.captured]):
                effects.reads.add(LOCALS)
        elif not _only_computes(node):
            effects.add_anything()

    def _fail_if(self, is_checked: bool) -> None:
        self.effects.may_fail = self.effects.may_fail or is_checked

    def _access(self, place: Expression, locations: set[object]) -> None:
        if isinstance(place, (mir.Field, mir.Element)):
            self._fail_if(place.check is Check.REQUIRED)
        whole = enclosing_struct(place)
        if isinstance(whole, mir.Read):
            variables = self.uses.variables  # A local that is newer than the scan is a temporary.
            if whole.local.index < len(variables) and variables[whole.local.index].is_in_memory:
                locations.add(LOCALS)
        elif isinstance(whole, mir.Field):
            if whole.field.is_mutable or can_change_in_place(whole.type):
                locations.add(whole.field)
        elif isinstance(whole, mir.Element):
            locations.add(ELEMENTS)
        elif isinstance(whole, mir.Dereference):
            locations.add(ANYTHING)

    def _call(self, callee: FunctionSymbol) -> None:
        """Another library's functions are not looked into, since reading them would cost more than it gains."""
        if callee.kind is FunctionKind.INTRINSIC and callee.library.kind is LibraryKind.STD:
            if callee.name in known.PURE_INTRINSICS or known.ZERO.matches(callee):
                self._fail_if(callee.name in known.NULL_CHECKED_INTRINSICS)
                return
        is_own = callee.kind is FunctionKind.PLAIN and callee.library is self.uses.function.symbol.library
        summary = self.program.effects(callee) if is_own else None
        if summary is None:
            self.effects.add_anything()
        else:
            self.effects.add(summary)


def _only_computes(node: Expression) -> bool:
    if isinstance(node, (mir.NewObject, mir.NewCase, mir.ArrayLiteral, mir.Concat, mir.AddressOf)):
        return True
    return isinstance(node, (mir.Constant, mir.UnaryOperation, mir.Payload, mir.IsNull, mir.IsType))
