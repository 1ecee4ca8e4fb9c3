"""Which judges answer a request: the workers' own, so that budgets and limits hold, or else the API's."""

from collections.abc import Callable

from msgspec.structs import replace

from evalproc.config import Settings
from evalproc.config.mistakes import Mistake
from evalproc.emit.immediate import evaluation_by, judge_now, reachable_judges
from evalproc.emit.record import Record
from evalproc.evaluators.checks import Checks
from evalproc.judges.evaluation import Evaluation
from evalproc.model import Job


class CannotJudge(Exception):
    """Not by this process, or not now."""


class JudgeChoice:
    def __init__(self, settings: Settings, workers: Evaluation | None, checks: Callable[[], Checks]) -> None:
        self._checks = checks
        self._settings = settings
        self._workers = workers
        self._own: dict[frozenset[str], Evaluation] = {}

    async def records(self, jobs: list[Job], deadline: float) -> list[Record]:
        """Raises CannotJudge before any judge is asked."""
        if self._workers:
            jobs = [self._affordable(self._workers, job) for job in jobs]
        evaluation = self._workers or self._evaluation(jobs)
        return await judge_now(evaluation, jobs, self._settings, deadline, urgent=True)

    async def aclose(self) -> None:
        for evaluation in self._own.values():
            await evaluation.aclose()

    def _affordable(self, workers: Evaluation, job: Job) -> Job:
        """A worker's judge waits for money, which a caller cannot."""
        name = job.judge if _needs_judge(job) else None
        while name:
            judge, budget = self._settings.judges[name], workers.budget(name)
            if not (judge.budget and budget and budget.is_empty):
                name = judge.escalate.to if judge.escalate else None
            elif instead := judge.budget.next_judge or (judge.fallback.to if judge.fallback else None):
                job = replace(job, judge=instead) if name == job.judge else job
                name = instead
            else:
                raise CannotJudge(f"the budget of the judge {name} is spent, or this process holds no share of it")
        return job

    def _evaluation(self, jobs: list[Job]) -> Evaluation:
        """Built on first use, since a receiver may have no keys."""
        judges = reachable_judges(self._settings, [job.judge for job in jobs])
        if budgeted := [name for name, judge in judges.items() if judge.budget]:
            raise CannotJudge(f"the judge {budgeted[0]} has a budget, which the workers hold; ask one of them")
        names = frozenset(judges)
        if names not in self._own:
            try:
                self._own[names] = evaluation_by(self._settings, judges, self._checks, one_judge=False)
            except Mistake as mistake:
                raise CannotJudge(f"this receiver cannot use the judge; ask a worker ({mistake})") from None
        return self._own[names]


def _needs_judge(job: Job) -> bool:
    return any(not evaluator.checks for evaluator in job.evaluators)
