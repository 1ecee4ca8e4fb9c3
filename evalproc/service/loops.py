"""Keeps the service's loops: notices when one ends, and stops them in order."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

Loop = Coroutine[Any, Any, None]


class Loops:
    def __init__(self) -> None:
        self.stopping = asyncio.Event()
        self.crash: BaseException | None = None
        self._draining: list[asyncio.Task[None]] = []

    def stop(self) -> None:
        """Asked a second time, it cuts short the loops that are draining."""
        for task in self._draining:
            task.cancel()
        self.stopping.set()

    @asynccontextmanager
    async def running(self, *loops: Loop) -> AsyncIterator[None]:
        """If one of them fails, the service stops, so that its supervisor can start it afresh."""
        tasks = [asyncio.create_task(loop) for loop in loops]
        for task in tasks:
            task.add_done_callback(self._ended)
        try:
            yield
        finally:
            self._draining = tasks
            self.stop()
            await asyncio.wait(tasks)

    async def unless_stopped(self, step: Coroutine[Any, Any, object]) -> bool:
        """Whether the step was done before the service was told to stop."""
        work, stop = asyncio.create_task(step), asyncio.create_task(self.stopping.wait())
        await asyncio.wait([work, stop], return_when=asyncio.FIRST_COMPLETED)
        stop.cancel()
        if work.cancel():
            await asyncio.wait([work])
            return False
        work.result()
        return True

    def _ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.crash = self.crash or error
            self.stopping.set()
