"""The LALR(1) tables of `grammar.lark`. Lark derives them once; after that they come from the cache."""

from __future__ import annotations

import os
import struct
from typing import Any, Final

from librt.strings import read_i16_le
from mypy_extensions import i64

from mewc.cache import remember
from mewc.syntax.tokens import KIND_COUNT, SPELLINGS, Kind
from mewc.toolchain.locations import PACKAGE_FOLDER

# An action is 0 for an error, n > 0 to shift and go to state n, or -n to reduce by rule n.
ERROR: Final = 0


def derive_tables(grammar: str) -> tuple[bytes, int, list[tuple[int, int, str]]]:
    """One row of actions per state, the width of a row, and each rule's (column, length, builder).

    An action takes two bytes, which load far faster than a list.
    """
    from lark import Lark

    lark: Any = Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True)
    table = lark.parser.parser.parser.parse_table
    columns = {spelling: kind for kind, spelling in enumerate(SPELLINGS)}
    columns = {terminal.name: columns[terminal.pattern.value] for terminal in lark.terminals} | {
        SPELLINGS[kind]: kind for kind in range(Kind.AS) if kind != Kind.END
    }
    columns["$END"] = Kind.END
    nonterminals = list(dict.fromkeys([str(rule.origin.name) for rule in lark.rules]))
    columns |= {name: KIND_COUNT + number for number, name in enumerate(nonterminals)}
    width = KIND_COUNT + len(nonterminals)

    rule_numbers = {rule: number + 1 for number, rule in enumerate(lark.rules)}
    start = table.start_states["start"]
    states = [start, *[state for state in table.states if state != start]]
    state_numbers = {state: number for number, state in enumerate(states)}
    actions: list[int] = []
    for state in states:
        row = [ERROR] * width
        for symbol, (action, target) in table.states[state].items():
            row[columns[symbol]] = state_numbers[target] if action.name == "Shift" else -rule_numbers[target]
        row[Kind.IF] = row[Kind.IF] or row[Kind.IF_VALUE]
        row[Kind.MATCH] = row[Kind.MATCH] or row[Kind.MATCH_VALUE]
        if state == table.end_states["start"]:
            row[Kind.END] = state_numbers[state]  # Shifting the end of the file is how a parse finishes.
        actions += row
    rules = [(columns[rule.origin.name], len(rule.expansion), str(rule.alias or "")) for rule in lark.rules]
    return struct.pack(f"<{len(actions)}h", *actions), width, [(0, 0, ""), *rules]


def read_grammar() -> str:
    with open(os.path.join(PACKAGE_FOLDER, "syntax", "grammar.lark"), encoding="utf-8") as file:
        return file.read()


def _load() -> Any:
    grammar = read_grammar()
    return remember("parser-actions", (grammar + " ".join(SPELLINGS)).encode(), lambda: derive_tables(grammar))


_TABLES: Final = _load()
_ACTIONS: Final[bytes] = _TABLES[0]
_WIDTH: Final[i64] = _TABLES[1]
RULES: Final[list[tuple[int, int, str]]] = _TABLES[2]


def action_for(state: i64, column: i64) -> i64:
    return i64(read_i16_le(_ACTIONS, (state * _WIDTH + column) * 2))


def advance(states: list[int], kind: int) -> bool:
    """Moves a stack of states over one token, building nothing. After False the stack is of no use."""
    while True:
        action = action_for(states[-1], kind)
        if action == ERROR:
            return False
        if action > 0:
            states.append(action)
            return True
        column, length, _ = RULES[-action]
        for _count in range(length):
            states.pop()
        states.append(action_for(states[-1], column))


def accepts(states: list[int], kind: int) -> bool:
    return action_for(states[-1], kind) != ERROR and advance(states.copy(), kind)
