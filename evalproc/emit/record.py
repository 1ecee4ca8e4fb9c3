"""One record for each job and evaluator."""

import time
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from evalproc.config.export import ExportSettings
from evalproc.emit import fields
from evalproc.emit.case import text_fields
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import WHOLES, Context, Evaluator, Failure, Job, Outcome, Score
from evalproc.support.clipping import MAX_TEXT, clipped
from evalproc.support.hashing import digest
from evalproc.support.times import rfc3339

# Loki refuses a line over 256 KB and metadata over 64 KB. The rest is left for the resource and the ids.
_LARGEST_RECORD = {"logs": 250_000, "events": 58_000}
_LARGEST_JOB = 3 * 2**20  # a job's records travel in one request, and gRPC servers take 4 MiB
_DEFAULT_EXPORT = ExportSettings()

Severity = Literal["INFO", "WARN", "ERROR"]


class Record(Struct, frozen=True, gc=False):
    job: Job
    fields: dict[str, Any]
    severity: Severity
    time_ns: int  # fixed once, so that Loki collapses a resend
    text_size: int = 0  # the bytes that `export.content` adds

    @property
    def label(self) -> str:
        """`pass`, `fail`, `not_applicable` or `error`."""
        label: str = self.fields.get(fields.LABEL, "error")
        return label

    @property
    def why_not_judged(self) -> str:
        """Of an error record, for the caller who waited for a verdict."""
        found = self.fields
        return f"{found[fields.NAME]} was not judged: {found[fields.ERROR_TYPE]}: {found[fields.ERROR_MESSAGE]}"

    def flat(self) -> dict[str, Any]:
        """The record as one JSON object, as the console and `export.file` write it."""
        origin = self.job.origin
        ids = {"trace_id": origin.trace_id.hex(), "span_id": origin.span_id.hex()} if origin.trace_id else {}
        return {
            "time": rfc3339(self.time_ns),
            "severity": self.severity,
            **ids,
            **dict(self.job.resource),
            **self.fields,
        }


def records(job: Job, outcomes: Iterable[Outcome], export: ExportSettings = _DEFAULT_EXPORT) -> list[Record]:
    now = time.time_ns()
    shared, identity = _job_fields(job), _identity(job)
    if not job.origin.span_id:
        shared[fields.SUBJECT_ID] = _digest(identity, 16)
    made: list[Record] = []
    for outcome in outcomes:
        evaluator, by = outcome.evaluator, outcome.by
        own, severity = _outcome_fields(outcome)
        if not export.explanations:
            own.pop(fields.EXPLANATION, None)
        judging, kind_of_result = _judging(
            evaluator, by.judge, by.provider, by.requested_model, by.model, job.source, type(outcome)
        )
        own[fields.RESULT_ID] = _digest(identity + kind_of_result, 16)
        own |= judging
        own[fields.SAMPLE_RATE] = float(job.sample_rates.get(evaluator.id, 1))
        own[fields.TRUNCATED] = by.truncated or job.content.truncated
        if evaluator.id == job.counted_by and severity != "ERROR":  # an error is counted by its replay
            own[fields.COUNT] = 1
        if by.cost_usd is not None:
            own[fields.COST] = float(by.cost_usd)
        own |= shared
        made.append(Record(job, own, severity, now))
        now += 1  # Loki takes entries with the same time and line for copies, and `events` have no line
    return made if export.content == "none" else _with_text(job, made, export)


@lru_cache(maxsize=4096)
def _judging(
    evaluator: Evaluator, judge: str, provider: str, requested_model: str, model: str, source: str, ending: type
) -> tuple[dict[str, Any], bytes]:
    """The fields that say what was asked of whom, and their part of the result's id."""
    version = evaluator_version(evaluator, requested_model)
    if_any = {
        fields.SHADOW: evaluator.shadow,
        fields.REPLACES: evaluator.shadow and evaluator.replaces,
        fields.JUDGE_NAME: judge,
        fields.JUDGE_PROVIDER: provider,
        fields.JUDGE_MODEL: model[:MAX_TEXT],
    }
    own = {fields.VERSION: version, fields.THRESHOLD: evaluator.threshold}
    own |= {name: value for name, value in if_any.items() if value}
    return own, f"{evaluator.id}\0{version}{source}{ending.__name__}{judge}".encode()


def _identity(job: Job) -> bytes:
    origin = job.origin
    # A row of a data set has no ids, so its text stands in for them.
    identity = origin.trace_id + origin.span_id or f"{job.content.prompt}\0{job.content.answer}".encode()
    # One span can be a call, the root of its run and the end of its conversation.
    return identity + f"{job.target}{job.turns}".encode() if job.target in WHOLES else identity


def _with_text(job: Job, made: list[Record], export: ExportSettings) -> list[Record]:
    chosen = [at for at, record in enumerate(made) if export.content == "all" or record.label == "fail"]
    if not chosen or not (job.content.messages or job.content.answer):  # feedback and excluded answers have none
        return made
    taken = max(len(msgspec.json.encode(made[at].fields)) for at in chosen)
    text, size = text_fields(job, min(_LARGEST_RECORD[export.mode], _LARGEST_JOB // len(made)) - taken)
    for at in chosen:
        made[at] = Record(job, made[at].fields | text, made[at].severity, made[at].time_ns, size)
    return made


def _outcome_fields(outcome: Outcome) -> tuple[dict[str, Any], Severity]:
    name = outcome.evaluator.id
    if isinstance(outcome, Score):
        failed = outcome.failed
        return {
            fields.NAME: name,
            fields.SCORE: float(outcome.value),
            fields.LABEL: "fail" if failed else "pass",
            fields.VERDICT: "yes" if failed else "no",
            fields.CLASSIFICATION: outcome.classification,
            fields.EXPLANATION: outcome.explanation[:MAX_TEXT],
        }, "WARN" if failed else "INFO"
    if isinstance(outcome, Failure):
        message = outcome.message[:MAX_TEXT]
        return {
            fields.NAME: name,
            fields.ERROR_TYPE: outcome.error_type,
            fields.ERROR_MESSAGE: message,
        }, "ERROR"
    return {
        fields.NAME: name,
        fields.LABEL: "not_applicable",
        fields.EXPLANATION: outcome.reason[:MAX_TEXT],
    }, "INFO"


def _job_fields(job: Job) -> dict[str, Any]:
    origin = job.origin
    shared: dict[str, Any] = {fields.SOURCE: job.source}
    if origin.model:
        shared[fields.MODEL] = clipped(origin.model)
    if origin.response_id:
        shared[fields.RESPONSE_ID] = clipped(origin.response_id)
    if origin.session:
        shared[fields.CONVERSATION_ID] = clipped(origin.session)
    if origin.start_ns:
        shared[fields.SPAN_TIME] = rfc3339(origin.start_ns)
    if job.target != "answer":
        shared[fields.TARGET] = job.target
    if job.target in WHOLES:
        shared[fields.INCOMPLETE] = job.incomplete
    if job.target == "conversation":
        shared[fields.TURNS] = job.turns
        if job.first_trace_id and PLACEHOLDER.search(origin.session):  # which other sessions may share
            shared[fields.SUBJECT_ID] = job.first_trace_id.hex()
    shared[fields.RULES] = job.rules[: fields.MAX_NAMES]
    shared[fields.CONTEXTS] = list(map(_context_version, job.contexts[: fields.MAX_NAMES]))
    return shared | exported_attributes(job) if job.attributes else shared


def _context_version(context: Context) -> str:
    return f"{context.name}@{_digest(context.text.encode(), 4)}"


def exported_attributes(job: Job) -> dict[str, Any]:
    """Without those that would pass for one of our fields, such as the span's own `error.type`."""
    return {key: value for key, value in job.attributes.items() if key not in fields.MEANINGS}


def evaluator_version(evaluator: Evaluator, judge_model: str) -> str:
    checks = [(check.kind, check.argument) for check in evaluator.checks]
    rubric = (evaluator.description, evaluator.prompt, evaluator.categories, evaluator.rubric, checks)
    parts: list[object] = [rubric, evaluator.threshold, judge_model]
    if evaluator.about != "answer" or evaluator.examples:  # versions in stored records must not move without cause
        parts += [evaluator.about, [(each.sections, each.has_problem, each.note) for each in evaluator.examples]]
    return _digest(msgspec.json.encode(parts), 6)


def _digest(data: bytes, size: int) -> str:
    return digest(data)[:size].hex()
