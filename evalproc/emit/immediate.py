"""Judging with no queue in between, for a caller who waits for the records."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager

from evalproc.config import Settings
from evalproc.config.judges import JudgeSettings
from evalproc.emit import fields
from evalproc.emit.emitter import Emitter
from evalproc.emit.record import Record, records
from evalproc.emit.sinks.protocol import Sink
from evalproc.evaluators.checks import Checks
from evalproc.judges.evaluation import Evaluation
from evalproc.model import Job
from evalproc.support.hashing import digest


def reachable_judges(settings: Settings, names: Iterable[str]) -> dict[str, JudgeSettings]:
    """These judges, and those that they hand jobs to."""
    found: dict[str, JudgeSettings] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = settings.judges[name]
            waiting += found[name].hands_to.values()
    return found


def evaluation_by(
    settings: Settings, judges: Iterable[str], checks: Callable[[], Checks] | None = None, *, one_judge: bool = True
) -> Evaluation:
    """One that needs the keys of these judges alone, and does not wait out an outage. Raises Mistake."""
    return Evaluation(settings, waits=False, checks=checks, only=judges, one_judge=one_judge)


async def judge_now(
    evaluation: Evaluation,
    jobs: Sequence[Job],
    settings: Settings,
    deadline: float | None = None,
    *,
    urgent: bool = False,
) -> list[Record]:
    """The records of one call's jobs, whose judges work at the same time."""
    if len(jobs) == 1:  # the usual case, which needs no task
        outcomes = [await evaluation.evaluate(jobs[0], deadline, urgent=urgent)]
    else:
        outcomes = await asyncio.gather(*[evaluation.evaluate(job, deadline, urgent=urgent) for job in jobs])
    return [record for job, own in zip(jobs, outcomes, strict=True) for record in records(job, own, settings.export)]


def tell_apart(made: Iterable[Record], mark: bytes) -> None:
    """Mixes `mark` into the result ids, for records that share a span or a text and yet are no repeats."""
    for record in made:
        for name in record.fields.keys() & {fields.RESULT_ID, fields.SUBJECT_ID}:
            record.fields[name] = digest(record.fields[name].encode() + mark)[:16].hex()


@asynccontextmanager
async def emitting(sinks: Sequence[Sink], max_wait: float) -> AsyncIterator[Emitter]:
    """A running Emitter, for a command."""
    async with aclosing(Emitter(sinks, max_wait=max_wait)) as emitter:
        sending = asyncio.create_task(emitter.run())
        try:
            yield emitter
        finally:
            sending.cancel()
            await asyncio.wait([sending])
