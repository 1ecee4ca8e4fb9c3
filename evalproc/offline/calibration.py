"""Holds judges and rubrics against labelled rows."""

import heapq
import math
from array import array
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from evalproc.config.judges import EscalateSettings
from evalproc.emit import fields
from evalproc.emit.immediate import evaluation_by, judge_now, reachable_judges
from evalproc.emit.record import Record
from evalproc.judges.providers.table import describe, listing
from evalproc.model import Job
from evalproc.offline.agreement import Confusion, Estimate, Ranking
from evalproc.offline.band import Band, propose
from evalproc.offline.in_order import in_order
from evalproc.offline.paired import Difference, difference
from evalproc.read.rows import Row
from evalproc.report.tally import Tally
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
    """One judge's outcomes for one evaluator. Failures and rows that do not apply are in no figure of agreement."""

    def __init__(self, selection: Selection, evaluator: str, name: str) -> None:
        assert selection.judge
        self.selection = selection
        self.name = name
        self.judge = selection.judge
        self.answering = self.judge  # its fallback, if it could not be had
        self.evaluator = selection.planner.rulebook.catalogue.entries[evaluator].evaluator
        self.tally = Tally(of_shadows=True)
        self.answered_by: Counter[str] = Counter()
        self.not_applicable: Counter[str] = Counter()  # by reason
        # One entry for every row, NaN where there is none, so that trials line up.
        self._scores, self._costs, self._labels = array("d"), array("d"), array("b")
        self._worst: dict[bool, list[tuple[float, int, Disagreement]]] = {True: [], False: []}

    def add(self, row: Row, record: Record) -> None:
        found, label = record.fields, bool(row.has_problem)
        self.tally.add(found)
        self._scores.append(found.get(fields.SCORE, math.nan))
        self._costs.append(found.get(fields.COST, math.nan))
        self._labels.append(label)
        if record.label == "not_applicable":
            self.not_applicable[found.get(fields.EXPLANATION, "")] += 1
        if (score := found.get(fields.SCORE)) is None:
            return
        self.answered_by[found.get(fields.JUDGE_MODEL) or found.get(fields.JUDGE_PROVIDER, "")] += 1
        worst, distance = self._worst[label], abs(label - score)
        if label != (record.label == "fail") and (len(worst) < WORST or distance > worst[0][0]):
            content = record.job.content
            quotes = one_line(content.prompt, _QUOTED), one_line(content.answer, _QUOTED)
            entry = Disagreement(row.id, label, score, found.get(fields.EXPLANATION, ""), *quotes)
            keep = heapq.heappush if len(worst) < WORST else heapq.heapreplace
            keep(worst, (distance, -len(self._labels), entry))

    # What follows is for a trial that is over.

    @property
    def description(self) -> str:
        words = describe(self.selection.planner.settings.judges[self.answering])
        return words if self.answering == self.judge else f"its fallback {self.answering}, {words}"

    @cached_property
    def ranking(self) -> Ranking:
        scores = np.asarray(self._scores)
        return Ranking(scores[~np.isnan(scores)], np.asarray(self._labels)[~np.isnan(scores)])

    @cached_property
    def auroc(self) -> Estimate | None:
        return self.ranking.auroc()

    @cached_property
    def as_configured(self) -> Confusion:
        return self.ranking.at(self.evaluator.threshold)

    @cached_property
    def at_best(self) -> Confusion | None:
        threshold = self.ranking.best_threshold()
        return None if threshold is None else self.ranking.at(threshold)

    @property
    def cost(self) -> float | None:
        return None if self.tally.unpriced else self.tally.cost or 0

    @property
    def cost_per_1000(self) -> float | None:
        """Errors are left out, or an outage would make a judge look cheap."""
        taken = self.tally.outcomes.total() - self.tally.outcomes["error"]
        return self.cost / taken * 1000 if taken and self.cost is not None else None

    @property
    def disagreements(self) -> list[Disagreement]:
        return [entry for *_, entry in sorted([*self._worst[True], *self._worst[False]], reverse=True)]

    def against(self, first: "Trial") -> Difference | None:
        scores = np.asarray(first._scores), np.asarray(self._scores)
        thresholds = first.evaluator.threshold, self.evaluator.threshold
        return difference(np.asarray(self._labels, dtype=bool), scores, thresholds)

    def band_before(self, strong: "Trial", keep: float) -> Band | None:
        scores = np.asarray(self._scores), np.asarray(strong._scores)
        costs = np.asarray(self._costs), np.asarray(strong._costs)
        default_audit = EscalateSettings(to=strong.judge).audit
        return propose(*scores, costs, self.evaluator.threshold, keep=keep, audit=default_audit)


class Cascade(Struct, frozen=True):
    cheap: Trial
    strong: Trial
    band: Band | None


def cascades(trials: Sequence[Trial], keep: float) -> list[Cascade]:
    """For each evaluator, from each other judge to the dearest. A judge that is a cascade already is left out."""
    judges = trials[0].selection.planner.settings.judges

    def dearness(trial: Trial) -> tuple[bool, float, bool]:
        judge = judges[trial.answering]
        price = math.inf if trial.cost_per_1000 is None else trial.cost_per_1000
        return not listing(judge).in_process, price, bool(judge.model)

    found = []
    for evaluator in dict.fromkeys(trial.evaluator for trial in trials):
        own = [it for it in trials if it.evaluator == evaluator and it.tally.scores and not judges[it.judge].escalate]
        own = sorted({it.answering: it for it in own}.values(), key=dearness)
        found += [Cascade(cheap, own[-1], cheap.band_before(own[-1], keep)) for cheap in own[:-1]]
    return found


async def run_trials(trials: Sequence[Trial], rows: Iterable[Row], on_row: Callable[[], object]) -> None:
    planner = trials[0].selection.planner
    # With no cache, or a cascade would get for nothing what the judge beside it has paid for.
    uncached = {name: judge.model_copy(update={"cache_size": 0}) for name, judge in planner.settings.judges.items()}
    settings = planner.settings.model_copy(update={"judges": uncached})
    judges = reachable_judges(settings, [trial.judge for trial in trials])

    async def planned() -> AsyncIterator[tuple[Row, list[Job]]]:
        for row in rows:
            yield row, [job for trial in trials for job in await trial.selection.for_row(row)]

    async with (
        aclosing(evaluation_by(settings, judges, lambda: planner.rulebook.catalogue.checks)) as evaluation,
        aclosing(in_order(planned(), lambda _, jobs: judge_now(evaluation, jobs, settings))) as judged,
    ):
        async for row, records in judged:
            for trial, record in zip(trials, records, strict=True):
                trial.add(row, record)
            on_row()
        for trial in trials:
            trial.answering = evaluation.answering(trial.judge)
