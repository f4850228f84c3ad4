"""Constant and copy propagation, with folding of what then becomes known: operations, null checks and branches.

Blocks are visited in order, so a value is simplified before its uses. A block that no longer can run is skipped, and
gives nothing to a phi; a loop is assumed to go round. Each `Use` is kept true, for dead-code removal to go on from.
"""

from __future__ import annotations

from typing import final

from librt.vecs import vec

import mewc.mir.nodes as mir
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Site
from mewc.mir.nodes import Block, Check, Constant, Expression, Read
from mewc.mir.passes.folding import chosen_target, fold
from mewc.mir.values import can_change_in_place, is_never_null
from mewc.symbols.model import is_union
from mewc.symbols.operators import Unary


@final
class Propagator(mir.Rewriter):
    def __init__(self, analyses: Analyses) -> None:
        self.function = analyses.function
        self.graph = analyses.graph()
        self.uses = analyses.uses()
        self.ssa = analyses.ssa()
        self.site = self.uses.sites[0]
        # By value: what it was given, where that tells its uses something, and whether it is never null.
        self.known: list[Expression | None] = [None] * self.ssa.count
        self.is_present = vec[bool]([False] * self.ssa.count)
        self.present: set[Expression] = set()  # The reads of those.
        self.cut_edges: set[tuple[int, int]] = set()
        self.has_changed = False

    def run(self) -> list[Site]:
        """Gives the sites that can still run."""
        live: list[Site] = []
        for block in self.function.blocks:
            if self.cut_edges and not self._enter(block):
                self._cut(block, None)
                continue
            for index in range(self.uses.first_sites[block.index], self.uses.first_sites[block.index + 1]):
                site = self.uses.sites[index]
                live.append(site)
                self._simplify(site)
            self._simplify_test(block)
        return live

    def _enter(self, block: Block) -> bool:
        """Says whether the block can still run."""
        ways = [way for way in self.graph.predecessors[block.index] if (way, block.index) not in self.cut_edges]
        for phi in self.ssa.phis[block.index] if len(ways) == 1 else []:
            source = self.ssa.sources[phi].get(ways[0])
            constant = None if source is None else self.known[source.index]
            if isinstance(constant, Constant):
                self.known[phi.index] = constant
        return bool(ways)

    def _cut(self, block: Block, kept: Block | None) -> None:
        for target in block.terminator.successors():
            if target is not kept:
                self.cut_edges.add((block.index, target.index))

    def _simplify(self, site: Site) -> None:
        self.site = site
        node = site.node
        if self._may_gain(site):
            if isinstance(node, mir.Assign):
                self._visit_place(node.place)
                node.value = self.visit(node.value)
            else:
                node.map_operands(self)
        value = self.ssa.defined[site.index]
        if value is not None:
            given = site.value()
            is_nested_union = isinstance(given, mir.Payload) and is_union(given.type)
            if is_nested_union or isinstance(given, (Constant, Read, mir.NewCase, mir.NewObject)):
                self.known[value.index] = given
            if given.type.is_nullable and is_never_null(given, self.present):
                self.is_present[value.index] = True

    def _may_gain(self, site: Site) -> bool:
        """Whether it is all constants, or reads a value of which something is known."""
        for index in range(site.first_use, site.end_use):
            value = self.uses.uses[index].value
            if value is not None and (self.known[value.index] is not None or self.is_present[value.index]):
                return True
        return site.first_use == site.end_use

    def _simplify_test(self, block: Block) -> None:
        end = block.terminator
        target: Block | None = None
        if isinstance(end, mir.Branch):
            condition = end.condition
            if isinstance(condition, mir.UnaryOperation) and condition.operator is Unary.NOT:
                end.condition, end.then, end.otherwise = condition.operand, end.otherwise, end.then
                self.has_changed = True
            target = chosen_target(end, condition)
        elif isinstance(end, mir.Switch):
            subject = end.subject = self._in_place(end.subject)
            target = chosen_target(end, subject if isinstance(subject, Constant) else self._given(subject))
            if target is not None:
                self._drop(subject)
        if target is not None:
            self._cut(block, target)
            block.terminator = mir.Jump(end.span, target)
            block.terminator.origin = end.origin
            self.has_changed = True

    def visit(self, expression: Expression) -> Expression:
        if isinstance(expression, Read):
            return self._read(expression)
        if isinstance(expression, Constant):
            return expression
        if isinstance(expression, mir.AddressOf):
            self._visit_place(expression.place)
            return expression
        expression.map_operands(self)
        simpler = self._simpler(expression)
        if simpler is None:
            return expression
        self.has_changed = True
        return simpler

    def _visit_place(self, place: Expression) -> None:
        """The place itself stays what it is."""
        if isinstance(place, mir.Field) and place.receiver.type.is_struct:
            self._visit_place(place.receiver)
        else:
            place.map_operands(self)
            if isinstance(place, mir.Field):
                place.check = self._null_check(place.check, place.receiver)

    def _simpler(self, node: Expression) -> Expression | None:
        if isinstance(node, mir.Field):
            node.check = self._null_check(node.check, node.receiver)
            made = self._given(node.receiver)
            if isinstance(made, mir.NewObject) and node.field in made.fields:
                if made.type.is_struct or not (node.field.is_mutable or can_change_in_place(node.type)):
                    return self._redirect(node.receiver, made.values[made.fields.index(node.field)], node.span)
        elif isinstance(node, mir.Payload):
            node.union = self._in_place(node.union)
            made = self._given(node.union)
            if isinstance(made, mir.NewCase) and made.case is node.case:
                return self._redirect(node.union, made.values[node.index], node.span)
        elif isinstance(node, mir.NotNull):
            return node.operand if is_never_null(node.operand, self.present) else None
        elif isinstance(node, mir.Length):
            node.check = self._null_check(node.check, node.array)
        elif isinstance(node, mir.Invoke):
            node.check = self._null_check(node.check, node.callee)
        elif isinstance(node, mir.Call) and node.check is Check.REQUIRED:
            node.check = self._null_check(node.check, node.arguments[0])
        else:
            return fold(node)
        return None

    def _null_check(self, check: Check, operand: Expression) -> Check:
        if check is Check.REQUIRED and is_never_null(operand, self.present):
            self.has_changed = True
            return Check.PROVEN
        return check

    def _given(self, expression: Expression) -> Expression | None:
        value = self.ssa.value_of(expression)
        return None if value is None else self.known[value.index]

    def _read(self, node: Read) -> Expression:
        value = self.ssa.value_of(node)
        if value is None:
            return node
        given = self.known[value.index]
        variable = node.local
        source = None if given is None else self._redirect(node, given, node.span)
        if source is None:
            if self.is_present[value.index]:
                self.present.add(node)
            return node
        self.has_changed = True
        if source is node and not node.local.name and not variable.is_mutable:
            node.local.name = variable.name  # A temporary takes over the name of the variable that copied it.
            node.local.scope = variable.scope
        return source

    def _redirect(self, read: Expression, earlier: Expression, span: int) -> Expression | None:
        """Turns a read into a constant or a read that stands further up, if that gives the same here."""
        if isinstance(earlier, Constant) and earlier.value is not None:
            self._drop(read)
            return Constant(earlier.type, span, earlier.value)
        value = self.ssa.value_of(earlier)
        use = self.uses.use_at(read)
        if value is None or use is None or not isinstance(read, Read) or not self.ssa.is_held(value, self.site):
            return None
        read.local, read.type, read.span = value.local, earlier.type, span
        use.value = value
        self.present.discard(read)
        if self.is_present[value.index]:
            self.present.add(read)
        return read

    def _drop(self, read: Expression) -> None:
        use = self.uses.use_at(read)
        if use is not None and use.value is not None:
            use.value = None
            use.is_folded = True

    def _in_place(self, union: Expression) -> Expression:
        """Looks into a union where it lies inside another, so that it need not be copied out."""
        given = self._given(union)
        if isinstance(given, mir.Payload):
            outer = self._redirect(union, given.union, union.span)
            if outer is not None:
                self.has_changed = True
                return mir.Payload(given.type, union.span, outer, given.case, given.index)
        return union
