"""The forms that the grammar takes for a task or a hook, but that mean nothing."""

from __future__ import annotations

from typing import Final

import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_bodies as type_bodies
import mewc.hir.tasks.codes as codes
import mewc.syntax.declarations as syntax
from mewc.hir.declarations.codes import BAD_ATTRIBUTE, DUPLICATE_NAME, MISPLACED_MODIFIER
from mewc.hir.declarations.scopes import FileScope
from mewc.hir.declarations.world import World
from mewc.syntax.expressions import IntegerLiteral
from mewc.syntax.tasks import FileClause, HookDeclaration, TaskDeclaration

_MOST_RETRIES: Final = 1_000_000
_HOOK_FORMS: Final = {
    "setup": "setup(args: string[]) -> Context",
    "before": "before(context: Context, task: BuildTask)",
    "after": "after(context: Context, task: BuildTask, ok: bool)",
    "teardown": "teardown(context: Context, ok: bool)",
}


def retries_of(node: TaskDeclaration) -> int:
    written = modifiers.attribute(node, "retries")
    count = written.arguments[0] if written is not None and len(written.arguments) == 1 else None
    return min(count.value, _MOST_RETRIES) if isinstance(count, IntegerLiteral) else 0


def check_task(world: World, node: TaskDeclaration) -> None:
    what = "a rule" if node.is_rule else "a task"
    modifiers.check_modifiers(world, node, syntax.PUB | syntax.INTERNAL, what, MISPLACED_MODIFIER)
    for written in node.attributes:
        is_count = len(written.arguments) == 1 and isinstance(written.arguments[0], IntegerLiteral)
        if written is not modifiers.attribute(node, "retries") or not is_count:
            world.diagnostics.error(BAD_ATTRIBUTE, written.span, f"The only attribute of {what} is `[retries(3)]`")
    if node.is_damaged:
        return
    shape = [each.items is not None for each in node.parameters]
    title = hint = ""
    if node.is_rule and shape not in ([True], [False, True]):
        title, hint = (
            "A rule takes one item, after the context if it wants that",
            'Write `(source: File in glob("*.c"))`.',
        )
    elif not node.is_rule and shape not in ([], [False]):
        title, hint = "A task takes the context, or nothing", "To repeat it for each of some items, make it a `rule`."
    elif node.result is not None and (node.is_rule or any([isinstance(each, FileClause) for each in node.clauses])):
        title = "A rule has no value" if node.is_rule else "A task with a value has no `in` or `out`"
        hint = "A value is not kept between builds. Write it to a file, and name that with `out`."
    if title:
        world.diagnostics.error(codes.BAD_TASK, node.name_span, title, hint)


def check_hooks(world: World, files: list[FileScope]) -> list[tuple[HookDeclaration, FileScope]]:
    """Gives those that are well formed."""
    first: dict[str, HookDeclaration] = {}
    good = []
    for file in files:
        for node in file.tree.declarations:
            if not isinstance(node, HookDeclaration):
                continue
            modifiers.check_modifiers(world, node, 0, f"`{node.name}`", MISPLACED_MODIFIER)
            modifiers.check_attributes(world, node, [], f"`{node.name}`")
            form = _HOOK_FORMS[node.name]
            is_plain = not any([each.gathers or each.default is not None for each in node.parameters])
            if first.setdefault(node.name, node) is not node:
                type_bodies.report_duplicate(
                    world, DUPLICATE_NAME, node.name, node.name_span, first[node.name].name_span
                )
            elif node.name == "setup" and file is not files[0]:
                world.diagnostics.error(codes.MISPLACED_TASK, node.name_span, "`setup` belongs in the starting file")
            elif is_plain and len(node.parameters) == form.count(":") and (node.result is not None) == ("->" in form):
                good.append((node, file))
            else:
                title = f"`{node.name}` does not have its form"
                world.diagnostics.error(codes.BAD_TASK, node.name_span, title, f"Write `{form} {{ … }}`.")
    return good
