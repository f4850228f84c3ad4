"""`mew emit`."""

import re
import sys

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session, wants_colour
from mewc.diagnostics.rendering import paint
from mewc.driver.dumps import dump, target_of
from mewc.driver.session import Session

_KEYWORDS = "fn let mut if else while loop for in match return break continue goto switch new as is type union struct"
_KEYWORDS += (
    " class interface field impl const static pub case default void typedef fail unreachable phi defer try resume"
    " async await"
)
_TOKENS = r"""
    (?P<comment>//.*|/\*.*?\*/)
  | (?P<text>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)')
  | (?P<label>^\w[\w.]*:|\bIL_\w+)
  | (?P<directive>^\ *[.\#][a-z]+)
  | (?P<keyword>{keywords})
  | (?P<type>\b(?:[iuf](?:8|16|32|64)|u?int\d*(?:_t)?|float\d*|double|bool|char|string|any|object|[A-Z]\w*)\b)
  | (?P<number>(?<![\w.$%])(?:\d[\w.]*|true|false|null)\b)
"""
_STYLES = {"comment": "2", "text": "32", "label": "1", "directive": "34", "keyword": "35", "type": "36", "number": "33"}


def execute(arguments: Arguments) -> int:
    arguments.target = target_of(arguments.stage, arguments.target)

    def emit(session: Session) -> tuple[str, bool]:
        text = dump(session, arguments.stage, arguments.function, arguments.origins, arguments.after, arguments.derived)
        return text, session.has_errors

    text, has_errors = in_session(arguments, emit)
    sys.stdout.write(_coloured(text, arguments.stage) if wants_colour(sys.stdout) else text)
    return int(has_errors)


def _coloured(text: str, stage: str) -> str:
    keywords = rf"\b(?:{'|'.join(_KEYWORDS.split())})\b"
    if stage in ("lir", "il"):
        keywords += r"|(?:(?<=^\ {4})|(?<=IL_....:\ ))[a-z][\w.]*"  # An instruction's name.
    tokens = re.compile(_TOKENS.format(keywords=keywords), re.VERBOSE | re.MULTILINE)
    return tokens.sub(lambda token: paint(token[0], _STYLES[token.lastgroup or ""], True), text)
