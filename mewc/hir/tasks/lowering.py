"""Writes the program that a build file stands for. `mew emit hir build.mew` shows it.

    task page(options: Options) : banner            let $2 = $graph.task("page", |$plan| {
        out html = file("page.html")                    let options: Options = $graph.context;
    {                                                   let banner = $1.files().get();
        write_text(html, banner)?;                      let html = file("page.html");
    }                                                   $plan.output(.file(html));
                                                        $plan.run(|| { write_text(html, banner)?; return .ok(()); });
                                                        return || page$new(html);
                                                    }, $1.info);

`page$new` makes the record of its outputs.
"""

from __future__ import annotations

import mewc.hir.tasks.quoting as q
import mewc.syntax.declarations as declarations
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import NO_SPAN
from mewc.hir.declarations.scopes import FileScope, Scope
from mewc.hir.declarations.world import World
from mewc.hir.tasks.checking import check_hooks, check_task, retries_of
from mewc.hir.tasks.code_digests import CodeDigests, text_of, words_in
from mewc.hir.tasks.codes import MISPLACED_TASK
from mewc.hir.tasks.expansions import AddClause, AddItem, Engine, InScope, LatestOutput, ReturnsOk, TextOf
from mewc.hir.tasks.graph import Task, ordered_tasks
from mewc.hir.tasks.records import outputs_of
from mewc.syntax.nodes import Block, Expression, Statement, TypeSyntax, UnitType
from mewc.syntax.statements import Return
from mewc.syntax.tasks import FileClause, HookDeclaration, TaskDeclaration, WhenClause


def entry_statements(world: World, start: FileScope) -> list[Statement]:
    files = [world.files[id] for id in start.library.file_ids]
    if start.tree.statements and not start.tree.is_damaged:
        title, hint = "A program with tasks has no statements at the top level", "Move them into `setup` or a task."
        world.diagnostics.error(MISPLACED_TASK, start.tree.statements[0].span, title, hint)
    hooks = check_hooks(world, files)
    digests = CodeDigests(world, files)
    tasks = ordered_tasks(world, files)
    adding: list[Statement] = []
    if any([each.items is None for task in tasks for each in task.syntax.parameters]):
        adding.append(q.let("$context_text", q.function([], TextOf(q.name("$graph.context"), [], []))))
    for task in tasks:
        check_task(world, task.syntax)
        adding += _add_task(task, digests.of(task.file, task.syntax))
    context: TypeSyntax = UnitType(NO_SPAN)
    setup = q.function([q.parameter("$arguments")], q.case("ok", ast.UnitLiteral(NO_SPAN)))
    for hook, file in hooks:
        if hook.result is not None:
            context = hook.result
            setup = q.function([_typed(hook.parameters[0])], _body([], hook.body, True))
        else:
            adding.append(q.do(InScope(Scope(file, None, None), _add_hook(hook))))
    run = q.member(Engine(), "run_build", [context])
    return [Return(NO_SPAN, q.call(run, setup, q.function([q.parameter("$graph")], q.block(adding))))]


def _typed(written: declarations.Parameter) -> ast.LambdaParameter:
    return ast.LambdaParameter(written.span, written.name, written.name_span, written.is_mutable, written.type)


def _body(first: list[Statement], written: Block, has_value: bool) -> Block:
    ending: list[Statement] = [] if has_value else [Return(NO_SPAN, None)]
    return q.block([q.do(ReturnsOk()), *first, written, *ending], written.span)


def _add_hook(hook: HookDeclaration) -> Expression:
    context, *others = hook.parameters
    given = q.let(context.name, q.name("$context", context.span), context.name_span, context.type)
    parameters = [q.parameter("$context"), *[_typed(each) for each in others]]
    return q.call(f"$graph.{hook.name}", q.function(parameters, _body([given], hook.body, False)))


def _add_task(task: Task, code: str) -> list[Statement]:
    node = task.syntax
    scope = Scope(task.file, None, None)
    item = next((each for each in node.parameters if each.items is not None), None)
    plan = [*_bindings(task), q.do(q.call("$plan.input", q.case("code", q.text(code))))]
    if any([each.items is None for each in node.parameters]):
        plan.append(q.do(q.call("$plan.input", q.case("context", q.call("$context_text")))))
    if retries := retries_of(node):
        plan.append(q.do(q.call("$plan.retry", ast.IntegerLiteral(NO_SPAN, retries, ""))))
    parameters = [q.parameter("$plan")]
    arguments: list[Expression] = []
    earlier: list[Statement] = []
    if item is not None and item.items is not None:
        parameters.append(q.parameter(item.name, item.name_span, item.type))
        plan.append(q.do(AddItem(item.name)))
        arguments.append(_items(task, item.items, earlier, plan))
    plan += _clauses_and_body(node)
    arguments.insert(0, q.function(parameters, q.block(plan, node.span)))
    arguments += [q.name(f"${need.number}.info") for need in task.needs]
    added = q.call("$graph.task" if item is None else "$graph.rule", q.text(task.label), q.text(node.doc), *arguments)
    return [*earlier, q.let(f"${task.number}", InScope(scope, added))]


def _bindings(task: Task, with_needs: bool = True) -> list[Statement]:
    """The context, and each dependency that has a value or outputs, under their names."""
    made = [
        q.let(each.name, q.name("$graph.context", each.span), each.name_span, each.type)
        for each in task.syntax.parameters
        if each.items is None
    ]
    names = [need.syntax.name for need in task.needs]
    for need in task.needs if with_needs else {}:
        node = need.syntax
        value = q.call(f"${need.number}.files")
        if node.result is not None:
            may_be_skipped = any([isinstance(clause, WhenClause) for clause in node.clauses])
            value = q.call(q.member(value, "find" if may_be_skipped else "get"))
        if (node.result is not None or outputs_of(node)) and names.count(node.name) == 1:
            made.append(q.let(node.name, value, node.name_span))
    return made


def _items(task: Task, items: Expression, earlier: list[Statement], plan: list[Statement]) -> Expression:
    """A function that gives a rule's items. They are listed before any task runs, unless they come from one."""
    node = task.syntax
    sources = [need for need in task.needs if need.syntax.name in words_in(text_of(task.file, items))]
    rule = sources[0] if len(sources) == 1 and sources[0].syntax.is_rule else None
    if rule is not None and isinstance(items, ast.MemberAccess) and isinstance(items.target, ast.Name):
        picked = ast.MemberAccess(items.span, q.name("$made"), items.name, items.name_span, [])
        items = q.call(q.member(items.target, "map"), q.function([q.parameter("$made")], picked))
        rest = " ".join([text_of(task.file, part) for part in [*node.clauses, node.body]])
        if rule.syntax.name not in words_in(rest):
            plan.append(q.do(q.call("$plan.only_after", q.name(f"${rule.number}.info"))))
    listing = q.function([], q.block([*_bindings(task, bool(sources)), Return(items.span, items)], node.span))
    if sources:
        return listing
    earlier.append(q.let(f"$list{task.number}", InScope(Scope(task.file, None, None), listing)))
    earlier.append(q.let(f"$items{task.number}", q.call(f"$list{task.number}")))
    return q.function([], q.name(f"$items{task.number}", items.span))


def _clauses_and_body(node: TaskDeclaration) -> list[Statement]:
    plan: list[Statement] = []
    for clause in node.clauses:
        if isinstance(clause, FileClause):
            plan += [q.let(clause.name, clause.value, clause.name_span), q.do(AddClause(clause))]
        elif isinstance(clause, WhenClause):
            holds = q.let("$holds", clause.test, NO_SPAN, q.type_named("bool"))
            plan.append(q.block([holds, q.do(q.call("$plan.when", q.name("$holds")))]))
    body = q.function([], _body([], node.body, node.result is not None))
    given: Expression = ast.UnitLiteral(NO_SPAN)
    if node.result is not None:
        text = q.function([q.parameter("$given")], TextOf(q.name("$given"), [], []))
        plan.append(q.let("$value", q.call(q.member(q.name("$plan"), "give", [node.result]), body, text)))
        given = q.name("$value")
    elif node.body.statements or any([isinstance(clause, FileClause) for clause in node.clauses]):
        plan.append(q.do(q.call("$plan.run", body)))
    if node.result is None and outputs_of(node):
        given = q.call(f"{node.name}$new", *[LatestOutput(clause.name) for clause in outputs_of(node)])
    return [*plan, q.let("$outputs", q.function([], given)), Return(NO_SPAN, q.name("$outputs"))]
