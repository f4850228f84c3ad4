"""Types. They are interned, so two types are the same exactly when `a is b`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

if TYPE_CHECKING:
    from mewc.symbols.model import TypeSymbol


class Type:
    def __init__(self, parts: tuple[Type, ...]) -> None:
        self.parts = parts  # The types that it is spelled with: arguments, an element, or parameters and a result.
        self.is_open = False  # Mentions a type parameter.
        self.has_error = False  # Mentions ERROR, so a mistake about it has been reported already.
        self.is_builtin = True  # Made of primitives alone, and so shared by all compilations.
        self.is_nullable = False
        self.is_struct = False  # A `[struct]` or .NET value type: its methods get the address of `self`.
        self.depth = 0  # How deeply type arguments nest, for stopping generics that expand without end.
        self._array: ArrayType | None = None
        self._reference: RefType | None = None
        self.interned_functions: dict[tuple[Type, ...], FunctionType] | None = None
        for part in parts:
            self.is_open = self.is_open or part.is_open
            self.has_error = self.has_error or part.has_error
            self.is_builtin = self.is_builtin and part.is_builtin
            self.depth = max(self.depth, part.depth + 1)

    def array(self) -> ArrayType:
        array = self._array
        if array is None:
            array = self._array = ArrayType(self)
        return array

    def reference(self) -> RefType:
        reference = self._reference
        if reference is None:
            reference = self._reference = RefType(self)
        return reference

    def substitute(self, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> Type:
        return self

    def __str__(self) -> str:
        """The type as Mew source spells it."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return str(self)


@final
class Primitive(Type):
    """`form` is `i`, `u` or `f` for a number. `char` is none of them, but has a range."""

    def __init__(self, name: str, form: str = "", bits: int = 0) -> None:
        super().__init__(())
        self.name = name
        self.bits = bits
        self.is_signed = form == "i"
        self.is_integer = form == "i" or form == "u"
        self.is_float = form == "f"
        self.is_number = form != ""
        self.minimum = -(1 << (bits - 1)) if self.is_signed else 0
        self.maximum = 0x10FFFF if name == "char" else (1 << bits) - 1 + self.minimum
        self.is_nullable = name == "string" or name == "any" or name == "null"
        self.has_error = name == "?"

    def __str__(self) -> str:
        return self.name


@final
class ArrayType(Type):
    def __init__(self, element: Type) -> None:
        super().__init__((element,))
        self.element = element
        self.is_nullable = True

    def substitute(self, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> Type:
        return self.element.substitute(parameters, arguments).array() if self.is_open else self

    def __str__(self) -> str:
        return f"({self.element})[]" if isinstance(self.element, FunctionType) else f"{self.element}[]"


@final
class RefType(Type):
    """The address of a variable, field or element. Only MIR and LIR have it, in locals and parameters."""

    def __init__(self, target: Type) -> None:
        super().__init__((target,))
        self.target = target

    def substitute(self, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> Type:
        return self.target.substitute(parameters, arguments).reference() if self.is_open else self

    def __str__(self) -> str:
        return f"&{self.target}"


@final
class FunctionType(Type):
    def __init__(self, parameters: tuple[Type, ...], result: Type) -> None:
        super().__init__(parameters + (result,))
        self.parameters = parameters
        self.result = result
        self.is_nullable = True

    def substitute(self, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> Type:
        if not self.is_open:
            return self
        result = self.result.substitute(parameters, arguments)
        return function_type(substitute_all(self.parameters, parameters, arguments), result)

    def __str__(self) -> str:
        parameters = ", ".join([str(parameter) for parameter in self.parameters])
        return f"fn({parameters})" if self.result is VOID else f"fn({parameters}) -> {self.result}"


@final
class NamedType(Type):
    """A declared type, union, interface or .NET type. Made by `TypeSymbol.instantiate` alone."""

    def __init__(self, symbol: TypeSymbol, arguments: tuple[Type, ...]) -> None:
        super().__init__(arguments)
        self.symbol = symbol
        self.arguments = arguments
        self.is_builtin = False
        self.is_struct = symbol.is_struct
        self.is_nullable = not (symbol.is_struct or symbol.is_union)

    def substitute(self, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> Type:
        return self.symbol.instantiate(substitute_all(self.arguments, parameters, arguments)) if self.is_open else self

    def specialize(self, declared: Type) -> Type:
        """The type that a field or payload declared as `declared` has in this instantiation."""
        return declared.substitute(self.symbol.type_parameters, self.arguments) if declared.is_open else declared

    def __str__(self) -> str:
        written: list[str] = []
        for parameter, argument in zip(self.symbol.type_parameters, self.arguments, strict=False):
            if parameter.is_associated:
                written.append(f"{parameter.name} = {argument}")
            elif parameter.projected_from is None:
                written.append(str(argument))
        if self.symbol.is_tuple:
            return f"({', '.join(written)})"
        return f"{self.symbol.name}<{', '.join(written)}>" if written else self.symbol.name


@final
class TypeParameter(Type):
    """Has no index of its own: its place is its position in the `generics` or `type_parameters` at hand.

    Associated types end here. An interface's `type Item;` is one more parameter of the interface, and a declaration
    with `S: Source` gets a hidden parameter `S::Item`, whose argument the binder fills in.
    """

    def __init__(self, name: str, span: int) -> None:
        super().__init__(())
        self.name = name
        self.span = span
        self.is_open = True
        self.is_builtin = False
        self.bounds: list[NamedType] = []
        self.is_associated = False
        self.projected_from: TypeParameter | None = None

    def substitute(self, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> Type:
        for index in range(len(parameters)):
            if parameters[index] is self:
                return arguments[index]
        return self

    def with_bounds(self) -> str:
        """As it is declared: `T: Display + Comparable<T>`."""
        return f"{self.name}: {' + '.join([str(bound) for bound in self.bounds])}" if self.bounds else self.name

    def __str__(self) -> str:
        return self.name


def substitute_all(
    types: tuple[Type, ...], parameters: list[TypeParameter], arguments: tuple[Type, ...]
) -> tuple[Type, ...]:
    return tuple([type.substitute(parameters, arguments) for type in types])


def function_type(parameters: tuple[Type, ...], result: Type) -> FunctionType:
    # Interned on a part that belongs to this compilation, if there is one, so that it is freed with it.
    keeper = result
    for parameter in parameters:
        if not parameter.is_builtin:
            keeper = parameter
    interned = keeper.interned_functions
    if interned is None:
        interned = {}
        keeper.interned_functions = interned
    found = interned.get(parameters + (result,))
    if found is None:
        found = FunctionType(parameters, result)
        interned[found.parts] = found
    return found


I8: Final = Primitive("i8", "i", 8)
I16: Final = Primitive("i16", "i", 16)
I32: Final = Primitive("i32", "i", 32)
I64: Final = Primitive("i64", "i", 64)
U8: Final = Primitive("u8", "u", 8)
U16: Final = Primitive("u16", "u", 16)
U32: Final = Primitive("u32", "u", 32)
U64: Final = Primitive("u64", "u", 64)
F32: Final = Primitive("f32", "f", 32)
F64: Final = Primitive("f64", "f", 64)
BOOL: Final = Primitive("bool")
CHAR: Final = Primitive("char", "", 32)
STRING: Final = Primitive("string")
ANY: Final = Primitive("any")
UNIT: Final = Primitive("()")
VOID: Final = Primitive("void")

# These three exist in HIR alone, but for ERROR in the MIR of a function that has mistakes.
NULL: Final = Primitive("null")  # The literal, before it takes the type of its place.
NEVER: Final = Primitive("never")  # An expression that does not come back.
ERROR: Final = Primitive("?")

NUMBERS: Final = [I8, I16, I32, I64, U8, U16, U32, U64, F32, F64]
PRIMITIVES_BY_NAME: Final[dict[str, Primitive]] = {
    **{primitive.name: primitive for primitive in [*NUMBERS, BOOL, CHAR, STRING, ANY, VOID]},
    "int": I32,
    "float": F32,
}


def angled(types: list[Type]) -> str:
    """Type arguments as they are written after a name."""
    return f"<{', '.join([str(type) for type in types])}>" if types else ""


def is_joinable(type: Type) -> bool:
    """Whether a concatenation takes it as it is, without asking for its text."""
    return type is STRING or type is CHAR or type is BOOL or (isinstance(type, Primitive) and type.is_number)
