"""Logfire and pydantic-ai, where they depart from the conventions."""

from evalproc.read.dialects.base import Dialect, Kind, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.events import read_event, read_messages
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import clean, dig

_REPLIES = ("gen_ai.output.messages", "gen_ai.usage.input_tokens", "response_data", "events")


def _kind(span: Span) -> Kind | None:
    span_type = span.text("logfire.span_type")
    if span_type == "pending_span":
        return Kind.ECHO
    if "request_data" not in span:
        return None
    if span.proto.name.startswith("Embedding"):
        return Kind.EMBEDDING
    if span.proto.name.startswith("Image"):
        return Kind.OTHER
    # A stream's request span ends at once. A second span, written when the stream ends, has the whole call.
    answered = span_type == "log" or span.proto.status.code or any(key in span for key in _REPLIES)
    return Kind.CALL if answered else Kind.ECHO


def _read(draft: Draft, span: Span) -> None:
    read_messages(draft, span)
    if draft.messages and draft.has_reply:
        return
    _read_events(draft, span)
    draft.read_input(span.get("request_data"))
    response, cut = parse(span.text("response_data"))
    if type(response) is dict and not draft.has_reply:
        draft.truncated |= cut
        if type(streamed := response.get("combined_chunk_content")) is str:
            draft.answer = clean(streamed)
        elif "message" in response or "text" in response:
            draft.add_reply([response.get("message") or response.get("text")], choices=False)
        draft.note_usage(response.get("usage"))


def _read_events(draft: Draft, span: Span) -> None:
    """Earlier releases keep the GenAI events as a list in one attribute."""
    events, cut = parse(span.text("events"))
    found = Draft()
    found.truncated = cut
    for event in events if type(events) is list else ():
        if type(name := dig(event, "event.name")) is str:
            read_event(found, name, event)
            if name == "gen_ai.unknown":
                found.add_message([event.get("data")])
    # For the Responses API, the reply is written like the turns before it.
    if not found.has_reply and span.proto.name.startswith(("Responses", "streaming")):
        while found.messages and found.messages[-1].role == "assistant" and not cut:
            turn = found.messages.pop()
            found.answer, found.calls = turn.text + found.answer, [*turn.tool_calls, *found.calls]
    draft.fill_from(found)


DIALECT = Dialect(
    marks=("request_data", "model_request_parameters", "events"),
    kind=_kind,
    read=_read,
    facts={"cost": ("operation.cost",)},
)
