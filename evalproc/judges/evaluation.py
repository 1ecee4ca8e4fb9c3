"""Job to Outcomes. The service, the commands and the Python API all come through here."""

import asyncio
import math
from collections.abc import Callable, Coroutine, Iterable, Mapping
from functools import cache, lru_cache
from time import monotonic

import structlog
from msgspec import Struct
from msgspec.structs import replace

from evalproc.config import Settings
from evalproc.config.judges import EscalateSettings
from evalproc.evaluators.applicability import Lacks, lacks_of, why_not
from evalproc.evaluators.catalogue import Catalogue, built_in
from evalproc.evaluators.checks import Checks
from evalproc.judges.blame import HARMLESS
from evalproc.judges.draws import audit_draw
from evalproc.judges.errand import Errand, GaveWay, OverBudget, SampledOut
from evalproc.judges.judge import Judge
from evalproc.judges.limits.budget import Budget
from evalproc.judges.limits.gate import Precedence
from evalproc.judges.protocol import JudgeDown
from evalproc.judges.providers import table
from evalproc.judges.validation import check_judges
from evalproc.model import Attribution, Evaluator, Failure, Job, NotApplicable, Outcome, Score
from evalproc.support import counts
from evalproc.support.logs import origin_of

log = structlog.get_logger()

_PROBE_DEADLINE = 30
_FALLBACK_LOG_INTERVAL = 300


class Step(Struct):
    """What one judge made of a job.

    `onward` holds the evaluators that go to another judge. Its `screened` holds the paid outcomes that the
    screen gave those same evaluators. They give no record: their cost is added to the final outcomes.
    """

    outcomes: list[Outcome]
    onward: Job | None = None
    sample_rates: Mapping[str, float] | None = None  # in place of the job's, when a budget has lowered them
    sampled_out: bool = False  # the judge was not asked, so that its budget lasts


class _Plan(Struct, frozen=True):
    inapplicable: tuple[NotApplicable, ...]
    checks: tuple[Evaluator, ...]
    asked: tuple[Evaluator, ...]
    unserved: tuple[Evaluator, ...]


class _Terms(Struct, frozen=True):
    waited: float = 0.0  # seconds, in the queue
    deadline: float | None = None
    urgent: bool = False


class Evaluation:
    def __init__(
        self,
        settings: Settings,
        *,
        waits: bool,
        checks: Callable[[], Checks] | None = None,
        only: Iterable[str] | None = None,
        one_judge: bool = True,
    ) -> None:
        """With `waits`, outages and spent budgets are waited out. Otherwise they soon end in Failures.

        `only` names the judges to build. With `one_judge` and no `waits`, a judge gives way to its fallback
        only before its first answer, and then for good. Raises Mistake.
        """
        check_judges(settings)
        self._settings = settings
        self._waits = waits
        self._one_judge = one_judge and not waits
        self._checks = checks or cache(lambda: Catalogue(settings.evaluators, settings.mask).checks)
        names = settings.judges if only is None else only
        self._judges = {name: Judge(name, settings.judges[name], waits=waits) for name in names}
        self._replaced: set[str] = set()
        self._fallback_logged: dict[tuple[str, str], float] = {}
        # Also makes equal evaluators one object, so that the caches below hold no copies of their rubrics.
        self._plan = lru_cache(1024)(_plan)

    def step(self, job: Job, waited: float = 0.0) -> Coroutine[None, None, Step]:
        """Takes a job as far as its own judge can, in one request. Never raises for the job's own fault."""
        return self._step(job, Step([]), _Terms(waited))

    async def evaluate(self, job: Job, deadline: float | None = None, *, urgent: bool = False) -> list[Outcome]:
        """Follows a job through every judge that it goes to, for at most `deadline` seconds.

        An urgent job goes before those that wait, is never sampled out, and waits out no outage.
        """
        outcomes: list[Outcome] = []
        current, step, terms = job, Step([]), _Terms(0, deadline, urgent)
        try:
            async with asyncio.timeout(deadline):
                await self._step(current, step, terms)
                while step.onward:
                    outcomes += step.outcomes
                    current, step = step.onward, Step([])
                    await self._step(current, step, terms)
        except TimeoutError:
            judge = self._judges.get(current.judge)
            cause = judge and judge.pause_cause()
            message = f"no verdict in {deadline:g} s" + (f"; the judge is paused: {cause}" if cause else "")
            self._fail_the_rest(current, step, "deadline_exceeded", message)
        order = {evaluator.id: at for at, evaluator in enumerate(job.evaluators)}
        return sorted(outcomes + step.outcomes, key=lambda outcome: order.get(outcome.evaluator.id, -1))

    def answering(self, judge_name: str) -> str:
        """The judge that stands in for this one throughout a command, or else the same."""
        while judge_name in self._replaced and (fallback := self._settings.judges[judge_name].fallback):
            judge_name = fallback.to
        return judge_name

    def budget(self, judge_name: str) -> Budget | None:
        return self._judges[judge_name].budget

    async def probe(self, judge_name: str) -> str | None:
        """Has the judge score one tiny job. None if it did, else the cause."""
        judge = self._judges[judge_name]
        labelled = [Evaluator(id=name, custom=True) for name in judge.settings.labels]
        candidates = [*(entry.evaluator for entry in built_in().values()), *labelled]
        asked = table.asked(judge.settings, candidates)
        if not asked:
            return "it serves no evaluator"
        try:
            await judge.warm_up()  # a download may take longer than a judge is given to answer
            async with asyncio.timeout(_PROBE_DEADLINE):
                job = Job(judge=judge_name, evaluators=asked[:1], content=HARMLESS)
                outcome, *_ = await judge.uncached(Errand(job, waits=False))
        except TimeoutError:
            return judge.pause_cause() or f"no reply in {_PROBE_DEADLINE} s"
        except OverBudget:
            return "budget_spent"
        except JudgeDown as down:
            return str(down)
        return f"{outcome.error_type}: {outcome.message}" if isinstance(outcome, Failure) else None

    async def warm_up(self) -> None:
        """Loads what the first job would otherwise wait for. What fails here, that job will report."""
        await asyncio.gather(*map(self._warm_up, self._judges.values()))

    async def aclose(self) -> None:
        for judge in self._judges.values():
            await judge.aclose()

    async def _warm_up(self, judge: Judge) -> None:
        try:
            await judge.warm_up()
        except Exception as error:
            if isinstance(error, JudgeDown) and judge.settings.fallback:
                self._note_fallback(judge, error.cause, error.detail)
            else:
                log.warning("judge could not be loaded", judge=judge.name, error=str(error))

    async def _step(self, job: Job, step: Step, terms: _Terms) -> Step:
        """Fills `step` as it goes, so that what is done by a deadline is kept."""
        step.outcomes += job.checked + job.unsent
        if job.judge not in self._judges:
            self._fail_the_rest(job, step, "unknown_judge", f"no judge is named {job.judge!r}")
            return step
        try:
            await self._judge(self._judges[job.judge], job, step, terms)
        except Exception as error:
            log.error("evaluation failed", error=origin_of(error))
            self._fail_the_rest(job, step, "internal_error", origin_of(error))
        return step

    async def _judge(self, judge: Judge, job: Job, step: Step, terms: _Terms) -> None:
        plan = self._plan(judge, job.evaluators, lacks_of(job))
        step.outcomes += plan.inapplicable
        for evaluator in plan.checks:
            step.outcomes.append(await self._checks().run(evaluator, job))

        outcomes: list[Outcome] = []
        if plan.asked:
            errand = self._errand(judge, replace(job, evaluators=plan.asked), terms)
            try:
                answer = await self._ask(judge, errand)
            except SampledOut:
                step.sampled_out, answer = True, []
            if not step.sampled_out and (errand.chance or 1) < 1:
                thinned = {each.id: job.sample_rates.get(each.id, 1) * (errand.chance or 1) for each in plan.asked}
                job = replace(job, sample_rates={**job.sample_rates, **thinned})
                step.sample_rates = job.sample_rates
            if isinstance(answer, str):
                step.onward = _onward(job, answer, plan.asked + plan.unserved, job.screened)
                return
            outcomes = answer
        if plan.unserved:
            reason = f"The {judge.settings.provider} judge does not serve this evaluator."
            outcomes = [*outcomes, *(NotApplicable(each, reason, judge.unasked) for each in plan.unserved)]
        if job.screened:
            outcomes = [_with_earlier_cost(outcome, job) for outcome in outcomes]
        if cascade := judge.settings.escalate:
            audited = audit_draw(job) < cascade.audit
            going = [outcome for outcome in outcomes if self._escalates(outcome, cascade, audited)]
            outcomes = [outcome for outcome in outcomes if outcome not in going]
            if going:
                step.onward = _onward(job, cascade.to, tuple(each.evaluator for each in going), tuple(going))
        step.outcomes += outcomes

    def _errand(self, judge: Judge, job: Job, terms: _Terms) -> Errand:
        errand = Errand(job, self._waits and not terms.urgent, Precedence.URGENT if terms.urgent else Precedence.NEW)
        if fallback := judge.settings.fallback:
            errand.may_fall_back = True
            if terms.urgent:
                errand.time_left = min(fallback.after, (terms.deadline or math.inf) / 2)
            elif self._waits:
                # With `after: 0`, a job still gets a turn that is free.
                errand.time_left = fallback.after - terms.waited if fallback.after else 0
        return errand

    async def _ask(self, judge: Judge, errand: Errand) -> list[Outcome] | str:
        """The outcomes, or the name of the judge that takes the job instead. Raises SampledOut."""
        budget, fallback = judge.settings.budget, judge.settings.fallback
        try:
            if judge.name not in self._replaced:
                outcomes = await judge.outcomes(errand)
                if judge.name not in self._replaced:
                    return outcomes
        except OverBudget:
            assert budget
            return budget.then
        except GaveWay as why:
            if self._one_judge and judge.has_answered and judge.name not in self._replaced:
                return [Failure(each, why.cause, why.detail, judge.unasked) for each in errand.job.evaluators]
            if self._one_judge:
                self._replaced.add(judge.name)
            self._note_fallback(judge, why.cause, why.detail)
        assert fallback
        counts.jobs_fallen_back.add(judge.name)
        return fallback.to

    def _note_fallback(self, judge: Judge, cause: str, detail: str) -> None:
        assert judge.settings.fallback
        if monotonic() > self._fallback_logged.get((judge.name, cause), -math.inf) + _FALLBACK_LOG_INTERVAL:
            self._fallback_logged[judge.name, cause] = monotonic()
            log.warning("judge falls back", judge=judge.name, to=judge.settings.fallback.to, cause=cause, detail=detail)

    def _escalates(self, outcome: Outcome, cascade: EscalateSettings, audited: bool) -> bool:
        low, high = cascade.between
        is_sure = isinstance(outcome, Score) and not low <= outcome.value <= high
        return (audited or not is_sure) and table.cascade_serves(self._settings, cascade.to, outcome.evaluator)

    def _fail_the_rest(self, job: Job, step: Step, error_type: str, message: str) -> None:
        judge = self._judges.get(job.judge)
        by = judge.unasked if judge else Attribution(judge=job.judge)
        done = {outcome.evaluator.id for outcome in step.outcomes}
        failures = (Failure(each, error_type, message, by) for each in job.evaluators if each.id not in done)
        step.outcomes += [_with_earlier_cost(failure, job) for failure in failures]


def _plan(judge: Judge, evaluators: tuple[Evaluator, ...], lacks: Lacks) -> _Plan:
    reasons = {each: why for each in evaluators if (why := why_not(lacks, each))}
    applicable = [each for each in evaluators if each not in reasons]
    return _Plan(
        inapplicable=tuple(NotApplicable(each, why, judge.unasked) for each, why in reasons.items()),
        checks=tuple(each for each in applicable if each.checks),
        asked=table.asked(judge.settings, applicable),
        unserved=tuple(each for each in applicable if not table.serves(judge.settings, each)),
    )


def _onward(job: Job, judge: str, evaluators: tuple[Evaluator, ...], earlier: tuple[Outcome, ...]) -> Job:
    paid = tuple(outcome for outcome in earlier if outcome.by.cost_usd and outcome.evaluator in evaluators)
    return replace(job, judge=judge, evaluators=evaluators, checked=(), unsent=(), screened=paid)


def _with_earlier_cost(outcome: Outcome, job: Job) -> Outcome:
    earlier = sum(each.by.cost_usd or 0 for each in job.screened if each.evaluator.id == outcome.evaluator.id)
    if not earlier:
        return outcome
    return replace(outcome, by=replace(outcome.by, cost_usd=earlier + (outcome.by.cost_usd or 0)))
