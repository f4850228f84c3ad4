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
from mewc.wasm.module import HOST, Function, Global, HeapType, Member, Module

_FOLDER: Final = os.path.join(RUNTIME_FOLDER, "wasm")
_COMMENT: Final = re.compile(r"(?m)^ *(;;|//|/\*\*).*\n| +(;;|// ).*")
_WAT_PART: Final = re.compile(r"(?m)^\([^$]*\$(\S+?)[\s)].*(?:\n .*)*")
_JS_PART: Final = re.compile(r"(?m)^(?:async function|function|const|let|class) (\w+).*(?:\n+[ }\]].*)*")
_TOKEN: Final = re.compile(r'\((?:ref|mut|result)(?: [^()]*|\([^()]*\))*\)|"[^"]*"|[()]|[^\s()]+')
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
            self._add(function)
        return self.use(name)

    def use(self, name: str) -> str:
        """Gives its name in the module, where a leading dot keeps it apart from the program's."""
        if name not in self._used:
            self._used.add(name)
            text = self._wat["." + name]
            for needed in _WAT_NAME.findall(text):
                self.use(needed[1:])
            self._define(_Form(_TOKEN.findall(text)[:0:-1]))
        return "$." + name

    def _add(self, function: Function) -> None:
        self._module.add(function)
        if function.source is not None:
            self._use_js(("string_" if function.source[0] == _STRING_BUILTINS else "") + function.source[1])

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

    def _define(self, form: _Form) -> None:
        module, words = self._module, form.words
        if form.head == "func":
            self._add(_function(form))
        elif form.head == "import":
            function = _function(form.forms[0])
            function.source = words[0].strip('"'), words[1].strip('"')
            self._add(function)
        elif form.head == "global":
            code: list[str] = []
            _unfold(form.forms, code)
            module.globals.append(Global(words[0], _mutated(words[1]), True, code))
        elif form.head == "memory":
            module.has_memory = True
        else:
            content = form.forms[0]
            type = HeapType(words[0], content.head == "array")
            for each in [content] if type.is_array else content.forms:
                type.members.append(Member(each.words[0], _mutated(each.words[-1]), True))
            module.plain_types.append(type)


def _mutated(type: str) -> str:
    return type[len("(mut ") : -1]


@final
class _Form:
    """What stands in brackets. A type counts as a word."""

    def __init__(self, tokens: list[str]) -> None:
        """Takes its tokens from the end of the list, where the opening bracket has gone already."""
        self.head = tokens.pop()
        self.words: list[str] = []
        self.forms: list[_Form] = []
        while (token := tokens.pop()) != ")":
            if token == "(":
                self.forms.append(_Form(tokens))
            else:
                self.words.append(token)


def _function(form: _Form) -> Function:
    function = Function(form.words[0])
    function.results = [result[len("(result ") : -1] for result in form.words[1:]]
    for each in form.forms:
        if each.head == "param" or each.head == "local":
            (function.locals if each.head == "local" else function.parameters).append((each.words[0], each.words[1]))
        else:
            _unfold([each], function.code)
    return function


def _unfold(forms: list[_Form], code: list[str]) -> None:
    for form in forms:
        line = " ".join([form.head, *form.words])
        if form.head == "block" or form.head == "loop" or form.head == "if":
            if form.head == "if":
                _unfold(form.forms[:1], code)
            code.append(line)
            _unfold(form.forms[1:] if form.head == "if" else form.forms, code)
            code.append("end")
        elif form.head == "then" or form.head == "else":
            if form.head == "else":
                code.append(line)
            _unfold(form.forms, code)
        else:
            _unfold(form.forms, code)
            code.append(line)
