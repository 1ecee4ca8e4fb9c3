"""Puts a call together with its log records and its trace's documents."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from evalproc.model import Call, Content, Fragment, Message, Part, Retrieval, ToolCall
from evalproc.read.messages.draft import LOST_TOOL_CALL
from evalproc.read.messages.notes import without_notes

_time = attrgetter("time_ns")

MAX_RETRIEVALS = 32
"""A call gets the documents of at most this many retrievals: the latest that began before it ended."""

_NEVER_LOG = (
    "openinference.",
    "langfuse",
    "langsmith",
    "mlflow",
    "com.anthropic.sdk",
    "haystack",
    "genkit",
    "@mastra",
    "pipecat",
)


def is_whole(content: Content) -> bool:
    return bool((content.answer or content.tool_calls) and content.prompt)


def needs_logs(call: Call) -> bool:
    """Whether the call lacks text that may yet come in log records."""
    if is_whole(call.content) or call.status == "error" or call.operation == "embeddings":
        return False
    return not call.origin.scope.startswith(_NEVER_LOG)


def fragment_key(part: Fragment) -> bytes:
    """Within a trace, a log record names its call by span id or, failing that, by response id."""
    return part.span_id or part.response_id.encode()


def by_call(parts: Iterable[Part]) -> Iterable[list[Fragment]]:
    """The fragments among the parts, each call's together."""
    found: dict[tuple[bytes, bytes], list[Fragment]] = {}
    for part in parts:
        if isinstance(part, Fragment):
            found.setdefault((part.trace_id, fragment_key(part)), []).append(part)
    return found.values()


def call_keys(call: Call) -> tuple[bytes, ...]:
    """Those of its fragments, each once."""
    span_id, response_id = call.origin.span_id, call.origin.response_id.encode()
    return (span_id, response_id) if response_id and response_id != span_id else (span_id,)


def with_fragments(call: Call, fragments: Sequence[Fragment]) -> Call:
    """The call, with what it lacks taken from its fragments, which are given in order of arrival."""
    if not fragments:
        return call
    of_span = [fragment for fragment in fragments if fragment.span_id]
    # Some servers repeat a response id, so of the records that have nothing else, the nearest counts.
    pieces = _in_order(of_span or [min(fragments, key=lambda it: abs(it.time_ns - call.origin.end_ns))])
    whole = next(filter(is_whole, pieces), None)  # a library may write the call both whole and turn by turn
    own, logged = call.content, whole or _put_together(pieces)
    messages = logged.messages
    if own.prompt or not messages:
        messages = own.messages
    elif own.messages and not any(message.role == "system" for message in messages):
        messages = (*(message for message in own.messages if message.role == "system"), *messages)
    reply = own if own.answer or own.tool_calls else logged
    tool_calls = reply.tool_calls
    if reply.answer and not tool_calls and call.finish_reason == "tool_calls":
        tool_calls = (LOST_TOOL_CALL,)  # Spring AI logs the lead-in alone
    content = Content(
        tuple(without_notes(list(messages))),
        reply.answer,
        tool_calls,
        own.tool_definitions or logged.tool_definitions,
        own.truncated or logged.truncated,
    )
    findings, masked_by, answers = [*call.findings], call.masked_by, 0
    for fragment in fragments:
        findings += fragment.findings
        answers += bool(fragment.content.answer)
        if fragment.masked_by != masked_by:
            masked_by = ""
    if answers > 1 or content.messages != messages:  # texts were joined or split, so a value may show only now
        masked_by = ""
    return replace(call, content=content, findings=tuple(findings), masked_by=masked_by)


def _put_together(pieces: list[Content]) -> Content:
    messages: list[Message] = []
    answers: list[str] = []
    tool_calls: list[ToolCall] = []
    tool_definitions, truncated = "", False
    for piece in pieces:
        messages += piece.messages
        answers.append(piece.answer)
        tool_calls += piece.tool_calls
        tool_definitions = tool_definitions or piece.tool_definitions
        truncated |= piece.truncated
    return Content(tuple(messages), "".join(answers), tuple(tool_calls), tool_definitions, truncated)


def _in_order(fragments: list[Fragment]) -> list[Content]:
    """Without resends. Positions restart in each batch, so a place that is taken starts a later batch."""
    if len(set(map(_time, fragments))) == len(fragments):  # a resend has the time of its original
        return [fragment.content for fragment in sorted(fragments, key=_time)]
    order: dict[tuple[int, int, Content], tuple[int, int, int]] = {}
    taken: set[tuple[int, int, int]] = set()
    batch = 0
    for fragment in fragments:
        time, position, content = fragment.time_ns, fragment.position, fragment.content
        # A user may say the same twice in one history, but a reply comes once.
        identity = (time, position if content.messages else -1, content)
        if identity not in order:
            batch += (time, batch, position) in taken
            taken.add((time, batch, position))
            order[identity] = (time, batch, position)
    timed = [(time, content) for time, _, content in sorted(order, key=order.__getitem__)]
    return [content for (_, content), _ in groupby(timed)]  # a resend within one batch follows its original


def by_start(retrieval: Retrieval) -> tuple[int, bytes]:
    return retrieval.start_ns, retrieval.span_id


def count_before(call: Call, retrievals: Sequence[Retrieval]) -> int:
    return bisect_left(retrievals, (call.origin.end_ns + 1, b""), key=by_start)


def with_documents(call: Call, retrievals: Sequence[Retrieval]) -> Call:
    """`retrievals` are all of its trace's, sorted `by_start`. If none began in time, clocks differ: the first count."""
    if call.retrieved or not retrievals:
        return call
    end = count_before(call, retrievals) or MAX_RETRIEVALS
    chosen = retrievals[max(end - MAX_RETRIEVALS, 0) : end]
    documents = dict.fromkeys(document for retrieval in chosen for document in retrieval.documents)
    return replace(call, retrieved=tuple(documents), searched=True)
