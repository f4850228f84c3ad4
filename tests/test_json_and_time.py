"""std's two parsers against Python's, on seeded values and on mutations of their text."""

import json
import math
import random
import re
import struct
from datetime import UTC, datetime, timedelta, timezone

import pytest

from harness.routes import ROUTES

# Each input travels as one JSON string, so that it can hold line breaks.
SOURCE = r"""
    use std.json;
    use std.time;
    while let .some(line) = read_line() {
        let text = Json::parse(line).unwrap().as_text().unwrap();
        let answer = if args()[0] == "json" {
            Json::parse(text).map(|value| $"{value}\n{value.pretty()}")
        } else {
            Timestamp::parse(text)
                .map(|t| $"{t} {t.ms} {t.year} {t.month} {t.day} {t.hour} {t.minute} {t.second} {t.weekday}")
        };
        println($"{Json::text(match answer { .ok(shown) => shown, .err(why) => "!" + why })}");
    }
"""
ALPHABET = 'ab "\\/\b\t\n\r\x00\x1f\x7fé\u2028\ufeff\U0001f63a'


@pytest.fixture(params=["dotnet", "native"])
def answers(request, project):
    def of(kind, texts):
        start = project.write(SOURCE).folder / "main.mew"
        lines = "".join(json.dumps(text) + "\n" for text in texts)
        ended = ROUTES[request.param].run(start, project.folder / "output", [kind], lines)
        assert ended.returncode == 0, ended.stderr
        return zip(texts, map(json.loads, ended.stdout.split("\n")[:-1]), strict=True)

    return of


def random_value(chance, depth=0):
    match chance.randrange(8 if depth < 4 else 6):
        case 0:
            return chance.choice([None, True, False])
        case 1:
            return chance.randrange(-(1 << 63), 1 << 63) >> chance.randrange(64)
        case 2:
            number = struct.unpack("d", chance.randbytes(8))[0]
            return number if math.isfinite(number) else -0.0
        case 3:
            return round(chance.uniform(-1, 1) * 10 ** chance.randrange(12), chance.randrange(9))
        case 4 | 5:
            return random_text(chance)
        case 6:
            return [random_value(chance, depth + 1) for _ in range(chance.randrange(5))]
    return {random_text(chance): random_value(chance, depth + 1) for _ in range(chance.randrange(7))}


def random_text(chance):
    return "".join(chance.choices(ALPHABET if chance.random() < 0.4 else "abé", k=chance.randrange(5)))


def mutated(chance, text, pieces):
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(["", *pieces]) + text[at + chance.choice([0, 1, 1, 3]) :]
    return text


def python_reads(text):
    """Python's reading, with our choices where RFC 8259 leaves one."""

    def real(digits):
        if not math.isfinite(number := float(digits)):
            raise ValueError(digits)
        return number

    def whole(digits):
        return int(digits) if -(1 << 63) <= int(digits) < 1 << 63 else real(digits)

    value = json.loads(text.removeprefix("\ufeff"), parse_float=real, parse_int=whole, parse_constant=real)
    return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))


def test_json_agrees_with_python(answers):
    chance = random.Random(5)
    values = [random_value(chance) for _ in range(1500)]
    texts = [json.dumps(v, ensure_ascii=chance.random() < 0.5, indent=chance.choice([None, 1, "\t"])) for v in values]
    pieces = [*'[]{}:,"\\-+.0e1E \n\x00é', "\\u", "\\ud83d", "null", "NaN", "9" * 19]
    texts += [mutated(chance, chance.choice(texts), pieces) for _ in range(8000)] + [json.dumps(values)]
    refused = 0
    for text, answer in answers("json", texts):
        try:
            value = python_reads(text)
        except ValueError:
            line, column = map(int, re.match(r"!line (\d+), column (\d+): ", answer).groups())
            assert column <= len(text.split("\n")[line - 1]) + 1
            refused += 1
            continue
        compact, pretty = answer.split("\n", 1)
        assert repr(json.loads(compact)) == repr(value), text
        if not re.search(r"\de|\dE", json.dumps(value) + compact):  # The two write exponents differently.
            assert compact == json.dumps(value, ensure_ascii=False, separators=(",", ":"))
            assert pretty == json.dumps(value, ensure_ascii=False, indent=2)
    assert 2000 < refused < 8000


def test_timestamps_agree_with_python(answers):
    chance = random.Random(6)
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    texts = []
    for _ in range(3000):
        moment = epoch + timedelta(days=chance.randrange(-719_000, 2_930_000), seconds=chance.uniform(0, 86_400))
        moment = moment.astimezone(timezone(timedelta(minutes=chance.choice([0, chance.randrange(-900, 900)]))))
        moment = moment.replace(tzinfo=None) if chance.random() < 0.3 else moment
        text = moment.isoformat(chance.choice("T "), chance.choice(["hours", "minutes", "seconds", "microseconds"]))
        texts.append(chance.choice([text, text.replace("+00:00", "Z"), text.replace("-", "", 2).replace(":", "")]))
    valid = set(texts)
    texts += [mutated(chance, chance.choice(texts), [*"0129-+:.TZ é", "24", "60"]) for _ in range(8000)]
    for text, answer in answers("time", texts):
        if answer.startswith("!"):
            assert text not in valid and int(re.match(r"!column (\d+): ", answer)[1]) <= len(text) + 1, answer
            continue
        try:
            read = datetime.fromisoformat(text)
            read = read.astimezone(UTC) if read.tzinfo else read.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            # Python lacks signed years, the year 0, 24:00 and leap seconds.
            assert re.search(r"^[+-]|^0000|^9999|[T ]24|60| [+Z-]", text), text
            continue
        shown = read.isoformat(timespec="milliseconds").replace("+00:00", "Z").replace(".000", "")
        parts = [shown, (read - epoch) // timedelta(milliseconds=1), *read.timetuple()[:6], read.isoweekday() % 7]
        assert answer == " ".join(map(str, parts)), text
