"""Says what a `match` leaves out and which of its arms never run."""

from __future__ import annotations

from typing import Final, final

import mewc.hir.declarations.lookup as lookup
import mewc.hir.fixes as fixes
import mewc.hir.nodes as hir
from mewc.diagnostics.source import span_file_id
from mewc.hir.declarations.world import World
from mewc.mir import codes
from mewc.mir.lowering.decisions import Decision, DecisionTree, Gap, Leaf, Part, Split
from mewc.mir.lowering.usefulness import Usefulness
from mewc.symbols.spelling import spell_constant
from mewc.symbols.types import BOOL, NamedType, Type

_LISTED: Final = 4
_MOST_GAPS: Final = 100  # that the fix gives an arm each


@final
class Coverage:
    """Raises TooComplex."""

    def __init__(self, subject: Type, arms: list[hir.Arm], trees: list[DecisionTree]) -> None:
        self.is_reached: list[bool] = []  # For each arm.
        self.missing: list[str] = []  # Patterns for values that no arm covers.
        if len(trees) == 1:
            self.is_reached = [len(leaves) > 0 for leaves in trees[0].leaves]
            if trees[0].has_gap:
                _find_gaps(trees[0], trees[0].root, {}, self.missing)
        else:
            usefulness = Usefulness(subject, arms)
            self.is_reached = usefulness.is_reached
            if usefulness.gap is not None:
                self.missing.append(_spell(usefulness.subject, usefulness.gap))


def report_coverage(world: World, node: hir.Match, coverage: Coverage) -> None:
    diagnostics = world.diagnostics
    for index in range(len(node.arms)):
        if not coverage.is_reached[index]:
            hint = "The arms above it take every value that it matches."
            diagnostics.warning(codes.UNREACHABLE_ARM, node.arms[index].pattern.span, "This arm can never run", hint)
    missing = coverage.missing
    if not missing:
        return
    names = [f"`{pattern}`" for pattern in missing[:_LISTED]]
    if len(missing) > _LISTED:
        names.append("more")
    listed = names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
    if missing == ["_"]:
        listed = f"every `{node.subject.type}`"
        hint = "Add a last arm `_ => ...`."
    else:
        hint = f"Add an arm for {'it' if len(names) == 1 else 'each'}, or a last arm `_ => ...`."
    if any(arm.guard is not None for arm in node.arms):
        hint += " An arm with a guard does not count."
    error = diagnostics.error(codes.NOT_EXHAUSTIVE, node.subject.span, f"This match does not cover {listed}", hint)
    if lookup.wants_suggestions(world):
        subject = Part(node.subject.type, None, None, 0)
        if not node.arms and isinstance(subject.type, NamedType) and subject.type.symbol.cases:
            missing = [_spell(subject, {subject: case.index}) for case in subject.type.symbol.cases]
        patterns = missing if len(missing) <= _MOST_GAPS else [*missing[:_MOST_GAPS], "_"]
        fixes.add_arms(error, world.files[span_file_id(node.span)].tree, node.span, patterns)


def report_let(world: World, node: hir.LetPattern, coverage: Coverage) -> None:
    missing = coverage.missing
    if missing:
        title = "This pattern does not match " + (
            f"every `{node.value.type}`" if missing[0] == "_" else f"`{missing[0]}`"
        )
        hint = "Say what happens then, with `let pattern = value else { … };`, `if let` or `match`."
        world.diagnostics.error(codes.PATTERN_CAN_FAIL, node.pattern.span, title, hint)
    elif node.otherwise is not None and not coverage.is_reached[1]:
        hint = "The pattern matches every value. Remove the `else`."
        world.diagnostics.warning(codes.UNREACHABLE_ARM, node.otherwise.span, "This `else` can never run", hint)


def _find_gaps(tree: DecisionTree, decision: Decision | None, chosen: dict[Part, object], missing: list[str]) -> None:
    """`chosen` has the key that each part was found to have on the way here."""
    if len(missing) > _MOST_GAPS:
        return
    if isinstance(decision, Gap):
        pattern = _spell(tree.subject, chosen)
        if pattern not in missing:
            missing.append(pattern)
    elif isinstance(decision, Leaf):
        _find_gaps(tree, decision.otherwise, chosen, missing)
    elif isinstance(decision, Split):
        part = decision.part
        for key, branch in zip(decision.keys, decision.branches, strict=True):
            chosen[part] = key
            _find_gaps(tree, branch, chosen, missing)
        left_out = _left_out(decision)
        for key in left_out[: _MOST_GAPS + 1]:
            chosen[part] = key
            known = len(missing)
            _find_gaps(tree, decision.default, chosen, missing)
            if len(missing) == known:
                break
        del chosen[part]
        if not left_out:
            _find_gaps(tree, decision.default, chosen, missing)


def _left_out(split: Split) -> list[object]:
    type = split.part.type
    keys = set(split.keys)
    if isinstance(type, NamedType):
        return [case.index for case in type.symbol.cases if case.index not in keys]
    return [value for value in (True, False) if type is BOOL and value not in keys]


def _spell(part: Part, chosen: dict[Part, object]) -> str:
    if part not in chosen:
        components = [_spell(component, chosen) for component in part.components]
        return f"({', '.join(components)})" if any([text != "_" for text in components]) else "_"
    key = chosen[part]
    if not (isinstance(part.type, NamedType) and part.type.symbol.is_union):
        return spell_constant(part.type, key)
    assert isinstance(key, int)
    case = part.type.symbol.cases[key]
    payload = ", ".join([_spell(inner, chosen) for inner in part.payload(case)])
    return f".{case.name}({payload})" if payload else f".{case.name}"
