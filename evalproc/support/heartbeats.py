"""Notices a loop that is stuck."""

import time
from collections.abc import Callable

STUCK_AFTER = 60.0

Beat = Callable[[], None]


class Pulses:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._last: dict[str, float] = {}

    def watch(self, loop: str) -> Beat:
        """The loop calls the result on every turn, also while it waits out an outage."""

        def beat() -> None:
            self._last[loop] = self._clock()

        beat()
        return beat

    def stuck(self) -> list[str]:
        return [loop for loop, last in self._last.items() if self._clock() - last > STUCK_AFTER]
