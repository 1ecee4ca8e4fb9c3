"""Whether a failure is the job's fault or the judge's, going by how other jobs fare."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from time import monotonic

from evalproc.judges.errand import Errand, OverBudget
from evalproc.judges.limits.gate import SPOILT_BEFORE_PAUSE, THROTTLING, Gate, Precedence
from evalproc.judges.protocol import JobFault, JudgeDown, Unanswered
from evalproc.model import Content, Job, Message
from evalproc.support.draining import interruptible

HARMLESS = Content((Message("user", "Say hello."),), "Hello.")
# A judge that is broken, or set up wrongly, gives these to every job.
SUSPECT_FAULTS = ("invalid_reply", "bad_request", "cut_off", "judge_error", "content_filtered", "input_too_long")
TIME_TO_FAIL_ALIKE = 2.0  # for which a job with such a fault waits, to see how others fare

_MAX_BAD_REPLIES = 2
_MAX_STRIKES = 5  # a 5xx is one, and a timeout, which takes so much longer, two
_MAX_IMPATIENT_STRIKES = 3
_STRIKES_AFTER_TEST = 3
_FAILURES_BEFORE_TEST = 3
_TEST_INTERVAL = 30  # after a test that failed
_SAME_MOMENT = 0.1  # seconds within which two requests met the same server


class Blame:
    def __init__(self, gate: Gate, send: Callable[[Errand], Awaitable[object]]) -> None:
        self.last_verdict = -math.inf  # when a real job last got one
        self._gate = gate
        self._send = send
        self._test: asyncio.Task[None] | None = None
        self._next_test = 0.0
        self._passed_test = -math.inf
        self._watching = 0  # jobs that wait to see how others fare
        self._last_crowded = -math.inf  # when many had failed alike

    async def is_final(self, errand: Errand, fault: JobFault) -> bool:
        """Whether to give the job up. It is kept while the fault may be that of every job."""
        # A failure of another kind may have been an earlier outage, and is no evidence against the job.
        gate, previous_failure = self._gate, errand.faults.get(fault.error_type, math.inf)
        errand.last_failed = errand.faults[fault.error_type] = monotonic()
        errand.bad_replies += 1
        is_suspect = errand.waits and fault.error_type in SUSPECT_FAULTS
        if is_suspect and gate.outage:
            self._start_test(errand.job)
        if fault.retry and errand.bad_replies < _MAX_BAD_REPLIES:
            return False
        if not is_suspect or errand.last_success > previous_failure:
            return True
        if gate.outage or errand.sent_in_outage:
            self._last_crowded = errand.last_failed
            return False
        self._watching += 1
        if self._watching >= SPOILT_BEFORE_PAUSE:
            self._last_crowded = errand.last_failed
        try:
            with interruptible():
                await asyncio.sleep(TIME_TO_FAIL_ALIKE)
        finally:
            self._watching -= 1
        # The gate alone does not tell: a late reply from before an outage opens it again.
        return not gate.outage and max(gate.last_success, self._last_crowded) < errand.last_failed

    def strikes_out(self, errand: Errand, down: JudgeDown) -> bool:
        """Counts a failure against the job if the judge is known to work for others."""
        if errand.first_sent is None or down.cause in (*THROTTLING, "unreachable", "model_unavailable"):
            return False
        gate, previous_failure = self._gate, errand.last_failed
        errand.last_failed = monotonic()
        since_last_failure = gate.last_success > previous_failure
        if not isinstance(down, Unanswered):
            errand.strikes += since_last_failure
            return errand.strikes >= _MAX_STRIKES
        alongside = gate.last_success > errand.first_sent - _SAME_MOMENT and gate.last_answer > errand.first_sent
        only_tests_pass = self._passed_test > self.last_verdict
        if only_tests_pass and self._passed_test > previous_failure:
            errand.strikes += _STRIKES_AFTER_TEST
        elif since_last_failure or (alongside and gate.fails_alone()) or not errand.waits:
            errand.strikes += 2 if down.cause == "timeout" else 1
        is_unclear = gate.fails_probes() or (errand.outages >= _FAILURES_BEFORE_TEST and not since_last_failure)
        if errand.waits and (is_unclear or only_tests_pass) and not down.retry_after:
            self._start_test(errand.job)
        return errand.strikes >= (_MAX_STRIKES if errand.waits else _MAX_IMPATIENT_STRIKES)

    async def aclose(self) -> None:
        if self._test:
            self._test.cancel()
            await asyncio.wait([self._test])

    def _start_test(self, like: Job) -> None:
        """With no other traffic, only a harmless job can tell bad jobs from a broken judge."""
        if monotonic() >= self._next_test:
            self._next_test = math.inf
            job = Job(judge=like.judge, evaluators=like.evaluators, content=HARMLESS)
            self._test = asyncio.create_task(self._run_test(Errand(job, waits=False, precedence=Precedence.TEST)))

    async def _run_test(self, errand: Errand) -> None:
        try:
            await self._send(errand)
        except (JudgeDown, JobFault, OverBudget):
            self._next_test = monotonic() + _TEST_INTERVAL
        else:
            self._passed_test = self._next_test = monotonic()
