"""What a run of `evaluate` found, and whether that lets it pass."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.model import Job
from evalproc.report.formats import percent
from evalproc.report.tally import Tally
from evalproc.rules.selection import Selection


class PassGate:
    def __init__(self, selection: Selection, evaluators: Sequence[str]) -> None:
        """`evaluators` are those that the command names."""
        settings, rulebook = selection.planner.settings, selection.planner.rulebook
        canonical = rulebook.catalogue.canonical
        enabled = [name for name, written in settings.evaluators.items() if written.enabled]
        self._named = set(map(canonical, (*evaluators, *enabled)))
        self._named_by_rule = {
            rule.name: set(map(canonical, written.evaluators or ()))
            for rule, written in zip(rulebook.rules, settings.rules, strict=False)
        }
        self._is_excluded = selection.excludes
        self.overall = Tally()
        self.by_evaluator: defaultdict[str, Tally] = defaultdict(lambda: Tally(of_shadows=True))
        self.shadows: set[str] = set()
        self.unscored: Counter[str] = Counter()  # evaluations that should have had a score, by reason
        self._unscored_weight = 0.0

    def add(self, records: Sequence[Record]) -> list[bool]:
        """Takes those of one row or span, and tells of each whether it lacks a score that was due."""
        live = [record for record in records if not record.fields.get(fields.SHADOW)]
        has_none = all(record.label == "not_applicable" for record in live)
        due = []
        for record in records:
            found, job, name = record.fields, record.job, record.fields[fields.NAME]
            self.overall.add(found)
            self.by_evaluator[name].add(found)
            if is_shadow := bool(found.get(fields.SHADOW)):
                self.shadows.add(name)
            lacks_score = record.label == "not_applicable" and not (is_shadow or self._is_excluded(job))
            due.append(lacks_score and (has_none or self._must_score(job, name)))
            if due[-1]:
                self.add_unscored(found.get(fields.EXPLANATION, "Not applicable."), 1, 1 / found[fields.SAMPLE_RATE])
        return due

    def _must_score(self, job: Job, evaluator: str) -> bool:
        """A default that nobody named may well not apply, as `hallucination` does not to a row with no evidence."""
        is_named = evaluator in self._named or any(evaluator in self._named_by_rule.get(it, ()) for it in job.rules)
        return is_named or not job.content.answer.strip() or bool(job.missing_contexts)

    def add_unscored(self, reason: str, count: int, weight: float) -> None:
        """`weight` is what they count for together in the pass rate."""
        self.unscored[reason] += count
        self._unscored_weight += weight

    def why_not_passed(self, least: float | None, *, is_gated: bool) -> str | None:
        """With no gate, a run fails only when errors left nothing scored."""
        tally = self.overall
        if (errors := tally.outcomes["error"]) and (is_gated or not tally.scores):
            return f"{errors:,} of {tally.outcomes.total():,} evaluations ended in an error"
        if is_gated and not tally.scores:
            return "nothing was scored, so the gate cannot pass"
        if least is None:
            return None
        rate = tally.weights.passed / (tally.weights.total + self._unscored_weight)
        passed = f"{tally.outcomes['pass']:,} of {tally.scores:,} scores passed"
        lacking = f", and {self.unscored.total():,} more should have been scored" if self.unscored else ""
        return f"{passed}{lacking}: {percent(rate)} is under {least * 100:g}%" if rate < least - 1e-12 else None
