"""A provider with all that wraps it, once: cache, fitting, budget, gate, retries and the bill."""

import asyncio
import random
from dataclasses import dataclass
from time import monotonic

from msgspec.structs import replace

from evalproc.config.judges import IN_PROCESS, JudgeSettings
from evalproc.judges.limits import fitting
from evalproc.judges.limits.budget import Budget
from evalproc.judges.limits.cache import VerdictCache
from evalproc.judges.limits.gate import Gate, backoff
from evalproc.judges.limits.prices import Prices
from evalproc.judges.protocol import JobFault, JudgeDown, Reply, Unanswered, Usage
from evalproc.judges.providers import table
from evalproc.model import Attribution, Failure, Job, Outcome
from evalproc.support import counts
from evalproc.support.draining import interruptible

_MAX_BAD_REPLIES = 2
_MAX_STRIKES = 5  # a 5xx is one, and a timeout, which takes so much longer, two
_MAX_IMPATIENT_STRIKES = 3
_MAX_IMPATIENT_OUTAGES = 12
_SAME_MOMENT = 0.1  # seconds within which two requests met the same server
_REPLY_TOKENS_EACH = 80
_FIT_IN_THREAD_BYTES = 50_000


class _OverBudget(Exception):
    pass


@dataclass(slots=True, eq=False)
class _Case:
    """One job's history with the judge."""

    job: Job
    size: int
    reduced: bool = False
    cost: float | None = None
    in_doubt: bool = False  # the last request got no reply, and may be billed all the same
    first_sent: float | None = None
    last_failed: float | None = None
    bad_replies: int = 0
    outages: int = 0
    strikes: int = 0


class Judge:
    def __init__(self, name: str, settings: JudgeSettings, *, waits: bool) -> None:
        self.name = name
        self.settings = settings
        self.budget = Budget(name, settings.budget) if settings.budget else None
        if self.budget and not waits:
            self.budget.adopt({0: ""}, 1)
        self._gate = Gate(name, settings, waits=waits)
        self.unasked = Attribution(settings.provider, settings.model, settings.model, 0.0)
        self._waits = waits
        self._falls_back = settings.budget is not None and settings.budget.then != table.WAIT
        self._provider = table.build(name, settings)
        self._prices = Prices(settings)
        self._cache = VerdictCache(name, settings.cache_size)
        self._max_tokens = table.max_input_tokens(settings)

    async def outcomes(self, job: Job) -> list[Outcome] | None:
        """One for each evaluator. None if the budget is spent and the job belongs to the fallback judge."""
        return await self._cache.get(job, self.uncached)

    async def uncached(self, job: Job) -> list[Outcome] | None:
        case = _Case(job, fitting.size(job))
        try:
            reply = await self._persist(case)
        except _OverBudget:
            if self._falls_back:
                return None
            reply = self._failure(job, "budget_spent", "the budget for this period is spent")
        except JudgeDown as down:
            reply = self._failure(job, down.cause, down.detail)
        except JobFault as fault:
            reply = self._failure(job, fault.error_type, str(fault))
        settings = self.settings
        if case.cost is None and self._prices.tariff():
            case.cost = 0.0
        share = None if case.cost is None else case.cost / len(job.evaluators)
        truncated = case.reduced or reply.truncated
        by = Attribution(settings.provider, settings.model, reply.model or settings.model, share, truncated)
        return [replace(outcome, by=by) for outcome in reply.outcomes]

    def pause_cause(self) -> str | None:
        if self._gate.outage:
            return str(self._gate.outage)
        return "no budget is left in this process" if self.budget and self.budget.is_empty else None

    async def warm_up(self) -> None:
        await asyncio.to_thread(self._prices.tariff)
        if warm_up := getattr(self._provider, "warm_up", None):
            await warm_up()

    async def aclose(self) -> None:
        self._gate.close()
        await self._provider.aclose()

    def _failure(self, job: Job, error_type: str, message: str) -> Reply:
        return Reply([Failure(evaluator, error_type, message) for evaluator in job.evaluators], "")

    async def _persist(self, case: _Case) -> Reply:
        """The one place where anything is tried again."""
        if self._max_tokens and case.size > (limit := self._max_tokens * fitting.BYTES_PER_TOKEN):
            await self._reduce(case, limit)
        while True:
            try:
                return await self._request(case)
            except JobFault as fault:
                case.bad_replies += fault.retry
                if fault.error_type == "input_too_long" and self.settings.provider not in IN_PROCESS:
                    await self._reduce(case, (case.size + fitting.least_size(case.job)) // 2)
                elif not fault.retry or case.bad_replies >= _MAX_BAD_REPLIES:
                    raise
            except Unanswered as down:
                if self._strikes_out(case, down):
                    self._gate.blame(case)
                    raise
            except JudgeDown:
                if not self._waits and (self._gate.hopeless() or case.outages >= _MAX_IMPATIENT_OUTAGES):
                    raise
            if case.outages:
                with interruptible():
                    await asyncio.sleep(backoff(case.outages - 1) * random.uniform(0.75, 1))

    async def _reduce(self, case: _Case, limit: int) -> None:
        if case.size > _FIT_IN_THREAD_BYTES:
            case.job = await asyncio.to_thread(fitting.fit, case.job, limit)
        else:
            case.job = fitting.fit(case.job, limit)
        case.size, case.reduced = fitting.size(case.job), True

    def _strikes_out(self, case: _Case, down: Unanswered) -> bool:
        """Counts a 5xx or timeout against the job if the judge is known to work for others."""
        assert case.first_sent is not None
        success, previous_failure = self._gate.last_success, case.last_failed
        case.last_failed = monotonic()
        since_last_failure = previous_failure is not None and success > previous_failure
        alongside = success > case.first_sent - _SAME_MOMENT and self._gate.last_answer > case.first_sent
        if since_last_failure or (alongside and self._gate.fails_alone()) or not self._waits:
            case.strikes += 2 if down.cause == "timeout" else 1
        return case.strikes >= (_MAX_STRIKES if self._waits else _MAX_IMPATIENT_STRIKES)

    async def _request(self, case: _Case) -> Reply:
        guess = Usage(case.size // fitting.BYTES_PER_TOKEN, _REPLY_TOKENS_EACH * len(case.job.evaluators))
        if not self.budget:
            return await self._in_slot(case, guess)
        tariff = self._prices.tariff()
        assert tariff, "check_judges refuses a budget with no price"
        waits = self._waits and not self._falls_back
        with interruptible():
            reserved = await self.budget.reserve(tariff.cost(guess), wait=waits)
        if reserved is None:
            raise _OverBudget
        before = case.cost or 0.0
        try:
            return await self._in_slot(case, guess)
        finally:
            self.budget.settle(reserved, (case.cost or 0.0) - before + tariff.cost(guess) * case.in_doubt)

    async def _in_slot(self, case: _Case, guess: Usage) -> Reply:
        tokens = guess.input_tokens + guess.output_tokens
        case.in_doubt = False
        with interruptible():
            started = await self._gate.enter(tokens, again=case.first_sent is not None)
        case.first_sent = case.first_sent or started
        result = "cancelled"
        try:
            reply = await self._provider.attempt(case.job)
        except JudgeDown as down:
            result = down.cause
            case.outages += 1
            self._gate.failed(case, started, down)
            raise
        except JobFault as fault:
            result = fault.error_type
            self._gate.answered(started, self._bill(case, fault.usage, guess, "") - tokens)
            raise
        else:
            result = "ok"
            self._gate.answered(started, self._bill(case, reply.usage, guess, reply.model) - tokens)
            return reply
        finally:
            case.in_doubt = result in ("cancelled", "timeout")
            self._gate.leave(started)
            counts.judge_requests.add(self.name, result)
            counts.judge_duration.sample(self.name, value=monotonic() - started)

    def _bill(self, case: _Case, usage: Usage | None, guess: Usage, model: str) -> int:
        """Adds a reply's cost to the case and the counts, and returns its tokens."""
        if usage is None or self.settings.provider in IN_PROCESS:
            return 0
        if not usage.input_tokens:  # a server that reports no usage must not look free
            usage = guess
        counts.judge_tokens.add(self.name, "input", amount=usage.input_tokens - usage.cache_read_tokens)
        counts.judge_tokens.add(self.name, "cached", amount=usage.cache_read_tokens)
        counts.judge_tokens.add(self.name, "output", amount=usage.output_tokens)
        if tariff := self._prices.tariff(model):
            cost = tariff.cost(usage)
            case.cost = (case.cost or 0.0) + cost
            counts.judge_cost.add(self.name, amount=cost)
        return usage.input_tokens + usage.output_tokens
