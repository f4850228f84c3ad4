"""What is said when a value does not fit its place, an operator or a cast. Imported only then."""

from __future__ import annotations

import mewc.hir.bodies.casts as casts
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.literals as literals
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.nodes as hir
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.wording import content, content_hint, type_name
from mewc.hir.declarations.host_types import can_be_stored
from mewc.symbols import known
from mewc.symbols.host import is_host, is_stack_only
from mewc.symbols.known_tasks import DIRECTORY, FILE
from mewc.symbols.operators import Binary, is_bitwise, is_equality, is_ordering, is_shift
from mewc.symbols.types import (
    ANY,
    BOOL,
    CHAR,
    F32,
    F64,
    NULL,
    STRING,
    VOID,
    ArrayType,
    FunctionType,
    NamedType,
    Type,
    TypeParameter,
)


def report(b: Binder, value: hir.Expression, target: Type) -> None:
    source = value.type
    if source is NULL:
        if isinstance(target, NamedType) and target.symbol.is_union:
            hint = (
                "Write `.none`." if known.OPTION.matches(target) else f"`Option<{target}>` can say that there is none."
            )
            b.error(codes.NULL_UNION, value.span, f"The union `{target}` is never null", hint)
        else:
            hint = f"`Option<{target}>` can say that there is none."
            b.error(codes.NO_CONVERSION, value.span, f"`{target}` cannot be null", hint)
        return
    if isinstance(target, NamedType) and target.symbol.is_interface and bounds.meets_but_for_mistake(b.world, source):
        return
    if (target is ANY or is_host(target)) and not target.is_struct and is_stack_only(source):
        can_be_stored(b.world, source, value.span, f"converted to `{target}`")
        return
    title = f"Expected `{target}`, found `{type_name(source)}`"
    if str(source) == str(target):
        title = f"Expected `{target}`, found a different type of the same name"
    if casts.could_succeed(b, source, target):
        if source is F64 and target is F32:
            hint = "Cast it with `as f32`, or give its place the type `f64`: a literal such as `0.0` alone is an `f32`."
        elif literals.is_numeric(source) and literals.is_numeric(target):
            hint = f"This conversion can change the value, so it needs a cast: `as {target}`."
        else:
            hint = f"This conversion needs a cast: `as {target}`."
        b.error(codes.NEEDS_CAST, value.span, title, hint)
        return
    error = b.error(codes.NO_CONVERSION, value.span, title, _mismatch_hint(b, source, target))
    if source is VOID:
        b.note_void_call(error, value)


def _mismatch_hint(b: Binder, source: Type, target: Type) -> str:
    if content(source) is target:
        return content_hint(source)
    if source is STRING and (FILE.matches(target) or DIRECTORY.matches(target)):
        return f"Name it with `{str(target).lower()}(path)`."
    if target is STRING and (FILE.matches(source) or DIRECTORY.matches(source)):
        return "Pass its `.path`."
    if isinstance(source, FunctionType) and source.result is target:
        return "This is a function. Call it to get its result."
    if isinstance(target, NamedType):
        if target.symbol.is_union and source is not VOID:
            for case in target.symbol.cases:
                if len(case.payload) == 1 and target.specialize(case.payload[0]) is source:
                    return f"Wrap it in a case: `.{case.name}(…)`."
        if isinstance(source, NamedType) and source.symbol is target.symbol:
            if target.symbol.is_tuple:
                return "A tuple converts only where it is written out: `(t.0, t.1)`."
            return "Type arguments must match exactly."
        if known.LIST.matches(target) and conversions.converts(
            b, source, b.known_type(known.ENUMERABLE, target.arguments)
        ):
            return "Collect the elements with `.to_list()`."
        if isinstance(source, TypeParameter) and bounds.is_display(target):
            return 'A `Display` bound is no conversion. Pass the value\'s text instead: `$"{value}"`.'
        if known.is_built_in_bound(target) and not bounds.is_display(target) and bounds.meets(b.world, source, target):
            return f"`{source}` meets `{target.symbol.name}` only as the bound of a type parameter."
        if target.symbol.is_interface and source is not VOID:
            return f"`{source}` does not implement `{target}`."
    if isinstance(target, ArrayType):
        if source is CHAR.array() and is_host(target.element):
            return "An array that .NET shares holds UTF-16 units. Make it a `System.Char[]`."
        if isinstance(source, ArrayType):
            return "The element types of arrays must match exactly."
        if b.world.has_std and conversions.converts(b, source, b.known_type(known.ENUMERABLE, (target.element,))):
            return "Collect the elements with `.to_array()`."
    if target is STRING and source is not VOID and bounds.has_text(b.world, source):
        return 'To get its text, put it in a hole: `$"{value}"`.'
    if target is BOOL and literals.is_numeric(source):
        return "Nothing converts to `bool`. Compare it instead: `!= 0`."
    if target is BOOL and known.OPTION.matches(source):
        return "Ask `.is_some()`, or take the value out with `if let`."
    if target is BOOL and source.is_nullable:
        return "Nothing converts to `bool`. Compare it instead: `!= null`."
    return ""


def operator_hint(operator: Binary, left: Type, right: Type) -> str:
    if literals.is_numeric(left) and literals.is_numeric(right):
        if left is F32 or left is F64 or right is F32 or right is F64:
            return "Bit operators take whole numbers."
        return "No type holds every value of both. Cast one side with `as`."
    if content(left) is right or content(right) is left:
        return content_hint(left if content(left) is right else right)
    if (left is STRING and right is CHAR) or (left is CHAR and right is STRING):
        return "Write both as a `char` or both as a `string`. A `char` casts with `as string`."
    if operator is Binary.ADD and (left is STRING or right is STRING):
        return 'To join text with other values, interpolate: `$"{a}{b}"`.'
    if left is BOOL and right is not BOOL and is_ordering(operator):
        return "Comparisons do not chain. Write `a < b && b < c`."
    if built_in_bounds.is_number(left) and built_in_bounds.is_number(right):
        if is_shift(operator) or is_bitwise(operator):
            return "`Number` gives no bit operators, since floats have none."
        return "Cast one side with `as`, so that both have one type."
    if isinstance(left, TypeParameter) and not is_equality(operator) and (left is right or literals.is_numeric(right)):
        bound = f"Comparable<{left}>" if is_ordering(operator) and left is right else "Number"
        return f"Give it a bound that has it: `{left}: {bound}`."
    if is_ordering(operator) and left is right and isinstance(left, NamedType) and left.symbol.host is None:
        return (
            "Each of its parts needs an order." if left.symbol.is_tuple else f"Implement `Comparable<{left}>` for it."
        )
    if is_equality(operator) and left is right and expressions.is_value(left):
        part = built_in_bounds.incomparable_part(left)
        if part is not left:
            return f"It can hold `{part}`, which cannot be compared. Test its shape with `match` or `if let`."
        if isinstance(left, TypeParameter):
            return f"Give it the bound that has `==`: `{left}: Equatable`."
        if built_in_bounds.is_array_or_list(left):
            return built_in_bounds.COMPARE_ELEMENTS
        if isinstance(left, NamedType) and not left.symbol.is_interface and left.symbol.host is None:
            return "Compare the fields that matter, or declare the type as a `[struct]`."
    return ""


def cast_hint(source: Type, target: Type) -> str:
    if target is STRING and (source is BOOL or literals.is_numeric(source)):
        return 'To get its text, put it in a hole: `$"{value}"`.'
    if source is STRING and literals.is_numeric(target) and target is not CHAR:
        return "To read a number from text, use `.parse_i32()`, `.parse_i64()` or `.parse_f64()`."
    if source is STRING and target is CHAR.array():
        return "Use `.chars()`."
    if source is BOOL and literals.is_numeric(target):
        return "Write `if condition { 1 } else { 0 }`."
    if target is BOOL and literals.is_numeric(source):
        return "Compare it instead: `!= 0`."
    if isinstance(source, TypeParameter) or isinstance(target, TypeParameter):
        return f"Go through `any` to have it checked when the program runs: `as any as {target}`."
    return ""
