"""The record through which other tasks read a task's outputs. It is generic, so its fields need no written types."""

from __future__ import annotations

import mewc.hir.tasks.quoting as q
import mewc.syntax.declarations as declarations
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import NO_SPAN, make_span, span_file_id
from mewc.syntax.statements import Return
from mewc.syntax.tasks import FileClause, TaskDeclaration


def output_records(declaration: TaskDeclaration) -> list[declarations.Declaration]:
    """The type that holds a task's outputs, and the function that makes one."""
    outputs = outputs_of(declaration)
    if not outputs:
        return []
    name = f"{declaration.name}$outputs"
    generics = [declarations.TypeParameter(NO_SPAN, f"T{index}", NO_SPAN, []) for index in range(len(outputs))]
    types = [q.type_named(generic.name) for generic in generics]
    fields: list[declarations.Declaration] = []
    parameters = []
    for clause, type in zip(outputs, types, strict=True):
        fields.append(declarations.FieldDeclaration(clause.span, clause.name, clause.name_span, type, None))
        fields[-1].modifiers = declarations.PUB
        parameters.append(declarations.Parameter(NO_SPAN, clause.name, NO_SPAN, False, False, type, None))
    record = q.type_named(name, types)
    values = [ast.FieldInitializer(NO_SPAN, clause.name, NO_SPAN, q.name(clause.name)) for clause in outputs]
    body = q.block([Return(NO_SPAN, ast.NewObject(NO_SPAN, record, values))])
    place = make_span(span_file_id(declaration.span), declaration.start, declaration.start)
    return [
        declarations.TypeDeclaration(place, name, place, generics, fields),
        declarations.FunctionDeclaration(place, f"{declaration.name}$new", place, generics, parameters, record, body),
    ]


def outputs_of(declaration: TaskDeclaration) -> list[FileClause]:
    named = {each.name: each for each in declaration.clauses if isinstance(each, FileClause) and each.is_output}
    return [clause for clause in named.values() if clause.name]
