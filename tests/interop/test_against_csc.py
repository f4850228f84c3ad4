"""Slices of `tools/csharp-calls` and `tools/dotnet-coverage`."""

import random
from collections import Counter

import pytest

from csharp_calls.judging import BOTH_REFUSE, DIFFERENT, SAME, judge
from dotnet_coverage.census import CORE, jit_compile, refusals, uses_of

RARE = [5257, 5414, 5745, 6496]  # A conversion through an interface, tied operators, a span as `T`, and `nint`.


@pytest.mark.parametrize(
    "seeds", [[*range(36), *RARE], pytest.param(range(36, 300), marks=pytest.mark.thorough)], ids=["some", "many"]
)
def test_random_calls_mean_what_they_mean_in_csharp(seeds, tmp_path):
    verdicts = judge(seeds, tmp_path)
    different = [str(verdict) for verdict in verdicts if verdict.kind() == DIFFERENT]
    assert not different, "\n\n".join(different)
    counts = Counter(verdict.kind() for verdict in verdicts)
    assert min(counts[SAME], counts[BOTH_REFUSE]) > len(verdicts) / 4


@pytest.mark.thorough
def test_nearly_all_members_without_pointers_can_be_used(tmp_path):
    uses = dict(random.Random(1).sample(list(uses_of(CORE, tmp_path).items()), 1000))
    refused = refusals(CORE, uses, tmp_path)
    assert 0 < len([reason for reason in refused.values() if "pointer" not in reason]) < 15, refused
    jit_compile(CORE, [use for member, use in uses.items() if member not in refused], tmp_path)
