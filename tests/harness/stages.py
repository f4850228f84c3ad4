"""A checked compilation, for tests that look inside a stage."""

from mewc.driver.options import Options
from mewc.driver.session import Session
from mewc.driver.stack import run_stages


def compile_file(path, debug=False):
    return run_stages(Session(str(path), Options("mir", debug, verify=True)).checked)


def compile_text(folder, text, debug=False):
    (folder / "main.mew").write_text(text, encoding="utf-8")
    return compile_file(folder / "main.mew", debug)
