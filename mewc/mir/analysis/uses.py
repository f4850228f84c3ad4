"""One scan of a function: where each local is defined and used, and what kinds of thing the function contains.

Nothing here points back at what holds it, so that a stale scan is freed without the cycle collector.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from mewc.mir.nodes import (
    AddressOf,
    Assign,
    Block,
    Call,
    Closure,
    Constant,
    Declare,
    Expression,
    Function,
    Instruction,
    Invoke,
    Local,
    Read,
    Rewriter,
)
from mewc.mir.values import call_of, enclosing_struct
from mewc.symbols.known import KnownFunction

if TYPE_CHECKING:
    from mewc.mir.analysis.ssa import Value


@final
@mypyc_attr(acyclic=True)
class Site:
    """A statement or a terminator, with its place."""

    def __init__(self, index: i64, block: Block, node: Instruction, first_use: i64) -> None:
        self.index = index  # In `Uses.sites`.
        self.block = block
        self.node = node
        self.first_use = first_use  # Its stretch of `Uses.uses`.
        self.end_use = first_use
        self.defined: Local | None = None  # The local that it sets as a whole.
        self.has_call = False  # Of a function or a function value.

    def value(self) -> Expression:
        """What a definition gives its local."""
        node = self.node
        if isinstance(node, Declare):
            return node.value
        assert isinstance(node, Assign)
        return node.value


@final
@mypyc_attr(acyclic=True)
class Use:
    def __init__(self, local: Local, node: Expression, user: Expression | None, site: Site) -> None:
        self.local = local
        self.node = node  # A Read, or the Closure that captures the local.
        self.user = user  # The expression whose operand the node is, if it is not the site's own.
        self.site = site
        self.value: Value | None = None  # The SSA analysis fills it in.
        self.is_folded = False  # A pass has just put what it read in its place.


@final
@mypyc_attr(acyclic=True)
class Variable:
    """All that is done with one local."""

    def __init__(self, local: Local) -> None:
        self.local = local
        self.definitions: list[Site] = []
        self.uses: list[Use] = []
        self.is_given = False  # A parameter or a capture.
        self.is_pointed_at = False  # Its address is taken, or a part of it is assigned.
        self.is_in_memory = local.is_shared  # It can change other than at its definitions, or be seen from outside.

    def only_definition(self) -> Site | None:
        is_set_once = len(self.definitions) == 1 and not self.is_given and not self.is_in_memory
        return self.definitions[0] if is_set_once else None


@final
class Uses(Rewriter):
    def __init__(self, function: Function) -> None:
        self.function = function
        self.variables = [Variable(local) for local in function.locals]  # By index.
        self.sites: list[Site] = []  # In the order of the blocks.
        self.first_sites = vec[i64](capacity=len(function.blocks) + 1)  # By block, and then their end.
        self.uses: list[Use] = []  # In the order of the sites.
        self.targets: list[Expression] = []  # The places that are assigned or pointed at, whole or in part.
        self.calls: list[Call] = []
        self.lambdas: list[Function] = []
        self.size: i64 = len(function.blocks)  # With one for each expression.
        self.has_handlers = False
        self._kinds: list[object] = []  # So few that a search is quicker than a set.
        self._user: Expression | None = None
        for local in function.parameters:
            self.variables[local.index].is_given = True
        for local in function.captures:
            self.variables[local.index].is_given = True
            self.variables[local.index].is_in_memory = local.is_mutable
        for block in function.blocks:
            self.first_sites = append(self.first_sites, len(self.sites))
            self.has_handlers = self.has_handlers or block.handler is not None
            for statement in block.statements:
                self._scan(block, statement)
            self._scan(block, block.terminator)
        self.first_sites = append(self.first_sites, len(self.sites))

    def keep_outline(self) -> None:
        """Drops all but what the function contains: its kinds, calls, lambdas and size."""
        self.variables.clear()
        self.sites.clear()
        self.uses.clear()
        self.targets.clear()

    def of(self, local: Local) -> Variable:
        return self.variables[local.index]

    def use_at(self, node: Expression) -> Use | None:
        """None for anything but a read that the scan met."""
        if isinstance(node, Read) and node.index < len(self.uses):
            use = self.uses[node.index]
            if use.node is node:
                return use
        return None

    def sites_in(self, block: int) -> list[Site]:
        return self.sites[self.first_sites[block] : self.first_sites[block + 1]]

    def uses_in(self, site: Site) -> list[Use]:
        return self.uses[site.first_use : site.end_use]

    def results_of(self, entry: KnownFunction) -> list[tuple[Variable, Site, Call]]:
        """The locals that are set only once, to a call of this function."""
        found: list[tuple[Variable, Site, Call]] = []
        for variable in self.variables:
            site = variable.only_definition()
            call = None if site is None else call_of(site.value(), entry)
            if site is not None and call is not None:
                found.append((variable, site, call))
        return found

    def may_call(self, entry: KnownFunction) -> bool:
        return any(entry.matches(call.function) for call in self.calls)

    def has(self, kind: object) -> bool:
        """Whether there is an expression of a class, other than Read and Constant."""
        return any(each is kind for each in self._kinds)

    def _scan(self, block: Block, node: Instruction) -> None:
        site = Site(len(self.sites), block, node, len(self.uses))
        self.sites.append(site)
        if isinstance(node, Declare):
            self._define(site, node.local, node.value)
        elif isinstance(node, Assign):
            place = node.place
            if not isinstance(place, Read):
                self._point_at(place)
                self.visit(place)
                self.visit(node.value)
            else:
                if place.local.is_shared:
                    self.visit(place)  # For its cell.
                self._define(site, place.local, node.value)
        else:
            node.map_operands(self)
        site.end_use = len(self.uses)

    def _define(self, site: Site, local: Local, value: Expression) -> None:
        site.defined = local
        self.variables[local.index].definitions.append(site)
        self.visit(value)

    def _use(self, local: Local, node: Expression) -> None:
        use = Use(local, node, self._user, self.sites[-1])
        self.uses.append(use)
        self.variables[local.index].uses.append(use)

    def _point_at(self, place: Expression) -> None:
        whole = enclosing_struct(place)
        self.targets.append(whole)
        if isinstance(whole, Read):
            variable = self.variables[whole.local.index]
            variable.is_pointed_at = True
            variable.is_in_memory = whole.local.is_mutable

    def visit(self, expression: Expression) -> Expression:
        self.size += 1
        if isinstance(expression, Read):
            expression.index = len(self.uses)
            self._use(expression.local, expression)
        elif not isinstance(expression, Constant):
            kind = type(expression)
            if not self.has(kind):
                self._kinds.append(kind)
            if isinstance(expression, Call):
                self.calls.append(expression)
                self.sites[-1].has_call = True
            elif isinstance(expression, Invoke):
                self.sites[-1].has_call = True
            elif isinstance(expression, AddressOf):
                self._point_at(expression.place)
            elif isinstance(expression, Closure):
                self.lambdas.append(expression.function)
                for local in expression.captured:
                    self._use(local, expression)
            user = self._user
            self._user = expression
            expression.map_operands(self)
            self._user = user
        return expression
