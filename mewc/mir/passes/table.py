"""The passes, in the order in which they run, each with the reason for its place."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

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

if TYPE_CHECKING:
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
        gate: Callable[[Uses], bool] | None,
        reason: str,
        *,
        adds_code: bool = False,
        leaves_copies: bool = False,
        is_required: bool = False,
    ) -> None:
        self.name = name
        self.run = run
        self.gate = gate
        self.reason = reason
        self.adds_code = adds_code
        self.leaves_copies = leaves_copies
        self.is_required = is_required


SIMPLIFY: Final = Pass(
    "simplify", simplify, may_simplify, "After the three that add code, with its copies and constants"
)

PASSES: Final = [
    Pass("awaits", await_directly, awaits, "First, while each `await` is as it was lowered", adds_code=True),
    Pass("probes", share_probes, reads_and_writes_a_map, "Before inline, which takes `get` apart", adds_code=True),
    Pass("inline", inline, may_hide_values, "Early, since the others see only what is in the function", adds_code=True),
    Pass("fuse", fuse, walks, "After inline, which brings a chain and the loop that walks it together", adds_code=True),
    Pass("devirtualize", devirtualize, dispatches, "After fuse, for the walks that are left", adds_code=True),
    SIMPLIFY,
    Pass("jump-threading", thread_jumps, tests_a_local, "After simplify, which empties the blocks that only test"),
    Pass(
        "scalars",
        replace_aggregates,
        takes_apart,
        "After jump-threading, which removes tests of unions",
        leaves_copies=True,
    ),
    Pass(
        "unshare",
        unshare,
        has_cells,
        "After scalars, since a closure may go with the object that held it",
        leaves_copies=True,
    ),
    Pass("sink", sink_joins, joins_and_branches, "After scalars, which takes strings out of the cases that held them"),
    Pass("characters", walk_characters, takes_characters, "After fuse and simplify, which show the array and index"),
    Pass("slices", join_slices, skips_text, "After propagate, which leaves each rest of a string in one local"),
    Pass("buffers", buffer_appends, reassigns_a_string, "After unshare, since a string in a cell is left alone"),
    Pass("bounds", prove_bounds, indexes, "After simplify, so that an index and its test read the same value"),
    Pass("coalesce", coalesce, has_temporaries, "Late, since the passes above look for values that have a local"),
    Pass("builders", finish_builders, makes_a_builder, "After coalesce, which puts a chain of appends together again"),
    Pass("writes", write_parts, writes_text, "After coalesce, which moves a string into the call that writes it"),
    Pass("exits", share_exits, builds_cases, "Late, since its shared blocks would hide each case from the others"),
    Pass(
        "async",
        make_machine,
        may_suspend,
        "Last, so that the others see loops whole, and the frame holds only what they leave",
        adds_code=True,
        is_required=True,
    ),
]
PASS_NAMES: Final = [entry.name for entry in PASSES]
