"""`Json::parse` beside C#'s `JsonNode.Parse`. Each program parses its file many times, and walks every value."""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import peers
from benchmarks.running import PROGRAMS, compare_cases

_CASES = [
    ("a message of 300 bytes, 300,000 times", "message.json", 300_000),
    ("15 MB of indented records, 5 times", "records.json", 5),
    ("10 MB of coordinates, 5 times", "coordinates.json", 5),
]


def _write_documents(folder: Path) -> None:
    rng = random.Random(2)
    words = ["".join(rng.choices("etaoinshrdlucmfwypvbé", k=rng.randint(2, 10))) for _ in range(5000)]

    def order(number: int) -> dict[str, object]:
        items = [{"name": rng.choice(words), "count": rng.randint(1, 9), "price": rng.randint(1, 99_999) / 100}] * 3
        note = " ".join(rng.choices(words, k=8)) + rng.choice(["", "", "\n"])
        return {"id": number, "paid": rng.random() < 0.5, "coupon": None, "note": note, "items": items}

    def write(name: str, value: object, indent: int | None = None) -> None:
        (folder / name).write_text(json.dumps(value, indent=indent, ensure_ascii=False), "utf-8")

    write("message.json", order(0))
    write("records.json", [order(number) for number in range(28_000)], 2)
    write("coordinates.json", [[rng.uniform(-180, 180), rng.uniform(-90, 90)] for _ in range(250_000)])


def measure(work: Path, rounds: int) -> None:
    with ProcessPoolExecutor(1) as other:  # This process's peak memory would count towards each command's.
        other.submit(_write_documents, work).result()
    cases = [(name, work / file, times) for name, file, times in _CASES]
    compare_cases(
        "`Json::parse` and `JsonNode.Parse`", peers.build_all(PROGRAMS / "json", work / "json"), cases, rounds
    )
