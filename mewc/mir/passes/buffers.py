"""Makes `s += x` in a loop take linear time, by adding to a text buffer instead of copying `s` in every round.

While the buffer is not null it holds the string's value. The first addition fills it, and any other use of the string
takes the text back. So the result is right wherever this is applied; the loops only decide where it pays.
A test for the empty string is no such use: the local is kept up to date until it is not empty.
"""

from __future__ import annotations

from typing import final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.graph import Loop
from mewc.mir.analysis.uses import Site, Use, Uses, Variable
from mewc.mir.builder import compare, new_block, std_call
from mewc.mir.nodes import (
    Assign,
    BinaryOperation,
    Branch,
    Concat,
    Constant,
    Evaluate,
    Expression,
    Instruction,
    IsNull,
    Local,
    Read,
    Statement,
    Terminator,
)
from mewc.mir.passes.splicer import Splicer
from mewc.mir.program import Program
from mewc.mir.values import call_of, expressions_in, is_constant, unchecked
from mewc.symbols import known
from mewc.symbols.operators import Binary
from mewc.symbols.types import ANY, BOOL, STRING


def reassigns_a_string(uses: Uses) -> bool:
    return uses.has(Concat) and any([_is_reassigned_string(variable) for variable in uses.variables])


def _is_reassigned_string(variable: Variable) -> bool:
    return variable.local.type is STRING and variable.local.is_mutable and not variable.is_pointed_at


def buffer_appends(program: Program, analyses: Analyses) -> bool:
    plan = _Plan()
    for variable in analyses.uses().variables:
        if _is_reassigned_string(variable) and not variable.is_in_memory:
            plan.add(program, analyses, variable)
    return bool(plan.appends) and _Bufferer(program, analyses, plan).run()


@final
class _Plan:
    def __init__(self) -> None:
        self.appends: dict[Instruction, Local] = {}
        self.readers: dict[Instruction, list[Local]] = {}  # What needs these strings' text.
        self.writers: dict[Instruction, Local] = {}
        self.tested: set[Local] = set()  # For being empty.

    def add(self, program: Program, analyses: Analyses, string: Variable) -> None:
        local = string.local
        appends = dict.fromkeys([site for site in string.definitions if _is_append(analyses.uses(), site)])
        if not appends:
            return
        loops = analyses.loops()
        tests = _emptiness_tests(string.uses)
        reads = [use.site for use in string.uses if use.node not in tests]
        resets = [site for site in string.definitions if site not in appends]
        disturbed: set[Loop] = set()
        for site in reads + resets:
            if site not in appends:
                disturbed.update(loops.around(site.block.index))
        chosen: set[Site] = set()
        for site in appends:
            loop = loops.innermost[site.block.index]
            if loop in disturbed:
                program.remark(site.node.span, "the string is copied in each round, since the loop also uses it")
            elif loop is not None:
                program.remark(site.node.span, "the string grows in a buffer")
                self.appends[site.node] = local
                chosen.add(site)
        if chosen:
            for site in dict.fromkeys(reads):
                if site not in chosen:
                    self.readers.setdefault(site.node, []).append(local)
            self.writers.update({site.node: local for site in string.definitions if site not in chosen})
            if tests:
                self.tested.add(local)


def _is_append(uses: Uses, site: Site) -> bool:
    """Whether it is `s = s + x`, where `x` reads `s` only to see whether it is empty."""
    value = site.value()
    if not isinstance(site.node, Assign) or not isinstance(value, Concat) or len(value.parts) < 2:
        return False
    own = [use for use in uses.uses_in(site) if use.local is site.defined]
    tests = _emptiness_tests(own[1:])
    return bool(own) and own[0].node is value.parts[0] and all([use.node in tests for use in own[1:]])


def _emptiness_tests(uses: list[Use]) -> set[Expression]:
    """Those of the uses that only ask whether the string is empty."""
    nodes = dict.fromkeys([use.site.node for use in uses])
    tested = {_tested_for_emptiness(each) for node in nodes for each in expressions_in(node)}
    return {use.node for use in uses if use.node in tested}


def _tested_for_emptiness(test: Expression) -> Expression | None:
    """The `s` of `s.is_empty()`, or of comparing `s` with `""` or its length with 0."""
    call = call_of(test, known.STRING_IS_EMPTY)
    if isinstance(test, BinaryOperation) and test.type is BOOL:
        if is_constant(test.right, ""):
            return unchecked(test.left)
        call = call_of(test.left, known.STRING_LENGTH) if is_constant(test.right, 0) else None
    return None if call is None else unchecked(call.arguments[0])


@final
class _Bufferer(Splicer):
    def __init__(self, program: Program, analyses: Analyses, plan: _Plan) -> None:
        super().__init__(program, analyses)
        self.world = program.world
        self.plan = plan
        self.has_changed = True
        self.buffers: dict[Local, Local] = {}
        for string in dict.fromkeys(plan.appends.values()):
            self.buffers[string] = self.builder.variable(Constant(ANY, string.span, None), "buffer")

    def passes_over(self, site: Site) -> bool:
        return False

    def statement(self, node: Statement) -> None:
        self._take_back(node)
        string = self.plan.appends.get(node)
        if string is not None and isinstance(node, Assign) and isinstance(node.value, Concat):
            self._append(node.span, string, node.value.parts[1:])
            return
        self.builder.emit(node)
        written = self.plan.writers.get(node)
        if written is not None:
            self._drop(node.span, self.buffers[written])

    def terminator(self, node: Terminator) -> None:
        self._take_back(node)
        self.builder.end(node)

    def _append(self, span: int, string: Local, parts: list[Expression]) -> None:
        buffer = self.buffers[string]
        added = parts[0] if len(parts) == 1 and parts[0].type is STRING else Concat(span, parts)
        ready = new_block("append")
        self.builder.continue_if(IsNull(span, Read(span, buffer)), "begin_text", ready)
        self.builder.assign(span, buffer, std_call(self.world, span, known.BUFFER_NEW, []))
        self._add(span, buffer, Read(span, string))
        self.builder.continue_in(NO_SPAN, ready)
        self._add(span, buffer, added)
        if string in self.plan.tested:
            after = new_block("next")
            is_blank = compare(span, Binary.LESS_EQUAL, Read(span, string), Constant(STRING, span, ""))  # Or null.
            self.builder.continue_if(is_blank, "first_text", after)
            self._update(span, string, known.BUFFER_TEXT)
            self.builder.continue_in(NO_SPAN, after)

    def _update(self, span: int, string: Local, entry: known.KnownFunction) -> None:
        buffer = Read(span, self.buffers[string])
        self.builder.assign(span, string, std_call(self.world, span, entry, [buffer]))

    def _add(self, span: int, buffer: Local, text: Expression) -> None:
        call = std_call(self.world, span, known.BUFFER_APPEND, [Read(span, buffer), text])
        self.builder.emit(Evaluate(span, call))

    def _take_back(self, node: Instruction) -> None:
        builder = self.builder
        span = node.span
        for string in self.plan.readers.get(node, []):
            buffer = self.buffers[string]
            filled = new_block("end_text")
            ready = new_block("next")
            builder.end(Branch(span, IsNull(span, Read(span, buffer)), ready, filled))
            builder.enter(filled)
            self._update(span, string, known.BUFFER_FINISH)
            self._drop(span, buffer)
            builder.continue_in(NO_SPAN, ready)

    def _drop(self, span: int, buffer: Local) -> None:
        self.builder.assign(span, buffer, Constant(ANY, span, None))
