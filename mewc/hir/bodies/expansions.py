"""Syntax that the compiler writes itself, where what it stands for depends on types or on another file's scope."""

from __future__ import annotations

import mewc.hir.nodes as hir
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.types import Type
from mewc.syntax.expressions import Call, CaseName, UnitLiteral
from mewc.syntax.nodes import Expression
from mewc.syntax.statements import Return


class Expansion(Expression):
    def bind(self, b: Binder, expected: Type | None) -> hir.Expression:
        raise NotImplementedError


def as_result(returned: Return) -> Expression:
    """What a `return` in a task gives: `.ok` of its value, unless that is written as an `.err(…)`."""
    value = returned.value or UnitLiteral(returned.span)
    if isinstance(value, Call) and isinstance(value.callee, CaseName) and value.callee.name == known.ERR.name:
        return value
    return Call(value.span, CaseName(NO_SPAN, known.OK.name, NO_SPAN), [value])
