"""A function as C. A jump that `break` or `continue` cannot make is a `goto`, so a Block needs no braces."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Shape
from mewc.closed.names import Scope
from mewc.closed.nodes import Failure, Role, Statement
from mewc.closed.values import negated
from mewc.diagnostics.source import NO_SPAN
from mewc.native.calling import Spreading, is_spread
from mewc.native.declarations import Declarations, parameter_list
from mewc.native.expressions import POSTFIX, PREFIX, Expressions
from mewc.native.literals import quoted
from mewc.native.names import variable_name

_INDENT: Final = "    "


def _specifiers(function: closed.Function) -> str:
    cold = "MEW_COLD " if function.is_cold else ""
    if function.role is Role.WRAPPER:
        return "MEW_INLINE "
    if function.role is Role.PART:
        return "static MEW_APART " + cold
    if function.never_returns:
        return "static _Noreturn " + cold
    return "static inline " if function.is_worth_inlining() else "static " + cold


def is_inline(function: closed.Function) -> bool:
    return "inline" in _specifiers(function).lower()


def _location(location: str) -> str:
    return quoted(location) if location else "MEW_CALLER"


@final
class FunctionPrinter:
    def __init__(self, declarations: Declarations, function: closed.Function) -> None:
        self.declarations = declarations
        self.function = function
        names = Scope()
        variables = {each: names.claim(variable_name(each.name)) for each in function.parameters + function.locals}
        self.expressions = Expressions(declarations, variables)
        declared = [declarations.declare(each.layout, variables[each]) for each in function.parameters]
        self.name = f"fn_{function.name}"  # Of the C function that has the body.
        signature = declarations.declare(function.result, f"{self.name}({parameter_list(declared)})")
        self.heading = _specifiers(function) + signature
        self.prototypes = [self.heading + ";"]
        self.prologue: list[str] = []
        is_called = function.role is Role.INSTANCE and not function.never_returns and not function.is_worth_inlining()
        if is_called and not declarations.program.is_debug:
            if any([is_spread(each.layout) for each in function.parameters]):
                spreading = Spreading(declarations, {each: variables[each] for each in function.parameters}, names)
                self._spread(spreading, signature)
        self.lines: list[tuple[str, int]] = []
        self._labels: set[str] = set()  # Those that a `goto` names.
        self._loop: Statement | None = None  # What `continue` and `break` would act on.
        self._breakable: Statement | None = None

    def _spread(self, spreading: Spreading, helper: str) -> None:
        declarations, function = self.declarations, self.function
        name = self.name = declarations.name("Spread", function, function.name)[0]
        heading = declarations.declare(function.result, f"{name}({parameter_list(spreading.parameters)})")
        call = ("" if function.result.shape is Shape.VOID else "return ") + f"{name}({', '.join(spreading.arguments)})"
        self.heading = _specifiers(function) + heading
        self.prototypes = [self.heading + ";", f"MEW_INLINE {helper} {{ {call}; }}"]
        self.prologue = spreading.prologue

    def print(self) -> list[tuple[str, int]]:
        function, lines = self.function, self.lines
        lines.append((self.heading + " {", function.span))
        lines.extend([(_INDENT + line, NO_SPAN) for line in self.prologue])
        for each in function.locals:
            lines.append((f"{_INDENT}{self.declarations.declare(each.layout, self.expressions.text(each))};", NO_SPAN))
        if function.frame_name:
            lines.append((f"{_INDENT}MEW_FRAME({quoted(function.frame_name)});", function.span))
        if len(lines) > 2:
            lines.append(("", NO_SPAN))
        self._statements(function.body, _INDENT)
        lines.append(("}", lines.pop()[1] if lines[-1][0] == _INDENT + "return;" else NO_SPAN))
        return lines

    def _statements(self, statements: list[Statement], indent: str) -> None:
        for node in statements:
            if isinstance(node, closed.If):
                self._if(node, indent, indent)
            elif isinstance(node, closed.Labelled):
                self._labelled(node, indent)
            else:
                self.lines.append((f"{indent}{self._simple(node)};", node.span))

    def _if(self, node: closed.If, indent: str, opening: str) -> None:
        head = f"{opening}if ({self.expressions.text(node.condition)})"
        then, otherwise = node.then, node.otherwise
        if opening == indent and not otherwise and len(then) == 1 and _is_bare_exit(then[0]):
            self.lines.append((f"{head} {self._simple(then[0])};", node.span))
            return
        self.lines.append((head + " {", node.span))
        self._statements(then, indent + _INDENT)
        if len(otherwise) == 1 and isinstance(inner := otherwise[0], closed.If):
            self._if(inner, indent, indent + "} else ")
            return
        if otherwise:
            self.lines.append((indent + "} else {", NO_SPAN))
            self._statements(otherwise, indent + _INDENT)
        self.lines.append((indent + "}", NO_SPAN))

    def _labelled(self, node: closed.Labelled, indent: str) -> None:
        outer_loop, outer_breakable = self._loop, self._breakable
        if isinstance(node, closed.Block):
            self._statements(node.body, indent)
        else:
            self._breakable = node
            if isinstance(node, closed.Switch):
                self._switch(node, indent)
            else:
                self._loop = node
                self._repeat(node, indent)
            self.lines.append((indent + "}", NO_SPAN))
        self._loop, self._breakable = outer_loop, outer_breakable
        self._place(_end_of(node), indent)

    def _repeat(self, loop: closed.Labelled, indent: str) -> None:
        body, head, span = loop.body, "for (;;) {", loop.span
        if body and isinstance(first := body[0], closed.If):
            if isinstance(way := first.sole_jump(), closed.Break) and way.target is loop:
                body, head, span = body[1:], f"while ({self.expressions.text(negated(first.condition))}) {{", first.span
        self.lines.append((indent + head, span))
        self._statements(body, indent + _INDENT)
        self._place(loop.label + "_again", indent + _INDENT)

    def _switch(self, switch: closed.Switch, indent: str) -> None:
        self.lines.append((f"{indent}switch ({self.expressions.text(switch.operands[0])}) {{", switch.span))
        headings = [" ".join([f"case {self.expressions.text(key)}:" for key in arm.keys]) for arm in switch.arms]
        for heading, body in zip([*headings, "default:"], switch.bodies(), strict=True):
            if body or heading != "default:":
                self.lines.append((indent + heading, NO_SPAN))
                self._statements(body, indent + _INDENT)
                if closed.completes(body):
                    self.lines.append((f"{indent}{_INDENT}break;", NO_SPAN))

    def _goto(self, label: str) -> str:
        self._labels.add(label)
        return "goto " + variable_name(label)

    def _place(self, label: str, indent: str) -> None:
        if label in self._labels:
            self.lines.append((f"{indent[len(_INDENT) :]}{variable_name(label)}:;", NO_SPAN))

    def _simple(self, node: Statement) -> str:
        expressions = self.expressions
        if isinstance(node, closed.Store):
            return f"{expressions.text(node.place)} = {expressions.value(node.value)}"
        if isinstance(node, closed.Check):
            return self._check(node)
        if isinstance(node, closed.Return):
            return "return " + expressions.value(node.operands[0]) if node.operands else "return"
        if isinstance(node, closed.Evaluate):
            return ("" if node.value.layout.shape is Shape.VOID else "(void)") + expressions.text(node.value, PREFIX)
        if isinstance(node, closed.SetLocation):
            return f"MEW_AT({quoted(node.location)})"
        if isinstance(node, closed.Break):
            return "break" if node.target is self._breakable else self._goto(_end_of(node.target))
        if isinstance(node, closed.Continue):
            return "continue" if node.target is self._loop else self._goto(node.target.label + "_again")
        if isinstance(node, closed.Fail):
            return f"mew_fail_with({expressions.text(node.reason)}, {_location(node.location)})"
        if isinstance(node, closed.Fill):
            table = self.declarations.table(node.values[0].layout, [expressions.text(value) for value in node.values])
            array = expressions.text(node.array, POSTFIX)
            return f"MEW_MOVE_ITEMS(&{array}.items[{node.start}], {table}, sizeof {table})"
        return "MEW_UNREACHABLE"

    def _check(self, check: closed.Check) -> str:
        location = _location(check.location)
        if check.failure is Failure.NULL:
            return f"MEW_CHECK_NULL({self.expressions.pointer(check.operands[0])}, {location})"
        texts = [self.expressions.text(operand) for operand in check.operands]
        if check.failure is Failure.INDEX:
            array, index = [f"({text})" if "{" in text else text for text in texts]  # Its commas would part arguments.
            return f"MEW_CHECK_INDEX({array}, {index}, {location})"
        return f"if ({texts[0]}) mew_fail_because({quoted(closed.REASONS[check.failure])}, {location})"


def _is_bare_exit(node: Statement) -> bool:
    return isinstance(node, (closed.Jump, closed.Return, closed.Unreachable)) and not node.operands


def _end_of(node: closed.Labelled) -> str:
    return node.label if isinstance(node, closed.Block) else node.label + "_end"
