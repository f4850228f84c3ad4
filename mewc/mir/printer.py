"""MIR as text. A temporary's name starts with `%`, and a comment lists the checks that a line makes or has passed."""

from __future__ import annotations

import os
from typing import Final, final

import mewc.mir.nodes as mir
from mewc.diagnostics.source import NO_SPAN, SourceMap, span_end, span_start
from mewc.mir.nodes import Check
from mewc.mir.ssa_form import Phi, SsaFunction, write_out
from mewc.symbols.operators import Conversion
from mewc.symbols.origins import SourceComments
from mewc.symbols.spelling import spell_constant
from mewc.symbols.types import F64, I32, VOID, NamedType, Primitive, Type, angled

_COMMENT_COLUMN: Final = 56


def format_function(
    function: mir.Function, sources: SourceMap | None = None, origins: bool = False, ssa: bool = False
) -> str:
    return "".join([text + "\n" for text, _ in function_lines(function, sources, origins, ssa)])


def function_lines(
    function: mir.Function, sources: SourceMap | None = None, origins: bool = False, ssa: bool = False
) -> list[tuple[str, int]]:
    """Each line with its span, and then those of the function's lambdas.

    With `sources`, each line of source stands above its code, and with `origins` too, each line ends in its span.
    """
    form = write_out(function) if ssa else SsaFunction(function)
    printer = Printer(form.function, sources, origins)
    printer.write_header()
    for block in form.function.blocks:
        printer.write_block(block, form.phis.get(block, []))
    printer.lines.append(("}", NO_SPAN))
    for inner in function.lambdas:
        printer.lines.append(("", NO_SPAN))
        printer.lines.extend(function_lines(inner, sources, origins, ssa))
    return printer.lines


def label(block: mir.Block) -> str:
    return "entry" if block.index == 0 else f"{block.role}_{block.index}"


@final
class Printer:
    def __init__(self, function: mir.Function, sources: SourceMap | None, origins: bool = False) -> None:
        self.function = function
        self.sources = sources
        self.origins = origins
        self._comments = None if sources is None else SourceComments(sources, function.symbol, function.span)
        self.lines: list[tuple[str, int]] = []
        self.names: dict[mir.Local, str] = {}
        self._required: list[str] = []
        self._proven: list[str] = []
        uses: dict[str, int] = {}
        for local in function.locals:
            name = local.name or f"%{local.hint or 'value'}"
            count = uses[name] = uses.get(name, 0) + 1
            self.names[local] = name if count == 1 else f"{name}#{count}"

    def write(self, text: str, span: int) -> None:
        """Adds a line, with the checks of the expressions that have been spelt since the last one."""
        comments: list[str] = []
        if self._required:
            comments.append("required: " + ", ".join(dict.fromkeys(self._required)))
        if self._proven:
            comments.append("proven: " + ", ".join(dict.fromkeys(self._proven)))
        if self.sources is not None and self.origins and span != NO_SPAN:
            comments.append(_origin(self.sources, span))
        self._required = []
        self._proven = []
        self.lines.append((f"{text:<{_COMMENT_COLUMN - 2}}  // {'; '.join(comments)}" if comments else text, span))

    def write_header(self) -> None:
        function = self.function
        symbol = function.symbol
        generics = angled([*symbol.generics])
        parameters = ", ".join([self.declaration(local) for local in function.parameters])
        result = "" if symbol.result is VOID else f" -> {symbol.result}"
        self.write(f"fn {symbol.full_name()}{generics}({parameters}){result} {{", symbol.span)
        for local in function.captures:
            self.write(f"    captured {self.declaration(local)}", local.span)
        introduced = {*function.parameters, *function.captures}
        assigned: set[mir.Local] = set()
        for block in function.blocks:
            for statement in block.statements:
                if isinstance(statement, mir.Declare):
                    introduced.add(statement.local)
                elif isinstance(statement, mir.Assign) and isinstance(statement.place, mir.Read):
                    assigned.add(statement.place.local)
        for local in function.locals:
            if local in assigned and local not in introduced:
                self.write(f"    let {self.declaration(local)}", local.span)

    def write_block(self, block: mir.Block, phis: list[Phi]) -> None:
        self.lines.append((f"  {label(block)}:", NO_SPAN))
        if block.handler is not None:
            self.lines.append((f"    on failure goto {label(block.handler)}", NO_SPAN))
        for phi in phis:
            ways = sorted(phi.sources, key=lambda way: way.index)
            choices = ", ".join([f"{label(way)}: {self.name(phi.sources[way])}" for way in ways])
            self.lines.append((f"    let {self.declaration(phi.local)} = phi({choices})", NO_SPAN))
        for statement in block.statements:
            self._write_source(statement)
            self.write("    " + self.statement(statement), statement.span)
        if not isinstance(block.terminator, mir.Jump):
            self._write_source(block.terminator)
        self.write("    " + self.terminator(block.terminator), block.terminator.span)

    def _write_source(self, node: mir.Instruction) -> None:
        if self._comments is not None:
            self.lines.extend(self._comments.before(node.span, node.origin))

    def name(self, local: mir.Local) -> str:
        return self.names.get(local, f"<foreign {local.name}>")

    def declaration(self, local: mir.Local) -> str:
        return f"{'shared ' if local.is_shared else ''}{self.name(local)}: {local.type}"

    def statement(self, node: mir.Statement) -> str:
        if isinstance(node, mir.Declare):
            return f"let {self.declaration(node.local)} = {self.expression(node.value)}"
        if isinstance(node, mir.Assign):
            return f"{self.expression(node.place)} = {self.expression(node.value)}"
        assert isinstance(node, mir.Evaluate)
        return self.expression(node.expression)

    def terminator(self, node: mir.Terminator) -> str:
        if isinstance(node, mir.Jump):
            return f"goto {label(node.target)}"
        if isinstance(node, mir.Branch):
            return f"if {self.expression(node.condition)} goto {label(node.then)} else {label(node.otherwise)}"
        if isinstance(node, mir.Switch):
            type = node.subject.type
            arms = [f"{switch_key(type, key)} => {label(node.targets[index])}" for index, key in enumerate(node.keys)]
            if node.default is not None:
                arms.append(f"_ => {label(node.default)}")
            return self._checked(f"switch {self.expression(node.subject)} {{ {', '.join(arms)} }}", "null", node.check)
        if isinstance(node, mir.Return):
            return "return" if node.value is None else f"return {self.expression(node.value)}"
        if isinstance(node, mir.Resume):
            return "resume" if node.error is None else f"resume {self.expression(node.error)}"
        return f'fail "{node.reason}"' if isinstance(node, mir.Fail) else "unreachable"

    def expression(self, node: mir.Expression) -> str:
        if isinstance(node, mir.Read):
            return self.name(node.local)
        if isinstance(node, mir.Constant):
            return _constant(node.type, node.value)
        if isinstance(node, mir.BinaryOperation):
            text = f"{self._operand(node.left)} {node.operator.value} {self._operand(node.right)}"
            return self._checked(text, "division", node.check)
        if isinstance(node, mir.UnaryOperation):
            return f"{node.operator.value}{self._operand(node.operand)}"
        if isinstance(node, mir.Field):
            return self._checked(f"{self._receiver(node.receiver)}.{node.field.name}", "null", node.check)
        if isinstance(node, mir.Element):
            return self._checked(f"{self._receiver(node.array)}[{self.expression(node.index)}]", "bounds", node.check)
        if isinstance(node, mir.Length):
            return self._checked(f"{self._receiver(node.array)}.count", "null", node.check)
        if isinstance(node, mir.Payload):
            return f"{self._receiver(node.union)}.{node.case.name}.{node.index}"
        if isinstance(node, mir.Dereference):
            return f"*{self._operand(node.address)}"
        if isinstance(node, mir.AddressOf):
            return f"&{self._operand(node.place)}"
        if isinstance(node, mir.Call):
            callee = node.function.full_name() + angled([*node.type_arguments])
            return self._checked(f"{callee}({self._list(node.arguments)})", "null", node.check)
        if isinstance(node, mir.Invoke):
            text = f"invoke {self._receiver(node.callee)}({self._list(node.arguments)})"
            return self._checked(text, "null", node.check)
        if isinstance(node, mir.Convert):
            kind = "null" if node.conversion is Conversion.CHARS_TO_STRING else "cast"
            return self._checked(f"{self._operand(node.operand)} as {node.type}", kind, node.check)
        if isinstance(node, mir.IsType):
            return f"{self._operand(node.operand)} is {node.tested}"
        if isinstance(node, mir.IsNull):
            return f"{self._operand(node.operand)} == null"
        if isinstance(node, mir.NotNull):
            return self._checked(f"not_null({self.expression(node.operand)})", "null", Check.REQUIRED)
        return self._creation(node)

    def _creation(self, node: mir.Expression) -> str:
        if isinstance(node, mir.Text):
            return f"text({self.expression(node.operand)})"
        if isinstance(node, mir.Concat):
            return f"concat({self._list(node.parts)})"
        if isinstance(node, mir.Closure):
            return f"closure {node.function.symbol.full_name()}[{', '.join([self.name(c) for c in node.captured])}]"
        if isinstance(node, mir.NewObject):
            fields = [f"{field.name}: {self.expression(node.values[i])}" for i, field in enumerate(node.fields)]
            return f"new {node.type} {_braced(', '.join(fields))}"
        if isinstance(node, mir.NewCase):
            return f"{node.type}::{node.case.name}" + (f"({self._list(node.values)})" if node.values else "")
        if isinstance(node, mir.NewArray):
            return self._checked(f"new {str(node.type)[:-2]}[{self.expression(node.size)}]", "size", node.check)
        if isinstance(node, mir.ArrayLiteral):
            return f"new {node.type} {_braced(self._list(node.values))}"
        return "caught" if isinstance(node, mir.Caught) else "<invalid>"

    def _list(self, nodes: list[mir.Expression]) -> str:
        return ", ".join([self.expression(node) for node in nodes])

    def _operand(self, node: mir.Expression) -> str:
        text = self.expression(node)
        return f"({text})" if isinstance(node, (mir.BinaryOperation, mir.Convert, mir.IsType, mir.IsNull)) else text

    def _receiver(self, node: mir.Expression) -> str:
        if isinstance(node, (mir.UnaryOperation, mir.Dereference, mir.Invoke, mir.Closure)):
            return f"({self.expression(node)})"
        return self._operand(node)

    def _checked(self, text: str, kind: str, check: Check) -> str:
        if check is Check.REQUIRED:
            self._required.append(kind)
        elif check is Check.PROVEN:
            self._proven.append(kind)
        return text


def _constant(type: Type, value: object) -> str:
    has_suffix = isinstance(type, Primitive) and type.is_number and type is not I32 and type is not F64
    return spell_constant(type, value) + (str(type) if has_suffix else "")


def switch_key(type: Type, key: int) -> str:
    return f".{type.symbol.cases[key].name}" if isinstance(type, NamedType) else spell_constant(type, key)


def _braced(text: str) -> str:
    return f"{{ {text} }}" if text else "{ }"


def _origin(sources: SourceMap, span: int) -> str:
    file = sources.file_of(span)
    line, column = file.position(span_start(span))
    end_line, end_column = file.position(span_end(span))
    end = str(end_column) if end_line == line else f"{end_line}:{end_column}"
    return f"{os.path.basename(file.path)}:{line}:{column}-{end}"
