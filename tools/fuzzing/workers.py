"""Runs inputs in a process of their own, so that a crash or a hang is an outcome like any other."""

from __future__ import annotations

import faulthandler
import gc
import multiprocessing
import os
import re
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from fuzzing.trials import Trials

_PATIENCE = 60  # Seconds for one input.
_SEEDS_PER_COLLECTION = 16


def _work(seeds: range, results: Connection) -> None:
    trials = Trials()
    results.send(None)
    gc.disable()
    for seed in seeds:
        if seed % _SEEDS_PER_COLLECTION == 0:
            gc.collect(0)  # Only what is new: the parsed `std` stays.
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)
        try:
            results.send((trials.run(seed), ""))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            gist = re.sub(r"\d+|`.*?`|\S*::\S*| in \S+", "", str(error).partition("\n")[0])[:40]
            kind = f"{Path(frame.filename).name}:{frame.lineno} {type(error).__name__} {gist}"
            results.send((kind, "".join(traceback.format_exception(error, limit=-8))))
    trials.close()
    os._exit(0)  # Unloading the CLR in good order takes longer than the whole batch.


def outcomes_of(seeds: range) -> list[tuple[str, str]]:
    """Each input's kind of ending, with the details of a fault. Stops short if an input ends the process."""
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(seeds, writer))
    worker.start()
    writer.close()
    try:
        reader.recv()
    except EOFError:
        raise SystemExit("fuzz: the compiler fails before it is given any input") from None
    outcomes = []
    try:
        for _ in seeds:
            outcomes.append(reader.recv())
    except EOFError:
        outcomes.append(("the process crashed or hung", "See the standard error of the run."))
    worker.join()
    return outcomes
