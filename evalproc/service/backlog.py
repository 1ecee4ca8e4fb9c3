"""Keeps the backlog figures current."""

import asyncio

from evalproc import counts
from evalproc.queue.patience import patiently
from evalproc.queue.protocol import Queue

INTERVAL = 5.0


async def watch_backlog(queue: Queue) -> None:
    while True:
        for status in await patiently(queue.status):
            counts.backlog.set(status.lane, value=status.backlog)
            counts.backlog_age.set(status.lane, value=status.oldest_age)
        await asyncio.sleep(INTERVAL)
