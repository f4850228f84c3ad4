"""What the generator knows while it writes a program: types, variables in scope, and functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Kind(Enum):
    INTEGER = auto()
    FLOAT = auto()
    BOOL = auto()
    CHAR = auto()
    STRING = auto()
    ANY = auto()
    ARRAY = auto()
    FUNCTION = auto()
    STRUCT = auto()
    TUPLE = auto()
    CLASS = auto()
    UNION = auto()
    INTERFACE = auto()
    PARAMETER = auto()


@dataclass(unsafe_hash=True)
class Type:
    """Two types are the same when they are spelt the same."""

    name: str
    kind: Kind = field(compare=False)
    arguments: tuple[Type, ...] = field(default=(), compare=False)  # For a function, its parameter and its result.
    fields: dict[str, Type] = field(default_factory=dict, compare=False)
    cases: dict[str, tuple[Type, ...]] = field(default_factory=dict, compare=False)  # The first is not recursive.
    properties: dict[str, Type] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return self.name

    def is_one(self, generic: str) -> bool:
        return self.kind is Kind.UNION and self.name.startswith(generic + "<")

    def parts(self) -> list[Type]:
        payloads = [part for payload in self.cases.values() for part in payload if part != self]
        return [*self.fields.values(), *payloads, *(self.arguments if self.kind is Kind.ARRAY else ())]

    def has_text(self) -> bool:
        return self.kind not in (Kind.ANY, Kind.FUNCTION, Kind.INTERFACE) and all(p.has_text() for p in self.parts())

    def is_comparable(self) -> bool:
        if self.kind in (Kind.STRUCT, Kind.TUPLE, Kind.UNION):
            return all(part.is_comparable() for part in self.parts())
        return self in PRIMITIVES

    def can_grow(self) -> bool:
        """Whether feeding a value into itself in a loop can double it each round."""
        is_recursive = any(self in payload for payload in self.cases.values())
        return (
            is_recursive
            or self.kind in (Kind.STRING, Kind.ANY, Kind.INTERFACE)
            or any(p.can_grow() for p in self.parts())
        )


INTEGERS = [Type(sign + str(bits), Kind.INTEGER) for sign in "iu" for bits in (8, 16, 32, 64)]
I8, I16, I32, I64, U8, U16, U32, U64 = INTEGERS
F32, F64 = Type("f32", Kind.FLOAT), Type("f64", Kind.FLOAT)
BOOL, CHAR, STRING = Type("bool", Kind.BOOL), Type("char", Kind.CHAR), Type("string", Kind.STRING)
ANY = Type("any", Kind.ANY)
SHAPE = Type("Shape", Kind.INTERFACE)
PARAMETER = Type("T", Kind.PARAMETER)
NUMBERS = [*INTEGERS, F32, F64]
PRIMITIVES = [*NUMBERS, BOOL, CHAR, STRING]


def limits(type: Type) -> tuple[int, int]:
    size = 1 << int(type.name[1:])
    return (0, size - 1) if type.name[0] == "u" else (-size // 2, size // 2 - 1)


def promoted(left: Type, right: Type) -> Type | None:
    """The type in which two numbers meet, if there is one."""
    pair = (left, right)
    has_signed = left.name[0] == "i" or right.name[0] == "i"
    for wide in (F64, F32):
        if wide in pair:
            return wide
    if U64 in pair:
        return None if has_signed else U64
    if I64 in pair or (U32 in pair and has_signed):
        return I64
    return U32 if U32 in pair else I32


def array_of(element: Type) -> Type:
    return Type(f"{element}[]", Kind.ARRAY, (element,))


def function_of(parameter: Type, result: Type) -> Type:
    return Type(f"fn({parameter}) -> {result}", Kind.FUNCTION, (parameter, result))


def option_of(value: Type) -> Type:
    return Type(f"Option<{value}>", Kind.UNION, (value,), cases={"none": (), "some": (value,)})


def result_of(value: Type, error: Type) -> Type:
    return Type(f"Result<{value}, {error}>", Kind.UNION, (value, error), cases={"err": (error,), "ok": (value,)})


def pair_of(first: Type, second: Type) -> Type:
    return Type(f"Pair<{first}, {second}>", Kind.STRUCT, (first, second), {"first": first, "second": second})


def tuple_of(*parts: Type) -> Type:
    fields = {str(index): part for index, part in enumerate(parts)}
    return Type(f"({', '.join(map(str, parts))})", Kind.TUPLE, parts, fields)


def tree_of(value: Type) -> Type:
    tree = Type(f"Tree<{value}>", Kind.UNION, (value,))
    tree.cases = {"leaf": (), "node": (tree, value, tree)}
    return tree


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_mutable: bool = False
    indexes: str = ""  # The array whose length bounds it.


@dataclass(frozen=True)
class Function:
    name: str
    receiver: Type | None
    parameters: tuple[Type, ...]
    result: Type


@dataclass(frozen=True)
class Scope:
    variables: tuple[Variable, ...] = ()
    result: Type | None = None  # Of the function or lambda, if it may return early.
    is_in_loop: bool = False
    repeats: int = 0  # How many loops and lambdas are around, which limits what may be called.
    may_await: bool = False


class Writer:
    def __init__(self, seed: int, may_catch: bool = False, is_small: bool = False) -> None:
        self.random = Random(seed)
        self.is_small = is_small
        self.risk = 0.025 if is_small else 0.004  # How often an operation that can fail is left unguarded.
        self.may_catch = may_catch  # Whether to write `try`, which only .NET runs.
        self.is_catching = False  # Inside a `try`, where failures are wanted.
        self.types: list[Type] = []  # Those beyond the primitives that this program uses.
        self.shapes: list[Type] = []  # Those that implement `Shape`.
        self.functions: list[Function] = []  # Each calls only earlier ones, so every program ends.
        self.async_functions: list[Function] = []
        self.scope = Scope()
        self._numbers = count(1)
        # Only a few, so that a variable of the type that is wanted is often at hand.
        self._primitives = [I32, I32, STRING, *self.random.sample(PRIMITIVES, 4)]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def how_many(self, least: int, most: int) -> int:
        """Of the declarations, or of a function's statements. A small program has a third as many."""
        usual = self.random.randint(least, most)
        return max(1, usual // 3) if self.is_small else usual

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"

    def some_type(self) -> Type:
        if self.types and self.chance(0.45):
            return self.pick(self.types)
        return self.pick(self._primitives)

    def printable_type(self) -> Type:
        type = self.some_type()
        return type if type.has_text() else I32

    def declare(self, *variables: Variable) -> None:
        self.scope = replace(self.scope, variables=self.scope.variables + variables)

    @contextmanager
    def inside(self, *variables: Variable, scope: Scope | None = None) -> Iterator[None]:
        outer = self.scope
        self.scope = scope or outer
        self.declare(*variables)
        yield
        self.scope = outer
