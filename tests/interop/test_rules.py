"""C#'s rules, on a library that csc has compiled."""

import re
from pathlib import Path

from harness.assemblies import check_folder
from harness.problems import problems_of

KENNEL = Path(__file__).parent / "kennel"


def program(project, library, name):
    (project.folder / "Kennel.dll").write_bytes(library)
    source = (KENNEL / name).read_text(encoding="utf-8")
    project.write(source)
    return source


def test_calls_mean_what_they_mean_in_csharp(project, library):
    program(project, library, "accepted.mew")
    assert project.output("run", "--verify", "-o", "out") == "done\n"
    check_folder(project.folder / "out")
    assert project.output("run", "--debug") == "evaluated\nlogged\ndone\n"


def test_what_csharp_refuses_is_refused(project, library):
    lines = program(project, library, "refused.mew").splitlines()
    marked = [(number, int(code)) for number, line in enumerate(lines, 1) for code in re.findall(r"//~ (\d+)", line)]
    assert sorted((problem.line, problem.code) for problem in problems_of("main.mew", "dotnet", "out")) == marked
