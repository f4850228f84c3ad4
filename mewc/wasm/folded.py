"""Reads as much of WebAssembly's text format as `runtime/wasm/` is written in."""

from __future__ import annotations

import re
from typing import Final, final

from mewc.wasm.module import Function, Global, HeapType, Member, Module

_TOKEN: Final = re.compile(r'\((?:ref|mut|result)(?: [^()]*|\([^()]*\))*\)|"[^"]*"|[()]|[^\s()]+')


def define(module: Module, text: str) -> tuple[str, str] | None:
    """Adds one definition. For an import, gives its module and its name there."""
    form = _Form(_TOKEN.findall(text)[:0:-1])
    words = form.words
    if form.head == "func":
        module.add(_function(form))
    elif form.head == "import":
        function = _function(form.forms[0])
        function.source = words[0].strip('"'), words[1].strip('"')
        module.add(function)
        return function.source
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
    return None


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
