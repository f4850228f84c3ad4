"""The conversions that .NET types declare as `op_Implicit` and `op_Explicit`, and casts."""

from __future__ import annotations

from typing import final

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.dotnet.restrictions as restrictions
import mewc.hir.nodes as hir
import mewc.interop.lookup as lookup
import mewc.interop.relations as relations
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.building import nullable_of, option_of
from mewc.interop.importer import NULLABLE
from mewc.symbols.host import is_host, is_stack_only
from mewc.symbols.model import FunctionSymbol, is_enum, is_interface
from mewc.symbols.operators import Conversion
from mewc.symbols.types import ANY, F64, NULL, NamedType, Type


@final
class _Operator:
    def __init__(self, function: FunctionSymbol, owner: NamedType) -> None:
        self.function = function
        self.owner = owner
        self.source = owner.specialize(function.parameters[0].type)
        self.target = owner.specialize(function.result)
        self.is_lifted = False  # Then it is applied to what a `Nullable` holds, and `source` and `target` can be null.


def exists(b: Binder, value: hir.Expression, target: Type) -> bool:
    """Also where it is ambiguous: in C# that is an error, not a reason to try another overload."""
    return len(_applicable(b, value, target, False)) > 0


def _source_of(b: Binder, value: hir.Expression) -> Type | None:
    if numbers.is_fractional(value):
        return F64
    source = NULL if value.type is NULL else mew.natural_type(value)
    return None if source is None else conversions.counterpart(b, source)


def _applicable(b: Binder, value: hir.Expression, target: Type, is_cast: bool) -> list[_Operator]:
    source = _source_of(b, value)
    if source is None or is_interface(source) or is_interface(target) or (is_cast and source is ANY):
        return []
    if is_stack_only(target) and conversions.element_of(source) and conversions.element_of(target):
        return []  # Between arrays and spans, C# has its own.
    ends = [nullable_of(source) or source, nullable_of(target) or target]
    owners = [end for end in ends if isinstance(end, NamedType) and is_host(end) and not numbers.key(end)]
    operators: list[_Operator] = []
    for name in (["op_Implicit", "op_Explicit"] if is_cast else ["op_Implicit"]) if owners else []:
        for found in lookup.find(b.world.host, owners, name):
            function = found.symbol
            if isinstance(function, FunctionSymbol) and len(function.parameters) == 1:
                operator = _Operator(function, found.owner)
                if nullable_of(target) is not None:  # As csc does, though the standard does not say so.
                    operator.target = _nullable(b, operator.target)
                if _links(b, operator, value, source, target, is_cast):
                    operators.append(operator)
                elif nullable_of(source) is not None and _nullable(b, target) is target:
                    operator.is_lifted = _nullable(b, operator.source) is not operator.source
                    operator.source, operator.target = _nullable(b, operator.source), _nullable(b, operator.target)
                    if operator.is_lifted and _links(b, operator, value, source, target, is_cast):
                        operators.append(operator)
    return operators


def _nullable(b: Binder, type: Type) -> Type:
    can_be_held = relations.is_value_type(type) and nullable_of(type) is None and not is_stack_only(type)
    return b.world.host.core_type(NULLABLE, (type,)) if can_be_held else type


def _links(b: Binder, operator: _Operator, value: hir.Expression, source: Type, target: Type, is_cast: bool) -> bool:
    is_zero_as_enum = is_enum(nullable_of(operator.source) or operator.source) and numbers.key(source) != ""
    takes = not is_zero_as_enum and conversions.accepts_plainly(b, value, operator.source, False)
    takes = takes or (is_cast and _encompasses(b, source, operator.source))
    gives = _encompasses(b, target, operator.target)
    return takes and (gives or (is_cast and _encompasses(b, operator.target, target)))


def _encompasses(b: Binder, outer: Type, inner: Type) -> bool:
    """For csc interfaces count too, though the standard leaves them out."""
    return conversions.is_standard(b, inner, outer)


def _extreme(b: Binder, types: list[Type], is_widest: bool) -> Type | None:
    for type in types:
        if all([_encompasses(b, type, other) if is_widest else _encompasses(b, other, type) for other in types]):
            return type
    return None


def _best(b: Binder, value: hir.Expression, target: Type, operators: list[_Operator]) -> _Operator | None:
    source = _source_of(b, value)
    sources, targets = [each.source for each in operators], [each.target for each in operators]
    if source not in sources:
        wider = [type for type in sources if conversions.accepts_plainly(b, value, type, False)]
        source = _extreme(b, wider or sources, not wider)
    narrower = [type for type in targets if _encompasses(b, target, type)]
    result = target if target in targets else _extreme(b, narrower or targets, len(narrower) > 0)
    best = [each for each in operators if each.source is source and each.target is result]
    best = [each for each in best if not each.is_lifted] or best
    return best[0] if len(best) == 1 else None


def apply(b: Binder, value: hir.Expression, target: Type, is_cast: bool) -> hir.Expression | None:
    operators = _applicable(b, value, target, is_cast)
    if not operators:
        return None
    span = value.span
    operator = _best(b, value, target, operators)
    if operator is None:
        b.error(codes.AMBIGUOUS_CALL, span, f"More than one conversion gives `{target}` here", "Cast in two steps.")
    if operator is None or not restrictions.allows(b, operator.function, span):
        return mew.abandon(b, span, [value])
    chosen = operator
    if chosen.is_lifted:
        return conversions.lifted(b, value, target, lambda held: _call(b, chosen, held, target))
    return _call(b, chosen, value, target)


def _call(b: Binder, operator: _Operator, value: hir.Expression, target: Type) -> hir.Expression:
    function, owner, span = operator.function, operator.owner, value.span
    argument = _step(b, value, owner.specialize(function.parameters[0].type))
    if function.parameters[0].is_by_reference:
        argument = hir.Address(span, argument, True)
    converted = hir.Call(owner.specialize(function.result), span, function, owner.arguments, None, [argument])
    return _step(b, converted, target)


def _step(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    """A standard conversion, in either direction."""
    if conversions.accepts_plainly(b, value, target, True):
        return conversions.convert(b, value, target)
    return _plain_cast(b, value, target) or mew.coerce(b, value, target)


def _is_number(type: Type) -> bool:
    return numbers.key(type) != "" or is_enum(type)


def _plain_cast(b: Binder, value: hir.Expression, target: Type) -> hir.Expression | None:
    source = mew.natural_type(value)
    held = nullable_of(target) or target
    if source is not None and _is_number(source) and _is_number(held):
        return conversions.convert(b, numbers.convert(b, value, held), target)
    if source is not None and source.is_nullable and relations.is_a(b.world.host, target, source):
        return hir.Convert(target, value.span, Conversion.DOWNCAST, mew.with_default_type(b, value))
    return None


def cast(b: Binder, value: hir.Expression, target: Type) -> hir.Expression | None:
    """`as`, where one of the types is .NET's. None leaves it to Mew's rules."""
    source = mew.natural_type(value)
    is_choice = isinstance(value, pending.Choice) and conversions.accepts(b, value, target, True)
    if is_choice or conversions.accepts_plainly(b, value, target, True):
        return conversions.convert(b, value, target)
    if source is not None and _is_number(source) and _is_number(target):
        return numbers.convert(b, value, target)
    if source is not None and source.is_nullable and relations.is_a(b.world.host, target, source):
        return None
    wanted = conversions.counterpart(b, target) if option_of(target) is not None or numbers.key(target) else target
    converted = apply(b, value, wanted, True)
    return None if converted is None else conversions.convert(b, converted, target)
