"""LIR: a flat list of instructions for each method, and a layout for each type. A back end reads nothing else.

The stack is empty at every label and after every jump. Values on it have exact Mew types: nothing widens or upcasts by
itself. Unions, closures and supplied members are gone: there are only classes, structs, interfaces and functions.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import Final, final

from mypy_extensions import mypyc_attr

from mewc.diagnostics.model import Diagnostics
from mewc.diagnostics.source import NO_SPAN, SourceMap
from mewc.symbols.known import KnownFunction
from mewc.symbols.model import CaseSymbol, Conformance, FieldSymbol, FunctionKind, FunctionSymbol, Library, TypeSymbol
from mewc.symbols.origins import Origin
from mewc.symbols.types import STRING, VOID, FunctionType, NamedType, Type

Literal = int | float | str  # A `bool` and a `char` are ints.
NULL_REASON: Final = "A value was null"


class Op(Enum):
    """Each comment gives the class of the instruction if it has operands, what its `type` is, and the stack."""

    CONSTANT = auto()  # Constant. -> value
    ZERO = auto()  # -> the value whose bits are all zero, as null and `()` are
    DUPLICATE = auto()  # a -> a a
    POP = auto()  # a ->

    LOAD_ARGUMENT = auto()  # SlotAccess. -> value
    STORE_ARGUMENT = auto()
    ARGUMENT_ADDRESS = auto()
    LOAD_LOCAL = auto()
    STORE_LOCAL = auto()
    LOCAL_ADDRESS = auto()
    LOAD_FIELD = auto()  # FieldAccess; type is the owner. object, struct or struct's address -> value
    STORE_FIELD = auto()  # object or struct's address, value ->
    FIELD_ADDRESS = auto()  # object or struct's address -> address
    LOAD_ELEMENT = auto()  # type is the element. array index -> value
    STORE_ELEMENT = auto()  # array index value ->
    ELEMENT_ADDRESS = auto()  # array index -> address
    LOAD_INDIRECT = auto()  # type is the target. address -> value
    STORE_INDIRECT = auto()  # address value ->
    LENGTH = auto()  # type is the element. array -> i32

    NEW_OBJECT = auto()  # NewObject; type is a class or struct. a value for each field, inherited ones first -> object
    NEW_ARRAY = auto()  # type is the element. size -> array
    CONSTANT_ARRAY = auto()  # ConstantArray; type is a number, bool or char element. -> new array
    SHARED = auto()  # type is a class that has a `shared` definition. -> its one instance

    ADD = auto()  # type is of the operands, as for symbols.operators.Binary. a b -> result
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()
    SHIFT_LEFT = auto()  # The count is an i32 that has been masked already.
    SHIFT_RIGHT = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    NEGATE = auto()  # a -> result
    COMPLEMENT = auto()
    NOT = auto()  # bool -> bool
    EQUAL = auto()  # type is a number, bool, char, string or .NET enum. a b -> bool
    NOT_EQUAL = auto()
    LESS = auto()  # Strings are ordered by code point, with null first.
    LESS_EQUAL = auto()
    GREATER = auto()
    GREATER_EQUAL = auto()

    CONVERT = auto()  # Conversion; type is the target. Numeric, wrapping or saturating. On .NET, of a bool too.
    BOX = auto()  # Conversion, from a value type or type parameter. value -> reference
    UPCAST = auto()  # Conversion. reference -> reference
    CAST = auto()  # Conversion. reference -> value, unboxed if need be
    IS_TYPE = auto()  # type is the one tested for, exactly. reference -> bool
    IMPLEMENTS = auto()  # Implements; type is an interface. The address of a value that is not null -> bool
    IS_NULL = auto()  # reference -> bool
    NOT_NULL = auto()  # type may be a type parameter. value -> value

    TEXT = auto()  # type is any at all. Null gives an empty string. value -> string
    CONCAT = auto()  # Join. a value for each part -> string
    WRITE = auto()  # Join, to standard output. a value for each part ->
    APPEND = auto()  # Join, to a text buffer. buffer, a value for each part ->
    CHARS_TO_STRING = auto()  # char[] -> string
    SAME = auto()  # type is any at all. Equality as map keys have it. a b -> bool
    HASH = auto()  # type is any at all. value -> i32

    CALL = auto()  # Call; type is the result. arguments -> result
    CALL_VIRTUAL = auto()  # The same for an interface's or a .NET object's method.
    CALL_CONSTRAINED = auto()  # The same, with the address of a `constraint` as the receiver.
    FUNCTION = auto()  # FunctionValue of a lambda without captures; type is the function type. -> a shared value
    CLOSURE = auto()  # FunctionValue of a lambda that is a method of its captures' class. object of that class -> value
    INVOKE = auto()  # type is the function type. function arguments -> result

    LABEL = auto()  # Label.
    JUMP = auto()  # Jump.
    JUMP_IF_TRUE = auto()  # Jump. bool ->
    JUMP_IF_FALSE = auto()
    SWITCH = auto()  # Switch. i32 ->
    RETURN = auto()  # type is the result. [value] ->
    FAIL = auto()  # Fail.
    UNREACHABLE = auto()

    # Only in a method that has regions, and so only on .NET.
    LEAVE = auto()  # Jump, out of regions or out of a catch.
    CAUGHT = auto()  # Starts a catch. -> exception
    RESUME = auto()  # Ends a cleanup.
    THROW = auto()  # exception ->


@mypyc_attr(acyclic=True)
class Instruction:
    """One with no operand but its type is of this class itself. `effects.py` says what each does to the stack."""

    def __init__(self, op: Op, span: int, type: Type) -> None:
        self.op = op
        self.span = span
        self.type = type
        self.is_checked = False  # Its null, bounds, size, division or cast check is required.
        self.statement = 0  # On the first instruction of a statement, that statement's span.


@final
@mypyc_attr(acyclic=True)
class Constant(Instruction):
    def __init__(self, span: int, type: Type, value: Literal) -> None:
        super().__init__(Op.CONSTANT, span, type)
        self.value = value


@final
@mypyc_attr(acyclic=True)
class ConstantArray(Instruction):
    def __init__(self, span: int, element: Type, values: list[Literal]) -> None:
        super().__init__(Op.CONSTANT_ARRAY, span, element)
        self.values = values


@final
@mypyc_attr(acyclic=True)
class SlotAccess(Instruction):
    def __init__(self, op: Op, span: int, type: Type, slot: int) -> None:
        super().__init__(op, span, type)
        self.slot = slot  # Among the method's arguments, or its locals.

    def is_of_local(self) -> bool:
        op = self.op
        return op is Op.LOAD_LOCAL or op is Op.STORE_LOCAL or op is Op.LOCAL_ADDRESS


@final
@mypyc_attr(acyclic=True)
class FieldAccess(Instruction):
    def __init__(self, op: Op, span: int, owner: Type, field: FieldSymbol) -> None:
        super().__init__(op, span, owner)
        self.field = field


@final
@mypyc_attr(acyclic=True)
class NewObject(Instruction):
    def __init__(self, span: int, type: Type, field_count: int, case: CaseSymbol | None) -> None:
        super().__init__(Op.NEW_OBJECT, span, type)
        self.field_count = field_count
        self.case = case  # For a union that is a struct. Only dumps use it.


@final
@mypyc_attr(acyclic=True)
class Conversion(Instruction):
    def __init__(self, op: Op, span: int, source: Type, target: Type) -> None:
        super().__init__(op, span, target)
        self.source = source


@final
@mypyc_attr(acyclic=True)
class Implements(Instruction):
    def __init__(self, span: int, interface: Type, constraint: Type) -> None:
        super().__init__(Op.IMPLEMENTS, span, interface)
        self.constraint = constraint  # The type of the value.


@final
@mypyc_attr(acyclic=True)
class Join(Instruction):
    def __init__(self, op: Op, span: int, parts: tuple[Type, ...]) -> None:
        super().__init__(op, span, STRING if op is Op.CONCAT else VOID)
        self.parts = parts  # Strings, numbers, bools and chars. For .NET, a string may be cut by a Range of offsets.


@final
@mypyc_attr(acyclic=True)
class Call(Instruction):
    def __init__(self, op: Op, span: int, result: Type, function: FunctionSymbol, types: tuple[Type, ...]) -> None:
        super().__init__(op, span, result)
        self.function = function
        self.types = types  # For its generics.
        self.constraint: Type | None = None

    def argument_count(self) -> int:
        return len(self.function.parameters) + (0 if self.function.receiver is None else 1)


@final
@mypyc_attr(acyclic=True)
class FunctionValue(Instruction):
    def __init__(self, op: Op, span: int, type: Type, function: FunctionSymbol, types: tuple[Type, ...]) -> None:
        super().__init__(op, span, type)
        self.function = function
        self.types = types  # For its generics.


@final
@mypyc_attr(acyclic=True)
class Label(Instruction):
    def __init__(self, label: int) -> None:
        super().__init__(Op.LABEL, 0, VOID)
        self.label = label


@final
@mypyc_attr(acyclic=True)
class Jump(Instruction):
    def __init__(self, op: Op, span: int, label: int) -> None:
        super().__init__(op, span, VOID)
        self.label = label


@final
@mypyc_attr(acyclic=True)
class Switch(Instruction):
    def __init__(self, span: int, labels: list[int]) -> None:
        super().__init__(Op.SWITCH, span, VOID)
        self.labels = labels  # For 0, 1, 2…; any other value falls through.


@final
@mypyc_attr(acyclic=True)
class Fail(Instruction):
    def __init__(self, span: int, reason: str) -> None:
        super().__init__(Op.FAIL, span, VOID)
        self.reason = reason


def shown_span(instruction: Instruction) -> int:
    """The source that a dump shows above it, if any. A bare jump belongs to the line before it."""
    return NO_SPAN if instruction.op is Op.JUMP else instruction.statement


def jump_targets(instruction: Instruction) -> list[int]:
    if isinstance(instruction, Jump):
        return [instruction.label]
    return instruction.labels if isinstance(instruction, Switch) else []


@final
@mypyc_attr(acyclic=True)
class Slot:
    """An argument or a local."""

    def __init__(self, name: str, type: Type, scope: int, hint: str = "") -> None:
        self.name = name  # Empty for a temporary.
        self.hint = hint  # What a temporary holds, for dumps.
        self.type = type
        self.scope = scope  # The span in which a debugger should show it.


@final
class Region:
    """Labels. A failure between `start` and `handler` runs the code from there to `end`, a catch or a cleanup.

    Control comes in only at `start`, and goes out only by LEAVE or RESUME.
    """

    def __init__(self, start: int, handler: int, end: int, is_cleanup: bool) -> None:
        self.start = start
        self.handler = handler
        self.end = end
        self.is_cleanup = is_cleanup


@final
class Method:
    """The body of a function. A local is always stored before it is loaded."""

    def __init__(self, symbol: FunctionSymbol) -> None:
        self.symbol = symbol
        self.arguments: list[Slot] = []  # The receiver first.
        self.locals: list[Slot] = []
        self.labels: list[str] = []  # What each is for (`then`, `body`), by number. With its number, that names it.
        self.instructions: list[Instruction] = []
        self.origins: dict[Instruction, Origin] = {}  # For the first one of each statement that was inlined.
        self.regions: list[Region] = []  # Each before those around it.
        self.has_side_entries = False  # A region starts by choosing a block, which hides what has been stored.

    def slots_of(self, access: SlotAccess) -> list[Slot]:
        return self.locals if access.is_of_local() else self.arguments


def is_derived(function: FunctionSymbol) -> bool:
    """Whether the compiler wrote it from a declaration, as it does a union's text."""
    return function.span == NO_SPAN and function.kind is FunctionKind.PLAIN


class Storage(Enum):
    CLASS = auto()
    STRUCT = auto()
    INTERFACE = auto()


@final
class TypeDefinition:
    """How a declared or compiler-made type is stored, over its symbol's type parameters.

    It depends on declarations alone, so a library and its users work out the same one. Every instance method of a
    STRUCT takes the address of `self`, also where that struct is a union.
    """

    def __init__(self, symbol: TypeSymbol, storage: Storage) -> None:
        self.symbol = symbol
        self.storage = storage
        self.base: NamedType | None = None  # For the class of a union's case: the union. Its name is that one's too.
        self.is_abstract = False
        self.fields: list[FieldSymbol] = []  # Its own.
        self.methods: list[FunctionSymbol] = []
        self.conformances: list[Conformance] = []  # Each maps required members alone.
        self.shared: list[Literal] | None = None  # The field values of its one instance, if it has only one.
        # What TEXT, SAME and HASH call. Without them a value has its type's name, and its identity.
        self.text: FunctionSymbol | None = None  # fn() -> string
        self.same: FunctionSymbol | None = None  # fn(other: Self) -> bool
        self.hash: FunctionSymbol | None = None  # fn() -> i32
        # Only for a type that a serializer may make without some fields: what gives a field a default that
        # .NET has no constant for. It is a static fn(given: U) -> U for a union, and otherwise a fn() -> T.
        self.fallbacks: dict[FieldSymbol, FunctionSymbol] | None = None


@final
class Module:
    """All that one library defines, with what the compiler made for it."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.types: list[TypeDefinition] = []
        self.functions: list[FunctionSymbol] = []  # Those in no type: top-level ones, extensions and helpers.


class Program:
    """A back end's whole view of a compilation. Everything is lowered when it is asked for."""

    def __init__(self, sources: SourceMap, diagnostics: Diagnostics, is_debug: bool, verify: bool) -> None:
        self.sources = sources
        self.diagnostics = diagnostics
        self.is_debug = is_debug
        self.verify = verify
        self.function_type_spans: dict[FunctionType, int] = {}  # Where each of many parameters first stood.

    def module(self, library: Library) -> Module:
        raise NotImplementedError

    def definition(self, symbol: TypeSymbol) -> TypeDefinition:
        """For a type of any Mew library."""
        raise NotImplementedError

    def method(self, function: FunctionSymbol) -> Method:
        """For a function of any Mew library that has a body."""
        raise NotImplementedError

    def dotnet_method(self, function: FunctionSymbol) -> Method:
        """The method after the passes for .NET. It may call functions of the kinds VECTOR and COPY."""
        raise NotImplementedError

    def instance(self, function: FunctionSymbol, types: tuple[Type, ...]) -> FunctionSymbol | None:
        """For an intrinsic of `std/operators.mew`, the plain function that stands for it with these closed types."""
        raise NotImplementedError

    def std_function(self, entry: KnownFunction) -> FunctionSymbol:
        raise NotImplementedError
