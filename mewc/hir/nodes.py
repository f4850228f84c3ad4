"""HIR: the typed tree of one function. Every name is a symbol and every conversion is a node.

Operands are listed in the order in which they run. An expression of type NEVER may stand wherever a value is expected.
"""

from __future__ import annotations

from typing import final

from mewc.symbols.model import CaseSymbol, FieldSymbol, FunctionSymbol, Variable
from mewc.symbols.operators import Binary, Conversion, Unary
from mewc.symbols.types import BOOL, ERROR, I32, STRING, Type


class Expression:
    def __init__(self, type: Type, span: int) -> None:
        self.type = type
        self.span = span


@final
class Invalid(Expression):
    """A mistake that has been reported. `parts` are the operands that could be bound."""

    def __init__(self, span: int, parts: list[Expression]) -> None:
        super().__init__(ERROR, span)
        self.parts = parts


@final
class Literal(Expression):
    def __init__(self, type: Type, span: int, value: object) -> None:
        super().__init__(type, span)
        self.value = value


@final
class Read(Expression):
    def __init__(self, span: int, variable: Variable) -> None:
        super().__init__(variable.type, span)
        self.variable = variable


@final
class Field(Expression):
    def __init__(self, type: Type, span: int, receiver: Expression, field: FieldSymbol) -> None:
        super().__init__(type, span)
        self.receiver = receiver
        self.field = field


@final
class Element(Expression):
    def __init__(self, type: Type, span: int, array: Expression, index: Expression) -> None:
        super().__init__(type, span)
        self.array = array
        self.index = index


@final
class Length(Expression):
    def __init__(self, span: int, array: Expression) -> None:
        super().__init__(I32, span)
        self.array = array


@final
class UnaryOperation(Expression):
    def __init__(self, type: Type, span: int, operator: Unary, operand: Expression) -> None:
        super().__init__(type, span)
        self.operator = operator
        self.operand = operand


@final
class BinaryOperation(Expression):
    def __init__(self, type: Type, span: int, operator: Binary, left: Expression, right: Expression) -> None:
        super().__init__(type, span)
        self.operator = operator
        self.left = left
        self.right = right


@final
class Logical(Expression):
    def __init__(self, span: int, is_and: bool, left: Expression, right: Expression) -> None:
        super().__init__(BOOL, span)
        self.is_and = is_and
        self.left = left
        self.right = right


@final
class IsNull(Expression):
    def __init__(self, span: int, operand: Expression) -> None:
        super().__init__(BOOL, span)
        self.operand = operand


@final
class IsType(Expression):
    """The operand is a reference: anything else has been converted to `any`."""

    def __init__(self, span: int, operand: Expression, tested: Type) -> None:
        super().__init__(BOOL, span)
        self.operand = operand
        self.tested = tested


@final
class Convert(Expression):
    """An array becomes an `Enumerable<T>` as the upcast of a new `std.ArrayEnumerable<T>`."""

    def __init__(self, type: Type, span: int, conversion: Conversion, operand: Expression) -> None:
        super().__init__(type, span)
        self.conversion = conversion
        self.operand = operand


@final
class Concat(Expression):
    """The text of each part, joined: an interpolation, `+` on strings, `char as string`, a built-in `display()`."""

    def __init__(self, span: int, parts: list[Expression]) -> None:
        super().__init__(STRING, span)
        self.parts = parts


@final
class Call(Expression):
    """Has one argument for each parameter. Reading a property is a call to its getter.

    The receiver keeps its own type, which may be an implementer of the function's owner, a subtype of it or a type
    parameter bounded by it. A `[noreturn]` call has the type NEVER.
    """

    def __init__(
        self,
        type: Type,
        span: int,
        function: FunctionSymbol,
        type_arguments: tuple[Type, ...],
        receiver: Expression | None,
        arguments: list[Expression],
    ) -> None:
        super().__init__(type, span)
        self.function = function
        self.type_arguments = type_arguments
        self.receiver = receiver
        self.arguments = arguments


@final
class Address(Expression):
    """An argument that is passed by reference: `out` is not `is_read`. What is no place goes into a temporary."""

    def __init__(self, span: int, place: Expression, is_read: bool) -> None:
        super().__init__(place.type, span)
        self.place = place
        self.is_read = is_read


@final
class Dereference(Expression):
    """The place that a .NET member gives by reference."""

    def __init__(self, type: Type, span: int, address: Expression) -> None:
        super().__init__(type, span)
        self.address = address


@final
class Invoke(Expression):
    def __init__(self, type: Type, span: int, callee: Expression, arguments: list[Expression]) -> None:
        super().__init__(type, span)
        self.callee = callee
        self.arguments = arguments


@final
class Lambda(Expression):
    """A function's or method's name used as a value is bound as a lambda that calls it.

    `captures` are the outer variables that it, or a lambda inside it, names.
    """

    def __init__(self, type: Type, span: int, function: Function, captures: list[Variable]) -> None:
        super().__init__(type, span)
        self.function = function
        self.captures = captures


@final
class NewObject(Expression):
    """Gives every field, defaults included, in the order written. `a..b` is a new `std.Range`."""

    def __init__(self, type: Type, span: int, fields: list[FieldSymbol], values: list[Expression]) -> None:
        super().__init__(type, span)
        self.fields = fields
        self.values = values


@final
class InclusiveRange(Expression):
    """`a..=b`: a `std.Range` that ends at `b + 1`, and a loop that reaches `b` even if that is the greatest `i32`."""

    def __init__(self, type: Type, span: int, first: Expression, last: Expression) -> None:
        super().__init__(type, span)
        self.first = first
        self.last = last


@final
class NewCase(Expression):
    def __init__(self, type: Type, span: int, case: CaseSymbol, values: list[Expression]) -> None:
        super().__init__(type, span)
        self.case = case
        self.values = values


@final
class NewArray(Expression):
    def __init__(self, type: Type, span: int, size: Expression) -> None:
        super().__init__(type, span)
        self.size = size


@final
class ArrayLiteral(Expression):
    def __init__(self, type: Type, span: int, values: list[Expression]) -> None:
        super().__init__(type, span)
        self.values = values


@final
class Assign(Expression):
    """The target is a Read, Field, Element, Dereference or PropertyTarget. Its operands run once, before the value.

    In `x += y` the value is the whole `x + y`, with an OldValue as its first operand.
    """

    def __init__(self, span: int, target: Expression, value: Expression, is_compound: bool) -> None:
        super().__init__(target.type, span)
        self.target = target
        self.value = value
        self.is_compound = is_compound


@final
class OldValue(Expression):
    """What the target of the nearest enclosing compound assignment holds."""


@final
class PropertyTarget(Expression):
    def __init__(
        self,
        type: Type,
        span: int,
        getter: FunctionSymbol | None,
        setter: FunctionSymbol,
        type_arguments: tuple[Type, ...],
        receiver: Expression | None,
    ) -> None:
        super().__init__(type, span)
        self.getter = getter
        self.setter = setter
        self.arguments: list[Expression] = []  # An indexer's keys, which run once, after the receiver.
        self.type_arguments = type_arguments
        self.receiver = receiver


@final
class Conditional(Expression):
    def __init__(self, type: Type, span: int, condition: Expression, then: Expression, otherwise: Expression) -> None:
        super().__init__(type, span)
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


@final
class Match(Expression):
    """As a statement its type is VOID. `if let` and `while let` are matches that end in `_`, and not `is_written`."""

    def __init__(self, type: Type, span: int, subject: Expression, arms: list[Arm], is_written: bool) -> None:
        super().__init__(type, span)
        self.subject = subject
        self.arms = arms
        self.is_written = is_written


@final
class Propagate(Expression):
    """`operand?`: the payload of `success`, or else a return of `failure`, where `error` holds an `err`'s payload."""

    def __init__(
        self,
        type: Type,
        span: int,
        operand: Expression,
        success: CaseSymbol,
        error: Variable | None,
        failure: Expression,
    ) -> None:
        super().__init__(type, span)
        self.operand = operand
        self.success = success
        self.error = error
        self.failure = failure


@final
class Try(Expression):
    """A `Result`: `ok` with the operand's value, or with `()` if it has none, or else `err` with the exception."""

    def __init__(self, type: Type, span: int, operand: Expression) -> None:
        super().__init__(type, span)
        self.operand = operand


@final
class Await(Expression):
    """The value of a `Future`."""

    def __init__(self, type: Type, span: int, operand: Expression) -> None:
        super().__init__(type, span)
        self.operand = operand


@final
class IsInAsync(Expression):
    """Whether the function that this ends up in is `async`. A lambda's results are converted from outside it."""


@final
class BlockExpression(Expression):
    """Statements and then a value, if there is one: a block as a branch, or temporaries that the binder needs.

    With no value and the type NEVER, it has to leave.
    """

    def __init__(self, type: Type, span: int, statements: list[Statement], value: Expression | None) -> None:
        super().__init__(type, span)
        self.statements = statements
        self.value = value
        self.is_else = False  # Of a `let`, for the message if it does not leave.


class Pattern:
    def __init__(self, span: int) -> None:
        self.span = span


@final
class AnyPattern(Pattern):
    """`_`, or a name."""

    def __init__(self, span: int, variable: Variable | None) -> None:
        super().__init__(span)
        self.variable = variable


@final
class LiteralPattern(Pattern):
    def __init__(self, span: int, value: object) -> None:
        super().__init__(span)
        self.value = value


@final
class CasePattern(Pattern):
    def __init__(self, span: int, case: CaseSymbol, payload: list[Pattern]) -> None:
        super().__init__(span)
        self.case = case
        self.payload = payload


@final
class TuplePattern(Pattern):
    """One pattern for each of `fields`: those of a tuple, or the key and the value of an `Entry`."""

    def __init__(self, span: int, fields: list[FieldSymbol], parts: list[Pattern]) -> None:
        super().__init__(span)
        self.fields = fields
        self.parts = parts


@final
class OrPattern(Pattern):
    """Every alternative binds the same Variable objects."""

    def __init__(self, span: int, alternatives: list[Pattern]) -> None:
        super().__init__(span)
        self.alternatives = alternatives


@final
class InvalidPattern(Pattern):
    """Its match reports no coverage problems."""


@final
class Arm:
    def __init__(self, pattern: Pattern, guard: Expression | None, body: Expression) -> None:
        self.pattern = pattern
        self.guard = guard
        self.body = body


class Statement:
    def __init__(self, span: int) -> None:
        self.span = span


@final
class Let(Statement):
    def __init__(self, span: int, variable: Variable, value: Expression) -> None:
        super().__init__(span)
        self.variable = variable
        self.value = value


@final
class LetPattern(Statement):
    """`otherwise` has to leave. Without it, the pattern has to match every value."""

    def __init__(self, span: int, pattern: Pattern, value: Expression, otherwise: Block | None) -> None:
        super().__init__(span)
        self.pattern = pattern
        self.value = value
        self.otherwise = otherwise


@final
class Evaluate(Statement):
    def __init__(self, span: int, expression: Expression) -> None:
        super().__init__(span)
        self.expression = expression


@final
class Block(Statement):
    def __init__(self, span: int, statements: list[Statement]) -> None:
        super().__init__(span)
        self.statements = statements


@final
class If(Statement):
    def __init__(self, span: int, condition: Expression, then: Block, otherwise: Statement | None) -> None:
        super().__init__(span)
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


@final
class While(Statement):
    """`loop` has no condition."""

    def __init__(self, span: int, condition: Expression | None, body: Block) -> None:
        super().__init__(span)
        self.condition = condition
        self.body = body


@final
class For(Statement):
    """The collection is an array, a `std.Range`, or has a type that implements `Enumerable<T>` for the variable's T."""

    def __init__(self, span: int, variable: Variable, collection: Expression, body: Block) -> None:
        super().__init__(span)
        self.variable = variable
        self.collection = collection
        self.body = body


@final
class Defer(Statement):
    """Nothing jumps out of the body."""

    def __init__(self, span: int, body: Block) -> None:
        super().__init__(span)
        self.body = body


@final
class Break(Statement):
    pass


@final
class Continue(Statement):
    pass


@final
class Return(Statement):
    def __init__(self, span: int, value: Expression | None) -> None:
        super().__init__(span)
        self.value = value


@final
class Function:
    """`is_incomplete` says that a syntax error cost it statements, so that its flow is not worth reporting on."""

    def __init__(self, symbol: FunctionSymbol, body: Block, is_incomplete: bool) -> None:
        self.symbol = symbol
        self.body = body
        self.is_incomplete = is_incomplete
        self.gives: Type | None = None  # If it is `async`: what its `return`s give, where its symbol gives a `Future`.
