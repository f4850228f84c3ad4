"""Finds the cheapest change to the tokens that lets the parser go on after a syntax error.

A repair skips some tokens and adds others. What it adds is either one likely token, or the start of the shortest way to
finish everything that is open. So every file gives a whole tree, and half-written code keeps the part that was written.
"""

from __future__ import annotations

from typing import Final, final

from mewc.syntax.hints import is_colon_assign, is_optional_mark
from mewc.syntax.messages import report_misplaced, report_unexpected
from mewc.syntax.report import MAX_ERRORS, GiveUp, mark_garbled
from mewc.syntax.stack import Stack
from mewc.syntax.tables import ERROR, accepts, action_for, advance
from mewc.syntax.tokens import Kind, Tokens, is_keyword

# Adding the first of these that fits, again and again, finishes any file.
_FINISHERS: Final = [
    Kind.END,
    Kind.RIGHT_BRACE,
    Kind.RIGHT_PAREN,
    Kind.RIGHT_BRACKET,
    Kind.TYPE_CLOSE,
    Kind.HOLE_CLOSE,
    Kind.STRING_END,
    Kind.SEMICOLON,
    Kind.LEFT_BRACE,
    Kind.FAT_ARROW,
    Kind.ELSE,
    Kind.IN,
    Kind.ASSIGN,
    Kind.MISSING,
    Kind.PIPE,
    Kind.COLON,
    Kind.NAME,
    Kind.LEFT_PAREN,
    Kind.NUMBER,
    Kind.FN,
]
_LIKELY: Final = [
    [Kind.COMMA],
    [Kind.MISSING],
    [Kind.NAME],
    [Kind.COLON],
    [Kind.ARROW],
    [Kind.FIELD],
    [Kind.FN],
    [Kind.TYPE],
    [Kind.UNION],
    [Kind.LEFT_PAREN],
    [Kind.LEFT_BRACE],
    [Kind.PLUS],
    [Kind.DOT],
    [Kind.RIGHT_PAREN, Kind.COMMA],
    [Kind.MISSING, Kind.COMMA],
    [Kind.NAME, Kind.COMMA],
]
_DECLARATION_STARTS: Final = [
    Kind.FN,
    Kind.TYPE,
    Kind.UNION,
    Kind.INTERFACE,
    Kind.IMPL,
    Kind.CONST,
    Kind.TASK,
    Kind.RULE,
    Kind.HOOK,
    Kind.FIELD,
    Kind.USE,
    Kind.NAMESPACE,
]
_ITEM_ENDS: Final = [Kind.SEMICOLON, Kind.LEFT_BRACE, Kind.RIGHT_BRACE, Kind.COMMA]
_BRACKETS: Final = [Kind.RIGHT_PAREN, Kind.RIGHT_BRACKET]
_CLOSERS: Final = [*_BRACKETS, Kind.RIGHT_BRACE, Kind.SEMICOLON]
_SEPARATORS: Final = [Kind.DOT, Kind.DOUBLE_COLON]
_MODIFIERS: Final = [Kind.PUB, Kind.INTERNAL, Kind.STATIC, Kind.EXTERNAL, Kind.MUT, Kind.ASYNC]

_WINDOW: Final = 12  # how many tokens past the error a repair is tried on
_MAX_ADDED: Final = 16
_MAX_SKIPPED: Final = 1000  # Past this, the rest of the file goes too.
_ADD_COST: Final = 2
_SKIP_COST: Final = 3
_SKIP_LINE_START_COST: Final = 12  # More likely the line before is unfinished.
_UNREAD_COST: Final = 2
_IMBALANCE_COST: Final = 30
_SAME_MISTAKE: Final = 3  # An error within this many tokens of a repair is not reported.


@final
class Repair:
    def __init__(self, added: list[int], states: list[int], resume: int) -> None:
        self.added = added
        self.states = states
        self.resume = resume


def _brace_balance(kinds: list[int]) -> int:
    return kinds.count(Kind.LEFT_BRACE) - kinds.count(Kind.RIGHT_BRACE)


def _shapes_statements(kind: int) -> bool:
    return is_keyword(kind) or kind in (Kind.NAME, Kind.SEMICOLON, Kind.LEFT_BRACE, Kind.RIGHT_BRACE)


@final
class Recovery:
    def __init__(self, stack: Stack, tokens: Tokens) -> None:
        self.stack = stack
        self.tokens = tokens
        self.unclosed_braces = _brace_balance(tokens.kinds)  # in the whole file, as repaired so far
        self.count = 0
        self.last_resume = -_SAME_MISTAKE

    def repair(self, index: int) -> Repair:
        """Reports the error at a token, and says how to go on."""
        stack, tokens = self.stack, self.tokens
        self.count += 1
        if self.count > 4 * MAX_ERRORS or len(stack.tree.diagnostics) > MAX_ERRORS:
            raise GiveUp
        states = stack.states()
        offset = stack.slots[stack.top].end
        is_known = index < self.last_resume + _SAME_MISTAKE or stack.tree.is_garbled(stack.file.span(offset, offset))
        is_known = is_known or stack.tree.is_garbled(stack.file.span(tokens.start(index), tokens.start(index)))
        keyword = self.misplaced_declaration(states, index)
        if keyword >= 0:
            repair = Repair([], states, self.end_of_declaration(index))
            report_misplaced(stack, tokens, keyword)
        else:
            repair = self.cheapest(states, index)
            if not is_known or not stack.tree.diagnostics:
                report_unexpected(stack, tokens, index, repair.added, repair.resume > index)
            if is_optional_mark(stack, tokens, index) and stack.slots[stack.top].kind == Kind.NAME:
                stack.slots[stack.top].value = ""  # Another type was meant, so nothing is checked against this one.
            elif is_colon_assign(tokens, index):
                stack.losses.append(offset)  # A `let` was meant.
        change = _brace_balance(repair.added) - _brace_balance(tokens.kinds[index : repair.resume])
        self.unclosed_braces += change
        if repair.added == [Kind.SEMICOLON] and repair.resume == index and self.ends_statement(states, index):
            return repair  # Nothing was lost, so later stages can check the line.
        self.last_resume = repair.resume
        offsets = [offset] * bool(repair.added) + [tokens.start(index)] * (repair.resume > index)
        if not self.only_lacks_member(index, repair):
            stack.repairs += offsets
        if any(_shapes_statements(kind) for kind in [*repair.added, *tokens.kinds[index : repair.resume]]):
            stack.losses += offsets
        start = first_guess = offset if repair.added else tokens.start(index)
        if change != 0:
            start = self.start_of_item(start)  # The brace that is really at fault may be anywhere in it.
        mark_garbled(stack.tree, start, tokens.end(repair.resume - 1) if repair.resume > index else offset, first_guess)
        return repair

    def start_of_item(self, fallback: int) -> int:
        """Of the top-level item that is open, or else the last declaration."""
        if self.stack.top >= 2:
            return min(fallback, self.stack.slots[2].start)
        declarations = self.stack.tree.declarations
        return declarations[-1].start if declarations else fallback

    def only_lacks_member(self, index: int, repair: Repair) -> bool:
        """As in `f(x.` or `f(x.)`, where an editor wants the call bound as if it were whole."""
        kinds = self.tokens.kinds
        last = index - 1
        while last > 0 and kinds[last] in _BRACKETS:
            last -= 1
        if kinds[last] not in _SEPARATORS or repair.resume != index:
            return False
        added = repair.added
        if last == index - 1:  # Otherwise an earlier repair has supplied the name.
            if added[0] != Kind.NAME:
                return False
            added = added[1:]
        return all(kind in _CLOSERS or kind == Kind.COMMA for kind in added)

    def ends_statement(self, states: list[int], index: int) -> bool:
        """A line that ends a block may be meant as its value, and a lone name may be a word half typed."""
        kinds = self.tokens.kinds
        is_lone_name = kinds[index - 1] == Kind.NAME and self.tokens.starts_line(index - 1)
        is_unsure = is_lone_name or kinds[index] == Kind.RIGHT_BRACE or accepts(states, Kind.LEFT_BRACE)
        return self.tokens.starts_line(index) and not is_unsure

    def misplaced_declaration(self, states: list[int], index: int) -> int:
        """The index of the keyword of a whole declaration that stands where none may, or -1."""
        kinds = self.tokens.kinds
        keyword = index
        while kinds[keyword] in _MODIFIERS:
            keyword += 1
        if self.unclosed_braces > 0 or kinds[keyword] not in _DECLARATION_STARTS or kinds[keyword + 1] != Kind.NAME:
            return -1
        is_between_items = self.tokens.starts_line(index) or kinds[index - 1] in _ITEM_ENDS
        return keyword if is_between_items and (accepts(states, Kind.RIGHT_BRACE) or accepts(states, Kind.END)) else -1

    def end_of_declaration(self, index: int) -> int:
        depth = 0
        while True:
            kind = self.tokens.kinds[index]
            if kind == Kind.END or (kind == Kind.RIGHT_BRACE and depth == 0):
                return index
            index += 1
            if kind == Kind.LEFT_BRACE:
                depth += 1
            elif kind == Kind.RIGHT_BRACE:
                depth -= 1
            if depth == 0 and (kind == Kind.SEMICOLON or kind == Kind.RIGHT_BRACE):
                return index

    def cheapest(self, states: list[int], index: int) -> Repair:
        kinds = self.tokens.kinds
        candidates = _candidates(states)
        if kinds[index - 1] in _SEPARATORS and kinds[index] in _BRACKETS:
            # An editor has closed the bracket ahead of the cursor, and what else the line lacks is another matter.
            for candidate in candidates:
                if candidate.added == [Kind.NAME] and accepts(candidate.states, kinds[index]):
                    return Repair(candidate.added, candidate.states, index)
        best: Repair | None = None
        best_cost = 0
        resume = index
        skipped_balance = 0
        skip_cost = 0
        while best is None or skip_cost < best_cost:
            if kinds[resume] == Kind.END:
                ending = Repair(_finishers(states, -1), states, resume)
                cost = (
                    skip_cost
                    + len(ending.added) * _ADD_COST
                    + self.brace_cost(_brace_balance(ending.added) - skipped_balance)
                )
                return ending if best is None or cost < best_cost else best
            for candidate in candidates:
                cost = skip_cost + len(candidate.added) * _ADD_COST
                if (resume == index and not candidate.added) or (best is not None and cost >= best_cost):
                    continue
                limit = max(index + _WINDOW, resume + _SAME_MISTAKE)
                reached = self.read_ahead(candidate.states, resume, limit)
                if reached == resume:
                    continue
                cost += (limit - reached) * _UNREAD_COST + self.brace_cost(
                    _brace_balance(candidate.added) - skipped_balance
                )
                if best is None or cost < best_cost:
                    best, best_cost = Repair(candidate.added, candidate.states, resume), cost
            skipped_balance += _brace_balance(kinds[resume : resume + 1])
            skip_cost += _SKIP_LINE_START_COST if self.tokens.starts_line(resume) else _SKIP_COST
            resume = resume + 1 if resume - index < _MAX_SKIPPED else len(kinds) - 1
        return best

    def brace_cost(self, change: int) -> int:
        """Favours a repair that leaves the file's braces in balance."""
        worsening = abs(self.unclosed_braces + change) - abs(self.unclosed_braces)
        if worsening > 0:
            return worsening * _IMBALANCE_COST
        return _SKIP_COST if worsening == 0 and self.unclosed_braces != 0 else 0

    def read_ahead(self, start_states: list[int], index: int, limit: int) -> int:
        """The index of the first token that does not fit, or `limit`."""
        kinds = self.tokens.kinds
        first = kinds[index]
        if first != Kind.GREATER and action_for(start_states[-1], first) == ERROR:
            return index
        states = start_states.copy()
        for position in range(index, limit):
            kind = kinds[position]
            if kind == Kind.GREATER and accepts(states, Kind.TYPE_CLOSE):
                kind = Kind.TYPE_CLOSE
            elif kind == Kind.LESS and position > index and accepts(states, Kind.TYPE_OPEN):
                return limit  # It has two readings, and either may be right.
            if not advance(states, kind):
                return position
            if kind == Kind.END or (kind == Kind.GREATER and kinds[position + 1] in (Kind.GREATER, Kind.ASSIGN)):
                break
        return limit


def _finishers(start_states: list[int], most: int) -> list[int]:
    """The tokens that finish the file soonest, or the first `most` of them."""
    states = start_states.copy()
    added: list[int] = []
    while len(added) != most:
        kind = next(kind for kind in _FINISHERS if accepts(states, kind))
        if kind == Kind.END:
            break
        if kind == Kind.RIGHT_BRACE and accepts(states, Kind.PLUS) and accepts(states, Kind.SEMICOLON):
            kind = kind if accepts(states, Kind.BREAK) else Kind.SEMICOLON  # Few blocks end in a value.
        advance(states, kind)
        added.append(kind)
    return added


def _candidates(states: list[int]) -> list[Repair]:
    finishers = _finishers(states, _MAX_ADDED)
    candidates: list[Repair] = []
    for added in [[], *_LIKELY[:1], *[finishers[: count + 1] for count in range(len(finishers))], *_LIKELY[1:]]:
        after = states.copy()
        if added == [Kind.LEFT_BRACE] and accepts(states, Kind.BREAK):
            continue  # A stray `}` is better dropped than given a block of its own.
        if all(advance(after, kind) for kind in added):
            candidates.append(Repair(added, after, 0))
    return candidates
