"""The writing side that both backends share."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from zlib import crc32

from evalproc.config.queue import QueueSettings
from evalproc.queue.protocol import DEAD, Envelope, QueueUnavailable

# The Collector gives up on a request after 5 s, and must hear from us before that.
PUT_TIMEOUT = 3.8
# Only a write can prove that writing works again, so a failure must not keep traffic away for long.
_DISTRUST_AFTER_FAILURE = 3
DEAD_LETTER_MARGIN = 2**18

_Put = tuple[list[Envelope], asyncio.Future[list[Envelope]]]


def partition_of(key: bytes, partitions: int) -> int:
    return crc32(key) % partitions


def size_limit(settings: QueueSettings, lane: str) -> int:
    """A dead letter wraps a message, perhaps with its scores, so it may be a little larger."""
    return settings.max_message_size + (DEAD_LETTER_MARGIN if lane == DEAD else 0)


class Writer:
    """Makes one write of all the puts that arrive during the write before.

    `write` stores envelopes durably and returns those that proved too large.
    """

    def __init__(self, settings: QueueSettings, write: Callable[[list[Envelope]], Awaitable[list[Envelope]]]) -> None:
        self._settings = settings
        self._write = write
        self._waiting: list[_Put] = []
        self._task: asyncio.Task[None] | None = None
        self._distrusted_until = 0.0

    @property
    def failing(self) -> bool:
        """Whether the last write failed, a moment ago."""
        return time.monotonic() < self._distrusted_until

    async def put(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        fitting: list[Envelope] = []
        too_large: list[Envelope] = []
        for envelope in envelopes:
            fits = len(envelope.body) <= size_limit(self._settings, envelope.lane)
            (fitting if fits else too_large).append(envelope)
        if not fitting:
            return too_large
        written: asyncio.Future[list[Envelope]] = asyncio.get_running_loop().create_future()
        self._waiting.append((fitting, written))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._write_waiting())
        try:
            async with asyncio.timeout(PUT_TIMEOUT):
                refused = await written
        except TimeoutError:
            raise QueueUnavailable(f"the queue did not confirm a write within {PUT_TIMEOUT} s") from None
        finally:
            if written.cancelled():  # its caller will send it again, so it must not pile up here
                self._waiting = [put for put in self._waiting if put[1] is not written]
        return too_large + [envelope for envelope in refused if envelope in fitting]

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _write_waiting(self) -> None:
        while self._waiting:
            puts, self._waiting = self._waiting, []
            try:
                refused = await self._write([envelope for envelopes, _ in puts for envelope in envelopes])
            except Exception as error:
                self._distrusted_until = time.monotonic() + _DISTRUST_AFTER_FAILURE
                for _, written in puts:
                    if not written.done():
                        written.set_exception(error)
            else:
                self._distrusted_until = 0
                for _, written in puts:
                    if not written.done():
                        written.set_result(refused)
