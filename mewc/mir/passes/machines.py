"""Turns a function that may wait into a state machine.

The function keeps the code that runs up to a first wait, with its locals where they were. So a call that never waits
makes no frame. A lambda gets the code that runs after a wait, and starts by choosing where to go on. Its captures are
the frame: the locals that are live across some wait, the number of that wait, and the future.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

import mewc.symbols.known_futures as futures
from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import ANYTHING, effects_before
from mewc.mir.analysis.suspensions import suspension_of
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import integer, intrinsic, new_block
from mewc.mir.nodes import (
    Assign,
    Block,
    Branch,
    Call,
    Check,
    Closure,
    Constant,
    Declare,
    Evaluate,
    Expression,
    Field,
    Function,
    Instruction,
    Jump,
    Local,
    NewObject,
    Read,
    Return,
    Rewriter,
    Statement,
    Switch,
)
from mewc.mir.passes.copier import copy_function
from mewc.mir.passes.editing import simplify_graph
from mewc.mir.passes.frame_slots import Life, can_share, share_slots
from mewc.mir.passes.held_addresses import renew_addresses
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.types import BOOL, I32, VOID, NamedType, Type, function_type

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World
    from mewc.mir.program import Program


def may_suspend(uses: Uses) -> bool:
    return uses.function.suspends


def make_machine(program: Program, analyses: Analyses) -> bool:
    function = analyses.function
    world = program.world
    resumed = _split_at_waits(function)
    age: Declare | None = None
    if resumed:
        analyses.forget()
        renew_addresses(analyses, resumed)
        analyses.forget()
        liveness = analyses.liveness()
        waits = {block.index for block in resumed}
        frame: list[Local] = []
        late: list[Local] = []
        lives: list[Life] = []
        for local in function.locals:
            live = liveness.follow(local)  # Not kept: together they take the square of the function's size.
            if not waits.isdisjoint(live):
                frame.append(local)
                variable = analyses.uses().of(local)
                if not variable.is_given and (0 in live or not waits <= live):
                    late.append(local)
                    if can_share(variable, not program.optimize):
                        lives.append(Life(variable, live))
        names = ", ".join([f"`{local.name}`" for local in frame if local.name]) or "no variable"
        slots = share_slots(function, lives)
        frame = list(dict.fromkeys([slots.get(local, local) for local in frame]))
        resume = _make_resume(world, function, frame)
        age = _end_at_first_wait(world, function, frame, resume)
        for local in dict.fromkeys([slots.get(each, each) for each in late]):
            _give_first_value(world, function, local)
        program.remark(function.symbol.span, f"its frame holds {names}")
    _drop_endings(function)
    simplify_graph(function)
    if age is not None and program.optimize:
        analyses.forget()
        _take_age_late(program, analyses, age)
    return True


def _take_age_late(program: Program, analyses: Analyses, age: Declare) -> None:
    """Only a call that waits needs its age, and only before it has started any other future."""
    blocks, uses, graph = analyses.function.blocks, analyses.uses(), analyses.graph()
    pending = [use.site.block.index for use in uses.of(age.local).uses]
    if uses.has_handlers or not pending:
        return
    leading = set(pending)
    while pending:
        earlier = [index for index in graph.predecessors[pending.pop()] if index not in leading]
        leading.update(earlier)
        pending += earlier
    busy = [
        site.block.index
        for site in uses.sites
        if site.block.index in leading and site.node is not age and _may_start_futures(program, uses, site.node)
    ]
    place = analyses.dominators().common(busy)
    for loop in analyses.loops().around(place):
        place = analyses.dominators().parents[loop.header]
    if place > 0:
        blocks[0].statements.remove(age)
        blocks[place].statements.insert(0, age)


def _may_start_futures(program: Program, uses: Uses, node: Instruction) -> bool:
    if isinstance(node, Branch) and isinstance(node.condition, Call):
        if futures.IS_DONE.matches(node.condition.function) and isinstance(node.condition.arguments[0], Read):
            return False
    return ANYTHING in effects_before(program, uses, node, integer(NO_SPAN, 0)).writes


def _split_at_waits(function: Function) -> list[Block]:
    """Makes each wait the last statement of a block, which jumps to an empty one. Gives those."""
    blocks: list[Block] = []
    resumed: list[Block] = []
    for block in function.blocks:
        blocks.append(block)
        statements, end = block.statements, block.terminator
        block.statements = []
        for statement in statements:
            blocks[-1].statements.append(statement)
            if suspension_of(statement) is not None:
                for role in ("resume", "resume"):
                    following = new_block(role)
                    following.handler = block.handler
                    blocks[-1].terminator = Jump(NO_SPAN, following)
                    blocks.append(following)
                resumed.append(blocks[-2])
        blocks[-1].terminator = end
    _set_blocks(function, blocks)
    return resumed


def _set_blocks(function: Function, blocks: list[Block]) -> None:
    function.blocks = blocks
    for index in range(len(blocks)):
        blocks[index].index = index


def _waits(function: Function) -> list[tuple[Block, Call]]:
    found: list[tuple[Block, Call]] = []
    for block in function.blocks:
        wait = suspension_of(block.statements[-1]) if block.statements else None
        if wait is not None:
            found.append((block, wait))
    return found


def _give_first_value(world: World, function: Function, local: Local) -> None:
    """The frame is made in one place, which some paths reach without having set this local."""
    local.is_mutable = True
    zero = Call(local.type, NO_SPAN, world.known_function(known.ZERO), (local.type,), [], Check.NONE)
    function.blocks[0].statements.insert(0, Declare(NO_SPAN, local, zero))


def _set(local: Local, value: Expression) -> Statement:
    return Assign(NO_SPAN, Read(NO_SPAN, local), value)


def _variable(function: Function, type: Type, hint: str) -> Local:
    local = function.add_local("", type, function.span, hint)
    local.is_mutable = True
    return local


def _make_resume(world: World, function: Function, frame: list[Local]) -> Function:
    resume = copy_function(function)
    job = resume.add_local("", world.known_type(futures.JOB).own_type(), function.span, "job")
    resume.symbol = _resume_symbol(function.symbol, job)
    resume.parameters = [job]
    point = _variable(resume, I32, "point")
    future = resume.add_local("", function.symbol.result, function.span, "future")
    resume.captures = [resume.locals[local.index] for local in frame]
    for local in resume.captures:
        local.is_mutable = True
    resume.captures += [point, future]
    for block in resume.blocks:
        end = block.terminator
        if isinstance(end, Return) and end.value is not None:
            block.statements.append(Evaluate(end.span, _finish(world, future, end.value)))
            end.value = None
    targets: list[Block] = []
    for block, wait in _waits(resume):
        arguments = [Read(wait.span, job), *wait.arguments]
        call = Call(VOID, wait.span, world.known_function(futures.WAIT_FOR), (), arguments, Check.PROVEN)
        block.statements[-1:] = [_set(point, integer(NO_SPAN, len(targets))), Evaluate(wait.span, call)]
        targets.append(block.terminator.successors()[0])
        block.terminator = Return(NO_SPAN, None)
    entry = new_block("entry")
    entry.terminator = Jump(NO_SPAN, targets[0])
    if len(targets) > 1:
        keys = list(range(1, len(targets)))
        entry.terminator = Switch(NO_SPAN, Read(NO_SPAN, point), keys, targets[1:], targets[0], Check.NONE)
    _set_blocks(resume, [entry, *resume.blocks])
    for block in _drop_endings(resume):
        block.terminator = Return(NO_SPAN, None)
    _CancelTests(world, job).visit_function(resume)
    simplify_graph(resume)
    resume.lambdas = list(dict.fromkeys(Uses(resume).lambdas))
    return resume


def _resume_symbol(outer: FunctionSymbol, job: Local) -> FunctionSymbol:
    symbol = FunctionSymbol(f"{outer.name}.resume", outer.span, outer.library, Visibility.PRIVATE, FunctionKind.LAMBDA)
    symbol.namespace = outer.namespace
    symbol.owner = outer.owner
    symbol.generics = outer.generics
    symbol.parameters = [Variable("job", outer.span, job.type, False)]
    return symbol


def _finish(world: World, future: Local, returned: Expression) -> Expression:
    """The function returns a finished future, whose value now goes to the one that it has given out."""
    type = future.type
    assert isinstance(type, NamedType)
    span = returned.span
    field = futures.FUTURE_VALUE.of(type)
    if isinstance(returned, NewObject):
        value = returned.values[returned.fields.index(field)]
    else:
        value = Field(type.arguments[0], span, returned, field, Check.PROVEN)
    finish = world.known_function(futures.FINISH)
    return Call(VOID, span, finish, type.arguments, [Read(span, future), value], Check.PROVEN)


def _end_at_first_wait(world: World, function: Function, frame: list[Local], resume: Function) -> Declare:
    """Gives the statement that takes the age of the call."""
    type = function.symbol.result
    span = function.symbol.span
    field = futures.FUTURE_JOB.of(type)
    point = _variable(function, I32, "point")
    awaited = _variable(function, field.type, "awaited")
    catches = _variable(function, BOOL, "catches")
    suspend = new_block("suspend")
    waits = _waits(function)
    for number in range(len(waits)):
        block, wait = waits[number]
        noted = [_set(awaited, wait.arguments[0]), _set(catches, wait.arguments[1])]
        block.statements[-1:] = [*noted, _set(point, integer(NO_SPAN, number))]
        block.terminator = Jump(NO_SPAN, suspend)
    next_age = intrinsic(world, span, futures.NEXT_AGE, [])
    age = function.add_local("", next_age.type, span, "age")
    taking = Declare(NO_SPAN, age, next_age)
    function.blocks[0].statements.insert(0, taking)
    future = function.add_local("", type, span, "future")
    step = Closure(function_type((field.type,), VOID), span, resume, [*frame, point, future])
    job = intrinsic(world, span, futures.START_JOB, [Read(span, age), step, Read(span, awaited), Read(span, catches)])
    value = futures.FUTURE_VALUE.of(type)
    assert isinstance(type, NamedType)
    zero = Call(type.arguments[0], span, world.known_function(known.ZERO), type.arguments, [], Check.NONE)
    suspend.statements = [
        Declare(NO_SPAN, future, NewObject(type, span, [field, value], [Constant(field.type, span, None), zero])),
        Assign(NO_SPAN, Field(field.type, span, Read(span, future), field, Check.PROVEN), job),
    ]
    suspend.terminator = Return(NO_SPAN, Read(span, future))
    _set_blocks(function, [*function.blocks, suspend])
    return taking


def _drop_endings(function: Function) -> list[Block]:
    """Gives the blocks in which a cancelled future ended."""
    found: list[Block] = []
    for block in function.blocks:
        last = block.statements[-1] if block.statements else None
        call = last.expression if isinstance(last, Evaluate) else None
        if isinstance(call, Call) and futures.END_CANCELLED.matches(call.function):
            block.statements.pop()
            found.append(block)
    return found


@final
class _CancelTests(Rewriter):
    """Makes each ask the job. They follow waits, so only the lambda has them."""

    def __init__(self, world: World, job: Local) -> None:
        self.is_cancelling = world.known_function(futures.IS_CANCELLING)
        self.job = job

    def visit(self, expression: Expression) -> Expression:
        if isinstance(expression, Call) and futures.IS_CANCELLED.matches(expression.function):
            return Call(BOOL, expression.span, self.is_cancelling, (), [Read(expression.span, self.job)], Check.PROVEN)
        return super().visit(expression)
