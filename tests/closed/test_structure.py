"""Any graph of blocks, with loops that have several entrances too, takes the same path once it is nested."""

import random
from itertools import cycle

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.structure import BasicBlock, structure
from mewc.symbols.types import BOOL, I32

INTEGER, BOOLEAN = Layout(I32, Shape.SCALAR, "i32", []), Layout(BOOL, Shape.SCALAR, "bool", [])
STEPS = 60


def random_graph(rng):
    """Each block notes its index, and a test is whatever the next throw of the dice says."""
    blocks = [BasicBlock("block", index) for index in range(rng.choice([3, 6, 12, 80]))]
    for block in blocks:
        block.statements.append(closed.Evaluate(closed.Constant(INTEGER, block.index)))
        near = blocks[block.index + 1 : block.index + 4] or blocks
        block.targets = [rng.choice(rng.choice([near, near, blocks])) for _ in range(rng.choice([1, 2, 2, 2, 4]))]
        if block.index == len(blocks) - 1 or rng.random() < 0.03:
            block.targets = []
            block.statements.append(closed.Return([closed.Constant(INTEGER, 0)]))
        elif len(block.targets) > 1:
            block.test = closed.Variable("dice", BOOLEAN, closed.PURE)
            block.keys = [[closed.Constant(INTEGER, key)] for key in range(3)] if len(block.targets) > 2 else None
    return blocks


def walk(block, dice):
    path = []
    while block and len(path) < STEPS:
        path.append(block.index)
        block = block.targets and block.targets[next(dice) % len(block.targets) if block.test else 0]
    return path


class Machine:
    def __init__(self, dice):
        self.dice, self.path, self.resume = dice, [], None

    def holds(self, test):
        return not self.holds(test.operands[0]) if test.operands else next(self.dice) % 2 == 0

    def run(self, body):
        """Gives the jump that ended it, if any."""
        for node in body:
            jump = None
            match node:
                case closed.Evaluate():
                    self.path.append(node.value.value)
                    jump = closed.Return([]) if len(self.path) == STEPS else None
                case closed.Store():
                    self.resume = node.value.value
                case closed.If():
                    jump = self.run(node.then if self.holds(node.condition) else node.otherwise)
                case closed.Switch():
                    key = next(self.dice) % 4 if node.operands[0].name == "dice" else self.resume
                    jump = self.run(next((a.body for a in node.arms if a.keys[0].value == key), node.body))
                case closed.Loop():
                    while jump is None or (isinstance(jump, closed.Continue) and jump.target is node):
                        jump = self.run(node.body)
                case closed.Block():
                    jump = self.run(node.body)
                case _:
                    jump = node
            if jump and not (isinstance(jump, closed.Break) and jump.target is node):
                return jump
        return None


def test_nested_code_takes_the_path_of_the_graph():
    rng = random.Random(1)
    entered_twice = 0
    for _ in range(400):
        blocks = random_graph(rng)
        throws = [[rng.randrange(4) for _ in range(STEPS)] for _ in range(4)]
        paths = [walk(blocks[0], cycle(dice)) for dice in throws]
        function = closed.Function("f", closed.Role.INSTANCE, INTEGER, None)
        body = structure(function, blocks[0], INTEGER)
        entered_twice += len(function.locals)
        assert not closed.completes(body)
        for dice, path in zip(throws, paths, strict=True):
            machine = Machine(cycle(dice))
            machine.run(body)
            assert machine.path == path
    assert 50 < entered_twice < 350
