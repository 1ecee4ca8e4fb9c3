"""Judges a stream of answers, many at once, in bounded memory and in order."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
from typing import TypeVar

from evalproc.emit.record import Record
from evalproc.model import Job
from evalproc.rules.size import size_of

MAX_ANSWERS = 1024
MAX_BYTES = 32 * 2**20

Tag = TypeVar("Tag")


async def in_order(
    planned: AsyncIterable[tuple[Tag, list[Job]]], judge: Callable[[Tag, list[Job]], Awaitable[list[Record]]]
) -> AsyncGenerator[tuple[Tag, list[Record]], None]:
    """Each tag with the records of its jobs. How many requests are in flight is up to the judges' own limits."""
    running: deque[tuple[Tag, asyncio.Future[list[Record]], int]] = deque()
    held = 0
    try:
        async for tag, jobs in planned:
            weight = size_of(jobs[0].content) + sum([len(context.text) for context in jobs[0].contexts])
            running.append((tag, asyncio.ensure_future(judge(tag, jobs)), weight))
            held += weight
            while running and (len(running) >= MAX_ANSWERS or held > MAX_BYTES or running[0][1].done()):
                oldest, task, weight = running[0]
                yield oldest, await task
                running.popleft()
                held -= weight
        while running:
            yield running[0][0], await running[0][1]
            running.popleft()
    finally:
        for _, task, _ in running:
            task.cancel()
        await asyncio.gather(*[task for _, task, _ in running], return_exceptions=True)
