"""Reads `runtime/wasm/`, and gives a program only the parts that it uses.

A part starts at the left margin, and needs each other part whose name it mentions. The `.wat` files hold imports,
types, globals and functions with folded instructions. The `.js` files hold declarations for the loader, which name a
part of the module as `wasm.NAME`.
"""

from __future__ import annotations

import os
import re
from typing import Final, final

from mewc.toolchain.locations import RUNTIME_FOLDER
from mewc.wasm.folded import define
from mewc.wasm.module import HOST, Function, Module

_FOLDER: Final = os.path.join(RUNTIME_FOLDER, "wasm")
_COMMENT: Final = re.compile(r"(?m)^ *(;;|//|/\*\*).*\n| +(;;|// ).*")
_WAT_PART: Final = re.compile(r"(?m)^\([^$]*\$(\S+?)[\s)].*(?:\n .*)*")
_JS_PART: Final = re.compile(r"(?m)^(?:async function|function|const|let|class) (\w+).*(?:\n+[ }\]].*)*")
_WAT_NAME: Final = re.compile(r"\$(\.[\w.]+)")
_JS_NAME: Final = re.compile(r"(?:(?<![\w.\"])|(?<=\.\.\.))(wasm\.)?([A-Za-z_]\w*)")
_LOADER: Final = "loader.mjs"
_LOADERS_PARTS: Final = "/* PARTS */"
_LOADERS_NAME: Final = "/* NAME */"
_STRING_BUILTINS: Final = "wasm:js-string"


def _read(name: str) -> str:
    with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
        return _COMMENT.sub("", file.read())


def _parts(suffix: str, pattern: re.Pattern[str]) -> dict[str, str]:
    names = sorted([name for name in os.listdir(_FOLDER) if name.endswith(suffix)])
    return {match[1]: match[0] for name in names for match in pattern.finditer(_read(name))}


@final
class Runtime:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._wat = _parts(".wat", _WAT_PART)
        self._js = _parts(".js", _JS_PART)
        self._loader = _read(_LOADER)
        self._used: set[str] = set()
        self._used_js: set[str] = set()
        self._exported: set[str] = set()

    def has(self, name: str) -> bool:
        return "." + name in self._wat or name in self._js

    def routine(self, name: str, parameters: list[str], results: list[str]) -> str:
        """One that the `.wat` files lack is imported from the loader."""
        if "." + name not in self._wat and name not in self._used:
            self._used.add(name)
            function = Function("$." + name)
            function.parameters = [(f"${number}", type) for number, type in enumerate(parameters)]
            function.results, function.source = results, (HOST, name)
            self._module.add(function)
            self._use_js(name)
        return self.use(name)

    def use(self, name: str) -> str:
        """Gives its name in the module, where a leading dot keeps it apart from the program's."""
        if name not in self._used:
            self._used.add(name)
            text = self._wat["." + name]
            for needed in _WAT_NAME.findall(text):
                self.use(needed[1:])
            if (imported := define(self._module, text)) is not None:
                self._use_js(("string_" if imported[0] == _STRING_BUILTINS else "") + imported[1])
        return "$." + name

    def _use_js(self, name: str) -> None:
        if name not in self._used_js:
            self._used_js.add(name)
            self._scan(self._js[name])

    def _scan(self, text: str) -> None:
        for prefix, name in _JS_NAME.findall(text):
            if not prefix and name in self._js:
                self._use_js(name)
            elif prefix and "." + name in self._wat and name not in self._exported:
                self._exported.add(name)
                self._module.exports.append((self._wat["." + name][1:].partition(" ")[0], self.use(name)))

    def start(self) -> None:
        """Adds what every program needs."""
        self._scan(self._loader)

    def loader(self, quoted_name: str) -> str:
        lines = [text for name, text in self._js.items() if name in self._used_js]
        names = [each.source for each in self._module.imports if each.source is not None]
        host = ", ".join([name for module, name in names if module == HOST])
        strings = ", ".join([f"{name}: string_{name}" for module, name in names if module != HOST])
        lines.append(f'const imports = {{ {HOST}: {{ {host} }}, "{_STRING_BUILTINS}": {{ {strings} }} }};')
        return self._loader.replace(_LOADERS_PARTS, "\n".join(lines)).replace(_LOADERS_NAME, quoted_name)
