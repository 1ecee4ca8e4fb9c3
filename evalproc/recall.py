"""Lets a worker that is leaving drop the jobs that only wait, and finish those that are being paid for."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

_recalled: WeakSet[asyncio.Task[Any]] = WeakSet()
_waiting: dict[asyncio.Task[Any], Callable[[], bool]] = {}


@contextmanager
def recallable(when: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """A wait that a recalled task breaks off, or does not begin, provided that `when()` holds."""
    task = asyncio.current_task()
    assert task
    if task in _recalled and when():
        raise asyncio.CancelledError
    _waiting[task] = when
    try:
        yield
    finally:
        del _waiting[task]


def recall(task: asyncio.Task[Any]) -> None:
    """Cancels the task in its current or next recallable wait. Call it again to test a `when` anew."""
    _recalled.add(task)
    if task in _waiting and _waiting[task]():
        task.cancel()
