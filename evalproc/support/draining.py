"""Lets a worker that is leaving drop the jobs that only wait, and finish those that are being paid for."""

import asyncio
from collections.abc import Callable
from typing import Any

_interrupted: set[asyncio.Task[Any]] = set()
_waiting: dict[asyncio.Task[Any], Callable[[], bool]] = {}


class interruptible:
    """A wait that an interrupted task breaks off, or does not begin, provided that `when()` holds."""

    __slots__ = ("_task", "_when")

    def __init__(self, when: Callable[[], bool] = lambda: True) -> None:
        task = asyncio.current_task()
        assert task
        self._task, self._when = task, when

    def __enter__(self) -> None:
        if self._task in _interrupted and self._when():
            raise asyncio.CancelledError
        _waiting[self._task] = self._when

    def __exit__(self, *_: object) -> None:
        del _waiting[self._task]


def interrupt(task: asyncio.Task[Any]) -> None:
    """Cancels the task in its current or next interruptible wait. Call it again to test a `when` anew."""
    if task not in _interrupted:
        _interrupted.add(task)
        task.add_done_callback(_interrupted.discard)
    if task in _waiting and _waiting[task]():
        task.cancel()
