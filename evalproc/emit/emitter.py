"""Batches the records of many jobs, and tells each job when its own have arrived."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from evalproc.emit.counting import count_results
from evalproc.emit.outlet import Outlet, Parcel
from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import Sink
from evalproc.support import counts
from evalproc.support.heartbeats import Beat

LINGER = 0.02
MAX_BATCH_JOBS = 500
MAX_BATCH_TEXT = 2 * 2**20  # with the other fields, still under the 4 MiB that gRPC servers take


class Emitter:
    def __init__(self, sinks: Sequence[Sink], beat: Beat = lambda: None, *, max_wait: float | None = None) -> None:
        """An outage is waited out for `max_wait` seconds, or for ever."""
        self.sinks = sinks
        self._beat = beat
        self._outlets = [Outlet(sink, beat, max_wait) for sink in sinks]
        self._waiting: deque[Parcel] = deque()
        self._arrival = asyncio.Event()

    def emit(self, records: Sequence[Record]) -> asyncio.Future[None]:
        """Done once every sink has the records. Raises SinkRejected, or SinkDown when max_wait runs out."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(Parcel(records, done))
        self._arrival.set()
        return done

    def is_held_up(self) -> bool:
        """Whether records are waiting for a sink that is down."""
        return any(outlet.outage for outlet in self._outlets)

    async def run(self) -> None:
        counts.sink_down.set(value=0)
        while True:
            self._beat()
            if not self._waiting:
                self._arrival.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min((outlet.rest for outlet in self._outlets), default=1)):
                        await self._arrival.wait()
            if len(self._waiting) < MAX_BATCH_JOBS:
                await asyncio.sleep(LINGER)
            batch = self._next_batch()
            for outlet in self._outlets:
                batch = await outlet.deliver(batch)
            arrived: list[Record] = []
            for parcel in batch:
                if not parcel.done.done():
                    arrived += parcel.records
                    parcel.done.set_result(None)
            count_results(arrived)

    async def aclose(self) -> None:
        for sink in self.sinks:
            await sink.aclose()

    def _next_batch(self) -> list[Parcel]:
        batch: list[Parcel] = []
        text = 0
        while self._waiting and len(batch) < MAX_BATCH_JOBS and text < MAX_BATCH_TEXT:
            batch.append(self._waiting.popleft())
            for record in batch[-1].records:
                text += record.text_size
        return batch
