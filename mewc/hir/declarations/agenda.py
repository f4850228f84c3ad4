"""The order in which declarations are worked through, so that they may be written in any order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

HEADERS: Final = 0  # Type parameters, bounds, and which interfaces a type implements.
MEMBERS: Final = 1  # Fields, cases and signatures.
CONFORMANCES: Final = 2  # Which method meets which of an interface's members.
CHECKS: Final = 3
IDLE: Final = 4


@final
class Agenda:
    """A task may count on every task of an earlier stage being done, also those of a file that its lookups load."""

    def __init__(self) -> None:
        self.stage = IDLE
        self._queues: list[list[Callable[[], None]]] = [[] for _ in range(IDLE)]
        self._next = [0] * IDLE

    def add(self, stage: int, task: Callable[[], None]) -> None:
        self._queues[stage].append(task)

    def catch_up(self) -> None:
        """Runs the tasks of all stages before the one that is under way."""
        limit = self.stage
        stage = 0
        while stage < limit:
            queue = self._queues[stage]
            index = self._next[stage]
            if index == len(queue):
                queue.clear()
                self._next[stage] = 0
                stage += 1
                continue
            self._next[stage] = index + 1
            self.stage = stage
            queue[index]()
            stage = 0
        self.stage = limit
