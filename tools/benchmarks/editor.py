"""How quickly the language server answers while a file is typed in, and whether its memory grows."""

import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from benchmarks.compiling import generated
from benchmarks.measuring import MEW, print_table

_EDITS = 1000


class _Client:
    """Bare JSON, so that the time is the server's and not a client library's."""

    def __init__(self) -> None:
        self.process = subprocess.Popen([MEW, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    def send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        headers = dict(line.split(b": ") for line in iter(lambda: self.output.readline().strip(), b""))
        message = json.loads(self.output.read(int(headers[b"Content-Length"])))
        if "error" in message or message.get("method") == "window/logMessage":
            raise SystemExit(f"the language server failed: {message}")
        return message

    def ask(self, method: str, params: object) -> Any:
        self.send(method, params, id=1)
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def diagnostics(self, version: int) -> Any:
        while (params := self.receive().get("params", {})).get("version") != version:
            pass
        return params["diagnostics"]

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1000


def measure(work: Path) -> None:
    figures = _type_in(generated(work, "files", 10_000)[0])
    print_table("The language server, in a project of 10,000 lines", "What | Figure", figures.items())


def _type_in(folder: Path) -> dict[str, str]:
    """Types a function at the end of the project's largest file. Each answer is timed from its edit."""
    path = max(folder.rglob("*.mew"), key=lambda path: path.stat().st_size)
    document = {"uri": path.as_uri()}
    saved = path.read_text(encoding="utf-8")
    client = _Client()
    client.ask("initialize", {"capabilities": {}, "rootUri": folder.as_uri()})
    client.send("initialized", {})
    client.send(
        "textDocument/didOpen", {"textDocument": {**document, "languageId": "mew", "version": 0, "text": saved}}
    )
    client.diagnostics(0)

    labels = ["Diagnostics", "Completion after `.`", "Completion of a name", "Semantic tokens"]
    times: dict[str, list[float]] = {label: [] for label in labels}
    memory = []
    for version in range(1, _EDITS + 1):
        label, typed, wanted = [
            ("Diagnostics", "unknown;", "MEW2009"),
            ("Completion after `.`", "words.", "split"),
            ("Completion of a name", "wo", "words"),
        ][version % 3]
        before = f"{saved}\nfn typed_{version}(words: string) {{\n    {typed}"
        start = time.perf_counter()
        change = {"textDocument": {**document, "version": version}, "contentChanges": [{"text": before + "\n}\n"}]}
        client.send("textDocument/didChange", change)
        if label == "Diagnostics":
            answers = [item["code"] for item in client.diagnostics(version)]
        else:
            position = {"line": before.count("\n"), "character": 4 + len(typed)}
            completion = client.ask("textDocument/completion", {"textDocument": document, "position": position})
            answers = [item["label"] for item in completion["items"]]
        times[label].append(time.perf_counter() - start)
        if wanted not in answers:
            raise SystemExit(f"the language server left out {wanted} after `{typed}`")
        if version % 12 == 1:
            client.ask("textDocument/semanticTokens/full", {"textDocument": document})
            times["Semantic tokens"].append(time.perf_counter() - start)
        if version % 5 == 0:
            memory.append(client.megabytes())

    client.ask("shutdown", None)
    client.send("exit", None)
    client.process.communicate()
    figures = {}
    for label, seconds in times.items():
        median, slow = statistics.median(seconds) * 1000, statistics.quantiles(seconds, n=20)[-1] * 1000
        figures[f"{label}, from the edit: median / 95th percentile"] = f"{median:.0f} / {slow:.0f} ms"
    tenth = len(memory) // 10
    first, last = max(memory[:tenth]), max(memory[-tenth:])
    figures[f"Peak memory in the first / last tenth of {_EDITS:,} edits"] = f"{first:.0f} / {last:.0f} MB"
    return figures
