"""A loop's copy without checks runs only where no check would fail."""

import subprocess

import pytest

import mewc
from harness.objects import thoroughly
from harness.platforms import needs_posix

PROGRAM = """
fn shifted(from: i32[], to: i32[], start: i32, end: i32, by: i32) {
    let mut i = start;
    while i < end {
        let behind = i - 1;
        i += 1;
        to[behind] = from[i + by] + from[by];
    }
}

fn doubling(items: i32[], end: i32) {
    for i in 0..end {
        let mut at = i;
        if i > 1 { at = 2 * i; }
        items[at] = 1;
    }
}

let given = args().map(|word| word.parse_i32().unwrap()).to_array();
let to = new i32[4];
shifted(if given[3] == 0 { null } else { new i32[] { 1, 2, 3, 4, 5, 6, 7 } }, to, given[0], given[1], given[2]);
doubling(new i32[4], given[3]);
println($"{to}");
"""
OUTSIDE = "Unhandled error: An index was out of range"
CASES = {
    "1 5 1 1": "[6, 7, 8, 9]",
    "3 3 99 0": "[0, 0, 0, 0]",
    "3 -2147483648 0 1": "[0, 0, 0, 0]",
    "0 5 1 1": OUTSIDE,
    "1 6 0 1": OUTSIDE,
    "1 5 2 1": OUTSIDE,
    "1 5 -1 1": OUTSIDE,
    "1 2147483647 1 1": OUTSIDE,
    "1 5 2147483647 1": OUTSIDE,
    "1 5 1 3": OUTSIDE,
    "1 5 1 0": "Unhandled error: A value was null",
}


@needs_posix("the x64 target")
@pytest.mark.parametrize("target", ["x64", *thoroughly("wasm")])
def test_the_edges_of_the_test_before_the_loop(project, target):
    project.write(PROGRAM)
    assert mewc.emit("closed", project.folder).count("_unchecked: loop") >= 1
    command = mewc.build(target=target, verify=True).command()
    for arguments, expected in CASES.items():
        ended = subprocess.run([*command, *arguments.split()], capture_output=True, text=True)
        assert (ended.stdout + ended.stderr).splitlines()[0] == expected, arguments
