"""What each of the API's routes does."""

import asyncio
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from evalproc.config.mistakes import Mistake
from evalproc.emit import fields
from evalproc.emit.emitter import Emitter
from evalproc.emit.feedback import DELIVERY_WAIT, Feedback, feedback_record, span_ids
from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from evalproc.model import Origin
from evalproc.read.rows import Row, row_of
from evalproc.rules.explanation import explain_decision
from evalproc.rules.planner import Planner
from evalproc.rules.samples import sample_subject
from evalproc.rules.selection import Selection
from evalproc.service.api.judge_choice import CannotJudge, JudgeChoice
from evalproc.service.api.messages import (
    EvaluateReply,
    EvaluateRequest,
    FeedbackReply,
    MatchReply,
    MatchRequest,
    Problem,
)

# Any other failure of a judge is a 502.
_STATUS_BY_ERROR = {"input_too_long": 413, "budget_spent": 503, "deadline_exceeded": 504, "timeout": 504}


class Declined(Exception):
    def __init__(self, status: int, message: str, records: Sequence[Record] = ()) -> None:
        self.status = status
        self.problem = Problem(message, [record.flat() for record in records])


class Api:
    """Its methods raise InputError for a bad request, and Declined when a good one cannot be carried out."""

    def __init__(self, planner: Callable[[], Planner], judging: JudgeChoice, emitter: Emitter) -> None:
        self.planner = planner  # gives the latest, since the config is reloaded
        self._judging = judging
        self._emitter = emitter
        self._selection = lru_cache(16)(Selection)

    async def evaluate(self, request: EvaluateRequest) -> EvaluateReply:
        """Judge one answer or chat now."""
        row, span = _row(request), _span(request)
        selection = self._selection(self.planner(), "manual", _listed(request.evaluators), request.judge)
        try:
            records = await self._judging.records(await selection.for_row(row, span), request.timeout)
        except CannotJudge as error:
            raise Declined(503, str(error)) from None
        # Verdicts that were paid for are returned even when the sink is down.
        recorded = bool(span.trace_id) and await self._why_undelivered(records) is None
        live = [record for record in records if not record.fields.get(fields.SHADOW)]
        if failure := next((record for record in live if record.label == "error"), None):
            raise Declined(
                _STATUS_BY_ERROR.get(failure.fields[fields.ERROR_TYPE], 502), failure.why_not_judged, records
            )
        labels = {record.label for record in live} - {"not_applicable"}
        return EvaluateReply("fail" not in labels if labels else None, [record.flat() for record in records], recorded)

    async def match(self, request: MatchRequest) -> MatchReply:
        """Show the rules and contexts for given fields."""
        planner = self.planner()
        call = sample_subject(request.fields, request.target, ("fields",))
        decision = planner.decide(call, sample=False)
        contexts = decision.jobs[0].contexts if decision.jobs else ()
        texts = {context.name: planner.masker.text(context.text, b"") for context in contexts}
        return MatchReply(**explain_decision(planner, call, decision), context_texts=texts)

    async def feedback(self, request: Feedback) -> FeedbackReply:
        """Record a rating of a span, a mark on a verdict, or a score from elsewhere."""
        record = await feedback_record(self.planner(), request)
        if cause := await self._why_undelivered([record]):
            raise Declined(503, f"the feedback was not recorded: {cause}")
        return FeedbackReply(record.flat())

    async def _why_undelivered(self, records: Sequence[Record]) -> str | None:
        try:
            await asyncio.wait_for(self._emitter.emit(records), DELIVERY_WAIT)
        except TimeoutError:
            return f"the sink did not take it within {DELIVERY_WAIT:g} s"
        except (SinkDown, SinkRejected) as error:
            return str(error)
        return None


def _row(request: EvaluateRequest) -> Row:
    texts = {text for text in (request.text, request.answer, request.response) if text is not None}
    if len(texts) > 1 or not (texts or request.messages):
        raise Mistake(("text",), "give the answer to judge once, as `text` or as `answer`, or give `messages`")
    text = texts.pop() if texts else None
    if not (request.messages or (text and text.strip())):
        raise Mistake(("text",), "the answer is empty")
    row = row_of(text, request.prompt, request.messages, _listed(request.contexts), request.expected)
    return replace(row, fields=request.fields)


def _span(request: EvaluateRequest) -> Origin:
    has_ids = request.trace_id or request.span_id
    trace_id, span_id = span_ids(request.trace_id or "", request.span_id or "") if has_ids else (b"", b"")
    return Origin(trace_id, span_id, response_id=request.response_id or "")


def _listed(value: list[str] | str | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())
