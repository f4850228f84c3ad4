"""What mutations start from: short excerpts of the test programs, the samples and the manual's examples."""

from __future__ import annotations

import random
import re
from functools import cache, cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

_PATTERNS = "tests/programs/*/*.mew tests/programs/*/*/main.mew tests/diagnostics/*/*.mew samples/*/build.mew".split()
_TOPICS = {  # How often an excerpt is sought that matches each.
    "": 12,
    r"\b(await|async)\b": 2,
    r"\b(defer|try)\b": 1,
    r"(?m)^use System": 2,
    r"\[ffi\(": 1,
    r"(?m)^(task|rule) ": 1,
}
_LONGEST = 1200  # Characters. What a mutation does not touch only costs time.
_ITEM = re.compile(r"(?ms)^#.*?$|^\S[^\n]*[;}]$|^\S.*?^[})][^\n{]*$")
_ALWAYS_KEPT = re.compile(r"#|use |namespace |setup\(")
_DEFINES = re.compile(
    r"(?m)^(?:\[.*\]\s*|\w+ )*?(?:fn|type|union|interface|const|task|rule) (\w+)"
    r"|^let (.*?)[=:]|^impl.*?\b(\w+)(?:<.*>)? \{"
)


class Item:
    """A top-level declaration or statement."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = set(re.findall(r"\w+", text))
        found = _DEFINES.search(text)
        self.names = set(re.findall(r"\w+", found[found.lastindex or 0] if found else "")) - {"mut", "_"}
        if text.startswith("impl") and " for " not in text.partition("\n")[0]:
            self.names |= set(re.findall(r"fn (\w+)", text))


class Origin:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = re.sub(r"(?m)^\s*//.*\n| +//.*", "", text)

    @cached_property
    def items(self) -> list[Item]:
        return [Item(text) for text in _ITEM.findall(self.text)] or [Item(self.text)]

    def excerpt(self, first: Item) -> str:
        """The item, with all that it names."""
        kept = [first, *[item for item in self.items if _ALWAYS_KEPT.match(item.text)]]
        for item in kept:
            kept += [other for other in self.items if other.names & item.words and other not in kept]
        return "".join(f"{item.text}\n" for item in self.items if item in kept)


@cache
def _origins(topic: str) -> list[Origin]:
    if topic:
        return [origin for origin in _origins("") if re.search(topic, origin.text)]
    # Files stay where they are, so that what they load is found.
    paths = sorted(path for pattern in [*_PATTERNS, "samples/sqlite/main.mew"] for path in ROOT.glob(pattern))
    origins = [Origin(path, path.read_text(encoding="utf-8-sig", errors="replace")) for path in paths]
    for page in sorted(ROOT.glob("docs/*.md")):
        examples = re.findall(r"(?ms)^```mew\n(.*?)^```$", page.read_text(encoding="utf-8"))
        origins += [Origin(page.with_suffix(".mew"), text) for text in examples]
    return origins


def excerpt(seed: int) -> tuple[Path, str]:
    chance = random.Random(seed)
    topic = chance.choices(list(_TOPICS), list(_TOPICS.values()))[0]
    origins = _origins(topic)
    while True:
        origin = chance.choices(origins, [len(each.text) ** 0.5 for each in origins])[0]
        first = chance.choice(origin.items)
        text = origin.excerpt(first)
        is_short = len(text) <= _LONGEST or chance.random() < 0.1
        if is_short and not _ALWAYS_KEPT.match(first.text) and re.search(topic, text):
            return origin.path, text
