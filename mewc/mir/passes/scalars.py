"""Scalar replacement: an object, struct, tuple or union that is only built and taken apart becomes a local a part."""

from __future__ import annotations

from typing import Final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.ssa import Ssa, Value
from mewc.mir.analysis.uses import Site, Uses, Variable
from mewc.mir.builder import assignment
from mewc.mir.nodes import Check, Declare, Expression, Field, Local, NewCase, NewObject, Payload, Read
from mewc.mir.passes.editing import Edits
from mewc.mir.program import Program
from mewc.mir.values import can_change_in_place
from mewc.symbols.model import CaseSymbol, Declared, FieldSymbol
from mewc.symbols.types import NamedType

_MAX_FIELDS: Final = 16

Parts = dict[tuple[Declared, int], Local]  # By field, or by case and position.


def takes_apart(uses: Uses) -> bool:
    return (uses.has(NewObject) and uses.has(Field)) or (uses.has(NewCase) and uses.has(Payload))


def replace_aggregates(program: Program, analyses: Analyses) -> bool:
    edits = Edits(analyses.function)
    for variable in analyses.uses().variables:
        if not _is_only_built_and_taken_apart(variable):
            continue
        is_union = isinstance(variable.definitions[0].value(), NewCase)
        if is_union and not _finds_its_cases(analyses.ssa(), variable):
            continue
        parts: Parts = {}
        rereads = {use.site for use in variable.uses}
        for site in variable.definitions:
            # A part must not be set while the old value can still be read: by a later part, or by a handler.
            is_atomic = len(variable.definitions) > 1 and (site in rereads or site.block.handler is not None)
            _set_parts(edits, variable, site, parts, is_atomic)
            if program.remarks is not None:
                program.remark(site.value().span, f"`{variable.local.type}` is not built: its parts are locals")
        for use in variable.uses:
            part = use.user
            assert isinstance(part, (Field, Payload))
            local = parts[part.field, 0] if isinstance(part, Field) else parts[part.case, part.index]
            edits.replace(use.site.node, part, Read(part.span, local))
    return edits.apply()


def _is_only_built_and_taken_apart(variable: Variable) -> bool:
    type = variable.local.type
    if not isinstance(type, NamedType) or variable.is_given or variable.is_in_memory or not variable.uses:
        return False
    if type.symbol.host is not None or len(type.symbol.fields) > _MAX_FIELDS:
        return False
    if len(variable.definitions) > 1 and type.is_nullable:
        return False  # The address of an old object's field may still be in use.
    others = [site.value() for site in variable.definitions if not isinstance(site.value(), (NewObject, NewCase))]
    is_copied = (
        type.is_struct and len(others) < len(variable.definitions) and all([isinstance(v, Read) for v in others])
    )
    is_built = not others or is_copied
    return is_built and all(isinstance(use.user, (Field, Payload)) for use in variable.uses)


def _finds_its_cases(ssa: Ssa, variable: Variable) -> bool:
    """Whether each path to a payload comes from that case. After a guard that arms share, it may not seem so."""
    seen: dict[Value, CaseSymbol] = {}
    for use in variable.uses:
        payload = use.user
        if use.value is None or not isinstance(payload, Payload):
            return False
        pending = [use.value]
        while pending:
            value = pending.pop()
            made = None if value.site is None else value.site.value()
            if value not in seen:
                seen[value] = made.case if isinstance(made, NewCase) else payload.case
                pending.extend(ssa.sources.get(value, {}).values())
            if seen[value] is not payload.case:
                return False
    return True


def _set_parts(edits: Edits, variable: Variable, site: Site, parts: Parts, is_atomic: bool) -> None:
    made = site.value()
    if isinstance(made, Read):
        made = _part_by_part(made)
    assert isinstance(made, (NewObject, NewCase))
    span = site.node.span
    values = [edits.evaluate(site.node, value) for value in made.values] if is_atomic else made.values
    for index, value in enumerate(values):
        key: tuple[Declared, int] = (made.fields[index], 0) if isinstance(made, NewObject) else (made.case, index)
        if key not in parts:
            parts[key] = _new_part(edits, variable.local, key[0], value)
        part = parts[key]
        is_first = isinstance(site.node, Declare)
        edits.insert(site.node, Declare(span, part, value) if is_first else assignment(span, part, value))
    edits.remove(site.node)


def _part_by_part(struct: Read) -> Expression:
    type = struct.type
    assert isinstance(type, NamedType)
    span = struct.span
    fields = type.symbol.fields
    values: list[Expression] = [
        Field(type.specialize(f.type), span, Read(span, struct.local), f, Check.NONE) for f in fields
    ]
    return NewObject(type, span, fields, values)


def _new_part(edits: Edits, whole: Local, member: Declared, value: Expression) -> Local:
    part = edits.function.add_local("", value.type, whole.span, f"{whole.name or whole.hint}_{member.name}")
    is_changeable = isinstance(member, FieldSymbol) and (member.is_mutable or can_change_in_place(value.type))
    part.is_mutable = whole.is_mutable or is_changeable
    return part
