"""Keeps the backlog figures current, and reports jobs that no judge will take."""

import asyncio
import time
from collections.abc import Collection

import structlog

from evalproc.queue.outages import through_outages
from evalproc.queue.protocol import Queue, is_orphan
from evalproc.support import counts

INTERVAL = 5.0
REMINDER_INTERVAL = 600.0

log = structlog.get_logger()


async def watch_backlog(queue: Queue, judges: Collection[str]) -> None:
    remind_at: dict[str, float] = {}
    while True:
        for status in await through_outages(queue.status):
            lane = status.lane
            counts.backlog.set(lane, value=status.backlog)
            counts.backlog_age.set(lane, value=status.oldest_age)
            if status.backlog and is_orphan(lane, judges) and time.monotonic() >= remind_at.get(lane, 0):
                remind_at[lane] = time.monotonic() + REMINDER_INTERVAL
                advice = f"run `evalproc queue replay --lane {lane} --judge NAME`, or `queue purge --lane {lane}`"
                log.warning("a lane has jobs and no judge", lane=lane, jobs=status.backlog, advice=advice)
        await asyncio.sleep(INTERVAL)
