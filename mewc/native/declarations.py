"""All of the C file that stands before its functions: types, data, and the helpers that are made on first use."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Field, Layout, Shape
from mewc.closed.names import Scope, identifier
from mewc.native.literals import quoted
from mewc.native.names import type_name, variable_name
from mewc.symbols.host import ForeignFunction
from mewc.symbols.types import Primitive

_SCALARS: Final = {
    "f32": "float",
    "f64": "double",
    "bool": "bool",
    "void": "void",
    "char": "mew_char",
    "()": "mew_unit",
}
_BY_SHAPE: Final = {Shape.STRING: "mew_string", Shape.FUNCTION: "mew_function", Shape.ERASED: "mew_any"}
_RUNTIME_ARRAYS: Final = {"u8": "mew_bytes", "i32": "mew_integers", "char": "mew_chars", "string": "mew_strings"}
_FEWEST_COPIED: Final = 3
_MOST_COPIED: Final = 12
_LINE_WIDTH: Final = 100


def content(holds_pointers: bool) -> str:
    return "MEW_POINTERS" if holds_pointers else "MEW_PLAIN"


def parameter_list(parameters: list[str]) -> str:
    return ", ".join(parameters) if parameters else "void"


@final
class Declarations:
    def __init__(self, program: closed.Program) -> None:
        self.program = program
        self.types: list[str] = []
        self.data: list[str] = []
        self.helpers: list[str] = []
        self.spellings: dict[Layout, str] = {program.root: "void *"}
        self.fields: dict[Field, str] = {}
        self.invokers: dict[Layout, str] = {}  # They are defined last, when `function_values` is complete.
        self.function_values: dict[Layout, dict[closed.Function, None]] = {}
        self._names = Scope()
        self._made: dict[tuple[str, object], str] = {}
        self._scalar_counts: dict[Layout, int] = {}
        for layout in program.layouts:
            if layout is not program.root:
                self.spellings[layout] = self._spell(layout)
        if program.numbered:
            numbers = [f"    {self.number(layout)} = {layout.number}," for layout in program.numbered]
            self.types.extend(["", "enum {", *numbers, "};"])
        for layout in program.records:
            if layout is not program.root:
                self._define(layout)

    def declare(self, layout: Layout, name: str) -> str:
        spelling = self.spellings[layout]
        return spelling + name if spelling.endswith("*") else f"{spelling} {name}"

    def struct(self, layout: Layout) -> str:
        return self.spellings[layout].removesuffix(" *")

    def _spell(self, layout: Layout) -> str:
        type, shape = layout.type, layout.shape
        if shape in _BY_SHAPE:
            return _BY_SHAPE[shape]
        if isinstance(type, Primitive):
            return f"{'' if type.is_signed else 'u'}int{type.bits}_t" if type.is_integer else _SCALARS[type.name]
        if shape is Shape.ADDRESS:
            return self.declare(layout.parts[0], "*")
        element = layout.parts[0] if shape is Shape.ARRAY else None
        if element is not None and isinstance(element.type, Primitive) and element.type.name in _RUNTIME_ARRAYS:
            return _RUNTIME_ARRAYS[element.type.name]
        name = self._names.claim(type_name(layout.name))
        if element is None:
            self.types.append(f"typedef struct {name} {name};")
        else:
            self.types.append(f"MEW_ARRAY({name}, {self.spellings[element]});")
        return name + " *" if shape is Shape.OBJECT else name

    def _define(self, layout: Layout) -> None:
        record, names = layout.inside(), Scope()
        members = [] if record.base is None else [f"    {self.struct(record.base)} {names.claim('base')};"]
        for field in record.fields:
            if field not in self.fields:
                self.fields[field] = names.claim(variable_name(field.name))
                members.append(f"    {self.declare(field.layout, self.fields[field])};")
        self.types.extend(["", f"struct {self.struct(layout)} {{", *(members or ["    char unused;"]), "};"])
        self._scalar_counts[layout] = sum([self._scalar_count(field.layout) for field in record.fields])

    def _scalar_count(self, layout: Layout) -> int:
        return self._scalar_counts[layout] if layout.shape is Shape.STRUCT else 2 if layout.size > 8 else 1

    def path(self, holder: Layout, field: Field) -> str:
        base = holder.inside().base
        return (
            "base." + self.fields[field] if base is not None and field in base.inside().fields else self.fields[field]
        )

    def _name(self, job: str, key: object, subject: str) -> tuple[str, bool]:
        """Also says whether it is new."""
        is_new = (job, key) not in self._made
        if is_new:
            self._made[job, key] = self._names.claim(f"{job}_{subject}")
        return self._made[job, key], is_new

    def number(self, layout: Layout) -> str:
        return self._name("TYPE", layout, layout.name)[0]

    def constructor(self, layout: Layout, inherited: list[str]) -> str:
        """That of a union's case knows its tag, which is always the same, and gives the union."""
        name, is_new = self._name("New", layout, layout.name)
        if is_new:
            record = layout.inside()
            own = record.fields[len(inherited) :]
            parameters = [self.declare(field.layout, f"p{index}") for index, field in enumerate(own)]
            values = inherited + [f"p{index}" for index in range(len(own))]
            self.helpers += [
                f"MEW_INLINE {self.declare(record.base or layout, name)}({parameter_list(parameters)}) {{",
                f"    {self.declare(layout, 'self')} = mew_allocate(sizeof *self, {content(record.holds_pointers)});",
                *[
                    f"    self->{self.path(layout, each)} = {value};"
                    for each, value in zip(record.fields, values, strict=True)
                ],
                "    return self;" if record.base is None else "    return &self->base;",
                "}",
                "",
            ]
        return name

    def copier(self, layout: Layout) -> str:
        """A macro that copies a struct field by field, or nothing for a type that needs none.

        gcc copies a struct 16 bytes at a time, and the processor stalls on a wide load of what narrow stores have just
        written. That made an interpreter whose functions return `Result` six times slower.
        """
        if self.program.is_debug or not _FEWEST_COPIED <= self._scalar_count(layout) <= _MOST_COPIED:
            return ""
        name, is_new = self._name("Copy", layout, layout.name)
        if is_new:
            parts = [(self.copier(field.layout), "S." + self.fields[field]) for field in layout.inside().fields]
            fields = ", ".join([f"{inner}({part})" if inner else part for inner, part in parts])
            self.helpers.extend([f"#define {name}(S) (({self.spellings[layout]}){{{fields}}})", ""])
        return name

    def invoker(self, layout: Layout) -> str:
        name = self.invokers[layout] = self._name("Invoke", layout, layout.name)[0]
        return name

    def spread_name(self, function: closed.Function) -> str:
        return self._name("Spread", function, function.name)[0]

    def shared(self, layout: Layout, values: list[str]) -> str:
        name, is_new = self._name("Shared", layout, layout.name)
        if is_new:
            pairs = zip(layout.inside().fields, values, strict=True)
            given = ", ".join([f".{self.path(layout, field)} = {value}" for field, value in pairs])
            self.data.append(f"static const {self.struct(layout)} {name} = {{{given or '0'}}};")
        return name

    def foreign(self, function: ForeignFunction) -> str:
        name, is_new = self._name("Foreign", function, identifier(function.symbol))
        if is_new:
            self.data.append(
                f"static mew_foreign {name} = {{{quoted(function.library)}, {quoted(function.symbol)}, NULL}};"
            )
        return name

    def table(self, element: Layout, values: list[str]) -> str:
        name = self._names.claim("Constants_" + element.name)
        self.data.extend([f"static {self.declare(element, 'const ' + name)}[] = {{", "   "])
        for value in values:
            if len(self.data[-1]) > _LINE_WIDTH:
                self.data.append("   ")
            self.data[-1] += f" {value},"
        self.data.append("};")
        return name
