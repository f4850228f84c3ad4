"""Turns a function that may wait into a state machine.

The function keeps the code that runs up to a first wait, with its locals where they were. So a call that never waits
makes no frame. A lambda gets the code that runs after a wait, and starts by choosing where to go on. Its captures are
the frame: the locals that are live across some wait, the number of that wait, and the future.
"""

from __future__ import annotations

import mewc.symbols.known_futures as futures
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.declarations.world import World
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import ANYTHING, effects_before
from mewc.mir.analysis.suspensions import blocks_ending_in
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import assignment, choice, integer, new_block, std_call, zero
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
)
from mewc.mir.passes.copier import copy_function
from mewc.mir.passes.editing import simplify_graph
from mewc.mir.passes.frames import choose_frame
from mewc.mir.passes.held_addresses import renew_addresses
from mewc.mir.program import Program
from mewc.mir.values import call_of
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.types import BOOL, I32, VOID, NamedType, function_type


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
        frame, late = choose_frame(program, analyses, resumed)
        resume = _make_resume(world, function, frame)
        age = _end_at_first_wait(world, function, frame, resume)
        for local in late:  # The frame is made in one place, which some paths reach without having set these.
            local.is_mutable = True
            function.blocks[0].statements.insert(0, Declare(NO_SPAN, local, zero(world, NO_SPAN, local.type)))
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
            if isinstance(statement, Evaluate) and call_of(statement.expression, futures.SUSPEND) is not None:
                for role in ("resume", "resume"):
                    following = new_block(role)
                    following.handler = block.handler
                    blocks[-1].terminator = Jump(NO_SPAN, following)
                    blocks.append(following)
                resumed.append(blocks[-2])
        blocks[-1].terminator = end
    function.set_blocks(blocks)
    return resumed


def _make_resume(world: World, function: Function, frame: list[Local]) -> Function:
    resume = copy_function(function)
    job = resume.add_local("", world.known_type(futures.JOB).own_type(), function.span, "job")
    resume.symbol = _resume_symbol(function.symbol, job)
    resume.parameters = [job]
    point = resume.add_variable(I32, function.span, "point")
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
    for block, wait in blocks_ending_in(resume, futures.SUSPEND):
        call = std_call(world, wait.span, futures.WAIT_FOR, [Read(wait.span, job), *wait.arguments], (), Check.PROVEN)
        block.statements[-1:] = [assignment(NO_SPAN, point, integer(NO_SPAN, len(targets))), Evaluate(wait.span, call)]
        targets.append(block.terminator.successors()[0])
        block.terminator = Return(NO_SPAN, None)
    entry = new_block("entry")
    entry.terminator = choice(point, targets)
    resume.set_blocks([entry, *resume.blocks])
    for block in _drop_endings(resume):
        block.terminator = Return(NO_SPAN, None)
    simplify_graph(resume)
    uses = Uses(resume)
    for call in uses.calls:
        if futures.IS_CANCELLED.matches(call.function):  # These follow waits, so only the lambda has them.
            call.function, call.check = world.known_function(futures.IS_CANCELLING), Check.PROVEN
            call.arguments = [Read(call.span, job)]
    resume.lambdas = list(dict.fromkeys(uses.lambdas))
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
    return std_call(world, span, futures.FINISH, [Read(span, future), value], type.arguments, Check.PROVEN)


def _end_at_first_wait(world: World, function: Function, frame: list[Local], resume: Function) -> Declare:
    """Gives the statement that takes the age of the call."""
    type = function.symbol.result
    span = function.symbol.span
    field = futures.FUTURE_JOB.of(type)
    point = function.add_variable(I32, function.span, "point")
    awaited = function.add_variable(field.type, function.span, "awaited")
    catches = function.add_variable(BOOL, function.span, "catches")
    suspend = new_block("suspend")
    for number, (block, wait) in enumerate(blocks_ending_in(function, futures.SUSPEND)):
        noted = [assignment(NO_SPAN, awaited, wait.arguments[0]), assignment(NO_SPAN, catches, wait.arguments[1])]
        block.statements[-1:] = [*noted, assignment(NO_SPAN, point, integer(NO_SPAN, number))]
        block.terminator = Jump(NO_SPAN, suspend)
    next_age = std_call(world, span, futures.NEXT_AGE, [])
    age = function.add_local("", next_age.type, span, "age")
    taking = Declare(NO_SPAN, age, next_age)
    function.blocks[0].statements.insert(0, taking)
    future = function.add_local("", type, span, "future")
    step = Closure(function_type((field.type,), VOID), span, resume, [*frame, point, future])
    job = std_call(world, span, futures.START_JOB, [Read(span, age), step, Read(span, awaited), Read(span, catches)])
    value = futures.FUTURE_VALUE.of(type)
    assert isinstance(type, NamedType)
    blanks = [Constant(field.type, span, None), zero(world, span, type.arguments[0])]
    suspend.statements = [
        Declare(NO_SPAN, future, NewObject(type, span, [field, value], blanks)),
        Assign(NO_SPAN, Field(field.type, span, Read(span, future), field, Check.PROVEN), job),
    ]
    suspend.terminator = Return(NO_SPAN, Read(span, future))
    function.add_block(suspend)
    return taking


def _drop_endings(function: Function) -> list[Block]:
    """Gives the blocks in which a cancelled future ended."""
    found = [block for block, _ in blocks_ending_in(function, futures.END_CANCELLED)]
    for block in found:
        block.statements.pop()
    return found
