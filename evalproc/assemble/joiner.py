"""Holds the pieces of calls until they have met. It does no I/O and has no clock of its own."""

from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Callable, Collection
from heapq import heappop, heappush
from itertools import count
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

_NEVER = float("-inf")


class Released(Struct, Generic[T]):
    calls: list[Call] = []
    tokens: list[T] = []
    """Of the pieces that are no longer held: to be acknowledged once `calls` are queued."""


class _Slot(Struct, gc=False):
    """The fragments of one call, and the call: more than once if it was resent. Both go by their serials."""

    key: bytes
    fragments: dict[int, Fragments] = {}
    calls: dict[int, None] = {}
    touched: float = _NEVER


class _Trace(Struct, gc=False):
    id: bytes
    slots: dict[bytes, _Slot] = {}
    calls: dict[int, None] = {}
    retrievals: list[Retrieval] = []  # by start
    lacking_documents: list[tuple[int, int]] = []  # a heap, latest end first
    touched: float = _NEVER  # by a retrieval

    def slot(self, key: bytes) -> _Slot:
        return self.slots.get(key) or self.slots.setdefault(key, _Slot(key))


class _Held(Struct, Generic[T], gc=False):
    piece: Piece
    trace: _Trace
    slots: tuple[_Slot, ...]  # those that it is in
    token: T
    size: int
    deadline: float
    check_due: bool = False  # for a call: a look at it is scheduled, besides its deadline
    extended: bool = False  # for another piece: it was kept past its time for a call that waits

    def users(self) -> Collection[int]:
        """The calls that could use a piece that is no call."""
        return self.slots[0].calls if self.slots else self.trace.calls


class Joiner(Generic[T]):
    """Each call that is added comes out once. Times are those at which the pieces were queued."""

    def __init__(self, settings: JoinSettings, wants_retrieval: Callable[[Call], bool]) -> None:
        self._wait, self._keep, self._settle = settings.wait, settings.keep, settings.settle
        self._wants_retrieval = wants_retrieval
        self._held: OrderedDict[int, _Held[T]] = OrderedDict()
        self._traces: dict[bytes, _Trace] = {}
        self._timers: list[tuple[float, int]] = []
        self._serials = count()
        self.size = 0

    def __len__(self) -> int:
        return len(self._held)

    def add(self, piece: Piece, token: T, size: int, now: float) -> None:
        serial = next(self._serials)
        self.size += size
        if isinstance(piece, tuple):
            trace = self._trace(piece[0].trace_id)
            slot = trace.slot(fragment_key(piece[0]))
            slot.fragments[serial], slot.touched = piece, now
            self._hold(serial, _Held(piece, trace, (slot,), token, size, now + self._keep))
            for call in slot.calls:
                self._check_at(now + self._settle, call)
        elif isinstance(piece, Call):
            trace = self._trace(piece.origin.trace_id)
            trace.calls[serial] = None
            slots = tuple(map(trace.slot, call_keys(piece)))
            for slot in slots:
                slot.calls[serial] = None
            self._hold(serial, _Held(piece, trace, slots, token, size, now + self._wait))
            self._check_at(now + self._settle, serial)
        else:
            trace = self._trace(piece.trace_id)
            insort(trace.retrievals, piece, key=by_start)
            trace.touched = now
            self._hold(serial, _Held(piece, trace, (), token, size, now + self._keep))
            while trace.lacking_documents and -trace.lacking_documents[0][0] >= piece.start_ns:
                self._check_at(now + self._settle, heappop(trace.lacking_documents)[1])

    def due(self, now: float) -> Released[T]:
        released: Released[T] = Released()
        while self._timers and self._timers[0][0] <= now:
            time, serial = heappop(self._timers)
            if (held := self._held.get(serial)) is None:
                continue
            if not isinstance(held.piece, Call):
                self._expire(serial, held, released)
            elif time >= held.deadline:
                self._release(serial, _with_text(held), released)
            else:
                held.check_due = False
                self._check(serial, held, time, released)
        return released

    def shed(self, bytes_to_free: int) -> Released[T]:
        released: Released[T] = Released()
        target = self.size - bytes_to_free
        while self._held and self.size > target:
            self._stop_waiting(next(iter(self._held)), released)
        if len(self._timers) > 4 * len(self._held) + 1000:  # a flood must not pile up dead timers either
            self._timers = sorted(timer for timer in self._timers if timer[1] in self._held)
        return released

    def _trace(self, trace_id: bytes) -> _Trace:
        return self._traces.get(trace_id) or self._traces.setdefault(trace_id, _Trace(trace_id))

    def _hold(self, serial: int, held: _Held[T]) -> None:
        self._held[serial] = held
        heappush(self._timers, (held.deadline, serial))

    def _check_at(self, time: float, serial: int) -> None:
        held = self._held.get(serial)
        if held and not held.check_due and time < held.deadline:
            held.check_due = True
            heappush(self._timers, (time, serial))

    def _check(self, serial: int, held: _Held[T], time: float, released: Released[T]) -> None:
        """Releases a call that looks complete, once no piece has come for a while."""
        for slot in held.slots:
            if slot.touched + self._settle > time:
                self._check_at(slot.touched + self._settle, serial)
                return
        trace, call = held.trace, _with_text(held)
        if needs_logs(call) or (call is not held.piece and call.content.messages[-1].role == "assistant"):
            return  # a request does not end with the model's turn, so a later one is on its way
        if call.retrieved or not self._wants_retrieval(call):
            self._release(serial, call, released)
        elif not count_before(call, trace.retrievals):
            heappush(trace.lacking_documents, (-call.origin.end_ns, serial))
        elif trace.touched + self._settle > time:
            self._check_at(trace.touched + self._settle, serial)
        else:
            self._release(serial, call, released)

    def _release(self, serial: int, call: Call, released: Released[T]) -> None:
        """`call` is the held one, with its text."""
        held = self._let_go(serial, released)
        trace = held.trace
        released.calls.append(with_documents(call, trace.retrievals))
        del trace.calls[serial]
        for slot in held.slots:
            del slot.calls[serial]
            if not slot.calls:
                del trace.slots[slot.key]
                for fragments in slot.fragments:
                    self._let_go(fragments, released)
        self._forget_if_empty(trace)

    def _expire(self, serial: int, held: _Held[T], released: Released[T]) -> None:
        if held.users() and not held.extended:
            held.extended = True
            held.deadline += self._wait
            heappush(self._timers, (held.deadline, serial))
        else:
            self._discard(serial, released)

    def _stop_waiting(self, serial: int, released: Released[T]) -> None:
        """Calls that could use the piece leave with it, not later without it."""
        held = self._held[serial]
        for call in [serial] if isinstance(held.piece, Call) else list(held.users()):
            self._release(call, _with_text(self._held[call]), released)
        if serial in self._held:
            self._discard(serial, released)

    def _discard(self, serial: int, released: Released[T]) -> None:
        """For a piece that is no call."""
        held = self._let_go(serial, released)
        trace = held.trace
        if isinstance(held.piece, Retrieval):
            del trace.retrievals[bisect_left(trace.retrievals, by_start(held.piece), key=by_start)]
        for slot in held.slots:
            del slot.fragments[serial]
            if not (slot.fragments or slot.calls):
                del trace.slots[slot.key]
        self._forget_if_empty(trace)

    def _let_go(self, serial: int, released: Released[T]) -> _Held[T]:
        held = self._held.pop(serial)
        self.size -= held.size
        released.tokens.append(held.token)
        return held

    def _forget_if_empty(self, trace: _Trace) -> None:
        if not (trace.slots or trace.retrievals):
            del self._traces[trace.id]


def _with_text(held: _Held[T]) -> Call:
    call = held.piece
    assert isinstance(call, Call)
    if not needs_logs(call):
        return call
    found: list[Fragment] = []
    for slot in held.slots:
        for fragments in slot.fragments.values():
            found += fragments
    return with_fragments(call, found)
