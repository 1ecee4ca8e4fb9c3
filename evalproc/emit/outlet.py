"""Gets records into one sink, and tells a sink that is broken from records that are at fault.

A refusal alone proves nothing: a broken sink refuses everything. So refused jobs are held and tried again, and one is
blamed only when the sink takes others meanwhile, or when it is one of very few.
"""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import structlog

from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import Sink, SinkDown, SinkFailed, SinkRejected, Unsendable
from evalproc.support import counts
from evalproc.support.heartbeats import Beat
from evalproc.support.logs import origin_of

MAX_BACKOFF = 5.0
MAX_RETRY_AFTER = 600.0
FEW = 5  # more refused jobs than this, with no success since, are an outage
RETRY_INTERVAL = 0.5  # for refused jobs outside an outage
WITNESS_AFTER = 2.0  # seconds without a success, after which an accepted record is sent again as a test

_FIRST_BACKOFF = 0.1
# What a refusal adds to a job's blame. A server's error says less about the records than a 400 does.
_GUILTY, _ERROR_AMID_SUCCESS, _ONE_OF_FEW = 7, 2, 1

log = structlog.get_logger()


@dataclass(slots=True, eq=False)
class Parcel:
    """One job's records."""

    records: Sequence[Record]
    done: asyncio.Future[None]


@dataclass(slots=True)
class _Refusal:
    error: SinkRejected
    successes: int  # the sink's count at the time
    tries_alone: int = 0
    blame: int = 0


class Outlet:
    def __init__(self, sink: Sink, beat: Beat, max_wait: float | None) -> None:
        """With `max_wait` a caller is waiting: it hears of a refusal at once, and of an outage after that long."""
        self._sink = sink
        self._beat = beat
        self._max_wait = max_wait
        self.outage = ""  # its cause
        self._held: dict[Parcel, _Refusal] = {}
        self._accepted: list[Parcel] = []
        self._successes = 0
        self._succeeded_at = 0.0
        self._witness: Sequence[Record] = ()
        self._blamed_unproven = 0  # since the last success
        self._fruitless_tries = 0  # in this turn
        self._backoff = _FIRST_BACKOFF
        self._retry_at = 0.0

    @property
    def rest(self) -> float:
        """Seconds until `deliver` has held jobs to try, and at most one."""
        return min(1, max(0, self._retry_at - time.monotonic())) if self._held else 1

    async def deliver(self, fresh: list[Parcel]) -> list[Parcel]:
        """Returns those that the sink has now taken, of these and of earlier ones. Those at fault get their error."""
        due = bool(self._held) and time.monotonic() >= self._retry_at
        if self.outage and self._held and not due:
            error = next(iter(self._held.values())).error
            self._held.update({parcel: _Refusal(error, self._successes) for parcel in fresh})
            return []
        if not self._held:
            self._retry_at = time.monotonic() + RETRY_INTERVAL
        self._fruitless_tries = 0
        await self._sift(fresh)
        if due:
            await self._try_held()
        elif self._held or self.outage:
            self._set_outage(self._outage_by_count())
        accepted, self._accepted = self._accepted, []
        return accepted

    async def _try_held(self) -> None:
        self._held = {parcel: refusal for parcel, refusal in self._held.items() if not parcel.done.done()}
        # In this order, good jobs are reached behind any number of bad ones.
        newest_first = reversed(self._held)
        await self._sift(sorted(newest_first, key=lambda parcel: self._held[parcel].tries_alone))
        cause = self._outage_by_count()
        doubted = [parcel for parcel, refusal in self._held.items() if cause or isinstance(refusal.error, SinkFailed)]
        if doubted and self._witness:
            cause = await self._ask_witness(cause)
        if not cause and len(self._held) <= FEW:
            for parcel in [parcel for parcel in self._held if not (self._witness and parcel in doubted)]:
                self._blamed_unproven += self._blame(parcel, _ONE_OF_FEW)
        self._set_outage(cause)
        self._retry_at = time.monotonic() + (self._next_backoff() if cause else RETRY_INTERVAL)

    def _outage_by_count(self) -> str:
        unexplained = [refusal for refusal in self._held.values() if refusal.successes == self._successes]
        return str(unexplained[0].error) if unexplained and len(unexplained) + self._blamed_unproven > FEW else ""

    async def _ask_witness(self, cause: str) -> str:
        """Bad jobs can fill every slot of a worker, and then no other record comes to show that the sink works."""
        if time.monotonic() - self._succeeded_at < WITNESS_AFTER:
            return cause
        try:
            await self._send([Parcel(self._witness, asyncio.Future())])
        except SinkRejected as error:
            return str(error)
        return ""

    async def _sift(self, parcels: list[Parcel]) -> None:
        """Halves a batch that is refused, until it has found the jobs at fault or is sure that all are refused."""
        if not parcels:
            return
        try:
            await self._send(parcels)
        except SinkDown as error:
            self._fail(parcels, error)
        except SinkRejected as error:
            patient = self._max_wait is None and not isinstance(error, Unsendable)
            if error.final or (not patient and (len(parcels) == 1 or isinstance(error, SinkFailed))):
                self._fail(parcels, error)
                return
            if patient:
                self._hold(parcels, error)
            for half in (parcels[: len(parcels) // 2], parcels[len(parcels) // 2 :]) if parcels[1:] else ():
                if self._fruitless_tries <= FEW or not patient:
                    await self._sift(half)
        else:
            self._accepted += parcels
            for parcel in parcels if self._held else ():
                self._held.pop(parcel, None)

    def _hold(self, parcels: list[Parcel], error: SinkRejected) -> None:
        for parcel in parcels:
            self._held.setdefault(parcel, _Refusal(error, self._successes)).error = error
        if len(parcels) == 1:
            refusal = self._held[parcels[0]]
            amid_success, refusal.successes = refusal.successes < self._successes, self._successes
            refusal.tries_alone += 1
            if amid_success:
                self._blame(parcels[0], _ERROR_AMID_SUCCESS if isinstance(error, SinkFailed) else _GUILTY)
            else:
                self._fruitless_tries += 1

    def _blame(self, parcel: Parcel, amount: int) -> bool:
        """Whether that settles it."""
        refusal = self._held[parcel]
        refusal.blame += amount
        if refusal.blame >= _GUILTY:
            self._fail([parcel], refusal.error)
        return refusal.blame >= _GUILTY

    def _fail(self, parcels: list[Parcel], error: SinkDown | SinkRejected) -> None:
        for parcel in parcels:
            self._held.pop(parcel, None)
            with suppress(asyncio.InvalidStateError):  # its job was cancelled
                parcel.done.set_exception(type(error)(f"{self._sink.name}: {error}"))

    async def _send(self, parcels: list[Parcel]) -> None:
        """Waits while the sink is down."""
        started = time.monotonic()
        while records := [record for parcel in parcels if not parcel.done.done() for record in parcel.records]:
            self._beat()
            try:
                await _send_once(self._sink, records)
            except SinkDown as outage:
                delay = min(outage.retry_after or 0, MAX_RETRY_AFTER) or self._next_backoff()
                if self._max_wait is not None and time.monotonic() + delay - started > self._max_wait:
                    raise
                self._set_outage(str(outage))
                await self._sleep(delay)
            else:
                self._successes += 1
                self._succeeded_at, self._witness = time.monotonic(), records[:1]
                self._blamed_unproven = self._fruitless_tries = 0
                self._backoff = _FIRST_BACKOFF
                if self.outage:
                    log.info("the sink takes records again", sink=self._sink.name)
                    self._set_outage("")
                return

    def _next_backoff(self) -> float:
        backoff, self._backoff = self._backoff, min(self._backoff * 2, MAX_BACKOFF)
        return backoff * random.uniform(0.7, 1)

    def _set_outage(self, cause: str) -> None:
        if cause and cause != self.outage:
            log.warning("records are waiting for the sink", sink=self._sink.name, cause=cause)
        counts.sink_down.add(amount=bool(cause) - bool(self.outage))
        self.outage = cause

    async def _sleep(self, seconds: float) -> None:
        while seconds > 0:
            await asyncio.sleep(min(seconds, MAX_BACKOFF))
            seconds -= MAX_BACKOFF
            self._beat()


async def _send_once(sink: Sink, records: Sequence[Record]) -> None:
    try:
        await sink.send(records)
    except (SinkDown, SinkRejected):
        raise
    except Exception as error:  # a record that cannot be encoded must cost its own job, and no other
        raise Unsendable(origin_of(error)) from error
