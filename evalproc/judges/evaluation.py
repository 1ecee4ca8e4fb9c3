"""Job to Outcomes. The service, the commands and the Python API all come through here."""

import asyncio
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
import structlog
from msgspec import Struct
from msgspec.structs import replace

from evalproc.config import Settings
from evalproc.config.judges import IN_PROCESS, EscalateSettings, JudgeSettings
from evalproc.evaluators.catalogue import Catalogue
from evalproc.evaluators.checks import BY_CODE, EMPTY_ANSWER, run_checks
from evalproc.judges.judge import Judge
from evalproc.judges.limits import fitting
from evalproc.judges.limits.budget import Budget
from evalproc.judges.protocol import JobFault
from evalproc.judges.providers import table
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import (
    Attribution,
    Content,
    Evaluator,
    Failure,
    Job,
    Message,
    NotApplicable,
    Outcome,
    Score,
)
from evalproc.support.logs import origin_of

log = structlog.get_logger()

_PROBE_DEADLINE = 30
_MASKED = "Part of the answer was masked before this check could see it."


class Step(Struct):
    """What one judge made of a job.

    `onward` holds the evaluators that go to another judge. Its `screened` holds the paid outcomes that the
    screen gave those same evaluators. They give no record: their cost is added to the final outcomes.
    """

    outcomes: list[Outcome]
    onward: Job | None = None


class _Plan(Struct, frozen=True):
    checks: tuple[Evaluator, ...]
    asked: tuple[Evaluator, ...]
    unserved: tuple[Evaluator, ...]


class Evaluation:
    """With `waits`, outages and spent budgets are waited out for ever. Otherwise they soon end in Failures."""

    def __init__(self, settings: Settings, *, waits: bool) -> None:
        table.check_judges(settings)
        self._catalogue = Catalogue(settings.evaluators)  # also loads the config's Python checks
        self._settings = settings
        self._judges = {name: Judge(name, judge, waits=waits) for name, judge in settings.judges.items()}
        # Also makes equal evaluators one object, so that the caches below hold no copies of their rubrics.
        self._plan = lru_cache(1024)(self._make_plan)

    async def step(self, job: Job) -> Step:
        """Takes a job as far as its own judge can, in one request. Never raises for the job's own fault."""
        step = Step([])
        await self._step(job, step)
        return step

    async def evaluate(self, job: Job, deadline: float | None = None) -> list[Outcome]:
        """Follows a job through every judge that it goes to, for at most `deadline` seconds."""
        outcomes: list[Outcome] = []
        current, step = job, Step([])
        try:
            async with asyncio.timeout(deadline):
                await self._step(current, step)
                while step.onward:
                    outcomes += step.outcomes
                    current, step = step.onward, Step([])
                    await self._step(current, step)
        except TimeoutError:
            judge = self._judges.get(current.judge)
            cause = judge and judge.pause_cause()
            message = f"no verdict in {deadline:g} s" + (f"; the judge is paused: {cause}" if cause else "")
            self._fail_the_rest(current, step, "deadline_exceeded", message)
        order = {evaluator.id: at for at, evaluator in enumerate(job.evaluators)}
        return sorted(outcomes + step.outcomes, key=lambda outcome: order.get(outcome.evaluator.id, -1))

    def budget(self, judge_name: str) -> Budget | None:
        return self._judges[judge_name].budget

    async def probe(self, judge_name: str) -> str | None:
        """Has the judge score one tiny job. None if it did, else the cause."""
        judge = self._judges[judge_name]
        asked = _asked(judge.settings, tuple(entry.evaluator for entry in self._catalogue.entries.values()))
        if not asked:
            return "it serves no evaluator"
        content = Content((Message("user", "Say hello."),), "Hello.")
        try:
            async with asyncio.timeout(_PROBE_DEADLINE):
                outcomes = await judge.uncached(Job(judge=judge_name, evaluators=(asked[0],), content=content))
        except TimeoutError:
            return judge.pause_cause() or f"no reply in {_PROBE_DEADLINE} s"
        if outcomes is None:
            return "budget_spent"
        return f"{outcome.error_type}: {outcome.message}" if isinstance(outcome := outcomes[0], Failure) else None

    async def warm_up(self) -> None:
        """Loads what the first job would otherwise wait for. What fails here, that job will report."""
        for name, judge in self._judges.items():
            try:
                await judge.warm_up()
            except Exception as error:
                log.warning("judge could not be loaded", judge=name, error=str(error))

    async def aclose(self) -> None:
        for judge in self._judges.values():
            await judge.aclose()

    def _make_plan(self, judge_name: str, evaluators: tuple[Evaluator, ...]) -> _Plan:
        judge = self._settings.judges[judge_name]
        return _Plan(
            checks=tuple(each for each in evaluators if each.checks),
            asked=_asked(judge, evaluators),
            unserved=tuple(each for each in evaluators if not table.serves(judge, each)),
        )

    async def _step(self, job: Job, step: Step) -> None:
        """Fills `step` as it goes, so that what is done by a deadline is kept."""
        step.outcomes += job.checked + job.unsent
        if job.judge not in self._judges:
            self._fail_the_rest(job, step, "unknown_judge", f"no judge is named {job.judge!r}")
            return
        try:
            await self._judge(self._judges[job.judge], job, step)
        except Exception as error:
            log.error("evaluation failed", error=origin_of(error))
            self._fail_the_rest(job, step, "internal_error", origin_of(error))

    async def _judge(self, judge: Judge, job: Job, step: Step) -> None:
        evaluators = job.evaluators
        if job.missing_contexts or not job.content.answer.strip():
            reasons = {each: None if each.checks else _why_not(job, each) for each in evaluators}
            step.outcomes += [NotApplicable(each, why, judge.unasked) for each, why in reasons.items() if why]
            evaluators = tuple(each for each, why in reasons.items() if not why)
        plan = self._plan(judge.name, evaluators)
        for evaluator in plan.checks:
            # Intake runs the checks itself when it masks an answer, unless that had to wait in the queue first.
            masked = PLACEHOLDER.search(job.content.answer)
            step.outcomes.append(
                NotApplicable(evaluator, _MASKED, BY_CODE) if masked else await run_checks(evaluator, job)
            )

        outcomes = await judge.outcomes(replace(job, evaluators=plan.asked)) if plan.asked else []
        if outcomes is None:
            assert judge.settings.budget
            step.onward = _onward(job, judge.settings.budget.then, plan.asked + plan.unserved, job.screened)
            return
        if plan.unserved:
            reason = f"The {judge.settings.provider} judge does not serve this evaluator."
            outcomes = [*outcomes, *(NotApplicable(each, reason, judge.unasked) for each in plan.unserved)]
        if job.screened:
            outcomes = [_with_earlier_cost(outcome, job) for outcome in outcomes]
        if cascade := judge.settings.escalate:
            audited = _is_audited(job, cascade.audit)
            going = [outcome for outcome in outcomes if self._escalates(outcome, cascade, audited)]
            outcomes = [outcome for outcome in outcomes if outcome not in going]
            if going:
                step.onward = _onward(job, cascade.to, tuple(each.evaluator for each in going), tuple(going))
        step.outcomes += outcomes

    def _escalates(self, outcome: Outcome, cascade: EscalateSettings, audited: bool) -> bool:
        low, high = cascade.between
        is_sure = isinstance(outcome, Score) and not low <= outcome.value <= high
        return (audited or not is_sure) and table.served(self._settings, cascade.to, outcome.evaluator)

    def _fail_the_rest(self, job: Job, step: Step, error_type: str, message: str) -> None:
        judge = self._judges.get(job.judge)
        by = judge.unasked if judge else Attribution()
        done = {outcome.evaluator.id for outcome in step.outcomes}
        failures = (Failure(each, error_type, message, by) for each in job.evaluators if each.id not in done)
        step.outcomes += [_with_earlier_cost(failure, job) for failure in failures]


def _asked(judge: JudgeSettings, evaluators: tuple[Evaluator, ...]) -> tuple[Evaluator, ...]:
    return tuple(each for each in evaluators if not each.checks and table.serves(judge, each))


def _why_not(job: Job, evaluator: Evaluator) -> str | None:
    if not job.content.answer.strip():
        return EMPTY_ANSWER
    if evaluator.needs_context and job.missing_contexts:
        return f"A context was not found: {', '.join(job.missing_contexts)}."
    return None


def _onward(job: Job, judge: str, evaluators: tuple[Evaluator, ...], earlier: tuple[Outcome, ...]) -> Job:
    paid = tuple(outcome for outcome in earlier if outcome.by.cost_usd and outcome.evaluator in evaluators)
    return replace(job, judge=judge, evaluators=evaluators, checked=(), unsent=(), screened=paid)


def _with_earlier_cost(outcome: Outcome, job: Job) -> Outcome:
    earlier = sum(each.by.cost_usd or 0 for each in job.screened if each.evaluator.id == outcome.evaluator.id)
    if not earlier:
        return outcome
    return replace(outcome, by=replace(outcome.by, cost_usd=earlier + (outcome.by.cost_usd or 0)))


def _is_audited(job: Job, share: float) -> bool:
    identity = job.origin.trace_id + job.origin.span_id or msgspec.msgpack.encode(job.content)
    return int.from_bytes(sha256(job.judge.encode() + identity).digest()[:4]) < share * 2**32


def _as_sent(judge: JudgeSettings, job: Job) -> Job | None:
    """The job as its judge would get it, or None if no request would be made. Raises JobFault."""
    asked = tuple(each for each in _asked(judge, job.evaluators) if not _why_not(job, each))
    if not asked:
        return None
    job = replace(job, evaluators=asked)
    tokens = table.max_input_tokens(judge)
    return fitting.fit(job, tokens * fitting.BYTES_PER_TOKEN) if tokens else job


def _readable(value: Any, path: str = "") -> list[str]:
    if isinstance(value, str) and "\n" in value:
        return [f"{path}:", *(f"    {line}" for line in value.split("\n"))]
    if isinstance(value, dict | list) and not path.endswith((".schema", ".criteria")):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [line for key, item in items for line in _readable(item, f"{path}.{key}".lstrip("."))]
    return [f"{path}: {value if isinstance(value, str) else msgspec.json.encode(value).decode()}"]


def preview(judge: JudgeSettings, job: Job) -> str:
    """What the judge is sent, field by field, without its key."""
    try:
        sent = _as_sent(judge, job)
    except JobFault as fault:
        return f"Nothing is sent: {fault}."
    if sent is None:
        return "Nothing is sent: no evaluator here needs this judge."
    if judge.provider in IN_PROCESS:
        return f"Nothing is sent: {table.describe(judge)} runs in this process."
    dialect = table.dialect(judge)
    body = msgspec.json.decode(msgspec.json.encode(dialect.request(sent)))
    return "\n".join([f"POST {dialect.url.partition('?')[0]}", *_readable(body)])


def estimate_tokens(judge: JudgeSettings, job: Job) -> int:
    """About how many input tokens the job would be billed for."""
    try:
        sent = None if judge.provider in IN_PROCESS else _as_sent(judge, job)
    except JobFault:
        return 0
    return len(msgspec.json.encode(table.dialect(judge).request(sent))) // 4 if sent else 0
