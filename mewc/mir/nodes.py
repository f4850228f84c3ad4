"""MIR: basic blocks over typed locals. Statements hold expression trees with no control flow and no assignment inside.

A node's operands run left to right, and then the node itself, with its check. No node is shared between two parents.
A place is a Read, Field, Element or Dereference. A Field of a struct place reaches into it where it is stored.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import final

from mypy_extensions import i64

from mewc.symbols.model import CaseSymbol, FieldSymbol, FunctionSymbol
from mewc.symbols.operators import Binary, Conversion, Unary
from mewc.symbols.origins import Origin as Origin
from mewc.symbols.types import BOOL, I32, STRING, Type


class Check(Enum):
    """Whether the run-time check that belongs to a node (null, bounds, division, size, cast) has to be made."""

    NONE = auto()  # The operation has none.
    REQUIRED = auto()
    PROVEN = auto()


@final
class Local:
    """What is declared about a local. What is found out about it is in `analysis/`."""

    def __init__(self, index: int, name: str, type: Type, span: int, hint: str = "") -> None:
        self.index = index  # In `Function.locals`.
        self.name = name  # Empty for a temporary.
        self.hint = hint  # What a temporary holds, for dumps.
        self.type = type
        self.span = span
        self.scope = 0  # The span in which a debugger should show it.
        # Closures and this function use one cell for it. A Declare makes the cell; a parameter's is made on entry.
        self.is_shared = False
        self.is_mutable = False  # If not, it keeps one value for as long as that value is in use.
        self.is_never_null = False  # A receiver, which each caller has checked. For an address, this is of its target.


class Rewriter:
    """Visits every expression below a node. One that only looks gives back what it was given."""

    def visit(self, expression: Expression) -> Expression:
        expression.map_operands(self)
        return expression

    def visit_all(self, expressions: list[Expression]) -> None:
        for index in range(len(expressions)):
            expressions[index] = self.visit(expressions[index])

    def visit_function(self, function: Function) -> None:
        for block in function.blocks:
            for statement in block.statements:
                statement.map_operands(self)
            block.terminator.map_operands(self)


class Expression:
    def __init__(self, type: Type, span: int) -> None:
        self.type = type
        self.span = span

    def map_operands(self, rewriter: Rewriter) -> None:
        """Replaces each operand, in the order in which they run, with what the rewriter makes of it."""


@final
class Invalid(Expression):
    """Stands for a reported mistake. A function that has one goes no further than flow diagnostics."""


@final
class Caught(Expression):
    """The failure that led to a handler. It stands only as the value of that block's first statement."""


@final
class Constant(Expression):
    def __init__(self, type: Type, span: int, value: object) -> None:
        super().__init__(type, span)
        self.value = value


@final
class Read(Expression):
    def __init__(self, span: int, local: Local) -> None:
        super().__init__(local.type, span)
        self.local = local
        self.index: i64 = 0  # In `Uses.uses`, as of the last scan that met it.


@final
class Field(Expression):
    """The receiver is a reference, which is checked for null, or a struct."""

    def __init__(self, type: Type, span: int, receiver: Expression, field: FieldSymbol, check: Check) -> None:
        super().__init__(type, span)
        self.receiver = receiver
        self.field = field
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.receiver = rewriter.visit(self.receiver)


@final
class Element(Expression):
    """The check is for null and then for bounds."""

    def __init__(self, type: Type, span: int, array: Expression, index: Expression, check: Check) -> None:
        super().__init__(type, span)
        self.array = array
        self.index = index
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.array = rewriter.visit(self.array)
        self.index = rewriter.visit(self.index)


@final
class Dereference(Expression):
    def __init__(self, type: Type, span: int, address: Expression) -> None:
        super().__init__(type, span)
        self.address = address

    def map_operands(self, rewriter: Rewriter) -> None:
        self.address = rewriter.visit(self.address)


@final
class AddressOf(Expression):
    """Makes the place's checks. A value that is stored nowhere has been put in a temporary first."""

    def __init__(self, span: int, place: Expression) -> None:
        super().__init__(place.type.reference(), span)
        self.place = place

    def map_operands(self, rewriter: Rewriter) -> None:
        self.place = rewriter.visit(self.place)


@final
class Length(Expression):
    def __init__(self, span: int, array: Expression, check: Check) -> None:
        super().__init__(I32, span)
        self.array = array
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.array = rewriter.visit(self.array)


@final
class NotNull(Expression):
    """Its operand, checked. A value that cannot be null, such as a type parameter's number, passes."""

    def __init__(self, span: int, operand: Expression) -> None:
        super().__init__(operand.type, span)
        self.operand = operand

    def map_operands(self, rewriter: Rewriter) -> None:
        self.operand = rewriter.visit(self.operand)


@final
class Payload(Expression):
    """One value of a union that a Switch has shown to be this case."""

    def __init__(self, type: Type, span: int, union: Expression, case: CaseSymbol, index: int) -> None:
        super().__init__(type, span)
        self.union = union
        self.case = case
        self.index = index

    def map_operands(self, rewriter: Rewriter) -> None:
        self.union = rewriter.visit(self.union)


@final
class UnaryOperation(Expression):
    def __init__(self, type: Type, span: int, operator: Unary, operand: Expression) -> None:
        super().__init__(type, span)
        self.operator = operator
        self.operand = operand

    def map_operands(self, rewriter: Rewriter) -> None:
        self.operand = rewriter.visit(self.operand)


@final
class BinaryOperation(Expression):
    """Integer division and remainder have a check, for zero and for overflow."""

    def __init__(
        self, type: Type, span: int, operator: Binary, left: Expression, right: Expression, check: Check
    ) -> None:
        super().__init__(type, span)
        self.operator = operator
        self.left = left
        self.right = right
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.left = rewriter.visit(self.left)
        self.right = rewriter.visit(self.right)


@final
class IsNull(Expression):
    def __init__(self, span: int, operand: Expression) -> None:
        super().__init__(BOOL, span)
        self.operand = operand

    def map_operands(self, rewriter: Rewriter) -> None:
        self.operand = rewriter.visit(self.operand)


@final
class IsType(Expression):
    def __init__(self, span: int, operand: Expression, tested: Type) -> None:
        super().__init__(BOOL, span)
        self.operand = operand
        self.tested = tested

    def map_operands(self, rewriter: Rewriter) -> None:
        self.operand = rewriter.visit(self.operand)


@final
class Convert(Expression):
    """After inlining, an upcast or downcast may be between equal types."""

    def __init__(self, type: Type, span: int, conversion: Conversion, operand: Expression, check: Check) -> None:
        super().__init__(type, span)
        self.conversion = conversion
        self.operand = operand
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.operand = rewriter.visit(self.operand)


@final
class Text(Expression):
    """The text of a value of any type. It may run a `display()`."""

    def __init__(self, span: int, operand: Expression) -> None:
        super().__init__(STRING, span)
        self.operand = operand

    def map_operands(self, rewriter: Rewriter) -> None:
        self.operand = rewriter.visit(self.operand)


@final
class Concat(Expression):
    """Joins strings (null gives nothing), numbers, `bool`s and `char`s. Other values come through Text."""

    def __init__(self, span: int, parts: list[Expression]) -> None:
        super().__init__(STRING, span)
        self.parts = parts

    def map_operands(self, rewriter: Rewriter) -> None:
        rewriter.visit_all(self.parts)


@final
class Call(Expression):
    """The receiver, if there is one, is the first argument, and `check` is for its being null.

    It is an address for a struct's method and for a supplied member. A required or .NET member takes either a
    reference or the address of any implementer. Extensions and supplied members have no check: they get a NotNull.
    """

    def __init__(
        self,
        type: Type,
        span: int,
        function: FunctionSymbol,
        type_arguments: tuple[Type, ...],
        arguments: list[Expression],
        check: Check,
    ) -> None:
        super().__init__(type, span)
        self.function = function
        self.type_arguments = type_arguments
        self.arguments = arguments
        self.check = check
        self.is_last_resort = False  # The classes that its receiver is likely to have were tested for on the way here.

    def map_operands(self, rewriter: Rewriter) -> None:
        rewriter.visit_all(self.arguments)


@final
class Invoke(Expression):
    def __init__(self, type: Type, span: int, callee: Expression, arguments: list[Expression], check: Check) -> None:
        super().__init__(type, span)
        self.callee = callee
        self.arguments = arguments
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.callee = rewriter.visit(self.callee)
        rewriter.visit_all(self.arguments)


@final
class Closure(Expression):
    """A function value. Each of `captured` fills one of the lambda's `captures`: with its cell if shared, else a copy.

    The lambda has the generics of the function that this node is in.
    """

    def __init__(self, type: Type, span: int, function: Function, captured: list[Local]) -> None:
        super().__init__(type, span)
        self.function = function
        self.captured = captured


@final
class NewObject(Expression):
    def __init__(self, type: Type, span: int, fields: list[FieldSymbol], values: list[Expression]) -> None:
        super().__init__(type, span)
        self.fields = fields
        self.values = values

    def map_operands(self, rewriter: Rewriter) -> None:
        rewriter.visit_all(self.values)


@final
class NewCase(Expression):
    def __init__(self, type: Type, span: int, case: CaseSymbol, values: list[Expression]) -> None:
        super().__init__(type, span)
        self.case = case
        self.values = values

    def map_operands(self, rewriter: Rewriter) -> None:
        rewriter.visit_all(self.values)


@final
class NewArray(Expression):
    def __init__(self, type: Type, span: int, size: Expression, check: Check) -> None:
        super().__init__(type, span)
        self.size = size
        self.check = check

    def map_operands(self, rewriter: Rewriter) -> None:
        self.size = rewriter.visit(self.size)


@final
class ArrayLiteral(Expression):
    def __init__(self, type: Type, span: int, values: list[Expression]) -> None:
        super().__init__(type, span)
        self.values = values

    def map_operands(self, rewriter: Rewriter) -> None:
        rewriter.visit_all(self.values)


class Instruction:
    """A statement or a terminator."""

    def __init__(self, span: int) -> None:
        self.span = span
        self.origin: Origin | None = None  # None for a function's own code.

    def map_operands(self, rewriter: Rewriter) -> None:
        pass


class Statement(Instruction):
    """Goes on to the next in its block, unless it fails."""


@final
class Assign(Statement):
    """The place's operands run (an enclosing struct's address among them), then the value, then the check and store."""

    def __init__(self, span: int, place: Expression, value: Expression) -> None:
        super().__init__(span)
        self.place = place
        self.value = value

    def map_operands(self, rewriter: Rewriter) -> None:
        self.place = rewriter.visit(self.place)
        self.value = rewriter.visit(self.value)


@final
class Declare(Statement):
    """A local's first value. A shared local gets a new cell each time that this runs; for others it is an Assign."""

    def __init__(self, span: int, local: Local, value: Expression) -> None:
        super().__init__(span)
        self.local = local
        self.value = value

    def map_operands(self, rewriter: Rewriter) -> None:
        self.value = rewriter.visit(self.value)


@final
class Evaluate(Statement):
    def __init__(self, span: int, expression: Expression) -> None:
        super().__init__(span)
        self.expression = expression

    def map_operands(self, rewriter: Rewriter) -> None:
        self.expression = rewriter.visit(self.expression)


class Terminator(Instruction):
    def successors(self) -> list[Block]:
        return []


@final
class Jump(Terminator):
    def __init__(self, span: int, target: Block) -> None:
        super().__init__(span)
        self.target = target

    def successors(self) -> list[Block]:
        return [self.target]


@final
class Branch(Terminator):
    def __init__(self, span: int, condition: Expression, then: Block, otherwise: Block) -> None:
        super().__init__(span)
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def successors(self) -> list[Block]:
        return [self.then, self.otherwise]

    def map_operands(self, rewriter: Rewriter) -> None:
        self.condition = rewriter.visit(self.condition)


@final
class Switch(Terminator):
    """On an integer or `char`, or on a union by case index, with a check that it is not an unwritten element.

    `keys` ascend. There is no default when they cover a union.
    """

    def __init__(
        self, span: int, subject: Expression, keys: list[int], targets: list[Block], default: Block | None, check: Check
    ) -> None:
        super().__init__(span)
        self.subject = subject
        self.keys = keys
        self.targets = targets
        self.default = default
        self.check = check

    def successors(self) -> list[Block]:
        return list(self.targets) if self.default is None else [*self.targets, self.default]

    def map_operands(self, rewriter: Rewriter) -> None:
        self.subject = rewriter.visit(self.subject)


@final
class Return(Terminator):
    def __init__(self, span: int, value: Expression | None) -> None:
        super().__init__(span)
        self.value = value

    def map_operands(self, rewriter: Rewriter) -> None:
        if self.value is not None:
            self.value = rewriter.visit(self.value)


@final
class Fail(Terminator):
    """Ends the program with `Unhandled error: <reason>`."""

    def __init__(self, span: int, reason: str) -> None:
        super().__init__(span)
        self.reason = reason


@final
class Resume(Terminator):
    """Sends a failure on, to the block's handler or out of the function.

    Without an `error` it ends a cleanup, and means the failure that led there.
    """

    def __init__(self, span: int, error: Expression | None) -> None:
        super().__init__(span)
        self.error = error

    def map_operands(self, rewriter: Rewriter) -> None:
        if self.error is not None:
            self.error = rewriter.visit(self.error)


@final
class Unreachable(Terminator):
    """Follows a call that does not come back."""


@final
class Block:
    def __init__(self, index: int, role: str, terminator: Terminator) -> None:
        self.index = index  # In `Function.blocks`.
        self.role = role  # Why it exists (`then`, `body`, `next`), for its label in dumps.
        self.statements: list[Statement] = []
        self.terminator = terminator
        # Where control goes if anything in the block fails. No terminator leads to a handler.
        self.handler: Block | None = None
        # A handler that only runs deferred code, and only if the failure will be caught. Its blocks are reached in no
        # other way, and are left by a Resume. Any other handler catches, and goes on as ordinary code.
        self.is_cleanup = False
        self.is_reached = False

    def successors(self) -> list[Block]:
        """Where control may go next: by the terminator, or from any point in the block to its handler."""
        targets = self.terminator.successors()
        if self.handler is not None:
            targets.append(self.handler)
        return targets


@final
class Function:
    """Runs from `blocks[0]`, which nothing leads back to. Every other block stands after one of its predecessors."""

    def __init__(self, symbol: FunctionSymbol, span: int) -> None:
        self.symbol = symbol
        self.span = span  # Of the body.
        self.locals: list[Local] = []  # The parameters and captures too.
        self.parameters: list[Local] = []  # The receiver first.
        self.captures: list[Local] = []
        self.blocks: list[Block] = []
        self.lambdas: list[Function] = []  # Those of its Closure nodes. Inlining may share one with another function.
        self.suspends = False  # It is `async` and has a wait, so it is or will be a state machine.

    def add_local(self, name: str, type: Type, span: int, hint: str = "") -> Local:
        local = Local(len(self.locals), name, type, span, hint)
        self.locals.append(local)
        return local

    def add_variable(self, type: Type, span: int, hint: str) -> Local:
        """A temporary that is set in several places."""
        local = self.add_local("", type, span, hint)
        local.is_mutable = True
        return local

    def add_block(self, block: Block) -> Block:
        block.index = len(self.blocks)
        self.blocks.append(block)
        return block

    def set_blocks(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        for index, block in enumerate(blocks):
            block.index = index
