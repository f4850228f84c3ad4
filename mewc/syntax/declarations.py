"""The declarations of the AST.

The grammar takes any modifier and attribute on any declaration, and any kind of member in any body. Which of them make
sense there is for the binder to say.
"""

from __future__ import annotations

from typing import Final, final

from mewc.syntax.expressions import StringLiteral
from mewc.syntax.nodes import Block, Expression, Identifier, Node, TypeSyntax, present

PUB: Final = 1
INTERNAL: Final = 2
STATIC: Final = 4
MUT: Final = 8
EXTERNAL: Final = 16
ASYNC: Final = 32
MODIFIER_NAMES: Final = {
    PUB: "pub",
    INTERNAL: "internal",
    STATIC: "static",
    MUT: "mut",
    EXTERNAL: "external",
    ASYNC: "async",
}


@final
class Modifier(Node):
    def __init__(self, span: int, flag: int) -> None:
        self.span = span
        self.flag = flag


@final
class Attribute(Node):
    def __init__(self, span: int, name: str, name_span: int, arguments: list[Expression]) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.arguments = arguments

    def children(self) -> list[Node]:
        return [*self.arguments]

    @property
    def texts(self) -> list[StringLiteral]:
        return [argument for argument in self.arguments if isinstance(argument, StringLiteral)]


_NO_MODIFIERS: Final[list[Modifier]] = []
_NO_ATTRIBUTES: Final[list[Attribute]] = []


class Declaration(Node):
    """`modifiers` is a set of flags. `is_damaged` says that members, cases or parameters may have been lost."""

    def __init__(self, span: int, name: str, name_span: int) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.modifiers = 0
        self.written_modifiers = _NO_MODIFIERS
        self.attributes = _NO_ATTRIBUTES
        self.doc = ""
        self.is_damaged = False

    def modifier_span(self, flag: int) -> int:
        for modifier in self.written_modifiers:
            if modifier.flag == flag:
                return modifier.span
        return self.name_span


@final
class TypeParameter(Node):
    def __init__(self, span: int, name: str, name_span: int, bounds: list[TypeSyntax]) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.bounds = bounds

    def children(self) -> list[Node]:
        return [*self.bounds]


@final
class Parameter(Node):
    """For `rest: ...R`, `gathers` is set and `type` is `R`."""

    def __init__(
        self,
        span: int,
        name: str,
        name_span: int,
        is_mutable: bool,
        gathers: bool,
        type: TypeSyntax,
        default: Expression | None,
    ) -> None:
        self.span = span
        self.name = name
        self.name_span = name_span
        self.is_mutable = is_mutable
        self.gathers = gathers
        self.is_output = False
        self.type = type
        self.default = default

    def children(self) -> list[Node]:
        return present([self.type, self.default])


@final
class FunctionDeclaration(Declaration):
    """`result` is None where `-> R` is left out, and `body` is None after a `;`."""

    def __init__(
        self,
        span: int,
        name: str,
        name_span: int,
        type_parameters: list[TypeParameter],
        parameters: list[Parameter],
        result: TypeSyntax | None,
        body: Block | None,
    ) -> None:
        super().__init__(span, name, name_span)
        self.type_parameters = type_parameters
        self.parameters = parameters
        self.result = result
        self.body = body

    def children(self) -> list[Node]:
        return present([*self.attributes, *self.type_parameters, *self.parameters, self.result, self.body])


@final
class ConstDeclaration(Declaration):
    def __init__(self, span: int, name: str, name_span: int, type: TypeSyntax, value: Expression) -> None:
        super().__init__(span, name, name_span)
        self.type = type
        self.value = value

    def children(self) -> list[Node]:
        return [*self.attributes, self.type, self.value]


@final
class FieldDeclaration(Declaration):
    def __init__(self, span: int, name: str, name_span: int, type: TypeSyntax, default: Expression | None) -> None:
        super().__init__(span, name, name_span)
        self.type = type
        self.default = default

    def children(self) -> list[Node]:
        return present([*self.attributes, self.type, self.default])


@final
class Accessor(Node):
    """`get` or `set`. `body` is None after a `;`."""

    def __init__(self, span: int, name_span: int, body: Block | None) -> None:
        self.span = span
        self.name_span = name_span
        self.body = body

    def children(self) -> list[Node]:
        return present([self.body])


@final
class PropertyDeclaration(Declaration):
    def __init__(
        self, span: int, name: str, name_span: int, type: TypeSyntax, getter: Accessor | None, setter: Accessor | None
    ) -> None:
        super().__init__(span, name, name_span)
        self.type = type
        self.getter = getter
        self.setter = setter

    def children(self) -> list[Node]:
        return present([*self.attributes, self.type, self.getter, self.setter])


@final
class AssociatedTypeDeclaration(Declaration):
    """`type Item;` or `type Item = i32;`"""

    def __init__(self, span: int, name: str, name_span: int, type: TypeSyntax | None) -> None:
        super().__init__(span, name, name_span)
        self.type = type

    def children(self) -> list[Node]:
        return present([*self.attributes, self.type])


class NominalDeclaration(Declaration):
    """Declares a named type. A union's members are its cases."""

    def __init__(
        self, span: int, name: str, name_span: int, type_parameters: list[TypeParameter], members: list[Declaration]
    ) -> None:
        super().__init__(span, name, name_span)
        self.type_parameters = type_parameters
        self.members = members

    def children(self) -> list[Node]:
        return [*self.attributes, *self.type_parameters, *self.members]


@final
class TypeDeclaration(NominalDeclaration):
    pass


@final
class UnionDeclaration(NominalDeclaration):
    pass


@final
class InterfaceDeclaration(NominalDeclaration):
    pass


@final
class CaseDeclaration(Declaration):
    def __init__(self, span: int, name: str, name_span: int, payload: list[TypeSyntax]) -> None:
        super().__init__(span, name, name_span)
        self.payload = payload

    def children(self) -> list[Node]:
        return [*self.attributes, *self.payload]


@final
class ImplDeclaration(Declaration):
    """`impl [interface for] target`. Its name is empty, and its `name_span` is the target's span."""

    def __init__(self, span: int, interface: TypeSyntax | None, target: TypeSyntax, members: list[Declaration]) -> None:
        super().__init__(span, "", target.span)
        self.interface = interface
        self.target = target
        self.members = members

    def children(self) -> list[Node]:
        return present([*self.attributes, self.interface, self.target, *self.members])


@final
class NamespaceName(Node):
    """The `a.b` of a `namespace` or `use` line."""

    def __init__(self, span: int, parts: list[Identifier]) -> None:
        self.span = span
        self.parts = parts

    def children(self) -> list[Node]:
        return [*self.parts]

    @property
    def name(self) -> str:
        return ".".join([part.name for part in self.parts])
