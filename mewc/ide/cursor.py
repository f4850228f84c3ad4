"""What has been typed just before the cursor."""

from __future__ import annotations

from mewc.diagnostics.source import SourceFile
from mewc.syntax.lexer import tokenize
from mewc.syntax.tokens import OFFSET_BITS, OFFSET_MASK, Kind, is_keyword
from mewc.syntax.tree import SyntaxTree

_OPENERS = (Kind.LEFT_PAREN, Kind.LEFT_BRACKET, Kind.LEFT_BRACE, Kind.HOLE_OPEN)
_CLOSERS = (Kind.RIGHT_PAREN, Kind.RIGHT_BRACKET, Kind.RIGHT_BRACE, Kind.HOLE_CLOSE)
_LITERALS = (Kind.STRING, Kind.CHARACTER, Kind.STRING_START, Kind.STRING_TEXT, Kind.HOLE_CLOSE, Kind.NUMBER)


class Cursor:
    """`kinds`, `words` and `ends` are of the tokens before the word that is being typed, back to a top-level item."""

    def __init__(self, tree: SyntaxTree, offset: int) -> None:
        self.tree = tree
        self.offset = offset
        base = max((node.start for node in [*tree.declarations, *tree.statements] if node.start < offset), default=0)
        text = tree.file.text[base:offset]
        tokens = tokenize(SyntaxTree(SourceFile(1, "", text, b"")))
        written = [index for index in range(len(tokens.kinds)) if tokens.start(index) < tokens.end(index)]
        last = tokens.kinds[written[-1]] if written and tokens.end(written[-1]) == len(text) else Kind.END
        trivia = tokens.trivia[-1] if tokens.trivia else 0
        in_comment = bool(text) and trivia & OFFSET_MASK == len(text) and not _is_closed(text[trivia >> OFFSET_BITS :])
        # Nodes that are not closed yet end with their last token, so this is the place to ask the tree about.
        self.anchor = base + tokens.end(written[-1]) if written else offset
        if last == Kind.NAME or is_keyword(last):
            written.pop()
        self.kinds = [tokens.kinds[index] for index in written]
        self.words = [tokens.spelling(index) for index in written]
        self.ends = [base + tokens.end(index) for index in written]
        self.is_in_code = not in_comment and last not in _LITERALS and not _is_in_format(self.kinds)

    def kind_back(self, count: int) -> int:
        return self.kinds[-count] if count <= len(self.kinds) else Kind.END

    def dotted_path(self) -> list[str]:
        """The names in `a.b.` right before the cursor."""
        count = 0
        while self.kind_back(2 * count + 1) == Kind.DOT and self.kind_back(2 * count + 2) == Kind.NAME:
            count += 1
        return self.words[len(self.words) - 2 * count :: 2]


def _is_closed(comment: str) -> bool:
    return comment.startswith("/*") and comment.endswith("*/")


def _is_in_format(kinds: list[int]) -> bool:
    """After the `:` of a hole. The lexer knows a format only by the `}` that ends it."""
    depth, has_colon = 0, False
    for kind in reversed(kinds):
        depth += (kind in _CLOSERS) - (kind in _OPENERS)
        if depth < 0 or kind == Kind.SEMICOLON:
            return has_colon and kind == Kind.HOLE_OPEN
        has_colon = depth == 0 and kind == Kind.COLON or has_colon and kind != Kind.PIPE
    return False
