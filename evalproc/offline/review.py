"""Which verdicts a person should look at, and the marks that come of it."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from evalproc.emit import fields
from evalproc.emit.feedback import Mark, feedback_job, mark_record
from evalproc.model import Origin
from evalproc.offline.cases import JudgedCase, row_key
from evalproc.report.stored import StoredRecord
from evalproc.support.hashing import digest

NEAR = 0.2  # a pass this close to its threshold is doubtful


@dataclass(frozen=True, slots=True)
class Candidate:
    case: JudgedCase
    verdict: StoredRecord
    is_doubtful: bool
    draw: float  # from 0 to 1, and the same when the review is resumed

    @property
    def rank(self) -> float:
        """The closest calls come first, with the random passes strewn among them."""
        return _distance(self.verdict) + self.draw / 1000 if self.is_doubtful else self.draw / 2

    def marked(self, mark: Mark) -> dict[str, Any]:
        """As a line of records. It holds no text."""
        verdict = self.verdict
        origin = Origin(bytes.fromhex(verdict.trace_id or ""), bytes.fromhex(verdict.span_id or ""))
        record = mark_record(feedback_job(origin), verdict.evaluator, mark)
        copied = {key: verdict.fields[key] for key in (fields.SERVICE, fields.TARGET) if key in verdict.fields}
        row = {} if verdict.trace_id else {fields.ROW: row_key(verdict)}
        return record.flat() | copied | row | {fields.FEEDBACK_LABEL: (verdict.outcome == "fail") == (mark == "right")}


@dataclass(slots=True)
class Agenda:
    """`candidates` are the first of those that are still `unmarked`."""

    candidates: list[Candidate]
    unmarked: int = 0
    marked: int = 0
    cases: int = 0


def agenda(cases: Iterable[JudgedCase], evaluator: str | None, passes: float, most: int) -> Agenda:
    made = Agenda([])

    def candidates() -> Iterator[Candidate]:
        for case in cases:
            made.cases += 1
            for name, verdict in case.verdicts.items():
                if evaluator not in (None, name):
                    continue
                is_doubtful = verdict.outcome == "fail" or (_distance(verdict) <= NEAR and bool(verdict.score))
                draw = int.from_bytes(digest(f"{row_key(verdict)}\0{name}".encode())[:4]) / 2**32
                if name in case.labels:
                    made.marked += 1
                elif is_doubtful or draw < passes:
                    made.unmarked += 1
                    yield Candidate(case, verdict, is_doubtful, draw if is_doubtful else draw / passes)

    made.candidates = heapq.nsmallest(most, candidates(), key=lambda candidate: candidate.rank)
    return made


def _distance(verdict: StoredRecord) -> float:
    return abs((verdict.score or 0) - (0.5 if verdict.threshold is None else verdict.threshold))
