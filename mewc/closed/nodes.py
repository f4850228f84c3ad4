"""The closed program, which with `layouts.py` is all that its printers read.

Expressions are trees that cannot jump, and that fail only inside a call. The operands of one statement may be evaluated
in any order: wherever that could show, one has been put in a variable first. Nodes never change, and trees share them.
Layouts fit exactly, so nothing converts by itself. Control flow nests, and a variable is stored before it is read.

A location is a text such as `main.mew:12`, which a failure prints. Code that is not the user's has the empty one, which
stands for that of the last SetLocation.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import Final, final

from mewc.closed.layouts import Field, Layout, Shape
from mewc.diagnostics.source import NO_SPAN, SourceMap
from mewc.lir.model import NULL_REASON, Literal
from mewc.symbols.arithmetic import DIVISION_BY_ZERO, OVERFLOW
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionSymbol

# What an expression depends on or does. Each includes those before it. Making an object is pure.
PURE: Final = 0
READS_VARIABLES: Final = 1
READS_MEMORY: Final = 2
CALLS: Final = 3

MAX_PARTS: Final = 16  # Of one CONCAT, WRITE or APPEND.
_LONGEST_INLINE: Final = 24  # In statements. Mew code is full of small functions, made larger by their checks.


class Expression:
    def __init__(self, layout: Layout, operands: list[Expression], effect: int, is_path: bool) -> None:
        self.layout = layout
        self.operands = operands
        self.effect = effect
        self.size = 1  # In nodes.
        self.is_path = is_path  # It does nothing but follow fields and indexes, so it may be evaluated twice.
        for operand in operands:
            self.effect = max(self.effect, operand.effect)
            self.size += operand.size
            self.is_path = self.is_path and operand.is_path


@final
class Constant(Expression):
    """None is the value whose bits are all zero, of any layout."""

    def __init__(self, layout: Layout, value: Literal | None) -> None:
        super().__init__(layout, [], PURE, True)
        self.value = value
        self.number_of: Layout | None = None  # For a reader's sake, the type whose `number` it is.


@final
class Variable(Expression):
    """A place. Its name is unique in its function."""

    def __init__(self, name: str, layout: Layout, effect: int) -> None:
        super().__init__(layout, [], effect, True)
        self.name = name
        self.is_declared = False  # In the source, so that a debugger should show it.

    def is_addressed(self) -> bool:
        return self.effect == READS_MEMORY


@final
class Member(Expression):
    """A field of an object that is not null, or of a struct. It is a place unless that struct is none."""

    def __init__(self, holder: Expression, field: Field) -> None:
        super().__init__(field.layout, [holder], PURE if holder.layout.shape is Shape.STRUCT else READS_MEMORY, True)
        self.holder = holder
        self.field = field


@final
class Element(Expression):
    """A place. The index is in range."""

    def __init__(self, array: Expression, index: Expression) -> None:
        super().__init__(array.layout.parts[0], [array, index], READS_MEMORY, True)
        self.array = array
        self.index = index


@final
class Dereference(Expression):
    """A place."""

    def __init__(self, address: Expression) -> None:
        super().__init__(address.layout.parts[0], [address], READS_MEMORY, True)
        self.address = address


@final
class AddressOf(Expression):
    def __init__(self, layout: Layout, place: Expression) -> None:
        super().__init__(layout, [place], PURE, True)
        self.place = place
        self.effect = locating_effect(place)


def whole_of(place: Expression) -> Expression:
    """The outermost struct that a place is a part of, or else the place."""
    while isinstance(place, Member) and place.holder.layout.shape is Shape.STRUCT:
        place = place.holder
    return place


def locating_effect(place: Expression) -> int:
    """That of finding a place, without reading it."""
    return max([PURE] + [operand.effect for operand in whole_of(place).operands])


class Operator(Enum):
    """None checks anything: where it could fail, a Check has come first."""

    ADD = auto()  # On two of one type among i32, i64, u32, u64, f32 and f64. Integers wrap.
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()  # With the dividend's sign, for floats too.
    AND = auto()  # On integers and on `bool`. Both operands are evaluated.
    OR = auto()
    XOR = auto()
    SHIFT_LEFT = auto()  # By an i32 that is less than the width.
    SHIFT_RIGHT = auto()
    EQUAL = auto()  # On two scalars of one type.
    NOT_EQUAL = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    GREATER = auto()
    GREATER_EQUAL = auto()
    NEGATE = auto()  # These two are on the types that ADD is.
    COMPLEMENT = auto()
    NOT = auto()
    CONVERT = auto()  # Between numbers, with `char` as a u32. Integers wrap; a float saturates, and NaN gives 0.
    FLOAT_BITS = auto()  # f64 -> u64

    IS_NULL = auto()
    IDENTICAL = auto()  # Whether two objects, arrays or function values are one, or both null.
    IDENTITY = auto()  # Of such a value, a u64 that is equal for identical ones.
    RETYPE = auto()  # An object as its base, its case or the root of all objects; or one erased type as another.
    ERASE = auto()  # object, the number of its exact type -> erased value, which is null if the object is
    UNERASE = auto()  # erased value -> its object, of a layout that it is known to have, or null
    TYPE_NUMBER = auto()  # erased value -> i32

    NEW_ARRAY = auto()  # count -> array of zeroes
    LENGTH = auto()
    COPY_ELEMENTS = auto()  # source, index, target, index, count -> void. The ranges may overlap.
    ELEMENTS = auto()  # array -> its first element's address, or null, as the root object. Only for a ForeignCall.
    INVOKE = auto()  # function value, arguments -> result

    CONCAT = auto()  # parts -> string. A part is a string (null adds nothing), bool, char, i32, i64, u64, f32 or f64.
    WRITE = auto()  # parts -> void, to standard output
    APPEND = auto()  # text buffer, parts -> void


@final
class Operation(Expression):
    def __init__(self, layout: Layout, operator: Operator, operands: list[Expression]) -> None:
        effect = CALLS if layout.shape is Shape.VOID or operator is Operator.INVOKE else PURE
        super().__init__(layout, operands, effect, operator is Operator.RETYPE or operator is Operator.LENGTH)
        self.operator = operator


@final
class New(Expression):
    """A struct or an object, from a value for each field."""

    def __init__(self, layout: Layout, values: list[Expression]) -> None:
        super().__init__(layout, values, PURE, False)


@final
class Shared(Expression):
    """An object that exists once, from the start, and never changes. Its fields are constants."""

    def __init__(self, value: New) -> None:
        super().__init__(value.layout, [], PURE, True)
        self.value = value


@final
class FunctionValue(Expression):
    """Invoking it calls `function` with `captures`, which is a root object or null, before the arguments."""

    def __init__(self, layout: Layout, function: Function, captures: Expression) -> None:
        super().__init__(layout, [captures], PURE, False)
        self.function = function
        self.captures = captures


@final
class Call(Expression):
    def __init__(self, function: Function, arguments: list[Expression]) -> None:
        super().__init__(function.result, arguments, function.effect, False)
        self.function = function


@final
class RoutineCall(Expression):
    """To what the target's runtime supplies: a function of `std/intrinsics.mew`, or one of these.

    - `text_equal(string, string) -> bool`, where null equals only null, and `hash_text(string) -> i32`, null too
    - `join(string, string) -> string`, as CONCAT, and `chars_to_string(char[]) -> string`
    - `c_string(string)`, a copy that ends in NUL, or null, as the root object. Only for a ForeignCall
    - `c_strings(string[])`, likewise, and `keep_alive(root object)`, before which the collector leaves it alone
    - `c_text(root object) -> string`, a copy of the text that C gave, and `c_given_string(string)`, one that C may free
    - `c_callback(function, adapter, signature, its place among the call's callbacks)`, a pointer for C to call. The
      adapter takes the addresses of the function, of its result and of each argument. For the result and each
      parameter, the signature has an `f` for a word of floats and an `i` for any other, and then a comma
    """

    def __init__(self, layout: Layout, name: str, arguments: list[Expression], effect: int) -> None:
        super().__init__(layout, arguments, effect, False)
        self.name = name


@final
class ForeignCall(Expression):
    """To C, with scalars, structs and pointers. Output is flushed first, and a missing function is a failure."""

    def __init__(self, layout: Layout, function: ForeignFunction, arguments: list[Expression]) -> None:
        super().__init__(layout, arguments, CALLS, False)
        self.function = function


class Statement:
    def __init__(self, operands: list[Expression]) -> None:
        self.operands = operands
        self.span = NO_SPAN

    def bodies(self) -> list[list[Statement]]:
        return []


@final
class Store(Statement):
    def __init__(self, place: Expression, value: Expression) -> None:
        super().__init__([place, value])
        self.place = place
        self.value = value


@final
class Fill(Statement):
    """Stores neighbouring elements, which are in range. Each value is a Constant, or a New of a struct of such."""

    def __init__(self, array: Expression, start: int, values: list[Expression]) -> None:
        super().__init__([array])
        self.array = array
        self.start = start
        self.values = values


@final
class Evaluate(Statement):
    def __init__(self, value: Expression) -> None:
        super().__init__([value])
        self.value = value


class Failure(Enum):
    NULL = auto()  # Its Check takes a value, and fails if that is null.
    INDEX = auto()  # It takes an array and an index. It fails as NULL, or else if the index is outside the array.
    SIZE = auto()  # Each of the others takes a `bool`, and fails if that is true.
    DIVISOR = auto()
    OVERFLOW = auto()


REASONS: Final = {
    Failure.NULL: NULL_REASON,
    Failure.INDEX: "An index was out of range",
    Failure.SIZE: "An array size was negative",
    Failure.DIVISOR: DIVISION_BY_ZERO,
    Failure.OVERFLOW: OVERFLOW,
}


@final
class Check(Statement):
    """Its operands may be evaluated twice."""

    def __init__(self, failure: Failure, operands: list[Expression], location: str) -> None:
        super().__init__(operands)
        self.failure = failure
        self.location = location


@final
class Fail(Statement):
    """Ends the program with `Unhandled error: <reason>`."""

    def __init__(self, reason: Expression, location: str) -> None:
        super().__init__([reason])
        self.reason = reason
        self.location = location


@final
class SetLocation(Statement):
    """Stands before a call to code that may fail and has no location of its own; in a debug build, before any call."""

    def __init__(self, location: str, callee: Function | None) -> None:
        super().__init__([])
        self.location = location
        self.callee = callee  # The one for whose sake it is here, if there is just one.


@final
class Return(Statement):
    """With one operand, or none."""


@final
class Unreachable(Statement):
    pass


@final
class If(Statement):
    def __init__(self, condition: Expression, then: list[Statement], otherwise: list[Statement]) -> None:
        super().__init__([condition])
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def bodies(self) -> list[list[Statement]]:
        return [self.then, self.otherwise]

    def sole_jump(self) -> Jump | None:
        """If all that it does is to jump when the condition holds."""
        only = self.then[0] if len(self.then) == 1 and not self.otherwise else None
        return only if isinstance(only, Jump) else None


class Labelled(Statement):
    """What a Break can leave. Its label is unique in its function."""

    def __init__(self, label: str, operands: list[Expression]) -> None:
        super().__init__(operands)
        self.label = label
        self.body: list[Statement] = []
        self.is_left = False  # By some Break.

    def bodies(self) -> list[list[Statement]]:
        return [self.body]


@final
class Block(Labelled):
    pass


@final
class Loop(Labelled):
    """Its body repeats until something leaves it."""


@final
class Arm:
    def __init__(self, keys: list[Constant], body: list[Statement]) -> None:
        self.keys = keys
        self.body = body


@final
class Switch(Labelled):
    """On its operand, an i32. It runs one arm, or else `body`, and then goes on after itself."""

    def __init__(self, label: str, subject: Expression) -> None:
        super().__init__(label, [subject])
        self.arms: list[Arm] = []

    def bodies(self) -> list[list[Statement]]:
        return [arm.body for arm in self.arms] + [self.body]


class Jump(Statement):
    def __init__(self, target: Labelled) -> None:
        super().__init__([])
        self.target = target


@final
class Break(Jump):
    pass


@final
class Continue(Jump):
    """Its target is a Loop."""


def completes(statements: list[Statement]) -> bool:
    """Whether control can run off their end."""
    if not statements:
        return True
    last = statements[-1]
    if isinstance(last, Labelled) and (last.is_left or isinstance(last, Loop)):
        return last.is_left
    if isinstance(last, (If, Labelled)):
        return any([completes(body) for body in last.bodies()])
    return not isinstance(last, (Return, Jump, Fail, Unreachable))


class Role(Enum):
    """Why a function exists, which is a hint to a target that inlines."""

    INSTANCE = auto()  # A function of the source, or one that LIR derives, with a type for each of its generics.
    WRAPPER = auto()  # A few operations on one type. It never calls itself, and a debugger should step over it.
    DISPATCHER = auto()  # A switch over the types behind an interface.
    PART = auto()  # A piece of a huge function, which must not be inlined again.


@final
class Function:
    """Its name is unique in the program. Control does not run off its body."""

    def __init__(self, name: str, role: Role, result: Layout, symbol: FunctionSymbol | None) -> None:
        self.name = name
        self.role = role
        self.symbol = symbol
        self.span = NO_SPAN if symbol is None else symbol.span
        self.parameters: list[Variable] = []  # The receiver first; a struct's is its address.
        self.result = result
        self.locals: list[Variable] = []
        self.body: list[Statement] = []
        self.effect = CALLS
        self.is_users = False  # It has locations.
        self.frame_name = ""  # If it has one, backtraces list it, and it restores the location when it returns.
        self.never_returns = False
        self.is_cold = False
        # `survey.py` works out the rest.
        self.size = 0  # In statements.
        self.has_loops = False
        self.callees: dict[Function, bool] = {}  # Those that it calls by name, each with whether it does in a loop.
        self.needs_location = False  # It can fail at the empty location.

    def is_worth_inlining(self) -> bool:
        return not self.is_cold and (self.role is Role.DISPATCHER or self.size <= _LONGEST_INLINE)


@final
class Program:
    def __init__(self, sources: SourceMap, is_debug: bool, root: Layout) -> None:
        self.sources = sources
        self.is_debug = is_debug
        self.root = root  # Of all objects. It has no fields.
        self.layouts: list[Layout] = []  # Each after its `parts`.
        self.records: list[Layout] = []  # Those that have one, each after its base and the structs in it.
        self.numbered: list[Layout] = []  # By `number`, from 1 on.
        self.functions: list[Function] = []
        self.function_values: dict[Layout, dict[Function, None]] = {}  # What a value of each type can call.
        self.entry: Function | None = None  # fn() -> i32, unless this is a library.
