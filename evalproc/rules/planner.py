"""From a subject to masked jobs. The service and the commands share this path, so `explain` cannot drift."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import structs

from evalproc.assemble.ancestry import Inheritance
from evalproc.config import Settings
from evalproc.mask import Masker
from evalproc.mask.known import Memory
from evalproc.model import (
    Call,
    Content,
    Conversation,
    Evaluator,
    Finding,
    Fragment,
    Job,
    Node,
    Part,
    Retrieval,
    Run,
    Skip,
)
from evalproc.read.reader import Reader
from evalproc.rules.findings import EarlyChecks
from evalproc.rules.portable import LONG_TO_MASK, RESOURCE_KEYS, P, Packer
from evalproc.rules.rulebook import Decision, Rulebook, as_judged
from evalproc.rules.size import size_of, with_results_cut, within
from evalproc.rules.waiting import Waiting
from evalproc.support.clipping import MAX_TEXT, clipped
from evalproc.support.unblocking import unblocking


class Planner:
    def __init__(self, settings: Settings, memory: Memory | None = None) -> None:
        """`memory` is that of the planner which this one replaces. Raises Mistake."""
        self.settings = settings
        self.rulebook = rulebook = Rulebook(settings)
        self.masker = Masker(settings.mask)
        self._exported = settings.export.attributes
        self.inheritance = Inheritance(rulebook.fields, self._exported)
        self.calls_inherit = bool(self.inheritance) and rulebook.judges_calls
        self.reader = Reader(settings.mappings, nodes=bool(self.inheritance), steps=rulebook.judges_runs)
        self.waiting = Waiting(rulebook, self._exported)
        self.calls_may_wait = bool(self.inheritance) or rulebook.uses_retrieval
        self.packer = Packer(settings, rulebook, self.masker, memory or Memory())
        # Whether `jobs` and `portable` may have to wait for a user's function.
        self.may_wait = any(each.check and each.check.python for each in settings.evaluators.values())
        self._early_checks = EarlyChecks(rulebook.catalogue.checks, self.masker)
        self._max_size = int(settings.receiver.max_call_size)
        # Searched once here, and not for every call.
        self._clean_contexts = {
            context
            for source in rulebook.contexts.values()
            for context in source.fixed
            if self.masker.text(context.text, b"") == context.text
        }

    def decide(self, subject: Call, *, sample: bool = True) -> Decision:
        """For a call, a run or a conversation. Its jobs are not masked yet: `jobs` does that."""
        fitted = self.fitted(subject)
        if fitted is None:
            return Decision(skipped=Skip.TOO_LARGE)
        sampled_by = self.session_id(subject) if isinstance(subject, Conversation) else b""
        decision = self.rulebook.decide(fitted, self.as_rules_see(fitted), sample=sample, sampled_by=sampled_by)
        contexts = decision.jobs and decision.jobs[0].contexts
        if contexts and any(len(context.text) > self._max_size for context in contexts):
            return Decision(decision.rules, skipped=Skip.TOO_LARGE)
        return decision

    def fitted(self, subject: Call) -> Call | None:
        """Within `receiver.max_call_size`, or None if it cannot be."""
        content = (with_results_cut if isinstance(subject, Run) else within)(subject.content, self._max_size)
        if content is subject.content:
            return subject
        return None if content is None else structs.replace(subject, content=content)

    def as_rules_see(self, subject: Call) -> Call:
        if not self.rulebook.reads_text:
            return subject
        return structs.replace(subject, content=self.masker.content(subject.content, self.salt(subject)))

    def is_long_to_decide(self, subject: Call) -> bool:
        return self.rulebook.reads_text and size_of(subject.content) > LONG_TO_MASK

    def session_id(self, subject: Call) -> bytes:
        """The same before and after masking."""
        return self.packer.session(subject.origin.session).encode(errors="replace")

    def salt(self, subject: Call | Job) -> bytes:
        """A value has one placeholder through a trace, and through a conversation."""
        is_conversation = (
            subject.target == "conversation" if isinstance(subject, Job) else type(subject) is Conversation
        )
        if is_conversation and subject.origin.session:
            return self.packer.shown_session(subject.origin.session).encode(errors="replace")
        return subject.origin.trace_id

    async def jobs(self, subject: Call, decision: Decision) -> list[Job]:
        """The decision's jobs, masked, with what their records need to say about the subject."""
        others = [str(subject.resource.get(key) or "")[:MAX_TEXT] for key in RESOURCE_KEYS]
        resource = _record_resource(subject.origin.service[:MAX_TEXT], subject.environment[:MAX_TEXT], *others)
        attributes: dict[str, Any] = {}
        if self._exported:
            attributes = await unblocking(self.packer.is_long(subject), self.exported_attributes, subject)
        jobs: list[Job] = []
        counted = False
        for job in decision.jobs:
            counted_by = "" if counted else next((it.id for it in job.evaluators if not it.shadow), "")
            counted = counted or bool(counted_by)
            described = structs.replace(job, resource=resource, attributes=attributes, counted_by=counted_by)
            packed = subject.masked_by == self.packer.masked_by and job.content is subject.content
            jobs.append(await self.masked(described, subject.findings, packed=packed))
        return jobs

    async def masked(self, job: Job, findings: tuple[Finding, ...] = (), *, packed: bool = False) -> Job:
        """The job as it may be stored, or sent to a judge. `packed` says that its content is as `portable` left it."""
        size = 0 if packed else size_of(job.content)
        if job.contexts:
            size += sum([len(context.text) for context in job.contexts if context not in self._clean_contexts])
        masked = await unblocking(size > LONG_TO_MASK, self._masked, job, packed)
        changed = (
            masked.content is not job.content or masked.contexts != job.contexts or masked.expected != job.expected
        )
        return await self._early_checks.applied(job, masked, findings) if changed or findings else masked

    async def portable(self, part: P, checks: Sequence[Evaluator] = ()) -> P:
        """The part as it may wait in the queue, with what these code checks find in it before it is masked."""
        packed = await unblocking(self.packer.is_long(part), self.packer.packed, part)
        return await self._with_findings(part, packed, checks) if checks else packed

    async def portable_together(self, fragments: list[Fragment], checks: Sequence[Evaluator]) -> list[Fragment]:
        """`portable`, for the log records of one call."""
        is_long = sum([size_of(fragment.content) for fragment in fragments]) > LONG_TO_MASK
        packed = await unblocking(is_long, self.packer.packed_together, fragments)
        if not checks:
            return packed
        return [await self._with_findings(*pair, checks) for pair in zip(fragments, packed, strict=True)]

    async def _with_findings(self, part: P, packed: P, checks: Sequence[Evaluator]) -> P:
        if isinstance(part, Retrieval) or (content := _checked_content(part)) == _checked_content(packed):
            return packed
        job = Job(judge="", evaluators=(), content=content)
        if isinstance(part, Call):
            decision = await unblocking(self.is_long_to_decide(part), self.decide, part)
            job = structs.replace(job, origin=part.origin, contexts=decision.jobs[0].contexts if decision.jobs else ())
        masked = await self.masked(structs.replace(job, content=_checked_content(packed)))
        found = await self._early_checks.findings(checks, job, masked)
        return structs.replace(packed, findings=(*part.findings, *found))

    def _masked(self, job: Job, packed: bool) -> Job:
        salt, origin, memory = self.salt(job), job.origin, self.packer.memory
        known = memory.recall(origin.trace_id, origin.session)
        content = job.content if packed and not known else self.masker.content(job.content, salt, known)
        in_content = len(known)
        contexts = job.contexts and tuple(
            [
                context
                if context in self._clean_contexts
                else structs.replace(context, text=self.masker.text(context.text, salt, known))
                for context in job.contexts
            ]
        )
        if known:
            memory.keep(known, origin.trace_id, origin.session)
            if len(known) > in_content:  # a context has labelled a value that the answer may repeat
                content = self.masker.content(content, salt, known)
        if origin.session:
            origin = structs.replace(origin, session=self.packer.shown_session(origin.session))
        return structs.replace(
            job,
            content=content,
            contexts=contexts,
            origin=origin,
            expected=job.expected and self.masker.text(job.expected, salt, known),
        )

    def exported_attributes(self, subject: Call) -> dict[str, Any]:
        exported = {}
        for key in self._exported:
            value = subject.attributes.get(key)
            value = self.packer.attribute(key, subject.resource.get(key) if value is None else value, subject.origin)
            if isinstance(value, dict | list | tuple | bytes):
                value = msgspec.json.encode(value).decode()  # a record is flat
            if value is not None:
                exported[key] = clipped(value) if isinstance(value, str) else value
        return exported


def _checked_content(part: Part) -> Content:
    if isinstance(part, Call | Fragment):
        return as_judged(part.content)
    return Content(answer=part.output) if isinstance(part, Node) and part.kind != "tool" else Content()


@lru_cache(maxsize=4096)
def _record_resource(service: str, environment: str, *others: str) -> tuple[tuple[str, str], ...]:
    """No pod or instance ids: Loki would index them."""
    values = [
        ("service.name", service or "unknown_service"),
        *zip(RESOURCE_KEYS, others, strict=True),
        ("deployment.environment.name", environment),
    ]
    return tuple([(key, clipped(value)) for key, value in values if value])
