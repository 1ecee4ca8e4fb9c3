"""Holds judges against labelled rows."""

import heapq
from array import array
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing
from functools import cached_property
from itertools import count
from typing import Any

from msgspec import Struct

from evalproc.emit import fields
from evalproc.emit.immediate import evaluation_by, judge_now, reachable_judges
from evalproc.emit.record import Record
from evalproc.judges.providers.table import describe
from evalproc.model import Job
from evalproc.offline.agreement import Estimate, Ranking, Verdicts
from evalproc.offline.batch import in_order
from evalproc.offline.datasets import Row
from evalproc.offline.tally import Tally
from evalproc.rules.selection import Selection
from evalproc.support.terminal import one_line

WORST = 5  # of each kind of disagreement
_QUOTED = 320


class Disagreement(Struct, frozen=True):
    id: Any
    label: bool
    score: float
    explanation: str
    prompt: str  # masked, as the judge saw it
    text: str


class Trial:
    """One judge's outcomes on the rows. Failures and rows that do not apply are in no figure of agreement."""

    def __init__(self, selection: Selection, evaluator: str) -> None:
        assert selection.judge
        self.selection = selection
        self.judge = selection.judge
        self.description = describe(selection.planner.settings.judges[self.judge])
        self.evaluator = selection.planner.rulebook.catalogue.entries[evaluator].evaluator
        self.tally = Tally()
        self.answered_by: Counter[str] = Counter()
        self.not_applicable: Counter[str] = Counter()  # by reason
        self._scores, self._labels = array("d"), array("b")
        self._worst: dict[bool, list[tuple[float, int, Disagreement]]] = {True: [], False: []}
        self._arrivals = count()

    def add(self, row: Row, record: Record) -> None:
        self.tally.add(record)
        found, label = record.fields, bool(row.has_problem)
        if record.label == "not_applicable":
            self.not_applicable[found.get(fields.EXPLANATION, "")] += 1
        if (score := found.get(fields.SCORE)) is None:
            return
        self.answered_by[found.get(fields.JUDGE_MODEL) or found.get(fields.JUDGE_PROVIDER, "")] += 1
        self._scores.append(score)
        self._labels.append(label)
        worst, distance = self._worst[label], abs(label - score)
        if label != (record.label == "fail") and (len(worst) < WORST or distance > worst[0][0]):
            content = record.job.content
            quotes = one_line(content.prompt, _QUOTED), one_line(content.answer, _QUOTED)
            entry = Disagreement(row.id, label, score, found.get(fields.EXPLANATION, ""), *quotes)
            keep = heapq.heappush if len(worst) < WORST else heapq.heapreplace
            keep(worst, (distance, -next(self._arrivals), entry))

    # What follows is for a trial that is over.

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self._scores, self._labels)

    @cached_property
    def auroc(self) -> Estimate | None:
        return self.ranking.auroc()

    @cached_property
    def as_configured(self) -> Verdicts:
        return self.ranking.at(self.evaluator.threshold)

    @cached_property
    def at_best(self) -> Verdicts | None:
        threshold = self.ranking.best_threshold()
        return None if threshold is None else self.ranking.at(threshold)

    @property
    def cost_per_1000(self) -> float | None:
        """Of the answers that it took on: one that it could not reach cost nothing, and says nothing."""
        taken = self.tally.labels.total() - self.tally.labels["error"]
        return self.tally.cost / taken * 1000 if taken and self.tally.cost is not None else None

    @property
    def disagreements(self) -> list[Disagreement]:
        return [entry for *_, entry in sorted([*self._worst[True], *self._worst[False]], reverse=True)]


async def run_trials(trials: Sequence[Trial], rows: Iterable[Row], on_row: Callable[[], object]) -> None:
    settings = trials[0].selection.planner.settings
    # With no cache, or a cascade would get for nothing what the judge beside it has paid for.
    judges = {
        name: judge.model_copy(update={"cache_size": 0})
        for name, judge in reachable_judges(settings, [trial.judge for trial in trials]).items()
    }

    async def planned() -> AsyncIterator[tuple[Row, list[Job]]]:
        for row in rows:
            yield row, [job for trial in trials for job in await trial.selection.for_answer(row.answer)]

    async with (
        aclosing(evaluation_by(settings, judges)) as evaluation,
        aclosing(in_order(planned(), lambda _, jobs: judge_now(evaluation, jobs, settings))) as judged,
    ):
        async for row, records in judged:
            for trial, record in zip(trials, records, strict=True):
                trial.add(row, record)
            on_row()
