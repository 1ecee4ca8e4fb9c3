"""Sends each part and subject on its way: to a judge's lane, or to a lane where it waits for more."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

import structlog

from evalproc.assemble.join import needs_logs
from evalproc.model import Bundle, Call, Evaluator, Fragment, Node, Part, Retrieval, Run, Skip, trace_of
from evalproc.queue.codec import encode_bundle, encode_piece, encode_turn
from evalproc.queue.protocol import PARTS, SESSIONS, TRACES, Envelope
from evalproc.read.pieces import node_in_place_of
from evalproc.rules.planner import Planner
from evalproc.rules.portable import LONG_TO_MASK, P
from evalproc.rules.repeats import may_have_repeats, parts_without_repeats
from evalproc.rules.subjects import turn_of
from evalproc.service.intake.batch import Batch
from evalproc.support.hashing import digest
from evalproc.support.logs import origin_of
from evalproc.support.unblocking import for_each, unblocking

_BUNDLE_BYTES = 2**20
_BUNDLE_FIELDS = {Node: "nodes", Call: "calls", Fragment: "fragments", Retrieval: "retrievals"}

T = TypeVar("T")

log = structlog.get_logger()


class Router:
    """Fills one batch."""

    def __init__(self, planner: Planner) -> None:
        self.batch = Batch()
        self.planner = planner
        self._by_trace: dict[bytes, list[Part]] = {}
        self._body_limit = min(_BUNDLE_BYTES, planner.settings.queue.max_message_size)

    async def each(self, items: Iterable[T], route: Callable[[T], Awaitable[object]], *, counted: bool = True) -> None:
        """One bad span never costs the rest of its batch."""

        async def guarded(item: T) -> None:
            try:
                await route(item)
            except Exception as error:
                log.error("a span could not be handled", error=origin_of(error))
                if counted and isinstance(item, Call):
                    self.batch.skip(item, Skip.UNREADABLE)

        # In turn, a batch's Python checks would outlast the sender's timeout.
        await for_each(items, guarded, side_by_side=self.planner.may_wait)

    async def arrived(self, part: Part) -> None:
        """For what a span gave."""
        planner = self.planner
        if isinstance(part, Call):
            await self._call(part, joined=False)
        elif isinstance(part, Node):
            await self._for_calls_below(part)
        elif isinstance(part, Retrieval) and planner.rulebook.judges_calls and planner.rulebook.uses_retrieval:
            self.batch.pieces.append(Envelope(PARTS, part.trace_id, encode_piece(await planner.portable(part))))

    async def logged(self, fragments: list[Fragment]) -> None:
        """For the log records of one call."""
        portable = await self.planner.portable_together(fragments, self.planner.rulebook.call_checks)
        for body in _in_bodies(portable, _encode_fragments, self._body_limit):
            self.batch.pieces.append(Envelope(PARTS, fragments[0].trace_id, body))

    async def joined(self, call: Call) -> None:
        """For a call that has waited for its log records and documents."""
        await self._call(call, joined=True)

    async def for_trace(self, part: Part, checks: Sequence[Evaluator]) -> None:
        portable = await self.planner.portable(part, checks)
        self._by_trace.setdefault(trace_of(part), []).append(portable)

    async def bundle(self) -> None:
        """Once all of a request's parts are routed."""
        if self._by_trace:
            await for_each(self._by_trace.items(), self._bundle_trace, side_by_side=False)

    async def complete(self, subject: Call) -> Skip | None:
        """For a call or a conversation that waits for nothing more."""
        planner = self.planner
        decision = await unblocking(planner.is_long_to_decide(subject), planner.decide, subject)
        if decision.skipped:
            self.batch.skip(subject, decision.skipped)
        else:
            self.batch.add_jobs(subject, await planner.jobs(subject, decision))
        return decision.skipped

    async def run(self, run: Run) -> None:
        planner = self.planner
        planner.packer.memory.link(run.origin.trace_id, run.origin.session)  # perhaps only its root named the session
        if "run" in planner.rulebook.targets:
            await self.complete(run)
        service, session = run.origin.service, planner.session_id(run)
        if not (session and planner.rulebook.rates.may_sample_session(service, session)):
            return
        if turn := await unblocking(planner.is_long_to_decide(run), turn_of, planner, run):
            key = digest(f"{service}\0".encode() + session)[:16]
            self.batch.pieces.append(Envelope(SESSIONS, key, encode_turn(turn)))

    async def _bundle_trace(self, trace: tuple[bytes, list[Part]]) -> None:
        trace_id, parts = trace
        bodies = _in_bodies(parts, _encode_parts, self._body_limit)
        if any(map(may_have_repeats, bodies)):
            parts = await unblocking(sum(map(len, bodies)) > LONG_TO_MASK, parts_without_repeats, parts, trace_id)
            bodies = _in_bodies(parts, _encode_parts, self._body_limit)
        for body in bodies:
            self.batch.pieces.append(Envelope(TRACES, trace_id, body))

    async def _call(self, call: Call, *, joined: bool) -> None:
        planner = self.planner
        if not planner.rulebook.judges_calls:
            self.batch.skip(call, call.unfit or Skip.NO_RULE)
        elif not joined and needs_logs(call):
            await self._wait(PARTS, call, planner.rulebook.call_checks)
        elif planner.calls_may_wait and await self._waits(call, joined=joined):
            return
        elif await self.complete(call) is Skip.EXCLUDED:
            await self._for_calls_below(node_in_place_of(call))  # another library's record of it may come apart

    async def _for_calls_below(self, node: Node) -> None:
        planner, trace_id = self.planner, node.origin.trace_id
        if planner.calls_inherit and not planner.rulebook.rates.may_sample_run(trace_id):  # else it goes with its run
            ancestor = planner.packer.narrowed_to_heritage(node)
            if ancestor.attributes or ancestor.user or ancestor.origin.session:
                ancestor = await planner.portable(ancestor)
            self._by_trace.setdefault(trace_id, []).append(ancestor)

    async def _waits(self, call: Call, *, joined: bool) -> bool:
        planner = self.planner
        waiting = planner.waiting
        if call.unfit not in (None, Skip.TOOL_CALL_ONLY) or (fitted := planner.fitted(call)) is None:
            return False
        unknown = planner.inheritance.lacking(call)
        may_use_documents = planner.rulebook.uses_retrieval and not joined
        if not (unknown or may_use_documents):
            return False
        seen = await unblocking(planner.is_long_to_decide(fitted), planner.as_rules_see, fitted)
        if may_use_documents and waiting.for_documents(seen, unknown):
            lane = PARTS
        elif unknown and waiting.for_ancestors(seen, unknown):
            lane = TRACES
        else:
            return False
        await self._wait(lane, fitted, waiting.possible_checks(seen, unknown))
        return True

    async def _wait(self, lane: str, call: Call, checks: Sequence[Evaluator]) -> None:
        portable = await self.planner.portable(call, checks)
        body = encode_piece(portable) if lane == PARTS else encode_bundle(Bundle(waiting=(portable,)))
        self.batch.waiting.append(Envelope(lane, call.origin.trace_id, body))


def _encode_parts(parts: list[Part]) -> bytes:
    by_field: dict[str, Any] = {}
    for part in parts:
        by_field.setdefault(_BUNDLE_FIELDS[type(part)], []).append(part)
    return encode_bundle(Bundle(**by_field))


def _encode_fragments(fragments: list[Fragment]) -> bytes:
    return encode_piece(tuple(fragments))


def _in_bodies(parts: list[P], encode: Callable[[list[P]], bytes], limit: int) -> list[bytes]:
    body = encode(parts)
    if len(body) <= limit or len(parts) == 1:
        return [body]
    each = max(len(parts) * limit // (2 * len(body)), 1)
    return [
        body for start in range(0, len(parts), each) for body in _in_bodies(parts[start : start + each], encode, limit)
    ]
