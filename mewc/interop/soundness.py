"""Checks that a referenced DLL's records make sense, so that the importer can trust them."""

from __future__ import annotations

from typing import Any, Final

import mewc.interop.records as records
import mewc.interop.signatures as signatures
from mewc.interop.marks import FORMATS
from mewc.interop.records import MemberRecord, TypeRecord

_VALUES: Final = {*FORMATS, signatures.STRING, 0x16, 0x18, 0x19, 0x1C}  # With typed references, native sizes, `object`.
_ARGUMENTS: Final = {"OverloadResolutionPriority": 1, "DecimalConstant": 5, "DateTimeConstant": 1}


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the metadata contradicts itself")


def check(types: dict[str, list[Any]]) -> None:
    """Raises ValueError if they do not."""
    known = {name: TypeRecord(stored) for name, stored in types.items()}
    finished: dict[str, bool] = {}
    for name, record in known.items():
        _check_ancestry(known, name, finished)
        counts = (len(record.type_parameters), 0)
        for type in [*record.interfaces, *[each for parameter in record.type_parameters for each in parameter[2]]]:
            _check_type(known, type, counts)
        if record.base:
            _check_type(known, record.base, counts)
        _require(all([position < counts[0] for position in record.held]))
        _require(
            record.base != records.DELEGATE or [each.kind for each in record.members("Invoke")] == [records.METHOD]
        )
        for member_name in record.member_names():
            for member in record.members(member_name):
                _check_member(known, member, (counts[0], len(member.type_parameters)))


def _check_ancestry(known: dict[str, TypeRecord], name: str, finished: dict[str, bool]) -> None:
    """No type derives from itself."""
    _require(finished.get(name, True))
    if name in known and name not in finished:
        finished[name] = False
        for parent in [known[name].base, *known[name].interfaces]:
            _require(isinstance(parent, str) or (isinstance(parent, tuple) and parent[0] == signatures.INSTANCE))
            _check_ancestry(known, parent if isinstance(parent, str) else parent[1], finished)
        finished[name] = True


def _check_member(known: dict[str, TypeRecord], member: MemberRecord, counts: tuple[int, int]) -> None:
    _check_type(known, member.type, counts, member.kind != records.FIELD and member.kind != records.GETTER)
    for constraint in [each for parameter in member.type_parameters for each in parameter[2]]:
        _check_type(known, constraint, counts)
    for parameter in member.parameters:
        _check_type(known, parameter[1], counts)
    for marks in [member.marks, *[parameter[4] for parameter in member.parameters]]:
        for name, count in _ARGUMENTS.items():
            _require(name not in marks or [isinstance(each, int) for each in marks[name]] == [True] * count)


def _arity(known: dict[str, TypeRecord], name: str) -> int:
    if name in known:
        return len(known[name].type_parameters)
    counts = [part.rpartition("`")[2] for part in name.split("/") if "`" in part]
    return sum([int(count) for count in counts if count.isdigit()])


def _check_type(known: dict[str, TypeRecord], type: Any, counts: tuple[int, int], can_be_void: bool = False) -> None:
    """`counts` are those of the type parameters in scope: the type's, and the method's."""
    if isinstance(type, int):
        _require(type in _VALUES or (can_be_void and type == signatures.VOID))
    elif isinstance(type, str):
        _require(type != "" and _arity(known, type) == 0)
    elif type[0] == signatures.TYPE_VARIABLE or type[0] == signatures.METHOD_VARIABLE:
        _require(type[1] < counts[0 if type[0] == signatures.TYPE_VARIABLE else 1])
    elif type[0] == signatures.INSTANCE:
        # Another assembly's generic type need not have its count in its name.
        _require(isinstance(type[1], str) and _arity(known, type[1]) in (len(type[2]), 0))
        for argument in type[2]:
            _check_type(known, argument, counts)
    elif type[0] != signatures.FUNCTION_POINTER:
        is_modified = type[0] >= signatures.REQUIRED_MODIFIER
        _check_type(known, type[-1], counts, type[0] == signatures.POINTER or (is_modified and can_be_void))
