"""Joins a call to its log records and its trace's documents. It does no I/O and has no clock of its own."""

from bisect import bisect_left, insort
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import chain, count, groupby
from typing import Generic, TypeVar

from msgspec.structs import replace

from evalproc.config.reading import JoinSettings
from evalproc.model import Call, Content, Fragment, Fragments, Message, Piece, Retrieval, ToolCall
from evalproc.read.messages.draft import LOST_TOOL_CALL
from evalproc.read.messages.notes import without_notes

T = TypeVar("T")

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


def call_keys(call: Call) -> tuple[bytes, ...]:
    origin = call.origin
    return (origin.span_id, origin.response_id.encode()) if origin.response_id else (origin.span_id,)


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
    findings = [finding for fragment in fragments for finding in fragment.findings]
    return replace(call, content=content, findings=(*call.findings, *findings))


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


def _in_order(fragments: Iterable[Fragment]) -> list[Content]:
    """Without resends. Positions restart in each batch, so a place that is taken starts a later batch."""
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


def _count_before(call: Call, retrievals: Sequence[Retrieval]) -> int:
    return bisect_left(retrievals, (call.origin.end_ns + 1, b""), key=by_start)


def with_documents(call: Call, retrievals: Sequence[Retrieval]) -> Call:
    """`retrievals` are all of its trace's, sorted `by_start`. If none began in time, clocks differ: the first count."""
    if call.retrieved or not retrievals:
        return call
    end = _count_before(call, retrievals) or MAX_RETRIEVALS
    chosen = retrievals[max(end - MAX_RETRIEVALS, 0) : end]
    documents = dict.fromkeys(document for retrieval in chosen for document in retrieval.documents)
    return replace(call, retrieved=tuple(documents), searched=True)


def _trace_of(piece: Piece) -> bytes:
    if isinstance(piece, tuple):
        return piece[0].trace_id
    return piece.origin.trace_id if isinstance(piece, Call) else piece.trace_id


@dataclass(slots=True)
class Released(Generic[T]):
    calls: list[Call] = field(default_factory=list)
    tokens: list[T] = field(default_factory=list)
    """Of the parts that are no longer held: to be acknowledged once `calls` are queued."""


@dataclass(slots=True)
class _Held(Generic[T]):
    piece: Piece
    trace_id: bytes
    token: T
    size: int
    deadline: float
    check_due: bool = False  # for a call: a look at it is scheduled, besides its deadline
    extended: bool = False  # for a piece: it was kept past its time for a call that waits


@dataclass(slots=True)
class _Slot:
    """The fragments of one call, and the call: more than once if it was resent."""

    fragments: dict[int, Fragments] = field(default_factory=dict)
    calls: set[int] = field(default_factory=set)
    touched: float = float("-inf")


@dataclass(slots=True)
class _Trace:
    slots: defaultdict[bytes, _Slot] = field(default_factory=lambda: defaultdict(_Slot))
    calls: dict[int, None] = field(default_factory=dict)
    retrievals: list[Retrieval] = field(default_factory=list)  # by start
    lacking_documents: list[tuple[int, int]] = field(default_factory=list)  # a heap, latest end first
    touched: float = float("-inf")  # by a retrieval


class Joiner(Generic[T]):
    """Each call that is added comes out once. Times are those at which the parts were queued."""

    def __init__(self, settings: JoinSettings, wants_retrieval: Callable[[Call], bool]) -> None:
        self._settings = settings
        self._wants_retrieval = wants_retrieval
        self._held: OrderedDict[int, _Held[T]] = OrderedDict()
        self._traces: dict[bytes, _Trace] = {}
        self._timers: list[tuple[float, int]] = []
        self._serials = count()
        self.size = 0

    def __len__(self) -> int:
        return len(self._held)

    def add(self, part: Piece, token: T, size: int, now: float) -> None:
        serial, trace_id = next(self._serials), _trace_of(part)
        longest = self._settings.wait if isinstance(part, Call) else self._settings.keep
        self._held[serial] = _Held(part, trace_id, token, size, now + longest)
        self.size += size
        heappush(self._timers, (now + longest, serial))
        trace = self._traces.get(trace_id) or self._traces.setdefault(trace_id, _Trace())
        if isinstance(part, Call):
            trace.calls[serial] = None
            for key in call_keys(part):
                trace.slots[key].calls.add(serial)
            self._check_at(now + self._settings.settle, serial)
        elif isinstance(part, tuple):
            slot = trace.slots[fragment_key(part[0])]
            slot.fragments[serial] = part
            slot.touched = now
            for call in slot.calls:
                self._check_at(now + self._settings.settle, call)
        else:
            insort(trace.retrievals, part, key=by_start)
            trace.touched = now
            while trace.lacking_documents and -trace.lacking_documents[0][0] >= part.start_ns:
                self._check_at(now + self._settings.settle, heappop(trace.lacking_documents)[1])

    def due(self, now: float) -> Released[T]:
        released: Released[T] = Released()
        while self._timers and self._timers[0][0] <= now:
            time, serial = heappop(self._timers)
            if (held := self._held.get(serial)) is None:
                continue
            if not isinstance(held.piece, Call):
                self._expire(serial, held, released)
            elif time >= held.deadline:
                self._release(serial, released)
            else:
                held.check_due = False
                self._check(serial, held.piece, time, released)
        return released

    def shed(self, bytes_to_free: int) -> Released[T]:
        released: Released[T] = Released()
        target = self.size - bytes_to_free
        while self._held and self.size > target:
            self._stop_waiting(next(iter(self._held)), released)
        if len(self._timers) > 4 * len(self._held) + 1000:  # a flood must not pile up dead timers either
            self._timers = sorted(timer for timer in self._timers if timer[1] in self._held)
        return released

    def _check_at(self, time: float, serial: int) -> None:
        held = self._held.get(serial)
        if held and not held.check_due and time < held.deadline:
            held.check_due = True
            heappush(self._timers, (time, serial))

    def _check(self, serial: int, call: Call, time: float, released: Released[T]) -> None:
        """Releases a call that looks complete, once no piece has come for a while."""
        trace, settle = self._traces[call.origin.trace_id], self._settings.settle
        quiet_at = max(trace.slots[key].touched for key in call_keys(call)) + settle
        if quiet_at > time:
            self._check_at(quiet_at, serial)
            return
        joined = self._with_text(call, trace)
        if needs_logs(joined) or (needs_logs(call) and joined.content.messages[-1].role == "assistant"):
            return  # a request does not end with the model's turn, so a later one is on its way
        if joined.retrieved or not self._wants_retrieval(joined):
            self._release(serial, released, joined)
        elif not _count_before(call, trace.retrievals):
            heappush(trace.lacking_documents, (-call.origin.end_ns, serial))
        elif trace.touched + settle > time:
            self._check_at(trace.touched + settle, serial)
        else:
            self._release(serial, released, joined)

    def _with_text(self, call: Call, trace: _Trace) -> Call:
        if not needs_logs(call):
            return call
        found: list[Fragment] = []
        for key in call_keys(call):
            found += chain.from_iterable(trace.slots[key].fragments.values())
        return with_fragments(call, found)

    def _release(self, serial: int, released: Released[T], joined: Call | None = None) -> None:
        call = self._held[serial].piece
        assert isinstance(call, Call)
        trace = self._traces[call.origin.trace_id]
        released.calls.append(with_documents(joined or self._with_text(call, trace), trace.retrievals))
        del trace.calls[serial]
        for key in set(call_keys(call)):
            slot = trace.slots[key]
            slot.calls.remove(serial)
            if not slot.calls:
                del trace.slots[key]
                for fragment in slot.fragments:
                    self._let_go(fragment, released)
        self._let_go(serial, released)

    def _expire(self, serial: int, held: _Held[T], released: Released[T]) -> None:
        if self._users(held.piece) and not held.extended:
            held.extended = True
            held.deadline += self._settings.wait
            heappush(self._timers, (held.deadline, serial))
        else:
            self._discard(serial, released)

    def _stop_waiting(self, serial: int, released: Released[T]) -> None:
        """Calls that could use the part leave with it, not later without it."""
        part = self._held[serial].piece
        for call in [serial] if isinstance(part, Call) else list(self._users(part)):
            self._release(call, released)
        if serial in self._held:
            self._discard(serial, released)

    def _users(self, piece: Piece) -> Iterable[int]:
        trace = self._traces[_trace_of(piece)]
        return trace.slots[fragment_key(piece[0])].calls if isinstance(piece, tuple) else trace.calls

    def _discard(self, serial: int, released: Released[T]) -> None:
        piece = self._held[serial].piece
        trace = self._traces[_trace_of(piece)]
        if isinstance(piece, Retrieval):
            del trace.retrievals[bisect_left(trace.retrievals, by_start(piece), key=by_start)]
        elif isinstance(piece, tuple):
            slot = trace.slots[fragment_key(piece[0])]
            del slot.fragments[serial]
            if not (slot.fragments or slot.calls):
                del trace.slots[fragment_key(piece[0])]
        self._let_go(serial, released)

    def _let_go(self, serial: int, released: Released[T]) -> None:
        held = self._held.pop(serial)
        self.size -= held.size
        released.tokens.append(held.token)
        trace = self._traces.get(held.trace_id)
        if trace and not (trace.slots or trace.retrievals):
            del self._traces[held.trace_id]
