"""A scene is a few C# types whose members compete for one name, and uses of that name in both languages."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from random import Random

from csharp_calls.methods import Method, Parameter, distinct, is_plain, make_method
from csharp_calls.vocabulary import FAMILIES, NUMBERS, OBJECTS, SEQUENCES, TYPE_ARGUMENTS, VARIANTS, Code, Family

CALLS_PER_SCENE = 10


class Scene:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.rng = rng = Random(seed)
        self.families = rng.choices(FAMILIES, k=rng.choice([1, 1, 1, 2]))
        if rng.random() < 0.2:
            self.families = [self.families[0]] * 2
        self.name = f"M{seed}"
        self.declarations: list[str] = []
        kinds = [self._statics, self._classes, self._interfaces, self._extensions, self._constructors]
        kinds += [self._indexers, self._operators, self._conversions]
        self.calls = rng.choices(kinds, [8, 6, 3, 3, 1, 1, 1, 2])[0]()

    def _declare(self, header: str, members: list[str]) -> None:
        self.declarations.append(f"public unsafe {header} {{\n" + "".join(f"    {each}\n" for each in members) + "}")

    def _methods(self, least: int, most: int, may_be_generic: bool = True, of_owner: str = "") -> list[Method]:
        count = self.rng.randint(least, most)
        return distinct([make_method(self.rng, self.families, may_be_generic, of_owner) for _ in range(count)])

    def _argument(self, family: Family, barred: str = "") -> Code:
        """A type parameter is given no `Nullable`: Mew sees an `Option`, and infers that."""
        barred += " Of.Some Of.None" * any("<T" in declaration for declaration in self.declarations)
        return self.rng.choice([each for each in family.arguments if each.csharp not in barred.split()])

    def _arguments(self, families: list[Family]) -> Code:
        rng = self.rng
        families = rng.choices([families, families[:-1], families + families[-1:]], [16, 1, 3])[0]
        given = [self._argument(family if rng.random() < 0.97 else rng.choice(FAMILIES)) for family in families]
        if given and rng.random() < 0.1:
            names = ["a", "b", "rest"][
                len(self.families) - len(families) if len(families) < len(self.families) else 0 :
            ]
            named = [Code(f"{name}: {x.csharp}", f"{name}: {x.mew}") for name, x in zip(names, given, strict=False)]
            given = named[::-1] if rng.random() < 0.5 else given[: len(named) - 1] + named[-1:]
        return Code(", ".join(each.csharp for each in given), ", ".join(each.mew for each in given))

    def _call(self, receiver: Code, families: list[Family] | None = None) -> Code:
        """The receiver ends with its `.` or `::`."""
        arguments = self._arguments(self.families if families is None else families)
        written = self.rng.choice(TYPE_ARGUMENTS) if self.rng.random() < 0.06 else None
        return Code(
            *[
                f"{receiver[side]}{self.name}{f'<{written[side]}>' if written else ''}({arguments[side]})"
                for side in (0, 1)
            ]
        )

    def _statics(self) -> list[Code]:
        owner = f"S{self.seed}"
        methods = [replace(method, modifiers="public static") for method in self._methods(3, 9)]
        self._declare(f"static class {owner}", [each.declaration(owner, f"string {self.name}") for each in methods])
        return [self._call(Code(f"{owner}.", f"{owner}::")) for _ in range(CALLS_PER_SCENE)]

    def _constructors(self) -> list[Code]:
        owner = f"K{self.seed}"
        self._declare(f"class {owner}", [each.declaration(owner, owner) for each in self._methods(3, 9, False)])
        given = [self._arguments(self.families) for _ in range(CALLS_PER_SCENE)]
        return [Code(f"Log.After(new {owner}({x.csharp}))", f"Log::After({owner}::new({x.mew}))") for x in given]

    def _indexers(self) -> list[Code]:
        family = self.rng.choice([NUMBERS, OBJECTS, SEQUENCES])
        owners = [f"X{self.seed}", f"Y{self.seed}"]
        for owner, base in zip(owners, ["object", owners[0]], strict=True):
            methods = distinct([make_method(self.rng, [family], False) for _ in range(3)])
            self._declare(f"class {owner} : {base}", [each.declaration(owner, "string this", "[]") for each in methods])
        given = self.rng.choices(family.arguments, k=CALLS_PER_SCENE)
        return [Code(f"new {owners[1]}()[{x.csharp}]", f"{owners[1]}::new()[{x.mew}]") for x in given]

    def _operators(self) -> list[Code]:
        rng, family = self.rng, self.rng.choice([NUMBERS, OBJECTS])
        owners = [f"P{self.seed}", f"Q{self.seed}"]
        for owner, base in zip(owners, ["object", owners[0]], strict=True):
            pairs = [rng.sample([owner, rng.choice(family.types)], 2) for _ in range(4)]
            methods = [Method([Parameter(a, "a"), Parameter(b, "b")], modifiers="public static") for a, b in pairs]
            members = [each.declaration(owner, "string operator *") for each in distinct(methods)]
            self._declare(f"class {owner} : {base}", members)
        own = Code(f"new {owners[1]}()", f"{owners[1]}::new()")
        operands = [rng.sample([own, rng.choice(family.arguments)], 2) for _ in range(CALLS_PER_SCENE)]
        return [Code(f"({a.csharp}) * ({b.csharp})", f"({a.mew}) * ({b.mew})") for a, b in operands]

    def _conversions(self) -> list[Code]:
        """Arguments convert to one type, which converts to the parameters."""
        rng, family = self.rng, self.rng.choice([NUMBERS, NUMBERS, OBJECTS])
        owner, kind = f"W{self.seed}", rng.choice(["class", "struct"])
        types = sorted({t for t in family.types if is_plain(t) and not re.match("I[A-Z]|object|ValueType", t)})
        members = []
        for type in rng.sample(types, 3):
            word = rng.choice(["implicit", "implicit", "explicit"])
            body = f'Log.Call("from {type}", [a]); return new();'
            members.append(f"public static {word} operator {owner}({type} a) {{ {body} }}")
        for type in rng.sample(types, 2):
            members.append(
                f'public static implicit operator {type}({owner} a) {{ Log.Call("to {type}"); return default; }}'
            )
        takers = [owner + "?" * (kind == "struct"), owner, *rng.sample(types, 2)]
        for index, type in enumerate(takers):
            members.append(f'public static string Take{index}({type} a) => Log.Call(Log.Last + " as {type}", [a]);')
        self._declare(f"{kind} {owner}", members)
        calls = []
        for _ in range(CALLS_PER_SCENE):
            index = rng.choice([0, 1, 1, 1, 2, 3])
            x = rng.choice(family.arguments) if index < 2 else Code(f"new {owner}()", f"{owner}::new()")
            if index == 1 and rng.random() < 0.4:
                x = self._argument(family, "null Of.Some Of.None Of.Pet")  # Mew has its own rules for casting these.
                x = Code(f"({owner})({x.csharp})", f"({x.mew}) as {owner}")
            calls.append(Code(f"{owner}.Take{index}({x.csharp})", f"{owner}::Take{index}({x.mew})"))
        return calls

    def _value_member(self, owner: str, is_interface: bool) -> str:
        """A property or field of the methods' name. One of a delegate type can be called."""
        type, value = "string", f'"{owner} value"'
        if self.rng.random() < 0.4:
            types = [self.rng.choice([t for t in family.types if is_plain(t)] or ["int"]) for family in self.families]
            if not any("[,]" in each or "Expression" in each for each in types):
                type = f"D{owner}"  # A `Func` would be a function value, which Mew calls by its own rules.
                parameters = ", ".join(f"{each} {name}" for each, name in zip(types, "ab", strict=False))
                self.declarations.append(f"public delegate string {type}({parameters});")
                value = f'({", ".join("ab"[: len(types)])}) => "{owner} delegate"'
        if self.rng.random() < 0.15:
            type, value = "int[,]", "null"
        return f"public {type} {self.name} {'=>' if is_interface or self.rng.random() < 0.6 else '='} {value};"

    def _classes(self) -> list[Code]:
        rng = self.rng
        inherited: list[Method] = []
        base, owners = "object", []
        for level in range(rng.randint(2, 4)):
            owner, parameter = f"C{self.seed}x{level}", "U" if rng.random() < 0.3 else ""
            if rng.random() < 0.15:
                members, inherited = [self._value_member(owner, False)], []
            else:
                methods = self._class_methods(inherited, parameter)
                members = [each.declaration(owner, f"string {self.name}") for each in methods]
                inherited = distinct(inherited + methods)
            self._declare(f"class {owner}{'<U>' * bool(parameter)} : {base}", members)
            argument = rng.choice(TYPE_ARGUMENTS)
            owners.append(Code(*[f"{owner}<{each}>" if parameter else owner for each in argument]))
            base = owners[-1].csharp
            inherited = [method.substituted("U", argument.csharp) for method in inherited]
            counts = Counter(method.signature() for method in inherited)  # Of two that became alike, C# overrides none.
            inherited = [each if counts[each.signature()] == 1 else replace(each, modifiers="") for each in inherited]
        return self._uses(owners, owners[-1].csharp, True)

    def _class_methods(self, inherited: list[Method], parameter: str) -> list[Method]:
        rng = self.rng
        modifiers = ["public", "public virtual", "public static", "protected", "private"]
        methods = self._methods(1, 4, True, parameter)
        methods += [each for each in inherited if rng.random() < 0.15]
        methods = [replace(each, modifiers=rng.choices(modifiers, [8, 8, 3, 1, 1])[0]) for each in methods]
        for method in inherited:
            is_virtual = method.modifiers in ("public virtual", "public override")
            if is_virtual and "ref struct" not in method.constraint and rng.random() < 0.5:
                parameters = [replace(p, template=p.template.replace("= 7", "= 70")) for p in method.parameters]
                if len(parameters) == 2 and not parameters[1].template:
                    parameters = [replace(parameters[0], name="b"), replace(parameters[1], name="a")]
                methods.append(Method(parameters, method.type_parameters, modifiers="public override"))
        return distinct(methods)

    def _interfaces(self) -> list[Code]:
        """Each has bodies of its own, so that the result says which one was asked."""
        rng = self.rng
        owners = [f"I{self.seed}x{level}" for level in range(rng.randint(3, 5))]
        common = self._methods(1, 2)
        for level, owner in enumerate(owners):
            methods = distinct(self._methods(0, 1) + [each for each in common if rng.random() < 0.4])
            members = [each.declaration(owner, f"string {self.name}") for each in methods]
            bases = ", ".join(rng.sample(owners[:level], min(level, rng.choice([1, 2, 2]))))
            members = [self._value_member(owner, True)] if rng.random() < 0.25 else members
            self._declare(f"interface {owner}{' : ' * bool(bases)}{bases}", members)
        self._declare(f"class All{self.seed} : {', '.join(owners)}", [])
        return self._uses([Code(owner, owner) for owner in owners], f"All{self.seed}", False)

    def _uses(self, owners: list[Code], actual: str, has_statics: bool) -> list[Code]:
        """Of one object, seen as each of the types. Extension methods stand by."""
        rng, holder = self.rng, f"H{self.seed}"
        members = [f"public static {each.csharp} As{index} => new {actual}();" for index, each in enumerate(owners)]
        methods = [_extending(each, rng.choice(owners).csharp) for each in self._methods(0, 1)]
        members += [each.declaration(holder, f"string {self.name}") for each in methods]
        self._declare(f"static class {holder}", members)
        has_values = any(re.search(rf"string {self.name} =", each) for each in self.declarations)
        calls = []
        for _ in range(CALLS_PER_SCENE):
            index = max(rng.choices(range(len(owners)), k=3))
            receiver = Code(f"{holder}.As{index}.", f"{holder}::As{index}.")
            if has_statics and rng.random() < 0.08:
                receiver = Code(f"{owners[index].csharp}.", f"{owners[index].mew}::")
            is_read = has_values and rng.random() < 0.3
            calls.append(Code(*[each + self.name for each in receiver]) if is_read else self._call(receiver))
        return calls

    def _extensions(self) -> list[Code]:
        rng = self.rng
        first = rng.choice([NUMBERS, OBJECTS, VARIANTS, SEQUENCES, SEQUENCES])
        self.families = [first, *self.families[: rng.randint(0, 1)]]
        for owner in (f"E{self.seed}", f"F{self.seed}"):
            methods = [each for each in self._methods(1, 4) if not each.parameters[0].template]
            methods = [each for each in methods if not re.match("in [TV]", each.parameters[0].type)]
            methods = [
                _extending(replace(each, parameters=each.parameters[1:]), each.parameters[0].type) for each in methods
            ]
            self._declare(f"static class {owner}", [each.declaration(owner, f"string {self.name}") for each in methods])
        chosen = [self._argument(first, "null") for _ in range(CALLS_PER_SCENE)]
        return [self._call(Code(f"({x.csharp}).", f"({x.mew})."), self.families[1:]) for x in chosen]


def _extending(method: Method, receiver: str) -> Method:
    parameters = [Parameter(receiver, "self", f"this {receiver} {{}}"), *method.parameters]
    return replace(method, parameters=parameters, modifiers="public static")
