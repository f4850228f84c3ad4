"""A WebAssembly module, as `text.py` prints it and `encoding.py` writes it.

Names, value types and instructions are spelled as the text format has them: `$main`, `(ref null $Node)`, `br_if $done`.
"""

from __future__ import annotations

from typing import Final, final

from mewc.symbols.model import FunctionSymbol

TEXTS: Final = "text"  # An import from this module is the string that is its name.
HOST: Final = "host"
RARELY_IF: Final = '(@metadata.code.branch_hint "\\00") if'


@final
class Member:
    """A struct's field, or an array's element."""

    def __init__(self, name: str, storage: str, is_mutable: bool) -> None:
        self.name = name
        self.storage = storage
        self.is_mutable = is_mutable


@final
class HeapType:
    def __init__(self, name: str, is_array: bool) -> None:
        self.name = name
        self.is_array = is_array
        self.members: list[Member] = []
        self.base = ""
        self.is_final = True


@final
class Function:
    def __init__(self, name: str) -> None:
        self.name = name
        self.parameters: list[tuple[str, str]] = []  # Each a name and a type.
        self.results: list[str] = []
        self.source: tuple[str, str] | None = None  # If it is imported, the module and the name there.
        self.signature = ""
        self.locals: list[tuple[str, str]] = []
        self.code: list[str] = []
        self.spans: dict[int, int] = {}  # From which instruction on each holds.
        self.symbol: FunctionSymbol | None = None

    def new_local(self, type: str) -> str:
        self.locals.append((f"$~{len(self.locals)}", type))
        return self.locals[-1][0]


@final
class Global:
    def __init__(self, name: str, type: str, is_mutable: bool, code: list[str]) -> None:
        self.name = name
        self.type = type
        self.is_mutable = is_mutable
        self.code = code


@final
class Module:
    def __init__(self) -> None:
        self.plain_types: list[HeapType] = []  # Each stands alone, and so equals any other of its form.
        self.recursive_types: list[HeapType] = []
        self.signatures: dict[tuple[tuple[str, ...], tuple[str, ...]], str] = {}
        self.imports: list[Function] = []
        self.texts: dict[str, str] = {}  # The global that holds each.
        self.functions: list[Function] = []
        self.table: list[str] = []  # From 1 on, since 0 is the null function.
        self.has_memory = False
        self.globals: list[Global] = []
        self.exports: list[tuple[str, str]] = []  # Each a kind and a name, which the host sees without its `$.`.
        self.data: dict[bytes, int] = {}

    def signature(self, parameters: list[str], results: list[str]) -> str:
        return self.signatures.setdefault((tuple(parameters), tuple(results)), f"$signature.{len(self.signatures)}")

    def add(self, function: Function) -> None:
        function.signature = self.signature([type for _, type in function.parameters], function.results)
        (self.functions if function.source is None else self.imports).append(function)

    def text(self, value: str) -> str:
        return self.texts.setdefault(value, f"$text.{len(self.texts)}")


def utf8(text: str) -> bytes:
    """Only a file's name can hold what is no character."""
    return text.encode(errors="replace")
