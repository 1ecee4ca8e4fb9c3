"""Batches the records of many jobs, and tells each job when its own have arrived."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

import structlog

from evalproc.emit.counting import count_results
from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import Sink, SinkDown, SinkRejected
from evalproc.support import counts
from evalproc.support.heartbeats import Beat
from evalproc.support.logs import origin_of

LINGER = 0.02
MAX_BATCH_JOBS = 500
MAX_BACKOFF = 5.0
MAX_RETRY_AFTER = 600.0

log = structlog.get_logger()

_Waiting = tuple[Sequence[Record], asyncio.Future[None]]


class Emitter:
    def __init__(self, sinks: Sequence[Sink], beat: Beat = lambda: None, *, max_wait: float | None = None) -> None:
        """An outage is waited out for `max_wait` seconds, or for ever."""
        self.sinks = sinks
        self._beat = beat
        self._max_wait = max_wait
        self._waiting: deque[_Waiting] = deque()
        self._arrival = asyncio.Event()
        self._held_up = False

    def emit(self, records: Sequence[Record]) -> asyncio.Future[None]:
        """Done once every sink has the records. Raises SinkRejected, or SinkDown when max_wait runs out."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((records, done))
        self._arrival.set()
        return done

    def is_held_up(self) -> bool:
        """Whether records are waiting for a sink that is down."""
        return self._held_up

    async def run(self) -> None:
        while True:
            self._beat()
            if not self._waiting:
                self._arrival.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._arrival.wait(), 1)
            if len(self._waiting) < MAX_BATCH_JOBS:
                await asyncio.sleep(LINGER)
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BATCH_JOBS))]
            for sink in self.sinks:
                await self._deliver(sink, batch)
            for records, done in batch:
                if not done.done():
                    count_results(records)
                    done.set_result(None)

    async def aclose(self) -> None:
        for sink in self.sinks:
            await sink.aclose()

    async def _deliver(self, sink: Sink, batch: list[_Waiting]) -> None:
        try:
            await self._send_patiently(sink, batch)
        except (SinkDown, SinkRejected) as error:
            if isinstance(error, SinkRejected) and not error.final and len(batch) > 1:
                # Halving finds the jobs at fault, so that the others need no dead letter.
                await self._deliver(sink, batch[: len(batch) // 2])
                await self._deliver(sink, batch[len(batch) // 2 :])
                return
            for _, done in batch:
                if not done.done():
                    done.set_exception(type(error)(f"{sink.name}: {error}"))

    async def _send_patiently(self, sink: Sink, batch: list[_Waiting]) -> None:
        started = time.monotonic()
        backoff = 0.1
        reported = ""
        try:
            while records := [record for records, done in batch if not done.done() for record in records]:
                self._beat()
                try:
                    await _send(sink, records)
                except SinkDown as outage:
                    delay = min(outage.retry_after or 0, MAX_RETRY_AFTER) or backoff * random.uniform(0.7, 1)
                    if self._max_wait is not None and time.monotonic() + delay - started > self._max_wait:
                        raise
                    if reported != str(outage):
                        reported = str(outage)
                        log.warning("records are waiting for the sink", sink=sink.name, cause=reported)
                    self._held_up = True
                    counts.sink_down.set(value=1)
                    await self._sleep(delay)
                    backoff = min(backoff * 2, MAX_BACKOFF)
                else:
                    if reported:
                        log.info("the sink takes records again", sink=sink.name)
                    return
        finally:
            self._held_up = False
            counts.sink_down.set(value=0)

    async def _sleep(self, seconds: float) -> None:
        while seconds > 0:
            await asyncio.sleep(min(seconds, MAX_BACKOFF))
            seconds -= MAX_BACKOFF
            self._beat()


async def _send(sink: Sink, records: Sequence[Record]) -> None:
    try:
        await sink.send(records)
    except (SinkDown, SinkRejected):
        raise
    except Exception as error:  # a record that cannot be encoded must cost its own job, and no other
        raise SinkRejected(origin_of(error)) from error
