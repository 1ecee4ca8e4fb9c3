"""Which verdicts a person should look at, and the marks that come of it."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from evalproc.emit import fields
from evalproc.emit.feedback import Mark, feedback_job, mark_record
from evalproc.model import Origin
from evalproc.offline.cases import JudgedCase, row_key
from evalproc.report.stored import StoredRecord
from evalproc.support.hashing import digest

NEAR = 0.2  # a pass this close to its threshold is doubtful
DOUBTFUL_IN_A_ROW = 3

_OF_THE_SUBJECT = ("trace_id", "span_id", fields.SERVICE, fields.TARGET)


@dataclass(frozen=True, slots=True)
class Candidate:
    case: JudgedCase
    verdict: StoredRecord

    def marked(self, mark: Mark) -> dict[str, Any]:
        """As a line of records. It holds no text."""
        verdict = self.verdict
        record = mark_record(feedback_job(Origin()), verdict.evaluator, mark)
        if verdict.span_id:
            del record.fields[fields.SUBJECT_ID]  # it stands in for a span
        copied = {key: verdict.fields[key] for key in _OF_THE_SUBJECT if key in verdict.fields}
        row = {} if verdict.trace_id else {fields.ROW: row_key(verdict)}
        return record.flat() | copied | row | {fields.FEEDBACK_LABEL: (verdict.outcome == "fail") == (mark == "right")}


_Ranked = tuple[float, float, int, Candidate]


@dataclass(slots=True)
class Agenda:
    """`candidates` are the first of those that are still `unmarked`."""

    candidates: list[Candidate]
    unmarked: int = 0
    marked: int = 0
    cases: int = 0


def agenda(cases: Iterable[JudgedCase], evaluator: str | None, passes: float, most: int) -> Agenda:
    """The closest calls first, with a random pass after every few. Only `most` of each kind are held."""
    made = Agenda([])
    doubtful: list[_Ranked] = []
    drawn: list[_Ranked] = []
    for case in cases:
        made.cases += 1
        for name, verdict in case.verdicts.items():
            if evaluator not in (None, name):
                continue
            if name in case.labels:
                made.marked += 1
                continue
            # By a hash, so that a resumed review draws the same.
            draw = int.from_bytes(digest(f"{row_key(verdict)}\0{name}".encode())[:4]) / 2**32
            is_doubtful = verdict.outcome == "fail" or (_distance(verdict) <= NEAR and bool(verdict.score))
            if is_doubtful or draw < passes:
                made.unmarked += 1
                kept = doubtful if is_doubtful else drawn
                entry = (-_distance(verdict) if is_doubtful else 0, -draw, -made.unmarked, Candidate(case, verdict))
                (heapq.heappush if len(kept) < most else heapq.heappushpop)(kept, entry)
    places = [
        ((at + 1) * step, entry[-1])
        for kept, step in ((doubtful, 1), (drawn, DOUBTFUL_IN_A_ROW))
        for at, entry in enumerate(sorted(kept, reverse=True))
    ]
    made.candidates = [candidate for _, candidate in sorted(places, key=itemgetter(0))[:most]]
    return made


def _distance(verdict: StoredRecord) -> float:
    return abs((verdict.score or 0) - (0.5 if verdict.threshold is None else verdict.threshold))
