"""Runs tests/programs/ and samples/ by every route. `-k native` picks a route; `-k unions` picks programs."""

import shutil
from zlib import crc32

import pytest

from harness.cases import Headers, case_name, is_whole_folder, starting_files
from harness.projects import ROOT
from harness.routes import ROUTES


def cases():
    for folder, base in ((ROOT / "tests/programs", ROOT / "tests/programs"), (ROOT / "samples", ROOT)):
        for start in starting_files(folder):
            if start.name == "lib.mew" or start.parent == ROOT / "samples/dotnet":  # See interop/test_samples.py.
                continue
            name, headers = case_name(start, base), Headers(start.read_text(encoding="utf-8"))
            for route in ROUTES.values():
                lot = crc32(name.encode())
                if route.target in headers.targets and headers.suits_system and lot % route.thorough_one_in == 0:
                    marks = [pytest.mark.thorough] if lot % route.one_in else []
                    yield pytest.param(start, headers, route, id=f"{name}-{route.name}", marks=marks)


@pytest.mark.parametrize(("start", "headers", "route"), list(cases()))
def test_program(start, headers, route, tmp_path, monkeypatch):
    current = tmp_path / "current"
    if is_whole_folder(start):
        shutil.copytree(start.parent, current, ignore=shutil.ignore_patterns(".mew"))
    current.mkdir(exist_ok=True)
    monkeypatch.chdir(current)

    ended = route.run(start, tmp_path / "output", headers.args, headers.stdin)

    failures = [line for line in ended.stderr.splitlines() if line.startswith("Unhandled error: ")]
    assert failures == ([] if headers.error is None else [f"Unhandled error: {headers.error}"]), ended.stderr
    assert ended.stdout == start.with_suffix(".out").read_bytes().decode(), ended.stderr
    assert ended.returncode == headers.exit, ended.stderr
