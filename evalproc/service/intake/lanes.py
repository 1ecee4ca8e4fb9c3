"""The lanes in which a receiver's work waits: for a call's pieces, for a whole trace, and for a session to end."""

import time
from collections.abc import Mapping
from itertools import chain

from msgspec import structs

from evalproc.assemble.ancestry import Family
from evalproc.assemble.groups import Closing, Watermark
from evalproc.assemble.sessions import Sessions
from evalproc.assemble.traces import Traces, is_new, spans_in
from evalproc.config import Settings
from evalproc.model import Bundle, Part, Run
from evalproc.queue.codec import decode_bundle, decode_turn
from evalproc.queue.protocol import SESSIONS, TRACES, Delivery, Queue
from evalproc.rules.planner import Planner
from evalproc.rules.subjects import conversation_in, runs_in
from evalproc.service.intake.admission import Admission
from evalproc.service.intake.group_lane import HoldingLane
from evalproc.service.intake.joining import Joining
from evalproc.service.intake.routing import Router
from evalproc.service.loops import Loop
from evalproc.support.heartbeats import Pulses
from evalproc.support.unblocking import unblocking

_LONG_TO_ASSEMBLE = 2**18
_LONGEST_START = 30.0


def intake_loops(settings: Settings, admission: Admission, queue: Queue, pulses: Pulses) -> list[Loop]:
    return [
        Joining(settings.join, admission, queue, pulses.watch("join")).run(),
        TraceLane(settings.join, admission, queue, pulses.watch(TRACES)).run(),
        SessionLane(settings.join, admission, queue, pulses.watch(SESSIONS)).run(),
    ]


class TraceLane(HoldingLane[Bundle, Traces]):
    lane = TRACES
    resting_room = 0.5  # any busy service fills it
    recent_bytes = 32 * 2**20

    def _is_used_by(self, planner: Planner) -> bool:
        return bool(planner.inheritance) or planner.rulebook.judges_runs

    def _holder(self, done: Watermark) -> Traces:
        return Traces(self._settings, done)

    def _decode(self, body: bytes) -> Bundle:
        return decode_bundle(body)

    def _add(self, holder: Traces, delivery: Delivery, message: Bundle) -> None:
        holder.add(delivery.key, message, delivery.offset, len(delivery.body), delivery.appended_at)

    async def _judge(self, router: Router, closing: Closing, messages: list[Bundle], earlier: list[Bundle]) -> None:
        planner = router.planner
        if waiting := [call for bundle in messages for call in bundle.waiting]:
            family = Family(chain.from_iterable(map(spans_in, (*earlier, *messages))))
            calls = (planner.inheritance.completed(call, family, final=True) for call in waiting)
            await router.each(calls, router.complete)
        if planner.rulebook.judges_runs and any(bundle.calls for bundle in messages):
            parts: list[Part] = [node for bundle in earlier for node in bundle.nodes if node.origin.entry]
            for bundle in messages:
                parts += (*bundle.nodes, *bundle.calls, *bundle.fragments, *bundle.retrievals)
            for run in await unblocking(closing.size > _LONG_TO_ASSEMBLE, runs_in, planner, parts):
                if is_new(run, closing.judged):
                    await router.run(structs.replace(run, incomplete=True) if closing.cut else run)


class SessionLane(HoldingLane[Run, Sessions]):
    lane = SESSIONS
    _assigned_at = 0.0

    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        super().assigned(notes, total)
        self._assigned_at = time.monotonic()

    def _is_starting(self) -> bool:
        """After an outage, a session's next turn may still be in the backlog of `traces`."""
        return time.monotonic() < self._assigned_at + min(self._settings.conversation_idle, _LONGEST_START)

    def _is_used_by(self, planner: Planner) -> bool:
        return "conversation" in planner.rulebook.targets

    def _holder(self, done: Watermark) -> Sessions:
        return Sessions(self._settings, done)

    def _decode(self, body: bytes) -> Run:
        return decode_turn(body)

    def _add(self, holder: Sessions, delivery: Delivery, message: Run) -> None:
        holder.add(delivery.key, delivery.offset, len(delivery.body), delivery.appended_at)

    async def _judge(self, router: Router, closing: Closing, messages: list[Run], earlier: list[Run]) -> None:
        def assemble() -> Run:
            return conversation_in(router.planner, messages, masked=True, cut=closing.cut)

        await router.complete(await unblocking(closing.size > _LONG_TO_ASSEMBLE, assemble))
