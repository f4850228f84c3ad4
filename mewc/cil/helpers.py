"""Classes that method bodies turn out to need. Each is planned when it is first asked for, and written last."""

from __future__ import annotations

import mewc.cil.ecma.signatures as sig
from mewc.cil.emitter import Emitter
from mewc.symbols.types import TypeParameter


class Helper:
    def __init__(self, name: str, field_count: int, method_count: int) -> None:
        self.name = name
        self.generics: list[TypeParameter] = []
        self.is_struct = False
        self.base = 0  # The token of a base class, if it has one of its own.
        self.token = 0
        self.fields = [0] * field_count
        self.methods = [0] * method_count

    def write_members(self, e: Emitter) -> None:
        """Adds exactly as many fields and methods as were planned."""
        raise NotImplementedError

    def encoded(self, arguments: list[bytes]) -> bytes:
        generic = sig.named(self.token, self.is_struct)
        return sig.instance(generic, arguments) if arguments else generic


def request(e: Emitter, key: object, helper: Helper) -> Helper:
    """The helper that is known under `key`, which from now on is `helper` if there was none."""
    known = e.helpers.setdefault(key, helper)
    if known is helper:
        helper.token = e.plan_type()
        helper.fields = [e.plan_field() for _ in helper.fields]
        helper.methods = [e.plan_method() for _ in helper.methods]
        e.waiting_helpers.append(helper)
    return known
