"""Telling a second record of one call, a twin or a resend, from a second call."""

import re
from bisect import bisect_left, insort
from collections import deque
from collections.abc import Hashable
from functools import lru_cache
from struct import Struct
from typing import NamedTuple
from unicodedata import normalize

from evalproc.assemble.join import is_whole
from evalproc.assemble.tree import CLOCK_SLACK_NS
from evalproc.mask.placeholders import PLACEHOLDER, kind_of
from evalproc.model import Call, Content, Origin, Target
from evalproc.read.messages.loose_json import as_text, canonical, parse
from evalproc.support.hashing import digest

_MODEL_DECORATION = re.compile(
    r"^.*/|^([a-z]+\.)+(?=[a-z])|^[a-z]+:(?=[a-z]+-)|[-@](\d{8}|\d{4}-\d\d-\d\d|latest|v\d+:\d+|00\d)(?=$|-v\d)"
)
_REPORT_DELAY_NS = 250_000_000
_NEIGHBOURS = 16
_BUCKETS = 1024


def text_key(content: Content, target: Target) -> bytes:
    """A hash of the prompt and what is judged, the same for every record of a call."""
    judged = content.answer
    if target == "tool_calls":  # a job holds them as JSON, in place of its answer
        tools = [{"name": it.name, "arguments": parse(it.arguments)[0]} for it in content.tool_calls]
        judged = canonical(as_text(tools) if tools else judged)
    text = normalize("NFC", f"{target}\0{content.prompt.strip()}\0{judged.strip()}")
    if "[" in text:
        text = PLACEHOLDER.sub(lambda found: f"[{kind_of(found[0])}_]", text)
    return digest(text.encode(errors="replace"))[:16]


@lru_cache(maxsize=256)
def _model_hash(name: str) -> int:
    """The same for `openai/gpt-4o`, `gpt-4o` and `gpt-4o-2024-08-06`."""
    return hash(_MODEL_DECORATION.sub("", name.lower()))


class Sighting(NamedTuple):
    """A span that recorded a call, as hashes. What is not known is 0."""

    key: int
    start: int
    span: int
    end: int
    parent: int
    trace: int
    response: int
    model: int
    scope: int
    service: int

    @classmethod
    def of(cls, key: Hashable, origin: Origin) -> "Sighting":
        key, trace = hash(key), hash(origin.trace_id)
        return cls(
            key,
            origin.start_ns % 2**63,
            hash((key, trace, origin.span_id)),
            origin.end_ns % 2**63,
            hash((key, trace, origin.parent_span_id)) if origin.parent_span_id else 0,
            trace,
            hash(origin.response_id),
            _model_hash(origin.model[:200]),
            hash(origin.scope),
            hash(origin.service),
        )

    def is_kin(self, other: "Sighting") -> bool:
        return self.parent == other.span or other.parent == self.span

    def may_be_twin(self, other: "Sighting") -> bool:
        """Whether the two spans can be one call, given that their texts agree."""
        reported = self._reports(other) or other._reports(self)
        if self.response and other.response:
            # The spans of one stream end in any order.
            overlap = max(self.start, other.start) < min(self.end, other.end)
            alike = self.response == other.response and (overlap or reported)
        else:
            same_model = self.model == other.model or not (self.model and other.model)
            alike = same_model and (self._holds(other) or other._holds(self) or reported)
        if not alike:
            return False
        if self.is_kin(other):
            return True
        if self.scope == other.scope:
            return self.may_descend(other)
        return self.trace == other.trace or self.service == other.service

    def may_descend(self, other: "Sighting") -> bool:
        """Whether one can be the other's grandchild. The span between them has no text, so it is not seen here."""
        nested = self._holds(other) or other._holds(self)
        return nested and self.trace == other.trace and self.parent != other.parent

    def _holds(self, inner: "Sighting") -> bool:
        nested = self.start - CLOCK_SLACK_NS <= inner.start and inner.end <= self.end + CLOCK_SLACK_NS
        return nested and inner.start < self.end and self.start < inner.end

    def _reports(self, other: "Sighting") -> bool:
        """Whether this span is an instant during the other or just after it, as Logfire reports a stream."""
        return self.start == self.end and other.start <= self.start <= other.end + _REPORT_DELAY_NS


# Big-endian, so that packed sightings sort by key and then by start.
_PACKED = Struct(">10q")
_KEY, _TRACE, _SCOPE = slice(0, 8), slice(40, 48), slice(64, 72)


def _unpack(packed: bytes) -> Sighting:
    return Sighting._make(_PACKED.unpack(packed))


class Window:
    """The latest spans that recorded each text."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._order: deque[bytes] = deque()
        self._by_span: dict[int, bytes] = {}
        self._by_parent: dict[int, bytes] = {}
        self._by_start: list[list[bytes]] = [[] for _ in range(_BUCKETS)]
        # For a span that has twins, all the records of its call. The first is the one that was judged.
        self._records: dict[bytes, list[bytes]] = {}
        # Twins that were matched by time alone. Such a match can be wrong, so their kin must match too.
        self._presumed: set[bytes] = set()

    def repeats(self, key: Hashable, origin: Origin) -> bool:
        """Whether this span, or a twin of it, was seen already. Either way it is remembered."""
        new = Sighting.of(key, origin)
        if new.span in self._by_span:
            return True
        packed = _PACKED.pack(*new)
        twin = kin = self._kin_of(new)
        if kin is None or kin in self._presumed:
            judged = self._records[kin][:1] if kin else self._neighbours(new, packed)
            twin = self._likeliest(new, judged, kin) if judged else None
            if twin:
                self._presumed.add(packed)
        if twin:
            records = self._records[packed] = self._records.setdefault(twin, [twin])
            records.append(packed)
        else:
            insort(self._by_start[new.key % _BUCKETS], packed)
        self._by_span[new.span] = packed
        if new.parent:
            self._by_parent[new.parent] = packed
        self._order.append(packed)
        if len(self._order) > self._capacity:
            self._drop(self._order.popleft())
        return twin is not None

    def forget(self, key: Hashable, origin: Origin) -> None:
        """Lets a call that was not judged after all come again, by any of its spans."""
        if packed := self._by_span.get(Sighting.of(key, origin).span):
            for record in self._records.get(packed, [packed]):
                self._drop(record)

    def _kin_of(self, new: Sighting) -> bytes | None:
        child, parent = self._by_parent.get(new.span), self._by_span.get(new.parent)
        if not (child or parent):
            return None
        if parent and self._by_parent.get(new.parent) in self._records.get(parent, ()):
            parent = None  # it has its twin already, so this child is a second call
        return next((kin for kin in (child, parent) if kin and new.may_be_twin(_unpack(kin))), None)

    def _neighbours(self, new: Sighting, packed: bytes) -> list[bytes]:
        """The judged spans with this text that started at about the same time."""
        bucket = self._by_start[new.key % _BUCKETS]
        at, key = bisect_left(bucket, packed), packed[_KEY]
        if key not in b"".join(bucket[max(at - 1, 0) : at + 1]):
            return []
        # What one library records in other traces are other calls.
        scope, trace, around = packed[_SCOPE], packed[_TRACE], bucket[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        return [near for near in around if (near[_SCOPE] != scope or near[_TRACE] == trace) and near.startswith(key)]

    def _likeliest(self, new: Sighting, judged: list[bytes], kin: bytes | None) -> bytes | None:
        matches = []
        for packed in judged:
            old = _unpack(packed)
            records = [_unpack(it) for it in self._records.get(packed, ()) if it is not kin]
            if new.may_be_twin(old) and all(it.scope != new.scope or new.may_descend(it) for it in records):
                distance = abs(old.start - new.start) + abs(old.end - new.end)
                matches.append((old.response != new.response, old.trace != new.trace, distance, packed))
        return min(matches)[-1] if matches else None

    def _drop(self, packed: bytes) -> None:
        key, _, span, _, parent, *_ = _PACKED.unpack(packed)
        if self._by_span.get(span) is not packed:  # forgotten already
            return
        del self._by_span[span]
        if self._by_parent.get(parent) is packed:
            del self._by_parent[parent]
        self._records.pop(packed, None)
        self._presumed.discard(packed)
        bucket = self._by_start[key % _BUCKETS]
        at = bisect_left(bucket, packed)
        if bucket[at : at + 1] == [packed]:
            del bucket[at]


def without_twins(calls: list[Call], window: Window) -> list[Call]:
    """Of twins, the innermost stays: it is nearest to what the provider saw."""
    parents = {call.origin.parent_span_id for call in calls}

    def outwards(call: Call) -> tuple[int, bool]:
        return call.origin.end_ns - call.origin.start_ns, call.origin.span_id in parents

    repeats = {id(call) for call in sorted(calls, key=outwards) if window.repeats(_key_of(call), call.origin)}
    return [call for call in calls if id(call) not in repeats]


def _key_of(call: Call) -> bytes:
    content = call.content
    if is_whole(content) or (call.status == "error" and content.prompt):
        return text_key(content, "tool_calls" if content.tool_calls else "answer")
    return call.origin.span_id  # with no text to compare, only a resend is a repeat
