"""Tries everything that the service would connect to."""

import asyncio
from collections.abc import Awaitable
from contextlib import aclosing

from evalproc.config import Settings
from evalproc.emit.sinks import open_sinks
from evalproc.emit.sinks.protocol import Sink, SinkDown, SinkRejected
from evalproc.judges.evaluation import Evaluation
from evalproc.queue import open_queue
from evalproc.queue.protocol import QueueUnavailable, judge_lane
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging


def try_connections(settings: Settings) -> dict[str, str | None]:
    """For each one, what is wrong or None."""
    configure_logging("error")
    return asyncio.run(_try_all(settings))


async def _try_all(settings: Settings) -> dict[str, str | None]:
    attempts = {f"queue {settings.queue_place}": _try_queue(settings)}
    attempts |= {f"judge {name}": _try_judge(settings, name) for name in settings.judges}
    attempts |= {f"sink {sink.name}": _try_sink(sink) for sink in open_sinks(settings.export, console=False)}
    return dict(zip(attempts, await asyncio.gather(*map(_problem, attempts.values())), strict=True))


async def _problem(attempt: Awaitable[str | None]) -> str | None:
    try:
        return await attempt
    except (InputError, QueueUnavailable, SinkDown, SinkRejected) as error:
        return str(error)


async def _try_queue(settings: Settings) -> str | None:
    queue = open_queue(settings.queue)
    try:
        await queue.start([judge_lane(judge) for judge in settings.judges])
        return None if await queue.accepting() else "it is full, or takes no writes"
    finally:
        await queue.close()


async def _try_judge(settings: Settings, name: str) -> str | None:
    # By itself, so that one judge's missing key does not hide how the others fare.
    async with aclosing(Evaluation(settings, waits=False, only=[name])) as evaluation:
        return await evaluation.probe(name)


async def _try_sink(sink: Sink) -> str | None:
    async with aclosing(sink):
        await sink.send([])
    return None
