"""Whether two lists of types become the same for some choice of their type parameters."""

from __future__ import annotations

from mewc.symbols.types import NamedType, Type, TypeParameter, substitute_all


def can_unify(first: tuple[Type, ...], second: tuple[Type, ...]) -> bool:
    if len(first) != len(second):
        return False
    if not first:
        return True
    left, right = (second[0], first[0]) if isinstance(second[0], TypeParameter) else (first[0], second[0])
    if left is right:
        return can_unify(first[1:], second[1:])
    if isinstance(left, TypeParameter):
        if right.substitute([left], (left.array(),)) is not right:
            return False  # `T` is never `T[]`.
        return can_unify(substitute_all(first[1:], [left], (right,)), substitute_all(second[1:], [left], (right,)))
    if isinstance(left, NamedType) and isinstance(right, NamedType) and left.symbol is not right.symbol:
        return False
    is_alike = type(left) is type(right) and len(left.parts) > 0
    return is_alike and can_unify(left.parts + first[1:], right.parts + second[1:])
