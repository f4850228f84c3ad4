"""What a pass has changed in a listing. New numbers for the same blocks and temporaries are no change."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher

from mewc.explorer.columns import Lines

Pairs = list[tuple[int, int]]  # Each an old row and the new row that it still is.

_TEXT = r'"(?:[^"\\]|\\.)*"'
_LABEL = r"(?P<role>\b[a-z]\w*_)\d+\b"
_NAMESAKE = re.compile(r"(?<![\w%])(%?\w+)#\d")  # The first `total` has no number, and the second is `total#2`.
_DECLARES = re.compile(r"\s*(?:let (?:shared )?)?")
_MOST_COMPARISONS = 40_000  # for one stretch, as difflib is quadratic


def edits(before: Lines, after: Lines) -> list[list[int]]:
    """Each range of old rows, with the range of new ones that replaced it."""
    names = {name for text, _ in (*before, *after) if "#" in text for name in _NAMESAKE.findall(text)}
    variable = rf"|(?<![\w.%])(?P<name>{'|'.join(sorted(names))})\b(?:#\d+)?" if names else ""
    numbered = re.compile(f"{_TEXT}|{_LABEL}{variable}")
    old, new = _Listing(before, numbered), _Listing(after, numbered)
    found = []
    old_row = new_row = 0
    for old_end, new_end in [*_consistent(_alike(old, new), old, new), (len(before), len(after))]:
        if (old_row, new_row) != (old_end, new_end):
            found.append([old_row, old_end, new_row, new_end])
        old_row, new_row = old_end + 1, new_end + 1
    return found


class _Listing:
    def __init__(self, lines: Lines, pattern: re.Pattern[str]) -> None:
        self.shapes: list[str] = []  # The rows without their numbers.
        self.names: list[list[tuple[str, str]]] = []  # Each with its function, since a lambda counts afresh.
        self.declarations: set[int] = set()  # The rows that introduce their first name.
        function = ""
        for row, (text, _) in enumerate(lines):
            if text.startswith("fn "):
                function = text.partition("(")[0]
            numbered = [match for match in pattern.finditer(text) if match.lastgroup]
            self.shapes.append(pattern.sub(lambda match: match[match.lastgroup or 0], text) if numbered else text)
            self.names.append([(function, match[0]) for match in numbered])
            if numbered and _DECLARES.fullmatch(text, 0, numbered[0].start()):
                self.declarations.add(row)
        self.keys = [(shape, span) for shape, (_, span) in zip(self.shapes, lines, strict=True)]


def _alike(old: _Listing, new: _Listing) -> Pairs:
    """Rows that occur once on each side cut the listings into stretches, which are short enough to compare."""
    pairs: Pairs = []
    old_row = new_row = 0
    ends = len(old.shapes), len(new.shapes)
    for old_end, new_end in [*([] if old.shapes == new.shapes else _landmarks(old.keys, new.keys)), ends]:
        stretch = _common(old.shapes[old_row:old_end], new.shapes[new_row:new_end])
        pairs += [(old_row + first, new_row + second) for first, second in stretch]
        pairs.append((old_end, new_end))
        old_row, new_row = old_end + 1, new_end + 1
    return pairs[:-1]


def _landmarks(old: Sequence[Hashable], new: Sequence[Hashable]) -> Pairs:
    """The most rows that are unique on both sides and in the same order, by patience sorting."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {key: row for row, key in enumerate(new) if new_counts[key] == 1 == old_counts[key]}
    tops: list[int] = []
    earlier: dict[int, tuple[int, int]] = {}  # By new row: its old row, and the new row before it in its run.
    for row, key in enumerate(old):
        if key in places:
            pile = bisect_left(tops, places[key])
            tops[pile : pile + 1] = [places[key]]
            earlier[places[key]] = row, tops[pile - 1] if pile else -1
    pairs = []
    place = tops[-1] if tops else -1
    while place >= 0:
        pairs.append((earlier[place][0], place))
        place = earlier[place][1]
    return pairs[::-1]


def _common(old: list[str], new: list[str]) -> Pairs:
    if old == new or len(old) * len(new) > _MOST_COMPARISONS:
        return [(row, row) for row, (first, second) in enumerate(zip(old, new, strict=False)) if first == second]
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks() if old and new else []
    return [(block.a + row, block.b + row) for block in blocks for row in range(block.size)]


def _consistent(pairs: Pairs, old: _Listing, new: _Listing) -> Pairs:
    """Drops the rows that look alike but name another block or temporary. A declaration decides a name's new number."""
    renamed: dict[tuple[str, str], tuple[str, str]] = {}
    taken = set()
    declared = [(old.names[first][0], new.names[second][0]) for first, second in pairs if first in old.declarations]
    used = [names for first, second in pairs for names in zip(old.names[first], new.names[second], strict=False)]
    for old_name, new_name in [*declared, *[names for names, _ in Counter(used).most_common()]]:
        if old_name not in renamed and new_name not in taken:
            renamed[old_name] = new_name
            taken.add(new_name)
    return [(first, second) for first, second in pairs if [*map(renamed.get, old.names[first])] == new.names[second]]
