"""What a call takes from the spans above it: attributes, the session and the user."""

from bisect import bisect_right, insort
from collections.abc import Collection, Iterable
from functools import cache
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from evalproc.assemble.tree import CLOCK_SLACK_NS, Spanned
from evalproc.model import Call, Node, Origin, Part, trace_of
from evalproc.read.dialects.made_up import may_be_made_up

_DEEPEST = 256
_ATTRIBUTE = "attributes."
_start = attrgetter("start_ns")


def is_entry(origin: Origin) -> bool:
    return origin.entry or not origin.parent_span_id


class Ancestry:
    """The places of one trace's spans, as far as they have come."""

    __slots__ = ("_entries", "_origins")

    def __init__(self, origins: Iterable[Origin] = ()) -> None:
        self._origins: dict[bytes, Origin] = {}
        self._entries: dict[str, list[Origin]] = {}  # by service, in order of start
        for origin in origins:
            self.add(origin)

    def __len__(self) -> int:
        return len(self._origins)

    def add(self, origin: Origin) -> None:
        if is_entry(origin) and origin.span_id not in self._origins:
            insort(self._entries.setdefault(origin.service, []), origin, key=_start)
        self._origins[origin.span_id] = origin

    def entries(self) -> list[Origin]:
        return [entry for entries in self._entries.values() for entry in entries]

    def above(self, origin: Origin) -> tuple[list[Origin], bool]:
        """The unbroken line of spans above one, nearest first, and whether it reaches the root."""
        line: list[Origin] = []
        while len(line) < _DEEPEST:
            parent = self._origins.get(origin.parent_span_id)
            if parent is None:
                return line, is_entry(origin)
            if parent.service != origin.service:
                return line, True
            line.append(origin := parent)
        return line, False

    def entry_before(self, origin: Origin) -> Origin | None:
        """The likely root of a span whose line has a gap, where a span was lost or filtered out."""
        entries = self._entries.get(origin.service, [])
        at = bisect_right(entries, origin.start_ns + CLOCK_SLACK_NS, key=_start)
        around = (entry for entry in reversed(entries[max(at - 16, 0) : at]) if origin.start_ns <= entry.end_ns)
        return next(around, entries[at - 1] if at else None)

    def root_of(self, origin: Origin) -> Origin | None:
        """None while it may yet come."""
        line, whole = self.above(origin)
        if whole:
            return line[-1] if line else origin
        entry = self.entry_before(origin)
        return entry if entry and origin.start_ns <= entry.end_ns else None


class Family:
    """The spans of one trace, with their values."""

    __slots__ = ("ancestry", "spans")

    def __init__(self, spans: Iterable[Spanned]) -> None:
        self.spans = {span.origin.span_id: span for span in spans}
        self.ancestry = Ancestry([span.origin for span in self.spans.values()])


class Inheritance:
    """For the fields that one config reads, named as in its rules."""

    def __init__(self, fields: Collection[str], exported: Collection[str]) -> None:
        self._own = [field for field in ("session", "user") if field in fields]
        self._read = [field.removeprefix(_ATTRIBUTE) for field in sorted(fields) if field.startswith(_ATTRIBUTE)]
        self._exported = [key for key in exported if key not in self._read]
        self.attributes = (*self._read, *self._exported)

    def __bool__(self) -> bool:
        return bool(self._own or self.attributes)

    def lacking(self, call: Call) -> list[str]:
        """The fields that a span above the call may yet give it."""
        if call.inherited or not call.origin.parent_span_id:
            return []
        get = call.attributes.get
        keys = [key for key in self._read if get(key) in (None, "")]
        keys += [key for key in self._exported if get(key) in (None, "") and call.resource.get(key) is None]
        return [_ATTRIBUTE + key for key in keys] + [field for field in self._own if not _value(call, field)]

    def within_request(self, parts: list[Part]) -> list[Part]:
        """The parts, with each call given what the spans that came with it have."""
        by_trace: dict[bytes, list[Spanned]] = {}
        for part in parts:
            if isinstance(part, Call | Node):
                by_trace.setdefault(part.origin.trace_id, []).append(part)
        family = cache(lambda trace_id: Family(by_trace[trace_id]))
        return [
            self.completed(part, family(trace_of(part)), final=False)
            if isinstance(part, Call) and (part.origin.entry or len(by_trace[part.origin.trace_id]) > 1)
            else part
            for part in parts
        ]

    def completed(self, call: Call, family: Family, *, final: bool) -> Call:
        """With the nearest values above it. `final` says that no more of the trace will come."""
        lacking = self.lacking(call)
        if not lacking:
            return call
        line, whole = family.ancestry.above(call.origin)
        if final and not whole and (entry := family.ancestry.entry_before(call.origin)):
            line += [entry, *family.ancestry.above(entry)[0]]
        if not (line or whole or final):
            return call
        found: dict[str, Any] = {}
        settled = call.settled
        for origin in line:
            span = family.spans[origin.span_id]
            for field in lacking:
                if field not in found and (value := _value(span, field)) not in (None, ""):
                    found[field] = value
                    settled = {**span.settled, **settled}
        return replace(
            call,
            origin=replace(call.origin, session=found["session"]) if "session" in found else call.origin,
            user=found.get("user", call.user),
            attributes={key: found.get(_ATTRIBUTE + key, call.attributes.get(key)) for key in self.attributes},
            settled=settled,
            inherited=whole or final,
        )


def _value(span: Spanned, field: str) -> Any:
    if field == "session":
        return "" if may_be_made_up(span.origin.session, span.origin.scope) else span.origin.session
    return span.user if field == "user" else span.attributes.get(field.removeprefix(_ATTRIBUTE))
