"""The programs in samples/dotnet, over libraries that we did not write."""

import os
import shutil

import pytest

from csharp import find_csc
from harness.projects import ROOT, Project

pytestmark = pytest.mark.thorough  # Each indexes its libraries first.


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("samples"))
    ignored = shutil.ignore_patterns(".mew", "lib")
    shutil.copytree(ROOT / "samples/dotnet", project.folder, dirs_exist_ok=True, ignore=ignored)
    project.output("build", env={"PATH": os.path.dirname(find_csc()[0]) + os.pathsep + os.environ["PATH"]})
    return project


def test_the_service_survives_bad_requests_and_a_failing_handler(samples):
    assert samples.output("run", "--verify", "service.mew").splitlines() == [
        'POST /items: 201 {"name":"nails","price":300,"count":50}',
        'POST /items: 201 {"name":"glue","price":700,"count":0}',
        'POST /items: 400 "An item needs a name, and a count of at least 0."',
        "POST /items: 400",
        "GET /items/saw: 404",
        "GET /items/glue/unit-price: 500",
        "GET /items/saw/unit-price: 500",
        "GET /items/nails/unit-price: 200 6",
        "PUT /items/glue/count: 204",
        'PUT /items/glue/count: 400 "A count is a whole number."',
        'GET /items/nails: 200 {"name":"nails","price":300,"count":50}',
        'GET /items: 200 [{"name":"glue","price":700,"count":2},{"name":"nails","price":300,"count":50}]',
        'GET /items?limit=1: 200 [{"name":"glue","price":700,"count":2}]',
        'GET /items?prefix=n: 200 [{"name":"nails","price":300,"count":50}]',
    ]


def test_pick_selects_and_explains_mistakes(samples):
    def pick(*words):
        return samples.mew("run", "--verify", "pick.mew", "--", *words)

    samples.write({"good.json": '[{"n": 1}, {"n": 20}, {"n": 30}]', "bad.json": "[1, oops]"})
    assert pick("good.json", "$[?(@.n > 10)]").stdout == '{"n":20}\n{"n":30}\n'
    assert pick("good.json", "$[*]", "--limit", "1", "-i").stdout == '{\n  "n": 1\n}\n'
    assert "A JSONPath expression" in pick("--help").stdout
    for words, code, part in [(["bad.json", "$"], 2, "line 1"), (["none.json", "$"], 1, "none.json")]:
        ended = pick(*words)
        assert (ended.returncode, part in ended.stderr) == (code, True)


def test_outline_walks_a_syntax_tree(samples):
    source = (
        "namespace N;\nclass A {\n  struct B { int Sign(int n, bool b) => b && n < 0 ? -1 : 1; }\n  void F() { }\n}"
    )
    printed = samples.write({"A.cs": source}).output("run", "--verify", "outline.mew", "--", "A.cs")
    assert printed == "class A\n  struct B\n    Sign(n, b): line 3, complexity 3\n  F(): line 4, complexity 1\n"
