"""The state that the parts of the emitter share while one library becomes one assembly."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.cil.ecma.tables as tables
from mewc.cil.codes import PAST_DOTNET_LIMIT
from mewc.cil.ecma.code import Code, Label
from mewc.cil.ecma.module import Module
from mewc.cil.ecma.pdb import Pdb
from mewc.cil.names import assembly_name
from mewc.lir.model import Instruction, Method, Program
from mewc.symbols.model import FieldSymbol, FunctionSymbol, Library, LibraryKind, TypeSymbol
from mewc.symbols.types import Type, TypeParameter

if TYPE_CHECKING:
    from mewc.cil.helpers import Helper

MEW_LANGUAGE: Final = bytes.fromhex("6d65774c616e4775a167654d65772121")


@final
class Scope:
    """What type parameters mean where a signature is written, and what has been encoded with that meaning."""

    def __init__(self, of_type: list[TypeParameter], of_method: list[TypeParameter]) -> None:
        self.of_type = of_type
        self.of_method = of_method
        self.encodings: dict[Type, bytes] = {}
        self.type_tokens: dict[Type, int] = {}
        self.tokens: dict[object, int] = {}  # Of members, under a key that says which and how instantiated.


@final
class Emitter:
    def __init__(self, program: Program, library: Library) -> None:
        self.program = program
        self.library = library
        self.is_runtime = library.kind is LibraryKind.RUNTIME
        self.is_debug = program.is_debug
        self.module = Module(assembly_name(library))
        self.pdb = Pdb(MEW_LANGUAGE)
        self.documents: dict[int, int] = dict.fromkeys(library.file_ids, 0)
        self.closed = Scope([], [])  # Holds all that mentions no type parameter.
        self.scope = self.closed
        self.calls_dotnet = False
        self.span = 0  # Of the declaration being written.
        self._limits_passed: set[tuple[int, str]] = set()

        # Tokens of declarations: rows planned in this assembly, and references to other ones.
        self.types: dict[TypeSymbol, int] = {}
        self.fields: dict[FieldSymbol, int] = {}
        self.methods: dict[FunctionSymbol, int] = {}
        self.constructors: dict[TypeSymbol, int] = {}
        self.first_rows: dict[TypeSymbol, tuple[int, int]] = {}  # Its first field, and its constructor.
        self.shared_fields: dict[TypeSymbol, int] = {}
        self.named_tokens: dict[str, int] = {}
        self.signatures: dict[FunctionSymbol, bytes] = {}
        self.used_libraries: dict[Library, int] = {}
        self.next_type = self.module.next_token(tables.TYPE_DEF)
        self.next_field = self.module.next_token(tables.FIELD)
        self.next_method = self.module.next_token(tables.METHOD_DEF)
        self.helpers: dict[object, Helper] = {}
        self.waiting_helpers: list[Helper] = []
        self.unchecked_callers: dict[FunctionSymbol, list[FunctionSymbol]] = {}  # See recursion.py.

        # The method being written.
        self.code = Code()
        self.labels: list[Label] = []
        self.locals: list[bytes] = []
        self.temporaries: dict[bytes, int] = {}
        self.first_argument = 0

        # For listings: each method's symbol, and the span of each LIR instruction by the IL offset where it starts.
        self.trace: dict[int, tuple[Method, dict[int, list[Instruction]]]] | None = None
        self.traced: list[tuple[Label, Instruction]] = []

    def plan_type(self) -> int:
        self.next_type += 1
        return self.next_type - 1

    def plan_field(self) -> int:
        self.next_field += 1
        return self.next_field - 1

    def plan_method(self) -> int:
        self.next_method += 1
        return self.next_method - 1

    def enter(self, of_type: list[TypeParameter], of_method: list[TypeParameter]) -> None:
        if not of_type and not of_method:
            self.scope = self.closed
        elif of_type != self.scope.of_type or of_method != self.scope.of_method:
            self.scope = Scope(of_type, of_method)

    def begin_body(self) -> Code:
        self.code.reset()
        self.locals.clear()
        self.temporaries.clear()
        return self.code

    def temporary(self, type: bytes) -> int:
        """A local for a value that is loaded again before the next LIR instruction."""
        slot = self.temporaries.get(type)
        if slot is None:
            slot = self.temporaries[type] = len(self.locals)
            self.locals.append(type)
        return slot

    def check_limit(self, count: int, limit: int, what: str) -> bool:
        if count > limit and (self.span, what) not in self._limits_passed:
            self._limits_passed.add((self.span, what))
            title = f"Too many {what} for .NET"
            self.program.diagnostics.error(PAST_DOTNET_LIMIT, self.span, title, f"There is room for {limit:,}.")
        return count <= limit
