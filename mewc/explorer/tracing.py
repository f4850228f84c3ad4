"""Which source a row stands for besides its own span: the calls that it was inlined at, and the lines of its parts."""

from __future__ import annotations

from bisect import bisect_right

from mewc.diagnostics.source import NO_SPAN, span_end, span_file_id, span_start
from mewc.explorer.columns import Lines
from mewc.mir import nodes as mir
from mewc.mir.values import operands_of
from mewc.symbols.model import FunctionKind

Related = tuple[int, ...]  # Spans.


def with_lambdas(function: mir.Function) -> list[mir.Function]:
    return [function, *[each for inner in function.lambdas for each in with_lambdas(inner)]]


class _Walk:
    """Lists expressions in the order that they run, each with the calls that it was inlined at."""

    def __init__(self, own: list[int], span: int, calls: Related) -> None:
        self.own = own
        self.around = span  # The innermost expression that is the function's own text.
        self.calls = calls
        self.found: list[tuple[int, Related]] = []

    def visit(self, expression: mir.Expression) -> None:
        span, around = expression.span, self.around
        is_own = _is_within(self.own, span)
        self.around = span if is_own else around
        for operand in operands_of(expression):
            self.visit(operand)
        self.around = around
        if span != NO_SPAN:
            self.found.append((span, () if is_own else self.calls or (around,)))


class Trace:
    """A function's MIR, as a guide to the rows that are printed from it and from the stages after it."""

    def __init__(self, function: mir.Function, own: list[int]) -> None:
        """`own` are the spans of its text, in order."""
        self._statements: list[tuple[int, Related]] = []
        self._steps: list[tuple[int, Related, Related]] = []  # A span, its calls, and all that its statement has.
        for block in [block for each in with_lambdas(function) for block in each.blocks]:
            nodes: list[mir.Statement | mir.Terminator] = [*block.statements, block.terminator]
            for node in nodes:
                calls = _calls(node, own)
                walk = _Walk(own, node.span, calls)
                for operand in operands_of(node):
                    walk.visit(operand)
                whole = (*calls, *[span for span, _ in walk.found])
                if node.span != NO_SPAN:
                    self._statements.append((node.span, whole))
                self._steps += [(span, inlined_at, whole) for span, inlined_at in [*walk.found, (node.span, calls)]]

    def of_mir(self, lines: Lines) -> list[Related]:
        found: list[Related] = []
        pending = self._statements[::-1]
        is_in_block = False
        for text, span in lines:
            is_in_block = text.endswith(":") or (is_in_block and text != "}")
            is_statement = is_in_block and pending and span == pending[-1][0] and not text.lstrip().startswith("//")
            found.append(pending.pop()[1] if is_statement else ())
        return found

    def of_later_stage(self, lines: Lines, are_statements: bool) -> list[Related]:
        """A function that is inlined twice has its spans twice. The copy nearest to the row before is the one meant."""
        places: dict[int, list[int]] = {}
        for index, step in enumerate(self._steps):
            places.setdefault(step[0], []).append(index)
        found: list[Related] = []
        at = -1
        for _, span in lines:
            if span == NO_SPAN or span not in places:
                found.append(())
                continue
            after = bisect_right(places[span], at)
            near = places[span][max(after - 1, 0) : after + 1]
            at = near[-1] if near[-1] - at <= 2 * (at - near[0]) else near[0]
            _, calls, whole = self._steps[at]
            found.append(whole if are_statements else calls)
        return found


def _calls(node: mir.Statement | mir.Terminator, own: list[int]) -> Related:
    """Outwards, as far as the first that the function itself has written. In a chain, that is the link's own."""
    origin = node.origin
    if origin is None or (_is_within(own, node.span) and origin.function.kind is not FunctionKind.LAMBDA):
        return ()  # Code from another library has the span of its call already.
    calls = [origin.call]
    while origin.outer is not None and not _is_within(own, origin.call):
        origin = origin.outer
        calls.append(origin.call)
    return tuple(calls)


def _is_within(spans: list[int], span: int) -> bool:
    index = bisect_right(spans, _start(span), key=_start) - 1
    return index >= 0 and _start(span) < (span_file_id(spans[index]), span_end(spans[index]))


def _start(span: int) -> tuple[int, int]:
    return span_file_id(span), span_start(span)
