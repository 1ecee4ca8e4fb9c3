"""A person's rating of a span, as a record."""

import re
from typing import Annotated, Literal
from uuid import uuid4

from msgspec import Meta, Struct

from evalproc.config.mistakes import Mistake
from evalproc.emit.immediate import tell_apart
from evalproc.emit.record import Record, records
from evalproc.model import Call, Content, Evaluator, Job, Origin, Score
from evalproc.rules.planner import Planner
from evalproc.rules.rulebook import Decision
from evalproc.support.clipping import MAX_TEXT

DELIVERY_WAIT = 5.0  # seconds for which a person waits on a sink that is down

Rating = Literal["positive", "neutral", "negative"]
TraceId = Annotated[str, Meta(description="The span's trace id: 32 hexadecimal digits.")]
SpanId = Annotated[str, Meta(description="The span's id: 16 hexadecimal digits.")]

_SEVERITY = {"positive": 0.0, "neutral": 0.5, "negative": 1.0}
_EVALUATOR = Evaluator(id="manual_feedback", threshold=0.5)


class Feedback(Struct, forbid_unknown_fields=True):
    """A person's rating of one span."""

    trace_id: TraceId
    span_id: SpanId
    rating: Rating
    comment: Annotated[str, Meta(max_length=MAX_TEXT, description="Masked like any other text.")] | None = None
    service: Annotated[str, Meta(max_length=MAX_TEXT, description="The rated service's name.")] | None = None
    id: Annotated[str, Meta(max_length=MAX_TEXT, description="Yours, so that a resend keeps its result id.")] | None = (
        None
    )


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
    blank = Job(judge="", evaluators=(), content=Content(), origin=origin, source="feedback")
    (job,) = await planner.jobs(Call(origin=origin), Decision(jobs=(blank,)))
    comment = planner.masker.text(feedback.comment or "", trace_id)
    score = Score(_EVALUATOR, _SEVERITY[feedback.rating], feedback.rating, comment)
    (record,) = records(job, [score], explanations=bool(comment) and planner.settings.export.explanations)
    # With no id of the caller's, nothing tells a resend from a second person who thinks the same.
    tell_apart([record], f"{feedback.id or uuid4()}\0{feedback.rating}".encode())
    return record
