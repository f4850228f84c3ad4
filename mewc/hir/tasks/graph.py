"""A program's tasks: which each one needs, an order in which those come first, and what each is called."""

from __future__ import annotations

import os
from collections import Counter
from typing import final

import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_bodies as type_bodies
import mewc.hir.tasks.codes as codes
from mewc.hir.declarations.codes import DUPLICATE_NAME, HIDDEN
from mewc.hir.declarations.scopes import FileScope
from mewc.hir.declarations.world import World
from mewc.symbols.model import Symbol, Visibility
from mewc.syntax.declarations import NamespaceName
from mewc.syntax.tasks import TaskDeclaration


@final
class TaskSymbol(Symbol):
    """What a task's name means to an editor."""

    def __init__(self, syntax: TaskDeclaration) -> None:
        super().__init__(syntax.name, syntax.name_span)
        self.keyword = "rule" if syntax.is_rule else "task"
        self.doc = syntax.doc


@final
class Task:
    """Tasks have names of their own: `task format` and `fn format` do not collide."""

    def __init__(self, syntax: TaskDeclaration, file: FileScope, number: int) -> None:
        self.syntax = syntax
        self.file = file
        self.number = number
        self.symbol = TaskSymbol(syntax)
        self.is_private = modifiers.visibility(syntax) is Visibility.PRIVATE
        self.label = syntax.name  # On the command line.
        self.needs: dict[Task, int] = {}  # With the span where each is named.


def ordered_tasks(world: World, files: list[FileScope]) -> list[Task]:
    written = [(node, file) for file in files for node in file.tree.declarations if isinstance(node, TaskDeclaration)]
    tasks = [Task(node, file, number) for number, (node, file) in enumerate(written)]
    by_name: dict[str, list[Task]] = {}
    for task in tasks:
        world.record(task.symbol.span, task.symbol)
        _enter(world, by_name.setdefault(task.syntax.name, []), task)
    for task in tasks:
        for path in task.syntax.needs:
            need = _find(world, by_name, task.file, path)
            if need is not None:
                world.record(path.parts[-1].span, need.symbol)
                task.needs.setdefault(need, path.parts[-1].span)
    _label(tasks, files[0])
    done: dict[Task, None] = {}
    for task in tasks:
        _visit(world, task, [], done)
    return list(done)


def _enter(world: World, namesakes: list[Task], task: Task) -> None:
    for other in namesakes:
        are_shared = not task.is_private and not other.is_private and other.file.namespace is task.file.namespace
        if are_shared or other.file is task.file:
            type_bodies.report_duplicate(world, DUPLICATE_NAME, task.label, task.symbol.span, other.symbol.span)
            return
    namesakes.append(task)


def _find(world: World, by_name: dict[str, list[Task]], file: FileScope, path: NamespaceName) -> Task | None:
    """In the order of any other name: the file, its namespace, those that it uses, and the global one."""
    qualifier, _, name = path.name.rpartition(".")
    named = [task for task in by_name.get(name, []) if not qualifier or task.file.namespace.full_name == qualifier]
    visible = [task for task in named if task.file is file or not task.is_private]
    steps = [
        [task for task in visible if task.file is file],
        [task for task in visible if qualifier or task.file.namespace is file.namespace],
        [task for task in visible if task.file.namespace in file.uses],
        [task for task in visible if task.file.namespace is world.root],
    ]
    hits = next((step for step in steps if step), [])
    if len(hits) == 1:
        return hits[0]
    if hits:
        hint = f"Write it in full, as `{_full_name(hits[0])}`."
        world.diagnostics.error(codes.UNKNOWN_TASK, path.span, f"Several tasks are called `{name}`", hint)
    elif named and not visible:
        error = world.diagnostics.error(HIDDEN, path.span, f"`{name}` is private to its file", "Declare it `pub`.")
        error.note(named[0].symbol.span, "declared here")
    elif name and not file.is_uncertain:
        hint = f"Add `use {visible[0].file.namespace.full_name};`." if visible else lookup.suggest(name, list(by_name))
        world.diagnostics.error(codes.UNKNOWN_TASK, path.span, f"There is no task `{path.name}`", hint)
    return None


def _full_name(task: Task) -> str:
    return f"{task.file.namespace.full_name}.{task.syntax.name}".removeprefix(".")


def _label(tasks: list[Task], start: FileScope) -> None:
    """Of tasks with one name, those outside the starting file get their namespace, and if need be their file."""
    for with_file in (False, True):
        counts = Counter([task.label for task in tasks])
        for task in tasks:
            if counts[task.label] > 1 and task.file is not start:
                path = os.path.relpath(task.file.tree.file.path, os.path.dirname(start.tree.file.path) or ".")
                task.label = f"{path.replace(os.sep, '/')}:{task.syntax.name}" if with_file else _full_name(task)


def _visit(world: World, task: Task, waiting: list[Task], done: dict[Task, None]) -> None:
    if task in done:
        return
    waiting.append(task)
    for need, span in list(task.needs.items()):
        if need in waiting:
            circle = " needs ".join([f"`{each.label}`" for each in [*waiting[waiting.index(need) :], need]])
            world.diagnostics.error(codes.TASK_CYCLE, span, "These tasks need each other", f"{circle}.")
            del task.needs[need]
        else:
            _visit(world, need, waiting, done)
    done[waiting.pop()] = None
