"""A quick slice of what `tools/parity` runs."""

import pytest

from mewc.lir import operators
from mewc.lir.model import Op
from mewc.symbols.operators import Binary
from random_programs.comparison import CATCHING_REFERENCE, ROUTES, compare
from random_programs.erasure import compare_erased
from random_programs.programs import generate
from random_programs.reduction import reduce


def programs(seeds):
    return {seed: generate(seed) for seed in seeds}


@pytest.mark.parametrize(
    ("first", "left_out"),
    [
        (0, {"x64-debug", "llvm", "wasm"}),
        pytest.param(12, {"x64", "x64-debug", "llvm"}, marks=pytest.mark.thorough),
        pytest.param(24, set(), marks=pytest.mark.thorough),
    ],
)
def test_all_routes_agree(tmp_path, first, left_out):
    routes = [route for route in ROUTES if route not in left_out]
    results, differences = compare(tmp_path, programs(range(first, first + 12)), routes)
    assert not differences, "\n".join(map(str, differences))
    assert len(set(results.values())) == 12


def test_the_optimiser_respects_handlers(tmp_path):
    batch = {seed: generate(seed, may_catch=True) for seed in range(8)}
    results, differences = compare(tmp_path, batch, ["dotnet"], CATCHING_REFERENCE)
    assert not differences, "\n".join(map(str, differences))
    assert any("thrown" in result for result in results.values())


@pytest.mark.thorough
def test_state_machines_agree_with_each_other_and_with_plain_code(tmp_path):
    batch = {seed: generate(seed, is_async=True) for seed in range(8)}
    results, differences = compare(tmp_path, batch, ["ssa", "dotnet", "native"])
    differences += compare_erased(tmp_path, batch, results)
    assert not differences, "\n".join(map(str, differences))
    assert len(set(results.values())) == 8


def test_a_broken_lowering_is_noticed(tmp_path):
    batch = programs(range(10))
    assert compare(tmp_path / "sound", batch, ["debug"])[1] == []  # Also keeps the fault out of the cached `std`.
    position = operators.OPERATORS.index((Binary.MULTIPLY, Op.MULTIPLY))
    operators.OPERATORS[position] = (Binary.MULTIPLY, Op.ADD)
    try:
        _, differences = compare(tmp_path / "broken", batch, ["debug"])
    finally:
        operators.OPERATORS[position] = (Binary.MULTIPLY, Op.MULTIPLY)
    assert differences


def test_reduction_keeps_what_matters():
    text = "fn a() {\n    one();\n}\nfn b() {\n    if x {\n        fault();\n    } else {\n        two();\n    }\n}\n"
    reduced = reduce(text, lambda shorter: "fault" in shorter)
    assert reduced == "fn b() {\n    if x {\n        fault();\n    }\n}\n"
