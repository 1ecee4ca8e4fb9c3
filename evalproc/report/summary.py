"""The figures of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from evalproc.emit import fields
from evalproc.report.bounds import Bounds
from evalproc.report.changes import Change
from evalproc.report.findings import Exhibits, Findings, worst
from evalproc.report.ledger import Ledger
from evalproc.report.shadows import shadow_trials
from evalproc.report.shelf import Shelf
from evalproc.report.tally import Tally
from evalproc.support.errors import InputError

RATINGS = ("positive", "neutral", "negative")

_DIMENSIONS = {"evaluator": fields.NAME, "service": fields.SERVICE, "model": fields.MODEL, "judge": fields.JUDGE_MODEL}
_READ = (fields.CLASSIFICATION, fields.ERROR_TYPE, fields.THRESHOLD, fields.REPLACES, fields.FEEDBACK_ON)
_SHORTEST_PERIOD = 60  # seconds; a shorter one is not cut in halves


class Summary:
    def __init__(self, files: Sequence[Path], bounds: Bounds, *, by: Sequence[str] = (), worst_shown: int = 0) -> None:
        """Raises InputError."""
        with closing(Shelf()) as shelf:
            exhibits = Exhibits(shelf, bounds)
            self._ledger = ledger = Ledger(files, (*_DIMENSIONS.values(), *_READ, *by), keep=exhibits.keep)
            self.standing = standing = ledger.standing(shown=ledger.within(bounds))
            if not len(standing.paid) + len(standing.feedback):
                raise InputError("no record is between --since and --until")
            self._live = live = standing.counted[~ledger.is_shadow[standing.counted]]
            self._scores = scores = ledger.scores(live)
            self.total = ledger.tally(live, standing.paid)
            of_each = ledger.evaluators.split(live)
            self.findings = {
                name: Findings.of(ledger, of_each[name], exhibits) for name, _ in ledger.by(ledger.evaluators, live)
            }
            self.worst = worst(ledger, scores, worst_shown, exhibits)
            self.shadows = []
            if ledger.is_shadow[standing.counted].any():
                # A shadow needs its counterpart's scores, also when only one of the two was asked for.
                both = ledger.standing(shown=ledger.within(Bounds(None, bounds.since, bounds.until)))
                trials = shadow_trials(ledger, both.counted, both.paid, exhibits)
                self.shadows = [trial for trial in trials if bounds.evaluator in (None, trial.name)]
        self.lacks_labels = ledger.lacks_labels
        self.subjects = self._count_subjects()
        self.dimensions = {title: ledger.columns[name] for title, name in _DIMENSIONS.items()}
        if self.subjects.keys() & {"run", "conversation"}:
            self.dimensions["target"] = ledger.columns[fields.TARGET]
        self.asked_for = {key: ledger.columns.named(key) for key in by}
        self._timed = scores[ledger.moment[scores] > 0]
        moments = ledger.moment[self._timed]
        self.period = (float(moments.min()), float(moments.max())) if len(moments) else None
        self.changes = self._changes_between_halves()

    @property
    def answers(self) -> int:
        return self.subjects["answer"] + self.subjects["tool_calls"]

    @property
    def change(self) -> float | None:
        """The mean of `changes`, by the weight of their scores. A shift in the mix of services does not move it."""
        sizes = [(each.before.weights + each.after.weights).total for each in self.changes]
        return float(np.average([each.difference or 0 for each in self.changes], weights=sizes)) if sizes else None

    def by(self, key: str) -> Iterator[tuple[str, Tally]]:
        """For one of `dimensions` or `asked_for`. The largest group first; those that lack the field have no name."""
        column = (self.dimensions | self.asked_for)[key]
        for name, tally in self._ledger.by(column, self._live, self.standing.paid):
            yield name or ("answer" if column.name == fields.TARGET else ""), tally

    def over_time(self, evaluator: str, start: float, step: float) -> dict[int, Tally]:
        """By the number of steps from `start`."""
        ledger = self._ledger
        steps = (np.maximum(ledger.moment - start, 0) // step).clip(max=2**16 - 1).astype(np.uint16)
        return dict(ledger.tallies(steps, self._timed[ledger.evaluators.equals(evaluator)[self._timed]]))

    @property
    def ratings(self) -> dict[str, Counter[str]]:
        """Of answers, by service."""
        return self._feedback_by(fields.SERVICE, RATINGS)

    @property
    def reviews(self) -> dict[str, Counter[str]]:
        """Of verdicts, by evaluator."""
        return self._feedback_by(fields.FEEDBACK_ON, ("right", "wrong"))

    @property
    def outside_scores(self) -> dict[str, Tally]:
        """Feedback that carries a score, by the score's name."""
        ledger, feedback = self._ledger, self.standing.feedback
        is_score = ledger.columns[fields.CLASSIFICATION].equals("none")[feedback]
        return dict(ledger.by(ledger.evaluators, feedback[is_score]))

    def _feedback_by(self, name: str, kinds: Sequence[str]) -> dict[str, Counter[str]]:
        ledger, feedback = self._ledger, self.standing.feedback
        found: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for kind in kinds:
            given = feedback[ledger.columns[fields.CLASSIFICATION].equals(kind)[feedback]]
            for group, tally in ledger.by(ledger.columns[name], given):
                found[group][kind] = tally.outcomes.total()
        return dict(sorted(found.items(), key=lambda group: -group[1].total()))

    def _count_subjects(self) -> Counter[str]:
        """Those with at least one score, by target."""
        ledger, targets = self._ledger, self._ledger.columns[fields.TARGET]
        found: Counter[str] = Counter()
        for target, scores in targets.split(self._scores).items():
            subjects = ledger.subject[scores]
            # Records that name no subject are at least as many answers as the busiest evaluator scored.
            nameless = np.bincount(ledger.evaluators.codes[scores[subjects == 0]]).max(initial=0)
            found[target or "answer"] += int(np.count_nonzero(np.unique(subjects)) + nameless)
        return +found

    def _changes_between_halves(self) -> list[Change]:
        """Of each service and evaluator with scores in both, the worst first."""
        first, last = self.period or (0, 0)
        if last - first < _SHORTEST_PERIOD:
            return []
        ledger, services = self._ledger, self._ledger.columns[fields.SERVICE]
        is_later = ledger.moment[self._timed] >= (first + last) / 2
        scores = [ledger.evaluators.split(self._timed[half]) for half in (~is_later, is_later)]
        halves = []
        for evaluator in self.findings:
            earlier, later = (dict(ledger.by(services, half[evaluator])) for half in scores)
            halves += [(evaluator, name, tally, later[name]) for name, tally in earlier.items() if name in later]
        changes = [Change(evaluator, before, after, len(halves), name) for evaluator, name, before, after in halves]
        return sorted(changes, key=lambda change: change.difference or 0)
