"""The passes, in the order in which they run, each with the reason for its place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.passes.bounds import indexes, prove_bounds
from mewc.mir.passes.buffers import buffer_appends, reassigns_a_string
from mewc.mir.passes.builders import finish_builders, makes_a_builder
from mewc.mir.passes.characters import takes_characters, walk_characters
from mewc.mir.passes.coalesce import coalesce, has_temporaries
from mewc.mir.passes.devirtualize import devirtualize, dispatches
from mewc.mir.passes.direct_awaits import await_directly, awaits
from mewc.mir.passes.exits import builds_cases, share_exits
from mewc.mir.passes.fuse import fuse, walks
from mewc.mir.passes.inline import inline, may_hide_values
from mewc.mir.passes.jump_threading import tests_a_local, thread_jumps
from mewc.mir.passes.machines import make_machine, may_suspend
from mewc.mir.passes.probes import reads_and_writes_a_map, share_probes
from mewc.mir.passes.scalars import replace_aggregates, takes_apart
from mewc.mir.passes.simplify import may_simplify, simplify
from mewc.mir.passes.sink import joins_and_branches, sink_joins
from mewc.mir.passes.slices import join_slices, skips_text
from mewc.mir.passes.unshare import has_cells, unshare
from mewc.mir.passes.writes import write_parts, writes_text
from mewc.mir.program import Program


@final
class Pass:
    """`run` says whether it changed the function. `gate` is a cheap test that is true wherever it might.

    A gate reads the latest scan, which is made anew only after a pass that `adds_code`; so it has to be true of a
    function from which code is still to go. A pass that `leaves_copies` is followed by SIMPLIFY, and tried again.
    One that `is_required` gives a construct its meaning, so it runs under `--debug` too.
    """

    def __init__(
        self,
        name: str,
        run: Callable[[Program, Analyses], bool],
        gate: Callable[[Uses], bool],
        *,
        adds_code: bool = False,
        leaves_copies: bool = False,
        is_required: bool = False,
    ) -> None:
        self.name = name
        self.run = run
        self.gate = gate
        self.adds_code = adds_code
        self.leaves_copies = leaves_copies
        self.is_required = is_required


SIMPLIFY: Final = Pass("simplify", simplify, may_simplify)

PASSES: Final = [
    # First, while each `await` is as it was lowered.
    Pass("awaits", await_directly, awaits, adds_code=True),
    # Before inline, which takes `get` apart.
    Pass("probes", share_probes, reads_and_writes_a_map, adds_code=True),
    # Early, since the others see only what is in the function.
    Pass("inline", inline, may_hide_values, adds_code=True),
    # After inline, which brings a chain and the loop that walks it together.
    Pass("fuse", fuse, walks, adds_code=True),
    # After fuse, for the walks that are left.
    Pass("devirtualize", devirtualize, dispatches, adds_code=True),
    # After those that add code, for the copies and constants that they leave.
    SIMPLIFY,
    # After simplify, which empties the blocks that only test.
    Pass("jump-threading", thread_jumps, tests_a_local),
    # After jump-threading, which removes tests of unions.
    Pass("scalars", replace_aggregates, takes_apart, leaves_copies=True),
    # After scalars, since a closure may go with the object that held it.
    Pass("unshare", unshare, has_cells, leaves_copies=True),
    # After scalars, which takes strings out of the cases that held them.
    Pass("sink", sink_joins, joins_and_branches),
    # After fuse and simplify, which show the array and index.
    Pass("characters", walk_characters, takes_characters),
    # After simplify, which leaves each rest of a string in one local.
    Pass("slices", join_slices, skips_text),
    # After unshare, since a string in a cell is left alone.
    Pass("buffers", buffer_appends, reassigns_a_string),
    # After simplify, so that an index and its test read the same value.
    Pass("bounds", prove_bounds, indexes),
    # Late, since the passes above look for values that have a local.
    Pass("coalesce", coalesce, has_temporaries),
    # After coalesce, which puts a chain of appends together again.
    Pass("builders", finish_builders, makes_a_builder, adds_code=True),
    # After coalesce, which moves a string into the call that writes it.
    Pass("writes", write_parts, writes_text),
    # Late, since its shared blocks would hide each case from the others.
    Pass("exits", share_exits, builds_cases),
    # Last, so that the others see loops whole, and the frame holds only what they leave.
    Pass("async", make_machine, may_suspend, adds_code=True, is_required=True),
]

PASS_NAMES: Final = [entry.name for entry in PASSES]
