"""Judging with no queue in between, for a caller who waits for the records."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager

from evalproc.config import Settings
from evalproc.config.judges import JudgeSettings
from evalproc.emit import fields
from evalproc.emit.emitter import Emitter
from evalproc.emit.record import Record, records
from evalproc.emit.sinks.protocol import Sink
from evalproc.judges.evaluation import Evaluation
from evalproc.judges.providers.table import WAIT
from evalproc.model import Job
from evalproc.support.hashing import digest


def reachable_judges(settings: Settings, names: Iterable[str]) -> dict[str, JudgeSettings]:
    """These judges, and those that they hand jobs to."""
    found: dict[str, JudgeSettings] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) != WAIT and name not in found:
            judge = found[name] = settings.judges[name]
            waiting += [judge.escalate.to] if judge.escalate else []
            waiting += [judge.budget.then] if judge.budget else []
    return found


def evaluation_by(settings: Settings, judges: dict[str, JudgeSettings]) -> Evaluation:
    """One that needs the keys of these judges alone, and does not wait out an outage. Raises Mistake."""
    # Jobs carry their evaluators, and the Planner has loaded the config's Python checks.
    return Evaluation(settings.model_copy(update={"judges": judges, "evaluators": {}}), waits=False)


async def judge_now(
    evaluation: Evaluation, jobs: Sequence[Job], settings: Settings, deadline: float | None = None
) -> list[Record]:
    """The records of one call's jobs, whose judges work at the same time."""
    if len(jobs) == 1:  # the usual case, which needs no task
        outcomes = [await evaluation.evaluate(jobs[0], deadline)]
    else:
        outcomes = await asyncio.gather(*[evaluation.evaluate(job, deadline) for job in jobs])
    return [
        record
        for job, own in zip(jobs, outcomes, strict=True)
        for record in records(job, own, explanations=settings.export.explanations)
    ]


def tell_apart(made: Iterable[Record], mark: bytes) -> None:
    """Mixes `mark` into the result ids, for records that share a span or a text and yet are no repeats."""
    for record in made:
        record.fields[fields.RESULT_ID] = digest(record.fields[fields.RESULT_ID].encode() + mark)[:16].hex()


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
