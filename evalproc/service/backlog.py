"""Keeps the backlog figures current."""

import asyncio

from evalproc.queue.outages import through_outages
from evalproc.queue.protocol import Queue
from evalproc.support import counts

INTERVAL = 5.0


async def watch_backlog(queue: Queue) -> None:
    while True:
        for status in await through_outages(queue.status):
            counts.backlog.set(status.lane, value=status.backlog)
            counts.backlog_age.set(status.lane, value=status.oldest_age)
        await asyncio.sleep(INTERVAL)
