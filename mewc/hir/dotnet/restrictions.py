"""What is refused or warned of once a member has been chosen, and the rules that keep a `ref struct` on the stack."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.interop.lookup as lookup
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import report_obsolete
from mewc.hir.dotnet import codes
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import Declared, FunctionSymbol


def allows(b: Binder, member: Declared, span: int) -> bool:
    """Reports it if not."""
    reason = lookup.why_unusable(b.world.host, member)
    if reason:
        b.error(codes.UNUSABLE_MEMBER, span, f"This `{member.name}` cannot be used from Mew, because {reason}")
        return False
    marks = b.world.host.member_marks.get(member, {})
    if isinstance(member, FunctionSymbol) and member.host is not None:
        marks = member.host.marks
    return report_obsolete(b.world, member.name, marks, span)


def check_escape(b: Binder, call: hir.Call) -> None:
    """A span that is made from a variable's address must not be returned, and it is not followed that far."""
    frame = b.frame
    returned = frame.result_hint
    if not (frame.parent is not None if returned is None else is_stack_only(returned)):
        return
    addresses = [argument for argument in call.arguments if isinstance(argument, hir.Address)]
    keepers = [call, *addresses] if call.receiver is None else [call, call.receiver, *addresses]
    if any([is_stack_only(keeper.type) for keeper in keepers]):
        for address in addresses:
            if address.is_read and not is_stack_only(address.type) and _is_on_stack(address.place):
                title = "This could leave the address of a variable in a value that is returned"
                b.error(codes.STACK_ONLY, address.span, title, "Keep the value in an array or a field instead.")


def _is_on_stack(place: hir.Expression) -> bool:
    if isinstance(place, hir.Field):
        return place.receiver.type.is_struct and _is_on_stack(place.receiver)
    return not isinstance(place, hir.Element)
