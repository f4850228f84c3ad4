"""A tree or a checked compilation, for tests that look inside a stage."""

from mewc.diagnostics.source import SourceFile
from mewc.driver.options import Options
from mewc.driver.session import Session
from mewc.driver.stack import run_stages
from mewc.syntax.parser import parse


def tree_of(text):
    return parse(SourceFile(1, "main.mew", text, b""))


def compile_file(path, debug=False, target="mir"):
    return run_stages(Session(str(path), Options(target, debug, verify=True)).checked)


def compile_text(folder, text, debug=False):
    (folder / "main.mew").write_text(text, encoding="utf-8")
    return compile_file(folder / "main.mew", debug)
