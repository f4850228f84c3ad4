"""The parser and the formatter on damaged programs. Set MEW_MUTATIONS for a longer run."""

import os
import random
import re
from pathlib import Path

from harness.tokens import text_of
from mewc.diagnostics.source import SourceFile
from mewc.ide.formatter import format_text
from mewc.syntax.parser import parse_with_tokens
from mewc.syntax.printer import format_tree
from mewc.syntax.tokens import SPELLINGS, Kind

PROGRAMS = sorted((Path(__file__).parents[1] / "programs").rglob("*.mew"))
EXTRAS = [
    *SPELLINGS[Kind.AS :],
    '"',
    "'",
    '$"',
    "\\",
    "/*",
    "//",
    "#",
    "\r\n",
    "\n",
    "“",
    "\u00a0",
    "\0",
    "0x",
    "out",
    "😀",
]


def mutate(text, chance):
    items = re.split(r"(?m)^(?=[^\s}])", text)
    first = chance.randrange(len(items))
    pieces = re.findall(r"\w+|\s+|.", "".join(items[first : first + 3]))[:300] or [""]
    for _ in range(chance.choice([1, 1, 2, 3, 10])):
        here, there = chance.randrange(len(pieces)), chance.randrange(len(pieces))
        match chance.randrange(6):
            case 0:
                pieces[here] = ""
            case 1:
                pieces[here], pieces[there] = pieces[there], pieces[here]
            case 2:
                pieces[here] *= 2
            case 3:
                del pieces[here + 1 :]
            case 4:
                pieces[here] = chance.choice(EXTRAS)
            case 5:
                pieces.insert(here, chance.choice(EXTRAS) + " ")
    return "".join(pieces)


def check(text):
    tree, tokens = parse_with_tokens(SourceFile(1, "main.mew", text, b""))
    assert text_of(tokens) == text
    assert not re.search(r"Error(Expression|Type|Pattern)|\(damaged\)", format_tree(tree)) or tree.diagnostics
    pending = [tree]
    while pending:
        node = pending.pop()
        assert all(node.start <= child.start <= child.end <= node.end for child in node.children())
        pending += node.children()
    formatted = format_text(text)
    assert format_text(formatted) == formatted


def test_any_text_parses_prints_back_and_formats():
    texts = [path.read_text(encoding="utf-8") for path in PROGRAMS]
    for seed in range(int(os.environ.get("MEW_MUTATIONS", "400"))):
        chance = random.Random(seed)
        text = mutate(chance.choice(texts), chance)
        try:
            check(text)
        except Exception as error:
            error.add_note(f"on {text!r}")
            raise
