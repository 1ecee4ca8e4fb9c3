"""Holds the pieces of calls until they have met. It does no I/O and has no clock of its own."""

from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import chain, count
from typing import Generic, TypeVar

from msgspec import Struct

from evalproc.assemble.join import (
    by_start,
    call_keys,
    count_before,
    fragment_key,
    needs_logs,
    with_documents,
    with_fragments,
)
from evalproc.config.reading import JoinSettings
from evalproc.model import Call, Fragment, Fragments, Piece, Retrieval

T = TypeVar("T")


def _place_of(piece: Piece) -> tuple[bytes, tuple[bytes, ...]]:
    """Its trace id, and the keys that name its call there."""
    if isinstance(piece, tuple):
        return piece[0].trace_id, (fragment_key(piece[0]),)
    return (piece.origin.trace_id, call_keys(piece)) if isinstance(piece, Call) else (piece.trace_id, ())


class Released(Struct, Generic[T]):
    calls: list[Call] = []
    tokens: list[T] = []
    """Of the pieces that are no longer held: to be acknowledged once `calls` are queued."""


class _Held(Struct, Generic[T], gc=False):
    piece: Piece
    trace_id: bytes
    token: T
    size: int
    deadline: float
    keys: tuple[bytes, ...]  # of the slots that it is in
    check_due: bool = False  # for a call: a look at it is scheduled, besides its deadline
    extended: bool = False  # for a piece: it was kept past its time for a call that waits


class _Slot(Struct, gc=False):
    """The fragments of one call, and the call: more than once if it was resent."""

    fragments: dict[int, Fragments] = {}
    calls: dict[int, None] = {}
    touched: float = float("-inf")


class _Trace(Struct, gc=False):
    slots: dict[bytes, _Slot] = {}
    calls: dict[int, None] = {}
    retrievals: list[Retrieval] = []  # by start
    lacking_documents: list[tuple[int, int]] = []  # a heap, latest end first
    touched: float = float("-inf")  # by a retrieval

    def slot(self, key: bytes) -> _Slot:
        return self.slots.get(key) or self.slots.setdefault(key, _Slot())


class Joiner(Generic[T]):
    """Each call that is added comes out once. Times are those at which the pieces were queued."""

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

    def add(self, piece: Piece, token: T, size: int, now: float) -> None:
        serial, (trace_id, keys) = next(self._serials), _place_of(piece)
        longest = self._settings.wait if isinstance(piece, Call) else self._settings.keep
        self._held[serial] = _Held(piece, trace_id, token, size, now + longest, keys)
        self.size += size
        heappush(self._timers, (now + longest, serial))
        trace = self._traces.get(trace_id) or self._traces.setdefault(trace_id, _Trace())
        if isinstance(piece, Call):
            trace.calls[serial] = None
            for key in keys:
                trace.slot(key).calls[serial] = None
            self._check_at(now + self._settings.settle, serial)
        elif isinstance(piece, tuple):
            slot = trace.slot(keys[0])
            slot.fragments[serial] = piece
            slot.touched = now
            for call in slot.calls:
                self._check_at(now + self._settings.settle, call)
        else:
            insort(trace.retrievals, piece, key=by_start)
            trace.touched = now
            while trace.lacking_documents and -trace.lacking_documents[0][0] >= piece.start_ns:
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
        held, settle = self._held[serial], self._settings.settle
        trace = self._traces[held.trace_id]
        quiet_at = max([trace.slots[key].touched for key in held.keys]) + settle
        if quiet_at > time:
            self._check_at(quiet_at, serial)
            return
        joined = self._with_text(call, held)
        if needs_logs(joined) or (joined is not call and joined.content.messages[-1].role == "assistant"):
            return  # a request does not end with the model's turn, so a later one is on its way
        if joined.retrieved or not self._wants_retrieval(joined):
            self._release(serial, released, joined)
        elif not count_before(call, trace.retrievals):
            heappush(trace.lacking_documents, (-call.origin.end_ns, serial))
        elif trace.touched + settle > time:
            self._check_at(trace.touched + settle, serial)
        else:
            self._release(serial, released, joined)

    def _with_text(self, call: Call, held: _Held[T]) -> Call:
        if not needs_logs(call):
            return call
        found: list[Fragment] = []
        for key in held.keys:
            found += chain.from_iterable(self._traces[held.trace_id].slots[key].fragments.values())
        return with_fragments(call, found)

    def _release(self, serial: int, released: Released[T], joined: Call | None = None) -> None:
        held = self._held[serial]
        assert isinstance(held.piece, Call)
        trace = self._traces[held.trace_id]
        released.calls.append(with_documents(joined or self._with_text(held.piece, held), trace.retrievals))
        del trace.calls[serial]
        for key in set(held.keys):
            slot = trace.slots[key]
            del slot.calls[serial]
            if not slot.calls:
                del trace.slots[key]
                for fragments in slot.fragments:
                    self._let_go(fragments, released)
        self._let_go(serial, released)

    def _expire(self, serial: int, held: _Held[T], released: Released[T]) -> None:
        if self._users(held) and not held.extended:
            held.extended = True
            held.deadline += self._settings.wait
            heappush(self._timers, (held.deadline, serial))
        else:
            self._discard(serial, released)

    def _stop_waiting(self, serial: int, released: Released[T]) -> None:
        """Calls that could use the piece leave with it, not later without it."""
        held = self._held[serial]
        for call in [serial] if isinstance(held.piece, Call) else list(self._users(held)):
            self._release(call, released)
        if serial in self._held:
            self._discard(serial, released)

    def _users(self, held: _Held[T]) -> Iterable[int]:
        trace = self._traces[held.trace_id]
        return trace.slots[held.keys[0]].calls if held.keys else trace.calls

    def _discard(self, serial: int, released: Released[T]) -> None:
        """For a piece that is no call."""
        held = self._held[serial]
        trace = self._traces[held.trace_id]
        if isinstance(held.piece, Retrieval):
            del trace.retrievals[bisect_left(trace.retrievals, by_start(held.piece), key=by_start)]
        for key in held.keys:
            slot = trace.slots[key]
            del slot.fragments[serial]
            if not (slot.fragments or slot.calls):
                del trace.slots[key]
        self._let_go(serial, released)

    def _let_go(self, serial: int, released: Released[T]) -> None:
        held = self._held.pop(serial)
        self.size -= held.size
        released.tokens.append(held.token)
        trace = self._traces.get(held.trace_id)
        if trace and not (trace.slots or trace.retrievals):
            del self._traces[held.trace_id]
