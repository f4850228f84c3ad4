"""The verifier finds each kind of fault, and names the stage and the function."""

import pytest

from mewc.diagnostics.model import InternalError
from mewc.driver.compilation import Compilation
from mewc.driver.loading import Project
from mewc.driver.options import Options
from mewc.driver.paths import starting_file
from mewc.driver.reading import Files
from mewc.mir import nodes
from mewc.mir.builder import new_block
from mewc.mir.verifier import verify
from mewc.symbols.types import BOOL, I32

SOURCE = "fn pick(a: i32) -> i32 { let b = if a > 0 { a / a } else { 2 }; return b; }"


def forget_one_branch(function):
    function.blocks[2].statements.clear()


def return_a_bool(function):
    function.blocks[-1].terminator.value = nodes.Constant(BOOL, 0, True)


def share_a_node(function):
    function.blocks[2].statements[0].value = function.blocks[1].statements[0].value


def jump_nowhere(function):
    function.blocks[1].terminator.target = new_block("lost")


def strand_a_block(function):
    function.blocks[0].terminator.otherwise = function.blocks[1]


def read_a_stranger(function):
    function.blocks[-1].terminator.value = nodes.Read(0, nodes.Local(0, "other", I32, 0))


def drop_a_check(function):
    function.blocks[1].statements[0].value.check = nodes.Check.NONE


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (forget_one_branch, "may read b before it has a value"),
        (return_a_bool, "type bool stands where i32 is needed"),
        (share_a_node, "two parents"),
        (jump_nowhere, "a target is missing"),
        (strand_a_block, "cannot be reached from above"),
        (read_a_stranger, "not this function's"),
        (drop_a_check, "division check"),
    ],
)
def test_damage_is_found(project, damage, complaint):
    project.write(SOURCE)
    compilation = Compilation(Project(starting_file("main.mew"), Files()), Options())
    function = compilation.mir.lowered(next(f for f in compilation.library.functions if f.name == "pick"))
    verify(function, "sound")
    damage(function)
    with pytest.raises(InternalError, match=f"pick after 'damage': .*{complaint}"):
        verify(function, "damage")


def test_a_wait_must_not_outlast_the_async_pass(project):
    project.write("async fn pause() { await std.futures.delay(1); }")
    compilation = Compilation(Project(starting_file("main.mew"), Files()), Options())
    symbol = next(f for f in compilation.library.functions if f.name == "pause")
    with pytest.raises(InternalError, match=r"pause after 'async': a wait is left"):
        verify(compilation.mir.lowered(symbol), "async")
    verify(compilation.mir.body(symbol), "async")
