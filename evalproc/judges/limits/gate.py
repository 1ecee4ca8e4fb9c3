"""Decides when a request may go to a judge: how many at once, how often, and who probes during an outage."""

import asyncio
import math
from collections import deque
from enum import IntEnum
from time import monotonic

import structlog

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import JobFault, JudgeDown, Unanswered
from evalproc.support import counts

log = structlog.get_logger()

FIRST_WAIT = 0.25
LONGEST_WAIT = 5.0
THROTTLING = ("rate_limited", "overloaded")
_LASTING = (
    "unauthorized",
    "not_found",
    "misconfigured",
    "quota_spent",
    "model_unavailable",
    "unknown_labels",
)
_FAILURES_BEFORE_PAUSE = 3
SPOILT_BEFORE_PAUSE = 8  # jobs in a row
_PROBES_BEFORE_DOUBT = 2
# What a caller that cannot wait puts up with.
_MAX_PROBES = 3
_MAX_RETRY_AFTER = 20


class Precedence(IntEnum):
    """The lines in which requests wait."""

    URGENT = 0  # a caller is waiting
    TEST = 1
    AGAIN = 2
    NEW = 3


# A job that has not failed yet makes the better probe.
_PROBING_ORDER = (Precedence.URGENT, Precedence.TEST, Precedence.NEW, Precedence.AGAIN)


def backoff(failures: int) -> float:
    return min(LONGEST_WAIT, FIRST_WAIT * 2.0 ** min(failures, 16))


class _Pace:
    """Spreads an allowance evenly over the minute."""

    def __init__(self, per_minute: int | None) -> None:
        self._seconds_each = 60 / per_minute if per_minute else 0
        self.free_at = 0.0

    def use(self, amount: float, now: float) -> None:
        if self._seconds_each:
            # A little credit for the past, or timers that fire late would lower the rate.
            self.free_at = max(self.free_at, now - 0.05) + amount * self._seconds_each


class Gate:
    """An `outage` is what the log and the metrics tell. It closes the gate, unless one job alone may be its cause."""

    def __init__(self, name: str, judge: JudgeSettings, most: int, *, waits: bool) -> None:
        self.outage: JudgeDown | None = None
        self.last_success = -math.inf  # when the latest request that got an answer started
        self.last_answer = -math.inf  # when the latest answer came
        self._name = name
        self._waits = waits
        self._most = most
        self._limit = float(self._most)
        self._in_flight = 0
        self._shrunk_at = -math.inf
        self._requests = _Pace(judge.requests_per_minute)
        self._tokens = _Pace(judge.tokens_per_minute)
        self._lines: list[deque[tuple[asyncio.Future[float], int]]] = [deque() for _ in Precedence]
        self._timer: asyncio.TimerHandle | None = None
        self._failing: set[object] = set()  # up to two of the jobs that failed since the last success
        self._streak = 0  # requests that failed since then
        self._spoilt: set[object] = set()  # jobs that got an unusable reply since the last success
        self._closed = False  # only probes get through
        self._probe: float | None = None  # when the probe in flight started
        self._failed_probes = 0
        self._next_probe = 0.0
        self._held_until = 0.0  # by Retry-After
        counts.judge_concurrency.set(name, value=self._most)

    async def enter(self, tokens: int, precedence: Precedence) -> float:
        """Waits for a slot, and returns the time. Raises JudgeDown for one who cannot wait out an outage."""
        now = monotonic()
        if not any(self._lines) and self._opens_at() <= now:
            self._admit(tokens, now)
            return now
        called: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        line, place = self._lines[precedence], (called, tokens)
        line.append(place)
        self._dispatch()
        try:
            return await called
        except asyncio.CancelledError:
            if not called.cancelled() and called.exception() is None:
                self.leave(called.result())
            elif place in line:
                line.remove(place)
            raise

    def leave(self, started: float) -> None:
        self._in_flight -= 1
        if started == self._probe:  # it was cancelled, and told us nothing
            self._probe, self._next_probe = None, 0
        if any(self._lines):
            self._dispatch()

    def answered(self, started: float, extra_tokens: int) -> None:
        """The judge works, even if it would not rate this text."""
        now = monotonic()
        self._tokens.use(extra_tokens, now)
        self.last_success = max(self.last_success, started)
        self.last_answer = now
        self._streak = 0
        self._failing.clear()
        self._spoilt.clear()
        if self._limit < self._most:
            # Gently just after a refusal, then faster, up to doubling with each round of requests.
            self._set_limit(self._limit + 1 / self._limit + min(1, (now - self._shrunk_at) / 10))
        if self.outage and now >= self._held_until:
            self._resume()

    def spoilt(self, job: object, started: float, extra_tokens: int, fault: JobFault) -> None:
        """An unusable reply, or a refusal without a reason. A run of them is an outage."""
        if not self._waits:
            self.answered(started, extra_tokens)
            return
        self._tokens.use(extra_tokens, monotonic())
        if len(self._spoilt) < SPOILT_BEFORE_PAUSE:
            self._spoilt.add(job)
        if len(self._spoilt) >= SPOILT_BEFORE_PAUSE:
            self.failed(job, started, JudgeDown(fault.error_type, str(fault)))
        elif self.outage and monotonic() >= self._held_until:
            self._resume()

    def failed(self, job: object, started: float, down: JudgeDown) -> None:
        now = monotonic()
        self._streak += 1
        if len(self._failing) < 2:
            self._failing.add(job)
        unsure = isinstance(down, Unanswered) and not down.retry_after
        busy = down.cause in THROTTLING or (isinstance(down, Unanswered) and down.busy)
        if busy and not self._closed and started > self._shrunk_at:
            self._shrunk_at = now
            self._set_limit(min(self._limit, self._in_flight) / 2)
        if unsure and not self._closed and self._streak < _FAILURES_BEFORE_PAUSE:
            return
        self._announce(down)
        if down.retry_after:
            self._held_until = max(self._held_until, now + down.retry_after)
        if not self._closed:
            # One job that keeps failing by itself may be poison, and must not hold up those behind it.
            self._closed = not (unsure and self.fails_alone())
            self._next_probe = now + backoff(0)
        elif started == self._probe:
            self._probe = None
            self._failed_probes += 1
            self._next_probe = now + backoff(self._failed_probes)

    def fails_probes(self) -> bool:
        return self._failed_probes >= _PROBES_BEFORE_DOUBT

    def fails_alone(self) -> bool:
        return len(self._failing) == 1

    def disregard(self, job: object) -> None:
        """This job's failures were its own fault, so they are no sign of an outage."""
        self._failing.discard(job)
        if not self._failing:
            self._streak = 0
            if self.outage and not self._closed:
                self._resume()

    def hopeless(self, precedence: Precedence) -> JudgeDown | None:
        """The outage, if it is one that a caller who cannot wait should stop waiting for."""
        if not self._closed or self.outage is None:
            return None
        if precedence is Precedence.URGENT and self.outage.cause not in THROTTLING:
            return self.outage
        if precedence is not Precedence.URGENT and (self._waits or self._probe):
            return None
        is_lasting = self.outage.cause in _LASTING or self._held_until - monotonic() > _MAX_RETRY_AFTER
        return self.outage if is_lasting or self._failed_probes >= _MAX_PROBES else None

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _opens_at(self) -> float:
        if self._in_flight >= (self._most if self._closed else int(self._limit)):
            return math.inf
        paced = max(self._requests.free_at, self._tokens.free_at)
        return max(paced, self._next_probe, self._held_until) if self._closed else paced

    def _admit(self, tokens: int, now: float) -> None:
        self._in_flight += 1
        self._requests.use(1, now)
        self._tokens.use(tokens, now)
        if self._closed:
            # A probe that hangs must not hide a recovery, so its turn runs out.
            self._probe, self._next_probe = now, now + LONGEST_WAIT

    def _dispatch(self) -> None:
        self.stop_timer()
        for precedence in _PROBING_ORDER if self._closed else Precedence:
            line = self._lines[precedence]
            while line:
                now, opens_at = monotonic(), self._opens_at()
                outage = self.hopeless(precedence) if opens_at > now else None
                if opens_at > now and not outage:
                    if opens_at < math.inf:
                        self._timer = asyncio.get_running_loop().call_later(opens_at - now + 0.001, self._dispatch)
                    return
                called, tokens = line.popleft()
                if called.done():
                    continue
                if outage:
                    called.set_exception(JudgeDown(outage.cause, outage.detail))
                else:
                    self._admit(tokens, now)
                    called.set_result(now)

    def _set_limit(self, limit: float) -> None:
        self._limit = min(self._most, max(1, limit))
        counts.judge_concurrency.set(self._name, value=int(self._limit))

    def _announce(self, down: JudgeDown) -> None:
        if self.outage is None or self.outage.cause != down.cause:
            if self.outage:
                counts.judge_paused.set(self._name, self.outage.cause, value=0)
            counts.judge_paused.set(self._name, down.cause, value=1)
            log.warning("judge paused", judge=self._name, cause=down.cause, detail=down.detail)
        self.outage = down

    def _resume(self) -> None:
        assert self.outage
        counts.judge_paused.set(self._name, self.outage.cause, value=0)
        log.info("judge resumed", judge=self._name, cause=self.outage.cause)
        self.outage, self._closed, self._probe, self._failed_probes = None, False, None, 0
