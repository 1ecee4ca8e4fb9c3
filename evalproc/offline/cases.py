"""Stored records, gathered by what they are about: its text, the verdicts on it, and what people said."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from evalproc.emit import fields
from evalproc.model import WHOLES
from evalproc.report.reading import read_records, with_marks
from evalproc.report.stored import StoredRecord, seconds
from evalproc.support.errors import InputError
from evalproc.support.spelling import unknown_name
from evalproc.support.terminal import printable

NO_TEXT = "no record holds the text that was judged; set export.content to `failed` or `all`"

# Only traces that have text are wanted, in the order in which the files first name them.
_TRACES = "SELECT trace FROM records WHERE has_case GROUP BY trace ORDER BY min(rowid)"
_OF_TRACE = "SELECT body FROM records WHERE trace = ? ORDER BY time, rowid"


@dataclass(frozen=True, slots=True)
class GivenLabel:
    has_problem: bool
    note: str


@dataclass(slots=True)
class JudgedCase:
    record: StoredRecord  # the latest that holds the text
    verdicts: dict[str, StoredRecord] = field(default_factory=dict)  # the latest of each evaluator
    labels: dict[str, GivenLabel] = field(default_factory=dict)  # by evaluator, or under "" for the answer as a whole

    def row(self) -> dict[str, Any]:
        """Raises InputError."""
        try:
            return msgspec.json.decode(self.record.case or "", type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"the record of {row_key(self.record)} has a damaged {fields.CASE}: {error}") from None


def row_key(record: StoredRecord) -> str:
    """The `id` of the row that a record is about, or that `dataset` makes of it."""
    if (key := record.fields.get(fields.ROW, record.row)) is not None:
        return str(key)
    return span_key(record.trace_id or "", record.span_id or record.result_id or "", record.target)


def span_key(trace_id: str, span_id: str, target: str) -> str:
    """One span can be a call, the root of its run and the end of its conversation."""
    return f"{trace_id}-{span_id}" + (f"-{target}" if target in WHOLES else "")


def read_cases(paths: Sequence[Path], evaluator: str | None = None) -> Iterator[JudgedCase]:
    """Those whose text some record holds. Raises InputError, also if no record is of `evaluator`."""
    evaluators: set[str] = set()
    # A nameless database stays in memory while it is small, and its file is never visible.
    with closing(sqlite3.connect("")) as store:
        store.execute("CREATE TABLE records (trace TEXT, time REAL, has_case INTEGER, body BLOB)")
        for path in with_marks(paths):
            store.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", _stored(read_records(path), evaluators))
        if evaluator and evaluators and evaluator not in evaluators:
            raise InputError(printable(unknown_name("evaluator", evaluator, sorted(evaluators))))
        store.execute("CREATE INDEX by_trace ON records (trace, has_case)")
        for trace in store.execute(_TRACES):
            records = [StoredRecord.of(msgspec.msgpack.decode(body)) for (body,) in store.execute(_OF_TRACE, trace)]
            yield from _cases(records, evaluators)


def _stored(records: Iterable[StoredRecord], evaluators: set[str]) -> Iterator[tuple[str, float, bool, bytes]]:
    for record in records:
        if record.source != "feedback":
            evaluators.add(record.evaluator)
        if record.outcome in ("pass", "fail") or record.case:
            body = msgspec.msgpack.encode(record.fields)
            yield record.trace_id or row_key(record), seconds(record.time), bool(record.case), body


def _cases(records: list[StoredRecord], evaluators: set[str]) -> Iterable[JudgedCase]:
    """`records` are those of one trace, oldest first."""
    cases: dict[tuple[str, str], JudgedCase] = {}
    by_span: defaultdict[str | None, list[JudgedCase]] = defaultdict(list)
    for record in records:
        if record.case and (key := (row_key(record), record.target)) not in cases:
            cases[key] = JudgedCase(record)
            by_span[record.span_id].append(cases[key])
    early = []
    for record in records:
        if record.source == "feedback":
            # People rate a request by its root span, which is seldom the span that was judged.
            meant = by_span.get(record.span_id) or (list(cases.values()) if len(cases) == 1 else [])
            early += [(case, record) for case in meant if not _take_feedback(case, record, evaluators)]
        elif case := cases.get((row_key(record), record.target)):
            _take_verdict(case, record)
    for case, record in early:  # the clocks of two machines differ
        _take_feedback(case, record, evaluators)
    return cases.values()


def _take_verdict(case: JudgedCase, record: StoredRecord) -> None:
    if record.case:
        if not record.trace_id and record.answer != case.record.answer:  # a row that has been given a new answer
            case.verdicts, case.labels = {}, {}
        case.record = record
    if record.outcome in ("pass", "fail") and not _outranks(case.verdicts.get(record.evaluator), record):
        case.verdicts[record.evaluator] = record


def _outranks(earlier: StoredRecord | None, later: StoredRecord) -> bool:
    """Of judges that were asked together, the one that found fault stands for all."""
    if earlier is None or (earlier.outcome, later.outcome) != ("fail", "pass"):
        return False
    return earlier.round == later.round and earlier.judge_name != later.judge_name


def _take_feedback(case: JudgedCase, record: StoredRecord, evaluators: set[str]) -> bool:
    """False if it is about a verdict that has not been seen yet."""
    note, fails = record.explanation or "", record.outcome == "fail"
    if record.evaluator != fields.OF_A_VERDICT:
        if record.evaluator != fields.OF_AN_ANSWER or record.classification != "neutral":
            case.labels[record.evaluator if record.evaluator in evaluators else ""] = GivenLabel(fails, note)
        return True
    evaluator = str(record.fields.get(fields.FEEDBACK_ON))
    if (verdict := case.verdicts.get(evaluator)) is None:
        return False
    if (stated := record.fields.get(fields.FEEDBACK_LABEL)) is None:
        case.labels[evaluator] = GivenLabel((verdict.outcome == "fail") != fails, note)
    elif record.target == case.record.target:  # `review` says which of a span's cases it showed
        case.labels[evaluator] = GivenLabel(stated in (True, "true"), note)
    return True
