"""`mew emit remarks`: what the passes said as they worked, and what a finished function still allocates and checks."""

from __future__ import annotations

from typing import final

import mewc.mir.nodes as mir
from mewc.diagnostics.source import NO_SPAN, SourceMap, span_file_id, span_start
from mewc.mir.analysis.uses import Site, Uses
from mewc.mir.nodes import Check, Expression
from mewc.mir.pipeline import Pipeline
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.operators import Conversion
from mewc.symbols.origins import source_line


def remarks_on(program: Pipeline, symbol: FunctionSymbol) -> list[tuple[int, str]]:
    """Each with its span, in the order of the source. `program.remarks` must have been set before the passes ran."""
    assert program.remarks is not None
    pending = [program.body(symbol)]
    for body in pending:
        pending.extend(body.lambdas)
        if program.world.is_dotnet:
            program.for_dotnet(body, symbol)
    remarks = list(program.remarks.get(symbol, []))
    for function in pending:
        _Leftovers(function, remarks).run()
    placed = [remark for remark in dict.fromkeys(remarks) if remark[0] != NO_SPAN]
    return sorted(placed, key=lambda remark: (span_file_id(remark[0]), span_start(remark[0])))


def format_remarks(program: Pipeline, symbol: FunctionSymbol, sources: SourceMap) -> str:
    by_line: dict[str, dict[str, None]] = {}
    for span, text in remarks_on(program, symbol):
        by_line.setdefault(source_line(sources, span, symbol.span), {})[text] = None
    lines = [f"fn {symbol.full_name()}"]
    for line, texts in by_line.items():
        lines.append(f"  {line}")
        lines.extend([f"      {text}" for text in texts])
    return "\n".join(lines if by_line else [*lines, "  nothing to remark on"])


@final
class _Leftovers(mir.Rewriter):
    def __init__(self, function: mir.Function, remarks: list[tuple[int, str]]) -> None:
        self.uses = Uses(function)
        self.remarks = remarks
        self.explained = {span for span, _ in remarks}
        self.site = self.uses.sites[0]
        self.user: Expression | None = None

    def run(self) -> None:
        for site in self.uses.sites:
            self.site = site
            site.node.map_operands(self)
            if isinstance(site.node, mir.Declare) and site.node.local.is_shared:
                text = f"allocates a cell for `{site.node.local.name}`, which a closure shares"
                self.remarks.append((site.node.span, text))

    def visit(self, expression: Expression) -> Expression:
        user = self.user
        self.user = expression
        expression.map_operands(self)
        self.user = user
        for text in (self._allocation(expression), _check(expression), self._call(expression)):
            if text:
                self.remarks.append((expression.span, text))
        return expression

    def _allocation(self, node: Expression) -> str:
        if isinstance(node, mir.NewObject) and not node.type.is_struct:
            return f"allocates a `{node.type}`: {self._escape(node)}"
        if isinstance(node, mir.Closure) and node.captured:
            return f"allocates a closure: {self._escape(node)}"
        if isinstance(node, (mir.NewArray, mir.ArrayLiteral)):
            return f"allocates an array of `{str(node.type)[:-2]}`"
        if isinstance(node, mir.Concat):
            callee = self.user.function if isinstance(self.user, mir.Call) else None
            is_written = callee is not None and (known.WRITE.matches(callee) or known.BUFFER_APPEND.matches(callee))
            return "" if is_written else "allocates a string"
        if isinstance(node, mir.Convert) and node.conversion is Conversion.UPCAST and node.operand.type.is_struct:
            return f"allocates a box, to hold a `{node.operand.type}` as `{node.type}`"
        return ""

    def _escape(self, made: Expression) -> str:
        local = self.site.defined
        if local is None or self.site.value() is not made:
            return _fate(self.user, self.site)
        for use in self.uses.of(local).uses:
            if not isinstance(use.user, mir.Field):
                return _fate(use.node if isinstance(use.node, mir.Closure) else use.user, use.site)
        return "its variable is set more than once, or it has too many fields to become locals"

    def _call(self, node: Expression) -> str:
        if not isinstance(node, mir.Call):
            return "calls a function value" if isinstance(node, mir.Invoke) else ""
        callee = node.function
        if callee.kind is FunctionKind.REQUIRED:
            return f"`{callee.full_name()}` is dispatched: the receiver's class is not known here"
        if (
            callee.has_body()
            and callee.library is self.uses.function.symbol.library
            and node.span not in self.explained
        ):
            return f"`{callee.full_name()}` is left to the JIT or the C compiler: inlining would help no pass"
        return ""


def _fate(user: Expression | None, site: Site) -> str:
    if isinstance(user, mir.Call):
        return f"it is passed to `{user.function.full_name()}`"
    if isinstance(user, mir.Invoke):
        return "it is called, or passed to a function value"
    if isinstance(user, mir.Closure):
        return "a closure captures it"
    if isinstance(user, mir.Convert):
        return f"it is used as `{user.type}`"
    return "it is returned" if isinstance(site.node, mir.Return) else "it is stored, or used as a whole"


def _check(node: Expression) -> str:
    if isinstance(node, mir.Element) and node.check is Check.REQUIRED:
        return "checks an index"
    if isinstance(node, mir.BinaryOperation) and node.check is Check.REQUIRED:
        return "checks a division: the divisor may be 0 or -1"
    if isinstance(node, mir.Convert) and node.check is Check.REQUIRED:
        return f"checks a cast to `{node.type}`"
    if isinstance(node, mir.NewArray) and node.check is Check.REQUIRED:
        return "checks that the size is not negative"
    is_checked = isinstance(node, (mir.Field, mir.Length, mir.Call, mir.Invoke)) and node.check is Check.REQUIRED
    return "checks for null" if is_checked or isinstance(node, mir.NotNull) else ""
