"""For loops that wait out an outage of the queue, where a request would be refused."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog
from msgspec import structs

from evalproc.model import DeadLetter
from evalproc.queue.codec import encode_dead_letter
from evalproc.queue.protocol import DEAD, Envelope, Queue, QueueUnavailable
from evalproc.support import counts
from evalproc.support.heartbeats import Beat

RETRY_DELAY = 1.0
LOG_INTERVAL = 30.0

log = structlog.get_logger()

T = TypeVar("T")

_last_logged = -LOG_INTERVAL


def report_outage(outage: QueueUnavailable) -> None:
    """Hundreds of jobs and requests may meet one outage, and one line will do for all."""
    global _last_logged
    if time.monotonic() - _last_logged >= LOG_INTERVAL:
        _last_logged = time.monotonic()
        log.warning("the queue is unavailable", cause=str(outage))


async def through_outages(action: Callable[[], Awaitable[T]], beat: Beat = lambda: None) -> T:
    while True:
        try:
            return await action()
        except QueueUnavailable as outage:
            report_outage(outage)
            beat()
            await asyncio.sleep(RETRY_DELAY)


async def bury(queue: Queue, letter: DeadLetter, beat: Beat = lambda: None) -> None:
    """Returns once the dead letter is durable."""
    letter = structs.replace(letter, time_ns=time.time_ns())
    if await through_outages(lambda: queue.put([Envelope(DEAD, letter.key, encode_dead_letter(letter))]), beat):
        await bury(queue, structs.replace(letter, body=b"", detail=f"{letter.detail} (too large to keep)"), beat)
        return
    counts.dead_letters.add(letter.reason)
    log.warning("dead letter", lane=letter.lane, reason=letter.reason, detail=letter.detail)
