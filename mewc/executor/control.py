"""Turns a function's blocks and statements into Python.

Python has no `goto`. A block that only one edge reaches is written where that edge is. Every other block heads a loop
of its own, and is found by its number in `b`. A jump to the current head continues; any other sets `b` and breaks.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import mewc.mir.nodes as mir
from mewc.executor.expressions import Translator, name_of
from mewc.executor.source import Source
from mewc.mir.analysis.uses import Uses
from mewc.mir.ssa_form import SsaFunction
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import NamedType, Type

if TYPE_CHECKING:
    from mewc.executor.machine import Machine

_MAX_INLINE_DEPTH = 30  # Python allows 100 levels of indentation, and two binary searches need their share.


def translate(
    machine: Machine, body: mir.Function, host: FunctionSymbol, arguments: tuple[Type, ...], is_lambda: bool
) -> Source:
    form = machine.form(body)
    function = form.function
    source = Source(function.symbol.full_name())
    translator = Translator(machine, source, host, arguments)
    translator.cells = {each.local for each in Uses(function).variables if each.is_pointed_at or each.local.is_shared}
    if is_lambda:
        source.open(f"def make({','.join(map(name_of, function.captures))}):")
        for local in function.captures:
            if local in translator.cells and not local.is_shared:
                source.line(0, f"{name_of(local)}=[{name_of(local)}]")
    source.open(f"def run({','.join(map(name_of, function.parameters))}):")
    for local in function.captures:
        source.line(0, f"nonlocal {name_of(local)}")
    given = {*function.parameters, *function.captures}
    for local in function.parameters:
        if local in translator.cells:
            source.line(0, f"{name_of(local)}=[{name_of(local)}]")
    for local in function.locals:
        if local in translator.cells and not local.is_shared and local not in given:
            source.line(0, f"{name_of(local)}=[None]")
    _Blocks(translator, form).write()
    source.close()
    if is_lambda:
        source.line(0, "return run")
    return source


class _Blocks:
    def __init__(self, translator: Translator, form: SsaFunction) -> None:
        self.translator = translator
        self.source = translator.source
        self.form = form
        self.heads = _find_heads(form.function)
        self.head = form.function.blocks[0]

    def write(self) -> None:
        heads = [block for block in self.form.function.blocks if block in self.heads]
        if len(heads) > 1:
            self.source.line(0, "b=0")
        self.source.open("while True:")
        self._choose_head(heads)
        self.source.close()

    def _choose_head(self, heads: list[mir.Block]) -> None:
        source = self.source
        if len(heads) == 1:
            self.head = heads[0]
            source.open("while True:")
            self._write_from(self.head)
            source.close()
            return
        middle = len(heads) // 2
        source.open(f"if b<{heads[middle].index}:")
        self._choose_head(heads[:middle])
        source.close()
        source.open("else:")
        self._choose_head(heads[middle:])
        source.close()

    def _write_from(self, block: mir.Block | None) -> None:
        while block is not None:
            for statement in block.statements:
                self.source.temporaries = 0
                _statement(self.translator, statement)
            self.source.temporaries = 0
            block = self._terminator(block)

    def _edge(self, origin: mir.Block, target: mir.Block) -> mir.Block | None:
        """Gives the target if it is to be written next."""
        phis = self.form.phis.get(target)
        if phis:
            values = "".join(f"{name_of(phi.sources[origin])}," for phi in phis)
            self.source.line(0, f"{''.join(f'{name_of(phi.local)},' for phi in phis)}={values}")
        if target not in self.heads:
            return target
        self.source.line(0, "continue" if target is self.head else f"b={target.index}; break")
        return None

    def _edge_if(self, condition: str, origin: mir.Block, target: mir.Block) -> None:
        self.source.open(f"if {condition}:")
        self._write_from(self._edge(origin, target))
        self.source.close()

    def _terminator(self, block: mir.Block) -> mir.Block | None:
        translator = self.translator
        node = block.terminator
        match node:
            case mir.Jump():
                return self._edge(block, node.target)
            case mir.Branch():
                self._edge_if(translator.value(node.condition), block, node.then)
                return self._edge(block, node.otherwise)
            case mir.Switch():
                return self._switch(block, node)
            case mir.Return():
                self.source.line(
                    node.span, "return" if node.value is None else f"return {translator.value(node.value)}"
                )
            case mir.Fail():
                self.source.line(node.span, f"fail({node.reason!r})")
            case _:
                self.source.line(node.span, translator.impossible())
        return None

    def _switch(self, block: mir.Block, node: mir.Switch) -> mir.Block | None:
        subject = self.translator.atom(node.subject)
        if isinstance(node.subject.type, NamedType):
            self.translator.check_null(node.span, node.check, subject)
            subject = self.source.now(node.span, f"{subject}[0]")
        self._search(block, subject, list(zip(node.keys, node.targets, strict=True)))
        if node.default is not None:
            return self._edge(block, node.default)
        self.source.line(node.span, self.translator.impossible())
        return None

    def _search(self, block: mir.Block, subject: str, arms: list[tuple[int, mir.Block]]) -> None:
        """Every arm leaves, so what comes after runs only when no key has matched."""
        while len(arms) > 4:
            middle = len(arms) // 2
            self.source.open(f"if {subject}<{arms[middle][0]}:")
            self._search(block, subject, arms[:middle])
            self.source.close()
            arms = arms[middle:]
        for key, target in arms:
            self._edge_if(f"{subject}=={key}", block, target)


def _find_heads(function: mir.Function) -> set[mir.Block]:
    edges = Counter(target for block in function.blocks for target in block.terminator.successors())
    heads = {function.blocks[0]} | {block for block, count in edges.items() if count > 1}
    pending = [(head, 0) for head in heads]
    while pending:
        block, depth = pending.pop()
        node = block.terminator
        last = node.otherwise if isinstance(node, mir.Branch) else node.target if isinstance(node, mir.Jump) else None
        targets = node.successors()
        for target in targets:
            if target not in heads:
                inner = depth if target is last else depth + max(1, len(targets).bit_length() - 1)
                if inner > _MAX_INLINE_DEPTH:
                    heads.add(target)
                    inner = 0
                pending.append((target, inner))
    return heads


def _statement(translator: Translator, node: mir.Statement) -> None:
    match node:
        case mir.Declare() if node.local.is_shared:
            translator.source.line(node.span, f"{name_of(node.local)}=[{translator.value(node.value)}]")
        case mir.Declare():
            _assign(translator, node.span, mir.Read(node.span, node.local), node.value)
        case mir.Assign():
            _assign(translator, node.span, node.place, node.value)
        case mir.Evaluate():
            translator.value(node.expression)


def _assign(translator: Translator, span: int, place: mir.Expression, value: mir.Expression) -> None:
    path: list[int] = []  # Through structs, outermost first.
    while isinstance(place, mir.Field) and place.receiver.type.is_struct:
        path.insert(0, place.field.index)
        place = place.receiver
    if isinstance(place, mir.Read) and place.local not in translator.cells:
        target = name_of(place.local)
        code = translator.value(value)
    elif path:
        target = "{}[{}]".format(*translator.address(place))
        code = translator.value(value)
    else:
        container, key = translator.unchecked_address(place)
        target = f"{container}[{key}]"
        code = translator.value(value)
        translator.check_place(place, container, key)
    while path:
        index = path.pop()
        code = f"with_field({target}{''.join(f'[{step}]' for step in path)},{index},{code})"
    translator.source.line(span, f"{target}={code}")
