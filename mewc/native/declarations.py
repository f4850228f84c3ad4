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
_LINE_WIDTH: Final = 96

Declaration = tuple[str, str]  # A name, and the text that declares it.


def content(holds_pointers: bool) -> str:
    return "MEW_POINTERS" if holds_pointers else "MEW_PLAIN"


def parameter_list(parameters: list[str]) -> str:
    return ", ".join(parameters) if parameters else "void"


def braced(heading: str, lines: list[str], ending: str = "") -> str:
    return "\n    ".join([heading + " {", *lines]) + "\n}" + ending


@final
class Declarations:
    def __init__(self, program: closed.Program) -> None:
        self.program = program
        self.types: list[Declaration] = []
        self.data: list[Declaration] = []
        self.objects: list[Declaration] = []  # Data that is told apart by its address, and so may exist only once.
        self.helpers: list[Declaration] = []
        self.spellings: dict[Layout, str] = {program.root: "void *"}
        self.fields: dict[Field, str] = {}
        self._names = Scope()
        self._made: dict[tuple[str, object], str] = {}
        self._scalar_counts: dict[Layout, int] = {}
        for layout in program.layouts:
            if layout is not program.root:
                self.spellings[layout] = self._spell(layout)
        for layout in program.numbered:
            self.types.append((self.number(layout), f"enum {{ {self.number(layout)} = {layout.number} }};"))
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
            self.types.append((name, f"typedef struct {name} {name};"))
        else:
            self.types.append((name, f"MEW_ARRAY({name}, {self.spellings[element]});"))
        return name + " *" if shape is Shape.OBJECT else name

    def _define(self, layout: Layout) -> None:
        record, name, names = layout.inside(), self.struct(layout), Scope()
        members = [] if record.base is None else [f"{self.struct(record.base)} {names.claim('base')};"]
        for field in record.fields:
            if field not in self.fields:
                self.fields[field] = names.claim(variable_name(field.name))
                members.append(self.declare(field.layout, self.fields[field]) + ";")
        self.types.append((name, braced("struct " + name, members or ["char unused;"], ";")))
        self._scalar_counts[layout] = sum([self._scalar_count(field.layout) for field in record.fields])

    def _scalar_count(self, layout: Layout) -> int:
        return self._scalar_counts[layout] if layout.shape is Shape.STRUCT else 2 if layout.size > 8 else 1

    def path(self, holder: Layout, field: Field) -> str:
        base = holder.inside().base
        is_inherited = base is not None and field in base.inside().fields
        return ("base." if is_inherited else "") + self.fields[field]

    def name(self, job: str, key: object, subject: str) -> tuple[str, bool]:
        """Of a helper or a constant. Also says whether it is new, and so has yet to be declared."""
        is_new = (job, key) not in self._made
        if is_new:
            self._made[job, key] = self._names.claim(f"{job}_{subject}")
        return self._made[job, key], is_new

    def add_inline(self, name: str, result: Layout, parameters: list[str], lines: list[str]) -> None:
        heading = f"MEW_INLINE {self.declare(result, name)}({parameter_list(parameters)})"
        self.helpers.append((name, braced(heading, lines)))

    def number(self, layout: Layout) -> str:
        return self.name("TYPE", layout, layout.name)[0]

    def constructor(self, layout: Layout, inherited: list[str]) -> str:
        """That of a union's case knows its tag, which is always the same, and gives the union."""
        name, is_new = self.name("New", layout, layout.name)
        if is_new:
            record = layout.inside()
            own = record.fields[len(inherited) :]
            parameters = [self.declare(field.layout, f"p{index}") for index, field in enumerate(own)]
            values = inherited + [f"p{index}" for index in range(len(own))]
            kind = content(record.holds_pointers)
            lines = [f"{self.declare(layout, 'self')} = mew_allocate(sizeof *self, {kind});"]
            for each, value in zip(record.fields, values, strict=True):
                lines.append(f"self->{self.path(layout, each)} = {value};")
            lines.append("return self;" if record.base is None else "return &self->base;")
            self.add_inline(name, record.base or layout, parameters, lines)
        return name

    def copier(self, layout: Layout) -> str:
        """A macro that copies a struct field by field, or nothing for a type that needs none.

        gcc copies a struct 16 bytes at a time, and the processor stalls on a wide load of what narrow stores have just
        written. That made an interpreter whose functions return `Result` six times slower.
        """
        if self.program.is_debug or not _FEWEST_COPIED <= self._scalar_count(layout) <= _MOST_COPIED:
            return ""
        name, is_new = self.name("Copy", layout, layout.name)
        if is_new:
            parts = [(self.copier(field.layout), "S." + self.fields[field]) for field in layout.inside().fields]
            fields = ", ".join([f"{inner}({part})" if inner else part for inner, part in parts])
            self.helpers.append((name, f"#define {name}(S) (({self.spellings[layout]}){{{fields}}})"))
        return name

    def shared(self, layout: Layout, values: list[str]) -> str:
        name, is_new = self.name("Shared", layout, layout.name)
        if is_new:
            pairs = zip(layout.inside().fields, values, strict=True)
            given = ", ".join([f".{self.path(layout, field)} = {value}" for field, value in pairs])
            self.objects.append((name, f"static const {self.struct(layout)} {name} = {{{given or '0'}}};"))
        return name

    def foreign(self, function: ForeignFunction) -> str:
        name, is_new = self.name("Foreign", function, identifier(function.symbol))
        if is_new:
            fields = f"{quoted(function.library)}, {quoted(function.symbol)}, NULL"
            self.data.append((name, f"static mew_foreign {name} = {{{fields}}};"))
        return name

    def table(self, element: Layout, values: list[str]) -> str:
        name, lines = self._names.claim("Constants_" + element.name), [values[0] + ","]
        for value in values[1:]:
            if len(lines[-1]) > _LINE_WIDTH:
                lines.append(value + ",")
            else:
                lines[-1] += f" {value},"
        self.data.append((name, braced(f"static {self.declare(element, 'const ' + name)}[] =", lines, ";")))
        return name
