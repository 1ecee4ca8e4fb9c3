"""Keeps long work from holding the event loop."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_SLICE = 0.005
_SIDE_BY_SIDE = 256


async def unblocking(is_long: bool, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Long work goes to a thread. For short work, that would cost more than the work."""
    return await asyncio.to_thread(work, *arguments) if is_long else work(*arguments)


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[None]], *, side_by_side: bool) -> None:
    """Lets other tasks run every few milliseconds. `side_by_side` is for work that may wait."""
    if side_by_side:
        places = asyncio.Semaphore(_SIDE_BY_SIDE)

        async def in_its_place(item: T) -> None:
            await work(item)
            places.release()

        async with asyncio.TaskGroup() as tasks:
            for item in items:
                await places.acquire()
                tasks.create_task(in_its_place(item))
                await asyncio.sleep(0)
        return
    pause_at = time.monotonic() + _SLICE
    for item in items:
        await work(item)
        if time.monotonic() > pause_at:
            await asyncio.sleep(0)
            pause_at = time.monotonic() + _SLICE
