"""Lowers calls, the intrinsics that are instructions, and the making of function values."""

from __future__ import annotations

import mewc.lir.expressions as expressions
import mewc.lir.slices as slices
import mewc.mir.nodes as mir
from mewc.lir.frame import Frame
from mewc.lir.model import FunctionValue, Op
from mewc.lir.unions import Unions
from mewc.symbols import known
from mewc.symbols.host import HostAccess
from mewc.symbols.model import FunctionKind, FunctionSymbol, LibraryKind
from mewc.symbols.types import NamedType, RefType, Type


def call(frame: Frame, node: mir.Call) -> None:
    function = node.function
    if function.library.kind is LibraryKind.STD:
        if _intrinsic(frame, node) if function.kind is FunctionKind.INTRINSIC else slices.read(frame, node):
            return
    arguments = node.arguments
    op = Op.CALL
    is_checked = node.check is mir.Check.REQUIRED
    constraint: Type | None = None
    if function.receiver is not None:
        receiver = arguments[0].type
        if function.kind is FunctionKind.REQUIRED or _is_dispatched_by_host(function, receiver):
            op = Op.CALL_VIRTUAL
            if isinstance(receiver, RefType):
                op = Op.CALL_CONSTRAINED
                constraint = receiver.target
        elif isinstance(receiver, NamedType) and receiver.symbol.is_union:
            is_checked = False  # An unwritten element fails where it is matched, whatever the layout.
    if op is Op.CALL_VIRTUAL and not frame.unions.is_reference(arguments[0].type):
        op = Op.CALL_CONSTRAINED
        constraint = arguments[0].type
        _load_by_address(frame, arguments)
    elif takes_union_by_address(frame.unions, function):
        _load_by_address(frame, arguments)
    else:
        expressions.load_all(frame, arguments)
    instruction = frame.code.call(op, node.span, function, node.type_arguments, node.type)
    instruction.is_checked = is_checked
    instruction.constraint = constraint


def takes_union_by_address(unions: Unions, function: FunctionSymbol) -> bool:
    """MIR passes a union by value, but the method of one that is a struct gets an address, as every struct's does."""
    if function.receiver is None or function.is_extension:
        return False
    owner = function.owner
    return isinstance(owner, NamedType) and owner.symbol.is_union and unions.layout(owner.symbol).is_struct


def _load_by_address(frame: Frame, arguments: list[mir.Expression]) -> None:
    """The receiver is copied unless the other arguments cannot change it."""
    receiver = arguments[0]
    if isinstance(receiver, mir.Read) and (len(arguments) == 1 or not receiver.local.is_mutable):
        frame.load_address(receiver.span, receiver.local)
    else:
        expressions.load_address_of_copy(frame, receiver)
    for index in range(1, len(arguments)):
        expressions.load(frame, arguments[index])


def _is_dispatched_by_host(function: FunctionSymbol, receiver: Type) -> bool:
    host = function.host
    if host is None or host.access is not HostAccess.CALL:
        return False
    if isinstance(receiver, RefType):
        target = receiver.target
        if not isinstance(target, NamedType):
            return function.owner is not target  # A number or a `bool` has methods of its own too.
        return not (target.is_struct and target.symbol.host is host.declaring_type)
    return True


def _intrinsic(frame: Frame, node: mir.Call) -> bool:
    code = frame.code
    function = node.function
    if known.WRITE.matches(function):
        code.join(Op.WRITE, node.span, expressions.load_parts(frame, node.arguments[0]))
    elif known.BUFFER_APPEND.matches(function):
        expressions.load(frame, node.arguments[0])
        code.join(Op.APPEND, node.span, expressions.load_parts(frame, node.arguments[1]))
    elif known.SAME.matches(function) or known.HASH.matches(function) or known.ZERO.matches(function):
        expressions.load_all(frame, node.arguments)
        op = Op.SAME if known.SAME.matches(function) else Op.HASH if known.HASH.matches(function) else Op.ZERO
        code.plain(op, node.span, node.type_arguments[0])
    else:
        return False
    return True


def closure(frame: Frame, node: mir.Closure) -> None:
    code = frame.code
    made = frame.closures.lambda_of(node.function, frame.host)
    if made.captures is not None:
        for index in range(len(node.captured)):
            if node.function.captures[index].is_shared:
                frame.load_stored(node.span, node.captured[index])
            else:
                frame.load(node.span, node.captured[index])
        code.new_object(node.span, made.captures, len(node.captured))
    op = Op.FUNCTION if made.captures is None else Op.CLOSURE
    code.emit(FunctionValue(op, node.span, node.type, made.symbol, tuple(frame.host.generics)))
