"""What a person or another system says about a span, or about a verdict on it, as a record."""

import re
from typing import Annotated, Literal
from uuid import uuid4

from msgspec import Meta, Struct

from evalproc.config.mistakes import Mistake
from evalproc.emit import fields
from evalproc.emit.fields import OF_A_VERDICT, OF_AN_ANSWER
from evalproc.emit.immediate import tell_apart
from evalproc.emit.record import Record, records
from evalproc.model import Call, Content, Evaluator, Job, Origin, Score
from evalproc.rules.planner import Planner
from evalproc.rules.rulebook import Decision
from evalproc.support.clipping import MAX_TEXT

DELIVERY_WAIT = 5.0  # seconds for which a person waits on a sink that is down

Opinion = Literal["positive", "neutral", "negative"]
Mark = Literal["right", "wrong"]
TraceId = Annotated[str, Meta(description="The span's trace id: 32 hexadecimal digits.")]
SpanId = Annotated[str, Meta(description="The span's id: 16 hexadecimal digits.")]
_Text = Annotated[str, Meta(max_length=MAX_TEXT)]

_SEVERITY = {"positive": 0.0, "neutral": 0.5, "negative": 1.0, "right": 0.0, "wrong": 1.0}
_ONE_KIND = (
    "give one of: a `rating`; an `evaluator` and whether its `verdict` was right or wrong; a `name` and a `score`"
)


class Feedback(Struct, forbid_unknown_fields=True):
    """About one span: a `rating`, or an `evaluator` with `verdict`, or a `name` with `score`."""

    trace_id: TraceId
    span_id: SpanId
    rating: Opinion | None = None
    evaluator: Annotated[_Text, Meta(description="The evaluator whose verdict this is about.")] | None = None
    verdict: Annotated[Mark, Meta(description="Whether that evaluator judged rightly.")] | None = None
    name: Annotated[str, Meta(pattern=r"^\w[\w.-]{0,63}$", description="Of a score from elsewhere.")] | None = None
    score: Annotated[float, Meta(ge=0, le=1, description="Higher is worse. Above 0.5 fails.")] | None = None
    higher_is_better: Annotated[bool, Meta(description="Records one minus `score`.")] = False
    comment: Annotated[_Text, Meta(description="Masked like any other text.")] | None = None
    service: Annotated[_Text, Meta(description="The rated service's name.")] | None = None
    id: Annotated[_Text, Meta(description="Yours, so that a resend keeps its result id.")] | None = None


def span_ids(trace_id: str, span_id: str) -> tuple[bytes, bytes]:
    """Raises Mistake."""
    return _id("trace_id", trace_id, 32), _id("span_id", span_id, 16)


def _id(name: str, text: str, digits: int) -> bytes:
    text = text.strip().lower().removeprefix("0x")
    if not re.fullmatch(f"[0-9a-f]{{{digits}}}", text) or not text.strip("0"):
        raise Mistake((name,), f"expected {digits} hexadecimal digits, not all 0")
    return bytes.fromhex(text)


async def feedback_record(planner: Planner, feedback: Feedback) -> Record:
    """Raises Mistake."""
    trace_id, span_id = span_ids(feedback.trace_id, feedback.span_id)
    origin = Origin(trace_id, span_id, service=feedback.service or "")
    (job,) = await planner.jobs(Call(origin=origin), Decision(jobs=(feedback_job(origin),)))
    comment = planner.masker.text(feedback.comment or "", trace_id) if planner.settings.export.explanations else ""
    match feedback.rating, feedback.evaluator, feedback.verdict, feedback.name, feedback.score:
        case str(rating), None, None, None, None:
            return _record(job, OF_AN_ANSWER, _SEVERITY[rating], rating, comment, feedback.id)
        case None, str(written), str(), None, None if feedback.verdict:
            catalogue = planner.rulebook.catalogue
            if (evaluator := catalogue.canonical(written)) not in catalogue.entries:
                raise Mistake.unknown(("evaluator",), "evaluator", written, catalogue.entries)
            return mark_record(job, evaluator, feedback.verdict, comment, feedback.id)
        case None, None, None, str(name), float(score):
            if name in (OF_AN_ANSWER, OF_A_VERDICT):
                raise Mistake(("name",), f"{name} is the name of another kind of feedback")
            severity = round(1 - score, 12) if feedback.higher_is_better else score
            return _record(job, name, severity, "none", comment, feedback.id)
    raise Mistake((), _ONE_KIND)


def feedback_job(origin: Origin) -> Job:
    return Job(judge="", evaluators=(), content=Content(), origin=origin, source="feedback")


def mark_record(job: Job, evaluator: str, mark: Mark, comment: str = "", own_id: str | None = None) -> Record:
    record = _record(job, OF_A_VERDICT, _SEVERITY[mark], mark, comment, own_id and f"{own_id}\0{evaluator}")
    record.fields.update({fields.FEEDBACK_ON: evaluator, fields.FEEDBACK_VERDICT: mark})
    return record


def _record(job: Job, name: str, severity: float, classification: str, comment: str, own_id: str | None) -> Record:
    (record,) = records(job, [Score(Evaluator(id=name), severity, classification, comment)])
    if not comment:
        del record.fields[fields.EXPLANATION]
    # With no id of the caller's, nothing tells a resend from a second person who thinks the same.
    said = severity if classification == "none" else classification
    tell_apart([record], f"{own_id or uuid4()}\0{said}".encode())
    return record
