"""From a call to masked jobs. The service and the commands share this path, so `explain` cannot drift."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import structs

from evalproc.config import Settings
from evalproc.evaluators.checks import run_checks
from evalproc.mask import Masker
from evalproc.model import Call, Context, Fragment, Job, Origin, Outcome, Part, Retrieval, Score, Skip
from evalproc.read.reader import Reader
from evalproc.rules.fields import TEXT_FIELDS
from evalproc.rules.rulebook import Decision, Rulebook
from evalproc.rules.size import within
from evalproc.support.clipping import clipped

_RESOURCE_KEYS = ("service.namespace", "service.version")


class Planner:
    def __init__(self, settings: Settings) -> None:
        """Raises Mistake."""
        self.settings = settings
        self.reader = Reader(settings.mappings)
        self.rulebook = Rulebook(settings)
        self.masker = Masker(settings.mask)
        # Whether `jobs` may have to wait for a user's function.
        self.may_wait = any(each.check and each.check.python for each in settings.evaluators.values())
        self._max_size = int(settings.receiver.max_call_size)
        self._exported = settings.export.attributes
        # Searched once here, and not for every call.
        self._clean_contexts = {
            context
            for source in self.rulebook.contexts.values()
            for context in source.fixed
            if self.masker.text(context.text, b"") == context.text
        }
        named = [field.partition(".") for field in self.rulebook.fields]
        self._kept_attributes = {key for kind, _, key in named if kind == "attributes"} | {*self._exported}
        self._kept_resource = {key for kind, _, key in named if kind == "resource"} | {
            *self._exported,
            *_RESOURCE_KEYS,
        }

    def decide(self, call: Call, *, sample: bool = True) -> Decision:
        """Its jobs are not masked yet: `jobs` does that."""
        content = within(call.content, self._max_size)
        if content is None:
            return Decision(skipped=Skip.TOO_LARGE)
        if content is not call.content:
            call = structs.replace(call, content=content)
        decision = self.rulebook.decide(call, self.as_rules_see(call), sample=sample)
        if decision.jobs and any(len(context.text) > self._max_size for context in decision.jobs[0].contexts):
            return Decision(decision.rules, skipped=Skip.TOO_LARGE)
        return decision

    def as_rules_see(self, call: Call) -> Call:
        if not self.rulebook.reads_text:
            return call
        return structs.replace(call, content=self.masker.content(call.content, call.origin.trace_id))

    async def jobs(self, call: Call, decision: Decision) -> list[Job]:
        """The decision's jobs, masked, with what their records need to say about the call."""
        resource = _record_resource(call)
        attributes = self._exported_attributes(call) if self._exported else {}
        return [
            await self.masked(structs.replace(job, resource=resource, attributes=attributes)) for job in decision.jobs
        ]

    async def masked(self, job: Job) -> Job:
        """The job as it may be stored, or sent to a judge."""
        salt = job.origin.trace_id
        content = self.masker.content(job.content, salt)
        if content.answer != job.content.answer or content.prompt != job.content.prompt:
            job = await self._with_checks_run(job)
        contexts = tuple(
            [
                context
                if context in self._clean_contexts
                else Context(context.name, self.masker.text(context.text, salt))
                for context in job.contexts
            ]
        )
        return structs.replace(job, content=content, contexts=contexts, origin=self._masked_origin(job.origin))

    def portable(self, part: Part) -> Part:
        """The part as it may wait in the queue: masked, and without the attributes that nothing reads."""
        if isinstance(part, Fragment):
            return structs.replace(part, content=self.masker.content(part.content, part.trace_id))
        if isinstance(part, Retrieval):
            return structs.replace(part, documents=self._masked_value(part.documents, part.trace_id))
        salt = part.origin.trace_id
        call = structs.replace(
            part,
            origin=self._masked_origin(part.origin),
            content=self.masker.content(within(part.content, self._max_size) or part.content, salt),
            span_name=self.masker.text(part.span_name, salt),
            agent=self.masker.text(part.agent, salt),
            user=self.masker.text(part.user, salt),
            retrieved=self._masked_value(part.retrieved, salt),
            attributes=self._narrowed(part.attributes, self._kept_attributes, salt),
            resource=self._narrowed(part.resource, self._kept_resource, salt),
        )
        # A rule that excludes one user by e-mail address must still hold once the address is masked.
        changed = {
            field
            for field, comparisons in self.rulebook.comparisons.items()
            if field not in TEXT_FIELDS and comparisons[0].value_of(part) != comparisons[0].value_of(call)
        }
        settled = {
            comparison.key: comparison.holds(part)
            for field in changed
            for comparison in self.rulebook.comparisons[field]
        }
        return structs.replace(call, settled=settled)

    async def _with_checks_run(self, job: Job) -> Job:
        """A placeholder would change what a regex or a schema finds, so code checks see the text as read."""
        outcomes: list[Outcome] = []
        for evaluator in job.evaluators:
            if evaluator.checks:
                outcome = await run_checks(evaluator, job)
                if isinstance(outcome, Score):
                    outcome = structs.replace(
                        outcome, explanation=self.masker.text(outcome.explanation, job.origin.trace_id)
                    )
                outcomes.append(outcome)
        judged = tuple(evaluator for evaluator in job.evaluators if not evaluator.checks)
        return structs.replace(job, evaluators=judged, checked=(*job.checked, *outcomes))

    def _masked_origin(self, origin: Origin) -> Origin:
        if not origin.session:
            return origin
        return structs.replace(origin, session=self.masker.text(origin.session, origin.trace_id))

    def _narrowed(self, values: Mapping[str, Any], keys: set[str], salt: bytes) -> dict[str, Any]:
        return {key: self._masked_value(value, salt) for key in keys if (value := values.get(key)) is not None}

    def _masked_value(self, value: Any, salt: bytes) -> Any:
        if isinstance(value, str):
            return self.masker.text(value, salt)
        if isinstance(value, dict):
            return {key: self._masked_value(item, salt) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self._masked_value(item, salt) for item in value)
        return value

    def _exported_attributes(self, call: Call) -> dict[str, Any]:
        exported = {}
        for key in self._exported:
            value = self._masked_value(call.attributes.get(key, call.resource.get(key)), call.origin.trace_id)
            if isinstance(value, dict | list | tuple | bytes):
                value = msgspec.json.encode(value).decode()  # a record is flat
            if value is not None:
                exported[key] = clipped(value) if isinstance(value, str) else value
        return exported


def _record_resource(call: Call) -> tuple[tuple[str, str], ...]:
    """No pod or instance ids: Loki would index them."""
    values = [
        ("service.name", call.origin.service or "unknown_service"),
        *[(key, call.resource.get(key)) for key in _RESOURCE_KEYS],
        ("deployment.environment.name", call.environment),
    ]
    return tuple([(key, clipped(str(value))) for key, value in values if value])
