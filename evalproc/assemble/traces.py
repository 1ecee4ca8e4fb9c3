"""When a trace is complete, and which of its runs are new."""

from collections.abc import Sequence
from math import inf

from msgspec import Struct

from evalproc.assemble import join
from evalproc.assemble.ancestry import Ancestry, is_entry
from evalproc.assemble.groups import MAX_GROUP_BYTES, Closing, Group, Holder, Watermark
from evalproc.assemble.tree import CLOCK_SLACK_NS, Spanned
from evalproc.config.reading import JoinSettings
from evalproc.model import Bundle, Origin, Run

_TRACE_WEIGHT, _SPAN_WEIGHT, _RECEIPT_WEIGHT = 1500, 480, 40
_MOST_JUDGED = 256


class _Arrivals(Struct, gc=False):
    """What has come since a trace last closed."""

    receipts: list[int] = []
    passing: list[int] = []  # of waiting calls, which nothing needs once they are judged
    passing_size: int = 0
    spans: int = 0
    run_calls: list[Origin] = []
    latest: Origin | None = None  # of those, the one that ended last
    asks_for_tools: bool = False  # whether it does
    unrooted: list[Origin] = []
    # A call's key, with whether it is the reply that is meant, or any text.
    textless: list[list[tuple[bytes, bool]]] = []
    logged: set[tuple[bytes, bool]] = set()


class _Trace(Group):
    __slots__ = ("_ancestry", "_first", "_judged", "_kept", "_kept_size", "_since")

    def __init__(self) -> None:
        super().__init__()
        self._ancestry = Ancestry()
        self._since = _Arrivals()
        self._kept: list[int] = []
        self._kept_size = 0
        self._judged: tuple[Origin, ...] = ()
        self._first = inf  # when the first call came that is not judged yet

    def add(self, bundle: Bundle, receipt: int, size: int, now: float) -> None:
        since = self._since
        since.receipts.append(receipt)
        if bundle.waiting:
            since.passing.append(receipt)
            since.passing_size += size
        for call in (*bundle.waiting, *bundle.calls):
            since.unrooted.append(call.origin)
            self._first = min(self._first, now)
        for span in spans_in(bundle):
            since.spans += 1
            self._ancestry.add(span.origin)
        for call in bundle.calls:
            since.run_calls.append(call.origin)
            if since.latest is None or call.origin.end_ns >= since.latest.end_ns:
                since.latest, since.asks_for_tools = call.origin, bool(call.content.tool_calls)
            if join.needs_logs(call):
                # Spring AI logs no reply for a call that asks for tools.
                since.textless.append([(key, call.finish_reason != "tool_calls") for key in join.call_keys(call)])
        for fragment in bundle.fragments:
            key, content = join.fragment_key(fragment), fragment.content
            since.logged.update([(key, False), (key, bool(content.answer or content.tool_calls))])

    @property
    def is_open(self) -> bool:
        return self._first < inf

    @property
    def weight(self) -> int:
        receipts = len(self._kept) + len(self._since.receipts)
        return _TRACE_WEIGHT + _SPAN_WEIGHT * len(self._ancestry) + _RECEIPT_WEIGHT * receipts

    def receipts(self) -> list[int]:
        return self._kept + self._since.receipts

    def is_full(self, settings: JoinSettings) -> bool:
        return max(self._since.spans, len(self._since.receipts)) > settings.max_spans

    def quiet_at(self, settings: JoinSettings) -> float:
        since = self._since
        while since.unrooted and self._ancestry.root_of(since.unrooted[-1]):
            since.unrooted.pop()
        if since.unrooted or self._outlives_its_root():
            return self.last + settings.run_idle
        # Log records have an exporter of their own, and may come seconds after the root.
        lacks_text = any(map(since.logged.isdisjoint, since.textless))
        return self.last + (max(settings.wait, settings.settle) if lacks_text else settings.settle)

    def _outlives_its_root(self) -> bool:
        """Whether an agent is still at work after its root has ended, as behind a 202 or a stream."""
        latest = self._since.latest
        root = latest and self._since.asks_for_tools and self._ancestry.root_of(latest)
        return bool(latest and root and root.end_ns + CLOCK_SLACK_NS < latest.end_ns)

    def too_old_at(self, settings: JoinSettings) -> float:
        return self._first + settings.max_run_age

    def close(self, settings: JoinSettings, finished: list[int], *, cut: bool) -> Closing:
        since, self._since = self._since, _Arrivals()
        closing = Closing(since.receipts, self.size, cut, self._kept, self._judged)
        if since.run_calls:
            roots = [self._ancestry.root_of(call) or since.run_calls[0] for call in since.run_calls]
            self._judged = tuple(dict.fromkeys((*self._judged, *roots)))[-_MOST_JUDGED:]
        passing = set(since.passing)
        finished += since.passing
        self.size -= since.passing_size
        if len(self._kept) > settings.max_spans or self._kept_size > MAX_GROUP_BYTES // 2:
            finished += self._kept
            self._kept, self.size = [], self.size - self._kept_size
        # Enough to tell when a late call is complete. What it inherits is read from the kept messages.
        self._ancestry = Ancestry(self._ancestry.entries()[-_MOST_JUDGED:])
        self._kept = self._kept + [receipt for receipt in since.receipts if receipt not in passing]
        self._kept_size, self._first = self.size, inf
        return closing


def spans_in(bundle: Bundle) -> tuple[Spanned, ...]:
    return (*bundle.waiting, *bundle.calls, *bundle.nodes)


class Traces(Holder[_Trace]):
    def __init__(self, settings: JoinSettings, done: Watermark) -> None:
        super().__init__(settings, done, soonest=min(settings.settle, settings.run_idle), keep=settings.keep)

    def add(self, key: bytes, bundle: Bundle, receipt: int, size: int, now: float) -> None:
        self._close_if_due(key, now)
        trace = self._take(key) or _Trace()
        trace.add(bundle, receipt, size, now)
        self._put_with(key, trace, receipt, size, now)


def is_new(run: Run, judged: Sequence[Origin]) -> bool:
    """Whether spans that came after their trace had closed are another request, and not the rest of one."""
    return not judged or not (run.incomplete or any(_continues(run.origin, earlier) for earlier in judged))


def _continues(root: Origin, earlier: Origin) -> bool:
    if root.service != earlier.service:
        return earlier.start_ns <= root.start_ns <= earlier.end_ns  # a service that the run called
    return root.span_id == earlier.span_id or (not is_entry(earlier) and root.start_ns <= earlier.end_ns)
