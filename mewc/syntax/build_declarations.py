"""Builds the nodes of declarations and fills the tree, one function for each `-> name` of the grammar."""

from __future__ import annotations

from typing import Any, Final, cast

import mewc.syntax.codes as codes
import mewc.syntax.declarations as ast
from mewc.diagnostics.source import span_start
from mewc.syntax.nodes import Block, Node, Statement
from mewc.syntax.report import report
from mewc.syntax.stack import Stack
from mewc.syntax.tokens import Kind

_FLAGS: Final = {name: flag for flag, name in ast.MODIFIER_NAMES.items()}


def add_declaration(stack: Stack) -> object:
    declaration = cast(ast.Declaration, stack.value(0))
    if declaration.name or isinstance(declaration, ast.ImplDeclaration):
        stack.tree.declarations.append(declaration)
    return None


def add_statement(stack: Stack) -> object:
    statement = stack.value(0)
    if isinstance(statement, Statement):
        stack.tree.statements.append(statement)
    return None


def add_namespace(stack: Stack) -> object:
    tree = stack.tree
    if tree.namespace is not None:
        error = report(tree, codes.MISPLACED_HEADER, stack.span(), "A file has only one `namespace`")
        error.note(tree.namespace.span, "the first is here")
        return None
    if tree.uses or tree.declarations or tree.statements:
        report(
            tree, codes.MISPLACED_HEADER, stack.span(), "`namespace` must come first", "Move it to the top of the file."
        )
    tree.namespace = ast.NamespaceName(stack.span_of(1), stack.items(1))
    return None


def add_use(stack: Stack) -> object:
    tree = stack.tree
    if (tree.declarations or tree.statements) and not stack.repairs:
        title = "`use` must come before declarations and statements"
        report(tree, codes.MISPLACED_HEADER, stack.span(), title, "Move it to the top of the file.")
    tree.uses.append(ast.NamespaceName(stack.span_of(1), stack.items(1)))
    return None


def modifier(stack: Stack) -> object:
    return ast.Modifier(stack.span(), _FLAGS[stack.name(0)])


def attribute(stack: Stack) -> object:
    return ast.Attribute(stack.span(), stack.name(1), stack.span_of(1), stack.items(2))


def prefixed(stack: Stack) -> object:
    declaration = cast(ast.Declaration, stack.value(1))
    declaration.span = stack.span()
    prefixes: list[Node] = stack.items(0)
    modifiers: list[ast.Modifier] = []
    attributes: list[ast.Attribute] = []
    for prefix in prefixes:
        if isinstance(prefix, ast.Modifier):
            _add_modifier(stack, declaration, prefix)
            modifiers.append(prefix)
        elif isinstance(prefix, ast.Attribute) and prefix.name:
            attributes.append(prefix)
        if stack.docs and not declaration.doc:
            declaration.doc = _doc_at(stack, span_start(prefix.span))
    declaration.written_modifiers = modifiers
    if attributes:
        declaration.attributes = attributes
    return declaration


def _add_modifier(stack: Stack, declaration: ast.Declaration, written: ast.Modifier) -> None:
    if declaration.modifiers & written.flag:
        title = f"`{ast.MODIFIER_NAMES[written.flag]}` is written twice"
        report(stack.tree, codes.REPEATED_MODIFIER, written.span, title, "Remove one.")
    elif written.flag & (ast.PUB | ast.INTERNAL) and declaration.modifiers & (ast.PUB | ast.INTERNAL):
        title = "A declaration cannot be both `pub` and `internal`"
        report(stack.tree, codes.REPEATED_MODIFIER, written.span, title, "Remove one.")
    else:
        declaration.modifiers |= written.flag


def _doc_at(stack: Stack, offset: int) -> str:
    lines = stack.docs.get(offset)
    return "" if lines is None else "\n".join(lines)


def finish(stack: Stack, declaration: ast.Declaration) -> object:
    declaration.is_damaged = stack.is_damaged() or stack.has_losses()
    if stack.docs:
        declaration.doc = _doc_at(stack, stack.start)
    return declaration


def _named(stack: Stack, symbol: int) -> list[Any]:
    """The members or cases, without those that lack a name."""
    members: list[ast.Declaration] = stack.items(symbol)
    return [member for member in members if member.name] if stack.repairs else members


def body_of(stack: Stack, symbol: int) -> Block | None:
    """What was repaired between a body's own braces is no damage to anything around it."""
    body = cast("Block | None", stack.value(symbol))
    if body is not None and (stack.repairs or stack.losses):
        stack.repairs = stack.outside(symbol, stack.repairs)
        stack.losses = stack.outside(symbol, stack.losses)
    return body


def function_declaration(stack: Stack) -> object:
    function = ast.FunctionDeclaration(
        stack.span(),
        stack.name(1),
        stack.span_of(1),
        stack.items(2),
        stack.items(3),
        stack.optional_type(4),
        body_of(stack, 5),
    )
    return finish(stack, function)


def type_parameter(stack: Stack) -> object:
    return ast.TypeParameter(stack.span(), stack.name(0), stack.span_of(0), stack.optional_items(2))


def parameter(stack: Stack) -> object:
    return ast.Parameter(
        stack.span(),
        stack.name(1),
        stack.span_of(1),
        stack.is_written(0),
        stack.is_written(3),
        stack.type(4),
        stack.optional_expression(5),
    )


def out_parameter(stack: Stack) -> object:
    written = ast.Parameter(stack.span(), stack.name(1), stack.span_of(1), False, False, stack.type(3), None)
    written.is_output = True
    return written


def const_declaration(stack: Stack) -> object:
    return finish(
        stack, ast.ConstDeclaration(stack.span(), stack.name(1), stack.span_of(1), stack.type(3), stack.expression(5))
    )


def type_declaration(stack: Stack) -> object:
    span, name, name_span = stack.span(), stack.name(1), stack.span_of(1)
    parameters, members = stack.items(2), _named(stack, stack.length - 1)
    keyword = stack.slot(0).kind
    if keyword == Kind.TYPE:
        return finish(stack, ast.TypeDeclaration(span, name, name_span, parameters, members))
    if keyword == Kind.UNION:
        return finish(stack, ast.UnionDeclaration(span, name, name_span, parameters, members))
    return finish(stack, ast.InterfaceDeclaration(span, name, name_span, parameters, members))


def case_declaration(stack: Stack) -> object:
    return finish(stack, ast.CaseDeclaration(stack.span(), stack.name(0), stack.span_of(0), stack.optional_items(1)))


def impl_declaration(stack: Stack) -> object:
    last = stack.length - 1
    interface = stack.type(1) if last > 2 else None
    return finish(stack, ast.ImplDeclaration(stack.span(), interface, stack.type(last - 1), _named(stack, last)))


def field_declaration(stack: Stack) -> object:
    return finish(
        stack,
        ast.FieldDeclaration(
            stack.span(), stack.name(1), stack.span_of(1), stack.type(3), stack.optional_expression(4)
        ),
    )


def associated_declaration(stack: Stack) -> object:
    value = stack.type(3) if stack.length > 3 else None
    return finish(stack, ast.AssociatedTypeDeclaration(stack.span(), stack.name(1), stack.span_of(1), value))


def accessor(stack: Stack) -> object:
    return stack.name(0), ast.Accessor(stack.span(), stack.span_of(0), body_of(stack, 1))


def property_declaration(stack: Stack) -> object:
    node = ast.PropertyDeclaration(stack.span(), stack.name(1), stack.span_of(1), stack.type(3), None, None)
    accessors: list[tuple[str, ast.Accessor]] = stack.items(5)
    for word, written in accessors:
        if word == "get" and node.getter is None:
            node.getter = written
        elif word == "set" and node.setter is None:
            node.setter = written
        elif not stack.is_damaged():
            title = (
                f"This property has two `{word}`s"
                if word in ("get", "set")
                else f"Expected `get` or `set`, found `{word}`"
            )
            report(stack.tree, codes.BAD_ACCESSOR, written.name_span, title)
            stack.tree.garbled.append((stack.start, stack.end))
    return finish(stack, node)
