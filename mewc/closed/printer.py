"""A closed program as text. Operators are written as calls, so that each shows which it is."""

from __future__ import annotations

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import Expression, Statement
from mewc.diagnostics.source import NO_SPAN
from mewc.symbols.spelling import spell_constant

Lines = list[tuple[str, int]]  # Each with its span.


def format_program(program: closed.Program) -> str:
    sections = [_record(layout) for layout in program.records if layout is not program.root]
    sections.append([f"behind {each.type}: {_types(each.members)}" for each in program.layouts if each.members])
    sections += [[text for text, _ in function_lines(function)] for function in program.functions]
    return "\n".join(["".join([line + "\n" for line in lines]) for lines in sections if lines])


def _types(layouts: list[Layout]) -> str:
    return ", ".join([str(layout.type) for layout in layouts])


def _result(layout: Layout) -> str:
    return "" if layout.shape is Shape.VOID else f" -> {layout.type}"


def _record(layout: Layout) -> list[str]:
    record = layout.inside()
    base = "" if record.base is None else f" : {record.base.type}"
    lines = [f"{layout.shape.name.lower()} {layout.type}{base}  // size {record.size}, alignment {record.alignment}"]
    for field in record.fields:
        note = "  // traced" if field.layout.holds_pointers else ""
        lines.append(f"    +{field.offset:<3} {field.name}: {field.layout.type}{note}")
    return lines


def function_lines(function: closed.Function) -> Lines:
    parameters = ", ".join([f"{each.name}: {each.layout.type}" for each in function.parameters])
    notes = [] if function.role is closed.Role.INSTANCE else [function.role.name.lower()]
    if function.needs_location:
        notes.append("can fail at its caller's location")
    heading = f"fn {function.name}({parameters}){_result(function.result)} {{"
    lines = [(f"{heading}  // {', '.join(notes)}" if notes else heading, function.span)]
    lines += [(f"    var {each.name}: {each.layout.type}", NO_SPAN) for each in function.locals]
    _statements(lines, function.body, "    ")
    return [*lines, ("}", NO_SPAN)]


def _statements(lines: Lines, statements: list[Statement], indent: str) -> None:
    for node in statements:
        lines.append((indent + _statement(node), node.span))
        if isinstance(node, closed.Block):
            _statements(lines, node.body, indent)  # Blocks may nest a thousand deep, and are not indented.
            lines.append((f"{indent}}} {node.label}", NO_SPAN))
        elif bodies := node.bodies():
            headings = ["", "} else {"]
            if isinstance(node, closed.Switch):
                headings = [f"case {_list(list(arm.keys))}:" for arm in node.arms] + ["default:"]
            for heading, body in zip(headings, bodies, strict=False):
                if heading and (body or isinstance(node, closed.Switch)):
                    lines.append((indent + heading, NO_SPAN))
                _statements(lines, body, indent + "    ")
            lines.append((indent + "}", NO_SPAN))


def _statement(node: Statement) -> str:
    operands = _list(node.operands)
    if isinstance(node, closed.Store):
        return f"{_expression(node.place)} = {_expression(node.value)}"
    if isinstance(node, closed.Fill):
        return f"{operands}[{node.start}..] = {{ {_list(node.values)} }}"
    if isinstance(node, closed.Evaluate):
        return operands
    if isinstance(node, (closed.Check, closed.Fail)):
        action = f"check {node.failure.name.lower()}" if isinstance(node, closed.Check) else "fail"
        return f"{action}({operands}) at {node.location or 'the caller'}"
    if isinstance(node, closed.SetLocation):
        return f"at {node.location}"
    if isinstance(node, closed.Jump):
        return f"{'break' if isinstance(node, closed.Break) else 'continue'} {node.target.label}"
    if isinstance(node, closed.If):
        return f"if {operands} {{"
    if isinstance(node, closed.Labelled):
        kind = f"switch {operands} " if operands else "loop " if isinstance(node, closed.Loop) else ""
        return f"{node.label}: {kind}{{"
    return f"return {operands}".rstrip() if isinstance(node, closed.Return) else "unreachable"


def _list(nodes: list[Expression]) -> str:
    return ", ".join([_expression(node) for node in nodes])


def _expression(node: Expression) -> str:
    type = node.layout.type
    if isinstance(node, closed.Variable):
        return node.name
    if isinstance(node, closed.Constant):
        if node.number_of is not None:
            return f"#{node.number_of.type}"
        return f"zero<{type}>" if node.value is None else spell_constant(type, node.value)
    if isinstance(node, closed.Member):
        return f"{_expression(node.holder)}.{node.field.name}"
    if isinstance(node, closed.Element):
        return f"{_expression(node.array)}[{_expression(node.index)}]"
    if isinstance(node, closed.Shared):
        return f"shared {type}"
    operands = _list(node.operands)
    if isinstance(node, (closed.Dereference, closed.AddressOf)):
        return f"(*{operands})" if isinstance(node, closed.Dereference) else f"&{operands}"
    if isinstance(node, closed.New):
        return f"new {type} {{ {operands} }}"
    if isinstance(node, closed.FunctionValue):
        return f"@function({node.function.name}, {operands})"
    if isinstance(node, closed.Call):
        return f"{node.function.name}({operands})"
    if isinstance(node, closed.RoutineCall):
        return f"runtime.{node.name}({operands})"
    if isinstance(node, closed.ForeignCall):
        return f"@foreign<{node.function.library}, {node.function.symbol}>({operands})"
    assert isinstance(node, closed.Operation)
    is_open = node.operator.name in ("CONVERT", "RETYPE", "ERASE", "UNERASE", "NEW_ARRAY")
    return f"@{node.operator.name.lower()}{f'<{type}>' if is_open else ''}({operands})"
