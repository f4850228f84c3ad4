"""Random C# methods. Each returns a description of itself and of all that it was given."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from random import Random

from csharp_calls.vocabulary import CONSTRAINTS, OPTIONAL_PARAMETERS, UNNAMEABLE, Family

UNNAMEABLE_MARK = "unnameable"
_PASSING = re.compile(r"^(ref readonly|ref|out|in) ")


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    template: str = ""  # The whole declaration, where it is more than a type and a name.

    def declaration(self) -> str:
        return self.template.replace("{}", self.name) if self.template else f"{self.type} {self.name}"

    def description(self) -> str:
        if any(part in self.type for part in UNNAMEABLE):
            return f'"{UNNAMEABLE_MARK}"'
        if self.template.startswith("params IEnumerable"):  # C# gathers these in a class of its own.
            return f"{self.name} == null ? null : System.Linq.Enumerable.ToArray({self.name})"
        return f"{self.name}.ToArray()" if "Span<" in self.type else self.name


@dataclass(frozen=True)
class Method:
    parameters: list[Parameter]
    type_parameters: list[str] = field(default_factory=list)
    constraint: str = ""
    attributes: str = ""
    modifiers: str = "public"

    def signature(self) -> tuple[int, tuple[str, ...]]:
        """What two methods of one type may not share."""
        return len(self.type_parameters), tuple(_PASSING.sub("&", each.type) for each in self.parameters)

    def substituted(self, name: str, argument: str) -> Method:
        def apply(text: str) -> str:
            return re.sub(rf"\b{name}\b", argument, text)

        return replace(self, parameters=[Parameter(apply(p.type), p.name, apply(p.template)) for p in self.parameters])

    def declaration(self, owner: str, head: str, brackets: str = "()") -> str:
        """`head` is what stands between the modifiers and the parameters, such as `string Name`."""
        generics = f"<{', '.join(self.type_parameters)}>" if self.type_parameters else ""
        parameters = ", ".join(each.declaration() for each in self.parameters)
        constraint = f" where T : {self.constraint}" if self.constraint else ""
        label = f"{owner}{generics}({', '.join(each.type for each in self.parameters)})"
        shown = [
            each for each in self.parameters if "ref struct" not in constraint or not re.search(r"\bT$", each.type)
        ]
        parts = [f"typeof({name})" for name in self.type_parameters] + [each.description() for each in shown]
        body = "".join(f"{each.name} = default; " for each in self.parameters if each.type.startswith("out "))
        body += f'{"return " * head.startswith("string")}Log.Call("{label}", [{", ".join(parts)}]);'
        body = f"get {{ {body} }}" if brackets == "[]" else body
        signature = f"{head}{generics}{brackets[0]}{parameters}{brackets[1]}{constraint}"
        return f"{self.attributes}{self.modifiers} {signature} {{ {body} }}"


def is_plain(type: str) -> bool:
    """Whether it can be an array's element or a type argument."""
    return not _PASSING.match(type) and "Span<" not in type


def make_method(rng: Random, families: list[Family], may_be_generic: bool = True, of_owner: str = "") -> Method:
    """It takes about one argument of each family. `of_owner` is a type parameter that it may mention."""
    is_generic = may_be_generic and rng.random() < 0.35
    names = ["T", "V"][: 1 + (rng.random() < 0.2)] if is_generic else []
    types = []
    for family in families:
        if is_generic and rng.random() < 0.8:
            types.append(re.sub(r"\bT\b", lambda _: rng.choice(names), rng.choice(family.generic_types)))
        elif of_owner and rng.random() < 0.5:
            types.append(re.sub(r"\bT\b", of_owner, rng.choice(family.generic_types)))
        else:
            types.append(rng.choice(family.types))
    parameters = [Parameter(type, name) for type, name in zip(types, "abc", strict=False)]
    ending = rng.random()
    if ending < 0.2:
        optional = [_optional(rng, name) for name in "yz"[: rng.randint(1, 2)]]
        parameters += sorted(optional, key=lambda each: "=" in each.template)
    elif ending < 0.3 and types and is_plain(types[-1]):
        parameters[-1] = replace(parameters[-1], template=f"{types[-1]} {{}} = default")
    elif ending < 0.55 and types and is_plain(types[-1]):
        shape = rng.choice(["{}[]", "{}[]", "{}[]", "ReadOnlySpan<{}>", "Span<{}>", "IEnumerable<{}>", "List<{}>"])
        collection = shape.format(types[-1]).replace("[,][]", "[][,]")
        kept = parameters[: rng.choice([-1, -1, len(parameters)])]
        parameters = [*kept, Parameter(collection, "rest", f"params {collection} {{}}")]
    constraint = rng.choice(CONSTRAINTS) if is_generic and rng.random() < 0.35 else ""
    if "ref struct" in constraint and any(re.search(r"\bT\b.", each.type) for each in parameters):
        constraint = ""
    attributes = rng.choices(
        ["", "[OverloadResolutionPriority(1)] ", "[OverloadResolutionPriority(-1)] ", '[Obsolete("No", true)] '],
        [90, 4, 4, 2],
    )[0]
    return Method(parameters, names, constraint, attributes)


def _optional(rng: Random, name: str) -> Parameter:
    template = rng.choice(OPTIONAL_PARAMETERS)
    return Parameter(template.partition(" {}")[0].rpartition("] ")[2], name, template)


def distinct(methods: list[Method]) -> list[Method]:
    return list({method.signature(): method for method in methods}.values())
