"""Turns a walk over a list, or over a chain such as `xs.filter(f).map(g)`, into one plain loop.

`inline` has already replaced `fold`, `find` and their kin with their own `for` loops, and `map` and `filter` with the
objects that they make. Each such object becomes a Stage, which writes out what its enumerator would do.
"""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import effects_before
from mewc.mir.analysis.uses import Site, Use, Uses, Variable
from mewc.mir.nodes import Block, Branch, Call, Declare, Evaluate, Expression, Jump, Local, Read, Statement, Terminator
from mewc.mir.passes.sources import Stage
from mewc.mir.passes.splicer import Splicer
from mewc.mir.passes.stages import known_stage
from mewc.mir.program import Program
from mewc.mir.values import call_of
from mewc.symbols import known

_MAX_BLOCKS_BETWEEN: Final = 8


def walks(uses: Uses) -> bool:
    return uses.may_call(known.ITER)


def fuse(program: Program, analyses: Analyses) -> bool:
    exits: dict[Local, Block | None] = {}
    for variable, site, _ in analyses.uses().results_of(known.ITER):
        test = _only_test(program, analyses, variable) if isinstance(site.node, Declare) else None
        if test is not None and isinstance(test.node, Branch):
            exits[variable.local] = test.node.otherwise if _leads_straight_to(site, test) else None
    return bool(exits) and _Fuser(program, analyses, exits).run()


def _only_test(program: Program, analyses: Analyses, walk: Variable) -> Site | None:
    """The branch on `next()`, if the enumerator is used as `for` uses one. A Stage is right for no other use."""
    uses = [use for use in walk.uses if call_of(use.user, known.END_WALK) is None]
    tests = [use for use in uses if call_of(use.user, known.CURRENT) is None]
    if len(tests) != 1 or call_of(tests[0].user, known.NEXT) is None:
        return None
    test = tests[0].site
    branch = test.node
    if not isinstance(branch, Branch) or branch.condition is not tests[0].user:
        return None
    loops = analyses.loops()
    rounds = loops.repeats_without(test.block.index, walk.definitions[0].block.index)
    if rounds in loops.around(branch.otherwise.index) or len(analyses.graph().predecessors[branch.then.index]) > 1:
        return None  # It may be asked again after its end.
    is_prompt = all([use is tests[0] or _follows_at_once(program, analyses, branch.then, use) for use in uses])
    return test if is_prompt else None


def _follows_at_once(program: Program, analyses: Analyses, start: Block, current: Use) -> bool:
    """Whether every path to a `current()` comes from a block's start, and writes nothing on the way."""
    uses = analyses.uses()
    last = current.site.block.index
    if not analyses.dominators().dominates(start.index, last):
        return False
    sites = [site for site in uses.sites_in(last) if site.index <= current.site.index]
    blocks = [last]
    for block in blocks:
        for source in [] if block == start.index else analyses.graph().predecessors[block]:
            if source == last or len(blocks) == _MAX_BLOCKS_BETWEEN:
                return False
            if source not in blocks:
                blocks.append(source)
                sites.extend(uses.sites_in(source))
    return not any(effects_before(program, uses, site.node, current.node).writes for site in sites)


def _leads_straight_to(start: Site, test: Site) -> bool:
    if start.block.statements[-1] is not start.node or start.block.handler is not test.block.handler:
        return False
    end = start.block.terminator
    return end is test.node or (isinstance(end, Jump) and end.target is test.block and not test.block.statements)


@final
class _Fuser(Splicer):
    def __init__(self, program: Program, analyses: Analyses, exits: dict[Local, Block | None]) -> None:
        super().__init__(program, analyses)
        self.exits = exits  # For each enumerator, where its loop ends, if outer loops may be put around that.
        self.stages: dict[Local, Stage] = {}

    def run(self) -> bool:
        has_changed = super().run()
        self.stages.clear()  # They point back here, and the collector is off.
        return has_changed

    def passes_over(self, site: Site) -> bool:
        return site.defined not in self.exits and not any([use.local in self.stages for use in self.uses.uses_in(site)])

    def statement(self, node: Statement) -> None:
        ended = self._stage_of(node.expression, known.END_WALK) if isinstance(node, Evaluate) else None
        if ended is not None:
            for ending in ended.endings():
                self.builder.emit(ending)
        elif not (isinstance(node, Declare) and node.local in self.exits and self._start(node)):
            super().statement(node)

    def _start(self, node: Declare) -> bool:
        iter = node.value
        assert isinstance(iter, Call)
        done = self.exits[node.local]
        is_ended = any([call_of(use.user, known.END_WALK) is not None for use in self.uses.of(node.local).uses])
        stage = known_stage(self, iter.arguments[0], iter.span, done is not None)
        if stage is None:
            self.program.remark(iter.span, "the walk is not fused: its sequence is no list, range or known chain")
            return False
        self.program.remark(iter.span, "the walk is fused into a plain loop")
        if done is not None:
            self.before_loops = self.builder.block if is_ended else None
            stage.open(done)
            self.before_loops = None
        self.stages[node.local] = stage
        self.has_changed = True
        return True

    def terminator(self, node: Terminator) -> None:
        stage = self._stage_of(node.condition, known.NEXT) if isinstance(node, Branch) else None
        if stage is not None and isinstance(node, Branch):
            stage.advance(node.otherwise)
            self.builder.jump(NO_SPAN, node.then)
        else:
            super().terminator(node)

    def replace(self, expression: Expression) -> Expression:
        stage = self._stage_of(expression, known.CURRENT)
        return super().replace(expression) if stage is None else stage.current()

    def _stage_of(self, call: Expression, entry: known.KnownFunction) -> Stage | None:
        walk = call.arguments[0] if isinstance(call, Call) and entry.matches(call.function) else None
        return self.stages.get(walk.local) if isinstance(walk, Read) else None
