"""A function as WebAssembly, whose control flow nests as the closed program's does."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Shape
from mewc.closed.nodes import Expression, Failure, Statement
from mewc.diagnostics.source import NO_SPAN
from mewc.wasm import scalars
from mewc.wasm.addresses import AddressVariables, Choices, addresses_in, united
from mewc.wasm.context import Context, Copy
from mewc.wasm.expressions import Expressions
from mewc.wasm.module import RARELY_IF, Function
from mewc.wasm.places import Kind, Place

_FEWEST_IN_TABLE: Final = 4
_MOST_GAPS: Final = 16  # In a table of jumps, for each key.
_LONGEST_TABLE: Final = 65_000  # Hosts allow few more.


@final
class FunctionPrinter:
    def __init__(self, context: Context, copy: Copy) -> None:
        self.context = context
        self.copy = copy
        self.function = Function(copy.name)
        self.code = self.function.code
        self.values = Expressions(context, self.function)
        self._given_back: list[Place] = []
        self._variables = AddressVariables(self.function)
        self._choices: Choices = {}  # At this point.
        self._arrivals: dict[str, list[Choices]] = {}  # By label, at each Break.
        self._repeats: dict[str, Choices] = {}  # At the start of each loop, as far as is known.
        self._has_learned = False  # More of that, since the loop was printed.

    def print(self) -> Function:
        context, source, function = self.context, self.copy.function, self.function
        context.origin, function.symbol = self.copy.origin, source.symbol
        self._receive()
        function.results = context.slots.types([source.result])
        function.results += [cell.slot.type for place in self._given_back for cell in place.cells]
        received = {variable: {0: place} for variable, place in self.values.addresses.items()}
        while not self.code or self._has_learned:
            self._has_learned, function.spans = False, {}
            self.code.clear()
            if source.frame_name:
                self.code.extend([context.location(source.frame_name), context.call("enter")])
            self._branch(source.body, received)
        if self.code[-1] != "return" and self.code[-1] != "unreachable":
            self.code.append("unreachable")
        return function

    def _receive(self) -> None:
        values, source, parameters = self.values, self.copy.function, self.function.parameters
        addresses = [each for each in source.parameters if each.layout.shape is Shape.ADDRESS]
        for each in source.parameters:
            if each not in addresses:
                values.variables[each] = values.declare(each.name, each.layout, parameters)
        for each, place in zip(addresses, self.copy.places, strict=True):
            if place.kind is Kind.LOCAL:
                values.addresses[each] = values.declare(each.name, each.layout.parts[0], parameters)
                if self.context.writers.includes(source):
                    self._given_back.append(values.addresses[each])
            else:
                names = [f"${each.name}~{role}" for role in ["holder", "index"][: len(place.holders)]]
                parameters.extend(zip(names, place.holder_types, strict=True))
                values.addresses[each] = place.held_in(names)

    def _statements(self, statements: list[Statement]) -> None:
        for node in statements:
            if node.span != NO_SPAN:
                self.function.spans[len(self.code)] = node.span
                if self.copy.function.is_users:
                    self.context.origin = node.span
            if isinstance(node, closed.If):
                self._if(node)
            elif isinstance(node, closed.Labelled):
                self._labelled(node)
            elif isinstance(node, closed.Store) and node.place.layout.shape is Shape.ADDRESS:
                places = self._for_each_choice(node, addresses_in([node.value]))
                self._choices = {**self._choices, node.place: places}
            elif self._variables.are_stored():
                self._for_each_choice(node, addresses_in(node.operands))
            else:
                self._simple(node)
            self.values.release()

    def _for_each_choice(self, node: Statement, addresses: list[Expression]) -> dict[int, Place]:
        """Prints it for each place that its addresses may lead to. Gives where one that it stores may lead."""
        if not addresses:
            if isinstance(node, closed.Store) and node.place.layout.shape is Shape.ADDRESS:
                return self._variables.point(node.place, self.values.pointee(node.value))
            self._simple(node)
            return {}
        stored: dict[int, Place] = {}
        choices = self._choices.get(addresses[0], {})
        for number, place in choices.items():
            if len(choices) > 1:
                selector = self._variables.selector(addresses[0])
                self.code.extend(["local.get " + selector, f"i32.const {number}", "i32.eq", "if"])
            self.values.addresses[addresses[0]] = place
            stored.update(self._for_each_choice(node, addresses[1:]))
            if len(choices) > 1:
                self.code.append("else")
        if len(choices) != 1:
            self.code.extend(["unreachable", *["end"] * len(choices)])
        return stored

    def _subject(self, value: Expression) -> Expression:
        """What a branch depends on, in a variable if it has to be worked out for several places."""
        if not self._variables.are_stored() or not (addresses := addresses_in([value])):
            return value
        variable = closed.Variable(f"~{len(self.function.locals)}", value.layout, closed.READS_VARIABLES)
        self.values.place(variable)
        self._for_each_choice(closed.Store(variable, value), addresses)
        return variable

    def _simple(self, node: Statement) -> None:
        code, values, context = self.code, self.values, self.context
        if isinstance(node, closed.Store):
            self._store(node.place, node.value)
        elif isinstance(node, closed.Check):
            self._check(node)
        elif isinstance(node, closed.Return):
            if node.operands:
                values.push(node.operands[0])
            for place in self._given_back:
                place.read(code)
            code.extend([context.call("leave"), "return"] if self.copy.function.frame_name else ["return"])
        elif isinstance(node, closed.Evaluate):
            values.push(node.value)
            code.extend(["drop"] * len(context.slots.of(node.value.layout)))
        elif isinstance(node, closed.Jump):
            code.append("br " + self._jump(node))
        elif isinstance(node, closed.SetLocation):
            code.extend([context.location(node.location), "global.set " + context.runtime.use("location")])
        elif isinstance(node, closed.Fail):
            values.push(node.reason)
            code.extend([context.location(node.location), context.call("fail"), "unreachable"])
        elif isinstance(node, closed.Fill):
            self._fill(node)
        else:
            assert isinstance(node, closed.Unreachable)
            code.append("unreachable")

    def _jump(self, node: closed.Jump) -> str:
        if isinstance(node, closed.Continue):
            return self._repeat(node.target)
        self._arrivals[node.target.label].append(self._choices)
        return "$" + node.target.label

    def _repeat(self, loop: closed.Labelled) -> str:
        known = self._repeats[loop.label]
        self._repeats[loop.label] = united([known, self._choices])
        self._has_learned = self._has_learned or self._repeats[loop.label] is not known
        return f"${loop.label}.again"

    def _store(self, target: Expression, value: Expression) -> None:
        code, values = self.code, self.values
        place = values.place(target)
        if place.kind is Kind.LOCAL:
            values.push(value)
            place.pop(code)
        elif len(place.cells) == 1:
            place.locate(place.cells[0], code)
            values.push(value)
            place.write(place.cells[0], code)
        else:
            for cell, atom in zip(place.cells, values.atoms(value), strict=True):
                place.locate(cell, code)
                code.append(atom)
                place.write(cell, code)

    def _branch(self, body: list[Statement], choices: Choices) -> list[Choices]:
        self._choices = choices
        self._statements(body)
        return [self._choices] if closed.completes(body) else []

    def _if(self, node: closed.If) -> None:
        self.values.push(self._subject(node.condition))
        self.values.release()
        if way := node.sole_jump():
            self.code.append("br_if " + self._jump(way))
            return
        before = self._choices
        self.code.append("if")
        arrivals = self._branch(node.then, before)
        if node.otherwise:
            self.code.append("else")
        self._choices = united(arrivals + self._branch(node.otherwise, before))
        self.code.append("end")

    def _labelled(self, node: closed.Labelled) -> None:
        code = self.code
        arrivals: list[Choices] = []
        self._arrivals[node.label] = arrivals
        code.append("block $" + node.label)
        if isinstance(node, closed.Loop):
            code.append(f"loop ${node.label}.again")
            self._repeats[node.label] = united([self._choices, self._repeats.get(node.label, {})])
            if self._branch(node.body, self._repeats[node.label]):
                code.append("br " + self._repeat(node))
            code.append("end")
        else:
            before = self._choices
            if isinstance(node, closed.Switch):
                self._choose(node)
                for arm in node.arms:
                    code.append("end")
                    if ends := self._branch(arm.body, before):
                        arrivals.extend(ends)
                        code.append("br $" + node.label)
                code.append("end")
            arrivals.extend(self._branch(node.body, before))
        code.append("end")
        self._choices = united(arrivals)

    def _choose(self, switch: closed.Switch) -> None:
        """Opens a block for each arm, after whose end that arm comes, and jumps out of the right one."""
        code, default = self.code, f"${switch.label}.default"
        labels = [f"${switch.label}.{number}" for number in range(len(switch.arms))]
        code.extend(["block " + label for label in [default, *labels[::-1]]])
        targets = {int(key.value or 0): labels[index] for index, arm in enumerate(switch.arms) for key in arm.keys}
        subject = self.values.atoms(self._subject(switch.operands[0]))[0]
        self.values.release()
        widest = min(len(targets) * _MOST_GAPS, _LONGEST_TABLE)
        if len(targets) >= _FEWEST_IN_TABLE and max(targets) - min(targets) < widest:
            table = [targets.get(key, default) for key in range(min(targets), max(targets) + 1)]
            code.extend([subject, f"i32.const {min(targets)}", "i32.sub", f"br_table {' '.join(table)} {default}"])
        else:
            for key, label in targets.items():
                code.extend([subject, f"i32.const {key}", "i32.eq", "br_if " + label])
            code.append("br " + default)

    def _fail_if(self, failure: Failure, location: str) -> None:
        context = self.context
        reason = "global.get " + context.module.text(closed.REASONS[failure])
        self.code.extend([RARELY_IF, reason, context.location(location), context.call("fail"), "unreachable", "end"])

    def _check(self, node: closed.Check) -> None:
        values, failure, first = self.values, node.failure, node.operands[0]
        if failure is Failure.NULL:
            values.is_null(first)
        elif failure is Failure.INDEX:
            values.is_null(first)
            self._fail_if(Failure.NULL, node.location)
            values.push(node.operands[1])
            values.length(first)
            self.code.extend(["i32.lt_u", "i32.eqz"])  # As hosts word their own check, which they can then drop.
        else:
            values.push(first)
        self._fail_if(failure, node.location)

    def _fill(self, node: closed.Fill) -> None:
        code, values, data = self.code, self.values, self.context.module.data
        array, rows = values.atoms(node.array)[0], [values.atoms(value) for value in node.values]
        for number, cell in enumerate(values.columns(node.array.layout)):
            column = [array, cell.opening] if cell.opening else [array]
            if cell.slot.is_number:
                code.extend([*column, f"i32.const {node.start}", "i32.const 0", f"i32.const {len(rows)}"])
                segment = data.setdefault(scalars.packed(cell.slot, [row[number] for row in rows]), len(data))
                code.append(f"array.init_data {self.context.slots.column(cell.slot)} {segment}")
            else:
                for index, row in enumerate(rows):
                    code.extend([*column, f"i32.const {node.start + index}", row[number], cell.write])
