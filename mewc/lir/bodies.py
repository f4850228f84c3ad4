"""Lowers the blocks and statements of one function."""

from __future__ import annotations

from typing import Final

import mewc.lir.calls as calls
import mewc.lir.expressions as expressions
import mewc.lir.switches as switches
import mewc.mir.nodes as mir
from mewc.lir.frame import Frame
from mewc.lir.model import Instruction, Method, Op
from mewc.lir.supplied import is_replaceable
from mewc.symbols.operators import Unary
from mewc.symbols.types import VOID, RefType

_MAX_RETURNS: Final = 4


def lower_body(frame: Frame) -> Method:
    code = frame.code
    blocks = frame.body.blocks
    _enter(frame)
    if any([block.handler is not None for block in blocks]):
        _lower_in_regions(frame)
    else:
        _label_blocks(frame)
        _plan_exit(frame)
        for block in blocks:
            _block(frame, block, block.index + 1)
    if frame.exit >= 0:
        code.place(frame.exit)
        if frame.result >= 0:
            code.load_local(0, frame.result)
        code.leave(0, code.method.symbol.result)
    return code.method


def _block(frame: Frame, block: mir.Block, following: int) -> None:
    code = frame.code
    if frame.labels[block.index] >= 0:
        code.place(frame.labels[block.index])
    for statement in block.statements:
        code.statement, code.origin = statement.span, statement.origin
        _statement(frame, statement)
    code.statement, code.origin = block.terminator.span, block.terminator.origin
    _terminator(frame, block.terminator, following)
    frame.release_spills(False)


def _lower_in_regions(frame: Frame) -> None:
    from mewc.lir.regions import Regions

    code = frame.code
    blocks = frame.body.blocks
    frame.labels = [code.new_label(block.role) for block in blocks]
    returns = any([isinstance(block.terminator, mir.Return) for block in blocks])
    if returns:
        _make_exit(frame)
    start = len(code.instructions)
    pieces: list[list[Instruction]] = []
    for block in blocks:
        _block(frame, block, len(blocks))
        pieces.append(code.instructions[start:])
        del code.instructions[start:]
    code.statement = 0
    Regions(frame).arrange(pieces)
    if not returns:
        code.plain(Op.UNREACHABLE, 0, VOID)


def _make_exit(frame: Frame) -> None:
    result = frame.code.method.symbol.result
    frame.exit = frame.code.new_label("exit")
    if result is not VOID:
        frame.result = frame.code.new_temporary("result", result)


def _plan_exit(frame: Frame) -> None:
    """Gives a function that returns a struct in many places one exit, through a local.

    The .NET JIT merges such returns itself, but through memory, in stores and loads whose sizes differ and so stall.
    """
    result = frame.code.method.symbol.result
    if frame.program.is_debug or not frame.unions.is_struct(result):
        return
    if len([block for block in frame.body.blocks if isinstance(block.terminator, mir.Return)]) > _MAX_RETURNS:
        _make_exit(frame)


def _enter(frame: Frame) -> None:
    symbol = frame.code.method.symbol
    parameters = frame.body.parameters
    by_address = calls.takes_union_by_address(frame.unions, symbol)
    for index in range(len(parameters)):
        if index == 0 and by_address:
            frame.receive_by_address(parameters[index])
        else:
            frame.receive(parameters[index])
    if is_replaceable(symbol):
        frame.program.companions.call_replacement(frame.code, symbol)
    for parameter in parameters:
        if parameter.is_shared:
            frame.move_to_cell(parameter)


def _label_blocks(frame: Frame) -> None:
    """Gives a label to each block that is reached by more than falling into it."""
    blocks = frame.body.blocks
    labels = frame.labels = [-1] * len(blocks)
    for block in blocks:
        terminator = block.terminator
        following = block.index + 1
        if isinstance(terminator, mir.Jump):
            if terminator.target.index != following:
                labels[terminator.target.index] = 0
        elif isinstance(terminator, mir.Branch):
            if terminator.then.index != following:
                labels[terminator.then.index] = 0
            if terminator.otherwise.index != following or terminator.otherwise is terminator.then:
                labels[terminator.otherwise.index] = 0
        elif isinstance(terminator, mir.Switch):
            for target in terminator.successors():
                labels[target.index] = 0
    for block in blocks:
        if labels[block.index] == 0:
            labels[block.index] = frame.code.new_label(block.role)


def _statement(frame: Frame, node: mir.Statement) -> None:
    if isinstance(node, mir.Declare):
        expressions.load(frame, node.value)
        frame.declare(node.span, node.local)
        frame.release_spills(isinstance(node.local.type, RefType))
    elif isinstance(node, mir.Assign):
        _assign(frame, node.span, node.place, node.value)
        frame.release_spills(isinstance(node.place.type, RefType))
    elif isinstance(node, mir.Evaluate):
        expressions.load(frame, node.expression)
        if node.expression.type is not VOID:
            frame.code.plain(Op.POP, node.span, node.expression.type)
        frame.release_spills(False)


def _assign(frame: Frame, span: int, place: mir.Expression, value: mir.Expression) -> None:
    code = frame.code
    if isinstance(place, mir.Read):
        frame.begin_store(span, place.local)
        expressions.load(frame, value)
        frame.end_store(span, place.local)
    elif isinstance(place, mir.Field):
        expressions.load_owner(frame, place)
        expressions.load(frame, value)
        store = code.field(Op.STORE_FIELD, place.span, place.receiver.type, place.field)
        store.is_checked = place.check is mir.Check.REQUIRED
    elif isinstance(place, mir.Element):
        expressions.load(frame, place.array)
        expressions.load(frame, place.index)
        expressions.load(frame, value)
        code.plain(Op.STORE_ELEMENT, place.span, place.type).is_checked = place.check is mir.Check.REQUIRED
    else:
        assert isinstance(place, mir.Dereference)
        expressions.load(frame, place.address)
        expressions.load(frame, value)
        code.plain(Op.STORE_INDIRECT, span, place.type)


def _terminator(frame: Frame, node: mir.Terminator, following: int) -> None:
    code = frame.code
    if isinstance(node, mir.Jump):
        if node.target.index != following:
            code.jump(node.span, frame.labels[node.target.index])
    elif isinstance(node, mir.Branch):
        _branch(frame, node, following)
    elif isinstance(node, mir.Return):
        if node.value is not None:
            expressions.load(frame, node.value)
        if frame.exit < 0:
            code.leave(node.span, VOID if node.value is None else node.value.type)
        else:
            if node.value is not None:
                code.store_local(node.span, frame.result)
            code.jump(node.span, frame.exit)
    elif isinstance(node, mir.Switch):
        switches.switch(frame, node, frame.labels[following] if following < len(frame.labels) else -1)
    elif isinstance(node, mir.Fail):
        code.fail(node.span, node.reason)
    elif isinstance(node, mir.Resume):
        if node.error is None:
            code.plain(Op.RESUME, node.span, VOID)
        else:
            expressions.load(frame, node.error)
            code.plain(Op.THROW, node.span, node.error.type)
    else:
        code.statement = 0
        code.plain(Op.UNREACHABLE, node.span, VOID)


def _branch(frame: Frame, node: mir.Branch, following: int) -> None:
    code = frame.code
    condition = node.condition
    goes_then = True
    while isinstance(condition, mir.UnaryOperation) and condition.operator is Unary.NOT:
        condition = condition.operand
        goes_then = not goes_then
    expressions.load(frame, condition)
    if node.then.index == following:
        code.jump_if(node.span, not goes_then, frame.labels[node.otherwise.index])
    else:
        code.jump_if(node.span, goes_then, frame.labels[node.then.index])
        if node.otherwise.index != following:
            code.jump(node.span, frame.labels[node.otherwise.index])
