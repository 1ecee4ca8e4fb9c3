"""A provider with all that wraps it, once: cache, fitting, budget, gate, retries and the bill."""

import asyncio
import math
import random
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from time import monotonic

from msgspec.structs import replace

from evalproc.config.judges import JudgeSettings
from evalproc.evaluators.sections import BYTES_PER_TOKEN
from evalproc.judges.blame import SUSPECT_FAULTS, Blame
from evalproc.judges.draws import budget_draw
from evalproc.judges.errand import Errand, GaveWay, OverBudget, SampledOut
from evalproc.judges.limits import fitting
from evalproc.judges.limits.budget import Budget
from evalproc.judges.limits.cache import VerdictCache
from evalproc.judges.limits.gate import Gate, Precedence, backoff
from evalproc.judges.limits.prices import Prices
from evalproc.judges.protocol import JobFault, JudgeDown, Reply, Usage
from evalproc.judges.providers import table
from evalproc.model import Attribution, Failure, Job, Outcome
from evalproc.support import counts
from evalproc.support.draining import interruptible
from evalproc.support.unblocking import unblocking

# A request that is under way may have been paid for, so its job does not fall back before this many seconds.
LEAST_TIME_TO_ANSWER = 5.0

_MAX_IMPATIENT_OUTAGES = 12
_REPLY_TOKENS_EACH = 80
_FIT_IN_THREAD_BYTES = 50_000


class Judge:
    def __init__(self, name: str, settings: JudgeSettings, *, waits: bool) -> None:
        self.name = name
        self.settings = settings
        self.budget = Budget(name, settings.budget) if settings.budget else None
        if self.budget and not waits:
            self.budget.adopt({0: ""}, 1)
        self.unasked = Attribution(settings.provider, settings.model, settings.model, 0.0, judge=name)
        self._gate = Gate(name, settings, table.max_concurrency(settings), waits=waits)
        self._in_process = table.listing(settings).in_process
        self._provider = table.build(name, settings)
        self._prices = Prices(settings)
        self._cache = VerdictCache(name, settings.cache_size)
        self._max_tokens = table.max_input_tokens(settings)
        self._usual_duration = 0.0
        self._blame = Blame(self._gate, self._request)

    def outcomes(self, errand: Errand) -> Awaitable[list[Outcome]]:
        """One for each evaluator. Raises GaveWay, SampledOut, and OverBudget if another judge takes over then."""
        # A caller who goes first must not wait for an equal job that stands in line.
        return self._cache.get(errand.job, partial(self.uncached, errand), joins=errand.precedence is Precedence.NEW)

    async def uncached(self, errand: Errand) -> list[Outcome]:
        job, settings = errand.job, self.settings
        try:
            reply = await (self._persist(errand) if errand.time_left is None else self._in_time(errand))
            self._blame.last_verdict = monotonic()
        except OverBudget:
            if settings.budget and settings.budget.next_judge:
                raise
            reply = _failure(job, "budget_spent", "the budget for this period is spent")
        except JudgeDown as down:
            if errand.may_fall_back:
                raise GaveWay(down.cause, down.detail) from None
            reply = _failure(job, down.cause, down.detail)
        except JobFault as fault:
            reply = _failure(job, fault.error_type, str(fault))
        if errand.cost is None and self._prices.tariff():
            errand.cost = 0.0
        share = None if errand.cost is None else errand.cost / len(job.evaluators)
        truncated = errand.reduced or reply.truncated
        by = Attribution(settings.provider, settings.model, reply.model or settings.model, share, truncated, self.name)
        return [replace(outcome, by=by) for outcome in reply.outcomes]

    @property
    def has_answered(self) -> bool:
        return self._blame.last_verdict > -math.inf

    def pause_cause(self) -> str | None:
        if self._gate.outage:
            return str(self._gate.outage)
        return "no budget is left in this process" if self.budget and self.budget.is_empty else None

    async def warm_up(self) -> None:
        await asyncio.to_thread(self._prices.tariff)
        if warm_up := getattr(self._provider, "warm_up", None):
            await warm_up()

    async def aclose(self) -> None:
        await self._blame.aclose()
        self._gate.stop_timer()
        await self._provider.aclose()

    async def _in_time(self, errand: Errand) -> Reply:
        assert errand.time_left is not None
        if errand.time_left >= 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(errand.time_left) as errand.timer:
                    return await self._persist(errand)
        if outage := self._gate.outage:
            raise GaveWay(outage.cause, outage.detail)
        raise GaveWay("behind", self.pause_cause() or "jobs wait longer than `fallback.after`")

    async def _persist(self, errand: Errand) -> Reply:
        """The one place where anything is tried again."""
        errand.size = fitting.size(errand.job)
        if self._max_tokens and errand.size > (limit := self._max_tokens * BYTES_PER_TOKEN):
            await self._reduce(errand, limit)
        fitted = errand.job, errand.size, errand.reduced
        while True:
            try:
                return await self._request(errand)
            except JobFault as fault:
                if fault.error_type == "input_too_long" and not self._in_process:
                    if await self._halve(errand):
                        continue
                    errand.job, errand.size, errand.reduced = fitted  # its size may not have been the cause
                if await self._blame.is_final(errand, fault):
                    self._gate.disregard(errand)
                    raise
                continue
            except JudgeDown as down:
                if self._blame.strikes_out(errand, down):
                    self._gate.disregard(errand)
                    if errand.waits or self._gate.last_answer > (errand.first_sent or 0):
                        raise _as_own_fault(down) from None
                    raise
                if self._gives_up(errand, down):
                    raise
            with interruptible():
                await asyncio.sleep(backoff(errand.outages - 1) * random.uniform(0.75, 1))

    async def _halve(self, errand: Errand) -> bool:
        """Whether the job could be made any smaller."""
        before = errand.size
        with suppress(JobFault):
            await self._reduce(errand, (before + fitting.least_size(errand.job)) // 2)
        return errand.size < before

    async def _reduce(self, errand: Errand, limit: int) -> None:
        errand.job = await unblocking(errand.size > _FIT_IN_THREAD_BYTES, fitting.fit, errand.job, limit)
        errand.size, errand.reduced = fitting.size(errand.job), True

    def _gives_up(self, errand: Errand, down: JudgeDown) -> bool:
        if errand.may_fall_back and down.cause == "model_unavailable":
            return True
        if errand.waits:
            return False
        is_turned_away = not errand.outages
        return (
            is_turned_away or errand.outages >= _MAX_IMPATIENT_OUTAGES or bool(self._gate.hopeless(errand.precedence))
        )

    def _request(self, errand: Errand) -> Awaitable[Reply]:
        guess = Usage(errand.size // BYTES_PER_TOKEN, _REPLY_TOKENS_EACH * len(errand.job.evaluators))
        return self._in_budget(self.budget, errand, guess) if self.budget else self._in_slot(errand, guess)

    async def _in_budget(self, budget: Budget, errand: Errand, guess: Usage) -> Reply:
        tariff = self._prices.tariff()
        assert tariff, "check_judges refuses a budget with no price"
        estimate = tariff.cost(guess)
        with interruptible():
            reserved = await self._reserve(budget, errand, estimate)
        before, errand.in_doubt = errand.cost or 0.0, False
        try:
            return await self._in_slot(errand, guess)
        finally:
            budget.settle(reserved, estimate, None if errand.in_doubt else (errand.cost or 0.0) - before)

    async def _reserve(self, budget: Budget, errand: Errand, estimate: float) -> float:
        then = budget.settings.then if errand.waits else None
        if then == "sample" and errand.chance is None:
            reserved, errand.chance = await budget.reserve_by_chance(estimate, budget_draw(errand.job))
        else:
            reserved = await budget.reserve(estimate, wait=then == "wait")
        if reserved is None:
            raise SampledOut if then == "sample" else OverBudget
        return reserved

    async def _in_slot(self, errand: Errand, guess: Usage) -> Reply:
        tokens = guess.input_tokens + guess.output_tokens
        precedence = (
            Precedence.AGAIN if errand.first_sent and errand.precedence is Precedence.NEW else errand.precedence
        )
        with interruptible():
            started = await self._gate.enter(tokens, precedence)
        errand.first_sent = errand.first_sent or started
        errand.last_success, errand.sent_in_outage = self._gate.last_success, bool(self._gate.outage)
        result = "cancelled"
        try:
            reply = await (self._attempt_in_time(errand) if errand.timer else self._provider.attempt(errand.job))
        except JudgeDown as down:
            result = down.cause
            errand.outages += 1
            # No job need wait to learn that there is no model, and asking again costs nothing.
            if not (errand.may_fall_back and result == "model_unavailable"):
                self._gate.failed(errand, started, down)
            raise
        except JobFault as fault:
            result = fault.error_type
            extra_tokens = self._bill(errand, fault.usage, guess, "") - tokens
            if result in SUSPECT_FAULTS:
                self._gate.spoilt(errand, started, extra_tokens, fault)
            else:
                self._gate.answered(started, extra_tokens)
            raise
        else:
            result = "ok"
            self._gate.answered(started, self._bill(errand, reply.usage, guess, reply.model) - tokens)
            return reply
        finally:
            errand.in_doubt = result in ("cancelled", "timeout")
            self._gate.leave(started)
            counts.judge_requests.add(self.name, result)
            counts.judge_duration.sample(self.name, value=monotonic() - started)

    async def _attempt_in_time(self, errand: Errand) -> Reply:
        """Under a steady backlog every job gets its turn at the last moment, and cutting those off would cut all."""
        timer, clock = errand.timer, asyncio.get_running_loop().time
        assert timer
        deadline, began = timer.when() or 0, clock()
        timer.reschedule(max(deadline, began + max(LEAST_TIME_TO_ANSWER, 3 * self._usual_duration)))
        try:
            reply = await self._provider.attempt(errand.job)
        except (JudgeDown, JobFault):
            if not timer.expired():
                timer.reschedule(deadline)
            raise
        self._usual_duration = max(clock() - began, 0.9 * self._usual_duration)
        return reply

    def _bill(self, errand: Errand, usage: Usage | None, guess: Usage, model: str) -> int:
        """Adds a reply's cost to the errand and the counts, and returns its tokens."""
        if usage is None or self._in_process:
            return 0
        if not usage.input_tokens:  # a server that reports no usage must not look free
            usage = guess
        counts.judge_tokens.add(self.name, "input", amount=usage.input_tokens - usage.cache_read_tokens)
        counts.judge_tokens.add(self.name, "cached", amount=usage.cache_read_tokens)
        counts.judge_tokens.add(self.name, "output", amount=usage.output_tokens)
        if tariff := self._prices.tariff(model):
            cost = tariff.cost(usage)
            errand.cost = (errand.cost or 0.0) + cost
            counts.judge_cost.add(self.name, amount=cost)
        return usage.input_tokens + usage.output_tokens


def _failure(job: Job, error_type: str, message: str) -> Reply:
    return Reply([Failure(evaluator, error_type, message) for evaluator in job.evaluators], "")


def _as_own_fault(down: JudgeDown) -> JobFault:
    """A refusal that sounded general has turned out to be about this job."""
    error_type = down.cause if down.cause in ("server_error", "timeout") else "bad_request"
    return JobFault(error_type, down.detail, retry=False)
