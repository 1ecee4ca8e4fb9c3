"""Remembers verdicts, so that the same input is paid for once, even by concurrent jobs."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence

import msgspec

from evalproc.model import Evaluator, Failure, Job, Outcome
from evalproc.support import counts
from evalproc.support.hashing import digest

_Key = tuple[tuple[Evaluator, ...], bytes]


def _free(outcome: Outcome) -> Outcome:
    return msgspec.structs.replace(outcome, by=msgspec.structs.replace(outcome.by, cost_usd=0.0))


class VerdictCache:
    def __init__(self, judge: str, size: int) -> None:
        self._judge = judge
        self._size = size
        self._known: OrderedDict[_Key, tuple[Outcome, ...]] = OrderedDict()
        self._flights: dict[_Key, list[asyncio.Future[Sequence[Outcome] | None]]] = {}  # with those who wait for it

    async def get(self, job: Job, ask: Callable[[], Awaitable[list[Outcome]]], *, joins: bool) -> list[Outcome]:
        """With `joins`, the job shares the reply to an equal one that is under way."""
        if not self._size:
            return await ask()
        seen = job.content, job.contexts, job.target, job.expected, job.incomplete
        key = job.evaluators, digest(msgspec.msgpack.encode(seen))
        found: Sequence[Outcome] | None
        if found := self._known.get(key):
            self._known.move_to_end(key)
        # When the job that asked gets no reply, the first of those that waited for it asks in its place.
        while joins and not found and key in self._flights:
            self._flights[key].append(reply := asyncio.get_running_loop().create_future())
            found = await reply or self._known.get(key)
        counts.cache_lookups.add(self._judge, "hit" if found else "miss")
        if found:
            return list(map(_free, found))

        own: list[asyncio.Future[Sequence[Outcome] | None]] = []
        leads, outcomes = self._flights.setdefault(key, own) is own, None
        try:
            outcomes = await ask()
        finally:
            for reply in self._flights.pop(key) if leads else ():
                if not reply.done():
                    reply.set_result(outcomes)
        if Failure not in map(type, outcomes):
            self._known[key] = tuple(outcomes)
            if len(self._known) > self._size:
                self._known.popitem(last=False)
        return outcomes
