"""Sums up records in one pass. Of most it keeps a hash, a time and a weight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from evalproc.config.mistakes import Mistake
from evalproc.report.figures import Findings, Tally
from evalproc.report.reading import StoredRecord, read_records
from evalproc.support.errors import InputError
from evalproc.support.terminal import printable

DIMENSIONS = ("evaluator", "service", "model", "judge")


class Summary:
    def __init__(self) -> None:
        self.findings: defaultdict[str, Findings] = defaultdict(Findings)
        self.feedback: defaultdict[str, Counter[str]] = defaultdict(Counter)  # ratings, by service
        self.repeats = 0
        self.replayed = 0  # errors that were made good later
        self._cells: defaultdict[tuple[str | None, ...], Tally] = defaultdict(Tally)
        self._seen: set[int] = set()
        self._failures: list[tuple[int | None, StoredRecord]] = []
        # For each answer, one bit for each evaluator that reached an outcome; bit 0 is set by a score.
        self._settled: defaultdict[int, int] = defaultdict(int)
        self._bits: defaultdict[str | None, int] = defaultdict(lambda: 2 << len(self._bits))
        self._nameless: Counter[str | None] = Counter()  # scores with neither a span nor a row, by evaluator

    def add(self, result: StoredRecord, file: Path) -> None:
        # Rows of a data set with the same text share a result id.
        row = None if result.span_id else result.row
        identity = hash((result.result_id, row)) if result.result_id else len(self._seen)
        if identity in self._seen:
            self.repeats += 1
            return
        self._seen.add(identity)
        if result.source == "feedback":
            self.feedback[result.service or ""][result.classification or ""] += 1
            return
        answer = None if row is None else hash((file, row))
        if result.span_id:
            answer = hash((result.trace_id, result.span_id))
        cell, outcome = self._cell(result), result.outcome
        cell.charge(result.cost)
        if outcome == "error":
            self._failures.append((answer, result))
            return
        is_score = outcome != "not_applicable"
        if answer is None:
            self._nameless[result.evaluator] += is_score
        else:
            self._settled[answer] |= self._bits[result.evaluator] | is_score
        self._count(cell, result, outcome)

    def finish(self) -> None:
        """Counts the errors, now that it is known which of them a replay made good."""
        for answer, failure in self._failures:
            if answer is not None and self._settled.get(answer, 0) & self._bits[failure.evaluator]:
                self.replayed += 1
            else:
                self._count(self._cell(failure), failure, "error")
        self._failures.clear()

    @cached_property
    def total(self) -> Tally:
        return Tally.of(self._cells.values())

    @cached_property
    def answers(self) -> int:
        """Those with at least one score."""
        return sum(bits & 1 for bits in self._settled.values()) + max(self._nameless.values(), default=0)

    def by(self, dimension: str) -> dict[str, Tally]:
        """The largest group first. Records that lack the field are under the empty name."""
        place = DIMENSIONS.index(dimension)
        groups = defaultdict(list)
        for key, cell in self._cells.items():
            groups[key[place] or ""].append(cell)
        tallies = [(name, Tally.of(cells)) for name, cells in groups.items()]
        return dict(sorted(tallies, key=lambda group: (-group[1].outcomes.total(), group[0])))

    @cached_property
    def period(self) -> tuple[float, float] | None:
        """From the first scored call to the last."""
        times = [found.moments for found in self.findings.values() if found.moments]
        return (min(map(min, times)), max(map(max, times))) if times else None

    @cached_property
    def change(self) -> float | None:
        """The pass rate of the period's second half, minus that of its first. None for under a minute."""
        first, last = self.period or (0, 0)
        if last - first < 60:
            return None
        halves = [found.over_time(first, (last - first) / 2, 2) for found in self.findings.values()]
        earlier, later = (Tally.of(half).pass_rate or 0 for half in zip(*halves, strict=True))
        return later - earlier

    def _cell(self, result: StoredRecord) -> Tally:
        return self._cells[result.evaluator, result.service, result.model, result.judge]

    def _count(self, cell: Tally, result: StoredRecord, outcome: str) -> None:
        weight = 1 / (result.sample_rate or 1)
        cell.count(outcome, weight)
        self.findings[result.evaluator or ""].add(result, outcome, weight)


def summarise(files: Sequence[Path], evaluator: str | None = None) -> Summary:
    summary = Summary()
    names: set[str] = set()
    for file in files:
        for result in read_records(file):
            names.add(result.evaluator or "")
            if evaluator is None or evaluator == result.evaluator:
                summary.add(result, file)
    if not names:
        raise InputError(
            f"{', '.join(map(str, files))}: no evaluation records. A report reads what `export.file`, "
            "`evalproc evaluate --json` or the Collector's file exporter wrote"
        )
    if evaluator is not None and evaluator not in names:
        raise InputError(printable(str(Mistake.unknown((), "evaluator", evaluator, sorted(names)))))
    summary.finish()
    return summary
