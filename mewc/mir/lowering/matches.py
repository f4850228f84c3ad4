"""Writes the code of a `match` from its decision tree: the tests first, then each guard and each arm once."""

from __future__ import annotations

from typing import Final, final

import mewc.hir.nodes as hir
import mewc.mir.lowering.branches as branches
import mewc.mir.lowering.expressions as expressions
from mewc.diagnostics.source import NO_SPAN
from mewc.mir import codes
from mewc.mir.builder import compare, integer, new_block, std_call
from mewc.mir.lowering.coverage import Coverage, report_coverage, report_let
from mewc.mir.lowering.decisions import Decision, DecisionTree, Gap, Leaf, Part, Split, TooComplex, decide, is_sound
from mewc.mir.lowering.state import Destination, Lowering
from mewc.mir.nodes import (
    Block,
    Branch,
    Check,
    Constant,
    Declare,
    Expression,
    Field,
    Invalid,
    IsNull,
    Local,
    NewObject,
    Payload,
    Read,
    Switch,
    Unreachable,
)
from mewc.mir.values import repeat
from mewc.symbols import known
from mewc.symbols.model import LibraryKind, is_union
from mewc.symbols.operators import Binary
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import BOOL, CHAR, I32, NEVER, STRING, VOID, NamedType, Primitive

_MOST_COMPARED: Final = 16  # With more strings than this, a hash of the subject is quicker.


def lower_match(state: Lowering, node: hir.Match, destination: Destination) -> None:
    coverage = _lower(state, node, destination, node.is_written)
    if coverage is not None and state.reports_flow:
        report_coverage(state.world, node, coverage)


def lower_let(state: Lowering, node: hir.LetPattern) -> None:
    """A match whose first arm does nothing but bind, and whose second is the `else`."""
    arms = [hir.Arm(node.pattern, None, hir.BlockExpression(VOID, node.span, [], None))]
    otherwise = node.otherwise
    if otherwise is not None:
        leave = hir.BlockExpression(NEVER, otherwise.span, otherwise.statements, None)
        leave.is_else = True
        arms.append(hir.Arm(hir.AnyPattern(otherwise.span, None), None, leave))
    coverage = _lower(state, hir.Match(VOID, node.span, node.value, arms, False), branches.NOWHERE, True)
    if coverage is not None and state.reports_flow:
        report_let(state.world, node, coverage)


def _lower(state: Lowering, node: hir.Match, destination: Destination, is_judged: bool) -> Coverage | None:
    builder = state.builder
    type = node.subject.type
    subject = _lower_subject(state, node.subject)
    after = new_block("next")
    trees: list[DecisionTree] = []
    coverage: Coverage | None = None
    if not type.has_error and type is not NEVER and all([is_sound(arm.pattern, type) for arm in node.arms]):
        try:
            trees = decide(type, node.arms)
            coverage = Coverage(type, node.arms, trees) if is_judged else None
        except TooComplex:
            trees = []
            _report_too_complex(state, node)
    if not trees:
        _lower_unsound(state, node, destination, after)
    for tree in trees:
        rest = None if tree is trees[-1] else new_block("test")
        _MatchWriter(state, tree, subject, node.subject.span, rest).write(destination, after)
        if rest is not None:
            builder.enter(rest)
    builder.enter(after)
    if (not trees or (coverage is not None and coverage.missing)) and not after.is_reached:
        state.explain_dead_code()  # The arms that are missing may well go on.
    return coverage


def _lower_subject(state: Lowering, node: hir.Expression) -> Expression:
    """An invariant value. The tuple in `match (a, b)` is made only for a pattern that binds all of it."""
    if isinstance(node, hir.NewObject) and tuple_parts(node.type):
        parts = [_lower_subject(state, value) for value in node.values]
        return NewObject(node.type, node.span, node.fields, parts)
    return state.builder.evaluate_once(expressions.lower(state, node))


def _repeat_subject(subject: Expression, span: int) -> Expression:
    if isinstance(subject, NewObject):
        return NewObject(subject.type, span, subject.fields, [_repeat_subject(part, span) for part in subject.values])
    return repeat(subject, span)


def _report_too_complex(state: Lowering, node: hir.Match) -> None:
    if not state.is_unwinding:  # The first copy of deferred code has said it.
        title = "The patterns of this match combine in too many ways"
        hint = "Split it into smaller matches, one inside another."
        state.world.diagnostics.error(codes.MATCH_TOO_COMPLEX, node.subject.span, title, hint)


def _lower_unsound(state: Lowering, node: hir.Match, destination: Destination, after: Block) -> None:
    """After a mistake, any arm may run and one does. That keeps the flow diagnostics quiet and the arms checked."""
    builder = state.builder
    for arm in node.arms:
        rest = new_block("else")
        builder.continue_if(Invalid(BOOL, arm.pattern.span), "arm", rest)
        if arm.guard is not None:
            branches.discard(state, arm.guard, arm.guard.span)
        branches.deliver(state, arm.body, destination, arm.body.span)
        builder.jump(NO_SPAN, after)
        builder.enter(rest)
    builder.end(Unreachable(node.span))


@final
class _MatchWriter:
    def __init__(self, state: Lowering, tree: DecisionTree, subject: Expression, span: int, rest: Block | None) -> None:
        self.state = state
        self.builder = state.builder
        self.tree = tree
        self.subject = subject
        self.span = span
        self.rest = rest  # Where the later arms are tested, if they have a tree of their own.
        self.arms = [new_block(_role(arm.pattern)) for arm in tree.arms]
        self.resume: Local | None = None  # Which of its leaves led to the guard that is running.

    def write(self, destination: Destination, after: Block) -> None:
        self._write_decision(self.tree.root)
        for index in range(len(self.arms)):
            arm = self.tree.arms[index]
            leaves = self.tree.leaves[index]
            self.builder.enter(self.arms[index])
            if len(leaves) == 1:
                self._bind(leaves[0], True)
            elif not leaves:
                self.state.explain_dead_code()
            if arm.guard is not None:
                self._write_guard(arm.guard, leaves)
            branches.deliver(self.state, arm.body, destination, arm.body.span)
            self.builder.jump(NO_SPAN, after)

    def _write_guard(self, guard: hir.Expression, leaves: list[Leaf]) -> None:
        body = new_block("then")
        rest = [leaf.otherwise for leaf in leaves if leaf.otherwise is not None]
        targets = self._targets(rest)
        failed = targets[0] if len(targets) == 1 else new_block("resume")
        branches.test(self.state, guard, body, failed)
        if len(targets) > 1:
            assert self.resume is not None
            self.builder.enter(failed)
            keys = list(range(len(targets) - 1))
            self.builder.end(
                Switch(self.span, Read(self.span, self.resume), keys, targets[:-1], targets[-1], Check.NONE)
            )
        self._write_targets(rest, targets)
        self.builder.enter(body)

    def _targets(self, decisions: list[Decision]) -> list[Block]:
        return [self._arm_reached_by(decision) or new_block("test") for decision in decisions]

    def _write_targets(self, decisions: list[Decision], targets: list[Block]) -> None:
        for index in range(len(decisions)):
            if self._arm_reached_by(decisions[index]) is None:
                self.builder.enter(targets[index])
                self._write_decision(decisions[index])

    def _arm_reached_by(self, decision: Decision) -> Block | None:
        """The arm's own block or the next tree's, if the decision needs no code on the way there."""
        if isinstance(decision, Leaf):
            is_bare = decision.bindings is None and decision.otherwise is None
            if is_bare or len(self.tree.leaves[decision.arm]) == 1:
                return self.arms[decision.arm]
        elif isinstance(decision, Gap):
            return self.rest
        return None

    def _write_decision(self, decision: Decision) -> None:
        if isinstance(decision, Split):
            decisions = decision.branches.copy()
            if decision.default is not None:
                decisions.append(decision.default)
            targets = self._targets(decisions)
            self._write_test(decision, targets)
            self._write_targets(decisions, targets)
        elif isinstance(decision, Leaf):
            leaves = self.tree.leaves[decision.arm]
            if len(leaves) > 1:
                self._bind(decision, False)
                if decision.otherwise is not None:
                    self._remember(leaves.index(decision))
            self.builder.jump(NO_SPAN, self.arms[decision.arm])
        elif self.rest is not None:
            self.builder.jump(NO_SPAN, self.rest)
        else:
            self.builder.end(Unreachable(self.span))

    def _remember(self, leaf: int) -> None:
        if self.resume is None:
            self.resume = self.builder.function.add_variable(I32, self.span, "")
        self.builder.assign(self.span, self.resume, integer(self.span, leaf))

    def _write_test(self, split: Split, targets: list[Block]) -> None:
        span = self.span
        type = split.part.type
        keys = split.keys
        sees_std = self.builder.function.symbol.library.kind is not LibraryKind.RUNTIME
        if type is BOOL:
            then = 0 if keys[0] else 1
            self.builder.end(Branch(span, self._value(split.part, span), targets[then], targets[1 - then]))
        elif is_union(type) or type is CHAR or (isinstance(type, Primitive) and type.is_integer):
            self._write_switch(split, targets)
        elif type is STRING and len(keys) > _MOST_COMPARED and sees_std:
            self._write_hashed(split, targets)
        else:
            self._write_comparisons(split, list(range(len(keys))), targets)

    def _write_comparisons(self, split: Split, indexes: list[int], targets: list[Block]) -> None:
        span = self.span
        for index in indexes:
            value, key = self._value(split.part, span), split.keys[index]
            literal = Constant(split.part.type, span, key)
            test = IsNull(span, value) if key is None else compare(span, Binary.EQUAL, value, literal)
            is_last = index == indexes[-1]
            rest = targets[-1] if is_last else new_block("test")
            self.builder.end(Branch(span, test, targets[index], rest))
            if not is_last:
                self.builder.enter(rest)

    def _write_hashed(self, split: Split, targets: list[Block]) -> None:
        """A table of at least as many buckets as strings, so that about one is compared."""
        span = self.span
        texts = [key if isinstance(key, str) else "" for key in split.keys]
        length, bits = max([len(text) for text in texts]), (len(texts) - 1).bit_length()
        buckets: dict[int, list[int]] = {}
        for index, text in enumerate(texts):
            buckets.setdefault(_match_bucket(text, bits), []).append(index)
        keys = sorted(buckets)
        blocks = [new_block("bucket") for _ in keys]
        arguments = [self._value(split.part, span), integer(span, length), integer(span, bits)]
        bucket = std_call(self.state.world, span, known.MATCH_BUCKET, arguments)
        self.builder.end(Switch(span, bucket, keys, blocks, targets[-1], Check.NONE))
        for key, block in zip(keys, blocks, strict=True):
            self.builder.enter(block)
            self._write_comparisons(split, buckets[key], targets)

    def _write_switch(self, split: Split, targets: list[Block]) -> None:
        by_key: dict[int, Block] = {}
        for index in range(len(split.keys)):
            key = split.keys[index]
            assert isinstance(key, int)
            by_key[key] = targets[index]
        keys = sorted(by_key)
        is_on_union = isinstance(split.part.type, NamedType)
        default: Block | None = None
        if split.default is not None:
            default = targets[-1]
        elif not is_on_union:
            default = by_key[keys.pop()]
        subject = self._value(split.part, self.span)
        check = Check.REQUIRED if is_on_union else Check.NONE
        self.builder.end(Switch(self.span, subject, keys, [by_key[key] for key in keys], default, check))

    def _bind(self, leaf: Leaf, is_only: bool) -> None:
        bindings = []
        binding = leaf.bindings
        while binding is not None:
            bindings.append(binding)
            binding = binding.earlier
        for binding in reversed(bindings):
            span = binding.variable.span
            local = self.state.local(binding.variable)
            if is_only:
                self.builder.declare(span, local, self._value(binding.part, span))
            else:
                self.builder.emit(Declare(span, local, self._value(binding.part, span)))

    def _value(self, part: Part, span: int) -> Expression:
        if part.parent is None:
            return _repeat_subject(self.subject, span)
        whole = self._value(part.parent, span)
        if part.case is not None:
            return Payload(part.type, span, whole, part.case, part.index)
        assert part.field is not None
        if isinstance(whole, NewObject):
            return whole.values[part.index]
        return Field(part.type, span, whole, part.field, Check.NONE)


def _match_bucket(text: str, bits: int) -> int:
    """As the function of that name in `std` works it out."""
    hash = 0
    for letter in text:
        hash = (hash * 31 + ord(letter)) & 0xFFFF_FFFF
    return (hash * 0x9E37_79B1 & 0xFFFF_FFFF) >> (32 - bits)


def _role(pattern: hir.Pattern) -> str:
    return pattern.case.name if isinstance(pattern, hir.CasePattern) else "arm"
